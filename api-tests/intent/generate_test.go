package intent_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes a small random lab that ought to be healthy.
type generator struct {
	*rand.Rand
	// routers are the templates to choose from. With vendors set the lab is one that netlab can describe too,
	// and has what FRR cannot express.
	routers      []string
	vendors      bool
	nodes, links []string
	ports        map[string]int
}

func randomLab(seed uint64, vendors bool, routers ...string) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 14)), routers: routers, vendors: vendors, ports: map[string]int{}}
	addressing := pick(g, "auto", "auto", "{ipv6: true}", "{ipv6: true}", "{ipv6: true, p2p: {prefix: 10.9.0.0/24, length: 31}}", "{ipv4: false, ipv6: true}")
	systems := 1 + g.IntN(3)
	var all []string
	var borders [][]string
	for number := range systems {
		asn := fmt.Sprint(65001 + number)
		if systems == 1 && g.IntN(2) == 0 {
			asn = ""
		} else if number == 2 && !vendors && g.IntN(3) == 0 { // the first AS again, behind the second
			asn = "65001"
		}
		members, speakers := g.system(string(rune('a'+number)), asn)
		if all, borders = append(all, members...), append(borders, speakers); number > 0 {
			for range 1 + g.IntN(2) {
				g.link(pick(g, borders[number-1]...), pick(g, speakers...), "")
			}
		}
	}
	g.hosts(all)
	return fmt.Sprintf("name: random-%d\naddressing: %s\ntopology:\n  nodes:\n    %s\n  links:\n    - %s\ntests: [{healthy: {}, within: 120s}]\n",
		seed, addressing, strings.Join(g.nodes, "\n    "), strings.Join(g.links, "\n    - "))
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// link names the ports for netlab's sake, which keeps the first one for management.
func (g *generator) link(a, b, settings string) {
	ends := []string{a, b}
	for side, node := range ends {
		if g.ports[node]++; g.vendors && !strings.HasPrefix(node, "h") && !strings.HasPrefix(node, "sw") {
			ends[side] += fmt.Sprintf(":%d/0", g.ports[node])
		}
	}
	g.links = append(g.links, fmt.Sprintf(`{endpoints: ["%s", "%s"], %s}`, ends[0], ends[1], settings))
}

// system adds the routers of one AS, and returns them and those of them that run BGP.
func (g *generator) system(prefix, asn string) (members, speakers []string) {
	igp, size := pick(*g, "ospf", "ospf", "isis"), 1+g.IntN(3)
	if asn == "" {
		size++
	}
	reflector := g.IntN(2) == 0
	for i := range size {
		name, settings := fmt.Sprint(prefix, i+1), igp+": true"
		// The last router may be at the edge: in an area of its own, or without BGP.
		isEdge := i > 0 && i == size-1 && g.IntN(2) == 0
		if isEdge && igp == "ospf" && g.IntN(2) == 0 {
			settings = "ospf: {area: 1}"
		}
		if asn != "" && (!isEdge || g.vendors || g.IntN(2) == 0) {
			settings, speakers = settings+fmt.Sprintf(", bgp: {asn: %s, reflector: %v}", asn, reflector && i == 0 && size > 1), append(speakers, name)
		}
		if i > 0 {
			near := pick(*g, members...)
			g.interiorLink(near, name, igp)
			if settings += pick(*g, "", "", fmt.Sprintf(", routes: {%s: %[1]s}", near)); i > 1 && !isEdge {
				g.link(pick(*g, members...), name, "")
			}
		} else {
			settings += pick(*g, "", ", routes: [{to: 192.0.2.0/24, via: blackhole}]")
		}
		members, g.nodes = append(members, name), append(g.nodes, fmt.Sprintf("%s: {template: %s, %s}", name, pick(*g, g.routers...), settings))
	}
	return members, speakers
}

func (g *generator) interiorLink(a, b, igp string) {
	settings := pick(*g, "", igp+": {cost: 25}")
	switch {
	case g.vendors:
		g.link(a, b, pick(*g, settings, "mtu: 1400", fmt.Sprintf("trunk: [1%02d, 2%02[1]d]", len(g.links))))
	case g.IntN(3) == 0:
		g.nodes = append(g.nodes, fmt.Sprintf("sw%s: {template: %s}", b, pick(*g, "Ethernet switch", "Ethernet hub")))
		g.link(a, "sw"+b, settings)
		g.link(b, "sw"+b, "")
	default:
		g.link(a, b, settings)
	}
}

func (g *generator) hosts(routers []string) {
	switched := !g.vendors && g.IntN(2) == 0
	if switched {
		g.nodes = append(g.nodes, `"sw[1-2]": {template: Ethernet switch}`)
		g.link("sw1", "sw2", "trunk: [10-12]")
	}
	var vlans []int
	for i := range 2 + g.IntN(2) {
		name, vlan := fmt.Sprint("h", i+1), 10+g.IntN(3)
		g.nodes = append(g.nodes, fmt.Sprintf("%s: {template: %s}", name, pick(*g, "Linux", "Linux-iproute2", "VPCS")))
		if !switched {
			g.link(pick(*g, routers...), name, "")
			continue
		}
		if g.link(name, pick(*g, "sw1", "sw2"), fmt.Sprint("vlan: ", vlan)); !slices.Contains(vlans, vlan) {
			vlans = append(vlans, vlan)
			g.link(pick(*g, routers...), pick(*g, "sw1", "sw2"), fmt.Sprint("vlan: ", vlan))
		}
	}
}
