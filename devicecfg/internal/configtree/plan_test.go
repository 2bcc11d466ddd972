package configtree

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// In these tests "|" separates lines.
func parse(t *testing.T, name, text string) *Tree {
	t.Helper()
	p, err := platform.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return Parse(p, lines(text))
}

func lines(text string) string { return strings.ReplaceAll(text, "|", "\n") }

func joined(text string) string { return strings.ReplaceAll(text, "\n", "|") }

func TestPlans(t *testing.T) {
	const bgp = "router bgp 1| neighbor 1.1.1.1 remote-as 2| neighbor 1.1.1.1 password x"
	for _, test := range []struct{ name, platform, from, to, want string }{
		{"an address is overwritten", "ios", "interface Gi0/0| ip address 10.0.0.1 255.255.255.128", "interface Gi0/0| ip address 10.0.0.1 255.255.255.0",
			"interface Gi0/0|ip address 10.0.0.1 255.255.255.0|exit"},
		{"a secondary address is not", "ios", "interface Gi0/0| ip address 10.0.1.1 255.255.255.0 secondary", "interface Gi0/0| ip address 10.0.2.1 255.255.255.0 secondary",
			"interface Gi0/0|ip address 10.0.2.1 255.255.255.0 secondary|no ip address 10.0.1.1 255.255.255.0 secondary|exit"},
		{"an address leaves one interface before it comes to another", "ios", "interface A1| no ip address|interface B1| ip address 10.0.0.1 255.0.0.0", "interface A1| ip address 10.0.0.1 255.0.0.0|interface B1| no ip address",
			"interface B1|no ip address 10.0.0.1 255.0.0.0|exit|interface A1|ip address 10.0.0.1 255.0.0.0|exit|interface B1|no ip address|exit"},
		{"a VRF takes the address with it", "ios", "interface A1| ip address 10.0.0.1 255.0.0.0", "interface A1| vrf forwarding v| ip address 10.0.0.1 255.0.0.0",
			"interface A1|vrf forwarding v|ip address 10.0.0.1 255.0.0.0|exit"},
		{"a permit goes above the deny", "ios", "ip access-list extended M| permit tcp any any eq 22 log| deny   ip any any", "ip access-list extended M| permit tcp any any eq 22| deny   ip any any",
			"ip access-list resequence M 10 10|ip access-list extended M|5 permit tcp any any eq 22|no permit tcp any any eq 22 log|exit"},
		{"printed numbers are used, and then restored", "ios", "ip access-list extended M| 10 permit ip any any log| 20 deny ip any any", "ip access-list extended M| 10 permit ip any any| 20 deny ip any any",
			"ip access-list extended M|5 permit ip any any|no 10|exit|ip access-list resequence M 10 10"},
		{"the deny moves, not the permit", "ios", "ip access-list standard M| deny any| permit 1.1.1.1", "ip access-list standard M| permit host 1.1.1.1| deny any",
			"ip access-list standard M|no deny any|deny any|exit"},
		{"one entry of a numbered list goes", "ios", "access-list 10 permit 1.1.1.1|access-list 10 permit 2.2.2.2", "access-list 10 permit 1.1.1.1",
			"ip access-list standard 10|no permit 2.2.2.2|exit"},
		{"secrets are overwritten", "ios", "enable secret 9 X|username u privilege 15 secret 9 X", "enable secret 9 Y|username u secret 9 Y", "enable secret 9 Y|username u secret 9 Y"},
		{"a list of VLANs is a set", "ios", "vlan 10,20,30", "vlan 10,20", "no vlan 30"},
		{"so is a trunk's", "ios", "interface A1| switchport trunk allowed vlan 1-5,9| switchport trunk allowed vlan add 20", "interface A1| switchport trunk allowed vlan 1-4,9,20,21",
			"interface A1|switchport trunk allowed vlan add 21|switchport trunk allowed vlan remove 5|exit"},
		{"and a range of lines", "ios", "line vty 0| length 0| login local|line vty 1 4| login local", "line vty 0 4| login local", "line vty 0|no length|exit"},
		{"indentation means nothing", "ios", "interface A1| shutdown|!|ip cef", "interface A1|\tshutdown|ip cef", ""},
		{"nor does its absence", "ios", "interface A1| shutdown|!|ip forward-protocol nd|router bgp 1| address-family ipv4|  network 1.0.0.0", "interface A1|shutdown|ip forward-protocol nd|router bgp 1|address-family ipv4|network 1.0.0.0", ""},
		{"an empty address family goes", "ios", "router bgp 1| address-family ipv6| exit-address-family", "router bgp 1", "router bgp 1|no address-family ipv6|exit"},
		{"a neighbour keeps its password", "ios", bgp, strings.Replace(bgp, "as 2", "as 3", 1), "router bgp 1|neighbor 1.1.1.1 remote-as 3|exit"},
		{"a neighbour goes in one line", "ios", bgp, "router bgp 1", "router bgp 1|no neighbor 1.1.1.1 remote-as 2|exit"},
		{"the new route comes first", "ios", "ip route 0.0.0.0 0.0.0.0 1.1.1.1", "ip route 0.0.0.0 0.0.0.0 2.2.2.2", "ip route 0.0.0.0 0.0.0.0 2.2.2.2|no ip route 0.0.0.0 0.0.0.0 1.1.1.1"},
		{"an option is dropped by entering the line anew", "ios", "router rip| redistribute static metric 2", "router rip| redistribute static", "router rip|no redistribute static metric 2|redistribute static|exit"},
		{"another number is another value", "ios", "ip tcp synwait-time 5", "ip tcp synwait-time 9", "ip tcp synwait-time 9"},
		{"a list that loses all to one removal is entered anew", "ios", "ip as-path access-list 1 deny _1_|ip as-path access-list 1 permit .*", "ip as-path access-list 1 permit .*",
			"no ip as-path access-list 1|ip as-path access-list 1 permit .*"},
		{"a list is whole before it is applied, and goes after", "ios", "interface A1| ip access-group 1 in|access-list 1 permit any", "interface A1| ip access-group 2 in|access-list 2 permit any",
			"ip access-list standard 2|permit any|exit|interface A1|ip access-group 2 in|exit|no ip access-list standard 1"},
		{"a new interface is brought up", "ios", "interface Vlan1| mtu 9000", "interface Vlan2| no shutdown", "interface Vlan2|no shutdown|exit|no interface Vlan1"},
		{"a port that is emptied stays shut", "ios", "interface A1| mtu 9000| shutdown", "ip cef", "ip cef|interface A1|no mtu 9000|exit|no interface A1"},
		{"a banner is overwritten", "ios", "banner motd ^C|a|^C", "banner motd ^C|b|^C", "banner motd ^C|b|^C"},
		{"a number that is taken is freed", "eos", "ip access-list M|   10 permit ip any any log|   20 deny ip any any", "ip access-list M|   10 permit ip any any|   20 deny ip any any",
			"ip access-list M|no 10|10 permit ip any any|exit"},
		{"a firewall's entry is inserted", "asa", "access-list M extended permit ip any4 any4 log|access-list M extended deny ip any any", "access-list M extended permit ip any4 any4|access-list M extended deny ip any any",
			"access-list M line 1 extended permit ip any4 any4|no access-list M extended permit ip any4 any4 log"},
		{"terms are put in order", "junos", "set firewall filter F term b then discard", "set firewall filter F term a then accept|set firewall filter F term b then discard",
			"delete firewall filter F|set firewall filter F term a then accept|set firewall filter F term b then discard"},
		{"VLANs in Huawei's words", "huawei", "vlan batch 10 20 to 22", "vlan batch 10 20 to 21", "undo vlan batch 22"},
		{"swapped entries", "frr", "ip prefix-list P seq 5 permit any|ip prefix-list P seq 10 deny 1.0.0.0/8", "ip prefix-list P seq 5 deny 1.0.0.0/8|ip prefix-list P seq 10 permit any",
			"no ip prefix-list P seq 10 deny 1.0.0.0/8|ip prefix-list P seq 5 deny 1.0.0.0/8|ip prefix-list P seq 10 permit any"},
		{"a neighbour that leaves its group is entered anew", "frr", "router bgp 1| neighbor a peer-group G| address-family ipv4 unicast|  no neighbor a activate", "router bgp 1| neighbor a remote-as 2| address-family ipv4 unicast|  no neighbor a activate",
			"router bgp 1|no neighbor a peer-group G|neighbor a remote-as 2|address-family ipv4 unicast|no neighbor a activate|exit|exit"},
		{"a route is replaced", "linux", "ip addr add 10.0.0.2/24 dev eth0|ip route add default via 10.0.0.1 dev eth0|ip link set eth0 mtu 1400", "ip a add 10.0.0.2/24 dev eth0|ip r add 0.0.0.0/0 via 10.0.0.9",
			"ip r replace 0.0.0.0/0 via 10.0.0.9|ip link set eth0 mtu 1500"},
		{"a PC loses what the text lacks", "vpcs", "ip 10.0.0.2/24 10.0.0.1|ip 2001:db8::2/64|set mtu 1400", "ip 10.0.0.2 10.0.0.1 24", "set mtu 1500|clear ipv6"},
	} {
		running := parse(t, test.platform, test.from)
		if got := strings.Join(Lines(running.Plan(running.Read(lines(test.to), Whole)).Commands()), "|"); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
		if differs := running.Diff(lines(test.to)) != ""; differs != (test.want != "") {
			t.Errorf("%s: differs is %v", test.name, differs)
		}
	}
}

func TestScripts(t *testing.T) {
	const list = "ip prefix-list P seq 5 permit 1.0.0.0/8|ip prefix-list P seq 10 deny any"
	for _, test := range []struct{ platform, running, script, lacks, before string }{
		{"ios", "hostname r1|interface GigabitEthernet0/1| description a b| ip address 1.1.1.1 255.0.0.0|ip route 0.0.0.0 0.0.0.0 1.1.1.2",
			"en|conf t|int g 0/1|desc a b|ip add 1.1.1.1 255.0.0.0|no shut|ip route 0.0.0.0 0.0.0.0 1.1.1.2|host r1|end|wr", "", ""},
		{"ios", "hostname router|interface Loopback0| description uplink", "hostname r|int lo0|description up",
			`it has "hostname router", not "hostname r"|it has "description uplink", not "description up" under int lo0`, ""},
		{"ios", "ip cef", "no ip domain-lookup|no ip cef", `"no ip domain-lookup" is missing|it has "ip cef", not "no ip cef"`, ""},
		{"ios", "username u secret 9 X", "username u secret plain", `"username u secret plain" is missing`, ""},
		{"ios", "interface GigabitEthernet0/1| shutdown|interface GigabitEthernet0/2", "int range g0/1 - 2| no shutdown",
			`it has "shutdown", not "no shutdown" under interface GigabitEthernet0/1`, ""},
		{"ios", "interface A1| switchport trunk allowed vlan 1-9", "interface A1|sw trunk allowed vlan add 5", "", ""},
		{"ios", "access-list 1 permit 1.1.1.1|access-list 1 deny any", "no access-list 1|access-list 1 permit 1.1.1.1", `"deny any" is still there under ip access-list standard 1`,
			"ip access-list standard 1|no deny any|exit"},
		{"frr", "interface eth0| ip address 1.1.1.1/8| shutdown|exit", "interface eth0| ip address 1.1.1.1/8|interface eth1",
			`it has "shutdown", not "no shutdown" under interface eth0`, "interface eth0|no shutdown|exit"},
		{"frr", "interface eth0| shutdown|exit", "interface eth0|no shutdown|shutdown", "", ""},
		{"frr", "ip route 1.0.0.0/8 2.2.2.2|router bgp 1| neighbor 2.2.2.2 remote-as 2| address-family ipv4 unicast|  network 1.0.0.0/8| exit-address-family|exit",
			"router bgp 1|nei 2.2.2.2 remote 2|neighbor 2.2.2.2 activate|network 1.0.0.0 mask 255.0.0.0|ip route 1.0.0.0 255.0.0.0 2.2.2.2|ip forwarding", "", ""},
		{"frr", list, "ip prefix-list P permit 1.0.0.0/8|ip prefix-list P deny any", "", ""},
		{"frr", list, "ip prefix-list P deny any|ip prefix-list P permit 1.0.0.0/8",
			`it has "ip prefix-list P seq 5 permit 1.0.0.0/8", not "ip prefix-list P seq 15 permit 1.0.0.0/8"`, "no ip prefix-list P seq 5 permit 1.0.0.0/8"},
		{"junos", "set interfaces ge-0/0/0 unit 0 family inet address 1.1.1.1/8|set system ntp server 1.1.1.2", "set interfaces ge-0/0/0.0 family inet address 1.1.1.1/8|delete snmp|delete system ntp",
			`it has "set system ntp server 1.1.1.2", not "delete system ntp"`, ""},
		{"linux", "ip addr add 10.0.0.2/24 dev eth0|ip link set eth0 down|ip -6 route add default via 2001:db8::1 dev eth0 metric 1024 pref medium", "ip addr add 10.0.0.2/24 dev eth0|ip route add ::/0 via 2001:DB8::1",
			`it has "ip link set eth0 down", not "ip link set eth0 up"`, "ip link set eth0 up"},
	} {
		running := parse(t, test.platform, test.running)
		wanted := running.Read(lines(test.script), Intent)
		var lacks []string
		for _, difference := range running.Lacks(wanted) {
			lacks = append(lacks, difference.String())
		}
		if before, _ := running.Resend(wanted); strings.Join(lacks, "|") != test.lacks || joined(before) != test.before {
			t.Errorf("%s:\n got %s, after %s\nwant %s, after %s", test.script, strings.Join(lacks, "|"), joined(before), test.lacks, test.before)
		}
	}
}

func TestAShellScriptIsMadeRepeatable(t *testing.T) {
	running := parse(t, "linux", "")
	_, again := running.Resend(running.Read("ip addr add 1.1.1.1/8 dev e0 && ip -6 route add ::/0 dev e0\n\nip link add br0 type bridge\nmkdir /x\necho add", Intent))
	const want = "ip addr replace 1.1.1.1/8 dev e0 && ip -6 route replace ::/0 dev e0\n\nip link show br0 >/dev/null 2>&1 || ip link add br0 type bridge\nmkdir -p /x\necho add"
	if again != want {
		t.Errorf("got %q", again)
	}
}

func TestWithoutKeepsASectionThatHoldsOtherLines(t *testing.T) {
	running := parse(t, "frr", "interface a| shutdown| description b|exit|router ospf| network 1.0.0.0/8 area 0|exit")
	rest := running.Without(func(line *Node) bool { return line.ID() != "interface a\nshutdown" })
	if got := joined(rest.String()); got != "interface a| shutdown|exit|" {
		t.Errorf("got %s", got)
	}
}

func TestDangerousPlansAreTold(t *testing.T) {
	const router = "hostname r1|username admin secret 9 X|username old secret 9 X|interface Gi0/0| ip address 192.0.2.1 255.255.255.128|interface Gi0/1| ip address 10.0.0.1 255.0.0.0|" +
		"ip route 0.0.0.0 0.0.0.0 192.0.2.2|ip access-list extended M| permit tcp 198.51.100.0 0.0.0.255 any eq 22 log| permit tcp host 10.0.0.9 any| deny ip any any|line vty 0| access-class M in| transport input ssh"
	path := Path{Protocol: "ssh", From: netip.MustParseAddr("198.51.100.7"), To: netip.MustParseAddr("192.0.2.1"), User: "admin"}
	running := parse(t, "ios", router)
	for _, test := range []struct{ old, new, want string }{
		{"192.0.2.1 255.255.255.128", "192.0.2.1 255.255.255.0", ""},
		{"192.0.2.1 255", "192.0.2.3 255", "the address that it came in by"},
		{"interface Gi0/0| ip address 192.0.2.1 255.255.255.128|", "", "the address that it came in by"},
		{"255.128|", "255.128| shutdown|", `send "shutdown" to interface Gi0/0`},
		{"255.0.0.0|", "255.0.0.0| shutdown|", ""},
		{"0.0.0.0 192.0.2.2", "0.0.0.0 192.0.2.3", ""},
		{"ip route 0.0.0.0 0.0.0.0 192.0.2.2|", "", "the route back"},
		{"eq 22 log", "eq 22", ""},
		{" permit tcp host 10.0.0.9 any|", "", ""},
		{"198.51.100.0 0.0.0.255", "198.51.100.128 0.0.0.127", "access list M"},
		{"input ssh", "input telnet", "transport input telnet"},
		{"username old secret 9 X|", "", ""},
		{"username admin secret 9 X|", "", "username admin"},
	} {
		plan := running.Plan(running.Read(lines(strings.Replace(router, test.old, test.new, 1)), Whole))
		if err := plan.Cuts(path); (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q to %q: got %v, want %q", test.old, test.new, err, test.want)
		}
		if err := plan.Sweeping(); err != nil {
			t.Errorf("%q to %q: %v", test.old, test.new, err)
		}
	}
	plan := running.Plan(running.Read("ip route 1.0.0.0 255.0.0.0 10.0.0.2", Whole))
	if err := plan.Cuts(Path{Protocol: "telnet", To: netip.MustParseAddr("203.0.113.1")}); err != nil || plan.Sweeping() == nil {
		t.Errorf("through a console server: cuts %v, sweeping %v", err, plan.Sweeping())
	}
}

func TestOrderMattersOnlyWhereTheDeviceGoesByIt(t *testing.T) {
	for _, test := range []struct {
		platform, above, first, second string
		differs                        bool
	}{
		{"frr", "", "ip prefix-list P seq 5 permit any|", "ip prefix-list Q seq 5 deny any|", false},
		{"ios", "", "ntp server 1.1.1.1|", "ntp server 2.2.2.2|", false},
		{"ios", "", "access-list 1 permit 1.1.1.1|", "access-list 1 deny any|", true},
		{"ios", "", "ip community-list 1 permit 1:1|", "ip community-list 1 deny 1:2|", true},
		{"ios", "policy-map P|", " class A|", " class B|", true},
		{"junos", "", "set system name-server 1.1.1.1|", "set system name-server 2.2.2.2|", true},
	} {
		running := parse(t, test.platform, test.above+test.first+test.second)
		if differs := running.Diff(lines(test.above+test.second+test.first)) != ""; differs != test.differs {
			t.Errorf("%s: differs is %v", test.first, differs)
		}
		if parse(t, test.platform, "vrf a| "+test.first+"vrf b| "+test.second).Diff(lines("vrf a| "+test.second+"vrf b| "+test.first)) == "" {
			t.Errorf("%s matches in another section", test.first)
		}
	}
}

func TestWhatADeviceRefusesTwiceIsNotResent(t *testing.T) {
	running := parse(t, "frr", "interface a| ipv6 ospf6 area 0.0.0.0|exit|interface b| ipv6 ospf6 area 0.0.0.0|exit|router ospf| network 1.0.0.0/8 area 0|exit")
	const anew = "|no router ospf|router ospf| network 1.0.0.0/8 area 0"
	before, again := running.Resend(running.Read(lines("interface a| ipv6 ospf6 area 0|interface b| ipv6 ospf6 area 1"+anew), Intent))
	if joined(before) != "interface b|no ipv6 ospf6 area 0.0.0.0|exit" || joined(again) != "interface a||interface b| ipv6 ospf6 area 1"+anew {
		t.Errorf("got %s, then %s", joined(before), joined(again))
	}
}
