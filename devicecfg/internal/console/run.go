package console

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// narrowWidth is the longest line that is sure to fit behind a prompt in 80 columns.
const narrowWidth = 50

// Show runs a command whose output is wanted whole. It returns what was read even if it fails.
func (c *Conn) Show(ctx context.Context, command string) (string, error) {
	first := c.Platform.NoPaging
	if len(command) > narrowWidth {
		first = slices.Concat(first, c.Platform.Widen)
	}
	if c.Platform.Status != "" && !c.interactive {
		// Only a second prompt shows that a shell is there to take a Ctrl-C.
		first = slices.Concat(first, []string{""})
	}
	if err := c.setTerminal(ctx, first); err != nil {
		return "", err
	}
	if command == c.Platform.Running.Command && c.Platform.Status == "" {
		return c.readUndisturbed(ctx, command)
	}
	output, err := c.Run(ctx, command)
	if err == nil {
		err = c.findUnanswered(output)
	}
	return output, err
}

// Run enters one command, reads its whole answer and fails if that starts with an error message.
func (c *Conn) Run(ctx context.Context, command string, rules ...platform.Answer) (string, error) {
	return c.run(ctx, command, &answer{rules: rules})
}

// Ping is Run for a ping. One that takes no count is stopped at its first reply, or after wait.
func (c *Conn) Ping(ctx context.Context, command string, wait time.Duration) (string, error) {
	return c.run(ctx, command, &answer{pingWait: wait})
}

func (c *Conn) run(ctx context.Context, command string, a *answer) (string, error) {
	if _, err := c.typeLine(ctx, command, false); err != nil {
		return "", err
	}
	err := c.enter(ctx, a)
	if err == nil {
		err = a.read(ctx)
	}
	if err == nil {
		err = a.confirm(ctx)
	}
	output := a.text()
	if a.output = nil; err == nil {
		return output, a.findError(output)
	}
	output = strings.TrimSpace(output + "\n" + c.screen.last())
	if (errors.Is(err, errTimeout) || ctx.Err() != nil) && c.busy() && (c.interactive || c.Platform.Keys.NoSignals) && c.Platform.OnlyReads(command) {
		// Nothing is lost by interrupting a command of ours that only reads.
		c.state = idle
		err = errors.Join(err, c.send(context.WithoutCancel(ctx), c.Platform.Keys.Break))
	}
	return output, c.cancelQuestion(ctx, err)
}

// cancelQuestion gets back to the prompt, if cause is a question that nobody answered. It returns cause.
func (c *Conn) cancelQuestion(ctx context.Context, cause error) error {
	question, asked := errors.AsType[questionError](cause)
	if !asked {
		return cause
	}
	notes := len(c.Notes)
	c.state = idle
	if err := c.reach(ctx, true); err != nil {
		return uncertainf("the device asked %q, and cancelling that failed: %w", string(question), err)
	}
	c.Notes = c.Notes[:notes]
	return cause
}

// ExitStatus fails if the last command did, on platforms that can tell.
func (c *Conn) ExitStatus(ctx context.Context, output string) error {
	if c.Platform.Status == "" {
		return nil
	}
	status, err := c.Run(ctx, c.Platform.Status)
	if err != nil {
		return uncertainError{err}
	}
	if status = strings.TrimSpace(status); status != "0" && !c.options.Accept.Match(output) {
		return rejectionError(strings.TrimSpace(output + "\n(exit status " + status + ")"))
	}
	return nil
}

// Replies counts the replies in a ping's output. It reports false if the output is not that of a ping that ran.
func Replies(p *platform.Platform, output string) (int, bool) {
	if _, count, found := p.Ping.Received.Find(output); found {
		received, err := strconv.Atoi(count)
		return received, err == nil
	}
	received := 0
	for line := range strings.Lines(output) {
		if p.Ping.Reply.Match(strings.TrimSpace(line)) {
			received++
		}
	}
	return received, received > 0 || p.Ping.Unreachable.Match(output)
}
