package terminal

import (
	"bytes"
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/terminal/stream"
)

const (
	// MaxEarlierBytes bounds Answer.Earlier.
	MaxEarlierBytes = 2000
	// blindQuiet ends a command on a device whose prompt was never recognised.
	blindQuiet = 2 * time.Second
	// echoWindow is how far into the output, past its own length, an echo is looked for.
	echoWindow = 4096
)

// Answer is what a command printed, without its echo, pager markers and the prompt.
type Answer struct {
	Reply
	// Prompt is the line at which the device now waits, if it does.
	Prompt string
	// Earlier is the end of the text that was unread before the command. If that
	// was cut, EarlierOffset is where it began.
	Earlier       string
	EarlierOffset *int64
	// Warning says that the device may not have taken the command.
	Warning string
}

// execution is one command on its way. Its methods need Session.mu.
type execution struct {
	s       *Session
	command string
	until   bool
	// typedAt is the line that the command was typed on, and start that line's offset.
	typedAt string
	start   int64
	// echoFrom and echoTo are the offsets of the echo's lines; echoTo is 0 until it is found.
	echoFrom, echoTo int64
	expectEcho       bool
	received         int64 // Session.received before the command
}

// Exec sends one command and Enter, turns the pages of any pager, and returns
// when the device waits for input again or wait.Until matches. A command that
// outlasts the wait goes on running; Read gives the rest.
func (s *Session) Exec(ctx context.Context, command string, wait Wait) (Answer, error) {
	deadline := wait.deadline()
	command = strings.TrimRight(command, "\r\n")
	if strings.ContainsAny(command, "\r\n") {
		return Answer{}, SessionError.Errorf("nothing was sent: a command is one line; send the lines one by one")
	}
	if _, err := s.readyLink(ctx); err != nil {
		return Answer{}, err
	}
	enter := s.Enter()
	s.mu.Lock()
	defer s.mu.Unlock()
	e, err := s.beginExec(command, wait)
	if err != nil {
		return Answer{}, err
	}
	defer func() { s.dialogue.executing = false }()

	if err := s.unlocked(func() error { return s.Write(ctx, command+enter) }); err != nil {
		return Answer{}, err
	}
	until := &search{pattern: wait.Until, from: e.outputStart}
	for {
		reason, err := s.await(ctx, deadline, until, e.judge)
		if err != nil {
			return Answer{}, err
		}
		if reason != AtPager || time.Now().After(deadline) {
			return e.answer(reason, wait.MaxBytes), nil
		}
		key := " "
		if bytes.Contains(s.history.line(), []byte("(END)")) {
			key = "q"
		}
		if err := s.unlocked(func() error { return s.AnswerPager(ctx, key) }); err != nil {
			return Answer{}, err
		}
	}
}

func (s *Session) unlocked(do func() error) error {
	s.mu.Unlock()
	defer s.mu.Lock()
	return do()
}

func (s *Session) beginExec(command string, wait Wait) (*execution, error) {
	line := s.history.line()
	reason, _ := s.dialogue.classify(line)
	switch {
	case s.followed:
		return nil, errFollowed
	case s.dialogue.executing:
		return nil, SessionError.Errorf("nothing was sent: another command is running in this session; wait for it, or interrupt it with the key Ctrl-C")
	case reason == AtPassword && command != "":
		return nil, SessionError.Errorf("nothing was sent: the device asks for a password (%q); send that as a secret", line)
	case reason == AtPager && command != "":
		return nil, SessionError.Errorf("nothing was sent: a pager (%q) would swallow the start of the command; press q or Space first", line)
	}
	s.dialogue.executing, s.dialogue.enters = true, 0
	return &execution{
		s: s, command: s.secrets.Redact(command), until: wait.Until != nil, received: s.received,
		typedAt: string(line), start: s.history.finalEnd(), expectEcho: reason != AtPassword && reason != AtPager,
	}, nil
}

func (e *execution) judge() verdict {
	s := e.s
	line := s.history.line()
	e.findEcho()
	v := s.waitingLine()
	answered := s.history.finalEnd() > e.start
	switch {
	case v.reason == "" && answered && len(line) > 0 && string(line) == e.typedAt:
		v = verdict{AtPrompt, settleTime} // of a shape that is not known, but it came back
	case v.reason == "" && answered && !e.until:
		return e.withoutPrompt(line)
	case v.reason == "":
		return v
	}
	switch {
	case e.until && v.reason == AtPrompt:
		return verdict{}
	case v.reason == AtPager:
	case e.until, e.mayBeStale():
		v.silence = QuietTime
	}
	return v
}

// mayBeStale reports whether a prompt could be from before the command: it comes
// before the echo, on a device that echoes, or after more than Enter alone brings.
func (e *execution) mayBeStale() bool {
	if e.echoTo == 0 {
		return e.expectEcho && e.s.dialogue.unechoed < 2
	}
	return e.command == "" && e.s.history.finalEnd() > e.echoTo+1
}

// withoutPrompt judges silence. Where prompts are recognised, it means a slow
// command, unless the last line seems to ask for something.
func (e *execution) withoutPrompt(line []byte) verdict {
	if line = bytes.TrimSpace(line); len(line) > 0 && bytes.ContainsAny(line[len(line)-1:], ":?>#$]") || len(e.s.dialogue.known) == 0 {
		return verdict{Quiet, blindQuiet}
	}
	return verdict{}
}

// findEcho looks for the command after a prompt. Text may come before it: a log
// line, or the end of an earlier command.
func (e *execution) findEcho() {
	h := &e.s.history
	if e.echoTo != 0 || e.start < h.start {
		return
	}
	text := h.finalText()[e.start-h.start:]
	text = text[:min(len(text), 2*len(e.command)+echoWindow)]
	at := 0
	for line := range bytes.Lines(text) {
		if n := e.echoLength(text[at:], at == 0); n > 0 {
			e.echoFrom, e.echoTo = e.start+int64(at), e.start+int64(at+n)
			return
		}
		at += len(line)
	}
}

// echoLength returns the length of the echo that text starts with, or 0.
func (e *execution) echoLength(text []byte, first bool) (length int) {
	// Only the final text is kept, so what has scrolled out of sight is taken on trust.
	echo := stream.Echo{Want: strings.TrimSpace(e.command), SplitPrompt: e.splitPrompt}
	echo.Seen = len(echo.Want)
	for line := range bytes.Lines(text) {
		row, finished := strings.CutSuffix(string(line), "\n")
		complete, possible := echo.Shows(row, len(echo.Want))
		if length += len(line); !finished || !possible || !first && echo.Prompt == "" {
			return 0
		}
		if complete {
			return length
		}
		echo.NextRow()
	}
	return 0
}

// splitPrompt knows the prompt that the command was typed at, and any other that the whole command follows.
func (e *execution) splitPrompt(row string) (prompt, rest string, found bool) {
	command := strings.TrimSpace(e.command)
	if before, whole := strings.CutSuffix(strings.TrimSpace(row), command); whole && stream.Classify(before) != stream.Nothing {
		return before, command, true
	}
	prompt = strings.TrimRight(e.typedAt, " ")
	rest, found = strings.CutPrefix(row, prompt)
	return prompt, rest, found && prompt != ""
}

// outputStart keeps a pattern from matching the command's own echo.
func (e *execution) outputStart() (int64, bool) {
	if e.echoTo != 0 {
		return e.echoTo, true
	}
	return e.start + int64(len(e.typedAt)), e.s.history.finalEnd() > e.start
}

func (e *execution) answer(reason Reason, maxBytes int) (answer Answer) {
	s, h := e.s, &e.s.history
	switch {
	case e.command == "" || !e.expectEcho:
	case e.echoTo != 0:
		s.dialogue.unechoed = 0
	case reason == AtPrompt:
		if s.dialogue.unechoed++; s.dialogue.unechoed == 1 {
			answer.Warning = "the command was not echoed; if this device usually echoes, it may not have run"
		}
	}
	if reason == TimedOut && s.received == e.received {
		answer.Warning = "the device printed nothing at all: it may be booting or hung, or need another line ending or baud rate"
	}
	lost := h.catchUp(&s.cursor)
	index := func(offset int64) int { return int(min(max(offset-h.start, 0), int64(len(h.text)))) }

	from, earlierEnd := index(e.echoTo), index(cmp.Or(e.echoFrom, e.start))
	if e.echoTo == 0 {
		if from = index(e.start); e.start >= h.start && bytes.HasPrefix(h.text[from:], []byte(e.typedAt)) {
			from += len(e.typedAt)
		}
	}
	if unread := h.index(s.cursor); unread < earlierEnd {
		kept := max(unread, runeStart(h.text, max(earlierEnd-MaxEarlierBytes, 0)))
		answer.Earlier = strings.Trim(string(h.text[kept:earlierEnd]), "\n")
		if kept > unread {
			answer.EarlierOffset = new(h.offsetOf(unread))
		}
	}

	to := len(h.text)
	if reason.awaitsInput() {
		to, answer.Prompt = max(h.final, from), string(h.line())
	}
	answer.Reply = s.take(from, to, maxBytes)
	if !answer.Cut {
		answer.Text = strings.Trim(answer.Text, "\n")
		h.moveTo(&s.cursor, len(h.text))
	}
	answer.Reason, answer.Lost = reason, lost
	return answer
}
