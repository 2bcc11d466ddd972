package platform

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v4"
)

// Patterns is a set of regular expressions. In YAML it is one string or a list of them.
type Patterns []*regexp.Regexp

// Compile builds Patterns from regular expressions.
func Compile(expressions ...string) (Patterns, error) {
	patterns := make(Patterns, 0, len(expressions))
	for _, expression := range expressions {
		pattern, err := regexp.Compile(expression)
		if err != nil {
			return nil, fmt.Errorf("%q is not a regular expression: %w", expression, err)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

// UnmarshalYAML adds to the patterns already there, which is how a definition extends another. An empty list clears them.
func (p *Patterns) UnmarshalYAML(node *yaml.Node) error {
	expressions := []string{node.Value}
	if node.Kind != yaml.ScalarNode {
		if err := node.Decode(&expressions); err != nil {
			return err
		}
	}
	if len(expressions) == 0 {
		*p = nil
	}
	added, err := Compile(expressions...)
	if slices.Contains(expressions, "") {
		err = errors.New("an empty pattern would match every line")
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	*p = slices.Concat(added, *p)
	return nil
}

// Match reports whether any pattern matches text.
func (p Patterns) Match(text string) bool {
	for _, pattern := range p {
		if pattern.MatchString(text) {
			return true
		}
	}
	return false
}

// Find returns the longest match and the first of its groups that is not empty.
func (p Patterns) Find(text string) (match, group string, found bool) {
	for _, pattern := range p {
		groups := pattern.FindStringSubmatch(text)
		if groups == nil || (found && len(groups[0]) <= len(match)) {
			continue
		}
		match, group, found = groups[0], "", true
		if i := slices.IndexFunc(groups[1:], func(group string) bool { return group != "" }); i >= 0 {
			group = groups[1+i]
		}
	}
	return match, group, found
}

// Groups returns what the first pattern that matches captured, or nil.
func (p Patterns) Groups(text string) []string {
	for _, pattern := range p {
		if captured := pattern.FindStringSubmatch(text); captured != nil {
			return captured[1:]
		}
	}
	return nil
}

// Index returns where the leftmost match starts, or -1.
func (p Patterns) Index(text string) int {
	first := -1
	for _, pattern := range p {
		if span := pattern.FindStringIndex(text); span != nil && (first < 0 || span[0] < first) {
			first = span[0]
		}
	}
	return first
}

// Apply returns the rewritten text, if the rule matches.
func (r Rewrite) Apply(text string) (string, bool) {
	for _, pattern := range r.Match {
		if spans := pattern.FindStringSubmatchIndex(text); spans != nil {
			return string(pattern.ExpandString(nil, r.Write, text, spans)), true
		}
	}
	return "", false
}

// Dialogs are answers that, like Patterns, add to those of the definition that is extended.
type Dialogs []Answer

// UnmarshalYAML puts the new answers first.
func (d *Dialogs) UnmarshalYAML(node *yaml.Node) error {
	var added []Answer
	err := node.Load(&added, yaml.WithKnownFields())
	*d = slices.Concat(added, *d)
	return err
}

// ReplyTo returns the reply of the first answer that matches question.
func ReplyTo(answers []Answer, question string) (string, bool) {
	for _, answer := range answers {
		if answer.Question.Match(question) {
			return answer.Reply, true
		}
	}
	return "", false
}
