package diagnosis_test

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client"
)

// fault is something to break, and what a diagnosis may call it.
type fault struct {
	name  string
	kinds []string
	// nodes are those of which a finding must name one first.
	nodes []string
	// lines go to the first node, and undo puts a host back; a router is restored from its backup. tool and untool are done on the server.
	lines, undo  []string
	tool, untool [][]string
}

func (f fault) String() string {
	return fmt.Sprintf("%s on %s: %s%v", f.name, f.nodes[0], strings.Join(f.lines, "; "), f.tool)
}

// edits turn a router's line, written after its sections with " > ", into lines that are sent inside those sections.
// PEER is any host's subnet, and OTHER another router's id.
var edits = []struct{ name, kinds, match, lines string }{
	{"shut", "interface_shutdown", `^interface eth\d > ip address`, "shutdown"},
	{"no address", "no_address", `^interface eth\d > (ip address .*)`, "no $1"},
	{"other subnet", "subnet_mismatch", `^interface eth\d > ip address (\d+\.\d+\.\d+\.(\d+/\d+))`, "no ip address $1;ip address 10.203.7.$2"},
	{"mask", "wrong_mask", `^interface eth\d > ip address ((\S+)/(30|31|24))`, "no ip address $1;ip address $2/29"},
	{"absent interface", "interface_absent", `^interface eth\d > (ip address .*)`, "no $1;interface eth42;$1"},
	{"ospf off", "ospf_not_enabled", `^interface \S+ > (ip ospf area|ipv6 ospf6 area) `, "no $1"},
	{"ospf network gone", "ospf_not_enabled", `^router ospf > (network .*)`, "no $1"},
	{"ospf area", "ospf_area_mismatch", `^interface eth\d > (ip ospf area|ipv6 ospf6 area) `, "no $1;$1 7"},
	{"ospf network area", "ospf_area_mismatch", `^router ospf > (network \S+/30) area (.*)`, "no $1 area $2;$1 area 7"},
	{"ospf stub", "ospf_stub_mismatch", `^router ospf > (area \S+ stub)`, "no $1"},
	{"ospf hello", "ospf_timer_mismatch", `^interface eth\d > (ip ospf|ipv6 ospf6) hello-interval`, "$1 hello-interval 2"},
	{"ospf dead", "ospf_timer_mismatch", `^interface eth\d > (ip ospf|ipv6 ospf6) dead-interval`, "$1 dead-interval 7"},
	{"ospf network type", "ospf_network_type_mismatch", `^interface eth\d > (ip ospf|ipv6 ospf6) network point`, "$1 network broadcast"},
	{"ospf passive", "ospf_passive", `^interface eth\d > (ip ospf|ipv6 ospf6) hello-interval`, "$1 passive"},
	{"ospf key", "ospf_authentication_mismatch", `^interface eth\d > ip ospf network point`, "ip ospf authentication message-digest;ip ospf message-digest-key 1 md5 hush-planted"},
	{"ospf other key", "ospf_authentication_mismatch", `^interface eth\d > ip ospf message-digest-key 1`, "no ip ospf message-digest-key 1;ip ospf message-digest-key 1 md5 hush-planted"},
	{"ospf router id", "ospf_duplicate_router_id", `^router ospf > ospf router-id`, "ospf router-id OTHER;do clear ip ospf process"},
	{"not redistributed", "not_redistributed ospf_not_enabled", `^router ospf > (redistribute \w+|default-information originate)`, "no $1"},
	{"isis off", "isis_not_enabled", `^interface \S+ > (ip router isis .*)`, "no $1"},
	{"isis level", "isis_level_mismatch", `^router isis \S+ > is-type`, "is-type level-1"},
	{"isis network type", "isis_network_type_mismatch", `^interface eth\d > (isis network .*)`, "no $1"},
	{"isis passive", "isis_passive", `^interface eth\d > isis network`, "isis passive"},
	{"isis key", "isis_authentication_mismatch", `^interface eth\d > isis network`, "isis password md5 hush-planted"},
	{"bgp as", "bgp_wrong_as", `^router bgp \d+ > (neighbor \S+ remote-as) \d`, "$1 64999"},
	{"bgp address", "bgp_wrong_address", `^router bgp \d+ > neighbor ((\d+\.\d+\.\d+)\.\d+) (remote-as \d+)`, "no neighbor $1;neighbor $2.222 $3"},
	{"bgp one side", "bgp_one_sided", `^router bgp \d+ > (neighbor \S+) remote-as`, "no $1"},
	{"bgp shut", "bgp_shutdown", `^router bgp \d+ > (neighbor \S+) remote-as`, "$1 shutdown"},
	{"bgp password", "bgp_password_mismatch", `^router bgp \d+ > (neighbor \S+) remote-as`, "$1 password hush-planted"},
	{"bgp family", "bgp_family_inactive", `^router bgp \d+ > (neighbor [\d.]+) remote-as`, "address-family ipv4 unicast;no $1 activate"},
	{"bgp limit", "bgp_prefix_limit", `^router bgp \d+ > (neighbor [\d.]+) remote-as`, "address-family ipv4 unicast;$1 maximum-prefix 1"},
	{"bgp network gone", "bgp_not_originated", `^router bgp \d+ > address-family .* > (network .*)`, "no $1"},
	{"bgp default policy", "bgp_policy_required", `^router bgp \d+ > no (bgp ebgp-requires-policy)`, "$1;do clear bgp *"},
	{"bgp next hop", "bgp_next_hop_unresolved", `^router bgp \d+ > address-family .* > (neighbor \S+ next-hop-self)`, "no $1"},
	{"undefined policy", "policy_undefined", `^router bgp \d+ > (neighbor [\d.]+) remote-as`, "address-family ipv4 unicast;$1 route-map NOWHERE in"},
	{"denying policy", "policy_denies", `^router bgp \d+ > (neighbor [\d.]+) remote-as`, "address-family ipv4 unicast;$1 prefix-list NOT in;exit;exit;ip prefix-list NOT seq 5 deny PEER;ip prefix-list NOT seq 10 permit any"},
	{"list entry", "policy_denies", `^(ip prefix-list \S+ seq \d+) permit`, "$1 permit 192.0.2.0/24"},
	{"route gone", "no_route bgp_not_originated", `^(ip route .*)`, "no $1"},
	{"next hop", "wrong_route", `^(ip route \S+) (\d.*)`, "no $1 $2;$1 172.31.9.9"},
	{"blackhole", "blackhole", `^hostname`, "ip route PEER blackhole"},
	{"forwarding", "forwarding_off", `^hostname`, "no ip forwarding"},
}

// faults lists everything that can be planted in a lab.
func (l *running) faults() (all []fault) {
	for _, name := range l.routers {
		all = append(all, l.edited(name)...)
		all = append(all, l.routerFaults(name)...)
	}
	for _, name := range l.hosts {
		all = append(all, l.hostFaults(name)...)
	}
	for _, link := range l.graph.Links {
		all = append(all, l.linkFaults(link)...)
	}
	return all
}

func (l *running) edited(name string) (all []fault) {
	var sections []string
	for line := range strings.SplitSeq(l.configs[name], "\n") {
		depth := min(len(line)-len(strings.TrimLeft(line, " ")), len(sections))
		sections = append(sections[:depth:depth], strings.TrimSpace(line))
		for _, edit := range edits {
			pattern, text := regexp.MustCompile(edit.match), strings.Join(sections, " > ")
			match := pattern.FindStringSubmatchIndex(text)
			if match == nil {
				continue
			}
			other := l.routers[(slices.Index(l.routers, name)+1)%len(l.routers)]
			lines := strings.NewReplacer("PEER", l.address(l.hosts[l.random.IntN(len(l.hosts))]).Masked().String(), "OTHER", l.routerID(other)).
				Replace(string(pattern.ExpandString(nil, edit.lines, text, match)))
			all = append(all, fault{name: edit.name, kinds: strings.Fields(edit.kinds), nodes: []string{name}, lines: append(sections[:depth:depth], strings.Split(lines, ";")...)})
		}
	}
	return all
}

func (l *running) routerID(name string) string {
	if found := regexp.MustCompile(`ospf router-id (\S+)`).FindStringSubmatch(l.configs[name]); found != nil {
		return found[1]
	}
	return "0.0.0.9"
}

// routerFaults are those that take more than one line to see.
func (l *running) routerFaults(name string) (all []fault) {
	if clients := regexp.MustCompile(`neighbor [\d.]+ route-reflector-client`).FindAllString(l.configs[name], -1); clients != nil {
		lines := []string{regexp.MustCompile(`router bgp \d+`).FindString(l.configs[name]), "address-family ipv4 unicast"}
		for _, line := range clients {
			lines = append(lines, "no "+line)
		}
		all = append(all, fault{name: "no reflector", kinds: []string{"bgp_no_mesh"}, nodes: []string{name}, lines: lines})
	}
	// A route that sends one host's packets to where another host is.
	from, to := l.address(l.hosts[0]), l.address(l.hosts[len(l.hosts)-1])
	if back, on := l.state[name].Lookup(from.Addr()), l.state[name].Lookup(to.Addr()); back != nil && on != nil && len(back.NextHops) > 0 && back.NextHops[0].Address.IsValid() && on.Protocol != network.Connected && !slices.Contains(on.NextHops, back.NextHops[0]) {
		all = append(all, fault{name: "loop", kinds: []string{"routing_loop"}, nodes: []string{name}, lines: []string{fmt.Sprintf("ip route %s/32 %s", to.Addr(), back.NextHops[0].Address)}})
	}
	return append(all, fault{
		name: "suspended", kinds: []string{"node_stopped"}, nodes: []string{name},
		tool: [][]string{{"node_suspend", "node_id=" + name}}, untool: [][]string{{"node_start", "node_id=" + name}},
	})
}

func (l *running) hostFaults(name string) (all []fault) {
	address, gateway := l.address(name), l.state[name].Lookup(netip.MustParseAddr("192.0.2.1")).NextHops[0].Address
	add := func(title, kind string, vpcs, linux string) {
		f := fault{name: title, kinds: strings.Fields(kind), nodes: []string{name}, lines: strings.Split(linux, ";"), undo: []string{
			"ip link set eth0 up mtu 1500", "ip -4 addr flush dev eth0", fmt.Sprintf("ip addr add %s dev eth0", address), fmt.Sprintf("ip route replace default via %s", gateway),
		}}
		if l.state[name].Platform == "vpcs" {
			f.lines, f.undo = []string{vpcs}, []string{fmt.Sprintf("ip %s %s", address, gateway)}
		}
		if f.lines[0] != "" {
			all = append(all, f)
		}
	}
	unused, flush := address.Addr().Next().Next().Next().Next(), "ip -4 addr flush dev eth0"
	add("wrong gateway", "gateway_wrong", fmt.Sprintf("ip %s %s", address, unused), fmt.Sprint("ip route replace default via ", unused))
	add("no gateway", "gateway_missing", "", "ip route del default")
	add("host without address", "no_address", "clear ip", flush)
	add("host in other subnet", "subnet_mismatch", "ip 10.204.0.9/24 10.204.0.1", flush+";ip addr add 10.204.0.9/24 dev eth0")
	add("host mask", "wrong_mask", fmt.Sprintf("ip %s/8 %s", address.Addr(), gateway), fmt.Sprintf("%s;ip addr add %s/8 dev eth0;ip route add default via %s", flush, address.Addr(), gateway))
	add("duplicate", "duplicate_address", "", fmt.Sprintf("%s;ip addr add %s/%d dev eth0", flush, gateway, address.Bits()))
	add("host mtu", "mtu_mismatch", "", "ip link set eth0 mtu 1300")
	return all
}

func (l *running) linkFaults(link gns3client.Link) (all []fault) {
	id := "link_id=" + link.Endpoints[0]
	var nodes []string
	for _, end := range link.Endpoints {
		nodes = append(nodes, gns3client.ParseEndpoint(end).Node)
	}
	if strings.HasSuffix(link.Endpoints[0], "5") {
		return nil // a spare cable
	}
	create := func(a, b string) []string { return []string{"link_create", fmt.Sprintf("endpoints=[%q,%q]", a, b)} }
	update := func(kwargs string) [][]string { return [][]string{{"link_update", id, "kwargs=" + kwargs}} }
	restore := [][]string{{"link_delete", id}, {"link_delete", "link_id=" + link.Endpoints[1]}, create(link.Endpoints[0], link.Endpoints[1])}
	all = []fault{{name: "unplugged", kinds: []string{"link_missing"}, nodes: nodes, tool: restore[:1], untool: restore}}
	for side, name := range nodes {
		if slices.Contains(l.routers, name) {
			all = append(all, fault{name: "wrong port", kinds: []string{"link_miscabled"}, nodes: nodes, tool: [][]string{restore[0], create(name+":eth7", link.Endpoints[1-side])}, untool: restore})
		} else if l.state[name].Role == network.Switch {
			all = append(all, l.vlanFault(name, link.Nodes[side].PortNumber))
		}
	}
	if l.state[nodes[0]].Role == network.Switch && l.state[nodes[1]].Role == network.Switch {
		return all // GNS3 neither suspends nor filters a link between two switches
	}
	return append(all,
		fault{name: "cut", kinds: []string{"link_cut"}, nodes: nodes, tool: update(`{"suspend":true}`), untool: update(`{"suspend":false}`)},
		fault{name: "lossy", kinds: []string{"link_filtered"}, nodes: nodes, tool: update(`{"filters":{"packet_loss":[100]}}`), untool: update(`{"filters":{}}`)})
}

func (l *running) vlanFault(name string, number int) fault {
	f := fault{name: "access vlan", kinds: []string{"access_vlan_mismatch"}, nodes: []string{name}}
	var right, wrong []string
	for i, port := range l.state[name].Interfaces {
		setting := func(mode string, vlan int) string {
			return fmt.Sprintf(`{"name":%q,"port_number":%d,"type":%q,"vlan":%d}`, port.Name, i, strings.Replace(mode, "trunk", "dot1q", 1), vlan)
		}
		right, wrong = append(right, setting(string(port.Mode), port.VLAN)), append(wrong, setting(string(port.Mode), port.VLAN))
		if i == number && port.Mode == network.Trunk {
			f.name, f.kinds, wrong[i] = "no trunk", []string{"vlan_missing_from_trunk"}, setting("access", 10)
		} else if i == number {
			wrong[i] = setting("access", []int{30 - port.VLAN, 99}[l.random.IntN(2)])
		}
	}
	update := func(ports []string) [][]string {
		return [][]string{{"node_update", "node_id=" + name, `kwargs={"properties":{"ports_mapping":[` + strings.Join(ports, ",") + "]}}"}}
	}
	f.tool, f.untool = update(wrong), update(right)
	return f
}
