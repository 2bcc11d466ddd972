package topology

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// Action is what a Change does.
type Action string

// The actions. Keep is for what the file does not have, and only pruning would remove.
const (
	Create    Action = "create"
	Open      Action = "open"
	Adopt     Action = "adopt"
	Update    Action = "update"
	Replace   Action = "replace"
	Remove    Action = "remove"
	Start     Action = "start"
	Configure Action = "configure"
	Keep      Action = "keep"
)

// Kind is what a Change acts on.
type Kind string

// The kinds.
const (
	OfProject Kind = "project"
	OfNode    Kind = "node"
	OfLink    Kind = "link"
	// OfLines is configuration lines; the change is named after their node.
	OfLines Kind = "lines"
)

// Change is one step of a plan, or its outcome.
type Change struct {
	Action Action `json:"action"`
	Kind   Kind   `json:"kind"`
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"`
	Error  string `json:"error,omitempty"`
	// Lines is the configuration that a dry run would send.
	Lines []string `json:"lines,omitempty"`
}

// String is such as "create node r1 (FRR)".
func (c Change) String() string {
	text := fmt.Sprintf("%s %s %s", c.Action, c.Kind, c.Name)
	if c.Kind == OfLines {
		text = fmt.Sprintf("%s %s on %s", c.Action, c.Kind, c.Name)
	}
	if c.Detail != "" {
		text += " (" + c.Detail + ")"
	}
	if c.Error != "" {
		text = "FAILED to " + text + ": " + c.Error
	}
	return text
}

func (c Change) failed(err error) Change {
	if err != nil {
		c.Error = err.Error()
	}
	return c
}

// Plan is the difference between a lab file and its project.
type Plan struct {
	// Live is the project as it was found.
	Live Live

	client *gns3client.Client
	file   *labfile.File
	prune  bool
	adopt  bool
	known  catalog
	nodes  []*nodePlan
	// strays were left half made by an apply that was killed; extras are nodes that the file does not have.
	strays, extras []gns3client.Node
	links          linkPlan
	// problems are mistakes in the file; blocked are changes that need pruning.
	problems, blocked labfile.Problems
}

// NewPlan compares a file with the server and changes nothing. Templates, computes and ports that the server
// does not have are returned as *labfile.Problems, beside a plan that cannot be applied.
// With prune, the plan removes and replaces what it must.
func NewPlan(ctx context.Context, client *gns3client.Client, file *labfile.File, prune bool) (*Plan, error) {
	p := &Plan{client: client, file: file, prune: prune}
	p.problems.Origin, p.blocked.Origin = file.Origin, file.Origin
	var group errgroup.Group
	group.Go(func() (err error) { p.known, err = readCatalog(ctx, client, file); return err })
	group.Go(func() (err error) {
		if p.Live, err = Read(ctx, client, file.Name); p.Live.Project.ID == "" && errors.Is(err, gns3client.ErrNotFound) {
			return nil
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	p.compare()
	return p, p.problems.Err()
}

func (p *Plan) compare() {
	p.planNodes()
	p.compareLinks(p.Live.Links)
	p.placeNodes()
}

// compareLinks sets apart the links on ports that an update takes away, which can stand for no link of the file.
func (p *Plan) compareLinks(existing []gns3client.Link) {
	var displaced []gns3client.Link
	for _, planned := range p.nodes {
		if !planned.portsPredicted {
			continue
		}
		existing = slices.DeleteFunc(slices.Clone(existing), func(link gns3client.Link) bool {
			loses := slices.ContainsFunc(link.Nodes, planned.losesPort)
			if loses {
				displaced = append(displaced, link)
			}
			if loses && !p.prune {
				p.blocked.Add(planned.LineOf("properties"), "node %q would lose the port of link %s; prune removes that link", planned.Name, link)
			}
			return loses
		})
	}
	p.links = p.planLinks(existing)
	p.links.extras = append(p.links.extras, displaced...)
}

// Adopt allows the plan to change a project that no apply made. Later applies need no such leave.
func (p *Plan) Adopt() { p.adopt = true }

func (p *Plan) isForeign() bool {
	project := p.Live.Project
	return project.ID != "" && !madeByApply(project) && p.Live.Record.content.Adopted != project.ID
}

// ComputeName returns the name of a compute if the file has made it known, and otherwise its id.
func (p *Plan) ComputeName(id string) string {
	for _, compute := range p.known.computes {
		if compute.ID == id && id != gns3client.LocalCompute {
			return cmp.Or(compute.Name, id)
		}
	}
	return id
}

// Blocked returns ErrNotOurs for a project that has to be adopted, and *labfile.Problems if the project
// cannot match the file without pruning.
func (p *Plan) Blocked() error {
	if p.isForeign() && !p.adopt {
		return fmt.Errorf("project %q %w, so it may hold someone's work; give the lab another name, or use --adopt to let the file take it over", p.Live.Project.Name, ErrNotOurs)
	}
	return p.blocked.Err()
}

// Node returns the node at that index of the file, as it is or, if exists is false, as it will be made.
func (p *Plan) Node(index int) (node gns3client.Node, template string, exists bool) {
	planned := p.nodes[index]
	return planned.node, planned.template.Name, !planned.isNew()
}

// Changes lists what Apply would do, in order.
func (p *Plan) Changes() []Change {
	var changes []Change
	if p.isForeign() {
		changes = append(changes, p.adoption())
	}
	if change, needed := p.projectChange(); needed {
		changes = append(changes, change)
	}
	for _, link := range p.links.extras {
		changes = append(changes, p.extraChange(OfLink, link.String()))
	}
	for _, node := range p.strays {
		changes = append(changes, strayChange(node))
	}
	for _, node := range p.extras {
		changes = append(changes, p.extraChange(OfNode, node.Name))
	}
	for _, planned := range p.nodes {
		if planned.action != "" {
			changes = append(changes, planned.change())
		}
	}
	for _, link := range slices.Concat(p.links.creates, p.links.updates) {
		changes = append(changes, link.change)
	}
	for _, planned := range p.nodes {
		if planned.needsStart() {
			changes = append(changes, Change{Action: Start, Kind: OfNode, Name: planned.Name})
		}
	}
	return changes
}

func (p *Plan) adoption() Change {
	change := Change{Action: Adopt, Kind: OfProject, Name: p.file.Name, Detail: "not made by lab apply"}
	if !p.adopt {
		change.Detail += "; needs adopt"
	}
	return change
}

func (p *Plan) projectChange() (change Change, needed bool) {
	change = Change{Action: Open, Kind: OfProject, Name: p.file.Name}
	if p.Live.Project.ID == "" {
		change.Action = Create
	}
	return change, !p.Live.Project.Opened()
}

func (p *Plan) extraChange(kind Kind, name string) Change {
	if p.prune {
		return Change{Action: Remove, Kind: kind, Name: name, Detail: "not in the file"}
	}
	return Change{Action: Keep, Kind: kind, Name: name, Detail: "not in the file; prune removes it"}
}

func strayChange(node gns3client.Node) Change {
	return Change{Action: Remove, Kind: OfNode, Name: node.Name, Detail: "left half made by an interrupted apply"}
}
