// Package sessions keeps one user's interactive terminal sessions by id, within
// limits, and puts everything done to them in the audit log.
package sessions

import (
	"context"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/terminal"
	"github.com/gns3kit/gns3kit/terminal/audit"
)

const (
	// MaxOpen is the most sessions that one user has open.
	MaxOpen = 1000
	// KeptEnded is how many ended sessions stay readable. Older ones are freed.
	KeptEnded = 16

	// A client program has to connect and log in before it prints anything,
	// while a console or serial line prints at once or waits for Enter.
	hostGreeting = time.Second
	lineGreeting = 300 * time.Millisecond
)

// Registry is one user's sessions. It is safe for concurrent use.
type Registry struct {
	log *audit.Log

	mu       sync.Mutex
	sessions map[string]*Session
	opening  int
	closed   bool
}

// NewRegistry returns an empty registry that records to log.
func NewRegistry(log *audit.Log) *Registry {
	return &Registry{log: log, sessions: map[string]*Session{}}
}

// Open calls dial, waits a moment for first output, and keeps the session. The
// command is for the record and for listing.
func (r *Registry) Open(ctx context.Context, command string, protocol terminal.Protocol, dial func() (*terminal.Session, error)) (kept *Session, _ error) {
	if err := r.reserve(); err != nil {
		return nil, err
	}
	defer func() {
		if kept == nil {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.opening--
		}
	}()
	id := uuid.New()
	s := &Session{ID: hex.EncodeToString(id[:]), command: command, protocol: protocol, log: r.log}
	action, err := r.log.Begin(audit.Record{Event: "open_session", Command: command, Protocol: string(protocol)})
	if err != nil {
		return nil, err
	}
	if s.terminal, err = dial(); err != nil {
		return nil, errors.Join(err, action.End(err))
	}
	s.touch()
	greeting := hostGreeting
	if protocol == terminal.Serial || protocol == terminal.Console {
		greeting = lineGreeting
	}
	err = s.terminal.Greeting(ctx, greeting)
	status := s.terminal.Status()
	action.Record.SessionID, action.Record.Warnings, action.Record.ExitCode = s.ID, status.Warnings, status.ExitCode
	if err = errors.Join(err, action.End(err)); err == nil {
		err = r.keep(s)
	}
	if err != nil {
		return nil, errors.Join(err, s.terminal.Close())
	}
	return s, nil
}

func (r *Registry) reserve() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.prune()+r.opening >= MaxOpen {
		return terminal.SessionError.Errorf("%d sessions are open, which is the limit; close some", MaxOpen)
	}
	r.opening++
	return nil
}

func (r *Registry) keep(s *Session) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return terminal.SessionError.Errorf("the server is shutting down")
	}
	// In one step, or the session would count twice for a moment.
	r.sessions[s.ID], r.opening = s, r.opening-1
	return nil
}

// prune frees the ended sessions that were used longest ago, and counts the open ones.
func (r *Registry) prune() (open int) {
	var ended []*Session
	for _, s := range r.sessions {
		if s.ended() {
			ended = append(ended, s)
		}
	}
	open = len(r.sessions) - len(ended)
	slices.SortFunc(ended, func(a, b *Session) int { return b.LastUsedAt().Compare(a.LastUsedAt()) })
	for _, s := range ended[min(len(ended), KeptEnded):] {
		delete(r.sessions, s.ID)
	}
	return open
}

// Find returns the session with an id, or the only open one that was opened
// with that command.
func (r *Registry) Find(id string) (*Session, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s, ok := r.sessions[id]; ok {
		return s, nil
	}
	var named []*Session
	for _, s := range r.sessions {
		if (s.command == id || s.command == string(s.protocol)+" "+id) && !s.ended() {
			named = append(named, s)
		}
	}
	switch len(named) {
	case 0:
		return nil, terminal.SessionError.Errorf("unknown session %.64s%s", id, nearest.Hint(id, slices.Collect(maps.Keys(r.sessions))))
	case 1:
		return named[0], nil
	}
	return nil, terminal.SessionError.Errorf("%d sessions are open to %s; give the id of one", len(named), id)
}

// List returns the sessions, oldest first.
func (r *Registry) List() []*Session {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.prune()
	return slices.SortedFunc(maps.Values(r.sessions), func(a, b *Session) int {
		return a.Status().CreatedAt.Compare(b.Status().CreatedAt)
	})
}

// CloseSession ends a session, even if that cannot be recorded. It stays
// readable until KeptEnded others have ended.
func (r *Registry) CloseSession(s *Session) error {
	err := s.terminal.Close()
	record := s.record("close_session")
	record.ExitCode = s.Status().ExitCode
	r.mu.Lock()
	r.prune()
	r.mu.Unlock()
	return errors.Join(err, r.log.Note(record, err))
}

// Close ends every session, and refuses new ones.
func (r *Registry) Close() {
	r.mu.Lock()
	sessions := r.sessions
	r.sessions, r.closed = map[string]*Session{}, true
	r.mu.Unlock()
	var closing sync.WaitGroup
	for _, s := range sessions {
		closing.Go(func() { _ = s.terminal.Close() })
	}
	closing.Wait()
}
