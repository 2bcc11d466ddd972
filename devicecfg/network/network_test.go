package network_test

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

func ExampleDiff() {
	peer := network.Neighbor{Protocol: network.BGP, Address: netip.MustParseAddr("10.0.0.2"), AS: 65002, Up: true, Prefixes: 7}
	before := &network.Node{Neighbors: []network.Neighbor{peer}, Routes: []network.Route{}}
	peer.Up, peer.State = false, "Active"
	after := &network.Node{Neighbors: []network.Neighbor{peer}, Unread: map[network.Kind]string{network.KindRoutes: "no prompt"}}
	for _, change := range network.Diff(before, after) {
		fmt.Println(change, change.Lost)
	}
	// Output:
	// ? routes not compared: no prompt false
	// ~ bgp neighbor 10.0.0.2: up AS 65002 -> down AS 65002 true
}

func TestDiffIgnoresWhatChangesByItself(t *testing.T) {
	reading := func(n int, hops ...network.NextHop) *network.Node {
		return &network.Node{
			Facts:     network.Facts{Hostname: "r1", Uptime: fmt.Sprint(n)},
			ARP:       []network.ARPEntry{{Address: netip.AddrFrom4([4]byte{10, 0, 0, byte(n)}), MAC: "m"}},
			Neighbors: []network.Neighbor{{Protocol: network.BGP, Interface: "e0", Up: true, Prefixes: n, State: fmt.Sprint(n)}},
			Routes:    []network.Route{{Prefix: netip.MustParsePrefix("10.0.0.0/8"), NextHops: hops}},
		}
	}
	a, b := network.NextHop{Interface: "a"}, network.NextHop{Interface: "b"}
	if changes := network.Diff(reading(1, a, b), reading(2, b, a)); len(changes) > 0 {
		t.Error(changes)
	}
	if changes := network.Diff(reading(1, a, b), reading(1, a)); len(changes) != 1 || changes[0].Lost {
		t.Errorf("one next hop fewer is a change and no loss: %+v", changes)
	}
}

func TestThroughTellsSomeBranchesFromAll(t *testing.T) {
	hop := func(from, to string, through ...string) network.Hop {
		return network.Hop{From: network.Endpoint{Node: from}, To: network.Endpoint{Node: to}, Through: through}
	}
	trace := network.Trace{Start: "a", Hops: []network.Hop{hop("a", "b", "sw"), hop("b", "c"), hop("b", "d"), hop("c", "e"), hop("d", "e")}}
	for node, want := range map[string][2]bool{"a": {true, true}, "sw": {true, true}, "c": {true, false}, "e": {true, true}, "x": {}} {
		if some, all := trace.Through(node); [2]bool{some, all} != want {
			t.Errorf("%s: some %v, all %v", node, some, all)
		}
	}
}

func TestShortenFitsAndSaysWhatItLeftOut(t *testing.T) {
	many := strings.Fields(strings.Repeat("a-line-of-some-length-that-says-something ", 100))
	whole := network.Diagnosis{Path: &network.Path{Forward: network.Trace{Lines: many}, Back: network.Trace{Lines: many}}}
	for range 100 {
		whole.Findings = append(whole.Findings, network.Finding{Nodes: many, Evidence: many, Symptoms: many, Fix: many[:5]})
		whole.NotChecked = append(whole.NotChecked, network.NotChecked{Node: "r", Why: many[0]})
	}
	short := whole.Shorten(4000)
	text, _ := json.Marshal(short)
	if len(text) > 4000 || len(short.Findings)+short.MoreFindings != 100 || len(short.NotChecked)+short.MoreNotChecked != 100 || len(short.Findings[0].Fix) != 5 {
		t.Errorf("%d bytes: %s", len(text), text)
	}
	if len(whole.Findings[0].Evidence) != 100 || len(whole.Path.Back.Lines) != 100 {
		t.Error("the original was changed")
	}
}
