package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func (r *runner) healthy(ctx context.Context) outcome { return r.diagnose(ctx, "", "") }

func (r *runner) diagnose(ctx context.Context, from, to string) outcome {
	diagnosis, err := r.Diagnose(ctx, from, to)
	if err != nil && from != "" { // the path may not even have a start
		return r.diagnose(ctx, "", "")
	} else if err != nil {
		return outcome{err: err}
	}
	result := outcome{diagnosis: &diagnosis}
	switch {
	case diagnosis.Healthy:
		result.detail = diagnosis.Checked
	case len(diagnosis.Findings) > 0:
		result.err = errors.New(diagnosis.Findings[0].Message)
	default:
		result.err = errors.New("not everything could be checked")
	}
	return result
}

// judgeEach reads one kind of state on some nodes, and fails for each that cannot be read or that judge objects to.
// others are the nodes that the check names as neighbours, which are known by their addresses.
func (r *runner) judgeEach(ctx context.Context, kind network.Kind, names, others []string, judge func(*network.Node) (wrong string)) outcome {
	clear(r.found)
	state, err := r.Read(ctx, []network.Kind{kind, network.KindInterfaces}, slices.Concat(names, others)...)
	if err != nil {
		return outcome{err: err}
	}
	for _, name := range slices.Concat(names, others) {
		r.noteInterfaces(name, state.Node(name))
	}
	var failures []string
	for _, name := range names {
		node, wrong := state.Node(name), ""
		switch {
		case node == nil || node.Stopped:
			wrong = "it is not running"
		case node.Unread[kind] != "":
			wrong = fmt.Sprintf("its %s are unknown: %s", kind, node.Unread[kind])
		default:
			wrong = judge(node)
		}
		if wrong != "" {
			failures = append(failures, name+": "+wrong)
		}
	}
	if failures != nil {
		return outcome{err: errors.New(excerpt(strings.Join(failures, "\n")))}
	}
	return outcome{}
}

func (r *runner) neighbors(ctx context.Context, check labfile.Neighbors) outcome {
	return r.judgeEach(ctx, network.KindNeighbors, check.Nodes, check.With, func(node *network.Node) string { return judgeNeighbors(check, node) })
}

func judgeNeighbors(check labfile.Neighbors, node *network.Node) string {
	var up, down []string
	for _, neighbor := range node.Neighbors {
		if protocol := string(neighbor.Protocol); protocol != check.Protocol && (check.Protocol != "" || neighbor.Protocol == network.LLDP) {
			continue
		}
		name := cmp.Or(neighbor.Node, neighbor.ID, network.NextHop{Address: neighbor.Address, Interface: neighbor.Interface}.String())
		if neighbor.Up {
			up = append(up, name)
		} else {
			down = append(down, fmt.Sprintf("%s is %s in %s", name, cmp.Or(neighbor.State, "down"), neighbor.Protocol))
		}
	}
	found := strings.Join(append([]string{fmt.Sprintf("%d up %v", len(up), up)}, down...), "; ")
	for _, name := range check.With {
		if name != node.Name && !slices.Contains(up, name) {
			return fmt.Sprintf("%s is not among its neighbours: %s", name, found)
		}
	}
	demandsNothing := check.Count == nil && check.AtLeast == 0 && check.With == nil
	if check.Count != nil && len(up) != *check.Count || len(up) < check.AtLeast || demandsNothing && (up == nil || down != nil) {
		return found
	}
	return ""
}

func neighborsExpectation(check labfile.Neighbors) string {
	count := "all"
	switch {
	case check.Count != nil:
		count = fmt.Sprint(*check.Count)
	case check.AtLeast > 0:
		count = fmt.Sprint("at least ", check.AtLeast)
	case check.With != nil:
		count = ""
	}
	return sentence(count, check.Protocol, "neighbours up on", strings.Join(check.Nodes, ", "), listed("with", check.With))
}

func (r *runner) route(ctx context.Context, check labfile.RouteCheck) outcome {
	others := slices.DeleteFunc(slices.Clone(check.Via), func(name string) bool { return r.nodes[name].ID == "" })
	return r.judgeEach(ctx, network.KindRoutes, check.Nodes, others, func(node *network.Node) string {
		if check.Prefix.IsValid() {
			at := slices.IndexFunc(node.Routes, func(route network.Route) bool { return route.Prefix == check.Prefix && route.VRF == "" })
			if at < 0 {
				return judgeRoute(check, nil, nil)
			}
			return judgeRoute(check, &node.Routes[at], r.isHop(node.Name))
		}
		addresses, err := r.addressesOfDestination(check.To)
		if err != nil {
			return err.Error()
		}
		for _, address := range addresses {
			if wrong := judgeRoute(check, node.Lookup(address), r.isHop(node.Name)); wrong != "" {
				return fmt.Sprintf("to %s, %s", address, wrong)
			}
		}
		return ""
	})
}

// isHop returns a test of whether a next hop of a node is the node, address or interface of some name.
func (r *runner) isHop(from string) func(network.NextHop, string) bool {
	return func(hop network.NextHop, name string) bool {
		if address, err := netip.ParseAddr(name); err == nil {
			return address == hop.Address.WithZone("")
		}
		if peer := r.found[name]; peer != nil {
			return hop.Address.IsValid() && slices.ContainsFunc(peer.Interfaces, func(i network.Interface) bool {
				return i.LinkLocal == hop.Address.WithZone("") || peer.Owner(hop.Address) != nil
			})
		}
		own := r.found[from]
		return strings.EqualFold(name, hop.Interface) ||
			own != nil && own.Interface(hop.Interface) != nil && r.isPort(labfile.Endpoint{Node: from, Port: name})(*own.Interface(hop.Interface))
	}
}

func judgeRoute(check labfile.RouteCheck, route *network.Route, isHop func(network.NextHop, string) bool) string {
	if route == nil {
		if check.Absent {
			return ""
		}
		return "there is no such route"
	}
	found := fmt.Sprintf("it has %s, %s, by %v", route.Prefix, route.Protocol, route.NextHops)
	if route.Discard {
		found = fmt.Sprintf("it has %s, %s, which discards", route.Prefix, route.Protocol)
	}
	// ospf stands for both its versions, since the prefix tells them apart.
	protocol := string(route.Protocol)
	wrong := check.Absent || route.Discard && !check.Prefix.IsValid() || check.NextHops > 0 && len(route.NextHops) != check.NextHops ||
		check.Protocol != "" && protocol != check.Protocol && protocol != check.Protocol+"6"
	for _, name := range check.Via {
		wrong = wrong || !slices.ContainsFunc(route.NextHops, func(hop network.NextHop) bool { return isHop(hop, name) })
	}
	for _, hop := range route.NextHops {
		wrong = wrong || check.Via != nil && !slices.ContainsFunc(check.Via, func(name string) bool { return isHop(hop, name) })
	}
	if wrong {
		return found
	}
	return ""
}

func routeExpectation(check labfile.RouteCheck) string {
	article, hops := "a", ""
	if check.Absent {
		article = "no"
	}
	if check.NextHops > 0 {
		hops = fmt.Sprintf("with %d next hops", check.NextHops)
	}
	return sentence(article, "route to", check.Destination(), "on", strings.Join(check.Nodes, ", "), listed("from", strings.Fields(check.Protocol)), hops, listed("via", check.Via))
}

func (r *runner) path(ctx context.Context, check labfile.Path) outcome {
	clear(r.found)
	ends := pair{labfile.Endpoint{Node: check.From}, check.To}
	probes, err := r.probes(ctx, labfile.Ping{Reachable: true}, []pair{ends})
	for _, p := range probes {
		result := outcome{from: check.From, to: p.address.String()}
		var path network.Path
		if path, result.err = r.Trace(ctx, result.from, result.to); result.err == nil {
			result.output, result.err = path.String(), judgePath(check, path)
		}
		if result.err != nil {
			return result
		}
	}
	return outcome{err: err}
}

func judgePath(check labfile.Path, path network.Path) error {
	switch {
	case path.Forward.Outcome != network.Delivered || path.Back.Outcome != network.Delivered:
		return fmt.Errorf("the tables say: %s", path.Predicted)
	case path.Ping == "lost":
		return errors.New("the tables deliver it, but a ping is lost")
	}
	for _, name := range check.NotVia {
		if some, _ := path.Forward.Through(name); some {
			return fmt.Errorf("it goes through %s", name)
		}
	}
	for _, name := range check.Via {
		if some, _ := path.Forward.Through(name); !some {
			return fmt.Errorf("it does not go through %s", name)
		}
	}
	if check.Via != nil && avoids(path.Forward, check.Via) {
		return fmt.Errorf("an equal-cost branch does not go through %s", strings.Join(check.Via, " or "))
	}
	return nil
}

// avoids reports whether some branch comes to its end without passing any of the nodes.
func avoids(trace network.Trace, nodes []string) bool {
	isAmong := func(name string) bool { return slices.Contains(nodes, name) }
	for reached, i := []string{trace.Start}, 0; i < len(reached) && !isAmong(trace.Start); i++ {
		ends := true
		for _, hop := range trace.Hops {
			if hop.From.Node != reached[i] {
				continue
			}
			if ends = false; !isAmong(hop.To.Node) && !slices.ContainsFunc(hop.Through, isAmong) && !slices.Contains(reached, hop.To.Node) {
				reached = append(reached, hop.To.Node)
			}
		}
		if ends {
			return true
		}
	}
	return false
}

func pathExpectation(check labfile.Path) string {
	return sentence("a way from", check.From, "to", check.To.String(), "and back", listed("via", check.Via), listed("not via", check.NotVia))
}

func listed(label string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return label + " " + strings.Join(names, ", ")
}

func sentence(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
