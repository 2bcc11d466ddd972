// Package diagnose finds what is wrong with a network, by rules over the model. It talks to no device and knows no vendor.
//
// The rules go up the layers. Those up to the protocols' sessions compare settings that must agree, and each reports a
// cause and attaches it to the ports or sessions that it breaks. Then every packet that should arrive is traced through
// the forwarding tables. For one that does not, spread.go finds the way with the fewest obstacles by which the missing
// route could have come: if those are causes already reported, the failure is a symptom of them; otherwise they are
// new causes. So a setting that is unusual but harmless, such as a passive interface or a filter, raises nothing.
package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/internal/stateparse"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// Kinds are the kinds of state that a diagnosis needs.
func Kinds() []network.Kind {
	return []network.Kind{network.KindInterfaces, network.KindRoutes, network.KindNeighbors, network.KindSettings}
}

// Input is a lab as it was found.
type Input struct {
	Found *network.Network
	// Wanted is what a lab file asks for, and Reaches says which of its routers' loopbacks it connects. Either may be nil.
	Wanted  *network.Network
	Reaches func(from, to string) bool
	// Project is the name for the commands in a fix.
	Project string
	// SwitchFix returns the command that sets a port of a built-in switch, or nil for any other node.
	SwitchFix func(node, port string, mode network.PortMode, vlan int) []string
}

// Analysis is one diagnosis in the making. It is not safe for concurrent use.
type Analysis struct {
	Input
	devices  []*device
	byName   map[string]*device
	cables   []*cable
	segments []*segment
	// owners has the ports with each address, outside VRFs.
	owners map[netip.Addr][]*port
	// filtered is set if any node has a packet filter, which makes a packet's way depend on its source.
	filtered bool

	causes     []*cause
	byID       map[string]*cause
	notChecked []network.NotChecked
	// spreads are forgotten whenever a cause is added, since that changes what is likeliest.
	spreads        map[destination]*spread
	walks          map[[2]netip.Addr]*walk
	traced, pinged int
}

type device struct {
	*network.Node
	wanted *network.Node
	ports  []*port
	byName map[string]*port
	// read is set if its interfaces and routes are known, and whole if its settings and neighbours are too.
	read, whole bool
	// A router passes on the packets of others. A host has one way out, and should reach the other hosts.
	router, host bool
	// down is why it does not run.
	down *cause
	// island is shared by the routers that are connected to each other.
	island   *device
	adjacent []adjacency
	peerings []*peering
	table    map[netip.Prefix]*network.Route
	lengths  []int
	platform *platform.Platform
	reader   *stateparse.Reader
	mended   policies
	// outsiders is set if it has a BGP peer whose side is not known. missingBGP is set if it should run BGP and does not.
	outsiders  bool
	missingBGP *cause
}

// New indexes a lab. It is enough for Trace.
func New(input Input) *Analysis {
	a := &Analysis{
		Input: input, byName: map[string]*device{}, owners: map[netip.Addr][]*port{}, byID: map[string]*cause{},
		spreads: map[destination]*spread{}, walks: map[[2]netip.Addr]*walk{},
	}
	if a.Wanted == nil || followsAMovedCable(a.Wanted, a.Found) {
		a.Wanted, a.Reaches = &network.Network{}, nil
	}
	for _, node := range a.Found.Nodes {
		a.addDevice(node)
	}
	for i := range a.Found.Links {
		a.addCable(&a.Found.Links[i])
	}
	a.findSegments()
	a.findRoles()
	a.checkNodes()
	a.checkLinks()
	return a
}

// followsAMovedCable reports whether the wanted network has been worked out from a mistake. A lab file that names no
// ports takes them from the project, so a cable in the wrong port moves what is wanted there, and renumbers it.
func followsAMovedCable(wanted, found *network.Network) bool {
	return slices.ContainsFunc(found.Nodes, func(node *network.Node) bool {
		inFile := cmp.Or(wanted.Node(node.Name), &network.Node{})
		left := func(i network.Interface) bool {
			return i.Port != "" && len(i.Addresses) > 0 && inFile.Interface(i.Name) == nil
		}
		bare := func(i network.Interface) bool {
			return i.Port != "" && len(i.Addresses) == 0 && inFile.Interface(i.Name) != nil && len(inFile.Interface(i.Name).Addresses) > 0
		}
		return slices.ContainsFunc(node.Interfaces, left) && slices.ContainsFunc(node.Interfaces, bare)
	})
}

// Check applies every rule.
func (a *Analysis) Check() {
	a.checkAgainstFile()
	a.checkAbsentInterfaces()
	a.checkPlacement()
	a.checkAddresses()
	a.checkGateways()
	a.checkMTUs()
	a.findAdjacencies()
	a.checkForwarding()
	a.checkPolicies()
	a.checkIGPs()
	a.checkBGP()
	a.checkStaticRoutes()
	a.checkReachability()
	a.checkStaticLoops()
}

func (a *Analysis) addDevice(node *network.Node) {
	d := &device{Node: node, wanted: a.Wanted.Node(node.Name), byName: map[string]*port{}, table: map[netip.Prefix]*network.Route{}}
	a.devices, a.byName[node.Name], d.island = append(a.devices, d), d, d
	d.read = !node.Stopped && node.Interfaces != nil && (node.Routes != nil || node.Role != network.Router && node.Role != network.Host)
	d.whole = d.read && node.Unread[network.KindSettings] == "" && (node.Neighbors != nil || node.OSPF == nil && node.OSPF6 == nil && node.ISIS == nil && node.BGP == nil)
	if found, err := platform.Lookup(node.Platform); err == nil && node.Role != network.Outside {
		d.platform = found
		d.reader, _ = stateparse.For(found) // it has been read with it, or is reported as not checked
	}
	for i := range node.Interfaces {
		p := d.addPort(&node.Interfaces[i])
		a.filtered = a.filtered || p.FilterIn != "" || p.FilterOut != ""
		for _, address := range p.Addresses {
			if p.VRF == "" && !p.Absent {
				a.owners[address.Addr()] = append(a.owners[address.Addr()], p)
			}
		}
	}
	for _, p := range d.ports {
		if above := d.byName[cmp.Or(p.Parent, p.Master)]; above != nil && p.Parent != "" {
			p.parent, above.children = above, append(above.children, p)
		} else if above != nil && p.VRF != above.Name {
			p.master, above.members = above, append(above.members, p)
		}
	}
	a.filtered = a.filtered || node.FilterInput != "" || node.FilterForward != "" || node.FilterOutput != ""
	for i, route := range node.Routes {
		if route.VRF == "" {
			d.table[route.Prefix], d.lengths = &node.Routes[i], appendOnce(d.lengths, route.Prefix.Bits())
		}
	}
	slices.SortFunc(d.lengths, func(a, b int) int { return b - a })
}

// lookup is Node.Lookup by an index.
func (d *device) lookup(address netip.Addr) *network.Route {
	for _, length := range d.lengths {
		if prefix, err := address.Prefix(length); err == nil && d.table[prefix] != nil {
			return d.table[prefix]
		}
	}
	return nil
}

func (d *device) dynamic() bool {
	return d.OSPF != nil || d.OSPF6 != nil || d.ISIS != nil || d.BGP != nil || len(d.OtherProtocols) > 0
}

// findRoles goes by what a node does, since a router may stand in for a host and a Linux host for a router.
func (a *Analysis) findRoles() {
	usedAsGateway := map[*device]bool{}
	for _, d := range a.devices {
		for _, route := range d.Routes {
			for _, hop := range route.NextHops {
				for _, owner := range a.owners[hop.Address] {
					usedAsGateway[owner.device] = true
				}
			}
		}
	}
	for _, d := range a.devices {
		addressed, cabled := count(d.ports, func(p *port) bool { return len(p.Addresses) > 0 && !p.Loopback }), count(d.ports, (*port).cabled)
		switch {
		case !d.read || d.Role == network.Outside || d.Role == network.Hub:
		case d.dynamic():
			d.router = true
		case d.Role == network.Host:
			d.router = (addressed > 1 || cabled > 1) && usedAsGateway[d]
			d.host = !d.router
		case slices.ContainsFunc(d.ports, func(p *port) bool { return p.Mode != "" && p.cabled() }):
			d.router = addressed > 1 || usedAsGateway[d]
		default:
			d.host = addressed == 1 && cabled == 1 && !usedAsGateway[d] && !slices.ContainsFunc(d.ports, func(p *port) bool { return p.Loopback && len(p.Addresses) > 0 }) &&
				!slices.ContainsFunc(d.ports, func(p *port) bool { return p.cabled() && p.far.device.Role == network.Host })
			d.router = !d.host
		}
	}
}

func (a *Analysis) skip(d *device, format string, values ...any) {
	a.notChecked = appendOnce(a.notChecked, network.NotChecked{Node: d.Name, Why: fmt.Sprintf("%.200s", fmt.Sprintf(format, values...))})
}

func appendOnce[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func count[T any](list []T, test func(T) bool) (n int) {
	for _, item := range list {
		if test(item) {
			n++
		}
	}
	return n
}

func only[T any](list []T, test func(T) bool) (kept []T) {
	for _, item := range list {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// first returns the first item that passes the test, or the zero value.
func first[T any](list []T, test func(T) bool) (none T) {
	if at := slices.IndexFunc(list, test); at >= 0 {
		return list[at]
	}
	return none
}

var families = []network.Family{network.IPv4, network.IPv6}
