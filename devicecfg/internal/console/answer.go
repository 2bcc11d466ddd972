package console

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// maxQuestions ends a dialog that goes round in circles.
const maxQuestions = 20

// answer collects what a device prints between Enter and its next prompt.
type answer struct {
	// rules reply to questions. secretPrompt is set if the enable secret may be asked for, as a password or in these words.
	rules        []platform.Answer
	secretPrompt *platform.Patterns
	// pingWait is how long a ping that takes no count may go on without a reply.
	pingWait time.Duration

	conn    *Conn
	command string
	started time.Time
	// output is whole lines.
	output []byte
	// objection is the first log message before the prompt that may be a rejection.
	objection string
	// garbled is what the echo had turned into by the time that Enter arrived.
	garbled string
	// question is the unfinished line, if it has been replied to, and asked counts those.
	question string
	asked    int
	// keepLogs is set for commands that print log messages as their output.
	keepLogs bool
	// isConfig is set for the running configuration, and disturbed once a log message may have landed in the output.
	isConfig, disturbed bool
	// logStarts says which beginnings of a line can be a log message's.
	logStarts map[string]bool
	// broken is the start of a line that a log message broke into.
	broken string
	// lookup is set once the device has taken the command for a host name, and stopped once it has been sent a break.
	lookup, stopped bool
}

// enter presses Enter on the typed line.
func (c *Conn) enter(ctx context.Context, a *answer) error {
	p, command := c.Platform, strings.TrimSpace(c.echo.Want)
	a.conn, a.command, a.started, a.rules = c, command, time.Now(), slices.Concat(c.options.Answers, a.rules)
	// In a shell, nearly any command can print log messages.
	a.keepLogs = (p.Status != "" && command != p.Status || holdsAny(command, "log", "event", "histor", "trace ", "debug")) && p.OnlyReads(command)
	a.isConfig, c.seen.log = command == p.Running.Command, ""
	c.state, c.answer, c.lastLine, c.probes = entered, a, command, 0
	if err := c.send(ctx, p.Keys.Enter); err != nil {
		return uncertainError{err}
	}
	return nil
}

// endEcho checks the line once more: characters can slip in between its echo and Enter.
func (a *answer) endEcho(line string) {
	typed := a.conn.echo
	if first, again := strings.CutSuffix(line, a.command); again && a.conn.Platform.Keys.LateEditor && strings.HasSuffix(strings.TrimSpace(first), a.command) {
		line = first
	}
	before := len(typed.stray)
	if typed.take(line, finished); len(typed.stray) > before && !a.conn.Platform.Keys.Completes {
		a.garbled = line
	}
}

func (a *answer) take(text string) {
	c := a.conn
	if a.question != "" {
		a.question = ""
		return
	}
	if rest, found := strings.CutPrefix(text, c.prompt.text); found && (len(a.output) == 0 || len(c.Logs) > 0) && strings.TrimSpace(rest) == a.command {
		// The editor drew the command again.
		return
	}
	line := c.classify(text)
	if line.log != "" && a.takeLog(line) {
		return
	}
	text, a.broken = a.broken+text, ""
	c.remember(printed{text: text})
	a.noticeLookup(text)
	a.add(text)
}

func (a *answer) add(line string) {
	if need := len(line) + 1; cap(a.output)-len(a.output) < need {
		a.output = slices.Grow(a.output, max(need, min(len(a.output), MaxOutputBytes-len(a.output))))
	}
	a.output = append(append(a.output, strings.TrimRight(line, " ")...), '\n')
}

// takeLog sets a log message aside, unless it is what the command prints, and notices a prompt on its line or just above it.
func (a *answer) takeLog(line printed) bool {
	c, p := a.conn, a.conn.Platform
	if above, start := a.lastLine(); line.text == "" && c.isOwnPrompt(above+" ") {
		line.text, a.output = above+" ", a.output[:start]
	}
	if c.isOwnPrompt(line.text) {
		c.seen.covered, line.text = c.barePrompt(line.text), ""
	}
	if c.seen.covered == "" && a.keepLogs {
		return false
	}
	a.broken, a.disturbed = a.broken+line.text, a.disturbed || c.seen.covered == ""
	if c.seen.covered == "" && a.objection == "" && p.Objections.Match(line.log) && !p.Events.Match(line.log) && !c.options.Accept.Match(line.log) {
		a.objection = strings.TrimSpace(line.log)
	}
	c.remember(printed{log: line.log})
	return true
}

// lastLine returns the last line of the output that is not empty, and where it starts.
func (a *answer) lastLine() (string, int) {
	output := bytes.TrimRight(a.output, "\n")
	start := bytes.LastIndexByte(output, '\n') + 1
	return string(output[start:]), start
}

func (a *answer) text() string { return string(bytes.Trim(a.output, "\n")) }

func (a *answer) noticeLookup(line string) {
	if a.conn.seen.lines > 2*errorDepth && len(a.output) > recentBytes {
		return
	}
	if _, word, found := a.conn.Platform.Lookups.Find(line); found && strings.EqualFold(word, strings.Fields(a.command + " .")[0]) {
		a.lookup = true
	}
}

// read goes on to what looks like the next prompt.
func (a *answer) read(ctx context.Context) error {
	c := a.conn
	for quiet := false; ; {
		if done, err := a.react(ctx, quiet); done || err != nil {
			return err
		}
		left := c.options.Timeout - time.Since(a.started)
		if left <= 0 {
			return a.timedOut()
		}
		got, err := c.receive(ctx, min(left, settleWait), c.options.DelayedACK && (c.inConfig() || c.Platform.Config.Enters.Match(a.command)))
		if err != nil {
			return uncertainf("%w; %s", err, c.lastSeen())
		}
		quiet = !got
	}
}

func (a *answer) timedOut() error {
	return uncertainf("%w within %s; %s", errTimeout, a.conn.options.Timeout, a.conn.lastSeen())
}

// react looks at the unfinished line and does what it calls for.
func (a *answer) react(ctx context.Context, quiet bool) (done bool, err error) {
	c, tail := a.conn, a.conn.screen.last()
	if c.state == entered {
		return false, nil
	}
	if c.state = running; a.question != "" && strings.HasPrefix(tail, a.question) {
		// A one-key answer can be followed by the prompt on the same line.
		if !strings.HasSuffix(tail, c.prompt.text) {
			return false, nil
		}
		a.question, tail = "", c.prompt.text
		c.screen.forget(len(tail))
	}
	switch {
	case c.isOwnPrompt(tail):
		prompt, _, _ := c.splitPrompt(tail)
		return true, a.arrive(prompt)
	case c.seen.covered != "" && blank(tail):
		return true, errors.Join(a.arrive(c.seen.covered), c.send(ctx, c.Platform.Keys.Redraw))
	}
	if a.noticeLookup(tail); !a.stopped && (a.lookup || a.pingedEnough()) {
		a.stopped = true
		return false, c.send(ctx, c.Platform.Keys.Break)
	}
	if blank(tail) && quiet && c.inConfig() && a.dropPrompt() {
		return false, c.send(ctx, c.Platform.Keys.Redraw)
	}
	if blank(tail) || !quiet && !strings.HasSuffix(strings.TrimRight(tail, " >"), "--") {
		return false, nil
	}
	awaits, prompt := c.awaits()
	_, expected := platform.ReplyTo(a.rules, tail)
	switch secret := a.secretPrompt != nil && (c.Platform.IsPassword(tail) || a.secretPrompt.Match(tail)); {
	case awaits == aPagerKey:
		// The marker is removed here, however the device goes on to erase it.
		c.screen.forget(0)
		return false, errors.Join(c.session.AnswerPager(ctx, ""), c.send(ctx, " "))
	case !quiet:
		return false, nil
	case secret:
		return false, a.giveSecret(ctx, tail, awaits == aNewPassword)
	case expected || awaits == aReply || awaits == theEnterKey || awaits == aPassword || awaits == aNewPassword:
		return false, a.reply(ctx, tail)
	}
	return a.tryNewPrompt(ctx, tail, prompt)
}

// dropPrompt takes out of the output a prompt that was followed by text which is no known log message.
func (a *answer) dropPrompt() bool {
	at := 0
	for line := range bytes.Lines(a.output) {
		if prompt, _, found := a.conn.splitPrompt(string(line[:len(line)-1]) + " "); found && a.conn.isOwnPrompt(prompt) {
			a.output = slices.Delete(a.output, at, at+min(len(prompt), len(line)-1))
			return true
		}
		at += len(line)
	}
	return false
}

func (a *answer) pingedEnough() bool {
	ping := a.conn.Platform.Ping
	if !ping.Endless.Match(a.command) {
		return false
	}
	return time.Since(a.started) > cmp.Or(a.pingWait, endlessPingWait) || slices.ContainsFunc(strings.Split(a.text(), "\n"), ping.Reply.Match)
}

// tryNewPrompt accepts a prompt with a new name, or one glued to output, if it echoes a space.
func (a *answer) tryNewPrompt(ctx context.Context, tail, prompt string) (bool, error) {
	c := a.conn
	before, glued := strings.CutSuffix(tail, c.prompt.text)
	if prompt == "" && !glued {
		return false, nil
	}
	if echoed, err := c.probe(ctx); !echoed || err != nil {
		return false, err
	}
	if prompt == "" {
		prompt = c.prompt.text
		a.add(before)
		c.screen.forget(len(c.screen.last()) - len(before))
	}
	return true, a.arrive(prompt)
}

func (a *answer) arrive(prompt string) error {
	c, header := a.conn, ""
	if a.broken != "" {
		a.add(a.broken)
		a.broken = ""
	}
	for above, start := a.lastLine(); c.Platform.HeaderOf(above, prompt) != ""; above, start = a.lastLine() {
		if header != "" && !c.Platform.Prompt.Header.Match(above) {
			break
		}
		header, a.output = cmp.Or(header, above), a.output[:start]
	}
	c.state, c.interactive, c.seen.above = prompted, true, header
	c.learnPrompt(prompt, header)
	if a.garbled != "" {
		return uncertainf("the line had become %q when it was entered: %w", a.garbled, errShared)
	}
	return nil
}

// confirm makes an answer final when no further line is going to.
func (a *answer) confirm(ctx context.Context) error {
	c := a.conn
	for c.seen.covered == "" {
		received := c.seen.bytes
		echoed, err := c.probe(ctx)
		switch {
		case err != nil:
			return uncertainError{err}
		case echoed:
			c.state = idle
			return nil
		case c.seen.bytes == received && time.Since(a.started) > c.options.Timeout:
			return a.timedOut()
		}
		if err := a.read(ctx); err != nil {
			return err
		}
	}
	c.state = idle
	return nil
}

func (a *answer) reply(ctx context.Context, tail string) error {
	c, question := a.conn, strings.TrimSpace(tail)
	if above, _ := a.lastLine(); above != "" && strings.HasPrefix(question, "[") {
		question = above + " " + question
	}
	reply, found := platform.ReplyTo(a.rules, question)
	if a.asked++; !found || a.asked > maxQuestions {
		return questionError(question)
	}
	// What led up to an answered question is its preamble, unless the device complained.
	if c.inConfig() && !slices.ContainsFunc(strings.Split(a.text(), "\n"), c.Platform.Errors.Match) {
		a.output = nil
	}
	c.note("answered %q", question)
	a.question = tail
	return c.send(ctx, c.replyKeys(tail, reply))
}

func (c *Conn) replyKeys(question, reply string) string {
	if reply != "" && c.Platform.KeyQuestions.Match(question) {
		return string([]rune(reply)[:1])
	}
	return reply + c.Platform.Keys.Enter
}

// giveSecret tries the enable secret once. Empty lines use up the device's other attempts.
func (a *answer) giveSecret(ctx context.Context, tail string, isNew bool) error {
	c, secret := a.conn, a.conn.options.Login.Enable
	switch a.asked++; {
	case a.asked > maxQuestions:
		return questionError(strings.TrimSpace(tail))
	case a.asked == 2 && isNew:
		// A new ASA has no enable secret, and takes the first that is given twice.
		c.note("the device demanded that an enable secret be set, and was given yours")
	case a.asked > 1:
		secret = ""
	}
	a.question = tail
	return c.send(ctx, secret+c.Platform.Keys.Enter)
}
