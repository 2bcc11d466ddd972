package tools

import (
	"context"
	"fmt"
	"time"

	"github.com/gns3kit/gns3kit/tools/internal/paging"
)

const (
	// patience is how long a call waits before it answers with a job id: clients commonly give up at 60 s.
	patience         = 50 * time.Second
	progressInterval = 250 * time.Millisecond
)

func jobTools() []*tool {
	return []*tool{
		declare("job_wait", reads, "Wait for a job_id, or read on where a result was cut.", jobWait).waitingItself().
			titled("Wait for job"),
	}
}

type jobWaitInput struct {
	JobID  string `json:"job_id"`
	Path   string `json:"path,omitempty"`
	Offset int    `json:"offset,omitempty"`
	Cancel bool   `json:"cancel,omitempty" help:"Stop the work and return what it did"`
}

func jobWait(ctx context.Context, c *call, in jobWaitInput) (Result, error) {
	j, err := c.jobs.find(in.JobID)
	if err != nil {
		return Result{}, err
	}
	if in.Cancel {
		j.cancel()
	}
	j.wait(ctx, patience, c.progress)
	return j.answer(paging.Cursor{JobID: j.id, Path: in.Path, Offset: in.Offset}), nil
}

// executeBounded runs the tool within what an MCP client can take: it answers in time and within the size limit.
func (t *tool) executeBounded(ctx context.Context, access Access, input []byte, progress func(done, total int, message string)) Result {
	if t.waitsItself {
		return t.execute(ctx, newCall(access, progress), input)
	}
	jobs := &access.Caller.jobs
	j, err := jobs.start(func(ctx context.Context, j *job) Result { return t.execute(ctx, newCall(access, j.report), input) })
	if err != nil {
		return errorResult(err)
	}
	j.wait(ctx, patience, progress)
	if ctx.Err() != nil {
		j.cancel()
		j.wait(context.WithoutCancel(ctx), closeGrace, func(int, int, string) {})
	}
	if !j.finished() || j.isCut() {
		jobs.keep(j)
	}
	return j.answer(paging.Cursor{JobID: j.id})
}

// wait returns when the job ends, the context ends or the time is up, and passes on progress meanwhile.
func (j *job) wait(ctx context.Context, limit time.Duration, progress func(done, total int, message string)) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	reported := 0
	for {
		select {
		case <-j.done:
			return
		case <-ctx.Done():
			return
		case <-ticker.C:
			// MCP wants progress to rise with each notification.
			if latest := j.progress(); latest.Done > reported {
				reported = latest.Done
				progress(latest.Done, latest.Total, latest.Message)
			}
		}
	}
}

// answer is the job's result from the cursor on, or a note that it is still running.
func (j *job) answer(from paging.Cursor) Result {
	if !j.finished() {
		return resultOf(struct {
			JobID    string `json:"job_id"`
			Status   string `json:"status"`
			Progress step   `json:"progress,omitzero"`
			Message  string `json:"message"`
		}{j.id, "running", j.progress(), "not finished yet; call job_wait with this job_id for the outcome"})
	}
	result := j.result
	var failures string
	whole := from.Path == "" && from.Offset == 0
	if whole {
		failures = j.failures
	}
	if !whole || j.isCut() {
		var err error
		if result.JSON, err = paging.Page(result.JSON, from, maxResultBytes-len(failures)); err != nil {
			return errorResult(fmt.Errorf("job %s: %w", j.id, err))
		}
	}
	result.JSON = leadWith(failures, result.JSON)
	return result
}

func (j *job) isCut() bool { return len(j.failures)+len(j.result.JSON) > maxResultBytes }
