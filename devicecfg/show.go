package devicecfg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/internal/parse"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/templates"
)

// ShowOptions adjusts Show.
type ShowOptions struct {
	Batch
	// Template and Source are as in PushOptions.
	Template string
	Source   templates.Template
	// Filter is a regular expression; only the lines that match it are returned.
	Filter string
	// Parse adds each command's output as JSON: the device's own, or records from a TextFSM template.
	Parse bool
	// DryRun returns the commands that would be sent.
	DryRun bool
}

// Show runs commands that read, or that save the configuration, and refuses all others.
// A command that the device rejects fails the device, but the following ones still run.
func (p *Pool) Show(ctx context.Context, entries []Entry, options ShowOptions) ([]Result, error) {
	if len(options.Filter) > MaxPatternBytes {
		return nil, fmt.Errorf("the filter is longer than the limit of %d bytes", MaxPatternBytes)
	}
	filter, err := regexp.Compile(options.Filter)
	if err != nil {
		return nil, fmt.Errorf("the filter is not a regular expression: %w", err)
	}
	targets, lines, err := p.render(ctx, entries, cmp.Or(options.Source, templates.Template{Text: options.Template}), options.Batch, options.DryRun)
	if err != nil {
		return nil, err
	}
	return p.each(ctx, targets, options.Batch, func(ctx context.Context, device int, s *Session, result *Result) error {
		if !options.DryRun {
			return s.show(ctx, lines[device], reader{filter: filter, parse: options.Parse}, result)
		}
		if known, _ := platformOf(s.target); known.Name != "" {
			if err := checkReads(known, lines[device]); err != nil {
				return err
			}
		}
		result.Output, result.DryRun = strings.Join(lines[device], "\n"), true
		return nil
	}), nil
}

// Show runs commands as Pool.Show does. The result's Commands has the answer to each.
func (s *Session) Show(ctx context.Context, commands ...string) (Result, error) {
	return s.report(func(result *Result) error { return s.show(ctx, commands, reader{}, result) })
}

func (s *Session) show(ctx context.Context, commands []string, r reader, result *Result) error {
	p, err := s.Platform(ctx)
	if err == nil {
		err = checkReads(p, commands)
	}
	if err == nil {
		r.conn, err = s.ready(ctx, false)
	}
	if err != nil {
		return err
	}
	r.redact = s.target.redactor()
	return s.audited("device_show", commands, func() error { return r.runAll(ctx, commands, result) })
}

// CheckReads reports, with no device, the first command that Show would refuse on a platform.
func CheckReads(platformName string, commands ...string) error {
	p, err := platform.Lookup(platformName)
	if err != nil {
		return err
	}
	return checkReads(p, commands)
}

func checkReads(p *platform.Platform, commands []string) error {
	for i, command := range commands {
		command = strings.Join(strings.Fields(command), " ")
		err := console.CheckCommand(p, commands[i])
		if err == nil && command != "" && !p.OnlyReads(command) && !p.Save.Saves.Match(command) {
			err = fmt.Errorf("refused, and nothing was sent: on %s it is not known to only read or save; send it as configuration or in a terminal session", p.Name)
		}
		if err != nil {
			return &console.LineError{Number: i + 1, Text: command, Err: err}
		}
	}
	return nil
}

type reader struct {
	conn   *console.Conn
	filter *regexp.Regexp
	parse  bool
	redact func(string) string
}

func (r reader) runAll(ctx context.Context, commands []string, result *Result) error {
	var failure error
	var sections []string
	for i, command := range commands {
		if command = strings.TrimSpace(strings.ReplaceAll(command, "\t", " ")); command == "" {
			continue
		}
		prompt := r.conn.Prompt()
		answer, err := r.run(ctx, command)
		result.Commands = append(result.Commands, answer)
		sections = append(sections, strings.TrimRight(prompt+" "+command+"\n"+answer.Output, "\n"))
		if err != nil {
			failure = errors.Join(failure, &console.LineError{Number: i + 1, Text: command, Err: err})
		}
		if console.Uncertain(err) || errors.Is(err, console.ErrLinkLost) || ctx.Err() != nil {
			break
		}
	}
	if result.Output = strings.Join(sections, "\n"); len(sections) == 1 {
		result.Output = result.Commands[0].Output
	}
	return failure
}

func (r reader) run(ctx context.Context, command string) (CommandResult, error) {
	p, send := r.conn.Platform, r.conn.Show
	if p.Save.Saves.Match(command) {
		send = r.conn.Save
	}
	output, err := send(ctx, command)
	output = r.redact(output)
	answer := CommandResult{Command: command, Output: r.keepMatching(output)}
	if strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(command, "execute "), "/"), "ping") {
		if received, ran := console.Replies(p, output); ran {
			answer.Replies = &received
		}
	}
	if err == nil && answer.Replies == nil {
		err = r.conn.ExitStatus(ctx, output)
	}
	if err == nil && r.parse {
		answer.Parsed, err = parse.Output(ctx, p, command, output)
	}
	if err != nil {
		answer.Error = err.Error()
	}
	return answer, err
}

func (r reader) keepMatching(output string) string {
	if r.filter == nil || r.filter.String() == "" {
		return output
	}
	lines := strings.Split(output, "\n")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return !r.filter.MatchString(line) }), "\n")
}

func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
