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
	found, ok := table[shortName(name)]
	if !ok {
		panic(fail("the %s %q is not supported%s", kind, name, nearest.Hint(shortName(name), slices.Collect(maps.Keys(table)))))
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
			takesUndefined := slices.Contains([]string{"default", "d", "mandatory", "type_debug"}, shortName(name))
			value = func(s *scope) any {
				given := subject(s)
				// In Ansible a filter passes an undefined value on.
				if gap, ok := given.(*undefined); ok && s.Ansible && !takesUndefined && gap != omitted && !gap.blank {
					return gap
				}
				return s.unrolled(apply(s.run, name, given, args(s)))
			}
			continue
		}
		name, negated := strings.CutPrefix(name, notPrefix)
		test := find("test", name, tests())
		value = func(s *scope) any { return test(s.run, name, subject(s), args(s)) != negated }
	}
	return value
}

// unrolled makes a filter's generator a list, where Ansible does.
func (r *run) unrolled(value any) any {
	if r.Ansible && isA[iterator](value) {
		return r.listOf(value)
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
			if imported, ok := subject.(*module); ok {
				return callMacro(callee.Attribute, imported.export(callee.Attribute), args(s))
			}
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
	if value, found := s.lookup(name); found {
		return callMacro(name, value, args)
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
