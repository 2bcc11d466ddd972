package gns3client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// NodeService works on the nodes of a project.
type NodeService struct{ c *Client }

// NodeStatus is a node's power state. It is empty in a closed project.
type NodeStatus string

// The power states.
const (
	Started   NodeStatus = "started"
	Stopped   NodeStatus = "stopped"
	Suspended NodeStatus = "suspended"
)

// Node is a device in a project.
type Node struct {
	ID                string       `json:"node_id"`
	Name              string       `json:"name"`
	Type              string       `json:"node_type"` // qemu, vpcs, docker, ethernet_switch...
	Status            NodeStatus   `json:"status,omitempty"`
	Console           int          `json:"console,omitempty"`
	ConsoleType       string       `json:"console_type,omitempty"`
	ConsoleHost       string       `json:"console_host,omitempty"`
	ConsoleAutoStart  bool         `json:"console_auto_start"`
	Aux               int          `json:"aux,omitempty"`
	AuxType           string       `json:"aux_type,omitempty"`
	ProjectID         string       `json:"project_id"`
	ComputeID         string       `json:"compute_id"`
	TemplateID        string       `json:"template_id,omitempty"`
	X                 int          `json:"x"`
	Y                 int          `json:"y"`
	Z                 int          `json:"z"`
	Width             int          `json:"width"`
	Height            int          `json:"height"`
	Locked            bool         `json:"locked"`
	Symbol            string       `json:"symbol"`
	Label             *Label       `json:"label,omitempty"`
	Tags              []string     `json:"tags,omitempty"`
	NetmikoDeviceType string       `json:"netmiko_device_type,omitempty"`
	Ports             []Port       `json:"ports"`
	PortNameFormat    string       `json:"port_name_format,omitempty"`
	PortSegmentSize   int          `json:"port_segment_size"`
	FirstPortName     string       `json:"first_port_name,omitempty"`
	CustomAdapters    []Properties `json:"custom_adapters,omitempty"`
	Properties        Properties   `json:"properties"`
	NodeDirectory     string       `json:"node_directory,omitempty"`
	CommandLine       string       `json:"command_line,omitempty"`
}

func (n Node) identity() (id, name string) { return n.ID, n.Name }

func (n Node) path(inside ...string) string {
	return route("projects", n.ProjectID, "nodes", n.ID) + route(inside...)
}

// computePath is the route of the node as its compute has it.
func (n Node) computePath() string {
	return route("computes", n.ComputeID, "projects", n.ProjectID, n.Type, "nodes", n.ID)
}

// AlwaysOn reports whether the node is one of GNS3's own switches, hubs or clouds, which have no power button.
func (n Node) AlwaysOn() bool {
	return slices.Contains([]string{"cloud", "nat", "ethernet_switch", "ethernet_hub", "frame_relay_switch", "atm_switch"}, n.Type)
}

// restoreTemplate finds the template of a node that spelledOut described.
func (n *Node) restoreTemplate() {
	if n.TemplateID == "" {
		n.TemplateID, _ = n.Properties["template_id"].(string)
	}
}

func (n Node) running() bool { return n.Status == Started || n.Status == Suspended }

func (n Node) checkOpen() error {
	if n.Status == "" {
		return failf(ErrProjectClosed, "the project of node %q is closed; open it first", n.Name)
	}
	return nil
}

// Label is the text beside a node or a link's end.
type Label struct {
	Text     string `json:"text,omitempty"`
	Style    string `json:"style,omitempty"`
	X        *int   `json:"x,omitempty"` // nil centres it
	Y        *int   `json:"y,omitempty"`
	Rotation *int   `json:"rotation,omitempty"`
}

// over fills in from the current label what this one leaves out, since the server replaces a label whole.
func (l *Label) over(current *Label) *Label {
	if l == nil || current == nil {
		return l
	}
	return &Label{cmp.Or(l.Text, current.Text), cmp.Or(l.Style, current.Style), cmp.Or(l.X, current.X), cmp.Or(l.Y, current.Y), cmp.Or(l.Rotation, current.Rotation)}
}

// List returns a project's nodes. In a closed project they have no status and no ports.
func (s *NodeService) List(ctx context.Context, project string) ([]Node, error) {
	projectID, err := s.c.Projects.ID(ctx, project)
	if err != nil {
		return nil, err
	}
	nodes, err := get[[]Node](ctx, s.c, route("projects", projectID, "nodes"))
	for i := range nodes {
		nodes[i].ProjectID = projectID // missing when the project is closed
		nodes[i].restoreTemplate()
	}
	return nodes, err
}

// listFor returns at least the nodes that are asked for. One id costs less than the list, which
// is still needed to read a closed project or to explain an unknown id.
func (s *NodeService) listFor(ctx context.Context, project string, nodes ...string) ([]Node, error) {
	projectID, err := s.c.Projects.ID(ctx, project)
	if err != nil {
		return nil, err
	}
	if len(nodes) == 1 && isID(nodes[0]) {
		node, err := get[Node](ctx, s.c, route("projects", projectID, "nodes", strings.ToLower(nodes[0])))
		if !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrProjectClosed) {
			node.restoreTemplate()
			return []Node{node}, err
		}
	}
	return s.List(ctx, projectID)
}

// Get returns one node.
func (s *NodeService) Get(ctx context.Context, project, node string) (Node, error) {
	nodes, err := s.listFor(ctx, project, node)
	if err != nil {
		return Node{}, err
	}
	return FindNode(nodes, project, node)
}

// FindNode picks a node from a list by id or name. The project is only for the error's text.
func FindNode(nodes []Node, project, node string) (Node, error) {
	return find(nodes, node, "node", inProject(project))
}

// Find looks up several nodes with one listing.
func (s *NodeService) Find(ctx context.Context, project string, nodes ...string) (Results[Node], error) {
	all, err := s.listFor(ctx, project, nodes...)
	if err != nil {
		return nil, err
	}
	return findEach(nodes, func(ref string) (Node, error) { return FindNode(all, project, ref) })
}

func runningNames(nodes []Node) (names []string) {
	for _, node := range nodes {
		if !node.AlwaysOn() && node.running() {
			names = append(names, node.Name)
		}
	}
	return names
}

func (s *NodeService) requireStopped(ctx context.Context, projectID, what string) error {
	nodes, err := s.List(ctx, projectID)
	if running := runningNames(nodes); len(running) > 0 {
		return fmt.Errorf("%s needs every node stopped; stop %s first", what, shorten(strings.Join(running, ", ")))
	}
	return err
}

func namesOf(nodes []Node) map[string]bool {
	names := make(map[string]bool, len(nodes))
	for _, node := range nodes {
		names[node.Name] = true
	}
	return names
}

// freeNodeName returns the name as GNS3 stores it, without spaces, or says why the server would make another of it.
func freeNodeName(name string, taken map[string]bool) (string, error) {
	name = strings.ReplaceAll(name, " ", "")
	if strings.ContainsAny(name, "{}") {
		return "", fmt.Errorf("node name %q has braces, which GNS3 reads as a numbering pattern; leave them out", shorten(name))
	}
	if taken[name] {
		return "", failf(ErrExists, "node %q already exists in this project; use it, or choose another name", name)
	}
	return name, checkFileName("node", name)
}

// Delete removes nodes with their links and files.
func (s *NodeService) Delete(ctx context.Context, project string, nodes ...string) (Results[Node], error) {
	results, err := s.Find(ctx, project, nodes...)
	var doomed []Node
	for _, i := range results.pending() {
		if !results[i].Value.Locked { // GNS3 will refuse to delete it
			doomed = append(doomed, results[i].Value)
		}
	}
	s.stopAhead(ctx, doomed)
	results.run(ctx, defaultParallel, func(i int) error { return s.remove(ctx, results[i].Value) })
	return results, err
}

// Position is a place on the canvas: 0,0 is its centre and Y grows downward.
type Position struct {
	X int `json:"x"`
	Y int `json:"y"`
	Z int `json:"z"`
}

// Duplicate copies a stopped node and its files, but not its links. The zero Position is a free place.
func (s *NodeService) Duplicate(ctx context.Context, project, node string, at Position) (Node, error) {
	nodes, err := s.List(ctx, project)
	if err != nil {
		return Node{}, err
	}
	source, err := FindNode(nodes, project, node)
	if err != nil {
		return Node{}, err
	}
	if at.X == 0 && at.Y == 0 {
		at.X, at.Y = canvasOf(nodes).freePlace()
	}
	return post[Node](ctx, s.c, source.path("duplicate"), at)
}
