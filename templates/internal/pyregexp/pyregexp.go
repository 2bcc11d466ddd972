// Package pyregexp matches regular expressions in the syntax of Python's re, which has lookaround and backreferences.
// regexp2 does the matching. Its own syntax is .NET's, so an expression is first respelled where the two differ.
package pyregexp

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// MaxBytes is the length of the longest expression.
const MaxBytes = 16 << 10

// Regexp is a compiled expression. Many goroutines may use it.
type Regexp struct {
	compiled *regexp2.Regexp
	nonEmpty func() (*regexp2.Regexp, error)
	// linear is Go's reading of an expression that repeats a group, if it has one. It rules out in linear time
	// the texts on which the likes of (\s*-*)*$ backtrack without end.
	linear *regexp.Regexp
	// Names has the name of each group by its number, or "". Group 0 is the whole match.
	Names []string
}

// Compile reads an expression, which may start with flags such as (?i). Each match has a time limit,
// because backtracking can take exponential time.
func Compile(expression string, limit time.Duration) (*Regexp, error) {
	if len(expression) > MaxBytes {
		return nil, fmt.Errorf("a regular expression is over the limit of %d KiB", MaxBytes>>10)
	}
	r := &Regexp{Names: []string{""}}
	respelled, err := r.respell(expression)
	if err == nil {
		r.compiled, err = compile(respelled, limit)
	}
	if err != nil {
		return nil, fmt.Errorf("the regular expression %.200q cannot be used: %w", expression, err)
	}
	if strings.Contains(respelled, ")*") || strings.Contains(respelled, ")+") {
		r.linear, _ = regexp.Compile(respelled)
	}
	r.nonEmpty = sync.OnceValues(func() (*regexp2.Regexp, error) { return compile(`\G(?:`+respelled+`)(?!\G)`, limit) })
	return r, nil
}

func compile(expression string, limit time.Duration) (*regexp2.Regexp, error) {
	compiled, err := regexp2.Compile(expression)
	if err == nil {
		compiled.MatchTimeout = limit
	}
	return compiled, err
}

var (
	// special matches an escape, a character class, the opening of a group, and {,n}.
	special = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{,\d*\}|\((?:\?(?:P<\w+>|P=\w+\)|#[^)]*\)|<?[=!]|[:>]|[ims]*(?:-[ims]+)?[:)]|.))?`)
	})
	inClass = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\\.|\[`) })
)

// respell also turns named groups into plain ones, because .NET numbers them after the others.
func (r *Regexp) respell(expression string) (respelled string, err error) {
	escape := func(part string) string {
		switch next := part[len(part)-1]; {
		case part == "[":
			return `\[`
		case next == 'Z':
			return `\z`
		case next == '_' || next >= 0x80 || next == '<' || next == '\'':
			return part[1:]
		case strings.ContainsRune("cekpzGNPU", rune(next)):
			err = fmt.Errorf("the escape %s is not supported", part)
		}
		return part
	}
	respelled = special().ReplaceAllStringFunc(expression, func(part string) string {
		switch {
		case part[0] == '\\':
			return escape(part)
		case part[0] == '[':
			return "[" + inClass().ReplaceAllStringFunc(part[1:], escape)
		case part[0] == '{':
			return "{0" + part[1:]
		case part == "(" || strings.HasPrefix(part, "(?P<"):
			r.Names = append(r.Names, strings.Trim(strings.TrimPrefix(part, "(?P"), "(<>"))
			return "("
		case strings.HasPrefix(part, "(?P="):
			return `\k<` + strconv.Itoa(r.Number(part[4:len(part)-1])) + ">"
		case !strings.ContainsAny(part[len(part)-1:], ")=!:>"):
			err = fmt.Errorf("a group that starts with %s is not supported", part)
		}
		return part
	})
	return respelled, err
}

// Number returns the number of a named group, or -1.
func (r *Regexp) Number(name string) int {
	for number, each := range r.Names {
		if each == name && name != "" {
			return number
		}
	}
	return -1
}

// Match is one place where an expression matched.
type Match struct {
	found *regexp2.Match
}

// Find returns the first match that starts at or after a position, or nil.
func (r *Regexp) Find(text []rune, from int) (*Match, error) {
	// The two engines agree on a short line of plain characters.
	const longestLine = 4096
	unusual := func(character rune) bool { return character != '\t' && (character < ' ' || character > '~') }
	if r.linear != nil && from == 0 && len(text) <= longestLine && !slices.ContainsFunc(text, unusual) && !r.linear.MatchString(string(text)) {
		return nil, nil
	}
	return find(r.compiled, text, from)
}

// FindNonEmptyAt returns a match that starts exactly at a position and is not empty, or nil.
func (r *Regexp) FindNonEmptyAt(text []rune, at int) (*Match, error) {
	compiled, err := r.nonEmpty()
	if err != nil {
		return nil, err
	}
	return find(compiled, text, at)
}

func find(compiled *regexp2.Regexp, text []rune, from int) (*Match, error) {
	found, err := compiled.FindRunesMatchStartingAt(text, from)
	switch {
	case errors.Is(err, regexp2.ErrMatchTimeout):
		return nil, fmt.Errorf("a regular expression ran past the limit of %v; look for a repetition inside another", compiled.MatchTimeout)
	case err != nil || found == nil:
		return nil, err
	}
	return &Match{found}, nil
}

// Span returns where the match starts and ends, in runes.
func (m *Match) Span() (start, end int) {
	return m.found.RuneIndex, m.found.RuneIndex + m.found.RuneLength
}

// Group returns a group's text, and whether the group took part in the match.
func (m *Match) Group(number int) (text string, matched bool) {
	group := m.found.GroupByNumber(number)
	if group == nil || len(group.Captures) == 0 {
		return "", false
	}
	return group.String(), true
}
