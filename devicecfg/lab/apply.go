package lab

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// ApplyOptions adjusts Apply.
type ApplyOptions struct {
	// DryRun returns the plan and changes nothing. It reads the running nodes' configurations.
	DryRun bool
	// Prune allows removing the nodes, links and configuration lines that the file no longer has, and replacing nodes.
	Prune bool
	// Adopt allows changing a project of the file's name that no apply made.
	Adopt bool
	// Revert allows removing the configuration lines that were added by hand to a node that the file configures.
	Revert bool
}

// Outcome is what an apply did or, in a dry run, would do.
type Outcome struct {
	Lab       string            `json:"lab"`
	ProjectID string            `json:"project_id,omitempty"`
	DryRun    bool              `json:"dry_run,omitempty"`
	Changes   []topology.Change `json:"changes"`
	// Addresses is the whole address plan, if anything changed.
	Addresses AddressPlan `json:"addresses,omitempty"`
	// Stopped says why the apply ended before it had tried everything.
	Stopped string  `json:"stopped,omitempty"`
	Seconds float64 `json:"seconds"`
}

// Apply makes the file's project match it: nodes, links, power and configuration. It does only what is missing,
// so it is safe to repeat, also after an interruption. An error means that nothing was changed, and is
// *labfile.Problems for a mistake in the file. Anything that fails later is in the Outcome.
func (r Runner) Apply(ctx context.Context, file *labfile.File, options ApplyOptions) (Outcome, error) {
	began := time.Now()
	if !options.DryRun {
		release, err := r.claim(file.Name)
		if err != nil {
			return Outcome{}, err
		}
		defer release()
	}
	job, err := r.plan(ctx, file, options)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Lab: file.Name, DryRun: options.DryRun}
	if options.DryRun {
		job.preview(ctx)
	} else if err := job.plan.Blocked(); err != nil {
		return Outcome{}, err
	} else if err := job.run(ctx); err != nil {
		outcome.Stopped = err.Error()
	}
	outcome.ProjectID, outcome.Changes = job.plan.Live.Project.ID, job.changes
	if slices.ContainsFunc(job.changes, func(change topology.Change) bool { return change.Action != topology.Keep }) {
		outcome.Addresses = job.resolved.Addresses()
	}
	outcome.Seconds = float64(time.Since(began).Milliseconds()) / 1000
	return outcome, nil
}

// applyJob is one call of Apply.
type applyJob struct {
	Runner
	options  ApplyOptions
	plan     *topology.Plan
	resolved *Resolved
	nodes    []wanted

	mu          sync.Mutex
	changes     []topology.Change
	done, total int
}

// plan checks the whole file: what the server must have, then every node's configuration.
func (r Runner) plan(ctx context.Context, file *labfile.File, options ApplyOptions) (*applyJob, error) {
	plan, resolved, err := r.resolve(ctx, file, options.Prune)
	if err != nil {
		return nil, err
	}
	if options.Adopt {
		plan.Adopt()
	}
	return &applyJob{Runner: r, options: options, plan: plan, resolved: resolved, nodes: resolved.wanted(), changes: []topology.Change{}}, nil
}

func (j *applyJob) run(ctx context.Context) error {
	record := j.plan.Live.Record
	record.Assign(j.resolved.design.Assigned)
	for _, node := range j.nodes {
		record.Edit(node.name, func(noted *topology.NodeRecord) { noted.Platform = node.platform })
	}
	j.total = len(j.plan.Changes()) + len(j.nodes)
	configured := make([][]topology.Change, len(j.nodes))
	var wait sync.WaitGroup
	err := j.plan.Apply(ctx, topology.Observer{
		Changed: func(change topology.Change) {
			j.advance(fmt.Sprintf("%s %s %s", change.Action, change.Kind, change.Name), change)
		},
		Running: func(index int, node gns3client.Node, started bool) {
			wait.Go(func() {
				configured[index] = j.converge(ctx, index, device{node: node, started: started})
				j.advance(node.Name + " is done")
			})
		},
	})
	wait.Wait()
	j.changes = append(j.changes, slices.Concat(configured...)...)
	if err == nil {
		return context.Cause(ctx)
	}
	return err
}

func (j *applyJob) preview(ctx context.Context) {
	configured := make([][]topology.Change, len(j.nodes))
	var wait sync.WaitGroup
	for i, want := range j.nodes {
		node, _, exists := j.plan.Node(i)
		if exists && node.Status == gns3client.Started {
			wait.Go(func() { configured[i] = j.converge(ctx, i, device{node: node}) })
			continue
		}
		if want.config == "" {
			continue
		}
		reason := neverSent
		if exists {
			reason = want.reasonFrom(j.plan.Live.Record.Node(want.name))
		}
		configured[i] = []topology.Change{{Action: topology.Configure, Kind: topology.OfNode, Name: want.name,
			Detail: cmp.Or(reason, "if it starts without its configuration"), Lines: nonBlankLines(want.config)}}
	}
	wait.Wait()
	j.changes = append(j.changes, slices.Concat(j.plan.Changes(), slices.Concat(configured...))...)
}

// converge fills in the rest of d from the file's node at that index, and returns what was done to it.
func (j *applyJob) converge(ctx context.Context, index int, d device) []topology.Change {
	target := j.target(ctx, d.node, j.nodes[index].platform)
	d.wanted, d.ApplyOptions, d.client, d.record, d.session = j.nodes[index], j.options, j.Client, j.plan.Live.Record, j.Pool.Session(target, 0)
	defer d.session.Close()
	d.converge(ctx, target.Err == nil)
	return d.changes
}

func (j *applyJob) advance(message string, changes ...topology.Change) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.changes = append(j.changes, changes...)
	if j.done++; j.Progress != nil {
		j.Progress(j.done, max(j.total, j.done), message)
	}
}

// Failed reports whether any change failed or was not tried.
func (o Outcome) Failed() bool {
	return o.Stopped != "" || slices.ContainsFunc(o.Changes, func(change topology.Change) bool { return change.Error != "" })
}

// Summary counts the changes in one line, such as "create 4 nodes, create 3 links, 1 failed".
func (o Outcome) Summary() string {
	type group struct {
		action topology.Action
		kind   topology.Kind
	}
	var order []group
	counts, failed := map[group]int{}, 0
	for _, change := range o.Changes {
		key := group{change.Action, change.Kind}
		if change.Error != "" {
			failed++
		} else if counts[key]++; counts[key] == 1 {
			order = append(order, key)
		}
	}
	var parts []string
	for _, key := range order {
		noun, verb := string(key.kind), string(key.action)
		if key.kind == topology.OfLines {
			verb, noun = verb+" lines on", string(topology.OfNode)
		}
		if counts[key] > 1 {
			noun += "s"
		}
		parts = append(parts, fmt.Sprintf("%s %d %s", verb, counts[key], noun))
	}
	if failed > 0 {
		parts = append(parts, fmt.Sprintf("%d FAILED", failed))
	}
	if o.Stopped != "" {
		parts = append(parts, "STOPPED EARLY (apply again to finish): "+o.Stopped)
	}
	if parts == nil {
		return "no changes"
	}
	return strings.Join(parts, ", ")
}

// String lists the changes and the addresses, and ends with the summary.
func (o Outcome) String() string {
	var out strings.Builder
	for _, change := range o.Changes {
		fmt.Fprintln(&out, change)
		for _, line := range change.Lines {
			fmt.Fprintln(&out, "   ", line)
		}
	}
	if len(o.Addresses) > 0 {
		fmt.Fprintf(&out, "\n%s\n", o.Addresses)
	}
	if o.DryRun {
		return out.String() + fmt.Sprintf("%s (dry run): %s", o.Lab, o.Summary())
	}
	return out.String() + fmt.Sprintf("%s: %s (%.1fs)", o.Lab, o.Summary(), o.Seconds)
}
