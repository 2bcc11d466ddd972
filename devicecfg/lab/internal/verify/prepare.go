package verify

import (
	"context"
	"errors"
	"fmt"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/packets"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// prepare finds what each step names, so that a mistake in the last step shows before the first one runs.
func (r *runner) prepare(ctx context.Context, file *labfile.File) error {
	problems := labfile.Problems{Origin: file.Origin}
	for _, step := range file.Tests {
		if err := r.check(ctx, step); err != nil {
			problems.Add(step.Line(), "test %q: %v", step.Name, err)
		}
	}
	return problems.Err()
}

func (r *runner) check(ctx context.Context, step labfile.Step) error {
	switch {
	case step.Ping != nil:
		return r.findNodes(step.Ping.From)
	case step.Link != nil:
		return r.findLink(step.Link.Between)
	case step.Capture != nil:
		_, err := packets.ParseFilter(step.Capture.Filter)
		return errors.Join(r.findLink(step.Capture.Between), err)
	case step.Node != nil:
		return r.findNodes(step.Node.Nodes...)
	case step.Show != nil:
		if err := r.findNodes(step.Show.Nodes...); err != nil {
			return err
		}
		return joined(r.Pool.Show(ctx, r.entries(step.Show.Nodes, step.Show.Command), devicecfg.ShowOptions{DryRun: true}))
	}
	if err := r.findNodes(step.Config.Nodes...); err != nil {
		return err
	}
	options := devicecfg.PushOptions{Changes: devicecfg.Changes{DryRun: true}}
	return joined(r.Pool.Push(ctx, r.entries(step.Config.Nodes, step.Config.Commands), options))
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
	var slots [2]*gns3client.Slot
	for side, end := range ends {
		if node, exists := r.nodes[end.Node]; exists && end.Port != "" {
			port, err := node.Port(end.Port)
			if err != nil {
				return err
			}
			slots[side] = &port.Slot
		}
	}
	var found []gns3client.Link
	for _, link := range r.Graph.LinksOf(r.nodes[ends[0].Node].ID) {
		fitting := 0
		for _, attached := range link.Nodes {
			for side, end := range ends {
				if attached.NodeID == r.nodes[end.Node].ID && (slots[side] == nil || *slots[side] == attached.Slot) {
					fitting++
				}
			}
		}
		if fitting == len(ends) {
			found = append(found, link)
		}
	}
	switch len(found) {
	case 0:
		return fmt.Errorf("the project has no link %s; check the ports, or apply the file first", ends)
	case 1:
		r.links[ends] = found[0]
		return nil
	}
	return fmt.Errorf("%d links of the project fit %s; name a port, as in %q", len(found), ends, found[0].Endpoints[0])
}
