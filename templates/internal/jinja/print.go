package jinja

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/gns3kit/gns3kit/templates/internal/budget"
	"github.com/gns3kit/gns3kit/templates/values"
)

// str is Python's str().
func (r *run) str(value any) string {
	if named, ok := value.(values.Map); ok && named.Name() != "" {
		return named.Name()
	}
	switch value := value.(type) {
	case string:
		return value
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return values.FormatFloat(finite(value))
	case nil:
		return "None"
	case bool:
		if value {
			return "True"
		}
		return "False"
	case []any, *list, values.Map, *dict:
		text := r.meter.NewOutput()
		r.repr(text, value)
		return text.String()
	}
	if value == omitted {
		return ""
	}
	panic(fail("%s cannot be printed", kindOf(value)))
}

// repr is Python's repr().
func (r *run) repr(text *budget.Output, value any) {
	must(r.meter.Enter())
	defer r.meter.Leave()
	if fields, ok := asMap(value); ok {
		must(text.Add("{"))
		separator := ""
		for key, item := range fields.All() {
			must(text.Add(separator))
			r.repr(text, key)
			must(text.Add(": "))
			r.repr(text, item)
			separator = ", "
		}
		must(text.Add("}"))
	} else if items, kind, ok := asList(value); ok {
		r.reprList(text, items, kind)
	} else if literal, ok := value.(string); ok {
		quote(text, literal)
	} else {
		must(text.Add(r.str(value)))
	}
}

func (r *run) reprList(text *budget.Output, items []any, kind listKind) {
	opening, closing := "[", "]"
	if kind == tuple {
		opening, closing = "(", ")"
		if len(items) == 1 {
			closing = ",)"
		}
	}
	must(text.Add(opening))
	for i, item := range items {
		if i > 0 {
			must(text.Add(", "))
		}
		r.repr(text, item)
	}
	must(text.Add(closing))
}

func quote(text *budget.Output, literal string) {
	mark := '\''
	if strings.Contains(literal, "'") && !strings.Contains(literal, `"`) {
		mark = '"'
	}
	must(text.Add(string(mark)))
	for _, character := range literal {
		shown := string(character)
		switch {
		case character == mark || character == '\\':
			shown = `\` + shown
		case character == '\n' || character == '\r' || character == '\t':
			shown = strings.Trim(strconv.Quote(shown), `"`)
		case !unicode.IsPrint(character):
			panic(fail("a list or mapping that holds the character %U cannot be printed whole", character))
		}
		must(text.Add(shown))
	}
	must(text.Add(string(mark)))
}
