package diagnose

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// walk follows packets to one address through the forwarding tables, from any node.
type walk struct {
	analysis       *Analysis
	source, target netip.Addr
	protocol       string
	stages         map[stageKey]*stage
	stack          []*stage
}

type stageKey struct {
	device *device
	// in matters only to filters, and transit only to a node that does not forward.
	in      *port
	transit bool
}

// stage is what becomes of the packet at one node, and from there on.
type stage struct {
	device *device
	route  *network.Route
	hops   []hop
	// arrived is set at the node that has the address, and delivered if some branch from here gets there.
	arrived, delivered bool
	// endings are where branches fail. beyond are where they would fail next, were a broken link mended.
	endings, beyond []*ending
	// losses are the causes on the way that lose some packets.
	losses []*cause
}

type hop struct {
	out, in *port
	next    *stage
	broken  bool
}

type failure int

const (
	noRoute failure = iota
	discarded
	looped
	notForwarded
	noNeighbor
	// faulted means that the ending has its faults already: a broken link, a stopped node or a filter.
	faulted
	unknown
)

type ending struct {
	failure failure
	stage   *stage
	text    string
	// next is the address that nobody answers for.
	next   netip.Addr
	faults []fault
	// causes are set once it is explained.
	causes []*cause
}

func (a *Analysis) newWalk(source, target netip.Addr, protocol string) *walk {
	return &walk{analysis: a, source: source, target: target, protocol: protocol, stages: map[stageKey]*stage{}}
}

// walkTo returns the walk of a ping. Without a source, no filter applies.
func (a *Analysis) walkTo(source, target netip.Addr) *walk {
	if !a.filtered {
		source = netip.Addr{}
	}
	key := [2]netip.Addr{source, target}
	if a.walks[key] == nil {
		a.walks[key] = a.newWalk(source, target, "icmp")
	}
	return a.walks[key]
}

func (s *stage) end(how failure, format string, values ...any) *ending {
	e := &ending{failure: how, stage: s, text: fmt.Sprintf(format, values...)}
	s.endings = append(s.endings, e)
	return e
}

func (s *stage) outcome() network.Outcome {
	fails := slices.ContainsFunc(s.endings, func(e *ending) bool { return e.failure != unknown })
	switch {
	case s.delivered && (fails || len(s.losses) > 0):
		return network.Partly
	case slices.ContainsFunc(s.endings, func(e *ending) bool { return e.failure == unknown }):
		return network.Unknown
	case s.delivered:
		return network.Delivered
	}
	return network.Dropped
}

// visit returns the stage of a packet that comes in by a port, or that the node sends itself if in is nil.
func (w *walk) visit(d *device, in *port) *stage {
	key := stageKey{device: d, transit: in != nil && !d.forwards(w.target)}
	if w.source.IsValid() && w.analysis.filtered {
		key.in = in
	}
	if s := w.stages[key]; s != nil {
		return s
	}
	s := &stage{device: d}
	w.stages[key], w.stack = s, append(w.stack, s)
	defer func() { w.stack = w.stack[:len(w.stack)-1] }()

	own := first(d.ports, func(p *port) bool { return p.has(w.target) && p.VRF == "" && !p.Absent })
	switch {
	case d.down != nil:
		s.end(faulted, "it does not run").faults = known([]*cause{d.down})
	case d.Role == network.Outside:
		s.end(unknown, "it leaves the lab")
	case !d.read:
		s.end(unknown, "it was not read")
	case in != nil && in.VRF != "":
		s.end(unknown, "it enters the VRF %s", in.VRF)
	case in != nil && w.filters(s, in.FilterIn, in, nil):
	case own != nil && own.Loopback && own.Shutdown:
		s.end(faulted, "%s is shut down", own.Name).faults = known(own.causes)
	case own != nil:
		s.arrived = !w.filters(s, d.FilterInput, in, nil)
		s.delivered = s.arrived
	case key.transit:
		// Where the packet would go from here may show a second fault.
		if d.router {
			w.route(s, in)
		}
		s.beyond, s.endings, s.losses, s.delivered = appendOnce(s.beyond, s.endings...), nil, nil, false
		for i := range s.hops {
			s.hops[i].broken = true
		}
		s.end(notForwarded, "it does not forward")
	default:
		w.route(s, in)
	}
	return s
}

func (d *device) forwards(address netip.Addr) bool {
	return !slices.Contains(d.NotForwarding, network.FamilyOf(address)) && (d.Role != network.Host || len(d.ports) > 1)
}

// filters reports whether an access list surely drops the packet. One that only may is taken to pass it, which the real ping then tests.
func (w *walk) filters(s *stage, ref string, in, out *port) bool {
	if ref == "" || !w.source.IsValid() {
		return false
	}
	packet := subject{source: w.source, destination: w.target, protocol: w.protocol}
	var ports []*port
	if in != nil {
		packet.in, ports = in.Name, append(ports, in)
	}
	if out != nil {
		packet.out, ports = out.Name, append(ports, out)
	}
	f, denied := w.analysis.denial(s.device, ref, packet, fmt.Sprintf("%s from %s to %s", w.protocol, w.source, w.target))
	// A session that is down for no other reason shows that a rule for some TCP port is for its port.
	if !denied || f.unsure && w.protocol == "icmp" {
		return false
	}
	f.where = append(f.where, atPorts(ports...)...)
	s.end(faulted, "%s drops it", ref).faults = []fault{f}
	return true
}

func (w *walk) route(s *stage, in *port) {
	d := s.device
	switch s.route = d.lookup(w.target); {
	case s.route == nil:
		s.end(noRoute, "no route to %s", w.target)
		return
	case s.route.Discard:
		s.end(discarded, "its route %s discards it", s.route.Prefix)
		return
	}
	hops := d.resolve(s.route.NextHops, 0)
	if len(hops) == 0 {
		s.end(unknown, "the next hop of its route %s is not known", s.route.Prefix)
	}
	for _, next := range hops {
		out, chain := d.byName[next.Interface], d.FilterForward
		if in == nil {
			chain = d.FilterOutput
		}
		switch {
		case out == nil || out.VRF != "" || out.NAT:
			s.end(unknown, "it leaves by %s, which is not followed", next.Interface)
		case !w.filters(s, chain, in, out) && (in == nil || !w.filters(s, out.FilterOut, in, out)):
			w.send(s, out, next.Address)
		}
	}
}

// resolve gives each next hop its interface.
func (d *device) resolve(hops []network.NextHop, depth int) (resolved []network.NextHop) {
	for _, next := range hops {
		if next.Interface != "" {
			resolved = append(resolved, next)
		} else if route := d.lookup(next.Address); route != nil && depth < maxNesting {
			for _, further := range d.resolve(route.NextHops, depth+1) {
				if !further.Address.IsValid() {
					further.Address = next.Address
				}
				resolved = appendOnce(resolved, further)
			}
		}
	}
	return resolved
}

// send passes the packet to whoever answers for an address on a port's segment.
func (w *walk) send(s *stage, out *port, next netip.Addr) {
	receivers := w.receivers(s, out, next)
	if !next.IsValid() {
		next = w.target
	}
	blocked := only(out.allCauses(), (*cause).blocking)
	if out.physical().cabled() {
		blocked = only(out.physical().cable.allCauses(), (*cause).blocking)
	}
	switch {
	case len(receivers) > 0:
	case len(blocked) > 0:
		s.end(faulted, "nothing passes %s", out.Name).faults = known(blocked)
	case out.segment != nil && out.segment.open:
		receivers = only(out.mates(), func(mate *port) bool { return mate.opaque })
		if len(receivers) == 0 {
			s.end(unknown, "%s may be on a node that is missing", next)
		}
	case !out.Loopback && !out.wired() && len(w.analysis.owners[next]) == 0:
		s.end(unknown, "it leaves by %s, which is not followed", out.Name)
	default:
		s.end(noNeighbor, "nobody on %s answers for %s", out.Name, next).next = next
	}
	for _, in := range receivers {
		w.cross(s, out, in)
	}
}

func (w *walk) receivers(s *stage, out *port, next netip.Addr) []*port {
	mates, onLink := out.mates(), !next.IsValid()
	if onLink {
		next = w.target
	}
	if !out.wired() && !out.Loopback {
		return w.analysis.owners[next] // a tunnel, which is taken to work
	}
	routers := only(mates, func(mate *port) bool { return mate.device.router })
	for _, answers := range []func(*port) bool{
		func(mate *port) bool { return mate.has(next) },
		func(mate *port) bool { return next.Is4() && mate.device.Owner(next) != nil },
		func(mate *port) bool { return s.route.Advertised && mate.Advertises },
		func(mate *port) bool {
			return next.IsLinkLocalUnicast() && slices.Equal(routers, []*port{mate}) && (!mate.LinkLocal.IsValid() || next.Is4())
		},
		func(mate *port) bool {
			return onLink && mate.ProxyARP && mate.device.router && !mate.covers(next) && mate.device.lookup(next) != nil
		},
	} {
		if found := only(mates, answers); len(found) > 0 {
			return found
		}
	}
	return nil
}

func (w *walk) cross(s *stage, out, in *port) {
	causes := out.causesTo(in)
	blocked := only(causes, (*cause).blocking)
	next := w.visit(in.device, in)
	s.hops = append(s.hops, hop{out, in, next, len(blocked) > 0})
	switch {
	case len(blocked) > 0:
		s.end(faulted, "nothing passes from %s to %s", out.Name, in.device.Name).faults = known(blocked)
		s.beyond = appendOnce(appendOnce(s.beyond, next.endings...), next.beyond...)
	case slices.Contains(w.stack, next):
		s.end(looped, "it is back at %s, in a loop", next.device.Name)
	default:
		s.delivered, s.endings, s.beyond = s.delivered || next.delivered, appendOnce(s.endings, next.endings...), appendOnce(s.beyond, next.beyond...)
		s.losses = appendOnce(appendOnce(s.losses, next.losses...), only(causes, func(c *cause) bool { return c.faults[0].loses })...)
	}
}

// all returns the stages that a packet passes from here, nearest first. With past, it goes on past broken links.
func (s *stage) all(past bool) []*stage {
	stages, seen := []*stage{s}, map[*stage]bool{s: true}
	for i := 0; i < len(stages); i++ {
		for _, h := range stages[i].hops {
			if !seen[h.next] && (past || !h.broken) {
				seen[h.next], stages = true, append(stages, h.next)
			}
		}
	}
	return stages
}

// trail returns the stages from here that lead to an ending, the last first.
func (s *stage) trail(e *ending) []*stage {
	trail := only(s.all(true), func(on *stage) bool { return slices.Contains(on.endings, e) || slices.Contains(on.beyond, e) })
	slices.Reverse(trail)
	return trail
}
