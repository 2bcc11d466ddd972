package stateparse

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// rule is a platform.StateRule with its paths checked against the model.
type rule struct {
	platform.StateRule
	when text
	let  []text
	at   path
	set  []assignment
	then []rule
}

type assignment struct {
	path  path
	value text
}

func compileRules(sources []platform.StateRule, forLines bool, within reflect.Type, words map[string][]platform.Rewrite) ([]rule, error) {
	rules := make([]rule, len(sources))
	for i, source := range sources {
		if forLines != (len(source.Match) > 0) || forLines && source.Each != "" {
			return nil, errors.New("every rule for lines needs match, and only a rule for json takes each")
		}
		inner, err := rules[i].compile(source, within, words)
		if err == nil {
			rules[i].then, err = compileRules(source.Then, forLines, inner, words)
		}
		if err != nil {
			return nil, err
		}
	}
	return rules, nil
}

// compile returns the type that the rule is at.
func (r *rule) compile(source platform.StateRule, within reflect.Type, words map[string][]platform.Rewrite) (inner reflect.Type, err error) {
	r.StateRule = source
	if r.when, err = compileText(source.When, words); err != nil {
		return nil, err
	}
	for _, let := range source.Let {
		value, err := compileText(let.Value, words)
		if err != nil {
			return nil, err
		}
		r.let = append(r.let, value)
	}
	if r.at, inner, err = compilePath(source.At, within, words); err != nil {
		return nil, err
	}
	if !isObject(inner) {
		return nil, fmt.Errorf("at: %s is not an object", source.At)
	}
	for _, set := range source.Set {
		to, leaf, pathErr := compilePath(set.Name, inner, words)
		value, err := compileText(set.Value, words)
		if err := errors.Join(pathErr, err); err != nil {
			return nil, err
		}
		if isObject(leaf) || leaf.Kind() == reflect.Map || leaf.Kind() == reflect.Slice && isObject(leaf.Elem()) {
			return nil, fmt.Errorf("set: %s is not a plain value", set.Name)
		}
		r.set = append(r.set, assignment{to, value})
	}
	return inner, nil
}

func (r *rule) holds(s *scope) bool {
	if r.When == "" {
		return true
	}
	value := r.when.expand(s)
	return value != "" && value != "false"
}

// apply does the rule's assignments, and returns the place for its inner rules.
func (r *rule) apply(s *scope, from *place) (*place, error) {
	if r.Fail != "" {
		return nil, fmt.Errorf("%s: %.80q", r.Fail, cmp.Or(s.variables["line"], s.item.Raw))
	}
	for i, value := range r.let {
		s.variables[r.Let[i].Name] = value.expand(s)
	}
	at := r.at.walk(s, from)
	for i, set := range r.set {
		if value := strings.TrimSpace(set.value.expand(s)); value != "" {
			if err := store(set.path.field(s, at), value); err != nil {
				return nil, fmt.Errorf("the answer is not understood: %.60q cannot be the %s", value, r.Set[i].Name)
			}
		}
	}
	return at, nil
}

// matches takes the named groups of a line that the rule matches.
func (r *rule) matches(s *scope, line string) bool {
	for _, pattern := range r.Match {
		groups := pattern.FindStringSubmatch(line)
		if groups == nil {
			continue
		}
		for i, name := range pattern.SubexpNames() {
			// Alternatives may use one name twice, and only one of them has matched.
			if name != "" && (groups[i] != "" || i == pattern.SubexpIndex(name)) {
				s.variables[name] = groups[i]
			}
		}
		return r.holds(s)
	}
	return false
}

// section is a list of rules that is open to the next line.
type section struct {
	rules []rule
	at    *place
}

func parseLines(rules []rule, output string, strict bool, root *place) error {
	s, open := &scope{variables: map[string]string{}}, []section{{rules, root}}
	for line := range strings.SplitSeq(output, "\n") {
		if line = strings.TrimRight(line, " \t"); line == "" {
			continue
		}
		s.variables["line"] = strings.TrimSpace(line)
		taken := false
		for depth := len(open) - 1; depth >= 0 && !taken; depth-- {
			inner, err := open[depth].offer(s, line)
			if err != nil {
				return err
			}
			if taken = inner.at != nil; taken {
				open = append(open[:depth+1], inner)
			}
		}
		if strict && !taken {
			return notUnderstood(line)
		}
	}
	return nil
}

// offer returns the section that a line opens, which has no place if no rule takes the line.
func (c section) offer(s *scope, line string) (inner section, err error) {
	for i := range c.rules {
		r := &c.rules[i]
		if !r.matches(s, line) {
			continue
		}
		inner.rules = r.then
		if inner.at, err = r.apply(s, c.at); err != nil || !r.Continue {
			break
		}
	}
	return inner, err
}

func parseJSON(rules []rule, output string, root *place) error {
	// Some devices print a line of their own before or after the document.
	start, end := strings.IndexAny(output, "{["), strings.LastIndexAny(output, "}]")
	if start < 0 || end < start || !gjson.Valid(output[start:end+1]) {
		return notUnderstood(output)
	}
	return applyJSON(rules, &scope{variables: map[string]string{}}, gjson.Parse(output[start:end+1]), root)
}

func applyJSON(rules []rule, s *scope, item gjson.Result, at *place) (err error) {
	for i := 0; i < len(rules) && err == nil; i++ {
		r, found := &rules[i], item
		if r.Each != "" && r.Each != "." {
			found = item.Get(r.Each)
		}
		visit := func(key, member gjson.Result) bool {
			if r.Key != "" {
				s.variables[r.Key] = key.String()
			}
			err = r.applyToItem(s, member, at)
			return err == nil
		}
		switch {
		case !found.Exists() && r.Required:
			return fmt.Errorf("the answer is not understood: it has no %q", r.Each)
		case !found.Exists():
		case r.Each != "" && (found.IsArray() || r.Key != ""):
			found.ForEach(visit)
		default:
			visit(gjson.Result{}, found)
		}
	}
	return err
}

func (r *rule) applyToItem(s *scope, item gjson.Result, from *place) error {
	if s.item = item; !r.holds(s) {
		return nil
	}
	at, err := r.apply(s, from)
	if err != nil {
		return err
	}
	return applyJSON(r.then, s, item, at)
}
