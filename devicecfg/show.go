package devicecfg

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/parse"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// ShowOptions adjusts Show.
type ShowOptions struct {
	Batch
	// Template is as in PushOptions.
	Template string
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
	targets, lines, err := p.render(ctx, entries, options.Template, options.Batch, options.DryRun)
	if err != nil {
		return nil, err
	}
	return options.run(ctx, targets, func(ctx context.Context, device int, result *Result) error {
		target, commands := targets[device], lines[device]
		kind, err := platformOf(target)
		if err == nil && kind.Name != "" {
			err = checkReads(kind, commands)
		}
		if err != nil {
			return err
		}
		if options.DryRun {
			result.Output, result.DryRun = strings.Join(commands, "\n"), true
			return nil
		}
		return p.atPrompt(ctx, target, options.options(), result, func(conn *console.Conn) error {
			if err := identify(ctx, conn); err != nil {
				return err
			}
			if err := checkReads(conn.Platform, commands); err != nil {
				return err
			}
			if err := conn.Prepare(ctx, false); err != nil {
				return err
			}
			reader := reader{conn: conn, filter: filter, parse: options.Parse, redact: target.Login.redactor()}
			return p.audited("device_show", target, commands, func() error { return reader.runAll(ctx, commands, result) })
		})
	}), nil
}

func checkReads(kind *platform.Platform, commands []string) error {
	for i, command := range commands {
		command = strings.Join(strings.Fields(command), " ")
		err := console.CheckCommand(kind, commands[i])
		if err == nil && command != "" && !kind.OnlyReads(command) && !kind.Save.Saves.Match(command) {
			err = fmt.Errorf("refused, and nothing was sent: on %s it is not known to only read or save; send it as configuration or in a terminal session", kind.Name)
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
	kind, send := r.conn.Platform, r.conn.Show
	if kind.Save.Saves.Match(command) {
		send = r.conn.Save
	}
	output, err := send(ctx, command)
	output = r.redact(output)
	answer := CommandResult{Command: command, Output: r.keepMatching(output)}
	if strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(command, "execute "), "/"), "ping") {
		if received, ran := console.Replies(kind, output); ran {
			answer.Replies = &received
		}
	}
	if err == nil && answer.Replies == nil {
		err = r.conn.ExitStatus(ctx, output)
	}
	if err == nil && r.parse {
		answer.Parsed, err = parse.Output(kind.Name, command, output)
	}
	if err != nil {
		answer.Error = err.Error()
	}
	return answer, err
}

func (r reader) keepMatching(output string) string {
	if r.filter.String() == "" {
		return output
	}
	lines := strings.Split(output, "\n")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return !r.filter.MatchString(line) }), "\n")
}

func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
