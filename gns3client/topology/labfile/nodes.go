package labfile

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
	consoleTypes     = []string{"telnet", "ssh", "vnc", "spice", "spice+agent", "http", "https", "none"}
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

func (d *decoder) file(root entry) *File {
	file := &File{Origin: d.Origin, Files: d.files}
	var topology, tests *entry
	d.object(called("the lab file", root), fields{
		"name": func(e entry) {
			if file.Name = d.text(e); file.Name != "" {
				d.checkName(e.Line, file.Name, ProjectName(file.Name))
			}
		},
		"addressing": set(&file.Addressing, d.addressing),
		"topology":   func(e entry) { topology = &e },
		"tests":      func(e entry) { tests = &e },
	}, "name", "topology")
	if topology != nil {
		d.topology(*topology, file)
	}
	if tests != nil && len(file.Nodes) > 0 {
		for _, item := range d.limited(*tests, tests.Items(), MaxSteps) {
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
		"nodes": func(e entry) {
			if nodes = d.limited(e, e.Entries(), MaxNodes); !e.IsMapping() && e.Value != nil {
				d.Add(e.Line, "nodes must be a mapping of keys to values, such as {key: value}")
			}
		},
		"links": func(e entry) { links = d.limited(e, e.Items(), MaxLinks) },
	}, "nodes")
	if len(nodes) == 0 {
		if len(d.List) == before {
			d.Add(topology.Line, "the topology has no nodes; add one, such as pc1: {template: VPCS}")
		}
		return
	}
	defaultsAreSound, inherited := len(d.List) == before, false
	d.nodes, d.matched, d.between = map[string]Node{}, map[string][]string{}, map[[2]string]int{}
	faulty := d.declare(nodes)
	for _, name := range d.order {
		node := d.nodes[name]
		inherited = node.inherit(defaults) || inherited
		if node.Template == "" && node.Type == "" && defaultsAreSound && !faulty[name] {
			d.Add(node.Line(), "node %q needs a template, of its own or in defaults", name)
		}
		if node.Routing = node.running(); node.isSet() && file.Addressing == nil {
			file.Addressing = &Addressing{Lines: Lines{entry: node.Line()}}
		}
		d.nodes[name], file.Nodes = node, append(file.Nodes, node)
	}
	if !inherited && (defaults.Config != "" || defaults.Platform != "") {
		d.Add(defaults.Line(), "no node gets the platform and config in defaults, since each names its own template; move the template into defaults")
	} else if !inherited && defaults.isSet() {
		d.Add(defaults.Line(), "no node gets the routing in defaults, since each names its own template; move the template into defaults")
	}
	for _, e := range links {
		if file.Links = append(file.Links, d.links(e, MaxLinks-len(file.Links))...); len(d.List) > maxProblems {
			break
		}
	}
	for _, link := range file.Links {
		d.between[link.Ends.Pair()]++
	}
}

// declare reads the entries of nodes. A name may be a range, and a later entry for a node adds to the earlier ones.
// It returns the nodes whose entries have had a problem.
func (d *decoder) declare(entries []entry) map[string]bool {
	faulty, named := map[string]bool{}, 0
	for _, e := range entries {
		before := len(d.List)
		written := d.node(called(fmt.Sprintf("node %q", e.Key), e), true)
		names, err := expandRanges(e.Key)
		if err != nil {
			d.Add(e.Line, "%v", err)
		}
		if named += len(names); named > 10*MaxNodes {
			d.Add(e.Line, "the entries name more than the limit of %d nodes, counting repeats; merge some", 10*MaxNodes)
			return faulty
		}
		for _, name := range names {
			node := written
			node.Name, node.keys = name, maps.Clone(written.keys)
			d.checkName(e.Line, name, NodeName(name))
			if earlier, declared := d.nodes[name]; declared {
				node.addTo(earlier)
			} else if d.order = append(d.order, name); len(d.order) > MaxNodes {
				d.Add(e.Line, "the nodes pass the limit of %d here; split the lab", MaxNodes)
				d.order = d.order[:MaxNodes]
				return faulty
			}
			d.nodes[name], faulty[name] = node, faulty[name] || len(d.List) > before
		}
	}
	return faulty
}

// node reads a node, or the defaults, which cannot hold what differs from node to node.
func (d *decoder) node(e entry, single bool) Node {
	var node Node
	var at Position
	var consoleType string
	known := fields{
		"template":     set(&node.Template, d.text),
		"type":         func(e entry) { node.Type = d.choice(e, nodeTypes...) },
		"properties":   set(&node.Properties, d.properties),
		"symbol":       set(&node.Symbol, d.text),
		"console_type": func(e entry) { consoleType = d.choice(e, consoleTypes...) },
		"compute":      set(&node.Compute, d.text),
		"platform":     set(&node.Platform, d.text),
		"config":       func(e entry) { node.Config, node.ConfigFile = d.config(e) },
		"literal":      set(&node.Literal, d.flag),
		"vars":         set(&node.Vars, d.vars),
	}
	d.nodeIntent(&node, known)
	if single {
		known["ip"], known["gateway"] = d.bothFamilies(&node.IP, &node.IP6), d.bothFamilies(&node.Gateway, &node.Gateway6)
		known["loopback"] = set(&node.Loopbacks, d.loopbacks)
		known["x"] = func(e entry) { at.X = d.integer(e, -MaxCoordinate, MaxCoordinate) }
		known["y"] = func(e entry) { at.Y = d.integer(e, -MaxCoordinate, MaxCoordinate) }
	}
	if node.Lines = d.object(e, known); consoleType != "" {
		if node.Properties == nil {
			node.Properties = gns3client.Properties{}
		}
		node.Properties["console_type"] = consoleType
	}
	if node.Template != "" && node.Type != "" {
		d.Add(node.LineOf("type"), "%s has both a template and a type; a template brings its own type", e.Key)
	}
	if node.has("x") != node.has("y") {
		d.Add(e.Line, "%s needs both x and y, or neither", e.Key)
	} else if node.has("x") {
		node.Position = &at
	}
	return node
}

func (l Lines) has(key string) bool {
	_, written := l.keys[key]
	return written
}

// take copies a key from base, unless the node has it.
func take[T any](n *Node, base Node, key string, into *T, value T) {
	if !n.has(key) && base.has(key) {
		n.keys[key], *into = base.keys[key], value
	}
}

// inherit fills in the defaults, and reports whether the node took their kind of device.
func (n *Node) inherit(defaults Node) bool {
	take(n, defaults, "compute", &n.Compute, defaults.Compute)
	n.Vars = defaults.Vars.Merge(n.Vars)
	if n.Template != "" || n.Type != "" {
		return false
	}
	n.takeDevice(defaults)
	return true
}

// addTo fills in what an earlier entry said of the same node.
func (n *Node) addTo(earlier Node) {
	take(n, earlier, "compute", &n.Compute, earlier.Compute)
	take(n, earlier, "x", &n.Position, earlier.Position)
	take(n, earlier, "loopback", &n.Loopbacks, earlier.Loopbacks)
	if !n.has("ip") {
		n.IP6 = earlier.IP6
	}
	if !n.has("gateway") {
		n.Gateway6 = earlier.Gateway6
	}
	take(n, earlier, "ip", &n.IP, earlier.IP)
	take(n, earlier, "gateway", &n.Gateway, earlier.Gateway)
	n.Vars = earlier.Vars.Merge(n.Vars)
	n.takeDevice(earlier)
}

// takeDevice fills in the settings that belong to one kind of device.
func (n *Node) takeDevice(base Node) {
	if n.Template == "" && n.Type == "" {
		take(n, base, "template", &n.Template, base.Template)
		take(n, base, "type", &n.Type, base.Type)
	}
	if !n.has("config") {
		n.ConfigFile = base.ConfigFile
	}
	take(n, base, "config", &n.Config, base.Config)
	take(n, base, "symbol", &n.Symbol, base.Symbol)
	take(n, base, "platform", &n.Platform, base.Platform)
	take(n, base, "literal", &n.Literal, base.Literal)
	take(n, base, "generate", &n.ConfigOnly, base.ConfigOnly)
	for _, key := range []string{"properties", "ospf", "isis", "bgp", "routes"} { // these merge, below
		take(n, base, key, new(bool), false)
	}
	n.Routing = n.over(base.Routing)
	if own := n.Properties; len(base.Properties) > 0 {
		n.Properties = maps.Clone(base.Properties)
		maps.Copy(n.Properties, own)
	}
}

func (d *decoder) properties(e entry) gns3client.Properties {
	var properties gns3client.Properties
	if err := jsonvalue.Recast(d.vars(e), &properties); err != nil {
		d.Add(e.Line, "properties: %v", err)
	}
	return properties
}

// config returns configuration given as a block, a list of lines or the name of a file.
// An empty one is allowed: it turns the defaults' config off for a node.
func (d *decoder) config(e entry) (text, file string) {
	if e.Value == nil || e.Value == "" {
		return "", ""
	}
	if e.IsList() {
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
		d.Add(e.Line, "cannot read the config file %q: %v", text, err)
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
