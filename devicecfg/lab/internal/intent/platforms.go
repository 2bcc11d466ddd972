package intent

import (
	"cmp"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// need is a setting that a node's configuration has to express. The empty one is plain addresses.
type need struct {
	setting string
	line    int
}

func (n *node) needs() (needs []need) {
	add := func(has bool, setting string, line int) {
		if has && !slices.ContainsFunc(needs, func(other need) bool { return other.setting == setting }) {
			needs = append(needs, need{setting, line})
		}
	}
	add(n.OSPF != nil, "ospf", n.LineOf("ospf"))
	add(n.ISIS != nil, "isis", n.LineOf("isis"))
	add(n.ISIS != nil && n.sendsDefault, "isis_default", n.LineOf("isis"))
	add(n.BGP != nil, "bgp", n.LineOf("bgp"))
	add(len(n.Routes) > 0, "routes", n.LineOf("routes"))
	add(n.Loopbacks != nil, "loopback", n.LineOf("loopback"))
	add(n.IP != "", "", n.LineOf("ip"))
	if n.isBridge() || n.out.Role == network.Outside {
		return needs
	}
	for _, i := range n.allInterfaces() {
		add(i.hasAddress(), "", n.Line())
		add(i.address[ipv6].IsValid(), "ipv6", n.Line())
		add(i.dhcp, "dhcp", n.LineOf("ip"))
		if i.link != nil {
			add(i.Parent != "", "subinterfaces", i.link.LineOf("trunk"))
			add(i.MTU != 0 && i.segment != nil, "mtu", cmp.Or(i.segment, &segment{}).lines["mtu"])
		}
	}
	return needs
}

// Generates reports whether the node at an index of the file gets a configuration from its platform's template.
func (d *Design) Generates(index int) bool {
	n := d.nodes[index]
	return !n.ConfigOnly && n.intent.Role != "" && len(n.needs()) > 0
}

// checkPlatforms refuses each setting that would otherwise be dropped.
func (d *Design) checkPlatforms() {
	const yourself = "or give it generate: false and write its config yourself"
	for index, n := range d.nodes {
		needs := n.needs()
		switch {
		case len(needs) == 0:
		case n.isBridge() || n.out.Role == network.Outside:
			d.problems.Add(needs[0].line, "%s is a built-in %s, which takes no %s", n.Name, d.lab.Devices[index].Type, cmp.Or(needs[0].setting, "ip"))
		case n.ConfigOnly:
		case n.out.Platform == "":
			d.problems.Add(needs[0].line, "the template of %s does not tell its platform; name it, as in platform: frr, %s", n.Name, yourself)
		case n.intent.Role == "":
			d.problems.Add(needs[0].line, "%s is a %s, for which no configuration can be generated; add an intent.j2 to that platform, %s", n.Name, n.out.Platform, yourself)
		default:
			d.checkSupport(n, needs)
		}
	}
}

func (d *Design) checkSupport(n *node, needs []need) {
	for _, need := range needs {
		if need.setting == "" || slices.Contains(n.intent.Supports, need.setting) {
			continue
		}
		advice := "remove it, or use another platform"
		for _, limit := range n.intent.Limits {
			if limit.Setting == need.setting {
				advice = limit.Advice
			}
		}
		d.problems.Add(need.line, "%s needs %s, which the platform %s cannot express: %s", n.Name, need.setting, n.out.Platform, advice)
	}
	for _, i := range n.interfaces {
		if i.isGuess && i.Port == "" {
			d.problems.Add(i.link.Line(), "no free port of %s is known for this link; name one, or give the node more adapters", n.Name)
		} else if i.isGuess {
			d.problems.Add(i.link.Line(), "%s has no known port %q, so its interface cannot be named", n.Name, i.Port)
		}
	}
}
