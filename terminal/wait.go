package terminal

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/terminal/stream"
)

// Reason says why a read returned.
type Reason string

// The reasons.
const (
	AtPrompt   Reason = "prompt"
	AtQuestion Reason = "question"
	AtPassword Reason = "password"
	AtPager    Reason = "pager"
	Matched    Reason = "match"
	Quiet      Reason = "quiet"
	TimedOut   Reason = "timeout"
	Full       Reason = "full"
	Ended      Reason = "closed"
)

const (
	// settleTime is how long a line that looks like a prompt must stay last before
	// it is believed, the first time. It outlasts a delayed TCP acknowledgement.
	settleTime = 60 * time.Millisecond
	// QuietTime is the silence after which a read returns without a prompt.
	QuietTime = 500 * time.Millisecond
	// knownLines is how many prompts, questions and pagers a session remembers.
	knownLines = 32
	// matchOverlap is how far back a pattern can reach into text already searched.
	matchOverlap = 16 << 10
)

// dialogue is what a session has learned about when its device waits for input.
type dialogue struct {
	known []knownLine

	writtenAt       time.Time
	receivedAtWrite int64
	// writtenFrom is where the final text ended at the last write.
	writtenFrom int64
	// enters counts the lines sent since the device last waited.
	enters int

	executing bool
	// unechoed counts the latest commands in a row whose echo was not found.
	unechoed int
	// reconnectPause is the last pause before dialling a console again.
	reconnectPause time.Duration
}

type knownLine struct {
	text   string
	reason Reason
}

// verdict is a reason to return, once the device has been silent for a time.
type verdict struct {
	reason  Reason
	silence time.Duration
}

func (d *dialogue) noteWrite(text string, finalEnd, received int64) {
	d.writtenAt, d.writtenFrom, d.receivedAtWrite = time.Now(), finalEnd, received
	d.enters += strings.Count(text, "\r") + strings.Count(text, "\n") - strings.Count(text, "\r\n")
}

// classify says what the unfinished line waits for, and whether the device has waited there before.
func (d *dialogue) classify(line []byte) (reason Reason, known bool) {
	for _, seen := range d.known {
		if seen.text == string(line) {
			return seen.reason, true
		}
	}
	switch stream.Classify(string(line)) {
	case stream.Command:
		return AtPrompt, false
	case stream.Question, stream.Login:
		return AtQuestion, false
	case stream.Password:
		return AtPassword, false
	case stream.Pager:
		return AtPager, false
	}
	return "", false
}

func (d *dialogue) remember(line []byte, reason Reason) {
	if !slices.ContainsFunc(d.known, func(seen knownLine) bool { return seen.text == string(line) }) {
		d.known = append(d.known[max(len(d.known)-knownLines+1, 0):], knownLine{string(line), reason})
	}
}

func (r Reason) awaitsInput() bool {
	return r == AtPrompt || r == AtQuestion || r == AtPassword || r == AtPager
}

// AwaitsPassword reports whether the device's last line asks for a password.
func (s *Session) AwaitsPassword() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	reason, _ := s.dialogue.classify(s.history.line())
	return reason == AtPassword
}

// waitingLine judges the unfinished line. It has no verdict on one left from before the last write.
func (s *Session) waitingLine() verdict {
	d := &s.dialogue
	if s.received == d.receivedAtWrite {
		return verdict{}
	}
	reason, known := d.classify(s.history.line())
	switch {
	case reason == "":
		return verdict{}
	case d.enters > 1, d.enters == 1 && s.history.finalEnd() == d.writtenFrom:
		// Answers to more lines are due, or this may be the echo of the line itself.
		return verdict{reason, QuietTime}
	case known:
		return verdict{reason, 0}
	}
	return verdict{reason, settleTime}
}

// await returns once judge's verdict has stood for its time of silence, or search
// matches, or the deadline passes. It is called and returns with s.mu held, and
// so calls judge. search may be nil.
func (s *Session) await(ctx context.Context, deadline time.Time, search *search, judge func() verdict) (Reason, error) {
	for {
		v, changed, received := judge(), s.nextChange(), s.received
		if search.matches(s) {
			return Matched, nil
		}
		now, due := time.Now(), deadline
		if s.received == received { // else more came during the search
			if s.ended() {
				s.link.endReported = true
				return Ended, nil
			}
			silentSince := slices.MaxFunc([]time.Time{s.lastOutputAt, s.dialogue.writtenAt}, time.Time.Compare)
			if settled := silentSince.Add(v.silence); v.reason != "" && settled.Before(deadline) {
				due = settled
			}
			if v.reason != "" && !now.Before(silentSince.Add(v.silence)) {
				return s.conclude(v.reason), nil
			}
		}
		if !now.Before(deadline) {
			return TimedOut, nil
		}
		s.mu.Unlock()
		timer := time.NewTimer(due.Sub(now))
		select {
		case <-changed:
		case <-timer.C:
		case <-ctx.Done():
		}
		timer.Stop()
		s.mu.Lock()
		if err := ctx.Err(); err != nil {
			return "", err
		}
	}
}

func (s *Session) conclude(reason Reason) Reason {
	if reason.awaitsInput() {
		s.dialogue.remember(s.history.line(), reason)
	}
	if reason != Full {
		s.dialogue.enters = 0
	}
	return reason
}

// search looks for a pattern in the text from an offset on.
type search struct {
	pattern *regexp.Regexp
	// from returns the offset, or false while it is not known yet.
	from     func() (int64, bool)
	searched int64
}

// matches releases s.mu while the pattern runs, so that a slow one holds up no other call.
func (q *search) matches(s *Session) bool {
	if q == nil || q.pattern == nil {
		return false
	}
	from, known := q.from()
	if !known {
		return false
	}
	h := &s.history
	text := h.text[min(max(from-h.start, 0), int64(len(h.text))):]
	if skip := q.searched - matchOverlap - max(from, h.start); skip > 0 {
		text = text[skip:]
		text = text[bytes.IndexByte(text[:matchOverlap/2], '\n')+1:]
	}
	text, q.searched = bytes.Clone(text), h.finalEnd()
	s.mu.Unlock()
	defer s.mu.Lock()
	return q.pattern.Match(text)
}
