// Package configtext compares running configurations and works out the commands that turn one into another.
package configtext

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// FromOutput returns the configuration in the output of the platform's command for it.
func FromOutput(kind *platform.Platform, output string) (string, error) {
	if len(kind.Running.Extract) == 0 {
		return Clean(kind, output), nil
	}
	if text, found := rewrite(kind.Running.Extract, output); found {
		return Clean(kind, text), nil
	}
	return "", fmt.Errorf("the answer to %q holds no configuration: %q", kind.Running.Command, output)
}

func rewrite(rules []platform.Rewrite, text string) (string, bool) {
	for _, rule := range rules {
		if rewritten, found := rule.Apply(text); found {
			return rewritten, true
		}
	}
	return "", false
}

// Clean drops volatile and blank lines, except inside text blocks, and ends every line with a bare newline.
func Clean(kind *platform.Platform, text string) string {
	var clean strings.Builder
	for _, statement := range statements(kind, text) {
		clean.WriteString(statement + "\n")
	}
	return clean.String()
}

// statements splits a configuration into lines, keeping each text block whole.
func statements(kind *platform.Platform, text string) []string {
	lines := strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t\r")
	}
	var kept []string
	for len(lines) > 0 {
		length, _, _ := console.BlockLength(kind, lines)
		if lines[0] != "" && !kind.Running.Volatile.Match(lines[0]) {
			kept = append(kept, strings.Join(lines[:length], "\n"))
		}
		lines = lines[length:]
	}
	return kept
}

// Diff returns a unified diff from saved to running, or "" if they differ only in comments and volatile lines.
func Diff(kind *platform.Platform, saved, running string) string {
	if kind.Running.Unordered && parse(kind, saved).holdsTheSame(parse(kind, running)) {
		return ""
	}
	significant := func(text string) []byte {
		kept := slices.DeleteFunc(statements(kind, text), func(statement string) bool {
			statement = strings.TrimSpace(statement)
			return kind.Config.Comments.Match(statement) || kind.Running.Unstable.Match(statement)
		})
		return []byte(strings.Join(append(kept, ""), "\n"))
	}
	_, unified, _ := strings.Cut(string(diff.Diff("backup", significant(saved), "running", significant(running))), "\n")
	return unified
}

// section is a statement and those indented below it.
type section struct {
	text     string
	indent   int
	children []*section
	byText   map[string]*section
	// closer is the line that ends the section in the configuration itself, if any.
	closer string
}

func parse(kind *platform.Platform, text string) *section {
	open := []*section{{indent: -1}}
	for _, statement := range statements(kind, text) {
		trimmed := strings.TrimLeft(statement, " \t")
		indent := len(statement) - len(trimmed)
		var closed *section
		for open[len(open)-1].indent >= indent {
			closed, open = open[len(open)-1], open[:len(open)-1]
		}
		// A comment ends the sections at its depth: some platforms indent the top-level lines that follow one.
		if kind.Config.Comments.Match(trimmed) {
			continue
		}
		if kind.Running.Closers.Match(trimmed) {
			if closed != nil && closed.indent == indent {
				closed.closer = trimmed
			}
			continue
		}
		open = append(open, open[len(open)-1].child(trimmed, indent))
	}
	return open[0]
}

// child returns the section of that text, which a configuration may open more than once.
func (s *section) child(text string, indent int) *section {
	if s.byText == nil {
		s.byText = map[string]*section{}
	}
	if s.byText[text] == nil {
		s.byText[text] = &section{text: text, indent: indent}
		s.children = append(s.children, s.byText[text])
	}
	return s.byText[text]
}

// holdsTheSame reports whether two sections hold the same statements, in any order.
func (s *section) holdsTheSame(other *section) bool {
	return maps.EqualFunc(s.byText, other.byText, (*section).holdsTheSame)
}

// Command is one statement to send. A Removal may be refused without harm, since the result is read back.
type Command struct {
	Text    string
	Removal bool
}

// Plan returns the commands that turn the running configuration into the wanted one.
// With keepExtra it only adds what is missing.
func Plan(kind *platform.Platform, running, wanted string, keepExtra bool) []Command {
	if Diff(kind, wanted, running) == "" {
		return nil
	}
	if kind.Running.Replay {
		var commands []Command
		for _, statement := range statements(kind, wanted) {
			commands = append(commands, Command{Text: statement})
		}
		return commands
	}
	have, want := parse(kind, running), parse(kind, wanted)
	if keepExtra {
		return additions(kind, have, want)
	}
	return append(removals(kind, have, want), additions(kind, have, want)...)
}

// removals goes from the bottom up, as a configuration defines things before it uses them.
func removals(kind *platform.Platform, have, want *section) []Command {
	var commands []Command
	// Entering a block of text replaces it, and removing it first is refused while it is in use.
	replaced := map[string]bool{}
	for _, wanted := range want.children {
		if opening, _, block := strings.Cut(wanted.text, "\n"); block {
			replaced[opening] = true
		}
	}
	for _, present := range slices.Backward(have.children) {
		wanted, stays := want.byText[present.text]
		if stays {
			commands = append(commands, present.enclose(kind, removals(kind, present, wanted))...)
			continue
		}
		opening, _, _ := strings.Cut(present.text, "\n")
		if replaced[opening] {
			continue
		}
		negation, _ := rewrite(kind.Running.Negate, opening)
		// Some sections, such as a physical interface, can only be emptied.
		if negation == "" || kind.Running.Permanent.Match(present.text) {
			commands = append(commands, present.enclose(kind, removals(kind, present, &section{}))...)
		}
		if negation != "" {
			commands = append(commands, Command{Text: negation, Removal: true})
		}
	}
	return commands
}

func additions(kind *platform.Platform, have, want *section) []Command {
	var commands []Command
	for _, wanted := range want.children {
		present, found := have.byText[wanted.text]
		if !found {
			present = &section{}
		}
		inner := additions(kind, present, wanted)
		switch {
		case len(inner) > 0:
			commands = append(commands, wanted.enclose(kind, inner)...)
		case !found && wanted.closer != "":
			commands = append(commands, Command{Text: wanted.text}, Command{Text: wanted.closer})
		case !found:
			commands = append(commands, Command{Text: wanted.text})
		}
	}
	return commands
}

// enclose wraps commands in the lines that enter and leave the section.
func (s *section) enclose(kind *platform.Platform, commands []Command) []Command {
	if len(commands) == 0 {
		return nil
	}
	commands = slices.Insert(commands, 0, Command{Text: s.text})
	if s.closer != "" {
		return append(commands, Command{Text: s.closer})
	}
	if kind.Running.Exit != "" {
		commands = append(commands, Command{Text: kind.Running.Exit})
	}
	return commands
}
