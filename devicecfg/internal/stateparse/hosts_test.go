package stateparse_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/devicecfg/internal/stateparse"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

func readAnswers(t *testing.T, name string, answers map[string]string, kinds ...network.Kind) *network.Node {
	t.Helper()
	found, err := platform.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := stateparse.For(found)
	if err != nil {
		t.Fatal(err)
	}
	node, _ := reader.Read(kinds, func(command string) (string, error) { return answers[command], nil })
	return node
}

var linuxAnswers = map[string]string{
	"ip addr show": `1: lo: <LOOPBACK,UP,LOWER_UP> mtu 65536 qdisc noqueue qlen 1000
    inet 127.0.0.1/8 scope host lo
2: eth0.10@eth0: <BROADCAST,MULTICAST> mtu 1400 qdisc noop master br0 state DOWN
    link/ether 36:48:36:0C:B9:55 brd ff:ff:ff:ff:ff:ff
    inet 10.0.12.1/30 brd 10.0.12.3 scope global eth0
    inet6 fe80::1/64 scope link`,
	"ip -4 route show": "default via 10.0.12.2 dev eth0  metric 20 \ndefault via 10.0.12.9 dev eth0 metric 30\nblackhole 10.9.0.0/16\n" +
		"10.0.12.0/30 dev eth0 scope link  src 10.0.12.1 \n10.8.0.1 nhid 4 proto ospf\n\tnexthop via 10.0.0.1 dev a weight 1\n\tnexthop via 10.0.0.2 dev b weight 1",
	"ip -6 route show": "fe80::/64 dev eth0  metric 256\nmulticast ff00::/8 dev eth0  metric 256\ndefault via fe80::2 dev eth0 proto ra metric 1024",
	"ip rule show":     "0:\tfrom all lookup local\n5:\tfrom 10.0.0.1 prohibit",
	"iptables -S":      "-P FORWARD DROP\n-A FORWARD -s 10.1.0.0/16 -p icmp -j ACCEPT\n-A FORWARD -p tcp -m tcp --dport 22 -j DROP",

	"grep . /proc/sys/net/ipv[46]/conf/all/forwarding -H": "/proc/sys/net/ipv4/conf/all/forwarding:0",
}

func TestLinuxAsBusyboxAndIproute2PrintIt(t *testing.T) {
	node := readAnswers(t, "linux", linuxAnswers, network.KindInterfaces, network.KindRoutes, network.KindSettings, network.KindARP, network.KindVLANs)
	sub, rules := node.Interfaces[1], node.Policies[0].Rules
	got := fmt.Sprintln(node.Items(network.KindInterfaces), node.Routes, sub.Parent, sub.MAC, sub.LinkLocal, node.NotForwarding, node.Unjudged,
		node.Policies[0].DefaultPermit, rules[0].Source, rules[0].Permit, rules[0].Opaque, rules[1].Permit, rules[1].Opaque, node.ARP != nil, node.VLANs == nil, node.Unread)
	want := "[{interface lo up mtu 65536 true} {interface eth0.10 shutdown 10.0.12.1/30 mtu 1400 vlan 10 in br0 false}] " +
		"[0.0.0.0/0 static via 10.0.12.2 eth0 10.9.0.0/16 static discard 10.0.12.0/30 connected via eth0 10.8.0.1/32 ospf via 10.0.0.1 a, 10.0.0.2 b ::/0 static via fe80::2 eth0] " +
		"eth0 36:48:36:0c:b9:55 fe80::1 [ipv4] [policy routing] false 10.1.0.0/16 true false false true true true map[vlans:not on this platform]\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestTextOfAnotherShapeIsNeverAnEmptyList(t *testing.T) {
	for _, name := range []string{"frr", "linux", "vpcs"} {
		for _, answer := range []string{"Segmentation fault", `{"eth0": {"mtu": `, `{"error": "busy"}`} {
			found, _ := platform.Lookup(name)
			reader, _ := stateparse.For(found)
			node, _ := reader.Read(network.StateKinds(), func(string) (string, error) { return answer, nil })
			for _, kind := range network.StateKinds() {
				if node.Has(kind) || node.Unread[kind] == "" {
					t.Errorf("%s read %q as its %s", name, answer, kind)
				}
			}
		}
	}
}

func TestALostConnectionEndsTheReading(t *testing.T) {
	found, _ := platform.Lookup("frr")
	reader, _ := stateparse.For(found)
	sent, lost := 0, errors.New("lost")
	node, err := reader.Read(network.StateKinds(), func(string) (string, error) { sent++; return "", lost })
	if !errors.Is(err, lost) || sent != 1 || len(node.Unread) != len(network.StateKinds()) {
		t.Errorf("%d commands, %v, %v", sent, err, node.Unread)
	}
}

func TestDamagedAnswersAreReadOrReported(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		damaged := map[string]string{}
		for _, command := range []string{"ip addr show", "ip -4 route show", "ip -6 route show"} {
			text := linuxAnswers[command]
			at := random.IntN(len(text))
			damaged[command] = text[:at] + []string{"", "\n", "9999", "/", " "}[random.IntN(5)] + text[min(at+random.IntN(20), len(text)):]
		}
		node := readAnswers(t, "linux", damaged, network.KindInterfaces, network.KindRoutes)
		for _, kind := range []network.Kind{network.KindInterfaces, network.KindRoutes} {
			if node.Has(kind) == (node.Unread[kind] != "") {
				t.Fatalf("%s is both or neither read and unread: %q", kind, damaged)
			}
		}
	}
}

func TestMistakesInAUsersRulesAreNamed(t *testing.T) {
	for rule, want := range map[string]string{
		`{match: x, set: {facts.colour: red}}`:   `no field "colour"`,
		`{match: x, set: {facts.os: '{a|odd}'}}`: `"odd" is neither a filter`,
		`{match: x, set: {routes: '{a}'}}`:       "not a plain value",
		`{match: x, at: 'facts[]'}`:              "not a list of objects",
		`{set: {facts.os: x}}`:                   "needs match",
	} {
		folder := t.TempDir()
		text := "like: linux\nstate: {reads: [{command: c, kinds: [facts], strict: true, lines: [" + rule + "]}]}"
		if err := os.WriteFile(filepath.Join(folder, "mine.yaml"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		registry, err := platform.Load(folder)
		if err != nil {
			t.Fatal(err)
		}
		mine, _ := registry.Lookup("mine")
		if _, err := stateparse.For(mine); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", rule, err)
		}
	}
}
