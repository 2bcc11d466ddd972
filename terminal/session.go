// Package terminal is one kind of session over four transports: ssh (the OpenSSH
// client in a PTY, or a built-in one), telnet, a serial port and a console WebSocket.
//
// A background reader turns what the device prints into clean, redacted text in
// a bounded buffer. Programs follow that text as a stream (Session.Follow);
// interactive callers read up to the next prompt (Session.Read, Session.Exec).
// Every method is safe for concurrent use, and none waits behind a read.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/text/encoding"

	"github.com/gns3kit/gns3kit/terminal/stream"
)

// State is where a session is in its life.
type State string

// The states. Ready says only that the local end is open, not that a device answers.
const (
	Ready   State = "ready"
	Closing State = "closing"
	Closed  State = "closed"
	Failed  State = "failed"
)

// dialer makes a session's connection from its resolved options.
type dialer func(context.Context, Options) (io.ReadWriteCloser, error)

// link is one connection. A console session may have several, one after another.
type link struct {
	conn      io.ReadWriteCloser
	since     time.Time
	done      chan struct{} // closed once the reader has stored the last text
	closeOnce sync.Once

	// These are guarded by Session.mu.
	written     bool
	endReported bool
}

func (l *link) close() { l.closeOnce.Do(func() { _ = l.conn.Close() }) }

// Session is a connection to one command line.
type Session struct {
	charset   encoding.Encoding
	redial    dialer // only consoles have one
	createdAt time.Time
	writing   chan struct{} // held during a write
	replying  chan struct{} // held while a cursor report is on its way
	watchdog  watchdog

	mu           sync.Mutex
	options      Options
	link         *link
	state        State
	closedByUser bool
	failure      error
	exitCode     *int
	warnings     []string
	lastOutputAt time.Time
	received     int64 // bytes, to tell whether any came since some moment
	changed      chan struct{}

	decoder  *stream.Decoder
	secrets  stream.Secrets
	followed bool
	cursor   position
	history  history
	dialogue dialogue
	display  display
}

// New makes a session over any connection, which it then owns. Closing conn
// must end a pending Read or Write on it.
func New(conn io.ReadWriteCloser, options Options) (*Session, error) {
	given := func(context.Context, Options) (io.ReadWriteCloser, error) { return conn, nil }
	return start(context.Background(), given, nil, options)
}

func start(ctx context.Context, dial, redial dialer, options Options) (*Session, error) {
	options, charset, err := options.resolve()
	if err != nil {
		return nil, err
	}
	conn, err := dial(ctx, options)
	if err != nil {
		return nil, err
	}
	s := &Session{
		charset:   charset,
		redial:    redial,
		createdAt: time.Now(),
		writing:   make(chan struct{}, 1),
		replying:  make(chan struct{}, 1),
		options:   options,
		history:   history{limit: options.BufferSize},
	}
	s.watchdog.abort = s.abort
	s.decoder = stream.NewDecoder(options.Columns, options.Rows, &s.secrets)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.attach(conn)
	return s, nil
}

func (s *Session) attach(conn io.ReadWriteCloser) {
	s.link = &link{conn: conn, since: time.Now(), done: make(chan struct{})}
	s.state, s.failure = Ready, nil
	go s.receive(s.link, s.options)
}

// Close ends the session and waits for its client program, if any, to end. It
// sends the device nothing, so a shared console stays logged in. What was
// received can still be read. Closing twice is harmless.
func (s *Session) Close() error {
	s.mu.Lock()
	s.closedByUser = true
	if s.ended() {
		s.state = Closed
	} else {
		s.state = Closing
	}
	link := s.link
	s.mu.Unlock()
	link.close()
	<-link.done
	return nil
}

// Done is closed when the current connection has ended, for whatever reason.
func (s *Session) Done() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.link.done
}

// Status is a snapshot of a session.
type Status struct {
	State        State
	CreatedAt    time.Time
	LastOutputAt time.Time // zero before any output
	Warnings     []string
	ExitCode     *int  // of the client program, once it has ended
	Err          error // why the session failed
	// Reconnects says that the connection has ended and the next use will dial again.
	Reconnects bool
}

// Status describes the session now.
func (s *Session) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	warnings := append([]string{}, s.warnings...)
	if n := s.decoder.Undecodable(); n > 0 {
		warnings = append(warnings, fmt.Sprintf("%d characters were not valid %s; if text looks wrong, open the session with the device's encoding or baud rate", n, s.options.Encoding))
	}
	return Status{s.state, s.createdAt, s.lastOutputAt, warnings, s.exitCode, s.failure, s.reconnects()}
}

// reconnect dials again if the session is a console that lost its connection.
func (s *Session) reconnect(ctx context.Context) error {
	s.mu.Lock()
	needed, options := s.reconnects(), s.options
	s.mu.Unlock()
	if !needed {
		return nil
	}
	conn, err := s.redial(ctx, options)
	if err != nil {
		return TransportError.Errorf("the console's connection ended and cannot be made again yet: %w", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.reconnects() { // closed, or another call was quicker
		_ = conn.Close()
		return nil
	}
	s.warnings = []string{"reconnected at " + time.Now().UTC().Format(time.RFC3339) + "; the device may have restarted"}
	if s.history.final > 0 && s.history.text[s.history.final-1] != '\n' {
		s.store(append(s.history.text, '\n'))
	}
	s.attach(conn)
	return nil
}

// The methods below need s.mu.

func (s *Session) ended() bool { return s.state == Closed || s.state == Failed }

func (s *Session) reconnects() bool {
	return s.ended() && !s.closedByUser && s.options.Reconnect && s.redial != nil
}

func (s *Session) endedError() error {
	err := fmt.Errorf("session is %s: %w", s.state, ErrEnded)
	if s.failure != nil {
		err = fmt.Errorf("%w: %w", err, s.failure)
	}
	return kindError{SessionError, err}
}

func (s *Session) setFailure(err error) {
	if s.failure == nil {
		s.failure = errors.New(s.secrets.Redact(err.Error()))
	}
}

// nextChange returns a channel that is closed when text or state next changes.
func (s *Session) nextChange() <-chan struct{} {
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

func (s *Session) notify() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}
