package console

import (
	"bytes"
	"context"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/terminal"
)

// transport carries keys to a device and its text back, in which '\b' deletes a character of the unfinished line.
type transport interface {
	// read returns once the device has been heard, perhaps with no text, or wait has passed.
	// incomplete says that more is certain to come.
	read(ctx context.Context, wait time.Duration, incomplete bool) (text []byte, heard bool, err error)
	Write(ctx context.Context, keys string) error
}

type sessionTransport struct {
	*terminal.Session
	follower *terminal.Follower
}

func (t sessionTransport) read(ctx context.Context, wait time.Duration, _ bool) ([]byte, bool, error) {
	return t.follower.ReadWithin(ctx, wait)
}

const (
	// A busy device answers a NUL with only its echo. Then they go at a quarter of the rate, and end after maxFutileNULs.
	maxFutileNULs = 40
	// NULs would only add to the work of a slow guest, so it gets restLines lines without.
	restLines = 6
	// echoedNUL is how a terminal that is between two prompts shows one.
	echoedNUL = "^@"
)

// delayedACKTransport is for QEMU, which holds back the rest of an answer until TCP has acknowledged its start.
// A NUL carries that acknowledgement 40 ms sooner.
type delayedACKTransport struct {
	transport
	// ignoresNUL reports whether the device would ignore one now.
	ignoresNUL func() bool
	// heard is set if the device has sent anything since the last key, and sentNUL if one may have gone since the last Enter.
	heard, sentNUL  bool
	futile, resting int
	typedAt         time.Time
}

func (t *delayedACKTransport) Write(ctx context.Context, keys string) error {
	entered := keys == "\r" || keys == "\n"
	switch {
	case strings.Contains(keys, echoedNUL):
		t.sentNUL, t.resting = false, restLines
	case entered && t.resting > 0:
		t.resting--
	case entered && time.Since(t.typedAt) > slowEcho:
		t.resting = restLines
	}
	t.heard, t.sentNUL, t.typedAt = false, t.sentNUL && !entered, time.Now()
	return t.transport.Write(ctx, keys)
}

func (t *delayedACKTransport) read(ctx context.Context, wait time.Duration, incomplete bool) ([]byte, bool, error) {
	incomplete = incomplete && t.resting == 0
	t.sentNUL = t.sentNUL || incomplete
	if stall := ackWait << min(t.futile, 2); incomplete && t.heard && t.futile <= maxFutileNULs && stall < wait {
		if text, heard, err := t.readText(ctx, stall); heard || err != nil {
			return text, heard, err
		}
		if wait -= stall; t.ignoresNUL() {
			t.heard = false
			if err := t.transport.Write(ctx, "\x00"); err != nil {
				return nil, false, err
			}
		}
	}
	return t.readText(ctx, wait)
}

func (t *delayedACKTransport) readText(ctx context.Context, wait time.Duration) ([]byte, bool, error) {
	text, heard, err := t.transport.read(ctx, wait, false)
	if t.heard = t.heard || heard; t.sentNUL && err == nil && bytes.HasSuffix(text, []byte(echoedNUL[:1])) {
		rest, _, _ := t.transport.read(ctx, 10*ackWait, false) // an error comes again at the next read
		text = append(text, rest...)
	}
	if t.sentNUL && heard {
		text = bytes.ReplaceAll(text, []byte(echoedNUL), nil)
		t.futile++
	}
	if len(text) > 0 {
		t.futile = 0
	}
	return text, heard, err
}
