package jinja

import (
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/templates/values"
)

// Python's own attributes. Jinja2 finds these where a template seems to ask for a field.
const (
	mappingAttributes = " clear copy fromkeys get items keys pop popitem setdefault update values "
	otherAttributes   = " append as_integer_ratio bit_count bit_length capitalize casefold center clear conjugate copy count denominator" +
		" encode endswith expandtabs extend find format format_map from_bytes fromhex hex imag index insert is_integer isalnum isalpha" +
		" isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join ljust lower lstrip maketrans" +
		" numerator partition pop real remove removeprefix removesuffix replace reverse rfind rindex rjust rpartition rsplit rstrip sort" +
		" split splitlines startswith strip swapcase title to_bytes translate upper zfill "
)

func isPythonAttribute(name, attributes string) bool {
	return strings.HasPrefix(name, "__") || strings.Contains(attributes, " "+name+" ")
}

// attribute is owner.name.
func attribute(owner any, name string) any {
	if host, ok := owner.(*dict); ok && host.pending != nil && !isPythonAttribute(name, mappingAttributes) {
		return host.pending.field(name)
	}
	if fields, ok := asMap(owner); ok {
		if isPythonAttribute(name, mappingAttributes) {
			panic(fail("in Jinja2 .%s is a method of every mapping; write [%q] for the field, or .%s() to call it", name, name, name))
		}
		return field(fields, name)
	}
	switch owner := owner.(type) {
	case *undefined:
		if owner != omitted {
			return owner
		}
	case *module:
		return owner.export(name)
	case *loop:
		return owner.attribute(name)
	case *namespace:
		if !strings.HasPrefix(name, "_") {
			return field(owner.fields, name)
		}
	case *list:
		if position := map[string]int{"grouper": 1, "list": 2}[name]; owner.kind == group && position > 0 {
			return owner.items[position-1]
		}
		return attribute(owner.items, name)
	case nil, bool, int64, float64, string, []any:
		if !strings.HasPrefix(name, "_") && !isPythonAttribute(name, otherAttributes) {
			return &undefined{why: func() failure { return fail("%s has no field %q", kindOf(owner), name) }}
		}
	}
	panic(fail("%s has no field %q", kindOf(owner), name))
}

func field(fields values.Map, key any) any {
	if value, found := fields.Get(key); found {
		return value
	}
	return &undefined{why: func() failure {
		if name, ok := key.(string); ok {
			return fail("the field %.60q is not defined%s", name, nearest.Hint(name, fields.Names()))
		}
		return fail("the key %v is not defined; keys from JSON are text, so try |string", key)
	}}
}

// item is owner[key].
func (r *run) item(owner, key any) any {
	r.check()
	if gap, ok := owner.(*undefined); ok && gap != omitted {
		return gap
	}
	if host, ok := owner.(*dict); ok && host.pending != nil && isA[string](key) {
		return attribute(owner, key.(string))
	}
	fields, isMap := asMap(owner)
	if isMap && key == nil {
		return missing("a mapping has no key none")
	}
	if isMap {
		if value, found := fields.Get(needKey(key)); found {
			return value
		}
		r.checkKeyType(fields, key)
	}
	if name, isName := key.(string); isName {
		return attribute(owner, name)
	}
	if isMap {
		return field(fields, key)
	}
	at, size := r.indexed(owner)
	index := needInt(key)
	if index < -size || index >= size {
		return &undefined{why: func() failure { return fail("there is no item %d among %d", index, size) }}
	}
	if index < 0 {
		index += size
	}
	return at(index)
}

func (r *run) indexed(owner any) (at func(int64) any, size int64) {
	switch owner := owner.(type) {
	case string:
		characters := r.runes(owner)
		return func(i int64) any { return string(characters[i]) }, int64(len(characters))
	case span:
		return func(i int64) any { return owner.start + i*owner.step }, owner.length
	}
	items, _, ok := asList(owner)
	if !ok {
		panic(fail("%s has no numbered items", kindOf(owner)))
	}
	return func(i int64) any { return items[i] }, int64(len(items))
}

func (r *run) runes(text string) []rune {
	r.allocate(4 * len(text))
	return []rune(text)
}

// slice is owner[start:stop:step].
func (r *run) slice(owner, start, stop, step any) any {
	if text, ok := owner.(string); ok {
		return string(sliceOf(r.runes(text), start, stop, step))
	}
	items, kind, ok := asList(owner)
	if !ok {
		panic(fail("%s cannot be sliced", kindOf(owner)))
	}
	return r.newList(kind, sliceOf(items, start, stop, step)...)
}

func sliceOf[T any](items []T, start, stop, step any) []T {
	size, stride := int64(len(items)), int64(1)
	if step != nil {
		stride = max(min(needInt(step), size+1), -size-1)
	}
	if stride == 0 {
		panic(fail("the step of a slice cannot be 0"))
	}
	lowest, highest := int64(0), size
	first, last := lowest, highest
	if stride < 0 {
		lowest, highest = -1, size-1
		first, last = highest, lowest
	}
	bound := func(given any, fallback int64) int64 {
		if given == nil {
			return fallback
		}
		index := needInt(given)
		if index < 0 {
			index += size
		}
		return max(lowest, min(index, highest))
	}
	var picked []T
	for i, end := bound(start, first), bound(stop, last); stride > 0 && i < end || stride < 0 && i > end; i += stride {
		picked = append(picked, items[i])
	}
	return picked
}

// getter follows the "attribute" argument of a filter, such as "peer.asn" or 0. A fallback replaces what is undefined.
func (r *run) getter(path, fallback any) func(item any) any {
	var keys []any
	switch path := path.(type) {
	case nil, absent:
	case string:
		r.allocate(len(path) * itemBytes)
		for part := range strings.SplitSeq(path, ".") {
			if index, err := strconv.ParseUint(part, 10, 63); err == nil {
				keys = append(keys, int64(index))
			} else {
				keys = append(keys, part)
			}
		}
	default:
		keys = []any{needKey(path)}
	}
	return func(item any) any {
		for _, key := range keys {
			item = r.item(item, key)
			if isUndefined(item) && orElse(fallback, nil) != nil {
				item = fallback
			}
		}
		return item
	}
}
