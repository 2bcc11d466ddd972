package console

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/terminal"
)

const (
	// maxWakeKeys bounds the keys sent to a console that shows no prompt.
	maxWakeKeys = 8
	// signalKeys are those that a terminal turns into a signal or the end of input.
	signalKeys = "\x03\x04\x1a\x1c"
)

// search is one attempt to get from whatever a console shows to a prompt.
type search struct {
	*Conn
	deadline time.Time
	// acted is when the last key was sent, and patience how long the device may take to react to it.
	acted    time.Time
	patience time.Duration
	wakeKeys int
	// cleared is set while the line is known to be empty, so that Enter would run nothing.
	cleared bool
	// maySignal is set once the open question is known to be a command line's, which Ctrl-C cannot end.
	maySignal bool
	// redrawing is the question that the console has been asked to draw again.
	redrawing string
	// replaced is set once a prompt has been replaced while it was tried.
	replaced                           bool
	usernames, passwords, newPasswords int
}

// Reach gets to a prompt that answers, without running anything that was left on the console or ending what runs behind it.
func (c *Conn) Reach(ctx context.Context) error { return c.reach(ctx, false) }

func (c *Conn) reach(ctx context.Context, ownQuestion bool) error {
	s := &search{Conn: c, acted: time.Now(), deadline: time.Now().Add(c.options.Timeout), patience: greetingWait, maySignal: ownQuestion || c.Platform.Keys.NoSignals}
	switch {
	case c.busy():
		s.patience = chatterWait
	case c.options.SSH:
		s.patience = sshWait
	case c.options.Patient && !c.Platform.Login.NoCountdown:
		s.patience = tickWait
	}
	c.state, c.seen.bytes, c.seen.lines = idle, 0, 0
	for {
		if err := s.settle(ctx); err != nil {
			return fmt.Errorf("%w; %s", err, c.lastSeen())
		}
		switch reached, err := s.act(ctx); {
		case err != nil:
			return err
		case reached:
			return c.tryErasing(ctx)
		}
	}
}

// settle reads until the console has been silent for long enough to act on what it shows.
func (s *search) settle(ctx context.Context) error {
	for {
		left := time.Until(s.deadline)
		if left <= 0 {
			return s.noPrompt(fmt.Errorf("no prompt within %s", s.options.Timeout))
		}
		wait := min(left, s.silenceNeeded())
		got, err := s.receive(ctx, wait, false)
		if err != nil {
			return err
		}
		chattering := !s.options.Patient && time.Since(s.acted) > max(chatterWait, s.patience) && !s.Platform.Login.Busy.Match(s.lastShown())
		if (!got && wait < left) || (got && chattering) {
			return nil
		}
	}
}

func (s *search) silenceNeeded() time.Duration {
	awaits, _ := s.awaits()
	shown, due := s.lastShown(), s.patience-time.Since(s.acted)
	switch {
	case s.Platform.Login.Busy.Match(shown):
		return busyWait
	case awaits == aCommand && s.wakeKeys > 1:
		// Each key that went unanswered may yet bring a prompt of its own.
		return 3 * settleWait
	case awaits == aCommand && s.seen.covered == "" && (s.prompt.text != "" || s.wakeKeys > 0):
		return 0
	case awaits == aCommand:
		return greetingWait / 5
	case awaits == aUsername && s.usernames > s.passwords:
		return tickWait
	case awaits != nothingKnown:
		return settleWait
	case shown == "" || s.wakeKeys > 0 && !s.options.Patient || invitesEnter(shown):
		return max(greetingWait, due)
	}
	return max(tickWait, due)
}

func (s *search) act(ctx context.Context) (reached bool, err error) {
	p, tail := s.Platform, s.screen.last()
	awaits, prompt := s.awaits()
	reply, isDialog := platform.ReplyTo(p.Login.Dialogs, tail)
	switch {
	case awaits == aCommand:
		return s.tryPrompt(ctx, prompt)
	case isDialog:
		s.note("answered %q to %q", reply, strings.TrimSpace(tail))
		return false, s.press(ctx, s.replyKeys(tail, reply), sshWait)
	case awaits == aBootCommand:
		return false, fmt.Errorf("the device is at its boot loader (%q); boot it from its console, or check its image", strings.TrimSpace(tail))
	case awaits == aNewPassword:
		return false, s.changePassword(ctx, tail)
	case awaits == aUsername:
		return false, s.giveUsername(ctx)
	case awaits == aPassword:
		return false, s.givePassword(ctx)
	case s.options.SSH && strings.Contains(tail, "continue connecting"):
		return false, fmt.Errorf("%w: ssh does not know this host's key; connect once by hand, or add -o StrictHostKeyChecking=accept-new", ErrLogin)
	case awaits == aPagerKey:
		s.note("closed a pager that was left open")
		return false, s.press(ctx, "q", tickWait)
	case awaits == aReply:
		return false, s.cancelQuestion(ctx, tail)
	case s.redrawing != "":
		return false, fmt.Errorf("the console waits at %q, and cancelling that could end the program that asks; answer it on the console", strings.TrimSpace(s.redrawing))
	case awaits == restOfCommand:
		_, rest, _ := s.splitPrompt(tail)
		s.note("erased %q, which was left half typed", strings.TrimSpace(rest))
		s.cleared = false
		return false, s.edit(ctx, s.cancelKeys()+s.backspaces())
	case p.Prompt.Learn && s.wakeKeys > 1 && !blank(tail) && strings.TrimSpace(tail) == strings.TrimSpace(s.seen.text):
		return s.tryPrompt(ctx, tail)
	}
	return false, s.wake(ctx)
}

func (s *search) tryPrompt(ctx context.Context, prompt string) (bool, error) {
	tail, lines := s.screen.last(), s.seen.lines
	s.seen.covered = ""
	echoed, err := s.probe(ctx)
	switch {
	case err != nil:
	case echoed:
		s.learnPrompt(prompt, s.Platform.HeaderOf(s.seen.above, prompt))
		s.interactive = s.interactive || s.wakeKeys > 0
	case s.seen.lines != lines && !s.replaced:
		// A late greeting ended in this prompt, and our first key has only now brought its own.
		s.replaced = true
	case s.screen.last() == tail:
		// A prompt that stays mute is a leftover.
		s.forgetLine()
	}
	return echoed, err
}

// forgetLine keeps the unfinished line from being acted on twice.
func (s *search) forgetLine() {
	s.seen.text, s.seen.covered = s.lastShown(), ""
	s.screen.forget(0)
}

// press sends keys that reply to the unfinished line.
func (s *search) press(ctx context.Context, keys string, patience time.Duration) error {
	s.forgetLine()
	s.acted, s.patience = time.Now(), patience
	return s.send(ctx, keys)
}

// edit sends keys that should change the unfinished line, which is then looked at again.
func (s *search) edit(ctx context.Context, keys string) error {
	if err := s.countKey(); err != nil {
		return err
	}
	s.acted, s.patience = time.Now(), tickWait
	if err := s.send(ctx, keys); err != nil {
		return err
	}
	_, err := s.receive(ctx, tickWait, false)
	return err
}

// cancelKeys draw the open line again and erase it. Only if that is known to be safe can they end a process.
func (s *search) cancelKeys() string {
	keys := s.Platform.Keys
	if s.maySignal {
		return keys.Cancel
	}
	if s.Platform.Name == "" {
		keys.Redraw = "\x12"
	}
	// Ctrl-E ends the search that Ctrl-R starts in a shell. The space is for editors that redraw only when the line changes.
	keys.Clear = cmp.Or(keys.Clear, "\x05\x15")
	return strings.Map(func(key rune) rune {
		if strings.ContainsRune(signalKeys, key) {
			return -1
		}
		return key
	}, keys.Redraw+keys.Clear+" "+keys.Clear)
}

// backspaces erase a line on a platform that has no key for it.
func (s *search) backspaces() string {
	if s.Platform.Keys.Clear != "" {
		return ""
	}
	return strings.Repeat("\b", max(128, len(s.screen.last())))
}

// wake gets a console that shows nothing known to show something. Enter follows only the keys that clear the line.
func (s *search) wake(ctx context.Context) error {
	if err := s.countKey(); err != nil {
		return err
	}
	keys := s.cancelKeys()
	if s.cleared {
		keys = s.backspaces() + s.Platform.Keys.Enter
	}
	s.cleared = !s.cleared
	return s.press(ctx, keys, min(settleWait<<min(s.wakeKeys, 4), longestWakeWait))
}

func (s *search) countKey() error {
	if s.wakeKeys++; s.wakeKeys <= maxWakeKeys || s.options.Patient {
		return nil
	}
	advice := "if it is still booting, wait for it first"
	if s.Platform.Name != "" {
		advice += ", and check that its platform is " + s.Platform.Name
	}
	return s.noPrompt(fmt.Errorf("the console shows no prompt: %s; %s", s.lastSeen(), advice))
}

// noPrompt adds ErrSilent if all that has come is a bare terminal's echo of our keys.
func (s *search) noPrompt(err error) error {
	if s.wakeKeys > 0 && blank(echoedControlKey.ReplaceAllString(string(terminal.Apply(nil, s.seen.recent)), "")) {
		return fmt.Errorf("%w: %w", ErrSilent, err)
	}
	return err
}

var echoedControlKey = regexp.MustCompile(`\^[@-_]`)

// cancelQuestion says no, or cancels. It never presses Enter alone, which takes the default.
func (s *search) cancelQuestion(ctx context.Context, question string) error {
	s.note("cancelled the question %q", strings.TrimSpace(question))
	// Only a line editor draws a question again.
	s.maySignal, s.redrawing, s.cleared = s.maySignal || s.redrawing == question, "", false
	word := ""
	switch {
	case s.Platform.KeyQuestions.Match(question):
		return s.edit(ctx, "n")
	case s.maySignal && s.wakeKeys == 0:
	case holdsAny(question, "cancel"):
		word = "cancel"
	case holdsAny(question, "/no", ",no", "[no"):
		word = "no"
	case holdsAny(question, "/n"):
		word = "n"
	case !s.maySignal:
		s.redrawing = question
		return cmp.Or(s.countKey(), s.press(ctx, s.cancelKeys(), tickWait))
	}
	if word == "" {
		return s.edit(ctx, s.cancelKeys())
	}
	return s.edit(ctx, s.Platform.Keys.Clear+word+s.Platform.Keys.Enter)
}
