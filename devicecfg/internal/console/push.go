package console

import (
	"cmp"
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
	// script is the lines entered so far, and harmless the answers after which a line was found in the configuration.
	script   []string
	harmless map[string]bool
	// uncommitted counts the accepted lines that are only in the candidate, and deferred those in a mode that has yet to apply them.
	uncommitted, deferred int
	progress              func(line int)
}

// Push enters steps in configuration mode and stops at the first that fails. progress is told each finished line.
func (c *Conn) Push(ctx context.Context, steps []Step, save bool, progress func(line int)) (Outcome, error) {
	p := &push{Conn: c, progress: progress, harmless: map[string]bool{}}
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
	preamble := p.preamble(steps)
	for i, step := range steps {
		// A mode such as "vlan database" is entered from outside configuration mode, and goes on until the script leaves it.
		if i == preamble && p.prompt.mode == otherMode {
			preamble++
		} else if i == preamble && !p.Platform.Config.Enters.Match(step.Text) {
			if err := inTurn(ctx, p.settle, p.enterConfig); err != nil {
				return err
			}
		}
		if err := p.sendStep(ctx, step, p.ownAction(steps, i)); err != nil {
			return err
		}
	}
	if err := p.settle(ctx); err != nil || len(p.Platform.Config.Repeats) == 0 {
		return err
	}
	return p.findDropped(ctx, steps)
}

// preamble counts the steps that a script means to run before it enters configuration mode.
func (p *push) preamble(steps []Step) int {
	config := p.Platform.Config
	count := slices.IndexFunc(steps, func(step Step) bool { return !p.isEnable(step.Text) && !config.Execs.Match(step.Text) })
	if count < 0 {
		return len(steps)
	}
	if count > 0 {
		return max(count, slices.IndexFunc(steps, func(step Step) bool { return config.Enters.Match(step.Text) }))
	}
	return 0
}

// isEnable reports whether a line is the command that leads to the usual privilege level, perhaps abbreviated.
func (p *push) isEnable(line string) bool {
	return len(line) > 1 && strings.HasPrefix(p.levels.Default.Escalate, strings.TrimSuffix(strings.ToLower(line), " 15"))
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
		if p.record(prompt+command, output); err == nil {
			err = p.ExitStatus(ctx, output)
		}
		if all = append(all, output); err != nil {
			return "", fmt.Errorf("%q: %w", command, err)
		}
	}
	return strings.TrimSpace(strings.Join(all, "\n")), nil
}

// ownAction returns what to do for a line that is one of the push's own steps, which brings that step's checks.
func (p *push) ownAction(steps []Step, i int) action {
	config, step, line := p.Platform.Config, steps[i], steps[i].Text
	switch {
	case p.isEnable(line) && (!p.inConfig() || i+1 < len(steps) && config.Enters.Match(steps[i+1].Text)),
		i > 0 && !p.inConfig() && p.isEnable(steps[i-1].Text) && line == p.options.Login.Enable:
		return p.escalate
	case config.Enters.Match(line) || len(config.Enters) == 0 && slices.Contains(p.enterCommands(), line):
		return func(ctx context.Context) error {
			if err := p.enterConfig(ctx); !Rejected(err) || slices.Contains(p.enterCommands(), line) || p.Platform.Prompt.Candidate != nil {
				return err
			}
			// The script may know this device better.
			return p.enterWith(ctx, line)
		}
	case (p.outcome.Candidate || p.stagesInShell()) && (config.Commits.Match(line) || config.Trials.Match(line) || p.outcome.OnTrial && config.Confirms.Match(line)):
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
func (p *push) sendStep(ctx context.Context, step Step, own action) error {
	if own != nil {
		if err := p.settle(ctx); err != nil {
			return err
		}
		if err := own(ctx); err != nil {
			return step.failed(err)
		}
		p.script = append(p.script, step.Text)
		p.outcome.Applied++
		p.progress(step.Number)
		return nil
	}
	typed, err := p.typeLine(ctx, step.Text, false)
	if earlier := p.takeLate(typed.stray); earlier != nil {
		return errors.Join(earlier, p.erase(ctx))
	}
	if p.pending != nil && p.needsSettling() {
		// The answer before has turned out to be longer, and judging it may need the command line.
		if earlier := cmp.Or(p.erase(ctx), p.conclude(ctx, err == nil)); earlier != nil {
			return earlier
		}
		if err == nil {
			return p.sendStep(ctx, step, nil)
		}
	} else if earlier := p.conclude(ctx, err == nil); earlier != nil {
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
	if p.Platform.Status != "" || p.needsSettling() {
		return p.settle(ctx)
	}
	return nil
}

// needsSettling reports whether the pending answer must be dealt with before another line is typed.
func (p *push) needsSettling() bool {
	sureness, err := p.pending.verdict()
	return sureness == doubtful || err != nil
}

func (p *push) enterStep(ctx context.Context, step Step) (err error) {
	a, prompt := &answer{rules: step.replies}, p.prompt.text
	if len(step.Body) > 0 {
		err = p.enterBlock(ctx, a, step.Body)
	} else {
		err = p.enter(ctx, a)
	}
	if err == nil {
		err = a.read(ctx)
	}
	if p.record(strings.Join(append([]string{prompt + step.Text}, step.Body...), "\n"), a.text()); err == nil {
		p.pending, p.step, p.script = a, step, append(p.script, step.Text)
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
	if sureness, guess := a.verdict(); err != nil && (guess == nil || sureness == doubtful) && !p.step.Optional {
		return p.step.failed(p.cancelQuestion(ctx, err))
	}
	return p.conclude(ctx, true)
}

// takeLate adds to the pending answer the text that turned up after its prompt.
func (p *push) takeLate(late []string) error {
	p.record(late...)
	for _, line := range late {
		if _, rest, prompted := p.splitPrompt(line); prompted && !blank(rest) {
			err := uncertainf("stopped at %q: %w", line, errShared)
			if p.pending != nil {
				err = p.step.failed(err)
			}
			return err
		}
		if p.pending != nil {
			p.pending.add(line)
		}
	}
	return nil
}

// conclude judges the pending answer and counts its line.
func (p *push) conclude(ctx context.Context, confirmed bool) error {
	a := p.pending
	if p.pending = nil; a == nil {
		return nil
	}
	sureness, err := a.verdict()
	if sureness == doubtful && !p.step.Optional {
		err = p.readBack(ctx, a, err)
	} else if sureness == worthNoting {
		p.warnAbout(quotable(a.text()))
	}
	switch {
	case err != nil && p.step.Optional:
		p.note("%q was refused", p.step.Text)
	case err != nil:
		return p.step.failed(err)
	case confirmed && p.uncommitted > 0 && !p.inConfig() && !p.stagesInShell():
		return p.step.failed(errors.New("it left configuration mode before the changes were committed"))
	default:
		p.count(p.step)
	}
	p.progress(p.step.Number + p.step.length() - 1)
	return nil
}

// count notes an accepted step, and what it still waits for.
func (p *push) count(step Step) {
	config := p.Platform.Config
	p.outcome.Applied, p.outcome.Saved = p.outcome.Applied+step.length(), false
	switch {
	case p.outcome.Candidate && p.inConfig(), p.stagesInShell() && (len(config.Staged) == 0 || config.Staged.Match(step.Text)):
		p.uncommitted, p.outcome.Candidate, p.outcome.Committed = p.uncommitted+step.length(), true, false
	case p.promptIs(p.Platform.Prompt.Deferred) && !config.Applies.Match(step.Text):
		p.deferred += step.length()
	default:
		p.deferred = 0
	}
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
	discard := p.discardCommands()
	// Deferred lines are applied after all, if they are still open and their mode is simply left.
	kept := len(discard) == 0 && p.promptIs(p.Platform.Prompt.Deferred)
	actions := []action{func(ctx context.Context) error { return p.leave(ctx, discard, p.findRefusal) }}
	if p.stagesInShell() && p.uncommitted > 0 {
		actions[0] = func(ctx context.Context) error {
			_, err := p.runAll(ctx, p.Platform.Config.Discard...)
			return err
		}
	}
	if ctx.Err() != nil {
		actions = slices.Insert(actions, 0, p.erase)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	deferred := p.deferred
	err := inTurn(ctx, actions...)
	if err != nil || !kept {
		p.outcome.Applied -= deferred
	}
	if err != nil {
		p.note("the console may still be in configuration mode: %v", err)
	} else if p.uncommitted > 0 {
		p.note("discarded the %d lines that were not committed", p.uncommitted)
	}
}
