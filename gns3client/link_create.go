package gns3client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// LinkSpec describes a link to create.
type LinkSpec struct {
	Ends    [2]Endpoint
	Type    string // "ethernet" or "serial"; empty follows the ports
	Filters Filters
	Suspend bool
	Style   Properties
}

// Between returns the spec of a plain link between two ends, written as ParseEndpoint reads them.
func Between(a, b string) LinkSpec {
	return LinkSpec{Ends: [2]Endpoint{ParseEndpoint(a), ParseEndpoint(b)}}
}

// Create makes links. Ports that the batch names are set aside before any free one is picked, and a
// port that is in use fails with ErrExists.
func (s *LinkService) Create(ctx context.Context, project string, specs ...LinkSpec) (Results[Link], error) {
	if err := checkBatchSize(len(specs)); err != nil {
		return nil, err
	}
	graph, release, err := s.lockedGraph(ctx, project)
	if err != nil {
		return nil, err
	}
	defer release()
	parallel := 1
	if safe, err := s.c.has(ctx, parallelCreation); err == nil && safe {
		parallel = defaultParallel
	}

	results := PlanLinks(graph, specs)
	var hung sync.Map // ids of the nodes on which the server has waited its two minutes in vain
	results.run(ctx, parallel, func(i int) (err error) {
		link := results[i].Value
		if _, err := s.c.checkFilters(ctx, link.Filters); err != nil {
			return err
		}
		for _, end := range link.Nodes {
			if _, isHung := hung.Load(end.NodeID); isHung {
				return fmt.Errorf("link %s was not attempted: node %q has stopped answering GNS3; close and open the project", link, graph.nodeByID(end.NodeID).Name)
			}
		}
		results[i].Value, err = s.create(ctx, graph, link)
		for _, end := range link.Nodes {
			if err != nil && strings.Contains(err.Error(), "Timeout error") && strings.Contains(err.Error(), end.NodeID) {
				hung.Store(end.NodeID, true)
			}
		}
		return err
	})
	return results, nil
}

// lock covers the whole server: two links made at once can be given the same port, or the same UDP tunnel.
func (s *LinkService) lock(ctx context.Context) (release func(), err error) {
	return s.c.lockMachineWide(ctx, "links")
}

// lockedGraph reads a project once no other call can change its links.
func (s *LinkService) lockedGraph(ctx context.Context, project string) (graph Graph, release func(), err error) {
	if release, err = s.lock(ctx); err != nil {
		return graph, nil, err
	}
	if graph, err = s.c.Projects.Graph(ctx, project); err != nil {
		release()
	}
	return graph, release, err
}

func (s *LinkService) create(ctx context.Context, graph Graph, link Link) (Link, error) {
	ctx, cancel := withGrace(ctx)
	defer cancel()
	body := LinkUpdate{Nodes: link.Nodes, Filters: link.Filters, Style: link.Style}
	if link.Suspend {
		body.Suspend = &link.Suspend
	}
	created, err := post[Link](ctx, s.c, route("projects", graph.ProjectID, "links"), body)
	if err != nil {
		return link, fmt.Errorf("creating link %s: %w", link, err)
	}
	created = graph.describe(created)
	for _, end := range link.Nodes {
		if err := s.checkAttached(ctx, graph.nodeByID(end.NodeID)); err != nil {
			return link, errors.Join(fmt.Errorf("link %s was not created: %w", link, err), s.c.remove(ctx, created.path()))
		}
	}
	return created, nil
}

// checkAttached asks the compute about a cloud or NAT node, which takes a link to an interface that it cannot open,
// and stops.
func (s *LinkService) checkAttached(ctx context.Context, node Node) error {
	if node.Type != "cloud" && node.Type != "nat" {
		return nil
	}
	state, err := get[Properties](ctx, s.c, node.computePath())
	if err == nil && state["status"] == string(Stopped) {
		return fmt.Errorf("%s node %q cannot open its interface; check that the interface exists and that uBridge may use it, then start the node", node.Type, node.Name)
	}
	return err
}

// PlanLinks returns the links that Create would ask for, with their ports chosen, and contacts
// nothing. The graph may be a made-up one, if its nodes have an id, a status and ports.
func PlanLinks(graph Graph, specs []LinkSpec) Results[Link] {
	graph.index()
	ports := newPortPlan(graph)
	results := make(Results[Link], len(specs))
	ends := make([][2]plannedEnd, len(specs))
	for i, spec := range specs {
		if results[i].Value.Filters, results[i].Err = spec.Filters.Normalize(); results[i].Err == nil {
			ends[i], results[i].Err = ports.claimNamed(spec)
		}
	}
	for _, i := range results.pending() {
		spec, link := specs[i], &results[i].Value
		if results[i].Err = ports.claimFree(&ends[i], spec.Type); results[i].Err != nil {
			continue
		}
		for side, end := range ends[i] {
			link.Nodes = append(link.Nodes, LinkEnd{end.node.ID, end.port.Slot, spec.Ends[side].Label})
		}
		results[i].Note = link.Filters.caveat()
		link.Suspend, link.Style = spec.Suspend, spec.Style
		*link = graph.describe(*link)
		if len(link.Filters) > 0 || link.Suspend {
			results[i].Err = graph.checkImpairable(*link)
		}
	}
	return results
}

type plannedEnd struct {
	node Node
	port *Port // nil until one is picked
}

type portKey struct {
	nodeID string
	slot   Slot
}

// portPlan knows what uses each port. The server does not: it frees the ports of a link that is
// reset, and marks a port only when its link is finished.
type portPlan struct {
	graph Graph
	user  map[portKey]string
}

const thisBatch = "another link of this batch"

func newPortPlan(graph Graph) portPlan {
	plan := portPlan{graph, map[portKey]string{}}
	for _, link := range graph.Links {
		for _, end := range link.Nodes {
			plan.user[portKey{end.NodeID, end.Slot}] = "link " + link.String()
		}
	}
	return plan
}

func (p portPlan) claimNamed(spec LinkSpec) (ends [2]plannedEnd, err error) {
	if !slices.Contains([]string{"", "ethernet", "serial"}, spec.Type) {
		return ends, fmt.Errorf("link type %q is neither ethernet nor serial", shorten(spec.Type))
	}
	for side, endpoint := range spec.Ends {
		if ends[side], err = p.resolve(endpoint); err != nil {
			return ends, err
		}
	}
	if ends[0].node.ID == ends[1].node.ID {
		return ends, fmt.Errorf("GNS3 cannot link node %q to itself", ends[0].node.Name)
	}
	p.claim(ends)
	return ends, nil
}

func (p portPlan) resolve(endpoint Endpoint) (plannedEnd, error) {
	node, err := p.graph.Node(endpoint.Node)
	if err := cmp.Or(err, node.checkOpen()); err != nil {
		return plannedEnd{}, err
	}
	var port Port
	switch {
	case endpoint.Slot != nil:
		port, err = node.PortAt(*endpoint.Slot)
	case endpoint.Port != "":
		port, err = node.Port(endpoint.Port)
	default:
		return plannedEnd{node: node}, nil
	}
	if user := p.user[portKey{node.ID, port.Slot}]; err == nil && user != "" {
		err = failf(ErrExists, "port %s:%s is used by %s; name another port, or none for the first free one", node.Name, port.ShortName, user)
	}
	return plannedEnd{node, &port}, err
}

func (p portPlan) claim(ends [2]plannedEnd) {
	for _, end := range ends {
		if end.port != nil {
			p.user[portKey{end.node.ID, end.port.Slot}] = thisBatch
		}
	}
}

// claimFree picks the ports that were not named, of the same type as the link's other end.
func (p portPlan) claimFree(ends *[2]plannedEnd, linkType string) error {
	for _, end := range ends {
		if end.port == nil {
			continue
		}
		if linkType = cmp.Or(linkType, end.port.LinkType); end.port.LinkType != linkType {
			return fmt.Errorf("port %s:%s is %s, but the link is %s", end.node.Name, end.port.ShortName, end.port.LinkType, linkType)
		}
	}
	types := []string{linkType}
	if linkType == "" {
		types = []string{"ethernet", "serial"}
	}
	var firstFailure error
	for _, wanted := range types {
		picked := *ends
		err := cmp.Or(p.pick(&picked[0], wanted), p.pick(&picked[1], wanted))
		if err == nil {
			*ends = picked
			p.claim(picked)
			return nil
		}
		firstFailure = cmp.Or(firstFailure, err)
	}
	return firstFailure
}

func (p portPlan) pick(end *plannedEnd, linkType string) error {
	if end.port != nil {
		return nil
	}
	for _, port := range end.node.Ports {
		if port.LinkType == linkType && p.user[portKey{end.node.ID, port.Slot}] == "" {
			end.port = &port
			return nil
		}
	}
	return fmt.Errorf("node %q has no free %s port; delete one of its links or give it more adapters", end.node.Name, linkType)
}
