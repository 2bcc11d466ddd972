package diagnose

import (
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// sketch is a network written by hand, for the faults that the sandbox's routers cannot be given.
type sketch struct{ *network.Network }

func (s sketch) port(name string) *network.Interface {
	node, port, _ := strings.Cut(name, ":")
	if s.Node(node) == nil {
		role, platform := network.Router, "frr"
		switch node[0] {
		case 'h':
			role, platform = network.Host, "linux"
		case 's':
			role = network.Switch
		}
		s.Nodes = append(s.Nodes, &network.Node{Name: node, Role: role, Platform: platform, Routes: []network.Route{}, Neighbors: []network.Neighbor{}})
	}
	n := s.Node(node)
	if n.Interface(port) == nil {
		n.Interfaces = append(n.Interfaces, network.Interface{Name: port, Port: port, MTU: 1500, Loopback: port == "lo"})
	}
	return n.Interface(port)
}

// link takes each end as NODE:PORT, with an address after a space.
func (s sketch) link(ends ...string) {
	var link network.Link
	for side, end := range ends {
		name, address, addressed := strings.Cut(end, " ")
		node, _, _ := strings.Cut(name, ":")
		port := s.port(name)
		if link.Ends[side] = (network.Endpoint{Node: node, Interface: port.Name}); addressed {
			port.Addresses = []netip.Prefix{netip.MustParsePrefix(address)}
			s.Node(node).Routes = append(s.Node(node).Routes, network.Route{Prefix: port.Addresses[0].Masked(), Protocol: network.Connected, NextHops: []network.NextHop{{Interface: port.Name}}})
		}
	}
	if len(ends) == 2 {
		s.Links = append(s.Links, link)
	}
}

func (s sketch) route(node, prefix string, hops ...string) {
	route := network.Route{Prefix: netip.MustParsePrefix(prefix), Protocol: network.Static, Line: "ip route " + prefix}
	for _, hop := range hops {
		route.NextHops = append(route.NextHops, network.NextHop{Address: netip.MustParseAddr(hop)})
	}
	s.Node(node).Routes = append(s.Node(node).Routes, route)
}

// diamond is h1 - s1 - s2 - r1, and from r1 over r2 or r3 to r4 - h2.
func diamond() sketch {
	s := sketch{&network.Network{}}
	s.link("h1:e 10.1.0.2/24", "s1:1")
	s.link("s1:2", "s2:2")
	s.link("s2:1", "r1:lan 10.1.0.1/24")
	s.link("r1:a 10.0.12.1/30", "r2:a 10.0.12.2/30")
	s.link("r1:b 10.0.13.1/30", "r3:a 10.0.13.2/30")
	s.link("r2:b 10.0.24.1/30", "r4:a 10.0.24.2/30")
	s.link("r3:b 10.0.34.1/30", "r4:b 10.0.34.2/30")
	s.link("r4:lan 10.2.0.1/24", "h2:e 10.2.0.2/24")
	for _, name := range []string{"s1", "s2"} {
		s.port(name+":1").Mode, s.port(name+":1").VLAN, s.port(name+":2").Mode = network.Access, 10, network.Trunk
	}
	for _, route := range []string{
		"h1 0.0.0.0/0 10.1.0.1", "h2 0.0.0.0/0 10.2.0.1", "r1 0.0.0.0/0 10.0.12.2 10.0.13.2", "r4 0.0.0.0/0 10.0.24.1 10.0.34.1",
		"r2 10.1.0.0/24 10.0.12.1", "r3 10.1.0.0/24 10.0.13.1", "r2 10.2.0.0/24 10.0.24.2", "r3 10.2.0.0/24 10.0.34.2",
	} {
		words := strings.Fields(route)
		s.route(words[0], words[1], words[2:]...)
	}
	return s
}

func (s sketch) ospf(change func(*network.OSPFInterface)) {
	for _, name := range []string{"r1:a", "r2:a", "r1:b", "r3:a"} {
		s.port(name).OSPF = &network.OSPFInterface{Area: backbone, Network: "broadcast", Hello: 10, Dead: 40, NeverDR: name != "r1:b"}
		node := s.Node(name[:2])
		node.OSPF, node.Neighbors = &network.OSPFProcess{}, append(node.Neighbors, network.Neighbor{Protocol: network.OSPFv2, Interface: name[3:], Up: true})
	}
	change(s.port("r2:a").OSPF)
}

func (s sketch) isis(change func(*network.ISISProcess)) {
	for _, name := range []string{"r1:a", "r2:a", "r1:b", "r3:a"} {
		s.port(name).ISIS = &network.ISISInterface{Families: []network.Family{network.IPv4}}
		node := s.Node(name[:2])
		node.ISIS = &network.ISISProcess{NET: "49.0001.0000.0000.000" + name[1:2] + ".00", Level: "1", MetricStyle: "wide"}
		node.Neighbors = append(node.Neighbors, network.Neighbor{Protocol: network.ISIS, Interface: name[3:], Up: true})
	}
	change(s.Node("r2").ISIS)
}

// bgp gives r1 and r2 a session between their loopbacks that is down.
func (s sketch) bgp(change func(*network.BGPPeer)) {
	for i, name := range []string{"r1", "r2"} {
		s.link(fmt.Sprintf("%s:lo 10.255.0.%d/32", name, i+1))
		s.route(name, fmt.Sprintf("10.255.0.%d/32", 2-i), fmt.Sprint("10.0.12.", 2-i))
		address := netip.AddrFrom4([4]byte{10, 255, 0, byte(2 - i)})
		s.Node(name).BGP = &network.BGPProcess{AS: uint32(i + 1), Peers: []network.BGPPeer{{
			Name: address.String(), Address: address, AS: uint32(2 - i), Source: "lo", Multihop: 2, Passive: i == 0,
			Families: []network.Family{network.IPv4}, PerFamily: []network.BGPFamily{{Family: network.IPv4, Active: true}},
		}}}
	}
	change(&s.Node("r2").BGP.Peers[0])
}

func TestPlantedFaultsAreTheOnlyFindings(t *testing.T) {
	for _, test := range []struct {
		want, fix string
		path      network.Outcome
		plant     func(sketch)
	}{
		{"", "", network.Delivered, func(sketch) {}},
		{"node_hung r2", "node_reload", network.Partly, func(s sketch) { *s.Node("r2") = network.Node{Name: "r2", Silent: true} }},
		{"link_filtered r1", `kwargs='{"filters":{}}'`, network.Partly, func(s sketch) { s.Links[3].Filters = []string{"packet_loss 30"} }},
		{"", "", network.Delivered, func(s sketch) { s.Links[3].Filters = []string{"delay 20 5"} }},
		{"link_miscabled r1", "link_create", network.Dropped, func(s sketch) { s.Links[3].Ends[0], s.Links[4].Ends[0] = s.Links[4].Ends[0], s.Links[3].Ends[0] }},
		{"vlan_missing_from_trunk s2", "", network.Dropped, func(s sketch) { s.port("s2:2").Trunk = []int{20} }},
		{"native_vlan_mismatch s1", "", network.Dropped, func(s sketch) { s.port("s1:2").VLAN = 10 }},
		{"access_vlan_mismatch s1", "", network.Dropped, func(s sketch) { s.port("s1:1").VLAN = 20 }},
		{"mtu_mismatch h2", "ip link set e mtu 1500", network.Delivered, func(s sketch) { s.port("h2:e").MTU = 1400 }},
		{"no_route r3", "ip route 10.2.0.0/24 10.0.34.2", network.Partly, func(s sketch) { s.Node("r3").Routes = s.Node("r3").Routes[:3] }},
		{"routing_loop r3", "no ip route 10.2.0.2/32", network.Partly, func(s sketch) { s.route("r3", "10.2.0.2/32", "10.0.13.1") }},
		{"routing_loop r3", "no ip route 10.2.0.9/32", network.Delivered, func(s sketch) { s.route("r3", "10.2.0.9/32", "10.0.13.1") }},
		{"forwarding_off r2, no_route r4", "ip forwarding", network.Dropped, func(s sketch) {
			s.Node("r2").NotForwarding, s.Node("r4").Routes = []network.Family{network.IPv4}, s.Node("r4").Routes[:3]
		}},
		{"forwarding_off r1, routing_loop r3", "no ip route 10.2.0.2/32", network.Dropped, func(s sketch) {
			s.Node("r1").NotForwarding = []network.Family{network.IPv4}
			s.route("r3", "10.2.0.2/32", "10.0.13.1")
		}},
		{"link_missing h2", `endpoints='["h2:e","r4:lan"]'`, network.Dropped, func(s sketch) { s.Links = s.Links[:7] }},
		{"duplicate_address h2", "ip addr del 10.2.0.1/24", network.Delivered, func(s sketch) { s.port("h2:e").Addresses = s.port("r4:lan").Addresses }},
		{"bgp_wrong_address r2", "neighbor 10.255.0.1 activate", network.Delivered, func(s sketch) {
			s.bgp(func(p *network.BGPPeer) {
				*p = network.BGPPeer{Name: "10.255.0.9", Address: netip.MustParseAddr("10.255.0.9"), AS: 1}
			})
		}},
		{"link_miscabled r1", `endpoints='["r1:lan","s2:1"]'`, network.Dropped, func(s sketch) { s.Links[2].Ends[1].Interface = s.port("r1:other").Name }},
		{"access_list r4", "no deny h1", network.Dropped, func(s sketch) {
			s.port("r4:lan").FilterOut = "acl 1"
			s.Node("r4").Policies = []network.Policy{{Type: "acl", Name: "1", DefaultPermit: true, Rules: []network.PolicyRule{
				{Protocol: "tcp"}, {Source: netip.MustParsePrefix("10.1.0.0/24"), Line: "deny h1"},
			}}}
		}},
		{"", "", network.Delivered, func(s sketch) { s.ospf(func(o *network.OSPFInterface) { o.NeverDR = false }) }},
		{"ospf_no_designated_router r1", "priority 1", network.Delivered, func(s sketch) { s.ospf(func(*network.OSPFInterface) {}) }},
		{"isis_area_mismatch r2", "net 49.0001.0000.0000.0002.00", network.Delivered, func(s sketch) { s.isis(func(p *network.ISISProcess) { p.NET = "49.0002.0000.0000.0002.00" }) }},
		{"isis_duplicate_system_id r2", "net 49.0001.0000.0000.0002.00", network.Delivered, func(s sketch) { s.isis(func(p *network.ISISProcess) { p.NET = "49.0001.0000.0000.0003.00" }) }},
		{"isis_metric_style_mismatch r2", "metric-style wide", network.Delivered, func(s sketch) { s.isis(func(p *network.ISISProcess) { p.MetricStyle = "narrow" }) }},
		{"bgp_multihop r2", "ebgp-multihop 2", network.Delivered, func(s sketch) { s.bgp(func(p *network.BGPPeer) { p.Multihop = 0 }) }},
		{"bgp_wrong_source r2", "update-source lo", network.Delivered, func(s sketch) { s.bgp(func(p *network.BGPPeer) { p.Source = "" }) }},
		{"bgp_session_down r1", "", network.Delivered, func(s sketch) { s.bgp(func(*network.BGPPeer) {}) }},
	} {
		s := diamond()
		test.plant(s)
		a := New(Input{Found: s.Network})
		a.Check()
		question, err := a.Ask("h1", "h2")
		if err != nil {
			t.Fatal(err)
		}
		a.Explain(question)
		result := a.Result()
		var got, fix []string
		for _, finding := range result.Findings {
			got, fix = append(got, finding.Kind+" "+finding.Nodes[0]), append(fix, finding.Fix...)
		}
		if strings.Join(got, ", ") != test.want || !strings.Contains(strings.Join(fix, "\n"), test.fix) || question.path.Predicted != test.path || result.Healthy != (test.want == "") {
			t.Errorf("want %q with %q and a path that is %s, got:\n%s\n%s", test.want, test.fix, test.path, result, question.path)
		}
	}
}

func TestANodeThatWasNotReadIsNeitherHealthyNorBlamed(t *testing.T) {
	s := diamond()
	*s.Node("r4") = network.Node{Name: "r4", Unread: map[network.Kind]string{network.KindInterfaces: "cannot log in"}}
	a := New(Input{Found: s.Network})
	a.Check()
	question, _ := a.Ask("h1", "h2")
	if result := a.Result(); result.Healthy || len(result.Findings) > 0 || !slices.Equal(result.NotChecked, []network.NotChecked{{Node: "r4", Why: "cannot log in"}}) || question.path.Predicted != network.Unknown {
		t.Errorf("%s\n%s", result, question.path)
	}
}

func TestAPingThatContradictsTheTablesIsReported(t *testing.T) {
	a := New(Input{Found: diamond().Network})
	a.Check()
	question, _ := a.Ask("h1", "10.2.0.2")
	path := a.Path(question, question.Ping())
	if result := a.Result(); path.Agrees || path.Note == "" || len(result.Findings) != 1 || result.Findings[0].Kind != "ping_failed" {
		t.Errorf("%s\n%s", result, path)
	}
}

func TestTheManualListsEveryKind(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/diagnosis.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range catalogue {
		if !strings.Contains(string(manual), "`"+kind+"`") {
			t.Errorf("docs/diagnosis.md lacks %s", kind)
		}
	}
}
