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
	targets, err := options.distinct(targets)
	if err != nil {
		return nil, err
	}
	return p.each(ctx, targets, options, func(ctx context.Context, _ int, s *Session, result *Result) error {
		return s.wait(ctx, options.Timeout, result)
	}), nil
}

// Wait gives the device that long to boot, as Pool.Wait does.
func (s *Session) Wait(ctx context.Context, timeout time.Duration) (Result, error) {
	return s.report(func(result *Result) error { return s.wait(ctx, timeout, result) })
}

func (s *Session) wait(ctx context.Context, timeout time.Duration, result *Result) error {
	s.options.Patient, s.options.Timeout, s.atPrompt = true, cmp.Or(timeout, DefaultWaitTimeout), false
	for deadline := time.Now().Add(s.options.Timeout); ; s.options.Timeout = time.Until(deadline).Round(time.Millisecond) {
		err := s.connect(ctx)
		if err == nil {
			// A terminal echoes by itself, so only a new prompt shows that the command line is running.
			_, err = s.conn.Run(ctx, "")
			result.Output = s.conn.Prompt()
			err = s.failed(err)
		}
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
