package stateparse

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// tidy does what is the same on every platform, and leaves only the kinds that were asked for and read.
func tidy(node *network.Node, kinds []network.Kind) {
	for i := range node.Interfaces {
		tidyInterface(&node.Interfaces[i])
	}
	node.Routes = bestRoutes(node.Routes)
	for i := range node.ARP {
		node.ARP[i].MAC = canonicalMAC(node.ARP[i].MAC)
	}
	for i := range node.VLANs {
		addPorts(&node.VLANs[i], node.Interfaces)
	}
	tidySettings(node)

	read := func(kind network.Kind) bool { return slices.Contains(kinds, kind) && node.Unread[kind] == "" }
	keep(&node.Interfaces, read(network.KindInterfaces))
	keep(&node.Routes, read(network.KindRoutes))
	keep(&node.ARP, read(network.KindARP))
	keep(&node.Neighbors, read(network.KindNeighbors))
	keep(&node.VLANs, read(network.KindVLANs))
	if !read(network.KindFacts) {
		version := node.Facts.Version
		if node.Facts = (network.Facts{}); read(network.KindSettings) {
			node.Facts.Version = version // a fix may depend on it
		}
	} else if !node.Has(network.KindFacts) {
		node.Unread[network.KindFacts] = "the answer is not understood"
	}
	if !read(network.KindSettings) {
		node.Settings, node.Config = network.Settings{}, ""
	}
}

func keep[T any](list *[]T, read bool) {
	if !read {
		*list = nil
	} else if *list == nil {
		*list = []T{}
	}
}

func tidyInterface(i *network.Interface) {
	i.MAC, i.Down = canonicalMAC(i.MAC), i.Down || i.Shutdown || i.Absent
	i.Addresses = slices.DeleteFunc(i.Addresses, func(prefix netip.Prefix) bool {
		address := prefix.Addr()
		if address.Is6() && address.IsLinkLocalUnicast() {
			i.LinkLocal = address
		}
		return address.IsUnspecified() || unroutable(address)
	})
	if len(i.Trunk) >= 4094 {
		i.Trunk = nil
	}
}

func addPorts(vlan *network.VLAN, interfaces []network.Interface) {
	for _, port := range interfaces {
		tagged := port.Mode == network.Trunk && (len(port.Trunk) == 0 || slices.Contains(port.Trunk, vlan.ID))
		if (tagged || port.Mode == network.Access && port.VLAN == vlan.ID) && !slices.Contains(vlan.Ports, port.Name) {
			vlan.Ports = append(vlan.Ports, port.Name)
		}
	}
}

func unroutable(address netip.Addr) bool {
	return address.IsLoopback() || address.IsMulticast() || address.Is6() && address.IsLinkLocalUnicast()
}

func canonicalMAC(text string) string {
	if mac, err := net.ParseMAC(text); err == nil {
		return mac.String()
	}
	return text
}

// bestRoutes keeps one route to each prefix.
func bestRoutes(routes []network.Route) []network.Route {
	type destination struct {
		vrf    string
		prefix netip.Prefix
	}
	best, position := routes[:0], make(map[destination]int, len(routes))
	for _, route := range routes {
		if route.Prefix = route.Prefix.Masked(); !route.Prefix.IsValid() || unroutable(route.Prefix.Addr()) {
			continue
		}
		at, seen := position[destination{route.VRF, route.Prefix}]
		if !seen {
			position[destination{route.VRF, route.Prefix}], best = len(best), append(best, route)
			continue
		}
		switch cmp.Or(cmp.Compare(route.Distance, best[at].Distance), cmp.Compare(route.Metric, best[at].Metric)) {
		case -1:
			best[at] = route
		case 0:
			best[at].NextHops = append(best[at].NextHops, route.NextHops...)
		}
	}
	for i := range best {
		var hops []network.NextHop
		for _, hop := range best[i].NextHops {
			if hop.Address.IsUnspecified() {
				hop.Address = netip.Addr{}
			}
			if hop != (network.NextHop{}) && !best[i].Discard && !slices.Contains(hops, hop) {
				hops = append(hops, hop)
			}
		}
		best[i].NextHops = hops
	}
	return best
}

func tidySettings(node *network.Node) {
	for i := range node.Interfaces {
		port := &node.Interfaces[i]
		port.OSPF, port.OSPF6 = tidyOSPF(node.OSPF, port.OSPF, port.Addresses), tidyOSPF(node.OSPF6, port.OSPF6, nil)
		if port.ISIS != nil {
			tidyAuthentication(&port.ISIS.Authentication, "")
		}
	}
	for i := range node.Static {
		node.Static[i].Prefix = node.Static[i].Prefix.Masked()
	}
	for _, policy := range node.Policies {
		slices.SortStableFunc(policy.Rules, func(a, b network.PolicyRule) int { return cmp.Compare(a.Sequence, b.Sequence) })
	}
	if node.BGP != nil {
		tidyBGP(node.BGP)
	}
}

func tidyOSPF(process *network.OSPFProcess, on *network.OSPFInterface, addresses []netip.Prefix) *network.OSPFInterface {
	if process == nil {
		process = &network.OSPFProcess{}
	}
	var covering network.OSPFNetwork
	for i := range process.Networks {
		statement := &process.Networks[i]
		statement.Area = dottedArea(statement.Area)
		covers := slices.ContainsFunc(addresses, func(own netip.Prefix) bool { return statement.Prefix.Contains(own.Addr()) })
		if covers && statement.Prefix.Bits() > covering.Prefix.Bits() {
			covering = *statement
		}
	}
	if on == nil && covering.Area == "" {
		return nil
	}
	on = cmp.Or(on, &network.OSPFInterface{})
	on.Area = cmp.Or(dottedArea(on.Area), covering.Area)
	var inherited string
	for i := range process.Areas {
		area := &process.Areas[i]
		if area.ID = dottedArea(area.ID); area.ID == on.Area {
			inherited = cmp.Or(area.Authentication, inherited)
		}
	}
	tidyAuthentication(&on.Authentication, inherited)
	return on
}

func tidyAuthentication(a *network.Authentication, inherited string) {
	if a.Type = cmp.Or(a.Type, inherited); a.Type == "none" {
		a.Type = ""
	}
}

func dottedArea(area string) string {
	if number, err := strconv.ParseUint(area, 10, 32); err == nil {
		return network.AreaID(uint32(number))
	}
	return area
}

// tidyBGP lets data put every neighbour line among the peers: one that others inherit from, or that is also
// listed in groups, is a group.
func tidyBGP(process *network.BGPProcess) {
	groups := map[string]network.BGPPeer{}
	for _, group := range process.Groups {
		groups[group.Name] = group
	}
	for _, peer := range process.Peers {
		if _, known := groups[peer.Group]; !known && peer.Group != "" {
			groups[peer.Group] = network.BGPPeer{}
		}
	}
	process.Peers = slices.DeleteFunc(process.Peers, func(peer network.BGPPeer) bool {
		group, isGroup := groups[peer.Name]
		if isGroup {
			groups[peer.Name] = inherit(peer, group)
		}
		return isGroup
	})
	for i, group := range process.Groups {
		process.Groups[i] = sumUp(groups[group.Name], process)
	}
	for i, peer := range process.Peers {
		peer = sumUp(inherit(peer, groups[peer.Group]), process)
		if address, err := parseAddress(peer.Name); err == nil {
			peer.Address = address
		} else if !peer.Address.IsValid() {
			peer.Interface = cmp.Or(peer.Interface, peer.Name)
		}
		process.Peers[i] = peer
	}
}

func inherit(peer, group network.BGPPeer) network.BGPPeer {
	if peer.AS == 0 && peer.Relation == "" {
		peer.AS, peer.Relation = group.AS, group.Relation
	}
	peer.Source, peer.LocalAS, peer.Multihop = cmp.Or(peer.Source, group.Source), cmp.Or(peer.LocalAS, group.LocalAS), cmp.Or(peer.Multihop, group.Multihop)
	peer.Shutdown, peer.Passive = peer.Shutdown || group.Shutdown, peer.Passive || group.Passive
	peer.NextHopSelf, peer.Client, peer.AllowOwnAS = peer.NextHopSelf || group.NextHopSelf, peer.Client || group.Client, peer.AllowOwnAS || group.AllowOwnAS
	if peer.Authentication.Type == "" {
		peer.Authentication = group.Authentication
	}
	for _, given := range group.PerFamily {
		own := familyOf(&peer, given.Family)
		if !own.Active && !own.Inactive {
			own.Active, own.Inactive = given.Active, given.Inactive
		}
		own.NextHopSelf, own.Client = own.NextHopSelf || given.NextHopSelf, own.Client || given.Client
		own.AllowOwnAS, own.OriginateDefault = own.AllowOwnAS || given.AllowOwnAS, own.OriginateDefault || given.OriginateDefault
		own.OverrideAS = own.OverrideAS || given.OverrideAS
		own.MaxPrefixes, own.In, own.Out = cmp.Or(own.MaxPrefixes, given.MaxPrefixes), inheritPolicies(own.In, given.In), inheritPolicies(own.Out, given.Out)
	}
	return peer
}

// inheritPolicies adds the group's policies of the types that the peer has none of.
func inheritPolicies(own, given []string) []string {
	all := own
	for _, ref := range given {
		policyType, _, _ := strings.Cut(ref, " ")
		if !slices.ContainsFunc(own, func(other string) bool { return strings.HasPrefix(other, policyType+" ") }) {
			all = append(all, ref)
		}
	}
	return all
}

func familyOf(peer *network.BGPPeer, family network.Family) *network.BGPFamily {
	at := slices.IndexFunc(peer.PerFamily, func(f network.BGPFamily) bool { return f.Family == family })
	if at < 0 {
		at, peer.PerFamily = len(peer.PerFamily), append(peer.PerFamily, network.BGPFamily{Family: family})
	}
	return &peer.PerFamily[at]
}

// sumUp gives the peer an entry for each active family, and spreads over them what was said of the peer as a whole.
func sumUp(peer network.BGPPeer, process *network.BGPProcess) network.BGPPeer {
	for _, family := range slices.Concat(process.DefaultFamilies, peer.Families) {
		own := familyOf(&peer, family)
		own.Active = !own.Inactive
	}
	whole := peer
	peer.Families = nil
	for i := range peer.PerFamily {
		own := &peer.PerFamily[i]
		own.NextHopSelf, own.Client, own.AllowOwnAS = own.NextHopSelf || whole.NextHopSelf, own.Client || whole.Client, own.AllowOwnAS || whole.AllowOwnAS
		if own.Active {
			peer.Families = append(peer.Families, own.Family)
			peer.NextHopSelf, peer.Client, peer.AllowOwnAS = peer.NextHopSelf || own.NextHopSelf, peer.Client || own.Client, peer.AllowOwnAS || own.AllowOwnAS
		}
	}
	if peer.Relation == "internal" {
		peer.AS = process.AS
	}
	return peer
}
