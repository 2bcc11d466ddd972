package gns3client

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/singleflight"
)

// shared is a value that is fetched on first use, once for all the calls that wait for it.
type shared[T comparable] struct {
	mu     sync.Mutex
	value  T
	known  bool
	flight singleflight.Group
}

func (s *shared[T]) get(ctx context.Context, fetch func(context.Context) (T, error)) (T, error) {
	if value, known := s.peek(); known {
		return value, nil
	}
	done := s.flight.DoChan("", func() (any, error) {
		if value, known := s.peek(); known {
			return value, nil
		}
		value, err := fetch(context.WithoutCancel(ctx)) // one caller giving up must not fail the others
		if err == nil {
			s.set(value)
		}
		return value, err
	})
	select {
	case result := <-done:
		return result.Val.(T), result.Err
	case <-ctx.Done():
		var zero T
		return zero, context.Cause(ctx)
	}
}

func (s *shared[T]) peek() (T, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.value, s.known
}

func (s *shared[T]) set(value T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.value, s.known = value, true
}

// forget drops the value unless another call has already replaced it.
func (s *shared[T]) forget(stale T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.value == stale {
		s.known = false
	}
}

// semaphores holds one per server and subject. It spans clients, because an HTTP service has one for each caller.
var semaphores sync.Map

// acquire waits until fewer than limit calls of this process work on the subject.
func (c *Client) acquire(ctx context.Context, subject string, limit int) (release func(), err error) {
	stored, _ := semaphores.LoadOrStore(c.URL()+" "+subject, make(chan struct{}, limit))
	slots := stored.(chan struct{})
	select {
	case slots <- struct{}{}:
		return func() { <-slots }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// lockRetry is how often a lock that another process holds is tried.
const lockRetry = 10 * time.Millisecond

// lockMachineWide is acquire for one call among all this user's processes, or those of this one if no file can be locked.
func (c *Client) lockMachineWide(ctx context.Context, subject string) (release func(), err error) {
	if release, err = c.acquire(ctx, subject, 1); err != nil {
		return nil, err
	}
	cache, _ := os.UserCacheDir() // empty if there is none
	folder := filepath.Join(cache, "gns3kit", "servers")
	if usable := cache != "" && os.MkdirAll(folder, 0o700) == nil; !usable {
		return release, nil
	}
	file := flock.New(filepath.Join(folder, fmt.Sprintf("%x", sha256.Sum256([]byte(c.URL()+" "+subject)))))
	if _, err := file.TryLockContext(ctx, lockRetry); err != nil && ctx.Err() != nil {
		release()
		return nil, context.Cause(ctx)
	}
	inProcess := release
	return func() {
		_ = file.Unlock() // closing the file unlocks it in any case
		inProcess()
	}, nil
}
