package devicecfg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
)

const (
	// DefaultWaitTimeout is how long Wait gives a device to boot.
	DefaultWaitTimeout = 5 * time.Minute
	// A port that is not open yet announces nothing when it is, so it is tried again, ever more slowly.
	firstRedial, slowestRedial = 250 * time.Millisecond, 4 * time.Second
	// closesToDeath is how many times in a row a console must close at once for its node to count as dead.
	closesToDeath = 5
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
	timeout = cmp.Or(timeout, DefaultWaitTimeout)
	deadline, pause := time.Now().Add(timeout), firstRedial
	// A dead container gives its last words to the first client only.
	closes, lastWords := 0, ""
	for s.options.Patient, s.atPrompt = true, false; ; timeout = time.Until(deadline).Round(time.Millisecond) {
		s.options.Timeout = timeout
		began := time.Now()
		err := s.answers(ctx, result)
		ended, closed := errors.AsType[*console.EndedError](err)
		_, refused := errors.AsType[*net.OpError](err)
		if !refused && !errors.Is(err, console.ErrLinkLost) {
			return err
		}
		if time.Since(began) > slowestRedial {
			closes, pause = 0, firstRedial
		}
		if closed {
			closes, lastWords = closes+1, cmp.Or(ended.LastOutput, lastWords)
		} else {
			closes = 0
		}
		if closes == closesToDeath {
			return died(lastWords)
		}
		if time.Until(deadline) < pause+firstRedial || sleep(ctx, pause) != nil {
			return err
		}
		pause = min(2*pause, slowestRedial)
	}
}

// answers makes one attempt to get a prompt.
func (s *Session) answers(ctx context.Context, result *Result) error {
	err := s.connect(ctx)
	if err == nil {
		// A terminal echoes by itself, so only a new prompt shows that the command line is running.
		_, err = s.conn.Run(ctx, "")
		result.Output = s.conn.Prompt()
	}
	if errors.Is(err, console.ErrNoCredentials) {
		result.Output = "login prompt"
		return nil
	}
	return s.failed(err)
}

// ErrDied is the failure of Wait on a node whose console closes as soon as it is opened, as that of an ended container does.
var ErrDied = errors.New("the node has died: its console closes each time that it is opened")

func died(lastWords string) error {
	if lastWords == "" {
		return fmt.Errorf("%w, and printed nothing", ErrDied)
	}
	return fmt.Errorf("%w; it last printed %q", ErrDied, lastWords)
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
