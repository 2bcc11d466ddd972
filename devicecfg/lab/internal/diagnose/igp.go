package diagnose

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// igp is an interior protocol for one family. This file has what OSPF and IS-IS share.
type igp struct {
	protocol network.Protocol
	family   network.Family
	name     string
	// kind starts the kinds of its findings and the names of its fixes.
	kind string
}

var igps = []igp{
	{network.OSPFv2, network.IPv4, "OSPF", "ospf"}, {network.OSPFv3, network.IPv6, "OSPFv3", "ospf"},
	{network.ISIS, network.IPv4, "IS-IS", "isis"}, {network.ISIS, network.IPv6, "IS-IS for IPv6", "isis"},
}

func (g igp) isISIS() bool { return g.protocol == network.ISIS }

func (g igp) process(n *network.Node) *network.OSPFProcess {
	switch {
	case n == nil || g.isISIS():
		return nil
	case g.family == network.IPv6:
		return n.OSPF6
	}
	return n.OSPF
}

// on returns a port's OSPF settings, which are empty if it has none.
func (g igp) on(i *network.Interface) network.OSPFInterface {
	switch {
	case i != nil && g.protocol == network.OSPFv2 && i.OSPF != nil:
		return *i.OSPF
	case i != nil && g.protocol == network.OSPFv3 && i.OSPF6 != nil:
		return *i.OSPF6
	}
	return network.OSPFInterface{}
}

func (g igp) runsOn(n *network.Node) bool {
	return g.process(n) != nil || g.isISIS() && n != nil && n.ISIS != nil && n.ISIS.NET != ""
}

func (g igp) enabled(i *network.Interface) bool {
	if g.isISIS() {
		// A passive interface needs no family on some platforms.
		return i != nil && i.ISIS != nil && (slices.Contains(i.ISIS.Families, g.family) || i.ISIS.Passive && len(i.ISIS.Families) == 0 && i.ISIS.Network == "")
	}
	return g.on(i).Area != ""
}

func (g igp) passive(i *network.Interface) bool {
	return g.on(i).Passive || g.isISIS() && i != nil && i.ISIS != nil && i.ISIS.Passive
}

func (g igp) active(p *port) bool {
	return g.runsOn(p.device.Node) && g.enabled(p.Interface) && !g.passive(p.Interface)
}

func (g igp) wantedActive(p *port) bool { return g.enabled(p.wanted) && !g.passive(p.wanted) }

func (g igp) redistributions(d *device) []network.Redistribution {
	if g.isISIS() {
		return d.ISIS.Redistribute
	}
	return g.process(d.Node).Redistribute
}

func (g igp) originatesDefault(n *network.Node) bool {
	return g.runsOn(n) && (g.isISIS() && n.ISIS.OriginateDefault || !g.isISIS() && g.process(n).OriginateDefault)
}

// do is device.do for the fix of this protocol.
func (g igp) do(d *device, p *port, name string, given values) step {
	all := values{}
	if process := g.process(d.Node); process != nil {
		all["process"] = process.ID
	} else if g.isISIS() && d.ISIS != nil {
		all["process"], all["level"] = d.ISIS.ID, d.ISIS.Level
	}
	if p != nil {
		all["area"] = g.on(p.Interface).Area
	}
	maps.Copy(all, given)
	if p != nil {
		return p.do(g.kind+"_"+name, g.family, all)
	}
	return d.do(g.kind+"_"+name, g.family, all)
}

func (p *port) runsIGP(family network.Family) bool {
	return slices.ContainsFunc(igps, func(g igp) bool { return g.family == family && g.enabled(p.Interface) })
}

// comparable reports whether the two ends' protocol settings are worth comparing.
func (g igp) comparable(j adjacency) bool {
	sound := func(p *port) bool { return p.device.whole && !p.misplaced() && !p.misaddressed(g.family) }
	linked := j.near.sharesSubnet(j.far, g.family) || j.near.unnumbered() && j.far.unnumbered() ||
		g.family == network.IPv6 && len(j.near.addresses(g.family))+len(j.far.addresses(g.family)) == 0
	return j.wired() && sound(j.near) && sound(j.far) && linked
}

func (a *Analysis) checkIGPs() {
	for _, g := range igps {
		var active []*port
		var pairs []adjacency
		for _, d := range a.devices {
			for _, j := range only(d.adjacent, g.comparable) {
				if g.active(j.near) {
					active = appendOnce(active, j.near)
				}
				if g.active(j.near) && g.active(j.far) {
					pairs = append(pairs, j)
				} else {
					a.checkOneSided(g, j)
				}
			}
		}
		a.checkIdentities(g, pairs)
		for _, j := range pairs {
			if g.isISIS() {
				a.compareISIS(g, j, active)
			} else {
				a.compareOSPF(g, j, active)
			}
		}
		for _, p := range active {
			a.checkAdjacencies(g, p, only(pairs, func(j adjacency) bool { return j.near == p }))
		}
	}
}

// breaks reports a fault that keeps a protocol from working on a port.
func (a *Analysis) breaks(g igp, p *port, f fault) {
	if p.igpCauses == nil {
		p.igpCauses = map[network.Protocol][]*cause{}
	}
	if f.cables == nil && p.physical().cabled() {
		f.cables = []*cable{p.physical().cable}
	}
	p.igpCauses[g.protocol] = appendOnce(p.igpCauses[g.protocol], a.report(f))
}

func (g igp) causesOn(j adjacency) []*cause {
	return appendOnce(appendOnce(j.near.causesTo(j.far), j.near.igpCauses[g.protocol]...), j.far.igpCauses[g.protocol]...)
}

// inactivity says why a protocol does not run on a port that faces another router.
func (g igp) inactivity(p, far *port) fault {
	f := fault{where: atPorts(p, far), weight: 65, deliberate: true}
	if g.active(far) {
		f.evidence = []string{fmt.Sprintf("%s runs %s and has no neighbour there", far, g.name)}
	}
	if differentAS(p.device, far.device) {
		f.weight += 100
	}
	if g.runsOn(p.device.Node) && g.enabled(p.Interface) {
		f.kind, f.message = g.kind+"_passive", fmt.Sprintf("%s is passive in %s, but faces the router %s", p, g.name, far.device.Name)
		f.fix, f.weight = fixedBy(g.do(p.device, p, "active", nil)), f.weight-5
		f.deliberate = differentAS(p.device, far.device) || p.segment.hasHost()
		return f
	}
	f.kind, f.message = g.kind+"_not_enabled", fmt.Sprintf("%s is not enabled on %s, which faces the router %s", g.name, p, far.device.Name)
	if f.fix = func() []step { return g.enable(p, far) }; !g.runsOn(p.device.Node) {
		f.weight += 70
		f.evidence = append(f.evidence, fmt.Sprintf("%s has no %s process, or none with an identity", p.device.Name, g.name))
	}
	return f
}

func differentAS(x, y *device) bool { return x.BGP != nil && y.BGP != nil && x.BGP.AS != y.BGP.AS }

func (g igp) enable(p, far *port) []step {
	if g.isISIS() {
		return g.enableISIS(p, far)
	}
	return g.enableOSPF(p, far)
}

// checkOneSided reports a link on which one router waits for a neighbour and the other, which is in the same
// network and has no other way to route over it, does not answer.
func (a *Analysis) checkOneSided(g igp, j adjacency) {
	if g.active(j.near) {
		return
	}
	wanted := g.wantedActive(j.near) && g.wantedActive(j.far)
	routedOtherwise := func(p, far *port) bool {
		return slices.ContainsFunc(p.device.references(), func(address netip.Addr) bool { return far.has(address) && p.device.peeringWith(address) == nil }) ||
			slices.ContainsFunc(igps, func(other igp) bool {
				return other != g && other.family == g.family && other.active(p) && other.active(far)
			})
	}
	if wanted || g.active(j.far) && !differentAS(j.near.device, j.far.device) && !j.near.segment.hasHost() &&
		!routedOtherwise(j.near, j.far) && !routedOtherwise(j.far, j.near) && len(j.near.addresses(g.family))+boolInt(g.runsOn(j.near.device.Node) && !g.isISIS()) > 0 {
		a.breaks(g, j.near, g.inactivity(j.near, j.far))
	}
}

func (d *device) peeringWith(address netip.Addr) *network.BGPPeer {
	if d.BGP != nil {
		if at := slices.IndexFunc(d.BGP.Peers, func(peer network.BGPPeer) bool { return peer.Address == address }); at >= 0 {
			return &d.BGP.Peers[at]
		}
	}
	return nil
}

// checkIdentities finds two routers of one domain with the same router id or system id.
func (a *Analysis) checkIdentities(g igp, pairs []adjacency) {
	neighbors := map[*device][]*device{}
	for _, j := range pairs {
		neighbors[j.near.device] = append(neighbors[j.near.device], j.far.device)
	}
	seen := map[*device]bool{}
	for _, start := range only(a.devices, func(d *device) bool { return len(neighbors[d]) > 0 }) {
		holders := map[string]*device{}
		for domain := []*device{start}; len(domain) > 0; domain = domain[1:] {
			d := domain[0]
			if seen[d] {
				continue
			}
			seen[d], domain = true, append(domain, neighbors[d]...)
			id := g.identity(d.Node)
			if other := holders[id]; other != nil && id != "" {
				a.reportIdentity(g, d, other)
			}
			holders[id] = d
		}
	}
}

func (g igp) identity(n *network.Node) string {
	switch {
	case !g.runsOn(n):
		return ""
	case g.isISIS():
		_, system := splitNET(n.ISIS.NET)
		return system
	case g.process(n).RouterID.IsValid() && !g.process(n).RouterID.IsUnspecified():
		return g.process(n).RouterID.String()
	}
	return ""
}

func (a *Analysis) reportIdentity(g igp, wrong, right *device) {
	id := g.identity(wrong.Node)
	owns := func(d *device) bool {
		address, _ := netip.ParseAddr(id)
		return g.identity(d.wanted) == id || g.identity(d.wanted) == "" && (d.Owner(address) != nil || d.BGP != nil && d.BGP.RouterID == address && address.IsValid() || trailingNumber(id) == trailingNumber(d.Name))
	}
	if owns(wrong) && !owns(right) {
		wrong, right = right, wrong
	}
	f := fault{kind: "ospf_duplicate_router_id", where: atNodes(wrong, right), key: string(g.protocol), message: fmt.Sprintf("%s and %s both have the %s router id %s", wrong.Name, right.Name, g.name, id)}
	f.evidence = []string{"each takes the other's announcements for its own"}
	if g.isISIS() {
		f.kind, f.message = "isis_duplicate_system_id", fmt.Sprintf("%s and %s both have the IS-IS system id %s", wrong.Name, right.Name, id)
		area, _ := splitNET(wrong.ISIS.NET)
		f.fix = fixedBy(g.changeNET(wrong, area+"."+a.freeSystemID(g, wrong)+".00")...)
	} else {
		f.fix = fixedBy(g.do(wrong, nil, "router_id", values{"id": a.freeRouterID(wrong, g.identity(wrong.wanted), g.identity)}))
	}
	for _, p := range wrong.ports {
		f.cables = []*cable{}
		a.breaks(g, p, f)
	}
}

// trailingNumber is how labs commonly tie an id to a name: 3.3.3.3 and 0000.0000.0003 are r3's.
func trailingNumber(text string) (number int) {
	for i, scale := len(text)-1, 1; i >= 0 && text[i] >= '0' && text[i] <= '9' && scale < 1e6; i, scale = i-1, scale*10 {
		number += scale * int(text[i]-'0')
	}
	return number
}

// freeRouterID returns the wanted id, or else one of the node's addresses that is nobody's id.
func (a *Analysis) freeRouterID(d *device, wanted string, identity func(*network.Node) string) string {
	candidates := []string{wanted}
	for _, loopbacks := range []bool{true, false} {
		for _, p := range only(d.ports, func(p *port) bool { return p.Loopback == loopbacks }) {
			for _, address := range p.addresses(network.IPv4) {
				candidates = append(candidates, address.Addr().String())
			}
		}
	}
	for i := range len(a.devices) + 1 {
		candidates = append(candidates, network.AreaID(uint32(i+1)))
	}
	return first(candidates, func(id string) bool {
		return id != "" && !slices.ContainsFunc(a.devices, func(other *device) bool { return identity(other.Node) == id })
	})
}

// checkAdjacencies folds a missing neighbour into its cause, or reports it if it has none.
func (a *Analysis) checkAdjacencies(g igp, p *port, expected []adjacency) {
	found := only(p.device.Neighbors, func(n network.Neighbor) bool { return n.Protocol == g.protocol && n.Interface == p.Name })
	up := count(found, func(n network.Neighbor) bool { return n.Up })
	if up >= len(expected) {
		return
	}
	var sound []adjacency
	for _, j := range expected {
		causes := g.causesOn(j)
		for _, c := range causes {
			c.explains("no %s adjacency between %s", g.protocol, pairName(p.device, j.far.device))
		}
		if len(causes) == 0 {
			sound = append(sound, j)
		}
	}
	if up >= len(sound) {
		return
	}
	far := sound[0].far
	for _, in := range []adjacency{{p, far}, {far, p}} {
		if source := first(in.far.Addresses, netip.Prefix.IsValid); g.protocol == network.OSPFv2 && in.near.FilterIn != "" {
			hello := subject{source: source.Addr(), destination: netip.MustParseAddr("224.0.0.5"), protocol: "ospf", in: in.near.Name}
			if f, denied := a.denial(in.near.device, in.near.FilterIn, hello, "OSPF from "+in.far.String()); denied {
				a.breaks(g, p, f)
				return
			}
		}
	}
	state := "hears no neighbour"
	if stuck := first(found, func(n network.Neighbor) bool { return !n.Up }); stuck.State != "" {
		state = fmt.Sprintf("has %s in the state %s", stuck.ID, stuck.State)
	}
	f := fault{
		kind: g.kind + "_adjacency_down", where: atPorts(p, far), key: p.Name, evidence: []string{fmt.Sprintf("%s %s", p, state)},
		message: fmt.Sprintf("%s and %s have no %s adjacency, though their settings agree; it may still be forming", p, far, g.name),
	}
	a.breaks(g, p, f)
}

func pairName(x, y *device) string { return min(x.Name, y.Name) + " and " + max(x.Name, y.Name) }

// authenticationDiffers reports whether two ends cannot accept each other's packets. Keys that are not shown are taken to agree.
func authenticationDiffers(x, y network.Authentication) bool {
	shared := slices.ContainsFunc(x.Keys, func(key network.Digest) bool { return slices.Contains(y.Keys, key) })
	return x.Type != y.Type || x.Type != "" && !shared && (len(x.Keys) > 0 && len(y.Keys) > 0 || len(x.KeyIDs) > 0 != (len(y.KeyIDs) > 0))
}

// authenticationFault compares the keys of two ends, and names the one that is unlike the rest of the lab.
// set returns the steps that give an end a type of authentication with the placeholder key, or none.
func authenticationFault[T comparable](x, y T, all []T, of func(T) network.Authentication, set func(T, string) []step) (wrong, right T, f fault, differs bool) {
	if !authenticationDiffers(of(x), of(y)) {
		return x, y, f, false
	}
	wrong, right, _ = disagreement[T]{value: func(one T) string { return fmt.Sprint("type ", of(one).Type) }, circles: [][]T{all}, usual: "type "}.differ(x, y)
	if of(x).Type == of(y).Type {
		wrong, right, _ = disagreement[T]{value: func(one T) string { return fmt.Sprint(of(one).Keys) }, circles: [][]T{all}, usual: fmt.Sprint(of(x).Keys)}.differ(x, y)
	}
	describe := func(one T) string {
		if of(one).Type == "" {
			return fmt.Sprint(one, " has none")
		}
		return fmt.Sprintf("%v has %s", one, of(one).Type)
	}
	f.message = fmt.Sprintf("%s, and %s", describe(wrong), describe(right))
	if of(x).Type == of(y).Type {
		f.message = fmt.Sprintf("%v and %v have different keys", wrong, right)
	}
	if f.fix = func() []step { return set(wrong, "") }; of(right).Type != "" {
		f.evidence = []string{"keys are never shown: put your own in place of " + placeholderKey + " at every end"}
		f.fix = func() []step { return append(set(wrong, of(right).Type), set(right, of(right).Type)...) }
	}
	return wrong, right, f, true
}
