package labfile

import (
	"net/netip"
	"strings"
)

// Addressing turns automatic addresses on. What it leaves out has its usual value.
type Addressing struct {
	Lines
	NoIPv4, IPv6 bool
	// IPv6Block, if set, is divided into the IPv6 pools that are not given.
	IPv6Block          netip.Prefix
	Loopback, P2P, LAN Pool
}

// Pool is where one sort of address comes from.
type Pool struct {
	// Prefixes has at most one of each family.
	Prefixes []netip.Prefix
	// Length is the prefix length of each IPv4 network in it.
	Length int
}

func (d *decoder) addressing(e entry) *Addressing {
	a := &Addressing{Lines: Lines{entry: e.Line}}
	if e.IsScalar() {
		d.choice(e, "auto")
		return a
	}
	a.Lines = d.object(e, fields{
		"loopback": func(e entry) { a.Loopback.Prefixes = d.networks(e) },
		"p2p":      set(&a.P2P, d.pool),
		"lan":      set(&a.LAN, d.pool),
		"ipv4":     func(e entry) { a.NoIPv4 = !d.flag(e) },
		"ipv6": func(e entry) {
			if !strings.ContainsAny(e.Text(), ":/") {
				a.IPv6 = strings.EqualFold(e.Text(), "auto") || d.flag(e)
				return
			}
			const longest = 62
			for _, block := range d.networks(e) {
				if a.IPv6, a.IPv6Block = true, block; !block.Addr().Is6() || block.Bits() > longest {
					d.Add(e.Line, "ipv6 is true, or an IPv6 prefix of /%d or shorter, such as 2001:db8::/32; not %s", longest, block)
				}
			}
		},
	})
	for _, pool := range []Pool{a.Loopback, a.P2P, a.LAN} {
		for _, prefix := range pool.Prefixes {
			if prefix.Addr().Is6() && a.has("ipv6") && !a.IPv6 {
				d.Add(a.LineOf("ipv6"), "ipv6 is off, but %s is a pool; remove one of them", prefix)
			}
			a.IPv6 = a.IPv6 || prefix.Addr().Is6()
		}
	}
	if a.NoIPv4 && !a.IPv6 {
		d.Add(a.LineOf("ipv4"), "without IPv4 the lab needs ipv6: true")
	}
	return a
}

func (d *decoder) pool(e entry) (pool Pool) {
	if !e.IsMapping() {
		return Pool{Prefixes: d.networks(e)}
	}
	d.object(e, fields{
		"prefix": set(&pool.Prefixes, d.networks),
		"length": func(e entry) { pool.Length = d.integer(e, 8, 31) },
	})
	return pool
}

// networks reads a network, or one of each family.
func (d *decoder) networks(e entry) []netip.Prefix {
	var networks []netip.Prefix
	for _, text := range d.perFamily(e) {
		switch network, err := netip.ParsePrefix(text); {
		case err != nil || !isUnicast(network.Addr()):
			d.Add(e.Line, "%s is a network such as 10.1.0.0/24 or 2001:db8:1::/64, not %q", e.Key, text)
		case network != network.Masked():
			d.Add(e.Line, "%s %s has host bits set; the network is %s", e.Key, network, network.Masked())
		default:
			networks = append(networks, network)
		}
	}
	return networks
}

func (d *decoder) loopbacks(e entry) []netip.Addr {
	var addresses []netip.Addr
	for _, text := range d.perFamily(e) {
		address, err := netip.ParseAddr(text)
		if prefix, _ := netip.ParsePrefix(text); prefix.IsSingleIP() {
			address, err = prefix.Addr(), nil
		}
		if err != nil || !isUnicast(address) {
			d.Add(e.Line, "loopback is a single address, such as 10.0.0.1 or 2001:db8::1/128; not %q", text)
			continue
		}
		addresses = append(addresses, address)
	}
	return addresses
}

func isUnicast(address netip.Addr) bool {
	return address.Zone() == "" && !address.Is4In6() && !address.IsMulticast() && !address.IsUnspecified() && !address.IsLoopback()
}

// perFamily reads a value, or a list of one for IPv4 and one for IPv6, which it returns in that order.
func (d *decoder) perFamily(e entry) []string {
	texts := d.texts(e)
	if len(texts) == 1 && texts[0] == "" {
		return nil
	}
	if len(texts) < 2 {
		return texts
	}
	firstIs6 := strings.Contains(texts[0], ":")
	switch {
	case len(texts) > 2 || firstIs6 == strings.Contains(texts[1], ":"):
		d.Add(e.Line, "%s takes one value, or a list of one for IPv4 and one for IPv6", e.Key)
		return nil
	case firstIs6:
		return []string{texts[1], texts[0]}
	}
	return texts
}

// bothFamilies makes a field for perFamily.
func (d *decoder) bothFamilies(first, second *string) func(entry) {
	return func(e entry) {
		texts := append(d.perFamily(e), "", "")
		*first, *second = texts[0], texts[1]
	}
}
