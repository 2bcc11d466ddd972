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
	// Static are the static routes as configured, whether or not they are in use.
	Static   []Route  `json:"static,omitempty"`
	Policies []Policy `json:"policies,omitempty"`
	// Installs are the policies that stand between a protocol's routes and the forwarding table.
	Installs []Redistribution `json:"installs,omitempty"`
	// FilterInput, FilterForward and FilterOutput name the access lists for packets to, through and from the node.
	FilterInput   string `json:"filter_input,omitempty"`
	FilterForward string `json:"filter_forward,omitempty"`
	FilterOutput  string `json:"filter_output,omitempty"`
	// OtherProtocols are the routing protocols that run and that the model does not know, such as rip or eigrp.
	OtherProtocols []Protocol `json:"other_protocols,omitempty"`
	// Unjudged names what else steers or drops packets and has no place in the model, such as "policy routing".
	Unjudged []string `json:"unjudged,omitempty"`
}

// OSPFProcess is OSPFv2 or OSPFv3 on one node.
type OSPFProcess struct {
	// ID is the process number or tag, on platforms that have one.
	ID           string           `json:"id,omitempty"`
	RouterID     netip.Addr       `json:"router_id,omitzero"`
	Areas        []OSPFArea       `json:"areas,omitempty"`
	Redistribute []Redistribution `json:"redistribute,omitempty"`
	// OriginateDefault announces a default route.
	OriginateDefault bool `json:"originate_default,omitempty"`
	// Networks put the interfaces whose addresses they cover into an area.
	Networks []OSPFNetwork `json:"networks,omitempty"`
}

// OSPFNetwork is a network statement.
type OSPFNetwork struct {
	Prefix netip.Prefix `json:"prefix"`
	Area   string       `json:"area"`
	Line   string       `json:"line,omitempty"`
}

// Authentication is how a protocol's packets are signed. The keys are digests, so that they can be compared but not shown.
type Authentication struct {
	// Type is empty for none, else simple, md5 or another word of the platform's.
	Type string `json:"type,omitempty"`
	// Keys is empty if the device shows them only encrypted. Each key's text includes its number, where it has one.
	Keys []Digest `json:"keys,omitempty"`
	// KeyIDs are those numbers.
	KeyIDs []string `json:"key_ids,omitempty"`
}

// Digest stands for a secret within one run of the program, and means nothing outside it.
type Digest string

// OSPFArea is an area that is not a normal one.
type OSPFArea struct {
	// ID is dotted, as in 0.0.0.1.
	ID string `json:"id"`
	// Type is stub or nssa.
	Type string `json:"type,omitempty"`
	// Authentication is the type that the area's interfaces use unless they name their own.
	Authentication string `json:"authentication,omitempty"`
	// Import and Export are the policies on the prefixes that enter and leave it. Hidden are the ranges that do not leave it.
	Import []string `json:"import,omitempty"`
	Export []string `json:"export,omitempty"`
	Hidden []Route  `json:"hidden,omitempty"`
	// VirtualLink is set when the backbone is extended through it.
	VirtualLink bool `json:"virtual_link,omitempty"`
}

// OSPFInterface is OSPF on one interface.
type OSPFInterface struct {
	// Area is dotted, as in 0.0.0.0; see AreaID. Without one the interface has settings, but OSPF is not enabled on it.
	Area    string `json:"area"`
	Passive bool   `json:"passive,omitempty"`
	// Network is broadcast, point-to-point, point-to-multipoint, non-broadcast or loopback.
	Network string `json:"network,omitempty"`
	Cost    int    `json:"cost,omitempty"`
	// Hello and Dead are in seconds.
	Hello int `json:"hello,omitempty"`
	Dead  int `json:"dead,omitempty"`
	// NeverDR is set at priority 0.
	NeverDR        bool           `json:"never_dr,omitempty"`
	IgnoresMTU     bool           `json:"ignores_mtu,omitempty"`
	Authentication Authentication `json:"authentication,omitzero"`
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
	// OriginateDefault announces a default route.
	OriginateDefault bool `json:"originate_default,omitempty"`
	// MetricStyle is narrow, wide or transition.
	MetricStyle string `json:"metric_style,omitempty"`
	// AreaPassword and DomainPassword sign the link state packets of levels 1 and 2.
	AreaPassword   Authentication `json:"area_password,omitzero"`
	DomainPassword Authentication `json:"domain_password,omitzero"`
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
	// Hello is in seconds.
	Hello          int            `json:"hello,omitempty"`
	Authentication Authentication `json:"authentication,omitzero"`
}

// BGPProcess is BGP on one node.
type BGPProcess struct {
	AS       uint32     `json:"as"`
	RouterID netip.Addr `json:"router_id,omitzero"`
	Peers    []BGPPeer  `json:"peers,omitempty"`
	// Networks are the prefixes that the node originates.
	Networks     []netip.Prefix   `json:"networks,omitempty"`
	Redistribute []Redistribution `json:"redistribute,omitempty"`
	// Groups hold settings that peers inherit. Listen are the ranges from which any peer may connect.
	Groups []BGPPeer      `json:"groups,omitempty"`
	Listen []netip.Prefix `json:"listen,omitempty"`
	// DefaultFamilies are active for a peer that does not say otherwise.
	DefaultFamilies []Family `json:"default_families,omitempty"`
	// RequiresPolicy is set where an external session without a policy exchanges nothing.
	RequiresPolicy bool `json:"requires_policy,omitempty"`
	// AnnouncesAbsent is set where Networks are originated even without a route.
	AnnouncesAbsent bool `json:"announces_absent,omitempty"`
	// Shutdown is set when all its sessions are turned off at once.
	Shutdown bool `json:"shutdown,omitempty"`
	// Confederation is the AS that the outside sees, for a member of one.
	Confederation uint32 `json:"confederation,omitempty"`
	// Line opens its part of the configuration.
	Line string `json:"line,omitempty"`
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
	// AllowOwnAS accepts routes that have passed through this node's AS.
	AllowOwnAS bool `json:"allow_own_as,omitempty"`

	// Name is what the configuration calls the peer or group, and Group is the group that it inherits from.
	Name  string `json:"name,omitempty"`
	Group string `json:"group,omitempty"`
	// Relation is internal or external, where that is given in place of an AS.
	Relation string `json:"relation,omitempty"`
	// LocalAS is the AS that this node claims towards the peer, if not its own.
	LocalAS  uint32 `json:"local_as,omitempty"`
	Shutdown bool   `json:"shutdown,omitempty"`
	// Passive is set when this side never opens the connection.
	Passive bool `json:"passive,omitempty"`
	// Multihop is how many hops away an external peer may be, where that is set.
	Multihop       int            `json:"multihop,omitempty"`
	Authentication Authentication `json:"authentication,omitzero"`
	// PerFamily has the settings of each family, as a device gives them. Families, NextHopSelf, Client and AllowOwnAS sum them up.
	PerFamily []BGPFamily `json:"per_family,omitempty"`
}

// BGPFamily is one address family of a session.
type BGPFamily struct {
	Family Family `json:"family"`
	// Active and Inactive are set where the configuration says so.
	Active           bool `json:"active,omitempty"`
	Inactive         bool `json:"inactive,omitempty"`
	NextHopSelf      bool `json:"next_hop_self,omitempty"`
	Client           bool `json:"client,omitempty"`
	AllowOwnAS       bool `json:"allow_own_as,omitempty"`
	OriginateDefault bool `json:"originate_default,omitempty"`
	// OverrideAS replaces the peer's AS in the routes that are sent to it.
	OverrideAS  bool `json:"override_as,omitempty"`
	MaxPrefixes int  `json:"max_prefixes,omitempty"`
	// In and Out name the policies that a route must all pass, as Policy.Ref does.
	In  []string `json:"in,omitempty"`
	Out []string `json:"out,omitempty"`
}

// Redistribution brings another protocol's routes into a process.
type Redistribution struct {
	From Protocol `json:"from"`
	// Family is empty where the process has only one.
	Family Family `json:"family,omitempty"`
	// Policy is as Policy.Ref gives it.
	Policy string `json:"policy,omitempty"`
}
