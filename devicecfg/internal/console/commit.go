package console

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// maxConfigDepth bounds how many nested modes are left one by one.
const maxConfigDepth = 8

func (p *push) commit(ctx context.Context) error {
	if !p.outcome.Candidate || p.outcome.Committed || !p.conn.inConfig() {
		return nil
	}
	if p.outcome.OnTrial && p.uncommitted > 0 {
		return errors.New("lines follow a trial commit, and committing them would confirm it; put the trial last")
	} else if p.outcome.OnTrial {
		return nil
	}
	return p.commitWith(ctx, p.conn.Platform.Config.Commit)
}

func (p *push) commitWith(ctx context.Context, commands []string) error {
	kind := p.conn.Platform
	output, err := p.runAll(ctx, commands)
	last := commands[len(commands)-1]
	if err == nil && p.outcome.OnTrial && !kind.Config.Commits.Match(last) {
		err = p.conn.findRefusal(strings.Split(output, "\n"))
	} else if err == nil {
		err = p.checkConfirmed(output, kind.Config.Committed)
	}
	if err == nil {
		p.outcome.OnTrial = kind.Config.Trials.Match(last) || p.outcome.OnTrial && !kind.Config.Confirms.Match(last)
		p.uncommitted, p.outcome.Committed, p.outcome.Saved = 0, !p.outcome.OnTrial, false
		return nil
	}
	if kind.Config.Reason != "" && !Uncertain(err) {
		if reason, failed := p.runAll(ctx, []string{kind.Config.Reason}); failed == nil && reason != "" {
			err = fmt.Errorf("%w\n%s", err, reason)
		}
	}
	return fmt.Errorf("the commit failed: %w", err)
}

// checkConfirmed judges the output of a commit or a save: by its confirmation where the platform
// gives one, and otherwise as that of a configuration line.
func (p *push) checkConfirmed(output string, confirmation platform.Patterns) error {
	lines := strings.Split(output, "\n")
	if len(confirmation) == 0 {
		return p.conn.judge(lines)
	}
	if !confirmation.Match(output) || slices.ContainsFunc(lines, p.conn.Platform.Errors.Match) {
		return reject(append(lines, "(and did not confirm it)"))
	}
	return nil
}

func (p *push) save(ctx context.Context) error {
	if p.conn.Platform.Save.Impossible {
		p.conn.note("nothing was saved: %s has no command for that", p.conn.Platform.Name)
		return nil
	}
	if save := p.conn.Platform.Save; save.Ask != "" {
		setting, err := p.conn.Run(ctx, save.Ask)
		if isRejection(err) {
			p.conn.Warnings = append(p.conn.Warnings, fmt.Sprintf("not known to be saved: %q, which tells whether the device saves by itself, was refused", save.Ask))
			return nil
		}
		if err != nil || !save.Manual.Match(setting) {
			p.outcome.Saved = err == nil
			return err
		}
	}
	return p.saveWith(ctx, p.conn.Platform.Save.Commands)
}

func (p *push) saveWith(ctx context.Context, commands []string) error {
	kind := p.conn.Platform
	output, err := p.runAll(ctx, commands)
	if err == nil {
		err = p.checkConfirmed(output, kind.Save.Done)
	}
	if err == nil && len(kind.Save.Done) > 0 {
		// One copy or board can be confirmed and another refused.
		err = p.conn.findRefusal(slices.DeleteFunc(strings.Split(output, "\n"), kind.Remarks.Match))
	}
	if err != nil {
		return fmt.Errorf("the configuration is running but was not saved: %w", err)
	}
	p.outcome.Saved = true
	return nil
}

// saveAmongLines runs the caller's own save command in the mode that it needs.
func (p *push) saveAmongLines(ctx context.Context, command string) error {
	if err := p.commit(ctx); err != nil {
		return err
	}
	if p.outcome.OnTrial {
		return errors.New("it was not sent: the commit before it is a trial; confirm that first")
	}
	if !p.conn.inConfig() || p.conn.Platform.Save.InConfig || strings.HasPrefix(command, "do ") {
		return p.saveWith(ctx, []string{command})
	}
	if err := p.leaveConfig(ctx); err != nil {
		return err
	}
	if err := p.saveWith(ctx, []string{command}); err != nil {
		return err
	}
	return p.enterConfig(ctx)
}

// Save runs a save command outside a push.
func (c *Conn) Save(ctx context.Context, command string) (string, error) {
	p := &push{conn: c}
	err := p.saveWith(ctx, []string{command})
	_, output, _ := strings.Cut(strings.TrimSpace(p.transcript.String()), "\n")
	return output, err
}

func (p *push) leaveConfig(ctx context.Context) error {
	// Without a commit, some sections are applied only as they are left, so the answer counts like a line's.
	check := p.conn.judge
	if p.outcome.Candidate {
		check = p.conn.findRefusal
	}
	return p.leaveWith(ctx, nil, p.conn.Platform.Config.Leave, check)
}

// leaveWith repeats commands until configuration mode is left. Not every level need know those that discard.
func (p *push) leaveWith(ctx context.Context, discard, leave []string, check func(lines []string) error) error {
	c := p.conn
	for range maxConfigDepth {
		for i, command := range slices.Concat(discard, leave) {
			if !c.inConfig() {
				return nil
			}
			output, err := p.runAll(ctx, []string{command})
			if err == nil {
				err = check(strings.Split(output, "\n"))
			}
			if err != nil && (i >= len(discard) || !isRejection(err)) {
				return fmt.Errorf("leaving configuration mode: %w", err)
			}
		}
	}
	if c.inConfig() {
		return fmt.Errorf("the prompt is still %q after leaving configuration mode", c.Prompt())
	}
	return nil
}

func (p *push) discard(ctx context.Context) error {
	config := p.conn.Platform.Config
	if len(config.Commit) > 0 && !p.conn.promptIs(p.conn.Platform.Prompt.Candidate) {
		config.Discard = nil
	}
	return p.leaveWith(ctx, config.Discard, config.Leave, p.conn.findRefusal)
}

func (c *Conn) abandonConfig(ctx context.Context) error {
	p := &push{conn: c}
	if len(c.Platform.Config.Abandon) > 0 {
		return p.leaveWith(ctx, nil, c.Platform.Config.Abandon, c.findRefusal)
	}
	return p.discard(ctx)
}

// cleanUp discards the candidate and leaves configuration mode after a failure, if the console is ours and at a prompt.
func (p *push) cleanUp(ctx context.Context, cause error) {
	c := p.conn
	p.outcome.Applied -= p.uncommitted
	if c.running || errors.Is(cause, ErrLinkLost) || errors.Is(cause, errShared) {
		if p.uncommitted > 0 {
			c.note("%d lines are in the device's candidate configuration and may not be committed", p.uncommitted)
		}
		return
	}
	cancelled := ctx.Err() != nil
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	var err error
	if cancelled {
		err = c.erase(ctx, &echo{})
	}
	if err == nil {
		err = p.discard(ctx)
	}
	switch {
	case err != nil:
		c.note("the console may still be in configuration mode: %v", err)
	case p.uncommitted > 0:
		c.note("discarded the %d lines that were not committed", p.uncommitted)
	}
}
