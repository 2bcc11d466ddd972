// Package stateparse turns what a device prints into the network model, by the rules in its platform's state.yaml,
// and fills in the platform's fixes. platform.State describes the format.
package stateparse

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// Reader is a platform's compiled rules. It is safe for concurrent use.
type Reader struct {
	platform string
	source   *platform.StateRules
	reads    []read
}

type read struct {
	platform.StateRead
	rules []rule
}

var readers sync.Map // *platform.Platform to func() (*Reader, error)

// For returns the reader of a platform, which is compiled once.
func For(p *platform.Platform) (*Reader, error) {
	get, _ := readers.LoadOrStore(p, sync.OnceValues(func() (*Reader, error) {
		reader, err := compile(p)
		if err != nil {
			return nil, fmt.Errorf("the state of platform %s: %w", p.Name, err)
		}
		return reader, nil
	}))
	return get.(func() (*Reader, error))()
}

func compile(p *platform.Platform) (*Reader, error) {
	source, err := p.State.Rules()
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]network.Role{"", network.Router, network.Host, network.Switch}, network.Role(source.Role)) {
		return nil, fmt.Errorf("the role %q is not router, host or switch", source.Role)
	}
	reader := &Reader{platform: p.Name, source: source}
	for _, one := range source.Reads {
		compiled, err := compileRead(one, source)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", one.Command, err)
		}
		reader.reads = append(reader.reads, compiled)
	}
	for name, text := range source.Fixes {
		if _, err := compileText(text, source.Words); err != nil {
			return nil, fmt.Errorf("the fix %s: %w", name, err)
		}
	}
	return reader, nil
}

func compileRead(source platform.StateRead, all *platform.StateRules) (read, error) {
	for _, kind := range source.Kinds {
		if kind := network.Kind(kind); kind != network.KindSettings && !slices.Contains(network.StateKinds(), kind) {
			return read{}, fmt.Errorf("%q is not a kind of state", kind)
		}
	}
	switch {
	case len(source.Kinds) == 0:
		return read{}, errors.New("kinds is missing")
	case (len(source.Lines) == 0) == (len(source.JSON) == 0):
		return read{}, errors.New("give either lines or json")
	case len(source.Lines) > 0 && len(source.Expect) == 0 && !source.Strict:
		return read{}, errors.New("lines needs expect or strict, or any text would pass for an empty table")
	}
	sources, err := withParts(slices.Concat(source.Lines, source.JSON), all.Parts, nil)
	if err != nil {
		return read{}, err
	}
	rules, err := compileRules(sources, len(source.Lines) > 0, reflect.TypeFor[network.Node](), all.Words)
	return read{source, rules}, err
}

// withParts replaces each rule that uses a part by the part's rules. within are the parts that are being replaced.
func withParts(rules []platform.StateRule, parts map[string][]platform.StateRule, within []string) (all []platform.StateRule, err error) {
	for _, one := range rules {
		var replacement []platform.StateRule
		switch {
		case one.Use == "":
			one.Then, err = withParts(one.Then, parts, within)
			replacement = []platform.StateRule{one}
		case parts[one.Use] == nil:
			err = fmt.Errorf("there is no part %q", one.Use)
		case slices.Contains(within, one.Use):
			err = fmt.Errorf("the part %q uses itself", one.Use)
		case !reflect.DeepEqual(one, platform.StateRule{Use: one.Use}):
			err = fmt.Errorf("the rule that uses %q can have no other key", one.Use)
		default:
			replacement, err = withParts(parts[one.Use], parts, append(slices.Clip(within), one.Use))
		}
		if err != nil {
			return nil, err
		}
		all = append(all, replacement...)
	}
	return all, nil
}

// Commands returns the commands that may be run for some kinds.
func (r *Reader) Commands(kinds []network.Kind) (commands []string) {
	for _, one := range r.reads {
		if len(one.serves(kinds)) > 0 {
			commands = append(commands, one.Command)
		}
	}
	return commands
}

func (r read) serves(kinds []network.Kind) []network.Kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(kind network.Kind) bool { return !slices.Contains(r.Kinds, string(kind)) })
}

// Rejection is the error of a command that the device refused. Any other error ends the reading.
type Rejection struct{ Err error }

func (r Rejection) Error() string { return r.Err.Error() }

// Read has run send each command that the kinds need, and returns the node. What is missing is in its Unread.
// The error is run's, if that ended the reading.
func (r *Reader) Read(kinds []network.Kind, run func(command string) (string, error)) (*network.Node, error) {
	node := &network.Node{Platform: r.platform, Role: network.Role(r.source.Role), Unread: map[network.Kind]string{}}
	root, served := &place{root: reflect.ValueOf(node).Elem()}, map[network.Kind]bool{}
	var ended error
	var last string
	for _, one := range r.reads {
		wanted := slices.DeleteFunc(one.serves(kinds), func(kind network.Kind) bool { return node.Unread[kind] != "" })
		if len(wanted) == 0 || len(one.After) > 0 && !anyLine(last, one.After) {
			continue
		}
		err := ended
		if err == nil && one.needed(node.Config) {
			last, err = run(one.Command)
			last = strings.ReplaceAll(last, "\r", "")
			if _, rejected := errors.AsType[Rejection](err); err != nil && !rejected {
				ended = err
			} else if err = one.take(last, err, node, root); errors.Is(err, errLacking) {
				continue
			}
		}
		for _, kind := range wanted {
			if served[kind] = true; err != nil {
				node.Unread[kind] = fmt.Sprintf("%s: %v", one.Command, err)
			}
		}
	}
	for _, kind := range kinds {
		if !served[kind] {
			node.Unread[kind] = network.NotOnPlatform
		}
	}
	tidy(node, kinds)
	return node, ended
}

func (r read) needed(config string) bool {
	return len(r.Needs) == 0 || config == "" || anyLine(config, r.Needs)
}

var errLacking = errors.New("the device has no such command")

// take parses one answer, which came with an error if the device rejected the command.
func (r read) take(output string, rejection error, node *network.Node, root *place) error {
	switch {
	case says(output, r.Lacks):
		return errLacking
	case says(output, r.None):
		return nil
	case rejection != nil:
		return rejection
	case len(r.JSON) > 0:
		return parseJSON(r.rules, output, root)
	case len(r.Expect) > 0 && !anyLine(output, r.Expect):
		return notUnderstood(output)
	}
	if r.Configuration {
		node.Config = output
	}
	return parseLines(r.rules, output, r.Strict, root)
}

// maxNoneBytes is more than any answer takes to say that there is nothing.
const maxNoneBytes = 4096

// says reports whether a short answer has a line that matches, or is empty where that does.
func says(output string, patterns platform.Patterns) bool {
	return strings.TrimSpace(output) == "" && patterns.Match("") || len(output) < maxNoneBytes && anyLine(output, patterns)
}

func anyLine(text string, patterns platform.Patterns) bool {
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" && patterns.Match(line) {
			return true
		}
	}
	return false
}

func notUnderstood(text string) error {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return fmt.Errorf("the answer is not understood: %.80q", first)
}

// Fix returns the lines of the first of the named fixes that the platform has, or nil.
func (r *Reader) Fix(values map[string]string, names ...string) (lines []string) {
	at := slices.IndexFunc(names, func(name string) bool { return r.source.Fixes[name] != "" })
	if at < 0 {
		return nil
	}
	text, _ := compileText(r.source.Fixes[names[at]], r.source.Words) // compile has checked it
	for line := range strings.SplitSeq(text.expand(&scope{variables: values}), "\n") {
		if line = strings.Join(strings.Fields(line), " "); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Secret reports whether a configuration line holds a secret.
func (r *Reader) Secret(line string) bool { return r.source.Secrets.Match(line) }
