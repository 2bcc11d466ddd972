package tools

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	// maxRunningJobs bounds one caller's calls in progress.
	maxRunningJobs = 256
	// A caller's finished results are kept for job_wait up to these bounds, oldest dropped first.
	maxKeptResults     = 64
	maxKeptResultBytes = 128 << 20
	// closeGrace is how long cancelled work gets to put things back and record what it did.
	closeGrace = 10 * time.Second
)

// job is one call in progress, or its result.
type job struct {
	id     string
	cancel context.CancelFunc
	done   chan struct{}
	// result and its failuresMember are set before done is closed.
	result   Result
	failures string

	mu     sync.Mutex
	latest step
}

// step is a job's last report of progress.
type step struct {
	Done    int    `json:"done"`
	Total   int    `json:"total"`
	Message string `json:"message,omitempty"`
}

func (j *job) report(done, total int, message string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.latest = step{done, total, message}
}

func (j *job) progress() step {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.latest
}

func (j *job) finished() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// jobList has a caller's running calls, and the results that job_wait may be asked for.
type jobList struct {
	mu      sync.Mutex
	running map[*job]bool
	kept    []*job
}

// start runs work apart from the request that asked for it, so that it can outlast that request.
func (l *jobList) start(work func(context.Context, *job) Result) (*job, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.running) >= maxRunningJobs {
		return nil, fmt.Errorf("%d calls are already running; wait for some, or cancel them with job_wait", maxRunningJobs)
	}
	if l.running == nil {
		l.running = map[*job]bool{}
	}
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{id: rand.Text()[:10], cancel: cancel, done: make(chan struct{})}
	l.running[j] = true
	go func() {
		defer cancel()
		j.result = work(ctx, j)
		j.failures = failuresMember(j.result)
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.running, j)
		close(j.done)
	}()
	return j, nil
}

// keep makes the job known to job_wait.
func (l *jobList) keep(j *job) {
	l.mu.Lock()
	defer l.mu.Unlock()
	results, size := 0, 0
	for i, older := range slices.Backward(l.kept) {
		if older.finished() {
			results++
			if size += len(older.result.JSON); results >= maxKeptResults || size > maxKeptResultBytes {
				l.kept = slices.Delete(l.kept, i, i+1)
			}
		}
	}
	l.kept = append(l.kept, j)
}

func (l *jobList) find(id string) (*job, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	index := slices.IndexFunc(l.kept, func(j *job) bool { return j.id == id })
	if index < 0 {
		return nil, fmt.Errorf("there is no job %.60q; only the last %d results are kept, and none across a restart", id, maxKeptResults)
	}
	return l.kept[index], nil
}

func (l *jobList) close() {
	l.mu.Lock()
	var running []*job
	for j := range l.running {
		j.cancel()
		running = append(running, j)
	}
	l.mu.Unlock()
	grace, cancel := context.WithTimeout(context.Background(), closeGrace)
	defer cancel()
	for _, j := range running {
		select {
		case <-j.done:
		case <-grace.Done():
		}
	}
}
