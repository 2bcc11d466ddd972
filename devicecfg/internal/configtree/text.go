// Package configtree reads a device's configuration as a tree of sections and lines, by its platform's rules,
// compares two of them, and plans the commands that turn one into the other.
package configtree

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// Fetch returns a device's running configuration without its volatile lines, or why what show returned
// cannot be trusted to be all of it.
func Fetch(p *platform.Platform, show func(command string) (string, error)) (string, error) {
	if p.Running.Command == "" {
		return "", fmt.Errorf("the platform %s defines no running configuration", p.Name)
	}
	output, err := show(p.Running.Command)
	if err != nil {
		return "", err
	}
	text := output
	if len(p.Running.Extract) > 0 {
		text, _ = rewrite(p.Running.Extract, "", output)
	}
	for _, reading := range p.Running.Also {
		if reading.Command != "" {
			more, err := show(reading.Command)
			if err != nil {
				return "", err
			}
			output += "\n" + more
		}
		line, _ := rewrite(reading.Extract, "", output)
		text += "\n" + line
	}
	var clean strings.Builder
	for _, statement := range statements(p, text) {
		if !p.Running.Volatile.Match(firstLine(statement)) {
			clean.WriteString(statement + "\n")
		}
	}
	if err := checkWhole(p, output, clean.String()); err != nil {
		return "", fmt.Errorf("%.60q did not print a whole configuration: %w", p.Running.Command, err)
	}
	return clean.String(), nil
}

func checkWhole(p *platform.Platform, output, config string) error {
	rules, end := p.Running, strings.ToValidUTF8(output[max(0, len(output)-200):], "")
	if len(rules.Complete) > 0 && !rules.Complete.Match(end) {
		return fmt.Errorf("it ended with %q", end)
	}
	if words, _, found := rules.Incomplete.Find(output); found {
		return fmt.Errorf("it holds %q", strings.TrimSpace(words))
	}
	// What has both a known start and a known end may have nothing between them.
	empty := len(rules.Requires) == 0 || len(rules.Complete) == 0
	for _, statement := range statements(p, config) {
		line := firstLine(statement)
		if p.Config.Comments.Match(strings.TrimSpace(line)) {
			continue
		}
		empty = false
		unindented := line[0] != ' ' && line[0] != '\t'
		if unindented && p.Errors.Match(line) || len(rules.Every) > 0 && !rules.Every.Match(line) {
			return fmt.Errorf("%.200q is not configuration", line)
		}
	}
	if empty {
		return fmt.Errorf("there is none in %q; the user may lack the privilege to see it", end)
	}
	for _, required := range rules.Requires {
		if !required.MatchString(output) {
			return errors.New("nothing in it matches " + required.String() + "; the user may lack the privilege to see it all")
		}
	}
	return nil
}

// statements yields the lines that are not blank, with each text block as one, and where they start.
func statements(p *platform.Platform, text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		lines := strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n")
		for i := range lines {
			lines[i] = strings.TrimRight(lines[i], " \t\r")
		}
		for i := 0; i < len(lines); {
			length, _, _ := console.BlockLength(p, lines[i:])
			if lines[i] != "" && !yield(i, strings.Join(lines[i:i+length], "\n")) {
				return
			}
			i += length
		}
	}
}

func firstLine(statement string) string {
	line, _, _ := strings.Cut(statement, "\n")
	return line
}

// Diff returns a unified diff from saved to the configuration as the device printed it, or "" if they say the same.
func (t *Tree) Diff(saved string) string {
	p, running := t.platform, t.text
	if saved == running || !t.rules.ReadOnly && t.same(t.Read(saved, Whole)) {
		return ""
	}
	significant := func(text string) (kept []byte) {
		for _, statement := range statements(p, text) {
			line := strings.TrimSpace(statement)
			if !p.Running.Volatile.Match(firstLine(statement)) && !p.Config.Comments.Match(line) && !p.Running.Unstable.Match(line) {
				kept = append(append(kept, statement...), '\n')
			}
		}
		return kept
	}
	_, unified, _ := strings.Cut(string(diff.Diff("backup", significant(saved), "running", significant(running))), "\n")
	return unified
}

func (t *Tree) same(wanted *Tree) bool {
	if t.rules.Unordered {
		return len(t.compare(wanted)) == 0
	}
	return slices.EqualFunc(slices.Collect(t.All()), slices.Collect(wanted.All()), func(a, b *Node) bool {
		return a.key == b.key && a.Parent.key == b.Parent.key
	})
}

// rewrite applies the first rule that matches a line in a section.
func rewrite(rules []platform.Rewrite, section, line string) (string, bool) {
	for rewritten := range rewrites(rules, section, line) {
		return rewritten, true
	}
	return "", false
}

func rewrites(rules []platform.Rewrite, section, line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, rule := range rules {
			if !appliesIn(rule, section) {
				continue
			}
			if rewritten, found := rule.Apply(line); found && !yield(rewritten) {
				return
			}
		}
	}
}

func appliesIn(rule platform.Rewrite, section string) bool {
	return len(rule.In) == 0 || rule.In.Match(section)
}

func matches(rules []platform.Rewrite, section, line string) bool {
	_, found := rewrite(rules, section, line)
	return found
}

// groups returns what the first pattern that matches captured, or nil.
func groups(patterns platform.Patterns, line string) []string {
	for _, pattern := range patterns {
		if captured := pattern.FindStringSubmatch(line); captured != nil {
			return captured[1:]
		}
	}
	return nil
}

// startsWith reports whether line is those words, or those and more.
func startsWith(line, words string) bool {
	rest, found := strings.CutPrefix(line, words)
	return found && (rest == "" || rest[0] == ' ')
}
