package gns3client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// PowerAction is something to do to a node's power.
type PowerAction string

// The power actions.
const (
	Start   PowerAction = "start" // also resumes
	Stop    PowerAction = "stop"
	Suspend PowerAction = "suspend"
	Reload  PowerAction = "reload" // stop, then start: the server's own route does nothing on some node types
)

const (
	// defaultParallelBoots is how many virtual machines are launched at once.
	defaultParallelBoots = 10
	// racyParallelBoots is the server's own limit. Before bridgeSockets, QEMU nodes that are launched together
	// can be given one TCP port twice, and then a start hangs.
	racyParallelBoots = 3
	// defaultParallelPower applies to VPCS and to stopping, which cost the host little.
	defaultParallelPower = 50
	// statusTimeout bounds the wait for the compute's report to reach the controller.
	statusTimeout = 10 * time.Second
	// repeatStopAfter is the pause between readings from which a stop that has not shown is sent again.
	repeatStopAfter = 500 * time.Millisecond
)

// PowerOptions tunes a power action.
type PowerOptions struct {
	Parallel int // nodes at a time, up to 100; zero picks by node type
}

// Power acts on the named nodes, several at a time. A result without an error holds the node as
// read back in its new state.
func (s *NodeService) Power(ctx context.Context, project string, action PowerAction, nodes []string, options PowerOptions) (Results[Node], error) {
	if err := options.check(action); err != nil {
		return nil, err
	}
	results, err := s.Find(ctx, project, nodes...)
	for _, i := range results.pending() {
		results[i].Err = cmp.Or(results[i].Value.checkOpen(), action.check(results[i].Value))
	}
	s.power(ctx, results, results.pending(), action, options)
	return results, err
}

// PowerAll is Power for every node. Nodes that cannot do the action are left alone, with a Note.
func (s *NodeService) PowerAll(ctx context.Context, project string, action PowerAction, options PowerOptions) (Results[Node], error) {
	if err := options.check(action); err != nil {
		return nil, err
	}
	nodes, err := s.List(ctx, project)
	if err != nil {
		return nil, err
	}
	results := make(Results[Node], len(nodes))
	var able []int
	for i, node := range nodes {
		if node.checkOpen() != nil {
			return nil, failf(ErrProjectClosed, "the project is closed; open it first")
		}
		results[i].Value = node
		if err := action.check(node); err != nil {
			results[i].Note = err.Error()
		} else {
			able = append(able, i)
		}
	}
	if action == Stop && options.Parallel == 0 && len(able) > 0 && !slices.ContainsFunc(able, func(i int) bool { return nodes[i].Type != "vpcs" }) {
		s.stopTogether(ctx, results, able)
	} else {
		s.power(ctx, results, able, action, options)
	}
	return results, nil
}

// stopTogether uses the server's own route. A VPCS node stops so quickly that a request for each costs more.
func (s *NodeService) stopTogether(ctx context.Context, results Results[Node], positions []int) {
	step := startProgress(ctx, len(positions))
	if s.c.act(ctx, route("projects", results[positions[0]].Value.ProjectID, "nodes", "stop"), struct{}{}) != nil {
		s.power(ctx, results, positions, Stop, PowerOptions{}) // the route names only one of the nodes that failed
		return
	}
	s.confirm(ctx, results, positions, Stop)
	for range positions {
		step()
	}
}

func (o PowerOptions) check(action PowerAction) error {
	if !slices.Contains([]PowerAction{Start, Stop, Suspend, Reload}, action) {
		return fmt.Errorf("%q is not a power action", action)
	}
	if o.Parallel < 0 || o.Parallel > maxParallel {
		return fmt.Errorf("parallel is %d, and must be from 1 to %d", o.Parallel, maxParallel)
	}
	return nil
}

// check refuses what the server would answer with a success and no change.
func (a PowerAction) check(node Node) error {
	switch {
	case a == Start:
		return nil
	case node.AlwaysOn():
		return failf(ErrUnsupported, "cannot %s %q: %s nodes are always on; isolate it to cut its traffic", a, node.Name, node.Type)
	case a == Suspend && (node.Type == "vpcs" || node.Type == "iou"):
		return failf(ErrUnsupported, "cannot suspend %q: %s nodes can only be stopped or isolated", node.Name, node.Type)
	case a == Suspend && node.Status == Stopped:
		return failf(ErrNodeStopped, "cannot suspend %q: it is stopped", node.Name)
	}
	return nil
}

func (s *NodeService) power(ctx context.Context, results Results[Node], positions []int, action PowerAction, options PowerOptions) {
	steps := []PowerAction{action}
	if action == Reload {
		steps = []PowerAction{Stop, Start}
	}
	progress := startProgress(ctx, len(steps)*len(positions))
	for _, step := range steps {
		var wait sync.WaitGroup
		for parallel, group := range options.groupByLimit(results, positions, step) {
			wait.Go(func() {
				results.each(ctx, group, parallel, func(i int) error {
					defer progress()
					return s.send(ctx, results[i].Value, step, options)
				})
			})
		}
		wait.Wait()
		s.confirm(ctx, results, positions, step)
		positions = slices.DeleteFunc(positions, func(i int) bool { return results[i].Err != nil })
	}
}

// groupByLimit groups nodes by how many of their type may be acted on at once.
func (o PowerOptions) groupByLimit(results Results[Node], positions []int, action PowerAction) map[int][]int {
	groups := map[int][]int{}
	for _, i := range positions {
		limit := defaultParallelPower
		if node := results[i].Value; action == Start && node.Type != "vpcs" && !node.AlwaysOn() {
			limit = defaultParallelBoots
		}
		limit = cmp.Or(o.Parallel, limit)
		groups[limit] = append(groups[limit], i)
	}
	return groups
}

// post sends one power request. The limit on QEMU launches is here, so that it holds for all calls of this process.
func (s *NodeService) post(ctx context.Context, node Node, action PowerAction, options PowerOptions) error {
	if sound, _ := s.c.has(ctx, bridgeSockets); !sound && action == Start && node.Type == "qemu" && options.Parallel == 0 {
		release, err := s.c.acquire(ctx, "QEMU launches on "+node.ComputeID, racyParallelBoots)
		if err != nil {
			return err
		}
		defer release()
	}
	return s.c.act(ctx, node.path(string(action)), struct{}{})
}

func (s *NodeService) send(ctx context.Context, node Node, action PowerAction, options PowerOptions) error {
	if node.AlwaysOn() && node.Status == Started {
		return nil
	}
	err := s.sendRepairing(ctx, node, action, options)
	if action == Start && node.Type == "qemu" && hasStatus(err, http.StatusConflict) && strings.Contains(err.Error(), "Timeout error") {
		err = fmt.Errorf("%w; GNS3 hangs like this when it has given out one port twice: stop all nodes and start again, or else restart GNS3", err)
	}
	if err != nil {
		return fmt.Errorf("cannot %s %q: %w", action, node.Name, err)
	}
	return nil
}

// confirm reads the nodes back until they are in the action's state. It polls, because listening
// to a project's events closes the project afterwards when it has auto_close.
func (s *NodeService) confirm(ctx context.Context, results Results[Node], positions []int, action PowerAction) {
	wanted := map[PowerAction]NodeStatus{Start: Started, Stop: Stopped, Suspend: Suspended}[action]
	waiting := slices.DeleteFunc(slices.Clone(positions), func(i int) bool { return results[i].Err != nil })
	deadline := time.Now().Add(s.c.statusTimeout)
	for pause := 2 * time.Millisecond; len(waiting) > 0; pause = min(2*pause, time.Second) {
		late := time.Now().After(deadline)
		ids := make([]string, len(waiting))
		for at, i := range waiting {
			ids[at] = results[i].Value.ID
		}
		nodes, err := s.listFor(ctx, results[waiting[0]].Value.ProjectID, ids...)
		waiting = slices.DeleteFunc(waiting, func(i int) bool {
			name := results[i].Value.Name
			node, missing := FindNode(nodes, results[i].Value.ProjectID, results[i].Value.ID)
			if err := cmp.Or(err, missing); err != nil {
				results[i].Err = fmt.Errorf("GNS3 took the %s of %q, but its state is unknown: %w", action, name, err)
				return true
			}
			results[i].Value = node
			if node.Status != wanted && late {
				results[i].Err = errors.New(stuckMessage(node, action))
			}
			return node.Status == wanted || late
		})
		if action == Stop && pause >= repeatStopAfter {
			// The controller hides a stop that failed halfway. Another is harmless, and the next listing judges it.
			for _, i := range waiting {
				_ = s.send(ctx, results[i].Value, Stop, PowerOptions{})
			}
		}
		if len(waiting) > 0 {
			select {
			case <-time.After(pause):
			case <-ctx.Done(): // the next listing reports it
			}
		}
	}
}

func stuckMessage(node Node, action PowerAction) string {
	advice := "check that its compute is connected"
	if action == Start {
		advice = "it probably exited at once, so check its image and settings, and the server's log"
	}
	return fmt.Sprintf("GNS3 reported success for the %s of %q, but the node is %s; %s", action, node.Name, cmp.Or(node.Status, "closed"), advice)
}
