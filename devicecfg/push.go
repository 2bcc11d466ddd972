package devicecfg

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

const (
	// MaxPace is the longest pause between characters.
	MaxPace = time.Second
	// MaxRules is the most answers and accepted messages in one call.
	MaxRules = 200
)

// Answer replies to a device's question.
type Answer struct {
	// Question is a regular expression, or plain text that the question contains. Letter case is ignored.
	Question string
	// Reply is what to type; an empty one is Enter alone.
	Reply string
}

// Changes holds the options of the calls that change a configuration.
type Changes struct {
	Batch
	// DryRun returns the lines that would be sent.
	DryRun bool
	// Save makes the configuration survive a restart, if every line was accepted.
	Save bool
	// Canary is how many devices go first. The rest are started only if all of those succeed.
	Canary int
	// Pace is a pause after each character, for consoles that drop them.
	Pace    time.Duration
	Answers []Answer
	// Accept lists, in the form of Answer.Question, harmless things that a device says after a configuration line.
	Accept []string
}

// PushOptions adjusts Push.
type PushOptions struct {
	Changes
	// Template is rendered with each entry's Vars. It is Go or Jinja2 text, or "builtin:" and a name.
	Template string
}

// Push enters configuration lines and stops each device at its first line that fails.
func (p *Pool) Push(ctx context.Context, entries []Entry, options PushOptions) ([]Result, error) {
	settings, err := options.settings()
	if err != nil {
		return nil, err
	}
	targets, lines, err := p.render(ctx, entries, options.Template, options.Batch, options.DryRun)
	if err != nil {
		return nil, err
	}
	for device, target := range targets {
		if device > 0 && sameScript(targets[device-1], target) && slices.Equal(lines[device-1], lines[device]) {
			continue
		}
		if err := checkScript(target, lines[device]); err != nil {
			return nil, fmt.Errorf("nothing was sent: device %q: %w", target.Name, err)
		}
	}
	progress := options.meter(len(targets), func(device int) int { return len(lines[device]) + 1 })
	return options.runWithCanary(ctx, targets, progress, func(ctx context.Context, device int, result *Result) error {
		target := targets[device]
		if options.DryRun {
			result.Output, result.DryRun = strings.Join(lines[device], "\n"), true
			return nil
		}
		result.Applied = new(0)
		return p.atPrompt(ctx, target, settings, result, func(conn *console.Conn) error {
			if err := prepare(ctx, conn, true); err != nil {
				return err
			}
			steps, err := console.Script(conn.Platform, lines[device])
			if err != nil {
				return err
			}
			return p.audited("device_push", target, lines[device], func() error {
				outcome, err := conn.Push(ctx, steps, options.Save, func(line int) { progress.advance(device, line, target.Name) })
				result.record(outcome)
				return err
			})
		})
	}), nil
}

// sameScript reports whether lines that passed checkScript for one target also do for the next.
func sameScript(checked, next Target) bool {
	return checked.Err == nil && checked.Platform == next.Platform
}

func checkScript(target Target, lines []string) error {
	if target.Err != nil {
		return nil //nolint:nilerr // it is that device's result, not bad input
	}
	kind, err := platformOf(target)
	if err != nil {
		return err
	}
	if kind.Name == "" {
		return console.CheckLines(kind, lines)
	}
	_, err = console.Script(kind, lines)
	return err
}

func (r *Result) record(outcome console.Outcome) {
	r.Output, r.Applied, r.Saved = outcome.Transcript, &outcome.Applied, &outcome.Saved
	if outcome.Candidate {
		r.Committed = &outcome.Committed
	}
}

func (c Changes) settings() (console.Options, error) {
	settings := c.options()
	settings.Pace = c.Pace
	if c.Pace < 0 || c.Pace > MaxPace {
		return settings, fmt.Errorf("the pace must be between 0 and %s a character, not %s", MaxPace, c.Pace)
	}
	if c.Canary < 0 {
		return settings, fmt.Errorf("the canary cannot be %d devices", c.Canary)
	}
	if len(c.Answers)+len(c.Accept) > MaxRules {
		return settings, fmt.Errorf("there are more answers and accepted messages than the limit of %d", MaxRules)
	}
	for _, answer := range c.Answers {
		question, err := textOrPattern(answer.Question)
		if err == nil {
			err = console.CheckLine(answer.Reply)
		}
		if err != nil {
			return settings, fmt.Errorf("the answer to %.100q: %w", answer.Question, err)
		}
		settings.Answers = append(settings.Answers, platform.Answer{Question: question, Reply: answer.Reply})
	}
	for _, text := range c.Accept {
		accepted, err := textOrPattern(text)
		if err != nil {
			return settings, fmt.Errorf("accept: %w", err)
		}
		settings.Accept = append(settings.Accept, accepted...)
	}
	return settings, nil
}

// pastedBrackets finds the "[confirm]" of a pasted question, which as a character class would match nearly anything.
var pastedBrackets = lazyPattern(`(^|[^\\])\[[A-Za-z][A-Za-z/ ]+\]`)

// textOrPattern matches text as it stands, and also as a regular expression if it is one.
func textOrPattern(text string) (platform.Patterns, error) {
	if len(text) > MaxPatternBytes {
		return nil, fmt.Errorf("it is longer than the limit of %d bytes", MaxPatternBytes)
	}
	patterns, err := platform.Compile("(?i)" + regexp.QuoteMeta(text))
	if pattern, invalid := regexp.Compile("(?i)" + text); invalid == nil && !pastedBrackets().MatchString(text) {
		patterns = append(patterns, pattern)
	}
	if err == nil && patterns.Match("") {
		err = fmt.Errorf("%q would match anything; name the device's words", text)
	}
	return patterns, err
}

func (c Changes) runWithCanary(ctx context.Context, targets []Target, progress *meter, work deviceWork) []Result {
	results := make([]Result, len(targets))
	canaries := min(c.Canary, len(targets))
	c.runFrom(ctx, 0, targets[:canaries], results, progress, work)
	if failed := slices.IndexFunc(results[:canaries], Result.Failed); failed >= 0 && !c.DryRun {
		work = func(_ context.Context, _ int, result *Result) error {
			result.Applied = new(0)
			return fmt.Errorf("not started, because the canary %q failed", targets[failed].Name)
		}
	}
	c.runFrom(ctx, canaries, targets, results, progress, work)
	return results
}
