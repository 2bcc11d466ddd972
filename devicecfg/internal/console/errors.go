package console

import (
	"errors"
	"fmt"
	"strings"
)

var (
	// ErrLinkLost means that the connection ended or lost output.
	ErrLinkLost = errors.New("the connection was lost")
	// ErrLogin means that the device wants credentials that were not given, or refused those that were.
	ErrLogin = errors.New("cannot log in")
	// ErrNoCredentials means that the device is up and waiting at its login prompt.
	ErrNoCredentials = errors.New("the device asks for a login")

	// ErrSilent means that a console printed no text of its own in all the time that it was given.
	ErrSilent = errors.New("the console is silent")

	errTimeout = errors.New("the prompt did not come back")
	errShared  = errors.New("someone else seems to be typing on this console")
)

// EndedError is an ErrLinkLost in which the other end closed the console, as that of a dead container does at once.
// An SSH client that exits is not one.
type EndedError struct {
	// LastOutput is the last lines that came over this connection. It may be empty.
	LastOutput string
}

func (e *EndedError) Error() string { return ErrLinkLost.Error() + ": the console closed it" }
func (e *EndedError) Unwrap() error { return ErrLinkLost }

// LineError is a failure that belongs to one line.
type LineError struct {
	Number int
	Text   string
	Err    error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d %.200q: %v", e.Number, e.Text, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// uncertainError marks a failure after which nobody can say whether the line took effect.
type uncertainError struct{ error }

func (e uncertainError) Unwrap() error { return e.error }

func uncertainf(format string, args ...any) error { return uncertainError{fmt.Errorf(format, args...)} }

// Uncertain reports whether err leaves it unknown if a line took effect.
func Uncertain(err error) bool { return errors.As(err, new(uncertainError)) }

// rejectionError carries the device's own words.
type rejectionError string

func (e rejectionError) Error() string { return "the device rejected it: " + string(e) }

// Rejected reports whether err is the device's refusal of a command, after which the connection is at its prompt.
func Rejected(err error) bool { return errors.As(err, new(rejectionError)) && !Uncertain(err) }

func reject(answer string) error { return rejectionError(quotable(answer)) }

// quotable is the start of an answer, without the lines that only point at something.
func quotable(answer string) string {
	const mostLines = 12
	var words []string
	for line := range strings.Lines(answer) {
		if line = strings.TrimSpace(line); strings.Trim(line, "^- ") != "" && len(words) < mostLines {
			words = append(words, line[:min(len(line), MaxLineBytes)])
		}
	}
	return strings.Join(words, "\n")
}

// questionError is a question that no rule answers. It has been cancelled by the time that a caller sees it.
type questionError string

func (e questionError) Error() string {
	return fmt.Sprintf("the device asked %q, which was cancelled; to go ahead, give an answer for it", string(e))
}
