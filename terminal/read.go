package terminal

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// DefaultTimeout bounds a read that names no timeout.
	DefaultTimeout = 30 * time.Second
	// reconnectPause separates attempts to reach a console whose node is down. It doubles up to longestReconnectPause.
	reconnectPause        = 500 * time.Millisecond
	longestReconnectPause = 8 * time.Second
)

// Wait bounds a Read or an Exec.
type Wait struct {
	Timeout time.Duration
	// Until, if set, is waited for instead of a prompt.
	Until *regexp.Regexp
	// MaxBytes bounds the text as quoted in JSON. Zero is no bound.
	MaxBytes int
}

func (w Wait) deadline() time.Time { return time.Now().Add(cmp.Or(w.Timeout, DefaultTimeout)) }

// Reply is a piece of a session's text. Its offsets count characters from the session's start.
type Reply struct {
	Text   string
	Reason Reason
	// Lost counts the bytes before Text that were dropped unread.
	Lost int64
	// Cut says that more text is waiting, from NextOffset on.
	Cut        bool
	NextOffset int64
}

// Greeting waits a moment for a new session's first output, and leaves it to be
// read. It fails if the other end has gone by then.
func (s *Session) Greeting(ctx context.Context, limit time.Duration) error {
	const greetingQuiet = 200 * time.Millisecond
	s.mu.Lock()
	defer s.mu.Unlock()
	reason, err := s.await(ctx, time.Now().Add(limit), nil, func() verdict {
		if s.received == 0 {
			return verdict{}
		}
		return cmp.Or(s.waitingLine(), verdict{Quiet, greetingQuiet})
	})
	switch {
	case reason == Ended:
		cause := "the other end closed the connection at once"
		if s.failure != nil {
			cause = s.failure.Error()
		} else if s.exitCode != nil {
			cause = "the client exited with code 0 at once (run one-shot commands from a shell)"
		}
		return TransportError.Errorf("%s; last output: %s", cause, cmp.Or(strings.TrimSpace(s.tail()), "(none)"))
	case s.received == 0:
		s.warnings = append(s.warnings, "no initial output: it may still be connecting, or be a console that waits for Enter")
	}
	return err
}

// Read returns the text not read yet, as soon as the device waits for input, or
// else when it falls quiet or the time is up. A cancelled read consumes nothing.
func (s *Session) Read(ctx context.Context, wait Wait) (Reply, error) {
	deadline := wait.deadline()
	if err := s.awaitConsole(ctx, deadline); err != nil {
		return Reply{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.followed {
		return Reply{}, errFollowed
	}
	h := &s.history
	until := &search{pattern: wait.Until, from: func() (int64, bool) { return h.start + int64(h.index(s.cursor)), true }}
	reason, err := s.await(ctx, deadline, until, func() verdict {
		unread := len(h.text) - h.index(s.cursor)
		switch {
		case unread == 0 || wait.Until != nil:
			return verdict{}
		case wait.MaxBytes > 0 && unread > wait.MaxBytes:
			return verdict{Full, 0}
		}
		return cmp.Or(s.waitingLine(), verdict{Quiet, QuietTime})
	})
	if err != nil {
		return Reply{}, err
	}
	lost := h.catchUp(&s.cursor)
	reply := s.take(h.index(s.cursor), len(h.text), wait.MaxBytes)
	reply.Reason, reply.Lost = reason, lost
	return reply, nil
}

// awaitConsole reconnects a console whose text and end have been read, trying
// until the deadline, since its node may be restarting and nothing announces its return.
func (s *Session) awaitConsole(ctx context.Context, deadline time.Time) error {
	s.mu.Lock()
	needed := s.reconnects() && s.link.endReported && s.history.index(s.cursor) == len(s.history.text)
	if needed && s.lastOutputAt.After(s.link.since) {
		s.dialogue.reconnectPause = 0
	}
	last := s.link.since // a port may accept and hang up at once
	s.mu.Unlock()
	for needed {
		select {
		case <-time.After(min(time.Until(last.Add(s.backOff())), time.Until(deadline))):
		case <-ctx.Done():
			return ctx.Err()
		}
		err := s.reconnect(ctx)
		if last = time.Now(); err == nil || last.Add(reconnectPause).After(deadline) {
			return err
		}
	}
	return nil
}

func (s *Session) backOff() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dialogue.reconnectPause = min(max(2*s.dialogue.reconnectPause, reconnectPause), longestReconnectPause)
	return s.dialogue.reconnectPause
}

// take returns as much of the text between two indexes as fits, and moves the cursor past it.
func (s *Session) take(from, to, maxBytes int) Reply {
	h := &s.history
	end := from + fitting(h.text[from:to], maxBytes)
	reply := Reply{Text: string(h.text[from:end]), Cut: end < to}
	if reply.Cut {
		reply.NextOffset = h.offsetOf(end)
	}
	if end >= h.index(s.cursor) {
		h.moveTo(&s.cursor, end)
	}
	return reply
}

// fitting returns how many bytes of text take at most maxBytes once quoted in JSON.
func fitting(text []byte, maxBytes int) int {
	if maxBytes <= 0 || 2*len(text) <= maxBytes {
		return len(text)
	}
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		maxBytes -= size
		if strings.ContainsRune("\n\t\"\\\u2028\u2029", r) {
			maxBytes -= size
		}
		if maxBytes < 0 {
			return i
		}
		i += size
	}
	return len(text)
}

// Output returns up to limit characters that are already buffered, from offset
// or, if that is nil, from the read cursor. It never waits. Reading past the
// cursor moves it, unless the read began beyond it. oldest is the first offset
// that is still buffered.
func (s *Session) Output(offset *int64, limit, maxBytes int) (reply Reply, oldest int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	h := &s.history
	switch {
	case s.followed:
		return Reply{}, 0, errFollowed
	case limit < 1:
		return Reply{}, 0, SessionError.Errorf("limit must be 1 or more")
	case offset != nil && *offset < 0:
		return Reply{}, 0, SessionError.Errorf("offset must be 0 or more")
	case offset != nil && *offset < h.startRunes:
		return Reply{}, 0, SessionError.Errorf("offset %d is no longer buffered; the oldest is %d", *offset, h.startRunes)
	}
	lost := h.catchUp(&s.cursor)
	from, cursor := h.index(s.cursor), s.cursor
	if offset != nil {
		from = h.skip(0, *offset-h.startRunes)
	}
	beyondCursor := from > h.index(cursor)
	to := h.skip(from, int64(limit))
	reply = s.take(from, to, maxBytes)
	if beyondCursor {
		s.cursor = cursor
	}
	if !reply.Cut && to < len(h.text) {
		reply.Cut, reply.NextOffset = true, h.offsetOf(to)
	}
	reply.Lost = lost
	return reply, h.startRunes, nil
}
