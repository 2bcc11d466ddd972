package intent

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// pool hands out networks of one length.
type pool struct {
	key    string
	prefix netip.Prefix
	length int
	next   netip.Addr
	// isWritten is set if the file gives it.
	isWritten bool
}

// pools are the sources of a lab's addresses.
type pools struct{ loopback, p2p, lan perFamily[*pool] }

func newPools(a *labfile.Addressing, problems *labfile.Problems) pools {
	// The IPv6 block is cut into /48s, or into quarters if it is smaller.
	block := cmp.Or(a.IPv6Block, netip.MustParsePrefix("2001:db8::/32"))
	part := netip.PrefixFrom(block.Addr(), max(48, block.Bits()+2))
	var written []*pool
	from := func(key string, given labfile.Pool, usual string, length4, length6 int) perFamily[*pool] {
		both := perFamily[*pool]{
			{key: key, prefix: netip.MustParsePrefix(usual), length: cmp.Or(given.Length, length4)},
			{key: key, prefix: part, length: length6},
		}
		part = netip.PrefixFrom(lastAddress(part).Next(), part.Bits())
		for _, prefix := range given.Prefixes {
			p := both[familyOf(prefix.Addr())]
			p.prefix, p.isWritten = prefix, true
			if at := slices.IndexFunc(written, func(other *pool) bool { return other.prefix.Overlaps(prefix) }); at >= 0 {
				problems.Add(a.LineOf(key), "the %s pool %s overlaps the %s pool %s", key, prefix, written[at].key, written[at].prefix)
			}
			written = append(written, p)
		}
		for _, p := range both {
			if p.next = p.prefix.Addr(); p.length == p.next.BitLen() && !p.prefix.IsSingleIP() {
				p.next = p.next.Next()
			}
			if p.prefix.Bits() > p.length {
				problems.Add(a.LineOf(key), "the %s pool %s is smaller than one of its /%d networks; make it larger, or write {prefix: %[2]s, length: N}", key, p.prefix, p.length)
			}
		}
		return both
	}
	return pools{
		loopback: from("loopback", a.Loopback, "10.0.0.0/16", 32, 128),
		p2p:      from("p2p", a.P2P, "10.1.0.0/16", 30, 64),
		lan:      from("lan", a.LAN, "172.16.0.0/12", 24, 64),
	}
}

func (p *pool) holds(prefix netip.Prefix) bool {
	return prefix.Bits() == p.length && p.prefix.Contains(prefix.Addr())
}

// take returns the first network that is free.
func (p *pool) take(taken *space) (network netip.Prefix, found bool) {
	for p.prefix.Contains(p.next) {
		network = netip.PrefixFrom(p.next, p.length)
		other, overlaps := taken.overlap(network)
		if p.next = lastAddress(network).Next(); !overlaps {
			return network, true
		} else if other.prefix.Bits() < p.length {
			p.next = lastAddress(other.prefix).Next()
		}
	}
	return netip.Prefix{}, false
}

func lastAddress(prefix netip.Prefix) netip.Addr {
	bytes := prefix.Addr().AsSlice()
	for bit := prefix.Bits(); bit < len(bytes)*8; bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(bytes)
	return last
}

// claim is a network that has an owner. Line is 0 unless the file fixes it.
type claim struct {
	prefix netip.Prefix
	owner  string
	line   int
}

// space is the networks that are taken. It finds an overlap in a time that does not grow with their number.
type space struct {
	// within has, for each taken network and each shorter prefix around one, a claim that it contains.
	within  map[netip.Prefix]*claim
	lengths []int
}

func (s *space) overlap(prefix netip.Prefix) (other *claim, overlaps bool) {
	if other := s.within[prefix]; other != nil {
		return other, true
	}
	for _, length := range s.lengths {
		around := netip.PrefixFrom(prefix.Addr(), min(length, prefix.Bits())).Masked()
		if other := s.within[around]; other != nil && other.prefix == around {
			return other, true
		}
	}
	return nil, false
}

func (s *space) add(c claim) {
	if !slices.Contains(s.lengths, c.prefix.Bits()) {
		s.lengths = append(s.lengths, c.prefix.Bits())
	}
	for length := c.prefix.Bits(); length >= 0; length-- {
		around := netip.PrefixFrom(c.prefix.Addr(), length).Masked()
		if s.within[around] != nil {
			return
		}
		s.within[around] = &c
	}
}
