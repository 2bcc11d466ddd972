package jinja

import (
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/templates/values"
)

// collectionFilters are Ansible's for lists and mappings.
func collectionFilters() map[string]builtin {
	return map[string]builtin{
		"combine": combine,
		"dict2items": taking("key_name? value_name?", func(r *run, value any, args []any) any {
			made := r.newList(plainList)
			for key, item := range needMap(value).All() {
				entry := r.newDict()
				entry.fields.Set(needKey(orElse(args[0], "key")), key)
				entry.fields.Set(needKey(orElse(args[1], "value")), item)
				r.append(made, entry)
			}
			return made
		}),
		"items2dict": taking("key_name? value_name?", func(r *run, value any, args []any) any {
			made := r.newDict()
			for _, entry := range needList(value) {
				r.put(made, field(needMap(entry), needKey(orElse(args[0], "key"))), field(needMap(entry), needKey(orElse(args[1], "value"))))
			}
			return made
		}),
		"flatten": taking("levels? skip_nulls?", func(r *run, value any, args []any) any {
			levels := -1
			if orElse(args[0], nil) != nil {
				levels = max(0, size(args[0], 0))
			}
			return r.flatten(r.newList(plainList), value, levels, truth(orElse(args[1], true)))
		}),
		"subelements":          taking("subelements skip_missing?", subelements),
		"union":                setOperation(func(_, _ bool) bool { return true }),
		"intersect":            setOperation(func(inFirst, inSecond bool) bool { return inFirst && inSecond }),
		"difference":           setOperation(func(_, inSecond bool) bool { return !inSecond }),
		"symmetric_difference": setOperation(func(inFirst, inSecond bool) bool { return inFirst != inSecond }),
		"zip":                  zip,
		"product":              product,
	}
}

// flatten goes down without end if levels is negative.
func (r *run) flatten(into *list, value any, levels int, skipNulls bool) *list {
	must(r.meter.Enter())
	defer r.meter.Leave()
	for item := range r.iterate(value).all {
		_, _, isList := asList(item)
		switch {
		case skipNulls && (item == nil || item == "None" || item == "null"):
		case (isList || isA[span](item)) && levels != 0:
			r.flatten(into, item, levels-1, skipNulls)
		default:
			r.append(into, item)
		}
	}
	return into
}

func combine(r *run, name string, value any, args arguments) any {
	options := arguments{named: args.named}.bind(name, []string{"recursive?", "list_merge?"})
	merged := r.newDict()
	for _, next := range slices.Backward(r.flatten(r.newList(plainList), append([]any{value}, args.positional...), 1, true).items) {
		merged = r.merge(needMap(next), merged.fields, flag(options[0]), needText(orElse(options[1], "replace")))
	}
	return merged
}

func (r *run) merge(base, over values.Map, recursive bool, listMerge string) *dict {
	must(r.meter.Enter())
	defer r.meter.Leave()
	r.allocate((base.Len() + over.Len()) * objectBytes)
	if (recursive || listMerge != "replace") && r.equalFields(base, over) {
		return &dict{fields: over.Merge()}
	}
	merged := &dict{fields: base.Merge(over)}
	for key, later := range over.All() {
		earlier, _ := base.Get(key)
		first, firstIsMap := asMap(earlier)
		if second, ok := asMap(later); ok && firstIsMap && recursive {
			merged.fields.Set(key, r.merge(first, second, recursive, listMerge))
		}
		old, _, oldIsList := asList(earlier)
		if added, _, ok := asList(later); ok && oldIsList {
			merged.fields.Set(key, r.newList(plainList, r.mergeLists(old, added, listMerge)...))
		}
	}
	return merged
}

func (r *run) mergeLists(old, added []any, how string) []any {
	if strings.HasSuffix(how, "_rp") {
		old = slices.DeleteFunc(slices.Clone(old), func(item any) bool { return r.contains(added, item) })
	}
	switch how {
	case "replace":
		return slices.Clone(added)
	case "keep":
		return slices.Clone(old)
	case "append", "append_rp":
		return slices.Concat(old, added)
	case "prepend", "prepend_rp":
		return slices.Concat(added, old)
	}
	panic(fail("list_merge is replace, keep, append, prepend, append_rp or prepend_rp"))
}

func subelements(r *run, value any, args []any) any {
	if _, isMap := asMap(value); isMap {
		value = view{value, pickValue}
	}
	pairs, get := r.newList(plainList), r.getter(needText(args[0]), nil)
	for _, parent := range r.items(value) {
		if children := get(parent); !isUndefined(children) || !flag(args[1]) {
			for _, child := range needList(children) {
				r.append(pairs, r.pair(parent, child))
			}
		}
	}
	return pairs
}

// setOperation keeps items in the order in which they first come. Ansible promises no order.
func setOperation(keep func(inFirst, inSecond bool) bool) builtin {
	return taking("b", func(r *run, value any, args []any) any {
		first, second := r.newSet(r.items(value)...), r.newSet(r.items(args[0])...)
		kept := r.newSet()
		for _, item := range slices.Concat(first.items, second.items) {
			if keep(first.has(item), second.has(item)) {
				kept.add(item)
			}
		}
		return r.newList(plainList, kept.items...)
	})
}

// set holds distinct values in order. Only texts and whole numbers are found without a search.
type set struct {
	run           *run
	items, others []any
	keys          map[any]bool
}

func (r *run) newSet(items ...any) *set {
	s := &set{run: r, keys: map[any]bool{}}
	for _, item := range items {
		s.add(item)
	}
	return s
}

func (s *set) has(item any) bool {
	among := s.items
	if isA[string](item) || isA[int64](item) {
		if s.keys[item] {
			return true
		}
		among = s.others
	}
	return slices.ContainsFunc(among, func(other any) bool { return s.run.equal(item, other) })
}

func (s *set) add(item any) (isNew bool) {
	if s.run.allocate(objectBytes); s.has(defined(item)) {
		return false
	}
	if s.items = append(s.items, item); isA[string](item) || isA[int64](item) {
		s.keys[item] = true
	} else {
		s.others = append(s.others, item)
	}
	return true
}

func (r *run) columns(name string, value any, args arguments) (columns [][]any) {
	arguments{named: args.named}.bind(name, nil)
	for _, each := range append([]any{value}, args.positional...) {
		columns = append(columns, r.items(each))
	}
	return columns
}

func zip(r *run, name string, value any, args arguments) any {
	columns := r.columns(name, value, args)
	shortest := slices.MinFunc(columns, func(a, b []any) int { return len(a) - len(b) })
	return counting(func(i int64) any {
		row := r.newList(tuple)
		for _, column := range columns {
			r.append(row, column[i])
		}
		return row
	}, int64(len(shortest)))
}

func product(r *run, name string, value any, args arguments) any {
	rows := []any{r.newList(tuple)}
	for _, column := range r.columns(name, value, args) {
		var longer []any
		for _, row := range rows {
			for _, item := range column {
				longer = append(longer, r.newList(tuple, append(slices.Clone(row.(*list).items), item)...))
			}
		}
		rows = longer
	}
	return r.iterate(rows)
}
