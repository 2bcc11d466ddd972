package devicecfg

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/terminal"
	"github.com/gns3kit/gns3kit/terminal/audit"
)

// IdleTimeout is how long a connection is kept for the next call.
const IdleTimeout = time.Minute

// Pool keeps connections between calls. It is safe for concurrent use.
type Pool struct {
	// Audit records what is sent to devices; nil records nothing. Set it before the first call.
	Audit *audit.Log

	mutex  sync.Mutex
	idle   map[string]*connection
	closed bool
}

type connection struct {
	*console.Conn
	// login and encoding are those that the connection was made with.
	login    Login
	encoding string
	expiry   *time.Timer
}

// NewPool returns a pool that writes to the default audit log.
func NewPool() *Pool { return &Pool{Audit: audit.Default(), idle: map[string]*connection{}} }

// Close drops the connections. It logs no console out.
func (p *Pool) Close() {
	p.mutex.Lock()
	idle := p.idle
	p.idle, p.closed = nil, true
	p.mutex.Unlock()
	var closing sync.WaitGroup
	for _, conn := range idle {
		conn.expiry.Stop()
		closing.Go(func() { _ = conn.Close() })
	}
	closing.Wait()
}

func (p *Pool) take(key string) *connection {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	conn := p.idle[key]
	if conn == nil {
		return nil
	}
	delete(p.idle, key)
	if !conn.expiry.Stop() {
		return nil
	}
	return conn
}

func (p *Pool) keep(key string, conn *connection) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		go conn.Close()
		return
	}
	p.idle[key] = conn
	conn.expiry = time.AfterFunc(IdleTimeout, func() {
		p.mutex.Lock()
		if p.idle[key] == conn {
			delete(p.idle, key)
		}
		p.mutex.Unlock()
		_ = conn.Close()
	})
}

// atPrompt runs work as the only writer on the target's console, at a prompt that answers.
func (p *Pool) atPrompt(ctx context.Context, target Target, options console.Options, result *Result, work func(*console.Conn) error) error {
	unlock, err := lockConsole(ctx, target.Key)
	if err != nil {
		return err
	}
	defer unlock()
	options.Login, options.SSH, options.DelayedACK = console.Login(target.Login), target.SSH, target.DelayedACK
	conn, err := p.reach(ctx, target, options)
	if conn == nil {
		return err
	}
	reached := err == nil
	if reached {
		err = work(conn.Conn)
	}
	result.Logs, result.Notes = append(result.Logs, conn.Logs...), append(result.Notes, conn.Notes...)
	if reached && !errors.Is(err, console.ErrLinkLost) {
		p.keep(target.Key, conn)
	} else {
		_ = conn.Close()
	}
	return err
}

// reach reuses a connection if it still answers. Nothing has been entered yet, so dialling again is safe.
func (p *Pool) reach(ctx context.Context, target Target, options console.Options) (*connection, error) {
	kind, err := platformOf(target)
	if err != nil {
		return nil, err
	}
	if conn := p.take(target.Key); conn != nil {
		if conn.login == target.Login && conn.encoding == target.Encoding {
			conn.Begin(options)
			if kind.Name == "" || kind == conn.Platform {
				err = conn.Reach(ctx)
			} else {
				err = conn.Become(ctx, kind)
			}
			if !errors.Is(err, console.ErrLinkLost) {
				return conn, err
			}
		}
		_ = conn.Close()
	}
	session, err := target.Dial(ctx, terminal.Options{
		Encoding: target.Encoding, Columns: terminalColumns, BufferSize: console.MaxOutputBytes,
	})
	if err != nil {
		return nil, err
	}
	opened, err := console.Open(sessionStream{session, session.Follow()}, kind)
	if err != nil {
		return nil, errors.Join(err, session.Close())
	}
	opened.Begin(options)
	return &connection{Conn: opened, login: target.Login, encoding: target.Encoding}, opened.Reach(ctx)
}

// terminalColumns is the width offered to a device that asks; most accept no more.
const terminalColumns = 511

// platformOf returns the target's platform, or the stand-in for one that is not known yet, whose name is empty.
func platformOf(target Target) (*platform.Platform, error) {
	registry, err := platform.Default()
	if err != nil {
		return nil, err
	}
	if target.Platform == "" {
		return registry.Unknown()
	}
	return registry.Lookup(target.Platform)
}

// identify asks a device of unknown platform what it is.
func identify(ctx context.Context, conn *console.Conn) error {
	if conn.Platform.Name != "" {
		return nil
	}
	registry, err := platform.Default()
	if err != nil {
		return err
	}
	known, err := registry.All()
	if err != nil {
		return err
	}
	return conn.Detect(ctx, known)
}

// prepare gets a device at a prompt ready for commands.
func prepare(ctx context.Context, conn *console.Conn, privilegeRequired bool) error {
	if err := identify(ctx, conn); err != nil {
		return err
	}
	return conn.Prepare(ctx, privilegeRequired)
}

// audited records an action before it is done, and how it went.
func (p *Pool) audited(event string, target Target, lines []string, action func() error) error {
	redact := target.Login.redactor()
	record := audit.Record{Event: event, Device: target.Name, Command: target.Key, Lines: make([]string, len(lines))}
	for i, line := range lines {
		record.Lines[i] = redact(line)
	}
	begun, err := p.Audit.Begin(record)
	if err != nil {
		return err
	}
	err = action()
	return errors.Join(err, begun.End(summary(err)))
}

// summary describes a failure without the device's words, which stay out of the audit log.
func summary(err error) error {
	if line, ok := errors.AsType[*console.LineError](err); ok {
		return fmt.Errorf("stopped at line %d", line.Number)
	}
	if err != nil {
		return errors.New("stopped")
	}
	return nil
}

type sessionStream struct {
	*terminal.Session
	follower *terminal.Follower
}

func (s sessionStream) Read(ctx context.Context) ([]byte, error) { return s.follower.Read(ctx) }
func (s sessionStream) DropLine(ctx context.Context) error       { return s.AnswerPager(ctx, "") }
