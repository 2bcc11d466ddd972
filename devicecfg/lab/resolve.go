package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/lab/internal/intent"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// Resolved is a lab file with everything worked out that it leaves open: platforms, ports, addresses, sessions and configurations.
type Resolved struct {
	File *labfile.File
	// Network is what the file wants. Its nodes and links are the file's, in the same order.
	Network *network.Network
	// Configs has the whole configuration of each node: what was generated, then its own.
	Configs []string

	design *intent.Design
}

// Reaches reports whether the file's routing should connect two nodes: the addresses of hosts, and the loopbacks of routers.
func (r *Resolved) Reaches(from, to string) bool { return r.design.Reaches(from, to) }

// Resolve works a file out with no server, as for a new project. It tells each node's platform and
// ports from the name of its template. A mistake in the file is a *labfile.Problems.
func Resolve(ctx context.Context, file *labfile.File) (*Resolved, error) {
	problems := &labfile.Problems{Origin: file.Origin}
	return design(ctx, offline(file, problems), problems)
}

func offline(file *labfile.File, problems *labfile.Problems) intent.Lab {
	nodes, devices := make([]gns3client.Node, len(file.Nodes)), make([]intent.Device, len(file.Nodes))
	platforms := platformFinder{problems: problems, found: map[[4]string]*platform.Platform{}}
	for i, node := range file.Nodes {
		nodes[i] = gns3client.Node{Name: node.Name, Type: cmp.Or(node.Type, builtinTemplates[strings.ToLower(node.Template)]), Properties: node.Properties}
		devices[i] = intent.Device{Type: nodes[i].Type, Platform: platforms.find(file, node, nodes[i], node.Template)}
		assumePorts(&nodes[i], node, devices[i].Platform)
	}
	return intent.Lab{File: file, Devices: devices, Wiring: topology.WireOffline(file, nodes, managementPorts(file, devices))}
}

// resolve plans a file against its project, with the ports and addresses that the project has already.
func (r Runner) resolve(ctx context.Context, file *labfile.File, prune bool) (*topology.Plan, *Resolved, error) {
	plan, err := topology.NewPlan(ctx, r.Client, file, prune)
	if _, isMistake := errors.AsType[*labfile.Problems](err); err != nil && !isMistake {
		return nil, nil, err
	}
	platforms := platformFinder{problems: &labfile.Problems{}, found: map[[4]string]*platform.Platform{}}
	devices := make([]intent.Device, len(file.Nodes))
	for i, node := range file.Nodes {
		planned, template, _ := plan.Node(i)
		devices[i] = intent.Device{Type: planned.Type, Platform: platforms.find(file, node, planned, template)}
	}
	wiring, problems := plan.Wire(managementPorts(file, devices))
	problems.List = append(problems.List, platforms.problems.List...)
	resolved, err := design(ctx, intent.Lab{File: file, Devices: devices, Wiring: wiring, Assigned: plan.Live.Record.Assigned(), Prune: prune}, problems)
	return plan, resolved, err
}

func design(ctx context.Context, lab intent.Lab, problems *labfile.Problems) (*Resolved, error) {
	// With a wrong template, port or platform, the design's problems would only be its echoes.
	found := problems
	if len(problems.List) > 0 {
		found = &labfile.Problems{}
	}
	resolved := &Resolved{File: lab.File, design: intent.New(lab, found)}
	resolved.Network = resolved.design.Network
	if len(found.List) == 0 || lab.File.Addressing == nil {
		resolved.render(ctx, lab.Devices, problems)
	}
	if err := cmp.Or(context.Cause(ctx), problems.Err()); err != nil {
		return nil, err
	}
	return resolved, nil
}

// builtinTemplates has the type of node that each of GNS3's own templates makes.
var builtinTemplates = map[string]string{
	"vpcs": "vpcs", "cloud": "cloud", "nat": "nat", "ethernet switch": "ethernet_switch", "ethernet hub": "ethernet_hub",
	"frame relay switch": "frame_relay_switch", "atm switch": "atm_switch",
}

// platformFinder remembers its answers, since a large lab asks the same of many nodes.
type platformFinder struct {
	problems *labfile.Problems
	found    map[[4]string]*platform.Platform
}

// find returns nil where only the running device can tell.
func (f platformFinder) find(file *labfile.File, node labfile.Node, planned gns3client.Node, template string) *platform.Platform {
	key := [4]string{node.Platform, template, planned.Type, fmt.Sprint(planned.Tags, planned.NetmikoDeviceType, node.Properties, node.IP != "")}
	if found, asked := f.found[key]; asked || planned.AlwaysOn() && node.Platform == "" {
		return found
	}
	names := []string{cmp.Or(node.Platform, guessPlatform(planned, template))}
	// Configuration is generated before the device can be asked, so a template called Linux or FRR-docker is taken at its word.
	if names[0] == "" && (file.Addressing != nil || node.IP != "") {
		names = []string{guessPlatform(gns3client.Node{}, template)}
		names = append(names, strings.FieldsFunc(template, func(r rune) bool { return strings.ContainsRune(" -_", r) })...)
	}
	f.found[key] = nil
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "" }) {
		found, err := platform.Lookup(name)
		if f.found[key] = found; err == nil {
			break
		} else if node.Platform != "" {
			f.problems.Add(node.LineOf("platform"), "%v", err)
			delete(f.found, key) // each line that names it gets the error
		}
	}
	return f.found[key]
}

// assumePorts gives a node that only a file describes the ports that are usual for its platform.
func assumePorts(node *gns3client.Node, written labfile.Node, p *platform.Platform) {
	if p == nil || p.Intent.Role == "" || node.Type == "vpcs" || node.Type == "docker" {
		return
	}
	node.Type = "qemu" // which takes any naming
	for _, naming := range p.Intent.Ports {
		if naming.Template == nil || naming.Template.MatchString(written.Template+written.Type) {
			node.FirstPortName, node.PortNameFormat, node.PortSegmentSize = naming.First, naming.Format, naming.SegmentSize
			return
		}
	}
}

func managementPorts(file *labfile.File, devices []intent.Device) topology.Reserved {
	managed := map[string]platform.Intent{}
	for i, device := range devices {
		if device.Platform != nil && len(device.Platform.Intent.Management) > 0 {
			managed[file.Nodes[i].Name] = device.Platform.Intent
		}
	}
	return func(node string, port gns3client.Port) bool {
		naming, has := managed[node]
		return has && naming.Management.Match(naming.InterfaceName(port.Name, port.AdapterNumber))
	}
}
