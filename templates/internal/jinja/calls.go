package jinja

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

type arguments struct {
	positional []any
	named      []binding
}

// absent stands for an optional argument that was not given.
type absent struct{}

func orElse(value, fallback any) any {
	if value == (absent{}) {
		return fallback
	}
	return value
}

// bind puts the arguments in the order of the parameters. A parameter that ends in "?" is optional.
func (a arguments) bind(callee string, parameters []string) []any {
	if len(a.positional) > len(parameters) {
		panic(fail("%s takes at most %d arguments here, not %d", callee, len(parameters), len(a.positional)))
	}
	bound := make([]any, len(parameters))
	for i := copy(bound, a.positional); i < len(bound); i++ {
		bound[i] = absent{}
	}
	for _, given := range a.named {
		i := slices.IndexFunc(parameters, func(name string) bool { return strings.TrimSuffix(name, "?") == given.name })
		if i < len(a.positional) {
			panic(fail("%s takes no further argument named %q", callee, given.name))
		}
		bound[i] = given.value
	}
	for i, name := range parameters {
		if bound[i] == (absent{}) && !strings.HasSuffix(name, "?") {
			panic(fail("%s needs the argument %q", callee, name))
		}
	}
	return bound
}

// builtin is a filter, test or method: it works on a subject, with arguments.
type builtin func(r *run, name string, subject any, args arguments) any

// taking makes a builtin of a function whose parameters are listed, separated by spaces.
func taking(parameters string, apply func(r *run, subject any, args []any) any) builtin {
	names := strings.Fields(parameters)
	return func(r *run, name string, subject any, args arguments) any {
		r.check()
		return apply(r, subject, args.bind(name, names))
	}
}

func plain(apply func(r *run, subject any) any) builtin {
	return taking("", func(r *run, subject any, _ []any) any { return apply(r, subject) })
}

func find(kind, name string, table map[string]builtin) builtin {
	found, ok := table[name]
	if !ok {
		panic(fail("the %s %q is not supported%s", kind, name, nearest.Hint(name, slices.Collect(maps.Keys(table)))))
	}
	return found
}

// inOrder returns the names of keyword arguments as they were written.
func inOrder(named map[string]nodes.Expression) []string {
	return slices.SortedFunc(maps.Keys(named), func(a, b string) int { return cmp.Compare(named[a].Position().Pos, named[b].Position().Pos) })
}

func (c *compiler) arguments(positional []nodes.Expression, named map[string]nodes.Expression) func(*scope) arguments {
	names := inOrder(named)
	terms := c.expressions(positional)
	for _, name := range names {
		terms = append(terms, c.expression(named[name]))
	}
	return func(s *scope) (args arguments) {
		s.allocate(len(terms) * itemBytes)
		for i, term := range terms {
			if i < len(positional) {
				args.positional = append(args.positional, term(s))
			} else {
				args.named = append(args.named, binding{names[i-len(positional)], term(s)})
			}
		}
		return args
	}
}

func (c *compiler) filtered(node *nodes.FilteredExpression) expression {
	value := c.expression(node.Expression)
	for _, filter := range node.Filters {
		defer c.descend()()
		subject, args := value, c.arguments(filter.Args, filter.Kwargs)
		name, isTest := strings.CutPrefix(filter.Name, testPrefix)
		if !isTest {
			apply := find("filter", name, filters())
			value = func(s *scope) any { return apply(s.run, name, subject(s), args(s)) }
			continue
		}
		name, negated := strings.CutPrefix(name, notPrefix)
		test := find("test", name, tests())
		value = func(s *scope) any { return test(s.run, name, subject(s), args(s)) != negated }
	}
	return value
}

func calls(node *nodes.Call, name string) bool {
	callee, ok := node.Func.(*nodes.Name)
	return ok && callee.Name.Val == name
}

func (c *compiler) call(node *nodes.Call) expression {
	if calls(node, groupName) && len(node.Args) == 1 {
		return c.expression(node.Args[0])
	}
	if calls(node, groupName) || calls(node, tupleName) {
		return c.sequence(node.Args, tuple)
	}
	switch callee := node.Func.(type) {
	case *nodes.GetAttribute:
		owner, args := c.expression(callee.Node), c.arguments(node.Args, node.Kwargs)
		return func(s *scope) any {
			subject := owner(s)
			return method(subject, callee.Attribute)(s.run, callee.Attribute, subject, args(s))
		}
	case *nodes.Name:
		c.use(callee.Name.Val)
		args := c.arguments(node.Args, node.Kwargs)
		return func(s *scope) any { return s.callNamed(callee.Name.Val, args(s)) }
	}
	panic(fail("only a macro, a function or a method can be called"))
}

func (s *scope) callNamed(name string, args arguments) any {
	value, found := s.lookup(name)
	if defined, isMacro := value.(macro); isMacro {
		return defined(args)
	}
	if found {
		panic(fail("%q is %s here, so it cannot be called", name, kindOf(value)))
	}
	return find("function", name, functions())(s.run, name, nil, args)
}

// parseCall parses name(arguments).
func parseCall(tag []*tokens.Token) *nodes.Call {
	if group := parse(tag).(*nodes.Call); len(group.Args) == 1 && tag[0].Type == tokens.Name {
		if call, ok := group.Args[0].(*nodes.Call); ok && calls(call, tag[0].Val) {
			return call
		}
	}
	panic(fail("expected a name and its parameters, such as port(name, vlan=1)"))
}

type macro func(arguments) string

func (c *compiler) macroTag(signature []*tokens.Token) statement {
	if c.frame.parent != nil {
		panic(fail("a macro must be defined outside loops and other macros"))
	}
	call := parseCall(signature)
	name := signature[0].Val
	c.declare(name)
	defer c.enterFrame()()
	c.frame.inMacro = true
	names, defaults := c.parameters(call)
	var optional []string
	for _, parameter := range names {
		optional = append(optional, parameter+"?")
	}
	body, _ := c.body("endmacro")
	return func(s *scope) flow {
		s.set(name, macro(func(args arguments) string {
			must(s.meter.Enter())
			defer s.meter.Leave()
			inner, given, line := s.inner(), args.bind(name, optional), s.line
			s.allocate(len(names) * itemBytes)
			for i, parameter := range names {
				notGiven := &undefined{why: func() failure { return fail("%s was called without %q", name, parameter) }}
				inner.bindings = append(inner.bindings, binding{parameter, orElse(given[i], notGiven)})
			}
			for i, fallback := range defaults {
				if given[i] == (absent{}) && fallback != nil {
					inner.bindings[i].value = fallback(inner)
				}
			}
			text := s.capture(body, inner)
			s.line = line
			return text
		}))
		return onward
	}
}

func (c *compiler) parameters(signature *nodes.Call) (names []string, defaults []expression) {
	for _, node := range signature.Args {
		parameter, ok := node.(*nodes.Name)
		if !ok {
			panic(fail("a macro's parameters are names"))
		}
		names, defaults = append(names, parameter.Name.Val), append(defaults, nil)
	}
	for _, name := range inOrder(signature.Kwargs) {
		names, defaults = append(names, name), append(defaults, c.expression(signature.Kwargs[name]))
	}
	for _, name := range names {
		c.declare(name)
	}
	return names, defaults
}
