// Package survey reads a running GNS3 project into the network model, and diagnoses it.
package survey

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/devicecfg/lab/internal/diagnose"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/gns3client"
)

const (
	// DefaultTimeout is shorter than that of other work on devices, since a node that hangs is an answer here.
	DefaultTimeout = 20 * time.Second
	// MaxResultBytes is what Diagnose shortens its result to, as JSON.
	MaxResultBytes = 4000
)

// Lab is a project to be read. Nothing here changes it.
type Lab struct {
	Client *gns3client.Client
	Pool   *devicecfg.Pool
	Login  devicecfg.Login
	// Project is its name or id.
	Project string
	// Wanted is what its lab file asks for, and Reaches says which nodes that connects. Either may be nil.
	Wanted  *network.Network
	Reaches func(from, to string) bool
	// Targets, by node name, are used in place of those that the project gives.
	Targets map[string]devicecfg.Target
	// Timeout bounds reaching a prompt and each command.
	Timeout  time.Duration
	Progress func(done, total int, message string)
}

// reading is a project at one moment.
type reading struct {
	Lab
	graph   gns3client.Graph
	targets map[string]devicecfg.Target
	found   *network.Network
}

// Read returns every node and link, with some kinds of state on the named nodes, or on all.
func (l Lab) Read(ctx context.Context, kinds []network.Kind, nodes ...string) (*network.Network, error) {
	r, err := l.read(ctx, kinds, nodes)
	if err != nil {
		return nil, err
	}
	return r.found, nil
}

func (l Lab) read(ctx context.Context, kinds []network.Kind, names []string) (*reading, error) {
	graph, err := l.Client.Projects.Graph(ctx, l.Project)
	if err != nil {
		return nil, err
	}
	if len(graph.Nodes) > 0 && graph.Nodes[0].Status == "" {
		return nil, fmt.Errorf("%w: open %q and start its nodes first", gns3client.ErrProjectClosed, l.Project)
	}
	// The order of GNS3's listing changes, and a diagnosis should not.
	graph.Nodes = slices.SortedFunc(slices.Values(graph.Nodes), func(a, b gns3client.Node) int {
		return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	r := &reading{Lab: l, graph: graph, targets: map[string]devicecfg.Target{}, found: &network.Network{}}
	project := sync.OnceValues(func() (*gns3node.Project, error) { return gns3node.Load(ctx, l.Client, graph.ProjectID) })
	var targets []devicecfg.Target
	var places []int
	for i, node := range graph.Nodes {
		state := cmp.Or(gns3node.Builtin(node), &network.Node{Name: node.Name, Stopped: node.Status != gns3client.Started})
		r.found.Nodes = append(r.found.Nodes, state)
		if node.AlwaysOn() || len(names) > 0 && !slices.Contains(names, node.Name) {
			continue
		}
		target, given := l.Targets[node.Name]
		if !given {
			loaded, err := project()
			if err != nil {
				return nil, err
			}
			target = loaded.Target(node.ID, "")
			target.Login = l.Login
		}
		if state.Stopped {
			target.Err = fmt.Errorf("node %q is %s", node.Name, node.Status)
		}
		r.targets[node.Name], targets, places = target, append(targets, target), append(places, i)
	}
	for i, state := range l.Pool.ReadState(ctx, targets, kinds, devicecfg.Batch{Timeout: cmp.Or(l.Timeout, DefaultTimeout), Progress: l.Progress}) {
		state.Stopped = r.found.Nodes[places[i]].Stopped
		r.found.Nodes[places[i]] = state
	}
	r.addLinks()
	nameNeighbors(r.found, l.Wanted)
	return r, context.Cause(ctx)
}

func (r *reading) addLinks() {
	type socket struct {
		node string
		slot gns3client.Slot
	}
	ends := map[socket]network.Endpoint{}
	for i, node := range r.graph.Nodes {
		for _, port := range node.Ports {
			ends[socket{node.ID, port.Slot}] = network.Endpoint{Node: node.Name, Interface: r.interfaceAt(r.found.Nodes[i], port)}
		}
	}
	for _, link := range r.graph.Links {
		if len(link.Nodes) != 2 {
			continue
		}
		found := network.Link{ID: link.ID, Cut: link.Suspend}
		for side, end := range link.Nodes {
			found.Ends[side] = ends[socket{end.NodeID, end.Slot}]
		}
		if found.Ends[0].Node != "" && found.Ends[1].Node != "" {
			found.Filters = describeFilters(link.Filters)
			r.found.Links = append(r.found.Links, found)
		}
	}
	slices.SortFunc(r.found.Links, func(a, b network.Link) int { return cmp.Compare(a.String(), b.String()) })
}

func describeFilters(filters gns3client.Filters) (texts []string) {
	if normal, err := filters.Normalize(); err == nil {
		filters = normal
	}
	for _, name := range slices.Sorted(maps.Keys(filters)) {
		texts = append(texts, strings.TrimSpace(name+" "+fmt.Sprintln(filters[name]...)))
	}
	return texts
}

// interfaceAt returns the device's name for a GNS3 port, and notes the port on that interface.
func (r *reading) interfaceAt(node *network.Node, port gns3client.Port) string {
	name, platformName := port.Name, node.Platform
	if r.Wanted != nil && r.Wanted.Node(node.Name) != nil {
		platformName = cmp.Or(platformName, r.Wanted.Node(node.Name).Platform)
	}
	if known, err := platform.Lookup(platformName); platformName != "" && err == nil {
		name = cmp.Or(known.Intent.InterfaceName(port.Name, port.AdapterNumber), name)
	}
	// The MAC address is surest, since a guest may rename or reorder its interfaces.
	for _, matches := range []func(network.Interface) bool{
		func(i network.Interface) bool {
			return port.MACAddress != "" && strings.EqualFold(i.MAC, port.MACAddress) && i.Parent == "" && i.VLAN == 0 &&
				!slices.ContainsFunc(node.Interfaces, func(member network.Interface) bool { return member.Master == i.Name })
		},
		func(i network.Interface) bool { return strings.EqualFold(i.Name, name) },
		func(i network.Interface) bool { return strings.EqualFold(i.Name, port.Name) },
	} {
		if at := slices.IndexFunc(node.Interfaces, matches); at >= 0 && cmp.Or(node.Interfaces[at].Port, port.Name) == port.Name {
			node.Interfaces[at].Port = port.Name
			return node.Interfaces[at].Name
		}
	}
	return name
}

// nameNeighbors finds the lab node of each neighbour: by its address, else by its name or the cable that it is heard on.
func nameNeighbors(found, wanted *network.Network) {
	owners, cables := map[string]string{}, map[network.Endpoint]*network.Node{}
	for _, node := range slices.Concat(cmp.Or(wanted, found).Nodes, found.Nodes) {
		owners[node.Name] = node.Name
		for _, i := range node.Interfaces {
			for _, address := range i.Addresses {
				owners[address.Addr().String()] = node.Name
			}
		}
	}
	for _, link := range found.Links {
		cables[link.Ends[0]], cables[link.Ends[1]] = found.Node(link.Ends[1].Node), found.Node(link.Ends[0].Node)
	}
	for _, node := range found.Nodes {
		for i := range node.Neighbors {
			neighbor := &node.Neighbors[i]
			if far := cables[network.Endpoint{Node: node.Name, Interface: neighbor.Interface}]; far != nil && !slices.Contains([]network.Role{network.Switch, network.Hub, network.Outside}, far.Role) {
				neighbor.Node = far.Name
			}
			neighbor.Node = cmp.Or(owners[neighbor.Address.String()], neighbor.Node, owners[neighbor.ID])
		}
	}
}

// Diagnose says what is wrong with the lab, in at most MaxResultBytes. With from and to it also traces that path.
func (l Lab) Diagnose(ctx context.Context, from, to string) (network.Diagnosis, error) {
	whole, err := l.DiagnoseAll(ctx, from, to)
	return whole.Shorten(MaxResultBytes), err
}

// DiagnoseAll is Diagnose with nothing left out.
func (l Lab) DiagnoseAll(ctx context.Context, from, to string) (network.Diagnosis, error) {
	if (from == "") != (to == "") {
		return network.Diagnosis{}, errors.New("a path needs both from and to")
	}
	r, err := l.read(ctx, diagnose.Kinds(), nil)
	if err != nil {
		return network.Diagnosis{}, err
	}
	if len(r.found.Nodes) == 0 {
		return network.Diagnosis{}, fmt.Errorf("the project %q has no nodes", l.Project)
	}
	analysis := r.analysis()
	analysis.Check()
	var path *network.Path
	pings := analysis.Pings()
	if from != "" {
		question, err := analysis.Ask(from, to)
		if err != nil {
			return network.Diagnosis{}, err
		}
		analysis.Explain(question)
		asked := question.Ping()
		r.ping(ctx, append(slices.Clip(pings), asked))
		path = new(analysis.Path(question, asked))
	} else {
		r.ping(ctx, pings)
	}
	analysis.Pinged(pings)
	result := analysis.Result()
	result.Path = path
	return result, context.Cause(ctx)
}

// Trace works out the path of a ping, and sends it.
func (l Lab) Trace(ctx context.Context, from, to string) (network.Path, error) {
	r, err := l.read(ctx, diagnose.Kinds(), nil)
	if err != nil {
		return network.Path{}, err
	}
	analysis := r.analysis()
	question, err := analysis.Ask(from, to)
	if err != nil {
		return network.Path{}, err
	}
	ping := question.Ping()
	r.ping(ctx, []*diagnose.Ping{ping})
	return analysis.Path(question, ping), context.Cause(ctx)
}

func (r *reading) analysis() *diagnose.Analysis {
	return diagnose.New(diagnose.Input{Found: r.found, Wanted: r.Wanted, Reaches: r.Reaches, Project: r.Project, SwitchFix: r.switchFix})
}

// ping sends pings, those of different nodes at once. One that should be answered gets a second try,
// since the first may be lost while an address is resolved.
func (r *reading) ping(ctx context.Context, pings []*diagnose.Ping) {
	byNode := map[string][]*diagnose.Ping{}
	for _, ping := range pings {
		if ping != nil {
			byNode[ping.From] = append(byNode[ping.From], ping)
		}
	}
	var group sync.WaitGroup
	for name, own := range byNode {
		group.Go(func() {
			target := r.targets[name]
			target.Platform = r.found.Node(name).Platform
			session := r.Pool.Session(target, cmp.Or(r.Timeout, DefaultTimeout))
			defer session.Close()
			for _, ping := range own {
				options := devicecfg.PingOptions{Count: 1}
				if ping.Source.IsValid() {
					options.Source = ping.Source.String()
				}
				result, err := session.PingWith(ctx, ping.To.String(), options)
				if options.Count = 3; err == nil && result.Received == 0 && ping.Expected {
					result, err = session.PingWith(ctx, ping.To.String(), options)
				}
				ping.Answered, ping.Err = result.Received > 0, err
			}
		})
	}
	group.Wait()
}

// switchFix returns the command that sets one port of a built-in switch. GNS3 takes only all the ports at once,
// so each command also has the changes of those before it.
func (r *reading) switchFix(name, portName string, mode network.PortMode, vlan int) []string {
	node, err := gns3client.FindNode(r.graph.Nodes, r.Project, name)
	if err != nil {
		return nil
	}
	port, err := node.Port(portName)
	mapping, _ := node.Properties["ports_mapping"].([]any)
	for _, entry := range mapping {
		if setting, _ := entry.(map[string]any); err == nil && fmt.Sprint(setting["port_number"]) == fmt.Sprint(port.PortNumber) {
			setting["vlan"], setting["type"] = vlan, map[network.PortMode]string{network.Access: "access", network.Trunk: "dot1q"}[mode]
			text, _ := json.Marshal(mapping) // it came from JSON
			return []string{diagnose.Call("node_update", r.Project, "node_id="+name, `kwargs={"properties":{"ports_mapping":`+string(text)+"}}")}
		}
	}
	return nil
}
