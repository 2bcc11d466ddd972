package topology

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/gns3kit/gns3kit/gns3client"
)

func (a applier) createNodes(ctx context.Context) error {
	replaced := a.nodesWhere(func(n *nodePlan) bool { return n.action == Replace })
	err := inBatches(ctx, a.Live.Project.ID, each(replaced, func(n *nodePlan) string { return n.replaced.ID }), a.client.Nodes.Delete,
		func(i int, result gns3client.Result[gns3client.Node]) {
			if result.Err != nil {
				a.finish(replaced[i], result)
			}
		})
	created := a.nodesWhere((*nodePlan).isNew)
	resuming := len(a.Live.Record.content.Unfinished) > 0
	if err != nil {
		return err
	}
	if len(created) == 0 {
		if resuming { // the killed apply had made them all
			a.noteFinished(nil)
		}
		return nil
	}
	a.noteUnfinished(created)
	if err := a.Live.Record.Save(ctx); err != nil {
		return err
	}
	results, err := a.create(ctx, created)
	if err == nil && resuming {
		err = a.removeLatecomers(ctx, created, results)
	}
	for i, result := range results {
		a.finish(created[i], result)
	}
	if err == nil {
		a.noteFinished(created)
	}
	saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	return cmp.Or(err, a.Live.Record.Save(saving))
}

func (a applier) create(ctx context.Context, nodes []*nodePlan) (gns3client.Results[gns3client.Node], error) {
	return a.client.Nodes.Create(ctx, a.Live.Project.ID, each(nodes, func(n *nodePlan) gns3client.NodeSpec {
		return gns3client.NodeSpec{Template: n.template.ID, Type: n.Type, Name: n.Name, X: n.node.X, Y: n.node.Y,
			Compute: n.node.ComputeID, Symbol: n.Symbol, Properties: n.Properties}
	})...)
}

// removeLatecomers removes the nodes that the server was still making for a killed apply when this one
// was planned, and tries again to create those whose names they had taken.
func (a applier) removeLatecomers(ctx context.Context, created []*nodePlan, results gns3client.Results[gns3client.Node]) error {
	nodes, err := a.client.Nodes.List(ctx, a.Live.Project.ID)
	if err != nil {
		return err
	}
	ours := byID(each(results, func(result gns3client.Result[gns3client.Node]) gns3client.Node { return result.Value }))
	isUnfinished := a.unfinished()
	late := slices.DeleteFunc(nodes, func(node gns3client.Node) bool { return ours[node.ID].ID != "" || !isUnfinished(node) })
	if len(late) == 0 {
		return nil
	}
	err = inBatches(ctx, a.Live.Project.ID, each(late, func(node gns3client.Node) string { return node.ID }), a.client.Nodes.Delete,
		func(i int, result gns3client.Result[gns3client.Node]) {
			a.Changed(strayChange(late[i]).failed(result.Err))
		})
	for i := 0; i < len(results) && err == nil; i++ {
		if errors.Is(results[i].Err, gns3client.ErrExists) {
			var again gns3client.Results[gns3client.Node]
			if again, err = a.create(ctx, created[i:i+1]); err == nil {
				results[i] = again[0]
			}
		}
	}
	return err
}

// noteUnfinished records the nodes that are about to be created.
func (a applier) noteUnfinished(nodes []*nodePlan) {
	a.Live.Record.change(func(content *recordContent) {
		// The earlier spots stay listed, since a node may yet appear on one.
		spots := map[namedSpot]bool{}
		for _, at := range slices.Concat(content.Unfinished, each(nodes, func(n *nodePlan) namedSpot { return namedSpot{n.Name, spotOf(n.node)} })) {
			spots[at] = true
		}
		content.Unfinished, content.Spared = slices.Collect(maps.Keys(spots)), slices.Collect(maps.Keys(byID(a.Live.Nodes)))
	})
}

// noteFinished leaves on record only the spots of the nodes that failed, since a request that failed may still make its node.
func (a applier) noteFinished(created []*nodePlan) {
	a.Live.Record.change(func(content *recordContent) {
		content.Unfinished = nil
		for _, planned := range created {
			if planned.lost {
				content.Unfinished = append(content.Unfinished, namedSpot{planned.Name, spotOf(planned.node)})
			} else {
				content.Spared = append(content.Spared, planned.node.ID)
			}
		}
		if content.Unfinished == nil {
			content.Spared = nil
		}
	})
}

func (a applier) finish(planned *nodePlan, result gns3client.Result[gns3client.Node]) {
	a.Changed(planned.change().failed(result.Err))
	if result.Err != nil {
		planned.lost = planned.isNew()
		return
	}
	planned.node, planned.portsPredicted = result.Value, false
	a.Live.Record.Edit(planned.Name, func(noted *NodeRecord) {
		if planned.isNew() {
			*noted = NodeRecord{Platform: noted.Platform}
		}
		noted.Properties = planned.propertiesDigest(result.Value)
	})
}
