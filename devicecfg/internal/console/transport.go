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
	// heard is set if the device has sent anything since the last key.
	heard bool
	// mayEcho is set while the echo of a NUL can be among the text, and caret while one may have arrived by half.
	mayEcho, caret bool
	// typedCaret is set for a line that holds one itself, and so goes without NULs.
	typedCaret, entered bool
	futile, resting     int
	typedAt             time.Time
}

func (t *delayedACKTransport) Write(ctx context.Context, keys string) error {
	t.typedCaret = t.typedCaret && !t.entered || strings.Contains(keys, echoedNUL[:1])
	switch t.entered = keys == "\r" || keys == "\n"; {
	case t.entered && t.resting > 0:
		t.resting--
	case t.entered && time.Since(t.typedAt) > slowEcho:
		t.resting = restLines
	}
	t.heard, t.mayEcho, t.typedAt = false, false, time.Now()
	return t.transport.Write(ctx, keys)
}

func (t *delayedACKTransport) read(ctx context.Context, wait time.Duration, incomplete bool) ([]byte, bool, error) {
	incomplete = incomplete && !t.typedCaret
	t.mayEcho = t.mayEcho || incomplete
	if stall := ackWait << min(t.futile, 2); incomplete && t.heard && t.resting == 0 && t.futile <= maxFutileNULs && stall < wait {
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

// readText takes the echoes of NULs out of the text.
func (t *delayedACKTransport) readText(ctx context.Context, wait time.Duration) ([]byte, bool, error) {
	text, heard, err := t.transport.read(ctx, wait, false)
	if !heard {
		return text, heard, err
	}
	if t.mayEcho || t.caret {
		if t.caret {
			text = append([]byte(echoedNUL[:1]), text...)
		}
		text, t.caret = bytes.CutSuffix(bytes.ReplaceAll(text, []byte(echoedNUL), nil), []byte(echoedNUL[:1]))
	}
	if t.heard, t.futile = true, t.futile+1; len(text) > 0 {
		t.futile = 0
	}
	return text, heard, err
}
