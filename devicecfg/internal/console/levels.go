package console

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// maxModeDepth bounds how many levels or nested modes are passed one by one.
const maxModeDepth = 8

// Prepare leaves any mode that the console was found in and raises the privilege level.
// Unless privilege is required, failing to raise it is only noted.
func (c *Conn) Prepare(ctx context.Context, privilegeRequired bool) error {
	if c.Platform.Unjudged != "" {
		c.warn("%s", c.Platform.Unjudged)
	}
	if err := c.leaveFoundMode(ctx); err != nil {
		return err
	}
	// Each failed attempt may count against the user, so one that is not needed is made once.
	const triedInVain = "\x00escalate"
	if privilegeRequired || !c.done[triedInVain] {
		err := c.escalate(ctx)
		if err != nil && (privilegeRequired || !errors.Is(err, ErrLogin)) {
			return err
		}
		if c.done[triedInVain] = err != nil; err != nil {
			c.note("stayed unprivileged: %v", err)
		}
	}
	return c.setTerminal(ctx, c.Platform.Setup)
}

func (c *Conn) leaveFoundMode(ctx context.Context) error {
	found := c.Prompt()
	if len(c.leaveCommands()) == 0 {
		return nil
	}
	switch err := (&push{Conn: c}).abandon(ctx); {
	case err == nil:
		c.note("the console was in configuration mode (%s); left it without committing anything", found)
	case !Uncertain(err) && ctx.Err() == nil && c.Prompt() == found && c.inConfig() && strings.Contains(found, "(") && !holdsAny(found, "conf"):
		// There is nothing to leave: the brackets are part of the name.
		c.namedLikeMode, c.prompt.mode = c.prompt.text, execMode
	default:
		return fmt.Errorf("the console was left in configuration mode (%s) and cannot be taken out of it: %w", found, err)
	}
	return nil
}

// escalate climbs to the level at which commands are run.
func (c *Conn) escalate(ctx context.Context) error {
	for range maxModeDepth {
		from := c.prompt.level
		next, _ := c.levels.Toward(from)
		if c.prompt.mode != unprivilegedMode || next.Escalate == "" {
			break
		}
		a := &answer{}
		if next.EscalateAuth {
			a.secretPrompt = &next.EscalatePrompt
		}
		output, err := c.run(ctx, next.Escalate, a)
		switch {
		case err != nil && !Rejected(err):
			return err
		case c.prompt.level.Name != from.Name:
		case c.options.Login.Enable == "":
			return fmt.Errorf("%w: %s needs an enable secret; give one (%s)", ErrLogin, next.Escalate, output)
		default:
			return fmt.Errorf("%w: the device refused the enable secret (%s)", ErrLogin, output)
		}
	}
	return nil
}

// setTerminal runs each command once per login. One that is refused costs only convenience.
func (c *Conn) setTerminal(ctx context.Context, commands []string) error {
	for _, command := range commands {
		if c.done[command] {
			continue
		}
		if _, err := c.Run(ctx, command); Rejected(err) {
			c.note("%q was refused; carried on without it", command)
		} else if err != nil {
			return err
		}
		c.done[command] = true
	}
	return nil
}

// enterCommands lead to configuration mode, if the platform has one.
func (c *Conn) enterCommands() []string {
	if level, _ := c.levels.Named(platform.ConfigLevel); len(c.Platform.Config.Enter) == 0 && c.levels.Configures(level) && level.Escalate != "" {
		return []string{level.Escalate}
	}
	return c.Platform.Config.Enter
}

// leaveCommands lead out of the present mode. There are none at the level at which commands are run, or below it.
func (c *Conn) leaveCommands() []string {
	switch leave, level := c.Platform.Config.Leave, c.prompt.level; {
	case c.inConfig() && len(leave) > 0:
		return leave
	case c.prompt.mode >= configMode && level.Name != c.levels.Default.Name && level.Deescalate != "":
		return []string{level.Deescalate}
	}
	return nil
}

func (p *push) enterConfig(ctx context.Context) error { return p.enterWith(ctx, p.enterCommands()...) }

func (p *push) enterWith(ctx context.Context, commands ...string) error {
	if len(commands) == 0 || p.inConfig() {
		return nil
	}
	if err := p.leaveConfig(ctx); err != nil {
		return err
	}
	output, err := p.runAll(ctx, commands...)
	if err == nil && !p.inConfig() {
		err = fmt.Errorf("the device answered %q", output)
	}
	if err != nil {
		return fmt.Errorf("cannot enter configuration mode: %w", err)
	}
	p.outcome.Candidate = p.promptIs(p.Platform.Prompt.Candidate)
	return nil
}

func (p *push) leaveConfig(ctx context.Context) error {
	// Without a commit, some sections are applied only as they are left, so the answer counts like a line's.
	check := p.judge
	if p.outcome.Candidate {
		check = p.findRefusal
	}
	err := p.leave(ctx, nil, check)
	if err == nil {
		p.deferred = 0
	}
	return err
}

// leave goes back to the level at which commands are run. first comes before each step, and not every mode need know it.
func (p *push) leave(ctx context.Context, first []string, check func(answer string) error) error {
	for range maxModeDepth {
		for i, command := range slices.Concat(first, p.leaveCommands()) {
			if len(p.leaveCommands()) == 0 {
				return nil
			}
			output, err := p.runAll(ctx, command)
			if err == nil {
				err = check(output)
			}
			if err != nil && (i >= len(first) || !Rejected(err)) {
				return fmt.Errorf("leaving configuration mode: %w", err)
			}
		}
	}
	if len(p.leaveCommands()) > 0 {
		return fmt.Errorf("the prompt is still %q after leaving configuration mode", p.Prompt())
	}
	return nil
}

// discardCommands drop what the present mode has not applied yet.
func (p *push) discardCommands() []string {
	if config := p.Platform.Config; p.inConfig() && (len(config.Commit) == 0 || p.promptIs(p.Platform.Prompt.Candidate)) {
		return config.Discard
	}
	if p.prompt.level.Abandon != "" {
		return []string{p.prompt.level.Abandon}
	}
	return nil
}

// abandon leaves a mode that someone else entered.
func (p *push) abandon(ctx context.Context) error {
	if commands := p.Platform.Config.Abandon; len(commands) > 0 && p.inConfig() {
		return p.leave(ctx, commands, p.findRefusal)
	}
	return p.leave(ctx, p.discardCommands(), p.findRefusal)
}
