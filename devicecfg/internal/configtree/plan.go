package configtree

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Plan is the way from one configuration to another.
type Plan struct {
	// LineByLine asks for the lines that differ even where a restore replays the whole text.
	LineByLine bool

	from, to *Tree
	changes  []change
}

// Command is one statement to send. If it is Optional it may be refused without harm, since the result is read back.
type Command struct {
	Text     string
	Optional bool
}

// Plan works out how to turn t into wanted. Unless that is Whole, it removes only what contradicts it.
func (t *Tree) Plan(wanted *Tree) Plan {
	plan := Plan{from: t, to: wanted}
	var stages [last + 1][]change
	changes := t.compare(wanted)
	blocked := t.blockedBy(changes)
	for _, c := range changes {
		if c.found != nil && blocked(c) {
			if c.wanted == nil {
				c.stage, c.blocks = first, true
			} else {
				stages[first] = append(stages[first], change{section: c.section, command: t.negation(c.found), optional: true, found: c.found, blocks: true})
			}
		}
		stages[c.stage] = append(stages[c.stage], c)
	}
	// A configuration defines things before it uses them, so they are removed from the bottom up.
	slices.Reverse(stages[last])
	position := map[*Node]int{}
	for line := range t.All() {
		position[line] = len(position) + 1
	}
	slices.SortStableFunc(stages[last], func(a, b change) int { return cmp.Compare(position[b.found], position[a.found]) })
	definitions, uses := t.partition(stages[adding])
	stages[adding] = slices.Concat(definitions, uses)
	definitions, uses = t.partition(stages[last])
	stages[last] = slices.Concat(uses, definitions)
	if plan.changes = slices.Concat(stages[first], stages[adding], stages[last]); !t.rules.AddFirst {
		plan.changes = slices.Concat(stages[first], stages[last], stages[adding])
	}
	return plan
}

// partition returns the changes to definitions, such as access lists, and the changes to what may use them.
func (t *Tree) partition(changes []change) (definitions, uses []change) {
	for _, c := range changes {
		// Only the renumbering of a list concerns no line.
		if line := cmp.Or(c.wanted, c.found); line == nil || t.rules.Definitions.Match(line.path()[0].key) {
			definitions = append(definitions, c)
		} else {
			uses = append(uses, c)
		}
	}
	return definitions, uses
}

// blockedBy returns a test for whether a line that goes stands in the way of a new one in another section.
func (t *Tree) blockedBy(changes []change) func(change) bool {
	starts := map[string]bool{}
	subnets := map[netip.Prefix]string{}
	for _, c := range changes {
		if c.wanted == nil {
			continue
		}
		for words := range beginnings(c.wanted.key) {
			starts[words] = true
		}
		if subnet, found := t.address(c.wanted); found {
			subnets[subnet] = c.section.key
		}
	}
	return func(c change) bool {
		old := c.found
		for words := range rewrites(t.rules.Excludes, old.Parent.key, old.key) {
			if starts[words] && c.wanted == nil {
				return true
			}
		}
		if held, found := t.address(old); found {
			for subnet, section := range subnets {
				if section != old.Parent.key && subnet.Overlaps(held) {
					return true
				}
			}
		}
		return false
	}
}

// Commands returns the whole plan.
func (p Plan) Commands() []Command {
	if !p.from.rules.Replay || p.LineByLine || len(p.changes) == 0 {
		return p.from.render(p.changes)
	}
	var commands []Command
	for _, statement := range statements(p.from.platform, p.to.text) {
		if !p.from.rules.Volatile.Match(firstLine(statement)) {
			commands = append(commands, Command{Text: statement})
		}
	}
	return commands
}

// Size counts the lines that differ. One that overwrites another counts once.
func (p Plan) Size() int {
	lines := map[*Node]bool{}
	replaced := map[*Node]bool{}
	for _, c := range p.changes {
		if c.wanted != nil {
			lines[c.wanted], replaced[c.found] = true, true
		}
	}
	for _, c := range p.changes {
		if c.wanted == nil && c.found != nil && !replaced[c.found] {
			lines[c.found] = true
		}
	}
	// A list that only needs other numbers is a change too.
	return max(len(lines), min(len(p.changes), 1))
}

// Additions returns the plan without the removals that can wait. Reading the device after it shows
// which of those are still needed, since no list of the lines that overwrite each other is complete.
func (p Plan) Additions() Plan {
	if p.from.rules.AddFirst {
		p.changes = slices.DeleteFunc(slices.Clone(p.changes), func(c change) bool { return c.stage == last })
	}
	return p
}

// WithoutValues returns the plan with the numbers left off its removals, as some commands demand. It does so only
// where no other line of the section starts with what remains.
func (p Plan) WithoutValues() Plan {
	p.changes = slices.Clone(p.changes)
	for i, c := range p.changes {
		if c.wanted != nil || c.found == nil || p.from.isSection(c.found) || c.found.entry != "" || !strings.HasSuffix(c.command, c.found.Text) {
			continue
		}
		words := stem(c.found.key)
		if !slices.ContainsFunc(c.found.Parent.Children, func(other *Node) bool { return other != c.found && startsWith(other.key, words) }) {
			p.changes[i].command = stem(c.command)
		}
	}
	return p
}

// Respelt returns the lines that appeared after the plan was sent and are not wanted, if some of its own did not appear.
// They are most likely those, as the device spells them, and so must not be removed.
func (p Plan) Respelt(after *Tree) (lines []*Node) {
	if !slices.ContainsFunc(p.changes, func(c change) bool {
		return c.wanted != nil && after.counterpart(c.wanted) == nil && c.wanted.entry == ""
	}) {
		return nil
	}
	for line := range after.All() {
		if p.from.counterpart(line) == nil && p.to.counterpart(line) == nil && line.entry == "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Lines returns the commands as lines to type.
func Lines(commands []Command) (lines []string) {
	for _, command := range commands {
		lines = append(lines, strings.Split(command.Text, "\n")...)
	}
	return lines
}

// render wraps the changes in the lines that enter and leave their sections.
func (t *Tree) render(changes []change) (commands []Command) {
	var open []*Node
	moveTo := func(path []*Node) {
		shared := 0
		for shared < min(len(open), len(path)) && open[shared].key == path[shared].key {
			shared++
		}
		for _, section := range slices.Backward(open[shared:]) {
			if exit := cmp.Or(cmp.Or(t.counterpart(section), section).closer, section.closer, t.rules.Exit); exit != "" {
				commands = append(commands, Command{Text: exit})
			}
		}
		for _, section := range path[shared:] {
			commands = append(commands, Command{Text: cmp.Or(t.counterpart(section), section).Text})
		}
		open = path
	}
	for _, c := range changes {
		switch {
		case c.command == "":
		case c.wanted != nil && t.isSection(c.wanted):
			moveTo(c.wanted.path())
		default:
			moveTo(c.section.path())
			commands = append(commands, Command{Text: t.repeatable(c.command), Optional: c.optional})
		}
	}
	moveTo(nil)
	return commands
}

// maxRewrites bounds the commands in one line that are made repeatable.
const maxRewrites = 16

func (t *Tree) repeatable(line string) string {
	for range maxRewrites {
		again, found := rewrite(t.rules.Repeatable, "", line)
		if !found {
			break
		}
		line = again
	}
	return line
}

// Difference is a wanted line that a device does not hold.
type Difference struct {
	// Section has the lines above it, the outermost first.
	Section []string
	// Found is the line that contradicts Wanted. Without one the device merely does not show Wanted, as is also so
	// for a default, or a spelling, that the platform's rules do not know. Without Wanted, Found should be gone.
	Wanted, Found string
}

func (d Difference) String() string {
	text := fmt.Sprintf("%q is missing", d.Wanted)
	switch {
	case d.Wanted == "":
		text = fmt.Sprintf("%q is still there", d.Found)
	case d.Wanted == d.Found:
		text = fmt.Sprintf("%q is out of order", d.Wanted)
	case d.Found != "":
		text = fmt.Sprintf("it has %q, not %q", d.Found, d.Wanted)
	}
	if len(d.Section) > 0 {
		text += " under " + strings.Join(d.Section, " / ")
	}
	return text
}

// Lacks returns the lines of wanted that t does not hold, or holds out of order.
func (t *Tree) Lacks(wanted *Tree) (differences []Difference) {
	var previous *Node
	for _, c := range t.compare(wanted) {
		var difference Difference
		switch {
		case c.wanted != nil && c.wanted != previous:
			difference.Wanted, previous = c.wanted.Text, c.wanted
			if c.found != nil && (!t.rules.Encoded.Match(c.found.key) || t.rules.Encoded.Match(c.wanted.key)) {
				difference.Found = c.found.Text
			}
		case c.wanted == nil && c.found != nil && c.stage == last && wanted.Scope != Whole:
			difference.Found = c.found.Text
		default:
			continue
		}
		for _, section := range c.section.path() {
			difference.Section = append(difference.Section, section.Text)
		}
		differences = append(differences, difference)
	}
	return differences
}

// Resend returns what makes a script take effect on a device that may already have some of it. before removes
// what blocks it, and orders its lists; again is the script, with the same line numbers, safe to repeat.
func (t *Tree) Resend(wanted *Tree) (before, again string) {
	changes := slices.DeleteFunc(t.Plan(wanted).changes, func(c change) bool { return !c.blocks && (c.wanted == nil || c.wanted.source > 0) })
	lines := strings.Split(wanted.text, "\n")
	for i, statement := range statements(t.platform, wanted.text) {
		if line := strings.TrimSpace(statement); t.repeatable(line) != line && !strings.Contains(line, "\n") {
			lines[i] = t.repeatable(line)
		}
	}
	needed := map[int]bool{}
	for line := range wanted.All() {
		needed[line.source] = needed[line.source] || !t.refusesAgain(line) ||
			slices.ContainsFunc(line.path(), func(step *Node) bool { return covers(wanted.removed, step) })
	}
	for source, isNeeded := range needed {
		if !isNeeded && source > 0 {
			lines[source-1] = ""
		}
	}
	return strings.Join(Lines(t.render(changes)), "\n"), strings.Join(lines, "\n")
}

// refusesAgain reports whether a line is better not typed, as the device has it, or will by then, and may refuse it a second time.
func (t *Tree) refusesAgain(line *Node) bool {
	section := t.counterpart(line.Parent)
	if line.entry != "" && t.listOf(line.Parent) != nil {
		return section != nil && slices.ContainsFunc(section.Children, func(held *Node) bool { return held.entry != "" })
	}
	return section.child(line.key) != nil && !t.isSection(line) && matches(t.rules.Conflicts, line.Parent.key, line.key) && t.repeatable(line.Text) == line.Text
}
