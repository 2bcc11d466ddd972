// Package network is the model of a network: nodes, interfaces, addresses, links, neighbours, routes and
// protocol settings. The network that a lab file wants and the one found on the devices use the same types,
// so they can be compared. Nothing here is particular to a vendor, and nothing here talks to a device.
//
// A number that is zero, or text that is empty, is not set or not known.
package network

import (
	"net/netip"
	"slices"
)

// Network is a set of nodes and the cables between them.
type Network struct {
	Nodes []*Node `json:"nodes"`
	Links []Link  `json:"links,omitempty"`
}

// Node returns the node of that name, or nil.
func (n *Network) Node(name string) *Node {
	for _, node := range n.Nodes {
		if node.Name == name {
			return node
		}
	}
	return nil
}

// Role is what a node does with the traffic of others.
type Role string

// The roles of a node.
const (
	Router Role = "router" // routes between its interfaces
	Host   Role = "host"   // only sends and receives
	Switch Role = "switch" // bridges ports that share a VLAN
	Hub    Role = "hub"    // bridges all its ports, tags and all
	// Outside is a way out of the lab, such as a cloud or NAT node. What lies behind it is not known.
	Outside Role = "outside"
)

// Node is one device.
type Node struct {
	Name     string `json:"name"`
	Platform string `json:"platform,omitempty"`
	Role     Role   `json:"role,omitempty"`
	// Stopped is set for a lab node that is stopped or suspended.
	Stopped bool `json:"stopped,omitempty"`

	Facts      Facts       `json:"facts,omitzero"`
	Interfaces []Interface `json:"interfaces,omitzero"`
	// Routes is the forwarding table. In a wanted network it holds the static routes, a host's gateway among them.
	Routes    []Route    `json:"routes,omitzero"`
	ARP       []ARPEntry `json:"arp,omitzero"`
	Neighbors []Neighbor `json:"neighbors,omitzero"`
	VLANs     []VLAN     `json:"vlans,omitzero"`

	Settings `json:"settings,omitzero"`

	// Unread says, for each kind of state that was asked for and is missing, why.
	Unread map[Kind]string `json:"unread,omitempty"`
	// Silent is set for a started node that did not answer at all.
	Silent bool `json:"-"`
	// Config is the running configuration, if settings were read. It may hold secrets.
	Config string `json:"-"`
}

// Kind is a part of a node's state.
type Kind string

// The kinds of state.
const (
	KindFacts      Kind = "facts"
	KindInterfaces Kind = "interfaces"
	KindRoutes     Kind = "routes"
	KindARP        Kind = "arp"
	KindNeighbors  Kind = "neighbors"
	KindVLANs      Kind = "vlans"
	// KindSettings is what diagnosis reads beyond the others: the settings of protocols, policies and filters.
	KindSettings Kind = "settings"
)

// StateKinds are the kinds that make up a device's state, in the order in which they are shown.
func StateKinds() []Kind {
	return []Kind{KindFacts, KindInterfaces, KindRoutes, KindARP, KindNeighbors, KindVLANs}
}

// NotOnPlatform is the reason in Node.Unread for a kind that the platform has no command for.
const NotOnPlatform = "not on this platform"

// Facts say what a device is.
type Facts struct {
	Hostname string `json:"hostname,omitempty"`
	OS       string `json:"os,omitempty"`
	Version  string `json:"version,omitempty"`
	Model    string `json:"model,omitempty"`
	Serial   string `json:"serial,omitempty"`
	Uptime   string `json:"uptime,omitempty"`
}

// Interface returns the node's interface of that name, or nil.
func (n *Node) Interface(name string) *Interface {
	for i := range n.Interfaces {
		if n.Interfaces[i].Name == name {
			return &n.Interfaces[i]
		}
	}
	return nil
}

// Owner returns the interface that has the address, or nil.
func (n *Node) Owner(address netip.Addr) *Interface {
	for i := range n.Interfaces {
		if slices.ContainsFunc(n.Interfaces[i].Addresses, func(own netip.Prefix) bool { return own.Addr() == address }) {
			return &n.Interfaces[i]
		}
	}
	return nil
}

// Interface is a port, subinterface or loopback, under the name that the device gives it.
type Interface struct {
	Name string `json:"name"`
	// Port is what GNS3 calls it, if it is a port of a lab node.
	Port        string `json:"port,omitempty"`
	Description string `json:"description,omitempty"`
	Loopback    bool   `json:"loopback,omitempty"`
	// Shutdown is set when it is turned off; Down whenever it passes no traffic, for that or any other reason.
	Shutdown bool `json:"shutdown,omitempty"`
	Down     bool `json:"down,omitempty"`
	// Absent is set when only the configuration names it.
	Absent bool   `json:"absent,omitempty"`
	MAC    string `json:"mac,omitempty"`
	MTU    int    `json:"mtu,omitempty"`
	VRF    string `json:"vrf,omitempty"`
	// Addresses keep their host bits, as in 10.0.0.1/30. IPv6 link-local addresses are in LinkLocal instead.
	Addresses []netip.Prefix `json:"addresses,omitempty"`
	LinkLocal netip.Addr     `json:"link_local,omitzero"`
	// Virtual are the addresses that it shares with others under VRRP or the like.
	Virtual []netip.Addr `json:"virtual,omitempty"`
	// Unnumbered is set when it borrows another interface's address.
	Unnumbered bool `json:"unnumbered,omitempty"`
	// Advertises is set when it sends IPv6 router advertisements.
	Advertises bool `json:"advertises,omitempty"`
	// ProxyARP is set when it takes packets for any address that the node can route, as a serial line also does.
	ProxyARP bool `json:"proxy_arp,omitempty"`
	// NAT is set on the outer side of address translation.
	NAT bool `json:"nat,omitempty"`

	// Parent is the port that carries a subinterface, tagged with VLAN.
	Parent string `json:"parent,omitempty"`
	// Master is the bridge or bundle that the port is a member of.
	Master string `json:"master,omitempty"`
	// Mode is set on a switch port. VLAN is then the untagged VLAN, and Trunk lists the tagged ones, or is empty for all.
	// With neither Mode nor Parent, VLAN makes this the switch's own interface in that VLAN.
	Mode  PortMode `json:"mode,omitempty"`
	VLAN  int      `json:"vlan,omitempty"`
	Trunk []int    `json:"trunk,omitempty"`

	// FilterIn and FilterOut name the access lists that judge its packets, as Policy.Ref does.
	FilterIn  string `json:"filter_in,omitempty"`
	FilterOut string `json:"filter_out,omitempty"`

	OSPF  *OSPFInterface `json:"ospf,omitempty"`
	OSPF6 *OSPFInterface `json:"ospf6,omitempty"`
	ISIS  *ISISInterface `json:"isis,omitempty"`

	// Line opens its part of the configuration.
	Line string `json:"line,omitempty"`
}

// PortMode is how a switch port treats tags.
type PortMode string

// The modes of a switch port.
const (
	Access PortMode = "access"
	Trunk  PortMode = "trunk"
)

// VLAN is one VLAN of a switch, with the ports that carry it.
type VLAN struct {
	ID    int      `json:"id"`
	Name  string   `json:"name,omitempty"`
	Ports []string `json:"ports,omitempty"`
}

// Endpoint is an interface of a node. As text it is NODE:INTERFACE.
type Endpoint struct {
	Node      string `json:"node"`
	Interface string `json:"interface"`
}

func (e Endpoint) String() string { return e.Node + ":" + e.Interface }

// Link is a cable.
type Link struct {
	Ends [2]Endpoint `json:"ends"`
	// ID is GNS3's.
	ID string `json:"id,omitempty"`
	// Cut is set while the link is suspended.
	Cut bool `json:"cut,omitempty"`
	// Filters are GNS3's packet filters on it, each as its name and values, such as "packet_loss 100".
	Filters []string `json:"filters,omitempty"`
}

func (l Link) String() string { return l.Ends[0].String() + " - " + l.Ends[1].String() }

// ARPEntry ties a neighbour's IPv4 or IPv6 address to its MAC address.
type ARPEntry struct {
	Address   netip.Addr `json:"address"`
	MAC       string     `json:"mac,omitempty"`
	Interface string     `json:"interface,omitempty"`
}
