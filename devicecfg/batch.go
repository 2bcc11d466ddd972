package devicecfg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
)

// Limits and defaults of one call.
const (
	MaxDevices = 50_000
	// MaxParallel is how many devices are worked on at once.
	MaxParallel = 1024
	// MaxLines is the most commands for one device, and MaxTotalLines for all together.
	MaxTotalLines  = 5_000_000
	MaxLines       = 200_000
	MaxLineBytes   = console.MaxLineBytes
	MaxOutputBytes = console.MaxOutputBytes
	// MaxPatternBytes limits a filter, a question or an accepted message.
	MaxPatternBytes = 1000
	DefaultTimeout  = time.Minute
	MaxTimeout      = time.Hour
)

// Batch holds the options that every call takes.
type Batch struct {
	// Timeout bounds reaching a prompt and each command; the default is DefaultTimeout.
	Timeout time.Duration
	// Parallel lowers the number of devices that are worked on at once.
	Parallel int
	// Progress is told how many of the devices, or of a push's lines, are done. Calls do not overlap.
	Progress func(done, total int, message string)
}

func (b Batch) check(targets []Target) error {
	switch {
	case len(targets) == 0:
		return errors.New("no device is named")
	case len(targets) > MaxDevices:
		return fmt.Errorf("%d devices are more than the limit of %d in one call", len(targets), MaxDevices)
	case b.Timeout < 0 || b.Timeout > MaxTimeout:
		return fmt.Errorf("the timeout must be between 0 and %s, not %s", MaxTimeout, b.Timeout)
	case b.Parallel < 0:
		return fmt.Errorf("the number of devices at once cannot be %d", b.Parallel)
	}
	for _, target := range targets {
		if err := checkTarget(target); err != nil {
			return err
		}
	}
	return nil
}

func checkTarget(target Target) error {
	if target.Err != nil {
		return nil //nolint:nilerr // it is that device's result, not bad input
	}
	if target.Dial == nil || target.Key == "" {
		return fmt.Errorf("device %q needs a Dial and a Key", target.Name)
	}
	if err := console.CheckLine(target.Login.Username); err != nil {
		return fmt.Errorf("the user name for %q: %w", target.Name, err)
	}
	if _, err := platformOf(target); err != nil {
		return fmt.Errorf("device %q: %w", target.Name, err)
	}
	return nil
}

// meter adds up the progress of all devices.
type meter struct {
	report func(done, total int, message string)
	mutex  sync.Mutex
	// weights are each device's steps, and shares how many of them are done.
	weights, shares []int
	done, total     int
}

func (b Batch) meter(devices int, weight func(device int) int) *meter {
	m := &meter{report: b.Progress, weights: make([]int, devices), shares: make([]int, devices)}
	for i := range devices {
		m.weights[i] = weight(i)
		m.total += m.weights[i]
	}
	return m
}

func (m *meter) advance(device, share int, message string) {
	if m.report == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done, m.shares[device] = m.done+share-m.shares[device], share
	m.report(m.done, m.total, message)
}

// deviceWork does one device's part of a call, and leaves the status of the result to its caller.
type deviceWork func(ctx context.Context, device int, s *Session, result *Result) error

// each does work on every target and counts each as one step.
func (p *Pool) each(ctx context.Context, targets []Target, b Batch, work deviceWork) []Result {
	results := make([]Result, len(targets))
	p.fanOut(ctx, targets, 0, b, b.meter(len(targets), func(int) int { return 1 }), results, work)
	return results
}

// fanOut does work on the targets from first on, each in a session of its own.
func (p *Pool) fanOut(ctx context.Context, targets []Target, first int, b Batch, progress *meter, results []Result, work deviceWork) {
	var group errgroup.Group
	group.SetLimit(min(cmp.Or(b.Parallel, MaxParallel), MaxParallel))
	for i := first; i < len(targets); i++ {
		group.Go(func() error {
			s := p.Session(targets[i], b.Timeout)
			s.progress = func(line int) { progress.advance(i, min(line, progress.weights[i]), targets[i].Name) }
			_ = s.amend(&results[i], func(result *Result) error { return guarded(ctx, i, s, result, work) })
			s.Close()
			progress.advance(i, progress.weights[i], targets[i].Name+": "+results[i].Status)
			return nil
		})
	}
	_ = group.Wait()
}

// guarded keeps a fault on one device from ending the process in the middle of the others' changes.
func guarded(ctx context.Context, device int, s *Session, result *Result, work deviceWork) (err error) {
	if s.target.Err != nil {
		return s.target.Err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal fault, with the work on this device perhaps partly done: %v\n%s", cause, debug.Stack())
		}
	}()
	// With one context for all, every wait of every device would contend for its lock.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return work(ctx, device, s, result)
}

// distinct drops repeated targets and checks the rest.
func (b Batch) distinct(targets []Target) ([]Target, error) {
	entries := make([]Entry, len(targets))
	for i, target := range targets {
		entries[i].Target = target
	}
	merged, _, err := mergeTargets(entries)
	if err != nil {
		return nil, err
	}
	return merged, b.check(merged)
}
