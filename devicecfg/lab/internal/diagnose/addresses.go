package diagnose

import (
	"cmp"
	"fmt"
	"math/bits"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

func (a *Analysis) checkAddresses() {
	for _, family := range families {
		for _, d := range a.devices {
			for _, p := range d.ports {
				a.checkWantedAddresses(p, family)
			}
		}
		for _, s := range a.segments {
			ports := only(s.ports, func(p *port) bool {
				return !p.opaque && !p.misplaced() && !p.misaddressed(family) && (p.device.router || p.device.host)
			})
			a.checkDuplicates(ports, family)
			a.checkSubnets(s, only(ports, func(p *port) bool { return !p.misaddressed(family) }), family)
		}
	}
	for _, d := range a.devices {
		a.checkDistantDuplicates(d)
		cabled := first(d.ports, func(p *port) bool { return p.cabled() && p.routed() && !p.opaque })
		if (d.host || d.router) && cabled != nil && !slices.ContainsFunc(d.ports, func(p *port) bool { return p.configured() || len(p.causes) > 0 }) {
			a.reportOn(fault{kind: "no_address", where: atPorts(cabled), message: d.Name + " has no address on any interface", evidence: []string{cabled.describe()}, blocks: true}, cabled)
		}
	}
}

func (p *port) misaddressed(family network.Family) bool {
	return slices.ContainsFunc(p.causes, func(c *cause) bool { return c.faults[0].key == p.Name+" "+string(family) })
}

// reportAddress reports that a port has the address old, if any, where it should have right, if that is known.
func (a *Analysis) reportAddress(f fault, p *port, old, right netip.Prefix) {
	family := network.FamilyOf(cmp.Or(old, right).Addr())
	f.key, f.subnets = p.Name+" "+string(family), only([]netip.Prefix{old, right}, netip.Prefix.IsValid)
	if p.physical().cabled() {
		f.cables = []*cable{p.physical().cable}
	}
	if right.IsValid() {
		f.fix = func() []step { return a.readdress(p, old, right) }
	}
	a.reportOn(f, p)
}

func (a *Analysis) readdress(p *port, old, right netip.Prefix) (steps []step) {
	family := network.FamilyOf(right.Addr())
	given := values{"address": right.String()}
	if gateway := p.rightGateway(right); p.device.host && gateway.IsValid() {
		given["gateway"] = gateway.String()
	}
	if old.IsValid() {
		steps = append(steps, p.do("remove_address", family, values{"address": old.String()}).optional())
	}
	steps = append(steps, p.do("address", family, given))
	if given["gateway"] != "" {
		// A host loses its routes with its address.
		steps = append(steps, p.do("gateway", family, given).optional())
	}
	return steps
}

// restoreHost puts back what a host forgets when its port goes down.
func (a *Analysis) restoreHost(p *port) (steps []step) {
	for _, address := range p.intended() {
		family := network.FamilyOf(address.Addr())
		if !p.has(address.Addr()) && len(p.addresses(family)) == 0 {
			steps = append(steps, a.readdress(p, netip.Prefix{}, address)...)
		} else if gateway := p.rightGateway(address); p.device.host && gateway.IsValid() && !p.device.gateway(family).IsValid() {
			steps = append(steps, p.do("gateway", family, values{"address": address.String(), "gateway": gateway.String()}).optional())
		}
	}
	return steps
}

func (a *Analysis) checkWantedAddresses(p *port, family network.Family) {
	if p.wanted == nil || p.opaque || p.hasCause("interface_absent") {
		return
	}
	wanted := ofFamily(p.wanted.Addresses, family)
	right := first(wanted, func(address netip.Prefix) bool { return !slices.Contains(p.Addresses, address) })
	old := first(p.addresses(family), func(address netip.Prefix) bool { return !slices.Contains(wanted, address) })
	if !right.IsValid() || !old.IsValid() && p.Shutdown && p.device.host {
		return
	}
	f := fault{where: atPorts(p), message: fmt.Sprintf("%s has %s, where the lab file has %s", p, old, right), evidence: []string{p.describe()}}
	other := first(a.owners[old.Addr()], func(other *port) bool { return other.device != p.device })
	switch {
	case !old.IsValid():
		f.kind, f.message, f.blocks = "no_address", fmt.Sprintf("%s lacks the address %s that the lab file gives it", p, right), len(p.Addresses) == 0
	case other != nil:
		f.kind, f.where, f.loses = "duplicate_address", atPorts(p, other), true
		f.message = fmt.Sprintf("%s has %s, which is the address of %s; the lab file has %s", p, old.Addr(), other, right)
	case old.Addr() == right.Addr():
		f.kind = "wrong_mask"
	case right.Contains(old.Addr()) || len(p.mates()) == 0:
		f.kind = "wrong_address"
	default:
		f.kind, f.where = "subnet_mismatch", atPorts(p, p.mates()[0])
		f.evidence = append(f.evidence, p.mates()[0].describe())
	}
	a.reportAddress(f, p, old, right)
}

func (a *Analysis) checkDuplicates(ports []*port, family network.Family) {
	seen := map[netip.Addr]*port{}
	for _, p := range ports {
		for _, address := range p.addresses(family) {
			wrong, right := p, seen[address.Addr()]
			if seen[address.Addr()] = p; right == nil || right.device == p.device {
				continue
			}
			// The one whose proper address others are still looking for has changed. Failing that, a host is likelier to be wrong.
			if !a.sought(wrong, address).IsValid() && a.sought(right, address).IsValid() || !a.sought(wrong, address).IsValid() && wrong.device.router && right.device.host {
				wrong, right = right, wrong
			}
			old := first(wrong.Addresses, func(own netip.Prefix) bool { return own.Addr() == address.Addr() })
			a.reportAddress(fault{
				kind: "duplicate_address", where: atPorts(wrong, right), loses: true, evidence: []string{wrong.describe(), right.describe()},
				message: fmt.Sprintf("%s and %s both have the address %s", wrong, right, address.Addr()),
			}, wrong, old, a.addressFor(wrong, address))
		}
	}
}

// checkDistantDuplicates finds a loopback address that another node has too. One that both have besides their own is anycast.
func (a *Analysis) checkDistantDuplicates(d *device) {
	for _, p := range only(d.ports, func(p *port) bool { return p.Loopback && d.router }) {
		for _, address := range p.Addresses {
			family := network.FamilyOf(address.Addr())
			other := first(a.owners[address.Addr()], func(other *port) bool { return other.device != d && !other.misaddressed(family) })
			if other == nil || p.misaddressed(family) {
				continue
			}
			hasOwn := func(x *device) bool {
				return slices.ContainsFunc(x.ports, func(q *port) bool {
					return q.Loopback && slices.ContainsFunc(q.addresses(family), func(own netip.Prefix) bool { return len(a.owners[own.Addr()]) == 1 })
				})
			}
			// Of two loopbacks, the one to report is that whose node is sought under another address, or else that with no other.
			if other.Loopback && (hasOwn(d) && hasOwn(other.device) || a.soughtLoopback(other, family).IsValid() || hasOwn(other.device) == hasOwn(d) && !a.soughtLoopback(p, family).IsValid() && d.namedBy(address.Addr())) {
				continue
			}
			if other.Loopback && hasOwn(other.device) {
				p, other = other, p
			}
			f := fault{kind: "duplicate_address", where: atPorts(p, other), loses: true, message: fmt.Sprintf("%s and %s both have the address %s", p, other, address.Addr()), evidence: []string{p.describe(), other.describe()}}
			a.reportAddress(f, p, address, a.soughtLoopback(p, family))
			break
		}
	}
}

// namedBy reports whether the node has an address as a router id while the other nodes that have the address do not.
func (d *device) namedBy(address netip.Addr) bool {
	return d.OSPF != nil && d.OSPF.RouterID == address || d.BGP != nil && d.BGP.RouterID == address
}

// soughtLoopback returns the address that a loopback evidently had: one that nobody has, but that the node announces or uses as its id.
func (a *Analysis) soughtLoopback(p *port, family network.Family) netip.Prefix {
	var hints []netip.Prefix
	if process := p.device.BGP; process != nil {
		hints = append(hints, only(process.Networks, netip.Prefix.IsSingleIP)...)
		hints = append(hints, netip.PrefixFrom(process.RouterID, 32))
	}
	if process := p.device.OSPF; process != nil {
		hints = append(hints, netip.PrefixFrom(process.RouterID, 32))
	}
	return first(hints, func(hint netip.Prefix) bool {
		return hint.IsValid() && network.FamilyOf(hint.Addr()) == family && len(a.owners[hint.Addr()]) == 0
	})
}

// references returns the addresses that a node expects its neighbours to have.
func (d *device) references() (addresses []netip.Addr) {
	for _, route := range slices.Concat(d.Static, only(d.Routes, func(r network.Route) bool { return r.Protocol == network.Static })) {
		for _, hop := range route.NextHops {
			addresses = append(addresses, hop.Address)
		}
	}
	if d.BGP != nil {
		for _, peer := range d.BGP.Peers {
			addresses = append(addresses, peer.Address)
		}
	}
	return only(addresses, netip.Addr.IsValid)
}

// sought returns an address in a subnet that nobody on the segment has, but that a router's neighbours send to.
func (a *Analysis) sought(p *port, subnet netip.Prefix) netip.Addr {
	if !p.device.router {
		return netip.Addr{}
	}
	for _, mate := range p.mates() {
		for _, address := range mate.device.references() {
			if subnet.Contains(address) && !slices.ContainsFunc(p.segment.ports, func(owner *port) bool { return owner.has(address) }) {
				return address
			}
		}
	}
	return netip.Addr{}
}

// addressFor picks an address in a subnet for a port: the one that is sought, else one like its own, else the first free one.
func (a *Analysis) addressFor(p *port, subnet netip.Prefix) netip.Prefix {
	subnet = subnet.Masked()
	candidates := []netip.Addr{a.sought(p, subnet)}
	for _, own := range p.addresses(network.FamilyOf(subnet.Addr())) {
		candidates = append(candidates, withHostPart(subnet, own.Addr()))
	}
	for address, tries := subnet.Addr(), 0; subnet.Contains(address) && tries < 1024; address, tries = address.Next(), tries+1 {
		candidates = append(candidates, address)
	}
	free := first(candidates, func(address netip.Addr) bool {
		return address.IsValid() && usable(netip.PrefixFrom(address, subnet.Bits())) && len(a.owners[address]) == 0 &&
			(p.device.router || !slices.Contains(p.device.references(), address))
	})
	if !free.IsValid() {
		return netip.Prefix{}
	}
	return netip.PrefixFrom(free, subnet.Bits())
}

func withHostPart(subnet netip.Prefix, like netip.Addr) netip.Addr {
	bytes, host := subnet.Masked().Addr().AsSlice(), like.AsSlice()
	for bit := subnet.Bits(); bit < 8*len(bytes); bit++ {
		bytes[bit/8] |= host[bit/8] & (0x80 >> (bit % 8))
	}
	address, _ := netip.AddrFromSlice(bytes)
	return address
}

// usable is false for the first address of a subnet, and for the last in IPv4.
func usable(address netip.Prefix) bool {
	return address.Addr().BitLen()-address.Bits() < 2 ||
		address.Addr() != address.Masked().Addr() && (address.Addr().Is6() || address.Contains(address.Addr().Next()))
}

func (a *Analysis) checkSubnets(s *segment, ports []*port, family network.Family) {
	addressed := only(ports, func(p *port) bool { return len(p.addresses(family)) > 0 && !p.unnumbered() })
	for _, p := range ports {
		own := p.addresses(family)
		switch {
		case p.misaddressed(family) || p.unnumbered() && len(addressed) == 0:
		case len(own) == 0:
			a.checkBare(s, p, addressed, family)
		case own[0].Addr().Is4() && !usable(own[0]) && slices.ContainsFunc(addressed, func(other *port) bool { return other != p && p.sharesSubnet(other, family) }):
			a.reportAddress(fault{
				kind: "wrong_address", where: atPorts(p), loses: true, evidence: []string{p.describe()},
				message: fmt.Sprintf("%s has %s, which is the network or broadcast address of its subnet", p, own[0]),
			}, p, own[0], a.addressFor(p, own[0]))
		case !slices.ContainsFunc(append(p.mates(), p.partners...), func(other *port) bool { return p.sharesSubnet(other, family) }):
			a.checkLonely(s, p, only(addressed, func(other *port) bool { return other != p && !other.misaddressed(family) }), family)
		}
	}
}

// checkBare judges a port without an address on a segment where others have one.
func (a *Analysis) checkBare(s *segment, p *port, addressed []*port, family network.Family) {
	if len(addressed) == 0 || p.Shutdown && p.device.host && family == network.IPv6 || p.unnumbered() && len(p.Addresses) == 0 {
		return
	}
	mate := cmp.Or(first(addressed, func(other *port) bool { return other.device.router }), addressed[0])
	subnet := mate.addresses(family)[0]
	sought := a.sought(p, subnet).IsValid() && !s.open && !slices.ContainsFunc(addressed, func(other *port) bool { return other.device.router && len(s.ports) > 2 })
	nothing := len(p.Addresses) == 0 && (family == network.IPv4 || !slices.ContainsFunc(s.ports, func(other *port) bool { return len(other.addresses(network.IPv4)) > 0 }))
	switch {
	case p.device.host && nothing && !slices.ContainsFunc(p.device.ports, func(other *port) bool { return len(other.Addresses) > 0 }):
	case p.device.router && (sought || nothing && (len(s.ports) == 2 || p.OSPF != nil || p.ISIS != nil)):
	case p.device.router && p.runsIGP(family) && mate.runsIGP(family) && family == network.IPv4:
	default:
		return
	}
	free := a.addressFor(p, subnet)
	if !free.IsValid() {
		return
	}
	a.reportAddress(fault{
		kind: "no_address", where: atPorts(p), blocks: len(p.Addresses) == 0, evidence: []string{p.describe(), mate.describe()},
		message: fmt.Sprintf("%s has no address in %s, the subnet of its segment", p, subnet.Masked()),
	}, p, netip.Prefix{}, free)
}

// checkLonely judges a port that shares its subnet with none of the others on its segment.
func (a *Analysis) checkLonely(s *segment, p *port, others []*port, family network.Family) {
	own := p.addresses(family)[0]
	overlaps := func(other *port) bool { return slices.ContainsFunc(other.Addresses, own.Overlaps) }
	other := first(others, overlaps)
	if other == nil && (s.open || len(others) == 0 || slices.ContainsFunc(s.ports, func(q *port) bool { return q.misaddressed(family) })) {
		return
	}
	other = cmp.Or(other, first(others, func(q *port) bool { return q.device.router }), others[0])
	wrong, right := p, other
	if count(others, func(q *port) bool { return q.sharesSubnet(other, family) }) == 1 && a.doubt(other, p, family) > a.doubt(p, other, family) {
		wrong, right = other, p
	}
	old := wrong.addresses(family)[0]
	subnet := cmp.Or(first(right.Addresses, old.Overlaps), right.addresses(family)[0])
	f := fault{
		kind: "subnet_mismatch", where: atPorts(wrong, right), evidence: []string{wrong.describe(), right.describe()},
		message: fmt.Sprintf("%s is in %s, but %s on the same segment is in %s", wrong, old.Masked(), right, subnet.Masked()),
	}
	corrected := a.addressFor(wrong, subnet)
	if subnet.Contains(old.Addr()) {
		f.kind, corrected = "wrong_mask", netip.PrefixFrom(old.Addr(), subnet.Bits())
		f.message = fmt.Sprintf("the prefix length is %d on %s and %d on %s", old.Bits(), wrong, subnet.Bits(), right)
	}
	a.reportAddress(f, wrong, old, corrected)
}

// doubt scores how likely it is that p, rather than the other port on its segment, has the wrong subnet.
func (a *Analysis) doubt(p, other *port, family network.Family) (score int) {
	own, theirs := p.addresses(family)[0], other.addresses(family)[0]
	// What a node's own configuration refers to shows which subnet it was written for.
	if !p.covers(other.addresses(family)[0].Addr()) && slices.Contains(p.device.references(), theirs.Addr()) {
		score += 1000
	}
	if sought := a.sought(p, theirs); sought.IsValid() && !own.Contains(sought) {
		score += 1000
	}
	if p.device.mentions(theirs.Masked()) && !p.device.mentions(own.Masked()) {
		score += 1000
	}
	if own.Contains(theirs.Addr()) && !theirs.Contains(own.Addr()) && !usable(netip.PrefixFrom(own.Addr(), theirs.Bits())) || !usable(own) {
		score++
	}
	// Otherwise the odd one out is wrong: by its length among segments of its kind, and by its distance from the lab's other subnets.
	nearest, alike := 0, 0
	for _, s := range a.segments {
		for _, q := range s.ports {
			for _, address := range only(q.Addresses, func(address netip.Prefix) bool { return s != p.segment && address.Addr().Is4() == own.Addr().Is4() }) {
				if address.Overlaps(own) {
					score += 100
				}
				if s.hasHost() == p.segment.hasHost() {
					nearest = max(nearest, commonBits(address.Addr(), own.Addr()))
					alike += boolInt(address.Bits() == own.Bits())
				}
			}
		}
	}
	if own.Overlaps(theirs) {
		return score - min(alike, 20)*4 + boolInt(p.device.host) - 2*boolInt(slices.Contains([]int{24, 30, 31, 64}, own.Bits()))
	}
	return score - 2*nearest + boolInt(p.device.host)
}

func (s *segment) hasHost() bool {
	return slices.ContainsFunc(s.ports, func(p *port) bool { return p.device.host })
}

// mentions reports whether a node's routing configuration names a subnet.
func (d *device) mentions(subnet netip.Prefix) bool {
	return d.BGP != nil && slices.Contains(d.BGP.Networks, subnet) ||
		d.OSPF != nil && slices.ContainsFunc(d.OSPF.Networks, func(statement network.OSPFNetwork) bool { return statement.Prefix.Masked() == subnet })
}

func commonBits(x, y netip.Addr) (n int) {
	other := y.AsSlice()
	for i, b := range x.AsSlice() {
		if n += bits.LeadingZeros8(b ^ other[i]); b != other[i] {
			break
		}
	}
	return n
}

func boolInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
