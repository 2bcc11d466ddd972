package diagram

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

func mermaid(graph Graph) []byte {
	var out bytes.Buffer
	out.WriteString("graph LR\n")
	for i, node := range graph.Nodes {
		look, label := styles[node.Kind], node.Name
		class := look.name
		if node.Status != "" && node.Status != "started" {
			label, class = label+" ("+node.Status+")", "down"
		}
		if node.Fault != "" {
			label, class = label+" ("+node.Fault+")", "down"
		}
		fmt.Fprintf(&out, "  n%d%s\"%s\"%s:::%s\n", i, look.open, mermaidRows(label, node.Labels), look.shut, class)
	}
	for i, link := range graph.Links {
		line, label := "---", strings.Trim(shortPort(link.Ports[0])+" - "+shortPort(link.Ports[1]), " -")
		if link.Cut {
			line, label = "-.-", label+" (cut)"
		}
		if note := cmp.Or(link.Fault, link.Note); note != "" {
			label += " (" + note + ")"
		}
		if text := mermaidRows(strings.TrimSpace(label), link.Labels); text != "" {
			line += `|"` + text + `"|`
		}
		fmt.Fprintf(&out, "  n%d %s n%d\n", link.Nodes[0], line, link.Nodes[1])
		if link.Cut || link.Fault != "" {
			fmt.Fprintf(&out, "  linkStyle %d stroke:%s\n", i, red)
		} else if link.OnPath {
			fmt.Fprintf(&out, "  linkStyle %d stroke:%s,stroke-width:%gpx\n", i, green, pathWidth)
		}
	}
	for _, look := range styles {
		fmt.Fprintf(&out, "  classDef %s fill:%s,stroke:%s,color:%s\n", look.name, look.fill, look.stroke, ink)
	}
	fmt.Fprintf(&out, "  classDef down fill:%s,stroke:%s,color:%s\n", paper, red, faintInk)
	return out.Bytes()
}

func mermaidRows(first string, rows []string) string {
	texts := []string{mermaidText(first)}
	for _, row := range rows {
		texts = append(texts, mermaidText(row))
	}
	return strings.TrimPrefix(strings.Join(texts, "<br>"), "<br>")
}

// mermaidText writes whatever Mermaid or a browser could take for markup as an entity code.
func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -_./(),:", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
