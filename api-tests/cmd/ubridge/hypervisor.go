package main

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
)

// hypervisor answers uBridge's line protocol.
type hypervisor struct {
	mu      sync.Mutex
	bridges map[string]*bridge
}

func newHypervisor() *hypervisor {
	return &hypervisor{bridges: map[string]*bridge{}}
}

// serve returns after "hypervisor stop".
func (h *hypervisor) serve(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go h.converse(conn, listener)
	}
}

func (h *hypervisor) converse(conn net.Conn, listener net.Listener) {
	defer conn.Close()
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		line := strings.TrimSpace(lines.Text())
		reply, err := h.execute(line)
		if err != nil {
			fmt.Fprintf(conn, "209-%v\r\n", err)
			continue
		}
		fmt.Fprintf(conn, "100-%s\r\n", reply)
		switch line {
		case "hypervisor stop":
			listener.Close()
			return
		case "hypervisor close":
			return
		}
	}
}

func (h *hypervisor) execute(line string) (reply string, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch line {
	case "hypervisor version":
		return protocolVersion, nil
	case "hypervisor close":
		return "OK", nil
	case "hypervisor stop", "hypervisor reset":
		for name := range h.bridges {
			h.remove(name)
		}
		return "OK", nil
	}
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma, reader.LazyQuotes = ' ', true
	words, err := reader.Read()
	switch {
	case err != nil || len(words) < 3:
	case words[0] == "bridge":
		return "OK", h.onBridge(words[1], words[2], words[3:])
	case words[0] == "docker":
		return "OK", h.onDocker(words[1], words[2], words[3:])
	}
	return "", unsupported(line)
}

func (h *hypervisor) onBridge(verb, name string, args []string) error {
	b, exists := h.bridges[name]
	switch {
	case verb == "create" && exists:
		return fmt.Errorf("bridge '%s' already exist", name)
	case verb == "create":
		h.bridges[name] = &bridge{}
		return nil
	case !exists:
		return fmt.Errorf("bridge '%s' doesn't exist", name)
	case verb == "delete":
		h.remove(name)
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.execute(verb, args)
}

func (h *hypervisor) remove(name string) {
	h.bridges[name].close()
	delete(h.bridges, name)
}

var errArguments = errors.New("wrong number of arguments")

func unsupported(what string) error {
	return fmt.Errorf("the sandbox's uBridge stand-in does not support %q; put the real ubridge on PATH", what)
}
