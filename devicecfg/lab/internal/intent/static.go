package intent

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/templates/nearest"
)

var everywhere = perFamily[netip.Prefix]{netip.MustParsePrefix("0.0.0.0/0"), netip.MustParsePrefix("::/0")}

// addRoutes adds a node's static routes and its gateways.
func (r routing) addRoutes(n *node) {
	for _, route := range n.Routes {
		r.addStatic(n, route)
	}
	for family := range families {
		hasDefault := slices.ContainsFunc(n.out.Routes, func(route network.Route) bool { return route.Prefix == everywhere[family] })
		gateway := n.findGateway(family)
		if gateway != nil && !hasDefault {
			n.gateways[family] = gateway.address[family].Addr()
		}
		if n.gateways[family].IsValid() {
			n.out.Routes = append(n.out.Routes, network.Route{Prefix: everywhere[family], Protocol: network.Static, NextHops: []network.NextHop{{Address: n.gateways[family]}}})
		}
	}
	if n.isHost() {
		r.joinHost(n)
	}
}

// findGateway returns, for a host that names none, the router with the lowest address on its first segment that has one.
func (n *node) findGateway(family int) (gateway *iface) {
	for _, i := range n.interfaces {
		if !n.isHost() || n.gateways[family].IsValid() || !i.address[family].IsValid() || gateway != nil {
			continue
		}
		for _, router := range i.segment.routers {
			address := router.address[family].Addr()
			if i.address[family].Contains(address) && (gateway == nil || address.Less(gateway.address[family].Addr())) {
				gateway = router
			}
		}
	}
	return gateway
}

// joinHost puts a host in the domain of its gateway or, if it has none, of the others on a segment without a router.
func (r routing) joinHost(n *node) {
	for _, i := range n.interfaces {
		if !i.hasAddress() || i.isCut() {
			continue
		}
		at := slices.IndexFunc(i.segment.members, func(other *iface) bool {
			if len(i.segment.routers) == 0 {
				return len(n.interfaces) == 1 && len(other.node.interfaces) == 1 && !other.isCut() && sharesNetwork(i, other)
			}
			return !other.isCut() && other.node.isRouter() && slices.ContainsFunc(n.out.Routes, func(route network.Route) bool {
				return route.Prefix.Bits() == 0 && !route.Discard && route.NextHops[0].Address == other.address[familyOf(route.Prefix.Addr())].Addr()
			})
		})
		if at >= 0 {
			r.domains.join(i.segment.members[at].node, n)
			return
		}
	}
}

func sharesNetwork(a, b *iface) bool {
	return a.address[ipv4].Contains(b.address[ipv4].Addr()) || a.address[ipv6].Contains(b.address[ipv6].Addr())
}

func (r routing) addStatic(n *node, route labfile.Route) {
	prefixes := r.destinations(n, route)
	hops, isDiscard := r.nextHops(n, route), strings.EqualFold(route.Via, labfile.Blackhole)
	before := len(n.out.Routes)
	for _, prefix := range prefixes {
		added := network.Route{Prefix: prefix, Protocol: network.Static, Distance: route.Distance, Discard: isDiscard}
		if hop := hops[familyOf(prefix.Addr())]; hop.IsValid() {
			added.NextHops = []network.NextHop{{Address: hop}}
		} else if !isDiscard {
			continue
		}
		n.out.Routes = append(n.out.Routes, added)
	}
	if len(n.out.Routes) == before && prefixes != nil && hops != (perFamily[netip.Addr]{}) {
		r.problems.Add(route.Line(), "%s and %s have no address family in common", route.To, route.Via)
	}
}

func (r routing) destinations(n *node, route labfile.Route) (prefixes []netip.Prefix) {
	prefix, err := netip.ParsePrefix(route.To)
	switch to := r.byName[route.To]; {
	case err == nil && prefix != prefix.Masked():
		r.problems.Add(route.Line(), "%s has host bits set; the network is %s", prefix, prefix.Masked())
	case err == nil:
		return []netip.Prefix{prefix}
	case to != nil && to.isRouter() && to.loopback != nil:
		return to.loopback.addresses()
	case to != nil && len(to.networks()) > 0:
		return to.networks()
	case strings.EqualFold(route.To, labfile.DefaultRoute):
		for family, prefix := range everywhere {
			if slices.ContainsFunc(n.allInterfaces(), func(i *iface) bool { return i.address[family].IsValid() || i.dhcp && family == ipv4 }) {
				prefixes = append(prefixes, prefix)
			}
		}
		if prefixes == nil {
			return everywhere[:1]
		}
	default:
		r.problems.Add(route.Line(), "a route goes to a prefix such as 10.2.0.0/24, to default, or to a node with an address; not %q%s", route.To, r.hint(route.To))
	}
	return prefixes
}

func (r routing) nextHops(n *node, route labfile.Route) (hops perFamily[netip.Addr]) {
	if address, err := netip.ParseAddr(route.Via); err == nil && address.Zone() == "" {
		hops[familyOf(address)] = address
		return hops
	}
	for _, i := range n.interfaces {
		for _, other := range cmp.Or(i.segment, &segment{}).members {
			if other.node.Name == route.Via && other.node != n && other.hasAddress() {
				return perFamily[netip.Addr]{other.address[ipv4].Addr(), other.address[ipv6].Addr()}
			}
		}
	}
	if !strings.EqualFold(route.Via, labfile.Blackhole) {
		r.problems.Add(route.Line(), "via is an address, blackhole, or a node on one of the segments of %s; not %q%s", n.Name, route.Via, r.hint(route.Via))
	}
	return hops
}

func (d *Design) hint(name string) string {
	const enough = 50 // a file that is wrong throughout needs no more suggestions
	if d.byName[name] != nil || len(d.problems.List) > enough {
		return ""
	}
	return nearest.Hint(name, slices.Collect(maps.Keys(d.byName)))
}
