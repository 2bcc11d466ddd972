package jinja

import (
	"maps"
	"sync"
	"unicode"

	"github.com/gns3kit/gns3kit/templates/internal/address"
	"github.com/gns3kit/gns3kit/templates/values"
)

// The allow-lists of filters, tests and functions. An entry belongs here only with a case in
// api-tests/templating that compares it with Python.

var (
	filterTable     map[string]builtin
	filterTableOnce sync.Once
)

// filters is not a sync.OnceValue because the map filter refers back to it.
func filters() map[string]builtin {
	filterTableOnce.Do(func() {
		filterTable = map[string]builtin{
			"default": taking("default_value? boolean?", defaultTo),
			"d":       taking("default_value? boolean?", defaultTo),
			"bool":    plain(toBool),
		}
		for _, table := range []map[string]builtin{
			numberFilters(), textFilters(), listFilters(), addressHelpers(),
			ansibleFilters(), collectionFilters(), regexFilters(), encodingFilters(), networkFilters(),
		} {
			maps.Copy(filterTable, table)
		}
	})
	return filterTable
}

func defaultTo(_ *run, value any, args []any) any {
	if isUndefined(value) || flag(args[1]) && !truth(value) {
		return orElse(args[0], "")
	}
	return value
}

// flag reads an optional argument that is off by default.
func flag(argument any) bool { return truth(orElse(argument, false)) }

func toBool(r *run, value any) any {
	if value == nil {
		return false
	}
	result, err := values.ParseBool(r.str(unblank(value)))
	must(err)
	return result
}

func addressHelpers() map[string]builtin {
	helpers := map[string]builtin{"nthhost": taking("n", func(r *run, network any, args []any) any {
		host, err := address.NthHost(r.str(network), r.str(args[0]))
		must(err)
		return host
	})}
	for _, name := range address.Names {
		helpers[name] = plain(func(r *run, subject any) any {
			result, err := address.Describe(name, r.str(subject))
			must(err)
			return result
		})
	}
	return helpers
}

var functions = sync.OnceValue(func() map[string]builtin {
	table := map[string]builtin{
		"range": makeRange,
		"joiner": taking("sep?", func(r *run, _ any, args []any) any {
			next, separator := "", r.str(orElse(args[0], ", "))
			return macro(func(arguments) (text string) {
				text, next = next, separator
				return text
			})
		}),
		"undef": taking("hint?", func(r *run, _ any, args []any) any {
			hint := r.str(orElse(args[0], "a mandatory variable has not been given"))
			// A hint may stand for a secret that could not be read, which no default may replace.
			return &undefined{broken: args[0] != (absent{}), why: func() failure { return fail("%s", hint) }}
		}),
		"lookup": lookUp, "query": lookUp, "q": lookUp,
		"dict": func(r *run, name string, _ any, args arguments) any {
			made := r.newDict()
			update(r, name, made, args)
			return made
		},
		"namespace": func(r *run, name string, _ any, args arguments) any {
			made := r.newDict()
			update(r, name, made, args)
			return &namespace{made.fields}
		},
	}
	for name, helper := range addressHelpers() {
		table[name] = func(r *run, _ string, _ any, args arguments) any {
			if len(args.positional) == 0 {
				panic(fail("%s needs an address", name))
			}
			return helper(r, name, args.positional[0], arguments{args.positional[1:], args.named})
		}
	}
	return table
})

// lookUp is Ansible's lookup.
func lookUp(r *run, name string, _ any, args arguments) any {
	if len(args.positional) == 0 {
		panic(fail("%s needs the name of a plugin", name))
	}
	plugin := shortName(needText(args.positional[0]))
	if name != "lookup" || plugin != "env" || r.Getenv == nil {
		panic(fail("%s(%q) is refused, because Ansible's lookups read from the machine; pass the value as a variable", name, plugin))
	}
	bound := args.bind(name, []string{"plugin", "name", "default?"})
	value, err := r.Getenv(needText(bound[1]))
	must(err)
	if value == "" {
		return orElse(bound[2], "")
	}
	return value
}

func makeRange(_ *run, _ string, _ any, args arguments) any {
	if len(args.named) > 0 || len(args.positional) == 0 || len(args.positional) > 3 {
		panic(fail("write range(stop), range(start, stop) or range(start, stop, step)"))
	}
	bounds := [3]int64{0, 0, 1}
	for i, given := range args.positional {
		bounds[i] = needInt(given)
		if bounds[i] != bounds[i]%maxExactFloat {
			panic(fail("%d is too large for range", bounds[i]))
		}
	}
	start, stop, step := bounds[0], bounds[1], bounds[2]
	if len(args.positional) == 1 {
		start, stop = 0, start
	}
	switch {
	case step > 0:
		return span{start, step, max(0, (stop-start+step-1)/step)}
	case step < 0:
		return span{start, step, max(0, (stop-start+step+1)/step)}
	}
	panic(fail("the step of a range cannot be 0"))
}

var tests = sync.OnceValue(func() map[string]builtin {
	is := func(test func(value any) bool) builtin {
		return plain(func(_ *run, value any) any {
			isUndefined(value) // refuses a broken variable
			return test(value)
		})
	}
	table := map[string]builtin{
		"defined":   is(func(value any) bool { return !isUndefined(value) }),
		"undefined": is(isUndefined),
		"none":      is(func(value any) bool { return value == nil }),
		"true":      plain(func(r *run, value any) any { return r.isBoolean(value, true) }),
		"false":     plain(func(r *run, value any) any { return r.isBoolean(value, false) }),
		"boolean":   is(isA[bool]),
		"integer":   is(isA[int64]),
		"float":     is(isA[float64]),
		"number":    is(isNumber),
		"string":    is(isA[string]),
		"mapping":   is(func(value any) bool { return isA[values.Map](value) || isA[*dict](value) }),
		"iterable":  is(func(value any) bool { return hasLength(value) || isA[iterator](value) }),
		"sequence":  is(func(value any) bool { return hasLength(value) && !isA[view](value) }),
		"sameas":    taking("other", sameAs),
		"lower":     plain(func(r *run, value any) any { return hasOnlyCase(r.str(value), unicode.IsLower, unicode.IsUpper) }),
		"upper":     plain(func(r *run, value any) any { return hasOnlyCase(r.str(value), unicode.IsUpper, unicode.IsLower) }),
		"even":      is(func(value any) bool { return needInt(value)%2 == 0 }),
		"odd":       is(func(value any) bool { return needInt(value)%2 != 0 }),
		"divisibleby": taking("num", func(_ *run, value any, args []any) any {
			return calculate("%", value, args[0]) == int64(0)
		}),
	}
	maps.Copy(table, ansibleTests())
	for operator, names := range map[string][]string{
		"==": {"eq", "equalto"}, "!=": {"ne"}, "<": {"lt", "lessthan"}, "<=": {"le"}, ">": {"gt", "greaterthan"}, ">=": {"ge"}, "in": nil,
	} {
		for _, name := range append(names, operator) {
			table[name] = taking("other", func(r *run, value any, args []any) any { return r.holds(operator, value, args[0]) })
		}
	}
	return table
})

func sameAs(r *run, value any, args []any) any {
	if wanted, ok := args[0].(bool); ok {
		return r.isBoolean(value, wanted)
	}
	if defined(args[0]) != nil {
		panic(fail("sameas is supported with true, false and none; compare other values with =="))
	}
	return !isUndefined(value) && value == nil
}

func isA[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func hasLength(value any) bool {
	if isA[*loop](defined(value)) {
		panic(fail("loop itself cannot be tested"))
	}
	_, ok := length(value)
	return ok
}
