package console

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// ErrNoCredentials means that the device is up and waiting at its login prompt.
var ErrNoCredentials = errors.New("the device asks for a login")

// maxUsernames allows for a login prompt that a spare Enter has repeated.
const maxUsernames = 3

func (a *approach) giveUsername(ctx context.Context) error {
	c := a.conn
	switch {
	case c.options.Login.Username == "":
		return fmt.Errorf("%w: %w; give a username and a password", ErrLogin, ErrNoCredentials)
	case a.usernames > 0 && a.passwords > 0 && a.newPasswords == 0, a.usernames == maxUsernames:
		return a.refused()
	}
	a.usernames, a.passwords = a.usernames+1, 0
	clear(c.prepared)
	keys := c.options.Login.Username + c.Platform.Login.UsernameSuffix + c.Platform.Keys.Enter
	return a.press(ctx, keys, loginWait)
}

func (a *approach) givePassword(ctx context.Context) error {
	c := a.conn
	password := c.options.Login.Password
	switch {
	case a.passwords > 0 && !strings.Contains(strings.ToLower(c.screen.last()), "old"):
		return a.refused()
	case password == "" && a.usernames == 0 && a.wakeKeys < 2 && !c.options.SSH:
		// It may be an enable command that someone left unfinished.
		return a.wake(ctx)
	case password == "" && a.usernames == 0:
		return fmt.Errorf("%w: %w; give a password", ErrLogin, ErrNoCredentials)
	case a.newPasswords >= 2 && c.options.Login.NewPassword != "":
		password = c.options.Login.NewPassword
	}
	a.passwords++
	clear(c.prepared)
	return a.press(ctx, password+c.Platform.Keys.Enter, loginWait)
}

func (a *approach) refused() error {
	return fmt.Errorf("%w: the device refused the user name or password, which were tried once; %s", ErrLogin, a.conn.lastSeen())
}

// changePassword gives the new password once and confirms it once.
func (a *approach) changePassword(ctx context.Context, question string) error {
	c := a.conn
	password, lower := c.options.Login.NewPassword, strings.ToLower(question)
	confirming := strings.Contains(lower, "again")
	for _, word := range []string{"confirm", "retype", "repeat", "re-enter", "reenter", "verify"} {
		confirming = confirming || strings.Contains(lower, word)
	}
	a.newPasswords++
	switch {
	case password == "" && c.Platform.Login.SkipNewPassword != "" && a.newPasswords == 1:
		c.note("declined to change the password")
		return a.press(ctx, c.Platform.Login.SkipNewPassword, loginWait)
	case password == "":
		return fmt.Errorf("%w: the device demands a new password (%q); give one as the new password", ErrLogin, strings.TrimSpace(question))
	case a.newPasswords > 2 || (a.newPasswords == 2 && !confirming):
		return fmt.Errorf("%w: the device refused the new password; %s", ErrLogin, c.lastSeen())
	}
	c.note("set the new password, as the device demanded")
	return a.press(ctx, password+c.Platform.Keys.Enter, loginWait)
}

// Prepare leaves any configuration mode that the console was found in and raises the privilege level.
// Unless privilege is required, failing to raise it is only noted.
func (c *Conn) Prepare(ctx context.Context, privilegeRequired bool) error {
	if c.inConfig() {
		found := c.prompt
		if err := c.abandonConfig(ctx); err != nil {
			return fmt.Errorf("the console was left in configuration mode (%s) and cannot be taken out of it: %w", c.Prompt(), err)
		}
		c.noteLeftConfig(found)
	}
	// Each failed attempt may count against the user, so one that is not needed is made once.
	if privilegeRequired || !c.prepared[c.Platform.Enable] {
		err := c.enable(ctx)
		if err != nil && (privilegeRequired || !errors.Is(err, ErrLogin)) {
			return err
		}
		if c.prepared[c.Platform.Enable] = err != nil; err != nil {
			c.note("stayed unprivileged: %v", err)
		}
	}
	return c.setTerminal(ctx, c.Platform.Setup)
}

func (c *Conn) enable(ctx context.Context) error {
	kind := c.Platform
	if kind.Enable == "" || !c.promptIs(kind.Prompt.Unprivileged) {
		return nil
	}
	typed, err := c.typeLine(ctx, kind.Enable, false)
	if err != nil {
		return err
	}
	a := c.expect(typed, nil)
	// The secret is tried once; empty lines use up the device's other attempts.
	a.secrets = []string{c.options.Login.Enable, ""}
	if err := c.send(ctx, kind.Keys.Enter); err != nil {
		return err
	}
	if err := c.recover(ctx, a.read(ctx)); err != nil || !c.promptIs(kind.Prompt.Unprivileged) {
		return err
	}
	if c.options.Login.Enable == "" {
		return fmt.Errorf("%w: %s needs an enable secret; give one (%s)", ErrLogin, kind.Enable, a.text())
	}
	return fmt.Errorf("%w: the device refused the enable secret (%s)", ErrLogin, a.text())
}

// setTerminal runs each command once per login. One that is refused costs only convenience.
func (c *Conn) setTerminal(ctx context.Context, commands []string) error {
	for _, command := range commands {
		if c.prepared[command] {
			continue
		}
		_, err := c.Run(ctx, command)
		if isRejection(err) {
			c.note("%q was refused; carried on without it", command)
		} else if err != nil {
			return err
		}
		c.prepared[command] = true
	}
	return nil
}
