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
)

type linkPlan struct {
	creates, updates []*wantedLink
	// extras are the project's links that the file does not have.
	extras []gns3client.Link
}

// wantedLink is one link of the file.
type wantedLink struct {
	labfile.Link
	nodes [2]gns3client.Node
	// slots holds the ports that the file names, where the node's ports are known.
	slots  [2]*gns3client.Slot
	found  *gns3client.Link
	change Change
}

type portKey struct {
	nodeID string
	slot   gns3client.Slot
}

func (p *Plan) planLinks(existing []gns3client.Link) linkPlan {
	gone := map[string]bool{}
	for _, planned := range p.nodes {
		gone[planned.replaced.ID] = true
	}
	existing = slices.DeleteFunc(slices.Clone(existing), func(link gns3client.Link) bool {
		return len(link.Nodes) != 2 || gone[link.Nodes[0].NodeID] || gone[link.Nodes[1].NodeID]
	})
	wanted, named := p.resolveLinks()
	plan := linkPlan{extras: match(wanted, existing, named)}
	var matched []gns3client.Link
	for _, link := range wanted {
		link.change = Change{Action: Create, Kind: OfLink, Name: link.Ends.String(), Detail: describeLink(link.Down, link.Filters)}
		if link.found == nil {
			plan.creates = append(plan.creates, link)
			continue
		}
		matched = append(matched, *link.found)
		if have, _ := link.found.Filters.Normalize(); link.found.Suspend != link.Down || !sameFilters(have, link.Filters) {
			link.change.Action = Update
			link.change.Detail = cmp.Or(describeLink(link.found.Suspend, have), "up") + " becomes " + cmp.Or(link.change.Detail, "up")
			plan.updates = append(plan.updates, link)
		}
	}
	p.checkRoom(plan, matched)
	return plan
}

// resolveLinks finds the ports that the file names, and returns those too.
func (p *Plan) resolveLinks() (wanted []*wantedLink, named map[portKey]int) {
	nodes := make(map[string]gns3client.Node, len(p.nodes))
	for _, planned := range p.nodes {
		nodes[planned.Name] = planned.node
	}
	named = map[portKey]int{}
	for _, written := range p.file.Links {
		link, sound := &wantedLink{Link: written}, true
		for side, end := range written.Ends {
			node := nodes[end.Node]
			if link.nodes[side] = node; end.Port == "" || node.Ports == nil {
				continue
			}
			port, err := node.Port(end.Port)
			if line, used := named[portKey{node.ID, port.Slot}]; err == nil && used {
				err = fmt.Errorf("port %s is %s, which line %d already uses; a port takes one link", end, port.Name, line)
			}
			if err != nil {
				p.problems.Add(written.Line(), "%v", err)
				sound = false
				continue
			}
			link.slots[side], named[portKey{node.ID, port.Slot}] = &port.Slot, written.Line()
		}
		if sound {
			wanted = append(wanted, link)
		}
	}
	return wanted, named
}

// match pairs the file's links with the project's, and returns those of the project that are left.
// An end without a port fits any port that the file does not name elsewhere, so no link fits twice over.
func match(wanted []*wantedLink, existing []gns3client.Link, named map[portKey]int) []gns3client.Link {
	pair := func(a, b string) [2]string { return [2]string{min(a, b), max(a, b)} }
	between := map[[2]string][]*gns3client.Link{}
	for i, link := range existing {
		key := pair(link.Nodes[0].NodeID, link.Nodes[1].NodeID)
		between[key] = append(between[key], &existing[i])
	}
	portless := map[[2]string]int{}
	for _, link := range wanted {
		if link.slots == [2]*gns3client.Slot{} {
			portless[pair(link.nodes[0].ID, link.nodes[1].ID)]++
		}
	}
	// Parallel links took their ports in the file's order, whereas the server lists them by age, which changes when one is
	// made again. Where there are more than the file leaves without ports, age decides after all.
	for nodes, parallel := range between {
		if len(parallel) <= portless[nodes] {
			slices.SortFunc(parallel, func(a, b *gns3client.Link) int { return comparePorts(a, b, nodes[0]) })
		}
	}
	taken := map[string]bool{}
	for _, link := range wanted {
		for _, candidate := range between[pair(link.nodes[0].ID, link.nodes[1].ID)] {
			if !taken[candidate.ID] && link.fits(candidate, named) {
				link.found, taken[candidate.ID] = candidate, true
				break
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(existing), func(link gns3client.Link) bool { return taken[link.ID] })
}

// comparePorts orders two links of a node by its ports.
func comparePorts(a, b *gns3client.Link, nodeID string) int {
	onNode := func(end gns3client.LinkEnd) bool { return end.NodeID == nodeID }
	first, second := a.Nodes[slices.IndexFunc(a.Nodes, onNode)], b.Nodes[slices.IndexFunc(b.Nodes, onNode)]
	return cmp.Or(cmp.Compare(first.AdapterNumber, second.AdapterNumber), cmp.Compare(first.PortNumber, second.PortNumber))
}

func (l *wantedLink) fits(candidate *gns3client.Link, named map[portKey]int) bool {
	for _, end := range candidate.Nodes {
		slot := l.slots[0]
		if end.NodeID == l.nodes[1].ID {
			slot = l.slots[1]
		}
		if _, spokenFor := named[portKey{end.NodeID, end.Slot}]; slot == nil && spokenFor || slot != nil && *slot != end.Slot {
			return false
		}
	}
	return true
}

// checkRoom makes sure that each new link finds its ports, and tells a mistake from a link that is in the way.
func (p *Plan) checkRoom(plan linkPlan, matched []gns3client.Link) {
	var checked []*wantedLink
	var specs []gns3client.LinkSpec
	for _, link := range plan.creates {
		if link.nodes[0].Ports != nil && link.nodes[1].Ports != nil {
			checked, specs = append(checked, link), append(specs, link.spec())
		}
	}
	if len(specs) == 0 {
		return
	}
	nodes := slices.Clone(p.extras)
	for _, planned := range p.nodes {
		nodes = append(nodes, planned.node)
	}
	graph := gns3client.Graph{Nodes: nodes, Links: matched, SwitchesFilter: p.known.switchesFilter}
	pruned := gns3client.PlanLinks(graph, specs)
	asIs := pruned
	if !p.prune && len(plan.extras) > 0 {
		graph.Links = slices.Concat(matched, plan.extras)
		asIs = gns3client.PlanLinks(graph, specs)
	}
	for i, link := range checked {
		switch {
		case pruned[i].Err != nil:
			p.problems.Add(link.Line(), "%v", pruned[i].Err)
		case asIs[i].Err != nil:
			link.change.Detail = "a link that is not in the file has its port; needs prune"
			p.blocked.Add(link.Line(), "link %s needs a port that is taken by a link that the file does not have; prune removes that link", link.Ends)
		default:
			link.change.Name = asIs[i].Value.String()
		}
	}
}

func (l *wantedLink) spec() gns3client.LinkSpec {
	spec := gns3client.LinkSpec{Filters: l.Filters, Suspend: l.Down}
	for side, node := range l.nodes {
		spec.Ends[side] = gns3client.Endpoint{Node: node.ID, Slot: l.slots[side]}
	}
	return spec
}

func sameFilters(a, b gns3client.Filters) bool {
	return maps.EqualFunc(a, b, func(x, y []any) bool { return jsonvalue.Canonical(x) == jsonvalue.Canonical(y) })
}

// describeLink is empty for a link that is up and has no filters.
func describeLink(down bool, filters gns3client.Filters) string {
	var parts []string
	if down {
		parts = append(parts, "down")
	}
	for _, name := range slices.Sorted(maps.Keys(filters)) {
		if len(filters[name]) == 0 {
			continue
		}
		switch first := filters[name][0]; name {
		case "delay":
			parts = append(parts, fmt.Sprintf("delay %v ms", first))
		case "packet_loss":
			parts = append(parts, fmt.Sprintf("loss %v%%", first))
		case "corrupt":
			parts = append(parts, fmt.Sprintf("corrupt %v%%", first))
		default:
			parts = append(parts, fmt.Sprintf("%s %v", name, first))
		}
	}
	return strings.Join(parts, ", ")
}
