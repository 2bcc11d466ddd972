package platform

// State describes how to read what a device is doing now.
type State struct{}
