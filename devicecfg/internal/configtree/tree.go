package configtree

import (
	"iter"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// Node is a line, or a block of text, and the lines in its section.
type Node struct {
	// Text is the line as it was written, without its indentation.
	Text     string
	Parent   *Node
	Children []*Node

	// key is Text in the spelling in which it is compared.
	key   string
	byKey map[string]*Node
	// closer is the line that ends the section in the configuration itself, if any.
	closer string
	// source is the line of the text that it came from, counted from 1, or 0 if it was only implied.
	source int
	// entry is what remains of key without its sequence number, in a list that has them.
	entry string
}

// Tree is a configuration. Its own Node is the top level, and has no text.
type Tree struct {
	*Node
	Scope Scope

	platform *platform.Platform
	rules    *platform.Running
	text     string
	// removed holds the first words of all that a script removes, even if it gives them again.
	removed []string
}

// Scope is how much of a device's configuration a text speaks for.
type Scope int

// The scopes of a text.
const (
	// Whole is a backup or the like: what it lacks should not be there.
	Whole Scope = iota
	// Part is a script: it leaves alone what it does not mention.
	Part
	// Intent is Part, with the lines that the platform takes to be implied, such as that an interface is up.
	Intent
)

// Parse reads a configuration as a device printed it.
func Parse(p *platform.Platform, text string) *Tree {
	return read(p, text, Whole, nil)
}

// Read reads a text that is meant for the device whose configuration is t. It may be abbreviated and need not be indented.
func (t *Tree) Read(text string, scope Scope) *Tree {
	return read(t.platform, text, scope, t.Node)
}

// All yields every line below n, each section before its lines.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	return !slices.ContainsFunc(n.Children, func(child *Node) bool { return !yield(child) || !child.walk(yield) })
}

// Under yields the lines of the section that start with words, each with the rest of its text. A nil Node has none.
func (n *Node) Under(words string) iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		if n == nil {
			return
		}
		for _, child := range n.Children {
			line := child.Text
			if !startsWith(line, words) {
				line = child.key
			}
			if startsWith(line, words) && !yield(strings.TrimSpace(line[len(words):]), child) {
				return
			}
		}
	}
}

// Value returns the rest of the first line of the section that starts with words.
func (n *Node) Value(words string) (string, bool) {
	for rest := range n.Under(words) {
		return rest, true
	}
	return "", false
}

// ID is the line and, above it, its sections, in their usual spelling and without a sequence number.
func (n *Node) ID() string {
	id := n.key
	if n.entry != "" {
		id = n.entry
	}
	if n.Parent == nil || n.Parent.Parent == nil {
		return id
	}
	return n.Parent.ID() + "\n" + id
}

// path returns the sections that lead to n, and n, without the top level.
func (n *Node) path() []*Node {
	if n.Parent == nil {
		return nil
	}
	return append(n.Parent.path(), n)
}

// child returns the line with that key, or nil, as it does for a nil Node.
func (n *Node) child(key string) *Node {
	if n == nil {
		return nil
	}
	return n.byKey[key]
}

// counterpart returns the line below n that stands where other does in its tree, or nil.
func (n *Node) counterpart(other *Node) *Node {
	if other.Parent == nil {
		return n
	}
	return n.counterpart(other.Parent).child(other.key)
}

// add returns the section's line with that key, since a configuration may open a section more than once.
func (n *Node) add(line Node) *Node {
	if n.byKey == nil {
		n.byKey = map[string]*Node{}
	}
	if n.byKey[line.key] == nil {
		line.Parent, line.Children, line.byKey = n, nil, nil
		n.byKey[line.key], n.Children = &line, append(n.Children, &line)
	}
	return n.byKey[line.key]
}

func (n *Node) remove(goes func(*Node) bool) {
	n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool {
		if !goes(child) {
			return false
		}
		delete(n.byKey, child.key)
		return true
	})
}

// Without returns a copy that lacks the lines for which drop is true. A section stays if any of its lines does.
func (t *Tree) Without(drop func(*Node) bool) *Tree {
	rest := *t
	rest.Node = &Node{}
	copyWithout(t.Node, rest.Node, drop)
	return &rest
}

func copyWithout(from, to *Node, drop func(*Node) bool) {
	for _, child := range from.Children {
		copyWithout(child, to.add(*child), drop)
	}
	to.remove(func(copied *Node) bool { return len(copied.Children) == 0 && drop(from.byKey[copied.key]) })
}

// String returns the lines below n as a configuration.
func (n *Node) String() string {
	var text strings.Builder
	n.write(&text, "")
	return text.String()
}

func (n *Node) write(text *strings.Builder, indent string) {
	for _, child := range n.Children {
		text.WriteString(indent + child.Text + "\n")
		child.write(text, indent+" ")
		if child.closer != "" {
			text.WriteString(indent + child.closer + "\n")
		}
	}
}
