package parse

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/templates"
)

// machine is a compiled TextFSM template.
type machine struct {
	values []value
	states map[string][]rule
}

type value struct {
	name, expression                      string
	required, filldown, fillup, list, key bool
	// fields is set for a List whose expression has named groups, and whose items are therefore records.
	fields *templates.Regexp
}

type rule struct {
	line    int
	pattern *templates.Regexp
	// values has the index of each group's value, or -1.
	values             []int
	lineOp, recordOp   string
	nextStateOrMessage string
}

var (
	stateName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w+$`) })
	ruleParts = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.*)\s->(.*)$`) })
	action    = sync.OnceValue(func() *regexp.Regexp {
		const record = `(Clear|Clearall|Record|NoRecord)`
		return regexp.MustCompile(`^(?:\s+(?:(Continue|Next|Error)(?:\.` + record + `)?|` + record + `))?(?:\s+(\w+|".*"))?$`)
	})
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(?:\$|\{\w+\}|[a-zA-Z_]\w*)`) })
)

func compileTemplate(text string) (*machine, error) {
	m := &machine{states: map[string][]rule{}}
	state, inValues := "", true
	for i, line := range strings.Split(text, "\n") {
		var err error
		switch trimmed := strings.TrimSpace(line); {
		case strings.HasPrefix(trimmed, "#"):
		case trimmed == "":
			state, inValues = "", inValues && len(m.values) == 0
		case inValues && strings.HasPrefix(line, "Value "):
			err = m.addValue(trimmed)
		case state != "":
			err = m.addRule(state, trimmed, i+1)
		default:
			state, inValues, err = trimmed, false, m.addState(trimmed)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return m, m.checkStates()
}

func (m *machine) valueNamed(name string) int {
	return slices.IndexFunc(m.values, func(v value) bool { return v.name == name })
}

func (m *machine) addValue(line string) error {
	var v value
	words := strings.SplitN(line, " ", 3)
	if len(words) == 3 && !strings.HasPrefix(words[2], "(") {
		options := map[string]*bool{"Required": &v.required, "Filldown": &v.filldown, "Fillup": &v.fillup, "List": &v.list, "Key": &v.key}
		for option := range strings.SplitSeq(words[1], ",") {
			if options[option] == nil {
				return fmt.Errorf("%.40q is not Required, Filldown, Fillup, List or Key", option)
			}
			*options[option] = true
		}
		words = strings.SplitN(line, " ", 4)[1:]
	}
	if len(words) < 3 || !strings.HasPrefix(words[2], "(") || !strings.HasSuffix(words[2], ")") {
		return errors.New("write Value OPTIONS NAME (EXPRESSION)")
	}
	if v.name, v.expression = words[1], words[2]; m.valueNamed(v.name) >= 0 {
		return fmt.Errorf("the value %s is declared twice", v.name)
	}
	var err error
	if v.list && strings.Contains(v.expression, "(?P<") {
		v.fields, err = compileAtStart(v.expression)
	}
	m.values = append(m.values, v)
	return err
}

func compileAtStart(expression string) (*templates.Regexp, error) {
	return templates.CompileRegexp(`\A(?:`+expression+`)`, maxMatchTime)
}

func (m *machine) addState(name string) error {
	if _, repeated := m.states[name]; repeated || !stateName().MatchString(name) {
		return fmt.Errorf("%.60q is not the name of a new state", name)
	}
	m.states[name] = nil
	return nil
}

func (m *machine) addRule(state, line string, number int) (err error) {
	if !strings.HasPrefix(line, "^") || state == "End" || state == "EOF" {
		return errors.New("a rule starts with ^, and the states End and EOF have none")
	}
	r := rule{line: number}
	if parts := ruleParts().FindStringSubmatch(line); parts != nil {
		words := action().FindStringSubmatch(parts[2])
		if words == nil || words[1] == "Continue" && words[4] != "" {
			return fmt.Errorf("%.60q is not an action", strings.TrimSpace(parts[2]))
		}
		line, r.lineOp, r.recordOp, r.nextStateOrMessage = parts[1], words[1], words[2]+words[3], words[4]
	}
	expression := placeholder().ReplaceAllStringFunc(line, func(name string) string {
		if name == "$$" {
			return "$"
		}
		at := m.valueNamed(strings.Trim(name, "${}"))
		if at < 0 {
			err = fmt.Errorf("%s is not a declared value", name)
			return ""
		}
		return "(?P<" + m.values[at].name + ">" + m.values[at].expression[1:]
	})
	if err != nil {
		return err
	}
	if r.pattern, err = compileAtStart(expression); err != nil {
		return err
	}
	for _, name := range r.pattern.Names {
		r.values = append(r.values, m.valueNamed(name))
	}
	m.states[state] = append(m.states[state], r)
	return nil
}

func (m *machine) checkStates() error {
	if _, found := m.states["Start"]; !found {
		return errors.New("it has no Start state")
	}
	for _, rules := range m.states {
		for _, r := range rules {
			next := r.nextStateOrMessage
			if _, found := m.states[next]; !found && r.lineOp != "Error" && next != "" && next != "End" && next != "EOF" {
				return fmt.Errorf("line %d: there is no state %s", r.line, next)
			}
		}
	}
	return nil
}
