package configtree

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// secretLine matches lines that a device prints back with their secret encoded.
var secretLine = regexp.MustCompile(`(?i)(\b|-)(secret|passw(or)?d|key(-string)?|md5|cipher|simple|auth-pwd|psksecret) \S`)

// Lookup finds the last line of a script in a configuration. The same line in another section does not count.
func Lookup(p *platform.Platform, config string, script []string) console.Presence {
	last := script[len(script)-1]
	if strings.Contains("\n"+config+"\n", "\n"+last+"\n") {
		return console.Present
	}
	device := Parse(p, config)
	var lines, repeats []*Node
	for line := range device.Read(strings.Join(script, "\n"), Part).All() {
		if line.source == len(script) && len(line.Children) == 0 {
			lines = append(lines, line)
		} else if line.Text == last {
			repeats = append(repeats, line)
		}
	}
	if len(lines) == 0 {
		lines = repeats
	}
	entered, presence := device.lastEntered(script[:len(script)-1]), console.Untold
	for _, line := range lines {
		if presence = device.presence(line, device.counterpart(line.Parent), entered, device.Node); presence != console.Present {
			break
		}
	}
	return presence
}

func (t *Tree) presence(line *Node, sections ...*Node) console.Presence {
	words, negated := t.affirmed(line.key)
	remains := false
	for _, section := range slices.DeleteFunc(sections, func(section *Node) bool { return section == nil }) {
		for _, held := range section.Children {
			if held.key == line.key || held.Text == line.Text || held.entry != "" && held.entry == line.key {
				return console.Present
			}
			remains = remains || negated && startsWith(held.key, words)
		}
	}
	switch {
	case negated && !remains:
		return console.Removed
	case !negated && (secretLine.MatchString(line.key) || matches(t.rules.Hidden, line.Parent.key, line.key)):
		return console.Untold
	}
	return console.Absent
}

// lastEntered returns the section that a script ends in, judging by the device's sections rather than the platform's rules,
// which know only the usual ones.
func (t *Tree) lastEntered(script []string) *Node {
	sections := map[string]*Node{}
	for line := range t.All() {
		if len(line.Children) > 0 && (line.Parent == t.Node || slices.Contains(script, line.Parent.Text)) {
			sections[line.Text] = line
		}
	}
	// A later line that starts alike may have opened another section, under a spelling that was not recognised.
	var later []string
	for _, line := range slices.Backward(script) {
		word, _, _ := strings.Cut(strings.ToLower(line), " ")
		if section := sections[line]; section != nil && !slices.ContainsFunc(later, func(other string) bool { return strings.HasPrefix(word, other) }) {
			return section
		} else if section != nil {
			break
		}
		later = append(later, word)
	}
	return nil
}
