// Package labfile reads and writes lab files: the nodes, links, addressing, routing and tests of a GNS3 lab, in YAML.
// Reading checks everything that needs no server and reports all problems at once, each with its line.
package labfile

import (
	"net/netip"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/templates"
)

// Limits on one lab file.
const (
	// MaxFileBytes is the size of the file itself; an export carries its configurations inline.
	MaxFileBytes = 16 << 20
	// MaxConfigBytes is the size of all nodes' configurations together, counting a shared one for each node.
	MaxConfigBytes = 64 << 20
	MaxNodes       = 5000
	MaxLinks       = 20000
	// MaxRoutes counts the static routes of all nodes, and MaxTrunkVLANs the VLANs of all trunks.
	MaxRoutes     = 100_000
	MaxTrunkVLANs = 100_000
	MaxSteps      = 5000
	MaxNameLength = 64
	MaxRegexBytes = 2000
	// MaxCoordinate bounds x and y, which GNS3's canvas keeps within a few thousand.
	MaxCoordinate = 1_000_000
)

// AutoCompute is the Compute of nodes that are to be spread over the computes by their free memory.
const AutoCompute = "auto"

// DHCP is the IP of a node that asks for its address.
const DHCP = "dhcp"

// File is a lab file that passed every check that needs no server.
type File struct {
	// Origin names the file in errors.
	Origin string
	// Name is the name of the GNS3 project.
	Name string
	// Files is what the nodes' templates may include.
	Files templates.Files
	// Addressing is nil in a lab that gets no address it did not write.
	Addressing *Addressing
	Nodes      []Node
	Links      []Link
	Tests      []Step
}

// Lines tells where an entry and its keys are written.
type Lines struct {
	entry int
	keys  map[string]int
}

// Line returns the line of the entry itself.
func (l Lines) Line() int { return l.entry }

// LineOf returns the line of a key, or of the entry if it lacks that key.
func (l Lines) LineOf(key string) int {
	if line, written := l.keys[key]; written {
		return line
	}
	return l.entry
}

// Node is one device, with the file's defaults filled in.
type Node struct {
	Lines
	Name string
	// Template names a GNS3 template. A node without one has a Type, such as "vpcs" or "qemu".
	Template, Type string
	// Properties override the template's settings, such as ram or adapters.
	Properties gns3client.Properties
	Symbol     string
	Compute    string
	Position   *Position
	Platform   string
	// Config is a template for the node's configuration, or "builtin:NAME". If Literal, it is sent as it is.
	Config  string
	Literal bool
	// ConfigFile is the file that Config was read from, if any.
	ConfigFile string
	Vars       templates.Vars
	// IP (an address with its prefix length, or "dhcp") and Gateway are those of the node's first link.
	// Where the file gives one of each family, the IPv6 ones are in IP6 and Gateway6.
	IP, Gateway, IP6, Gateway6 string
	Loopbacks                  []netip.Addr
	Routing
	// ConfigOnly is set for a node that gets its Config and nothing generated.
	ConfigOnly bool
}

// Position is a place on GNS3's canvas.
type Position struct{ X, Y int }

// Link is a cable between two nodes.
type Link struct {
	Lines
	Ends    Ends
	Filters gns3client.Filters
	Down    bool
	// Prefixes are the networks of the link's segment, at most one of each family. An Unaddressed segment has none.
	Prefixes    []netip.Prefix
	Unaddressed bool
	MTU         int
	// VLAN makes the link an access port of its switch. Trunk lists the VLANs that it carries tagged.
	VLAN  int
	Trunk []int
	OSPF  *OSPF
	ISIS  *ISIS
}

// Endpoint is one end of a link. Without a Port it is the node's first free one.
type Endpoint struct{ Node, Port string }

// Ends are both ends of a link.
type Ends [2]Endpoint

func (e Endpoint) String() string {
	if e.Port == "" {
		return e.Node
	}
	return e.Node + ":" + e.Port
}

func (e Ends) String() string { return e[0].String() + " - " + e[1].String() }

// Pair returns the two nodes' names in order, which is the same for every link between them.
func (e Ends) Pair() [2]string {
	return [2]string{min(e[0].Node, e[1].Node), max(e[0].Node, e[1].Node)}
}
