package intent

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// addresser is the state of address. What the file fixes comes first, then what the running lab has, then the pools.
type addresser struct {
	*Design
	// automatic says, for each family, whether every segment gets a network of it.
	automatic perFamily[bool]
	pools     pools
	taken     space
	owners    map[netip.Addr]claim
	// isStrict is off for a file that only gives hosts an ip, and may give two of them the same on purpose.
	isStrict bool
}

// subnet is a segment's or a loopback's need of a network of one family.
type subnet struct {
	*segment
	family int
	pool   *pool
}

func (d *Design) address() {
	a := &addresser{Design: d, taken: space{within: map[netip.Prefix]*claim{}}, owners: map[netip.Addr]claim{}}
	addressing := d.lab.File.Addressing
	if addressing != nil {
		a.automatic, a.pools = perFamily[bool]{!addressing.NoIPv4, addressing.IPv6}, newPools(addressing, d.problems)
	}
	a.isStrict = addressing != nil || slices.ContainsFunc(d.segments, func(s *segment) bool { return s.settings.Prefixes != nil })
	segments := slices.Concat(a.addLoopbacks(), d.segments)
	var unfixed []subnet
	for _, s := range segments {
		a.fix(s)
		for family := range families {
			if pool := a.poolOf(s, family); pool != nil && !s.prefix[family].IsValid() {
				unfixed = append(unfixed, subnet{s, family, pool})
			}
		}
	}
	a.keepNetworks(unfixed)
	a.reserveRemoved()
	a.handOut(unfixed)
	for _, s := range segments {
		for family, prefix := range s.prefix {
			if prefix.IsValid() && (addressing != nil || s.settings.Prefixes != nil) {
				a.number(s, family)
			}
		}
	}
	a.finish()
}

// addLoopbacks returns a segment for each loopback, so that one set of rules numbers everything.
func (a *addresser) addLoopbacks() (segments []*segment) {
	for _, n := range a.nodes {
		if n.isBridge() || n.out.Role == network.Outside || n.Loopbacks == nil && (!n.isRouter() || a.lab.File.Addressing == nil) {
			continue
		}
		n.loopback = &iface{node: n, Interface: network.Interface{Name: cmp.Or(n.intent.Loopback, "lo"), Loopback: true}}
		n.loopback.segment = &segment{members: []*iface{n.loopback}}
		segments = append(segments, n.loopback.segment)
	}
	return segments
}

func (a *addresser) poolOf(s *segment, family int) *pool {
	switch first := s.members[0]; {
	case first.Loopback && first.node.isRouter() && (a.automatic[family] || family == ipv4): // an IPv6 router needs an id too
		return a.pools.loopback[family]
	case first.Loopback || !a.automatic[family] || s.outside || s.settings.Unaddressed:
		return nil
	case s.isPointToPoint():
		return a.pools.p2p[family]
	}
	return a.pools.lan[family]
}

// fix takes the networks and addresses that the file writes for a segment.
func (a *addresser) fix(s *segment) {
	for _, prefix := range s.settings.Prefixes {
		a.fixNetwork(s, prefix, s.line("prefix"))
	}
	for _, i := range s.members {
		n := i.node
		if i.Loopback {
			for _, address := range n.Loopbacks {
				a.fixAddress(i, netip.PrefixFrom(address, address.BitLen()), n.LineOf("loopback"))
			}
		} else if i == n.firstAddressable() {
			i.dhcp = n.IP == labfile.DHCP
			for _, ip := range []string{n.IP, n.IP6} {
				if address, err := netip.ParsePrefix(ip); err == nil {
					a.fixAddress(i, address, n.LineOf("ip"))
				}
			}
			for _, gateway := range []string{n.Gateway, n.Gateway6} {
				if address, err := netip.ParseAddr(gateway); err == nil {
					n.gateways[familyOf(address)] = address
				}
			}
		}
	}
}

func (n *node) firstAddressable() *iface {
	return n.interfaces[slices.IndexFunc(n.interfaces, func(i *iface) bool { return i.segment != nil })]
}

func (a *addresser) fixNetwork(s *segment, prefix netip.Prefix, line int) {
	family := familyOf(prefix.Addr())
	switch other, overlaps := a.taken.overlap(prefix); {
	case s.prefix[family] == prefix || !a.isStrict:
	case s.prefix[family].IsValid():
		a.problems.Add(line, "the network %s differs from %s, which line %d gives the same segment", prefix, s.prefix[family], a.taken.within[s.prefix[family]].line)
	case overlaps:
		a.problems.Add(line, "%s overlaps %s, which line %d gives %s", prefix, other.prefix, other.line, other.owner)
	default:
		s.prefix[family] = prefix
		a.taken.add(claim{prefix, s.members[0].String(), line})
	}
}

func (a *addresser) fixAddress(i *iface, address netip.Prefix, line int) {
	family := familyOf(address.Addr())
	i.address[family] = address
	first, last := usable(address.Masked())
	if other, used := a.owners[address.Addr()]; used && a.isStrict {
		a.problems.Add(line, "%s is already the address of %s, on line %d", address.Addr(), other.owner, other.line)
		return
	} else if a.isStrict && (address.Addr().Less(first) || last.Less(address.Addr())) {
		a.problems.Add(line, "%s is not a host's address in %s", address.Addr(), address.Masked())
	}
	a.owners[address.Addr()] = claim{address, i.String(), line}
	a.fixNetwork(i.segment, address.Masked(), line)
}

// usable returns the range of a network that interfaces can have.
func usable(prefix netip.Prefix) (first, last netip.Addr) {
	first, last = prefix.Addr(), lastAddress(prefix)
	switch {
	case prefix.Bits() >= first.BitLen()-1:
		return first, last
	case first.Is4():
		return first.Next(), last.Prev()
	}
	return first.Next(), last
}

// held returns the address that an interface has in the running lab.
func (a *addresser) held(i *iface, family int) netip.Prefix {
	for _, address := range addressesIn(a.lab.Assigned[i.recordKey()]) {
		if familyOf(address.Addr()) == family {
			return address
		}
	}
	return netip.Prefix{}
}

// keepNetworks gives each segment the network that its members have. Where an edit has split or joined
// segments, a network stays with the most routers, then the most hosts.
func (a *addresser) keepNetworks(subnets []subnet) {
	type candidate struct {
		subnet
		network        netip.Prefix
		routers, hosts int
	}
	var candidates []*candidate
	for _, s := range subnets {
		found := map[netip.Prefix]*candidate{}
		for _, i := range s.members {
			network := a.held(i, s.family).Masked()
			if !s.pool.holds(network) {
				continue
			}
			if found[network] == nil {
				found[network] = &candidate{subnet: s, network: network}
				candidates = append(candidates, found[network])
			}
			if i.node.isRouter() {
				found[network].routers++
			} else {
				found[network].hosts++
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y *candidate) int { return cmp.Or(y.routers-x.routers, y.hosts-x.hosts) })
	for _, c := range candidates {
		switch other, overlaps := a.taken.overlap(c.network); {
		case c.prefix[c.family].IsValid():
		case !overlaps:
			c.prefix[c.family] = c.network
			a.taken.add(claim{prefix: c.network})
		case other.line != 0:
			a.refuseToRenumber(*other, c.members[0], c.network)
		}
	}
}

func (a *addresser) refuseToRenumber(fixed claim, holder *iface, held netip.Prefix) {
	if !a.lab.Prune {
		a.problems.Add(fixed.line, "%s collides with %s, which %s has in the running lab; choose another, or let prune renumber it", fixed.prefix, held, holder)
	}
}

// reserveRemoved keeps what belongs to nodes and links that the file has dropped, since they run on until they are pruned.
func (a *addresser) reserveRemoved() {
	if a.lab.Prune || len(a.lab.Assigned) == 0 {
		return
	}
	removed := maps.Clone(a.lab.Assigned)
	for _, n := range a.nodes {
		for _, i := range n.allInterfaces() {
			delete(removed, i.recordKey())
		}
	}
	for key, values := range removed {
		a.Assigned[key] = values
		for _, address := range addressesIn(values) {
			if _, overlaps := a.taken.overlap(address.Masked()); !overlaps {
				a.taken.add(claim{prefix: address.Masked()})
			}
			a.owners[address.Addr()] = cmp.Or(a.owners[address.Addr()], claim{prefix: address})
		}
	}
}

func (a *addresser) handOut(subnets []subnet) {
	exhausted := map[*pool]bool{}
	for _, s := range subnets {
		if s.prefix[s.family].IsValid() || exhausted[s.pool] {
			continue
		}
		network, found := s.pool.take(&a.taken)
		if exhausted[s.pool] = !found; found {
			s.prefix[s.family] = network
			a.taken.add(claim{prefix: network})
			continue
		}
		line := s.line("")
		if s.pool.isWritten {
			line = a.lab.File.Addressing.LineOf(s.pool.key)
		}
		a.problems.Add(line, "the %s pool %s has no /%d left for %s; give addressing a larger one", s.pool.key, s.pool.prefix, s.pool.length, s.members[0])
	}
}

// number gives each member of a segment an address: a gateway that a host names, the one that it had, or the first free one.
func (a *addresser) number(s *segment, family int) {
	prefix := s.prefix[family]
	needs := func(i *iface) bool { return !i.address[family].IsValid() && (family != ipv4 || !i.dhcp) }
	give := func(i *iface, address netip.Addr) {
		i.address[family] = netip.PrefixFrom(address, prefix.Bits())
		a.owners[address] = claim{prefix: i.address[family], owner: i.String()}
	}
	for _, host := range s.members {
		gateway := host.node.gateways[family]
		if _, used := a.owners[gateway]; used || !prefix.Contains(gateway) {
			continue
		}
		a.owners[gateway] = claim{netip.PrefixFrom(gateway, prefix.Bits()), "a gateway", host.node.LineOf("gateway")}
		at := slices.IndexFunc(s.routers, func(i *iface) bool { return needs(i) && a.held(i, family).Addr() == gateway })
		if at < 0 {
			at = slices.IndexFunc(s.routers, needs)
		}
		if at >= 0 {
			give(s.routers[at], gateway)
		}
	}
	for _, i := range s.members {
		if held := a.held(i, family); needs(i) && held.Masked() == prefix {
			if other, used := a.owners[held.Addr()]; !used {
				give(i, held.Addr())
			} else if other.line != 0 {
				a.refuseToRenumber(other, i, held)
			}
		}
	}
	next, last := usable(prefix)
	for _, i := range s.members {
		if !needs(i) {
			continue
		}
		for a.owners[next].prefix.IsValid() {
			next = next.Next()
		}
		if !next.IsValid() || last.Less(next) {
			a.problems.Add(s.line("prefix"), "%s has no address left for %s; give the segment a larger prefix", prefix, i)
			return
		}
		give(i, next)
	}
}

// finish records the addresses, and gives each router its id.
func (a *addresser) finish() {
	for _, n := range a.nodes {
		for _, i := range n.allInterfaces() {
			if i.hasAddress() {
				a.Assigned[i.recordKey()] = strings.Trim(fmt.Sprint(i.addresses()), "[]")
			}
			a.setMTU(i)
		}
		if n.loopback == nil {
			continue
		}
		if n.routerID = n.loopback.address[ipv4].Addr(); !a.automatic[ipv4] && !slices.Contains(n.Loopbacks, n.routerID) {
			n.loopback.address[ipv4] = netip.Prefix{}
		}
	}
}

// setMTU gives an interface the MTU of its segment, and a parent room for each of its subinterfaces.
func (d *Design) setMTU(i *iface) {
	const leastForIPv6 = 1280
	if i.segment == nil || i.segment.settings.MTU == 0 {
		return
	}
	if i.MTU = i.segment.settings.MTU; i.MTU < leastForIPv6 && i.address[ipv6].IsValid() {
		d.problems.Add(i.segment.line("mtu"), "IPv6 needs an mtu of %d or more", leastForIPv6)
	}
	if i.Parent != "" {
		parent := i.far.far
		parent.MTU = max(parent.MTU, i.MTU)
	}
}
