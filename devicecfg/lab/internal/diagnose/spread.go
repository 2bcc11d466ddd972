package diagnose

import (
	"cmp"
	"container/heap"
	"fmt"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// spread is the ways by which a route to one address could travel from its origin to every router: into a protocol,
// over adjacencies and sessions, through policies and redistribution. Each step may have obstacles. A cause that has
// been reported weighs 1, and anything else about 100, less for what is usually a mistake and more for what is often
// meant. The lightest way to a router that lacks the route therefore names the fewest and likeliest new causes.
type spread struct {
	*Analysis
	to      destination
	family  network.Family
	subnet  netip.Prefix
	best    map[routeState]*label
	at      map[*device][]*label
	pending labels
}

// anyProtocol is the state of a route on a node whose settings are not known, or are already known to be wrong.
const anyProtocol network.Protocol = "any"

// The scopes of a route, besides an OSPF area.
const (
	anyScope     = "any"
	external     = "external"
	local        = "local"
	fromClient   = "client"
	fromInternal = "internal"
)

// unexplained is the weight of a route that is missing though nothing is in its way. It is light, so that a network
// that is still converging is not told to announce the route in some other way as well, unless the model of the way is doubtful.
const (
	unexplained = 85
	doubtful    = 140
)

func (l *label) doubtful() bool {
	// Not every platform redistributes a connected network as a route of the protocol that runs on it.
	twiceAtOrigin := l.before != nil && l.before.before != nil && l.before.before.protocol == network.Connected &&
		l.device == l.before.before.device && l.protocol != l.before.protocol
	return l.prefix.Bits() == 0 || twiceAtOrigin || l.before != nil && l.before.doubtful()
}

type routeState struct {
	device   *device
	protocol network.Protocol
	scope    string
	prefix   netip.Prefix
}

type label struct {
	routeState
	weight    int
	before    *label
	obstacles []fault
	// entry is the first internal session that a BGP route crossed in this AS, and nextHop the one that it carries.
	entry   *peering
	nextHop netip.Addr
	path    []uint32
}

type labels []*label

func (l labels) Len() int           { return len(l) }
func (l labels) Less(i, j int) bool { return l[i].weight < l[j].weight }
func (l labels) Swap(i, j int)      { l[i], l[j] = l[j], l[i] }
func (l *labels) Push(item any)     { *l = append(*l, item.(*label)) }
func (l *labels) Pop() (last any) {
	last, *l = (*l)[len(*l)-1], (*l)[:len(*l)-1]
	return last
}

func (l *label) faults() (faults []fault) {
	if l == nil {
		return nil
	}
	return append(l.before.faults(), l.obstacles...)
}

func (a *Analysis) weigh(f fault) int {
	if f.known != nil || f.unknowable {
		return 1
	}
	switch c := a.byID[f.id()]; {
	case f.kind == "route_missing":
	case c.has(f):
		return 1
	case c != nil:
		return f.weight - 10
	}
	return f.weight
}

func (a *Analysis) spreadOf(to destination) *spread {
	if s := a.spreads[to]; s != nil {
		return s
	}
	s := &spread{Analysis: a, to: to, family: network.FamilyOf(to.address), subnet: to.subnet(), best: map[routeState]*label{}, at: map[*device][]*label{}}
	a.spreads[to] = s
	s.start()
	for len(s.pending) > 0 {
		if l := heap.Pop(&s.pending).(*label); s.best[l.routeState] == l {
			s.at[l.device] = append(s.at[l.device], l)
			s.advance(l)
		}
	}
	return s
}

// lightest returns the lightest way for a router to get a route longer than some length, with the policy that installs it.
func (s *spread) lightest(d *device, longerThan int) (best *label) {
	for _, l := range s.at[d] {
		if l.prefix.Bits() <= longerThan {
			continue
		}
		final := &label{routeState: l.routeState, weight: l.weight, before: l}
		for _, install := range d.Installs {
			if (install.From == l.protocol || install.From == "any") && cmp.Or(install.Family, s.family) == s.family {
				final.obstacles = append(final.obstacles, s.denials(d, l.prefix, "on its way into the forwarding table", install.Policy)...)
			}
		}
		if len(final.obstacles) == 0 && l.weight == 0 {
			final.obstacles = []fault{s.missing(final)}
		}
		for _, f := range final.obstacles {
			final.weight += s.weigh(f)
		}
		if best == nil || final.weight < best.weight {
			best = final
		}
	}
	return best
}

func (s *spread) denials(d *device, prefix netip.Prefix, where string, refs ...string) (faults []fault) {
	for _, ref := range refs {
		if f, denied := s.denial(d, ref, subject{prefix: prefix}, fmt.Sprintf("%s %s", prefix, where)); denied {
			faults = append(faults, f)
		}
	}
	return faults
}

func (s *spread) missing(l *label) fault {
	if slices.Contains(l.device.OtherProtocols, l.protocol) {
		return fault{
			kind: "route_missing", where: atNodes(l.device, l.before.device), weight: unexplained, deliberate: true,
			message: fmt.Sprintf("%s does not learn %s from %s by %s, whose settings are not judged", l.device.Name, l.prefix, l.before.device.Name, l.protocol),
		}
	}
	return fault{
		kind: "route_missing", where: atNodes(l.device), weight: max(unexplained, doubtful*boolInt(l.doubtful())),
		// Nothing keeps a route from the other routers of its own area, so there it must arrive.
		deliberate: l.protocol == network.BGP || l.protocol == network.ISIS && processLevel(l.device.Node) != "2" || l.scope == external || l.crossedAreas(),
		message:    fmt.Sprintf("%s has no route to %s, though nothing keeps it from coming by %s; the network may still be converging", l.device.Name, l.prefix, l.protocol),
	}
}

func (l *label) crossedAreas() bool {
	return l.before != nil && l.before.protocol == l.protocol && (l.before.scope != l.scope || l.before.crossedAreas())
}

// offer records a way for the route to get to a state.
func (s *spread) offer(next label, from *label, obstacles ...fault) {
	next.before, next.obstacles, next.weight = from, obstacles, 0
	if from != nil {
		next.weight = from.weight
	}
	if from != nil && from.device != next.device && next.weight == 0 && next.device.read {
		// The tables show what really happened: a route that is there was not denied, and one that is not was.
		route := next.device.lookup(s.to.address)
		switch holds := route != nil && route.Prefix.Bits() >= next.prefix.Bits(); {
		case holds:
			next.obstacles = only(obstacles, func(f fault) bool { return !f.unsure })
		case len(obstacles) == 0 && len(next.device.Installs) == 0:
			next.obstacles = []fault{s.missing(&next)}
		}
	}
	for _, f := range next.obstacles {
		next.weight += s.weigh(f)
	}
	if best := s.best[next.routeState]; best == nil || next.weight < best.weight {
		s.best[next.routeState] = &next
		heap.Push(&s.pending, &next)
	}
}

func (l *label) in(d *device, protocol network.Protocol, scope string) label {
	return label{routeState: routeState{d, protocol, scope, l.prefix}}
}

// origins returns the routers' ports on the destination's subnet.
func (s *spread) origins() []*port {
	p := s.to.port
	ports := append(append([]*port{p}, p.mates()...), p.partners...)
	return only(ports, func(origin *port) bool {
		return origin.opaque && origin.device.Role != network.Outside || origin.device.router && (origin.covers(s.to.address) || len(origin.causes) > 0)
	})
}

func (s *spread) start() {
	for _, origin := range s.origins() {
		seed := label{routeState: routeState{origin.device, network.Connected, origin.Name, s.subnet}}
		if !origin.device.whole || origin.misplaced() || origin.misaddressed(s.family) {
			seed.protocol = anyProtocol
		} else if own := first(origin.Addresses, func(own netip.Prefix) bool { return own.Contains(s.to.address) }); own.IsValid() {
			seed.prefix = own.Masked()
		}
		causes := only(origin.allCauses(), func(c *cause) bool { return c.kind() != "mtu_mismatch" })
		if carrier := origin.physical(); carrier.cabled() && carrier.Down {
			causes = appendOnce(slices.Clone(causes), carrier.cable.allCauses()...)
		}
		s.offer(seed, nil, append(known(causes), origin.device.opacity()...)...)
	}
	// Summaries, and the routes of protocols that the model lacks, start where they are found.
	for _, d := range only(s.devices, func(d *device) bool { return d.router && d.whole }) {
		route := d.lookup(s.to.address)
		if route == nil || route.Protocol == network.Connected {
			continue
		}
		seed := label{routeState: routeState{d, route.Protocol, anyScope, route.Prefix}}
		switch route.Protocol {
		case network.BGP, network.OSPFv2, network.OSPFv3, network.ISIS:
			if route.Prefix != s.subnet && route.Prefix.Bits() > 0 && route.Discard {
				s.offer(seed, nil)
			}
		default:
			if s.walkTo(netip.Addr{}, s.to.address).visit(d, nil).delivered {
				s.offer(seed, nil)
			}
		}
	}
}

// opacity is the obstacle of passing a node that was not read.
func (d *device) opacity() []fault {
	switch {
	case d.down != nil:
		return known([]*cause{d.down})
	case !d.whole:
		return []fault{{unknowable: true}}
	}
	return nil
}

func (s *spread) advance(l *label) {
	d := l.device
	if !d.whole {
		s.leaveUnread(l)
		return
	}
	for _, j := range d.adjacent {
		if j.far.device.whole {
			s.statically(l, j)
		} else if l.protocol != network.BGP && (l.protocol != network.Connected || !d.dynamic()) {
			s.offer(l.in(j.far.device, anyProtocol, ""), l, j.far.device.opacity()...)
		}
	}
	for _, g := range only(igps, func(g igp) bool { return g.family == s.family }) {
		switch {
		case l.protocol == g.protocol:
			s.flood(g, l)
		case g.runsOn(d.Node):
			s.enterIGP(g, l)
		}
	}
	for _, protocol := range d.OtherProtocols {
		s.byOtherProtocol(l, protocol)
	}
	switch {
	case l.protocol == network.BGP:
		s.announce(l)
	case d.BGP != nil:
		s.enterBGP(l)
	case d.missingBGP != nil:
		s.toOutsiders(l, known([]*cause{d.missingBGP}))
	}
}

// byOtherProtocol takes a protocol that the model lacks to carry any route over any link between two routers that run it.
func (s *spread) byOtherProtocol(l *label, protocol network.Protocol) {
	for _, j := range only(l.device.adjacent, func(j adjacency) bool { return slices.Contains(j.far.device.OtherProtocols, protocol) }) {
		s.offer(l.in(j.far.device, protocol, ""), l, known(j.near.causesTo(j.far))...)
	}
}

// leaveUnread lets a node that was not read do anything that its neighbours are set up for.
func (s *spread) leaveUnread(l *label) {
	for _, j := range l.device.adjacent {
		far := j.far.device
		if !far.whole {
			s.offer(l.in(far, anyProtocol, ""), l, far.opacity()...)
			continue
		}
		for _, g := range only(igps, func(g igp) bool { return g.family == s.family && g.active(j.far) }) {
			s.offer(l.in(far, g.protocol, anyScope), l)
		}
		if slices.ContainsFunc(far.staticsFor(s.to.address), func(route network.Route) bool { return leavesBy(route, j.far) }) {
			s.offer(l.in(far, network.Static, ""), l)
		}
	}
	s.toOutsiders(l, nil)
}

func (s *spread) toOutsiders(l *label, obstacles []fault) {
	for _, d := range only(s.devices, func(d *device) bool { return d.outsiders && d.island == l.device.island }) {
		s.offer(l.in(d, network.BGP, external), l, obstacles...)
	}
}

// redistribute returns the obstacles to a route's passing into a process that has these redistributions.
func (s *spread) redistribute(l *label, all []network.Redistribution, into string) (obstacles []fault, configured bool) {
	at := slices.IndexFunc(all, func(r network.Redistribution) bool {
		return r.From == l.protocol && cmp.Or(r.Family, s.family) == s.family
	})
	if at < 0 {
		return nil, false
	}
	return s.denials(l.device, l.prefix, "on its way into "+into, all[at].Policy), true
}

func (s *spread) notRedistributed(l *label, into string, fix step) fault {
	f := fault{
		kind: "not_redistributed", where: atNodes(l.device), key: string(l.protocol) + into, weight: 120, deliberate: true, fix: fixedBy(fix),
		message:  fmt.Sprintf("%s does not redistribute its %s routes into %s", l.device.Name, l.protocol, into),
		evidence: []string{fmt.Sprintf("so %s goes no further", l.prefix)},
	}
	if l.protocol == network.Static && l.prefix.Bits() > 0 {
		f.weight = 95
	}
	return f
}

// custom is how many more of the other routers announce such a port in one way than do not.
func (s *spread) custom(origin *port, runs func(*device) bool, announces func(*port) bool) (lead int) {
	for _, d := range only(s.devices, func(d *device) bool { return d != origin.device && d.whole && runs(d) }) {
		alike := only(d.ports, func(p *port) bool {
			return len(p.addresses(s.family)) > 0 && p.Loopback == origin.Loopback && (p.Loopback || p.segment != nil && p.segment.hasHost())
		})
		if len(alike) > 0 {
			lead += 2*boolInt(slices.ContainsFunc(alike, announces)) - 1
		}
	}
	return lead
}

// weighOrigin makes a way of announcing a port lighter if the lab file has it, or the lab's other routers use it.
func (s *spread) weighOrigin(f fault, wanted bool, custom int) fault {
	f.weight += 100 - 5*cmp.Compare(custom, 0) - 50*boolInt(wanted)
	f.deliberate = !wanted && (!s.to.unusual || custom < 2)
	return f
}

func (s *spread) enterIGP(g igp, l *label) {
	d := l.device
	if l.protocol == anyProtocol {
		s.offer(l.in(d, g.protocol, anyScope), l)
		return
	}
	outside := l.in(d, g.protocol, external)
	obstacles, configured := s.redistribute(l, g.redistributions(d), g.name)
	if !configured {
		obstacles = []fault{s.notRedistributed(l, g.name, g.do(d, nil, "redistribute", values{"from": string(l.protocol), "as": d.asText(), "from_process": d.processID(l.protocol)}))}
	}
	if origin := d.byName[l.scope]; l.protocol == network.Connected {
		runs := func(other *device) bool { return g.runsOn(other.Node) }
		inside := l.in(d, g.protocol, cmp.Or(g.on(origin.Interface).Area, anyScope))
		if g.enabled(origin.Interface) {
			s.offer(inside, l)
			return
		}
		s.offer(inside, l, s.weighOrigin(fault{
			kind: g.kind + "_not_enabled", where: atPorts(origin), message: fmt.Sprintf("%s is not enabled on %s, so %s is not announced", g.name, origin, l.prefix),
			evidence: []string{origin.describe()}, fix: func() []step { return g.enable(origin, nil) },
		}, g.enabled(origin.wanted), s.custom(origin, runs, func(p *port) bool { return g.enabled(p.Interface) })))
		if !configured {
			obstacles[0].weight = 2
			obstacles[0] = s.weighOrigin(obstacles[0], false, s.custom(origin, runs, func(p *port) bool { return redistributesConnected(g.redistributions(p.device)) }))
		}
	}
	s.offer(outside, l, obstacles...)

	// A router that has the route can also draw traffic to itself with a default.
	outside.prefix = defaultPrefix(s.family)
	if g.originatesDefault(d.Node) {
		s.offer(outside, l)
	} else if wanted := g.originatesDefault(d.wanted); wanted || l.protocol != network.Connected && d.table[outside.prefix] != nil {
		s.offer(outside, l, fault{
			kind: "not_redistributed", where: atNodes(d), key: "default " + g.name, weight: 110 - 60*boolInt(wanted), deliberate: !wanted,
			message: fmt.Sprintf("%s does not announce a default route in %s", d.Name, g.name), evidence: []string{fmt.Sprintf("it has a way to %s, which the routers behind it lack", l.prefix)},
			fix: fixedBy(g.do(d, nil, "originate_default", values{"always": map[bool]string{true: "always"}[d.table[outside.prefix] == nil]})),
		})
	}
}

func redistributesConnected(all []network.Redistribution) bool {
	return slices.ContainsFunc(all, func(r network.Redistribution) bool { return r.From == network.Connected })
}

func (d *device) asText() string {
	if d.BGP == nil {
		return ""
	}
	return text(d.BGP.AS)
}

// flood passes a route to the neighbours in an interior protocol, and between an OSPF router's areas.
func (s *spread) flood(g igp, l *label) {
	for _, j := range only(l.device.adjacent, func(j adjacency) bool { return j.far.device.whole }) {
		next, obstacles := l.in(j.far.device, g.protocol, l.scope), known(g.causesOn(j))
		area := cmp.Or(g.on(j.near.Interface).Area, g.on(j.far.Interface).Area)
		switch {
		case !g.comparable(j):
			if len(obstacles) == 0 || !g.runsOn(j.far.device.Node) {
				continue
			}
		case len(obstacles) == 0 && !g.isISIS() && area != "" && l.scope != external && l.scope != anyScope && l.scope != area:
			continue
		}
		for _, end := range []adjacency{j, {j.far, j.near}} {
			if g.comparable(j) && !g.active(end.near) {
				obstacles = append(obstacles, g.inactivity(end.near, end.far))
			}
		}
		switch {
		case l.scope == external && g.area(l.device.Node, area).Type == "stub":
			next.prefix = defaultPrefix(s.family)
		case l.scope == external || g.isISIS():
		case len(obstacles) > 0:
			next.scope = anyScope
		default:
			next.scope = area
		}
		s.offer(next, l, obstacles...)
	}
	if !g.isISIS() && l.scope != external && l.scope != anyScope {
		s.crossAreas(g, l)
	}
}

func (s *spread) crossAreas(g igp, l *label) {
	d, areas := l.device, g.areasOf(l.device)
	from := g.area(d.Node, l.scope)
	for _, id := range only(areas, func(id string) bool { return id != l.scope }) {
		obstacles := append(s.denials(d, l.prefix, "out of area "+l.scope, from.Export...), s.denials(d, l.prefix, "into area "+id, g.area(d.Node, id).Import...)...)
		if hidden := first(from.Hidden, func(r network.Route) bool { return r.Prefix.Contains(s.to.address) }); hidden.Line != "" {
			obstacles = append(obstacles, fault{
				kind: "policy_denies", where: atNodes(d), key: hidden.Line, weight: 90, deliberate: true, evidence: []string{hidden.Line},
				message: fmt.Sprintf("%s keeps %s inside area %s", d.Name, hidden.Prefix, l.scope), fix: fixedBy(g.do(d, nil, "remove", values{"line": hidden.Line})),
			})
		}
		if !slices.Contains(areas, backbone) && !slices.ContainsFunc(g.process(d.Node).Areas, func(area network.OSPFArea) bool { return area.VirtualLink }) {
			obstacles = append(obstacles, g.noBackbone(d, areas))
		}
		s.offer(l.in(d, g.protocol, id), l, obstacles...)
	}
}

// noBackbone can be mended by one line where a port that faces no router is alone in its area.
func (g igp) noBackbone(d *device, areas []string) fault {
	f := fault{
		kind: "ospf_no_backbone", where: atNodes(d), key: g.name, weight: 80,
		message: fmt.Sprintf("%s is in the %s areas %s but not in the backbone, so no route passes between them", d.Name, g.name, list(areas)),
	}
	var linked []string
	for _, j := range only(d.adjacent, func(j adjacency) bool { return g.active(j.near) && g.active(j.far) }) {
		linked = appendOnce(linked, g.on(j.near.Interface).Area)
	}
	var steps []step
	for _, p := range only(d.ports, func(p *port) bool { return g.enabled(p.Interface) }) {
		if f.evidence = append(f.evidence, g.describe(p)); len(linked) == 1 && g.on(p.Interface).Area != linked[0] {
			f.kind, f.where, steps = "ospf_area_mismatch", append(f.where, place{d, p}), append(steps, g.moveToArea(p, linked[0])...)
		}
	}
	f.fix = fixedBy(steps...)
	return f
}
