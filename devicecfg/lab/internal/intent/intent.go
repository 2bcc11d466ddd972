// Package intent works out the network that a lab file asks for: interfaces, segments, addresses, sessions and routes.
// It needs no server, and knows of a vendor only what its platform's data says.
package intent

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// Device is what a node of the file turned out to be.
type Device struct {
	// Type is GNS3's type of node.
	Type string
	// Platform is nil if it is not known.
	Platform *platform.Platform
}

// Lab is the input of New.
type Lab struct {
	File *labfile.File
	// Devices has an entry for each of the file's nodes.
	Devices []Device
	Wiring  topology.Wiring
	// Assigned is the Design.Assigned of the running lab.
	Assigned map[string]string
	// Prune frees what was assigned to things that the file no longer has.
	Prune bool
}

// Design is a lab's wanted network.
type Design struct {
	// Network has the file's nodes and links, in their order.
	Network *network.Network
	// Assigned holds the addresses and the automatic AS numbers, by their owner.
	Assigned map[string]string

	lab      Lab
	problems *labfile.Problems
	nodes    []*node
	byName   map[string]*node
	segments []*segment
	// domains joins the nodes that should reach each other.
	domains sets[*node]
}

type node struct {
	labfile.Node
	intent platform.Intent
	out    *network.Node
	// interfaces are those that can have an address, after the parent of each subinterface. Switches have their ports here.
	interfaces []*iface
	loopback   *iface
	gateways   perFamily[netip.Addr]
	routerID   netip.Addr
	asn        uint32
	sessions   []session
	// sendsDefault is set on a border router whose IGP has routers without BGP, and getsDefault on those.
	sendsDefault, getsDefault bool
	// isASSplit is set if its AS has routers that no IGP connects to it.
	isASSplit bool
}

// iface is an interface with its place in the network.
type iface struct {
	network.Interface
	node *node
	link *labfile.Link
	// far is the other end of its cable, or of its parent's.
	far     *iface
	segment *segment
	// address is Addresses, by family.
	address perFamily[netip.Prefix]
	// isGuess is set if the port is not known, so that Name is only what the file wrote.
	isGuess bool
	dhcp    bool
}

// perFamily has a value for IPv4 and one for IPv6.
type perFamily[T any] [2]T

const ipv4, ipv6 = 0, 1

var families = perFamily[network.Family]{network.IPv4, network.IPv6}

func familyOf(address netip.Addr) int {
	if address.Is4() {
		return ipv4
	}
	return ipv6
}

// New designs a lab's network, and adds to problems what is wrong with it, or what a platform cannot express.
func New(lab Lab, problems *labfile.Problems) *Design {
	before := len(problems.List)
	d := Draft(lab, problems)
	if len(problems.List) == before {
		d.checkPlatforms()
	}
	return d
}

// Draft is New without a look at what the platforms can express.
func Draft(lab Lab, problems *labfile.Problems) *Design {
	d := &Design{Network: &network.Network{}, Assigned: map[string]string{}, lab: lab, problems: problems, byName: map[string]*node{}, domains: sets[*node]{}}
	for i, written := range lab.File.Nodes {
		n := newNode(written, lab.Devices[i])
		d.nodes, d.byName[n.Name], d.Network.Nodes = append(d.nodes, n), n, append(d.Network.Nodes, n.out)
	}
	// Each stage would only repeat the problems of those before it.
	before := len(problems.List)
	for _, stage := range []func(){d.connect, d.address, d.route} {
		if stage(); len(problems.List) > before {
			break
		}
	}
	for _, n := range d.nodes {
		for _, i := range n.allInterfaces() {
			i.Addresses = i.addresses()
			n.out.Interfaces = append(n.out.Interfaces, i.Interface)
		}
	}
	return d
}

func newNode(written labfile.Node, device Device) *node {
	n := &node{Node: written, out: &network.Node{Name: written.Name}}
	if device.Platform != nil {
		n.intent, n.out.Platform = device.Platform.Intent, device.Platform.Name
	}
	switch {
	case device.Type == "ethernet_switch":
		n.out.Role = network.Switch
	case device.Type == "ethernet_hub":
		n.out.Role = network.Hub
	case gns3client.Node{Type: device.Type}.AlwaysOn():
		n.out.Role = network.Outside
	case n.intent.Role == "" && written.IP != "" && !n.runsProtocol():
		n.out.Role = network.Host
	default:
		n.out.Role = cmp.Or(network.Role(n.intent.Role), network.Router)
	}
	return n
}

func (n *node) isRouter() bool     { return n.out.Role == network.Router }
func (n *node) isHost() bool       { return n.out.Role == network.Host }
func (n *node) isBridge() bool     { return n.out.Role == network.Switch || n.out.Role == network.Hub }
func (n *node) runsProtocol() bool { return n.OSPF != nil || n.ISIS != nil || n.BGP != nil }

func (n *node) allInterfaces() []*iface {
	if n.loopback == nil {
		return n.interfaces
	}
	return append([]*iface{n.loopback}, n.interfaces...)
}

func (i *iface) String() string { return i.node.Name + ":" + i.Name }

func (i *iface) hasAddress() bool { return i.address[ipv4].IsValid() || i.address[ipv6].IsValid() }

func (i *iface) addresses() []netip.Prefix {
	return slices.DeleteFunc(slices.Clone(i.address[:]), func(p netip.Prefix) bool { return !p.IsValid() })
}

func (i *iface) isCut() bool { return i.link != nil && i.link.Down }

// Reaches reports whether the design routes between two nodes: between the addresses of hosts and the loopbacks of routers.
// It does not follow static routes.
func (d *Design) Reaches(from, to string) bool {
	a, b := d.byName[from], d.byName[to]
	if a == nil || b == nil || !slices.ContainsFunc(a.allInterfaces(), (*iface).hasAddress) || !slices.ContainsFunc(b.allInterfaces(), (*iface).hasAddress) {
		return false
	}
	return d.domains.root(a) == d.domains.root(b)
}

// sets is a partition, in which everything starts alone.
type sets[T comparable] map[T]T

// root only reads, so a finished partition may be shared.
func (s sets[T]) root(item T) T {
	for {
		parent, joined := s[item]
		if !joined {
			return item
		}
		item = parent
	}
}

// join reports whether the two were apart.
func (s sets[T]) join(a, b T) bool {
	root, other := s.root(a), s.root(b)
	if root != other {
		s[other] = root
	}
	for _, item := range []T{a, b} { // short paths keep the next search quick
		for item != root {
			item, s[item] = s[item], root
		}
	}
	return root != other
}
