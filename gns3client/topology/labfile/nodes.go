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
	file := &File{Origin: d.Origin}
	var topology, tests *entry
	d.object(called("the lab file", root), fields{
		"name": func(e entry) {
			if file.Name = d.text(e); file.Name != "" {
				d.checkName(e.Line, file.Name, ProjectName(file.Name))
			}
		},
		"topology": func(e entry) { topology = &e },
		"tests":    func(e entry) { tests = &e },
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
	d.nodes, d.between = map[string]Node{}, map[[2]string]int{}
	for _, e := range nodes {
		before = len(d.List)
		node := d.node(called(fmt.Sprintf("node %q", e.Key), e), true)
		node.Name = e.Key
		d.checkName(e.Line, node.Name, NodeName(node.Name))
		inherited = node.inherit(defaults) || inherited
		if node.Template == "" && node.Type == "" && defaultsAreSound && len(d.List) == before {
			d.Add(e.Line, "node %q needs a template, of its own or in defaults", node.Name)
		}
		d.nodes[node.Name] = node
		file.Nodes = append(file.Nodes, node)
	}
	if !inherited && (defaults.Config != "" || defaults.Platform != "") {
		d.Add(defaults.Line(), "no node gets the platform and config in defaults, since each names its own template; move the template into defaults")
	}
	for _, e := range links {
		link := d.link(e)
		d.between[link.Ends.Pair()]++
		file.Links = append(file.Links, link)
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
