package console

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// Presence is what a configuration says about the last line of a script.
type Presence int

// The ways in which a line can be in a configuration.
const (
	// Untold is for a line that would not show either way, like a default or a secret.
	Untold Presence = iota
	Present
	Absent
	// Removed is for a line that removes something which is not there, and perhaps never was.
	Removed
)

// Lookup finds the last line of a script, in its section, in a configuration.
type Lookup func(p *platform.Platform, config string, script []string) Presence

var numbers = regexp.MustCompile(`\d+`)

// readBack settles an answer that is neither a known error nor known to be harmless, by looking for its line in the
// device's configuration. guess is what the wording says, and stands where the configuration cannot tell.
func (p *push) readBack(ctx context.Context, a *answer, guess error) error {
	message := quotable(a.objection + "\n" + a.text())
	refusing := p.findRefusal(message) != nil
	// One notice often comes with each of many ports. A refusal's words can mean either, so they are never taken on trust.
	wording := numbers.ReplaceAllString(a.command+"\n"+message, "")
	presence := Present
	if refusing || !p.harmless[wording] {
		var err error
		if presence, err = p.lookUp(ctx); err != nil {
			return uncertainf("the device answered %q, and reading its configuration to judge that failed: %w", message, err)
		}
	}
	switch {
	case presence == Present:
		p.harmless[wording] = true
	case presence == Absent && guess == nil:
		return uncertainf("the device answered %q, and the line is not in its configuration; if that is as it should be, list the answer under accept", message)
	case presence == Removed && Uncertain(guess) && a.objection == "":
	case guess != nil:
		return guess
	}
	p.warnAbout(message)
	return nil
}

func (p *push) warnAbout(message string) {
	if len(p.Warnings) < MaxLogLines {
		p.warn("line %d %.200q: %s", p.step.Number, p.step.Text, strings.ReplaceAll(message, "\n", " "))
	}
}

func (p *push) lookUp(ctx context.Context) (Presence, error) {
	config, command := p.Platform.Config, p.Platform.Config.Show
	// Some lines are sound although they do not show, or not yet.
	mayNotShow := config.Actions.Match(p.step.Text) || !p.inConfig()
	switch running := p.Platform.Running; {
	case p.outcome.Candidate:
		command = config.ShowCandidate
	case command == "" && running.Command != "" && len(running.Extract) == 0:
		command, mayNotShow = p.Platform.Detect.InConfig+running.Command, mayNotShow || p.promptIs(p.Platform.Prompt.Deferred)
	}
	if command == "" || p.options.Lookup == nil || len(p.step.Body) > 0 || !p.inConfig() && len(p.enterCommands()) > 0 {
		return Untold, nil
	}
	text, err := p.Run(ctx, command)
	if err != nil && !Rejected(err) {
		return Untold, err
	}
	if shown := cmp.Or(err, p.findUnanswered(text)) == nil && !blank(text); !shown {
		return Untold, nil
	}
	if presence := p.options.Lookup(p.Platform, text, p.script); presence == Present || !mayNotShow {
		return presence, nil
	}
	return Untold, nil
}

// findDropped fails for the first list entry that the device took in silence and does not hold, as it repeats another.
func (p *push) findDropped(ctx context.Context, steps []Step) error {
	entries := map[string]Step{}
	for _, step := range steps {
		line, negated := strings.CutPrefix(strings.Join(strings.Fields(step.Text), " "), "no ")
		if entry := p.Platform.Config.Repeats.Groups(line); entry != nil && !negated && !step.Optional {
			entries[entry[0]+" seq "+entry[1]] = step
		} else if negated {
			maps.DeleteFunc(entries, func(place string, _ Step) bool {
				return strings.HasPrefix(place+" ", line+" ") || strings.HasPrefix(line, place+" ")
			})
		}
	}
	if len(entries) == 0 {
		return nil
	}
	command := p.Platform.Running.Command
	if p.inConfig() {
		command = p.Platform.Detect.InConfig + command
	}
	config, err := p.Run(ctx, command)
	if err != nil {
		return uncertainf("reading back the lists: %w", err)
	}
	numbers := map[string]string{}
	for line := range strings.SplitSeq(config, "\n") {
		if entry := p.Platform.Config.Repeats.Groups(line); entry != nil {
			numbers[entry[0]+" "+entry[2]] = entry[1]
		}
	}
	var first error
	for _, step := range slices.SortedFunc(maps.Values(entries), func(a, b Step) int { return a.Number - b.Number }) {
		entry := p.Platform.Config.Repeats.Groups(strings.Join(strings.Fields(step.Text), " "))
		if other, held := numbers[entry[0]+" "+entry[2]]; held && other != entry[1] {
			p.outcome.Applied--
			first = cmp.Or(first, step.failed(fmt.Errorf("the device dropped it in silence, as entry %s says the same; the lines after it were sent", other)))
		}
	}
	return first
}

// maxReadings is how often a configuration is read while log messages keep landing in it.
const maxReadings = 4

// readUndisturbed reads a configuration until no log message lands in it, or two readings agree.
// Where a message ends and the configuration goes on cannot always be told.
func (c *Conn) readUndisturbed(ctx context.Context, command string) (string, error) {
	var before []string
	for range maxReadings {
		a := &answer{}
		output, err := c.run(ctx, command, a)
		if err != nil || !a.disturbed {
			return output, cmp.Or(err, c.findUnanswered(output))
		}
		lines := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool {
			return blank(line) || c.Platform.Running.Volatile.Match(line) || c.Platform.Running.Unstable.Match(strings.TrimSpace(line))
		})
		if before != nil && slices.Equal(lines, before) {
			return output, nil
		}
		before = lines
	}
	return "", fmt.Errorf("log or debug messages broke into the configuration in each of %d readings; turn them off on this console", maxReadings)
}
