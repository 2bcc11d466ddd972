package devicecfg

import (
	"context"
	"sync"
	"sync/atomic"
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
	// handshakes has the places for logins on each SSH server, and connected counts those that got through.
	handshakes map[string]chan struct{}
	connected  atomic.Int64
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

// take returns the connection that was kept for target, if it was made with the same login and encoding.
func (p *Pool) take(target Target) *connection {
	p.mutex.Lock()
	conn := p.idle[target.Key]
	delete(p.idle, target.Key)
	p.mutex.Unlock()
	if conn == nil || !conn.expiry.Stop() {
		return nil
	}
	if conn.login != target.Login || conn.encoding != target.Encoding {
		_ = conn.Close()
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
	p.idle[key], conn.Logs, conn.Notes, conn.Warnings = conn, nil, nil, nil
	conn.expiry = time.AfterFunc(IdleTimeout, func() {
		p.mutex.Lock()
		if p.idle[key] == conn {
			delete(p.idle, key)
		}
		p.mutex.Unlock()
		_ = conn.Close()
	})
}

func dial(ctx context.Context, target Target, p *platform.Platform) (*connection, error) {
	session, err := target.Dial(ctx, terminal.Options{
		Encoding: target.Encoding, Columns: terminalColumns, BufferSize: console.MaxOutputBytes,
	})
	if err != nil {
		return nil, err
	}
	return &connection{Conn: console.Open(session, p), login: target.Login, encoding: target.Encoding}, nil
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

func allPlatforms() ([]*platform.Platform, error) {
	registry, err := platform.Default()
	if err != nil {
		return nil, err
	}
	return registry.All()
}
