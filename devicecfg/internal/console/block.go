package console

import (
	"context"
	"slices"
	"strings"
	"time"
)

// enterBlock enters a typed line that opens a block, then the block's lines, which get no prompt.
func (c *Conn) enterBlock(ctx context.Context, a *answer, body []string) error {
	outside := c.prompt.text
	if err := c.endBlockLine(ctx, a, settleWait); err != nil {
		return err
	}
	if c.barePrompt(c.screen.last()) == outside {
		c.state = idle
		return reject(a.text() + "\n(it did not open a block of text)")
	}
	// What the device says to introduce a block is free text; what it says inside one is judged.
	if !slices.ContainsFunc(strings.Split(a.text(), "\n"), c.Platform.Errors.Match) {
		a.output = nil
	}
	for i, line := range body {
		typed, err := c.typeLine(ctx, line, true)
		if err == nil && typed.Prompt == outside {
			if err = c.erase(ctx); err == nil {
				err = reject(strings.Join(typed.stray, "\n") + "\n(the block ended early)")
			}
		} else if err != nil {
			c.state = running // the block is still open
		}
		if err != nil {
			return uncertainf("at line %d of its block: %w", i+2, err)
		}
		for _, said := range typed.stray {
			a.add(said)
		}
		if i < len(body)-1 {
			if err := c.endBlockLine(ctx, a, 0); err != nil {
				return err
			}
		}
	}
	return c.enter(ctx, a)
}

// endBlockLine presses Enter, waits for the line to end and then for rest of silence.
func (c *Conn) endBlockLine(ctx context.Context, a *answer, rest time.Duration) error {
	if err := c.enter(ctx, a); err != nil {
		return err
	}
	for time.Since(a.started) < c.options.Timeout {
		wait := c.options.Timeout
		if c.state == running {
			wait = rest
		}
		got, err := c.receive(ctx, wait, false)
		switch {
		case err != nil:
			return uncertainError{err}
		case a.garbled != "":
			return uncertainf("a line of its block had become %q when it was entered: %w", strings.TrimSpace(a.garbled), errShared)
		case !got && c.state == running:
			return nil
		}
	}
	return uncertainf("the device stopped taking its block of text; %s", c.lastSeen())
}
