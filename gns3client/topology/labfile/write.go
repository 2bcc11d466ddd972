package labfile

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/gns3kit/gns3kit/gns3client/topology/internal/jsonvalue"
	"github.com/gns3kit/gns3kit/templates"
)

// Topology writes the file's name, nodes and links as YAML that Load and Parse read back the same.
// Tests, addressing and routing are not written: they come from people, not from projects.
func (f *File) Topology() ([]byte, error) {
	var nodes, topology, root templates.Vars
	for _, node := range f.Nodes {
		written, err := node.written()
		if err != nil {
			return nil, err
		}
		nodes.Set(node.Name, written)
	}
	topology.Set("nodes", nodes)
	var links []any
	for _, link := range f.Links {
		written, err := link.written()
		if err != nil {
			return nil, err
		}
		links = append(links, written)
	}
	if links != nil {
		topology.Set("links", links)
	}
	root.Set("name", f.Name)
	root.Set("topology", topology)

	var tree yaml.Node
	if err := tree.Encode(root); err != nil {
		return nil, err
	}
	tidy(&tree)
	return yaml.Dump(&tree, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1), yaml.WithFlowSimpleCollections(false))
}

func (n Node) written() (templates.Vars, error) {
	var out, properties templates.Vars
	text := func(key, value string) {
		if value != "" {
			out.Set(key, value)
		}
	}
	text("template", n.Template)
	text("type", n.Type)
	text("compute", n.Compute)
	text("symbol", n.Symbol)
	if n.Position != nil {
		out.Set("x", n.Position.X)
		out.Set("y", n.Position.Y)
	}
	text("platform", n.Platform)
	text("ip", n.IP)
	text("gateway", n.Gateway)
	err := jsonvalue.Recast(n.Properties, &properties)
	if properties.Len() > 0 {
		out.Set("properties", properties)
	}
	if n.Vars.Len() > 0 {
		out.Set("vars", n.Vars)
	}
	if n.Literal {
		out.Set("literal", true)
	}
	if n.Config != "" {
		// Without a line end, a single word would read as the name of a file.
		out.Set("config", strings.TrimSuffix(n.Config, "\n")+"\n")
	}
	return out, err
}

func (l Link) written() (templates.Vars, error) {
	var out, filters templates.Vars
	out.Set("endpoints", []any{l.Ends[0].String(), l.Ends[1].String()})
	err := jsonvalue.Recast(l.Filters, &filters)
	if filters.Len() > 0 {
		out.Set("filters", filters)
	}
	if l.Down {
		out.Set("state", "down")
	}
	return out, err
}

// tidy puts each list or mapping of short values on one line, and escapes what Load would expand.
func tidy(node *yaml.Node) (short bool) {
	if node.Kind == yaml.ScalarNode {
		if node.Value = escapeReferences(node.Value); node.Value == "y" {
			node.Style, node.Tag = 0, "" // quoted only for YAML 1.1, where it means true
		}
		return !strings.Contains(node.Value, "\n")
	}
	short, width := true, 0
	for _, child := range node.Content {
		short = tidy(child) && short
		width += len(child.Value) + 2
	}
	if short && width < 100 {
		node.Style = yaml.FlowStyle
	}
	return false
}
