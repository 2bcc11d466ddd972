package configtree

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// stage is when a change is made.
type stage int

const (
	// first is for what blocks a line in another section.
	first stage = iota
	// adding is for new lines, each after the removal of what it cannot stand beside.
	adding
	// last is for the other removals.
	last
)

// change is one command and its reason.
type change struct {
	stage   stage
	section *Node
	// command is empty for a difference that no command mends.
	command string
	// optional is set where a refusal does no harm, since the result is read back.
	optional bool
	// wanted is the line that the command adds, and found the one that it overwrites or, without wanted, removes.
	wanted, found *Node
	// blocks is set for what must be done before the wanted text could simply be typed in.
	blocks bool
}

// comparison collects the changes from one tree to another.
type comparison struct {
	*Tree
	changes []change
}

func (t *Tree) compare(wanted *Tree) []change {
	c := &comparison{Tree: t}
	c.section(t.Node, wanted.Node, wanted.Scope == Whole, nil)
	return c.changes
}

// pair is one section on the device and as it is wanted.
type pair struct {
	*comparison
	have, want *Node
	// exact is set where lines that are not wanted must go.
	exact bool
	// cleared holds the first words of lines that a command in the plan takes with it.
	cleared []string
	// extra are the device's lines that are not wanted, and related finds them by what ties them to a wanted one.
	extra   []*Node
	related map[string][]*Node
	// done holds the lines of both sides that have been dealt with.
	done map[*Node]bool
	// redefined holds the first words of lines that a script removes and then gives anew.
	redefined []string
}

func (c *comparison) section(have, want *Node, exact bool, cleared []string) {
	s := &pair{comparison: c, have: have, want: want, exact: exact, cleared: cleared, done: map[*Node]bool{}}
	s.numberedList()
	s.orderedLines()
	s.findExtra()
	s.findCleared()
	for _, wanted := range want.Children {
		if !s.done[wanted] {
			s.provide(wanted)
		}
	}
	for _, found := range s.extra {
		if !s.done[found] && (exact || covers(s.redefined, found)) {
			s.remove(found, last, false)
		}
	}
}

func covers(beginnings []string, line *Node) bool {
	return slices.ContainsFunc(beginnings, func(words string) bool { return startsWith(line.key, words) })
}

// identities names what a line sets or claims, once for each rule that it matches.
func identities(rules platform.Rules, section, line string) (names []string) {
	for i, rule := range rules {
		if captured := groups(rule.Match, line); captured != nil && appliesIn(rule, section) {
			names = append(names, strconv.Itoa(i)+"\n"+strings.Join(captured, "\n"))
		}
	}
	return names
}

// The ways in which a line on the device can be tied to a wanted one.
const (
	sameSetting = "setting "
	conflict    = "conflict "
	beginsWith  = "begins "
	affirms     = "affirms "
	sameStem    = "stem "
)

func (s *pair) findExtra() {
	s.related = map[string][]*Node{}
	relate := func(tie string, line *Node) { s.related[tie] = append(s.related[tie], line) }
	for _, found := range s.have.Children {
		if s.done[found] {
			continue
		}
		relate(sameStem+stem(found.key), found)
		if s.want.child(found.key) != nil {
			continue
		}
		s.extra = append(s.extra, found)
		for _, name := range s.settings(found) {
			relate(sameSetting+name, found)
		}
		for _, name := range identities(s.rules.Conflicts, s.want.key, found.key) {
			relate(conflict+name, found)
		}
		for words := range beginnings(found.key) {
			relate(beginsWith+words, found)
		}
		if found.entry != "" {
			relate(beginsWith+found.entry, found)
		}
		words, _ := s.affirmed(found.key)
		relate(affirms+words, found)
	}
}

// settings names what a line sets. Entering a block of text replaces it, and removing it first is refused while it is in use.
func (s *pair) settings(line *Node) []string {
	names := identities(s.rules.Settings, s.want.key, firstLine(line.key))
	if strings.Contains(line.key, "\n") {
		names = append(names, firstLine(line.key))
	}
	return names
}

// beginnings yields a line's first word, its first two, and so on.
func beginnings(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		line = firstLine(line)
		for i := range len(line) {
			if line[i] == ' ' && !yield(line[:i]) {
				return
			}
		}
		yield(line)
	}
}

// stem is a line without the plain numbers that it ends in.
func stem(line string) string {
	for {
		at := strings.LastIndexByte(line, ' ')
		if at < 0 || strings.Trim(line[at+1:], digits) != "" {
			return line
		}
		line = line[:at]
	}
}

// tied returns the device's lines that have one of the ties and have not been dealt with.
func (s *pair) tied(kind string, names ...string) (lines []*Node) {
	for _, name := range names {
		for _, line := range s.related[kind+name] {
			if !s.done[line] && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// findCleared works out which lines go with another, and so need no removal or must be entered again.
func (s *pair) findCleared() {
	if len(s.rules.Clears) == 0 {
		return
	}
	overwritten := map[*Node]bool{}
	for _, wanted := range s.want.Children {
		if s.have.child(wanted.key) == nil {
			s.cleared = slices.AppendSeq(slices.Clip(s.cleared), rewrites(s.rules.Clears, s.want.key, wanted.key))
			for _, found := range s.tied(sameSetting, s.settings(wanted)...) {
				overwritten[found] = true
			}
		}
	}
	clearing := map[*Node]bool{}
	for _, found := range s.extra {
		if !s.exact || overwritten[found] {
			continue
		}
		for words := range rewrites(s.rules.Clears, s.want.key, s.negation(found)) {
			s.cleared, clearing[found] = append(slices.Clip(s.cleared), words), true
			if !s.done[found] && slices.ContainsFunc(slices.Collect(s.want.All()), func(line *Node) bool { return startsWith(line.key, words) }) {
				s.remove(found, adding, true)
			}
		}
	}
	for _, found := range s.extra {
		s.done[found] = s.done[found] || s.isCleared(found) && !clearing[found] && !overwritten[found]
	}
}

// isCleared reports whether a line goes with another, be it one that sets something or one that turns it off.
func (s *pair) isCleared(line *Node) bool {
	if len(s.cleared) == 0 {
		return false
	}
	words, _ := s.affirmed(line.key)
	return covers(s.cleared, &Node{key: words})
}

// provide makes the section hold a wanted line.
func (s *pair) provide(wanted *Node) {
	if present := s.have.child(wanted.key); present != nil && !s.isCleared(present) {
		if len(present.Children)+len(wanted.Children) > 0 {
			s.section(present, wanted, s.exact || covers(s.redefined, wanted), s.cleared)
		}
		// A device made of several programs can show two values of one setting, until one is entered again.
		if s.exact && len(s.extra) > 0 {
			if rivals := s.tied(sameSetting, s.settings(wanted)...); len(rivals) > 0 && s.negation(rivals[0]) == "" {
				s.changes = append(s.changes, change{stage: adding, section: s.want, command: wanted.Text, wanted: wanted, found: s.overwrite(rivals)})
			}
		}
		return
	}
	start := len(s.changes)
	add := change{stage: adding, section: s.want, command: wanted.Text, wanted: wanted}
	// What a new section starts with is not known: an interface may come shut.
	isNew := s.have.Parent == nil && s.want.Parent != nil && !matches(s.rules.Hidden, s.want.Parent.key, s.want.key)
	hidden := !isNew && matches(s.rules.Hidden, s.want.key, wanted.key)
	if words, negated := s.affirmed(wanted.key); negated {
		if words = s.spell(s.want.key, words); s.redefines(words) {
			return
		}
		add.found = s.overwrite(s.tied(beginsWith, words))
		hidden = hidden && !s.mayHold(words)
	}
	if blocking := s.makeWay(wanted); add.found == nil {
		add.found = blocking
	}
	if len(wanted.Children) > 0 {
		inner := len(s.changes)
		s.section(&Node{key: wanted.key}, wanted, s.exact, nil)
		if len(s.changes) > inner && add.found == nil {
			return
		}
		s.changes = slices.Insert(s.changes, inner, add)
		if add.found == nil && hidden {
			s.changes = s.changes[:start]
		}
		return
	}
	if add.found != nil || !hidden {
		s.changes = append(s.changes, s.splitSet(add)...)
	}
}

// mayHold reports whether a command that removes words could mean a line that does not start with them:
// one with fewer options, or one that the device has put in an inner section.
func (s *pair) mayHold(words string) bool {
	if len(s.tied(affirms, slices.Collect(beginnings(words))...)) > 0 {
		return true
	}
	return s.want.Parent != nil && slices.ContainsFunc(slices.Collect(s.have.All()), func(line *Node) bool { return startsWith(line.key, words) })
}

// redefines reports whether a script that removes some lines goes on to give them anew.
func (s *pair) redefines(words string) bool {
	if s.exact || !slices.ContainsFunc(s.want.Children, func(line *Node) bool { return startsWith(line.key, words) }) {
		return false
	}
	s.redefined = append(s.redefined, words)
	return true
}

// makeWay removes what a new line cannot stand beside, and returns the first line that it replaces, if it surely does.
func (s *pair) makeWay(wanted *Node) *Node {
	replaced := s.overwrite(s.tied(sameSetting, s.settings(wanted)...))
	if negation := s.tied(affirms, wanted.key); replaced == nil {
		replaced = s.overwrite(negation)
	}
	for _, found := range s.tied(conflict, identities(s.rules.Conflicts, s.want.key, wanted.key)...) {
		s.remove(found, adding, true)
		if replaced == nil {
			replaced = found
		}
	}
	if replaced != nil || !s.exact || !s.rules.AddFirst || s.isSection(wanted) {
		return replaced
	}
	// The same command with more or fewer options: removed later, the old line could take the new one with it.
	for _, found := range slices.Concat(s.tied(beginsWith, wanted.key), s.tied(affirms, slices.Collect(beginnings(wanted.key))...)) {
		if !s.done[found] {
			s.remove(found, adding, false)
		}
	}
	// One line with another number is most likely a setting. If it is not, reading back finds the old line.
	if others := s.related[sameStem+stem(wanted.key)]; len(others) == 1 && s.want.child(others[0].key) == nil && !s.isSection(others[0]) &&
		(s.want.Parent != nil || strings.Contains(stem(wanted.key), " ")) && !matches(s.rules.Ranges, s.want.key, wanted.key) {
		s.overwrite(others)
	}
	return nil
}

// overwrite notes that lines need no removal, and returns the first.
func (s *pair) overwrite(lines []*Node) *Node {
	for _, line := range lines {
		s.done[line] = true
	}
	if len(lines) == 0 {
		return nil
	}
	return lines[0]
}

// maxSpans keeps a line of a set short enough for any device.
const maxSpans = 16

// splitSet turns a change to a set into commands that never leave out a member that stays.
func (s *pair) splitSet(whole change) []change {
	set := groups(s.rules.Sets, whole.wanted.key)
	if set == nil {
		return []change{whole}
	}
	var changes []change
	send := func(verb, then string, numbers []int) {
		for spans := range slices.Chunk(formatNumbers(numbers), maxSpans) {
			whole.command, verb = set[0]+verb+strings.Join(spans, ","), then
			changes = append(changes, whole)
		}
	}
	wanted := parseNumbers(set[2])
	if whole.found == nil || groups(s.rules.Sets, whole.found.key) == nil {
		send(" ", " add ", wanted)
		return changes
	}
	held := parseNumbers(groups(s.rules.Sets, whole.found.key)[2])
	send(" add ", " add ", difference(wanted, held))
	send(" remove ", " remove ", difference(held, wanted))
	return changes
}

func (t *Tree) negation(line *Node) string {
	negation, _ := rewrite(t.rules.Negate, line.Parent.key, firstLine(line.Text))
	return negation
}

func (s *pair) remove(found *Node, when stage, blocks bool) {
	s.done[found] = true
	negation := s.negation(found)
	// Some sections, such as a physical interface, can only be emptied.
	if negation == "" || s.rules.Permanent.Match(found.Text) && !s.rules.Virtual.Match(found.Text) {
		emptied := &Node{Text: found.Text, key: found.key, closer: found.closer, Parent: s.want}
		for _, line := range found.Children {
			if negation != "" && s.rules.Kept.Match(line.key) {
				emptied.add(*line)
			}
		}
		s.section(found, emptied, true, s.cleared)
	}
	if negation == "" && matches(s.rules.Hidden, s.want.key, found.key) {
		return
	}
	s.changes = append(s.changes, change{stage: when, section: s.want, command: negation, optional: true, found: found, blocks: blocks})
}
