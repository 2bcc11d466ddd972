package devicecfg

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/internal/configtree"
	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// MaxConfirm is the longest that a device is asked to wait for a confirmation.
const MaxConfirm = 2 * time.Hour

// Transaction holds the options that make a push look before it acts, and take back what went wrong.
// Each needs a platform whose configuration can be read, and sets Result.Changed.
type Transaction struct {
	// Check reads each device and returns the lines that it lacks. It sends none.
	Check bool
	// Atomic puts a device that fails back as it was, and reads it to make sure.
	Atomic bool
	// Confirm has the device revert by itself after this long, in whole minutes, unless a new connection reaches it.
	// It implies Atomic. A platform that has no such timer is refused.
	Confirm time.Duration
	// Verify fails a wave that costs any of the devices a neighbour, a route or an interface. Atomic then undoes the wave.
	Verify bool
	// Settle is how long Verify waits after a wave. The default outlasts the OSPF dead interval, and is at least 5 s.
	Settle time.Duration
}

func (t Transaction) validate(dryRun bool) error {
	switch {
	case t.Confirm < 0 || t.Confirm > MaxConfirm:
		return fmt.Errorf("the time to confirm must be between 0 and %s, not %s", MaxConfirm, t.Confirm)
	case t.Settle < 0 || t.Settle > MaxTimeout:
		return fmt.Errorf("the time to settle must be between 0 and %s, not %s", MaxTimeout, t.Settle)
	case t.Settle > 0 && !t.Verify:
		return errors.New("a time to settle is only for a push that is verified")
	case t.Check && dryRun:
		return errors.New("a check reads the devices and a dry run contacts none; ask for one of them")
	}
	return nil
}

func (t Transaction) undoes() bool { return t.Atomic || t.Confirm > 0 }

// change is one device's push as a transaction: apply, and then keep or abandon, perhaps in another session.
type change struct {
	PushOptions
	lines []string
	// name is what the device calls the checkpoint or configuration session.
	name string
	// before is the configuration to go back to, and rules the platform's means of doing so.
	before string
	rules  platform.Transactions
	// sent is set once the device may have changed, and checkpointed while it holds a checkpoint of ours.
	sent, checkpointed bool
	// revertsAt is when the device's own timer runs out at the earliest, if one runs.
	revertsAt time.Time
}

func newChange(options PushOptions, lines []string) *change {
	return &change{PushOptions: options, lines: lines, name: "gns3kit" + strings.ToLower(rand.Text()[:8])}
}

// run is the whole transaction, for a device whose fate does not depend on the others.
func (c *change) run(ctx context.Context, s *Session, result *Result) error {
	if err := c.apply(ctx, s, result); err != nil || c.Check {
		return err
	}
	return c.keep(ctx, s, result)
}

// apply sends the lines if the device lacks any, and abandons the change if one fails.
func (c *change) apply(ctx context.Context, s *Session, result *Result) error {
	conn, err := s.readyFor(ctx, c.Changes)
	if err != nil {
		return err
	}
	p := conn.Platform
	if c.rules = p.Running.Transactions; c.Confirm > 0 && len(c.rules.Timed.Confirm) == 0 {
		return fmt.Errorf("refused, and nothing was sent: no timed revert is known for %s; an atomic push undoes a failure without one", p.Name)
	}
	if _, err := console.Script(p, c.lines); err != nil {
		return err
	}
	if err := checkIsCommands(p); err != nil {
		return err
	}
	if c.before, err = s.Running(ctx); err != nil {
		return fmt.Errorf("nothing was sent, since the configuration cannot be read: %w", err)
	}
	running := configtree.Parse(p, c.before)
	wanted := running.Read(strings.Join(c.lines, "\n"), configtree.Part)
	plan := running.Plan(wanted)
	if plan.LineByLine = true; c.Check {
		result.Output, result.DryRun = strings.Join(configtree.Lines(plan.Commands()), "\n"), true
		result.setChanged(plan.Size())
		return nil
	}
	if blocking, again := running.Resend(wanted); blocking == "" {
		c.lines = strings.Split(again, "\n")
	}
	steps, err := c.steps(p)
	if result.Applied = new(0); err != nil || plan.Size() == 0 {
		result.setChanged(0)
		return err
	}
	err = s.audited("device_push", c.lines, func() error { return c.send(ctx, s, steps, result) })
	if err == nil && c.revertsAt.IsZero() {
		err = c.measure(ctx, s, result)
	}
	if err != nil {
		return c.abandon(ctx, s, result, err)
	}
	return nil
}

// steps leaves a script's own saves for the end and, where the device holds the lines back for us, its commits.
func (c *change) steps(p *platform.Platform) ([]console.Step, error) {
	steps, err := console.Script(p, c.lines)
	together := c.Confirm > 0 || c.Atomic && len(c.rules.Session.Enter) > 0
	return slices.DeleteFunc(steps, func(step console.Step) bool {
		if p.Save.Saves.Match(step.Text) {
			c.Save = true
			return true
		}
		return together && (p.Config.Enters.Match(step.Text) || p.Config.Leaves.Match(step.Text) || p.Config.Commits.Match(step.Text))
	}), err
}

func (c *change) send(ctx context.Context, s *Session, steps []console.Step, result *Result) error {
	conn := s.conn.Conn
	if c.undoes() && c.rules.Checkpoint != "" {
		_, err := conn.Run(ctx, c.fill(c.rules.Checkpoint)[0])
		if c.checkpointed = err == nil; err != nil && !console.Rejected(err) {
			return err
		}
	}
	usual, began := conn.Platform, time.Now()
	c.sent, conn.Platform = true, c.transactional(usual)
	outcome, err := conn.Push(ctx, steps, false, s.progress)
	inSession := len(c.rules.Session.Enter) > 0 && c.Atomic && c.Confirm == 0
	if conn.Platform = usual; inSession && console.Rejected(err) && !outcome.Candidate {
		// This release has no sessions, and no line has been sent yet.
		outcome, err = conn.Push(ctx, steps, false, s.progress)
	}
	result.record(outcome)
	if c.Confirm == 0 {
		return err
	}
	timed := c.rules.Timed
	armed := len(timed.Armed) == 0 || timed.Armed.Match(outcome.Transcript)
	switch {
	case len(timed.Enter) > 0 && armed && (err == nil || outcome.Applied > 0 || isLineError(err)):
		c.revertsAt = began.Add(c.timer())
	case err == nil && armed:
		c.revertsAt = time.Now().Add(c.timer() - commitMargin)
	case err == nil:
		return errors.New("the device did not say that its timer runs")
	}
	// The engine warns of a trial that nobody confirms, which keep sees to.
	conn.Warnings = slices.DeleteFunc(conn.Warnings, func(warning string) bool { return outcome.OnTrial && strings.Contains(warning, "is a trial") })
	if result.Confirmed = new(false); result.Committed != nil {
		result.Committed = new(false)
	}
	return err
}

// commitMargin allows for the time between a commit and our return from it, and for confirming it.
const commitMargin = 10 * time.Second

func isLineError(err error) bool {
	_, is := errors.AsType[*console.LineError](err)
	return is
}

func (c *change) timer() time.Duration { return (c.Confirm + time.Minute - 1).Truncate(time.Minute) }

// transactional returns the platform with the commands of its configuration session and its timer in place of the usual.
func (c *change) transactional(usual *platform.Platform) *platform.Platform {
	p := *usual
	if session := c.rules.Session; c.undoes() && len(session.Enter) > 0 {
		p.Config.Enter, p.Config.Commit, p.Config.Discard, p.Prompt.Candidate = c.fill(session.Enter...), session.Commit, session.Discard, session.Prompt
	}
	if timed := c.rules.Timed; c.Confirm > 0 && len(timed.Enter) > 0 {
		p.Config.Enter = c.fill(timed.Enter...)
	} else if c.Confirm > 0 {
		p.Config.Commit = c.fill(timed.Commit...)
	}
	return &p
}

func (c *change) fill(commands ...string) []string {
	minutes := int(c.timer().Minutes())
	values := strings.NewReplacer("{name}", c.name, "{minutes}", strconv.Itoa(minutes), "{seconds}", strconv.Itoa(60*minutes),
		"{clock}", fmt.Sprintf("%02d:%02d:00", minutes/60, minutes%60))
	commands = slices.Clone(commands)
	for i, command := range commands {
		commands[i] = values.Replace(command)
	}
	return commands
}

// measure reads the device back and counts what has changed.
func (c *change) measure(ctx context.Context, s *Session, result *Result) error {
	after, err := s.Running(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the configuration back: %w", err)
	}
	before := configtree.Parse(s.conn.Platform, c.before)
	result.setChanged(before.Plan(configtree.Parse(s.conn.Platform, after)).Size())
	return nil
}

// keep makes the change final: it stops the device's timer, and saves.
func (c *change) keep(ctx context.Context, s *Session, result *Result) error {
	if !c.revertsAt.IsZero() {
		if err := c.confirm(ctx, s, result); err != nil {
			return fmt.Errorf("not confirmed, so the device reverts by itself within %s of the change: %w", c.timer(), err)
		}
		if err := c.measure(ctx, s, result); err != nil {
			return err
		}
	}
	c.forget(ctx, s)
	if !c.Save {
		return nil
	}
	return s.save(ctx, c.Changes, result)
}

// confirm proves with a new connection that the device can still be reached, and only then stops its timer.
func (c *change) confirm(ctx context.Context, s *Session, result *Result) error {
	reaching, cancel := context.WithDeadlineCause(ctx, c.revertsAt, errors.New("its time ran out"))
	defer cancel()
	if err := s.reconnect(reaching); err != nil {
		return fmt.Errorf("a new connection failed: %w", err)
	}
	conn, err := s.readyFor(reaching, c.Changes)
	if err != nil {
		return err
	}
	commands := c.fill(c.rules.Timed.Confirm...)
	err = s.audited("device_push", commands, func() error {
		if !c.rules.Timed.InConfig {
			return s.runAll(ctx, commands...)
		}
		steps, err := console.Script(conn.Platform, commands)
		if err == nil {
			_, err = conn.Push(ctx, steps, false, func(int) {})
		}
		return err
	})
	if err == nil {
		if result.Confirmed = new(true); result.Committed != nil {
			result.Committed = new(true)
		}
	}
	return err
}

// runAll runs commands that do their work in silence, or with words that are no refusal.
func (s *Session) runAll(ctx context.Context, commands ...string) error {
	for _, command := range commands {
		conn, err := s.ready(ctx, true)
		if err != nil {
			return err
		}
		output, err := conn.Run(ctx, command)
		if err == nil && (conn.Platform.Refusals.Match(output) || strings.HasPrefix(strings.TrimSpace(output), "%")) {
			err = fmt.Errorf("the device answered %q", strings.TrimSpace(output))
		}
		if err != nil {
			return fmt.Errorf("%q: %w", command, s.failed(err))
		}
	}
	return nil
}

func (c *change) forget(ctx context.Context, s *Session) {
	if !c.checkpointed {
		return
	}
	if err := s.runAll(ctx, c.fill(c.rules.Forget)...); err != nil {
		s.notes = append(s.notes, fmt.Sprintf("the checkpoint %s is still on the device: %v", c.name, err))
	}
	c.checkpointed = false
}

// abandon deals with a change that failed for cause, which it returns: it undoes it if that was asked for.
func (c *change) abandon(ctx context.Context, s *Session, result *Result, cause error) error {
	// A device is not left half changed because the user lost patience.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoTimeouts*s.options.Timeout)
	defer cancel()
	_ = s.failed(cause)
	if !c.sent || !c.undoes() {
		if c.sent && result.Changed == nil && !console.Uncertain(cause) {
			_ = c.measure(ctx, s, result) // without it Changed stays unknown
		}
		return cause
	}
	var undone Result
	err := c.undo(ctx, s, &undone)
	if result.RolledBack, result.Changed, result.ChangedLines = new(err == nil), nil, 0; err != nil {
		if undone.Differs != nil {
			result.Output, result.Differs, result.Changed = undone.Output, undone.Differs, undone.Differs
		}
		if !c.revertsAt.IsZero() {
			err = fmt.Errorf("%w; its own timer still runs, and reverts it within %s of the change", err, c.timer())
		}
		// The line that failed is still the cause's, so this one is only quoted.
		return fmt.Errorf("%w\nthe device could NOT be put back as it was: %s", cause, err.Error())
	}
	if result.Applied, result.Changed = new(0), new(false); result.Committed != nil {
		result.Committed = new(false)
	}
	c.forget(ctx, s)
	return cause
}

// undoTimeouts is how many times a command's timeout a whole undo may take.
const undoTimeouts = 10

// undo uses the device's own way back first. Whatever that leaves is seen on reading back, and planned for.
func (c *change) undo(ctx context.Context, s *Session, undone *Result) error {
	var own []string
	if !c.revertsAt.IsZero() {
		own = c.fill(c.rules.Timed.Revert...)
	} else if c.checkpointed {
		own = c.fill(c.rules.Rollback)
	}
	if len(own) > 0 {
		if err := s.audited("device_restore", own, func() error { return s.runAll(ctx, own...) }); err != nil {
			s.notes = append(s.notes, err.Error())
		}
	}
	changes := c.Changes
	changes.Save = false
	return restoration{Session: s, options: RestoreOptions{Changes: changes, Force: true}, saved: c.before, result: undone, lineByLine: true}.run(ctx)
}
