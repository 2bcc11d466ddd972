package devicecfg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/templates"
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
	// Wave is how many devices are changed at a time after those. A wave with a failure is the last.
	Wave int
	// Pace is a pause after each character, for consoles that drop them.
	Pace    time.Duration
	Answers []Answer
	// Accept lists, in the form of Answer.Question, harmless things that a device says after a configuration line.
	Accept []string
}

// PushOptions adjusts Push.
type PushOptions struct {
	Changes
	Transaction
	// Template is rendered with each entry's Vars. It is Go or Jinja2 text, or "builtin:" and a name.
	Template string
	// Source, if set, replaces Template with one that has a file name, files to include or options.
	Source templates.Template
}

// Push enters configuration lines and stops each device at its first line that fails.
func (p *Pool) Push(ctx context.Context, entries []Entry, options PushOptions) ([]Result, error) {
	if err := errors.Join(options.configure(&console.Options{}), options.validate(options.DryRun)); err != nil {
		return nil, err
	}
	targets, lines, err := p.render(ctx, entries, cmp.Or(options.Source, templates.Template{Text: options.Template}), options.Batch, options.DryRun)
	if err != nil {
		return nil, err
	}
	for i, target := range targets {
		checked := i > 0 && targets[i-1].Err == nil && targets[i-1].Platform == target.Platform && slices.Equal(lines[i-1], lines[i])
		if checked || target.Err != nil {
			continue
		}
		if err := CheckLines(target.Platform, lines[i]); err != nil {
			return nil, target.redacted(fmt.Errorf("nothing was sent: device %q: %w", target.Name, err))
		}
	}
	r := p.rollout(targets, options.Changes, func(device int) int { return len(lines[device]) + 1 })
	if options.Verify && !options.DryRun && !options.Check {
		v := verifier{rollout: r, settle: options.Settle}
		for _, lines := range lines {
			v.changes = append(v.changes, newChange(options, lines))
		}
		return r.inWaves(ctx, false, func(first, end int) { v.wave(ctx, first, end) }), nil
	}
	return r.inWaves(ctx, options.DryRun || options.Check, func(first, end int) {
		r.on(ctx, first, end, func(ctx context.Context, device int, s *Session, result *Result) error {
			if options.DryRun || options.Transaction == (Transaction{}) {
				return s.push(ctx, lines[device], options.Changes, result)
			}
			return newChange(options, lines[device]).run(ctx, s, result)
		})
	}), nil
}

// Push enters configuration, which may be many lines, and stops at the first that fails.
// The options that concern a batch, its timeout among them, are not used.
func (s *Session) Push(ctx context.Context, config string, changes Changes) (Result, error) {
	return s.report(func(result *Result) error { return s.push(ctx, splitLines(config), changes, result) })
}

func (s *Session) push(ctx context.Context, lines []string, changes Changes, result *Result) error {
	if changes.DryRun {
		result.Output, result.DryRun = strings.Join(lines, "\n"), true
		return nil
	}
	result.Applied = new(0)
	conn, err := s.readyFor(ctx, changes)
	if err != nil {
		return err
	}
	steps, err := console.Script(conn.Platform, lines)
	if err != nil {
		return err
	}
	return s.audited("device_push", lines, func() error {
		outcome, err := conn.Push(ctx, steps, changes.Save, s.progress)
		result.record(outcome)
		return err
	})
}

func (s *Session) save(ctx context.Context, changes Changes, result *Result) error {
	conn, err := s.readyFor(ctx, changes)
	if err != nil {
		return err
	}
	return s.audited("device_push", conn.Platform.Save.Commands, func() error {
		outcome, err := conn.Push(ctx, nil, true, nil)
		result.Saved = &outcome.Saved
		return err
	})
}

// readyFor is ready for a change with the given options.
func (s *Session) readyFor(ctx context.Context, changes Changes) (*console.Conn, error) {
	options := s.options
	if err := changes.configure(&options); err != nil {
		return nil, err
	}
	s.use(options)
	return s.ready(ctx, true)
}

// CheckLines reports, with no device, the first line that a push would refuse to send to a platform.
// Without a platform it checks what holds for all.
func CheckLines(platformName string, lines []string) error {
	p, err := platformOf(Target{Platform: platformName})
	if err != nil {
		return err
	}
	if p.Name == "" {
		return console.CheckLines(p, lines)
	}
	_, err = console.Script(p, lines)
	return err
}

func (r *Result) record(outcome console.Outcome) {
	r.Output, r.Applied, r.Saved = outcome.Transcript, &outcome.Applied, &outcome.Saved
	if outcome.Candidate {
		r.Committed = &outcome.Committed
	}
}

// configure checks the options and puts them in settings.
func (c Changes) configure(settings *console.Options) error {
	settings.Pace, settings.Answers, settings.Accept = c.Pace, nil, nil
	if c.Pace < 0 || c.Pace > MaxPace {
		return fmt.Errorf("the pace must be between 0 and %s a character, not %s", MaxPace, c.Pace)
	}
	if c.Canary < 0 || c.Wave < 0 {
		return fmt.Errorf("the canary or a wave cannot be %d devices", min(c.Canary, c.Wave))
	}
	if len(c.Answers)+len(c.Accept) > MaxRules {
		return fmt.Errorf("there are more answers and accepted messages than the limit of %d", MaxRules)
	}
	for _, answer := range c.Answers {
		question, err := textOrPattern(answer.Question)
		if err == nil {
			err = console.CheckLine(answer.Reply)
		}
		if err != nil {
			return fmt.Errorf("the answer to %.100q: %w", answer.Question, err)
		}
		settings.Answers = append(settings.Answers, platform.Answer{Question: question, Reply: answer.Reply})
	}
	for _, text := range c.Accept {
		accepted, err := textOrPattern(text)
		if err != nil {
			return fmt.Errorf("accept: %w", err)
		}
		settings.Accept = append(settings.Accept, accepted...)
	}
	return nil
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
