package intent

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/templates"
)

// Vars returns the variable "nodes": each node's variable "node", by its name. Every key is always there, and is null
// where the node has no such thing, so that a template can test it and cannot print it.
func (d *Design) Vars() templates.Vars {
	var nodes templates.Vars
	for _, n := range d.nodes {
		nodes.Set(n.Name, n.vars())
	}
	return nodes
}

func fields(pairs ...any) templates.Vars {
	var vars templates.Vars
	for pair := range slices.Chunk(pairs, 2) {
		vars.Set(pair[0], pair[1])
	}
	return vars
}

func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// text is an address or prefix as text, or null.
func text[T interface {
	IsValid() bool
	String() string
}](value T) any {
	if !value.IsValid() {
		return nil
	}
	return value.String()
}

func each[T any](items []T, convert func(T) any) []any {
	converted := make([]any, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// hostname is a node's name in the characters that every device takes.
func hostname(name string) string {
	plain := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, name)
	return cmp.Or(strings.Trim(plain[:min(len(plain), 63)], "-"), "node")
}

func (n *node) vars() templates.Vars {
	var loopback perFamily[netip.Prefix]
	if n.loopback != nil {
		loopback = n.loopback.address
	}
	addresses, peers, seen, hasIPv6 := []any{}, []any{}, map[*node]bool{}, false
	for _, i := range n.allInterfaces() {
		hasIPv6 = hasIPv6 || i.address[ipv6].IsValid()
		addresses = append(addresses, each(i.Addresses, text)...)
		for _, peer := range i.peers() {
			if !seen[peer.node] {
				seen[peer.node], peers = true, append(peers, peer.node.Name)
			}
		}
	}
	return fields("name", n.Name, "hostname", hostname(n.Name), "platform", orNull(n.out.Platform), "role", string(n.out.Role),
		"router_id", text(n.routerID), "loopback", text(loopback[ipv4].Addr()), "loopback6", text(loopback[ipv6].Addr()),
		"gateway", text(n.gateways[ipv4]), "gateway6", text(n.gateways[ipv6]), "has_ipv6", hasIPv6, "gets_default", n.getsDefault,
		"addresses", addresses, "peers", peers,
		"interfaces", each(n.interfaces, (*iface).vars), "loopbacks", each(n.allInterfaces()[:len(n.allInterfaces())-len(n.interfaces)], (*iface).vars),
		"routes", each(n.out.Routes, routeVars),
		"ospf", n.ospfVars(n.out.OSPF), "ospf6", n.ospfVars(n.out.OSPF6), "isis", n.isisVars(), "bgp", n.bgpVars())
}

// peers are the others on the interface's segment. On a switched one a host has only the routers, which keeps the lists short.
func (i *iface) peers() []*iface {
	if i.segment == nil {
		return nil
	}
	members := i.segment.members
	if i.segment.switched && !i.node.isRouter() {
		members = i.segment.routers
	}
	return slices.DeleteFunc(slices.Clone(members), func(other *iface) bool { return other == i })
}

func (i *iface) vars() any {
	var peer, peerInterface, description, isis any
	if i.far != nil {
		peer, peerInterface, description = i.far.node.Name, orNull(i.far.Name), "to "+hostname(i.far.node.Name)
	}
	if i.ISIS != nil {
		isis = fields("passive", i.ISIS.Passive, "network", orNull(i.ISIS.Network), "cost", orNull(i.ISIS.Cost), "hello", orNull(i.ISIS.Hello), "missed", missedHellos)
	}
	peers, isTrunk := i.peers(), i.Parent == "" && i.link != nil && i.link.Trunk != nil
	advertise := i.address[ipv6].IsValid() && slices.ContainsFunc(peers, func(host *iface) bool {
		return host.node.intent.NeedsAdvertisements && host.node.gateways[ipv6] == i.address[ipv6].Addr()
	})
	return fields("name", orNull(i.Name), "port", orNull(i.Port), "is_loopback", i.Loopback, "description", description,
		"ipv4", text(i.address[ipv4]), "ipv6", text(i.address[ipv6]), "dhcp", i.dhcp, "advertise", advertise,
		"mtu", orNull(i.MTU), "parent", orNull(i.Parent), "vlan", orNull(i.VLAN), "is_trunk", isTrunk,
		"is_configured", i.hasAddress() || i.dhcp || i.MTU != 0 || isTrunk || i.Parent != "",
		"peer", peer, "peer_interface", peerInterface,
		"peers", each(peers, func(other *iface) any {
			return fields("node", other.node.Name, "interface", orNull(other.Name), "ipv4", text(other.address[ipv4].Addr()), "ipv6", text(other.address[ipv6].Addr()))
		}),
		"ospf", ospfInterfaceVars(i.OSPF), "ospf6", ospfInterfaceVars(i.OSPF6), "isis", isis)
}

func ospfInterfaceVars(o *network.OSPFInterface) any {
	if o == nil {
		return nil
	}
	return fields("area", o.Area, "passive", o.Passive, "network", orNull(o.Network), "cost", orNull(o.Cost), "hello", orNull(o.Hello), "dead", orNull(o.Dead))
}

func routeVars(route network.Route) any {
	var via any
	if !route.Discard {
		via = text(route.NextHops[0].Address)
	}
	return fields("prefix", route.Prefix.String(), "family", string(network.FamilyOf(route.Prefix.Addr())), "via", via, "distance", orNull(route.Distance))
}

func (n *node) ospfVars(process *network.OSPFProcess) any {
	if process == nil {
		return nil
	}
	return fields("originate_default", n.sendsDefault)
}

func (n *node) isisVars() any {
	if n.out.ISIS == nil {
		return nil
	}
	return fields("net", n.out.ISIS.NET, "level", n.out.ISIS.Level, "originate_default", n.sendsDefault)
}

func (n *node) bgpVars() any {
	if n.out.BGP == nil {
		return nil
	}
	var neighbors, networks perFamily[[]any]
	for _, s := range n.sessions {
		family, isExternal := familyOf(s.Address), s.AS != n.asn
		neighbors[family] = append(neighbors[family], fields("node", s.Node, "description", hostname(s.Node), "address", s.Address.String(), "asn", int64(s.AS),
			"source", orNull(s.Source), "client", s.Client, "allow_own_as", n.isASSplit, "send_peer_as", isExternal && s.peer.isASSplit))
	}
	for _, prefix := range n.out.BGP.Networks {
		networks[familyOf(prefix.Addr())] = append(networks[familyOf(prefix.Addr())], prefix.String())
	}
	active := []any{}
	for family, name := range families {
		if neighbors[family] != nil || networks[family] != nil {
			active = append(active, fields("name", string(name), "neighbors", append([]any{}, neighbors[family]...), "networks", append([]any{}, networks[family]...)))
		}
	}
	return fields("asn", int64(n.asn), "reflector", isReflector(n), "neighbors", append(append([]any{}, neighbors[ipv4]...), neighbors[ipv6]...), "families", active)
}
