package jinja

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/templates/values"
)

// Verbatim starts a variable's text whose rest is not evaluated.
const Verbatim = "{# verbatim #}"

// hostVars names Ansible's mapping of every host to its variables.
const hostVars = "hostvars"

// variables are one device's. As in Ansible, the tags in a variable's texts are evaluated when the variable is first read.
type variables struct {
	*run
	given    values.Map
	shared   *variables // for a host of hostvars, the variables that hold hostvars
	resolved map[string]any
	copies   map[any]any // by the identity of the original, or by the name of a variable
}

func (v *variables) get(name string) (value any, found bool) {
	value, found = v.given.Get(name)
	if fields, ok := value.(values.Map); ok && name == hostVars {
		return v.hostVars(fields), true
	}
	if !found && v.shared != nil && (name == hostVars || name == "groups") {
		return v.shared.get(name)
	}
	if !found && v.Ansible && name == "ansible_managed" {
		return "Ansible managed", true
	}
	if v.isPlain(value) {
		return value, found
	}
	if known, found := v.resolved[name]; found {
		return known, true
	}
	if v.resolved == nil {
		v.resolved = map[string]any{}
	}
	// Until it is done, a variable sees only its own plain parts.
	v.resolved[name] = v.replaceTags(name, value, func(string) any {
		return &undefined{broken: true, why: func() failure { return fail("%q refers to itself", name) }}
	})
	defer func() {
		if caught := recover(); caught != nil {
			delete(v.resolved, name)
			panic(caught)
		}
	}()
	v.resolved[name] = v.replaceTags(name, value, func(text string) any { return v.evaluate(name, text) })
	return v.resolved[name], true
}

func (v *variables) field(name string) any {
	if value, found := v.get(name); found {
		return value
	}
	return field(v.given, name)
}

func (v *variables) all() values.Map {
	v.allocate(v.given.Len() * objectBytes)
	var fields values.Map
	for _, name := range v.given.Names() {
		if value, _ := v.get(name); name != hostVars {
			fields.Set(name, value)
		}
	}
	return fields
}

func (v *variables) hostVars(given values.Map) values.Map {
	hosts, found := v.hosts[given]
	if !found {
		for name, value := range given.All() {
			if fields, ok := value.(values.Map); ok {
				value = &dict{pending: &variables{run: v.run, given: fields, shared: v}}
			}
			hosts.Set(name, value)
		}
		v.hosts[given] = hosts
	}
	return hosts
}

// ownCopy returns the device's changeable copy of a list or mapping. What is one object in the variables stays one.
// An empty one has no identity, so a variable's name stands in for it.
func (v *variables) ownCopy(value, name any) any {
	key := cmp.Or(identityOf(value), name)
	if known, found := v.copies[key]; found {
		return known
	}
	switch original := value.(type) {
	case []any:
		value = v.listOf(v.iterate(original).each(func(item any) any { return v.ownCopy(item, nil) }))
	case values.Map:
		if original.Name() != "" {
			return value
		}
		made := v.newDict()
		v.allocate(original.Len() * objectBytes)
		for key, item := range original.All() {
			made.fields.Set(key, v.ownCopy(item, nil))
		}
		value = made
	default:
		return value
	}
	if v.copies == nil {
		v.copies = map[any]any{}
	}
	if key != nil {
		v.copies[key] = value
	}
	return value
}

// holdsTag asks for both ends of a tag, so that a password with a brace or two in it stays as it is.
func (r *run) holdsTag(text string) bool {
	between := func(opening, closing string) bool {
		_, rest, _ := strings.Cut(text, opening)
		return strings.Contains(rest, closing)
	}
	return strings.Contains(text, "{") &&
		(between("{{", "}}") || between("{%", "%}") || r.Ansible && between("{#", "#}") || strings.HasPrefix(text, Verbatim))
}

// identityOf returns what is equal for two references to the same list or mapping, or nil for any other value.
func identityOf(value any) any {
	type listIdentity struct {
		first  *any
		length int
	}
	if items, ok := value.([]any); ok && len(items) > 0 {
		return listIdentity{&items[0], len(items)}
	}
	if fields, ok := value.(values.Map); ok && fields.Len() > 0 {
		return fields
	}
	return nil
}

// isPlain reports a value that a template can use as it is. What devices share is searched once.
func (r *run) isPlain(value any) bool {
	if text, ok := value.(string); ok {
		return !r.holdsTag(text)
	}
	identity := identityOf(value)
	if identity == nil {
		return !isA[values.Blank](value)
	}
	plain, known := r.plain[identity]
	if !known {
		items, _ := value.([]any)
		plain = !slices.ContainsFunc(items, func(item any) bool { return !r.isPlain(item) })
		fields, _ := value.(values.Map)
		for _, item := range fields.All() {
			plain = plain && r.isPlain(item)
		}
		r.plain[identity] = plain
	}
	return plain
}

// replaceTags copies a variable with its texts that hold tags replaced.
func (r *run) replaceTags(name string, value any, replace func(text string) any) any {
	if r.isPlain(value) {
		return value
	}
	switch value := value.(type) {
	case string:
		if text, found := strings.CutPrefix(value, Verbatim); found {
			return text
		}
		return replace(value)
	case []any:
		r.allocate(len(value) * itemBytes)
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = r.replaceTags(name, item, replace)
		}
		return items
	case values.Map:
		r.allocate(value.Len() * objectBytes)
		var fields values.Map
		for key, item := range value.All() {
			fields.Set(key, r.replaceTags(name, item, replace))
		}
		if value.Name() != "" {
			return fields.Named(value.Name())
		}
		return fields
	}
	return &undefined{blank: true, why: func() failure { return fail(`%q is an empty cell; fill it in, or use |default("")`, name) }}
}

// Value returns a variable with its tags evaluated, or nil if there is none.
func (r *run) Value(vars values.Map, name string) (value any, err error) {
	defer r.catch(&err)
	if value, _ = vars.Get(name); r.isPlain(value) || value == (values.Blank{}) {
		return value, nil
	}
	r.nextDevice(vars)
	value, _ = r.device.get(name)
	return r.frozen(value), nil
}

// Evaluated returns the variables with tags that the last rendering read, as they were evaluated.
func (r *run) Evaluated() (evaluated values.Map) {
	if r.device != nil {
		for _, name := range slices.Sorted(maps.Keys(r.device.resolved)) {
			evaluated.Set(name, r.device.resolved[name])
		}
	}
	return evaluated
}

// Unresolved is a variable whose tags could not be evaluated.
type Unresolved struct {
	Value any
	Err   error
}

// Values returns vars with all tags evaluated, but for those that fail and those in hostvars, which stay as they are.
func (r *run) Values(vars values.Map) (resolved values.Map, unresolved []Unresolved) {
	resolved = vars
	for key, given := range vars.All() {
		if r.isPlain(given) {
			continue
		}
		name := fmt.Sprint(key)
		value, err := any(nil), errors.New("the tags in hostvars are evaluated only in a Jinja2 template")
		if name != hostVars {
			value, err = r.Value(vars, name)
		}
		if err != nil {
			value, unresolved = given, append(unresolved, Unresolved{given, err})
		}
		if resolved == vars {
			resolved = vars.Merge()
		}
		resolved.Set(key, value)
	}
	return resolved, unresolved
}
