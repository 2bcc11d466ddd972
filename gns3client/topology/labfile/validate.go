package labfile

import (
	"net/netip"

	"github.com/dustin/go-humanize"
)

// validate checks what no single value shows.
func (f *File) validate(problems *Problems) {
	configBytes := 0
	for _, node := range f.Nodes {
		wasWithin := configBytes <= MaxConfigBytes
		if configBytes += len(node.Config); wasWithin && configBytes > MaxConfigBytes {
			problems.Add(node.Line(), "the configurations pass the limit of %s at this node; split the lab", humanize.IBytes(MaxConfigBytes))
		}
		node.validateAddress(problems)
	}
	usedOn := map[Endpoint]int{}
	for _, link := range f.Links {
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
	network, err := netip.ParsePrefix(n.IP)
	if n.IP != "" && n.IP != "dhcp" && err != nil {
		problems.Add(n.LineOf("ip"), "ip is an address with its prefix length, such as 10.1.0.2/24, or dhcp; not %q", n.IP)
		return
	}
	switch gateway, err := netip.ParseAddr(n.Gateway); {
	case n.Gateway == "":
	case err != nil:
		problems.Add(n.LineOf("gateway"), "gateway is an address, such as 10.1.0.1; not %q", n.Gateway)
	case !network.Addr().Is4():
		problems.Add(n.LineOf("gateway"), "gateway needs an IPv4 address in ip beside it")
	case !network.Contains(gateway):
		problems.Add(n.LineOf("gateway"), "gateway %s is outside the node's network %s", gateway, network.Masked())
	}
}
