package labfile

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// expandRanges returns the names that leaf[1-8], r[01-12] or pod[1-2]sw[1,3] stand for.
// Text without a range of numbers stands for itself.
func expandRanges(text string) ([]string, error) {
	before, rest, _ := strings.Cut(text, "[")
	inside, after, closed := strings.Cut(rest, "]")
	if !closed || inside == "" || strings.Trim(inside, "0123456789-, ") != "" {
		return []string{text}, nil
	}
	if len(text) > 4*MaxNameLength {
		return nil, fmt.Errorf("the name %.20q... is longer than the limit of %d characters", text, MaxNameLength)
	}
	numbers, err := expandNumbers(inside, MaxNodes)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", text, err)
	}
	tails, err := expandRanges(after)
	if err != nil {
		return nil, err
	}
	if len(numbers)*len(tails) > MaxNodes {
		return nil, fmt.Errorf("%q stands for more than the limit of %d nodes; split the lab", text, MaxNodes)
	}
	var names []string
	for _, number := range numbers {
		for _, tail := range tails {
			names = append(names, before+number+tail)
		}
	}
	return names, nil
}

// expandNumbers reads "1-4,7". A leading zero sets the width.
func expandNumbers(text string, limit int) ([]string, error) {
	var numbers []string
	for span := range strings.SplitSeq(strings.ReplaceAll(text, " ", ""), ",") {
		from, to, isSpan := strings.Cut(span, "-")
		if !isSpan {
			to = from
		}
		first, errFirst := strconv.ParseUint(from, 10, 31)
		last, errLast := strconv.ParseUint(to, 10, 31)
		switch {
		case errFirst != nil || errLast != nil || first > last:
			return nil, fmt.Errorf("%q is not a number or a rising range such as 1-8", span)
		case int(last-first) >= limit-len(numbers):
			return nil, fmt.Errorf("the range has more than the limit of %d numbers", limit)
		}
		for number := first; number <= last; number++ {
			numbers = append(numbers, fmt.Sprintf("%0*d", len(from), number))
		}
	}
	return numbers, nil
}

func isPattern(text string) bool { return strings.ContainsAny(text, "*?[") }

// matching returns the nodes that a name, a range or a pattern such as "leaf*" selects, in the order of the topology.
// A range may name more nodes than there are.
func (d *decoder) matching(line int, pattern string) []string {
	if !isPattern(pattern) {
		d.checkNode(line, pattern)
		return []string{pattern}
	}
	if names, seen := d.matched[pattern]; seen {
		return slices.Clone(names)
	}
	globs, err := expandRanges(pattern)
	if err != nil {
		d.Add(line, "%v", err)
		return nil
	}
	if _, isNode := d.nodes[globs[0]]; len(globs) == 1 && !isNode { // then [12] is a class of characters, 1 or 2
		globs = []string{pattern}
	}
	exact := map[string]bool{}
	globs = slices.DeleteFunc(globs, func(glob string) bool { exact[glob] = true; return !isPattern(glob) })
	var names []string
	for _, name := range d.order {
		if exact[name] || slices.ContainsFunc(globs, func(glob string) bool { matched, _ := path.Match(glob, name); return matched }) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		d.Add(line, "no node of the topology matches %q", pattern)
	}
	d.matched[pattern] = names
	return slices.Clone(names)
}
