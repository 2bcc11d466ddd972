package main

import (
	"fmt"
	"net"
	"os"
	"sync/atomic"
)

// tap is a container's interface. uBridge makes it on the host and then moves it. The stand-in waits until it is
// told the container and makes it there, so that the host's network is untouched and servers cannot clash over names.
type tap struct {
	hostName string
	mac      net.HardwareAddr
	device   atomic.Pointer[os.File]
}

func (t *tap) Read(frame []byte) (int, error) { return t.device.Load().Read(frame) }

// Write drops the frames that an interface which is missing or down cannot take.
func (t *tap) Write(frame []byte) (int, error) {
	_, _ = t.device.Load().Write(frame)
	return len(frame), nil
}

func (t *tap) Close() error { return t.device.Load().Close() }

func (t *tap) String() string { return t.hostName }

// addTap takes HOST_NAME.
func (b *bridge) addTap(args []string) error {
	if len(args) != 1 {
		return errArguments
	}
	return b.addPort(&tap{hostName: args[0]})
}

// onDocker runs "set_mac_addr HOST_NAME MAC" or "move_to_ns HOST_NAME PID NAME".
func (h *hypervisor) onDocker(verb, hostName string, args []string) (err error) {
	b, t := h.unplacedTap(hostName)
	switch {
	case t == nil:
		return fmt.Errorf("no TAP device is named %q", hostName)
	case verb == "set_mac_addr" && len(args) == 1:
		t.mac, err = net.ParseMAC(args[0])
		return err
	case verb == "move_to_ns" && len(args) == 2:
		device, err := createTap(args[0], args[1], t.mac)
		if err != nil {
			return fmt.Errorf("could not move the interface to the namespace: %w", err)
		}
		t.device.Store(device)
		go b.receive(t)
		return nil
	}
	return unsupported("docker " + verb)
}

// unplacedTap skips the devices that are in a container, since GNS3 uses a name again once it has left the host.
func (h *hypervisor) unplacedTap(hostName string) (*bridge, *tap) {
	for _, b := range h.bridges {
		for _, p := range b.ports {
			if t, isTap := p.(*tap); isTap && t.hostName == hostName && t.device.Load() == nil {
				return b, t
			}
		}
	}
	return nil, nil
}
