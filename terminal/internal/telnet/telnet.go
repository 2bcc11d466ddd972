// Package telnet is the client side of the telnet protocol over any byte
// stream. It parses commands for the whole life of a connection, however they
// are split, and never waits for negotiation to end.
package telnet

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"
)

// Commands, from RFC 854.
const (
	cmdSE    = 240
	cmdBreak = 243
	cmdSB    = 250
	cmdWill  = 251
	cmdWont  = 252
	cmdDo    = 253
	cmdDont  = 254
	cmdIAC   = 255
)

// maxSubnegotiation ends a subnegotiation that line noise began, so that it
// cannot swallow all later output.
const maxSubnegotiation = 512

type parseState uint8

const (
	inData parseState = iota
	afterCR
	afterIAC
	afterVerb
	inSubnegotiation
	inSubnegotiationAfterIAC
)

// Config describes the local terminal to the peer.
type Config struct {
	TerminalType  string
	Columns, Rows int
	// Passive strips the peer's commands but sends none, for relays that carry
	// only text towards the device.
	Passive bool
}

// Conn is a telnet connection that reads and writes plain data. One goroutine
// may read while others write.
type Conn struct {
	stream  io.ReadWriteCloser
	passive bool

	state          parseState
	verb           byte
	subnegotiation []byte
	peerNegotiates atomic.Bool

	mu      sync.Mutex // guards options and orders writes
	options options
}

// NewConn speaks telnet over stream. It sends nothing until the peer does, so
// it also suits ports that carry raw bytes.
func NewConn(stream io.ReadWriteCloser, config Config) *Conn {
	return &Conn{stream: stream, passive: config.Passive, options: options{config: config}}
}

// Read returns the next data, having answered the commands that came with it.
func (c *Conn) Read(p []byte) (int, error) {
	for {
		n, err := c.stream.Read(p)
		n, replies := c.strip(p[:n])
		if len(replies) > 0 && !c.passive {
			c.mu.Lock()
			// A peer that has gone may still have left data to read; the read
			// that follows reports its end.
			_, _ = c.stream.Write(replies)
			c.mu.Unlock()
		}
		if n > 0 || err != nil || len(p) == 0 {
			return n, err
		}
	}
}

// strip removes commands from p in place.
func (c *Conn) strip(p []byte) (n int, replies []byte) {
	if c.state == inData && bytes.IndexByte(p, cmdIAC) < 0 && bytes.IndexByte(p, 0) < 0 {
		if bytes.HasSuffix(p, []byte{'\r'}) {
			c.state = afterCR
		}
		return len(p), nil
	}
	for _, b := range p {
		isData, reply := c.advance(b)
		if isData {
			p[n] = b
			n++
		}
		replies = append(replies, reply...)
	}
	return n, replies
}

func (c *Conn) advance(b byte) (isData bool, reply []byte) {
	previous := c.state
	c.state = inData
	switch previous {
	case inData, afterCR:
		switch b {
		case cmdIAC:
			c.state = afterIAC
			return false, nil
		case '\r':
			c.state = afterCR
		}
		return b != 0 || previous != afterCR, nil
	case afterIAC:
		return c.command(b), nil
	case afterVerb:
		c.peerNegotiates.Store(true)
		c.mu.Lock()
		defer c.mu.Unlock()
		return false, c.options.negotiate(c.verb, b)
	case inSubnegotiation:
		if b == cmdIAC {
			c.state = inSubnegotiationAfterIAC
			return false, nil
		}
	case inSubnegotiationAfterIAC:
		if b == cmdSE {
			return false, c.options.subnegotiate(c.subnegotiation)
		}
	}
	if len(c.subnegotiation) < maxSubnegotiation {
		c.subnegotiation = append(c.subnegotiation, b)
		c.state = inSubnegotiation
	}
	return false, nil
}

// command handles the byte after IAC and reports whether it is data after all.
func (c *Conn) command(b byte) bool {
	switch b {
	case cmdWill, cmdWont, cmdDo, cmdDont:
		c.state, c.verb = afterVerb, b
	case cmdSB:
		c.state, c.subnegotiation = inSubnegotiation, c.subnegotiation[:0]
	}
	// Below the commands' range, the 0xFF before it was noise on a raw port.
	return b == cmdIAC || b < 236
}

// Write sends p as data. Towards a peer that negotiates, and outside binary
// mode, a lone CR goes out as CR NUL, as RFC 854 asks.
func (c *Conn) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.passive {
		return c.stream.Write(p)
	}
	padCR := c.peerNegotiates.Load() && c.options.local[optBinary] != accepted
	wire := make([]byte, 0, len(p)+2)
	for i, b := range p {
		wire = append(wire, b)
		switch {
		case b == cmdIAC:
			wire = append(wire, cmdIAC)
		case b == '\r' && padCR && (i+1 == len(p) || p[i+1] != '\n'):
			wire = append(wire, 0)
		}
	}
	if _, err := c.stream.Write(wire); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Resize tells the peer the new window size, if it asked to know.
func (c *Conn) Resize(columns, rows int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.options.config.Columns, c.options.config.Rows = columns, rows
	if c.passive || c.options.local[optWindowSize] != accepted {
		return nil
	}
	_, err := c.stream.Write(c.options.windowSize())
	return err
}

// Break sends the BREAK signal, which a console server passes to its serial line.
func (c *Conn) Break() error {
	if c.passive {
		return errPassive
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err := c.stream.Write([]byte{cmdIAC, cmdBreak})
	return err
}

// Close closes the underlying stream.
func (c *Conn) Close() error { return c.stream.Close() }
