package topology

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/jsonvalue"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/templates/nearest"
)

// templateOnly are settings that GNS3 ignores among a node's properties.
var templateOnly = strings.Fields(`name category symbol builtin compute_id template_id template_type default_name_format created_at updated_at`)

// nodePlan is one node of the file.
type nodePlan struct {
	labfile.Node
	template gns3client.Template
	// node is the project's node; for Create and Replace it is a prediction until the node is made.
	node gns3client.Node
	// replaced is the node that has to go first.
	replaced gns3client.Node
	action   Action // empty if the node is as it should be
	detail   string
	update   gns3client.NodeUpdate
	// portsPredicted is set while node has the ports that an update is yet to give it.
	portsPredicted bool
	// lost is set once the node could not be made, so that nothing more is tried on it.
	lost bool
}

func (n *nodePlan) isNew() bool { return n.action == Create || n.action == Replace }

func (n *nodePlan) needsStart() bool {
	return !n.node.AlwaysOn() && (n.node.Status != gns3client.Started || n.update.Properties != nil)
}

func (n *nodePlan) change() Change {
	return Change{Action: n.action, Kind: OfNode, Name: n.Name, Detail: n.detail}
}

func (p *Plan) planNodes() {
	existing := make(map[string]gns3client.Node, len(p.Live.Nodes))
	for _, node := range p.Live.Nodes {
		existing[node.Name] = node
	}
	isUnfinished := p.unfinished()
	for _, wanted := range p.file.Nodes {
		planned := p.predict(wanted)
		p.nodes = append(p.nodes, planned)
		node, exists := existing[wanted.Name]
		// GNS3's own name for a half-made node may happen to be in the file.
		if !exists || isUnfinished(node) {
			continue
		}
		planned.compareWith(node, p.Live.Record.Node(wanted.Name))
		delete(existing, wanted.Name)
		if planned.action == Replace && !p.prune {
			p.blocked.Add(wanted.Line(), "node %q must be replaced (%s), which deletes its disks; allow that with prune", wanted.Name, planned.detail)
			planned.detail += "; needs prune"
		}
	}
	for _, node := range p.Live.Nodes {
		if _, left := existing[node.Name]; left && isUnfinished(node) {
			p.strays = append(p.strays, node)
		} else if left {
			p.extras = append(p.extras, node)
		}
	}
}

// unfinished returns a test for the nodes that an interrupted apply made but did not get to name, and that nobody has used since.
func (p *Plan) unfinished() func(gns3client.Node) bool {
	content := p.Live.Record.content
	spots, used := map[spot]bool{}, map[string]bool{}
	for _, at := range content.Unfinished {
		spots[at.spot] = true
	}
	for _, id := range content.Spared {
		used[id] = true
	}
	for _, link := range p.Live.Links {
		for _, end := range link.Nodes {
			used[end.NodeID] = true
		}
	}
	return func(node gns3client.Node) bool {
		return spots[spotOf(node)] && !used[node.ID] && (node.Status == gns3client.Stopped || node.AlwaysOn()) &&
			!slices.Contains(content.Unfinished, namedSpot{node.Name, spotOf(node)})
	}
}

// predict checks a node against the server's catalog and plans its creation.
func (p *Plan) predict(wanted labfile.Node) *nodePlan {
	planned := &nodePlan{Node: wanted, action: Create, detail: cmp.Or(wanted.Template, wanted.Type)}
	planned.node = gns3client.Node{ID: "new " + wanted.Name, Name: wanted.Name, Type: wanted.Type, Status: gns3client.Stopped}
	if wanted.Template != "" {
		template, err := p.known.template(wanted.Template)
		if err != nil {
			p.problems.Add(wanted.LineOf("template"), "%v", err)
			return planned
		}
		planned.template = template.Template
		planned.node = template.node
		planned.node.ID, planned.node.Name = "new "+wanted.Name, wanted.Name
	}
	if len(wanted.Properties) > 0 || wanted.Template == "" {
		p.checkProperties(planned)
		var err error
		if planned.node, err = planned.node.With(wanted.Properties); err != nil {
			p.problems.Add(wanted.LineOf("properties"), "%v", err)
		}
		planned.node.Ports = predictPorts(planned.node)
	}
	if wanted.Compute != "" && wanted.Compute != labfile.AutoCompute {
		compute, err := gns3client.FindCompute(p.known.computes, wanted.Compute)
		if err != nil {
			p.problems.Add(wanted.LineOf("compute"), "%v", err)
		}
		planned.node.ComputeID = compute.ID
	}
	return planned
}

func (p *Plan) checkProperties(planned *nodePlan) {
	for _, key := range slices.Sorted(maps.Keys(planned.Properties)) {
		_, known := planned.template.Settings[key]
		switch {
		case slices.Contains(templateOnly, key):
			p.problems.Add(planned.LineOf("properties"), "%q cannot be changed among a node's properties; use a template that has it", key)
		case !known && !gns3client.Unreported(key) && planned.Template != "" && !planned.template.Builtin:
			settable := slices.DeleteFunc(slices.Collect(maps.Keys(planned.template.Settings)), func(name string) bool { return slices.Contains(templateOnly, name) })
			p.problems.Add(planned.LineOf("properties"), "template %q has no property %q%s", planned.template.Name, key, nearest.Hint(key, settable))
		}
	}
}

// compareWith turns the plan to create a node into the plan to bring an existing one in line.
func (n *nodePlan) compareWith(node gns3client.Node, noted NodeRecord) {
	changed := n.changedProperties(node, noted)
	if reason := n.reasonToReplace(node, changed); reason != "" {
		n.action, n.detail, n.replaced = Replace, reason, node
		return
	}
	var details []string
	if at := n.Position; at != nil && (at.X != node.X || at.Y != node.Y) {
		n.update.X, n.update.Y = &at.X, &at.Y
		details = append(details, "position")
	}
	if n.Symbol != "" && symbolName(n.Symbol) != symbolName(node.Symbol) {
		n.update.Symbol = &n.Symbol
		details = append(details, "symbol")
	}
	if len(changed) > 0 {
		n.update.Properties = gns3client.Properties{}
		for _, key := range changed {
			if value, written := n.Properties[key]; written {
				n.update.Properties[key] = value
			} else { // one that the written ones imply
				maps.Copy(n.update.Properties, n.Properties)
			}
		}
		node, _ = node.With(n.update.Properties) // predict has reported what is wrong with them
		node.Ports, n.portsPredicted = predictPorts(node), true
		if details = append(details, changed...); node.Status != gns3client.Stopped && !node.AlwaysOn() {
			details = append(details, "restarts it")
		}
	}
	n.node, n.action, n.detail = node, "", strings.Join(details, ", ")
	if len(details) > 0 {
		n.action = Update
	}
}

func (n *nodePlan) reasonToReplace(node gns3client.Node, changed []string) string {
	fixed := slices.IndexFunc(changed, func(key string) bool { return gns3client.CreationOnly(node.Type, key) })
	switch {
	case n.node.Type != "" && n.node.Type != node.Type:
		return fmt.Sprintf("it is a %s node, not %s", node.Type, n.node.Type)
	case n.template.ID != "" && n.template.ID != node.TemplateID:
		return fmt.Sprintf("it was not made from template %q", n.template.Name)
	case n.node.ComputeID != "" && n.node.ComputeID != node.ComputeID:
		return fmt.Sprintf("it is not on compute %q", n.Compute)
	case fixed >= 0:
		return fmt.Sprintf("its %s differs, which GNS3 sets only on a new node", changed[fixed])
	}
	return ""
}

// losesPort reports whether an update takes away the port at one end of a link.
func (n *nodePlan) losesPort(end gns3client.LinkEnd) bool {
	if !n.portsPredicted || n.node.Ports == nil || n.node.ID != end.NodeID {
		return false
	}
	_, err := n.node.PortAt(end.Slot)
	return err != nil
}

// changedProperties lists those that differ, unless that is only how the server spelt them last time.
// Those that GNS3 never shows have changed unless the record has them as they are now.
func (n *nodePlan) changedProperties(node gns3client.Node, noted NodeRecord) []string {
	notedAll, notedUnreported, _ := strings.Cut(noted.Properties, " ")
	all, unreported, _ := strings.Cut(n.propertiesDigest(node), " ")
	if len(n.Properties) == 0 || notedAll == all {
		return nil
	}
	changed := node.Unmet(n.Properties)
	if unreported != notedUnreported {
		changed = append(changed, slices.Sorted(maps.Keys(n.unreportedProperties()))...)
	}
	return changed
}

func (n *nodePlan) unreportedProperties() gns3client.Properties {
	unreported := maps.Clone(n.Properties)
	maps.DeleteFunc(unreported, func(key string, _ any) bool { return !gns3client.Unreported(key) })
	return unreported
}

// propertiesDigest covers the file's properties with what the server made of them, and after a space the unreported ones alone.
func (n *nodePlan) propertiesDigest(node gns3client.Node) string {
	if len(n.Properties) == 0 {
		return ""
	}
	both := map[string][2]any{}
	for key, value := range n.Properties {
		both[key] = [2]any{value, node.Setting(key)}
	}
	digest := Digest(jsonvalue.Canonical(both))
	if unreported := n.unreportedProperties(); len(unreported) > 0 {
		digest += " " + Digest(jsonvalue.Canonical(unreported))
	}
	return digest
}
