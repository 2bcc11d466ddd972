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
	conn       *Conn
	outcome    Outcome
	transcript strings.Builder
	// pending is the last step entered. Its answer is judged again once it is known to be complete.
	pending *answer
	step    Step
	// uncommitted counts the accepted lines that are only in the candidate.
	uncommitted int
	progress    func(line int)
}

// Push enters steps in configuration mode and stops at the first that fails. progress is told each finished line.
func (c *Conn) Push(ctx context.Context, steps []Step, save bool, progress func(line int)) (Outcome, error) {
	p := &push{conn: c, progress: progress}
	err := p.run(ctx, steps, save)
	if err != nil {
		p.cleanUp(ctx, err)
	}
	p.outcome.Transcript = strings.TrimRight(p.transcript.String(), "\n")
	return p.outcome, err
}

func (p *push) run(ctx context.Context, steps []Step, save bool) error {
	c, kind := p.conn, p.conn.Platform
	if slices.ContainsFunc(steps, func(step Step) bool { return len(step.Text) > narrowWidth }) {
		if err := c.setTerminal(ctx, kind.Widen); err != nil {
			return err
		}
	}
	if err := p.enterConfig(ctx); err != nil {
		return err
	}
	for _, step := range steps {
		if err := p.send(ctx, step); err != nil {
			return err
		}
	}
	if err := p.settle(ctx); err != nil {
		return err
	}
	if err := p.commit(ctx); err != nil {
		return err
	}
	if p.outcome.OnTrial {
		c.Warnings = append(c.Warnings, "the commit is a trial, which the device takes back unless it is confirmed; nothing was saved")
		save = false
	}
	if save && kind.Save.InConfig {
		if err := p.enterConfig(ctx); err != nil {
			return err
		}
		if err := p.save(ctx); err != nil {
			return err
		}
	}
	if err := p.leaveConfig(ctx); err != nil {
		return err
	}
	if save && !kind.Save.InConfig {
		return p.save(ctx)
	}
	return nil
}

func (p *push) record(prompt, command, output string) {
	p.transcript.WriteString(prompt + command + "\n")
	if output != "" {
		p.transcript.WriteString(output + "\n")
	}
}

// runAll runs the platform's own commands and returns their output.
func (p *push) runAll(ctx context.Context, commands []string) (string, error) {
	c := p.conn
	var all []string
	for _, command := range commands {
		prompt := c.prompt
		output, err := c.Run(ctx, command, slices.Concat(c.Platform.Config.Answers, c.Platform.Save.Answers)...)
		p.record(prompt, command, output)
		if all = append(all, output); err != nil {
			return "", fmt.Errorf("%q: %w", command, err)
		}
	}
	return strings.TrimSpace(strings.Join(all, "\n")), nil
}

func (p *push) enterConfig(ctx context.Context) error {
	c := p.conn
	if len(c.Platform.Config.Enter) == 0 || c.inConfig() {
		return nil
	}
	output, err := p.runAll(ctx, c.Platform.Config.Enter)
	if err == nil && !c.inConfig() {
		err = fmt.Errorf("the device answered %q", output)
	}
	if err != nil {
		return fmt.Errorf("cannot enter configuration mode: %w", err)
	}
	p.outcome.Candidate = c.promptIs(c.Platform.Prompt.Candidate)
	return nil
}

// send enters one step, after making sure of the one before it.
func (p *push) send(ctx context.Context, step Step) error {
	c, config := p.conn, p.conn.Platform.Config
	switch {
	case config.Enters.Match(step.Text):
		return p.instead(ctx, step, p.enterConfig)
	case (config.Commits.Match(step.Text) || config.Trials.Match(step.Text) || p.outcome.OnTrial && config.Confirms.Match(step.Text)) && p.outcome.Candidate:
		return p.instead(ctx, step, func(ctx context.Context) error { return p.commitWith(ctx, []string{step.Text}) })
	case config.Leaves.Match(step.Text):
		return p.instead(ctx, step, func(ctx context.Context) error {
			if err := p.commit(ctx); err != nil {
				return err
			}
			return p.leaveConfig(ctx)
		})
	case c.Platform.Save.Saves.Match(step.Text):
		return p.instead(ctx, step, func(ctx context.Context) error { return p.saveAmongLines(ctx, step.Text) })
	case c.Platform.Logouts.Match(step.Text) && !c.inConfig():
		return p.instead(ctx, step, func(context.Context) error {
			c.note("line %d %q was not sent: outside configuration mode it would end the session", step.Number, step.Text)
			return nil
		})
	}
	typed, err := c.typeLine(ctx, step.Text, false)
	if earlier := p.conclude(typed.stray, err == nil); earlier != nil {
		return errors.Join(earlier, c.erase(ctx, typed))
	}
	if err == nil && typed.prompt != "" && typed.prompt != c.prompt {
		err = errors.Join(fmt.Errorf("it was not entered: the prompt changed from %q to %q by itself: %w", c.Prompt(), typed.prompt, errShared), c.erase(ctx, typed))
	}
	if err == nil {
		err = p.enter(ctx, step, typed)
	}
	if err != nil {
		return &LineError{step.Number, step.Text, err}
	}
	if c.Platform.Status != "" || p.verdict() != nil {
		return p.settle(ctx)
	}
	return nil
}

// instead carries out a line that is one of the push's own steps, with that step's checks.
func (p *push) instead(ctx context.Context, step Step, action func(context.Context) error) error {
	if err := p.settle(ctx); err != nil {
		return err
	}
	if err := action(ctx); err != nil {
		return &LineError{step.Number, step.Text, err}
	}
	p.outcome.Applied++
	p.progress(step.Number)
	return nil
}

func (p *push) enter(ctx context.Context, step Step, typed *echo) error {
	c := p.conn
	prompt := c.prompt
	var a *answer
	var err error
	if len(step.Body) > 0 {
		a, err = c.enterBlock(ctx, typed, step.Body)
	} else {
		a, err = c.enter(ctx, typed, nil)
	}
	p.record(prompt, strings.Join(append([]string{step.Text}, step.Body...), "\n"), a.text())
	if err != nil {
		return c.recover(ctx, err)
	}
	p.pending, p.step = a, step
	return nil
}

// settle makes the pending answer final.
func (p *push) settle(ctx context.Context) error {
	if p.pending == nil {
		return nil
	}
	read := len(p.pending.lines)
	err := p.pending.confirm(ctx)
	if late := p.pending.lines[min(read, len(p.pending.lines)):]; len(late) > 0 {
		p.transcript.WriteString(strings.Join(late, "\n") + "\n")
	}
	if err == nil {
		err = p.conn.ExitStatus(ctx, p.pending.text())
	}
	if verdict := p.verdict(); err != nil && verdict == nil && !p.step.Optional {
		return &LineError{p.step.Number, p.step.Text, p.conn.recover(ctx, err)}
	}
	return p.conclude(nil, true)
}

// conclude judges the pending answer, together with any text that turned up after its prompt.
func (p *push) conclude(late []string, confirmed bool) error {
	c := p.conn
	for _, line := range late {
		p.transcript.WriteString(line + "\n")
		if _, rest, prompted := c.splitPrompt(line); prompted && !blank(rest) {
			err := &uncertainError{fmt.Errorf("stopped at %q: %w", line, errShared)}
			if p.pending == nil {
				return err
			}
			return &LineError{p.step.Number, p.step.Text, err}
		}
	}
	if p.pending == nil {
		return nil
	}
	p.pending.lines = append(p.pending.lines, late...)
	err := p.verdict()
	p.pending = nil
	switch {
	case err != nil && p.step.Optional:
		c.note("%q was refused", p.step.Text)
	case err != nil:
		return &LineError{p.step.Number, p.step.Text, err}
	case p.outcome.Candidate && confirmed && !c.inConfig() && p.uncommitted > 0:
		return &LineError{p.step.Number, p.step.Text, errors.New("it left configuration mode before the changes were committed")}
	case p.outcome.Candidate && c.inConfig():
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
