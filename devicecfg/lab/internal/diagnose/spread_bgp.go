package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

func (s *spread) enterBGP(l *label) {
	d, process := l.device, l.device.BGP
	next := l.in(d, network.BGP, local)
	given := func(prefix netip.Prefix) values { return values{"as": text(process.AS), "prefix": prefix.String()} }
	if l.protocol == anyProtocol || slices.Contains(process.Networks, l.prefix) {
		s.offer(next, l)
		return
	}
	var idle []netip.Prefix
	for _, summary := range only(process.Networks, func(network netip.Prefix) bool { return network.Overlaps(l.prefix) }) {
		wider := next
		switch wider.prefix = summary; {
		case d.table[summary] != nil || process.AnnouncesAbsent:
			if summary.Contains(s.to.address) {
				s.offer(wider, l)
			}
		case summary.Bits() < l.prefix.Bits():
			s.offer(wider, l, fault{
				kind: "bgp_not_originated", where: atNodes(d), weight: 92 + 20*boolInt(s.wantedNetwork(l)), fix: fixedBy(d.do("static_discard", s.family, given(summary))),
				message: fmt.Sprintf("%s has the BGP network %s, but does not originate it, as it has no route of exactly that length", d.Name, summary),
			})
			fallthrough
		default:
			idle = append(idle, summary)
		}
	}
	for _, side := range only(d.peerings, func(side *peering) bool { return side.far != nil && side.family(s.family).OriginateDefault }) {
		s.send(&label{routeState: routeState{d, network.BGP, local, defaultPrefix(s.family)}, weight: l.weight, before: l}, side)
	}
	obstacles, configured := s.redistribute(l, process.Redistribute, "BGP")
	if configured {
		s.offer(next, l, obstacles...)
		return
	}
	redistribute := d.do("bgp_redistribute", s.family, values{"as": text(process.AS), "from": string(l.protocol), "process": d.processID(l.protocol)})
	f := fault{
		kind: "bgp_not_originated", where: atNodes(d), fix: fixedBy(d.do("bgp_network", s.family, given(l.prefix))), weight: 2 + 50*boolInt(s.to.session),
		message: fmt.Sprintf("%s does not originate %s in BGP", d.Name, l.prefix), evidence: []string{"its BGP networks are " + list(ofFamily(process.Networks, s.family))},
	}
	if len(idle) > 0 {
		f.evidence = append(f.evidence, fmt.Sprintf("it has no route to %s, so that is not announced", list(idle)))
	}
	switch origin := d.byName[l.scope]; {
	case l.protocol == network.Connected:
		runs := func(other *device) bool { return other.BGP != nil }
		redistributes := func(p *port) bool { return redistributesConnected(p.device.BGP.Redistribute) }
		if s.custom(origin, runs, redistributes) > 0 && len(process.Networks) == 0 {
			f.fix = fixedBy(redistribute)
		}
		f.where = atPorts(origin)
		f = s.weighOrigin(f, s.wantedNetwork(l), s.custom(origin, runs, func(p *port) bool { return redistributes(p) || p.device.mentions(p.addresses(s.family)[0].Masked()) }))
	case s.wantedNetwork(l):
		f.weight = 50
	case len(process.Networks) > 0 && l.protocol != network.Static:
		f.weight, f.deliberate = 105, true
	default:
		f = s.notRedistributed(l, "BGP", redistribute)
		f.weight = min(f.weight, 108)
	}
	s.offer(next, l, f)
}

func (d *device) processID(protocol network.Protocol) string {
	switch {
	case protocol == network.OSPFv2 && d.OSPF != nil:
		return d.OSPF.ID
	case protocol == network.OSPFv3 && d.OSPF6 != nil:
		return d.OSPF6.ID
	case protocol == network.ISIS && d.ISIS != nil:
		return d.ISIS.ID
	case protocol == network.BGP:
		return d.asText()
	}
	return ""
}

func (s *spread) wantedNetwork(l *label) bool {
	wanted := l.device.wanted
	return wanted != nil && wanted.BGP != nil && slices.Contains(wanted.BGP.Networks, l.prefix)
}

// announce passes a BGP route over each session, and over those that are missing.
func (s *spread) announce(l *label) {
	d := l.device
	if d.BGP == nil {
		return
	}
	peers := map[*device]bool{d: true}
	for _, side := range only(d.peerings, func(side *peering) bool { return side.far != nil }) {
		// A session that is down and has no cause yet is the one being explained.
		if peers[side.far.device] = true; side.state.Up || len(side.causes) > 0 {
			s.send(l, side)
		}
	}
	for _, other := range s.devices {
		switch {
		case other.island != d.island || peers[other]:
		case !other.whole && d.outsiders:
			s.offer(l.in(other, anyProtocol, ""), l, other.opacity()...)
		case other.missingBGP != nil && d.outsiders:
			s.offer(l.in(other, anyProtocol, ""), l, fault{known: other.missingBGP})
		case other.whole && other.BGP != nil && l.scope != fromInternal && l.scope != fromClient:
			s.withoutSession(l, other)
		}
	}
}

func (s *spread) withoutSession(l *label, other *device) {
	d := l.device
	link := first(d.adjacent, func(j adjacency) bool { return j.far.device == other && j.near.sharesSubnet(j.far, s.family) })
	own, theirs := d.loopback(s.family), other.loopback(s.family)
	next := l.in(other, network.BGP, fromInternal)
	f := fault{kind: "bgp_no_mesh", where: atNodes(d, other), key: other.Name, weight: 115, deliberate: true}
	if differentAS(d, other) || !own.IsValid() || !theirs.IsValid() {
		if link.near == nil {
			return
		}
		own, theirs = link.near.addresses(s.family)[0].Addr(), link.far.addresses(s.family)[0].Addr()
	}
	f.message = fmt.Sprintf("%s and %s are in AS %d, but have no BGP session and no route reflector between them", d.Name, other.Name, d.BGP.AS)
	if differentAS(d, other) {
		f.kind, f.weight, next.scope = "bgp_session_missing", 125, external
		f.message = fmt.Sprintf("%s and %s are linked and in different ASes, but have no BGP session", d.Name, other.Name)
	} else if d.isMeshed() && other.isMeshed() {
		f.weight, f.deliberate = 100, false
	}
	f.evidence = []string{fmt.Sprintf("%s does not learn %s", other.Name, l.prefix)}
	f.fix = newSession(d, other, own, theirs, []network.Family{s.family}).createBoth
	s.offer(next, l, f)
}

// isMeshed reports whether a router is part of what is meant as a full mesh: it has several internal peers, and none reflects.
func (d *device) isMeshed() bool {
	internal := only(d.peerings, func(side *peering) bool { return side.far != nil && side.internal() })
	return len(internal) > 1 && !d.reflects() && !slices.ContainsFunc(internal, func(side *peering) bool { return side.far.device.reflects() })
}

func (s *spread) send(l *label, out *peering) {
	in := out.far
	next := l.in(in.device, network.BGP, external)
	obstacles := known(out.causes)
	if out.assumed || in.assumed || out.hasCause("bgp_wrong_as") || out.hasCause("bgp_wrong_address") {
		// What the missing or wrong side should have said is not known, so it may do anything.
		next.scope = local
		s.offer(next, l, obstacles...)
		return
	}
	sending, receiving := out.family(s.family), in.family(s.family)
	for _, side := range []*peering{out, in} {
		if !side.family(s.family).Active {
			obstacles = append(obstacles, side.inactive(s.family))
		}
	}
	if l.prefix.Bits() > 0 || !sending.OriginateDefault {
		obstacles = append(obstacles, s.denials(out.device, l.prefix, "to "+in.device.Name, sending.Out...)...)
		if out.needsPolicy() && len(sending.Out) == 0 {
			obstacles = append(obstacles, out.policyRequired())
		}
	}
	obstacles = append(obstacles, s.denials(in.device, l.prefix, "from "+out.device.Name, receiving.In...)...)
	if in.needsPolicy() && len(receiving.In) == 0 {
		obstacles = append(obstacles, in.policyRequired())
	}
	if out.internal() {
		obstacles = append(obstacles, s.sendInside(l, &next, out)...)
	} else {
		next.path, next.nextHop = append(slices.Clip(l.path), out.device.BGP.AS), in.Address
	}
	if slices.Contains(l.path, in.device.BGP.AS) && !receiving.AllowOwnAS && !sending.OverrideAS {
		obstacles = append(obstacles, fault{
			kind: "bgp_as_loop", where: atNodes(in.device, out.device), key: in.Name, weight: 130 - 80*boolInt(in.wanted().AllowOwnAS), deliberate: true,
			message:  fmt.Sprintf("%s refuses routes from %s that have already passed its own AS %d", in, out, in.device.BGP.AS),
			evidence: []string{fmt.Sprintf("%s comes through the ASes %s", l.prefix, list(next.path))}, fix: fixedBy(in.do("allow_own_as", s.family, nil)),
		})
	}
	s.offer(next, l, obstacles...)
}

// sendInside applies the rules of internal sessions: reflection, and the next hop that is passed on unchanged.
func (s *spread) sendInside(l, next *label, out *peering) (obstacles []fault) {
	in := out.far
	if next.scope, next.path, next.entry, next.nextHop = fromInternal, l.path, l.entry, l.nextHop; in.family(s.family).Client {
		next.scope = fromClient
	}
	switch l.scope {
	case fromInternal:
		if !out.family(s.family).Client {
			obstacles = append(obstacles, s.notReflected(l, out))
		}
	case fromClient:
	default:
		if next.entry = out; l.scope != external || out.family(s.family).NextHopSelf {
			next.nextHop = in.Address
		}
	}
	if slices.ContainsFunc([]*peering{out, in}, func(side *peering) bool { return side.setsNextHop(s.family) }) || next.nextHop.Is4() != (s.family == network.IPv4) {
		next.nextHop = netip.Addr{}
	}
	// A default route does not resolve a next hop.
	if route := in.device.lookup(next.nextHop); !next.nextHop.IsValid() || next.nextHop == in.Address || route != nil && route.Prefix.Bits() > 0 || in.device.Owner(next.nextHop) != nil {
		return obstacles
	}
	return append(obstacles, s.unresolved(next)...)
}

func (s *peering) setsNextHop(family network.Family) bool {
	return slices.ContainsFunc(slices.Concat(s.family(family).In, s.family(family).Out), func(ref string) bool {
		policy := policies(s.device.Policies).find(ref)
		return policy != nil && slices.ContainsFunc(policy.Rules, func(rule network.PolicyRule) bool { return rule.SetsNextHop })
	})
}

func (s *spread) notReflected(l *label, out *peering) fault {
	d, source := out.device, cmp.Or(l.before.device, out.device)
	var steps []step
	for _, side := range only(d.peerings, func(side *peering) bool { return side.far != nil && !side.assumed && side.internal() }) {
		for _, family := range side.Families {
			if client := side.wanted().Client || !side.wanted().Address.IsValid() && !side.far.device.reflects(); !side.family(family).Client && (client || side == out && !d.reflects()) {
				steps = append(steps, side.do("client", family, nil))
			}
		}
	}
	if len(steps) == 0 {
		steps = []step{out.do("client", s.family, nil)}
	}
	return fault{
		kind: "bgp_no_mesh", where: atNodes(d, out.far.device, source), weight: 105 - 55*boolInt(out.wanted().Client), fix: fixedBy(steps...),
		message:  fmt.Sprintf("%s does not pass routes from one internal BGP peer to another, and they have no session of their own: it must reflect them, or the mesh be complete", d.Name),
		evidence: []string{fmt.Sprintf("%s learns %s from %s, and neither that nor %s is its client", d.Name, l.prefix, source.Name, out.far.device.Name)},
	}
}

// unresolved says why a router has no route to a BGP next hop.
func (s *spread) unresolved(l *label) []fault {
	if causes := s.causesOf(l.nextHop); len(causes) > 0 {
		return known(causes)
	}
	border := l.entry.device
	own := first(border.ports, func(p *port) bool { return p.covers(l.nextHop) })
	announced := own != nil && (own.Loopback || own.runsIGP(s.family) || slices.ContainsFunc(igps, func(g igp) bool { return g.runsOn(border.Node) && redistributesConnected(g.redistributions(border)) }))
	if announced && !s.to.session {
		if way := s.spreadOf(destination{port: own, address: l.nextHop, session: true}).lightest(l.device, 0); way != nil {
			return way.faults()
		}
	}
	var steps []step
	for _, side := range only(border.peerings, func(side *peering) bool { return side.far != nil && !side.assumed && side.internal() }) {
		for _, family := range only(side.Families, func(family network.Family) bool { return !side.family(family).NextHopSelf }) {
			steps = append(steps, side.do("next_hop_self", family, nil))
		}
	}
	return []fault{{
		kind: "bgp_next_hop_unresolved", where: atNodes(border, l.device), weight: 60, fix: fixedBy(steps...),
		message:  fmt.Sprintf("%s passes on external routes with the next hop %s, to which %s has no route", border.Name, l.nextHop, l.device.Name),
		evidence: []string{fmt.Sprintf("%s does not make itself the next hop for %s, so %s cannot use %s", border.Name, l.entry.Name, l.device.Name, l.prefix)},
	}}
}
