package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

func defaultPrefix(family network.Family) netip.Prefix {
	if family == network.IPv4 {
		return netip.PrefixFrom(netip.IPv4Unspecified(), 0)
	}
	return netip.PrefixFrom(netip.IPv6Unspecified(), 0)
}

// gateway returns the next hop of the default route, in use or only configured.
func (d *device) gateway(family network.Family) netip.Addr {
	if route := d.table[defaultPrefix(family)]; route != nil && len(route.NextHops) > 0 {
		return route.NextHops[0].Address
	}
	return gatewayIn(d.Static, family)
}

func gatewayIn(routes []network.Route, family network.Family) netip.Addr {
	if route := first(routes, func(r network.Route) bool { return r.Prefix == defaultPrefix(family) }); len(route.NextHops) > 0 {
		return route.NextHops[0].Address
	}
	return netip.Addr{}
}

// rightGateway returns the gateway that a host with an address should have.
func (p *port) rightGateway(address netip.Prefix) netip.Addr {
	family := network.FamilyOf(address.Addr())
	var candidates []netip.Addr
	if p.device.wanted != nil {
		candidates = append(candidates, gatewayIn(p.device.wanted.Routes, family))
	}
	routers := only(append(p.mates(), p.partners...), func(mate *port) bool { return mate.device.router })
	for _, host := range append([]*port{p}, p.mates()...) {
		gateway := host.device.gateway(family)
		if host.device.host && gateway.IsValid() && (p.segment.open || slices.ContainsFunc(routers, func(router *port) bool { return router.has(gateway) })) {
			candidates = append(candidates, gateway)
		}
	}
	for _, router := range routers {
		candidates = append(candidates, router.Virtual...)
		for _, own := range router.intended() {
			candidates = append(candidates, own.Addr())
		}
	}
	return first(candidates, address.Contains)
}

func (a *Analysis) checkGateways() {
	for _, d := range only(a.devices, func(d *device) bool { return d.host }) {
		for _, family := range families {
			ports := only(d.ports, func(p *port) bool { return p.segment != nil && len(p.addresses(family)) > 0 && p.physical().cabled() })
			gateway := d.gateway(family)
			p := cmp.Or(first(ports, func(p *port) bool { return p.covers(gateway) }), first(ports, func(p *port) bool { return len(p.routers()) > 0 }))
			switch route := d.table[defaultPrefix(family)]; {
			case p == nil || p.misaddressed(family) || p.Shutdown:
			case route != nil && route.Advertised:
				a.checkAdvertisements(p)
			case gateway.IsValid():
				a.checkGateway(p, gateway)
			case route == nil:
				a.checkNoGateway(p, family)
			}
		}
	}
}

func (a *Analysis) checkAdvertisements(p *port) {
	routers := only(p.mates(), func(mate *port) bool { return mate.device.router && p.sharesSubnet(mate, network.IPv6) })
	if len(routers) == 0 || p.segment.open || slices.ContainsFunc(routers, func(router *port) bool { return router.Advertises || !router.device.whole }) {
		return
	}
	a.reportOn(fault{
		kind: "gateway_missing", where: atPorts(routers[0], p), key: routers[0].Name,
		message:  fmt.Sprintf("%s learns its IPv6 gateway from router advertisements, and %s sends none", p.device.Name, routers[0]),
		evidence: []string{routers[0].describe()},
		fix:      fixedBy(routers[0].do("advertise", network.IPv6, values{"prefix": p.addresses(network.IPv6)[0].Masked().String()})),
	}, p)
}

func (a *Analysis) checkNoGateway(p *port, family network.Family) {
	d, own := p.device, p.addresses(family)[0]
	right := p.rightGateway(own)
	hasOwnRoutes := slices.ContainsFunc(d.Routes, func(r network.Route) bool {
		return network.FamilyOf(r.Prefix.Addr()) == family && len(r.NextHops) > 0 && r.NextHops[0].Address.IsValid()
	})
	// A station on a management network, which joins routers that do not route to it, needs no gateway.
	routers := p.routers()
	managed := len(routers) > 1 && !slices.ContainsFunc(p.mates(), func(mate *port) bool {
		return mate.device.host && mate.device.gateway(family).IsValid() || mate.runsIGP(family) || mate.device.mentions(own.Masked())
	})
	wanted := d.wanted != nil && gatewayIn(d.wanted.Routes, family).IsValid()
	if !right.IsValid() || !wanted && (hasOwnRoutes || managed) {
		return
	}
	a.reportOn(fault{
		kind: "gateway_missing", where: atPorts(p), key: string(family), message: fmt.Sprintf("%s has no gateway; the router on its segment is %s", d.Name, right),
		evidence: []string{p.describe(), fmt.Sprintf("%s has no route to %s", d.Name, defaultPrefix(family))}, fix: p.gatewayFix(own, right),
	}, p)
}

func (p *port) gatewayFix(own netip.Prefix, right netip.Addr) func() []step {
	if !right.IsValid() {
		return nil
	}
	d, family := p.device, network.FamilyOf(right)
	given := values{"address": own.String(), "gateway": right.String()}
	if set := p.do("gateway_not_forwarding", family, given); set.lines != nil && slices.Contains(d.NotForwarding, family) {
		return fixedBy(set)
	}
	if set := p.do("gateway", family, given); set.lines != nil {
		return fixedBy(set)
	}
	return fixedBy(append(d.removeStatic(defaultPrefix(family)), d.addStatic(defaultPrefix(family), right))...)
}

func (a *Analysis) checkGateway(p *port, gateway netip.Addr) {
	d, family := p.device, network.FamilyOf(gateway)
	owner := first(append(p.mates(), p.partners...), func(mate *port) bool { return mate.has(gateway) && !mate.device.host })
	own := p.addresses(family)[0]
	right := p.rightGateway(own)
	if owner != nil || p.segment.open || slices.ContainsFunc(append(p.mates(), p.partners...), func(mate *port) bool {
		return !mate.device.host && (mate.misaddressed(family) && (right == gateway || mate.wanted == nil) || mate.hasCause("interface_absent"))
	}) || !right.IsValid() && (p.misplaced() || len(a.causesOf(gateway)) > 0) || right == gateway {
		return
	}
	f := fault{
		kind: "gateway_wrong", where: atPorts(p), key: string(family), fix: p.gatewayFix(own, right), evidence: []string{p.describe()},
		message: fmt.Sprintf("the gateway of %s is %s, which no router on its segment has", d.Name, gateway),
	}
	router := first(p.mates(), func(mate *port) bool { return mate.has(right) })
	if router == nil {
		// Hosts that are all on one segment never use their gateway.
		if slices.ContainsFunc(a.devices, func(other *device) bool { return other.router }) {
			a.reportOn(f, p)
		}
		return
	}
	if f.evidence = append(f.evidence, router.describe()); !a.routerHasMoved(p, router, gateway, right) {
		a.reportOn(f, p)
		return
	}
	old := first(router.Addresses, func(address netip.Prefix) bool { return address.Addr() == right })
	f.kind, f.where = "wrong_address", atPorts(router, p)
	f.message = fmt.Sprintf("%s has %s, but the hosts on its segment use the gateway %s", router, right, gateway)
	a.reportAddress(f, router, old, netip.PrefixFrom(gateway, old.Bits()))
}

// routerHasMoved tells a router whose address has changed from a host whose gateway has.
func (a *Analysis) routerHasMoved(p, router *port, gateway, actual netip.Addr) bool {
	family := network.FamilyOf(gateway)
	using := func(address netip.Addr) int {
		return count(p.segment.ports, func(host *port) bool { return host.device.host && host.device.gateway(family) == address })
	}
	if len(a.owners[gateway]) > 0 || !router.covers(gateway) || using(actual) > 0 || router.wanted != nil && len(router.wanted.Addresses) > 0 || !slices.ContainsFunc(router.Addresses, func(own netip.Prefix) bool { return own.Addr() == actual }) {
		return false
	}
	// With one host, go by how the lab's other gateways are numbered.
	like := func(address netip.Addr) int {
		return count(a.devices, func(other *device) bool {
			theirs := other.gateway(family)
			return other.host && other != p.device && theirs.IsValid() && withHostPart(p.addresses(family)[0], theirs) == address
		})
	}
	return using(gateway) > 1 || like(gateway) > like(actual)
}
