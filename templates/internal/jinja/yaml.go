package jinja

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/gns3kit/gns3kit/templates/internal/budget"
	"github.com/gns3kit/gns3kit/templates/values"
)

// toYAML writes as Ansible does. A flowStyle of none puts only the innermost lists and mappings in brackets.
func (r *run) toYAML(value any, indent, width int, sorted bool, flowStyle any) string {
	node := r.yamlNode(value, sorted, flowStyle)
	if node.Kind == yaml.ScalarNode || indent < 2 || indent > 9 || width <= 2*indent {
		panic(fail("writing YAML needs a list or mapping, an indent from 2 to 9, and a width of more than twice that"))
	}
	// The library lays out as libyaml, which Ansible uses, only at an indent of 2.
	if indent == 2 {
		return r.dumpYAML(node, width)
	}
	w := yamlWriter{r, r.meter.NewOutput(), indent, width}
	w.write(node, "", "")
	return w.text.String()
}

func (r *run) dumpYAML(node *yaml.Node, width int) string {
	text := r.meter.NewOutput()
	dumper := checked(yaml.NewDumper(text, yaml.WithIndent(2), yaml.WithLineWidth(width), yaml.WithCompactSeqIndent(true)))
	must(dumper.Dump(node))
	must(dumper.Close())
	return text.String()
}

// yamlWriter lays out blocks, and leaves what stands on one line to the library.
type yamlWriter struct {
	*run
	text          *budget.Output
	indent, width int
}

func isBlock(node *yaml.Node) bool { return len(node.Content) > 0 && node.Style != yaml.FlowStyle }

func (w yamlWriter) inline(node *yaml.Node) string {
	text := w.dumpYAML(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node}}, -1)
	return text[len("- ") : len(text)-1]
}

// write starts the node's first line with lead, and its others with margin.
func (w yamlWriter) write(node *yaml.Node, lead, margin string) {
	if !isBlock(node) {
		text := w.inline(node)
		if space := strings.LastIndex(text, " "); space >= 0 && utf8.RuneCountInString(lead[strings.LastIndex(lead, "\n")+1:]+text[:space]) >= w.width {
			panic(fail("a YAML line would be folded, which is supported only with indent=2; or give a larger width"))
		}
		must(w.text.Add(lead + text + "\n"))
		return
	}
	deeper := margin + strings.Repeat(" ", w.indent)
	for i, child := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode && isBlock(child):
			w.write(child, lead+"-"+strings.Repeat(" ", w.indent-1), deeper)
		case node.Kind == yaml.SequenceNode:
			w.write(child, lead+"- ", "")
		case i%2 == 0:
			lead += w.inline(child) + ":"
			continue
		case !isBlock(child):
			w.write(child, lead+" ", "")
		case child.Kind == yaml.SequenceNode:
			w.write(child, lead+"\n"+margin, margin)
		default:
			w.write(child, lead+"\n"+deeper, deeper)
		}
		lead = margin
	}
}

// otherThanText matches what YAML 1.1 reads as a number, date, truth value or null unless it is quoted.
var otherThanText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:|~|<<|=|null|Null|NULL|yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF|` +
		`[-+]?(?:0b[01_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*|0x[\da-fA-F_]+|\d[\d_]*\.[\d_]*(?:[eE][-+]\d+)?|\d[\d_]*(?::[0-5]?\d)+\.[\d_]*|` +
		`\.(?:inf|Inf|INF))|\.\d[\d_]*(?:[eE][-+]\d+)?|\.(?:nan|NaN|NAN)|\d{4}-\d\d-\d\d|` +
		`\d{4}-\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?)$`)
})

func (r *run) yamlNode(value any, sorted bool, flowStyle any) *yaml.Node {
	must(r.meter.Enter())
	defer r.meter.Leave()
	r.allocate(4 * objectBytes)
	node := &yaml.Node{Kind: yaml.ScalarNode}
	var children []any
	switch value := value.(type) {
	case nil:
		node.Value = "null"
		return node
	case bool, int64, float64:
		if node.Value = strings.ToLower(r.str(value)); isA[float64](value) && !strings.Contains(node.Value, ".") {
			node.Value = strings.Replace(node.Value, "e", ".0e", 1)
		}
		return node
	case string:
		r.allocate(len(value))
		if strings.ContainsAny(value, "\n\u0085\u2028\u2029") {
			panic(fail("a text of several lines cannot be written as YAML here"))
		}
		if node.Value = value; otherThanText().MatchString(value) {
			node.Style = yaml.SingleQuotedStyle
		}
		return node
	case values.Map, *dict:
		node.Kind = yaml.MappingNode
		for _, entry := range r.entriesOf(value, sorted) {
			children = append(children, entry.key, entry.item)
		}
	default:
		node.Kind, children = yaml.SequenceNode, needList(value)
	}
	innermost := true
	for _, child := range children {
		node.Content = append(node.Content, r.yamlNode(child, sorted, flowStyle))
		innermost = innermost && node.Content[len(node.Content)-1].Kind == yaml.ScalarNode
	}
	if flowStyle == nil && innermost || truth(flowStyle) {
		node.Style = yaml.FlowStyle
	}
	return node
}
