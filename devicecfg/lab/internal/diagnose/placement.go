package diagnose

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// checkPlacement finds the subnets whose members are not on one segment, because of a cable or a VLAN.
func (a *Analysis) checkPlacement() {
	var subnets []netip.Prefix
	parts := map[netip.Prefix][][]*port{}
	for _, s := range a.segments {
		members := map[netip.Prefix][]*port{}
		for _, p := range s.ports {
			for _, address := range p.intended() {
				if p.wired() && p.VRF == "" && !address.IsSingleIP() && (p.device.router || p.device.host) {
					subnet := address.Masked()
					if members[subnet] == nil && parts[subnet] == nil {
						subnets = append(subnets, subnet)
					}
					members[subnet] = appendOnce(members[subnet], p)
				}
			}
		}
		for subnet, ports := range members {
			parts[subnet] = append(parts[subnet], ports)
		}
	}
	var pairs [][2]*port
	for _, subnet := range subnets {
		// The main part has a router, or else the most members.
		split := parts[subnet]
		size := func(part []*port) int {
			return len(part) + min(count(part, func(p *port) bool { return p.device.router }), 1)
		}
		slices.SortStableFunc(split, func(x, y []*port) int { return size(y) - size(x) })
		for _, part := range split[1:] {
			if pair := a.rejoin(subnet, part, split[0]); pair[0] != nil {
				pairs = appendOnce(pairs, pair)
			}
		}
	}
	a.reportRecabling(pairs, "they are in one subnet")
}

// intended returns the addresses that the lab file gives a port, or else its own.
func (p *port) intended() []netip.Prefix {
	if p.wanted != nil && len(p.wanted.Addresses) > 0 {
		return p.wanted.Addresses
	}
	return p.Addresses
}

// rejoin reports the VLAN that keeps part of a subnet from the rest, or returns the two ports that lack a cable.
func (a *Analysis) rejoin(subnet netip.Prefix, part, main []*port) (pair [2]*port) {
	x, y := part[0], main[0]
	if slices.Contains(x.partners, y) || x.misplaced() || y.misplaced() || !belongTogether(subnet, part, main) {
		return pair
	}
	if path := switchPath(y, x); len(path) > 0 {
		if f, found := a.vlanFault(y, x, path); found {
			f.blocks, f.subnets = true, []netip.Prefix{subnet}
			f.evidence = append(f.evidence, fmt.Sprintf("%s and %s are both in %s, but no frame passes between them", x, y, subnet))
			c := a.report(f)
			for _, p := range slices.Concat(part, main) {
				if p.physical().far == f.where[0].port || p == f.where[0].port {
					p.causes = appendOnce(p.causes, c)
				}
			}
			join(part, main)
		}
		return pair
	}
	// The cable may be in another port of the same node.
	for _, ends := range [][2]*port{{x, y}, {y, x}} {
		bare := first(ends[1].mates(), func(p *port) bool { return p.device == ends[0].device && p.cabled() && len(p.Addresses) == 0 })
		if bare != nil && !ends[0].physical().cabled() {
			return [2]*port{ends[0].physical(), bare.far}
		}
	}
	if x.segment.open || y.segment.open {
		return pair
	}
	ends := [2]*port{plugFor(part), plugFor(main)}
	if ends[0] == nil || ends[1] == nil {
		join(part, main)
		a.report(fault{
			kind: "link_missing", where: atPorts(x, y), key: x.Name, blocks: true, subnets: []netip.Prefix{subnet},
			message: fmt.Sprintf("%s and %s are both in %s, but no cable joins their segments", x, y, subnet), evidence: []string{x.describe(), y.describe()},
		})
		return pair
	}
	return ends
}

// belongTogether tells a subnet that is cut in two from one that is used twice, and from an address that is simply wrong.
func belongTogether(subnet netip.Prefix, part, main []*port) bool {
	family := network.FamilyOf(subnet.Addr())
	pointsAt := func(from, to []*port) bool {
		return slices.ContainsFunc(from, func(p *port) bool {
			gateway := p.device.gateway(family)
			return p.device.host && gateway.IsValid() && slices.ContainsFunc(to, func(other *port) bool { return other.has(gateway) }) &&
				!slices.ContainsFunc(from, func(other *port) bool { return other.has(gateway) })
		})
	}
	x, y := part[0], main[0]
	switch {
	case x.wanted != nil && len(x.wanted.Addresses) > 0 && y.wanted != nil && len(y.wanted.Addresses) > 0, pointsAt(part, main), pointsAt(main, part):
		return true
	case x.device == y.device, slices.ContainsFunc(part, func(p *port) bool {
		return p.device.host && p.device.gateway(family).Is4() && !subnet.Contains(p.device.gateway(family))
	}):
		return false
	case slices.ContainsFunc(x.addresses(family), func(address netip.Prefix) bool { return y.has(address.Addr()) }):
		return false
	}
	return len(part) == 1 && (len(main) == 1 || x.device.host || subnet.Addr().BitLen()-subnet.Bits() > 2 && len(switchPath(y, x)) > 0)
}

// plugFor returns the port by which part of a subnet would be cabled to the rest.
func plugFor(part []*port) *port {
	p := part[0].physical()
	if len(part) == 1 && p.Port != "" && (!p.cabled() || !p.far.bridges() || len(p.segment.ports) > 1) {
		return p
	}
	if !p.cabled() || !p.far.bridges() {
		return nil
	}
	// A free port of its switch will do, if that is in the same VLAN.
	return first(p.far.device.ports, func(free *port) bool {
		return !free.cabled() && free.Port != "" && free.Mode == p.far.Mode && free.VLAN == p.far.VLAN && !free.Shutdown
	})
}

// switchPath returns the switch ports between two routed ports, whatever their VLANs.
func switchPath(from, to *port) []*port {
	start := from.physical()
	if start.cabled() {
		start = start.far
	}
	if !start.bridges() && (from.VLAN == 0 || from.parent != nil) {
		return nil
	}
	paths, queue := map[*device][]*port{start.device: only([]*port{start}, (*port).bridges)}, []*device{start.device}
	for i := 0; i < len(queue); i++ {
		if queue[i] == to.device && to.VLAN != 0 && to.parent == nil {
			return paths[queue[i]]
		}
		for _, out := range queue[i].ports {
			if !out.bridges() || !out.cabled() {
				continue
			}
			path := append(slices.Clip(paths[queue[i]]), out)
			if out.far == to.physical() {
				return path
			}
			if _, seen := paths[out.far.device]; !seen && out.far.bridges() {
				paths[out.far.device], queue = append(path, out.far), append(queue, out.far.device)
			}
		}
	}
	return nil
}

// vlanFault finds the switch port on the way from the main part of a subnet to a stray one that is set wrongly.
func (a *Analysis) vlanFault(main, stray *port, path []*port) (fault, bool) {
	path = only(path, func(p *port) bool { return p.Mode != "" })
	if len(path) == 0 {
		return fault{}, false
	}
	for _, p := range path {
		if w := p.wanted; w != nil && w.Mode != "" && (w.Mode != p.Mode || w.Mode == network.Access && max(w.VLAN, 1) != p.untagged()) {
			if w.Mode == network.Access {
				return a.accessFault(p, max(w.VLAN, 1), "the lab file"), true
			}
			return a.trunkFault(p, edgeVLAN(stray, path[len(path)-1])), true
		}
	}
	mainEdge, strayEdge := path[0], path[len(path)-1]
	vlan, strayVLAN := edgeVLAN(main, mainEdge), edgeVLAN(stray, strayEdge)
	for _, edge := range [][2]*port{{main, mainEdge}, {stray, strayEdge}} {
		if tagged := edge[0].parent != nil && edge[0].VLAN != 0; tagged && edge[1].vlanOf(edge[0].VLAN) == 0 && (vlan == strayVLAN || edge[1].Mode == network.Access) {
			return a.trunkFault(edge[1], edge[0].VLAN), true
		}
	}
	if vlan != strayVLAN {
		// A router that is alone with strangers has been moved, and not its hosts.
		if main.device.router && count(main.mates(), func(p *port) bool { return p.sharesSubnet(main, network.IPv4) || p.sharesSubnet(main, network.IPv6) }) == 0 &&
			(len(main.mates()) > 0 && !stray.amongStrangers() || len(stray.mates()) > 0 && !stray.amongStrangers() || vlan == 1 && main.parent == nil) {
			main, stray, strayEdge, vlan = stray, main, mainEdge, strayVLAN
		}
		if stray.parent != nil && stray.VLAN != 0 {
			return fault{
				kind: "access_vlan_mismatch", where: atPorts(stray, strayEdge), key: stray.Name, fix: fixedBy(stray.do("subinterface_vlan", "", values{"vlan": text(vlan)})),
				message: fmt.Sprintf("%s tags its frames with VLAN %d, but the rest of its subnet is in VLAN %d", stray, stray.VLAN, vlan),
			}, true
		}
		return a.accessFault(strayEdge, vlan, main.String()), true
	}
	return a.trunksFault(path, vlan)
}

func (p *port) amongStrangers() bool {
	return slices.ContainsFunc(p.mates(), func(mate *port) bool {
		return len(mate.Addresses) > 0 && !p.sharesSubnet(mate, network.IPv4) && !p.sharesSubnet(mate, network.IPv6)
	})
}

// trunksFault looks at the links between switches.
func (a *Analysis) trunksFault(path []*port, vlan int) (fault, bool) {
	for _, p := range path {
		if p.far.Mode == "" {
			continue
		}
		if !p.carries(vlan) && p.Mode == network.Access && p.far.Mode == network.Access && p.far.carries(vlan) {
			return a.accessFault(p, vlan, p.far.String()), true
		} else if !p.carries(vlan) || p.Mode == network.Access && p.far.tagOf(vlan) != 0 && p.far.carries(vlan) {
			return a.trunkFault(p, vlan), true
		}
	}
	for _, p := range path {
		if p.Mode == network.Trunk && p.far.Mode != "" && p.tagOf(vlan) != p.far.tagOf(vlan) && (p.untagged() != 1 || p.far.Mode == network.Access) {
			return fault{
				kind: "native_vlan_mismatch", where: atPorts(p, p.far), key: p.Name, cables: []*cable{p.cable},
				message: fmt.Sprintf("untagged frames are in VLAN %d on %s and in VLAN %d on %s", p.untagged(), p, p.far.untagged(), p.far),
				fix:     a.switchFix(p, "native_vlan", network.Trunk, p.far.untagged(), p.far.untagged()),
			}, true
		}
	}
	return fault{}, false
}

// edgeVLAN is the VLAN that a routed port's frames are meant to be in.
func edgeVLAN(routed, edge *port) int {
	if routed.VLAN != 0 {
		return routed.VLAN
	}
	return edge.untagged()
}

func (a *Analysis) accessFault(p *port, vlan int, authority string) fault {
	f := fault{
		kind: "access_vlan_mismatch", where: atPorts(p), key: p.Name, fix: a.switchFix(p, "access_vlan", network.Access, vlan, vlan),
		message: fmt.Sprintf("%s is in VLAN %d, where %s has VLAN %d", p, p.untagged(), authority, vlan),
	}
	if p.cabled() {
		f.where, f.cables = atPorts(p, p.far), []*cable{p.cable}
		f.message = fmt.Sprintf("%s puts %s in VLAN %d, where %s has VLAN %d", p, p.far.device.Name, p.untagged(), authority, vlan)
	}
	return f
}

func (a *Analysis) trunkFault(p *port, vlan int) fault {
	f := fault{kind: "vlan_missing_from_trunk", where: atPorts(p, p.far), key: p.Name, cables: []*cable{p.cable}}
	if p.Mode == network.Access {
		f.message = fmt.Sprintf("%s is an access port in VLAN %d, but must be a trunk to carry VLAN %d to %s", p, p.untagged(), vlan, p.far.device.Name)
		f.fix = a.switchFix(p, "trunk", network.Trunk, max(p.far.VLAN, 1), vlan)
		return f
	}
	f.message, f.evidence = fmt.Sprintf("the trunk %s does not carry VLAN %d", p, vlan), []string{"it carries " + network.Ranges(p.Trunk)}
	f.fix = fixedBy(p.do("trunk_vlan", "", values{"vlan": text(vlan)}))
	return f
}

func (a *Analysis) switchFix(p *port, name string, mode network.PortMode, untagged, vlan int) func() []step {
	return func() []step {
		if p.device.reader == nil && a.SwitchFix != nil {
			return []step{{lines: a.SwitchFix(p.device.Name, p.Name, mode, untagged)}}
		}
		return []step{p.do(name, "", values{"vlan": text(vlan)})}
	}
}
