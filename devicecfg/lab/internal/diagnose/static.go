package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// statics returns the static routes as configured or, on a platform whose table is its configuration, as they are there.
func (d *device) statics() []network.Route {
	if len(d.Static) > 0 {
		return d.Static
	}
	return only(d.Routes, func(route network.Route) bool { return route.Protocol == network.Static })
}

func (d *device) staticsFor(address netip.Addr) []network.Route {
	return only(d.statics(), func(route network.Route) bool { return route.Prefix.Contains(address) && route.VRF == "" })
}

// leavesBy reports whether a static route is meant to go out of a port.
func leavesBy(route network.Route, out *port) bool {
	return slices.ContainsFunc(route.NextHops, func(next network.NextHop) bool { return next.Interface == out.Name || out.covers(next.Address) })
}

func (d *device) addStatic(prefix netip.Prefix, gateway netip.Addr) step {
	if !gateway.IsValid() {
		return step{device: d}
	}
	return d.do("static", network.FamilyOf(gateway), values{"prefix": prefix.String(), "gateway": gateway.String()})
}

func (d *device) remove(route network.Route) step {
	if route.Line == "" {
		return step{device: d} // it is not from a line that can be taken back
	}
	return d.do("remove_static", network.FamilyOf(route.Prefix.Addr()), values{"prefix": route.Prefix.String(), "line": route.Line})
}

func (d *device) removeStatic(prefix netip.Prefix) (steps []step) {
	for _, route := range only(d.statics(), func(route network.Route) bool { return route.Prefix == prefix }) {
		steps = append(steps, d.remove(route))
	}
	return steps
}

// nextHop returns the address by which a port's neighbour is its next hop.
func (j adjacency) nextHop(family network.Family) netip.Addr {
	return first(ofFamily(j.far.intended(), family), func(address netip.Prefix) bool {
		return slices.ContainsFunc(j.near.intended(), address.Overlaps)
	}).Addr()
}

// statically lets the far router of an adjacency reach the destination by a static route through the near one.
func (s *spread) statically(l *label, j adjacency) {
	d, causes := j.far.device, j.near.causesTo(j.far)
	next := l.in(d, network.Static, "")
	for _, route := range d.staticsFor(s.to.address) {
		for _, hop := range route.NextHops {
			next.prefix = route.Prefix
			if wrong := s.causesOf(hop.Address); j.near.has(hop.Address) || !hop.Address.IsValid() && hop.Interface == j.far.Name {
				s.offer(next, l, known(causes)...)
			} else if len(wrong) > 0 && (len(s.owners[hop.Address]) == 0 || slices.ContainsFunc(causes, func(c *cause) bool { return slices.Contains(wrong, c) })) {
				s.offer(next, l, known(wrong)...)
			}
		}
	}
	gateway := adjacency{j.far, j.near}.nextHop(s.family)
	if next.prefix = s.subnet; !gateway.IsValid() {
		return
	}
	f := fault{
		kind: "no_route", where: atNodes(d), weight: 150, deliberate: true, message: fmt.Sprintf("%s has no route to %s", d.Name, s.subnet),
		evidence: []string{fmt.Sprintf("the way there is through %s, and no protocol brings it", j.near)},
	}
	prefix := s.subnet
	if !d.dynamic() || !l.device.dynamic() || slices.ContainsFunc(l.device.references(), j.far.has) && l.device.peeringWith(gateway) == nil && !differentAS(d, l.device) {
		f.weight = 98
	}
	if d.wanted != nil {
		if wanted := first(d.wanted.Routes, func(r network.Route) bool {
			return r.Prefix.Contains(s.to.address) && len(r.NextHops) > 0 && r.NextHops[0].Address == gateway
		}); wanted.Prefix.IsValid() {
			f.weight, prefix = 50, wanted.Prefix
		}
	}
	// A router with one neighbour and no routes of its own needs only a default.
	if len(d.adjacent) == 1 && !d.dynamic() && len(d.statics()) == 0 && f.weight != 50 {
		prefix = defaultPrefix(s.family)
	}
	f.fix = fixedBy(d.addStatic(prefix, gateway))
	s.offer(next, l, append(known(causes), f)...)
}

// toward returns the next hop from a router towards a port: a neighbour that delivers, if any, and of those the nearest.
func (a *Analysis) toward(d *device, to destination) netip.Addr {
	distances, family := a.distancesTo(to.port), network.FamilyOf(to.address)
	candidates := only(d.adjacent, func(j adjacency) bool { return j.nextHop(family).IsValid() })
	rank := func(j adjacency) int {
		return distances[j.far.device] + len(a.devices)*boolInt(!a.walkTo(netip.Addr{}, to.address).visit(j.far.device, nil).delivered)
	}
	if len(candidates) == 0 {
		return netip.Addr{}
	}
	return slices.MinFunc(candidates, func(x, y adjacency) int { return cmp.Compare(rank(x), rank(y)) }).nextHop(family)
}

func (a *Analysis) checkForwarding() {
	for _, d := range only(a.devices, func(d *device) bool { return d.router }) {
		for _, family := range d.NotForwarding {
			if count(d.ports, func(p *port) bool { return p.segment != nil && len(p.addresses(family)) > 0 && len(p.mates()) > 0 }) > 1 {
				a.report(d.notForwarding(family))
			}
		}
	}
}

func (d *device) notForwarding(family network.Family) fault {
	return fault{
		kind: "forwarding_off", where: atNodes(d), message: fmt.Sprintf("%s does not forward %s packets", d.Name, family),
		evidence: []string{"it has several interfaces with addresses, and forwarding is turned off"}, fix: fixedBy(d.do("forwarding", family, nil)),
	}
}

func (a *Analysis) checkStaticRoutes() {
	closed := !slices.ContainsFunc(a.segments, func(s *segment) bool { return s.open })
	for _, d := range only(a.devices, func(d *device) bool { return d.router && d.whole }) {
		for _, route := range d.statics() {
			for _, next := range route.NextHops {
				out := first(d.ports, func(p *port) bool { return p.covers(next.Address) && p.segment != nil })
				switch {
				case !next.Address.IsValid() || next.Address.IsLinkLocalUnicast() || route.VRF != "":
				case len(a.owners[next.Address]) > 0 || len(a.causesOf(next.Address)) > 0 && out != nil && slices.ContainsFunc(append(out.mates(), out), func(p *port) bool { return len(p.causes) > 0 }):
				case out == nil && closed && len(a.causesOf(next.Address)) == 0 && !a.isDiscarded(d, next.Address),
					out != nil && len(out.mates()) > 0 && !out.segment.open && !slices.ContainsFunc(out.mates(), func(mate *port) bool { return mate.has(next.Address) }):
					a.report(a.wrongNextHop(d, route, next.Address, out))
				}
			}
		}
		if d.wanted == nil {
			continue
		}
		for _, route := range d.wanted.Routes {
			if len(route.NextHops) > 0 && !slices.ContainsFunc(d.statics(), func(found network.Route) bool { return found.Prefix == route.Prefix }) {
				a.report(fault{
					kind: "no_route", where: atNodes(d), message: fmt.Sprintf("%s has no route to %s", d.Name, route.Prefix),
					evidence: []string{"the lab file has the route " + route.String()}, fix: fixedBy(d.addStatic(route.Prefix, route.NextHops[0].Address)),
				})
			}
		}
	}
}

// checkStaticLoops finds a route that loops for part of a subnet, though no host has an address there just now.
func (a *Analysis) checkStaticLoops() {
	for _, d := range only(a.devices, func(d *device) bool { return d.router && d.whole }) {
		for _, route := range only(d.Routes, func(r network.Route) bool { return r.Protocol == network.Static && !r.Discard && r.Prefix.Bits() > 0 }) {
			address := route.Prefix.Addr()
			inside := func(p *port) bool {
				return p.device.router && slices.ContainsFunc(p.Addresses, func(own netip.Prefix) bool { return own.Contains(address) && own.Bits() < route.Prefix.Bits() })
			}
			s := first(a.segments, func(s *segment) bool { return slices.ContainsFunc(s.ports, inside) })
			if s == nil || len(a.owners[address]) > 0 {
				continue
			}
			start := a.walkTo(netip.Addr{}, address).visit(d, nil)
			if len(start.hops) > 0 && start.route.Prefix == route.Prefix && slices.ContainsFunc(start.endings, func(e *ending) bool { return e.failure == looped }) {
				a.report(a.misrouting("routing_loop", start, destination{port: first(s.ports, inside), address: address}))
			}
		}
	}
}

// isDiscarded is true of the next hop that a network sends what it wants dropped to.
func (a *Analysis) isDiscarded(d *device, address netip.Addr) bool {
	route := d.lookup(address)
	return route != nil && route.Discard && route.Prefix.IsSingleIP()
}

func (a *Analysis) wrongNextHop(d *device, route network.Route, next netip.Addr, out *port) fault {
	f := fault{
		kind: "wrong_route", where: atNodes(d), key: route.Prefix.String(), subnets: []netip.Prefix{netip.PrefixFrom(next, next.BitLen())},
		message: fmt.Sprintf("the static route of %s to %s has the next hop %s, which no node has", d.Name, route.Prefix, next), evidence: []string{cmp.Or(route.Line, route.String())},
	}
	f.fix = func() []step {
		family := network.FamilyOf(next)
		var right netip.Addr
		if onLink := only(d.adjacent, func(j adjacency) bool { return j.near == out || len(d.adjacent) == 1 }); len(onLink) == 1 {
			right = onLink[0].nextHop(family)
		} else if to := first(a.destinations(), func(to destination) bool {
			return route.Prefix.Contains(to.address) && !slices.Contains(to.port.routers(), d)
		}); to.port != nil {
			right = a.toward(d, to)
		}
		if d.wanted != nil {
			if wanted := first(d.wanted.Routes, func(r network.Route) bool { return r.Prefix == route.Prefix }); len(wanted.NextHops) > 0 {
				right = wanted.NextHops[0].Address
			}
		}
		if a.learnsAnyway(d, route.Prefix) {
			return []step{d.remove(route)}
		}
		return []step{d.remove(route), d.addStatic(route.Prefix, right)}
	}
	return f
}

// learnsAnyway reports whether a router would have a way to the lab's addresses in a prefix without its static routes to it.
func (a *Analysis) learnsAnyway(d *device, prefix netip.Prefix) bool {
	inside := only(a.destinations(), func(to destination) bool { return prefix.Contains(to.address) })
	return len(inside) > 0 && prefix.Bits() > 0 && !slices.ContainsFunc(inside, func(to destination) bool {
		return prefix.Bits() <= to.subnet().Bits() && !slices.ContainsFunc(a.spreadOf(to).at[d], func(l *label) bool {
			// Routers that follow the wrong route have not been given the right one, which is no obstacle.
			return l.protocol != network.Static && !slices.ContainsFunc(l.faults(), func(f fault) bool { return f.known == nil && f.kind != "route_missing" }) &&
				(l.before != nil && l.before.device != d || l.protocol == network.Connected)
		})
	})
}

// misrouting is the fault of a static route that discards a destination's packets, or sends them the wrong way.
func (a *Analysis) misrouting(kind string, s *stage, to destination) fault {
	d, prefix := s.device, s.route.Prefix
	f := fault{kind: kind, where: atNodes(d), key: prefix.String(), weight: 97 + 2*boolInt(prefix.Bits() == 0), deliberate: prefix.Bits() < to.subnet().Bits()}
	for _, route := range only(d.statics(), func(route network.Route) bool { return route.Prefix == prefix }) {
		f.evidence = append(f.evidence, cmp.Or(route.Line, route.String()))
	}
	switch kind {
	case "blackhole":
		f.message = fmt.Sprintf("a static route on %s discards what is sent to %s", d.Name, prefix)
	case "routing_loop":
		f.where = append(f.where, place{device: s.hops[0].next.device})
		f.message = fmt.Sprintf("a static route on %s sends %s to %s, from where it comes back", d.Name, prefix, s.hops[0].next.device.Name)
	default:
		f.message = fmt.Sprintf("a static route on %s sends %s the wrong way, to %s", d.Name, prefix, list(s.route.NextHops))
	}
	f.fix = func() []step {
		bad := only(d.statics(), func(route network.Route) bool {
			return route.Prefix == prefix && (kind == "blackhole" && route.Discard || kind != "blackhole" && !a.delivers(route, to))
		})
		var steps []step
		for _, route := range bad {
			steps = append(steps, d.remove(route))
		}
		hasAnother := slices.ContainsFunc(d.staticsFor(to.address), func(route network.Route) bool { return a.delivers(route, to) })
		if len(steps) == 0 {
			return []step{{device: d}}
		} else if hasAnother || a.learnsAnyway(d, prefix) {
			return steps
		}
		return append(steps, d.addStatic(prefix, a.toward(d, to)))
	}
	return f
}

// delivers reports whether a static route's next hop has a working way to a destination.
func (a *Analysis) delivers(route network.Route, to destination) bool {
	return slices.ContainsFunc(route.NextHops, func(next network.NextHop) bool {
		return slices.ContainsFunc(a.owners[next.Address], func(owner *port) bool {
			return a.walkTo(netip.Addr{}, to.address).visit(owner.device, owner).outcome() == network.Delivered
		})
	})
}
