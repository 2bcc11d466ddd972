package console

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// stagesInShell reports whether lines wait for a commit although there is no mode for them.
func (p *push) stagesInShell() bool {
	return p.Platform.Status != "" && len(p.Platform.Config.Commit) > 0
}

func (p *push) commit(ctx context.Context) error {
	switch {
	case p.outcome.OnTrial && p.uncommitted > 0:
		return errors.New("lines follow a trial commit, and committing them would confirm it; put the trial last")
	case p.outcome.OnTrial || !p.outcome.Candidate || p.outcome.Committed || !p.inConfig() && !p.stagesInShell():
		return nil
	}
	return p.commitWith(ctx, p.Platform.Config.Commit...)
}

func (p *push) commitWith(ctx context.Context, commands ...string) error {
	config, last := p.Platform.Config, commands[len(commands)-1]
	output, err := p.runAll(ctx, commands...)
	if err == nil && p.outcome.OnTrial && !config.Commits.Match(last) {
		err = p.findRefusal(output)
	} else if err == nil {
		err = p.checkConfirmed(output, config.Committed)
	}
	if err == nil {
		p.outcome.OnTrial = config.Trials.Match(last) || p.outcome.OnTrial && !config.Confirms.Match(last)
		p.uncommitted, p.outcome.Candidate, p.outcome.Committed, p.outcome.Saved = 0, true, !p.outcome.OnTrial, false
		return nil
	}
	if config.Reason != "" && !Uncertain(err) {
		if reason, failed := p.runAll(ctx, config.Reason); failed == nil && reason != "" {
			err = fmt.Errorf("%w\n%s", err, reason)
		}
	}
	return fmt.Errorf("the commit failed: %w", err)
}

// checkConfirmed judges the output of a commit or a save: by its confirmation where the platform
// gives one, and otherwise as that of a configuration line.
func (p *push) checkConfirmed(output string, confirmation platform.Patterns) error {
	switch {
	case len(confirmation) == 0 && p.Platform.Status != "":
		return nil
	case len(confirmation) == 0:
		return p.judge(output)
	}
	if !confirmation.Match(output) || slices.ContainsFunc(strings.Split(output, "\n"), p.Platform.Errors.Match) {
		return reject(output + "\n(and did not confirm it)")
	}
	return nil
}

func (p *push) save(ctx context.Context) error {
	save := p.Platform.Save
	if save.Impossible {
		p.note("nothing was saved: %s has no command for that", p.Platform.Name)
		return nil
	}
	if save.Ask != "" {
		setting, err := p.Run(ctx, save.Ask)
		if Rejected(err) {
			p.warn("not known to be saved: %q, which tells whether the device saves by itself, was refused", save.Ask)
			return nil
		}
		if err != nil || !save.Manual.Match(setting) {
			p.outcome.Saved = err == nil
			return err
		}
	}
	return p.saveWith(ctx, save.Commands...)
}

func (p *push) saveWith(ctx context.Context, commands ...string) error {
	done := p.Platform.Save.Done
	output, err := p.runAll(ctx, commands...)
	if err == nil {
		err = p.checkConfirmed(output, done)
	}
	if err == nil && len(done) > 0 {
		// One copy or board can be confirmed and another refused.
		err = p.findRefusal(strings.Join(slices.DeleteFunc(strings.Split(output, "\n"), p.Platform.Remarks.Match), "\n"))
	}
	if err != nil {
		return fmt.Errorf("the configuration is running but was not saved: %w", err)
	}
	p.outcome.Saved = true
	return nil
}

// saveAmongLines runs the caller's own save command in the mode that it needs.
func (p *push) saveAmongLines(ctx context.Context, command string) error {
	save := func(ctx context.Context) error { return p.saveWith(ctx, command) }
	switch err := p.commit(ctx); {
	case err != nil:
		return err
	case p.outcome.OnTrial:
		return errors.New("it was not sent: the commit before it is a trial; confirm that first")
	case !p.inConfig() || p.Platform.Save.InConfig || strings.HasPrefix(command, "do "):
		return save(ctx)
	}
	return inTurn(ctx, p.leaveConfig, save, p.enterConfig)
}

// Save runs a save command outside a push.
func (c *Conn) Save(ctx context.Context, command string) (string, error) {
	p := &push{Conn: c}
	err := p.saveWith(ctx, command)
	_, output, _ := strings.Cut(strings.TrimSpace(p.transcript.String()), "\n")
	return output, err
}
