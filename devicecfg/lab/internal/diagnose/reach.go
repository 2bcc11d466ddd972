package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// destination is an address that should be reachable, and the port that has it or is on its subnet.
type destination struct {
	port    *port
	address netip.Addr
	// session is set for what a BGP session needs, and that BGP is therefore unlikely to carry.
	session bool
	// unusual is set for the loopback of a router that announces none.
	unusual bool
}

func (to destination) subnet() netip.Prefix {
	covering := func(p *port) netip.Prefix {
		return first(p.intended(), func(own netip.Prefix) bool { return own.Contains(to.address) }).Masked()
	}
	for _, p := range append(to.port.mates(), to.port.partners...) {
		if to.port.device.host && p.device.router && covering(p).IsValid() {
			return covering(p)
		}
	}
	return cmp.Or(covering(to.port), netip.PrefixFrom(to.address, to.address.BitLen()))
}

func (to destination) String() string {
	if to.port.device.host && to.address.Is4() {
		return to.port.device.Name
	}
	return fmt.Sprintf("%s (%s)", to.port.device.Name, to.address)
}

// destinations returns the hosts' addresses, and then those that routers have on loopbacks and on networks with no other router.
func (a *Analysis) destinations() (all []destination) {
	for _, family := range families {
		all = append(all, a.hosts(family)...)
	}
	for _, d := range only(a.devices, func(d *device) bool { return d.router && d.whole }) {
		for _, p := range only(d.ports, func(p *port) bool {
			return p.VRF == "" && !p.Absent && (p.Loopback || p.segment != nil && len(p.mates()) == 0 && !p.Down)
		}) {
			for _, address := range only(p.Addresses, func(own netip.Prefix) bool { return !p.misaddressed(network.FamilyOf(own.Addr())) }) {
				all = append(all, destination{port: p, address: address.Addr()})
			}
		}
	}
	return all
}

// hosts returns the address by which each host is reached.
func (a *Analysis) hosts(family network.Family) (hosts []destination) {
	for _, d := range only(a.devices, func(d *device) bool { return d.host }) {
		ports := only(d.ports, func(p *port) bool {
			return p.segment != nil && len(p.addresses(family)) > 0 && (p.physical().cabled() || len(p.causes) > 0)
		})
		if len(ports) > 0 {
			p := cmp.Or(first(ports, func(p *port) bool { return p.covers(d.gateway(family)) }), ports[0])
			hosts = append(hosts, destination{port: p, address: p.addresses(family)[0].Addr()})
		}
	}
	return hosts
}

// network returns the island of routers that a host sends through, or nil if it keeps to its own segment.
func (to destination) network() *device {
	d, routers := to.port.device, to.port.routers()
	hasWayOut := len(to.port.causes) > 0 || d.table[defaultPrefix(network.FamilyOf(to.address))] != nil
	if len(routers) == 0 || d.host && !hasWayOut {
		return nil
	}
	return routers[0].island
}

func shouldReach(from, to destination) bool {
	island := from.network()
	return from.port.device != to.port.device && (island != nil && island == to.network() ||
		from.port.covers(to.address) && (from.port.segment == to.port.segment || slices.Contains(from.port.partners, to.port)))
}

// checkReachability expects every host to reach every other that routers connect it to, and every router to reach
// what the lab file says it does. What routers announce besides is traced too, but may be filtered on purpose.
func (a *Analysis) checkReachability() {
	for _, family := range families {
		hosts := a.hosts(family)
		for _, to := range hosts {
			for _, from := range only(hosts, func(from destination) bool { return shouldReach(from, to) }) {
				a.checkPair(from, to)
			}
		}
	}
	for _, to := range a.destinations() {
		owner, island := to.port.device, to.network()
		announced := owner.host || a.announces(to)
		to.unusual = !announced && to.port.Loopback && !slices.ContainsFunc(owner.ports, func(p *port) bool {
			return p.Loopback && slices.ContainsFunc(p.addresses(network.FamilyOf(to.address)), func(own netip.Prefix) bool { return a.announces(destination{port: p, address: own.Addr()}) })
		})
		inFile := to.port.wanted != nil && (owner.host || to.port.Loopback) && slices.ContainsFunc(to.port.wanted.Addresses, func(own netip.Prefix) bool { return own.Addr() == to.address })
		for _, d := range only(a.devices, func(d *device) bool {
			return d.router && d != owner && d.island == island && !to.port.misaddressed(network.FamilyOf(to.address))
		}) {
			must := inFile && a.Reaches != nil && a.Reaches(d.Name, owner.Name)
			if must || announced || to.unusual || d.table[to.subnet()] != nil {
				a.expect(a.walkTo(netip.Addr{}, to.address), d, to, must, fmt.Sprintf("%s cannot reach %s", d.Name, to))
			}
		}
	}
}

// announces reports whether a router is set to put one of its own subnets into some protocol.
func (a *Analysis) announces(to destination) bool {
	d, family := to.port.device, network.FamilyOf(to.address)
	return to.port.runsIGP(family) ||
		slices.ContainsFunc(igps, func(g igp) bool {
			return g.family == family && g.runsOn(d.Node) && redistributesConnected(g.redistributions(d))
		}) ||
		d.BGP != nil && (redistributesConnected(d.BGP.Redistribute) || slices.ContainsFunc(d.BGP.Networks, func(prefix netip.Prefix) bool { return prefix.Contains(to.address) }))
}

func (a *Analysis) checkPair(from, to destination) {
	w, before := a.walkTo(from.address, to.address), len(a.causes)
	start := w.visit(from.port.device, nil)
	a.expect(w, from.port.device, to, true, fmt.Sprintf("%s cannot reach %s", from.port.device.Name, to))
	if start.outcome() == network.Dropped {
		for _, c := range a.causes[before:] {
			c.witness = &Ping{From: from.port.device.Name, To: to.address, against: c}
		}
	}
	// What is wrong with the host must not hide what is wrong further on.
	if len(start.hops) == 0 && !start.delivered && !to.port.misaddressed(network.FamilyOf(to.address)) {
		for _, router := range only(from.port.routers(), func(d *device) bool { return d.island == to.network() }) {
			a.expect(w, router, to, true, "")
		}
	}
}

// expect explains each way in which a packet fails to get from a node to a destination, and returns the causes.
// Unless it must arrive, a failure that may be on purpose is let be.
func (a *Analysis) expect(w *walk, from *device, to destination, must bool, symptom string) (all []*cause) {
	a.traced++
	start := w.visit(from, nil)
	for _, e := range slices.Concat(start.endings, start.beyond) {
		if e.causes == nil {
			faults := a.blame(start, e, to)
			if slices.ContainsFunc(faults, func(f fault) bool {
				return f.unknowable || !must && f.deliberate && a.weigh(f) > 1
			}) {
				continue
			}
			for _, f := range faults {
				e.causes = appendOnce(e.causes, a.report(f))
			}
		}
		all = appendOnce(all, e.causes...)
	}
	for _, c := range all {
		if symptom != "" && (must || len(c.symptoms) < 3) {
			c.explains("%s", symptom)
		}
	}
	return all
}

// blame returns the likeliest reasons for one ending.
func (a *Analysis) blame(start *stage, e *ending, to destination) []fault {
	d, family := e.stage.device, network.FamilyOf(to.address)
	trail := start.trail(e)
	switch {
	case e.failure == unknown:
		return nil
	case e.failure == faulted:
		return e.faults
	case e.failure == notForwarded && d.router:
		return []fault{d.notForwarding(family)}
	case e.failure == noNeighbor && len(a.causesOf(e.next)) > 0:
		return known(a.causesOf(e.next))
	}
	// A host that is set wrongly sends its packets astray, and so does any router to a host's wrong address.
	for _, s := range trail {
		if causes := s.device.hostCauses(family); len(causes) > 0 && (s == e.stage || e.failure == notForwarded) {
			return known(causes)
		}
	}
	if to.port.misaddressed(family) {
		return known(to.port.causes)
	}
	if e.failure == discarded && e.stage.route.Protocol == network.Static && e.stage.route.Prefix.Bits() >= to.subnet().Bits() {
		return []fault{a.misrouting("blackhole", e.stage, to)}
	}
	best, weight := a.suspectRoutes(e, trail, to)
	for _, s := range trail {
		length := -1
		if s.route != nil {
			length = s.route.Prefix.Bits()
		}
		if s.device.router && length < to.subnet().Bits() {
			if way := a.spreadOf(to).lightest(s.device, length); way != nil && way.weight < weight {
				best, weight = way.faults(), way.weight
			}
		}
	}
	return best
}

func (d *device) hostCauses(family network.Family) (causes []*cause) {
	for _, p := range only(d.ports, func(*port) bool { return d.host }) {
		causes = append(causes, only(p.causes, func(c *cause) bool {
			return c.kind() != "mtu_mismatch" && (c.blocking() || len(p.addresses(family)) > 0)
		})...)
	}
	return causes
}

// suspectRoutes returns the route on a failed packet's trail that is likeliest to be wrong, and its weight.
func (a *Analysis) suspectRoutes(e *ending, trail []*stage, to destination) (best []fault, weight int) {
	last := e.stage
	best, weight = []fault{{
		kind: "route_missing", where: atNodes(last.device), weight: doubtful, deliberate: true,
		message: fmt.Sprintf("a packet for %s ends at %s: %s", to, last.device.Name, e.text),
	}}, 1000
	consider := func(f fault) {
		if a.weigh(f) < weight {
			best, weight = []fault{f}, a.weigh(f)
		}
	}
	switch {
	case e.failure == discarded && last.route.Protocol == network.Static:
		f := a.misrouting("blackhole", last, to)
		// One that is announced, or has real routes inside it, is a summary: what is wrong is that a route is missing.
		if last.device.mentions(last.route.Prefix) || slices.ContainsFunc(last.device.Routes, func(r network.Route) bool { return !r.Discard && last.route.Prefix.Contains(r.Prefix.Addr()) }) {
			f.weight = 145
		}
		consider(f)
	case e.failure == noNeighbor && last.route.Protocol == network.Connected && !slices.Contains(to.port.routers(), last.device):
		if p := last.device.byName[last.route.NextHops[0].Interface]; p != nil {
			old := first(p.Addresses, func(own netip.Prefix) bool { return own.Contains(to.address) })
			consider(fault{
				kind: "duplicate_address", where: atPorts(p, to.port), key: p.Name, weight: 90, subnets: []netip.Prefix{old}, evidence: []string{p.describe(), to.port.describe()},
				message: fmt.Sprintf("%s is in %s, which overlaps the subnet of %s on another segment", p, old.Masked(), to.port),
			})
		}
	}
	distances := a.distancesTo(to.port)
	for _, s := range trail {
		if s.route == nil || s.route.Protocol != network.Static || s.route.Discard || !s.device.router {
			continue
		}
		kind, astray := "wrong_route", len(s.hops) == 0 || slices.ContainsFunc(s.hops, func(h hop) bool { return !h.next.device.router || distances[h.next.device] >= distances[s.device] })
		if e.failure == looped && len(s.hops) > 0 && slices.ContainsFunc(s.hops, func(h hop) bool { return slices.Contains(h.next.all(true), s) }) {
			kind = "routing_loop"
		}
		f := a.misrouting(kind, s, to)
		// A default leads away from most places, and is right all the same.
		if !astray || s.route.Prefix.Bits() == 0 && len(s.device.adjacent) == 1 {
			f.weight = 160
		}
		consider(f)
	}
	return best, weight
}
