//go:build !linux

package main

import (
	"net"
	"os"
)

func createTap(string, string, net.HardwareAddr) (*os.File, error) {
	return nil, unsupported("TAP devices on this system")
}
