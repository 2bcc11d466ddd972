package gns3client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// LinkService works on the links of a project. Besides its id, a link answers to either of its
// ends ("r1:e0"), or to the name of a node that has only that link.
type LinkService struct{ c *Client }

// Link is a cable between two ports.
type Link struct {
	ID               string            `json:"link_id"`
	Endpoints        []string          `json:"endpoints"` // each end as "r1:e0", added by this package
	Type             string            `json:"link_type,omitempty"`
	Nodes            []LinkEnd         `json:"nodes"`
	Suspend          bool              `json:"suspend"`
	Filters          Filters           `json:"filters"`
	Style            Properties        `json:"link_style,omitempty"`
	ProjectID        string            `json:"project_id"`
	Capturing        bool              `json:"capturing"`
	CaptureFileName  string            `json:"capture_file_name,omitempty"`
	CaptureFilePath  string            `json:"capture_file_path,omitempty"`
	CaptureComputeID string            `json:"capture_compute_id,omitempty"`
	ShowFiltersIcon  *bool             `json:"show_filters_icon,omitempty"`
	Wireshark        bool              `json:"wireshark,omitempty"`
	Markers          map[string]Marker `json:"markers,omitempty"`
	Note             string            `json:"note,omitempty"` // a side effect or limit of the call that returned it
}

// LinkEnd is one end of a link.
type LinkEnd struct {
	NodeID string `json:"node_id"`
	Slot
	Label *Label `json:"label,omitempty"`
}

func (l Link) identity() (id, name string) { return l.ID, l.String() }

// String names the link by its ends.
func (l Link) String() string { return cmp.Or(strings.Join(l.Endpoints, " - "), l.ID) }

func (l Link) path(inside ...string) string {
	return route("projects", l.ProjectID, "links", l.ID) + route(inside...)
}

// LinkUpdate changes the fields that are set.
type LinkUpdate struct {
	Suspend         *bool      `json:"suspend,omitempty"`
	Filters         Filters    `json:"filters,omitzero"` // replaces all of them; an empty, non-nil map clears them
	Style           Properties `json:"link_style,omitzero"`
	Nodes           []LinkEnd  `json:"nodes,omitempty"` // for their labels: a link cannot be moved
	ShowFiltersIcon *bool      `json:"show_filters_icon,omitempty"`
}

// SwitchesFilter reports whether this server can impair a link between two built-in switches.
func (s *LinkService) SwitchesFilter(ctx context.Context) (bool, error) {
	return s.c.has(ctx, switchFilters)
}

// List returns a project's links.
func (s *LinkService) List(ctx context.Context, project string) ([]Link, error) {
	graph, err := s.c.Projects.Graph(ctx, project)
	return graph.Links, err
}

// Get returns one link.
func (s *LinkService) Get(ctx context.Context, project, link string) (Link, error) {
	graph, err := s.c.Projects.Graph(ctx, project)
	if err != nil {
		return Link{}, err
	}
	return graph.Link(link)
}

// AvailableFilters returns the server's description of the filters that a link takes: none, if it cannot be impaired.
func (s *LinkService) AvailableFilters(ctx context.Context, project, link string) ([]Properties, error) {
	found, err := s.Get(ctx, project, link)
	if err != nil {
		return nil, err
	}
	return get[[]Properties](ctx, s.c, found.path("available_filters"))
}

// Find looks up several links with one listing.
func (s *LinkService) Find(ctx context.Context, project string, links ...string) (Results[Link], error) {
	graph, err := s.c.Projects.Graph(ctx, project)
	if err != nil {
		return nil, err
	}
	return findEach(links, graph.Link)
}

// Update suspends, impairs or restyles a link.
func (s *LinkService) Update(ctx context.Context, project, link string, update LinkUpdate) (Link, error) {
	graph, err := s.c.Projects.Graph(ctx, project)
	if err != nil {
		return Link{}, err
	}
	current, err := graph.Link(link)
	if err != nil {
		return Link{}, err
	}
	return s.update(ctx, graph, current, update)
}

func (s *LinkService) update(ctx context.Context, graph Graph, link Link, update LinkUpdate) (_ Link, err error) {
	if update.Filters != nil {
		if update.Filters, err = s.c.checkFilters(ctx, update.Filters); err != nil {
			return link, err
		}
	}
	if len(update.Filters) > 0 || (update.Suspend != nil && *update.Suspend) {
		if err := graph.checkImpairable(link); err != nil {
			return link, err
		}
	}
	if update.ShowFiltersIcon != nil {
		if err := s.c.need(ctx, filtersIcon, "show_filters_icon"); err != nil {
			return link, err
		}
	}
	update.Nodes = slices.Clone(update.Nodes)
	for i, end := range update.Nodes {
		node, err := graph.Node(end.NodeID)
		if err != nil {
			return link, err
		}
		side := link.side(node.ID, end.Slot)
		if side < 0 {
			return link, fmt.Errorf("link %s does not end at %s:%s, and a link cannot be moved; delete it and create another", link, node.Name, end.String())
		}
		update.Nodes[i] = LinkEnd{node.ID, end.Slot, end.Label.over(link.Nodes[side].Label)}
	}
	updated, err := s.apply(ctx, graph, link, update)
	if err != nil {
		return link, fmt.Errorf("updating link %s: %w", link, err)
	}
	updated.Note = cmp.Or(updated.Note, update.Filters.caveat())
	return updated, nil
}

// side is the index of the end at this port, or -1.
func (l Link) side(nodeID string, slot Slot) int {
	return slices.IndexFunc(l.Nodes, func(end LinkEnd) bool { return end.NodeID == nodeID && end.Slot == slot })
}

// Delete removes links.
func (s *LinkService) Delete(ctx context.Context, project string, links ...string) (Results[Link], error) {
	results, err := s.Find(ctx, project, links...)
	results.run(ctx, defaultParallel, func(i int) error { return s.c.remove(ctx, results[i].Value.path()) })
	return results, err
}

// Links returns the links of a node. They come from the project's list, because GNS3 3.0 drops a
// link from the node's own list when it is reset.
func (s *NodeService) Links(ctx context.Context, project, node string) ([]Link, error) {
	graph, err := s.c.Projects.Graph(ctx, project)
	if err != nil {
		return nil, err
	}
	found, err := graph.Node(node)
	return graph.LinksOf(found.ID), err
}

// Isolate suspends every link of a node, and returns the node and its links.
func (s *NodeService) Isolate(ctx context.Context, project, node string) (Node, Results[Link], error) {
	return s.suspendLinks(ctx, project, node, true)
}

// Unisolate resumes every link of a node, whatever suspended it.
func (s *NodeService) Unisolate(ctx context.Context, project, node string) (Node, Results[Link], error) {
	return s.suspendLinks(ctx, project, node, false)
}

// suspendLinks goes link by link: 2.2 has no isolate route, and the one of 3.0 misses links that were reset.
func (s *NodeService) suspendLinks(ctx context.Context, project, node string, suspend bool) (Node, Results[Link], error) {
	graph, err := s.c.Projects.Graph(ctx, project)
	if err != nil {
		return Node{}, nil, err
	}
	found, err := graph.Node(node)
	if err := cmp.Or(err, found.checkOpen()); err != nil {
		return Node{}, nil, err
	}
	links := graph.LinksOf(found.ID)
	results := make(Results[Link], len(links))
	results.run(ctx, 1, func(i int) (err error) {
		results[i].Value, err = s.c.Links.update(ctx, graph, links[i], LinkUpdate{Suspend: &suspend})
		results[i].Note = results[i].Value.Note
		return err
	})
	return found, results, nil
}
