package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	maxFrame = 65535
	// maxDelayed is how many frames may be in flight in one direction; more are dropped.
	maxDelayed = 1024
)

// bridge relays frames between two ports.
type bridge struct {
	mu      sync.Mutex
	ports   []port
	running bool
	filters []filter
	capture *capture
}

// port carries one frame in each read and write. Its String is the arguments that made it.
type port interface {
	io.ReadWriteCloser
	fmt.Stringer
}

type tunnel struct {
	*net.UDPConn
	spec   string
	remote *net.UDPAddr
}

func (t *tunnel) Write(frame []byte) (int, error) { return t.WriteToUDP(frame, t.remote) }

func (t *tunnel) String() string { return t.spec }

type frame struct {
	data []byte
	due  time.Time
}

// execute runs one command, with b.mu held.
func (b *bridge) execute(verb string, args []string) error {
	switch verb {
	case "add_nio_udp":
		return b.addTunnel(args)
	case "add_nio_tap":
		return b.addTap(args)
	case "remove_nio_udp":
		return b.removeTunnel(args)
	case "start":
		if len(b.ports) != 2 {
			return errors.New("bridge must have 2 NIOs to be started")
		}
		b.running = true
	case "stop":
		b.running = false
	case "start_capture":
		return b.startCapture(args)
	case "stop_capture":
		return b.stopCapture()
	case "add_packet_filter":
		return b.addFilter(args)
	case "reset_packet_filters":
		b.filters = nil
	default:
		return unsupported("bridge " + verb)
	}
	return nil
}

// addTunnel takes LOCAL_PORT REMOTE_HOST REMOTE_PORT.
func (b *bridge) addTunnel(args []string) error {
	if len(args) != 3 {
		return errArguments
	}
	local, err := loopback("127.0.0.1", args[0])
	if err != nil {
		return err
	}
	remote, err := loopback(args[1], args[2])
	if err != nil {
		return err
	}
	conn, err := net.ListenUDP("udp", local)
	if err != nil {
		return err
	}
	t := &tunnel{spec: strings.Join(args, " "), UDPConn: conn, remote: remote}
	if err := b.addPort(t); err != nil {
		conn.Close()
		return err
	}
	go b.receive(t)
	return nil
}

func (b *bridge) addPort(added port) error {
	if len(b.ports) == 2 {
		return errors.New("bridge has already 2 allocated NIOs")
	}
	b.ports = append(b.ports, added)
	return nil
}

func loopback(host, port string) (*net.UDPAddr, error) {
	if !net.ParseIP(host).IsLoopback() {
		return nil, unsupported("a tunnel to " + host + ", which is not a loopback address")
	}
	return net.ResolveUDPAddr("udp", net.JoinHostPort(host, port))
}

func (b *bridge) removeTunnel(args []string) error {
	spec := strings.Join(args, " ")
	i := slices.IndexFunc(b.ports, func(p port) bool { return p.String() == spec })
	if i < 0 {
		return fmt.Errorf("bridge has no UDP NIO %q", spec)
	}
	err := b.ports[i].Close()
	b.ports = slices.Delete(b.ports, i, i+1)
	b.running = false
	return err
}

func (b *bridge) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.ports {
		t.Close()
	}
	b.ports, b.running = nil, false
	if b.capture != nil {
		_ = b.stopCapture()
	}
}

// receive filters what arrives on a port. A queue keeps delayed frames in order.
func (b *bridge) receive(from port) {
	queue := make(chan frame, maxDelayed)
	defer close(queue)
	go func() {
		for f := range queue {
			time.Sleep(time.Until(f.due))
			b.forward(from, f.data)
		}
	}()
	buffer := make([]byte, maxFrame)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		f := frame{data: slices.Clone(buffer[:n]), due: time.Now()}
		if !b.passes(&f) {
			continue
		}
		select {
		case queue <- f:
		default:
		}
	}
}

func (b *bridge) passes(f *frame) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, keep := range b.filters {
		if !keep(f) {
			return false
		}
	}
	return b.running
}

func (b *bridge) forward(from port, data []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.Index(b.ports, from)
	if !b.running || i < 0 {
		return
	}
	if b.capture != nil {
		if err := b.capture.write(data); err != nil {
			log.Print(err)
		}
	}
	to := b.ports[1-i]
	if _, err := to.Write(data); err != nil {
		log.Print(err)
	}
}
