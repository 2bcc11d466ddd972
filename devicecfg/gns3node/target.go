// Package gns3node joins GNS3 to devicecfg and terminal: it turns nodes into targets and opens their consoles.
package gns3node

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/terminal"
)

// Target returns a listed node as a target. Without a platform it uses the node's device_type tag,
// else what the node's type and image say; failing those, devicecfg will ask the device.
func Target(client *gns3client.Client, node gns3client.Node, platformName string) devicecfg.Target {
	var dialled atomic.Bool
	return devicecfg.Target{
		Name: node.Name, Key: "console " + node.ProjectID + "/" + node.ID,
		Platform: cmp.Or(platformName, tagged(node), Guess(node, "")), DelayedACK: node.Type == "qemu",
		Dial: func(ctx context.Context, options terminal.Options) (*terminal.Session, error) {
			return terminal.OpenConsole(ctx, func(ctx context.Context) (terminal.ConsoleAddress, error) {
				// The listing serves once, which spares a large lab a request for each node.
				if !dialled.Swap(true) && node.Status == gns3client.Started {
					address, err := client.Nodes.ConsoleOf(ctx, node)
					return terminal.ConsoleAddress(address), err
				}
				address, err := client.Nodes.Console(ctx, node.ProjectID, node.ID)
				return terminal.ConsoleAddress(address), err
			}, options)
		},
	}
}

// Project is a project's nodes at one moment.
type Project struct {
	// Switches makes globs also select the built-in switches, which have a state though no command line.
	Switches bool

	client *gns3client.Client
	name   string
	nodes  []gns3client.Node
	// stored and templates are fetched only if some node needs them.
	stored    func() (map[string]string, error)
	templates func() ([]gns3client.Template, error)
}

// Load lists a project's nodes. ctx also bounds the look-ups that the Project makes later.
func Load(ctx context.Context, client *gns3client.Client, project string) (*Project, error) {
	nodes, err := client.Nodes.List(ctx, project)
	if err != nil {
		return nil, err
	}
	return &Project{
		client: client, name: project, nodes: nodes,
		stored:    sync.OnceValues(func() (map[string]string, error) { return client.Nodes.Platforms(ctx, nodes[0].ProjectID) }),
		templates: sync.OnceValues(func() ([]gns3client.Template, error) { return client.Templates.List(ctx) }),
	}, nil
}

// Target returns the node of that name or id. An unknown name gives a target that fails with the nearest names.
// The platform is the given one, else a tag's, else the lab file's, else a guess.
func (p *Project) Target(name, platformName string) devicecfg.Target {
	node, err := gns3client.FindNode(p.nodes, p.name, name)
	if err != nil {
		return devicecfg.Target{Name: name, Err: err}
	}
	return p.target(node, platformName)
}

// Type returns the type of the node of that name or id, or "" if there is none.
func (p *Project) Type(name string) string {
	node, _ := gns3client.FindNode(p.nodes, p.name, name)
	return node.Type
}

func (p *Project) target(node gns3client.Node, platformName string) devicecfg.Target {
	if node.AlwaysOn() {
		return devicecfg.Target{Name: node.Name, Builtin: Builtin(node), Err: fmt.Errorf("node %q is a built-in %s, which has no command line; change it with node_update", node.Name, node.Type)}
	}
	if platformName = cmp.Or(platformName, tagged(node)); platformName == "" && node.Type != "vpcs" {
		platformName = p.platformOf(node)
	}
	target := Target(p.client, node, platformName)
	if _, err := platform.Lookup(tagged(node)); err != nil && platformName != "" && platformName == tagged(node) {
		target.Err = fmt.Errorf("the device_type of node %q: %w", node.Name, err)
	}
	if node.Status != gns3client.Started {
		// This makes no request, and says whether the node is stopped or its project closed.
		_, target.Err = p.client.Nodes.ConsoleOf(context.Background(), node)
	}
	return target
}

// platformOf may come back empty-handed, as for a user who may not list templates: the device can still be asked.
func (p *Project) platformOf(node gns3client.Node) string {
	if stored, _ := p.stored(); stored[node.Name] != "" {
		return stored[node.Name]
	}
	templates, _ := p.templates()
	at := slices.IndexFunc(templates, func(template gns3client.Template) bool { return template.ID == node.TemplateID })
	if at < 0 {
		return ""
	}
	return Guess(node, templates[at].Name)
}

// Match returns the nodes that names, ids or globs such as "r*" select, each once. No names, like a glob,
// selects only among the nodes that have a text console.
func (p *Project) Match(names []string, platformName string) ([]devicecfg.Target, error) {
	if len(names) == 0 {
		names = []string{"*"}
	}
	var targets []devicecfg.Target
	for _, name := range names {
		if !strings.ContainsAny(name, "*?[") || p.Type(name) != "" {
			targets = append(targets, p.Target(name, platformName))
			continue
		}
		matched, err := p.glob(name, platformName)
		if err != nil {
			return nil, err
		}
		targets = append(targets, matched...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(targets, func(target devicecfg.Target) bool {
		repeated := seen[target.Name]
		seen[target.Name] = true
		return repeated
	}), nil
}

func (p *Project) glob(pattern, platformName string) ([]devicecfg.Target, error) {
	var targets []devicecfg.Target
	var candidates []string
	for _, node := range p.nodes {
		hasText := !node.AlwaysOn() && slices.Contains([]string{"telnet", "ssh", "docker_exec"}, node.ConsoleType)
		if !hasText && (!p.Switches || node.Type != "ethernet_switch") {
			continue
		}
		candidates = append(candidates, node.Name)
		// A slash in a name is not a separator.
		matches, err := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(node.Name, "/", "\x00"))
		if err != nil {
			return nil, fmt.Errorf("%q is not a glob: %w", pattern, err)
		}
		if matches {
			targets = append(targets, p.target(node, platformName))
		}
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("no node with a text console in project %q matches %q%s", p.name, pattern, nearest.Hint(pattern, candidates))
	}
	return targets, nil
}

// Targets is Load and Match in one.
func Targets(ctx context.Context, client *gns3client.Client, project string, names []string) ([]devicecfg.Target, error) {
	loaded, err := Load(ctx, client, project)
	if err != nil {
		return nil, err
	}
	return loaded.Match(names, "")
}
