package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

func (a *Analysis) checkBGP() {
	all := only(a.findPeerings(), func(s *peering) bool { return s.far != nil })
	a.checkWantedSessions()
	for _, d := range a.devices {
		a.checkOwnAS(d)
	}
	for _, s := range all {
		a.checkSide(s)
		if !s.far.assumed && !s.hasCause("bgp_wrong_address") {
			a.compareSides(s, all)
		}
	}
	for _, s := range all {
		if !s.state.Up && len(s.causes) == 0 {
			a.checkTransport(s)
		}
		for _, c := range only(s.causes, func(c *cause) bool { return !s.state.Up && c.kind() != "bgp_session_down" }) {
			c.explains("the BGP session between %s is down", pairName(s.device, s.far.device))
		}
	}
}

// claimedAS is the AS that this side gives in its OPEN message.
func (s *peering) claimedAS() uint32 {
	own := s.device.BGP
	if s.far != nil && own.Confederation != 0 && own.Confederation != s.far.device.BGP.Confederation {
		return cmp.Or(s.LocalAS, own.Confederation)
	}
	return cmp.Or(s.LocalAS, own.AS)
}

func (s *peering) expectsOtherAS() bool {
	return !s.assumed && s.far != nil && (s.AS != 0 && s.AS != s.far.claimedAS() || s.Relation == "external" && s.claimedAS() == s.far.claimedAS())
}

// checkOwnAS reports a router whose own AS is the wrong one, as all its peers agree on another.
func (a *Analysis) checkOwnAS(d *device) {
	sessions := only(d.peerings, func(s *peering) bool { return s.far != nil && !s.far.assumed })
	if len(sessions) == 0 || slices.ContainsFunc(sessions, func(s *peering) bool { return s.state.Up }) {
		return
	}
	right := sessions[0].far.AS
	agreed := right != 0 && !slices.ContainsFunc(sessions, func(s *peering) bool { return s.far.AS != right || !s.far.expectsOtherAS() }) &&
		(len(sessions) > 1 || sessions[0].AS == right && sessions[0].Relation == "")
	if d.wanted != nil && d.wanted.BGP != nil {
		right = d.wanted.BGP.AS
		agreed = right != d.BGP.AS
	}
	if !agreed {
		return
	}
	for _, s := range sessions {
		a.fail(s, fault{
			kind: "bgp_wrong_as", key: "own", where: atNodes(d, sessions[0].far.device), message: fmt.Sprintf("%s is in AS %d, but its peers expect AS %d", d.Name, d.BGP.AS, right),
			evidence: []string{s.far.describe()}, fix: fixedBy(s.do("remove", "", nil), d.rewritten(d.BGP.Line, text(d.BGP.AS), text(right))),
		})
	}
}

func (s *peering) hasCause(kind string) bool {
	return slices.ContainsFunc(s.causes, func(c *cause) bool { return c.kind() == kind })
}

// checkSide applies the rules that one side's settings are enough for.
func (a *Analysis) checkSide(s *peering) {
	d, far, evidence := s.device, s.far, []string{s.describe()}
	if s.expectsOtherAS() && !s.hasCause("bgp_wrong_as") && !s.state.Up {
		a.fail(s, fault{
			kind: "bgp_wrong_as", evidence: evidence, message: fmt.Sprintf("%s expects AS %s at %s, but %s is in AS %d", s, cmp.Or(text(s.AS), s.Relation), s.Name, far, far.claimedAS()),
			fix: fixedBy(append(s.changeAS(far.claimedAS()), far.resetIfReal())...),
		})
	}
	switch {
	case d.BGP.Shutdown:
		a.fail(s, fault{kind: "bgp_shutdown", key: "all", message: "BGP is shut down on " + d.Name, evidence: evidence, fix: fixedBy(s.do("start", "", nil))})
	case s.Shutdown:
		shut := *s
		if first(d.BGP.Groups, func(g network.BGPPeer) bool { return g.Name == s.Group }).Shutdown {
			shut.Name = s.Group
		}
		a.fail(s, fault{
			kind: "bgp_shutdown", key: shut.Name, message: fmt.Sprintf("%s has shut down its BGP session with %s", s, far), evidence: evidence,
			fix: fixedBy(shut.do("no_shutdown", "", nil)),
		})
	}
	if s.state.OverLimit {
		var steps []step
		for _, family := range only(s.PerFamily, func(f network.BGPFamily) bool { return f.MaxPrefixes > 0 }) {
			evidence = append(evidence, fmt.Sprintf("the limit for %s is %d", family.Family, family.MaxPrefixes))
			steps = append(steps, s.do("no_prefix_limit", family.Family, values{"limit": text(family.MaxPrefixes)}))
		}
		a.fail(s, fault{
			kind: "bgp_prefix_limit", message: fmt.Sprintf("%s ended its BGP session with %s, which sent more prefixes than the limit", s, far), evidence: evidence,
			fix: fixedBy(append(steps, s.reset())...),
		})
	}
	if family := s.family(s.mainFamily()); s.needsPolicy() && family.Active && len(family.In)+len(family.Out) == 0 {
		a.report(s.policyRequired())
	}
}

func (s *peering) resetIfReal() step {
	if s.assumed {
		return step{s.device, []string{}}
	}
	return s.reset()
}

// changeAS corrects the group if the AS is the group's. A platform may forget what only internal peers can have, so that is set again.
func (s *peering) changeAS(as uint32) []step {
	changed := *s
	if group := first(s.device.BGP.Groups, func(g network.BGPPeer) bool { return g.Name == s.Group }); group.AS != 0 || group.Relation != "" {
		changed.Name = s.Group
	}
	steps := []step{changed.do("remote_as", "", values{"remote_as": text(as)})}
	client := s.wanted().Client || !s.wanted().Address.IsValid() && s.device.reflects() && !s.far.device.reflects()
	for _, family := range s.Families {
		if as == s.device.BGP.AS && client && !s.Client {
			steps = append(steps, changed.do("client", family, nil))
		}
	}
	return steps
}

// mainFamily is the one that the session is evidently for.
func (s *peering) mainFamily() network.Family {
	if !s.Address.IsValid() && len(s.Families) > 0 {
		return s.Families[0]
	}
	return s.transport()
}

func (s *peering) needsPolicy() bool {
	return s.device.BGP.RequiresPolicy && !s.assumed && !s.internal() && !s.hasCause("bgp_wrong_as") &&
		(s.device.BGP.Confederation == 0 || s.device.BGP.Confederation != s.far.device.BGP.Confederation)
}

func (s *peering) policyRequired() fault {
	return fault{
		kind: "bgp_policy_required", where: atNodes(s.device, s.far.device), weight: 40, fix: fixedBy(s.device.do("bgp_no_policy_needed", "", values{"as": text(s.device.BGP.AS)})),
		message:  fmt.Sprintf("%s denies routes on its external BGP session with %s, because by default it needs a policy in each direction and lacks one", s, s.far),
		evidence: []string{s.describe(), "the fix drops that default; giving the session policies would also do"},
	}
}

func (s *peering) inactive(family network.Family) fault {
	return fault{
		kind: "bgp_family_inactive", where: atNodes(s.device, s.far.device), key: s.Name, weight: 70, deliberate: !s.far.family(family).Active,
		message: fmt.Sprintf("%s has not activated %s for its BGP peer %s (%s)", s, family, s.Name, s.far), evidence: []string{s.describe()},
		fix: fixedBy(s.do("activate", family, nil), s.far.resetIfReal()),
	}
}

func (a *Analysis) compareSides(s *peering, all []*peering) {
	far, evidence := s.far, []string{s.describe(), s.far.describe()}
	for _, family := range families {
		common := slices.ContainsFunc(s.Families, func(f network.Family) bool { return slices.Contains(far.Families, f) })
		meant := slices.Contains(s.wanted().Families, family) ||
			far.family(family).Active && (family == far.mainFamily() || !common && !slices.Contains(far.Families, far.mainFamily())) ||
			len(s.Families)+len(far.Families) == 0 && !s.state.Up && family == s.transport()
		if !meant || s.family(family).Active {
			continue
		}
		if common {
			a.report(s.inactive(family))
		} else {
			a.fail(s, s.inactive(family))
		}
	}
	set := func(side *peering, authentication string) []step {
		if authentication == "" {
			return []step{side.do("no_password", "", nil), side.far.reset()}
		}
		return []step{side.do("password", "", values{"key": placeholderKey})}
	}
	password := func(side *peering) network.Authentication { return side.Authentication }
	alike := only(all, func(other *peering) bool { return other.internal() == s.internal() })
	if wrong, _, f, differs := authenticationFault(s, far, alike, password, set); differs && !s.hasCause("bgp_password_mismatch") {
		f.kind, f.message, f.evidence = "bgp_password_mismatch", "the BGP password differs: "+f.message, append(evidence, f.evidence...)
		a.fail(wrong, f)
	}
	if s.state.Up {
		return
	}
	a.compareReach(s)
	if s.Passive && far.Passive && !s.hasCause("bgp_shutdown") {
		a.fail(s, fault{kind: "bgp_shutdown", message: fmt.Sprintf("%s and %s both wait for the other to open their BGP session", s, far), evidence: evidence, fix: fixedBy(s.do("not_passive", "", nil))})
	}
	identity := func(n *network.Node) string {
		if n == nil || n.BGP == nil || !n.BGP.RouterID.IsValid() {
			return ""
		}
		return n.BGP.RouterID.String()
	}
	if id := s.device.BGP.RouterID; id.IsValid() && id == far.device.BGP.RouterID && !s.hasCause("bgp_duplicate_router_id") && s.device.Owner(id) == nil {
		a.fail(s, fault{
			kind: "bgp_duplicate_router_id", key: "own", message: fmt.Sprintf("%s and %s both have the BGP router id %s", s, far, id), evidence: evidence,
			fix: fixedBy(s.do("router_id", "", values{"id": a.freeRouterID(s.device, identity(s.device.wanted), identity)}), far.reset()),
		})
	}
}

// compareReach judges the source and the hop limit of a session that is down.
func (a *Analysis) compareReach(s *peering) {
	far, evidence := s.far, []string{s.describe(), s.far.describe()}
	if !s.pointsAt(far.device) || !far.pointsAt(s.device) || !s.Address.IsValid() || len(a.causesOf(s.Address))+len(a.causesOf(far.Address)) > 0 {
		return
	}
	// One side that connects from the address that the other expects is enough, unless it never connects.
	accepted := func(side *peering) bool { return side.source() == side.far.Address && !side.Passive }
	lacksSource := s.Source == "" && far.target.Loopback
	if source := s.source(); !accepted(s) && !accepted(far) && (source.IsValid() && source != far.Address || lacksSource) {
		switch {
		case !s.target.Loopback && far.target.Loopback && s.Source == "" && far.Source == "":
			// The session is over the link, and the far side has named a loopback.
			a.fail(far, fault{
				kind: "bgp_wrong_address", evidence: evidence, message: fmt.Sprintf("%s has the BGP peer %s, but %s connects from %s", far, far.Address, s, source),
				fix: fixedBy(far.device.rewritten(far.device.BGP.Line, far.Name, source.String()), far.do("remove_peer", "", nil), s.reset()),
			})
		case far.target.Loopback || s.Source != "" || !s.target.Loopback:
			a.fail(s, fault{
				kind: "bgp_wrong_source", evidence: evidence, fix: fixedBy(s.do("source", "", values{"source": far.target.Name, "address": far.Address.String()})),
				message: fmt.Sprintf("%s does not open its BGP session with %s from %s, the address that %s expects", s, far, far.Address, far),
			})
		}
	}
	onLink := slices.ContainsFunc(s.device.ports, func(p *port) bool { return !p.Loopback && p.covers(s.Address) })
	hops := max(a.distancesTo(s.target)[s.device], 1)
	if !s.internal() && !onLink && s.Multihop < hops && !s.hasCause("bgp_wrong_address") && !s.hasCause("bgp_wrong_as") {
		a.fail(s, fault{
			kind: "bgp_multihop", evidence: evidence, fix: fixedBy(s.do("multihop", "", values{"hops": text(max(far.Multihop, hops+1))}), far.reset()),
			message: fmt.Sprintf("the external BGP peer %s is on no subnet of %s, which allows too few hops to it", s.Name, s),
		})
	}
}

// checkTransport asks why two sides whose settings agree cannot reach each other.
func (a *Analysis) checkTransport(s *peering) {
	for _, side := range []*peering{s, s.far} {
		var causes []*cause
		if near := side.device.byName[side.Interface]; near != nil && side.target != nil {
			causes = near.causesTo(side.target)
		} else if side.target != nil {
			to := destination{port: side.target, address: side.Address, session: true}
			causes = a.expect(a.newWalk(side.far.Address, side.Address, "tcp"), side.device, to, true, "")
			causes = appendOnce(causes, a.walkTo(netip.Addr{}, side.Address).visit(side.device, nil).losses...)
		}
		for _, c := range causes {
			a.fail(s, fault{known: c})
		}
	}
	if len(s.causes) == 0 {
		a.fail(s, fault{
			kind: "bgp_session_down", evidence: []string{s.describe(), s.far.describe()},
			message: fmt.Sprintf("the BGP session between %s is down, though their settings agree; it may still be forming", pairName(s.device, s.far.device)),
		})
	}
	clear(a.spreads)
}
