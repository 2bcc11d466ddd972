package console

import (
	"context"
	"time"
)

const (
	// ackDelay is how long a half-delivered answer may stall before a NUL is sent to release the rest.
	ackDelay = 500 * time.Microsecond
	// A busy device answers a NUL with only its echo. Then they go at a quarter of the rate, and end after maxFutileNULs.
	maxFutileNULs = 40
	// An echo slower than slowEcho in spite of NULs comes from a guest that is short of processor time.
	// They would only add to its work, so the next restLines lines go without.
	slowEcho  = 50 * time.Millisecond
	restLines = 6
)

// hurry is receive for an answer that is known to be incomplete.
func (c *Conn) hurry(ctx context.Context, wait time.Duration, watch func(string, ending)) (bool, error) {
	if !c.options.DelayedACK || !c.Platform.Keys.IgnoresNUL || c.futileNULs > maxFutileNULs || c.plainLines > 0 {
		return c.receive(ctx, wait, watch)
	}
	deadline := time.Now().Add(wait)
	for range maxFutileNULs {
		if !c.link.heard() {
			// The byte that the rest is held behind may be a CR, which is no text.
			text, err := c.link.read(ctx, time.Until(deadline), true)
			if got := c.show(text, watch); got || err != nil || !c.link.heard() {
				return got, err
			}
		}
		if got, err := c.receive(ctx, min(ackDelay<<min(c.futileNULs, 2), time.Until(deadline)), watch); got || err != nil {
			return got, err
		}
		if tail := c.screen.last(); c.Platform.IsQuestion(tail) || c.Platform.IsPager(tail) {
			break
		}
		c.nudged = true
		if err := c.send(ctx, "\x00"); err != nil {
			return false, err
		}
	}
	return c.receive(ctx, time.Until(deadline), watch)
}

// timeEcho decides, from how long an echo took, whether NULs are worth sending.
func (c *Conn) timeEcho(started time.Time) {
	if c.plainLines > 0 {
		c.plainLines--
	} else if time.Since(started) > slowEcho {
		c.plainLines = restLines
	}
}
