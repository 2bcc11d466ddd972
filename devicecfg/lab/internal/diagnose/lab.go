package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

func (a *Analysis) checkNodes() {
	for _, d := range a.devices {
		if a.isSpare(d) {
			d.router, d.host = false, false
			continue
		}
		f := fault{where: atNodes(d), blocks: true}
		if d.wanted != nil {
			for _, wanted := range d.wanted.Interfaces {
				f.subnets = append(f.subnets, wanted.Addresses...)
			}
		}
		switch {
		case d.Stopped:
			f.kind, f.message, f.fix = "node_stopped", d.Name+" is not running", fixedBy(a.call("node_start", "node_id="+d.Name))
			f.evidence = []string{"GNS3 has it as stopped or suspended"}
			d.down = a.report(f)
			a.skip(d, "it is not running")
			continue
		case d.Silent:
			f.kind, f.message = "node_hung", d.Name+" is started but its console is silent; unless it is still booting, restart it, which loses what is unsaved"
			f.evidence, f.fix = []string{d.Unread[network.KindInterfaces]}, fixedBy(a.call("node_reload", "node_id="+d.Name))
			d.down = a.report(f)
		}
		a.noteUnchecked(d)
	}
}

// isSpare is true of a node that is no part of the network: it has no cable, and no other node is in any of its subnets.
func (a *Analysis) isSpare(d *device) bool {
	if d.wanted != nil || len(a.cables) == 0 || slices.ContainsFunc(d.ports, (*port).cabled) {
		return false
	}
	for address, owners := range a.owners {
		if owners[0].device != d && slices.ContainsFunc(d.ports, func(p *port) bool { return p.covers(address) }) {
			return false
		}
	}
	return true
}

func (a *Analysis) noteUnchecked(d *device) {
	for _, protocol := range d.OtherProtocols {
		a.skip(d, "its %s routes are traced, but the protocol's settings and neighbours are not judged", protocol)
	}
	for _, feature := range d.Unjudged {
		a.skip(d, "%s is not judged", feature)
	}
	kind := first(Kinds(), func(kind network.Kind) bool {
		return d.Unread[kind] != "" && !d.whole && (kind != network.KindNeighbors || d.dynamic())
	})
	if why := d.Unread[kind]; why == network.NotOnPlatform {
		a.skip(d, "gns3kit cannot read the %s of the platform %s", kind, d.Platform)
	} else if why != "" {
		a.skip(d, "%s", why)
	}
}

// inUse reports whether a cable is meant to carry traffic.
func (c *cable) inUse() bool {
	passive := func(p *port) bool {
		return p.bridges() || p.opaque || p.device.host && count(p.device.ports, (*port).cabled) == 1
	}
	return c.ends[0].configured() || c.ends[1].configured() || passive(c.ends[0]) && passive(c.ends[1])
}

func (a *Analysis) checkLinks() {
	for _, c := range only(a.cables, (*cable).inUse) {
		wanted := a.wantedLink(c)
		f := fault{where: atPorts(c.ends[:]...), key: c.ends[0].Name, cables: []*cable{c}}
		link := "link_id=" + c.ends[0].gns3Name()
		if c.Cut {
			f.kind, f.message, f.blocks, f.subnets = "link_cut", fmt.Sprintf("the link %s is suspended", c.Link), true, subnetsOf(c.ends[:]...)
			f.evidence, f.fix = []string{"GNS3 passes nothing over a suspended link"}, fixedBy(a.call("link_update", link, `kwargs={"suspend":false}`))
			c.causes = append(c.causes, a.reportUnless(wanted.Cut, f))
		}
		if harmful := only(c.Filters, isHarmful); len(harmful) > 0 {
			f.kind, f.message = "link_filtered", fmt.Sprintf("a filter on the link %s loses packets", c.Link)
			f.evidence, f.fix = []string{"filters: " + list(c.Filters)}, fixedBy(a.call("link_update", link, `kwargs={"filters":{}}`))
			f.blocks, f.loses, f.subnets = slices.ContainsFunc(harmful, dropsAll), true, nil
			asked := !slices.ContainsFunc(harmful, func(filter string) bool { return !slices.Contains(wanted.Filters, filter) })
			c.causes = append(c.causes, a.reportUnless(asked, f))
		}
	}
	for _, d := range a.devices {
		for _, p := range d.ports {
			a.checkPort(p)
		}
	}
}

// reportUnless keeps what the lab file asks for out of the findings, unless it breaks the path that was asked about.
func (a *Analysis) reportUnless(wanted bool, f fault) *cause {
	c := a.report(f)
	c.hidden = wanted
	return c
}

func (p *port) gns3Name() string { return p.device.Name + ":" + cmp.Or(p.Port, p.Name) }

func (a *Analysis) wantedLink(c *cable) network.Link {
	return first(a.Wanted.Links, func(link network.Link) bool {
		return link.Ends == c.Ends || link.Ends == [2]network.Endpoint{c.Ends[1], c.Ends[0]}
	})
}

// isHarmful is false for a filter that only slows packets a little.
func isHarmful(filter string) bool {
	words := strings.Fields(filter)
	if words[0] == "delay" && len(words) > 1 {
		delay, _ := strconv.Atoi(words[1])
		return delay >= 500 // each way, which is when pings time out
	}
	return !slices.Contains([]string{"rate", "reorder", "duplicate", "seed", "limit"}, words[0])
}

func dropsAll(filter string) bool {
	return slices.Contains([]string{"packet_loss 100", "frequency_drop -1", "frequency_drop 1"}, filter)
}

func (a *Analysis) checkPort(p *port) {
	carrier := p.physical()
	used := p.Loopback && len(p.Addresses) > 0 && p.device.router || p.VLAN != 0 && p.routed() && p.configured() && p.parent == nil ||
		carrier.cabled() && carrier.cable.inUse() && (p == carrier || p.configured())
	if p.opaque || p.Absent || !used || !p.Down || p.parent != nil && p.parent.Down {
		return
	}
	f := fault{where: atPorts(p), key: p.Name, blocks: true, subnets: subnetsOf(p)}
	if carrier.cabled() {
		f.cables = []*cable{carrier.cable}
	}
	if p.Shutdown {
		f.kind, f.message, f.evidence = "interface_shutdown", p.String()+" is shut down", []string{p.describe()}
		f.fix = func() []step { return append([]step{p.do("no_shutdown", "", nil)}, a.restoreHost(p)...) }
		a.reportOn(f, p)
		return
	}
	// A port also goes down with its link or its far end.
	if carrier.cabled() && (carrier.cable.Cut || carrier.far.Shutdown || carrier.far.device.down != nil) {
		return
	}
	f.kind, f.message, f.evidence = "interface_down", p.String()+" is down, though it is not shut down", []string{p.describe()}
	a.reportOn(f, p)
}

func (p *port) describe() string {
	text := fmt.Sprintf("%s has the addresses %s", p, list(p.Addresses))
	if len(p.Addresses) == 0 {
		text = p.String() + " has no address"
	} else if len(p.Addresses) == 1 {
		text = fmt.Sprintf("%s has %s", p, p.Addresses[0])
	}
	if far := p.physical().far; far != nil {
		return text + " and is cabled to " + far.String()
	} else if p.Port != "" {
		return text + " and no cable"
	}
	return text
}

// checkAgainstFile compares the nodes and cables with the lab file's.
func (a *Analysis) checkAgainstFile() {
	for _, node := range a.Wanted.Nodes {
		if a.byName[node.Name] == nil {
			missing := &device{Node: &network.Node{Name: node.Name}}
			f := fault{kind: "node_missing", where: atNodes(missing), message: node.Name + " is in the lab file but not in the project; lab apply creates it", blocks: true}
			for _, wanted := range node.Interfaces {
				f.subnets = append(f.subnets, wanted.Addresses...)
			}
			missing.down = a.report(f)
			a.standIn(missing)
		}
	}
	var pairs [][2]*port
	for _, link := range a.Wanted.Links {
		x, y := a.portAt(link.Ends[0]), a.portAt(link.Ends[1])
		if x != nil && y != nil && x.far != y {
			pairs = append(pairs, [2]*port{x, y})
		}
	}
	a.reportRecabling(pairs, "the lab file links them")
}

// standIn puts a node that is missing where the lab file has it, so that what it would have done is laid to it.
func (a *Analysis) standIn(missing *device) {
	missing.byName, missing.island = map[string]*port{}, missing
	a.devices = append(a.devices, missing)
	for _, link := range a.Wanted.Links {
		for side, end := range link.Ends {
			if far := a.portAt(link.Ends[1-side]); end.Node == missing.Name && far != nil {
				p := missing.addPort(&network.Interface{Name: end.Interface})
				for _, member := range far.servedPorts() {
					member.segment.open, p.partners, member.partners = true, append(p.partners, member), append(member.partners, p)
				}
			}
		}
	}
}

// servedPorts returns the routed ports that depend on a port: itself, its subinterfaces, or those beyond a switch.
func (p *port) servedPorts() []*port {
	if p.bridges() {
		f := newFlooding()
		f.receive(p, 0, nil)
		f.drain()
		return only(f.order, func(other *port) bool { return other.segment != nil })
	}
	return only(append([]*port{p}, p.children...), func(other *port) bool { return other.segment != nil })
}

func (a *Analysis) portAt(end network.Endpoint) *port {
	if d := a.byName[end.Node]; d != nil {
		return d.byName[end.Interface]
	}
	return nil
}

// reportRecabling reports pairs of ports that should be cabled to each other. Pairs that have each other's cables are one cause.
func (a *Analysis) reportRecabling(pairs [][2]*port, why string) {
	for len(pairs) > 0 {
		group, ports := pairs[:1:1], pairs[0][:]
		pairs = pairs[1:]
		for grown := true; grown; {
			at := slices.IndexFunc(pairs, func(pair [2]*port) bool {
				return slices.Contains(ports, pair[0].far) || slices.Contains(ports, pair[1].far)
			})
			if grown = at >= 0; grown {
				group, ports, pairs = append(group, pairs[at]), append(slices.Clip(ports), pairs[at][:]...), slices.Delete(slices.Clone(pairs), at, at+1)
			}
		}
		a.reportCables(group, ports, why)
	}
}

func (a *Analysis) reportCables(pairs [][2]*port, ports []*port, why string) {
	f := fault{kind: "link_missing", blocks: true, message: fmt.Sprintf("%s and %s are not linked, though %s", pairs[0][0], pairs[0][1], why)}
	// The node whose own ports were mixed up is the likeliest culprit.
	involved := func(p *port) int {
		return count(ports, func(other *port) bool {
			return other.device == p.device || other.far != nil && other.far.device == p.device && !slices.Contains(ports, other.far)
		})
	}
	ports = slices.Clone(ports)
	slices.SortStableFunc(ports, func(x, y *port) int { return involved(y) - involved(x) })
	f.where, f.key = atPorts(ports...), ports[0].Name
	var steps []step
	var affected []*port
	for _, p := range ports {
		if affected = appendOnce(affected, p); p.cabled() && !slices.Contains(f.cables, p.cable) {
			f.kind, f.cables, affected = "link_miscabled", append(f.cables, p.cable), appendOnce(affected, p.far)
			steps = append(steps, a.call("link_delete", "link_id="+p.gns3Name()))
		}
		f.evidence = append(f.evidence, p.describe())
	}
	for _, pair := range pairs {
		steps = append(steps, a.call("link_create", fmt.Sprintf("endpoints=[%q,%q]", pair[0].gns3Name(), pair[1].gns3Name())))
		f.subnets = append(f.subnets, subnetsOf(slices.Concat(pair[0].servedPorts(), pair[1].servedPorts())...)...)
		join(pair[0].servedPorts(), pair[1].servedPorts())
	}
	f.fix = fixedBy(steps...)
	a.reportOn(f, affected...)
}

// join records that two groups of ports would be one segment, but for a cause.
func join(some, others []*port) {
	for _, p := range some {
		for _, other := range others {
			p.partners, other.partners = appendOnce(p.partners, other), appendOnce(other.partners, p)
		}
	}
}

func (a *Analysis) checkAbsentInterfaces() {
	for _, d := range a.devices {
		for _, p := range d.ports {
			if !p.Absent || p.Line == "" || !p.configured() && p.OSPF == nil {
				continue
			}
			f := fault{
				kind: "interface_absent", where: atPorts(p), key: p.Name, blocks: true, subnets: subnetsOf(p),
				message:  fmt.Sprintf("%s has configuration for %s, an interface that it does not have", d.Name, p.Name),
				evidence: []string{fmt.Sprintf("%q has the addresses %s", p.Line, list(p.Addresses))},
				fix:      fixedBy(p.do("remove_interface", "", nil)),
			}
			meant := p.meantFor()
			if meant == nil {
				a.reportOn(f, p)
				continue
			}
			f.where, f.message = atPorts(p, meant), f.message+"; it looks meant for "+meant.Name
			f.evidence = append(f.evidence, meant.describe())
			f.fix = fixedBy(p.do("remove_interface", "", nil), d.rewritten(p.Line, p.Name, meant.Name))
			a.reportOn(f, p, meant)
		}
	}
}

// meantFor returns the cabled port without an address that the configuration of an absent one would suit.
func (p *port) meantFor() *port {
	bare := only(p.device.ports, func(other *port) bool { return other.cabled() && other.routed() && len(other.Addresses) == 0 })
	return first(bare, func(other *port) bool {
		return slices.ContainsFunc(other.mates(), func(mate *port) bool {
			return slices.ContainsFunc(mate.Addresses, func(address netip.Prefix) bool { return p.covers(address.Addr()) })
		})
	})
}

func (a *Analysis) checkMTUs() {
	var all []*port
	for _, s := range a.segments {
		if len(s.ports) > 1 {
			all = append(all, s.ports...)
		}
	}
	for _, s := range a.segments {
		ports := only(s.ports, func(p *port) bool { return p.configured() && p.MTU != 0 && !p.misplaced() })
		mtus := disagreement[*port]{value: func(p *port) string { return text(p.MTU) }, circles: [][]*port{ports, all}, usual: "1500", wanted: func(p *port) string {
			if p.wanted == nil {
				return ""
			}
			return text(p.wanted.MTU)
		}}
		for _, p := range ports {
			other := first(ports, func(other *port) bool { return other.MTU != p.MTU })
			if other == nil {
				break
			}
			if wrong, right, _ := mtus.differ(p, other); !wrong.hasCause("mtu_mismatch") && !right.hasCause("mtu_mismatch") && (!wrong.ignoresMTU() || !right.ignoresMTU()) {
				a.reportOn(fault{
					kind: "mtu_mismatch", where: atPorts(wrong, right), key: wrong.Name, cables: wrong.wayTo(right),
					message:  fmt.Sprintf("the MTU is %d on %s and %d on %s", wrong.MTU, wrong, right.MTU, right),
					evidence: []string{fmt.Sprintf("packets over %d bytes are lost between them, and OSPF and IS-IS form no adjacency", min(wrong.MTU, right.MTU))},
					fix:      fixedBy(wrong.do("mtu", "", values{"mtu": text(right.MTU)})),
				}, wrong)
			}
		}
	}
}

func (p *port) ignoresMTU() bool {
	return p.OSPF != nil && p.OSPF.IgnoresMTU || p.OSPF6 != nil && p.OSPF6.IgnoresMTU
}

func (p *port) hasCause(kinds ...string) bool {
	return slices.ContainsFunc(p.allCauses(), func(c *cause) bool { return slices.Contains(kinds, c.kind()) })
}

// misplaced reports whether a port is on a segment that it does not belong to, or lacks the configuration that it should have.
func (p *port) misplaced() bool {
	return p.hasCause("link_miscabled", "link_missing", "access_vlan_mismatch", "interface_absent")
}
