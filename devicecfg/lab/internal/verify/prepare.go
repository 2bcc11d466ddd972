package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/packets"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// action is a step that is ready to run.
type action struct {
	labfile.Step
	try func(context.Context) outcome
	// expected puts what a check demands into words.
	expected string
	// watches is set for a check that proves that something held for as long as it ran, and so from its start.
	watches bool
	// retriesItself is set where within applies to each part of the step.
	retriesItself bool
}

// prepare finds what each step names, so that a mistake in the last step shows before the first one runs.
func (r *runner) prepare(ctx context.Context, file *labfile.File) ([]action, error) {
	problems := labfile.Problems{Origin: file.Origin}
	actions := make([]action, len(file.Tests))
	for i, step := range file.Tests {
		actions[i].Step = step
		if err := r.bind(ctx, &actions[i]); err != nil {
			problems.Add(step.Line(), "test %q: %v", step.Name, err)
		}
	}
	return actions, problems.Err()
}

func with[Check any](try func(context.Context, Check) outcome, check *Check) func(context.Context) outcome {
	return func(ctx context.Context) outcome { return try(ctx, *check) }
}

func (r *runner) bind(ctx context.Context, a *action) error {
	switch {
	case a.Healthy != nil:
		a.try, a.expected = r.healthy, "a lab in which diagnosis finds nothing"
		return nil
	case a.Ping != nil:
		a.try = func(ctx context.Context) outcome { return r.ping(ctx, *a.Ping, a.Within == 0) }
		a.expected, a.watches = pingExpectation(*a.Ping), !a.Ping.Reachable
		return r.preparePing(ctx, *a.Ping)
	case a.Neighbors != nil:
		a.try, a.expected = with(r.neighbors, a.Neighbors), neighborsExpectation(*a.Neighbors)
		return r.findNodes(a.Neighbors.Nodes...)
	case a.Route != nil:
		a.try, a.expected = with(r.route, a.Route), routeExpectation(*a.Route)
		return errors.Join(r.findNodes(a.Route.Nodes...), r.prepareDestinations(ctx, a.Route.To))
	case a.Path != nil:
		a.try, a.expected = with(r.path, a.Path), pathExpectation(*a.Path)
		return errors.Join(r.findNodes(a.Path.From), r.prepareDestinations(ctx, a.Path.To))
	case a.Survives != nil:
		sweep, err := r.prepareSweep(ctx, a.Step)
		a.try, a.expected, a.retriesItself = sweep.run, "reachability to return after each failure", true
		a.Within = sweep.within
		return err
	case a.Show != nil:
		a.try, a.expected = with(r.show, a.Show), showExpectation(*a.Show)
		return r.checkOn(a.Show.Nodes, func(platform string) error {
			if platform == "" { // it is checked once the device has been asked
				return nil
			}
			return devicecfg.CheckReads(platform, a.Show.Command)
		})
	case a.Capture != nil:
		a.try, a.expected, a.watches = with(r.capture, a.Capture), captureExpectation(*a.Capture), a.Capture.For > 0
		_, err := packets.ParseFilter(a.Capture.Filter)
		return errors.Join(r.findLink(a.Capture.Between), err)
	case a.Link != nil:
		a.try = func(ctx context.Context) outcome {
			return outcome{err: r.changeLink(ctx, r.links[a.Link.Between], *a.Link)}
		}
		return r.findLink(a.Link.Between)
	case a.Node != nil:
		a.try = with(r.changeNodes, a.Node)
		return r.findNodes(a.Node.Nodes...)
	}
	a.try = with(r.configure, a.Config)
	return r.checkOn(a.Config.Nodes, func(platform string) error {
		return devicecfg.CheckLines(platform, strings.Split(a.Config.Commands, "\n"))
	})
}

// checkOn finds the nodes, and checks lines against each one's platform.
func (r *runner) checkOn(names []string, check func(platform string) error) error {
	if err := r.findNodes(names...); err != nil {
		return err
	}
	for _, target := range r.targets(names) {
		if err := cmp.Or(target.Err, check(target.Platform)); err != nil {
			return fmt.Errorf("%s: %w", target.Name, err)
		}
	}
	return nil
}

func (r *runner) findNodes(names ...string) error {
	for _, name := range names {
		node, exists := r.nodes[name]
		if !exists {
			return fmt.Errorf("node %q is not in the project; apply the file first", name)
		}
		if node.AlwaysOn() {
			return fmt.Errorf("node %q is a built-in %s, which has no command line and no power button; test it through its links", name, node.Type)
		}
	}
	return nil
}

func (r *runner) findLink(ends labfile.Ends) error {
	found, err := r.linksBetween(ends)
	switch {
	case err != nil:
		return err
	case len(found) == 0:
		return fmt.Errorf("the project has no link %s; check the ports, or apply the file first", ends)
	case len(found) > 1:
		return fmt.Errorf("%d links of the project fit %s; name a port, as in %q", len(found), ends, found[0].Endpoints[0])
	}
	r.links[ends] = found[0]
	return nil
}

func (r *runner) linksBetween(ends labfile.Ends) ([]gns3client.Link, error) {
	found := slices.Clone(r.Graph.LinksOf(r.nodes[ends[0].Node].ID))
	for _, end := range ends {
		node, exists := r.nodes[end.Node]
		var port gns3client.Port
		if exists && end.Port != "" {
			var err error
			if port, err = node.Port(end.Port); err != nil {
				return nil, err
			}
		}
		found = slices.DeleteFunc(found, func(link gns3client.Link) bool {
			return !slices.ContainsFunc(link.Nodes, func(attached gns3client.LinkEnd) bool {
				return attached.NodeID == node.ID && (end.Port == "" || attached.Slot == port.Slot)
			})
		})
	}
	return found, nil
}
