package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// peering is one side of a BGP session.
type peering struct {
	network.BGPPeer
	device *device
	// target is the port that has the peer's address, and far the other side of the session.
	target *port
	far    *peering
	state  network.Neighbor
	// assumed is set for a side that is not configured, and stands in for the one that should be.
	assumed bool
	causes  []*cause
}

func (s *peering) String() string { return s.device.Name }

func (s *peering) internal() bool { return s.device.BGP.AS == s.far.device.BGP.AS }

func (s *peering) family(family network.Family) network.BGPFamily {
	return first(s.PerFamily, func(f network.BGPFamily) bool { return f.Family == family })
}

// transport is the family that the session runs over.
func (s *peering) transport() network.Family { return network.FamilyOf(s.Address) }

// source returns the address that this side connects from.
func (s *peering) source() netip.Addr {
	if address, err := netip.ParseAddr(s.Source); err == nil {
		return address
	}
	out := s.device.byName[s.Source]
	if route := s.device.lookup(s.Address); s.Source == "" && route != nil && len(route.NextHops) > 0 {
		out = s.device.byName[route.NextHops[0].Interface]
	}
	if out == nil {
		return netip.Addr{}
	}
	own := out.addresses(s.transport())
	return cmp.Or(first(own, func(address netip.Prefix) bool { return address.Contains(s.Address) }), first(own, netip.Prefix.IsValid)).Addr()
}

func (s *peering) do(name string, family network.Family, given values) step {
	all := values{"as": text(s.device.BGP.AS), "peer": s.Name, "group": s.Group}
	maps.Copy(all, given)
	return s.device.do("bgp_"+name, family, all)
}

// reset spares a session that is down the wait for its retry timer.
func (s *peering) reset() step { return s.do("reset", "", nil).optional() }

func (s *peering) describe() string {
	state := cmp.Or(s.state.State, "not listed")
	if s.state.Reason != "" {
		state += " (" + s.state.Reason + ")"
	}
	return fmt.Sprintf("%s, in AS %d, has the peer %s in AS %s: %s", s.device.Name, s.device.BGP.AS, s.Name, cmp.Or(text(s.AS), s.Relation), state)
}

func (s *peering) wanted() (wanted network.BGPPeer) {
	if w := s.device.wanted; w != nil && w.BGP != nil {
		wanted = first(w.BGP.Peers, func(peer network.BGPPeer) bool { return peer.Address == s.Address })
	}
	return wanted
}

// fail reports a fault that keeps the session down.
func (a *Analysis) fail(s *peering, f fault) {
	if f.where == nil {
		f.where = atNodes(s.device, s.far.device)
	}
	if f.known == nil && f.key == "" {
		f.key = s.Name
	}
	c := a.report(f)
	if s.causes = appendOnce(s.causes, c); s.far != nil {
		s.far.causes = appendOnce(s.far.causes, c)
	}
}

// findPeerings pairs the two sides of each session, and reports those that have no other side.
func (a *Analysis) findPeerings() (all []*peering) {
	for _, d := range only(a.devices, func(d *device) bool { return d.whole && d.BGP != nil }) {
		for _, peer := range d.BGP.Peers {
			s := &peering{BGPPeer: peer, device: d, target: a.peerPort(d, peer)}
			s.state = first(d.Neighbors, func(n network.Neighbor) bool {
				return n.Protocol == network.BGP && n.VRF == "" && n.Address == peer.Address && (peer.Address.IsValid() || n.Interface == peer.Interface)
			})
			d.peerings, all = append(d.peerings, s), append(all, s)
		}
	}
	exactly := func(s, other *peering) bool {
		return s.Address.IsValid() && (s.source() == other.Address || other.source() == s.Address) || s.target.segment != nil && s.target.segment == other.target.segment
	}
	for _, suits := range []func(s, other *peering) bool{exactly, func(s, other *peering) bool { return !s.state.Up && !other.state.Up }} {
		for _, s := range only(all, func(s *peering) bool { return s.target != nil }) {
			if other := first(s.target.device.peerings, func(other *peering) bool {
				return other.far == nil && other.pointsAt(s.device) && other.transport() == s.transport() && suits(s, other)
			}); s.far == nil && other != nil {
				s.far, other.far = other, s
			}
		}
	}
	// A peer address that nobody has is surely wrong, so those are matched first.
	for _, owned := range []bool{false, true} {
		for _, s := range all {
			if s.far == nil && s.target != nil == owned && !s.state.Up && s.Address.IsValid() {
				a.checkPeerAddress(s, all)
			}
		}
	}
	for _, s := range all {
		if s.far == nil {
			a.checkLoneSide(s)
		}
	}
	return all
}

func (s *peering) pointsAt(d *device) bool { return s.target != nil && s.target.device == d }

func (a *Analysis) peerPort(d *device, peer network.BGPPeer) *port {
	others := only(a.owners[peer.Address], func(p *port) bool { return p.device != d })
	if p := d.byName[peer.Interface]; p != nil && !peer.Address.IsValid() {
		others = only(append(p.mates(), p.partners...), func(mate *port) bool { return mate.device.router })
	}
	// An address that is on a port by mistake is not the one meant.
	return first(others, func(p *port) bool {
		return !p.misaddressed(network.FamilyOf(peer.Address)) || len(others) == 1 && !p.hasCause("duplicate_address")
	})
}

// checkPeerAddress looks for the router that a side without a partner was meant for: one that is waiting for it.
func (a *Analysis) checkPeerAddress(s *peering, all []*peering) {
	waiting := only(all, func(other *peering) bool {
		return other.far == nil && other.pointsAt(s.device) && !other.state.Up && other.transport() == s.transport() && (s.AS == 0 || s.AS == other.claimedAS())
	})
	other := cmp.Or(first(waiting, func(other *peering) bool { return other.device.Name == s.wanted().Node }), first(waiting, func(other *peering) bool {
		return commonBits(other.source(), s.Address) >= s.Address.BitLen()-8
	}), first(waiting, func(*peering) bool { return true }))
	if other == nil || s.target != nil && s.wanted().Address.IsValid() {
		return
	}
	s.far, other.far = other, s
	if loopback := other.device.byName[other.Source]; len(a.causesOf(s.Address)) == 0 && s.target == nil && loopback != nil && loopback.Loopback {
		a.checkPeerLoopback(s, loopback, all)
	}
	if causes := a.causesOf(s.Address); len(causes) > 0 && (s.target == nil || s.target.misaddressed(s.transport())) && !other.sourceIsSound(s) {
		s.causes, other.causes = causes, causes
		return
	}
	f := fault{kind: "bgp_wrong_address", evidence: []string{s.describe(), other.describe()}}
	right := other.source()
	if other.Source == "" && other.target.Loopback {
		right = cmp.Or(other.device.loopback(s.transport()), right)
	}
	if f.message = fmt.Sprintf("%s has the BGP peer %s, but %s, which waits for it, is at %s", s, s.Address, other, right); right.IsValid() {
		f.fix = fixedBy(s.device.rewritten(s.device.BGP.Line, s.Name, right.String()), s.do("remove_peer", "", nil), other.reset())
	}
	// A peer that has nothing but its AS is made anew, like the node's others.
	if right.IsValid() && (len(s.Families) == 0 || s.Source == "" && s.Group == "" && other.target.Loopback) {
		anew := &peering{device: s.device, far: other, assumed: true}
		anew.Address, anew.Name, anew.AS, anew.Families = right, right.String(), other.claimedAS(), other.Families
		f.fix = func() []step { return append(anew.create(), s.do("remove_peer", "", nil), other.reset()) }
	}
	a.fail(s, f)
}

// sourceIsSound reports whether this side still has the address that it had, so that the other's idea of it is what is wrong.
func (s *peering) sourceIsSound(other *peering) bool {
	owner := s.device.Owner(s.source())
	return owner != nil && !s.device.byName[owner.Name].misaddressed(other.transport()) && !s.device.byName[owner.Name].misplaced()
}

func (d *device) loopback(family network.Family) netip.Addr {
	if p := first(d.ports, func(p *port) bool { return p.Loopback && len(p.addresses(family)) > 0 }); p != nil {
		return p.addresses(family)[0].Addr()
	}
	return netip.Addr{}
}

// checkPeerLoopback reports the far loopback instead, if it has no address or others expect the same one there.
func (a *Analysis) checkPeerLoopback(s *peering, loopback *port, all []*peering) {
	old, right := first(loopback.addresses(s.transport()), netip.Prefix.IsValid), netip.PrefixFrom(s.Address, s.Address.BitLen())
	expecting := func(address netip.Addr) int {
		return count(all, func(other *peering) bool { return other.Address == address })
	}
	if old.IsValid() && (expecting(old.Addr()) > 0 || expecting(s.Address) < 2 && a.soughtLoopback(loopback, s.transport()) != right) {
		return
	}
	f := fault{
		kind: "wrong_address", where: atPorts(loopback), evidence: []string{s.describe(), loopback.describe()},
		message: fmt.Sprintf("%s lacks the address %s, at which its BGP peers expect it", loopback, s.Address),
	}
	if !old.IsValid() {
		f.kind = "no_address"
	}
	a.reportAddress(f, loopback, old, right)
}

// assume gives a side the other side that it lacks.
func (s *peering) assume(d *device) {
	s.far = &peering{device: d, far: s, assumed: true, state: s.state}
	s.far.Address, s.far.Name, s.far.AS, s.far.Families = s.source(), s.source().String(), s.claimedAS(), s.Families
	if !s.Address.IsValid() {
		s.far.Name = s.target.Name
	}
	d.peerings = append(d.peerings, s.far)
}

func (a *Analysis) checkLoneSide(s *peering) {
	if s.target == nil || !s.target.device.whole {
		a.checkOutsider(s)
		return
	}
	d := s.target.device
	f := fault{
		kind: "bgp_one_sided", where: atNodes(d, s.device), key: s.device.Name + s.Name, evidence: []string{s.describe()},
		message: fmt.Sprintf("%s has no BGP peer for %s, which waits for it at %s", d.Name, s, s.Name),
	}
	if d.BGP == nil {
		f.message = fmt.Sprintf("%s runs no BGP, but %s waits for it at %s", d.Name, s, s.Name)
		if !s.Shutdown {
			a.fail(s, f)
			s.device.outsiders, d.missingBGP = true, s.causes[0]
		}
		return
	}
	if s.Shutdown {
		return
	}
	s.assume(d)
	if !s.state.Up && !slices.ContainsFunc(d.BGP.Listen, func(listen netip.Prefix) bool { return listen.Contains(s.source()) }) {
		f.fix = func() []step { return append(s.far.create(), s.reset()) }
		a.fail(s, f)
	}
}

// checkOutsider judges a side whose peer is on no node that was read.
func (a *Analysis) checkOutsider(s *peering) {
	s.device.outsiders = true
	if s.state.Up || s.Shutdown {
		return
	}
	causes := a.causesOf(s.Address)
	if p := s.device.byName[s.Interface]; p != nil {
		causes = p.allCauses()
	}
	unread := only(a.devices, func(d *device) bool { return !d.whole && d.island == s.device.island })
	for _, d := range unread {
		if d.down != nil && (len(causes) == 0 || d.wanted == nil) {
			causes = append(causes, d.down)
		}
	}
	for _, c := range causes {
		c.explains("the BGP session of %s with %s is down", s, s.Name)
	}
	if len(causes) > 0 || len(unread) > 0 {
		return
	}
	f := fault{kind: "bgp_wrong_address", where: atNodes(s.device), message: fmt.Sprintf("%s has the BGP peer %s, which is no node of the lab", s, s.Name), evidence: []string{s.describe()}}
	if slices.ContainsFunc(a.segments, func(segment *segment) bool { return segment.open }) {
		f.kind, f.message = "bgp_session_down", fmt.Sprintf("the BGP session of %s with %s, outside the lab, is down", s, s.Name)
	}
	a.fail(s, f)
}

// create returns the steps that configure an assumed side, as the lab file has it or else like the node's other sessions of its kind.
func (s *peering) create() []step {
	d, like := s.device, s.wanted()
	if !s.Address.IsValid() && s.far.Address.IsValid() {
		return []step{{device: d}}
	}
	sibling := first(d.peerings, func(other *peering) bool {
		return !other.assumed && other.far != nil && other.internal() == s.internal()
	})
	var steps []step
	if !like.Address.IsValid() {
		like.Families = s.Families
		like.NextHopSelf = s.internal() && slices.ContainsFunc(d.BGP.Peers, func(peer network.BGPPeer) bool { return peer.AS != d.BGP.AS })
		like.Client = s.internal() && d.reflects() && !s.far.device.reflects()
		if sibling != nil && sibling.Group != "" && (s.internal() || first(d.BGP.Groups, func(g network.BGPPeer) bool { return g.Name == sibling.Group }).AS == 0) {
			s.Group = sibling.Group
			steps = append(steps, s.do("peer_group", "", nil))
		}
	}
	if group := first(d.BGP.Groups, func(g network.BGPPeer) bool { return g.Name == s.Group }); group.AS == 0 && group.Relation == "" {
		steps = append([]step{s.do("peer", s.transport(), values{"remote_as": text(s.AS), "internal": fmt.Sprint(s.internal())})}, steps...)
	}
	if own := d.Owner(s.far.Address); own != nil && own.Loopback {
		steps = append(steps, s.do("source", "", values{"source": own.Name, "address": s.far.Address.String()}))
	}
	if !s.internal() && s.far.Multihop > 0 {
		steps = append(steps, s.do("multihop", "", values{"hops": text(max(s.far.Multihop, 2))}))
	}
	if s.far.Authentication.Type != "" {
		steps = append(steps, s.do("password", "", values{"key": placeholderKey}), s.far.do("password", "", values{"key": placeholderKey}))
	}
	if s.Group != "" {
		return steps
	}
	for _, family := range like.Families {
		for name, needed := range []bool{!slices.Contains(d.BGP.DefaultFamilies, family), like.NextHopSelf, like.Client, like.AllowOwnAS} {
			if needed {
				steps = append(steps, s.do([]string{"activate", "next_hop_self", "client", "allow_own_as"}[name], family, nil))
			}
		}
	}
	if !s.internal() && d.BGP.RequiresPolicy {
		steps = append(steps, s.do("no_policy_needed", "", nil))
	}
	return steps
}

func (d *device) reflects() bool {
	return slices.ContainsFunc(d.BGP.Peers, func(peer network.BGPPeer) bool { return peer.Client })
}

// newSession returns the two assumed sides of a session that is not there at all.
func newSession(x, y *device, xAddress, yAddress netip.Addr, families []network.Family) *peering {
	s, far := &peering{device: x, assumed: true}, &peering{device: y, assumed: true}
	s.far, s.Address, s.Name, s.AS, s.Families = far, yAddress, yAddress.String(), y.BGP.AS, families
	far.far, far.Address, far.Name, far.AS, far.Families = s, xAddress, xAddress.String(), x.BGP.AS, families
	return s
}

func (s *peering) createBoth() []step { return append(s.create(), s.far.create()...) }

// checkWantedSessions reports the lab file's sessions that neither side has.
func (a *Analysis) checkWantedSessions() {
	for _, d := range only(a.devices, func(d *device) bool { return d.whole && d.wanted != nil && d.wanted.BGP != nil }) {
		if d.BGP == nil {
			if d.missingBGP == nil {
				d.missingBGP = a.report(fault{kind: "bgp_session_missing", where: atNodes(d), message: d.Name + " runs no BGP, though the lab file has it; lab apply sends it again"})
			}
			continue
		}
		for _, peer := range d.wanted.BGP.Peers {
			other := a.byName[peer.Node]
			if other == nil || !other.whole || other.BGP == nil || other.wanted.BGP == nil || slices.ContainsFunc(d.peerings, func(s *peering) bool {
				return s.Address == peer.Address || s.far != nil && s.far.device == other && len(s.causes) > 0
			}) {
				continue
			}
			back := first(other.wanted.BGP.Peers, func(back network.BGPPeer) bool {
				own := d.wanted.Owner(back.Address)
				return own != nil && back.Address.Is4() == peer.Address.Is4() && (own.Loopback || slices.ContainsFunc(own.Addresses, func(subnet netip.Prefix) bool { return subnet.Contains(peer.Address) }))
			})
			s := newSession(d, other, back.Address, peer.Address, peer.Families)
			d.peerings, other.peerings = append(d.peerings, s), append(other.peerings, s.far)
			a.fail(s, fault{
				kind: "bgp_session_missing", message: fmt.Sprintf("%s and %s lack the BGP session that the lab file gives them", d.Name, other.Name),
				evidence: []string{fmt.Sprintf("%s has no peer %s, and %s no peer %s", d.Name, peer.Address, other.Name, back.Address)}, fix: s.createBoth,
			})
		}
	}
}
