// Package verify runs a lab file's tests against its running project, puts back what they changed,
// and reports the outcome as text, JSON or JUnit XML. Package lab has the usual way in.
package verify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/lab/internal/survey"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// retryPause is the rest between tries of a check. Devices announce nothing, so asking again is the only way.
const retryPause = 200 * time.Millisecond

// Lab is a running project to test. Its Targets hold every node; one that has no command line says so in its Err.
type Lab struct {
	survey.Lab
	Graph gns3client.Graph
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
	// current holds the links, by id, as the steps have left them; halted the nodes that they have left not running.
	current map[string]gns3client.Link
	halted  map[string]bool
	wanted  map[string]*network.Node
	// found holds nodes' interfaces until something may have changed; lastAddressed keeps those that had an address.
	found, lastAddressed map[string]*network.Node
	// unread says why a node is nil in found.
	unread   map[string]string
	progress func(message string)
}

// outcome is what one try of a step found. It passed if err is nil.
type outcome struct {
	detail, output string
	err            error
	// from and to are the ends of a way that diagnosis should follow.
	from, to  string
	diagnosis *network.Diagnosis
	outages   []Outage
	// leftChanged is set if a check could not undo what it did.
	leftChanged bool
}

// Run runs the file's tests in order. A failed check does not stop the rest; a failed change does, since
// the later steps count on it. Whatever the steps changed is put back, also when ctx is cancelled.
// An error means that nothing was run, and is *labfile.Problems if the file does not fit the project.
func Run(ctx context.Context, lab Lab, file *labfile.File) (Report, error) {
	ctx = gns3client.WithProgress(ctx, func(int, int) {}) // the client's batches would each count from zero
	r := newRunner(lab)
	began := time.Now()
	actions, err := r.prepare(ctx, file)
	if err != nil {
		return Report{}, err
	}
	report := Report{Lab: file.Name}
	r.startCaptures(ctx, file.Tests)
	skipReason := ""
	for i, step := range actions {
		if ctx.Err() != nil {
			skipReason, report.Interrupted = "interrupted", true
		}
		result := Result{Name: step.Name, Line: step.Line(), Status: Skipped, Detail: skipReason}
		if skipReason == "" {
			r.progress = func(message string) { r.Progress(i, len(actions), message) }
			r.progress(step.Name)
			var canGoOn bool
			if result, canGoOn = r.run(ctx, step); !canGoOn {
				skipReason = fmt.Sprintf("%q failed", step.Name)
			}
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
	r := &runner{
		Lab: lab, nodes: map[string]gns3client.Node{}, links: map[labfile.Ends]gns3client.Link{}, captures: map[string]*capture{},
		current: map[string]gns3client.Link{}, halted: map[string]bool{}, unread: map[string]string{},
		wanted: map[string]*network.Node{}, found: map[string]*network.Node{}, lastAddressed: map[string]*network.Node{},
		before: original{links: map[string]gns3client.Link{}, powered: map[string]bool{}, restarted: map[string]bool{}, configs: map[string]string{}, saved: map[string]bool{}},
	}
	for _, node := range lab.Graph.Nodes {
		r.nodes[node.Name], r.halted[node.Name] = node, node.Status == gns3client.Stopped
	}
	for _, link := range lab.Graph.Links {
		r.current[link.ID] = link
	}
	if lab.Wanted != nil {
		for _, node := range lab.Wanted.Nodes {
			r.wanted[node.Name] = node
		}
	}
	if r.Reconfigure == nil {
		r.Reconfigure = func(context.Context, []string) ([]string, error) { return nil, nil }
	}
	if r.Progress == nil {
		r.Progress = func(int, int, string) {}
	}
	return r
}

func (r *runner) run(ctx context.Context, step action) (result Result, canGoOn bool) {
	began, within := time.Now(), step.Within
	if step.retriesItself {
		within = 0
	}
	last, tries := retry(ctx, within, step.watches, step.try)
	result = Result{Name: step.Name, Line: step.Line(), Status: Passed, Seconds: seconds(time.Since(began)), Detail: last.detail, Outages: last.outages}
	if within > 0 {
		result.Tries = tries
	}
	if step.Changes() {
		clear(r.found)
	}
	if last.err == nil {
		return result, true
	}
	result.Status, result.Expected, result.Error, result.Output = Failed, step.expected, ErrorText(last.err), excerpt(last.output)
	if step.Within > 0 {
		result.Expected += fmt.Sprintf(" within %v", step.Within)
	}
	if result.Diagnosis = last.diagnosis; last.diagnosis == nil && !step.Changes() && step.Survives == nil && ctx.Err() == nil {
		r.progress("diagnosing")
		result.Diagnosis = r.diagnose(ctx, last.from, last.to).diagnosis
	}
	return result, !step.Changes() && !last.leftChanged
}

// retry tries until a check holds or the time is up. One that holds too late fails: a try is timed by its end,
// or by its start if it watches.
func retry(ctx context.Context, within time.Duration, watches bool, try func(context.Context) outcome) (last outcome, tries int) {
	for began := time.Now(); ; {
		at := time.Since(began)
		tried := try(ctx)
		if tries++; ctx.Err() != nil && tried.err != nil {
			last.err, last.outages = errors.Join(errors.New("interrupted"), last.err), tried.outages
			return last, tries
		}
		if !watches {
			at = time.Since(began)
		}
		if last = tried; last.err == nil && within > 0 && at > within {
			last.err = fmt.Errorf("it was seen to hold only after %.1fs", at.Seconds())
		}
		if tried.err == nil || time.Since(began)+retryPause >= within {
			return last, tries
		}
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
		}
	}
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
