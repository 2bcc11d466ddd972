package lab

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/devicecfg/lab/internal/survey"
	"github.com/gns3kit/gns3kit/devicecfg/lab/internal/verify"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/templates/nearest"
)

// Report is the outcome of a lab's tests.
type Report = verify.Report

// JUnitNotRun returns the JUnit XML for tests that could not be run: one error case with the reason.
func JUnitNotRun(lab string, reason error) ([]byte, error) { return verify.JUnitNotRun(lab, reason) }

// Test runs the file's tests against its project, and puts back what they changed. The report fails if the file
// has not been applied as it stands. With names, which may be patterns, it runs only those tests and the changes
// that come before them. An error means that no test was run.
func (r Runner) Test(ctx context.Context, file *labfile.File, names ...string) (Report, error) {
	picked, err := pickTests(file, names)
	if err != nil {
		return Report{}, err
	}
	release, err := r.claim(file.Name)
	if err != nil {
		return Report{}, err
	}
	defer release()
	job, err := r.plan(ctx, file, ApplyOptions{})
	if err != nil {
		return Report{}, err
	}
	live := job.plan.Live
	if !live.Project.Opened() {
		return Report{}, fmt.Errorf("project %q is not on the server, or is closed; apply the file first", file.Name)
	}
	platforms := map[string]string{}
	for _, want := range job.nodes {
		platforms[want.name] = want.platform
	}
	differences, unapplied := job.notApplied()
	bench := r.testBench(ctx, live, picked, platforms)
	bench.Wanted, bench.Reaches, bench.Reconfigure = job.resolved.Network, job.resolved.Reaches, job.reconfigure
	report, err := verify.Run(ctx, bench, picked)
	report.NotApplied, report.Unapplied = differences, unapplied
	return report, err
}

// TestProject runs tests against any project, such as one drawn by hand. read is labfile.LoadTests or
// labfile.ParseTests with its first argument. names are as in Test.
func (r Runner) TestProject(ctx context.Context, project string, read func(labfile.File) (*labfile.File, error), names ...string) (Report, error) {
	live, err := topology.Read(ctx, r.Client, project)
	if err != nil {
		return Report{}, err
	}
	if !live.Project.Opened() {
		return Report{}, fmt.Errorf("project %q is closed; open it and start its nodes first", live.Project.Name)
	}
	file, err := read(outline(live))
	if err == nil {
		file, err = pickTests(file, names)
	}
	if err != nil {
		return Report{}, err
	}
	nodes, err := gns3node.Load(ctx, r.Client, live.Project.ID)
	if err != nil {
		return Report{}, err
	}
	platforms := map[string]string{}
	for _, node := range live.Nodes {
		platforms[node.Name] = nodes.Target(node.ID, "").Platform
	}
	release, err := r.claim(live.Project.Name)
	if err != nil {
		return Report{}, err
	}
	defer release()
	return verify.Run(ctx, r.testBench(ctx, live, file, platforms), file)
}

// outline is a project's nodes and links under their own names, whatever a lab file would allow.
func outline(live topology.Live) labfile.File {
	file, names := labfile.File{Name: live.Project.Name}, map[string]string{}
	for _, node := range live.Nodes {
		file.Nodes, names[node.ID] = append(file.Nodes, labfile.Node{Name: node.Name}), node.Name
	}
	for _, link := range live.Links {
		if len(link.Nodes) == 2 {
			file.Links = append(file.Links, labfile.Link{Ends: labfile.Ends{{Node: names[link.Nodes[0].NodeID]}, {Node: names[link.Nodes[1].NodeID]}}})
		}
	}
	return file
}

func (r Runner) testBench(ctx context.Context, live topology.Live, file *labfile.File, platforms map[string]string) verify.Lab {
	var powered []string
	for _, step := range file.Tests {
		if step.Node != nil {
			powered = append(powered, step.Node.Nodes...)
		} else if step.Survives != nil {
			powered = append(powered, step.Survives.Nodes...)
		}
	}
	targets := map[string]devicecfg.Target{}
	for _, node := range live.Nodes {
		if slices.Contains(powered, node.Name) {
			node.Status = "" // so that its console is looked up when it is needed, not taken from this listing
		}
		targets[node.Name] = r.target(ctx, node, platforms[node.Name])
	}
	return verify.Lab{Lab: survey.Lab{Client: r.Client, Pool: r.Pool, Login: r.Login, Project: live.Project.Name, Targets: targets}, Graph: live.Graph, Progress: r.Progress}
}

// pickTests keeps the changes before a test that is picked, since they are part of what it tests.
func pickTests(file *labfile.File, patterns []string) (*labfile.File, error) {
	problems := labfile.Problems{Origin: file.Origin}
	if len(file.Tests) == 0 {
		problems.Add(0, "it has no tests, so nothing can pass; add a tests: list")
	}
	if len(patterns) == 0 || len(file.Tests) == 0 {
		return file, problems.Err()
	}
	isPicked, last := map[int]bool{}, 0
	for _, pattern := range patterns {
		var others []string
		for i, step := range file.Tests {
			if matchesName(pattern, step.Name) {
				isPicked[i], last = true, max(last, i)
			} else {
				others = append(others, step.Name)
			}
		}
		if len(others) == len(file.Tests) {
			problems.Add(0, "no test is named %q%s", pattern, nearest.HintOrList(pattern, others))
		}
	}
	picked := *file
	picked.Tests = nil
	for i, step := range file.Tests[:last+1] {
		if isPicked[i] || step.Changes() {
			picked.Tests = append(picked.Tests, step)
		}
	}
	return &picked, problems.Err()
}

// matchesName ignores letter case, and takes a slash for any other character.
func matchesName(pattern, name string) bool {
	plain := func(text string) string { return strings.ReplaceAll(strings.ToLower(text), "/", "\x00") }
	matched, _ := path.Match(plain(pattern), plain(name))
	return matched || plain(pattern) == plain(name)
}

// notApplied lists the differences from the file that could decide a test and that show without asking a device,
// and the nodes whose configuration is among them.
func (j *applyJob) notApplied() (differences, nodes []string) {
	for _, change := range j.plan.Changes() {
		looks := change.Action == topology.Update && change.Kind == topology.OfNode &&
			!slices.ContainsFunc(strings.Split(change.Detail, ", "), func(what string) bool { return what != "position" && what != "symbol" })
		switch {
		case looks, change.Action == topology.Adopt, change.Action == topology.Keep && change.Kind == topology.OfNode:
		case change.Action == topology.Keep:
			differences = append(differences, fmt.Sprintf("link %s is not in the file; apply with prune removes it", change.Name))
		default:
			differences = append(differences, "apply would "+change.String())
		}
	}
	for _, want := range j.nodes {
		noted := j.plan.Live.Record.Node(want.name)
		switch reason := want.reasonFrom(noted); {
		case reason != "":
			differences = append(differences, fmt.Sprintf("apply would configure node %s (%s)", want.name, reason))
		case noted.Kept > 0 || want.config == "" && len(noted.Lines) > 0:
			differences = append(differences, want.name+" has lines that are no longer in the file; apply with prune removes them")
		default:
			continue
		}
		nodes = append(nodes, want.name)
	}
	return differences, nodes
}

// reconfigure gives restarted nodes the configuration that they were applied with, and no newer one.
func (j *applyJob) reconfigure(ctx context.Context, names []string) (configured []string, err error) {
	changes := make([][]topology.Change, len(j.nodes))
	var wait sync.WaitGroup
	for i, want := range j.nodes {
		node, _, exists := j.plan.Node(i)
		if exists && slices.Contains(names, want.name) && want.reasonFrom(j.plan.Live.Record.Node(want.name)) == "" {
			node.Status = ""
			wait.Go(func() { changes[i] = j.converge(ctx, i, device{node: node, started: true, forTest: true}) })
		}
	}
	wait.Wait()
	for _, change := range slices.Concat(changes...) {
		if change.Error != "" {
			err = errors.Join(err, fmt.Errorf("%s: %s", change.Name, change.Error))
		} else if change.Action == topology.Configure {
			configured = append(configured, change.Name)
		}
	}
	return configured, err
}
