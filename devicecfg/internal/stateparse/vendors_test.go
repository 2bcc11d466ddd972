package stateparse_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/gns3kit/gns3kit/devicecfg/internal/stateparse"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

var vendors = []string{"cisco_ios", "cisco_nxos", "arista_eos", "juniper_junos"}

// vendorAnswers returns a sample's answers by command. Its state, as text, is under "want".
func vendorAnswers(t *testing.T, name string) map[string]string {
	t.Helper()
	data, err := os.ReadFile("testdata/vendors/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	answers := map[string]string{}
	for _, part := range strings.Split(strings.ReplaceAll(string(data), "\r", ""), ">>> ")[1:] {
		command, answer, _ := strings.Cut(part, "\n")
		answers[command] = answer
	}
	return answers
}

func vendorReader(t *testing.T, name string) *stateparse.Reader {
	t.Helper()
	found, err := platform.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := stateparse.For(found)
	if err != nil {
		t.Fatal(err)
	}
	return reader
}

// readVendor rejects a command that has no answer, and also returns the commands that were run.
func readVendor(t *testing.T, name string, answers map[string]string, kinds ...network.Kind) (node *network.Node, asked []string) {
	t.Helper()
	node, err := vendorReader(t, name).Read(kinds, func(command string) (string, error) {
		asked = append(asked, command)
		if answer, known := answers[command]; known {
			return answer, nil
		}
		return "% Invalid input\n% Invalid command\nsyntax error", stateparse.Rejection{Err: errors.New("rejected")}
	})
	if err != nil {
		t.Fatal(err)
	}
	return node, asked
}

func TestVendorsGiveEveryKindOfState(t *testing.T) {
	for _, name := range vendors {
		answers := vendorAnswers(t, name)
		node, _ := readVendor(t, name, answers, network.StateKinds()...)
		var got strings.Builder
		for _, kind := range network.StateKinds() {
			for _, item := range node.Items(kind) {
				fmt.Fprintf(&got, "%s: %s\n", item.Name, item.Text)
			}
		}
		if got.String() != answers["want"] || len(node.Unread) > 0 {
			t.Errorf("%s: unread %v, got\n%swant\n%s", name, node.Unread, &got, answers["want"])
		}
	}
}

func TestVendorAnswersOfAnotherShapeAreUnread(t *testing.T) {
	for _, name := range vendors {
		answers := vendorAnswers(t, name)
		_, asked := readVendor(t, name, answers, network.StateKinds()...)
		for _, command := range asked {
			wrongs := []string{"Please try again later.", `{"other": [{"shape": 1}]}`}
			if whole := answers[command]; strings.HasPrefix(whole, "{") && !strings.Contains(whole, "not running") {
				wrongs = append(wrongs, whole[:len(whole)*2/3])
			}
			for _, wrong := range wrongs {
				changed := maps.Clone(answers)
				changed[command] = wrong
				node, _ := readVendor(t, name, changed, network.StateKinds()...)
				if !slices.ContainsFunc(network.StateKinds(), func(kind network.Kind) bool {
					return !node.Has(kind) && strings.HasPrefix(node.Unread[kind], command+":")
				}) {
					t.Errorf("%s: %q passed as the answer to %q", name, wrong, command)
				}
			}
		}
	}
}

func TestIOSRowThatIsMissedFailsItsTable(t *testing.T) {
	for _, test := range []struct {
		kind               network.Kind
		command, row, with string
	}{
		{network.KindRoutes, "show ip route", "      10.0.0.0/24 is subnetted, 3 subnets\n", ""},
		{network.KindRoutes, "show ip route", "[110/2] via 10.0.10.3", "[110/2] over 10.0.10.3"},
		{network.KindRoutes, "show ipv6 route", "via FE80", "over FE80"},
		{network.KindARP, "show ip arp", "0c00.bb00.0001", "0c00.bb"},
		{network.KindInterfaces, "show interfaces", "Vlan10 is", "Vlan 10 is"},
		{network.KindNeighbors, "show ip ospf neighbor", "10.0.10.3 ", ""},
		{network.KindNeighbors, "show bgp all summary", "00:01:00 Idle (PfxCt)", ""},
		{network.KindNeighbors, "show isis neighbors", "L1L2", "L3"},
	} {
		answers := vendorAnswers(t, "cisco_ios")
		answers[test.command] = strings.Replace(answers[test.command], test.row, test.with, 1)
		if node, _ := readVendor(t, "cisco_ios", answers, test.kind); node.Has(test.kind) || node.Unread[test.kind] == "" {
			t.Errorf("%s with %q for %q gave %v", test.command, test.with, test.row, node.Items(test.kind))
		}
	}
}

func TestWhatADeviceLacksIsNotAnEmptyList(t *testing.T) {
	router := map[string]string{"show interfaces switchport": "", "show ip ospf neighbor": "", "show bgp all summary": "% BGP not active"}
	node, _ := readVendor(t, "cisco_ios", router, network.KindVLANs, network.KindNeighbors, network.KindARP)
	if node.Unread[network.KindVLANs] != network.NotOnPlatform || node.Unread[network.KindARP] == "" || node.Neighbors == nil || len(node.Neighbors) > 0 {
		t.Errorf("a router without VLANs or protocols gave %+v", node)
	}
	node, asked := readVendor(t, "ruijie", vendorAnswers(t, "cisco_ios"), network.StateKinds()...)
	if len(asked) > 0 || node.Unread[network.KindRoutes] != network.NotOnPlatform {
		t.Errorf("ruijie was asked %q and gave %+v", asked, node)
	}
}

// The samples of these three are configured alike.
func TestVendorsGiveTheSameSettings(t *testing.T) {
	for _, name := range vendors[1:] {
		node, _ := readVendor(t, name, vendorAnswers(t, name), network.KindInterfaces, network.KindSettings)
		at := slices.IndexFunc(node.Interfaces, func(port network.Interface) bool { return port.OSPF != nil })
		if len(node.Unread) > 0 || at < 0 || node.OSPF == nil || node.BGP == nil || len(node.BGP.Peers) != 1 {
			t.Fatalf("%s gave %+v", name, node)
		}
		port, peer := node.Interfaces[at], node.BGP.Peers[0]
		defined := func(ref string) bool {
			return slices.ContainsFunc(node.Policies, func(policy network.Policy) bool { return policy.Ref() == ref && len(policy.Rules) == 1 })
		}
		got := fmt.Sprintln(node.OSPF.RouterID, node.OSPF.Areas[0].Type, node.OSPF.Redistribute[0].From, defined(node.OSPF.Redistribute[0].Policy),
			port.OSPF.Area, port.OSPF.Network, port.OSPF.Hello, port.OSPF.Dead, port.OSPF.Passive, defined(port.FilterIn),
			node.BGP.AS, peer.Address, peer.AS, peer.Families, defined(peer.PerFamily[0].In[0]))
		if want := "1.1.1.1 stub connected true 0.0.0.1 point-to-point 5 20 false true 65001 10.0.0.2 65002 [ipv4] true\n"; got != want {
			t.Errorf("%s gave %swant %s", name, got, want)
		}
	}
}

func TestIOSAccessListEntries(t *testing.T) {
	const anywhere = "invalid Prefix"
	for entry, want := range map[string][4]string{
		"permit 10.1.0.0 0.0.255.255":                 {"", "10.1.0.0/16", anywhere, "false"},
		"deny   10.1.1.1 log":                         {"", "10.1.1.1/32", anywhere, "false"},
		"20 permit ip host 10.1.1.1 host 10.2.2.2":    {"", "10.1.1.1/32", "10.2.2.2/32", "false"},
		"permit ospf any 224.0.0.4 0.0.0.3":           {"ospf", anywhere, "224.0.0.4/30", "false"},
		"permit tcp any range 20 21 10.2.0.0 0.0.0.7": {"tcp", anywhere, "10.2.0.0/29", "true"},
		"permit icmp any any echo":                    {"icmp", anywhere, anywhere, "true"},
		"deny   ip 10.1.1.1 0.0.2.0 any":              {"", anywhere, anywhere, "true"},
		"permit ip object-group A any":                {"", anywhere, anywhere, "true"},
	} {
		config := "ip access-list extended A\n remark permit nothing\n " + entry + "\nend\n"
		node, _ := readVendor(t, "cisco_ios", map[string]string{"show interfaces": "Null0 is up, line protocol is up", "show running-config": config}, network.KindSettings)
		if len(node.Policies) != 1 || len(node.Policies[0].Rules) != 1 || node.Policies[0].DefaultPermit {
			t.Fatalf("%q gave %+v", entry, node)
		}
		rule := node.Policies[0].Rules[0]
		if got := [4]string{rule.Protocol, rule.Source.String(), rule.Destination.String(), fmt.Sprint(rule.Opaque)}; got != want {
			t.Errorf("%q gave %q, want %q", entry, got, want)
		}
	}
}

func TestIOSSettingsOfISISAndIPv6(t *testing.T) {
	node, _ := readVendor(t, "cisco_ios", map[string]string{
		"show interfaces": "Serial0/0 is up, line protocol is up\nLoopback0 is up, line protocol is up",
		"show running-config": `version 12.4
ipv6 unicast-routing
interface Serial0/0
 ip router isis
 ipv6 router isis
 ipv6 traffic-filter V6 out
 ipv6 ospf 3 area 2
 isis circuit-type level-2-only
router eigrp 1
 passive-interface Serial0/0
router isis
 net 49.0001.0000.0000.0001.00
 passive-interface Loopback0
 address-family ipv6
 redistribute ospf 3
 exit-address-family
router bgp 1
 neighbor 2001:DB8::2 remote-as 2
 address-family ipv4 vrf red
 neighbor 10.0.0.2 remote-as 3
 exit-address-family
 address-family ipv6
 neighbor 2001:DB8::2 activate
 neighbor 2001:DB8::2 prefix-list P out
 exit-address-family
ipv6 route ::/0 FastEthernet0/0 FE80::2 200
ipv6 router ospf 3
 area 2 nssa no-summary
end`,
		"show ipv6 ospf interface": `Serial0/0 is up, line protocol is up
  Area 2, Process ID 3, Instance ID 0, Router ID 1.1.1.1
  Network Type POINT_TO_POINT, Cost: 64
  Timer intervals configured, Hello 3, Dead 12, Wait 12, Retransmit 5`,
	}, network.KindInterfaces, network.KindSettings)
	if node.ISIS == nil || len(node.Unread) > 0 {
		t.Fatalf("got %+v", node)
	}
	serial, loopback, peers := node.Interfaces[0], node.Interfaces[1], node.BGP.Peers
	for _, test := range [][2]string{
		{fmt.Sprintln(node.NotForwarding, node.OtherProtocols, serial.FilterOut), "[] [eigrp] access-list6 V6"},
		{fmt.Sprintln(node.ISIS.NET, node.ISIS.Level, node.ISIS.MetricStyle, node.ISIS.Redistribute), "49.0001.0000.0000.0001.00 1-2 narrow [{ospf6 ipv6 }]"},
		{fmt.Sprintln(serial.ISIS.Families, serial.ISIS.Level, serial.ISIS.Network, serial.ISIS.Passive), "[ipv4 ipv6] 2 point-to-point false"},
		{fmt.Sprintln(loopback.ISIS.Families, loopback.ISIS.Passive), "[ipv4 ipv6] true"},
		{fmt.Sprintln(node.OSPF6.RouterID, node.OSPF6.Areas[0].Type, serial.OSPF6.Area, serial.OSPF6.Network, serial.OSPF6.Hello), "1.1.1.1 nssa 0.0.0.2 point-to-point 3"},
		{fmt.Sprintln(len(peers), peers[0].Address, peers[0].Families, peers[0].PerFamily[0].Out), "1 2001:db8::2 [ipv6 ipv4] [prefix-list6 P]"},
		{fmt.Sprintln(node.Static[0], node.Static[0].Distance), "::/0 static via fe80::2 FastEthernet0/0 200"},
	} {
		if test[0] != test[1]+"\n" {
			t.Errorf("got %swant %s", test[0], test[1])
		}
	}
}

func TestPartsAreChecked(t *testing.T) {
	for parts, want := range map[string]string{
		"{other: []}":           `no part "rows"`,
		"{rows: [{use: rows}]}": "uses itself",
		"{rows: [{use: a, at: 'arp[]'}], a: [{match: x}]}": "no other key",
	} {
		var broken platform.Platform
		if err := yaml.Unmarshal([]byte("{parts: "+parts+", reads: [{command: c, kinds: [arp], strict: true, lines: [{use: rows}]}]}"), &broken.State); err != nil {
			t.Fatal(err)
		}
		if _, err := stateparse.For(&broken); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", parts, err, want)
		}
	}
}
