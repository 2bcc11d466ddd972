package topology

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// Observer follows an apply. Both functions may be called from several goroutines at once, and must not block.
type Observer struct {
	// Changed gets the outcome of each change.
	Changed func(Change)
	// Running gets each node of the file, by its index, as soon as it runs; started is set if this apply started it.
	Running func(index int, node gns3client.Node, started bool)
}

// Apply carries the plan out, once. A change that fails goes to the observer and does not stop the others;
// an error means that the rest was not tried. Either way, a new plan takes up from what exists.
func (p *Plan) Apply(ctx context.Context, observer Observer) error {
	if err := cmp.Or(p.problems.Err(), p.Blocked()); err != nil {
		return err
	}
	// The batches below would each count from zero.
	ctx = gns3client.WithProgress(ctx, func(int, int) {})
	a := applier{p, observer}
	if a.Changed == nil {
		a.Changed = func(Change) {}
	}
	if a.Running == nil {
		a.Running = func(int, gns3client.Node, bool) {}
	}
	for _, step := range []func(context.Context) error{a.adoptProject, a.openProject, a.remove, a.createNodes, a.updateNodes, a.connect, a.start} {
		if err := cmp.Or(step(ctx), context.Cause(ctx)); err != nil {
			return err
		}
	}
	return nil
}

type applier struct {
	*Plan
	Observer
}

func (a applier) adoptProject(ctx context.Context) error {
	if !a.isForeign() {
		return nil
	}
	a.Changed(a.adoption())
	a.Live.Record.change(func(content *recordContent) { content.Adopted = a.Live.Project.ID })
	return a.Live.Record.Save(ctx)
}

func (a applier) openProject(ctx context.Context) (err error) {
	change, needed := a.projectChange()
	if !needed {
		return nil
	}
	if change.Action == Create {
		a.Live.Project, err = a.client.Projects.CreateWithID(ctx, markedID(uuid.New(), a.file.Name), a.file.Name)
		if errors.Is(err, gns3client.ErrExists) { // the server may have just finished what a killed apply asked for
			if late, _ := a.client.Projects.Get(ctx, a.file.Name); madeByApply(late) {
				a.Live.Project, err = late, nil
			}
		}
		a.Live.Record.projectID = a.Live.Project.ID
	} else if _, err = a.client.Projects.Open(ctx, a.Live.Project.ID); err == nil {
		err = a.reread(ctx) // a closed project does not list its ports
	}
	if err == nil {
		a.Changed(change)
	}
	return err
}

// reread plans the links again with the ports that the nodes really have.
func (a applier) reread(ctx context.Context) error {
	graph, err := a.client.Projects.Graph(ctx, a.Live.Project.ID)
	if err != nil {
		return err
	}
	nodes := byID(graph.Nodes)
	for _, planned := range a.nodes {
		if node, exists := nodes[planned.node.ID]; exists && !planned.portsPredicted {
			planned.node = node
		}
	}
	a.compareLinks(graph.Links)
	return cmp.Or(a.problems.Err(), a.blocked.Err())
}

func (a applier) remove(ctx context.Context) error {
	var links, nodes []string
	var linkChanges, nodeChanges []Change
	for _, link := range a.links.extras {
		links, linkChanges = append(links, link.ID), append(linkChanges, a.extraChange(OfLink, link.String()))
	}
	for _, node := range a.extras {
		nodes, nodeChanges = append(nodes, node.ID), append(nodeChanges, a.extraChange(OfNode, node.Name))
	}
	if !a.prune {
		for _, kept := range slices.Concat(linkChanges, nodeChanges) {
			a.Changed(kept)
		}
		links, nodes, nodeChanges = nil, nil, nil
	}
	for _, node := range a.strays {
		nodes, nodeChanges = append(nodes, node.ID), append(nodeChanges, strayChange(node))
	}
	err := inBatches(ctx, a.Live.Project.ID, links, a.client.Links.Delete, func(i int, result gns3client.Result[gns3client.Link]) {
		a.Changed(linkChanges[i].failed(result.Err))
	})
	if err != nil {
		return err
	}
	return inBatches(ctx, a.Live.Project.ID, nodes, a.client.Nodes.Delete, func(i int, result gns3client.Result[gns3client.Node]) {
		if a.Changed(nodeChanges[i].failed(result.Err)); result.Err == nil && a.prune && i < len(a.extras) {
			a.Live.Record.forget(nodeChanges[i].Name)
		}
	})
}

func (a applier) updateNodes(ctx context.Context) error {
	for _, planned := range a.nodesWhere(func(n *nodePlan) bool { return n.action == Update }) {
		var result gns3client.Result[gns3client.Node]
		if planned.update.Properties != nil && planned.node.Status != gns3client.Stopped && !planned.node.AlwaysOn() {
			_, result.Err = gns3client.All(a.client.Nodes.Power(ctx, a.Live.Project.ID, gns3client.Stop, []string{planned.node.ID}, gns3client.PowerOptions{}))
		}
		if result.Err == nil {
			result.Value, result.Err = a.client.Nodes.Update(ctx, a.Live.Project.ID, planned.node.ID, planned.update)
		}
		a.finish(planned, result)
	}
	return a.Live.Record.Save(ctx)
}

func (a applier) connect(ctx context.Context) error {
	lost := map[string]bool{}
	for _, planned := range a.nodes {
		lost[planned.Name] = planned.lost
	}
	if slices.ContainsFunc(a.nodes, func(n *nodePlan) bool { return n.action != "" }) {
		if err := a.reread(ctx); err != nil {
			return err
		}
	}
	creates := slices.DeleteFunc(a.links.creates, func(link *wantedLink) bool {
		hopeless := slices.ContainsFunc(link.Ends[:], func(end labfile.Endpoint) bool { return lost[end.Node] })
		if hopeless {
			a.Changed(link.change.failed(errors.New("one of its nodes could not be made")))
		}
		return hopeless
	})
	err := inBatches(ctx, a.Live.Project.ID, each(creates, (*wantedLink).spec), a.client.Links.Create, func(i int, result gns3client.Result[gns3client.Link]) {
		a.Changed(creates[i].change.failed(result.Err))
	})
	for _, link := range a.links.updates {
		update := gns3client.LinkUpdate{Suspend: &link.Down, Filters: gns3client.Filters{}}
		maps.Copy(update.Filters, link.Filters)
		_, err := a.client.Links.Update(ctx, a.Live.Project.ID, link.found.ID, update)
		a.Changed(link.change.failed(err))
	}
	return err
}

// start powers the nodes of each template in a batch of their own, so that a slow appliance holds back no other kind.
func (a applier) start(ctx context.Context) error {
	batches := map[string][]int{}
	for i, planned := range a.nodes {
		switch {
		case planned.lost:
		case planned.needsStart():
			batches[planned.template.ID] = append(batches[planned.template.ID], i)
		default:
			a.Running(i, planned.node, false)
		}
	}
	power := func(ctx context.Context, project string, ids ...string) (gns3client.Results[gns3client.Node], error) {
		return a.client.Nodes.Power(ctx, project, gns3client.Start, ids, gns3client.PowerOptions{})
	}
	var wait sync.WaitGroup
	failures := make(chan error, len(batches))
	for _, batch := range batches {
		wait.Go(func() {
			ids := each(batch, func(i int) string { return a.nodes[i].node.ID })
			failures <- inBatches(ctx, a.Live.Project.ID, ids, power, func(i int, result gns3client.Result[gns3client.Node]) {
				a.Changed(Change{Action: Start, Kind: OfNode, Name: a.nodes[batch[i]].Name}.failed(result.Err))
				if result.Err == nil {
					a.Running(batch[i], result.Value, true)
				}
			})
		})
	}
	wait.Wait()
	close(failures)
	for err := range failures {
		if err != nil {
			return err
		}
	}
	return nil
}

func (a applier) nodesWhere(test func(*nodePlan) bool) []*nodePlan {
	return slices.DeleteFunc(slices.Clone(a.nodes), func(n *nodePlan) bool { return n.lost || !test(n) })
}

// inBatches runs one of the client's batch calls on any number of items; on none it makes no request.
func inBatches[Item, Value any](ctx context.Context, projectID string, items []Item,
	call func(context.Context, string, ...Item) (gns3client.Results[Value], error), done func(int, gns3client.Result[Value]),
) error {
	for first := 0; first < len(items); first += gns3client.MaxBatch {
		results, err := call(ctx, projectID, items[first:min(first+gns3client.MaxBatch, len(items))]...)
		if err != nil {
			return err
		}
		for i, result := range results {
			done(first+i, result)
		}
	}
	return nil
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
