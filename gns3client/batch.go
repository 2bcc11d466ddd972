package gns3client

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// MaxBatch is the most items that one call takes.
	MaxBatch = 5000
	// maxParallel is the most requests that one call has in flight.
	maxParallel = 100
	// defaultParallel hides the network's round trip; the server does this work on one thread.
	defaultParallel = 8
)

// Result is the outcome for one item of a batch.
type Result[T any] struct {
	Value T
	Note  string // what a caller should know of an item that did not fail
	Err   error
}

// Results holds a batch's outcomes in input order. One failure does not stop the other items.
type Results[T any] []Result[T]

// Err joins the failures, and is nil if there are none.
func (r Results[T]) Err() error {
	failures := make([]error, len(r))
	for i, result := range r {
		failures[i] = result.Err
	}
	return errors.Join(failures...)
}

// All turns the return of a batch call into its values and one error for whatever failed:
//
//	nodes, err := gns3client.All(client.Nodes.Create(ctx, "lab", specs...))
func All[T any](results Results[T], err error) ([]T, error) {
	var values []T
	for _, result := range results {
		if result.Err == nil {
			values = append(values, result.Value)
		}
	}
	return values, errors.Join(err, results.Err())
}

// pending returns the positions of the items that have not failed.
func (r Results[T]) pending() []int {
	var positions []int
	for i := range r {
		if r[i].Err == nil {
			positions = append(positions, i)
		}
	}
	return positions
}

// each runs work on the items at these positions, so many at a time, and stores the errors.
func (r Results[T]) each(ctx context.Context, positions []int, parallel int, work func(i int) error) {
	var group errgroup.Group
	group.SetLimit(parallel)
	for _, i := range positions {
		group.Go(func() error {
			if ctx.Err() != nil {
				r[i].Err = fmt.Errorf("not attempted: %w", context.Cause(ctx))
			} else {
				r[i].Err = work(i)
			}
			return nil
		})
	}
	_ = group.Wait() // failures are kept per item
}

// run is each for a batch that is done in one step, with progress.
func (r Results[T]) run(ctx context.Context, parallel int, work func(i int) error) {
	positions := r.pending()
	step := startProgress(ctx, len(positions))
	r.each(ctx, positions, parallel, func(i int) error {
		defer step()
		return work(i)
	})
}

func checkBatchSize(size int) error {
	if size > MaxBatch {
		return fmt.Errorf("%d items are more than the %d that one call takes; split the batch", size, MaxBatch)
	}
	return nil
}

// findEach looks up a batch. An object that is named twice fails the second time, so that nothing is done to it twice.
func findEach[T named](refs []string, lookup func(ref string) (T, error)) (Results[T], error) {
	if err := checkBatchSize(len(refs)); err != nil {
		return nil, err
	}
	results := make(Results[T], len(refs))
	seen := make(map[string]bool, len(refs))
	for i, ref := range refs {
		results[i].Value, results[i].Err = lookup(ref)
		if id, _ := results[i].Value.identity(); results[i].Err == nil {
			if seen[id] {
				results[i].Err = fmt.Errorf("%q is already in this batch", ref)
			}
			seen[id] = true
		}
	}
	return results, nil
}

type progressKey struct{}

// WithProgress returns a context in which batch calls report each finished item, one report at a time.
func WithProgress(ctx context.Context, report func(done, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

func startProgress(ctx context.Context, total int) (step func()) {
	report, ok := ctx.Value(progressKey{}).(func(done, total int))
	if !ok {
		return func() {}
	}
	var mu sync.Mutex
	done := 0
	return func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		report(done, total)
	}
}

// cancelGrace is how long a creation that is under way may take to finish after a cancellation.
const cancelGrace = 5 * time.Second

// withGrace outlives ctx briefly. The server completes a creation anyway, and only its reply says what was made.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	graceful, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(cancelGrace, cancel) })
	return graceful, func() { stop(); cancel() }
}
