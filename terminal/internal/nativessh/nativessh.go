// Package nativessh is an SSH client for machines without one. It takes OpenSSH's arguments, configuration file,
// keys and known_hosts, and asks OpenSSH's questions.
//
// It is written on x/crypto/ssh, as scrapligo's standard transport is. That transport itself has no way to use an agent
// or a jump host, to change the window's size, or to be cancelled.
package nativessh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

const (
	defaultConnectTimeout = 15 * time.Second
	// failureCode is OpenSSH's exit code for an error of its own.
	failureCode = 255
)

// Conn is a remote terminal, from the first question of its login on.
type Conn struct {
	dialogue
	output *io.PipeReader
	cancel context.CancelCauseFunc
	done   chan struct{}
	code   int
	err    error

	window        sync.Mutex
	columns, rows int
	session       *ssh.Session
}

// Start checks the arguments and connects in the background.
func Start(args []string, terminalType string, columns, rows int) (*Conn, error) {
	hops, err := route(args, "", 0)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	output, screen := io.Pipe()
	c := &Conn{output: output, cancel: cancel, done: make(chan struct{}), columns: columns, rows: rows}
	c.ctx, c.screen, c.wake = ctx, screen, make(chan struct{}, 1)
	go func() {
		defer close(c.done)
		defer screen.Close()
		defer cancel(nil)
		err := c.run(hops, terminalType)
		if exit, ok := errors.AsType[*ssh.ExitError](err); ok {
			c.code, c.err = exit.ExitStatus(), fmt.Errorf("ssh exited with code %d", exit.ExitStatus())
		} else if err != nil && !errors.Is(context.Cause(ctx), net.ErrClosed) {
			c.code, c.err = failureCode, fmt.Errorf("ssh: %w", cmp.Or(context.Cause(ctx), err))
		}
	}()
	return c, nil
}

func (c *Conn) run(hops []*hop, terminalType string) error {
	var client *ssh.Client
	for _, h := range hops {
		var err error
		if client, err = c.connect(h, client); err != nil {
			return fmt.Errorf("%s: %w", net.JoinHostPort(h.host(), h.port()), explain(err))
		}
	}
	session, err := client.NewSession()
	if err != nil {
		return err
	}
	session.Stdout, session.Stderr = c.screen, c.screen
	input, err := session.StdinPipe()
	if err == nil {
		err = c.startShell(session, terminalType, hops[len(hops)-1].command)
	}
	if err != nil {
		return fmt.Errorf("the host gave no shell: %w", err)
	}
	c.handOver(input)
	err = session.Wait()
	if _, unsaid := errors.AsType[*ssh.ExitMissingError](err); unsaid {
		return errors.New("the host closed the connection")
	}
	return err
}

func (c *Conn) startShell(session *ssh.Session, terminalType, command string) error {
	c.window.Lock()
	defer c.window.Unlock()
	if err := session.RequestPty(terminalType, c.rows, c.columns, ssh.TerminalModes{}); err != nil {
		return err
	}
	if c.session = session; command != "" {
		return session.Start(command)
	}
	return session.Shell()
}

func seconds(text string) time.Duration {
	number, _ := strconv.ParseUint(text, 10, 16)
	return time.Duration(number) * time.Second
}

// connect logs in to a host, through the jump host if there is one. The connection ends with c.ctx.
func (c *Conn) connect(h *hop, jump *ssh.Client) (*ssh.Client, error) {
	algorithms, _ := h.algorithms() // checked by parse
	keys, err := newHostKeys(h, &c.dialogue)
	if err != nil {
		return nil, err
	}
	address, limit := net.JoinHostPort(h.host(), h.port()), cmp.Or(seconds(h.get("connecttimeout")), defaultConnectTimeout)
	// The limit ends at the host key, since a person may take long over the questions.
	timer := time.AfterFunc(limit, func() { c.cancel(fmt.Errorf("%s: no answer within %v", address, limit)) })
	defer timer.Stop()
	dial, network := new(net.Dialer).DialContext, cmp.Or(map[string]string{"inet": "tcp4", "inet6": "tcp6"}[h.get("addressfamily")], "tcp")
	if jump != nil {
		dial = jump.DialContext
	}
	conn, err := dial(c.ctx, network, address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(c.ctx, func() { _ = conn.Close() })
	user := &login{hostKeys: keys, signatures: algorithms.PublicKeyAuths}
	secured, channels, requests, err := ssh.NewClientConn(conn, address, &ssh.ClientConfig{
		Config: ssh.Config{KeyExchanges: algorithms.KeyExchanges, Ciphers: algorithms.Ciphers, MACs: algorithms.MACs},
		User:   h.user(), Auth: user.methods(), HostKeyAlgorithms: keys.prefer(algorithms.HostKeys),
		HostKeyCallback: func(_ string, _ net.Addr, key ssh.PublicKey) error {
			timer.Stop()
			return keys.check(key)
		},
		BannerCallback: func(banner string) error {
			c.say("%s\n", strings.TrimRight(banner, "\r\n"))
			return nil
		},
	})
	if user.agent != nil {
		_ = user.agent.Close()
	}
	if err != nil {
		return nil, err
	}
	if interval := seconds(h.get("serveraliveinterval")); interval > 0 {
		go c.keepAlive(secured, interval)
	}
	return ssh.NewClient(secured, channels, requests), nil
}

func (c *Conn) keepAlive(conn ssh.Conn, interval time.Duration) {
	const missesAllowed = 3
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-ticker.C:
		}
		timer := time.AfterFunc(missesAllowed*interval, func() { c.cancel(errors.New("the host has stopped answering")) })
		_, _, _ = conn.SendRequest("keepalive@openssh.com", true, nil) // any answer will do, and a lost connection ends the session
		timer.Stop()
	}
}

// explain names the option that an old device needs. Nothing is ever weakened unasked.
func explain(err error) error {
	// That is how the library reports a host that lists keyboard-interactive, and then has no question to ask.
	if strings.Contains(err.Error(), "unexpected message type 51") {
		return errors.New("unable to authenticate: the host took none of the keys, and asks for no password")
	}
	mismatch, ok := errors.AsType[*ssh.AlgorithmNegotiationError](err)
	if !ok {
		return errors.New(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "ssh: handshake failed: "), "ssh: "))
	}
	old := ssh.InsecureAlgorithms()
	for _, kind := range []struct {
		what, keyword string
		old           []string
	}{{"key exchange", "KexAlgorithms", old.KeyExchanges}, {"host key", "HostKeyAlgorithms", old.HostKeys}, {"cipher", "Ciphers", old.Ciphers}, {"MAC", "MACs", old.MACs}} {
		for _, name := range kind.old {
			if strings.HasSuffix(mismatch.What, kind.what) && slices.Contains(mismatch.RequestedAlgorithms, name) {
				return fmt.Errorf("the device has no %s algorithm that is allowed by default; to accept a weaker one for this host, add -o %s=+%s", kind.what, kind.keyword, name)
			}
		}
	}
	return fmt.Errorf("the device offers for %s only %.300s; allow one with an option, or use the OpenSSH client", mismatch.What, strings.Join(mismatch.RequestedAlgorithms, ", "))
}

func (c *Conn) Read(buffer []byte) (int, error) { return c.output.Read(buffer) }

// Resize changes the terminal's size.
func (c *Conn) Resize(columns, rows int) error {
	c.window.Lock()
	defer c.window.Unlock()
	if c.columns, c.rows = columns, rows; c.session == nil {
		return nil
	}
	return c.session.WindowChange(rows, columns)
}

// Close hangs up.
func (c *Conn) Close() error {
	c.cancel(net.ErrClosed)
	return c.screen.Close()
}

// Exit waits for the session to end, and explains a code other than 0.
func (c *Conn) Exit(string) (int, error) {
	<-c.done
	return c.code, c.err
}
