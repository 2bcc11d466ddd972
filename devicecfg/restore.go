package devicecfg

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/internal/configtext"
	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/terminal/stream"
)

// restorePasses allows for a removal that takes other lines with it, which a second pass puts back.
const restorePasses = 2

// RestoreOptions adjusts Restore.
type RestoreOptions struct {
	Changes
	Backups
	// KeepExtra leaves the lines that the device has and the backup lacks.
	KeepExtra bool
}

// Restore sends what it takes to make each running configuration match its backup, then reads it back.
// If anything still differs the device fails, and its Output is the diff. A dry run reads the device.
func (p *Pool) Restore(ctx context.Context, targets []Target, options RestoreOptions) ([]Result, error) {
	if err := options.configure(&console.Options{}); err != nil {
		return nil, err
	}
	targets, err := options.distinctFiles(targets, options.Dir)
	if err != nil {
		return nil, err
	}
	saved, err := options.read(targets)
	if err != nil {
		return nil, err
	}
	progress := options.meter(len(targets), func(int) int { return 1 })
	return p.rollOut(ctx, targets, options.Changes, progress, func(ctx context.Context, device int, s *Session, result *Result) error {
		result.File = options.fileOf(s.target)
		return restoration{s, options, saved[device], result}.run(ctx)
	}), nil
}

// Restore makes the device match config, as Pool.Restore does. The options' Batch, Canary and Backups are not used.
func (s *Session) Restore(ctx context.Context, config string, options RestoreOptions) (Result, error) {
	return s.report(func(result *Result) error { return restoration{s, options, config, result}.run(ctx) })
}

type restoration struct {
	*Session
	options RestoreOptions
	saved   string
	result  *Result
}

func (r restoration) run(ctx context.Context) error {
	if _, err := r.readyFor(ctx, r.options.Changes); err != nil {
		return err
	}
	running, err := r.Running(ctx)
	if err != nil {
		return err
	}
	kind := r.conn.Platform
	// A line that the device would misread matters only if the device lacks it, and send checks those.
	lenient := *kind
	lenient.Misreads = nil
	if _, err := console.Script(&lenient, splitLines(r.saved)); err != nil {
		return fmt.Errorf("nothing was sent: the backup's %w", err)
	}
	if configtext.Diff(kind, r.saved, "") == "" {
		return errors.New("nothing was sent: the backup holds no configuration, so restoring it would remove everything")
	}
	running = asSaved(r.target, r.saved, running)
	if r.options.DryRun {
		r.result.Output, r.result.DryRun = strings.Join(linesOf(r.plan(running)), "\n"), true
		return nil
	}
	r.result.Applied = new(0)
	var failure error
	for pass := 0; pass < restorePasses && failure == nil; pass++ {
		plan := r.plan(running)
		if len(plan) == 0 || (pass > 0 && kind.Running.Replay) {
			break
		}
		if failure = r.send(ctx, plan); console.Uncertain(failure) || errors.Is(failure, console.ErrLinkLost) {
			return failure
		}
		readBack, err := r.Running(ctx)
		if err != nil {
			return errors.Join(failure, fmt.Errorf("cannot read the configuration back: %w", err))
		}
		running = asSaved(r.target, r.saved, readBack)
	}
	return r.conclude(ctx, running, failure)
}

func (r restoration) plan(running string) []configtext.Command {
	return configtext.Plan(r.conn.Platform, running, r.saved, r.options.KeepExtra)
}

func (r restoration) conclude(ctx context.Context, running string, failure error) error {
	remaining := configtext.Diff(r.conn.Platform, r.saved, running)
	r.result.Differs, r.result.Saved = new(remaining != ""), new(false)
	if remaining != "" {
		r.result.Output = remaining
	}
	switch {
	case failure != nil:
		return failure
	case remaining != "" && (!r.options.KeepExtra || len(r.plan(running)) > 0):
		return errors.New("the configuration still differs from the backup; the output shows how")
	case !r.options.Save:
		return nil
	}
	return r.audited("device_push", r.conn.Platform.Save.Commands, func() error {
		outcome, err := r.conn.Push(ctx, nil, true, nil)
		r.result.Saved = &outcome.Saved
		return err
	})
}

func (r restoration) send(ctx context.Context, plan []configtext.Command) error {
	var steps []console.Step
	number := 1
	for _, command := range plan {
		if strings.Contains(command.Text, stream.Redacted) {
			return fmt.Errorf("the backup has a redacted secret in %q; restore from a backup file, which holds the real text", command.Text)
		}
		lines := splitLines(command.Text)
		scripted, err := console.Script(r.conn.Platform, lines)
		if err != nil {
			return err
		}
		for _, step := range scripted {
			step.Number, step.Optional = number, command.Removal
			steps = append(steps, step)
		}
		number += len(lines)
	}
	return r.audited("device_restore", linesOf(plan), func() error {
		outcome, err := r.conn.Push(ctx, steps, false, func(int) {})
		outcome.Applied += *r.result.Applied
		outcome.Transcript = strings.TrimSpace(r.result.Output + "\n" + outcome.Transcript)
		r.result.record(outcome)
		return err
	})
}

func linesOf(plan []configtext.Command) []string {
	var lines []string
	for _, command := range plan {
		lines = append(lines, splitLines(command.Text)...)
	}
	return lines
}

// Commands returns the lines that turn one configuration of a platform into another, as Restore would send them.
func Commands(platformName, from, to string) ([]string, error) {
	kind, err := platform.Lookup(platformName)
	if err != nil {
		return nil, err
	}
	return linesOf(configtext.Plan(kind, from, to, false)), nil
}
