package platform

// Intent describes how a lab's addresses and protocols are written as configuration.
type Intent struct{}
