package jinja

import (
	"slices"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// scope holds the names that one block has set.
type scope struct {
	*run
	parent   *scope
	bindings []binding
	vars     *variables // nil in a file that was imported without context
	page     *page
	template *Template // whose code runs here
}

type binding struct {
	name  string
	value any
}

func (s *scope) inner() *scope {
	return &scope{run: s.run, parent: s, vars: s.vars, page: s.page, template: s.template}
}

func (s *scope) set(name string, value any) {
	for i := range s.bindings {
		if s.bindings[i].name == name {
			s.bindings[i].value = value
			return
		}
	}
	s.bindings = append(s.bindings, binding{name, value})
}

func (s *scope) lookup(name string) (value any, found bool) {
	for at := s; at != nil; at = at.parent {
		for _, bound := range at.bindings {
			if bound.name == name {
				if at.template != s.template {
					s.checkNotHidden(name)
				}
				return bound.value, true
			}
		}
	}
	if s.vars == nil {
		return nil, false
	}
	if value, found = s.vars.get(name); found {
		s.checkNotHidden(name)
	}
	if s.copiesVars && name != hostVars {
		value = s.vars.ownCopy(value, name)
	}
	return value, found
}

func (s *scope) checkNotHidden(name string) {
	if s.template.setLater[name] {
		panic(fail("%q is read in a block and set further down, so Jinja2 may hide the variable of that name; rename one", name))
	}
}

// visible lists the names that blocks have set, the innermost first.
func (s *scope) visible() []binding {
	var all []binding
	for at := s; at != nil; at = at.parent {
		all = append(all, at.bindings...)
	}
	s.allocate(objectBytes + len(all)*itemBytes)
	return all
}

// context is what another file sees of s: the names as they are now.
func (s *scope) context() *scope { return &scope{run: s.run, vars: s.vars, bindings: s.visible()} }

func (s *scope) notDefined(name string) failure {
	var names []string
	if s.vars != nil {
		names = s.vars.given.Names()
	} else if slices.Contains(s.device.given.Names(), name) {
		return fail(`%q is not defined here, because the file was read without the variables; add "with context" to its tag`, name)
	}
	for at := s; at != nil; at = at.parent {
		for _, bound := range at.bindings {
			names = append(names, bound.name)
		}
	}
	return fail("%q is not defined%s", name, nearest.Hint(name, names))
}
