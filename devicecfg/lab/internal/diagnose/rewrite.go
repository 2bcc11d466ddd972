package diagnose

import (
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/internal/configtree"
)

// rewritten returns the part of a node's configuration that has a word in it, with another word in its place:
// each line that has it, under its sections and with all that is inside it. within, if given, is the line
// that opens the only section to look in. There is no step if it would repeat a secret.
func (d *device) rewritten(within, old, replacement string) step {
	if d.reader == nil {
		return step{device: d}
	}
	var lines []string
	for _, section := range configtree.Parse(d.platform, d.Config).Children {
		if within == "" || section.Text == within || strings.HasPrefix(section.Text, within+" ") {
			lines = append(lines, d.rewriteLine(section, old, replacement, false)...)
		}
	}
	if slices.ContainsFunc(lines, d.reader.Secret) {
		return step{device: d}
	}
	return step{d, lines}
}

func (d *device) rewriteLine(line *configtree.Node, old, replacement string, whole bool) []string {
	words := strings.Fields(line.Text)
	if at := slices.Index(words, old); at >= 0 && !whole {
		words[at], whole = replacement, true
	}
	var inside []string
	for _, child := range line.Children {
		inside = append(inside, d.rewriteLine(child, old, replacement, whole)...)
	}
	if !whole && len(inside) == 0 {
		return nil
	}
	if exit := d.platform.Running.Exit; len(line.Children) > 0 && exit != "" {
		inside = append(inside, exit)
	}
	return append([]string{strings.Join(words, " ")}, inside...)
}
