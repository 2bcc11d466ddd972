package tools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

func nodeTools() []*tool {
	return []*tool{
		declare("node_list", reads, "List nodes. More fields: ports, x, y, properties...", nodeList).titled("List nodes"),
		declare("node_get", reads, "Get a node with its ports and properties.", nodeGet).titled("Get node"),
		declare("node_create", adds, "Create a node from a template, or many with nodes; top-level values are their defaults.", nodeCreate).titled("Create nodes"),
		declare("node_delete", destroys, "Delete nodes with links and files.", nodeDelete).titled("Delete nodes").idempotent(),
		declare("node_update", destroys, "Change a node. Stop it before renaming it or changing its hardware.", nodeUpdate).titled("Update node").idempotent(),
		declare("node_start", adds, "Start or resume nodes; node_wait waits for their boot.", nodePower(gns3client.Start)).
			titled("Start nodes").idempotent(),
		declare("node_stop", destroys, "Power nodes off. Unsaved configuration is lost.", nodePower(gns3client.Stop)).titled("Stop nodes").idempotent(),
		declare("node_reload", destroys, "Power nodes off and on. Unsaved configuration is lost.", nodePower(gns3client.Reload)).titled("Restart nodes"),
		declare("node_suspend", destroys, "Pause nodes; node_start resumes them. Not for VPCS, IOU or built-in switches.", nodePower(gns3client.Suspend)).
			titled("Pause nodes").idempotent(),
		declare("node_start_all", adds, "Start every node; node_wait waits for their boot.", nodePowerAll(gns3client.Start)).
			titled("Start all nodes").idempotent(),
		declare("node_stop_all", destroys, "Power every node off. Unsaved configuration is lost.", nodePowerAll(gns3client.Stop)).
			titled("Stop all nodes").idempotent(),
		declare("node_reload_all", destroys, "Power every node off and on, stopped ones too.", nodePowerAll(gns3client.Reload)).titled("Restart all nodes"),
		declare("node_suspend_all", destroys, "Pause every node that can be paused.", nodePowerAll(gns3client.Suspend)).titled("Pause all nodes").idempotent(),
		declare("node_duplicate", adds, "Copy a stopped node and its files, without its links.", nodeDuplicate).titled("Copy node"),
		declare("node_isolate", destroys, "Suspend all links of a node.", nodeIsolate).titled("Isolate node").idempotent(),
		declare("node_unisolate", destroys, "Resume all links of a node.", nodeUnisolate).titled("Reconnect node").idempotent(),
		declare("node_links", reads, "List the links of a node.", nodeLinks).titled("List node links"),
		declare("node_console", probes, "Get a console's temporary WebSocket address. "+
			"To type on it yourself, use open_session.", nodeConsole).titled("Share console"),
		declare("node_file_list", reads, "List a node's files.", nodeFileList).titled("List node files"),
		declare("node_file_get", reads, "Read lines of a node's file, such as startup-config.cfg.", nodeFileGet).
			titled("Read node file"),
		declare("node_file_write", destroys, "Create or replace a node's file. For a startup file: stop, write, start.", nodeFileWrite).
			titled("Write node file").idempotent(),
		declare("node_file_delete", destroys, "Delete a node's file (GNS3 3.1).", nodeFileDelete).titled("Delete node file").idempotent(),
		declare("node_console_reset", destroys, "Restart a mute console, disconnecting everyone.", nodeConsoleReset).titled("Reset console"),
		declare("node_disk", adds, "Create a blank disk on a stopped QEMU node, or extend one by size_mb.", nodeDisk).titled("Add disk space"),
		declare("node_idlepc", destroys, "Find and set a Dynamips router's idle-pc, which saves CPU.", nodeIdlePC).titled("Find idle-pc"),
	}
}

var nodeSummary = []string{"node_id", "name", "node_type", "status", "console"}

type nodeRef struct {
	projectRef
	Node string `json:"node_id"`
}

type nodeRefs struct {
	projectRef
	Node  string   `json:"node_id,omitempty"`
	Nodes []string `json:"node_ids,omitempty"`
}

func nodeList(ctx context.Context, c *call, in projectListInput) (listing, error) {
	return trimmedList("nodes", in.fieldsInput, nodeSummary, func() ([]gns3client.Node, error) {
		return c.gns3.Nodes.List(ctx, in.Project)
	})
}

type nodeViewInput struct {
	nodeRef
	fieldsInput
}

func nodeGet(ctx context.Context, c *call, in nodeViewInput) (out trimmed, err error) {
	view, err := newView[gns3client.Node](in.fieldsInput)
	if err != nil {
		return out, err
	}
	node, err := c.gns3.Nodes.Get(ctx, in.Project, in.Node)
	return view.one(node), err
}

type newNode struct {
	Template   string                `json:"template_id,omitempty" alias:"template"`
	Name       string                `json:"name,omitempty"`
	X          *int                  `json:"x,omitempty" help:"Default: a free place"`
	Y          *int                  `json:"y,omitempty"`
	Compute    string                `json:"compute_id,omitempty"`
	Properties gns3client.Properties `json:"properties,omitempty"`
}

func (n newNode) spec(defaults newNode) gns3client.NodeSpec {
	if n.Properties == nil {
		n.Properties = defaults.Properties
	}
	return gns3client.NodeSpec{
		Template:   cmp.Or(n.Template, defaults.Template),
		Name:       n.Name,
		X:          *cmp.Or(n.X, defaults.X, new(0)),
		Y:          *cmp.Or(n.Y, defaults.Y, new(0)),
		FreePlace:  cmp.Or(n.X, n.Y, defaults.X, defaults.Y) == nil,
		Compute:    cmp.Or(n.Compute, defaults.Compute),
		Properties: n.Properties,
	}
}

type nodeCreateInput struct {
	projectRef
	newNode
	Nodes []newNode `json:"nodes,omitempty"`
	fieldsInput
}

type createdNode struct {
	TemplateID string `json:"template_id"`
	itemState
	Node trimmed `json:"node,omitempty"`
}

func nodeCreate(ctx context.Context, c *call, in nodeCreateInput) (any, error) {
	view, err := newView[gns3client.Node](in.fieldsInput, nodeSummary...)
	if err != nil {
		return nil, err
	}
	items := in.Nodes
	switch {
	case items == nil && in.Template == "":
		return nil, fmt.Errorf("%w: give template_id, or nodes; template_list shows the templates", arguments.ErrInvalid)
	case items == nil:
		items = []newNode{in.newNode}
	case in.Name != "":
		return nil, fmt.Errorf("%w: with nodes, a name goes in each item", arguments.ErrInvalid)
	}
	specs := make([]gns3client.NodeSpec, len(items))
	for i, item := range items {
		specs[i] = item.spec(in.newNode)
	}
	results, err := c.gns3.Nodes.Create(ctx, in.Project, specs...)
	if err != nil {
		return nil, err
	}
	if in.Nodes == nil {
		return view.one(results[0].Value), results[0].Err
	}
	return itemsOf(results, func(i int, result gns3client.Result[gns3client.Node]) createdNode {
		item := createdNode{TemplateID: cmp.Or(result.Value.TemplateID, specs[i].Template), itemState: stateOf(result, "")}
		if result.Err == nil {
			item.Node = view.one(result.Value)
		}
		return item
	}), nil
}

type nodeOutcome struct {
	NodeID string `json:"node_id,omitempty"`
	Name   string `json:"name,omitempty"`
	itemState
}

// onNodes runs the single or the batch form of a node tool.
func onNodes(in nodeRefs, done string, action func(nodes []string) (gns3client.Results[gns3client.Node], error)) (any, error) {
	refs, single, err := selection("node_id", in.Node, in.Nodes)
	if err != nil {
		return nil, err
	}
	results, err := action(refs)
	if err != nil {
		return nil, err
	}
	return oneOrMany(single, results, func(i int, result gns3client.Result[gns3client.Node]) nodeOutcome {
		return nodeOutcome{cmp.Or(result.Value.ID, refs[i]), result.Value.Name, stateOf(result, done)}
	})
}

func nodeDelete(ctx context.Context, c *call, in nodeRefs) (any, error) {
	return onNodes(in, "deleted", func(nodes []string) (gns3client.Results[gns3client.Node], error) {
		return c.gns3.Nodes.Delete(ctx, in.Project, nodes...)
	})
}

type nodeUpdateInput struct {
	nodeRef
	Changes changes[gns3client.NodeUpdate] `json:"kwargs" rest:"true" help:"name, x, y, z, locked, symbol, label, console, console_type, tags, properties (ram, adapters...; one switch port: ports_mapping [{port_number, vlan, type}])"`
}

func nodeUpdate(ctx context.Context, c *call, in nodeUpdateInput) (gns3client.Node, error) {
	return c.gns3.Nodes.Update(ctx, in.Project, in.Node, in.Changes.update)
}

type nodeDuplicateInput struct {
	nodeRef
	X int `json:"x,omitempty"`
	Y int `json:"y,omitempty"`
	Z int `json:"z,omitempty"`
}

type duplicatedNode struct {
	Message string          `json:"message"`
	Node    gns3client.Node `json:"node"`
}

func nodeDuplicate(ctx context.Context, c *call, in nodeDuplicateInput) (duplicatedNode, error) {
	node, err := c.gns3.Nodes.Duplicate(ctx, in.Project, in.Node, gns3client.Position{X: in.X, Y: in.Y, Z: in.Z})
	return duplicatedNode{"copied as " + node.Name, node}, err
}

type isolation struct {
	Message string             `json:"message"`
	NodeID  string             `json:"node_id"`
	Links   batch[linkOutcome] `json:"links"`
}

func (i isolation) Failed() bool { return i.Links.Failed() }

func nodeIsolate(ctx context.Context, c *call, in nodeRef) (isolation, error) {
	node, results, err := c.gns3.Nodes.Isolate(ctx, in.Project, in.Node)
	return isolationOf(node, results, "suspended"), err
}

func nodeUnisolate(ctx context.Context, c *call, in nodeRef) (isolation, error) {
	node, results, err := c.gns3.Nodes.Unisolate(ctx, in.Project, in.Node)
	return isolationOf(node, results, "resumed"), err
}

func isolationOf(node gns3client.Node, results gns3client.Results[gns3client.Link], done string) isolation {
	changed, _ := gns3client.All(results, nil) // each failure is in its item
	return isolation{
		Message: fmt.Sprintf("%d of %d links %s", len(changed), len(results), done),
		NodeID:  node.ID,
		Links: itemsOf(results, func(_ int, result gns3client.Result[gns3client.Link]) linkOutcome {
			return linkOutcomeOf("", result, "")
		}),
	}
}

func nodeLinks(ctx context.Context, c *call, in nodeViewInput) (listing, error) {
	return trimmedList("links", in.fieldsInput, linkSummary, func() ([]gns3client.Link, error) {
		return c.gns3.Nodes.Links(ctx, in.Project, in.Node)
	})
}
