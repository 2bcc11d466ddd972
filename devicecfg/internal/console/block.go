package console

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// enterBlock enters a typed line that opens a block, then the block's lines, which get no prompt.
func (c *Conn) enterBlock(ctx context.Context, opening *echo, body []string) (*answer, error) {
	a := c.expect(opening, nil)
	outside := c.prompt
	if err := c.endBlockLine(ctx, a, settleWait); err != nil {
		return a, err
	}
	if prompt, _ := a.promptIn(c.screen.last()); prompt == outside {
		c.running = false
		return a, reject(append(a.lines, "(it did not open a block of text)"))
	}
	// What the device says to introduce a block is free text; what it says inside one is judged.
	said := slices.DeleteFunc(a.lines, func(line string) bool { return !c.Platform.Errors.Match(line) })
	objections := a.objections
	for i, line := range body {
		typed, err := c.typeLine(ctx, line, true)
		if err == nil && typed.prompt == outside {
			c.running = false
			err = c.erase(ctx, typed)
			if err == nil {
				err = reject(append(typed.stray, "(the block ended early)"))
			}
		}
		if err != nil {
			return a, &uncertainError{fmt.Errorf("at line %d of its block: %w", i+2, err)}
		}
		said = append(said, typed.stray...)
		if i == len(body)-1 {
			a, err = c.enter(ctx, typed, nil)
			a.lines, a.objections = append(said, a.lines...), append(objections, a.objections...)
			return a, err
		}
		a = c.expect(typed, nil)
		if err := c.endBlockLine(ctx, a, 0); err != nil {
			return a, err
		}
		said, objections = append(said, a.lines...), append(objections, a.objections...)
	}
	return a, nil
}

// endBlockLine presses Enter, waits for the line to end and then for rest of silence.
func (c *Conn) endBlockLine(ctx context.Context, a *answer, rest time.Duration) error {
	if err := c.send(ctx, c.Platform.Keys.Enter); err != nil {
		return &uncertainError{err}
	}
	for time.Since(a.started) < c.options.Timeout {
		wait := c.options.Timeout
		if a.typed == nil {
			wait = rest
		}
		got, err := c.receive(ctx, wait, a.watch)
		switch {
		case err != nil:
			return &uncertainError{err}
		case a.garbled != "":
			return &uncertainError{fmt.Errorf("a line of its block had become %q when it was entered: %w", strings.TrimSpace(a.garbled), errShared)}
		case !got && a.typed == nil:
			return nil
		}
	}
	return &uncertainError{fmt.Errorf("the device stopped taking its block of text; %s", c.lastSeen())}
}
