package values

import (
	"fmt"

	"go.yaml.in/yaml/v4"
)

// Node is a value of a YAML document with its place. Aliases and "<<" merges are already resolved.
// The zero Node is null.
type Node struct {
	// Key is the key, as typed, that the value stands under. A list's items have the list's key.
	Key string
	// Line is that of the key or list item, from 1.
	Line   int
	Value  any
	source *yaml.Node
}

// LineError is a problem at one line of a text, or in all of it if Line is 0.
type LineError struct {
	Line    int
	Message string
	cause   error
}

func (e *LineError) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

func (e *LineError) Unwrap() error { return e.cause }

func errorAt(line int, format string, args ...any) error {
	return &LineError{Line: line, Message: fmt.Sprintf(format, args...)}
}

// Errorf returns a *LineError at the node's line.
func (n Node) Errorf(format string, args ...any) error { return errorAt(n.Line, format, args...) }

func (n Node) is(kind yaml.Kind) bool { return n.source != nil && n.source.Kind == kind }

// IsMapping reports whether the node holds keys and values.
func (n Node) IsMapping() bool { return n.is(yaml.MappingNode) }

// IsList reports whether the node holds items.
func (n Node) IsList() bool { return n.is(yaml.SequenceNode) }

// IsScalar reports whether the node is neither a mapping nor a list. Null is a scalar.
func (n Node) IsScalar() bool { return !n.IsMapping() && !n.IsList() }

// IsAnchored reports whether the node has an anchor, such as &common.
func (n Node) IsAnchored() bool { return n.source != nil && n.source.Anchor != "" }

// Text returns a scalar as it was typed, and "" for anything else.
func (n Node) Text() string {
	if !n.is(yaml.ScalarNode) {
		return ""
	}
	return n.source.Value
}

// Entries returns a mapping's values in order, those that were merged in first. Any other node has none.
func (n Node) Entries() []Node {
	mapping, _ := n.Value.(Map)
	entries := make([]Node, mapping.Len())
	for i := range entries {
		key := n.source.Content[2*i]
		_, value := mapping.At(i)
		entries[i] = Node{dealias(key).Value, key.Line, value, dealias(n.source.Content[2*i+1])}
	}
	return entries
}

// Get returns the value under a mapping's key, or the zero Node.
func (n Node) Get(key string) Node {
	for _, entry := range n.Entries() {
		if entry.Key == key {
			return entry
		}
	}
	return Node{}
}

// Items returns a list's items. Null has none, and anything else stands for a list of one.
func (n Node) Items() []Node {
	list, isList := n.Value.([]any)
	if !isList && n.Value != nil {
		return []Node{n}
	}
	items := make([]Node, len(list))
	for i, item := range list {
		items[i] = Node{n.Key, n.source.Content[i].Line, item, dealias(n.source.Content[i])}
	}
	return items
}

// Map returns the variables of a mapping. Null has none.
func (n Node) Map() (Map, error) {
	mapping, ok := n.Value.(Map)
	if !ok && n.Value != nil {
		return Map{}, n.Errorf("%v", errNotMapping)
	}
	return mapping, nil
}

// Decode stores the node in a struct with yaml tags, over what it holds already. An unknown key is an error.
func (n Node) Decode(into any) error {
	if n.source == nil {
		return nil
	}
	return n.source.Load(into, yaml.WithKnownFields())
}

// UnmarshalYAML reads a YAML mapping, or null.
func (m *Map) UnmarshalYAML(source *yaml.Node) error {
	node, err := Dialect{}.resolve(source)
	if err == nil {
		*m, err = node.Map()
	}
	return err
}

// MarshalYAML writes the entries in order.
func (m Map) MarshalYAML() (any, error) {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for key, value := range m.All() {
		var pair yaml.Node
		if err := pair.Encode([]any{key, value}); err != nil {
			return nil, err
		}
		mapping.Content = append(mapping.Content, pair.Content...)
	}
	return mapping, nil
}
