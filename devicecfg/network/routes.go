package network

import "net/netip"

// Protocol is a source of routes or of neighbours.
type Protocol string

// The protocols that the model knows. A device may name others, such as rip or eigrp, in lower case.
const (
	Connected Protocol = "connected"
	Local     Protocol = "local" // the node's own address
	Static    Protocol = "static"
	OSPFv2    Protocol = "ospf"
	OSPFv3    Protocol = "ospf6"
	ISIS      Protocol = "isis"
	BGP       Protocol = "bgp"
	LLDP      Protocol = "lldp"
)

// Route is an entry of a forwarding table.
type Route struct {
	Prefix   netip.Prefix `json:"prefix"`
	Protocol Protocol     `json:"protocol"`
	VRF      string       `json:"vrf,omitempty"`
	NextHops []NextHop    `json:"next_hops,omitempty"`
	// Discard is set on a blackhole, null or reject route.
	Discard  bool `json:"discard,omitempty"`
	Distance int  `json:"distance,omitempty"`
	Metric   int  `json:"metric,omitempty"`
	// Via is the next hop that the protocol gave, where NextHops are what it resolves to.
	Via netip.Addr `json:"via,omitzero"`
	// Advertised is set where the next hop is whichever router advertises itself on the interface.
	Advertised bool `json:"advertised,omitempty"`
	// Line is the configuration line of a static route.
	Line string `json:"line,omitempty"`
}

// NextHop is one way out. Without an Address the destination is on the interface's own segment;
// without an Interface the address is looked up in the table again.
type NextHop struct {
	Address   netip.Addr `json:"address,omitzero"`
	Interface string     `json:"interface,omitempty"`
}

func (h NextHop) String() string {
	switch {
	case !h.Address.IsValid():
		return h.Interface
	case h.Interface == "":
		return h.Address.String()
	}
	return h.Address.String() + " " + h.Interface
}

// Lookup returns the most specific route to an address outside any VRF, or nil.
func (n *Node) Lookup(address netip.Addr) *Route {
	var best *Route
	for i := range n.Routes {
		route := &n.Routes[i]
		if route.VRF == "" && route.Prefix.Contains(address) && (best == nil || route.Prefix.Bits() > best.Prefix.Bits()) {
			best = route
		}
	}
	return best
}

// Neighbor is an OSPF or IS-IS adjacency, a BGP session or an LLDP neighbour.
type Neighbor struct {
	Protocol Protocol `json:"protocol"`
	// Node is the lab node at the far end, where that is known.
	Node string `json:"node,omitempty"`
	// ID is the router id, the IS-IS system id or host name, or the LLDP system name.
	ID string `json:"id,omitempty"`
	// Address is the neighbour's. A BGP session over an unnumbered link has only an Interface.
	Address   netip.Addr `json:"address,omitzero"`
	Interface string     `json:"interface,omitempty"`
	VRF       string     `json:"vrf,omitempty"`
	// RemotePort is the far end's interface, which LLDP tells.
	RemotePort string `json:"remote_port,omitempty"`
	// Up is set in the state where the protocol rests: Full or 2-Way, Up, Established. State is the device's word for it.
	Up    bool   `json:"up"`
	State string `json:"state,omitempty"`
	// AS and Prefixes are a BGP peer's AS and the number of prefixes accepted from it.
	AS       uint32 `json:"as,omitempty"`
	Prefixes int    `json:"prefixes,omitempty"`
	// OverLimit is set for a BGP session that was ended because the peer sent too many prefixes.
	OverLimit bool `json:"over_limit,omitempty"`
	// Reason is why the session last went down, in the device's words.
	Reason string `json:"reason,omitempty"`
}
