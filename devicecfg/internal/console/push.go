package console

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Outcome is what a push did, whether or not it failed.
type Outcome struct {
	// Applied counts the lines that the device accepted and still holds.
	Applied int
	// Candidate is set where lines take effect only once Committed.
	Candidate, Committed bool
	// OnTrial is set after a commit that the device takes back unless it is confirmed. Committed and Saved are then false.
	OnTrial    bool
	Saved      bool
	Transcript string
}

type push struct {
	*Conn
	outcome    Outcome
	transcript strings.Builder
	// pending answers step, the last that was entered. It is judged again once it is known to be complete.
	pending *answer
	step    Step
	// uncommitted counts the accepted lines that are only in the candidate.
	uncommitted int
	progress    func(line int)
}

// Push enters steps in configuration mode and stops at the first that fails. progress is told each finished line.
func (c *Conn) Push(ctx context.Context, steps []Step, save bool, progress func(line int)) (Outcome, error) {
	p := &push{Conn: c, progress: progress}
	err := p.sendAll(ctx, steps)
	if err == nil {
		err = p.finish(ctx, save)
	}
	if err != nil {
		p.cleanUp(ctx, err)
	}
	p.outcome.Transcript = strings.TrimRight(p.transcript.String(), "\n")
	return p.outcome, err
}

func (p *push) sendAll(ctx context.Context, steps []Step) error {
	if slices.ContainsFunc(steps, func(step Step) bool { return len(step.Text) > narrowWidth }) {
		if err := p.setTerminal(ctx, p.Platform.Widen); err != nil {
			return err
		}
	}
	if err := p.enterConfig(ctx); err != nil {
		return err
	}
	for _, step := range steps {
		if err := p.sendStep(ctx, step); err != nil {
			return err
		}
	}
	return p.settle(ctx)
}

// finish commits, saves and leaves, in the order that the platform needs.
func (p *push) finish(ctx context.Context, save bool) error {
	if err := p.commit(ctx); err != nil {
		return err
	}
	switch {
	case p.outcome.OnTrial:
		p.warn("the commit is a trial, which the device takes back unless it is confirmed; nothing was saved")
	case save && p.Platform.Save.InConfig:
		return inTurn(ctx, p.enterConfig, p.save, p.leaveConfig)
	case save:
		return inTurn(ctx, p.leaveConfig, p.save)
	}
	return p.leaveConfig(ctx)
}

type action func(context.Context) error

// inTurn stops at the first action that fails.
func inTurn(ctx context.Context, actions ...action) error {
	for _, do := range actions {
		if err := do(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (p *push) record(lines ...string) {
	for _, line := range lines {
		if line != "" {
			p.transcript.WriteString(line + "\n")
		}
	}
}

// runAll runs the platform's own commands and returns their output.
func (p *push) runAll(ctx context.Context, commands ...string) (string, error) {
	var all []string
	for _, command := range commands {
		prompt := p.prompt.text
		output, err := p.Run(ctx, command, slices.Concat(p.Platform.Config.Answers, p.Platform.Save.Answers)...)
		p.record(prompt+command, output)
		if all = append(all, output); err != nil {
			return "", fmt.Errorf("%q: %w", command, err)
		}
	}
	return strings.TrimSpace(strings.Join(all, "\n")), nil
}

// ownAction returns what to do for a line that is one of the push's own steps, which brings that step's checks.
func (p *push) ownAction(step Step) action {
	config, line := p.Platform.Config, step.Text
	switch {
	case config.Enters.Match(line) || len(config.Enters) == 0 && slices.Contains(p.enterCommands(), line):
		return p.enterConfig
	case p.outcome.Candidate && (config.Commits.Match(line) || config.Trials.Match(line) || p.outcome.OnTrial && config.Confirms.Match(line)):
		return func(ctx context.Context) error { return p.commitWith(ctx, line) }
	case config.Leaves.Match(line):
		return func(ctx context.Context) error { return inTurn(ctx, p.commit, p.leaveConfig) }
	case p.Platform.Save.Saves.Match(line):
		return func(ctx context.Context) error { return p.saveAmongLines(ctx, line) }
	case p.prompt.mode < configMode && p.Platform.Logouts.Match(line):
		return func(context.Context) error {
			p.note("line %d %q was not sent: outside configuration mode it would end the session", step.Number, line)
			return nil
		}
	}
	return nil
}

// sendStep enters one step, after making sure of the one before it.
func (p *push) sendStep(ctx context.Context, step Step) error {
	if do := p.ownAction(step); do != nil {
		if err := p.settle(ctx); err != nil {
			return err
		}
		if err := do(ctx); err != nil {
			return step.failed(err)
		}
		p.outcome.Applied++
		p.progress(step.Number)
		return nil
	}
	typed, err := p.typeLine(ctx, step.Text, false)
	if earlier := p.conclude(typed.stray, err == nil); earlier != nil {
		return errors.Join(earlier, p.erase(ctx))
	}
	if err == nil && typed.Prompt != "" && typed.Prompt != p.prompt.text {
		err = errors.Join(fmt.Errorf("it was not entered: the prompt changed from %q to %q by itself: %w", p.Prompt(), typed.Prompt, errShared), p.erase(ctx))
	}
	if err == nil {
		err = p.enterStep(ctx, step)
	}
	if err != nil {
		return step.failed(err)
	}
	if p.Platform.Status != "" || p.pending.verdict() != nil {
		return p.settle(ctx)
	}
	return nil
}

func (p *push) enterStep(ctx context.Context, step Step) (err error) {
	a, prompt := &answer{}, p.prompt.text
	if len(step.Body) > 0 {
		err = p.enterBlock(ctx, a, step.Body)
	} else {
		err = p.enter(ctx, a)
	}
	if err == nil {
		err = a.read(ctx)
	}
	if p.record(strings.Join(append([]string{prompt + step.Text}, step.Body...), "\n"), a.text()); err == nil {
		p.pending, p.step = a, step
	}
	return p.cancelQuestion(ctx, err)
}

// settle makes the pending answer final.
func (p *push) settle(ctx context.Context) error {
	a := p.pending
	if a == nil {
		return nil
	}
	read := a.text()
	err := a.confirm(ctx)
	p.record(strings.TrimLeft(strings.TrimPrefix(a.text(), read), "\n"))
	if err == nil {
		err = p.ExitStatus(ctx, a.text())
	}
	if err != nil && a.verdict() == nil && !p.step.Optional {
		return p.step.failed(p.cancelQuestion(ctx, err))
	}
	return p.conclude(nil, true)
}

// conclude judges the pending answer, together with any text that turned up after its prompt.
func (p *push) conclude(late []string, confirmed bool) error {
	a := p.pending
	p.record(late...)
	for _, line := range late {
		if _, rest, prompted := p.splitPrompt(line); prompted && !blank(rest) {
			err := uncertainf("stopped at %q: %w", line, errShared)
			if a != nil {
				err = p.step.failed(err)
			}
			return err
		}
		if a != nil {
			a.add(line)
		}
	}
	if p.pending = nil; a == nil {
		return nil
	}
	switch err := a.verdict(); {
	case err != nil && p.step.Optional:
		p.note("%q was refused", p.step.Text)
	case err != nil:
		return p.step.failed(err)
	case p.outcome.Candidate && confirmed && !p.inConfig() && p.uncommitted > 0:
		return p.step.failed(errors.New("it left configuration mode before the changes were committed"))
	case p.outcome.Candidate && p.inConfig():
		p.uncommitted += 1 + len(p.step.Body)
		p.outcome.Committed = false
		fallthrough
	default:
		p.outcome.Applied += 1 + len(p.step.Body)
		p.outcome.Saved = false
	}
	p.progress(p.step.Number + len(p.step.Body))
	return nil
}

// cleanUp discards the candidate and leaves configuration mode after a failure, if the console is ours and at a prompt.
func (p *push) cleanUp(ctx context.Context, cause error) {
	p.outcome.Applied -= p.uncommitted
	if p.busy() || errors.Is(cause, ErrLinkLost) || errors.Is(cause, errShared) {
		if p.uncommitted > 0 {
			p.note("%d lines are in the device's candidate configuration and may not be committed", p.uncommitted)
		}
		return
	}
	actions := []action{func(ctx context.Context) error { return p.leave(ctx, p.discardCommands(), p.findRefusal) }}
	if ctx.Err() != nil {
		actions = slices.Insert(actions, 0, p.erase)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	if err := inTurn(ctx, actions...); err != nil {
		p.note("the console may still be in configuration mode: %v", err)
	} else if p.uncommitted > 0 {
		p.note("discarded the %d lines that were not committed", p.uncommitted)
	}
}
