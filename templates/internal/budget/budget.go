// Package budget stops a template that takes too long or too much memory. The engines ask before they
// loop, recurse or allocate, so a runaway ends in an error inside the calling process.
package budget

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

// Limits on rendering one device's text, and on all devices together.
const (
	MaxTime      = 1500 * time.Millisecond
	MaxTotalTime = time.Minute
	MaxMatchTime = 400 * time.Millisecond // of a regular expression, which the meter cannot interrupt
	MaxTextBytes = 16 << 20
	MaxMemory    = 256 << 20
	MaxDepth     = 200
)

const (
	// beat is how time is counted. Beats that pass while the process is suspended are dropped, not charged.
	beat = 250 * time.Millisecond
	// ownMemory is what a render may use however hungry the ones beside it are.
	ownMemory = 8 << 20
)

// sharedMemory is what all running renders use beyond ownMemory each.
var sharedMemory atomic.Int64

// Meter measures one Render call. Only one goroutine may use it.
type Meter struct {
	ctx       context.Context
	stop      context.CancelFunc
	cancelled atomic.Bool
	beats     atomic.Int64
	firstBeat int64
	memory    int64
	borrowed  int64
	depth     int
}

// Start returns a running Meter, which must be stopped.
func Start(ctx context.Context) *Meter {
	m := &Meter{}
	m.ctx, m.stop = context.WithCancel(ctx)
	m.cancelled.Store(ctx.Err() != nil)
	go func() {
		ticker := time.NewTicker(beat)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				m.beats.Add(1)
			case <-m.ctx.Done():
				m.cancelled.Store(true)
				return
			}
		}
	}()
	return m
}

// Stop releases the Meter.
func (m *Meter) Stop() {
	m.stop()
	m.NextDevice()
}

// NextDevice starts the per-device limits afresh.
func (m *Meter) NextDevice() {
	sharedMemory.Add(-m.borrowed)
	m.firstBeat, m.memory, m.borrowed, m.depth = m.beats.Load(), 0, 0, 0
}

// Check fails once the time is up or the context has ended.
func (m *Meter) Check() error {
	switch beats := m.beats.Load(); {
	case m.cancelled.Load():
		return m.ctx.Err()
	case beats-m.firstBeat >= int64(MaxTime/beat):
		return fmt.Errorf("the template ran past the limit of %v for one device; look for a loop that is too long", MaxTime)
	case beats >= int64(MaxTotalTime/beat):
		return fmt.Errorf("the template ran past the limit of %v for all devices; render fewer at once", MaxTotalTime)
	}
	return nil
}

// Allocate accounts for memory that is about to be used. Nothing is given back until the next device.
func (m *Meter) Allocate(bytes int) error {
	m.memory += int64(bytes)
	if excess := m.memory - ownMemory - m.borrowed; excess > 0 {
		m.borrowed += excess
		if sharedMemory.Add(excess) > MaxMemory {
			return fmt.Errorf("templates may use %d MiB of memory and this one needs more; look for a text or list that keeps growing", MaxMemory>>20)
		}
	}
	return m.Check()
}

// GrowText accounts for adding bytes to a text of the given size.
func (m *Meter) GrowText(size, added int) error {
	if added > MaxTextBytes-size {
		return fmt.Errorf("the template makes a text longer than the limit of %d MiB", MaxTextBytes>>20)
	}
	return m.Allocate(added)
}

// Enter accounts for one level of recursion, until Leave.
func (m *Meter) Enter() error {
	if m.depth++; m.depth > MaxDepth {
		return fmt.Errorf("the template recurses deeper than the limit of %d levels", MaxDepth)
	}
	return m.Check()
}

// Depth returns the levels entered, for Unwind.
func (m *Meter) Depth() int { return m.depth }

// Unwind leaves the levels that a failure skipped.
func (m *Meter) Unwind(depth int) { m.depth = depth }

// Leave undoes Enter.
func (m *Meter) Leave() { m.depth-- }
