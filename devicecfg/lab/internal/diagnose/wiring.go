package diagnose

import (
	"maps"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

type port struct {
	*network.Interface
	device *device
	wanted *network.Interface
	cable  *cable
	far    *port
	// parent carries a subinterface, and master is a bridge or bundle.
	parent, master    *port
	children, members []*port
	// opaque is set where what lies behind the port is not known.
	opaque  bool
	segment *segment
	ways    map[*port]*way
	// causes are what is wrong with the port itself.
	causes []*cause
	// igpCauses keep only one protocol from working on it.
	igpCauses map[network.Protocol][]*cause
	// partners are the ports that it would share a subnet with, but for a cause.
	partners []*port
}

type cable struct {
	*network.Link
	ends   [2]*port
	causes []*cause
}

// segment is a broadcast domain as it is wired, whether or not its links and ports are up.
type segment struct {
	ports []*port
	// open is set if it may have members that are not known.
	open bool
}

// way is the cables that a frame has crossed, the last one first.
type way struct {
	cable  *cable
	before *way
}

func (p *port) String() string { return p.device.Name + ":" + p.Name }

func (p *port) cabled() bool { return p.cable != nil }

// physical returns the port that a subinterface's cable is plugged into.
func (p *port) physical() *port {
	if p.parent != nil {
		return p.parent
	}
	return p
}

func (p *port) bridges() bool { return p.Mode != "" || p.device.Role == network.Hub }

// routed reports whether the port is an end of a segment.
func (p *port) routed() bool {
	return !p.Loopback && !p.Absent && !p.bridges() && p.master == nil && (len(p.children) == 0 || len(p.Addresses) > 0)
}

// wired reports whether a routed port's segment follows from the cables, as a tunnel's does not.
func (p *port) wired() bool { return p.physical().Port != "" || p.VLAN != 0 || len(p.members) > 0 }

func (p *port) addresses(family network.Family) []netip.Prefix { return ofFamily(p.Addresses, family) }

func ofFamily(addresses []netip.Prefix, family network.Family) []netip.Prefix {
	return only(addresses, func(address netip.Prefix) bool { return network.FamilyOf(address.Addr()) == family })
}

func (p *port) covers(address netip.Addr) bool {
	return slices.ContainsFunc(p.Addresses, func(own netip.Prefix) bool { return own.Contains(address) })
}

func (p *port) has(address netip.Addr) bool {
	return address == p.LinkLocal || slices.Contains(p.Virtual, address) ||
		slices.ContainsFunc(p.Addresses, func(own netip.Prefix) bool { return own.Addr() == address })
}

// unnumbered reports whether the port routes without a subnet of its own.
func (p *port) unnumbered() bool {
	d := p.device
	switch {
	case len(p.Addresses) > 0:
		return d.router && !slices.ContainsFunc(p.Addresses, func(own netip.Prefix) bool { return !own.IsSingleIP() })
	case p.Unnumbered:
		return true
	}
	return d.BGP != nil && slices.ContainsFunc(d.BGP.Peers, func(peer network.BGPPeer) bool { return peer.Interface == p.Name })
}

// configured reports whether anything is set on the port that shows that it is meant to be used.
func (p *port) configured() bool {
	return len(p.Addresses) > 0 || p.unnumbered() || p.OSPF6 != nil && p.OSPF6.Area != "" || p.ISIS != nil && len(p.ISIS.Families) > 0 ||
		p.wanted != nil && len(p.wanted.Addresses) > 0 || p.master != nil || slices.ContainsFunc(p.children, (*port).configured)
}

// mates returns the other ports of its segment.
func (p *port) mates() []*port {
	if p.segment == nil {
		return nil
	}
	return only(p.segment.ports, func(other *port) bool { return other != p })
}

// sharesSubnet reports whether two ports have the very same subnet.
func (p *port) sharesSubnet(other *port, family network.Family) bool {
	for _, own := range p.Addresses {
		if network.FamilyOf(own.Addr()) == family && slices.ContainsFunc(other.Addresses, func(theirs netip.Prefix) bool { return theirs.Masked() == own.Masked() }) {
			return true
		}
	}
	return false
}

func (d *device) addPort(i *network.Interface) *port {
	p := &port{Interface: i, device: d, opaque: !d.read || d.Role == network.Outside}
	if d.wanted != nil {
		p.wanted = d.wanted.Interface(i.Name)
	}
	d.ports, d.byName[i.Name] = append(d.ports, p), p
	return p
}

func (a *Analysis) addCable(link *network.Link) {
	c := &cable{Link: link}
	for side, end := range link.Ends {
		d := a.byName[end.Node]
		p := d.byName[end.Interface]
		if p == nil {
			p = d.addPort(&network.Interface{Name: end.Interface, Port: end.Interface})
			if p.opaque = true; d.read {
				a.skip(d, "none of its interfaces is known to be the port %s", end.Interface)
			}
		}
		c.ends[side], p.cable = p, c
	}
	c.ends[0].far, c.ends[1].far = c.ends[1], c.ends[0]
	a.cables = append(a.cables, c)
}

func (a *Analysis) findSegments() {
	for _, d := range a.devices {
		for _, p := range d.ports {
			if p.segment != nil || p.opaque || !p.routed() {
				continue
			}
			s := &segment{ports: []*port{p}}
			p.segment = s
			for _, other := range flood(p, false).order {
				if s.open = s.open || other.opaque; other.segment == nil || other.opaque {
					other.segment, s.ports = s, append(s.ports, other)
				}
			}
			a.segments = append(a.segments, s)
		}
	}
}

// flooding follows a broadcast frame through switches, hubs and bridges.
type flooding struct {
	// intact keeps it off the cables that are broken.
	intact  bool
	seen    map[arrival]bool
	queue   []arrival
	behind  map[arrival]*way
	reached map[*port]*way
	order   []*port
}

type arrival struct {
	at  *port
	tag int
}

func flood(from *port, intact bool) *flooding {
	f := newFlooding()
	f.intact, f.reached[from] = intact, nil
	switch {
	case from.parent != nil:
		f.send(from.parent, from.VLAN, nil)
	case from.VLAN != 0:
		f.bridge(from, from.VLAN, nil)
	default:
		f.send(from, 0, nil)
	}
	f.drain()
	return f
}

func newFlooding() *flooding {
	return &flooding{seen: map[arrival]bool{}, behind: map[arrival]*way{}, reached: map[*port]*way{}}
}

func (f *flooding) drain() {
	for i := 0; i < len(f.queue); i++ {
		f.receive(f.queue[i].at, f.queue[i].tag, f.behind[f.queue[i]])
	}
}

func (f *flooding) send(out *port, tag int, behind *way) {
	for _, member := range out.members {
		f.send(member, tag, behind)
	}
	if next := (arrival{out.far, tag}); out.cabled() && !f.seen[next] && (!f.intact || !slices.ContainsFunc(out.cable.allCauses(), (*cause).blocking)) {
		f.seen[next], f.seen[arrival{out, tag}], f.behind[next], f.queue = true, true, &way{out.cable, behind}, append(f.queue, next)
	}
}

func (f *flooding) receive(in *port, tag int, behind *way) {
	if in.master != nil {
		if in = in.master; in.Mode == "" {
			f.send(in, tag, behind)
		}
	}
	switch {
	case in.opaque:
		f.arrive(in, behind)
	case in.device.Role == network.Hub:
		for _, out := range in.device.ports {
			f.send(out, tag, behind)
		}
	case in.Mode != "":
		if vlan := in.vlanOf(tag); vlan != 0 {
			f.bridge(in, vlan, behind)
		}
	default:
		if tag == 0 && in.routed() {
			f.arrive(in, behind)
		}
		for _, child := range in.children {
			if child.VLAN == tag && child.routed() {
				f.arrive(child, behind)
			}
		}
	}
}

func (f *flooding) bridge(in *port, vlan int, behind *way) {
	for _, out := range in.device.ports {
		switch {
		case out == in || out.master != nil:
		case out.Mode != "" && out.carries(vlan):
			f.send(out, out.tagOf(vlan), behind)
		case out.Mode == "" && out.parent == nil && out.VLAN == vlan:
			f.arrive(out, behind)
		}
	}
}

func (f *flooding) arrive(at *port, behind *way) {
	if _, known := f.reached[at]; !known {
		f.reached[at], f.order = behind, append(f.order, at)
	}
}

func (p *port) untagged() int { return max(p.VLAN, 1) }

func (p *port) carries(vlan int) bool {
	return p.Mode == network.Access && vlan == p.untagged() ||
		p.Mode == network.Trunk && (len(p.Trunk) == 0 || slices.Contains(p.Trunk, vlan) || vlan == p.VLAN)
}

func (p *port) tagOf(vlan int) int {
	if vlan == p.untagged() {
		return 0
	}
	return vlan
}

// vlanOf returns the VLAN that a switch port puts a frame in, or 0 if it drops it.
func (p *port) vlanOf(tag int) int {
	if tag == 0 && p.carries(p.untagged()) {
		return p.untagged()
	}
	if p.Mode == network.Trunk && p.carries(tag) {
		return tag
	}
	return 0
}

// wayTo returns the cables to another port of the segment, in order, and avoids broken ones if it can.
func (p *port) wayTo(other *port) (cables []*cable) {
	if p.far == other {
		return []*cable{p.cable}
	}
	if p.ways == nil {
		p.ways = flood(p, false).reached
		maps.Copy(p.ways, flood(p, true).reached)
	}
	for w := p.ways[other]; w != nil; w = w.before {
		cables = append(cables, w.cable)
	}
	slices.Reverse(cables)
	return cables
}

func (c *cable) allCauses() []*cause {
	return slices.Concat(c.causes, c.ends[0].allCauses(), c.ends[1].allCauses())
}

func (p *port) allCauses() []*cause {
	causes := p.causes
	if p.parent != nil {
		causes = slices.Concat(causes, p.parent.causes)
	}
	if p.device.down != nil {
		causes = slices.Concat(causes, []*cause{p.device.down})
	}
	return causes
}

// causesTo returns what is wrong with two ports of a segment, or between them.
func (p *port) causesTo(other *port) []*cause {
	causes := appendOnce(slices.Clone(p.allCauses()), other.allCauses()...)
	for _, c := range p.wayTo(other) {
		causes = appendOnce(causes, c.allCauses()...)
	}
	return causes
}

// adjacency is two routers' ports that should be able to exchange routes. The far one may be opaque.
type adjacency struct{ near, far *port }

// wired reports whether the two ports are really on one segment.
func (j adjacency) wired() bool { return j.near.segment == j.far.segment && !j.far.opaque }

// findAdjacencies also groups the routers into islands. Addresses do not pass a NAT, and a VRF's routes are not judged.
func (a *Analysis) findAdjacencies() {
	passes := func(p *port) bool {
		return p.opaque && p.device.Role != network.Outside || p.device.router && p.VRF == "" && !p.NAT && (p.configured() || len(p.causes) > 0)
	}
	for _, d := range a.devices {
		for _, p := range only(d.ports, passes) {
			others := appendOnce(p.mates(), p.partners...)
			if p.opaque && p.cabled() && p.far.opaque {
				others = append(others, p.far)
			}
			for _, other := range others {
				if other.device != d && passes(other) {
					d.adjacent = append(d.adjacent, adjacency{p, other})
					d.root().island = other.device.root()
				}
			}
		}
		if inVRF := first(d.ports, func(p *port) bool { return p.VRF != "" && len(p.Addresses) > 0 && p.physical().cabled() }); inVRF != nil {
			a.skip(d, "routing in the VRF %s is not judged", inVRF.VRF)
		}
	}
	for _, d := range a.devices {
		d.island = d.root()
	}
}

func (d *device) root() *device {
	for d.island != d {
		d.island, d = d.island.island, d.island
	}
	return d
}

// distancesTo counts the routers between each router and a port.
func (a *Analysis) distancesTo(p *port) map[*device]int {
	distances, queue := map[*device]int{}, p.routers()
	for _, d := range queue {
		distances[d] = 0
	}
	for i := 0; i < len(queue); i++ {
		for _, j := range queue[i].adjacent {
			if _, seen := distances[j.far.device]; !seen {
				distances[j.far.device], queue = distances[queue[i]]+1, append(queue, j.far.device)
			}
		}
	}
	return distances
}

// routers returns the routers that a port belongs to or, for a host's, could use as a gateway.
func (p *port) routers() (routers []*device) {
	if p.device.router {
		return []*device{p.device}
	}
	for _, other := range appendOnce(p.mates(), p.partners...) {
		if other.device.router && other.VRF == "" && !other.NAT && (other.configured() || len(other.causes) > 0) || other.opaque && other.device.Role != network.Outside {
			routers = appendOnce(routers, other.device)
		}
	}
	return routers
}
