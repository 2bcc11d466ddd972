package intent_test

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/diagram"
)

var (
	spines    = flag.Int("spines", 2, "the size of TestAFabricGrows")
	leaves    = flag.Int("leaves", 2, "the size of TestAFabricGrows")
	firstSeed = flag.Uint64("first-seed", 0, "the first of TestRandomLabs")
	seeds     = flag.Uint64("seeds", 2, "how many TestRandomLabs builds")
	campusOn  = flag.String("campus-template", "FRR-docker", "the routers of TestCampus; FRR is the file as it is written")
)

// show returns each selected node's answer to a command.
func (r *running) show(nodes, command string) string {
	r.t.Helper()
	targets := must(gns3node.Targets(r.t.Context(), r.Client, parse(r.t, r.text).Name, strings.Fields(nodes)))(r.t)
	var answers strings.Builder
	for _, target := range targets {
		session := r.Pool.Session(target, devicecfg.DefaultTimeout)
		result, err := session.Show(r.t.Context(), command)
		session.Close()
		answers.WriteString(must(result, err)(r.t).Output + "\n")
	}
	return answers.String()
}

func TestCampus(t *testing.T) {
	t.Parallel()
	campus := start(t, strings.Replace(example(t, "campus.yaml"), "template: FRR,", "template: "+*campusOn+",", 1))
	campus.pass()
	campus.isSettled()
}

func TestThreeASes(t *testing.T) {
	t.Parallel()
	text := example(t, "three-as.yaml")
	if lines := strings.Count(text, "\n"); lines > 35 || regexp.MustCompile(`\d+\.\d+|::`).MatchString(text) {
		t.Errorf("the example has %d lines, or an address", lines)
	}
	running := start(t, text)
	running.pass()
	running.isSettled()
	if answer := running.show("pc2", "ping 2001:db8:2:2::2 -c 1"); !strings.Contains(answer, "icmp6_seq=1 ttl=") {
		t.Errorf("pc2 does not reach pc1 over IPv6:\n%s", answer)
	}
	picture := string(must(diagram.Render(lab.Picture(must(topology.Read(t.Context(), running.Client, "three-as"))(t)), "mermaid"))(t))
	for _, want := range []string{"core<br>10.0.0.1<br>2001:db8::1", "<br>trunk", "VLAN 20<br>172.16.2.0/24"} {
		if !strings.Contains(picture, want) {
			t.Errorf("the diagram lacks %q:\n%s", want, picture)
		}
	}

	// The server moves to the other VLAN, and the access router into the backbone.
	running.apply(strings.NewReplacer("[server, sw2], vlan: 20", "[server, sw2], vlan: 10", "{ospf: {area: 1}}", "{}").Replace(text), lab.ApplyOptions{Prune: true})
	running.pass()
	running.isSettled()
	if answer := running.show("server", "ip addr show eth0"); !strings.Contains(answer, "172.16.1.3/24") || strings.Contains(answer, "172.16.2.") {
		t.Errorf("the server is not in pc1's network alone:\n%s", answer)
	}
}

func TestAFabricGrows(t *testing.T) {
	t.Parallel()
	fabric := func(spineRange string) string {
		return strings.NewReplacer("[1-4]", spineRange, "[1-32]", fmt.Sprintf("[1-%d]", *leaves)).Replace(example(t, "fabric.yaml"))
	}
	running := start(t, fabric(fmt.Sprintf("[1-%d]", *spines)))
	running.pass()
	const routers = "spine* leaf*"
	addresses := func() []string {
		return regexp.MustCompile(`(?m)^\w+ +up +default +\d\S+`).FindAllString(running.show("spine[1-9] leaf*", "show interface brief"), -1)
	}
	drops := func() int {
		total := 0
		for _, found := range regexp.MustCompile(`Connections established \d+; dropped (\d+)`).FindAllStringSubmatch(running.show(routers, "show bgp neighbors"), -1) {
			var dropped int
			must(fmt.Sscan(found[1], &dropped))(t)
			total += dropped
		}
		return total
	}
	before, droppedBefore := addresses(), drops()
	if want := *spines*(*leaves+1) + *leaves*(*spines+2); len(before) != want {
		t.Fatalf("found %d addresses, want %d", len(before), want)
	}

	// The new spine is the first in the file, where file order alone would renumber everything.
	running.apply(fabric(fmt.Sprintf("[0-%d]", *spines)), lab.ApplyOptions{})
	running.pass()
	after := addresses()
	for _, address := range before {
		if !slices.Contains(after, address) {
			t.Errorf("%q is gone", address)
		}
	}
	sessions := strings.Count(running.show(routers, "show bgp neighbors"), "BGP state = Established")
	if dropped := drops() - droppedBefore; dropped != 0 || sessions != 2*(*spines+1)**leaves {
		t.Errorf("%d sessions were dropped, and %d are up", dropped, sessions)
	}
	running.isSettled()
}

func TestStaticRoutesAndHosts(t *testing.T) {
	t.Parallel()
	running := start(t, `name: static
addressing: {ipv6: true}
topology:
  nodes:
    r1: {template: FRR-docker, routes: {default: r2}}
    r2: {template: FRR-docker, routes: [{to: h1, via: r1, distance: 9}, {to: 10.7.7.7/32, via: h2}]}
    h1: {template: Linux, ip: 10.5.0.9/24, gateway: 10.5.0.254, routes: {198.51.100.0/24: blackhole}}
    h2: {template: Linux-iproute2, loopback: 10.7.7.7, routes: {r2: r2}}
    h3: {template: Linux}
  links: [{chain: [h1, r1, r2, h2]}, {endpoints: [h2, h3], mtu: 1300}]
tests:
  - {ping: {from: h1, to: 10.7.7.7}, within: 30s}
  - {ping: {from: h1, to: "2001:db8:2:1::2"}, within: 30s}
  - show: {node: r1, command: show interface eth0, contains: inet 10.5.0.254/24}
  - show: {node: r2, command: show ip route 10.5.0.0/24, contains: distance 9}
  - show: {node: h1, command: ip route, contains: blackhole 198.51.100.0/24}
  - show: {node: h3, command: ip link show eth0, contains: mtu 1300}`)
	running.pass()
	running.isSettled()
}

func TestRandomLabs(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			running := start(t, randomLab(seed, false, "FRR-docker"))
			running.pass()
			running.isSettled()
		})
	}
}

func TestEveryRandomLabResolves(t *testing.T) {
	for seed := range uint64(300) {
		text := randomLab(seed, false, "FRR", "IOSv", "IOU", "c7200", "vSRX", "VyOS")
		resolved, err := lab.Resolve(t.Context(), parse(t, text))
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		for _, node := range resolved.Network.Nodes {
			if !strings.HasPrefix(node.Name, "sw") && !resolved.Reaches("h1", node.Name) {
				t.Fatalf("h1 is not meant to reach %s\n%s", node.Name, text)
			}
		}
	}
}

func TestEverySpeakerOfASplitASAcceptsItsOwnAS(t *testing.T) {
	resolved := must(lab.Resolve(t.Context(), parse(t, `name: split
topology:
  defaults: {template: FRR, ospf: true, bgp: {asn: 65001}}
  nodes: {"a[1-2]": {}, b: {bgp: {asn: 65002}}, c: {}}
  links: [{chain: [a1, a2, b, c]}]`)))(t)
	if inner := resolved.Configs[0]; !strings.Contains(inner, "neighbor 10.0.0.2 allowas-in 1") {
		t.Errorf("a1 would drop c's routes:\n%s", inner)
	}
}
