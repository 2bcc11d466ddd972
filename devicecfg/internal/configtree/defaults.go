package configtree

// IsDefault reports whether a line of t says only what holds anyway, as the empty section of an interface does.
func (t *Tree) IsDefault(line *Node) bool {
	return len(line.Children) == 0 && matches(t.rules.Hidden, line.Parent.key, line.key)
}
