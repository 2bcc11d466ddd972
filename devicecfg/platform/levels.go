package platform

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/terminal/stream"
)

// The levels that the keys enable, prompt.unprivileged and prompt.config stand for. The names are scrapligo's.
const (
	ExecLevel       = "exec"
	PrivilegedLevel = "privilege-exec"
	ConfigLevel     = "configuration"
)

// Level is a privilege level or mode. Levels form a tree, which is walked by their commands.
type Level struct {
	Name string `yaml:"name"`
	// Pattern matches the whole prompt, which is given below the line above it, unless that holds any of NotContains.
	Pattern     Patterns `yaml:"pattern"`
	NotContains []string `yaml:"not_contains"`
	// Previous is the level that Escalate is entered at, and that Deescalate returns to.
	Previous   string `yaml:"previous"`
	Escalate   string `yaml:"escalate"`
	Deescalate string `yaml:"deescalate"`
	// Abandon returns too, but drops what was entered at this level.
	Abandon string `yaml:"abandon"`
	// EscalateAuth is set where Escalate may ask for the enable secret, as a password or in words that match EscalatePrompt.
	EscalateAuth   bool     `yaml:"escalate_auth"`
	EscalatePrompt Patterns `yaml:"escalate_prompt"`
}

// Matches reports whether a prompt can be this level's.
func (l Level) Matches(prompt string) bool {
	return l.Pattern.Match(prompt) && !slices.ContainsFunc(l.NotContains, func(text string) bool { return strings.Contains(prompt, text) })
}

// LevelTree is all of a platform's levels.
type LevelTree struct {
	// Default is the level at which commands are run.
	Default Level
	levels  []Level
}

// LevelTree returns the declared levels, and those that enable and prompt.unprivileged stand for.
func (p *Platform) LevelTree() LevelTree {
	tree := LevelTree{levels: slices.Clone(p.Levels)}
	name := cmp.Or(p.DefaultLevel, PrivilegedLevel)
	if _, declared := tree.Named(name); !declared {
		tree.levels = append(tree.levels,
			Level{Name: ExecLevel, Pattern: p.Prompt.Unprivileged},
			Level{Name: name, Previous: ExecLevel, Escalate: p.Enable, EscalateAuth: true})
	}
	tree.Default, _ = tree.Named(name)
	return tree
}

// Named finds a level.
func (t LevelTree) Named(name string) (Level, bool) {
	if i := slices.IndexFunc(t.levels, func(level Level) bool { return level.Name == name }); i >= 0 {
		return t.levels[i], true
	}
	return Level{}, false
}

// ancestry is a level and those that lead to it, the root last.
func (t LevelTree) ancestry(level Level) []Level {
	path := []Level{level}
	for level, found := t.Named(level.Previous); found && len(path) <= len(t.levels); level, found = t.Named(level.Previous) {
		path = append(path, level)
	}
	return path
}

// At returns the level of a prompt: the deepest that matches and can be told from Default, or else Default.
func (t LevelTree) At(prompt string) Level {
	best, depth := t.Default, 0
	for _, level := range t.levels {
		if !level.Matches(prompt) || (t.Default.Matches(prompt) && level.Escalate == "" && level.Deescalate == "") {
			continue
		}
		if own := len(t.ancestry(level)); own > depth || own == depth && level.Name == t.Default.Name {
			best, depth = level, own
		}
	}
	return best
}

// Toward returns the first move from a level to Default: the level to escalate to, or the one to deescalate from.
func (t LevelTree) Toward(from Level) (level Level, escalate bool) {
	path := t.ancestry(t.Default)
	if i := slices.IndexFunc(path, func(level Level) bool { return level.Name == from.Name }); i > 0 {
		return path[i-1], true
	}
	return from, false
}

// Configures reports whether a level is a configuration mode, which its name says.
func (t LevelTree) Configures(level Level) bool {
	return level.Name != t.Default.Name && strings.HasPrefix(level.Name, ConfigLevel)
}

// checkLevels reports levels that do not form a tree.
func (p *Platform) checkLevels() error {
	tree := p.LevelTree()
	if p.DefaultLevel != "" && !slices.ContainsFunc(p.Levels, func(level Level) bool { return level.Name == p.DefaultLevel }) {
		return fmt.Errorf("default_level %q is not one of the levels", p.DefaultLevel)
	}
	for _, level := range p.Levels {
		_, found := tree.Named(level.Previous)
		switch {
		case level.Name == "" || len(level.Pattern) == 0:
			return fmt.Errorf("the level %q needs a name and a pattern", level.Name)
		case level.Previous != "" && !found:
			return fmt.Errorf("the level %q follows %q, which is not one of the levels", level.Name, level.Previous)
		case len(tree.ancestry(level)) > len(tree.levels):
			return fmt.Errorf("the level %q comes before itself", level.Name)
		}
	}
	return nil
}

// FindPrompt returns the prompt that line starts with, and the host name in it. above is the line before.
func (p *Platform) FindPrompt(above, line string) (prompt, host string, found bool) {
	prompt, host, found = p.Prompt.Shape.Find(line)
	if line == "" || host != "" || len(p.Levels) == 0 && !p.Prompt.Learn {
		return prompt, host, found
	}
	if !found && (p.Prompt.Learn && stream.Classify(line) == stream.Command || p.spansLines(above, line) ||
		slices.ContainsFunc(p.Levels, func(level Level) bool { return level.isWhole(line) })) {
		prompt, found = line, true
	}
	// These shapes mark no name, so it is taken to be the first word behind any user name.
	words := strings.FieldsFunc(prompt[strings.IndexByte(prompt, '@')+1:], func(r rune) bool { return strings.ContainsRune(" *#>$%:()[]<~", r) })
	return prompt, append(words, "")[0], found
}

func (l Level) isWhole(line string) bool {
	match, _, _ := l.Pattern.Find(line)
	return strings.TrimSpace(match) == strings.TrimSpace(line) && l.Matches(line)
}

// HeaderOf returns above, if it belongs to the prompt below it.
func (p *Platform) HeaderOf(above, prompt string) string {
	if p.Prompt.Header.Match(above) || p.spansLines(above, prompt) {
		return above
	}
	return ""
}

// spansLines reports whether two lines together are a level's prompt.
func (p *Platform) spansLines(above, line string) bool {
	for _, level := range p.Levels {
		for _, pattern := range level.Pattern {
			if strings.Contains(pattern.String(), `\n`) && pattern.FindString(above+"\n"+line) == above+"\n"+line {
				return true
			}
		}
	}
	return false
}
