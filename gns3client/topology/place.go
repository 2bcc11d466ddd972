package topology

import (
	"cmp"
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/jsonvalue"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/layout"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// smallNodeMB stands in for the memory of a node that states none, such as VPCS.
const smallNodeMB = 16

// catalog is what the server offers to build with.
type catalog struct {
	templates []gns3client.Template
	computes  []gns3client.Compute
	// switchesFilter is set where a link between two built-in switches can be impaired.
	switchesFilter bool
	// found remembers each name's template, or why there is none.
	found map[string]foundTemplate
}

type foundTemplate struct {
	gns3client.Template
	// node is what the template will make.
	node gns3client.Node
	err  error
}

func readCatalog(ctx context.Context, client *gns3client.Client, file *labfile.File) (catalog, error) {
	var known catalog
	var group errgroup.Group
	group.Go(func() (err error) { known.templates, err = client.Templates.List(ctx); return err })
	if slices.ContainsFunc(file.Nodes, func(node labfile.Node) bool { return node.Compute != "" }) {
		group.Go(func() (err error) { known.computes, err = client.Computes.List(ctx); return err })
	}
	group.Go(func() (err error) { known.switchesFilter, err = client.Links.SwitchesFilter(ctx); return err })
	err := group.Wait()
	known.found = map[string]foundTemplate{}
	return known, err
}

func (c catalog) template(name string) (foundTemplate, error) {
	found, seen := c.found[name]
	if seen {
		return found, found.err
	}
	if found.Template, found.err = gns3client.FindTemplate(c.templates, name); found.err == nil {
		// A template spells its symbol, tags and port naming as a node does.
		found.err = jsonvalue.Recast(found.Settings, &found.node)
		found.node.Type, found.node.Status, found.node.ComputeID = found.Type, gns3client.Stopped, ""
		found.node.Properties = found.Settings
		found.node.Ports = predictPorts(found.node)
	}
	c.found[name] = found
	return found, found.err
}

// placeNodes gives each new node a spot on the canvas and a compute.
func (p *Plan) placeNodes() {
	if !slices.ContainsFunc(p.nodes, (*nodePlan).isNew) {
		return
	}
	var names []string
	fixed := map[int]layout.Point{}
	fix := func(x, y int) { fixed[len(names)] = layout.Point{X: float64(x), Y: float64(y)} }
	for _, planned := range p.nodes {
		switch {
		case planned.Position != nil:
			fix(planned.Position.X, planned.Position.Y)
		case planned.action == Replace:
			fix(planned.replaced.X, planned.replaced.Y)
		case planned.action != Create:
			fix(planned.node.X, planned.node.Y)
		}
		names = append(names, planned.Name)
	}
	if !p.prune {
		for _, node := range p.extras {
			fix(node.X, node.Y)
			names = append(names, node.Name)
		}
	}
	points := layout.Extend(names, edgesOf(p.file), fixed)
	load := map[string]float64{}
	for i, planned := range p.nodes {
		if planned.isNew() {
			planned.node.X, planned.node.Y = int(math.Round(points[i].X)), int(math.Round(points[i].Y))
			p.chooseCompute(planned, p.known.computes, load)
		}
	}
}

func edgesOf(file *labfile.File) []layout.Edge {
	index := make(map[string]int, len(file.Nodes))
	for i, node := range file.Nodes {
		index[node.Name] = i
	}
	edges := make([]layout.Edge, len(file.Links))
	for i, link := range file.Links {
		edges[i] = layout.Edge{index[link.Ends[0].Node], index[link.Ends[1].Node]}
	}
	return edges
}

// chooseCompute puts an "auto" node where it takes the smallest share of the free memory,
// given the load, in MB, that this plan has put on each compute so far.
func (p *Plan) chooseCompute(planned *nodePlan, computes []gns3client.Compute, load map[string]float64) {
	need := float64(max(jsonvalue.Number(planned.node.Properties["ram"]), smallNodeMB))
	if planned.Compute == labfile.AutoCompute {
		able := slices.DeleteFunc(slices.Clone(computes), func(c gns3client.Compute) bool {
			return !c.Connected || c.Capabilities != nil && len(c.Capabilities.NodeTypes) > 0 && !slices.Contains(c.Capabilities.NodeTypes, planned.node.Type)
		})
		if len(able) == 0 {
			p.problems.Add(planned.LineOf("compute"), "no connected compute runs %s nodes", planned.node.Type)
			return
		}
		share := func(c gns3client.Compute) float64 { return (load[c.ID] + need) / float64(max(c.MemoryFree, 1)) }
		planned.node.ComputeID = slices.MinFunc(able, func(a, b gns3client.Compute) int { return cmp.Compare(share(a), share(b)) }).ID
	}
	for _, compute := range computes {
		if compute.ID != planned.node.ComputeID {
			continue
		}
		if planned.detail += " on " + p.ComputeName(compute.ID); !compute.Connected {
			p.problems.Add(planned.LineOf("compute"), "compute %q is not connected to the controller; start it, or choose another", planned.Compute)
		}
	}
	load[cmp.Or(planned.node.ComputeID, planned.template.ComputeID, gns3client.LocalCompute)] += need
}
