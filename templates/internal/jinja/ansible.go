package jinja

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// shortName takes the collection off a name such as ansible.utils.ipaddr.
func shortName(name string) string {
	for _, collection := range []string{"ansible.builtin.", "ansible.utils.", "ansible.netcommon.", "ansible.legacy."} {
		name = strings.TrimPrefix(name, collection)
	}
	return name
}

func ansibleFilters() map[string]builtin {
	return map[string]builtin{
		"mandatory": taking("msg?", func(r *run, value any, args []any) any {
			if isUndefined(value) {
				panic(fail("%s", r.str(orElse(args[0], "a mandatory variable is missing: "+value.(*undefined).why().Error()))))
			}
			return value
		}),
		"ternary": taking("true_val false_val none_val?", func(_ *run, value any, args []any) any {
			switch {
			case value == nil && orElse(args[2], nil) != nil:
				return args[2]
			case condition(value):
				return args[0]
			}
			return args[1]
		}),
		"extract": taking("container morekeys?", func(r *run, key any, args []any) any {
			more, _, isList := asList(args[1])
			if !isList && orElse(args[1], nil) != nil {
				more = args[1:]
			}
			value := r.item(args[0], key)
			for _, key := range more {
				value = r.item(value, key)
			}
			return value
		}),
		"split":    onText("sep? maxsplit?", splitText),
		"basename": onText("", func(_ *run, text string, _ []any) any { return text[strings.LastIndex(text, "/")+1:] }),
		"dirname": onText("", func(_ *run, text string, _ []any) any {
			folder, _ := path.Split(text)
			return cmp.Or(strings.TrimRight(folder, "/"), folder)
		}),
		"quote":      plain(shellQuote),
		"comment":    onText("style? decoration?", comment),
		"type_debug": plain(typeName),
	}
}

func shellQuote(r *run, value any) any {
	var text string
	if value != nil {
		text = r.str(value)
	}
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-") == "" {
		return text
	}
	return "'" + replace(r, text, []any{"'", `'"'"'`, absent{}}).(string) + "'"
}

func comment(r *run, text string, args []any) any {
	decoration, found := map[string]string{"plain": "# ", "erlang": "% ", "c": "// "}[needText(orElse(args[0], "plain"))]
	decoration = needText(orElse(args[1], decoration))
	bare := strings.TrimRightFunc(decoration, isSpace)
	if !found || bare == "" {
		panic(fail("comment is supported in the styles plain, c and erlang, or with a decoration"))
	}
	body := decoration + replace(r, text, []any{"\n", "\n" + decoration, absent{}}).(string)
	return bare + "\n" + strings.ReplaceAll(body, decoration+"\n", bare+"\n") + "\n" + bare
}

func typeName(_ *run, value any) any {
	name, found := map[string]string{
		"none": "NoneType", "true or false": "bool", "a whole number": "int", "a decimal number": "float", "text": "str",
		"a list": "list", "a mapping": "dict",
	}[kindOf(value)]
	if _, kind, _ := asList(value); !found || kind != plainList {
		panic(fail("type_debug is not supported for a tuple or sequence"))
	}
	return name
}

func ansibleTests() map[string]builtin {
	subset := func(r *run, part, whole any) bool {
		whole = r.items(whole)
		return !slices.ContainsFunc(r.items(part), func(item any) bool { return !r.contains(whole, item) })
	}
	truthy := func(wanted bool) builtin {
		return taking("convert_bool?", func(r *run, value any, args []any) any {
			if flag(args[0]) {
				return toBool(r, value) == wanted
			}
			return condition(value) == wanted
		})
	}
	version := taking("version operator?", compareVersions)
	return map[string]builtin{
		"match":    regexTest(true),
		"search":   regexTest(false),
		"regex":    regexTest(false),
		"contains": taking("value", func(r *run, container any, args []any) any { return r.holds("in", args[0], container) }),
		"subset":   taking("b", func(r *run, value any, args []any) any { return subset(r, value, args[0]) }),
		"superset": taking("b", func(r *run, value any, args []any) any { return subset(r, args[0], value) }),
		"any":      plain(func(r *run, value any) any { return slices.ContainsFunc(r.items(value), condition) }),
		"all": plain(func(r *run, value any) any {
			return !slices.ContainsFunc(r.items(value), func(item any) bool { return !condition(item) })
		}),
		"truthy":          truthy(true),
		"falsy":           truthy(false),
		"version":         version,
		"version_compare": version,
	}
}

var versionPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+|[a-z]+|[^\da-z.]+`) })

// compareVersions compares runs of digits as numbers and the rest as text, as Ansible's loose versions do.
func compareVersions(r *run, value any, args []any) any {
	parts := func(version any) *list {
		text := r.str(version)
		if text == "" || len(text) > maxNumberText {
			panic(fail("%.40q is not a version", text))
		}
		made := r.texts(versionPart().FindAllString(text, -1))
		for i, part := range made.items {
			if number, err := strconv.ParseUint(part.(string), 10, 63); err == nil {
				made.items[i] = int64(number)
			}
		}
		return made
	}
	operator := needText(orElse(args[1], "=="))
	operator = cmp.Or(map[string]string{"=": "==", "eq": "==", "ne": "!=", "<>": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}[operator], operator)
	if !slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, operator) {
		panic(fail("%.20q is not a comparison", operator))
	}
	return r.holds(operator, parts(value), parts(args[0]))
}
