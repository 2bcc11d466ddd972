package intent

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// A link that GNS3 cuts keeps its carrier on many nodes, so only missed hellos reveal it. The usual timers
// would make a lab wait 40 s for that, and as long for a LAN's first election.
const (
	usualHello   = 1
	missedHellos = 4

	usualISISArea  = "49.0001"
	usualISISLevel = "2"
)

// routing is the state of route.
type routing struct {
	*Design
	// interior joins the routers that an IGP connects, and liveInterior those that it connects over links that are up.
	interior, liveInterior sets[*node]
}

func (d *Design) route() {
	r := routing{d, sets[*node]{}, sets[*node]{}}
	r.assignASNs()
	for _, n := range d.nodes {
		r.startIGPs(n)
		r.addRoutes(n)
	}
	for _, s := range d.segments {
		r.runOSPF(s)
		r.runISIS(s)
	}
	r.runBGP()
}

func (r routing) startIGPs(n *node) {
	if n.loopback == nil {
		return
	}
	if n.OSPF != nil {
		setOSPF(n.loopback, network.OSPFInterface{Area: network.AreaID(areaOf(n)), Passive: true})
	}
	if n.ISIS != nil {
		id := n.routerID.As16()
		digits := fmt.Sprintf("%03d%03d%03d%03d", id[12], id[13], id[14], id[15])
		n.out.ISIS = &network.ISISProcess{ID: "1", Level: cmp.Or(n.ISIS.Level, usualISISLevel),
			NET: fmt.Sprintf("%s.%s.%s.%s.00", cmp.Or(n.ISIS.Area, usualISISArea), digits[:4], digits[4:8], digits[8:])}
		n.loopback.ISIS = &network.ISISInterface{Families: n.loopback.families(), Passive: true}
	}
}

func (i *iface) families() (has []network.Family) {
	for family, address := range i.address {
		if address.IsValid() {
			has = append(has, families[family])
		}
	}
	return has
}

func areaOf(n *node) uint32 { return *cmp.Or(n.OSPF.Area, new(uint32)) }

// setOSPF runs OSPFv2 where the interface has IPv4, and OSPFv3 where it has IPv6.
func setOSPF(i *iface, settings network.OSPFInterface) {
	out := i.node.out
	if i.address[ipv4].IsValid() {
		i.OSPF, out.OSPF = &settings, cmp.Or(out.OSPF, &network.OSPFProcess{RouterID: i.node.routerID})
	}
	if i.address[ipv6].IsValid() {
		i.OSPF6, out.OSPF6 = &settings, cmp.Or(out.OSPF6, &network.OSPFProcess{RouterID: i.node.routerID})
	}
}

// speakers sorts a segment's routers that run an IGP into those that form adjacencies and those that only announce it.
// A link between two ASes with no host on it is in the IGP of neither.
func (r routing) speakers(s *segment, key string, runs func(*node) bool) (active, passive []*iface) {
	running := slices.DeleteFunc(slices.Clone(s.routers), func(i *iface) bool { return !runs(i.node) || !i.hasAddress() })
	if len(running) == 0 && s.lines[key] != 0 && !s.switched {
		r.problems.Add(s.line(key), "no router on this link runs %s; give its nodes %[1]s too", key)
	}
	var first uint32
	for _, i := range running {
		first = cmp.Or(first, i.node.asn)
	}
	count, isBorder := map[uint32]int{}, false
	for _, i := range running {
		count[cmp.Or(i.node.asn, first)]++
	}
	for _, i := range s.routers {
		isBorder = isBorder || first != 0 && cmp.Or(i.node.asn, first) != first
	}
	for _, i := range running {
		switch asn := cmp.Or(i.node.asn, first); {
		case count[asn] > 1 && len(active) > 0 && asn != cmp.Or(active[0].node.asn, first):
			r.problems.Add(s.line(key), "%s cannot stay inside an AS on this segment, where two ASes have several routers each; give the link %[1]s: false", key)
		case count[asn] > 1:
			active = append(active, i)
		case !isBorder || len(s.members) > len(s.routers):
			passive = append(passive, i)
		}
	}
	return active, passive
}

// meet notes an adjacency in each direction between each two of the interfaces, unless a link is cut.
func (r routing) meet(active []*iface, neighbors func(far *iface) []network.Neighbor) {
	for _, near := range active {
		r.interior.join(active[0].node, near.node)
		for _, far := range active {
			if near.node == far.node || near.isCut() || far.isCut() {
				continue
			}
			r.liveInterior.join(near.node, far.node)
			r.domains.join(near.node, far.node)
			for _, neighbor := range neighbors(far) {
				neighbor.Node, neighbor.Interface, neighbor.Up = far.node.Name, near.Name, true
				near.node.out.Neighbors = append(near.node.out.Neighbors, neighbor)
			}
		}
	}
}

func (s *segment) networkType() string {
	if s.isPointToPoint() {
		return "point-to-point"
	}
	return "broadcast"
}

func (r routing) runOSPF(s *segment) {
	link := cmp.Or(s.settings.OSPF, &labfile.OSPF{})
	if link.Off {
		return
	}
	active, passive := r.speakers(s, "ospf", func(n *node) bool { return n.OSPF != nil })
	for _, i := range passive {
		setOSPF(i, network.OSPFInterface{Area: network.AreaID(*cmp.Or(link.Area, new(areaOf(i.node)))), Passive: true, Cost: cmp.Or(link.Cost, i.node.OSPF.Cost)})
	}
	var area uint32
	hello := usualHello
	for _, i := range active {
		own := areaOf(i.node)
		if link.Area == nil && own != 0 && area != 0 && own != area {
			r.problems.Add(s.line("ospf"), "this link joins the OSPF areas %d and %d; say which it is in, as in ospf: {area: 0}", area, own)
		}
		area, hello = cmp.Or(area, own), max(hello, i.node.OSPF.Hello)
	}
	hello = cmp.Or(link.Hello, hello)
	for _, i := range active {
		setOSPF(i, network.OSPFInterface{Area: network.AreaID(*cmp.Or(link.Area, &area)), Network: s.networkType(),
			Cost: cmp.Or(link.Cost, i.node.OSPF.Cost), Hello: hello, Dead: missedHellos * hello})
	}
	r.meet(active, func(far *iface) (neighbors []network.Neighbor) {
		if far.OSPF != nil {
			neighbors = append(neighbors, network.Neighbor{Protocol: network.OSPFv2, ID: far.node.routerID.String(), Address: far.address[ipv4].Addr()})
		}
		if far.OSPF6 != nil {
			neighbors = append(neighbors, network.Neighbor{Protocol: network.OSPFv3, ID: far.node.routerID.String()})
		}
		return neighbors
	})
}

func (r routing) runISIS(s *segment) {
	link := cmp.Or(s.settings.ISIS, &labfile.ISIS{})
	if link.Off {
		return
	}
	active, passive := r.speakers(s, "isis", func(n *node) bool { return n.out.ISIS != nil })
	for _, i := range passive {
		i.ISIS = &network.ISISInterface{Families: i.families(), Passive: true, Cost: cmp.Or(link.Cost, i.node.ISIS.Cost)}
	}
	for at, i := range active {
		i.ISIS = &network.ISISInterface{Families: i.families(), Network: s.networkType(), Cost: cmp.Or(link.Cost, i.node.ISIS.Cost)}
		i.ISIS.Hello = cmp.Or(link.Hello, i.node.ISIS.Hello, usualHello)
		for _, other := range active[:at] {
			if !shareLevel(i.node, other.node) {
				r.problems.Add(s.line("isis"), "%s and %s share no IS-IS level: both need level 2, or level 1 and one area", other.node.Name, i.node.Name)
			}
		}
	}
	r.meet(active, func(*iface) []network.Neighbor { return []network.Neighbor{{Protocol: network.ISIS}} })
}

func shareLevel(a, b *node) bool {
	x, y := a.out.ISIS.Level, b.out.ISIS.Level
	return x != "1" && y != "1" || x != "2" && y != "2" && cmp.Or(a.ISIS.Area, usualISISArea) == cmp.Or(b.ISIS.Area, usualISISArea)
}
