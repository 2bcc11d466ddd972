package console

import (
	"context"
	"fmt"
	"strings"
)

// maxUsernames allows for a login prompt that a spare Enter has repeated.
const maxUsernames = 3

func (s *search) giveUsername(ctx context.Context) error {
	switch {
	case s.options.Login.Username == "":
		return fmt.Errorf("%w: %w; give a username and a password", ErrLogin, ErrNoCredentials)
	case s.usernames > 0 && s.passwords > 0 && s.newPasswords == 0, s.usernames == maxUsernames:
		return s.loginRefused()
	}
	s.usernames, s.passwords = s.usernames+1, 0
	return s.giveCredential(ctx, s.options.Login.Username+s.Platform.Login.UsernameSuffix)
}

func (s *search) givePassword(ctx context.Context) error {
	password := s.options.Login.Password
	switch {
	case s.passwords > 0 && !holdsAny(s.screen.last(), "old"):
		return s.loginRefused()
	case password == "" && s.usernames == 0 && s.wakeKeys < 2 && !s.options.SSH:
		// It may be an enable command that someone left unfinished.
		return s.wake(ctx)
	case password == "" && s.usernames == 0:
		return fmt.Errorf("%w: %w; give a password", ErrLogin, ErrNoCredentials)
	case s.newPasswords >= 2 && s.options.Login.NewPassword != "":
		password = s.options.Login.NewPassword
	}
	s.passwords++
	return s.giveCredential(ctx, password)
}

func (s *search) giveCredential(ctx context.Context, text string) error {
	clear(s.done)
	return s.press(ctx, text+s.Platform.Keys.Enter, loginWait)
}

func (s *search) loginRefused() error {
	return fmt.Errorf("%w: the device refused the user name or password, which were tried once; %s", ErrLogin, s.lastSeen())
}

// changePassword gives the new password once and confirms it once.
func (s *search) changePassword(ctx context.Context, question string) error {
	password := s.options.Login.NewPassword
	s.newPasswords++
	switch {
	case password == "" && s.Platform.Login.SkipNewPassword != "" && s.newPasswords == 1:
		s.note("declined to change the password")
		return s.press(ctx, s.Platform.Login.SkipNewPassword, loginWait)
	case password == "":
		return fmt.Errorf("%w: the device demands a new password (%q); give one as the new password", ErrLogin, strings.TrimSpace(question))
	case s.newPasswords > 2, s.newPasswords == 2 && !holdsAny(question, "again", "confirm", "retype", "repeat", "re-enter", "reenter", "verify"):
		return fmt.Errorf("%w: the device refused the new password; %s", ErrLogin, s.lastSeen())
	}
	s.note("set the new password, as the device demanded")
	return s.giveCredential(ctx, password)
}
