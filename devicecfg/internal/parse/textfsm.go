package parse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

var machines = fileCache[*machine]{load: compileTemplate}

// table is what one template found, with lower-case field names.
type table struct {
	fields, keys []string
	records      []map[string]any
}

// parser is one run of a machine.
type parser struct {
	*machine
	table
	current []cell // by value
}

// cell is what a value holds for the next record.
type cell struct {
	text     string
	assigned bool
	items    []any
}

func parseWith(ctx context.Context, file, output string) (table, error) {
	m, err := machines.get(file)
	if err != nil {
		return table{}, err
	}
	p := parser{machine: m, table: table{records: []map[string]any{}}, current: make([]cell, len(m.values))}
	for _, v := range m.values {
		if p.fields = append(p.fields, strings.ToLower(v.name)); v.key {
			p.keys = append(p.keys, strings.ToLower(v.name))
		}
	}
	state := "Start"
	for line := range strings.Lines(lineEnds.Replace(output)) {
		if state, err = p.readLine(ctx, state, strings.TrimSuffix(line, "\n")); err != nil {
			return table{}, err
		}
		if state == "End" || state == "EOF" {
			break
		}
	}
	if _, hasEOF := m.states["EOF"]; state != "End" && !hasEOF {
		p.record()
	}
	return p.table, nil
}

// lineEnds has what Python's splitlines cuts at.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n", "\x1c", "\n", "\x1d", "\n", "\x1e", "\n",
	"\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

func (p *parser) readLine(ctx context.Context, state, line string) (nextState string, err error) {
	characters := []rune(line)
	for _, r := range p.states[state] {
		matched, err := p.capture(r, characters)
		if err != nil || ctx.Err() != nil {
			return "", fmt.Errorf("at its line %d: %w", r.line, cmp.Or(err, context.Cause(ctx)))
		}
		if !matched {
			continue
		}
		switch r.recordOp {
		case "Record":
			p.record()
		case "Clear":
			p.clear()
		case "Clearall":
			clear(p.current)
		}
		if r.lineOp == "Error" {
			return "", fmt.Errorf("the output does not have the expected form: %s on line %d of the template refuses %.200q",
				cmp.Or(r.nextStateOrMessage, "the rule"), r.line, line)
		}
		if r.lineOp != "Continue" {
			return cmp.Or(r.nextStateOrMessage, state), nil
		}
	}
	return state, nil
}

// capture assigns the values that a rule finds in a line. A group that takes no part in the match leaves its value alone.
func (p *parser) capture(r rule, line []rune) (matched bool, err error) {
	match, err := r.pattern.Find(line, 0)
	if match == nil {
		return false, err
	}
	for group, at := range r.values {
		if at < 0 {
			continue
		}
		if text, took := match.Group(group); took {
			if err := p.assign(at, text); err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

func (p *parser) assign(at int, text string) error {
	v, c := p.values[at], &p.current[at]
	c.text, c.assigned = text, true
	if v.fillup && text != "" {
		for _, record := range slices.Backward(p.records) {
			if items, isList := record[p.fields[at]].([]any); len(items) > 0 || !isList && record[p.fields[at]] != "" {
				break
			}
			record[p.fields[at]] = text
		}
	}
	if !v.list {
		return nil
	}
	item, err := v.item(text)
	c.items = append(c.items, item)
	return err
}

func (v value) item(text string) (any, error) {
	if v.fields == nil {
		return text, nil
	}
	match, err := v.fields.Find([]rune(text), 0)
	if match == nil {
		return text, err
	}
	fields := map[string]string{}
	for group, name := range v.fields.Names {
		if name != "" {
			fields[name], _ = match.Group(group)
		}
	}
	return fields, nil
}

func (p *parser) record() {
	record, empty := make(map[string]any, len(p.values)), true
	for at, v := range p.values {
		c := p.current[at]
		if v.required && (v.list && len(c.items) == 0 || !v.list && c.text == "") {
			p.clear()
			return
		}
		if record[p.fields[at]] = c.text; v.list {
			record[p.fields[at]] = append([]any{}, c.items...)
		}
		empty = empty && !c.assigned
	}
	if !empty {
		p.records = append(p.records, record)
		p.clear()
	}
}

func (p *parser) clear() {
	for at, v := range p.values {
		if !v.filldown {
			p.current[at] = cell{}
		}
	}
}

// extend adds the fields that only other has, from its first record with the same keys or, without keys, the same position.
func (t *table) extend(other table) {
	if len(t.keys) == 0 {
		t.keys = other.keys
	}
	identity := func(position int, record map[string]any) string {
		if len(t.keys) == 0 {
			return fmt.Sprint(position)
		}
		var parts []any
		for _, key := range t.keys {
			parts = append(parts, record[key])
		}
		return fmt.Sprintf("%q", parts)
	}
	partners := map[string]map[string]any{}
	for position, record := range slices.Backward(other.records) {
		partners[identity(position, record)] = record
	}
	added := slices.DeleteFunc(other.fields, func(field string) bool { return slices.Contains(t.fields, field) })
	t.fields = append(t.fields, added...)
	for position, record := range t.records {
		partner, found := partners[identity(position, record)]
		for _, field := range added {
			if record[field] = ""; found {
				record[field] = partner[field]
			}
		}
	}
}
