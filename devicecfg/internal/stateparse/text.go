package stateparse

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// scope is what a text's placeholders can name.
type scope struct {
	variables map[string]string
	item      gjson.Result
}

// text is a value with placeholders.
type text []textPart

// textPart is a literal, or else a variable or JSON path with its filters.
type textPart struct {
	literal, name string
	filters       []func(string) string
}

func compileText(source string, words map[string][]platform.Rewrite) (compiled text, err error) {
	for rest := source; rest != ""; {
		literal, after, opens := strings.Cut(rest, "{")
		if literal != "" {
			compiled = append(compiled, textPart{literal: literal})
		}
		if !opens {
			break
		}
		inside, after, closes := strings.Cut(after, "}")
		if !closes || inside == "" {
			return nil, fmt.Errorf("%q has a { without a name and a }", source)
		}
		part, err := compilePlaceholder(inside, words)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", source, err)
		}
		compiled, rest = append(compiled, part), after
	}
	return compiled, nil
}

func compilePlaceholder(source string, words map[string][]platform.Rewrite) (textPart, error) {
	source, test, tests := strings.Cut(source, "~")
	names := strings.Split(source, "|")
	part := textPart{name: names[0]}
	for _, name := range names[1:] {
		filter := builtinFilters[name]
		if table, found := words[name]; found {
			filter = func(value string) string { return rewrite(table, value) }
		}
		if filter == nil {
			return part, fmt.Errorf("%q is neither a filter nor a table in words", name)
		}
		part.filters = append(part.filters, filter)
	}
	if tests {
		pattern, err := regexp.Compile(test)
		if err != nil {
			return part, err
		}
		part.filters = append(part.filters, func(value string) string { return strconv.FormatBool(pattern.MatchString(value)) })
	}
	return part, nil
}

func rewrite(table []platform.Rewrite, value string) string {
	for _, entry := range table {
		if written, matched := entry.Apply(value); matched {
			return written
		}
	}
	return value
}

func (t text) expand(s *scope) (out string) {
	for _, part := range t {
		value := part.literal
		if strings.HasPrefix(part.name, ".") {
			value = jsonText(s.item, part.name[1:])
		} else if part.name != "" {
			value = s.variables[part.name]
		}
		for _, filter := range part.filters {
			value = filter(value)
		}
		out += value
	}
	return out
}

func jsonText(item gjson.Result, path string) string {
	if path != "" {
		item = item.Get(path)
	}
	if !item.IsArray() {
		// A copy lets the whole document be freed.
		return strings.Clone(item.String())
	}
	var elements []string
	for _, element := range item.Array() {
		elements = append(elements, element.String())
	}
	return strings.Join(elements, ",")
}

// builtinFilters leave alone a value that is not of their kind.
var builtinFilters = map[string]func(string) string{
	"lower": strings.ToLower,
	"wildcard": func(value string) string {
		mask, err := netip.ParseAddr(value)
		if err != nil || !mask.Is4() {
			return value
		}
		b := mask.As4()
		return netip.AddrFrom4([4]byte{^b[0], ^b[1], ^b[2], ^b[3]}).String()
	},
	"thousandths": func(value string) string {
		if number, err := strconv.Atoi(value); err == nil {
			return strconv.Itoa(number / 1000)
		}
		return value
	},
	"address": ofPrefix(func(p netip.Prefix) string { return p.Addr().String() }),
	"length":  ofPrefix(func(p netip.Prefix) string { return strconv.Itoa(p.Bits()) }),
	"mask":    ofPrefix(func(p netip.Prefix) string { return net.IP(net.CIDRMask(p.Bits(), p.Addr().BitLen())).String() }),
}

func ofPrefix(part func(netip.Prefix) string) func(string) string {
	return func(value string) string {
		if prefix, err := netip.ParsePrefix(value); err == nil {
			return part(prefix)
		}
		return value
	}
}
