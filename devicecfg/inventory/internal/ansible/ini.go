package ansible

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/listing"
	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/python"
	"github.com/gns3kit/gns3kit/templates/values"
)

var syntax = sync.OnceValue(func() (p struct{ section, child, ini, yaml, port, span *regexp.Regexp }) {
	p.section = regexp.MustCompile(`^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?$`)
	p.child = regexp.MustCompile(`^([^:\]\s]+)\s*(?:#.*)?$`)
	p.ini = regexp.MustCompile(`(?m)^[ \t]*\[[\w.-]+(:\w+)?\][ \t]*(#.*)?$|^[^\s#,;]+[ \t]+(\w+=\S*[ \t]+)*ansible_\w+=`)
	p.yaml = regexp.MustCompile(`^(---|%YAML|\{|- |[^=#]*?:(\s|$))`)
	p.port = regexp.MustCompile(`^(?:\[(.+:.+:.+|.*::.*)\]|((?:[^:\[\]]|\[[^\]]*\])+)):(\d{1,5})$`)
	p.span = regexp.MustCompile(`\[(\d*|[a-zA-Z]):(\d+|[a-zA-Z])(?::([1-9]\d{0,8}))?\]`)
	return p
})

// IsINI reports whether text has a [group] line, or a host with an ansible_ variable.
func IsINI(text string) bool { return !IsYAML(text) && syntax().ini.MatchString(text) }

// IsYAML reports whether the first line that is no comment reads as YAML or JSON.
func IsYAML(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); !isComment(line) {
			return syntax().yaml.MatchString(line)
		}
	}
	return false
}

func isComment(line string) bool { return line == "" || line[0] == '#' || line[0] == ';' }

// iniReader's errors quote no value, since any may be a password.
type iniReader struct {
	*reader
	path    string
	secret  bool
	line    int
	group   *group
	section string
	// undeclared holds the line that first named each group that has no section of its own yet.
	undeclared map[*group]int
}

func (r *reader) readINI(path, text string, secret bool) error {
	ini := iniReader{reader: r, path: path, secret: secret, group: r.group(ungrouped), undeclared: map[*group]int{}}
	for line := range strings.Lines(text) {
		ini.line++
		if line = strings.TrimSpace(line); isComment(line) {
			continue
		}
		if err := ini.readLine(line); err != nil {
			return fmt.Errorf("line %d: %w", ini.line, err)
		}
	}
	for _, g := range r.ordered {
		if line, found := ini.undeclared[g]; found {
			return fmt.Errorf("line %d: there is no group %q; add a [%[2]s] section, or mend the name", line, g.name)
		}
	}
	return nil
}

func (r *iniReader) mention(name string) *group {
	if r.groups[name] == nil {
		r.undeclared[r.reader.group(name)] = r.line
	}
	return r.groups[name]
}

func (r *iniReader) readLine(line string) error {
	if match := syntax().section.FindStringSubmatch(line); match != nil {
		r.group, r.section = r.mention(match[1]), match[2]
		switch r.section {
		case "", "hosts", "children":
			delete(r.undeclared, r.group)
		case "vars":
		default:
			return fmt.Errorf("a section is [%s], [%[1]s:vars] or [%[1]s:children], not :%s", match[1], match[2])
		}
		return nil
	}
	switch {
	case line[0] == '[' && line[len(line)-1] == ']':
		return errors.New("a group's name cannot hold spaces")
	case r.section == "vars":
		name, value, found := strings.Cut(line, "=")
		if !found {
			return fmt.Errorf("a line under [%s:vars] must be name=value", r.group.name)
		}
		return r.group.set(strings.TrimSpace(name), r.value(strings.TrimSpace(name), strings.TrimSpace(value)))
	case r.section == "children":
		match := syntax().child.FindStringSubmatch(line)
		if match == nil {
			return fmt.Errorf("a line under [%s:children] must be one group's name", r.group.name)
		}
		r.group.adopt(r.mention(match[1]))
		return nil
	}
	return r.readHost(line)
}

func (r *iniReader) readHost(line string) error {
	words, err := python.Split(line)
	if err != nil || len(words) == 0 {
		return err
	}
	var vars values.Map
	for i, word := range words[1:] {
		name, value, found := strings.Cut(word, "=")
		if !found {
			return fmt.Errorf("word %d is not name=value; an INI inventory has one host on a line, and quotes around a value with spaces", i+2)
		}
		vars.Set(name, r.value(name, value))
	}
	return r.addHosts(r.group, words[0], r.line, vars)
}

func (r *iniReader) value(name, text string) any {
	value := python.Literal(text)
	if r.section == "vars" && value == text && strings.Contains(text, " #") {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s: line %d: as in Ansible, the # and what follows are part of the value of %s", r.path, r.line, name))
	}
	if r.secret {
		r.keepSecret(value)
	}
	return value
}

// expand returns the hosts and the port of a pattern such as sw[01:10:2]-[a:b]:2222.
func expand(pattern string) (names []string, port int, err error) {
	if match := syntax().port.FindStringSubmatch(pattern); match != nil {
		pattern = match[1] + match[2]
		port, _ = strconv.Atoi(match[3])
	}
	names = []string{""}
	for at := syntax().span.FindStringSubmatchIndex(pattern); at != nil; at = syntax().span.FindStringSubmatchIndex(pattern) {
		match := syntax().span.FindStringSubmatch(pattern)
		parts, err := span(match[1], match[2], match[3], listing.MaxHosts/len(names))
		if err != nil {
			return nil, 0, err
		}
		var longer []string
		for _, name := range names {
			for _, part := range parts {
				longer = append(longer, name+pattern[:at[0]]+part)
			}
		}
		names, pattern = longer, pattern[at[1]:]
	}
	for i := range names {
		if names[i] += pattern; names[i] == "" || strings.HasSuffix(pattern, ":") && !strings.HasSuffix(pattern, "::") || strings.Contains(names[i], "[") {
			return nil, 0, errors.New("a host is a name or an address, with ranges such as [01:10] or [a:f], and then perhaps :PORT")
		}
	}
	return names, port, nil
}

func span(begin, end, stride string, limit int) ([]string, error) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	width := 0
	if len(begin) > 1 && begin[0] == '0' {
		width = len(begin)
	}
	step, _ := strconv.Atoi(stride)
	first, firstErr := strconv.Atoi("0" + begin)
	last, lastErr := strconv.Atoi(end)
	spell := func(n int) string { return fmt.Sprintf("%0*d", width, n) }
	if firstErr != nil && lastErr != nil {
		first, last = strings.Index(letters, begin), strings.Index(letters, end)
		spell = func(n int) string { return letters[n : n+1] }
	}
	switch step = max(step, 1); {
	case (firstErr == nil) != (lastErr == nil) || first < 0 || first > last:
		return nil, fmt.Errorf("the range [%s:%s] must run upwards, in numbers or in letters", begin, end)
	case width > 0 && width != len(end):
		return nil, fmt.Errorf("the range [%s:%s] must have as many digits at both ends", begin, end)
	case (last-first)/step >= limit:
		return nil, listing.ErrTooManyHosts
	}
	var parts []string
	for n := range (last-first)/step + 1 {
		parts = append(parts, spell(first+n*step))
	}
	return parts, nil
}
