package intent

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

const (
	firstAutoASN = 65001
	// The private numbers of two bytes end, and those of four begin.
	lastShortASN, firstLongASN = 65534, 4_200_000_000
	// maxInternalSessions keeps a mesh, which grows with the square of its routers, from filling memory.
	maxInternalSessions = 50_000
)

// session is one side of a BGP session, for one family.
type session struct {
	network.BGPPeer
	peer *node
}

func (r routing) assignASNs() {
	used := map[uint32]bool{}
	var automatic []*node
	for _, n := range r.nodes {
		if n.BGP != nil && n.BGP.ASN != labfile.AutoASN {
			n.asn, used[n.BGP.ASN] = n.BGP.ASN, true
		} else if n.BGP != nil {
			automatic = append(automatic, n)
		}
	}
	for _, n := range automatic {
		held, _ := strconv.ParseUint(r.lab.Assigned[n.Name+asnKey], 10, 32)
		if used[uint32(held)] && !r.lab.Prune {
			r.problems.Add(n.LineOf("bgp"), "%s has AS %d in the running lab, which the file now gives another node; choose another, or let prune renumber it", n.Name, held)
		} else if held != 0 && !used[uint32(held)] {
			n.asn, used[uint32(held)] = uint32(held), true
		}
	}
	for _, value := range r.Assigned { // those of removed nodes
		if removed, err := strconv.ParseUint(value, 10, 32); err == nil {
			used[uint32(removed)] = true
		}
	}
	next := uint32(firstAutoASN)
	for _, n := range automatic {
		for ; n.asn == 0; next++ {
			if next == lastShortASN+1 {
				next = firstLongASN
			}
			if !used[next] {
				n.asn = next
			}
		}
		r.Assigned[n.Name+asnKey] = strconv.FormatUint(uint64(n.asn), 10)
	}
}

func (r routing) runBGP() {
	for _, s := range r.segments {
		for at, a := range s.routers {
			for _, b := range s.routers[at+1:] {
				r.peerOverLink(a, b)
			}
		}
	}
	var roots []*node
	interiors := map[*node][]*node{}
	for _, n := range r.nodes {
		if root := r.interior.root(n); n.isRouter() {
			if interiors[root] == nil {
				roots = append(roots, root)
			}
			interiors[root] = append(interiors[root], n)
		}
	}
	parts, room := map[uint32]int{}, maxInternalSessions
	for _, root := range roots {
		speakers := slices.DeleteFunc(slices.Clone(interiors[root]), func(n *node) bool { return n.asn == 0 })
		if len(speakers) > 0 {
			parts[speakers[0].asn]++
			r.announce(speakers, interiors[root])
			r.peerInside(speakers, &room)
		}
	}
	for _, n := range r.nodes {
		// Routers of one AS that no IGP connects, as the spines of a fabric, hear of each other only through other ASes.
		n.isASSplit = parts[n.asn] > 1
		for _, s := range n.sessions {
			s.AllowOwnAS = n.isASSplit // On iBGP too, which checks the path for loops just the same.
			n.out.BGP.Peers = append(n.out.BGP.Peers, s.BGPPeer)
		}
	}
}

func (r routing) peerOverLink(a, b *iface) {
	switch x, y := a.node, b.node; {
	case x.asn == 0 || y.asn == 0 || x == y || !a.hasAddress():
	case x.asn != y.asn:
		isLive := !a.isCut() && !b.isCut()
		r.addSessions(a, b, network.BGPPeer{}, isLive)
		r.addSessions(b, a, network.BGPPeer{}, isLive)
	case len(x.Routes) > 0 && len(y.Routes) > 0: // static routes stand in for an IGP
		r.interior.join(x, y)
		r.liveInterior.join(x, y)
	case r.interior.root(x) != r.interior.root(y) && !slices.ContainsFunc(a.segment.routers, func(i *iface) bool { return cmp.Or(i.node.asn, x.asn) != x.asn }):
		r.problems.Add(y.LineOf("bgp"), "%s and %s are linked inside AS %d, but no IGP carries their loopbacks for iBGP; give them ospf or isis, or asn: auto", x.Name, y.Name, x.asn)
	}
}

// addSessions makes near's side of a session for each family that both interfaces have.
func (r routing) addSessions(near, far *iface, peer network.BGPPeer, isLive bool) {
	n := near.node
	for family, address := range far.address {
		if !address.IsValid() || !near.address[family].IsValid() {
			continue
		}
		peer.Node, peer.Address, peer.AS, peer.Families = far.node.Name, address.Addr(), far.node.asn, families[family:family+1:family+1]
		if n.sessions = append(n.sessions, session{peer, far.node}); isLive {
			n.out.Neighbors = append(n.out.Neighbors, network.Neighbor{Protocol: network.BGP, Node: peer.Node, Address: peer.Address, AS: peer.AS, Up: true})
			r.domains.join(n, far.node)
		}
	}
}

func isReflector(n *node) bool { return *cmp.Or(n.BGP.Reflector, new(bool)) }

// peerInside meshes the BGP routers that one IGP connects or, if some are reflectors, connects each to those.
func (r routing) peerInside(speakers []*node, room *int) {
	if at := slices.IndexFunc(speakers, func(n *node) bool { return n.asn != speakers[0].asn }); at >= 0 {
		r.problems.Add(speakers[at].LineOf("bgp"), "an IGP joins %s in AS %d to %s in AS %d through routers without bgp; give those an AS too",
			speakers[0].Name, speakers[0].asn, speakers[at].Name, speakers[at].asn)
		return
	}
	hubs := slices.DeleteFunc(slices.Clone(speakers), func(n *node) bool { return !isReflector(n) })
	hasReflectors := len(hubs) > 0
	if !hasReflectors {
		hubs = speakers
	}
	if *room -= len(hubs)*(len(speakers)-len(hubs)) + len(hubs)*(len(hubs)-1)/2; *room < 0 {
		r.problems.Add(speakers[0].LineOf("bgp"), "the %d routers of AS %d take the lab past the limit of %d iBGP sessions; give a few of them bgp: {reflector: true}",
			len(speakers), speakers[0].asn, maxInternalSessions)
		return
	}
	for _, n := range speakers {
		peers := hubs
		if isReflector(n) {
			peers = speakers
		}
		for _, far := range peers {
			if far != n {
				peer := network.BGPPeer{Source: n.loopback.Name, NextHopSelf: true, Client: isReflector(n) && !isReflector(far)}
				r.addSessions(n.loopback, far.loopback, peer, r.liveInterior.root(n) == r.liveInterior.root(far))
			}
		}
	}
}

// announce starts BGP with each router's own networks. A border router also announces the networks of its IGP's routers
// that have no BGP, and gives those a default route. It announces the loopbacks of the others too, since FRR
// does not pass on an iBGP route that is its own next hop.
func (r routing) announce(speakers, interior []*node) {
	var others []netip.Prefix
	for _, n := range interior {
		if n.asn == 0 {
			others, n.getsDefault = append(others, n.networks()...), true
		} else {
			others = append(others, n.loopback.addresses()...)
		}
	}
	for _, n := range speakers {
		networks := n.networks()
		if isBorder := len(n.sessions) > 0; isBorder {
			networks, n.sendsDefault = append(networks, others...), len(speakers) < len(interior)
		}
		for _, process := range []*network.OSPFProcess{n.out.OSPF, n.out.OSPF6} {
			if process != nil {
				process.OriginateDefault = n.sendsDefault
			}
		}
		if n.out.ISIS != nil {
			n.out.ISIS.OriginateDefault = n.sendsDefault
		}
		slices.SortFunc(networks, netip.Prefix.Compare)
		n.out.BGP = &network.BGPProcess{AS: n.asn, RouterID: n.routerID, Networks: slices.Compact(networks)}
	}
}

// networks returns a node's loopback and its LANs.
func (n *node) networks() (networks []netip.Prefix) {
	for _, i := range n.allInterfaces() {
		for _, address := range i.address {
			if address.IsValid() && !i.segment.isPointToPoint() {
				networks = append(networks, address.Masked())
			}
		}
	}
	return networks
}
