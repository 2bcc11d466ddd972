// Package audit keeps a JSON Lines record of what was sent to devices. An
// action is recorded before it is done, and is not done if that fails. Device
// output is never recorded. Several processes may share one log.
package audit

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// ErrUnwritable is wrapped by every error of this package.
var ErrUnwritable = errors.New("cannot write the audit log")

// Record is one line of the log. The log fills in Time, CorrelationID, User, Outcome
// and Error. Callers redact the secrets they know of; what follows a word such
// as "password" in Data or Lines is redacted here.
type Record struct {
	Bytes         int      `json:"bytes,omitempty"`
	Command       string   `json:"command,omitempty"`
	CorrelationID string   `json:"correlation_id"`
	Data          string   `json:"data,omitempty"`
	Device        string   `json:"device,omitempty"`
	Enter         *bool    `json:"enter,omitempty"`
	Error         string   `json:"error,omitempty"`
	Event         string   `json:"event"`
	ExitCode      *int     `json:"exit_code,omitempty"`
	Keys          []string `json:"keys,omitempty"`
	Lines         []string `json:"lines,omitempty"`
	NextOffset    int64    `json:"next_offset,omitempty"`
	Offset        *int64   `json:"offset,omitempty"`
	Outcome       string   `json:"outcome"`
	Protocol      string   `json:"protocol,omitempty"`
	SessionID     string   `json:"session_id,omitempty"`
	Source        string   `json:"source,omitempty"`
	Timeout       float64  `json:"timeout,omitempty"`
	Time          string   `json:"ts"`
	User          string   `json:"user,omitempty"`
	Warnings      []string `json:"warnings,omitempty"`
}

// Log appends records to a file. A nil *Log records nothing.
type Log struct {
	// User is named in every record. Set it before the first.
	User string

	path     string
	pathErr  error
	maxBytes int64

	mu   sync.Mutex
	torn bool // the last write may have left half a line
}

// New returns the log at path. Nothing is created before the first record.
func New(path string) *Log { return &Log{path: path, maxBytes: MaxFileBytes} }

// Default returns the log at gns3kit/audit.jsonl under $XDG_STATE_HOME, or else
// under ~/.local/state.
func Default() *Log {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return &Log{pathErr: err}
		}
		state = filepath.Join(home, ".local", "state")
	}
	return New(filepath.Join(state, "gns3kit", "audit.jsonl"))
}

// Path returns the file that records go to.
func (l *Log) Path() string { return l.path }

// Action is something whose start is on record. Change Record to say more in
// the record that End writes.
type Action struct {
	Record Record
	log    *Log
}

// Begin records that an action starts. On an error the action must not be done.
func (l *Log) Begin(record Record) (*Action, error) {
	record.CorrelationID, record.Outcome = newID(), "started"
	if err := l.write(record); err != nil {
		return nil, fmt.Errorf("%w; nothing was done", err)
	}
	record.Data, record.Lines, record.Keys, record.Enter, record.Timeout = "", nil, nil, nil, 0
	return &Action{Record: record, log: l}, nil
}

// End records how the action went: failed if failure is not nil.
func (a *Action) End(failure error) error { return a.log.Note(a.Record, failure) }

// Note records an action that is already over.
func (l *Log) Note(record Record, failure error) error {
	if record.CorrelationID == "" {
		record.CorrelationID = newID()
	}
	record.Outcome = "completed"
	if failure != nil {
		record.Outcome, record.Error = "failed", failure.Error()
	}
	if err := l.write(record); err != nil {
		return fmt.Errorf("%w; the action itself had already %s", err, record.Outcome)
	}
	return nil
}

func (l *Log) write(record Record) error {
	if l == nil {
		return nil
	}
	record.User = l.User
	record.Time = time.Now().UTC().Format("2006-01-02T15:04:05.000000Z")
	record.Data, record.Error, record.Command = maskCredentials(record.Data), maskQuoted(record.Error), maskURLs(record.Command)
	lines := make([]string, len(record.Lines))
	for i, line := range record.Lines {
		lines[i] = maskCredentials(line)
	}
	record.Lines = lines

	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		return l.explain(err)
	}
	return l.explain(l.append(line.Bytes()))
}

func (l *Log) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w (make room, or point XDG_STATE_HOME at a writable folder)", ErrUnwritable, err)
}

func newID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // documented never to fail
	return hex.EncodeToString(id[:])
}
