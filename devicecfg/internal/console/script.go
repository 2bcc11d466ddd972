package console

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// Step is one command, with the text block that it opens if any.
type Step struct {
	// Number is the command's line, counted from 1.
	Number int
	Text   string
	// Body is the rest of a block, up to and including its closing line.
	Body []string
	// Optional is set where a rejection is to be noted rather than to stop the push.
	Optional bool
	// replies answer the command's question with the script's next line.
	replies []platform.Answer
}

// length is how many lines of the script a step takes up.
func (s Step) length() int { return 1 + len(s.Body) + len(s.replies) }

func (s Step) failed(err error) error { return &LineError{s.Number, s.Text, err} }

// CheckLine refuses text that a line editor would take as keys rather than as characters.
func CheckLine(line string) error {
	if len(line) > MaxLineBytes {
		return fmt.Errorf("it is longer than the limit of %d bytes", MaxLineBytes)
	}
	for _, character := range line {
		if unicode.IsControl(character) && character != '\t' {
			return fmt.Errorf("it holds the control character %U, which the device would take as a key", character)
		}
	}
	return nil
}

// CheckCommand is CheckLine for a line of a platform.
func CheckCommand(p *platform.Platform, line string) error {
	if longest := p.Keys.LongestLine; longest > 0 && len(line) > longest {
		return fmt.Errorf("it is longer than the %d bytes that %s takes", longest, p.Name)
	}
	words := strings.Join(strings.Fields(line), " ")
	for _, misread := range p.Misreads {
		if misread.Command.Match(words) && !misread.Form.Match(words) && !p.Config.Comments.Match(words) {
			return fmt.Errorf("%s would misread it; write %s", p.Name, misread.Usage)
		}
	}
	return CheckLine(line)
}

// CheckLines is the part of Script's checks that holds whatever the platform turns out to be.
func CheckLines(p *platform.Platform, lines []string) error {
	for i, line := range lines {
		// Ctrl-C is how some devices store a banner's delimiter.
		if err := CheckCommand(p, strings.ReplaceAll(line, "\x03", "^C")); err != nil {
			return &LineError{i + 1, line, err}
		}
	}
	return nil
}

// Script groups lines into steps. It drops blank lines and comments, except inside blocks.
func Script(p *platform.Platform, lines []string) ([]Step, error) {
	if err := CheckLines(p, lines); err != nil {
		return nil, err
	}
	steps := make([]Step, 0, len(lines))
	for i := 0; i < len(lines); i++ {
		step := Step{Number: i + 1, Text: strings.TrimSpace(typeable(lines[i]))}
		if step.Text == "" || p.Config.Comments.Match(step.Text) {
			continue
		}
		length, delimiter, closed := BlockLength(p, lines[i:])
		if !closed {
			return nil, step.failed(errors.New("it opens a block of text that is never closed"))
		}
		for _, line := range lines[i+1 : i+length] {
			step.Body = append(step.Body, typeable(line))
		}
		if delimiter == "^C" {
			if err := step.replaceDelimiter(); err != nil {
				return nil, step.failed(err)
			}
		}
		for _, asks := range p.Config.Replies {
			if next := i + 1; next < len(lines) && asks.Command.Match(step.Text) && asks.Form.Match(strings.TrimSpace(lines[next])) {
				step.replies = []platform.Answer{{Question: asks.Question, Reply: strings.TrimSpace(lines[next])}}
			}
		}
		steps, i = append(steps, step), i+step.length()-1
	}
	return steps, nil
}

// typeable replaces a tab, which would ask for completion.
func typeable(line string) string {
	return strings.ReplaceAll(strings.ReplaceAll(line, "\t", " "), "\x03", "^C")
}

// BlockLength returns how many lines the first of lines takes up: one, unless it opens a block.
func BlockLength(p *platform.Platform, lines []string) (length int, delimiter string, closed bool) {
	first := strings.TrimSpace(typeable(lines[0]))
	var closes func(line string) bool
	for _, block := range p.Config.Blocks {
		opening, captured, found := block.Start.Find(first)
		switch {
		case !found, block.MayStandAlone && !endsNext(block, lines[1:]):
			continue
		case len(block.End) > 0:
			closes = block.End.Match
		case strings.Contains(first[strings.Index(first, opening)+len(opening):], captured):
			return 1, captured, true
		default:
			delimiter, closes = captured, func(line string) bool { return strings.Contains(line, captured) }
		}
		break
	}
	if closes == nil && p.Config.Quotes && oddQuotes(first) {
		closes = oddQuotes
	}
	if closes == nil {
		return 1, "", true
	}
	for i, line := range lines[1:] {
		if closes(typeable(line)) {
			return i + 2, delimiter, true
		}
	}
	return len(lines), delimiter, false
}

func endsNext(block platform.Block, lines []string) bool {
	next := slices.IndexFunc(lines, func(line string) bool { return block.End.Match(line) || block.Start.Match(strings.TrimSpace(line)) })
	return next >= 0 && block.End.Match(lines[next])
}

func oddQuotes(line string) bool {
	return (strings.Count(line, `"`)-strings.Count(line, `\"`))%2 == 1
}

// replaceDelimiter swaps the "^C" of a printed configuration, which typed would be two characters, for one.
func (s *Step) replaceDelimiter() error {
	text := strings.ReplaceAll(s.Text+strings.Join(s.Body, ""), "^C", "")
	for delimiter := range strings.SplitSeq("^~%@&|`#$", "") {
		if strings.Contains(text, delimiter) {
			continue
		}
		s.Text = strings.ReplaceAll(s.Text, "^C", delimiter)
		for i, line := range s.Body {
			s.Body[i] = strings.ReplaceAll(line, "^C", delimiter)
		}
		return nil
	}
	return errors.New("its text uses every character that could stand in for the ^C delimiter")
}
