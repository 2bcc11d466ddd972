package address

import (
	"errors"
	"fmt"
	"math/big"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// The functions in this file and in subnets.go answer as the filters of ansible.utils do, which is often with false or
// nil and not with an error. A result is a string, an int64, a bool or nil.

// subject is an address with its prefix length.
type subject struct {
	netip.Prefix
	text      string
	hasLength bool
}

// parseSubject reads what netaddr does: an address or its number, with a length, netmask or wildcard. version is 4, 6 or 0 for either.
func parseSubject(text string, version int) (s subject, ok bool) {
	host, mask, hasLength := strings.Cut(text, "/")
	ip, err := netip.ParseAddr(host)
	length, lengthErr := strconv.Atoi(strings.TrimSpace(mask))
	isNumber := host != "" && len(host) < 40 && strings.Trim(host, "0123456789") == ""
	if isNumber {
		number, _ := new(big.Int).SetString(host, 10)
		if ip, ok = fromNumber(number, 32); !ok || version == 6 && !hasLength || length > 32 {
			ip, ok = fromNumber(number, 128)
		}
	} else {
		ok = err == nil && ip.Zone() == ""
	}
	if !hasLength {
		length = ip.BitLen()
	} else if lengthErr != nil {
		length = lengthOfMask(mask, ip.BitLen())
	}
	s = subject{netip.PrefixFrom(ip, length), text, hasLength}
	if isNumber {
		s.text = s.String()
	}
	return s, ok && s.IsValid() && (version == 0 || version == s.version())
}

// lengthOfMask reads a netmask or wildcard, or returns -1.
func lengthOfMask(text string, bits int) int {
	mask, _ := netip.ParseAddr(text)
	for _, candidate := range [][]byte{mask.AsSlice(), inverted(mask.AsSlice())} {
		if length, size := net.IPMask(candidate).Size(); size == bits {
			return length
		}
	}
	return -1
}

func inverted(mask []byte) []byte {
	for i := range mask {
		mask[i] = ^mask[i]
	}
	return mask
}

func toNumber(ip netip.Addr) *big.Int { return new(big.Int).SetBytes(ip.AsSlice()) }

func fromNumber(number *big.Int, bits int) (netip.Addr, bool) {
	if number.Sign() < 0 || number.BitLen() > bits {
		return netip.Addr{}, false
	}
	return netip.AddrFromSlice(number.FillBytes(make([]byte, bits/8)))
}

func add(ip netip.Addr, offset *big.Int) (netip.Addr, bool) {
	return fromNumber(new(big.Int).Add(toNumber(ip), offset), ip.BitLen())
}

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

// show writes an address as netaddr does, which keeps the dots in ::1.2.3.4.
func show(ip netip.Addr) string {
	if bits := toNumber(ip).BitLen(); ip.Is6() && bits > 16 && bits <= 32 {
		return "::" + netip.AddrFrom4([4]byte(ip.AsSlice()[12:])).String()
	}
	return ip.String()
}

func (s subject) with(ip netip.Addr) string { return show(ip) + "/" + strconv.Itoa(s.Bits()) }
func (s subject) String() string            { return s.with(s.Addr()) }
func (s subject) hostBits() int             { return s.Addr().BitLen() - s.Bits() }
func (s subject) first() netip.Addr         { return s.Masked().Addr() }
func (s subject) isNetwork() bool           { return s.hostBits() > 0 && s.Addr() == s.first() }

func (s subject) last() netip.Addr {
	ip, _ := s.nth(-1)
	return ip
}

func (s subject) version() int {
	if s.Addr().Is4() {
		return 4
	}
	return 6
}

// nth counts from the start of the network or, if n is negative, from its end.
func (s subject) nth(n int64) (netip.Addr, bool) {
	offset := big.NewInt(n)
	if n < 0 {
		offset.Add(offset, powerOfTwo(s.hostBits()))
	}
	ip, ok := add(s.first(), offset)
	return ip, ok && s.Contains(ip)
}

func (s subject) netmask() string {
	mask, _ := netip.AddrFromSlice(net.CIDRMask(s.Bits(), s.Addr().BitLen()))
	return show(mask)
}

func (s subject) wildcard() string {
	mask, _ := netip.AddrFromSlice(inverted(net.CIDRMask(s.Bits(), s.Addr().BitLen())))
	return show(mask)
}

func (s subject) usable() (first, last netip.Addr) {
	if s.hostBits() < 2 {
		return s.first(), s.last()
	}
	return s.first().Next(), s.last().Prev()
}

// ifUsable gives ip if it can be a host of the network.
func (s subject) ifUsable(ip netip.Addr) any {
	first, last := s.usable()
	return when(s.hostBits() > 0 && first.Compare(ip) <= 0 && ip.Compare(last) <= 0, show(ip))
}

func when(holds bool, result string) any {
	if !holds {
		return nil
	}
	return result
}

func wholeNumber(number *big.Int) (any, error) {
	if !number.IsInt64() {
		return nil, fmt.Errorf("%v is too large: whole numbers have 64 bits", number)
	}
	return number.Int64(), nil
}

// IPAddr is the filter ipaddr for one value, and with a version of 4 or 6 the filters ipv4 and ipv6.
func IPAddr(text, query string, version int) (any, error) {
	s, ok := parseSubject(text, version)
	if !ok {
		return false, nil
	}
	for _, answer := range []func(string) (any, bool){s.part, s.host, s.class} {
		if result, known := answer(query); known {
			return result, nil
		}
	}
	switch query {
	case "int":
		if s.hasLength {
			return fmt.Sprintf("%v/%d", toNumber(s.Addr()), s.Bits()), nil
		}
		return wholeNumber(toNumber(s.Addr()))
	case "size":
		return wholeNumber(powerOfTwo(s.hostBits()))
	case "size_usable":
		if s.hostBits() < 2 {
			return int64(2 * s.hostBits()), nil
		}
		return wholeNumber(new(big.Int).Sub(powerOfTwo(s.hostBits()), big.NewInt(2)))
	case "first_usable", "last_usable", "next_usable", "previous_usable", "range_usable", "peer":
		return s.neighbour(query)
	}
	return s.indexOrMember(query)
}

func (s subject) indexOrMember(query string) (any, error) {
	if n, err := strconv.ParseInt(query, 10, 64); err == nil {
		if s.hostBits() == 0 {
			whole, _ := s.part("")
			return whole, nil
		}
		if ip, ok := s.nth(n); ok {
			return s.with(ip), nil
		}
		return false, nil
	}
	if network, ok := parseSubject(query, 0); ok && strings.ContainsAny(query, ".:") {
		return when(network.Contains(s.Addr()) && network.Bits() <= s.Bits(), s.text), nil
	}
	return nil, fmt.Errorf("the ipaddr query %.40q is not supported", query)
}

// part answers the queries for a part or spelling of the subject.
func (s subject) part(query string) (result any, known bool) {
	switch query {
	case "":
		if s.hasLength {
			return s.String(), true
		}
		return show(s.Addr()), true
	case "bool":
		return true, true
	case "cidr":
		return s.String(), true
	case "broadcast":
		return when(s.hostBits() > 1, show(s.last())), true
	case "hostmask", "wildcard":
		return s.wildcard(), true
	case "netmask":
		return s.netmask(), true
	case "network", "network_id":
		return show(s.first()), true
	case "network/prefix", "subnet":
		return s.with(s.first()), true
	case "network_netmask":
		return show(s.first()) + " " + s.netmask(), true
	case "network_wildcard":
		return show(s.first()) + " " + s.wildcard(), true
	case "prefix":
		return int64(s.Bits()), true
	case "version":
		return int64(s.version()), true
	case "revdns":
		return reverseName(s.Addr()), true
	case "wrap":
		return s.wrapped(), true
	case "ipv6", "v6":
		if s.version() == 4 {
			return fmt.Sprintf("::ffff:%v/%d", s.Addr(), s.Bits()+96), true
		}
		return s.text, true
	case "ipv4", "v4":
		return s.asIPv4(), true
	}
	return nil, false
}

func (s subject) asIPv4() any {
	if s.version() == 4 {
		return s.text
	}
	if !s.Addr().Is4In6() && toNumber(s.Addr()).BitLen() > 32 || s.Bits() < 96 {
		return false
	}
	return fmt.Sprintf("%v/%d", netip.AddrFrom4([4]byte(s.Addr().AsSlice()[12:])), s.Bits()-96)
}

func (s subject) wrapped() string {
	switch {
	case s.version() == 4:
		return s.text
	case s.hasLength:
		return fmt.Sprintf("[%s]/%d", show(s.Addr()), s.Bits())
	}
	return "[" + show(s.Addr()) + "]"
}

func reverseName(ip netip.Addr) string {
	labels, zone := strings.Split(ip.String(), "."), ".in-addr.arpa."
	if ip.Is6() {
		labels, zone = strings.Split(fmt.Sprintf("%x", ip.AsSlice()), ""), ".ip6.arpa."
	}
	slices.Reverse(labels)
	return strings.Join(labels, ".") + zone
}

// host answers the queries that tell a host's address from a network's.
func (s subject) host(query string) (result any, known bool) {
	isHost := !s.isNetwork() || s.hostBits() == 1
	switch query {
	case "address", "ip":
		return when(isHost || s.version() == 6, show(s.Addr())), true
	case "host":
		return when(isHost, s.String()), true
	case "address/prefix", "gateway", "gw", "host/prefix", "hostnet", "router":
		if s.hostBits() > 1 && (s.isNetwork() || s.Addr() == s.last()) {
			return false, true
		}
		return s.String(), true
	case "ip/prefix":
		return when(isHost && s.hostBits() > 0, s.String()), true
	case "ip_netmask":
		return when(isHost && s.hostBits() > 0, show(s.Addr())+" "+s.netmask()), true
	case "net":
		return when(s.isNetwork(), s.String()), true
	case "type":
		if s.isNetwork() {
			return "network", true
		}
		return "address", true
	}
	return nil, false
}

// class answers the queries that keep an address of one class.
func (s subject) class(query string) (result any, known bool) {
	ip := s.Addr()
	within := func(networks string) bool {
		return slices.ContainsFunc(strings.Fields(networks), func(each string) bool { return netip.MustParsePrefix(each).Contains(ip) })
	}
	const multicast, loopback = "224.0.0.0/4 ff00::/8", "127.0.0.0/8 ::1/128"
	// From IANA's registries of special-purpose addresses.
	private := func() bool {
		return within("0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 "+
			"192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 ::/127 ::ffff:0:0/96 64:ff9b:1::/48 100::/64 "+
			"2001::/23 2001:db8::/32 2002::/16 fc00::/7 fe80::/10") &&
			!within("192.0.0.9/32 192.0.0.10/32 2001:1::1/128 2001:1::2/128 2001:3::/32 2001:4:112::/48 2001:20::/28 2001:30::/28")
	}
	switch query {
	case "link-local":
		return when(within("169.254.0.0/16 fe80::/10"), s.text), true
	case "lo", "loopback":
		return when(within(loopback), s.text), true
	case "multicast":
		return when(within(multicast) && s.Bits() >= ip.BitLen()/32+3, s.text), true
	case "unicast":
		return when(!within(multicast), s.text), true
	case "private":
		return when(private(), s.text), true
	case "public":
		return when(!private() && !within(multicast) && lengthOfMask(ip.String(), ip.BitLen()) < 0, s.text), true
	}
	return nil, false
}

func (s subject) neighbour(query string) (any, error) {
	if !s.hasLength {
		return nil, fmt.Errorf("%q has no prefix length, which %s needs", s.text, query)
	}
	first, last := s.usable()
	switch query {
	case "first_usable":
		return s.ifUsable(first), nil
	case "last_usable":
		return s.ifUsable(last), nil
	case "next_usable":
		return s.ifUsable(s.Addr().Next()), nil
	case "previous_usable":
		return s.ifUsable(s.Addr().Prev()), nil
	case "range_usable":
		return when(s.hostBits() > 0, show(first)+"-"+show(last)), nil
	}
	if s.hostBits() == 0 || s.hostBits() > 2 || s.ifUsable(s.Addr()) == nil {
		return nil, errors.New(s.text + " is not a host of a point-to-point network, so it has no peer")
	}
	if s.Addr() == first {
		return show(last), nil
	}
	return show(first), nil
}
