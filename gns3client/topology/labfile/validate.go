package labfile

import (
	"net/netip"

	"github.com/dustin/go-humanize"
)

// validate checks what no single value shows.
func (f *File) validate(problems *Problems) {
	configBytes, routes, vlans := 0, 0, 0
	passes := func(total *int, more, limit int) bool {
		*total += more
		return *total > limit && *total-more <= limit
	}
	for _, node := range f.Nodes {
		if passes(&routes, len(node.Routes), MaxRoutes) {
			problems.Add(node.LineOf("routes"), "the static routes pass the limit of %d here; split the lab", MaxRoutes)
		}
		if passes(&configBytes, len(node.Config), MaxConfigBytes) {
			problems.Add(node.Line(), "the configurations pass the limit of %s at this node; split the lab", humanize.IBytes(MaxConfigBytes))
		}
		node.validateAddress(problems)
		if node.BGP != nil && node.BGP.ASN == 0 {
			problems.Add(node.LineOf("bgp"), "bgp needs an asn: a number, or auto for one of its own")
		}
	}
	usedOn := map[Endpoint]int{}
	for _, link := range f.Links {
		if passes(&vlans, len(link.Trunk), MaxTrunkVLANs) {
			problems.Add(link.LineOf("trunk"), "the VLANs of all trunks pass the limit of %d here; list only those in use", MaxTrunkVLANs)
		}
		if link.VLAN != 0 && link.Trunk != nil {
			problems.Add(link.LineOf("trunk"), "a link has a vlan or a trunk, not both; VLAN 1 is a trunk's untagged one")
		}
		if len(link.Prefixes) > 0 && link.Trunk != nil {
			problems.Add(link.LineOf("prefix"), "a trunk carries several networks; put each prefix on a link of its VLAN")
		}
		for _, end := range link.Ends {
			// Other spellings of one port are found later, when the node's ports are known.
			if line, used := usedOn[end]; used && end.Port != "" {
				problems.Add(link.Line(), "port %s is already used on line %d; a port takes one link", end, line)
			}
			usedOn[end] = link.Line()
		}
	}
}

func (n Node) validateAddress(problems *Problems) {
	networks := map[bool]netip.Prefix{}
	for _, ip := range []string{n.IP, n.IP6} {
		network, err := netip.ParsePrefix(ip)
		if err == nil {
			networks[network.Addr().Is4()] = network
		} else if ip != "" && ip != DHCP {
			problems.Add(n.LineOf("ip"), "ip is an address with its prefix length, such as 10.1.0.2/24, or dhcp; not %q", ip)
			return
		}
	}
	for _, text := range []string{n.Gateway, n.Gateway6} {
		gateway, err := netip.ParseAddr(text)
		switch network := networks[gateway.Is4()]; {
		case text == "":
		case err != nil || gateway.Zone() != "":
			problems.Add(n.LineOf("gateway"), "gateway is an address, such as 10.1.0.1; not %q", text)
		case !network.IsValid() && gateway.Is4():
			problems.Add(n.LineOf("gateway"), "gateway needs an IPv4 address in ip beside it")
		case !network.IsValid():
			problems.Add(n.LineOf("gateway"), "gateway needs an IPv6 address in ip beside it")
		case !network.Contains(gateway):
			problems.Add(n.LineOf("gateway"), "gateway %s is outside the node's network %s", gateway, network.Masked())
		}
	}
}
