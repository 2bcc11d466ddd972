package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/lab/internal/verify"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// Report is the outcome of a lab's tests.
type Report = verify.Report

// JUnitNotRun returns the JUnit XML for tests that could not be run: one error case with the reason.
func JUnitNotRun(lab string, reason error) ([]byte, error) { return verify.JUnitNotRun(lab, reason) }

// Test runs the file's tests against its project, which must have been applied, and puts back what they changed.
// An error means that no test was run.
func (r Runner) Test(ctx context.Context, file *labfile.File) (verify.Report, error) {
	if len(file.Tests) == 0 {
		problems := labfile.Problems{Origin: file.Origin}
		problems.Add(0, "it has no tests, so nothing can pass; add a tests: list")
		return verify.Report{}, problems.Err()
	}
	release, err := r.claim(file.Name)
	if err != nil {
		return verify.Report{}, err
	}
	defer release()
	job, err := r.plan(ctx, file, ApplyOptions{Recheck: true})
	if err != nil {
		return verify.Report{}, err
	}
	live := job.plan.Live
	if !live.Project.Opened() {
		return verify.Report{}, fmt.Errorf("project %q is not on the server, or is closed; apply the file first", file.Name)
	}
	targets := map[string]devicecfg.Target{}
	for _, node := range live.Nodes {
		targets[node.Name] = devicecfg.Target{Name: node.Name, Err: errors.New("it differs from the file; apply the file first")}
	}
	powered := map[string]bool{}
	for _, step := range file.Tests {
		if step.Node != nil {
			for _, name := range step.Node.Nodes {
				powered[name] = true
			}
		}
	}
	for i, want := range job.nodes {
		if node, _, exists := job.plan.Node(i); exists {
			if powered[want.name] {
				node.Status = "" // so that its console is looked up when it is needed, not taken from this listing
			}
			targets[want.name] = r.target(ctx, node, want.platform)
		}
	}
	report, err := verify.Run(ctx, verify.Lab{Client: r.Client, Pool: r.Pool, Graph: live.Graph, Targets: targets, Reconfigure: job.reconfigure, Progress: r.Progress}, file)
	for _, want := range job.nodes {
		if want.reasonFrom(live.Record.Node(want.name)) != "" {
			report.Unapplied = append(report.Unapplied, want.name)
		}
	}
	return report, err
}

// reconfigure gives restarted nodes the configuration that they were applied with, and no newer one.
func (j *applyJob) reconfigure(ctx context.Context, names []string) (configured []string, err error) {
	var mu sync.Mutex
	var wait sync.WaitGroup
	for i, want := range j.nodes {
		node, _, exists := j.plan.Node(i)
		if !exists || !slices.Contains(names, want.name) {
			continue
		}
		wait.Go(func() {
			changes := []topology.Change{{Error: "its configuration in the file has not been applied, so it was not sent"}}
			if want.reasonFrom(j.plan.Live.Record.Node(want.name)) != edited {
				changes = j.converge(ctx, i, node, true)
			}
			mu.Lock()
			defer mu.Unlock()
			for _, change := range changes {
				if change.Error != "" {
					err = errors.Join(err, fmt.Errorf("%s: %s", want.name, change.Error))
				} else if change.Action == topology.Configure {
					configured = append(configured, want.name)
				}
			}
		})
	}
	wait.Wait()
	slices.Sort(configured)
	return configured, err
}
