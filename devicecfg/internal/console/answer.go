package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

const (
	// settleWait is the silence after which the unfinished line is taken to be all there is.
	settleWait = 150 * time.Millisecond
	// probeWait is how long a prompt has to echo a space.
	probeWait = 3 * time.Second
	// endlessPing is how long a ping that takes no count may go on without a reply.
	endlessPing = 3 * time.Second
)

// errTimeout means that a command was still running at its deadline.
var errTimeout = errors.New("the prompt did not come back")

// answer collects what a device prints between Enter and its next prompt.
type answer struct {
	conn    *Conn
	command string
	// typed is the echo, until its line has ended.
	typed *echo
	lines []string
	size  int
	// objections are the log messages before the prompt that may be a rejection.
	objections []string
	// keepLogs is set for commands that print log messages as their output.
	keepLogs bool
	rules    []platform.Answer
	asked    int
	// secrets, if set, are the replies to successive requests for a password; the last is repeated.
	secrets []string
	// garbled is what the echo had turned into by the time that Enter arrived.
	garbled string
	// skip is set while the unfinished line is a question that has been answered.
	skip string
	// buried is a prompt that only log messages have followed.
	buried string
	// lookup is set once the device has taken the command for a host name.
	lookup, stopped bool
	header          string
	started         time.Time
}

func (a *answer) watch(line string, end ending) {
	if end == wiped && a.skip != "" {
		a.skip = ""
	}
	if end != finished {
		return
	}
	if a.typed != nil {
		a.endEcho(line)
		return
	}
	if a.skip != "" {
		a.skip = ""
		return
	}
	if a.takeLog(line) {
		return
	}
	if prompt := a.conn.prompt; strings.HasPrefix(line, prompt) && (len(a.lines) == 0 || len(a.conn.Logs) > 0) &&
		strings.TrimSpace(line[len(prompt):]) == a.command {
		// The editor drew the command again.
		return
	}
	if !blank(line) {
		a.buried, a.conn.lastText = "", line
	}
	a.noticeLookup(line)
	a.lines, a.size = append(a.lines, strings.TrimRight(line, " ")), a.size+len(line)+1
}

// endEcho checks the line once more: characters can slip in between its echo and Enter.
func (a *answer) endEcho(line string) {
	typed := a.typed
	a.typed = nil
	before := len(typed.stray)
	typed.finish(line)
	if len(typed.stray) > before && !a.conn.Platform.Keys.Completes {
		a.garbled = line
	}
}

// takeLog sets a log message aside, and notices a prompt on its line or just above it.
func (a *answer) takeLog(line string) bool {
	kind := a.conn.Platform
	if kind.IsLog(line) {
		above := len(a.lines) - 1
		for above >= 0 && a.lines[above] == "" {
			above--
		}
		if above >= 0 {
			if prompt, known := a.promptIn(a.lines[above] + " "); known {
				a.buried, a.lines = prompt, a.lines[:above]
			}
		}
		if a.keepLogs && a.buried == "" {
			return false
		}
		if a.buried == "" && kind.Objections.Match(line) && !kind.Events.Match(line) && !a.conn.options.Accept.Match(line) {
			a.objections = append(a.objections, strings.TrimSpace(line))
		}
		a.conn.log(line)
		return true
	}
	if !strings.Contains(line, a.conn.host) {
		return false
	}
	at := kind.Logs.Index(line)
	if at < 0 {
		return false
	}
	prompt, known := a.promptIn(line[:at])
	if known {
		a.buried = prompt
		a.conn.log(line[at:])
	}
	return known
}

// promptIn returns the prompt that line consists of, and whether it carries this device's name.
func (a *answer) promptIn(line string) (prompt string, known bool) {
	c := a.conn
	prompt, rest, found := c.splitPrompt(line)
	if !found || !blank(rest) {
		return "", false
	}
	if prompt == c.prompt {
		return prompt, true
	}
	_, host, _ := c.Platform.Prompt.Shape.Find(prompt)
	// Long names are cut in some modes and some add the mode to the name; a command may also set a new one.
	const shortestCut = 8
	related := min(len(host), len(c.host)) >= shortestCut && (strings.HasPrefix(host, c.host) || strings.HasPrefix(c.host, host))
	return prompt, host == c.host || related || strings.HasPrefix(host, c.host+"-") ||
		(c.inConfig() && strings.HasSuffix(a.command, " "+host))
}

func (a *answer) noticeLookup(line string) {
	if len(a.lines) > 2 {
		return
	}
	if _, word, found := a.conn.Platform.Lookups.Find(line); found && strings.EqualFold(word, strings.Fields(a.command + " .")[0]) {
		a.lookup = true
	}
}

func (a *answer) text() string { return strings.Trim(strings.Join(a.lines, "\n"), "\n") }

// enter presses Enter on a typed line and reads up to what looks like the next prompt.
func (c *Conn) enter(ctx context.Context, typed *echo, rules []platform.Answer) (*answer, error) {
	a := c.expect(typed, rules)
	if err := c.send(ctx, c.Platform.Keys.Enter); err != nil {
		return a, &uncertainError{err}
	}
	return a, a.read(ctx)
}

func (c *Conn) expect(typed *echo, rules []platform.Answer) *answer {
	c.lastLine, c.running = strings.TrimSpace(typed.want), true
	return &answer{
		conn: c, command: c.lastLine, typed: typed, started: time.Now(),
		rules:    slices.Concat(c.options.Answers, rules),
		keepLogs: c.mayPrintLogs(c.lastLine),
	}
}

// mayPrintLogs reports whether log messages can be what a command is run for, as with nearly any in a shell.
func (c *Conn) mayPrintLogs(command string) bool {
	shell := c.Platform.Status != "" && command != c.Platform.Status
	return (shell || strings.Contains(command, "log")) && c.Platform.OnlyReads(command)
}

func (a *answer) read(ctx context.Context) error {
	c := a.conn
	for quiet := false; ; {
		done, err := a.react(ctx, quiet)
		if done || err != nil {
			return err
		}
		left := c.options.Timeout - time.Since(a.started)
		if left <= 0 {
			return &uncertainError{fmt.Errorf("%w within %s; %s", errTimeout, c.options.Timeout, c.lastSeen())}
		}
		if a.size+len(c.screen.tail) > MaxOutputBytes {
			return &uncertainError{fmt.Errorf("%w within the limit of %d MB of output", errTimeout, MaxOutputBytes>>20)}
		}
		receive := c.receive
		if c.options.DelayedACK && (c.inConfig() || c.Platform.Config.Enters.Match(a.command)) {
			receive = c.hurry
		}
		got, err := receive(ctx, min(left, settleWait), a.watch)
		if err != nil {
			return &uncertainError{fmt.Errorf("%w; %s", err, c.lastSeen())}
		}
		quiet = !got
	}
}

// react looks at the unfinished line and does what it calls for.
func (a *answer) react(ctx context.Context, quiet bool) (done bool, err error) {
	c, kind := a.conn, a.conn.Platform
	if a.typed != nil {
		return false, nil
	}
	tail := c.screen.last()
	if a.skip != "" && strings.HasPrefix(tail, a.skip) {
		// A one-key answer can be followed by the prompt on the same line.
		if !strings.HasSuffix(tail, c.prompt) {
			return false, nil
		}
		a.skip, tail = "", c.prompt
		c.screen.forget(len(tail))
	}
	prompt, known := a.promptIn(tail)
	switch {
	case known:
		return true, a.arrive(prompt)
	case a.buried != "" && blank(tail):
		return true, errors.Join(a.arrive(a.buried), c.redraw(ctx))
	case (quiet || strings.HasSuffix(strings.TrimRight(tail, " >"), "--")) && kind.IsPager(tail):
		return false, a.turnPage(ctx)
	}
	a.noticeLookup(tail)
	if !a.stopped && (a.lookup || a.pingedEnough()) {
		a.stopped = true
		return false, c.send(ctx, kind.Keys.Break)
	}
	if !quiet || blank(tail) {
		return false, nil
	}
	if kind.IsQuestion(tail) || slices.ContainsFunc(a.rules, func(rule platform.Answer) bool { return rule.Question.Match(tail) }) {
		return false, a.reply(ctx, tail)
	}
	return a.tryStrangePrompt(ctx, tail, prompt)
}

func (c *Conn) redraw(ctx context.Context) error {
	if c.Platform.Keys.Redraw == "" {
		return nil
	}
	return c.send(ctx, c.Platform.Keys.Redraw)
}

// turnPage removes the marker itself, however the device goes on to erase it.
func (a *answer) turnPage(ctx context.Context) error {
	a.conn.screen.forget(0)
	if err := a.conn.link.transport.stream.DropLine(ctx); err != nil {
		return err
	}
	return a.conn.send(ctx, " ")
}

func (a *answer) pingedEnough() bool {
	ping := a.conn.Platform.Ping
	return ping.Endless.Match(a.command) && (time.Since(a.started) > cmp.Or(a.conn.pingWait, endlessPing) || slices.ContainsFunc(a.lines, ping.Reply.Match))
}

// tryStrangePrompt accepts a prompt with a new name, or one glued to output, if it echoes a space.
func (a *answer) tryStrangePrompt(ctx context.Context, tail, prompt string) (bool, error) {
	c := a.conn
	before, glued := strings.CutSuffix(tail, c.prompt)
	if prompt == "" && !glued {
		return false, nil
	}
	if echoed, err := c.probe(ctx, a.watch); !echoed || err != nil {
		return false, err
	}
	if prompt == "" {
		prompt, a.lines = c.prompt, append(a.lines, before)
		c.screen.forget(len(c.screen.last()) - len(before))
	}
	return true, a.arrive(prompt)
}

func (a *answer) arrive(prompt string) error {
	c := a.conn
	if last := len(a.lines) - 1; last >= 0 && c.Platform.Prompt.Header.Match(a.lines[last]) {
		a.header, a.lines = a.lines[last], a.lines[:last]
	}
	c.header, c.running, c.proven = a.header, false, true
	c.learnPrompt(prompt)
	if a.garbled != "" {
		return &uncertainError{fmt.Errorf("the line had become %q when it was entered: %w", a.garbled, errShared)}
	}
	return nil
}

// probe types a space, which runs nothing, and reports whether it alone was echoed on the unfinished line.
func (c *Conn) probe(ctx context.Context, watch func(string, ending)) (bool, error) {
	before, wait := c.screen.last(), settleWait
	if !c.Platform.Keys.Completes {
		wait = probeWait
		if err := c.send(ctx, " "); err != nil {
			return false, err
		}
	}
	for deadline := time.Now().Add(wait); ; {
		moved := false
		got, err := c.hurry(ctx, time.Until(deadline), func(line string, end ending) {
			moved = moved || end == finished
			watch(line, end)
		})
		if !got || err != nil {
			return err == nil && c.Platform.Keys.Completes, err
		}
		added, kept := strings.CutPrefix(c.screen.last(), before)
		if moved || !kept || !blank(added) {
			return false, nil
		}
		if added != "" {
			return true, nil
		}
	}
}

// confirm makes an answer final when no further line is going to.
func (a *answer) confirm(ctx context.Context) error {
	c := a.conn
	for a.buried == "" {
		lines, logs, tail := len(a.lines), len(c.Logs), c.screen.last()
		echoed, err := c.probe(ctx, a.watch)
		if err != nil {
			return &uncertainError{err}
		}
		if echoed {
			break
		}
		if len(a.lines) == lines && len(c.Logs) == logs && c.screen.last() == tail && time.Since(a.started) > c.options.Timeout {
			return &uncertainError{fmt.Errorf("%w within %s; %s", errTimeout, c.options.Timeout, c.lastSeen())}
		}
		if err := a.read(ctx); err != nil {
			return err
		}
	}
	return nil
}
