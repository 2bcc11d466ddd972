package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

const (
	// defaultRecovery outlasts OSPF's usual dead interval.
	defaultRecovery = time.Minute
	// sendersPerNode is how many hosts ping each node. Two would do to find any split of the network.
	sendersPerNode = 3
)

// sweep is a survives step.
type sweep struct {
	*runner
	within time.Duration
	faults []fault
	// spareHosts leaves out a link that is a host's only one.
	spareHosts bool
	check      labfile.Ping
	probes     []probe
}

// fault is a link or a node that is to fail.
type fault struct {
	link gns3client.Link
	node string
}

func (f fault) String() string {
	if f.node != "" {
		return "node " + f.node
	}
	return "link " + f.link.String()
}

func (r *runner) prepareSweep(ctx context.Context, step labfile.Step) (*sweep, error) {
	asked := step.Survives
	s := &sweep{runner: r, within: cmp.Or(step.Within, defaultRecovery), check: *cmp.Or(asked.Ping, &labfile.Ping{Reachable: true})}
	var links []gns3client.Link
	if asked.AllLinks {
		links = r.Graph.Links
	}
	for _, group := range asked.Links {
		found, err := r.linksAcross(group)
		if err != nil {
			return s, err
		}
		links = append(links, found...)
	}
	for _, link := range links {
		if !slices.ContainsFunc(s.faults, func(f fault) bool { return f.link.ID == link.ID }) {
			s.faults = append(s.faults, fault{link: link})
		}
	}
	slices.SortStableFunc(s.faults, func(a, b fault) int { return cmp.Compare(a.String(), b.String()) })
	for _, name := range asked.Nodes {
		s.faults = append(s.faults, fault{node: name})
	}
	s.spareHosts = asked.AllLinks
	if asked.Ping != nil {
		return s, errors.Join(r.findNodes(asked.Nodes...), r.preparePing(ctx, *asked.Ping))
	}
	return s, r.findNodes(asked.Nodes...)
}

func (r *runner) linksAcross(group [2][]labfile.Endpoint) (links []gns3client.Link, err error) {
	for _, a := range group[0] {
		for _, b := range group[1] {
			if a.Node == b.Node {
				continue
			}
			found, err := r.linksBetween(labfile.Ends{a, b})
			if err != nil {
				return nil, err
			}
			links = append(links, found...)
		}
	}
	if len(links) == 0 {
		return nil, fmt.Errorf("no link joins %v to %v", group[0], group[1])
	}
	return links, nil
}

func (s *sweep) run(ctx context.Context) outcome {
	state, err := s.Read(ctx, []network.Kind{network.KindInterfaces})
	if err != nil {
		return outcome{err: err}
	}
	faults := slices.DeleteFunc(slices.Clone(s.faults), func(f fault) bool {
		return f.node == "" && (s.current[f.link.ID].Suspend || s.spareHosts && s.isOnlyLinkOfHost(f.link, state))
	})
	if len(faults) == 0 {
		return outcome{err: errors.New("there is no link to fail that is up, and is not a host's only one")}
	}
	if before := s.awaitBaseline(ctx, state); before.err != nil {
		before.err = fmt.Errorf("even with nothing failed: %w", before.err)
		before.diagnosis = s.diagnose(ctx, before.from, before.to).diagnosis
		return before
	}
	var result outcome
	var fatal []string
	for _, next := range faults {
		s.progress("failing " + next.String())
		outage, err := s.fail(ctx, next)
		if result.outages = append(result.outages, outage); outage.Fatal {
			fatal = append(fatal, next.String())
		}
		if err != nil {
			result.err, result.leftChanged = fmt.Errorf("%s: %w", next, err), true
			result.diagnosis = s.diagnose(ctx, "", "").diagnosis
			return result
		}
	}
	if fatal != nil {
		result.err = errors.New("single points of failure: " + strings.Join(fatal, ", "))
	}
	longest := slices.MaxFunc(result.outages, func(a, b Outage) int { return cmp.Compare(a.Seconds, b.Seconds) })
	result.detail = fmt.Sprintf("%d failures, longest outage %.1fs", len(faults), longest.Seconds)
	return result
}

func (s *sweep) isOnlyLinkOfHost(link gns3client.Link, state *network.Network) bool {
	return slices.ContainsFunc(state.Nodes, func(node *network.Node) bool {
		own := s.Graph.LinksOf(s.nodes[node.Name].ID)
		return s.isHost(node) && len(own) == 1 && own[0].ID == link.ID
	})
}

func (s *sweep) isHost(node *network.Node) bool {
	return cmp.Or(s.wantedNode(node.Name), node).Role == network.Host
}

// awaitBaseline chooses the pings, and waits until all of them work.
func (s *sweep) awaitBaseline(ctx context.Context, state *network.Network) outcome {
	pairs := pairsOf(s.check)
	if pairs == nil {
		pairs = s.usualPairs(state)
	}
	if pairs == nil {
		return outcome{err: errors.New("no two nodes have addresses that should reach each other; name them with ping: {from, to}")}
	}
	result, _ := retry(ctx, s.within, false, func(ctx context.Context) (tried outcome) {
		clear(s.found)
		if s.probes, tried.err = s.runner.probes(ctx, s.check, pairs); tried.err != nil {
			return tried
		}
		return s.send(ctx, s.check, s.probes, false)
	})
	return result
}

// usualPairs has a few hosts ping each node that has an address. Routers stand in where there is no host.
func (s *sweep) usualPairs(state *network.Network) (pairs []pair) {
	var nodes []*network.Node
	for _, node := range state.Nodes {
		if len(addressesOf(cmp.Or(s.wantedNode(node.Name), node), nil)) > 0 {
			nodes = append(nodes, node)
		}
	}
	fileRoutes := s.fileRoutes()
	for i, to := range nodes {
		senders := slices.DeleteFunc(slices.Clone(nodes), func(from *network.Node) bool { return from == to || fileRoutes && !s.Reaches(from.Name, to.Name) })
		if slices.ContainsFunc(senders, s.isHost) {
			senders = slices.DeleteFunc(senders, func(from *network.Node) bool { return !s.isHost(from) })
		}
		for n := range min(sendersPerNode, len(senders)) {
			from := senders[(i+n)%len(senders)]
			pairs = append(pairs, pair{labfile.Endpoint{Node: from.Name}, labfile.Destination{Endpoint: labfile.Endpoint{Node: to.Name}}})
		}
	}
	return pairs
}

// fileRoutes reports whether the file's own routing protocols say who should reach whom. Otherwise all should.
func (s *sweep) fileRoutes() bool {
	return s.Wanted != nil && slices.ContainsFunc(s.Wanted.Nodes, func(node *network.Node) bool {
		return node.OSPF != nil || node.OSPF6 != nil || node.ISIS != nil || node.BGP != nil
	})
}

// fail measures one fault and mends it. An error means that the lab may not be as it was.
func (s *sweep) fail(ctx context.Context, f fault) (Outage, error) {
	outage := Outage{Failed: f.String()}
	probes := slices.DeleteFunc(slices.Clone(s.probes), func(p probe) bool { return f.node != "" && (p.from.Node == f.node || p.to.Node == f.node) })
	if len(probes) == 0 {
		return outage, errors.New("every ping starts or ends there, so nothing is left to check")
	}
	around := s.around(f)
	sessions, err := s.countSessions(ctx, around)
	if err == nil {
		err = s.set(ctx, f, true)
	}
	if err != nil {
		return outage, err
	}
	within, failedAt, lastTry, tries := s.within, time.Now(), time.Time{}, 0
	if s.splits(probes, f) { // no wait can help
		within = 0
	}
	result, _ := retry(ctx, within, false, func(ctx context.Context) outcome {
		lastTry, tries = time.Now(), tries+1
		return s.send(ctx, s.check, probes, within == 0)
	})
	if result.err != nil {
		outage.Fatal = ctx.Err() == nil
		outage.Lost, _, _ = strings.Cut(result.err.Error(), "\n")
	} else if tries > 1 {
		outage.Seconds = seconds(lastTry.Sub(failedAt))
	}
	if err := cmp.Or(context.Cause(ctx), s.set(ctx, f, false)); err != nil {
		return outage, err
	}
	return outage, s.awaitRecovery(ctx, around, sessions)
}

func (s *sweep) set(ctx context.Context, f fault, failed bool) error {
	state, power := "up", "start"
	if failed {
		state, power = "down", "stop"
	}
	if f.node == "" {
		return s.changeLink(ctx, f.link, labfile.LinkChange{State: state})
	}
	return s.changeNodes(ctx, labfile.NodeChange{Nodes: []string{f.node}, Action: power, Configure: true}).err
}

// awaitRecovery keeps one fault from overlapping the next, which pings alone would not show.
func (s *sweep) awaitRecovery(ctx context.Context, around []string, sessions int) error {
	result, _ := retry(ctx, max(s.within, 2*defaultRecovery), true, func(ctx context.Context) outcome {
		if now, err := s.countSessions(ctx, around); err != nil || now < sessions {
			return outcome{err: cmp.Or(err, fmt.Errorf("%d of %d neighbours are up", now, sessions))}
		}
		return s.send(ctx, s.check, s.probes, false)
	})
	if result.err != nil {
		return fmt.Errorf("the lab did not recover once it was back: %w", result.err)
	}
	return nil
}

// around returns the nodes whose sessions a fault touches first.
func (s *sweep) around(f fault) (names []string) {
	for _, node := range s.Graph.Nodes {
		if node.Name == f.node || slices.ContainsFunc(f.link.Nodes, func(end gns3client.LinkEnd) bool { return end.NodeID == node.ID }) {
			names = append(names, node.Name)
		}
	}
	return names
}

func (s *sweep) countSessions(ctx context.Context, names []string) (up int, err error) {
	state, err := s.Read(ctx, []network.Kind{network.KindNeighbors}, names...)
	if err != nil {
		return 0, err
	}
	for _, name := range names {
		for _, neighbor := range state.Node(name).Neighbors {
			if neighbor.Up && neighbor.Protocol != network.LLDP {
				up++
			}
		}
	}
	return up, nil
}

// splits reports whether the fault leaves no cable at all between the ends of some ping.
func (s *sweep) splits(probes []probe, f fault) bool {
	island := map[string]string{}
	var find func(id string) string
	find = func(id string) string {
		if next, joined := island[id]; joined {
			island[id] = find(next)
			return island[id]
		}
		return id
	}
	for _, link := range s.current {
		touches := slices.ContainsFunc(link.Nodes, func(end gns3client.LinkEnd) bool { return end.NodeID == s.nodes[f.node].ID })
		if link.Suspend || touches || len(link.Nodes) != 2 {
			continue
		}
		if a, b := find(link.Nodes[0].NodeID), find(link.Nodes[1].NodeID); a != b {
			island[a] = b
		}
	}
	return slices.ContainsFunc(probes, func(p probe) bool {
		return p.to.Node != "" && find(s.nodes[p.from.Node].ID) != find(s.nodes[p.to.Node].ID)
	})
}
