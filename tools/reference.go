package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

// Reference describes a tool and its parameters in Markdown. It is empty if there is no such tool.
func Reference(name string) string {
	for _, set := range catalog() {
		if index := slices.IndexFunc(set.tools, func(t *tool) bool { return t.name == name }); index >= 0 {
			return set.tools[index].reference()
		}
	}
	return ""
}

func (t *tool) reference() string {
	var out strings.Builder
	traits := string(t.effect)
	if slices.Contains(coreTools, t.name) {
		traits += ", core"
	}
	fmt.Fprintf(&out, "`%s` (%s): %s\n", t.name, traits, t.description)
	writeParameters(&out, t.schema(), "")
	return out.String()
}

func writeParameters(out *strings.Builder, object *arguments.Schema, indent string) {
	for _, field := range object.Fields {
		inner := field.Schema
		facts := inner.Type
		if inner.Items != nil {
			inner = inner.Items
			facts = inner.Type + " list"
		}
		if field.Required {
			facts += ", required"
		}
		if len(inner.Enum) > 0 {
			facts += ", one of " + strings.Join(inner.Enum, " ")
		}
		fmt.Fprintf(out, "%s- `%s` (%s)", indent, strings.Join(append([]string{field.Name}, field.Aliases...), "` or `"), facts)
		if field.Schema.Description != "" {
			out.WriteString(": " + field.Schema.Description)
		}
		out.WriteString("\n")
		writeParameters(out, inner, indent+"  ")
	}
}
