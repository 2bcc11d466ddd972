package configtree

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

func (t *Tree) listOf(section *Node) *platform.List {
	for i := range t.rules.Lists {
		if section.Parent != nil && t.rules.Lists[i].Section.Match(section.key) {
			return &t.rules.Lists[i]
		}
	}
	return nil
}

// entry is a line of a list. Its number is zero if it is not known.
type entry struct {
	*Node
	text   string
	number int
	// twin is the entry on the other side with the same text, and stays says that it is in the right order.
	twin  *entry
	stays bool
}

// align pairs the entries with the same text, and picks those that can stay where they are. An entry that moves is
// missing for a moment, so it prefers to move those that deny.
func align(have, want []*entry) {
	byText, position := map[string]*entry{}, map[*entry]int{}
	for i, found := range have {
		byText[found.text], position[found] = found, i
	}
	var common []*entry
	for _, wanted := range want {
		if found := byText[wanted.text]; found != nil && found.twin == nil {
			wanted.twin, found.twin, common = found, wanted, append(common, found)
		}
	}
	// The heaviest rising run of positions; best[p] is the one found so far that ends at position p.
	type run struct {
		weight int
		entry  *entry
		before *run
	}
	best := make([]*run, len(have)+1) // a Fenwick tree of maxima
	heaviest := func(below int) *run {
		top := &run{}
		for ; below > 0; below -= below & -below {
			if best[below] != nil && best[below].weight > top.weight {
				top = best[below]
			}
		}
		return top
	}
	for _, found := range common {
		before := heaviest(position[found])
		longer := &run{before.weight + 1 + len(have)*strings.Count(found.text, "permit "), found, before}
		for at := position[found] + 1; at < len(best); at += at & -at {
			if best[at] == nil || longer.weight > best[at].weight {
				best[at] = longer
			}
		}
	}
	for step := heaviest(len(have)); step.entry != nil; step = step.before {
		step.entry.stays, step.entry.twin.stays = true, true
	}
}

// listEdit changes the entries of one list.
type listEdit struct {
	*pair
	rule       *platform.List
	have, want []*entry
	// shown is set where the device prints the numbers, so that an entry can be removed by its own.
	shown bool
	gone  map[*entry]bool
}

func (s *pair) numberedList() {
	rule := s.listOf(s.want)
	if rule == nil {
		return
	}
	entries := func(section *Node) (entries []*entry, numbered bool) {
		numbered = true
		for _, line := range section.Children {
			if line.entry != "" {
				number := atoi(groups(rule.Entry, line.key)[0])
				s.done[line], numbered = true, numbered && number > 0
				entries = append(entries, &entry{Node: line, text: line.entry, number: number})
			}
		}
		if numbered {
			slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.number, b.number) })
		}
		return entries, numbered
	}
	l := listEdit{pair: s, rule: rule, gone: map[*entry]bool{}}
	var numbered bool
	l.have, l.shown = entries(s.have)
	l.want, numbered = entries(s.want)
	align(l.have, l.want)
	numbered = numbered && l.shown && len(l.want) > 0
	step, regular := l.spacing()
	if numbered && (!l.numbersClash() || !s.exact || !regular || rule.Renumber == "") {
		l.byNumber()
		numbered = false
	} else {
		l.byOrder()
	}
	if numbered {
		l.renumber(last, l.want[0].number, step)
	}
	for _, found := range l.have {
		if s.exact && found.twin == nil {
			l.drop(found, last)
		}
	}
}

// spacing returns how far apart the wanted numbers are, and whether they all are.
func (l *listEdit) spacing() (step int, regular bool) {
	step = usualStep
	for i := 1; i < len(l.want); i++ {
		gap := l.want[i].number - l.want[i-1].number
		if i > 1 && gap != step {
			return 0, false
		}
		step = gap
	}
	return step, true
}

const usualStep = 10

// clashes returns the entries on the device that stand in the way of a wanted one at its own number.
func (l *listEdit) clashes(wanted *entry) (others []*entry) {
	at, taken := slices.BinarySearchFunc(l.have, wanted.number, func(e *entry, number int) int { return cmp.Compare(e.number, number) })
	if taken && l.have[at].text == wanted.text {
		return nil
	}
	if taken {
		others = append(others, l.have[at])
	}
	if wanted.twin != nil {
		others = append(others, wanted.twin)
	}
	return others
}

func (l *listEdit) numbersClash() bool {
	return slices.ContainsFunc(l.want, func(wanted *entry) bool { return len(l.clashes(wanted)) > 0 })
}

// byNumber gives each entry the very number that is wanted.
func (l *listEdit) byNumber() {
	for _, wanted := range l.want {
		others := l.clashes(wanted)
		for _, other := range others {
			l.drop(other, adding)
		}
		if len(others) > 0 || wanted.twin == nil {
			l.insert(wanted, wanted.number, others...)
		}
	}
}

// gap is a run of new entries and the index in the device's list that they go before.
type gap struct {
	entries []*entry
	before  int
}

func (l *listEdit) gaps() (gaps []gap) {
	position := map[*entry]int{}
	for i, found := range l.have {
		position[found] = i
	}
	var open gap
	for _, wanted := range l.want {
		if !wanted.stays {
			open.entries = append(open.entries, wanted)
			continue
		}
		if !l.exact {
			open.before = position[wanted.twin]
		}
		if len(open.entries) > 0 {
			gaps = append(gaps, open)
		}
		open = gap{before: position[wanted.twin] + 1}
	}
	if !l.exact {
		open.before = len(l.have)
	}
	if len(open.entries) > 0 {
		gaps = append(gaps, open)
	}
	return gaps
}

// byOrder puts each new entry between its neighbours, at a number that is free.
func (l *listEdit) byOrder() {
	gaps, previous := l.gaps(), 0
	for _, found := range l.have {
		found.number = cmp.Or(found.number, previous+usualStep)
		previous = found.number
	}
	below := func(g gap) int {
		if g.before == 0 {
			return 0
		}
		return l.have[g.before-1].number
	}
	inserts, fits, longest := false, true, 0
	for _, g := range gaps {
		if g.before < len(l.have) {
			inserts, fits, longest = true, fits && l.have[g.before].number-below(g) > len(g.entries), max(longest, len(g.entries))
		}
	}
	switch {
	case l.rule.Renumber != "" && inserts && (!l.shown || !fits):
		step := (longest/usualStep + 1) * usualStep
		l.renumber(adding, step, step)
		for i, found := range l.have {
			found.number = (i + 1) * step
		}
	case !fits:
		rewriteTail(l.want, func(found *entry) { l.drop(found, adding) }, func(wanted *entry) { l.insert(wanted, 0, wanted.twin) })
		return
	}
	for _, g := range gaps {
		for i, wanted := range g.entries {
			number := 0
			if g.before < len(l.have) {
				number = below(g) + (i+1)*((l.have[g.before].number-below(g))/(len(g.entries)+1))
			}
			// A device ignores an entry that its list already has.
			if wanted.twin != nil {
				l.drop(wanted.twin, adding)
			}
			l.insert(wanted, number, wanted.twin)
		}
	}
}

// rewriteTail is for a list that can only be appended to: from the first entry that is out of place, all are entered anew.
func rewriteTail(want []*entry, drop, add func(*entry)) {
	for _, wanted := range want[firstMisplaced(want):] {
		if wanted.twin != nil {
			drop(wanted.twin)
		}
		add(wanted)
	}
}

func firstMisplaced(want []*entry) int {
	if at := slices.IndexFunc(want, func(wanted *entry) bool { return !wanted.stays }); at >= 0 {
		return at
	}
	return len(want)
}

func (l *listEdit) insert(wanted *entry, number int, replaces ...*entry) {
	add := change{stage: adding, section: l.pair.want, command: wanted.text, wanted: wanted.Node, blocks: len(l.have) > 0}
	if number > 0 {
		add.command = l.rule.Number + strconv.Itoa(number) + " " + wanted.text
	}
	if len(replaces) > 0 && replaces[0] != nil {
		add.found = replaces[0].Node
	}
	l.changes = append(l.changes, add)
}

// drop removes an entry by its text unless the device showed its number: a number that was only assumed could be another's.
func (l *listEdit) drop(found *entry, when stage) {
	if l.gone[found] {
		return
	}
	name := found.text
	if l.gone[found] = true; l.shown {
		name = l.rule.Number + strconv.Itoa(found.number)
	}
	negation, _ := rewrite(l.rules.Negate, l.pair.want.key, name)
	l.changes = append(l.changes, change{stage: when, section: l.pair.want, command: negation, optional: true, found: found.Node, blocks: true})
}

func (l *listEdit) renumber(when stage, start, step int) {
	command, _ := platform.Rewrite{Match: l.rule.Section, Write: l.rule.Renumber}.Apply(l.pair.want.key)
	l.changes = append(l.changes, change{
		stage: when, section: l.pair.want.Parent, command: fmt.Sprintf("%s %d %d", command, start, step), optional: true, blocks: true,
	})
}

// orderedLines puts in order the lines that have no numbers, but are tried in the order in which they were entered.
func (s *pair) orderedLines() {
	for _, rule := range s.rules.Ordered {
		if !appliesIn(rule, s.want.key) {
			continue
		}
		have, _ := groupLines(rule, s.have)
		want, names := groupLines(rule, s.want)
		for _, name := range names {
			align(have[name], want[name])
			misplaced := slices.ContainsFunc(want[name][firstMisplaced(want[name]):], func(wanted *entry) bool { return wanted.twin != nil })
			// Where a list has a command that removes it, removing one entry may do the same.
			shrinks := s.exact && rule.Write != "" && slices.ContainsFunc(have[name], func(found *entry) bool { return found.twin == nil })
			if misplaced || shrinks {
				s.reorder(rule, have[name], want[name])
			}
		}
	}
}

func groupLines(rule platform.Rewrite, section *Node) (byName map[string][]*entry, names []string) {
	byName = map[string][]*entry{}
	for _, line := range section.Children {
		if captured := groups(rule.Match, line.key); len(captured) > 0 {
			if byName[captured[0]] == nil {
				names = append(names, captured[0])
			}
			byName[captured[0]] = append(byName[captured[0]], &entry{Node: line, text: line.key})
		}
	}
	return byName, names
}

func (s *pair) reorder(rule platform.Rewrite, have, want []*entry) {
	drop := func(found *entry) { s.remove(found.Node, adding, true) }
	enter := func(wanted *entry, command string) {
		add := change{stage: adding, section: s.want, command: command, wanted: wanted.Node}
		if s.done[wanted.Node] = true; wanted.twin != nil {
			add.found = wanted.twin.Node
		}
		if len(wanted.Children) == 0 {
			s.changes = append(s.changes, add)
		}
		s.section(&Node{key: wanted.key}, wanted.Node, s.exact, nil)
	}
	switch {
	case strings.Contains(rule.Write, "{number}"):
		list := slices.Clone(have)
		at := 0
		for _, wanted := range want {
			if wanted.stays {
				at = slices.Index(list, wanted.twin) + 1
				continue
			}
			if old := slices.Index(list, wanted.twin); old >= 0 {
				drop(wanted.twin)
				if list = slices.Delete(list, old, old+1); old < at {
					at--
				}
			}
			list, at = slices.Insert(list, at, wanted), at+1
			command, _ := rule.Apply(wanted.key)
			enter(wanted, strings.ReplaceAll(command, "{number}", strconv.Itoa(at)))
		}
	case rule.Write != "" && s.exact:
		command, _ := rule.Apply(have[0].key)
		s.changes = append(s.changes, change{stage: adding, section: s.want, command: command, optional: true, found: have[0].Node, blocks: true})
		for _, found := range have {
			s.done[found.Node] = true
		}
		for _, wanted := range want {
			enter(wanted, wanted.Text)
		}
	case rule.Write == "":
		rewriteTail(want, drop, func(wanted *entry) { enter(wanted, wanted.Text) })
	}
}
