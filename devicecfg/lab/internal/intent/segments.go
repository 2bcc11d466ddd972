package intent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// maxRoutersOnSegment bounds adjacencies and sessions, which grow with its square.
const maxRoutersOnSegment = 250

// segment is the interfaces that hear each other's broadcasts: a cable, or a VLAN across switches.
type segment struct {
	// members has the routers first.
	members []*iface
	routers []*iface
	// settings are those of all its links together, each with the line that gives it.
	settings labfile.Link
	lines    map[string]int
	// switched is set if it runs through a switch or hub, and outside if it leaves the lab.
	switched, outside bool
	vlan              int
	prefix            perFamily[netip.Prefix]
}

func (s *segment) isPointToPoint() bool { return !s.switched && len(s.routers) == 2 }

func (s *segment) line(key string) int {
	if line := s.lines[key]; line != 0 || s.members[0].link == nil {
		return cmp.Or(line, s.members[0].node.Line())
	}
	return s.members[0].link.Line()
}

// wire is a piece of a segment: a link's frames with one tag, or one VLAN of a switch or hub.
type wire struct {
	link   *labfile.Link
	bridge *node
	tag    int
}

// untagged is the VLAN of the frames that carry no tag, unless a switch's port says otherwise.
const untagged = 1

// cabling is the state of connect.
type cabling struct {
	*Design
	wires sets[wire]
	// attached is the wire of each interface that can have an address.
	attached map[*iface]wire
	// vlans are all that the file names.
	vlans []int
}

// connect makes the interfaces at the ends of each link, and finds their segments.
func (d *Design) connect() {
	c := cabling{Design: d, wires: sets[wire]{}, attached: map[*iface]wire{}}
	links := d.lab.File.Links
	ends := make([][2]*iface, len(links))
	for l := range links {
		for side, end := range links[l].Ends {
			ends[l][side] = d.byName[end.Node].addPort(&links[l], d.lab.Wiring[l][side])
		}
		a, b := ends[l][0], ends[l][1]
		a.far, b.far = b, a
		d.Network.Links = append(d.Network.Links, network.Link{Cut: links[l].Down, Filters: filters(links[l].Filters), Ends: [2]network.Endpoint{
			{Node: a.node.Name, Interface: a.Name}, {Node: b.node.Name, Interface: b.Name}}})
		if links[l].VLAN != 0 && a.node.out.Role != network.Switch && b.node.out.Role != network.Switch {
			d.problems.Add(links[l].LineOf("vlan"), "vlan sets a port of a built-in switch, and %s has none; for subinterfaces, write trunk: [%d]", links[l].Ends, links[l].VLAN)
		}
	}
	c.setSwitchPorts()
	for _, pair := range ends {
		c.attach(pair[0])
		c.attach(pair[1])
	}
	c.gather()
	c.checkTrunks(ends)
}

func filters(set gns3client.Filters) (described []string) {
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if len(set[name]) > 0 {
			described = append(described, name+" "+strings.Trim(fmt.Sprint(set[name]), "[]"))
		}
	}
	return described
}

func (n *node) addPort(link *labfile.Link, port gns3client.Port) *iface {
	i := &iface{node: n, link: link, Interface: network.Interface{Name: port.Name, Port: port.Name}, isGuess: port.LinkType == ""}
	if !i.isGuess {
		i.Name = cmp.Or(n.intent.InterfaceName(port.Name, port.AdapterNumber), port.Name)
	}
	n.interfaces = append(n.interfaces, i)
	return i
}

// setSwitchPorts gives each port its VLANs, from its link or else from a ports_mapping in the file.
func (c *cabling) setSwitchPorts() {
	named := map[int]bool{}
	for _, n := range c.nodes {
		if n.out.Role != network.Switch {
			continue
		}
		var mapping []struct {
			Name, Type string
			VLAN       int
		}
		text, _ := json.Marshal(n.Properties["ports_mapping"])
		_ = json.Unmarshal(text, &mapping) // the plan reports one that is malformed
		for _, port := range n.interfaces {
			port.Mode, port.VLAN, port.Trunk = network.Access, max(port.link.VLAN, untagged), port.link.Trunk
			if port.Trunk != nil {
				port.Mode = network.Trunk
			}
			for _, listed := range mapping {
				if listed.Name != port.Name {
					continue
				}
				if port.link.VLAN != 0 && (listed.VLAN != port.VLAN || listed.Type != "access") || port.Trunk != nil && listed.Type != "dot1q" {
					c.problems.Add(port.link.Line(), "the ports_mapping of %s sets %s otherwise; remove it, and the links' vlan and trunk set the ports", n.Name, port.Name)
				}
				if port.VLAN = listed.VLAN; listed.Type == "dot1q" {
					port.Mode = network.Trunk
				}
			}
			named[port.VLAN] = true
		}
	}
	c.vlans = slices.Sorted(maps.Keys(named))
}

// attach joins one end of a link to what its node does with the frames.
func (c *cabling) attach(i *iface) {
	join := func(tag, vlan int) {
		isBackbone := i.far.node.isBridge() && !i.link.Down
		if !c.wires.join(wire{bridge: i.node, tag: vlan}, wire{link: i.link, tag: tag}) && isBackbone && c.lab.File.Addressing != nil {
			c.problems.Add(i.link.Line(), "link %s closes a loop of switches, and built-in ones have no spanning tree; remove it, or give it state: down", i.link.Ends)
		}
	}
	tags := i.link.Trunk
	if i.Mode == network.Trunk && tags == nil {
		tags = c.vlans
	}
	switch {
	case i.node.isBridge():
		join(untagged, max(i.VLAN, untagged))
		for _, tag := range tags {
			if tag != untagged && tag != i.VLAN {
				join(tag, tag)
			}
		}
	case tags == nil:
		c.attached[i] = wire{link: i.link, tag: untagged}
	default:
		for _, tag := range tags {
			tagged := i
			if tag != untagged {
				tagged = &iface{node: i.node, link: i.link, far: i.far, Interface: network.Interface{Name: fmt.Sprintf("%s.%d", i.Name, tag), Parent: i.Name, VLAN: tag}}
				i.node.interfaces = append(i.node.interfaces, tagged)
			}
			c.attached[tagged] = wire{link: i.link, tag: tag}
		}
	}
}

// gather makes the segments, in the order of their first links.
func (c *cabling) gather() {
	segments := map[wire]*segment{}
	for _, n := range c.nodes {
		// A host that has a fixed address and no link yet still gets it.
		if len(n.interfaces) == 0 && n.IP != "" && !n.isBridge() {
			lone := n.addPort(nil, gns3client.Port{Name: "Ethernet0", LinkType: "ethernet"})
			c.attached[lone] = wire{bridge: n}
		}
		for _, i := range n.interfaces {
			if at, attached := c.attached[i]; attached {
				segments[c.wires.root(at)] = cmp.Or(segments[c.wires.root(at)], &segment{lines: map[string]int{}})
				segments[c.wires.root(at)].add(i)
			}
		}
	}
	seen := map[*segment]bool{}
	list := func(s *segment) {
		if !seen[s] && len(s.members) > 0 {
			s.members = slices.Concat(s.routers, slices.DeleteFunc(s.members, func(i *iface) bool { return i.node.isRouter() }))
			seen[s], c.segments = true, append(c.segments, s)
			if len(s.routers) > maxRoutersOnSegment && c.lab.File.Addressing != nil {
				c.problems.Add(s.line(""), "this segment has more than the limit of %d routers; divide it with VLANs", maxRoutersOnSegment)
			}
		}
	}
	for l := range c.lab.File.Links {
		link := &c.lab.File.Links[l]
		for _, tag := range append([]int{untagged}, link.Trunk...) {
			if s := segments[c.wires.root(wire{link: link, tag: tag})]; s != nil && len(s.members) > 0 {
				list(s)
				c.takeSettings(s, link)
			}
		}
	}
	for _, n := range c.nodes {
		if s := segments[wire{bridge: n}]; s != nil {
			list(s)
		}
	}
}

func (s *segment) add(i *iface) {
	if i.node.out.Role == network.Outside {
		s.outside = true
		return
	}
	if i.segment, s.members = s, append(s.members, i); i.node.isRouter() {
		s.routers = append(s.routers, i)
	}
	if s.vlan = cmp.Or(s.vlan, i.VLAN); i.far != nil && i.far.node.isBridge() {
		if s.switched = true; i.Parent == "" && i.far.VLAN != untagged {
			s.vlan = cmp.Or(s.vlan, i.far.VLAN)
		}
	}
}

// takeSettings lets any link of a segment speak for all of it.
func (c *cabling) takeSettings(s *segment, link *labfile.Link) {
	takeSetting(c.problems, s, link, "prefix", &s.settings.Prefixes, link.Prefixes)
	takeSetting(c.problems, s, link, "prefix", &s.settings.Unaddressed, link.Unaddressed)
	takeSetting(c.problems, s, link, "mtu", &s.settings.MTU, link.MTU)
	takeSetting(c.problems, s, link, "ospf", &s.settings.OSPF, link.OSPF)
	takeSetting(c.problems, s, link, "isis", &s.settings.ISIS, link.ISIS)
	if s.settings.Unaddressed && s.settings.Prefixes != nil {
		c.problems.Add(link.LineOf("prefix"), "one link of this segment has a prefix and another has none; keep one")
	}
}

func takeSetting[T any](problems *labfile.Problems, s *segment, link *labfile.Link, key string, into *T, value T) {
	switch {
	case reflect.ValueOf(value).IsZero():
	case reflect.ValueOf(*into).IsZero():
		*into, s.lines[key] = value, link.LineOf(key)
	case !reflect.DeepEqual(*into, value):
		problems.Add(link.LineOf(key), "this %s differs from that on line %d, and both links are in one segment; keep one", key, s.lines[key])
	}
}

// checkTrunks refuses a VLAN that is meant to stop at a trunk, since a built-in switch's trunk passes them all.
func (c *cabling) checkTrunks(ends [][2]*iface) {
	trunked, lines := sets[*node]{}, map[*node]int{}
	for _, pair := range ends {
		if a, b := pair[0], pair[1]; a.Mode == network.Trunk && b.Mode == network.Trunk {
			trunked.join(a.node, b.node)
			lines[a.node], lines[b.node] = a.link.LineOf("trunk"), a.link.LineOf("trunk")
		}
	}
	first := map[wire]*node{}
	for _, n := range c.nodes {
		if lines[n] == 0 {
			continue
		}
		for _, port := range n.interfaces {
			for _, vlan := range append([]int{port.VLAN}, port.Trunk...) {
				key := wire{bridge: trunked.root(n), tag: vlan}
				if first[key] = cmp.Or(first[key], n); c.wires.root(wire{bridge: n, tag: vlan}) != c.wires.root(wire{bridge: first[key], tag: vlan}) {
					c.problems.Add(lines[n], "VLAN %d is on %s and %s but not on every trunk between them, and built-in switches pass all VLANs over a trunk; add it, or renumber one", vlan, first[key].Name, n.Name)
				}
			}
		}
	}
}
