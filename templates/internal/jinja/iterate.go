package jinja

import (
	"unicode/utf8"

	"github.com/gns3kit/gns3kit/templates/values"
)

// iterator is a Python generator: it works only when asked for an item, and can be read once.
type iterator func() (item any, ok bool)

func (pull iterator) where(keep func(item any) bool) iterator {
	return func() (any, bool) {
		for item := range pull.all {
			if keep(item) {
				return item, true
			}
		}
		return nil, false
	}
}

func (pull iterator) each(convert func(item any) any) iterator {
	return func() (any, bool) {
		item, ok := pull()
		if !ok {
			return nil, false
		}
		return convert(item), true
	}
}

func (pull iterator) all(yield func(item any) bool) {
	for {
		if item, ok := pull(); !ok || !yield(item) {
			return
		}
	}
}

// iterate checks the budget at every item.
func (r *run) iterate(value any) iterator {
	r.allocate(objectBytes)
	pull := r.source(value)
	return func() (any, bool) {
		must(r.meter.Enter())
		item, ok := pull()
		r.meter.Leave()
		return item, ok
	}
}

func (r *run) source(value any) iterator {
	switch value := value.(type) {
	case iterator:
		return value
	case []any:
		return counting(func(i int64) any { return value[i] }, int64(len(value)))
	case *list:
		size := len(value.items)
		return counting(func(i int64) any { return value.items[i] }, int64(size)).guarded(func() bool { return len(value.items) == size })
	case span:
		return counting(func(i int64) any { return value.start + i*value.step }, value.length)
	case string:
		return func() (any, bool) {
			_, size := utf8.DecodeRuneInString(value)
			character := value[:size]
			value = value[size:]
			return character, size > 0
		}
	case values.Map, *dict:
		return r.source(view{value, pickKey})
	case view:
		return r.entries(value)
	}
	panic(fail("cannot loop over %s", kindOf(value)))
}

func counting(at func(i int64) any, length int64) iterator {
	var next int64
	return func() (any, bool) {
		if next >= length {
			return nil, false
		}
		next++
		return at(next - 1), true
	}
}

func (pull iterator) guarded(unchanged func() bool) iterator {
	return func() (any, bool) {
		if !unchanged() {
			panic(fail("a list or mapping was changed while it was being read; loop over a copy made with |list"))
		}
		return pull()
	}
}

func pickKey(key, _ any) any { return key }

func pickValue(_, value any) any { return value }

func (r *run) pair(key, value any) any { return r.newList(tuple, key, value) }

func (r *run) entries(of view) iterator {
	fields := needMap(of.of)
	pull := counting(func(i int64) any { return of.pick(fields.At(int(i))) }, int64(fields.Len()))
	if made, ok := of.of.(*dict); ok {
		changes := made.changes
		return pull.guarded(func() bool { return made.changes == changes })
	}
	return pull
}

// items returns a new slice of everything in a sequence.
func (r *run) items(value any) []any {
	var items []any
	for item := range r.iterate(value).all {
		r.allocate(2 * itemBytes)
		items = append(items, item)
	}
	return items
}
