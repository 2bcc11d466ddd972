package network

import "net/netip"

// Family is an address family.
type Family string

// The address families.
const (
	IPv4 Family = "ipv4"
	IPv6 Family = "ipv6"
)

// FamilyOf returns the family of an address.
func FamilyOf(address netip.Addr) Family {
	if address.Is4() {
		return IPv4
	}
	return IPv6
}

// Settings are what a node is configured to do, beyond its interfaces. A nil process does not run.
type Settings struct {
	// NotForwarding lists the families whose packets the node does not pass on.
	NotForwarding []Family     `json:"not_forwarding,omitempty"`
	OSPF          *OSPFProcess `json:"ospf,omitempty"`
	OSPF6         *OSPFProcess `json:"ospf6,omitempty"`
	ISIS          *ISISProcess `json:"isis,omitempty"`
	BGP           *BGPProcess  `json:"bgp,omitempty"`
}

// OSPFProcess is OSPFv2 or OSPFv3 on one node.
type OSPFProcess struct {
	// ID is the process number or tag, on platforms that have one.
	ID           string           `json:"id,omitempty"`
	RouterID     netip.Addr       `json:"router_id,omitzero"`
	Areas        []OSPFArea       `json:"areas,omitempty"`
	Redistribute []Redistribution `json:"redistribute,omitempty"`
}

// OSPFArea is an area that is not a normal one.
type OSPFArea struct {
	// ID is dotted, as in 0.0.0.1.
	ID string `json:"id"`
	// Type is stub or nssa.
	Type string `json:"type,omitempty"`
}

// OSPFInterface is OSPF on one interface.
type OSPFInterface struct {
	// Area is dotted, as in 0.0.0.0; see AreaID.
	Area    string `json:"area"`
	Passive bool   `json:"passive,omitempty"`
	// Network is broadcast, point-to-point, point-to-multipoint, non-broadcast or loopback.
	Network string `json:"network,omitempty"`
	Cost    int    `json:"cost,omitempty"`
	// Hello and Dead are in seconds.
	Hello int `json:"hello,omitempty"`
	Dead  int `json:"dead,omitempty"`
}

// AreaID writes an OSPF area number in dotted form.
func AreaID(area uint32) string {
	return netip.AddrFrom4([4]byte{byte(area >> 24), byte(area >> 16), byte(area >> 8), byte(area)}).String()
}

// ISISProcess is IS-IS on one node.
type ISISProcess struct {
	// ID is the process tag.
	ID  string `json:"id,omitempty"`
	NET string `json:"net,omitempty"`
	// Level is 1, 2 or 1-2.
	Level        string           `json:"level,omitempty"`
	Redistribute []Redistribution `json:"redistribute,omitempty"`
}

// ISISInterface is IS-IS on one interface.
type ISISInterface struct {
	Families []Family `json:"families,omitempty"`
	Passive  bool     `json:"passive,omitempty"`
	// Level is 1, 2 or 1-2. Without it the process's level holds.
	Level string `json:"level,omitempty"`
	// Network is broadcast or point-to-point.
	Network string `json:"network,omitempty"`
	Cost    int    `json:"cost,omitempty"`
}

// BGPProcess is BGP on one node.
type BGPProcess struct {
	AS       uint32     `json:"as"`
	RouterID netip.Addr `json:"router_id,omitzero"`
	Peers    []BGPPeer  `json:"peers,omitempty"`
	// Networks are the prefixes that the node originates.
	Networks     []netip.Prefix   `json:"networks,omitempty"`
	Redistribute []Redistribution `json:"redistribute,omitempty"`
}

// BGPPeer is one side's configuration of a session.
type BGPPeer struct {
	// Node is the lab node at the far end, where that is known.
	Node string `json:"node,omitempty"`
	// Address is the peer's. A session over an unnumbered link has only an Interface.
	Address   netip.Addr `json:"address,omitzero"`
	Interface string     `json:"interface,omitempty"`
	AS        uint32     `json:"as,omitempty"`
	// Source is the interface or address that the session starts from.
	Source string `json:"source,omitempty"`
	// Families are those that are active.
	Families    []Family `json:"families,omitempty"`
	NextHopSelf bool     `json:"next_hop_self,omitempty"`
	// Client is set when this node is the peer's route reflector.
	Client bool `json:"client,omitempty"`
}

// Redistribution brings another protocol's routes into a process.
type Redistribution struct {
	From Protocol `json:"from"`
	// Family is empty where the process has only one.
	Family Family `json:"family,omitempty"`
	Policy string `json:"policy,omitempty"`
}
