package changes_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gns3kit/gns3kit/devicecfg"
)

var (
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first random configuration")
	seeds     = flag.Uint64("seeds", 6, "how many random configurations to restore between")
)

var forced = devicecfg.RestoreOptions{Force: true}

// TestRandomConfigurationsOnFRR goes from each random configuration to the next by typing the dry run's plan,
// once and with no line refused, and back by a restore.
func TestRandomConfigurationsOnFRR(t *testing.T) {
	t.Parallel()
	pool, targets := build(t, "random", "  nodes: {r1: {template: FRR-docker, platform: frr}}", "r1")
	s, ctx := pool.Session(targets[0], 0), t.Context()
	defer s.Close()
	holds := func(seed uint64, how, want, sent string) {
		t.Helper()
		if diff := cmp.Diff(facts(want), facts(must(s.Running(ctx))(t))); diff != "" {
			t.Errorf("seed %d, %s (-want +got):\n%s\nafter:\n%s", seed, how, diff, sent)
		}
	}
	restore := func(seed uint64, config string) {
		t.Helper()
		result, err := s.Restore(ctx, config, forced)
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, result.Output)
		}
		holds(seed, "by a restore", config, result.Output)
	}
	empty := must(s.Running(ctx))(t)
	previous := empty
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		restore(seed, empty)
		must(s.Push(ctx, randomFRR(seed), devicecfg.Changes{}))(t)
		next := must(s.Running(ctx))(t)
		restore(seed, previous)

		dryRun := forced
		dryRun.DryRun = true
		plan := must(s.Restore(ctx, next, dryRun))(t).Output
		if _, err := s.Push(ctx, plan, devicecfg.Changes{}); err != nil {
			t.Errorf("seed %d: %v, in:\n%s", seed, err, plan)
		} else {
			holds(seed, "by the plan", next, plan)
		}
		previous = next
	}
}

// facts lists each line with its sections, sorted. It shares no code with the comparison that is being tested.
func facts(config string) (lines []string) {
	var above []string
	for line := range strings.Lines(config) {
		text := strings.TrimSpace(line)
		if text != "!" && !strings.HasPrefix(text, "exit") {
			above = append(above[:strings.Index(line, text)], text)
			lines = append(lines, strings.Join(above, " / "))
		}
	}
	slices.Sort(lines)
	// FRR goes on listing an interface that was once configured.
	return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "interface ") && !strings.Contains(line, " / ") })
}

// script draws from few values, so that two configurations often set the same thing differently.
type script struct {
	*rand.Rand
	lines []string
}

// add writes a line in which each {a|b} is one of its choices.
func (s *script) add(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	for strings.Contains(line, "{") {
		before, rest, _ := strings.Cut(line, "{")
		inner, after, _ := strings.Cut(rest, "}")
		choices := strings.Split(inner, "|")
		line = before + choices[s.IntN(len(choices))] + after
	}
	s.lines = append(s.lines, line)
}

func (s *script) often() bool { return s.IntN(3) > 0 }

func (s *script) some(lines ...string) {
	for _, line := range lines {
		if s.IntN(2) == 0 {
			s.add("%s", line)
		}
	}
}

// list writes some of the entries, in any order and with any numbers.
func (s *script) list(name string, entries ...string) {
	numbers := s.Perm(len(entries))
	for i, entry := range entries {
		if s.often() {
			s.add("%s seq %d %s", name, 5+5*numbers[i], entry)
		}
	}
}

func randomFRR(seed uint64) string {
	s := &script{Rand: rand.New(rand.NewPCG(seed, 0))}
	s.add("hostname {r1|r1|edge}")
	s.some("ip route 192.0.2.0/24 {blackhole|10.0.0.9|10.0.1.9}{| 200}", "ip route 0.0.0.0/0 10.0.{0|1}.9{| tag 7}", "ipv6 route 2001:db8:9::/48 {blackhole|2001:db8::9}")
	s.list("ip prefix-list P", "{permit|deny} 10.0.0.0/8{| le 24}", "permit 192.0.2.0/24", "deny any")
	s.list("access-list A", "{permit|deny} 10.0.0.0/8", "permit any")
	s.list("bgp as-path access-list AS", "{permit|deny} _65009_", "permit .*")
	s.list("bgp community-list standard C", "{permit|deny} 65000:1", "permit 65000:2")
	for _, number := range []int{10, 20} {
		if s.often() {
			s.add("route-map M {permit|deny} %d", number)
			s.some("match ip address prefix-list {P|Q}", "match community C", "set local-preference {50|200}", "set metric {5|9}",
				"set community 65000:{1|2}{| additive}", "set as-path prepend 65000{| 65000}", "description {one|two words}")
			s.add("exit")
		}
	}
	s.igp()
	if s.often() {
		s.bgp()
	}
	return strings.Join(s.lines, "\n")
}

func (s *script) igp() {
	ospf, byInterface, subnets := s.often(), s.IntN(2) == 0, s.Perm(3)
	for port, subnet := range subnets[:2] {
		s.add("interface eth%d", port)
		s.some("description {uplink|to the core}", fmt.Sprintf("ip address 10.0.%d.{1|2}/{24|25}", subnet), fmt.Sprintf("ipv6 address 2001:db8:%d::1/{64|80}", subnet),
			"shutdown", "ip ospf cost {5|50}", "ip ospf priority {0|9}", "ip ospf network {point-to-point|point-to-multipoint}",
			"ip ospf dead-interval {20|60}", "ip ospf authentication{| message-digest}", "ip ospf message-digest-key 1 md5 {one|two}", "ip ospf passive")
		if ospf && byInterface {
			s.some("ip ospf area {0|1}")
		}
		s.add("exit")
	}
	if !ospf {
		return
	}
	s.add("router ospf")
	s.some("ospf router-id 1.1.1.{1|2}", "redistribute static{| metric 5| route-map M}", "default-information originate{| always}",
		"area 1 {stub|stub no-summary|nssa}", "maximum-paths {2|4}")
	if !byInterface {
		s.some("network 10.0.0.0/24 area {0|1}", "network 10.0.1.0/24 area {0|1}")
	}
	s.add("exit")
}

func (s *script) bgp() {
	s.add("router bgp {65000|65000|65001}")
	s.some("bgp router-id 1.1.1.{1|2}", "no bgp ebgp-requires-policy", "timers bgp {3 9|10 30}")
	grouped := s.often()
	if grouped {
		s.add("neighbor G peer-group")
		s.add("neighbor G remote-as {65010|65011}")
	}
	var peers []string
	for _, peer := range []string{"neighbor 10.0.0.9", "neighbor 10.0.1.9"} {
		switch choice := s.IntN(4); {
		case choice == 0:
			continue
		case choice == 1 && grouped:
			s.add("%s peer-group G", peer)
		default:
			s.add("%s remote-as {65008|65009}", peer)
		}
		s.some(peer+" description {a|b c}", peer+" password {one|two}", peer+" update-source {lo|eth0}", peer+" shutdown", peer+" ebgp-multihop {2|3}")
		peers = append(peers, peer)
	}
	s.add("address-family ipv4 unicast")
	s.some("network 10.0.0.0/24{| route-map M}", "redistribute connected{| metric 5}", "aggregate-address 10.0.0.0/8{| summary-only}")
	for _, peer := range peers {
		s.some(peer+" route-map {M|N} in", peer+" prefix-list P {in|out}", peer+" next-hop-self{| force}", peer+" maximum-prefix {10|20}{| warning-only}", "no "+peer+" activate")
	}
	s.add("exit-address-family")
	s.add("address-family ipv6 unicast")
	s.some("network 2001:db8::/32")
	for _, peer := range peers {
		s.some(peer + " activate")
	}
	s.add("exit-address-family")
}

func TestHostsAreRestored(t *testing.T) {
	t.Parallel()
	pool, targets := build(t, "hosts", `  nodes:
    busybox: {template: Linux, platform: linux}
    iproute2: {template: Linux-iproute2, platform: linux}
    pc: {template: VPCS}
    sw: {template: Ethernet switch}
  links: [[busybox, sw], [iproute2, sw], [pc, sw]]`, "busybox", "iproute2", "pc")
	const linuxA = "ip addr add 10.0.0.2/24 dev eth0\nip addr add 2001:db8::2/64 dev eth0\nip route add default via 10.0.0.1\n" +
		"ip route add blackhole 10.8.0.0/16\nip route add 10.9.0.1/32 dev eth0 metric 5\nip -6 route add default via 2001:db8::1\nip link set eth0 mtu 1400"
	const linuxB = "ip addr add 10.0.0.3/24 dev eth0\nip addr add 2001:db8::2/80 dev eth0\nip route add default via 10.0.0.9\n" +
		"ip route add 2001:db8:9::/64 via 2001:db8::1\nip addr add 10.1.0.1/24 dev eth1\nip link set eth1 down"
	for i, texts := range [][2]string{{linuxA, linuxB}, {linuxA, linuxB}, {"ip 10.0.0.5/24 10.0.0.1\nip 2001:db8::5/64\nip mtu 1400", "ip 10.0.0.6/24"}} {
		t.Run(targets[i].Name, func(t *testing.T) {
			t.Parallel()
			s, ctx := pool.Session(targets[i], 0), t.Context()
			defer s.Close()
			empty := must(s.Running(ctx))(t)
			must(s.Push(ctx, texts[0], devicecfg.Changes{}))(t)
			backup := must(s.Running(ctx))(t)
			contains(t, backup, "2001:db8::", "mtu 1400")
			for _, config := range []string{texts[1], backup, empty} {
				if result, err := s.Restore(ctx, config, forced); err != nil {
					t.Fatalf("%v\n%s", err, result.Output)
				}
				if now := must(s.Running(ctx))(t); config != texts[1] && now != config || config == texts[1] && strings.Contains(now, "mtu") {
					t.Errorf("got:\n%s\nwant:\n%s", now, config)
				}
			}
		})
	}
}
