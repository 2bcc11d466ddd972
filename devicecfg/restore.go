package devicecfg

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/internal/configtree"
	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/terminal/stream"
)

// restorePasses allows for the additions, the removals, their other form, and putting back what they took with them.
const restorePasses = 5

// RestoreOptions adjusts Restore.
type RestoreOptions struct {
	Changes
	Backups
	// KeepExtra leaves the lines that the device has and the backup lacks.
	KeepExtra bool
	// Force allows a plan that removes most of the configuration, or may cut the session off.
	Force bool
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
	r := p.rollout(targets, options.Changes, func(int) int { return 1 })
	return r.inWaves(ctx, options.DryRun, func(first, end int) {
		r.on(ctx, first, end, func(ctx context.Context, device int, s *Session, result *Result) error {
			result.File = options.fileOf(s.target)
			return restoration{Session: s, options: options, saved: saved[device], result: result}.run(ctx)
		})
	}), nil
}

// Restore makes the device match config, as Pool.Restore does. The options' Batch, Canary and Backups are not used.
func (s *Session) Restore(ctx context.Context, config string, options RestoreOptions) (Result, error) {
	return s.report(func(result *Result) error {
		return restoration{Session: s, options: options, saved: config, result: result}.run(ctx)
	})
}

type restoration struct {
	*Session
	options RestoreOptions
	saved   string
	result  *Result
	// lineByLine is for undoing a push, which replaying the old text cannot do.
	lineByLine bool
}

func (r restoration) run(ctx context.Context) error {
	conn, err := r.readyFor(ctx, r.options.Changes)
	if err != nil {
		return err
	}
	if err := checkIsCommands(conn.Platform); err != nil {
		return err
	}
	// A line that the device would misread matters only if the device lacks it, and send checks those.
	lenient := *conn.Platform
	lenient.Misreads = nil
	if _, err := console.Script(&lenient, splitLines(r.saved)); err != nil {
		return fmt.Errorf("nothing was sent: the backup's %w", err)
	}
	text, err := r.Running(ctx)
	if err != nil {
		return err
	}
	if text = asSaved(r.target, r.saved, text); text == r.saved && !r.options.DryRun {
		r.result.Applied = new(0)
		return r.conclude(ctx, "", nil)
	}
	running := configtree.Parse(conn.Platform, text)
	if !r.options.Force && len(running.Children) > 0 && len(running.Read(r.saved, configtree.Whole).Children) == 0 {
		return errors.New("nothing was sent: the backup holds no configuration, so restoring it would remove everything")
	}
	plan := r.plan(running)
	if err = r.refusal(ctx, plan); err != nil || r.options.DryRun {
		r.result.Output, r.result.DryRun = strings.Join(configtree.Lines(plan.Commands()), "\n"), true
		return err
	}
	return r.converge(ctx, running)
}

// checkIsCommands refuses a platform whose configuration cannot be compared with commands, or turned into them.
func checkIsCommands(p *platform.Platform) error {
	if p.Running.ReadOnly {
		return fmt.Errorf("this cannot be done on %s, and nothing was sent: its configuration is not made of commands", p.Name)
	}
	return nil
}

// converge sends plans, each made from what the device then holds, until nothing is left that could help.
func (r restoration) converge(ctx context.Context, running *configtree.Tree) error {
	r.result.Applied = new(0)
	var failure error
	var sent [][]configtree.Command
	repeats := func(commands []configtree.Command) bool {
		return slices.ContainsFunc(sent, func(earlier []configtree.Command) bool { return slices.Equal(commands, earlier) })
	}
	// respelt holds the lines that appeared in place of ours, in the device's own spelling.
	respelt := map[string]bool{}
	for pass := 0; pass < restorePasses && failure == nil; pass++ {
		plan := r.plan(running.Without(func(line *configtree.Node) bool { return respelt[line.ID()] }))
		commands := plan.Commands()
		if additions := plan.Additions().Commands(); pass == 0 && len(additions) > 0 {
			commands = additions
		}
		if repeats(commands) {
			commands = plan.WithoutValues().Commands()
		}
		if len(commands) == 0 || repeats(commands) {
			break
		}
		if failure = r.send(ctx, commands); console.Uncertain(failure) || errors.Is(failure, console.ErrLinkLost) {
			return failure
		}
		readBack, err := r.read(ctx)
		if err != nil {
			return errors.Join(failure, fmt.Errorf("cannot read the configuration back: %w", err))
		}
		for _, line := range plan.Respelt(readBack) {
			respelt[line.ID()] = true
		}
		running, sent = readBack, append(sent, commands)
	}
	remaining := running.Diff(r.saved)
	if failure == nil && remaining != "" && (!r.options.KeepExtra || len(r.plan(running).Commands()) > 0) {
		failure = errors.New("the configuration still differs from the backup; the output shows how")
	}
	return r.conclude(ctx, remaining, failure)
}

func (r restoration) read(ctx context.Context) (*configtree.Tree, error) {
	running, err := r.Running(ctx)
	if err != nil {
		return nil, err
	}
	return configtree.Parse(r.conn.Platform, asSaved(r.target, r.saved, running)), nil
}

func (r restoration) plan(running *configtree.Tree) configtree.Plan {
	wanted := running.Read(r.saved, configtree.Whole)
	if r.options.KeepExtra {
		wanted.Scope = configtree.Part
	}
	plan := running.Plan(wanted)
	plan.LineByLine = r.lineByLine
	return plan
}

// refusal says why a plan is too dangerous to send unasked.
func (r restoration) refusal(ctx context.Context, plan configtree.Plan) error {
	if r.options.Force {
		return nil
	}
	err := plan.Sweeping()
	if path, overNetwork := r.target.path(ctx); err == nil && overNetwork {
		err = plan.Cuts(path)
	}
	if err != nil {
		return fmt.Errorf("refused, and nothing was sent: %w; if the plan is what you want, force it", err)
	}
	return nil
}

// conclude reports the diff that remains, and saves if all went well.
func (r restoration) conclude(ctx context.Context, remaining string, failure error) error {
	r.result.Differs, r.result.Saved = new(remaining != ""), new(false)
	if remaining != "" {
		r.result.Output = remaining
	}
	if failure != nil || !r.options.Save {
		return failure
	}
	return r.save(ctx, r.options.Changes, r.result)
}

func (r restoration) send(ctx context.Context, plan []configtree.Command) error {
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
			step.Number, step.Optional = number, command.Optional
			steps = append(steps, step)
		}
		number += len(lines)
	}
	return r.audited("device_restore", configtree.Lines(plan), func() error {
		outcome, err := r.conn.Push(ctx, steps, false, func(int) {})
		outcome.Applied += *r.result.Applied
		outcome.Transcript = strings.TrimSpace(r.result.Output + "\n" + outcome.Transcript)
		r.result.record(outcome)
		return err
	})
}

// Commands returns the lines that turn one configuration of a platform into another, as Restore would send them.
func Commands(platformName, from, to string) ([]string, error) {
	p, err := platform.Lookup(platformName)
	if err != nil {
		return nil, err
	}
	if err := checkIsCommands(p); err != nil {
		return nil, err
	}
	running := configtree.Parse(p, from)
	return configtree.Lines(running.Plan(running.Read(to, configtree.Whole)).Commands()), nil
}
