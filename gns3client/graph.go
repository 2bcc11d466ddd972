package gns3client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Graph is a project's nodes and links at one moment.
type Graph struct {
	ProjectID string
	Nodes     []Node
	Links     []Link
	// SwitchesFilter is set where the server's built-in switches can impair a link.
	SwitchesFilter bool

	project  string         // as the caller named it
	position map[string]int // of each node, by id
}

// Graph lists a project's nodes and links, with two requests at once.
func (s *ProjectService) Graph(ctx context.Context, project string) (Graph, error) {
	projectID, err := s.ID(ctx, project)
	if err != nil {
		return Graph{}, err
	}
	graph := Graph{ProjectID: projectID, project: project}
	var group errgroup.Group
	group.Go(func() (err error) { graph.Nodes, err = s.c.Nodes.List(ctx, projectID); return err })
	group.Go(func() (err error) {
		graph.Links, err = get[[]Link](ctx, s.c, route("projects", projectID, "links"))
		return err
	})
	if err := group.Wait(); err != nil {
		return Graph{}, err
	}
	graph.SwitchesFilter, _ = s.c.Links.SwitchesFilter(ctx) // the lists have asked for the version
	graph.index()
	for i, link := range graph.Links {
		graph.Links[i] = graph.describe(link)
	}
	return graph, nil
}

func (g *Graph) index() {
	g.position = make(map[string]int, len(g.Nodes))
	for i, node := range g.Nodes {
		g.position[node.ID] = i
	}
}

// describe adds what the server leaves out of a link.
func (g Graph) describe(link Link) Link {
	link.ProjectID = g.ProjectID
	link.Endpoints = make([]string, len(link.Nodes))
	for i, end := range link.Nodes {
		node := g.nodeByID(end.NodeID)
		port := end.String()
		if at := slices.IndexFunc(node.Ports, func(p Port) bool { return p.Slot == end.Slot }); at >= 0 {
			port = node.Ports[at].ShortName
		}
		link.Endpoints[i] = cmp.Or(node.Name, end.NodeID) + ":" + port
	}
	return link
}

func (g Graph) nodeByID(id string) Node {
	if i, ok := g.position[id]; ok {
		return g.Nodes[i]
	}
	return Node{}
}

// Node finds a node by id or name.
func (g Graph) Node(node string) (Node, error) { return FindNode(g.Nodes, g.project, node) }

// LinksOf returns the links of the node with this id.
func (g Graph) LinksOf(nodeID string) []Link {
	links := []Link{}
	for _, link := range g.Links {
		if slices.ContainsFunc(link.Nodes, func(end LinkEnd) bool { return end.NodeID == nodeID }) {
			links = append(links, link)
		}
	}
	return links
}

// Link finds a link by its id, by either end ("r1:e0"), by both as errors print them, or by a node that has only one.
func (g Graph) Link(link string) (Link, error) {
	if _, isNode := g.position[link]; isID(link) && !isNode {
		return find(g.Links, link, "link", inProject(g.project))
	}
	if strings.Contains(link, " - ") {
		if i := slices.IndexFunc(g.Links, func(l Link) bool { return l.String() == link }); i >= 0 {
			return g.Links[i], nil
		}
	}
	end := ParseEndpoint(link)
	node, err := g.Node(end.Node)
	if err != nil {
		return Link{}, err
	}
	links := g.LinksOf(node.ID)
	if end.Port == "" {
		if len(links) == 1 {
			return links[0], nil
		}
		return Link{}, failf(ErrNotFound, "%q does not name one link: %s", link, linkChoices(node, links))
	}
	slot, err := slotOf(node, end.Port)
	if err != nil {
		return Link{}, err
	}
	if i := slices.IndexFunc(links, func(l Link) bool { return l.side(node.ID, slot) >= 0 }); i >= 0 {
		return links[i], nil
	}
	return Link{}, failf(ErrNotFound, "no link is attached to %s: %s", link, linkChoices(node, links))
}

// slotOf also works in a closed project, whose ports have numbers but no names.
func slotOf(node Node, name string) (Slot, error) {
	port, err := node.Port(name)
	if err != nil && node.checkOpen() != nil {
		if _, unread := fmt.Sscanf(name, "%d/%d", &port.AdapterNumber, &port.PortNumber); unread == nil {
			return port.Slot, nil
		}
	}
	return port.Slot, err
}

func linkChoices(node Node, links []Link) string {
	if len(links) == 0 {
		return node.Name + " has no links"
	}
	names := make([]string, len(links))
	for i, link := range links {
		names[i] = link.String()
	}
	return shorten("the links of " + node.Name + " are " + strings.Join(names, ", "))
}

// filteringNode is the end at which GNS3 applies a link's filters.
func (g Graph) filteringNode(link Link) (Node, bool) {
	for _, end := range link.Nodes {
		if node := g.nodeByID(end.NodeID); !node.AlwaysOn() || node.Type == "cloud" || node.Type == "nat" || g.SwitchesFilter && node.Type == "ethernet_switch" {
			return node, true
		}
	}
	return Node{}, false
}

// checkImpairable refuses a link on which GNS3 would store filters or a suspension and apply neither.
func (g Graph) checkImpairable(link Link) error {
	if _, ok := g.filteringNode(link); ok {
		return nil
	}
	return failf(ErrUnsupported, "this GNS3 cannot filter or suspend link %s, which joins two built-in switches or hubs; delete the link to cut it", link)
}
