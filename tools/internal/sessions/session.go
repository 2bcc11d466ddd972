package sessions

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gns3kit/gns3kit/terminal"
	"github.com/gns3kit/gns3kit/terminal/audit"
	"github.com/gns3kit/gns3kit/terminal/stream"
)

// Session is a terminal session whose every use is recorded first.
type Session struct {
	// ID is 32 hexadecimal digits.
	ID string

	command  string
	protocol terminal.Protocol
	terminal *terminal.Session
	log      *audit.Log
	lastUsed atomic.Pointer[time.Time]
}

// Command returns what the session was opened with.
func (s *Session) Command() string { return s.terminal.Redact(s.command) }

// Status describes the session now, and does not count as a use.
func (s *Session) Status() terminal.Status { return s.terminal.Status() }

// LastUsedAt returns when the session was last read, written or closed.
func (s *Session) LastUsedAt() time.Time { return *s.lastUsed.Load() }

func (s *Session) touch() { s.lastUsed.Store(new(time.Now())) }

func (s *Session) ended() bool {
	select {
	case <-s.terminal.Done():
		return !s.Status().Reconnects
	default:
		return false
	}
}

func (s *Session) record(event string) audit.Record {
	s.touch()
	return audit.Record{Event: event, Command: s.Command(), Protocol: string(s.protocol), SessionID: s.ID}
}

// audited does something only if its start can be recorded. do may add to the record of its end.
func (s *Session) audited(record audit.Record, do func(end *audit.Record) error) error {
	action, err := s.log.Begin(record)
	if err != nil {
		return err
	}
	err = do(&action.Record)
	return errors.Join(err, action.End(err))
}

// Write types text, presses keys and then, if asked, Enter. Text typed at a
// password prompt is treated as a secret.
func (s *Session) Write(ctx context.Context, text string, keys []string, enter bool) error {
	record := s.record("terminal_write")
	record.Data, record.Keys, record.Enter, record.Bytes = s.terminal.Redact(text), keys, &enter, len(text)
	if s.terminal.AwaitsPassword() {
		if err := s.terminal.Hide(text); err != nil {
			return err
		}
		record.Data, record.Keys, record.Bytes = stream.Redacted, nil, 0
	}
	if enter {
		record.Bytes++
		keys = append(slices.Clip(keys), "enter")
	}
	return s.audited(record, func(*audit.Record) error { return s.terminal.Press(ctx, text, keys...) })
}

// WriteSecret sends a secret and Enter. The log has only its kind of source.
func (s *Session) WriteSecret(ctx context.Context, source terminal.SecretSource, envGlobs []string) error {
	secret, err := source.Resolve(envGlobs...)
	if err != nil {
		return err
	}
	if err := s.terminal.Hide(secret); err != nil {
		return err
	}
	record := s.record("terminal_write_secret")
	record.Source = source.Kind()
	return s.audited(record, func(*audit.Record) error { return s.terminal.WriteSecret(ctx, secret) })
}

// Read is terminal.Session.Read.
func (s *Session) Read(ctx context.Context, wait terminal.Wait) (reply terminal.Reply, err error) {
	record := s.record("terminal_read")
	record.Timeout = wait.Timeout.Seconds()
	err = s.audited(record, func(end *audit.Record) error {
		reply, err = s.terminal.Read(ctx, wait)
		end.Bytes, end.ExitCode = len(reply.Text), s.Status().ExitCode
		return err
	})
	return reply, err
}

// Exec is terminal.Session.Exec.
func (s *Session) Exec(ctx context.Context, command string, wait terminal.Wait) (answer terminal.Answer, err error) {
	record := s.record("terminal_exec")
	record.Data, record.Timeout = s.terminal.Redact(command), wait.Timeout.Seconds()
	if s.terminal.AwaitsPassword() { // it will be refused, and may well be the password
		record.Data = stream.Redacted
	}
	err = s.audited(record, func(end *audit.Record) error {
		answer, err = s.terminal.Exec(ctx, command, wait)
		end.Bytes = len(answer.Text)
		return err
	})
	return answer, err
}

// Output is terminal.Session.Output.
func (s *Session) Output(offset *int64, limit, maxBytes int) (reply terminal.Reply, oldest int64, err error) {
	record := s.record("read_output")
	reply, oldest, err = s.terminal.Output(offset, limit, maxBytes)
	record.Offset, record.Bytes, record.NextOffset = offset, len(reply.Text), reply.NextOffset
	return reply, oldest, errors.Join(err, s.log.Note(record, err))
}

// Screen is terminal.Session.Screen.
func (s *Session) Screen() (terminal.Screen, error) {
	s.touch()
	return s.terminal.Screen()
}

// Resize is terminal.Session.Resize.
func (s *Session) Resize(ctx context.Context, columns, rows int) error {
	return s.audited(s.record("terminal_resize"), func(*audit.Record) error { return s.terminal.Resize(ctx, columns, rows) })
}
