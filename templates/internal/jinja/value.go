package jinja

import (
	"unicode/utf8"

	"github.com/gns3kit/gns3kit/templates/values"
)

// A value in a template is one of those in package values, which cannot be changed, or one of the types below.

type listKind int

const (
	plainList listKind = iota
	tuple
	group // the tuple that groupby makes, with the attributes grouper and list
)

// list is a list or tuple that the template made.
type list struct {
	kind  listKind
	items []any
}

// dict is a mapping that the template made.
type dict struct {
	fields  values.Map
	changes int
	pending lazyFields // a host of hostvars, whose fields are evaluated only when they are read
}

type lazyFields interface {
	field(name string) any
	all() values.Map
}

type namespace struct{ fields values.Map }

// view is what keys(), values() and items() return.
type view struct {
	of   any
	pick func(key, value any) any
}

// span is what range() returns.
type span struct{ start, step, length int64 }

// undefined is a missing value. It can be tested, defaulted and passed on; any other use fails with why.
type undefined struct {
	why func() failure
	// blank marks an empty CSV cell, which is also false, of length 0 and equal to "".
	blank bool
	// broken marks a variable that failed for another cause than an undefined name. It cannot be tested or defaulted either.
	broken bool
}

func isUndefined(value any) bool {
	gap, ok := value.(*undefined)
	if ok && gap.broken {
		panic(gap.why())
	}
	return ok
}

// unblank gives an empty cell as the empty text.
func unblank(value any) any {
	if gap, ok := value.(*undefined); ok && gap.blank {
		return ""
	}
	return value
}

// undefinedError is the failure of using an undefined value.
type undefinedError struct{ error }

func (u *undefined) failure() failure {
	if u.broken {
		return u.why()
	}
	return failure{undefinedError{u.why().error}}
}

func missing(why string) *undefined {
	return &undefined{why: func() failure { return fail("%s", why) }}
}

// omitted is what "a if b" gives when b is false. Unlike other undefined values it prints, as nothing.
var omitted = missing("this choice needs an else")

func kindOf(value any) string {
	switch value := value.(type) {
	case *undefined:
		panic(value.failure())
	case nil:
		return "none"
	case bool:
		return "true or false"
	case int64:
		return "a whole number"
	case float64:
		return "a decimal number"
	case string:
		return "text"
	case []any, *list:
		return "a list"
	case values.Map, *dict:
		return "a mapping"
	case span, view, iterator:
		return "a sequence (add |list to make it a list)"
	}
	return "a macro, loop, namespace or imported file"
}

func expected(wanted string, value any) failure {
	if text, isText := value.(string); isText {
		return fail("expected %s, not the text %.40q; |int turns text into a number", wanted, text)
	}
	return fail("expected %s, not %s", wanted, kindOf(value))
}

func defined(value any) any {
	if gap, ok := value.(*undefined); ok {
		panic(gap.failure())
	}
	return value
}

func asList(value any) (items []any, kind listKind, ok bool) {
	switch value := value.(type) {
	case []any:
		return value, plainList, true
	case *list:
		return value.items, min(value.kind, tuple), true
	}
	return nil, plainList, false
}

func asMap(value any) (values.Map, bool) {
	if made, ok := value.(*dict); ok {
		if made.pending != nil {
			return made.pending.all(), true
		}
		return made.fields, true
	}
	fields, ok := value.(values.Map)
	return fields, ok
}

// asInt takes true and false for 1 and 0, as Python does.
func asInt(value any) (int64, bool) {
	switch value {
	case true:
		return 1, true
	case false:
		return 0, true
	}
	number, ok := value.(int64)
	return number, ok
}

func needInt(value any) int64 {
	number, ok := asInt(value)
	if !ok {
		panic(expected("a whole number", value))
	}
	return number
}

func needText(value any) string {
	text, ok := value.(string)
	if !ok {
		panic(expected("text", value))
	}
	return text
}

func needMap(value any) values.Map {
	fields, ok := asMap(value)
	if !ok {
		panic(fail("expected a mapping, not %s", kindOf(value)))
	}
	return fields
}

func needList(value any) []any {
	items, _, ok := asList(value)
	if !ok {
		panic(fail("expected a list, not %s", kindOf(value)))
	}
	return items
}

func needKey(value any) any {
	switch value.(type) {
	case string, int64:
		return value
	}
	panic(expected("text or a whole number as a key", value))
}

func (r *run) newList(kind listKind, items ...any) *list {
	r.allocate(objectBytes + len(items)*itemBytes)
	for _, item := range items {
		defined(item)
	}
	return &list{kind, items}
}

func (r *run) append(to *list, item any) {
	r.allocate(2 * itemBytes)
	to.items = append(to.items, defined(item))
}

func (r *run) newDict() *dict {
	r.allocate(3 * objectBytes)
	return &dict{}
}

func (r *run) put(into *dict, key, value any) {
	r.allocate(objectBytes)
	into.fields.Set(needKey(key), defined(value))
	into.changes++
}

func length(value any) (int64, bool) {
	switch value := unblank(value).(type) {
	case string:
		return int64(utf8.RuneCountInString(value)), true
	case span:
		return value.length, true
	case view:
		return length(value.of)
	}
	if items, _, ok := asList(value); ok {
		return int64(len(items)), true
	}
	fields, ok := asMap(value)
	return int64(fields.Len()), ok
}

func truth(value any) bool {
	switch value := value.(type) {
	case nil:
		return false
	case bool:
		return value
	case int64:
		return value != 0
	case float64:
		return value != 0
	case string:
		return value != ""
	case *undefined:
		if value != omitted && !value.blank {
			panic(value.failure())
		}
		return false
	}
	size, sized := length(value)
	return !sized || size > 0
}

// condition is truth, but refuses text that reads as false.
func condition(value any) bool {
	if text, ok := value.(string); ok {
		must(values.CheckCondition(text))
	}
	return truth(value)
}
