package network

import "net/netip"

// Policy is a route map, a prefix list or an access list: rules of which the first that matches decides.
type Policy struct {
	// Type is the platform's word for it, without spaces, such as route-map.
	Type  string       `json:"type"`
	Name  string       `json:"name"`
	Rules []PolicyRule `json:"rules,omitempty"`
	// DefaultPermit is set where what no rule matches is let through.
	DefaultPermit bool `json:"default_permit,omitempty"`
	// Form is the platform's word for its syntax, where a type has several, such as standard or extended.
	Form string `json:"form,omitempty"`
}

// Ref is how the rest of the model names the policy: its type, a space and its name.
func (p Policy) Ref() string { return p.Type + " " + p.Name }

// PolicyRule matches what meets all of its conditions, and everything if it has none.
type PolicyRule struct {
	Sequence int  `json:"sequence,omitempty"`
	Permit   bool `json:"permit,omitempty"`

	// Prefix matches a route to exactly that prefix or, with either bound, those inside it whose length is within the bounds.
	Prefix    netip.Prefix `json:"prefix,omitzero"`
	MinLength int          `json:"min_length,omitempty"`
	MaxLength int          `json:"max_length,omitempty"`
	// Family, if set, is the only one that it matches.
	Family Family `json:"family,omitempty"`
	// Matches name other policies, which must permit the route.
	Matches []string `json:"matches,omitempty"`

	// Source and Destination match a packet's addresses. Source also matches a route's network address.
	Source      netip.Prefix `json:"source,omitzero"`
	Destination netip.Prefix `json:"destination,omitzero"`
	// Protocol is empty for all, else icmp, tcp, ospf and so on.
	Protocol string `json:"protocol,omitempty"`
	// In and Out match the interfaces by which a packet comes and goes.
	In  string `json:"in,omitempty"`
	Out string `json:"out,omitempty"`

	// Opaque is set when it has a further condition that the model cannot judge, such as a community or a port.
	Opaque bool `json:"opaque,omitempty"`
	// SetsNextHop is set when it changes the next hop of a route.
	SetsNextHop bool `json:"sets_next_hop,omitempty"`
	// SetsSource is the address from which the node's own packets follow the route.
	SetsSource netip.Addr `json:"sets_source,omitzero"`
	// Line is its configuration line, or the first of them.
	Line string `json:"line,omitempty"`
}
