package gns3client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// NodeUpdate changes the fields that are set.
type NodeUpdate struct {
	Name              *string      `json:"name,omitempty"`
	X                 *int         `json:"x,omitempty"`
	Y                 *int         `json:"y,omitempty"`
	Z                 *int         `json:"z,omitempty"`
	Locked            *bool        `json:"locked,omitempty"`
	Symbol            *string      `json:"symbol,omitempty"`
	Label             *Label       `json:"label,omitempty"`
	Console           *int         `json:"console,omitempty"`
	ConsoleType       *string      `json:"console_type,omitempty"`
	ConsoleAutoStart  *bool        `json:"console_auto_start,omitempty"`
	Aux               *int         `json:"aux,omitempty"`
	AuxType           *string      `json:"aux_type,omitempty"`
	PortNameFormat    *string      `json:"port_name_format,omitempty"`
	PortSegmentSize   *int         `json:"port_segment_size,omitempty"`
	FirstPortName     *string      `json:"first_port_name,omitempty"`
	CustomAdapters    []Properties `json:"custom_adapters,omitzero"`
	Properties        Properties   `json:"properties,omitempty"`
	Tags              []string     `json:"tags,omitzero"`
	NetmikoDeviceType *string      `json:"netmiko_device_type,omitempty"`
	DefaultUsername   *string      `json:"default_username,omitempty"`
	DefaultPassword   *string      `json:"default_password,omitempty"`
}

// Update changes a node. It refuses what the server would accept and then alter or drop. When the node's ports
// change, its links are made again, and get new ids.
func (s *NodeService) Update(ctx context.Context, project, node string, update NodeUpdate) (Node, error) {
	needed := []string{node}
	if update.Name != nil {
		needed = nil // all, for their names
	}
	nodes, err := s.listFor(ctx, project, needed...)
	if err != nil {
		return Node{}, err
	}
	current, err := FindNode(nodes, project, node)
	if err != nil {
		return Node{}, err
	}
	if update.Name != nil && *update.Name != current.Name {
		others := namesOf(nodes)
		delete(others, current.Name)
		name, err := freeNodeName(*update.Name, others)
		if err != nil {
			return Node{}, err
		}
		update.Name = &name
	}
	if update.Properties, err = current.complete(update.Properties); err != nil {
		return Node{}, err
	}
	changed := current.Unmet(update.Properties)
	if err := current.checkChangeable(update.Properties, changed); err != nil {
		return Node{}, err
	}
	if current.changesPorts(update.Properties, changed) {
		return s.updateUnlinked(ctx, current, update)
	}
	return s.update(ctx, current, update)
}

func (n Node) checkChangeable(settings Properties, changed []string) error {
	for key := range settings {
		if CreationOnly(n.Type, key) && (slices.Contains(changed, key) || slices.Contains(baseConfigs, key)) {
			return failf(ErrUnsupported, "GNS3 cannot change %q of node %q once it is made; create a new node with it", key, n.Name)
		}
	}
	if n.Type == "docker" && n.running() && len(changed) > 0 {
		return fmt.Errorf("stop node %q first: to change %s, GNS3 replaces its container", n.Name, strings.Join(changed, ", "))
	}
	return nil
}

func (n Node) changesPorts(settings Properties, changed []string) bool {
	mapping, _ := settings["ports_mapping"].([]any)
	return (n.Type == "cloud" || len(mapping) != len(n.Ports)) && slices.Contains(changed, "ports_mapping") ||
		slices.ContainsFunc(changed, func(key string) bool { return slices.Contains(portSettings, key) })
}

func (s *NodeService) update(ctx context.Context, node Node, update NodeUpdate) (Node, error) {
	if update.Tags != nil {
		if err := s.c.need(ctx, tags, "tagging a node"); err != nil {
			return Node{}, err
		}
	}
	if cmp.Or(update.NetmikoDeviceType, update.DefaultUsername, update.DefaultPassword) != nil {
		if err := s.c.need(ctx, netmikoDeviceType, "storing a device type or login on a node"); err != nil {
			return Node{}, err
		}
	}
	settings := update.Properties
	fields, rest := settings.split()
	update.Label, update.Properties = update.Label.over(node.Label), rest
	if err := recast(fields, &update); err != nil {
		return Node{}, fmt.Errorf("a property has the wrong type: %w", err)
	}
	updated, err := put[Node](ctx, s.c, node.path(), update)
	if err != nil {
		return Node{}, fmt.Errorf("updating node %q: %w", node.Name, err)
	}
	updated.restoreTemplate()
	if update.Name != nil && updated.Name != *update.Name {
		return updated, failf(ErrExists, "GNS3 named the node %q, because %q is taken", updated.Name, *update.Name)
	}
	if err := updated.checkTook(settings); err != nil {
		return updated, fmt.Errorf("updating node %q: %w", updated.Name, err)
	}
	return updated, nil
}

// updateUnlinked changes a node's ports while its links are off. GNS3 would show them as before, and carry
// nothing on them. If one of them would lose its port, the node is put back as it was.
func (s *NodeService) updateUnlinked(ctx context.Context, node Node, update NodeUpdate) (Node, error) {
	graph, release, err := s.c.Links.lockedGraph(ctx, node.ProjectID)
	if err != nil {
		return Node{}, err
	}
	defer release()
	links := graph.LinksOf(node.ID)
	if len(links) > 0 && node.running() && !node.AlwaysOn() {
		return Node{}, fmt.Errorf("stop node %q first: its ports cannot change while it runs with links", node.Name)
	}
	if i := slices.IndexFunc(links, func(link Link) bool { return link.Capturing }); i >= 0 {
		return Node{}, fmt.Errorf("stop the capture on link %s first: changing the ports of %q makes its links again", links[i], node.Name)
	}
	ctx = context.WithoutCancel(ctx) // stopping half way would lose links
	removed, updated := 0, node
	for ; removed < len(links); removed++ {
		if err = s.c.remove(ctx, links[removed].path()); err != nil {
			break
		}
	}
	if err == nil {
		updated, err = s.update(ctx, node, update)
	}
	if lost := checkPortsKept(node, updated, links); lost != nil && updated.ID != "" {
		former := Properties{}
		for key := range update.Properties {
			former[key] = cmp.Or(node.Setting(key), any(""))
		}
		_, err = s.update(ctx, updated, NodeUpdate{Properties: former})
		err = errors.Join(lost, err)
	}
	for _, link := range links[:removed] {
		if remade, missing := s.c.Links.create(ctx, graph, link); missing != nil {
			err = errors.Join(err, fmt.Errorf("a link is now missing: %w", missing))
		} else {
			err = errors.Join(err, s.c.Markers.copyMarkers(ctx, link, remade))
		}
	}
	return updated, err
}

func checkPortsKept(before, after Node, links []Link) error {
	for _, link := range links {
		for _, end := range link.Nodes {
			was, _ := before.PortAt(end.Slot)
			if now, err := after.PortAt(end.Slot); end.NodeID == before.ID && (err != nil || now.LinkType != was.LinkType) {
				return fmt.Errorf("the ports of node %q were left as they were, since link %s would lose %s; delete that link first", before.Name, link, was.Name)
			}
		}
	}
	return nil
}
