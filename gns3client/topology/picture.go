package topology

import (
	"fmt"
	"path"
	"strings"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/diagram"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/jsonvalue"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/layout"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// Picture describes the project for package diagram, with each node's status and each link's state.
func (l Live) Picture() diagram.Graph {
	graph := diagram.Graph{Title: l.Project.Name}
	index := make(map[string]int, len(l.Nodes))
	for i, node := range l.Nodes {
		index[node.ID] = i
		graph.Nodes = append(graph.Nodes, diagram.Node{Name: node.Name, Kind: kindOf(node.Type + " " + symbolName(node.Symbol)),
			Status: string(node.Status), At: &layout.Point{X: float64(node.X), Y: float64(node.Y)}})
	}
	for _, link := range l.Links {
		if len(link.Nodes) != 2 {
			continue
		}
		drawn := diagram.Link{Cut: link.Suspend, Note: describeLink(false, link.Filters)}
		for side, end := range link.Nodes {
			drawn.Nodes[side] = index[end.NodeID]
			drawn.Ports[side] = portName(l.Nodes[drawn.Nodes[side]], end.Slot)
			if drawn.Labels == nil {
				drawn.Labels = portVLAN(l.Nodes[drawn.Nodes[side]], end.Slot)
			}
		}
		graph.Links = append(graph.Links, drawn)
	}
	return graph
}

// FilePicture describes a lab file for package diagram. It needs no server, so it shows no status,
// and only the ports that the file names.
func FilePicture(file *labfile.File) diagram.Graph {
	graph := diagram.Graph{Title: file.Name}
	for _, node := range file.Nodes {
		drawn := diagram.Node{Name: node.Name, Kind: kindOf(node.Type + " " + node.Template + " " + symbolName(node.Symbol))}
		if node.Position != nil {
			drawn.At = &layout.Point{X: float64(node.Position.X), Y: float64(node.Position.Y)}
		}
		graph.Nodes = append(graph.Nodes, drawn)
	}
	for i, edge := range edgesOf(file) {
		link := file.Links[i]
		graph.Links = append(graph.Links, diagram.Link{Nodes: edge, Ports: [2]string{link.Ends[0].Port, link.Ends[1].Port},
			Cut: link.Down, Note: describeLink(false, link.Filters), Labels: linkVLANs(link)})
	}
	return graph
}

func linkVLANs(link labfile.Link) []string {
	switch {
	case link.Trunk != nil:
		return []string{"trunk " + strings.ReplaceAll(strings.Trim(fmt.Sprint(link.Trunk), "[]"), " ", ",")}
	case link.VLAN != 0:
		return []string{fmt.Sprint("VLAN ", link.VLAN)}
	}
	return nil
}

// portVLAN labels a port of a built-in switch, unless it is a plain one.
func portVLAN(node gns3client.Node, slot gns3client.Slot) []string {
	if node.Type != "ethernet_switch" {
		return nil
	}
	for _, port := range portsMapping(node, 0) {
		switch vlan := jsonvalue.Number(port["vlan"]); {
		case jsonvalue.Number(port["port_number"]) != slot.PortNumber:
		case port["type"] == "dot1q":
			return []string{"trunk"}
		case vlan > 1:
			return []string{fmt.Sprint("VLAN ", vlan)}
		}
	}
	return nil
}

// symbolName is a symbol without its theme and file type, which the server fills in.
func symbolName(symbol string) string {
	return strings.TrimSuffix(path.Base(symbol), path.Ext(symbol))
}

var kindsByWord = map[string]diagram.Kind{
	"switch": diagram.Switch, "hub": diagram.Switch, "cloud": diagram.Cloud, "nat": diagram.Cloud,
	"vpcs": diagram.Host, "guest": diagram.Host, "computer": diagram.Host, "client": diagram.Host, "server": diagram.Host, "linux": diagram.Host,
}

// kindOf goes by the words in a node's type, template and symbol.
func kindOf(description string) diagram.Kind {
	for word := range strings.FieldsFuncSeq(strings.ToLower(description), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if kind, known := kindsByWord[word]; known {
			return kind
		}
	}
	return diagram.Router
}
