// Package values holds template variables as their author wrote them: keys keep their order, whole numbers
// stay exact, and 010 or 1.10 in YAML stays that text.
//
// A value is nil, a bool, an int64, a float64, a string, a []any of values or a Map.
package values

import (
	"iter"
	"maps"
	"slices"
)

// Limits on one set of variables, counted with YAML aliases expanded.
const (
	MaxValues = 5_000_000
	MaxDepth  = 100
)

// Map is an ordered mapping from strings or int64s to values. The zero Map is empty and ready to use.
// Copies of a Map share their entries, so use Merge to get one that can be changed on its own.
type Map struct {
	entries *entries
}

type entries struct {
	keys   []any
	values map[any]any
	name   string
}

// Len returns the number of keys.
func (m Map) Len() int {
	if m.entries == nil {
		return 0
	}
	return len(m.entries.keys)
}

// IsZero reports whether m is empty, which lets encoders omit it.
func (m Map) IsZero() bool { return m.Len() == 0 }

// Get returns the value under key.
func (m Map) Get(key any) (value any, found bool) {
	if m.entries == nil {
		return nil, false
	}
	value, found = m.entries.values[widen(key)]
	return value, found
}

// Set stores a value. A key that is already there keeps its place. An int is stored as an int64.
func (m *Map) Set(key, value any) {
	if m.entries == nil {
		m.entries = &entries{values: map[any]any{}}
	}
	key = widen(key)
	if _, found := m.entries.values[key]; !found {
		m.entries.keys = append(m.entries.keys, key)
	}
	m.entries.values[key] = widen(value)
}

// At returns the entry at a position from 0 to Len()-1.
func (m Map) At(position int) (key, value any) {
	key = m.entries.keys[position]
	return key, m.entries.values[key]
}

// All yields the keys and values in order.
func (m Map) All() iter.Seq2[any, any] {
	return func(yield func(key, value any) bool) {
		if m.entries == nil {
			return
		}
		for _, key := range m.entries.keys {
			if !yield(key, m.entries.values[key]) {
				return
			}
		}
	}
}

// Merge returns a new Map with the entries of m and then of each overlay. A later value replaces an earlier one whole.
func (m Map) Merge(overlays ...Map) Map {
	var merged Map
	if m.entries != nil {
		merged.entries = &entries{keys: slices.Clone(m.entries.keys), values: maps.Clone(m.entries.values)}
	}
	for _, overlay := range overlays {
		for key, value := range overlay.All() {
			merged.Set(key, value)
		}
	}
	return merged
}

// Named returns a copy of m that a template prints as name, as it does Nornir's host.
func (m Map) Named(name string) Map {
	named := Map{&entries{values: map[any]any{}}}.Merge(m)
	named.entries.name = name
	return named
}

// Name returns what Named gave m, or "".
func (m Map) Name() string {
	if m.entries == nil {
		return ""
	}
	return m.entries.name
}

// Names returns the keys that are strings, in order.
func (m Map) Names() []string {
	var names []string
	for key := range m.All() {
		if name, ok := key.(string); ok {
			names = append(names, name)
		}
	}
	return names
}

func widen(value any) any {
	if number, ok := value.(int); ok {
		return int64(number)
	}
	return value
}
