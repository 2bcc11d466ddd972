package lab

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/gns3client/topology/diagram"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func ExampleRender() {
	file, _ := labfile.Parse(`name: pair
topology:
  defaults: {template: FRR, ospf: {area: 0}}
  nodes: {"r[1-2]": {}, pc: {template: VPCS}}
  links: [[r1, r2], [r2, pc]]`, nil)
	rendering, _ := Render(context.Background(), file)
	fmt.Print(rendering.Addresses, rendering.Configs[2].Config)
	// Output:
	// NODE  INTERFACE  ADDRESSES      VLAN  PEER
	// r1    lo         10.0.0.1/32    -     -
	// r1    eth0       10.1.0.1/30    -     r2:eth0
	// r2    lo         10.0.0.2/32    -     -
	// r2    eth0       10.1.0.2/30    -     r1:eth0
	// r2    eth1       172.16.0.1/24  -     pc:eth0
	// pc    eth0       172.16.0.2/24  -     r2:eth1
	// ip 172.16.0.2/24 172.16.0.1
}

// short is a lab file in three lines: what stands at its top, its nodes (line 4) and its links (line 5).
type short struct{ top, defaults, nodes, links string }

func (s short) parse(t testing.TB) *labfile.File {
	t.Helper()
	file, err := labfile.Parse(fmt.Sprintf("name: lab\ntopology:\n  defaults: {template: FRR, %s}\n  nodes: {%s}\n  links: [%s]\n%s", s.defaults, s.nodes, s.links, s.top), nil)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// after resolves the file as an edit of a running lab.
func (s short) after(t testing.TB, running *Resolved, prune bool) (*Resolved, error) {
	t.Helper()
	problems := &labfile.Problems{}
	lab := offline(s.parse(t), problems)
	if lab.Prune = prune; running != nil {
		lab.Assigned = running.design.Assigned
	}
	return design(t.Context(), lab, problems)
}

func (s short) resolve(t testing.TB, running ...*Resolved) *Resolved {
	t.Helper()
	resolved, err := s.after(t, append(running, nil)[0], false)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func addressesOf(resolved *Resolved) map[string]string {
	addresses := map[string]string{}
	for _, row := range resolved.Addresses() {
		addresses[row.Node+":"+row.Interface] = strings.Trim(fmt.Sprint(row.Addresses), "[]")
	}
	return addresses
}

const (
	pcs      = `"pc[1-2]": {template: VPCS}`
	switches = `"sw[1-2]": {template: Ethernet switch}`
	auto     = "addressing: auto"
)

func TestAddresses(t *testing.T) {
	for name, test := range map[string]struct {
		short
		want map[string]string
	}{
		"no intent, no address": {short{nodes: `r1: , pc: {template: VPCS, ip: 10.1.0.2/24, gateway: 10.1.0.1}`, links: "[r1, pc]"}, map[string]string{"pc:eth0": "10.1.0.2/24"}},
		"a prefix alone":        {short{nodes: `"r[1-3]": `, links: "{endpoints: [r1, r2], prefix: 10.9.0.0/31}, [r2, r3]"}, map[string]string{"r1:eth0": "10.9.0.0/31", "r2:eth0": "10.9.0.1/31"}},
		"fixed values are not handed out": {
			short{auto, "", `r1: , r2: {loopback: 10.0.0.1}, pc1: {template: VPCS}, pc2: {template: VPCS, ip: 172.16.0.1/25, gateway: 172.16.0.126}`, "[r1, pc1], [r2, pc2]"},
			map[string]string{"r1:lo": "10.0.0.2/32", "r2:lo": "10.0.0.1/32", "r1:eth0": "172.16.1.1/24", "pc1:eth0": "172.16.1.2/24", "r2:eth0": "172.16.0.126/25", "pc2:eth0": "172.16.0.1/25"}},
		"VLANs across a trunk, with subinterfaces": {
			short{auto, "", `r1: {template: IOSv}, ` + pcs + ", " + switches, "{endpoints: [r1, sw1], trunk: [10, 20]}, {chain: sw*, trunk: [10, 20]}, {endpoints: [pc2, sw2], vlan: 20}, {endpoints: [pc1, sw1], vlan: 10}"},
			map[string]string{"r1:Loopback0": "10.0.0.1/32", "r1:GigabitEthernet0/0.10": "172.16.0.1/24", "r1:GigabitEthernet0/0.20": "172.16.1.1/24", "pc1:eth0": "172.16.0.2/24", "pc2:eth0": "172.16.1.2/24"}},
		"a switch's own ports_mapping": {
			short{auto, "", pcs + `, sw: {type: ethernet_switch, properties: {ports_mapping: [{name: a, port_number: 0, type: access, vlan: 2}, {name: b, port_number: 1, type: access, vlan: 3}]}}`, `[sw, "pc*"]`},
			map[string]string{"pc1:eth0": "172.16.0.1/24", "pc2:eth0": "172.16.1.1/24"}},
		"IPv6 alone, and pools": {
			short{`addressing: {ipv4: false, ipv6: "fd00:5::/60", p2p: "fd00:6::/48"}`, "", `"r[1-2]": , h: {template: Linux}`, "[r1, r2], [r1, h]"},
			map[string]string{"r1:lo": "fd00:5::1/128", "r2:lo": "fd00:5::2/128", "r1:eth0": "fd00:6::1/64", "r2:eth0": "fd00:6::2/64", "r1:eth1": "fd00:5:0:8::1/64", "h:eth0": "fd00:5:0:8::2/64"}},
		"nothing towards a cloud, or with prefix none": {
			short{auto, "", `"r[1-2]": , out: {template: NAT}`, "[r1, out], {endpoints: [r1, r2], prefix: none}"}, map[string]string{"r1:lo": "10.0.0.1/32", "r2:lo": "10.0.0.2/32"}},
	} {
		if diff := cmp.Diff(test.want, addressesOf(test.resolve(t))); diff != "" {
			t.Error(name, diff)
		}
	}
}

func TestInterfacesHaveTheDevicesNames(t *testing.T) {
	for template, want := range map[string]string{
		"FRR-docker": "eth0 eth4", "Linux": "eth0 eth4", "Cisco IOSv 15.9": "GigabitEthernet0/0 GigabitEthernet0/4", "Cisco IOU L3": "Ethernet0/0 Ethernet1/0",
		"c7200": "FastEthernet0/0 FastEthernet2/0", "CSR1000v": "GigabitEthernet1 GigabitEthernet5", "Arista vEOS": "Ethernet1 Ethernet5", "vSRX": "ge-0/0/0 ge-0/0/4", "VyOS 1.4": "eth0 eth4",
	} {
		links := short{auto, "", `a: {template: ` + template + `}, "r[1-5]": `, `[a, "r*"]`}.resolve(t).Network.Links
		if got := links[0].Ends[0].Interface + " " + links[4].Ends[0].Interface; got != want {
			t.Errorf("%s: got %s, want %s", template, got, want)
		}
	}
}

func TestEditsRenumberNothing(t *testing.T) {
	lab := short{"addressing: {ipv6: true}", "bgp: auto", `"r[2-4]": , ` + pcs + ", " + switches, `{chain: ["r[2-4]"]}, [r2, sw1], [r3, sw2], ["sw1:e5", pc1], ["sw1:e6", pc2]`}
	running := lab.resolve(t)
	before := addressesOf(running)
	edited := lab
	edited.nodes, edited.links = "r1: , pc0: {template: VPCS}, "+lab.nodes, `["r1:e0", "r4:e3"], [pc0, "sw1:e7"], ["r1:e1", "sw1:e4"], `+lab.links
	after := edited.resolve(t, running)
	for owner, want := range before {
		if got := addressesOf(after)[owner]; got != want {
			t.Errorf("%s went from %s to %s", owner, want, got)
		}
	}
	if r2, pc1 := after.Network.Node("r2"), after.Network.Node("pc1"); r2.BGP.AS != 65001 || pc1.Routes[0].NextHops[0].Address.String() != "172.16.0.1" {
		t.Errorf("r2 is in AS %d, and pc1 has the routes %v", r2.BGP.AS, pc1.Routes)
	}

	// A host that moves takes its new segment's network, and leaves the old one to those who stay.
	moved := lab
	moved.links = `["sw2:e5", pc1], ` + strings.Replace(lab.links, `["sw1:e5", pc1], `, "", 1)
	if got := addressesOf(moved.resolve(t, running)); got["pc2:eth0"] != before["pc2:eth0"] || !strings.HasPrefix(got["pc1:eth0"], "172.16.1.2/24") {
		t.Error(got)
	}

	// What a dropped node had stays its own until it is pruned.
	dropped := short{lab.top, lab.defaults, `r2: , r3: , r5: `, "[r2, r3]"}
	if got := addressesOf(dropped.resolve(t, running))["r5:lo"]; !strings.HasPrefix(got, "10.0.0.4/32") {
		t.Errorf("without prune r5 got %s", got)
	}
	if pruned, err := dropped.after(t, running, true); err != nil || !strings.HasPrefix(addressesOf(pruned)["r5:lo"], "10.0.0.3/32") || pruned.design.Assigned["r4 asn"] != "" {
		t.Errorf("with prune: %v, %v", pruned, err)
	}

	for _, fixed := range []string{"r9: {loopback: 10.0.0.1}", "r9: {bgp: 65001}"} {
		taking := lab
		taking.nodes += ", " + fixed
		if _, err := taking.after(t, running, false); err == nil || !strings.Contains(err.Error(), "in the running lab") {
			t.Errorf("%s: %v", fixed, err)
		}
		if _, err := taking.after(t, running, true); err != nil {
			t.Errorf("%s with prune: %v", fixed, err)
		}
	}
}

func TestSessionsFollowFromTheLinks(t *testing.T) {
	resolved := short{"", "ospf: 0, bgp: 1", `"r[1-3]": , r1: {bgp: {reflector: true}}, r3: {ospf: 1}, p: {bgp: false}, x: {bgp: 2}, alone: , ` + pcs,
		`{chain: [p, r3, r1, r2, x, pc2]}, [p, pc1]`}.resolve(t)
	got := map[string]string{}
	for _, node := range resolved.Network.Nodes {
		for _, neighbor := range node.Neighbors {
			got[node.Name] += fmt.Sprintf("%s %s; ", neighbor.Protocol, neighbor.Node)
		}
	}
	want := map[string]string{"r1": "ospf r3; ospf r2; bgp r2; bgp r3; ", "r2": "ospf r1; bgp x; bgp r1; ", "r3": "ospf p; ospf r1; bgp r1; ", "p": "ospf r3; ", "x": "bgp r2; "}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	r1, r2, p := resolved.Network.Node("r1"), resolved.Network.Node("r2"), resolved.Network.Node("p")
	for what, holds := range map[string]bool{
		"a link between areas is outside the backbone": r1.Interface("eth0").OSPF.Area == "0.0.0.1",
		"no IGP between ASes":                          r2.Interface("eth1").OSPF == nil,
		"passive towards hosts":                        p.Interface("eth1").OSPF.Passive,
		"the border speaks for p":                      r2.OSPF.OriginateDefault && !r1.OSPF.OriginateDefault && strings.Contains(fmt.Sprint(r2.BGP.Networks), "172.16.1.0/24"),
		"clients":                                      r1.BGP.Peers[0].Client && !r2.BGP.Peers[1].Client,
		"reach":                                        resolved.Reaches("pc1", "pc2") && !resolved.Reaches("pc1", "alone"),
	} {
		if !holds {
			t.Error(what)
		}
	}
}

func TestMistakesInADesign(t *testing.T) {
	const two = `"r[1-2]": `
	for want, lab := range map[string]short{
		"line 6: the lan pool 10.0.0.0/8 overlaps the p2p pool 10.1.0.0/16": {"addressing: {p2p: 10.1.0.0/16, lan: 10.0.0.0/8}", "", two, ""},
		"line 6: the p2p pool 10.1.0.0/30 has no /30 left for r1:eth1":      {"addressing: {p2p: 10.1.0.0/30}", "", two, "[r1, r2], [r1, r2]"},
		"smaller than one of its /24 networks":                              {"addressing: {lan: 10.1.0.0/25}", "", two, ""},
		"line 4: 10.0.0.1 is already the address of r1:lo, on line 4":       {auto, "", `"r[1-2]": {loopback: 10.0.0.1}`, ""},
		"line 5: 10.5.0.0/30 overlaps 10.5.0.0/16":                          {"", "", two, "{endpoints: [r1, r2], prefix: 10.5.0.0/16}, {endpoints: [r1, r2], prefix: 10.5.0.0/30}"},
		"10.6.0.0/24 differs from 10.5.0.0/24":                              {auto, "", `r1: , pc: {template: VPCS, ip: 10.6.0.2/24}`, "{endpoints: [r1, pc], prefix: 10.5.0.0/24}"},
		"10.6.0.255 is not a host's address":                                {auto, "", `r1: , pc: {template: VPCS, ip: 10.6.0.255/24}`, "[r1, pc]"},
		"line 5: 10.5.0.0/30 has no address left for pc2:eth0":              {"", "", "r1: , " + pcs + ", " + switches, `{endpoints: [r1, sw1], prefix: 10.5.0.0/30}, [sw1, "pc*"]`},
		"this mtu differs":                                               {auto, "", `"h[1-2]": {template: Linux}, ` + switches, "{endpoints: [h1, sw1], mtu: 1400}, {endpoints: [h2, sw1], mtu: 1300}"},
		"vlan sets a port of a built-in switch":                          {auto, "", two, "{endpoints: [r1, r2], vlan: 5}"},
		"VLAN 20 is on sw1 and sw2 but not on every trunk":               {auto, "", "r1: , " + pcs + ", " + switches, `{chain: sw*, trunk: 10}, {pair: ["pc*", "sw*"], vlan: 20}`},
		"closes a loop of switches":                                      {auto, "", "r1: , " + switches, "[sw1, sw2], [sw1, sw2]"},
		"joins the OSPF areas 1 and 2":                                   {"", "", "r1: {ospf: 1}, r2: {ospf: 2}", "[r1, r2]"},
		"share no IS-IS level":                                           {"", "", "r1: {isis: 1}, r2: {isis: 2}", "[r1, r2]"},
		"no router on this link runs ospf":                               {auto, "", two, "{endpoints: [r1, r2], ospf: 1}"},
		"no IGP carries their loopbacks":                                 {"", "bgp: 1", two, "[r1, r2]"},
		"through routers without bgp":                                    {"", "ospf: 0", "r1: {bgp: 1}, r2: , r3: {bgp: 2}", "{chain: r*}"},
		"past the limit of 50000 iBGP sessions":                          {"", "ospf: 0, bgp: 1", `"r[1-400]": `, "{ring: r*}"},
		`not "r3"; did you mean`:                                         {"", "", "r1: {routes: {default: r3}}, r2: ", "[r1, r2]"},
		"have no address family in common":                               {"", "", `r1: {routes: {"2001:db8::/32": r2}}, r2: `, "[r1, r2]"},
		"line 5: r1 needs subinterfaces, which the platform frr cannot":  {auto, "", two, "{endpoints: [r1, r2], trunk: 5}"},
		"line 5: r1 needs mtu, which the platform frr cannot":            {auto, "", two, "{endpoints: [r1, r2], mtu: 1400}"},
		"line 4: pc needs ospf, which the platform vpcs cannot":          {"", "", "r1: , pc: {template: VPCS, ospf: 0}", "[r1, pc]"},
		"h needs dhcp":                                                   {"", "", "r1: , h: {template: Linux, ip: dhcp}", "[r1, h]"},
		"sw is a built-in ethernet_switch, which takes no bgp":           {"", "", "r1: , sw: {type: ethernet_switch, bgp: 1}", "[r1, sw]"},
		"the template of x does not tell its platform":                   {auto, "", "r1: , x: {template: Thing}", "[r1, x]"},
		"x is a cisco_nxos, for which no configuration can be generated": {auto, "", "r1: , x: {template: Thing, platform: cisco_nxos}", "[r1, x]"},
		`r1 has no known port "xe-1"`:                                    {auto, "", two, `["r1:xe-1", r2]`},
	} {
		if _, err := lab.after(t, nil, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestOwnConfigFollowsAndKnowsTheLab(t *testing.T) {
	const config = `config: ["! {{ node.loopback }} {{ node.interfaces[0].peers[0].ipv4 }} {{ node.peers[0] }} {{ nodes.r2.addresses[1] }}"]`
	configs := short{auto, config, `r1: , r2: {generate: false}, r3: {vars: {node: mine}, config: ["! {{ node }}"]}`, "[r1, r2]"}.resolve(t).Configs
	if !strings.HasPrefix(configs[0], "hostname r1\n") || !strings.HasSuffix(configs[0], "exit\n! 10.0.0.1 10.1.0.2 r2 10.1.0.2/30\n") ||
		configs[1] != "! 10.0.0.2 10.1.0.1 r1 10.1.0.2/30\n" || !strings.HasSuffix(configs[2], "! mine\n") {
		t.Errorf("%q", configs)
	}
}

// A platform that says it supports a setting must write something for it, and one that inherits a template must not use it unseen.
func TestNoPlatformDropsASetting(t *testing.T) {
	registry, _ := platform.Default()
	all, err := registry.All()
	all = slices.DeleteFunc(all, func(p *platform.Platform) bool { return p.Intent.Role == "" })
	if err != nil || len(all) != 7 {
		t.Fatalf("%d platforms generate configuration: %v", len(all), err)
	}
	// Each is: what the node has before, what it has after, and the same for its link.
	edits := map[string][][4]string{
		"dhcp": {{"", "ip: dhcp"}}, "loopback": {{"", "loopback: 10.9.9.9"}}, "mtu": {{3: "mtu: 1400"}, {3: "mtu: 9000"}}, "subinterfaces": {{3: "trunk: [7]"}, {2: "trunk: [7]", 3: "trunk: [1, 7]"}},
		"routes": {{"", "routes: {10.9.0.0/16: b}"}, {"", "routes: {\"fd00::/8\": blackhole}"}, {"routes: {default: b}", "routes: [{to: default, via: b, distance: 9}]"}},
		"ospf":   {{"", "ospf: 0"}, {"ospf: 0", "ospf: 1"}, {"ospf: 0", "ospf: {cost: 9}"}, {"ospf: 0", "ospf: {hello: 9}"}, {"ospf: 0", "ospf: 0", "", "ospf: false"}},
		"isis": {{"", "isis: 2"}, {"isis: 2", "isis: 1-2"}, {"isis: 2", "isis: {area: 49.0002}"}, {"isis: 2", "isis: {cost: 9}"}, {"isis: 2", "isis: {hello: 9}"},
			{"isis: 2", "isis: 2", "", "isis: false"}},
		"bgp":          {{"", "bgp: 2"}, {"ospf: 0, bgp: 1", "ospf: 0, bgp: {asn: 1, reflector: true}"}},
		"isis_default": {{"isis: 2, bgp: 2", "isis: 2, bgp: 2}, inner: {isis: 2"}},
	}
	for _, p := range all {
		config := func(node, link string) string {
			links := "{endpoints: [a, b], " + link + "}"
			if strings.Contains(node, "inner") {
				links += ", [a, inner]"
			}
			config := short{"addressing: {ipv6: true}", "", "a: {platform: " + p.Name + ", " + node + "}, b: {template: IOSv, ospf: 0, isis: 1-2, bgp: 1}", links}.resolve(t).Configs[0]
			if strings.Contains(node, "inner") && !strings.Contains(config, "default-") {
				t.Errorf("%s originates no default route", p.Name)
			}
			return config
		}
		for _, setting := range p.Intent.Supports {
			if setting == "ipv6" && !strings.Contains(strings.ToLower(config("", "")), "2001:db8:") || setting != "ipv6" && edits[setting] == nil {
				t.Errorf("%s: nothing shows that it supports %s", p.Name, setting)
			}
			for _, edit := range edits[setting] {
				if config(edit[0], edit[2]) == config(edit[1], edit[3]) {
					t.Errorf("%s writes nothing for %q", p.Name, edit)
				}
			}
		}
	}
}

func TestRenderWritesAFileForEachNode(t *testing.T) {
	rendering, err := Render(t.Context(), short{auto, "", `r1: , ` + pcs + ", " + switches, `[sw1, r1], [sw1, "pc*"]`}.parse(t))
	folder := filepath.Join(t.TempDir(), "new")
	if err == nil {
		err = rendering.Write(folder)
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	text, _ := os.ReadFile(filepath.Join(folder, "pc2.cfg"))
	if err != nil || len(files) != 3 || string(text) != "ip 172.16.0.3/24 172.16.0.1\n" {
		t.Errorf("%v, %v, %q", err, files, text)
	}
}

func TestDiagramsShowAddressesAndVLANs(t *testing.T) {
	graph, err := FilePicture(short{auto, "", "r1: , pc: {template: VPCS}, sw: {template: Ethernet switch}", `{endpoints: [sw, r1], vlan: 5}, {endpoints: [sw, pc], vlan: 5}`}.parse(t))
	if err != nil {
		t.Fatal(err)
	}
	for format, wants := range map[string][]string{"mermaid": {`"r1<br>10.0.0.1"`, `"e1 - eth0 (.2)<br>VLAN 5<br>172.16.0.0/24"`}, "svg": {">10.0.0.1<", ">eth0 (.2)<", ">VLAN 5<", ">172.16.0.0/24<"}} {
		text, _ := diagram.Render(graph, format)
		for _, want := range wants {
			if !strings.Contains(string(text), want) {
				t.Errorf("%s lacks %s:\n%s", format, want, text)
			}
		}
	}
}

// The keys and values are stored in projects, so they may never change.
func TestTheRecordKeepsItsForm(t *testing.T) {
	got := short{"addressing: {ipv6: true}", "", "a: {template: IOSv, bgp: auto}, b: {template: Linux}", "{endpoints: [a, b], trunk: [1, 7]}"}.resolve(t).design.Assigned
	maps.DeleteFunc(got, func(key, _ string) bool { return key[0] == 'b' })
	want := map[string]string{"a asn": "65001", "a loopback": "10.0.0.1/32 2001:db8::1/128", "a:Gi0/0": "172.16.0.1/24 2001:db8:2::1/64", "a:Gi0/0 vlan 7": "172.16.1.1/24 2001:db8:2:1::1/64"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkRender(b *testing.B) {
	for _, routers := range []int{200, 2000} {
		lab := short{"", "ospf: 0, bgp: 65000", fmt.Sprintf(`"r[1-%d]": , "r[1-2]": {bgp: {reflector: true}}`, routers), "{ring: r*}"}
		b.Run(fmt.Sprint(routers), func(b *testing.B) {
			for b.Loop() {
				lab.resolve(b)
			}
		})
	}
}
