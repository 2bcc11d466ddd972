package gns3client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// NodeSpec describes a node to create.
type NodeSpec struct {
	Template   string // id or name
	Type       string // in place of a Template: qemu, vpcs..., with all that the node needs in Properties
	Symbol     string // empty is the template's
	Name       string // empty lets GNS3 number it
	X, Y       int
	FreePlace  bool       // find X and Y, clear of the other nodes
	Compute    string     // id or name; empty is the template's own, or else the local one
	Properties Properties // settings that differ from the template's
}

// Create makes nodes from templates. A node gets the name that was asked for or is not made, so
// repeating a call makes no duplicates: the names that exist fail with ErrExists.
func (s *NodeService) Create(ctx context.Context, project string, specs ...NodeSpec) (Results[Node], error) {
	if err := checkBatchSize(len(specs)); err != nil {
		return nil, err
	}
	projectID, err := s.c.Projects.ID(ctx, project)
	if err != nil {
		return nil, err
	}
	release, err := s.c.acquire(ctx, "nodes of "+projectID, 1)
	if err != nil {
		return nil, err
	}
	defer release()

	batch := &nodeBatch{c: s.c, projectID: projectID, specs: slices.Clone(specs), results: make(Results[Node], len(specs))}
	if err := batch.plan(ctx); err != nil {
		return nil, err
	}
	batch.run(ctx)
	return batch.results, nil
}

// nodeBatch is one call of Create.
type nodeBatch struct {
	c         *Client
	projectID string
	specs     []NodeSpec // after plan, with stored names and compute ids
	templates []Template // for each spec
	existing  []Node
	results   Results[Node]
	step      func()
}

func (b *nodeBatch) plan(ctx context.Context) error {
	var templates []Template
	var computes []Compute
	var group errgroup.Group
	group.Go(func() (err error) { b.existing, err = b.c.Nodes.List(ctx, b.projectID); return err })
	group.Go(func() (err error) { templates, err = b.c.Templates.List(ctx); return err })
	if slices.ContainsFunc(b.specs, func(spec NodeSpec) bool { return cmp.Or(spec.Compute, LocalCompute) != LocalCompute }) {
		group.Go(func() (err error) { computes, err = b.c.Computes.List(ctx); return err })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	taken := namesOf(b.existing)
	b.templates = make([]Template, len(b.specs))
	for i := range b.specs {
		b.results[i].Err = b.planOne(i, templates, computes, taken)
	}
	b.place()
	return nil
}

func (b *nodeBatch) place() {
	canvas := canvasOf(b.existing)
	for _, spec := range b.specs {
		if !spec.FreePlace {
			canvas.take(spec.X, spec.Y)
		}
	}
	for _, i := range b.results.pending() {
		if spec := &b.specs[i]; spec.FreePlace {
			spec.X, spec.Y = canvas.freePlace()
		}
	}
}

func (b *nodeBatch) planOne(i int, templates []Template, computes []Compute, taken map[string]bool) (err error) {
	spec := &b.specs[i]
	switch {
	case spec.Template != "":
		if b.templates[i], err = FindTemplate(templates, spec.Template); err != nil {
			return err
		}
	case spec.Type != "":
		b.templates[i] = Template{Name: spec.Type, Type: spec.Type, DefaultNameFormat: "{name}-{0}", Settings: typeDefaults[spec.Type]}
	default:
		return errors.New("the node needs a template, by name or id")
	}
	if spec.Properties, err = (Node{Type: b.templates[i].Type, Properties: b.templates[i].Settings}).complete(spec.Properties); err != nil {
		return err
	}
	if spec.Compute != "" && spec.Compute != LocalCompute {
		compute, err := FindCompute(computes, spec.Compute)
		if err != nil {
			return err
		}
		spec.Compute = compute.ID
	}
	spec.Compute = cmp.Or(spec.Compute, b.templates[i].ComputeID, LocalCompute)
	if spec.Name == "" {
		return nil
	}
	name, err := freeNodeName(spec.Name, taken)
	if err != nil {
		return err
	}
	if name != spec.Name {
		b.results[i].Note = fmt.Sprintf("named %q: GNS3 drops the spaces from names", name)
	}
	spec.Name, taken[name] = name, true
	return nil
}

func (b *nodeBatch) run(ctx context.Context) {
	// The first node on a compute registers the project there, which fails when done twice at once.
	registered := map[string]bool{}
	for _, node := range b.existing {
		registered[node.ComputeID] = true
	}
	pending := b.results.pending()
	b.step = startProgress(ctx, len(pending))
	var named, together, unnamed []int
	for _, i := range pending {
		switch compute := b.specs[i].Compute; {
		case b.specs[i].Name == "":
			unnamed = append(unnamed, i)
			continue
		case registered[compute]:
			together = append(together, i)
		default:
			b.results.each(ctx, []int{i}, 1, func(i int) error { return b.create(ctx, i) })
			registered[compute] = b.results[i].Err == nil
		}
		named = append(named, i)
	}
	b.results.each(ctx, together, defaultParallel, func(i int) error { return b.create(ctx, i) })
	b.finish(context.WithoutCancel(ctx), named)

	// These come last and in order, so that GNS3 numbers them as listed and around the chosen names.
	b.results.each(ctx, unnamed, 1, func(i int) error { return b.create(ctx, i) })
	b.finish(context.WithoutCancel(ctx), unnamed)
}

func (b *nodeBatch) create(ctx context.Context, i int) (err error) {
	defer b.step()
	spec, template := b.specs[i], b.templates[i]
	ctx, cancel := withGrace(ctx)
	defer cancel()
	overrides, err := b.c.has(ctx, computeOverride)
	if err != nil {
		return err
	}
	onItsCompute := overrides || template.Builtin || cmp.Or(template.ComputeID, spec.Compute) == spec.Compute
	needsCreation := slices.ContainsFunc(slices.Collect(maps.Keys(spec.Properties)), func(key string) bool {
		return CreationOnly(template.Type, key) || Unreported(key)
	})
	byTemplate := template.ID != "" && onItsCompute && !needsCreation
	if byTemplate {
		b.results[i].Value, err = post[Node](ctx, b.c, route("projects", b.projectID, "templates", template.ID), struct {
			Name      string `json:"name,omitempty"`
			X         int    `json:"x"`
			Y         int    `json:"y"`
			ComputeID string `json:"compute_id"`
		}{spec.Name, spec.X, spec.Y, spec.Compute})
		// 3.0 gives the template's default name first, which may be no host name.
		byTemplate = spec.Name == "" || !hasStatus(err, http.StatusConflict) || !strings.Contains(err.Error(), "is an invalid name")
	}
	if !byTemplate {
		b.results[i].Value, err = b.c.Nodes.createSpelledOut(ctx, b.projectID, template, spec)
	}
	if err != nil {
		return fmt.Errorf("creating %s: %w", cmp.Or(spec.Name, "a node from "+template.Name), err)
	}
	if byTemplate {
		return nil
	}
	b.specs[i].Properties, b.specs[i].Symbol = nil, "" // it has them already
	if err := b.c.Nodes.checkCreated(ctx, b.results[i].Value, spec.Properties); err != nil {
		return b.undo(ctx, i, err)
	}
	return nil
}

// finish gives new nodes their properties, and their names where the server ignored them. It runs even after
// a cancellation, so that no node is left under a name that nobody chose.
func (b *nodeBatch) finish(ctx context.Context, positions []int) {
	wanted := map[string]bool{}
	for _, i := range positions {
		wanted[b.specs[i].Name] = true
	}
	misnamed := func(i int) bool { return b.specs[i].Name != "" && b.specs[i].Name != b.results[i].Value.Name }
	where := func(test func(i int) bool) []int {
		return slices.DeleteFunc(slices.Clone(positions), func(i int) bool { return b.results[i].Err != nil || !test(i) })
	}

	// A default name may be the one that another node of the batch is to get.
	inTheWay := where(func(i int) bool { return misnamed(i) && wanted[b.results[i].Value.Name] })
	b.results.each(ctx, inTheWay, defaultParallel, func(i int) error {
		return b.change(ctx, i, NodeUpdate{Name: new("new-" + b.results[i].Value.ID[:8])})
	})
	unfinished := where(func(i int) bool { return misnamed(i) || len(b.specs[i].Properties) > 0 || b.specs[i].Symbol != "" })
	b.results.each(ctx, unfinished, defaultParallel, func(i int) error {
		update := NodeUpdate{Properties: b.specs[i].Properties}
		if misnamed(i) {
			update.Name = &b.specs[i].Name
		}
		if b.specs[i].Symbol != "" {
			update.Symbol = &b.specs[i].Symbol
		}
		return b.change(ctx, i, update)
	})
}

// change updates a new node, and removes it again if that fails.
func (b *nodeBatch) change(ctx context.Context, i int, update NodeUpdate) error {
	updated, err := b.c.Nodes.update(ctx, b.results[i].Value, update)
	if err != nil {
		return b.undo(ctx, i, cmp.Or(errors.Unwrap(err), err))
	}
	b.results[i].Value = updated
	return nil
}

func (b *nodeBatch) undo(ctx context.Context, i int, cause error) error {
	node := b.results[i].Value
	b.results[i].Value = Node{}
	if removal := b.c.remove(ctx, node.path()); removal != nil {
		return fmt.Errorf("%w; the unfinished node %q is still in the project (%w)", cause, node.Name, removal)
	}
	return fmt.Errorf("node %q was not created: %w", cmp.Or(b.specs[i].Name, node.Name), cause)
}
