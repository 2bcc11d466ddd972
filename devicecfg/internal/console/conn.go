// Package console drives one device's command line: it reaches a prompt, types a line, checks its echo
// and reads the answer. What is particular to a device comes from its platform.Platform.
//
// Three rules keep it from doing harm or reporting a false success. No key that can end a process is sent until a
// command line is known to read it. Enter is pressed only once the whole line has been seen behind a prompt. And an
// answer is final only once something typed later has been echoed behind its prompt, which proves that the prompt
// was neither stale nor part of the output.
//
// Text comes through a transport into a screen, which cuts it into lines. Conn.take classifies each line once
// and hands it to whatever the connection's state says is under way: a search, an echo or an answer.
package console

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/terminal"
)

// Limits on what is sent to a device and kept from it. Lines are limited too, as each costs its readers memory.
const (
	MaxLineBytes   = 16 << 10
	MaxOutputBytes = 64 << 20
	MaxOutputLines = 4_000_000
	MaxLogLines    = 200
	// recentBytes is how much of the last output an error can quote.
	recentBytes = 600
)

// Login is what a device may ask for on the way to a privileged prompt.
type Login struct {
	Username, Password, Enable, NewPassword string
}

// Options apply to one piece of work on a connection.
type Options struct {
	Login Login
	// Timeout bounds reaching a prompt and each command.
	Timeout time.Duration
	// Pace is a pause after each character.
	Pace    time.Duration
	Answers []platform.Answer
	// Accept matches answers to configuration lines that the caller knows to be harmless.
	Accept platform.Patterns
	// Lookup settles the other answers that are not understood. Without it their wording decides.
	Lookup Lookup
	// Patient is for a device that may still be booting: listen longer, and go on until Timeout.
	Patient bool
	// SSH is set where a client program must be left to connect before any key is sent.
	SSH bool
	// DelayedACK is set on consoles that hold back the rest of an answer until they hear from us.
	DelayedACK bool
}

// state is where a connection is in the life of a line. It goes through them in order.
type state int

const (
	// idle: no line of ours is under way, and text belongs to no command.
	idle state = iota
	// typing: text is compared with Conn.echo.
	typing
	// entered: Enter has been sent, and the echo's line has not ended yet.
	entered
	// running: text goes to Conn.answer.
	running
	// prompted: a prompt has shown, but until it echoes, text still goes to Conn.answer.
	prompted
)

// Conn is a device's command line. It serves one caller at a time.
type Conn struct {
	Platform *platform.Platform
	// Since Begin: the device's log messages, what was done besides the commands, and what the user should read
	// although the work succeeded.
	Logs, Notes, Warnings []string

	options   Options
	session   *terminal.Session
	transport transport
	screen    screen
	seen      seen
	prompt    prompt
	levels    platform.LevelTree

	state  state
	echo   *echo
	answer *answer
	// lastLine is the last command entered, and probes the spaces typed since.
	lastLine string
	probes   int
	// eraseKey deletes a probe. It is nil until that has been tried, and empty on a device that cannot.
	eraseKey *string
	// interactive is set once a prompt has come in answer to a key, which a bare terminal's echo cannot fake.
	interactive bool
	// namedLikeMode is a prompt whose brackets turned out to be part of the host name.
	namedLikeMode string
	// done holds the commands that are run once for each login.
	done map[string]bool
}

// Open takes over a session. It sends nothing.
func Open(session *terminal.Session, p *platform.Platform) *Conn {
	return &Conn{Platform: p, levels: p.LevelTree(), session: session, transport: sessionTransport{session, session.Follow()}, done: map[string]bool{}}
}

// Close drops the connection without a word to the device, whose console may be shared.
func (c *Conn) Close() error { return c.session.Close() }

// Begin starts a piece of work.
func (c *Conn) Begin(options Options) {
	c.options, c.Logs, c.Notes, c.Warnings = options, nil, nil, nil
	if _, plain := c.transport.(sessionTransport); plain && options.DelayedACK {
		c.transport = &delayedACKTransport{transport: c.transport, ignoresNUL: func() bool {
			return !c.Platform.IsQuestion(c.screen.last()) && !c.Platform.IsPager(c.screen.last())
		}}
	}
}

func (c *Conn) note(format string, args ...any) { c.Notes = withNew(c.Notes, format, args...) }
func (c *Conn) warn(format string, args ...any) { c.Warnings = withNew(c.Warnings, format, args...) }

func withNew(texts []string, format string, args ...any) []string {
	if text := fmt.Sprintf(format, args...); !slices.Contains(texts, text) {
		return append(texts, text)
	}
	return texts
}

// busy reports whether a command has not returned to the prompt.
func (c *Conn) busy() bool { return c.state == entered || c.state == running }

func (c *Conn) send(ctx context.Context, keys string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := c.transport.Write(ctx, keys); err != nil {
		return c.lost(ctx, err)
	}
	return nil
}

// receive waits for text and feeds it to the screen. It reports false if wait passed without any.
// incomplete says that more is certain to come.
func (c *Conn) receive(ctx context.Context, wait time.Duration, incomplete bool) (bool, error) {
	for deadline := time.Now().Add(wait); ; wait = time.Until(deadline) {
		text, heard, err := c.transport.read(ctx, wait, incomplete && c.Platform.Keys.IgnoresNUL)
		if err != nil {
			return false, c.lost(ctx, err)
		}
		if len(text) == 0 && heard && wait > 0 {
			continue
		}
		s := &c.seen
		s.bytes, s.lines = s.bytes+len(text), s.lines+bytes.Count(text, []byte{'\n'})
		if s.bytes > MaxOutputBytes+2*MaxLineBytes || s.lines > MaxOutputLines {
			return false, fmt.Errorf("%w within the limit of %d MB or %d lines of output", errTimeout, MaxOutputBytes>>20, MaxOutputLines)
		}
		s.recent = append(s.recent, text[max(0, len(text)-recentBytes):]...)
		s.recent = s.recent[:copy(s.recent, s.recent[max(0, len(s.recent)-recentBytes):])]
		c.screen.feed(text, c.take)
		return len(text) > 0, nil
	}
}

// listen takes in whatever arrives during a pause.
func (c *Conn) listen(ctx context.Context, pause time.Duration) error {
	for end := time.Now().Add(pause); pause > 0; pause = time.Until(end) {
		if _, err := c.receive(ctx, pause, false); err != nil {
			return err
		}
	}
	return nil
}

func (c *Conn) lost(ctx context.Context, err error) error {
	switch {
	case errors.Is(err, terminal.ErrEnded) && !c.options.SSH:
		return &EndedError{LastOutput: strings.ToValidUTF8(strings.TrimSpace(string(terminal.Apply(nil, c.seen.recent))), "")}
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return context.Cause(ctx)
	}
	return fmt.Errorf("%w: %w", ErrLinkLost, err)
}

// lastSeen describes the end of the console for an error message.
func (c *Conn) lastSeen() string {
	text := strings.TrimSpace(c.seen.text + "\n" + string(c.screen.tail[max(0, len(c.screen.tail)-recentBytes):]))
	if text == "" {
		return "it printed nothing"
	}
	return fmt.Sprintf("it last printed %q", strings.ToValidUTF8(text[max(0, len(text)-recentBytes/2):], ""))
}
