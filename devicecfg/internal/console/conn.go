// Package console drives one device's command line: it reaches a prompt, types a line, checks its echo
// and reads the answer.
//
// Two rules keep it from reporting a false success. Enter is pressed only once the whole line has been
// seen behind a prompt. And an answer is final only once something typed later has been echoed behind
// its prompt, which proves that the prompt was neither stale nor part of the output.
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

// Limits on what is sent to a device and kept from it.
const (
	MaxLineBytes   = 16 << 10
	MaxOutputBytes = 64 << 20
	MaxOutputLines = 4_000_000
	MaxLogLines    = 200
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
	// Patient is for a device that may still be booting: listen longer, and go on until Timeout.
	Patient bool
	// SSH is set where Ctrl-C before the first prompt would end the client instead of reaching the device.
	SSH bool
	// DelayedACK is set on consoles that hold back the rest of an answer until they hear from us.
	DelayedACK bool
}

// Conn is a device's command line. It serves one caller at a time.
type Conn struct {
	Platform *platform.Platform
	// Logs and Notes collect, since Begin, the device's log messages and what was done besides the commands.
	Logs, Notes []string
	// Warnings are what the user should read although the work succeeded.
	Warnings []string

	options Options
	link    *link
	screen  screen
	// prompt is the last prompt seen, host the name in it and header the line that belongs above it.
	prompt, host, header string
	// lastLine is the last command entered, and lastText the last line printed that was not a log message.
	lastLine, lastText string
	// prepared holds the terminal settings made since the login.
	prepared map[string]bool
	// running is set while a command has not returned to the prompt.
	running bool
	// proven is set once the prompt has come in answer to a key, so a command line is reading the console.
	proven bool
	// bytes and lines count what has arrived since the last line was typed. recent is its end.
	bytes, lines int
	recent       []byte
	pingWait     time.Duration
	// nudged is set from a NUL until the next piece of work.
	nudged bool
	// futileNULs counts the NULs in a row that brought back only their own echo.
	futileNULs int
	// plainLines is how many more lines go without NULs.
	plainLines int
}

// Open takes over a stream. It sends nothing.
func Open(stream Stream, kind *platform.Platform) (*Conn, error) {
	opened, err := openLink(stream)
	if err != nil {
		return nil, err
	}
	return &Conn{Platform: kind, link: opened, prepared: map[string]bool{}}, nil
}

// Close drops the connection without a word to the device, whose console may be shared.
func (c *Conn) Close() error {
	// Ending the read first keeps the channel from waiting for it.
	c.link.transport.end()
	return c.link.channel.Close()
}

// Begin starts a piece of work.
func (c *Conn) Begin(options Options) {
	c.options, c.Logs, c.Notes, c.Warnings = options, nil, nil, nil
}

// Prompt returns the prompt that the device last showed.
func (c *Conn) Prompt() string { return strings.TrimSpace(c.prompt) }

func (c *Conn) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(c.Notes, text) {
		c.Notes = append(c.Notes, text)
	}
}

func (c *Conn) log(line string) {
	switch {
	case len(c.Logs) < MaxLogLines:
		c.Logs = append(c.Logs, strings.TrimSpace(line))
	case len(c.Logs) == MaxLogLines:
		c.note("log messages after the first %d were left out", MaxLogLines)
	}
}

func (c *Conn) send(ctx context.Context, keys string) error {
	return c.link.write(ctx, keys)
}

// receive waits for text and feeds it to the screen. It reports false if wait passed in silence.
func (c *Conn) receive(ctx context.Context, wait time.Duration, watch func(string, ending)) (bool, error) {
	text, err := c.link.read(ctx, wait, false)
	c.bytes, c.lines = c.bytes+len(text), c.lines+bytes.Count(text, []byte{'\n'})
	if c.bytes > MaxOutputBytes+MaxLineBytes || c.lines > MaxOutputLines {
		return false, fmt.Errorf("%w within the limit of %d MB or %d lines of output", errTimeout, MaxOutputBytes>>20, MaxOutputLines)
	}
	c.recent = append(c.recent, text[max(0, len(text)-600):]...)
	c.recent = c.recent[max(0, len(c.recent)-600):]
	got := c.show(text, watch)
	if errors.Is(err, terminal.ErrEnded) && !c.options.SSH {
		err = &EndedError{LastOutput: strings.ToValidUTF8(strings.TrimSpace(string(terminal.Apply(nil, c.recent))), "")}
	}
	return got, err
}

// show feeds text to the screen, and reports whether there was any.
func (c *Conn) show(text []byte, watch func(string, ending)) bool {
	if len(text) == 0 {
		return false
	}
	if c.nudged && len(bytes.Trim(text, "^@")) == 0 {
		c.futileNULs++
	} else {
		c.futileNULs = 0
	}
	c.screen.feed(text, func(line string, end ending) {
		if c.nudged {
			// A terminal that is between two prompts echoes a NUL this way.
			line = strings.ReplaceAll(line, "^@", "")
		}
		watch(line, end)
	})
	for c.nudged && strings.HasPrefix(c.screen.last(), "^@") {
		c.screen.forgotten += len("^@")
	}
	return true
}

// splitPrompt separates a line into a prompt and what follows it.
func (c *Conn) splitPrompt(line string) (prompt, rest string, found bool) {
	if c.prompt != "" && strings.HasPrefix(line, c.prompt) {
		return c.prompt, line[len(c.prompt):], true
	}
	prompt, _, found = c.Platform.Prompt.Shape.Find(line)
	return prompt, line[len(prompt):], found
}

func (c *Conn) learnPrompt(prompt string) {
	if prompt == c.prompt {
		return
	}
	c.prompt = prompt
	// Some platforms append the submode to the name.
	if _, host, _ := c.Platform.Prompt.Shape.Find(prompt); !c.inConfig() || !strings.HasPrefix(host, c.host+"-") {
		c.host = host
	}
}

func (c *Conn) promptIs(kind platform.Patterns) bool {
	if c.header != "" {
		return kind.Match(c.header + "\n" + c.prompt)
	}
	return kind.Match(c.prompt)
}

func (c *Conn) inConfig() bool { return c.promptIs(c.Platform.Prompt.Config) }

// lastSeen describes the end of the console for an error message.
func (c *Conn) lastSeen() string {
	text := strings.TrimSpace(c.lastText + "\n" + string(c.screen.tail))
	if text == "" {
		return "it printed nothing"
	}
	return fmt.Sprintf("it last printed %q", strings.ToValidUTF8(text[max(0, len(text)-300):], ""))
}
