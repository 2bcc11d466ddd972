package diagnose_test

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/devicecfg/internal/stateparse"
	"github.com/gns3kit/gns3kit/devicecfg/lab/internal/diagnose"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// iosEdit replaces what a pattern matches in a device's transcript.
type iosEdit struct{ node, pattern, replacement string }

// diagnoseIOS judges h1 - sw1 - r1 - r2 - r3 - h3, as testdata/ios has them after the edits.
func diagnoseIOS(t *testing.T, edits []iosEdit) network.Diagnosis {
	t.Helper()
	found := &network.Network{}
	for _, name := range []string{"h1", "sw1", "r1", "r2", "r3", "h3"} {
		found.Nodes = append(found.Nodes, readIOS(t, name, edits))
	}
	for _, link := range [][4]string{
		{"h1", "FastEthernet0/0", "sw1", "GigabitEthernet0/1"}, {"sw1", "GigabitEthernet0/0", "r1", "FastEthernet0/0"},
		{"r1", "FastEthernet0/1", "r2", "GigabitEthernet0/0"}, {"r2", "GigabitEthernet0/1", "r3", "Ethernet0/0"}, {"r3", "Ethernet0/1", "h3", "FastEthernet0/0"},
	} {
		ends := [2]network.Endpoint{{Node: link[0], Interface: link[1]}, {Node: link[2], Interface: link[3]}}
		for _, end := range ends {
			found.Node(end.Node).Interface(end.Interface).Port = end.Interface
		}
		found.Links = append(found.Links, network.Link{Ends: ends})
	}
	analysis := diagnose.New(diagnose.Input{Found: found})
	analysis.Check()
	return analysis.Result()
}

func readIOS(t *testing.T, name string, edits []iosEdit) *network.Node {
	t.Helper()
	data, err := os.ReadFile("testdata/ios/" + strings.Replace(name, "h3", "h1", 1) + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(data), "\r", "")
	if name == "h3" {
		text = strings.NewReplacer("h1", "h3", "192.168.10.", "172.16.3.").Replace(text)
	}
	for _, edit := range edits {
		if pattern := regexp.MustCompile(edit.pattern); edit.node == name {
			if !pattern.MatchString(text) {
				t.Fatalf("%s has no %q", name, edit.pattern)
			}
			text = pattern.ReplaceAllString(text, edit.replacement)
		}
	}
	ios, err := platform.Lookup("cisco_ios")
	if err != nil {
		t.Fatal(err)
	}
	reader, err := stateparse.For(ios)
	if err != nil {
		t.Fatal(err)
	}
	node, err := reader.Read(diagnose.Kinds(), func(command string) (string, error) {
		_, answer, known := strings.Cut(text, name+"#"+command+"\n")
		if !known {
			return "% Invalid input detected at '^' marker.", stateparse.Rejection{Err: errors.New("invalid input")}
		}
		answer, _, _ = strings.Cut(answer, name+"#")
		return answer, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	node.Name = name
	return node
}

func TestHealthyIOSLabRaisesNothing(t *testing.T) {
	for name, edits := range map[string][]iosEdit{
		"as it is":                nil,
		"one key is encrypted":    {{"r2", "md5 secret12", "md5 7 08324F4D1B1C114640"}},
		"IOS XE omits subnets":    {{"r2", "version 15.9", "version 17.3"}, {"r2", " subnets\n passive", "\n passive"}},
		"an access list is empty": {{"r2", "(access-list 101 .*\n)+", "ip access-list extended 101\n"}},
	} {
		if diagnosis := diagnoseIOS(t, edits); !diagnosis.Healthy {
			t.Errorf("%s:\n%s", name, diagnosis)
		}
	}
}

func TestIOSLabIsNotCalledHealthyIfPartIsUnjudged(t *testing.T) {
	for why, edit := range map[string]iosEdit{
		"second OSPF process": {"r2", "router bgp 65001\n", "router ospf 8\n!\n$0"},
		"policy routing":      {"r2", " ip access-group 101 in\n", " ip policy route-map PBR\n"},
		"not understood":      {"r2", `\[20/0\] via`, "[20/0] by way of"},
	} {
		diagnosis := diagnoseIOS(t, []iosEdit{edit})
		if diagnosis.Healthy || len(diagnosis.Findings) > 0 || len(diagnosis.NotChecked) == 0 || !strings.Contains(diagnosis.NotChecked[0].Why, why) {
			t.Errorf("%s:\n%s", why, diagnosis)
		}
	}
}

func TestIOSFaultsAreNamed(t *testing.T) {
	// What the tables lose with a fault.
	lostH3 := []iosEdit{{"r1", "O E2.*\n", ""}, {"r2", "B  .*\n", ""}}
	noOSPF := []iosEdit{{"r1", "\nO .*", ""}, {"r1", ".*FULL.*\n", ""}, {"r2", "\nO .*", ""}, {"r2", ".*FULL.*\n", ""}, {"r3", "B  .*\n", ""}}
	noBGP := append([]iosEdit{{"r3", "B  .*\n", ""}, {"r2", "00:04:21 +1", "never    Idle"}, {"r3", "00:04:21 +1", "never    Idle"}}, lostH3...)
	for _, test := range []struct {
		kind, node string
		fault      []iosEdit
		effects    []iosEdit
		fix        string
	}{
		{"interface_shutdown", "r1", []iosEdit{{"r1", "FastEthernet0/1 is up, line protocol is up", "FastEthernet0/1 is administratively down, line protocol is down"}, {"r1", "C +10.0.12.0.*\n", ""}}, noOSPF,
			"interface FastEthernet0/1; no shutdown; exit"},
		{"mtu_mismatch", "r1", []iosEdit{{"r1", " ip ospf message", " ip mtu 1400\n$0"}, {"r1", "MTU is 1500", "MTU is 1400"}}, noOSPF,
			"interface FastEthernet0/1; ip mtu 1500; exit"},
		{"access_vlan_mismatch", "sw1", []iosEdit{{"sw1", "VLAN: 10", "VLAN: 20"}}, nil,
			"vlan 10; exit; interface GigabitEthernet0/1; switchport mode access; switchport access vlan 10; exit"},
		{"vlan_missing_from_trunk", "sw1", []iosEdit{{"sw1", "1,10,20", "1,20"}}, nil,
			"vlan 10; exit; interface GigabitEthernet0/0; switchport trunk allowed vlan add 10; exit"},
		{"gateway_wrong", "h1", []iosEdit{{"h1", `192.168.10.1\b`, "192.168.10.254"}}, nil, "ip default-gateway 192.168.10.1"},
		{"ospf_timer_mismatch", "r1", []iosEdit{{"r1", "Hello 10, Dead 40(.*\n +Hello due)", "Hello 5, Dead 20$1"}}, noOSPF,
			"interface FastEthernet0/1; ip ospf hello-interval 10; ip ospf dead-interval 40; exit"},
		{"ospf_area_mismatch", "r1", []iosEdit{{"r1", "0.0.0.3 area 0", "0.0.0.3 area 1"}, {"r1", "/30, Area 0", "/30, Area 1"}, {"r1", " ip ospf message", " ip ospf authentication message-digest\n$0"}}, noOSPF,
			"router ospf 1; no network 10.0.12.0 0.0.0.3 area 1; exit; router ospf 1; network 10.0.12.0 0.0.0.3 area 0.0.0.0; exit"},
		{"ospf_passive", "r2", []iosEdit{{"r2", "Hello due.*", "No Hellos (Passive interface)"}}, noOSPF, "router ospf 7; no passive-interface GigabitEthernet0/0; exit"},
		{"ospf_authentication_mismatch", "r2", []iosEdit{{"r1", "secret12", "secret21"}}, noOSPF, "ip ospf message-digest-key 1 md5 change-me"},
		{"ospf_not_enabled", "r1", []iosEdit{{"r1", " network 192.*\n", ""}, {"r1", "Fast.*\n  Internet Address 192.*\n(  .*\n)+", ""}}, []iosEdit{{"r2", "\nO .*", ""}, {"r3", "B  .*\n", ""}},
			"router ospf 1; network 192.168.10.0 0.0.0.255 area 0.0.0.0; exit"},
		{"not_redistributed", "r2", []iosEdit{{"r2", " redistribute.*\n", ""}}, lostH3[:1], "router ospf 7; redistribute bgp 65001 subnets; exit"},
		{"policy_denies", "r2", []iosEdit{{"r2", " subnets\n passive", "\n passive"}}, lostH3[:1], "router ospf 7; redistribute bgp 65001 subnets; exit"},
		{"bgp_wrong_as", "r2", []iosEdit{{"r2", "65002", "65003"}}, noBGP, "router bgp 65001; neighbor 10.0.23.2 remote-as 65002; exit"},
		{"bgp_shutdown", "r2", []iosEdit{{"r2", " neighbor 10.0.23.2 prefix", " neighbor 10.0.23.2 shutdown\n$0"}}, noBGP, "router bgp 65001; no neighbor 10.0.23.2 shutdown; exit"},
		{"bgp_family_inactive", "r3", []iosEdit{{"r3", ".* activate\n", ""}}, noBGP, "router bgp 65002; address-family ipv4; neighbor 10.0.23.1 activate; exit-address-family; exit"},
		{"bgp_not_originated", "r3", []iosEdit{{"r3", "  network.*\n", ""}}, lostH3, "address-family ipv4; network 172.16.3.0 mask 255.255.255.0"},
		{"policy_denies", "r2", []iosEdit{{"r2", " le 24", ""}}, lostH3, "ip prefix-list FROM-R3 seq 15 permit 172.16.3.0/24"},
		{"access_list", "r2", []iosEdit{{"r2", "tcp any any eq telnet", "icmp 172.16.3.0 0.0.0.255 any log"}}, nil,
			"ip access-list extended 101; no deny icmp 172.16.3.0 0.0.0.255 any log; exit"},
	} {
		t.Run(test.kind, func(t *testing.T) {
			diagnosis := diagnoseIOS(t, slices.Concat(test.fault, test.effects))
			if len(diagnosis.Findings) != 1 || len(diagnosis.NotChecked) > 0 {
				t.Fatalf("want one finding:\n%s", diagnosis)
			}
			finding := diagnosis.Findings[0]
			if finding.Kind != test.kind || finding.FixOn != test.node || !strings.Contains(strings.Join(finding.Fix, "; "), test.fix) {
				t.Errorf("want %s on %s, mended by %q:\n%s", test.kind, test.node, test.fix, diagnosis)
			}
		})
	}
}
