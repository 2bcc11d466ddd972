// Package verify runs a lab file's tests against its running project, puts back what they changed,
// and reports the outcome as text, JSON or JUnit XML. Package lab has the usual way in.
package verify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// retryPause is the rest between tries of a check. Devices announce nothing, so asking again is the only way.
const retryPause = 200 * time.Millisecond

// Lab is a running project to test.
type Lab struct {
	Client *gns3client.Client
	Pool   *devicecfg.Pool
	Graph  gns3client.Graph
	// Targets holds the project's nodes by name. One that has no command line says so in its Err.
	Targets map[string]devicecfg.Target
	// Reconfigure is given nodes that have restarted, and returns those that needed their configuration again.
	Reconfigure func(ctx context.Context, nodes []string) ([]string, error)
	// Progress, if set, is told of each step as it begins.
	Progress func(done, total int, message string)
}

// runner is one run of the tests.
type runner struct {
	Lab
	nodes    map[string]gns3client.Node
	links    map[labfile.Ends]gns3client.Link
	captures map[string]*capture
	before   original
}

// outcome is what one try of a step found. It passed if err is nil.
type outcome struct {
	detail, output string
	err            error
}

// Run runs the file's tests in order. A failed check does not stop the rest; a failed change does, since
// the later steps count on it. Whatever the steps changed is put back, also when ctx is cancelled.
// An error means that nothing was run, and is *labfile.Problems if the file does not fit the project.
func Run(ctx context.Context, lab Lab, file *labfile.File) (Report, error) {
	ctx = gns3client.WithProgress(ctx, func(int, int) {}) // the client's batches would each count from zero
	r := newRunner(lab)
	if err := r.prepare(ctx, file); err != nil {
		return Report{}, err
	}
	began := time.Now()
	report := Report{Lab: file.Name}
	r.startCaptures(ctx, file.Tests)
	skipReason := ""
	for i, step := range file.Tests {
		if ctx.Err() != nil {
			skipReason, report.Interrupted = "interrupted", true
		}
		result := Result{Name: step.Name, Line: step.Line(), Status: Skipped, Detail: skipReason}
		if skipReason == "" {
			r.Progress(i, len(file.Tests), step.Name)
			result = r.run(ctx, step)
		}
		if result.Status == Failed && step.Changes() {
			skipReason = fmt.Sprintf("%q failed", step.Name)
		}
		report.add(result)
	}
	report.Interrupted = ctx.Err() != nil && (report.Interrupted || report.Failures > 0)
	r.Progress(len(file.Tests), len(file.Tests), "putting the lab back")
	report.NotRestored = r.restore(context.WithoutCancel(ctx))
	report.Seconds = seconds(time.Since(began))
	return report, nil
}

func newRunner(lab Lab) *runner {
	r := &runner{Lab: lab, nodes: map[string]gns3client.Node{}, links: map[labfile.Ends]gns3client.Link{}, captures: map[string]*capture{},
		before: original{links: map[string]gns3client.Link{}, restarted: map[string]bool{}, configs: map[string]string{}}}
	for _, node := range lab.Graph.Nodes {
		r.nodes[node.Name] = node
	}
	if r.Progress == nil {
		r.Progress = func(int, int, string) {}
	}
	if r.Reconfigure == nil {
		r.Reconfigure = func(context.Context, []string) ([]string, error) { return nil, nil }
	}
	return r
}

func (r *runner) run(ctx context.Context, step labfile.Step) Result {
	result := Result{Name: step.Name, Line: step.Line(), Status: Passed}
	began := time.Now()
	var last outcome
	for {
		tried := r.try(ctx, step)
		if result.Tries++; ctx.Err() != nil && tried.err != nil {
			last.err = errors.Join(errors.New("interrupted"), last.err)
			break
		}
		if last = tried; last.err == nil || time.Since(began) >= step.Within {
			break
		}
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
		}
	}
	result.Seconds, result.Detail = seconds(time.Since(began)), last.detail
	if step.Within == 0 {
		result.Tries = 0
	}
	if last.err != nil {
		result.Status, result.Expected, result.Error, result.Output = Failed, expectation(step), last.err.Error(), excerpt(last.output)
	}
	return result
}

func (r *runner) try(ctx context.Context, step labfile.Step) outcome {
	switch {
	case step.Ping != nil:
		return r.ping(ctx, *step.Ping)
	case step.Show != nil:
		return r.show(ctx, *step.Show)
	case step.Capture != nil:
		return r.capture(ctx, *step.Capture)
	case step.Link != nil:
		return outcome{err: r.changeLink(ctx, *step.Link)}
	case step.Node != nil:
		return r.changeNodes(ctx, *step.Node)
	}
	return r.configure(ctx, *step.Config)
}

func (r *runner) targets(names []string) []devicecfg.Target {
	targets := make([]devicecfg.Target, len(names))
	for i, name := range names {
		targets[i] = r.Targets[name]
	}
	return targets
}

func (r *runner) entries(names []string, commands string) []devicecfg.Entry {
	entries := make([]devicecfg.Entry, len(names))
	for i, name := range names {
		entries[i] = devicecfg.Entry{Target: r.Targets[name], Commands: []string{commands}}
	}
	return entries
}

// joined turns the return of a pool call into one error that names each device that failed.
func joined(results []devicecfg.Result, err error) error {
	for _, result := range results {
		if result.Failed() {
			err = errors.Join(err, fmt.Errorf("%s: %s", result.Device, result.Error))
		}
	}
	return err
}

func seconds(length time.Duration) float64 { return float64(length.Milliseconds()) / 1000 }
