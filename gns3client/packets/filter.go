package packets

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// MaxFilterBytes is the longest filter.
const MaxFilterBytes = 2000

// Filter selects packets. The zero Filter selects all.
type Filter struct{ test predicate }

type predicate func(*Packet) bool

func (f Filter) matches(packet Packet) bool { return f.test == nil || f.test(&packet) }

// ParseFilter reads a subset of tcpdump's language, in any letter case:
//
//	icmp, ospf, bgp, arp, tcp...     a protocol, as the summaries name it
//	[src|dst] [host|net] ADDRESS     an IP address, a prefix or a MAC address
//	[src|dst] port NUMBER
//	vlan [NUMBER]
//	not, and, or, ( )                "and" may be left out
//
// As in tcpdump, "and" and "or" rank equally and group from the left.
func ParseFilter(text string) (Filter, error) {
	if len(text) > MaxFilterBytes {
		return Filter{}, fmt.Errorf("the filter has %d bytes, and the limit is %d", len(text), MaxFilterBytes)
	}
	spaced := strings.NewReplacer("(", " ( ", ")", " ) ", "&&", " and ", "||", " or ", "!", " not ").Replace(strings.ToLower(text))
	p := &parser{words: strings.Fields(spaced)}
	if len(p.words) == 0 {
		return Filter{}, nil
	}
	test, err := p.expression()
	if err == nil && len(p.words) > 0 {
		err = errors.New(`a ")" has no "("`)
	}
	if err != nil {
		return Filter{}, fmt.Errorf(`packet filter %.100q: %w (a filter looks like "icmp and host 10.0.0.1")`, text, err)
	}
	return Filter{test}, nil
}

type parser struct{ words []string }

func (p *parser) peek() string {
	if len(p.words) == 0 {
		return ""
	}
	return p.words[0]
}

func (p *parser) next() string {
	word := p.peek()
	p.words = p.words[min(1, len(p.words)):]
	return word
}

func (p *parser) skip(word string) bool {
	return p.peek() == word && p.next() != ""
}

func (p *parser) expression() (predicate, error) {
	result, err := p.term()
	for err == nil && p.peek() != "" && p.peek() != ")" {
		either := p.skip("or")
		if !either {
			p.skip("and")
		}
		left := result
		var right predicate
		right, err = p.term()
		result = func(packet *Packet) bool {
			if either {
				return left(packet) || right(packet)
			}
			return left(packet) && right(packet)
		}
	}
	return result, err
}

func (p *parser) term() (predicate, error) {
	switch {
	case p.skip("not"):
		inner, err := p.term()
		return func(packet *Packet) bool { return !inner(packet) }, err
	case p.skip("("):
		inner, err := p.expression()
		if err == nil && !p.skip(")") {
			err = errors.New(`a "(" is not closed`)
		}
		return inner, err
	}
	first, err := p.primitive()
	if err != nil || !slices.Contains([]string{"port", "host", "net", "src", "dst"}, p.peek()) {
		return first, err
	}
	// "tcp port 179" is one term, whatever stands before it.
	second, err := p.term()
	return func(packet *Packet) bool { return first(packet) && second(packet) }, err
}

func (p *parser) primitive() (predicate, error) {
	sides := []int{0, 1}
	if p.skip("src") {
		sides = []int{0}
	} else if p.skip("dst") {
		sides = []int{1}
	}
	onSide := func(test func(packet *Packet, side int) bool) predicate {
		return func(packet *Packet) bool {
			return slices.ContainsFunc(sides, func(side int) bool { return test(packet, side) })
		}
	}
	if p.skip("port") {
		port, err := strconv.ParseUint(p.next(), 10, 16)
		if err != nil || port == 0 {
			return nil, errors.New("port needs a number from 1 to 65535")
		}
		return onSide(func(packet *Packet, side int) bool { return packet.ports[side] == int(port) }), nil
	}
	needsAddress := p.skip("host") || p.skip("net") || len(sides) == 1
	word := p.next()
	if test, ok := addressTest(word); ok {
		return onSide(test), nil
	}
	if needsAddress {
		return nil, fmt.Errorf("%.60q is not an IP address, a prefix or a MAC address", word)
	}
	if id, err := strconv.Atoi(p.peek()); word == "vlan" && err == nil {
		p.next()
		return func(packet *Packet) bool { return slices.Contains(packet.vlans, id) }, nil
	}
	return protocolTest(word)
}

func addressTest(word string) (test func(packet *Packet, side int) bool, ok bool) {
	if host, err := netip.ParseAddr(word); err == nil {
		return func(packet *Packet, side int) bool { return packet.addresses[side] == host }, true
	}
	if prefix, err := netip.ParsePrefix(word); err == nil {
		return func(packet *Packet, side int) bool { return prefix.Contains(packet.addresses[side]) }, true
	}
	if mac, err := net.ParseMAC(word); err == nil {
		return func(packet *Packet, side int) bool { return packet.macs[side] == mac.String() }, true
	}
	return nil, false
}

var protocolAliases = map[string]string{"ether": "ethernet", "ipv4": "ip", "ip6": "ipv6", "icmp6": "icmpv6", "is-is": "isis"}

func protocolTest(word string) (predicate, error) {
	if word == "" || word == ")" || word == "and" || word == "or" {
		return nil, errors.New("a protocol, address or port is missing")
	}
	if alias, ok := protocolAliases[word]; ok {
		word = alias
	}
	known := slices.Concat(otherNames, slices.Collect(maps.Values(layerNames)), slices.Collect(maps.Values(ipProtocolNames)),
		slices.Collect(maps.Values(tcpPortNames)), slices.Collect(maps.Values(udpPortNames)))
	at := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, word) })
	if at < 0 {
		return nil, fmt.Errorf("%.60q is not a known protocol%s", word, nearest.HintOrList(word, known))
	}
	return func(packet *Packet) bool { return slices.Contains(packet.protocols, known[at]) }, nil
}
