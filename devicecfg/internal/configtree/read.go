package configtree

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// reader builds a tree from a text, as the device would if it were typed.
type reader struct {
	*Tree
	// device is the configuration that the text is meant for, or nil if the text is that.
	device *Node
	// printed holds the device's own lines, which are not abbreviated whatever they look like.
	printed map[string]bool
	// flat is set where a section's lines need not be indented.
	flat bool
	open []level
	// numbers holds the last sequence number of each list.
	numbers map[string]int
	// settings holds the line that last set each thing.
	settings map[string]string
}

// level is a line that later ones may belong to. A range makes it several nodes.
type level struct {
	nodes  []*Node
	indent int
	// indented is set once a line has been indented below it.
	indented bool
}

func read(p *platform.Platform, text string, scope Scope, device *Node) *Tree {
	tree := &Tree{Node: &Node{}, platform: p, rules: &p.Running, Scope: scope, text: text}
	r := reader{Tree: tree, device: device, open: []level{{nodes: []*Node{tree.Node}, indent: -1}}, numbers: map[string]int{}, settings: map[string]string{}}
	if device != nil {
		r.flat, r.printed = scope != Whole || !hasIndentation(p, text), map[string]bool{}
		for line := range device.All() {
			r.printed[line.Text] = true
		}
	}
	for i, statement := range statements(p, text) {
		r.take(statement, i+1)
	}
	if scope == Intent {
		r.imply()
	}
	return tree
}

func hasIndentation(p *platform.Platform, text string) bool {
	first := -1
	for _, statement := range statements(p, text) {
		if p.Config.Comments.Match(strings.TrimSpace(statement)) {
			continue
		}
		if first < 0 {
			first = indentation(statement)
		}
		if indentation(statement) > first {
			return true
		}
	}
	return false
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func (r *reader) top() *level { return &r.open[len(r.open)-1] }

func (r *reader) closeWhile(closes func(*level) bool) {
	for len(r.open) > 1 && closes(r.top()) {
		r.open = r.open[:len(r.open)-1]
	}
}

func (r *reader) take(statement string, source int) {
	indent, config := indentation(statement), r.platform.Config
	text := statement[indent:]
	switch {
	case r.device != nil && config.Leaves.Match(text):
		r.open = r.open[:1]
	case r.rules.Volatile.Match(firstLine(statement)), r.device != nil && !r.printed[text] && r.isStep(text):
	case config.Comments.Match(text):
		// A comment ends the sections at its depth: some platforms indent the top-level lines that follow one.
		r.closeWhile(func(l *level) bool { return l.indent >= indent && (!r.flat || l.indented) })
	case r.rules.Closers.Match(text) || text == r.rules.Exit:
		r.closeSection(text, indent)
	default:
		r.addLine(Node{Text: text, key: r.expand(text), source: source}, indent)
	}
}

// isStep reports whether a script's line does something other than configure.
func (r *reader) isStep(text string) bool {
	p := r.platform
	command := strings.TrimPrefix(text, p.Detect.InConfig)
	return p.Config.Enters.Match(text) || p.Config.Commits.Match(text) || p.Save.Saves.Match(text) || p.OnlyReads(command) ||
		len(text) > 1 && strings.HasPrefix(p.Enable, text)
}

func (r *reader) closeSection(closer string, indent int) {
	r.closeWhile(func(l *level) bool {
		return l.indent > indent || l.indent == indent && r.flat && !l.indented && !r.isSection(l.nodes[0])
	})
	if top := r.top(); top.indent == indent {
		for _, section := range top.nodes {
			section.closer = closer
		}
		r.open = r.open[:len(r.open)-1]
	}
}

func (t *Tree) isSection(line *Node) bool {
	return len(line.Children) > 0 || line.closer != "" || t.opens(line.Parent, line.key)
}

// opens reports whether a line in a section starts another. A rule that names no section is for the top level.
func (t *Tree) opens(section *Node, line string) bool {
	return slices.ContainsFunc(t.rules.Sections, func(rule platform.Rewrite) bool {
		return (len(rule.In) == 0 && section.Parent == nil || rule.In.Match(section.key)) && rule.Match.Match(line)
	})
}

func (r *reader) addLine(line Node, indent int) {
	r.closeWhile(func(l *level) bool {
		return l.indent > indent || l.indent == indent && (!r.flat || l.indented || !r.belongs(line.key, l.nodes[0]))
	})
	top := r.top()
	top.indented = top.indented || indent > top.indent
	var added []*Node
	for _, section := range top.nodes {
		added = append(added, r.place(line, section)...)
	}
	if len(added) > 0 {
		r.open = append(r.open, level{nodes: added, indent: indent})
	}
}

// belongs reports whether a line that is not indented stays in the section above it.
func (r *reader) belongs(line string, section *Node) bool {
	if !r.opens(section.Parent, section.key) {
		return false
	}
	if r.device.counterpart(section).child(line) != nil {
		return true
	}
	line, _ = r.affirmed(line)
	if r.opens(section, line) {
		return true
	}
	for outer := section.Parent; outer != nil; outer = outer.Parent {
		if r.device.counterpart(outer).child(line) != nil || r.opens(outer, line) {
			return false
		}
	}
	return !matches(r.rules.Globals, section.key, line)
}

// affirmed returns what a line removes, or else the line itself.
func (t *Tree) affirmed(line string) (words string, negated bool) {
	if words, negated = rewrite(t.rules.Removes, "", line); negated {
		return words, true
	}
	return line, false
}

// place adds a line to a section in its usual spelling, and returns what it became.
func (r *reader) place(line Node, section *Node) []*Node {
	if strings.Contains(line.Text, "\n") {
		return []*Node{section.add(line)}
	}
	if unstable, _, found := r.rules.Unstable.Find(line.Text); found {
		line.key = unstable
	}
	line.key = r.spell(section.key, line.key)
	if header, inner, nested := strings.Cut(line.key, "\n"); nested {
		section, line.Text, line.key = section.add(Node{Text: header, key: header, source: line.source}), inner, inner
	}
	if set := groups(r.rules.Sets, line.key); set != nil {
		line.key = r.mergeSet(section, set[0], set[1], set[2])
		if line.Text = line.key; line.key == "" {
			return nil
		}
	}
	var added []*Node
	for _, member := range r.members(section.key, line) {
		r.number(section, &member)
		r.supersede(section, member.key)
		added = append(added, section.add(member))
	}
	return added
}

// supersede drops the earlier lines of a script that a later one removes or overwrites.
func (r *reader) supersede(section *Node, line string) {
	if r.Scope == Whole || section.child(line) != nil {
		return
	}
	if words, negated := r.affirmed(line); negated {
		r.removed = append(r.removed, r.spell(section.key, words))
		section.remove(func(earlier *Node) bool { return startsWith(earlier.key, words) })
	} else if negation, _ := rewrite(r.rules.Negate, section.key, line); section.child(negation) != nil && !r.opens(section, line) {
		section.remove(func(earlier *Node) bool { return earlier.key == negation })
	}
	for _, setting := range identities(r.rules.Settings, section.key, line) {
		name := section.ID() + "\n" + setting
		if earlier := r.settings[name]; earlier != "" {
			section.remove(func(other *Node) bool { return other.key == earlier })
		}
		r.settings[name] = line
	}
}

// sequenceStep is how far apart devices put the entries that come without a number.
const sequenceStep = 5

// number finds a list entry's text without its number and, if it has no number, gives it the one that keeps
// the entries in their order: the device's own where it can stay.
func (r *reader) number(section, line *Node) {
	if list := r.listOf(section); list != nil {
		if entry := groups(list.Entry, line.key); entry != nil {
			line.entry = entry[1]
		}
		return
	}
	entry := groups(r.rules.Unnumbered, line.key)
	if entry == nil {
		return
	}
	list, number := entry[0], atoi(entry[1])
	if line.entry = list + " " + entry[2]; number == 0 {
		number = r.nextNumber(r.device.counterpart(section), list, line.entry)
		line.key = list + " seq " + strconv.Itoa(number) + " " + entry[2]
		line.Text = line.key
	}
	r.numbers[list] = max(r.numbers[list], number)
}

func (r *reader) nextNumber(onDevice *Node, list, entry string) int {
	last := r.numbers[list]
	highest := last
	for rest, line := range onDevice.Under(list + " seq") {
		number := atoi(strings.Fields(rest)[0])
		if line.entry == entry && number > last {
			return number
		}
		highest = max(highest, number)
	}
	return highest/sequenceStep*sequenceStep + sequenceStep
}

// imply adds the implied lines that the text neither gives nor contradicts, in a section or else beside the line.
func (r *reader) imply() {
	for _, cause := range r.Children {
		section := r.Node
		if r.isSection(cause) {
			section = cause
		}
		for line := range rewrites(r.rules.Implied, "", cause.key) {
			words, _ := r.affirmed(line)
			set := slices.ContainsFunc(identities(r.rules.Settings, section.key, line), func(setting string) bool {
				return r.settings[section.ID()+"\n"+setting] != ""
			})
			if !set && section.child(words) == nil {
				section.add(Node{Text: line, key: line})
			}
		}
	}
}

func atoi(digits string) int {
	number, _ := strconv.Atoi(digits)
	return number
}
