package topology

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/jsonvalue"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// Wiring has the ports at the ends of each of a file's links. A port that could not be found
// has no LinkType, and the Name that the file gives it, if any.
type Wiring [][2]gns3client.Port

// Reserved reports whether a link may have a port only by naming it, as with a management port.
type Reserved func(node string, port gns3client.Port) bool

// maxDockerAdapters is the most that GNS3 gives a container.
const maxDockerAdapters = 99

// Wire returns the ports that the links have or will get, and all the problems of the plan. If the file has addressing,
// containers and built-in switches first get the ports that they lack, and no link takes a reserved port.
// Built-in switches get the VLANs of their links.
func (p *Plan) Wire(reserved Reserved) (Wiring, *labfile.Problems) {
	written, revised := p.file, *p.file
	revised.Nodes, revised.Links = slices.Clone(revised.Nodes), slices.Clone(revised.Links)
	designed := revised.Addressing != nil
	if !designed {
		reserved = func(string, gns3client.Port) bool { return false }
	} else if p.addPorts(&revised) {
		p.revise(&revised)
	}
	wiring, skipped := p.choosePorts(reserved)
	for i := 0; skipped && i < len(wiring); i++ {
		for side, port := range wiring[i] {
			if port.LinkType != "" {
				revised.Links[i].Ends[side].Port = port.Name
			}
		}
	}
	if p.setVLANs(written, &revised, wiring) || skipped {
		p.revise(&revised)
	}
	return wiring, &labfile.Problems{Origin: p.problems.Origin, List: slices.Clone(p.problems.List)}
}

// WireOffline is Wire for nodes that only exist in a file. Each of nodes has its type and how it names its ports, if that is known.
func WireOffline(file *labfile.File, nodes []gns3client.Node, reserved Reserved) Wiring {
	const nameable = 64
	p := &Plan{file: file}
	count := map[string]int{}
	for _, link := range file.Links {
		for _, end := range link.Ends {
			if count[end.Node]++; end.Port != "" {
				count[end.Node] = max(count[end.Node], nameable)
			}
		}
	}
	for i, node := range nodes {
		room := count[node.Name] + 2
		node.ID, node.Status = node.Name, gns3client.Stopped
		node.Properties = gns3client.Properties{"adapters": room}
		if isBuiltinSwitch(node) {
			node.Properties["ports_mapping"] = portsMapping(node, room)
		}
		maps.Copy(node.Properties, file.Nodes[i].Properties)
		node.Ports = predictPorts(node)
		p.nodes = append(p.nodes, &nodePlan{Node: file.Nodes[i], node: node})
	}
	if file.Addressing == nil {
		reserved = func(string, gns3client.Port) bool { return false }
	}
	wiring, _ := p.choosePorts(reserved)
	return wiring
}

func (p *Plan) revise(file *labfile.File) {
	p.file, p.nodes, p.strays, p.extras, p.problems.List, p.blocked.List = file, nil, nil, nil, nil, nil
	p.compare()
}

// choosePorts keeps each existing link where it is and gives a new one the first free ports, as Apply does.
// It reports whether it passed over a reserved port, which Apply would take.
func (p *Plan) choosePorts(reserved Reserved) (wiring Wiring, skipped bool) {
	nodes := make(map[string]gns3client.Node, len(p.nodes))
	for _, planned := range p.nodes {
		nodes[planned.Name] = planned.node
	}
	wiring = make(Wiring, len(p.file.Links))
	used := map[portKey]int{}
	for i, link := range p.file.Links {
		for side, end := range link.Ends {
			wiring[i][side].Name = end.Port
			if node := nodes[end.Node]; end.Port != "" {
				if port, err := node.Port(end.Port); err == nil {
					wiring[i][side], used[portKey{node.ID, port.Slot}] = port, link.Line()
				}
			}
		}
	}
	p.keepPorts(wiring, nodes, used)
	free := map[string][]gns3client.Port{}
	for name, node := range nodes {
		free[name] = slices.DeleteFunc(slices.Clone(node.Ports), func(port gns3client.Port) bool {
			_, taken := used[portKey{node.ID, port.Slot}]
			passed := !taken && reserved(name, port)
			skipped = skipped || passed
			return taken || passed
		})
	}
	for i, link := range p.file.Links {
		takeFreePorts(&wiring[i], link.Ends, free)
	}
	return wiring, skipped
}

// keepPorts fills in the ports of the links that exist, and marks as used those of every link that stays.
func (p *Plan) keepPorts(wiring Wiring, nodes map[string]gns3client.Node, used map[portKey]int) {
	if len(p.Live.Links) == 0 {
		return
	}
	wanted := make([]*wantedLink, len(wiring))
	for i, link := range p.file.Links {
		wanted[i] = &wantedLink{Link: link, nodes: [2]gns3client.Node{nodes[link.Ends[0].Node], nodes[link.Ends[1].Node]}}
		for side, port := range wiring[i] {
			if port.LinkType != "" {
				wanted[i].slots[side] = &port.Slot
			}
		}
	}
	extra := map[string]bool{}
	for _, link := range p.links.extras {
		extra[link.ID] = true
	}
	match(wanted, slices.DeleteFunc(slices.Clone(p.Live.Links), func(link gns3client.Link) bool { return len(link.Nodes) != 2 || extra[link.ID] }), used)
	var staying []gns3client.Link
	if !p.prune {
		staying = slices.Clone(p.links.extras)
	}
	for i, link := range wanted {
		if link.found == nil {
			continue
		}
		staying = append(staying, *link.found)
		for _, end := range link.found.Nodes {
			side := slices.IndexFunc(link.nodes[:], func(node gns3client.Node) bool { return node.ID == end.NodeID })
			wiring[i][side], _ = link.nodes[side].PortAt(end.Slot) // a closed project may not list its ports
		}
	}
	for _, link := range staying {
		for _, end := range link.Nodes {
			used[portKey{end.NodeID, end.Slot}] = 0
		}
	}
}

// takeFreePorts gives the ends that have no port the first free ones of one type.
func takeFreePorts(ports *[2]gns3client.Port, ends labfile.Ends, free map[string][]gns3client.Port) {
	first := func(side int, linkType string) int {
		return slices.IndexFunc(free[ends[side].Node], func(port gns3client.Port) bool { return port.LinkType == linkType })
	}
	linkType := cmp.Or(ports[0].LinkType, ports[1].LinkType)
	if linkType == "" && min(first(0, "ethernet"), first(1, "ethernet")) < 0 && min(first(0, "serial"), first(1, "serial")) >= 0 {
		linkType = "serial"
	}
	for side, end := range ends {
		if at := first(side, cmp.Or(linkType, "ethernet")); ports[side].Name == "" && at >= 0 {
			left := free[end.Node]
			ports[side] = left[at]
			copy(left[1:at+1], left[:at])
			free[end.Node] = left[1:]
		}
	}
}

func isBuiltinSwitch(node gns3client.Node) bool {
	return node.Type == "ethernet_switch" || node.Type == "ethernet_hub"
}

// addPorts leaves some ports spare, since adding one later restarts a container.
func (p *Plan) addPorts(file *labfile.File) (added bool) {
	const step = 8
	links := map[string]int{}
	for _, link := range file.Links {
		links[link.Ends[0].Node]++
		links[link.Ends[1].Node]++
	}
	for i, planned := range p.nodes {
		room := (links[planned.Name]/step + 1) * step
		switch {
		case links[planned.Name] < len(planned.node.Ports), links[planned.Name] == len(planned.node.Ports) && !planned.isNew():
		case planned.node.Type == "docker" && planned.Properties["adapters"] == nil:
			added = setProperty(&file.Nodes[i], "adapters", min(room, maxDockerAdapters))
		case isBuiltinSwitch(planned.node) && planned.Properties["ports_mapping"] == nil:
			added = setProperty(&file.Nodes[i], "ports_mapping", portsMapping(planned.node, room))
		}
	}
	return added
}

func setProperty(node *labfile.Node, key string, value any) bool {
	properties := gns3client.Properties{}
	maps.Copy(properties, node.Properties)
	properties[key], node.Properties = value, properties
	return true
}

// portsMapping returns a copy of a built-in switch's or hub's ports, with more added up to count.
func portsMapping(node gns3client.Node, count int) []map[string]any {
	var mapping []map[string]any
	_ = jsonvalue.Recast(node.Properties["ports_mapping"], &mapping) // the plan reports one that is malformed
	for i := len(mapping); i < count; i++ {
		mapping = append(mapping, map[string]any{"name": "Ethernet" + strconv.Itoa(i), "port_number": i})
		if node.Type == "ethernet_switch" {
			mapping[i]["type"], mapping[i]["vlan"] = "access", 1
		}
	}
	return mapping
}

// setVLANs reports whether any switch needs other VLANs than it has. It leaves alone a switch whose ports the file lists itself.
func (p *Plan) setVLANs(written, file *labfile.File, wiring Wiring) (changed bool) {
	hasVLANs := slices.ContainsFunc(file.Links, func(link labfile.Link) bool { return link.VLAN != 0 || link.Trunk != nil })
	if !hasVLANs && file.Addressing == nil {
		return false
	}
	index, mappings := map[string]int{}, map[string][]map[string]any{}
	for i, planned := range p.nodes {
		if planned.node.Type == "ethernet_switch" && written.Nodes[i].Properties["ports_mapping"] == nil {
			index[planned.Name], mappings[planned.Name] = i, portsMapping(planned.node, len(planned.node.Ports))
		}
	}
	for i, link := range file.Links {
		mode, vlan := "access", max(link.VLAN, 1)
		if link.Trunk != nil {
			mode = "dot1q"
		}
		for side, end := range link.Ends {
			for _, port := range mappings[end.Node] {
				if port["name"] == wiring[i][side].Name && (port["type"] != mode || jsonvalue.Number(port["vlan"]) != vlan) {
					port["type"], port["vlan"] = mode, vlan
					changed = setProperty(&file.Nodes[index[end.Node]], "ports_mapping", mappings[end.Node])
				}
			}
		}
	}
	return changed
}
