package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

const (
	// greetingWait is how long a new connection listens before it touches a key.
	greetingWait = 25 * time.Millisecond
	// tickWait outlasts one tick of a countdown.
	tickWait = 1200 * time.Millisecond
	// busyWait outlasts a whole countdown that does not tick.
	busyWait = 45 * time.Second
	// loginWait allows for an authentication server, or the delay after a wrong password.
	loginWait = 10 * time.Second
	// sshWait allows an SSH client to connect, and chatterWait is how long output may keep us from a prompt.
	sshWait     = 3 * time.Second
	chatterWait = 5 * time.Second
	// maxWakeKeys bounds the keys sent to a console that shows no prompt.
	maxWakeKeys = 8
)

// ErrLogin means that the device wants credentials that were not given, or refused those that were.
var ErrLogin = errors.New("cannot log in")

// approach is one attempt to get from whatever a console shows to a prompt.
type approach struct {
	conn     *Conn
	deadline time.Time
	// acted is when the last key was sent, and patience how long the device may take to react to it.
	acted    time.Time
	patience time.Duration
	wakeKeys int
	// buried is a prompt that only log messages have followed.
	buried string
	header string
	// leftInConfig is a configuration prompt seen on the way.
	leftInConfig                       string
	usernames, passwords, newPasswords int
	// renewed is set once a prompt has been replaced while it was tried.
	renewed bool
	// interactive is set once the open question is known to be a command line's, which Ctrl-C cannot end.
	interactive bool
	// redrawing is the question that the console has been asked to draw again.
	redrawing string
}

// Reach gets to a prompt that answers, without running anything that was left on the console or ending what runs behind it.
func (c *Conn) Reach(ctx context.Context) error { return c.reach(ctx, false) }

func (c *Conn) reach(ctx context.Context, ownQuestion bool) error {
	a := &approach{conn: c, acted: time.Now(), deadline: time.Now().Add(c.options.Timeout), patience: greetingWait, header: c.header}
	a.interactive, c.bytes, c.lines = ownQuestion || c.Platform.Keys.NoSignals, 0, 0
	switch {
	case c.running:
		a.patience = chatterWait
	case c.options.SSH:
		a.patience = sshWait
	case c.options.Patient && !c.Platform.Login.NoCountdown:
		a.patience = tickWait
	}
	c.nudged = false
	for {
		if err := a.settle(ctx); err != nil {
			return fmt.Errorf("%w; %s", err, c.lastSeen())
		}
		if reached, err := a.act(ctx); reached || err != nil {
			return err
		}
	}
}

func (a *approach) watch(line string, end ending) {
	c := a.conn
	if end != finished || blank(line) {
		return
	}
	c.ignore(line, end)
	at := c.Platform.Logs.Index(line)
	if at == 0 {
		a.buried = a.barePrompt(c.lastText)
		return
	}
	a.buried = ""
	if at > 0 {
		a.buried = a.barePrompt(line[:at])
	}
	prompt, _, prompted := c.splitPrompt(line)
	switch {
	case c.Platform.Prompt.Header.Match(line):
		a.header = line
	case prompted && a.wakeKeys > 0 && c.Platform.Prompt.Config.Match(prompt):
		a.leftInConfig = prompt
	case !prompted:
		a.header = ""
	}
}

func (a *approach) barePrompt(line string) string {
	if prompt, rest, found := a.conn.splitPrompt(line); found && blank(rest) && !a.conn.Platform.Login.BootLoaders.Match(line) {
		return prompt
	}
	return ""
}

// lastLine is the unfinished line or, if that is blank, the one above it.
func (a *approach) lastLine() string {
	if tail := a.conn.screen.last(); !blank(tail) {
		return tail
	}
	return a.conn.lastText
}

// settle reads until the console has been silent for long enough to act on what it shows.
func (a *approach) settle(ctx context.Context) error {
	c := a.conn
	for {
		left := time.Until(a.deadline)
		if left <= 0 {
			return fmt.Errorf("no prompt within %s", c.options.Timeout)
		}
		wait := min(left, a.silenceNeeded())
		got, err := c.receive(ctx, wait, a.watch)
		if err != nil {
			return err
		}
		chattering := !c.options.Patient && !c.Platform.Login.Busy.Match(a.lastLine()) && time.Since(a.acted) > max(chatterWait, a.patience)
		if (!got && wait < left) || (got && chattering) {
			return nil
		}
	}
}

func (a *approach) silenceNeeded() time.Duration {
	c := a.conn
	tail := c.screen.last()
	_, _, prompted := c.splitPrompt(tail)
	waited := time.Since(a.acted)
	switch {
	case c.Platform.Login.Busy.Match(a.lastLine()):
		return busyWait
	case a.barePrompt(tail) != "" && a.wakeKeys > 1:
		// Each key that went unanswered may yet bring a prompt of its own.
		return 3 * settleWait
	case a.barePrompt(tail) != "" && (c.prompt != "" || a.wakeKeys > 0):
		return 0
	case a.barePrompt(tail) != "" || (a.buried != "" && blank(tail)):
		return greetingWait / 5
	case c.Platform.IsUsername(tail) && a.usernames > a.passwords:
		return tickWait
	case prompted || c.Platform.IsUsername(tail) || c.Platform.IsPassword(tail) || c.Platform.IsQuestion(tail) || c.Platform.IsPager(tail):
		return settleWait
	case blank(a.lastLine()) || a.wakeKeys > 0 && !c.options.Patient || invitesEnter(a.lastLine()):
		return max(greetingWait, a.patience-waited)
	}
	return max(tickWait, a.patience-waited)
}

func invitesEnter(line string) bool {
	line = strings.ToLower(line)
	return (strings.Contains(line, "press") || strings.Contains(line, "hit")) &&
		(strings.Contains(line, "return") || strings.Contains(line, "enter") || strings.Contains(line, "any key"))
}

func (a *approach) act(ctx context.Context) (reached bool, err error) {
	c, kind := a.conn, a.conn.Platform
	tail := c.screen.last()
	if prompt := a.barePrompt(tail); prompt != "" && !kind.Login.NewPassword.Match(tail) {
		return a.tryPrompt(ctx, prompt)
	}
	if prompt := a.buried; prompt != "" && blank(tail) {
		a.buried = ""
		return a.tryPrompt(ctx, prompt)
	}
	if reply, found := platform.ReplyTo(kind.Login.Dialogs, tail); found {
		c.note("answered %q to %q", reply, strings.TrimSpace(tail))
		if kind.KeyQuestions.Match(tail) {
			return false, a.press(ctx, reply, sshWait)
		}
		return false, a.press(ctx, reply+kind.Keys.Enter, sshWait)
	}
	switch {
	case kind.Login.BootLoaders.Match(tail):
		return false, fmt.Errorf("the device is at its boot loader (%q); boot it from its console, or check its image", strings.TrimSpace(tail))
	case kind.Login.NewPassword.Match(tail):
		return false, a.changePassword(ctx, tail)
	case kind.IsUsername(tail):
		return false, a.giveUsername(ctx)
	case kind.IsPassword(tail):
		return false, a.givePassword(ctx)
	case c.options.SSH && strings.Contains(tail, "continue connecting"):
		return false, fmt.Errorf("%w: ssh does not know this host's key; connect once by hand, or add -o StrictHostKeyChecking=accept-new", ErrLogin)
	case kind.IsPager(tail):
		c.note("closed a pager that was left open")
		return false, a.press(ctx, "q", tickWait)
	case kind.IsQuestion(tail) && !invitesEnter(tail):
		return false, a.cancelQuestion(ctx, tail)
	}
	if a.redrawing != "" {
		return false, fmt.Errorf("the console waits at %q, and cancelling that could end the program that asks; answer it on the console", strings.TrimSpace(a.redrawing))
	}
	if prompt, rest, found := c.splitPrompt(tail); found && !blank(rest) && kind.Logs.Index(rest) < 0 {
		c.note("erased %q, which was left half typed", strings.TrimSpace(rest))
		if kind.Prompt.Config.Match(prompt) {
			a.leftInConfig = prompt
		}
		return false, a.clearLine(ctx)
	}
	return false, a.wake(ctx)
}

func (a *approach) tryPrompt(ctx context.Context, prompt string) (bool, error) {
	c := a.conn
	tail := c.screen.last()
	renewed := false
	echoed, err := c.probe(ctx, func(line string, end ending) {
		renewed = renewed || end == finished
		a.watch(line, end)
	})
	if err != nil {
		return false, err
	}
	if !echoed {
		if renewed && !a.renewed {
			// A late greeting ended in this prompt, and our first key has only now brought its own.
			a.renewed = true
		} else if c.screen.last() == tail && !blank(tail) {
			// A prompt that stays mute is a leftover.
			c.lastText = tail
			c.screen.forget(0)
		}
		return false, nil
	}
	c.learnPrompt(prompt)
	c.header, c.running, c.proven = a.header, false, c.proven || a.wakeKeys > 0
	if a.leftInConfig != "" && !c.inConfig() {
		c.noteLeftConfig(a.leftInConfig)
	}
	return true, nil
}

func (c *Conn) noteLeftConfig(prompt string) {
	c.note("the console was in configuration mode (%s); left it without committing anything", strings.TrimSpace(prompt))
}

// press sends keys and forgets the line that they reply to, so that it is not acted on twice.
func (a *approach) press(ctx context.Context, keys string, patience time.Duration) error {
	if tail := a.conn.screen.last(); !blank(tail) {
		a.conn.lastText = tail
	}
	a.conn.screen.forget(0)
	a.acted, a.patience, a.buried = time.Now(), patience, ""
	return a.conn.send(ctx, keys)
}

// cancelKeys leaves out the keys that a terminal turns into a signal or an end of file, unless a command line is known to read them.
func (a *approach) cancelKeys() string {
	keys := a.conn.Platform.Keys
	if a.interactive {
		return keys.Cancel
	}
	if a.conn.Platform.Name == "" {
		keys.Redraw = "\x12"
	}
	return strings.Map(func(key rune) rune {
		if strings.ContainsRune("\x03\x04\x1a\x1c", key) {
			return -1
		}
		return key
	}, keys.Redraw+" "+cmp.Or(keys.Clear, "\x15"))
}

// backspaces erase a line on a platform that has no key for it.
func (a *approach) backspaces() string {
	if a.conn.Platform.Keys.Clear != "" {
		return ""
	}
	return strings.Repeat("\b", max(128, len(a.conn.screen.last())))
}

func (a *approach) clearLine(ctx context.Context) error {
	if err := a.countKey(); err != nil {
		return err
	}
	// The next key is a cancel again: Enter must never follow text that may still be there.
	a.wakeKeys += a.wakeKeys % 2
	a.acted, a.patience = time.Now(), tickWait
	if err := a.conn.send(ctx, a.cancelKeys()+a.backspaces()); err != nil {
		return err
	}
	_, err := a.conn.receive(ctx, tickWait, a.watch)
	return err
}

// wake alternates between cancelling whatever may be open and pressing Enter.
func (a *approach) wake(ctx context.Context) error {
	if err := a.countKey(); err != nil {
		return err
	}
	patience := min(settleWait<<min(a.wakeKeys, 4), 2*time.Second)
	if a.wakeKeys%2 == 1 {
		return a.press(ctx, a.cancelKeys(), patience)
	}
	return a.press(ctx, a.backspaces()+a.conn.Platform.Keys.Enter, patience)
}

func (a *approach) countKey() error {
	c := a.conn
	if a.wakeKeys++; a.wakeKeys <= maxWakeKeys || c.options.Patient {
		return nil
	}
	advice := "if it is still booting, wait for it first"
	if c.Platform.Name != "" {
		advice += ", and check that its platform is " + c.Platform.Name
	}
	return fmt.Errorf("the console shows no prompt: %s; %s", c.lastSeen(), advice)
}

// cancelQuestion tries the cancel key, then says no. It never presses Enter alone, which takes the default.
func (a *approach) cancelQuestion(ctx context.Context, question string) error {
	c := a.conn
	if err := a.countKey(); err != nil {
		return err
	}
	c.note("cancelled the question %q", strings.TrimSpace(question))
	a.acted, a.patience = time.Now(), tickWait
	// Only a line editor draws a question again.
	a.interactive = a.interactive || a.redrawing == question && c.screen.forgotten == 0
	keys, lower := a.cancelKeys(), strings.ToLower(question)
	decline := a.wakeKeys > 1 || !a.interactive
	switch {
	case c.Platform.KeyQuestions.Match(question):
		keys = "n"
	case decline && strings.Contains(lower, "cancel"):
		keys = c.Platform.Keys.Clear + "cancel" + c.Platform.Keys.Enter
	case decline && (strings.Contains(lower, "/no") || strings.Contains(lower, ",no") || strings.Contains(lower, "[no")):
		keys = c.Platform.Keys.Clear + "no" + c.Platform.Keys.Enter
	case decline && strings.Contains(lower, "/n"):
		keys = c.Platform.Keys.Clear + "n" + c.Platform.Keys.Enter
	case !a.interactive:
		a.redrawing = question
		return a.press(ctx, keys, tickWait)
	}
	a.redrawing = ""
	if err := c.send(ctx, keys); err != nil {
		return err
	}
	_, err := c.receive(ctx, tickWait, a.watch)
	return err
}
