package terminal

import (
	"bytes"
	"context"
	"math"
	"time"

	"github.com/gns3kit/gns3kit/terminal/stream"
)

// Follower reads a session's text as a stream. The text is valid UTF-8,
// redacted, and holds only printable characters, '\t', '\n' and '\b', which
// means "delete the last character of the unfinished line". Text that the device
// showed and erased again is in it too, so an echo that scrolls can be checked.
type Follower struct {
	session  *Session
	timer    *time.Timer
	received int64 // the session's count at the last read
}

// Follow hands the session's output, from its start, over to a program. Text is
// then freed once it is read, and Read, Exec, Output and Screen no longer work.
func (s *Session) Follow() *Follower {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.followed {
		s.followed, s.cursor = true, position{}
		s.decoder.RecordEdits()
		s.history.final = len(s.history.text)
	}
	return &Follower{session: s, timer: time.NewTimer(0)}
}

// Read waits for the device to send something and returns all pending text, which
// is empty after bytes that show nothing, such as a lone CR. Its error is the
// context's, a *LossError, or one that wraps ErrEnded once all text is read.
func (f *Follower) Read(ctx context.Context) ([]byte, error) {
	text, _, err := f.ReadWithin(ctx, math.MaxInt64)
	return text, err
}

// ReadWithin is Read that gives up after wait, and reports whether the device was heard.
func (f *Follower) ReadWithin(ctx context.Context, wait time.Duration) (text []byte, heard bool, err error) {
	f.timer.Reset(wait)
	for expired := wait <= 0; ctx.Err() == nil; {
		text, changed, err := f.poll()
		if changed == nil || expired {
			return text, changed == nil, err
		}
		select {
		case <-changed:
		case <-f.timer.C:
			expired = true
		case <-ctx.Done():
		}
	}
	return nil, false, ctx.Err()
}

// poll is Read without the wait. If there is nothing to return yet, changed is closed when there may be.
func (f *Follower) poll() (text []byte, changed <-chan struct{}, err error) {
	s := f.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if lost := s.history.catchUp(&s.cursor); lost > 0 {
		return nil, nil, &LossError{Bytes: lost}
	}
	text = bytes.Clone(s.history.text)
	s.history.release()
	s.cursor.offset = s.history.start
	heard := f.received != s.received
	f.received = s.received
	switch {
	case len(text) > 0 || heard:
		return text, nil, nil
	case s.ended():
		return nil, nil, s.endedError()
	}
	return nil, s.nextChange(), nil
}

// Apply appends what a Follower read to text, carrying out its deletions.
func Apply(text, read []byte) []byte { return stream.Apply(text, read) }
