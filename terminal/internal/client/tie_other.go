//go:build unix && !linux

package client

import "os/exec"

// startTied relies on the hang-up that the child gets when this process ends.
func startTied(command *exec.Cmd) error { return command.Start() }
