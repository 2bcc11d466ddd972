// Package gotemplate runs text/template within a budget, and with an undefined value always an error.
package gotemplate

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"text/template"
	"text/template/parse"

	"github.com/gns3kit/gns3kit/templates/internal/budget"
	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/templates/values"
)

// Limits that keep text/template's parser, and any single action, quick.
const (
	maxDeclarations = 1000
	maxActionTerms  = 500
	maxEscapedBytes = 1 << 20
)

// Template is a parsed template with the state of its rendering, so only one goroutine may use it.
type Template struct {
	parsed       *template.Template
	meter        *budget.Meter
	converted    map[any]any
	printedBreak bool
}

// Compile parses source and adds the checks.
func Compile(source string, meter *budget.Meter) (*Template, error) {
	if strings.Count(source, ":=") > maxDeclarations {
		return nil, fmt.Errorf("the template declares more than the limit of %d variables", maxDeclarations)
	}
	t := &Template{meter: meter, converted: map[any]any{}}
	parsed, err := template.New("template").Option("missingkey=error").Funcs(t.functions()).Parse(source)
	if err != nil {
		return nil, reword(err, nil)
	}
	for _, defined := range parsed.Templates() {
		root := defined.Root
		if err := instrument(root, 0); err != nil {
			return nil, err
		}
		root.Nodes = append(append([]parse.Node{action(enterName, root.Pos)}, root.Nodes...), action(leaveName, root.Pos))
	}
	// These are added after parsing so that a template cannot call them itself.
	t.parsed = parsed.Funcs(t.checks())
	return t, nil
}

// Render returns the text for one set of variables, and whether a printed value held a line break.
func (t *Template) Render(vars values.Map) (text string, printedBreak bool, err error) {
	t.printedBreak = false
	output := t.meter.NewOutput()
	if err := t.parsed.Execute(output, t.fields(vars)); err != nil {
		return "", false, reword(err, vars.Names())
	}
	return output.String(), t.printedBreak, nil
}

// blank is an empty CSV cell: text/template tests and compares it as an empty text, and printing it is refused.
type blank string

// native converts a value to what text/template can walk. What devices share is converted once.
func (t *Template) native(value any) any {
	switch value := value.(type) {
	case int64:
		return int(value)
	case values.Blank:
		return blank("")
	case values.Map:
		if _, found := t.converted[value]; !found {
			t.converted[value] = t.fields(value)
		}
		return t.converted[value]
	case []any:
		if len(value) == 0 {
			return value
		}
		type identity struct {
			first  *any
			length int
		}
		key := identity{&value[0], len(value)}
		if _, found := t.converted[key]; !found {
			items := make([]any, len(value))
			for i, item := range value {
				items[i] = t.native(item)
			}
			t.converted[key] = items
		}
		return t.converted[key]
	}
	return value
}

// fields gives a mapping whose keys are all numbers as such, so that range visits VLAN 20 before 100.
func (t *Template) fields(mapping values.Map) any {
	named, numbered := make(map[string]any, mapping.Len()), map[int]any{}
	for key, value := range mapping.All() {
		name, isName := key.(string)
		if !isName {
			name = fmt.Sprint(key)
		}
		named[name] = t.native(value)
		if number, ok := key.(int64); ok {
			numbered[int(number)] = named[name]
		}
	}
	if len(numbered) > 0 && len(numbered) == len(named) {
		return numbered
	}
	return named
}

var errorShape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^template: template:(\d+)(?::\d+)?: (?:executing ".*?" at <.*?>: )?(?:error calling _\w+: )?(map has no entry for key "(.*)"|.*)$`)
})

// reword gives text/template's errors the shape that Jinja2 templates' have.
func reword(err error, names []string) error {
	parts := errorShape().FindStringSubmatch(err.Error())
	switch {
	case parts == nil:
		return fmt.Errorf("template: %w", err)
	case parts[3] != "":
		return fmt.Errorf("template line %s: %q is not defined%s", parts[1], parts[3], nearest.Hint(parts[3], names))
	}
	return errors.New("template line " + parts[1] + ": " + parts[2])
}
