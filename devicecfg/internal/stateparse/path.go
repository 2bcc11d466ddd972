package stateparse

import (
	"fmt"
	"net/netip"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// path leads to a field of the model.
type path struct {
	fromRoot bool
	steps    []step
}

type step struct {
	name  string
	field []int
	// inList is set when the step goes on to an element: the one with the key or, without one, a new one.
	inList bool
	key    text
}

// stepPattern allows brackets in a key only inside its placeholders.
var stepPattern = regexp.MustCompile(`^(\w+)(\[((?:\{[^}]*\}|[^\]{])*)\])?(\.|$)`)

func compilePath(source string, within reflect.Type, words map[string][]platform.Rewrite) (compiled path, leaf reflect.Type, err error) {
	rest, fromRoot := strings.CutPrefix(source, "/")
	if compiled.fromRoot = fromRoot; fromRoot {
		within = reflect.TypeFor[network.Node]()
	}
	for rest != "" {
		groups := stepPattern.FindStringSubmatch(rest)
		if groups == nil || !isObject(within) {
			return compiled, nil, fmt.Errorf("%q is not a path", source)
		}
		fields := reflect.VisibleFields(within)
		at := slices.IndexFunc(fields, func(field reflect.StructField) bool {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			return name == groups[1] && !field.Anonymous
		})
		if at < 0 {
			return compiled, nil, fmt.Errorf("%q: %s has no field %q", source, within, groups[1])
		}
		next := step{name: groups[1], field: fields[at].Index, inList: groups[2] != ""}
		if next.key, err = compileText(groups[3], words); err != nil {
			return compiled, nil, err
		}
		within = fields[at].Type
		if next.inList && (within.Kind() != reflect.Slice || !isObject(within.Elem())) {
			return compiled, nil, fmt.Errorf("%q: %s is not a list of objects", source, next.name)
		}
		if next.inList || within.Kind() == reflect.Pointer {
			within = within.Elem()
		}
		compiled.steps, rest = append(compiled.steps, next), rest[len(groups[0]):]
	}
	return compiled, within, nil
}

func isObject(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != reflect.TypeFor[netip.Addr]() && t != reflect.TypeFor[netip.Prefix]()
}

// place is an object in the node. It is found anew from its parent each time, since a list that grows moves.
type place struct {
	root   reflect.Value
	parent *place
	step   *step
	index  int
	inside map[[2]string]*place // by field name and key
}

func (p *place) value() reflect.Value {
	if p.parent == nil {
		return p.root
	}
	field := p.parent.value().FieldByIndex(p.step.field)
	if p.step.inList {
		return field.Index(p.index)
	}
	return reflect.Indirect(field)
}

// enter takes one step, and makes the object there if it is new.
func (p *place) enter(s *scope, step *step) *place {
	key := [2]string{step.name, step.key.expand(s)}
	if known := p.inside[key]; known != nil {
		return known
	}
	child, field := &place{parent: p, step: step}, p.value().FieldByIndex(step.field)
	if step.inList {
		child.index = field.Len()
		field.Grow(1)
		field.SetLen(child.index + 1)
		if len(step.key) == 0 {
			return child
		}
		if name := field.Index(child.index).FieldByName("Name"); name.IsValid() {
			name.SetString(key[1])
		}
	} else if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
	}
	if p.inside == nil {
		p.inside = map[[2]string]*place{}
	}
	p.inside[key] = child
	return child
}

func (p path) walk(s *scope, at *place) *place {
	for p.fromRoot && at.parent != nil {
		at = at.parent
	}
	for i := range p.steps {
		at = at.enter(s, &p.steps[i])
	}
	return at
}

// field returns the plain value that the path ends in.
func (p path) field(s *scope, from *place) reflect.Value {
	last := len(p.steps) - 1
	return path{p.fromRoot, p.steps[:last]}.walk(s, from).value().FieldByIndex(p.steps[last].field)
}
