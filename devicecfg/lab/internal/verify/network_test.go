package verify

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func stepOf(t *testing.T, text string) labfile.Step {
	t.Helper()
	file, err := labfile.Parse("name: a\ntopology: {defaults: {template: X}, nodes: {a: , b: , c: , d: , sw: }}\ntests: ["+text+"]", nil)
	if err != nil {
		t.Fatal(err)
	}
	return file.Tests[0]
}

func checkVerdict(t *testing.T, conditions, got, want string) {
	t.Helper()
	if (got == "") != (want == "") || !strings.Contains(got, want) {
		t.Errorf("%s: got %q, want %q", conditions, got, want)
	}
}

func TestNeighborsCountOnlyThoseThatAreUp(t *testing.T) {
	node := &network.Node{Name: "a", Neighbors: []network.Neighbor{
		{Protocol: network.OSPFv2, Node: "b", Up: true}, {Protocol: network.BGP, Node: "c", State: "Active"}, {Protocol: network.LLDP, Node: "d", Up: true},
	}}
	for conditions, want := range map[string]string{
		"protocol: ospf": "", "count: 1": "", "with: b": "", "protocol: lldp, with: d": "", "protocol: isis, count: 0": "",
		"": "c is Active in bgp", "protocol: isis": "0 up", "count: 2": "1 up [b]", "at_least: 2": "1 up", "with: c": "c is not among", "with: d": "d is not among",
	} {
		checkVerdict(t, conditions, judgeNeighbors(*stepOf(t, "neighbors: {node: a, "+conditions+"}").Neighbors, node), want)
	}
}

func TestViaNamesEveryNextHop(t *testing.T) {
	route := &network.Route{Prefix: netip.MustParsePrefix("10.9.0.0/24"), Protocol: network.OSPFv2, NextHops: []network.NextHop{
		{Address: netip.MustParseAddr("10.0.0.2"), Interface: "eth0"}, {Address: netip.MustParseAddr("10.0.0.6"), Interface: "eth1"},
	}}
	r := &runner{found: map[string]*network.Node{"b": {Interfaces: []network.Interface{{Addresses: []netip.Prefix{netip.MustParsePrefix("10.0.0.2/30")}}}}}}
	const wrong = "it has 10.9.0.0/24, ospf, by [10.0.0.2 eth0 10.0.0.6 eth1]"
	for conditions, want := range map[string]string{
		"protocol: ospf, next_hops: 2": "", "via: [b, eth1]": "", "next_hops: [10.0.0.6, 10.0.0.2]": "",
		"via: b": wrong, "via: [b, eth1, c]": wrong, "protocol: bgp": wrong, "next_hops: 1": wrong, "exists: false": wrong,
	} {
		checkVerdict(t, conditions, judgeRoute(*stepOf(t, "route: {node: a, prefix: 10.9.0.0/24, "+conditions+"}").Route, route, r.isHop("a")), want)
	}
	blackhole := &network.Route{Prefix: route.Prefix, Protocol: network.Static, Discard: true}
	checkVerdict(t, "to", judgeRoute(*stepOf(t, "route: {node: a, to: 10.9.0.1}").Route, blackhole, nil), "which discards")
}

func TestViaCoversEveryBranch(t *testing.T) {
	hop := func(from, to string, through ...string) network.Hop {
		return network.Hop{From: network.Endpoint{Node: from}, To: network.Endpoint{Node: to}, Through: through}
	}
	path := network.Path{Back: network.Trace{Outcome: network.Delivered},
		Forward: network.Trace{Start: "a", Outcome: network.Delivered, Hops: []network.Hop{hop("a", "b", "sw"), hop("a", "c"), hop("b", "d"), hop("c", "d")}}}
	for conditions, want := range map[string]string{
		"via: [b, c]": "", "via: [sw, c]": "", "via: b": "an equal-cost branch does not go through b", "not_via: sw": "it goes through sw",
	} {
		got := judgePath(*stepOf(t, "path: {from: a, to: d, "+conditions+"}").Path, path)
		checkVerdict(t, conditions, strings.TrimSuffix(fmt.Sprint(got), "<nil>"), want)
	}
}

func TestACheckThatHoldsTooLateFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func(err error) func(context.Context) outcome {
			return func(context.Context) outcome { time.Sleep(9500 * time.Millisecond); return outcome{err: err} }
		}
		late, _ := retry(t.Context(), time.Second, false, slow(nil))
		checkVerdict(t, "late", fmt.Sprint(late.err), "only after 9.5s")
		if watched, _ := retry(t.Context(), time.Second, true, slow(nil)); watched.err != nil {
			t.Errorf("silence that began in time: %v", watched.err)
		}
		if _, tries := retry(t.Context(), 20*time.Second, false, slow(errors.New("no"))); tries != 3 {
			t.Errorf("%d tries", tries)
		}
	})
}
