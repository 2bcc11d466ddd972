package labfile

import (
	"net/netip"
	"slices"
	"strings"
)

// MaxPings is the most pairs of sender and destination in one step.
const MaxPings = 10_000

// Healthy checks that diagnosis finds nothing.
type Healthy struct{}

// Destination is an address, or a node or port whose address is looked up when the test runs.
type Destination struct {
	Endpoint
	Address netip.Addr
}

func (d Destination) String() string {
	if d.Address.IsValid() {
		return d.Address.String()
	}
	return d.Endpoint.String()
}

// Ping checks that every destination answers every sender, or that none does.
type Ping struct {
	// From holds the senders. One with a port sends from that port's address.
	From []Endpoint
	To   []Destination
	// Summary is From and To in few words.
	Summary   string
	Reachable bool
	// Family is "ipv4" or "ipv6". Without it, a node is pinged in each family that both ends have.
	Family string
	// Source is an address or an interface of the sender.
	Source string
	// Size is that of the IP packet.
	Size         int
	DontFragment bool
}

// Neighbors checks the adjacencies and sessions that are up on each of some nodes.
type Neighbors struct {
	Nodes []string
	// Protocol is empty for all routing protocols.
	Protocol string
	Count    *int
	AtLeast  int
	// With are nodes that must be among the neighbours.
	With []string
}

// RouteCheck checks an entry of the forwarding table on each of some nodes.
type RouteCheck struct {
	Nodes []string
	// Prefix is the very entry. Without it, the entry is the one that To matches best.
	Prefix   netip.Prefix
	To       Destination
	Absent   bool
	Protocol string
	// NextHops is how many there are. Via lists them all, as nodes, addresses or interfaces.
	NextHops int
	Via      []string
}

// Destination returns the prefix or what stands in its place.
func (r RouteCheck) Destination() string {
	if r.Prefix.IsValid() {
		return r.Prefix.String()
	}
	return r.To.String()
}

// Path checks the way that packets take from a node.
type Path struct {
	From        string
	To          Destination
	Via, NotVia []string
}

// Survives fails links and nodes one at a time, and checks that the rest stays reachable.
type Survives struct {
	// Links holds ends as groups: every link from a node of one group to a node of the other fails.
	Links [][2][]Endpoint
	// AllLinks stands for every link but a host's only one.
	AllLinks bool
	Nodes    []string
	// Ping is what must work. Without it, the hosts must reach every node.
	Ping *Ping
}

func (d *decoder) healthy(e entry) *Healthy {
	if !e.IsMapping() && e.Value != nil && d.flag(e) {
		return &Healthy{}
	}
	if len(e.Entries()) > 0 || !e.IsMapping() && e.Value != nil {
		d.Add(e.Line, "healthy takes nothing: write healthy: {}, and put within beside it")
	}
	return &Healthy{}
}

func (d *decoder) ping(e entry) *Ping {
	ping := &Ping{Reachable: true}
	var from, to string
	before := len(d.List)
	d.object(e, fields{
		"from": func(e entry) {
			from = strings.Join(d.texts(e), ", ")
			for _, item := range e.Items() {
				ping.From = distinct(append(ping.From, d.endpoints(item)...))
			}
		},
		"to": func(e entry) {
			to = strings.Join(d.texts(e), ", ")
			for _, item := range e.Items() {
				ping.To = distinct(append(ping.To, d.destinations(item)...))
			}
		},
		"reachable":     set(&ping.Reachable, d.flag),
		"family":        func(e entry) { ping.Family = d.choice(e, "ipv4", "ipv6") },
		"source":        set(&ping.Source, d.text),
		"size":          func(e entry) { ping.Size = d.integer(e, 28, 65535) },
		"dont_fragment": set(&ping.DontFragment, d.flag),
	}, "from", "to")
	// CI systems follow a test by its name, and the default one has always shown a fixed address.
	if network, err := netip.ParsePrefix(d.nodes[to].IP); err == nil && ping.Family != "ipv6" {
		to = network.Addr().String()
	}
	ping.Summary = from + " to " + to
	switch {
	case len(d.List) > before:
	case len(ping.From)*len(ping.To) > MaxPings:
		d.Add(e.Line, "%d senders and %d destinations are more than the limit of %d pings; use healthy", len(ping.From), len(ping.To), MaxPings)
	case len(ping.From) == 1 && len(ping.To) == 1 && ping.From[0].Node == ping.To[0].Node:
		d.Add(e.Line, "%s would ping only itself, which proves nothing", ping.From[0].Node)
	case ping.Source != "" && slices.ContainsFunc(ping.From, func(end Endpoint) bool { return end.Port != "" }):
		d.Add(e.Line, "a port in from is the source already; drop one of the two")
	}
	return ping
}

// endpoints reads NODE or NODE:PORT, where the node may be a pattern.
func (d *decoder) endpoints(e entry) (ends []Endpoint) {
	written := d.endpoint(e)
	for _, name := range d.matching(e.Line, written.Node) {
		ends = append(ends, Endpoint{name, written.Port})
	}
	return ends
}

// destinations takes no host name, since a failed lookup would pass for an address that does not answer.
func (d *decoder) destinations(e entry) (destinations []Destination) {
	text := d.text(e)
	if address, err := netip.ParseAddr(text); err == nil && address.Zone() == "" {
		return []Destination{{Address: address.Unmap()}}
	}
	name, _, _ := strings.Cut(text, ":")
	if _, isNode := d.nodes[name]; !isNode && !isPattern(name) {
		d.Add(e.Line, "%s is an IP address, a node or NODE:PORT; not %q%s", e.Key, text, d.hint(name, d.order))
		return nil
	}
	for _, end := range d.endpoints(e) {
		destinations = append(destinations, Destination{Endpoint: end})
	}
	return destinations
}

func (d *decoder) destination(e entry) Destination {
	all := d.destinations(e)
	if len(all) > 1 {
		d.Add(e.Line, "%s is one destination, and %q matches %d", e.Key, e.Text(), len(all))
	}
	return append(all, Destination{})[0]
}

func (d *decoder) neighbors(e entry) *Neighbors {
	check := &Neighbors{}
	check.Nodes = d.onNodes(e, fields{
		"protocol": func(e entry) { check.Protocol = d.choice(e, "ospf", "ospf6", "isis", "bgp", "lldp") },
		"count":    func(e entry) { check.Count = new(d.integer(e, 0, MaxLinks)) },
		"at_least": func(e entry) { check.AtLeast = d.integer(e, 1, MaxLinks) },
		"with":     set(&check.With, d.nodeNames),
	})
	if check.Count != nil && check.AtLeast > 0 {
		d.Add(e.Line, "neighbors takes count or at_least, not both")
	}
	return check
}

func (d *decoder) routeCheck(e entry) *RouteCheck {
	route := &RouteCheck{}
	before := len(d.List)
	via := func(e entry) {
		for _, hop := range d.texts(e) {
			if isPattern(hop) {
				route.Via = append(route.Via, d.matching(e.Line, hop)...)
			} else {
				route.Via = append(route.Via, hop)
			}
		}
	}
	route.Nodes = d.onNodes(e, fields{
		"prefix":   set(&route.Prefix, d.routePrefix),
		"to":       set(&route.To, d.destination),
		"exists":   func(e entry) { route.Absent = !d.flag(e) },
		"protocol": func(e entry) { route.Protocol = strings.ToLower(d.text(e)) },
		"via":      via,
		"next_hops": func(e entry) {
			if text := e.Text(); text != "" && strings.Trim(text, "0123456789") == "" {
				route.NextHops = d.integer(e, 1, MaxLinks)
			} else {
				via(e)
			}
		},
	})
	switch {
	case len(d.List) > before:
	case route.Prefix.IsValid() == (route.To != Destination{}):
		d.Add(e.Line, "route needs either a prefix, such as 10.1.0.0/24, or to: an address or a node")
	case route.Absent && (route.Protocol != "" || route.NextHops > 0 || route.Via != nil):
		d.Add(e.Line, "exists: false goes with no other condition")
	}
	return route
}

func (d *decoder) routePrefix(e entry) netip.Prefix {
	prefix, err := netip.ParsePrefix(d.text(e))
	if err != nil {
		d.Add(e.Line, "prefix is a network such as 10.1.0.0/24, not %q; for an address or a node, use to", e.Text())
	} else if prefix != prefix.Masked() {
		d.Add(e.Line, "no table holds %s, which has host bits; its network is %s", prefix, prefix.Masked())
	}
	return prefix
}

func (d *decoder) path(e entry) *Path {
	path := &Path{}
	d.object(e, fields{
		"from":    func(e entry) { path.From = d.text(e); d.checkNode(e.Line, path.From) },
		"to":      set(&path.To, d.destination),
		"via":     set(&path.Via, d.nodeNames),
		"not_via": set(&path.NotVia, d.nodeNames),
	}, "from", "to")
	if path.From != "" && path.From == path.To.Node {
		d.Add(e.Line, "a path from %s to itself proves nothing", path.From)
	}
	return path
}

func (d *decoder) survives(e entry) *Survives {
	sweep := &Survives{}
	before := len(d.List)
	lines := d.object(e, fields{
		"links": func(e entry) { sweep.Links, sweep.AllLinks = d.linkGroups(e) },
		"nodes": set(&sweep.Nodes, d.nodeNames),
		"ping":  set(&sweep.Ping, d.ping),
	})
	switch {
	case len(d.List) > before:
	case !sweep.AllLinks && sweep.Links == nil && sweep.Nodes == nil:
		d.Add(e.Line, `survives needs what is to fail: links: all, links: [[r1, r2]] or nodes: "spine*"`)
	case sweep.Ping != nil && !sweep.Ping.Reachable:
		d.Add(lines.LineOf("ping"), "the ping of survives is what must keep working, so it takes no reachable: false")
	}
	return sweep
}

// linkGroups reads "all", one pattern for the links among its nodes, two ends, or a list of such pairs.
func (d *decoder) linkGroups(e entry) (groups [][2][]Endpoint, all bool) {
	pairs := e.Items()
	switch text := strings.ToLower(e.Text()); {
	case text == "all" || text == "*":
		return nil, true
	case text != "":
		among := d.endpoints(e)
		return [][2][]Endpoint{{among, among}}, false
	case len(pairs) > 0 && pairs[0].Text() != "":
		pairs = []entry{e}
	}
	for _, pair := range pairs {
		if ends := pair.Items(); len(ends) == 2 {
			groups = append(groups, [2][]Endpoint{d.endpoints(ends[0]), d.endpoints(ends[1])})
		} else {
			d.Add(pair.Line, `each of links has two ends, such as [r1, r2] or ["spine*", "leaf*"]`)
		}
	}
	return groups, false
}
