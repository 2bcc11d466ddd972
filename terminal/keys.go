package terminal

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// MaxKeys is the most keys that one call presses.
const MaxKeys = 256

const breakKey = "break"

func namedKeys() map[string]string {
	return map[string]string{
		"enter": "\r", "return": "\r", "tab": "\t", "shift-tab": "\x1b[Z", "space": " ", "esc": "\x1b", "escape": "\x1b",
		"backspace": "\x7f", "delete": "\x1b[3~", "insert": "\x1b[2~", "page-up": "\x1b[5~", "page-down": "\x1b[6~",
		"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "home": "\x1b[H", "end": "\x1b[F",
		"f1": "\x1bOP", "f2": "\x1bOQ", "f3": "\x1bOR", "f4": "\x1bOS", "f5": "\x1b[15~", "f6": "\x1b[17~",
		"f7": "\x1b[18~", "f8": "\x1b[19~", "f9": "\x1b[20~", "f10": "\x1b[21~", "f11": "\x1b[23~", "f12": "\x1b[24~",
		"ctrl-c": "\x03", "ctrl-shift-6": "\x1e", "ctrl-space": "\x00", breakKey: "",
	}
}

// keyBytes returns what a key sends, which is nothing for BREAK.
func keyBytes(key, enter string, applicationKeys bool) (string, error) {
	if len([]rune(key)) == 1 {
		return key, nil
	}
	name := strings.NewReplacer("+", "-", "control", "ctrl", "pageup", "page-up", "pagedown", "page-down").Replace(strings.ToLower(key))
	if letter, ok := strings.CutPrefix(name, "ctrl-"); ok && len(letter) == 1 && letter[0] >= '@' && letter[0] <= 'z' {
		return string(letter[0] & 0x1f), nil
	}
	keys := namedKeys()
	sequence, known := keys[name]
	switch {
	case !known:
		return "", SessionError.Errorf("nothing was sent: there is no key %.40q%s", key, nearest.Hint(name, slices.Sorted(maps.Keys(keys))))
	case sequence == "\r":
		return enter, nil
	case applicationKeys && len(sequence) == 3 && sequence[2] != 'Z':
		return "\x1bO" + sequence[2:], nil
	}
	return sequence, nil
}

// Press types text and then presses keys: Ctrl-C and its kin, Ctrl-Shift-6, Tab,
// Enter, Esc, Space, Backspace, Delete, Up, Down, Left, Right, Home, End, PageUp,
// PageDown, F1 to F12, Break, or any one character. An unknown name sends nothing.
func (s *Session) Press(ctx context.Context, text string, keys ...string) error {
	if len(keys) > MaxKeys {
		return SessionError.Errorf("one call presses at most %d keys", MaxKeys)
	}
	enter := s.Enter()
	s.mu.Lock()
	applicationKeys := s.decoder.ApplicationKeys()
	s.mu.Unlock()

	betweenBreaks := []string{text}
	for _, key := range keys {
		sequence, err := keyBytes(key, enter, applicationKeys)
		if err != nil {
			return err
		}
		if sequence == "" {
			betweenBreaks = append(betweenBreaks, "")
		}
		betweenBreaks[len(betweenBreaks)-1] += sequence
	}
	for i, part := range betweenBreaks {
		if i > 0 {
			if err := s.sendBreak(ctx); err != nil {
				return err
			}
		}
		if err := s.Write(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) sendBreak(ctx context.Context) error {
	l, err := s.readyLink(ctx)
	if err != nil {
		return err
	}
	refused := errors.New("only serial lines and plain telnet carry it")
	if line, ok := l.conn.(interface{ Break() error }); ok {
		// A line that cannot send BREAK is still good for text.
		err = s.transmit(ctx, l, func(func()) error {
			refused = line.Break()
			return nil
		})
	}
	if err == nil && refused != nil {
		return TransportError.Errorf("cannot send BREAK: %w", refused)
	}
	return err
}

// Resize changes the terminal's size. ssh and telnet tell the device; a serial
// line and a console have no way to.
func (s *Session) Resize(ctx context.Context, columns, rows int) error {
	if err := checkSize(columns, rows); err != nil {
		return err
	}
	l, err := s.readyLink(ctx)
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.options.Columns, s.options.Rows = columns, rows
	s.decoder.Resize(columns, rows)
	s.mu.Unlock()
	window, ok := l.conn.(interface{ Resize(columns, rows int) error })
	if !ok {
		return nil
	}
	return s.transmit(ctx, l, func(func()) error { return window.Resize(columns, rows) })
}
