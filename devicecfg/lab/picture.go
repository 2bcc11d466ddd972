package lab

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/lab/internal/intent"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/diagram"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// FilePicture describes a lab file for package diagram, with the addresses and VLANs that a new project would get.
// It needs no server. Mistakes that only concern configurations do not keep a file from being drawn.
func FilePicture(file *labfile.File) (diagram.Graph, error) {
	graph, problems := topology.FilePicture(file), &labfile.Problems{Origin: file.Origin}
	lab := offline(file, &labfile.Problems{})
	design := intent.Draft(lab, problems)
	if err := problems.Err(); err != nil {
		return graph, err
	}
	ports := make([][2]string, len(graph.Links))
	for i, link := range design.Network.Links {
		for side, end := range link.Ends {
			if ports[i][side] = lab.Wiring[i][side].Name; file.Addressing != nil {
				graph.Links[i].Ports[side] = end.Interface
			}
		}
	}
	addAddresses(&graph, ports, design.Assigned)
	return graph, nil
}

// Picture describes a project for package diagram, with the addresses that the last apply gave it.
func Picture(live topology.Live) diagram.Graph {
	graph := live.Picture()
	var ports [][2]string
	for _, link := range live.Links {
		if len(link.Nodes) != 2 {
			continue
		}
		var names [2]string
		for side, end := range link.Nodes {
			port, _ := live.Nodes[graph.Links[len(ports)].Nodes[side]].PortAt(end.Slot) // an unknown port has no address
			names[side] = port.Name
		}
		ports = append(ports, names)
	}
	addAddresses(&graph, ports, live.Record.Assigned())
	return graph
}

// addAddresses writes each link's networks halfway, the end of each address beside its port, and loopbacks under their nodes.
func addAddresses(graph *diagram.Graph, ports [][2]string, assigned map[string]string) {
	const mostRows = 4
	held := intent.ReadAssigned(assigned)
	for i := range graph.Nodes {
		node := &graph.Nodes[i]
		for _, address := range held.Loopbacks[node.Name] {
			node.Labels = append(node.Labels, address.Addr().String())
		}
	}
	for i := range graph.Links {
		link := &graph.Links[i]
		shown := map[netip.Prefix]bool{}
		for side, node := range link.Nodes {
			addresses := held.Ports[[2]string{graph.Nodes[node].Name, ports[i][side]}]
			if len(addresses) > 0 {
				link.Ports[side] = strings.TrimSpace(link.Ports[side] + " (" + hostPart(addresses[0]) + ")")
			}
			for _, address := range addresses {
				if !shown[address.Masked()] {
					shown[address.Masked()], link.Labels = true, append(link.Labels, address.Masked().String())
				}
			}
		}
		if more := len(link.Labels) - mostRows; more > 1 {
			link.Labels = append(link.Labels[:mostRows], fmt.Sprintf("and %d more", more))
		}
	}
}

// hostPart is what tells an address from the others of its network, such as .1 or ::1.
func hostPart(address netip.Prefix) string {
	text, network := address.Addr().String(), address.Masked().Addr().String()
	if address.Addr().Is4() && address.Bits() >= 24 {
		return text[strings.LastIndex(text, "."):]
	}
	if rest, found := strings.CutPrefix(text, network); found && strings.HasSuffix(network, "::") {
		return "::" + rest
	}
	return text
}
