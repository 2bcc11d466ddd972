package address

import (
	"fmt"
	"math/big"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

func needSubject(text string) (subject, error) {
	s, ok := parseSubject(text, 0)
	if !ok || !strings.ContainsAny(text, ".:") {
		return s, fmt.Errorf("%.60q is not an address or network", text)
	}
	return s, nil
}

// IPMath is the filter ipmath.
func IPMath(text string, amount int64) (any, error) {
	s, err := needSubject(text)
	if err != nil {
		return nil, err
	}
	ip, ok := add(s.Addr(), big.NewInt(amount))
	if !ok {
		return nil, fmt.Errorf("%s%+d is outside the range of addresses", s.Addr(), amount)
	}
	return show(ip), nil
}

// NthUsable is the filter next_nth_usable.
func NthUsable(text string, offset int64) any {
	s, ok := parseSubject(text, 0)
	if !ok {
		return false
	}
	ip, _ := add(s.Addr(), big.NewInt(offset))
	return s.ifUsable(ip)
}

// IPSubnet is the filter ipsubnet. The query is empty, a prefix length or a larger network.
func IPSubnet(text, query string, index *int64) (any, error) {
	s, ok := parseSubject(text, 0)
	if !ok {
		return false, nil
	}
	s.Prefix = s.Masked()
	length, err := strconv.ParseUint(query, 10, 31)
	switch {
	case query == "":
		return s.String(), nil
	case err != nil:
		return s.positionIn(query)
	case int(length) > s.Addr().BitLen():
		return false, nil
	case s.hostBits() == 0:
		return s.supernet(int64(length), index)
	case int(length) < s.Bits():
		return nil, fmt.Errorf("%v has no subnets of length %d", s, length)
	}
	count := powerOfTwo(int(length) - s.Bits())
	if index == nil {
		return count.String(), nil
	}
	offset := big.NewInt(*index)
	if *index < 0 {
		offset.Add(offset, count)
	}
	if offset.Sign() < 0 || offset.Cmp(count) >= 0 {
		return false, nil
	}
	ip, _ := add(s.Addr(), offset.Lsh(offset, uint(s.Addr().BitLen())-uint(length)))
	return fmt.Sprintf("%s/%d", show(ip), length), nil
}

// supernet picks from the networks around an address, the one of the given length first.
func (s subject) supernet(length int64, index *int64) (any, error) {
	bits, picked := int64(s.Bits()), length
	if index != nil {
		if *index > (bits+1)/2 || *index < length-bits {
			return false, nil
		}
		if picked += *index; *index < 0 {
			picked = bits + *index
		}
	}
	if picked >= bits {
		return nil, fmt.Errorf("%v is in no larger network of length %d", s, picked)
	}
	s.Prefix = netip.PrefixFrom(s.Addr(), int(picked)).Masked()
	return s.String(), nil
}

func (s subject) positionIn(network string) (any, error) {
	outer, err := needSubject(network)
	if err != nil {
		return nil, err
	}
	if !outer.Contains(s.Addr()) || outer.Bits() > s.Bits() {
		return nil, fmt.Errorf("%v is not in %v", s, outer)
	}
	position := new(big.Int).Sub(toNumber(s.Addr()), toNumber(outer.first()))
	return position.Add(position.Rsh(position, uint(s.hostBits())), big.NewInt(1)).String(), nil
}

// Holds reports whether the network inner lies in outer or, with usableOnly, among its hosts.
func Holds(outer, inner string, usableOnly bool) (bool, error) {
	network, err := needSubject(outer)
	if err != nil {
		return false, err
	}
	s, err := needSubject(inner)
	first, last := network.first(), network.last()
	if usableOnly {
		first, last = network.usable()
	}
	return err == nil && first.Compare(s.first()) <= 0 && s.last().Compare(last) <= 0, err
}

// Merge returns the fewest networks that hold exactly the given ones, in order.
func Merge(texts []string) ([]string, error) {
	var given, merged []netip.Prefix
	for _, text := range texts {
		s, err := needSubject(text)
		if err != nil {
			return nil, err
		}
		given = append(given, s.Masked())
	}
	slices.SortFunc(given, netip.Prefix.Compare)
	for _, next := range given {
		if len(merged) > 0 && merged[len(merged)-1].Overlaps(next) {
			continue
		}
		for len(merged) > 0 {
			parent := netip.PrefixFrom(next.Addr(), next.Bits()-1).Masked()
			if previous := merged[len(merged)-1]; previous.Bits() != next.Bits() || previous.Addr() != parent.Addr() {
				break
			}
			merged, next = merged[:len(merged)-1], parent
		}
		merged = append(merged, next)
	}
	texts = make([]string, len(merged))
	for i, network := range merged {
		texts[i] = subject{Prefix: network}.String()
	}
	return texts, nil
}
