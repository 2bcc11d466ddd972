package labfile

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"go.yaml.in/yaml/v4"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/jsonvalue"
	"github.com/gns3kit/gns3kit/templates"
)

// nameMarks may stand in a name beside letters and digits. A name goes into URLs, file names,
// templates and device commands, so it holds nothing that any of those would act on.
const nameMarks = "_.-+@"

var (
	nodeTypes = []string{"atm_switch", "cloud", "docker", "dynamips", "ethernet_hub", "ethernet_switch",
		"frame_relay_switch", "iou", "nat", "qemu", "virtualbox", "vmware", "vpcs"}
	configExtensions = []string{".j2", ".jinja", ".jinja2", ".tmpl", ".tpl", ".cfg", ".conf", ".txt", ".vpc"}
)

// NodeName returns the nearest name that a node may have in a lab file.
func NodeName(name string) string { return cleanName(name, nameMarks) }

// ProjectName returns the nearest name that a lab may have.
func ProjectName(name string) string { return cleanName(strings.TrimSpace(name), nameMarks+" (),") }

func cleanName(name, marks string) string {
	runes := []rune(name)
	runes = runes[:min(len(runes), MaxNameLength)]
	for i, r := range runes {
		isWord := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		if !isWord && (i == 0 || !strings.ContainsRune(marks, r)) {
			runes[i] = '_'
		}
	}
	return cmp.Or(string(runes), "_")
}

func (d *decoder) checkName(line int, name, clean string) {
	switch {
	case utf8.RuneCountInString(name) > MaxNameLength:
		d.Add(line, "the name %.20q... is longer than the limit of %d characters", name, MaxNameLength)
	case name != clean:
		d.Add(line, "%q cannot be a name: start with a letter or digit and go on with those or %s, as in %q", name, nameMarks, clean)
	}
}

func (d *decoder) file(root *yaml.Node) *File {
	file := &File{Origin: d.Origin}
	var topology, tests *entry
	d.object(entry{"the lab file", root.Line, root}, fields{
		"name": func(e entry) {
			if file.Name = d.text(e); file.Name != "" {
				d.checkName(e.line, file.Name, ProjectName(file.Name))
			}
		},
		"topology": func(e entry) { topology = &e },
		"tests":    func(e entry) { tests = &e },
	}, "name", "topology")
	if topology != nil {
		d.topology(*topology, file)
	}
	if tests != nil && len(file.Nodes) > 0 {
		for _, item := range d.limited(*tests, d.items(*tests), MaxSteps) {
			file.Tests = append(file.Tests, d.step(item))
		}
	}
	return file
}

func (d *decoder) topology(topology entry, file *File) {
	var defaults Node
	var nodes, links []entry
	before := len(d.List)
	d.object(topology, fields{
		"defaults": func(e entry) { defaults = d.node(e, false) },
		"nodes":    func(e entry) { nodes = d.limited(e, d.entries(e), MaxNodes) },
		"links":    func(e entry) { links = d.limited(e, d.items(e), MaxLinks) },
	}, "nodes")
	if len(nodes) == 0 {
		if len(d.List) == before {
			d.Add(topology.line, "the topology has no nodes; add one, such as pc1: {template: VPCS}")
		}
		return
	}
	defaultsAreSound, inherited := len(d.List) == before, false
	d.nodes, d.between = map[string]Node{}, map[[2]string]int{}
	for _, e := range nodes {
		before = len(d.List)
		node := d.node(entry{fmt.Sprintf("node %q", e.key), e.line, e.value}, true)
		node.Name = e.key
		d.checkName(e.line, node.Name, NodeName(node.Name))
		inherited = node.inherit(defaults) || inherited
		if node.Template == "" && node.Type == "" && defaultsAreSound && len(d.List) == before {
			d.Add(e.line, "node %q needs a template, of its own or in defaults", node.Name)
		}
		d.countConfig(node)
		d.nodes[node.Name] = node
		file.Nodes = append(file.Nodes, node)
	}
	if !inherited && (defaults.Config != "" || defaults.Platform != "") {
		d.Add(defaults.Line(), "no node gets the platform and config in defaults, since each names its own template; move the template into defaults")
	}
	file.Links = d.links(links)
}

func (d *decoder) countConfig(node Node) {
	wasWithin := d.configBytes <= MaxConfigBytes
	if d.configBytes += len(node.Config); wasWithin && d.configBytes > MaxConfigBytes {
		d.Add(node.Line(), "the configurations pass the limit of %s at this node; split the lab", humanize.IBytes(MaxConfigBytes))
	}
}

// node reads a node, or the defaults, which cannot hold what differs from node to node.
func (d *decoder) node(e entry, single bool) Node {
	var node Node
	var at Position
	known := fields{
		"template":   set(&node.Template, d.text),
		"type":       func(e entry) { node.Type = d.choice(e, nodeTypes...) },
		"properties": set(&node.Properties, d.properties),
		"symbol":     set(&node.Symbol, d.text),
		"compute":    set(&node.Compute, d.text),
		"platform":   set(&node.Platform, d.text),
		"config":     func(e entry) { node.Config, node.ConfigFile = d.config(e) },
		"literal":    set(&node.Literal, d.flag),
		"vars":       set(&node.Vars, d.vars),
	}
	if single {
		known["ip"], known["gateway"] = set(&node.IP, d.text), set(&node.Gateway, d.text)
		known["x"] = func(e entry) { at.X = d.integer(e, -MaxCoordinate, MaxCoordinate) }
		known["y"] = func(e entry) { at.Y = d.integer(e, -MaxCoordinate, MaxCoordinate) }
	}
	node.Lines = d.object(e, known)
	if node.Template != "" && node.Type != "" {
		d.Add(node.LineOf("type"), "%s has both a template and a type; a template brings its own type", e.key)
	}
	if node.has("x") != node.has("y") {
		d.Add(e.line, "%s needs both x and y, or neither", e.key)
	} else if node.has("x") {
		node.Position = &at
	}
	d.checkAddress(node)
	return node
}

func (l Lines) has(key string) bool {
	_, written := l.keys[key]
	return written
}

// inherit fills in the defaults, and reports whether the node took their kind of device.
func (n *Node) inherit(defaults Node) bool {
	take := func(key string, fill func()) {
		if !n.has(key) && defaults.has(key) {
			n.keys[key] = defaults.keys[key]
			fill()
		}
	}
	take("compute", func() { n.Compute = defaults.Compute })
	n.Vars = defaults.Vars.Merge(n.Vars)
	if n.Template != "" || n.Type != "" {
		return false
	}
	take("template", func() { n.Template = defaults.Template })
	take("type", func() { n.Type = defaults.Type })
	take("symbol", func() { n.Symbol = defaults.Symbol })
	take("platform", func() { n.Platform = defaults.Platform })
	take("config", func() { n.Config, n.ConfigFile = defaults.Config, defaults.ConfigFile })
	take("literal", func() { n.Literal = defaults.Literal })
	take("properties", func() {})
	if own := n.Properties; len(defaults.Properties) > 0 {
		n.Properties = maps.Clone(defaults.Properties)
		maps.Copy(n.Properties, own)
	}
	return true
}

func (d *decoder) properties(e entry) gns3client.Properties {
	var properties gns3client.Properties
	if err := jsonvalue.Recast(d.vars(e), &properties); err != nil {
		d.Add(e.line, "properties: %v", err)
	}
	return properties
}

// config returns configuration given as a block, a list of lines or the name of a file.
// An empty one is allowed: it turns the defaults' config off for a node.
func (d *decoder) config(e entry) (text, file string) {
	if isNull(e.value) || e.value.Kind == yaml.ScalarNode && e.value.Value == "" {
		return "", ""
	}
	if e.value.Kind == yaml.SequenceNode {
		return strings.Join(d.texts(e), "\n") + "\n", ""
	}
	text = d.text(e)
	if !namesFile(text) {
		return text, ""
	}
	if content, read := d.opened[text]; read {
		return content, text
	}
	content, err := d.open(text)
	if err != nil {
		d.Add(e.line, "cannot read the config file %q: %v", text, err)
		return "", text
	}
	if d.opened == nil {
		d.opened = map[string]string{}
	}
	d.opened[text] = content
	return content, text
}

func namesFile(text string) bool {
	if text == "" || strings.Contains(text, "\n") || strings.HasPrefix(text, templates.BuiltinPrefix) {
		return false
	}
	return !strings.Contains(text, " ") || slices.Contains(configExtensions, strings.ToLower(path.Ext(text)))
}

func (d *decoder) checkAddress(node Node) {
	network, err := netip.ParsePrefix(node.IP)
	if node.IP != "" && node.IP != "dhcp" && err != nil {
		d.Add(node.LineOf("ip"), "ip is an address with its prefix length, such as 10.1.0.2/24, or dhcp; not %q", node.IP)
		return
	}
	if node.Gateway == "" {
		return
	}
	gateway, err := netip.ParseAddr(node.Gateway)
	switch {
	case err != nil:
		d.Add(node.LineOf("gateway"), "gateway is an address, such as 10.1.0.1; not %q", node.Gateway)
	case !network.Addr().Is4():
		d.Add(node.LineOf("gateway"), "gateway needs an IPv4 address in ip beside it")
	case !network.Contains(gateway):
		d.Add(node.LineOf("gateway"), "gateway %s is outside the node's network %s", gateway, network.Masked())
	}
}
