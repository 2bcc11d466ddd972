package jinja

import (
	"slices"
	"strings"
)

func listFilters() map[string]builtin {
	count := plain(func(_ *run, value any) any {
		if size, ok := length(value); ok {
			return size
		}
		panic(fail("%s has no length", kindOf(value)))
	})
	return map[string]builtin{
		"length":     count,
		"count":      count,
		"list":       plain(func(r *run, value any) any { return r.listOf(value) }),
		"items":      plain(func(r *run, value any) any { return r.iterate(view{value, r.pair}) }),
		"first":      plain(first),
		"last":       plain(last),
		"reverse":    plain(reverse),
		"map":        mapItems,
		"select":     selecting(true, false),
		"reject":     selecting(false, false),
		"selectattr": selecting(true, true),
		"rejectattr": selecting(false, true),
		"min":        extreme(-1),
		"max":        extreme(1),
		"sum":        taking("attribute? start?", sum),
		"sort":       taking("reverse? case_sensitive? attribute?", sortItems),
		"dictsort":   taking("case_sensitive? by? reverse?", sortEntries),
		"groupby":    taking("attribute default? case_sensitive?", groupBy),
		"unique":     taking("case_sensitive? attribute?", unique),
		"slice":      taking("slices", columnsOf),
		"batch":      taking("linecount fill_with?", batch),
		"join": taking("d? attribute?", func(r *run, value any, args []any) any {
			return r.join(r.str(orElse(args[0], "")), r.iterate(value).each(r.getter(args[1], nil)))
		}),
	}
}

// listOf may hold undefined items, which select("defined") can then drop.
func (r *run) listOf(value any) *list { return &list{plainList, r.items(value)} }

func first(r *run, value any) any {
	if item, ok := r.iterate(value)(); ok {
		return item
	}
	return missing("the list is empty")
}

func last(r *run, value any) any {
	if isA[iterator](value) {
		panic(fail("%s has no last item", kindOf(value)))
	}
	return first(r, reverse(r, value))
}

func reverse(r *run, value any) any {
	if text, ok := value.(string); ok {
		return r.backwards(text)
	}
	items := r.items(value)
	slices.Reverse(items)
	if isA[iterator](value) {
		return r.newList(plainList, items...)
	}
	return r.iterate(items)
}

func mapItems(r *run, name string, value any, args arguments) any {
	if len(args.positional) == 0 {
		bound := args.bind(name, []string{"attribute", "default?"})
		return r.iterate(value).each(r.getter(bound[0], bound[1]))
	}
	filterName := needText(args.positional[0])
	filter := find("filter", filterName, filters())
	return r.iterate(value).each(func(item any) any {
		must(r.meter.Enter())
		defer r.meter.Leave()
		return r.unrolled(filter(r, filterName, item, arguments{args.positional[1:], args.named}))
	})
}

func selecting(keep, byAttribute bool) builtin {
	return func(r *run, name string, value any, args arguments) any {
		rest, subject := args.positional, r.getter(nil, nil)
		if byAttribute {
			if len(rest) == 0 {
				panic(fail("%s needs the name of an attribute", name))
			}
			rest, subject = rest[1:], r.getter(rest[0], nil)
		}
		if len(rest) == 0 {
			return r.iterate(value).where(func(item any) bool { return condition(subject(item)) == keep })
		}
		testName := needText(rest[0])
		test := find("test", testName, tests())
		return r.iterate(value).where(func(item any) bool {
			return test(r, testName, subject(item), arguments{rest[1:], args.named}) == keep
		})
	}
}

// sortKey is getter, with text in small letters unless case matters.
func (r *run) sortKey(attribute, fallback, caseSensitive any) func(item any) any {
	get := r.getter(attribute, fallback)
	return func(item any) any {
		key := defined(get(item))
		if text, ok := key.(string); ok && !flag(caseSensitive) {
			return r.recase(text, never)
		}
		return key
	}
}

type keyedItem struct{ key, item any }

func (r *run) sorted(value any, key func(item any) any, descending bool) []keyedItem {
	var keyed []keyedItem
	for item := range r.iterate(value).all {
		r.allocate(3 * itemBytes)
		keyed = append(keyed, keyedItem{key(item), item})
	}
	return r.sortKeyed(keyed, descending)
}

func (r *run) sortKeyed(keyed []keyedItem, descending bool) []keyedItem {
	slices.SortStableFunc(keyed, func(a, b keyedItem) int {
		if descending {
			a, b = b, a
		}
		return r.compare(a.key, b.key)
	})
	return keyed
}

func (r *run) withoutKeys(keyed []keyedItem) *list {
	items := r.newList(plainList)
	for _, each := range keyed {
		r.append(items, each.item)
	}
	return items
}

func sortItems(r *run, value any, args []any) any {
	key := r.sortKey(args[2], nil, args[1])
	if attributes, ok := args[2].(string); ok && strings.Contains(attributes, ",") {
		key = func(item any) any {
			keys := r.newList(plainList)
			for attribute := range strings.SplitSeq(attributes, ",") {
				r.append(keys, r.sortKey(attribute, nil, args[1])(item))
			}
			return keys
		}
	}
	return r.withoutKeys(r.sorted(value, key, needInt(orElse(args[0], false)) != 0))
}

func sortEntries(r *run, value any, args []any) any {
	position := slices.Index([]string{"key", "value"}, needText(orElse(args[1], "key")))
	if position < 0 {
		panic(fail(`dictsort sorts by "key" or "value"`))
	}
	return r.withoutKeys(r.sorted(view{value, r.pair}, r.sortKey(int64(position), nil, args[0]), needInt(orElse(args[2], false)) != 0))
}

func groupBy(r *run, value any, args []any) any {
	groups := r.newList(plainList)
	for rest := r.sorted(value, r.sortKey(args[0], args[1], args[2]), false); len(rest) > 0; {
		size := 1
		for size < len(rest) && r.equal(rest[0].key, rest[size].key) {
			size++
		}
		r.append(groups, r.newList(group, r.getter(args[0], args[1])(rest[0].item), r.withoutKeys(rest[:size])))
		rest = rest[size:]
	}
	return groups
}

func extreme(direction int) builtin {
	return taking("case_sensitive? attribute?", func(r *run, value any, args []any) any {
		if keyed := r.sorted(value, r.sortKey(args[1], nil, args[0]), direction > 0); len(keyed) > 0 {
			return keyed[0].item
		}
		return missing("the list is empty")
	})
}

func sum(r *run, value any, args []any) any {
	total := orElse(args[1], int64(0))
	for item := range r.iterate(value).each(r.getter(args[0], nil)).all {
		total = r.arithmetic("+", total, item)
	}
	// Python versions round a sum of decimal numbers differently.
	if isA[float64](total) || isA[string](total) {
		panic(fail("sum is supported for whole numbers and lists only"))
	}
	return total
}

func unique(r *run, value any, args []any) any {
	seen, key := r.newSet(), r.sortKey(args[1], nil, args[0])
	return r.iterate(value).where(func(item any) bool { return seen.add(key(item)) })
}

// columnsOf is the filter slice. The first columns take the items that are left over.
func columnsOf(r *run, value any, args []any) any {
	items, count := r.items(value), int64(size(args[0], 0))
	if count < 1 {
		panic(fail("slice needs a count of 1 or more"))
	}
	start := func(column int64) int64 {
		return column*(int64(len(items))/count) + min(column, int64(len(items))%count)
	}
	return counting(func(column int64) any { return r.listOf(items[start(column):start(column+1)]) }, count)
}

// batch reads one item ahead, as Jinja2's does.
func batch(r *run, value any, args []any) any {
	count, fill, pull := size(args[0], 0), orElse(args[1], nil), r.iterate(value)
	if count < 1 {
		panic(fail("batch needs a size of 1 or more"))
	}
	next := r.newList(plainList)
	return iterator(func() (any, bool) {
		row := next
		next = r.newList(plainList)
		for item := range pull.all {
			if len(row.items) == count {
				r.append(next, item)
				break
			}
			r.append(row, item)
		}
		for fill != nil && len(row.items) > 0 && len(row.items) < count {
			r.append(row, fill)
		}
		return row, len(row.items) > 0
	})
}
