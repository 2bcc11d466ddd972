package devicecfg

import (
	"cmp"
	"context"
	"errors"
	"net"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
)

const (
	// DefaultWaitTimeout is how long Wait gives a device to boot.
	DefaultWaitTimeout = 5 * time.Minute
	// redialPause separates attempts on a port that is not open yet, which announces nothing when it is.
	redialPause = 500 * time.Millisecond
)

// Wait returns when each device answers at a prompt, which becomes its Output, or fails with what it last printed.
// A login prompt counts if the target has no credentials. Timeout defaults to DefaultWaitTimeout.
func (p *Pool) Wait(ctx context.Context, targets []Target, options Batch) ([]Result, error) {
	targets, err := distinct(targets)
	if err == nil {
		err = options.check(targets)
	}
	if err != nil {
		return nil, err
	}
	return options.run(ctx, targets, func(ctx context.Context, device int, result *Result) error {
		return p.wait(ctx, targets[device], cmp.Or(options.Timeout, DefaultWaitTimeout), result)
	}), nil
}

func (p *Pool) wait(ctx context.Context, target Target, timeout time.Duration, result *Result) error {
	for deadline := time.Now().Add(timeout); ; timeout = time.Until(deadline).Round(time.Millisecond) {
		err := p.atPrompt(ctx, target, console.Options{Timeout: timeout, Patient: true}, result, func(conn *console.Conn) error {
			// A terminal echoes by itself, so only a new prompt shows that the command line is running.
			_, err := conn.Run(ctx, "")
			result.Output = conn.Prompt()
			return err
		})
		if errors.Is(err, console.ErrNoCredentials) {
			result.Output = "login prompt"
			return nil
		}
		_, refused := errors.AsType[*net.OpError](err)
		if (!refused && !errors.Is(err, console.ErrLinkLost)) || time.Until(deadline) < 2*redialPause {
			return err
		}
		select {
		case <-time.After(redialPause):
		case <-ctx.Done():
			return err
		}
	}
}
