// Package diagram draws a network as PNG, SVG or Mermaid, with names, ports, addresses, status and cut links.
package diagram

import (
	"fmt"
	"strings"

	"github.com/gns3kit/gns3kit/gns3client/topology/internal/layout"
	"github.com/gns3kit/gns3kit/templates/nearest"
)

// Kind chooses a node's shape and colour.
type Kind int

// The kinds of node.
const (
	Router Kind = iota
	Switch
	Host
	Cloud
)

// Graph is what a diagram shows.
type Graph struct {
	Title string
	Nodes []Node
	Links []Link
}

// Node is one box of a diagram.
type Node struct {
	Name string
	Kind Kind
	// Status is "started", "stopped" or "suspended"; empty when the node only exists in a file.
	Status string
	// Labels are shown under the node, such as its loopback addresses.
	Labels []string
	// At is where the user put the node. The places are kept if every node has one and no two overlap.
	At *layout.Point
	// Fault marks the node in red, with these words under it.
	Fault string
}

// Link is one line of a diagram.
type Link struct {
	// Nodes are indexes into Graph.Nodes.
	Nodes layout.Edge
	Ports [2]string
	Cut   bool
	// Labels are shown halfway, such as the link's VLANs and networks.
	Labels []string
	// Note is shown halfway, such as the link's filters.
	Note string
	// OnPath draws the link thick, as part of a traced path. Fault marks it in red, with these words in place of Note.
	OnPath bool
	Fault  string
}

// Render draws the graph as "png", "svg" or "mermaid".
func Render(graph Graph, format string) ([]byte, error) {
	switch strings.ToLower(format) {
	case "png":
		return newScene(graph).png()
	case "svg":
		return newScene(graph).svg(), nil
	case "mermaid", "mmd":
		return mermaid(graph), nil
	}
	formats := []string{"png", "svg", "mermaid"}
	return nil, fmt.Errorf("%q is not a diagram format (%s)%s", format, strings.Join(formats, ", "), nearest.Hint(format, formats))
}

// style is how a kind of node looks.
type style struct {
	name         string
	fill, stroke string
	corner       float64
	// open and shut enclose a label in Mermaid.
	open, shut string
}

var styles = [...]style{
	Router: {"router", "#dbeafe", "#2563eb", 17, "([", "])"},
	Switch: {"switch", "#ccfbf1", "#0d9488", 2, "[[", "]]"},
	Host:   {"host", "#f1f5f9", "#64748b", 6, "[", "]"},
	Cloud:  {"cloud", "#ede9fe", "#7c3aed", 11, "{{", "}}"},
}

const (
	paper      = "#ffffff"
	ink        = "#0f172a"
	faintInk   = "#475569"
	addressInk = "#1d4ed8"
	linkColor  = "#94a3b8"
	red        = "#dc2626"
	amber      = "#d97706"
	green      = "#16a34a"
	paleRed    = "#fee2e2"
)

func statusColor(status string) string {
	switch status {
	case "started":
		return green
	case "suspended":
		return amber
	}
	return red
}

// shortPort abbreviates a port's name as network engineers do: GigabitEthernet0/1 is Gi0/1.
func shortPort(name string) string {
	for long, short := range map[string]string{"GigabitEthernet": "Gi", "FastEthernet": "Fa", "Ethernet": "e", "Serial": "s"} {
		if rest, found := strings.CutPrefix(name, long); found {
			return short + rest
		}
	}
	return name
}
