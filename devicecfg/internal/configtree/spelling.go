package configtree

import (
	"maps"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// expand collapses a line's spaces, writes its IPv6 addresses one way and its abbreviations in full.
func (r *reader) expand(text string) string {
	if strings.Contains(text, "\n") {
		return strings.ReplaceAll(text, "\x03", "^C")
	}
	words := strings.Fields(text)
	for i, word := range words {
		if host, length, _ := strings.Cut(word, "/"); strings.Count(host, ":") > 1 {
			if address, err := netip.ParseAddr(host); err == nil {
				words[i] = strings.TrimSuffix(address.String()+"/"+length, "/")
			}
		}
	}
	if r.device != nil && !r.printed[text] && len(words) > 0 {
		_, negated := r.affirmed(strings.Join(words, " "))
		if negated {
			expandCommand(r.rules.Abbreviations.Commands, words[1:])
		} else {
			expandCommand(r.rules.Abbreviations.Commands, words)
		}
		words = r.expandInterfaces(words)
	}
	return strings.Join(words, " ")
}

// expandCommand completes each leading word that only one of the commands can continue with.
func expandCommand(commands, words []string) {
	for i, word := range words {
		next := map[string][]string{}
		for _, command := range commands {
			if first, rest, _ := strings.Cut(command, " "); first == "*" || strings.HasPrefix(first, strings.ToLower(word)) {
				next[first] = append(next[first], rest)
			}
		}
		full := strings.ToLower(word)
		if next[full] == nil {
			if len(next) != 1 {
				return
			}
			full = slices.Collect(maps.Keys(next))[0]
		}
		if commands = next[full]; full != "*" {
			words[i] = full
		}
	}
}

// expandInterfaces turns "gi0/1" and "gi 0/1" into the interface's full name.
func (r *reader) expandInterfaces(words []string) []string {
	rules := r.rules.Abbreviations
	for i := 1; i < len(words); i++ {
		if !slices.Contains(rules.Before, words[i-1]) {
			continue
		}
		name, length := words[i], 1
		if !strings.ContainsAny(name, digits) && i+1 < len(words) && strings.IndexAny(words[i+1], digits) == 0 {
			name, length = name+words[i+1], 2
		}
		at := strings.IndexAny(name, digits)
		for _, full := range rules.Interfaces {
			if at > 0 && strings.HasPrefix(strings.ToLower(full), strings.ToLower(name[:at])) {
				words = slices.Replace(words, i, i+length, full+name[at:])
				break
			}
		}
	}
	return words
}

const digits = "0123456789"

func (t *Tree) spell(section, line string) string {
	for _, rule := range t.rules.Spellings {
		if !appliesIn(rule, section) {
			continue
		}
		if spelt, found := rule.Apply(line); found {
			words := strings.Split(spelt, " ")
			for i, word := range words {
				if address, mask, _ := strings.Cut(word, "/"); strings.Contains(mask, ".") && maskLength(mask) >= 0 {
					words[i] = address + "/" + strconv.Itoa(maskLength(mask))
				}
			}
			line = strings.Join(words, " ")
		}
	}
	return line
}

// maskLength returns the length of a dotted netmask, or -1.
func maskLength(mask string) int {
	if ones, bits := net.IPMask(net.ParseIP(mask).To4()).Size(); bits != 0 {
		return ones
	}
	return -1
}

// members returns a line for each number in a range, or else the line itself.
func (t *Tree) members(section string, line Node) []Node {
	for _, rule := range t.rules.Ranges {
		captured := groups(rule.Match, line.key)
		if len(captured) == 0 || !appliesIn(rule, section) {
			continue
		}
		stem, _ := rule.Apply(line.key)
		var members []Node
		for _, number := range parseNumbers(captured[len(captured)-1]) {
			line.Text = stem + strconv.Itoa(number)
			line.key = line.Text
			members = append(members, line)
		}
		if members != nil {
			return members
		}
	}
	return []Node{line}
}

// mergeSet returns a set's line after a command for it, or "" where that leaves everything allowed.
func (r *reader) mergeSet(section *Node, command, verb, list string) string {
	before, found := section.Value(command)
	if !found && r.Scope != Whole {
		before, found = r.device.counterpart(section).Value(command)
	}
	numbers := parseNumbers(list)
	switch {
	case verb == "add" && !found && r.Scope != Whole:
		return ""
	case verb == "add":
		numbers = append(numbers, parseNumbers(before)...)
	case verb == "remove" && !found:
		numbers = difference(parseNumbers(allVLANs), numbers)
	case verb == "remove":
		numbers = difference(parseNumbers(before), numbers)
	}
	section.remove(func(earlier *Node) bool { return startsWith(earlier.key, command) })
	if len(numbers) == 0 {
		return command + " none"
	}
	return command + " " + strings.Join(formatNumbers(numbers), ",")
}

const (
	allVLANs = "1-4094"
	// maxNumber bounds what a range can expand to.
	maxNumber = 4096
)

// parseNumbers reads "1,5-7" and "1 5 to 7" into a sorted set. Anything else is no numbers.
func parseNumbers(list string) []int {
	var seen [maxNumber + 1]bool
	list = strings.NewReplacer(" to ", "-", " - ", "-", " -", "-", "- ", "-", ",", " ").Replace(list)
	for span := range strings.FieldsSeq(list) {
		from, to, isSpan := strings.Cut(span, "-")
		if !isSpan {
			to = from
		}
		first, err := strconv.Atoi(from)
		if err != nil || first < 0 || atoi(to) < first || atoi(to) > maxNumber {
			return nil
		}
		for number := first; number <= atoi(to); number++ {
			seen[number] = true
		}
	}
	var numbers []int
	for number, is := range &seen {
		if is {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// formatNumbers returns the numbers as ascending spans.
func formatNumbers(numbers []int) (spans []string) {
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	for len(numbers) > 0 {
		last := 0
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		span := strconv.Itoa(numbers[0])
		if last > 0 {
			span += "-" + strconv.Itoa(numbers[last])
		}
		spans, numbers = append(spans, span), numbers[last+1:]
	}
	return spans
}

// difference returns the numbers of a that the sorted b lacks.
func difference(a, b []int) []int {
	return slices.DeleteFunc(slices.Clone(a), func(number int) bool {
		_, found := slices.BinarySearch(b, number)
		return found
	})
}
