package jinja

import (
	"slices"

	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

type macro func(arguments) string

func callMacro(name string, value any, args arguments) string {
	callee, ok := value.(macro)
	if !ok {
		panic(fail("%q is %s here, so it cannot be called", name, kindOf(value)))
	}
	return callee(args)
}

func (c *compiler) macroTag(signature []*tokens.Token) statement {
	call := parseCall(signature)
	name := signature[0].Val
	c.declare(name)
	define := c.macro(name, call, "endmacro")
	return func(s *scope) flow {
		s.set(name, define(s))
		return onward
	}
}

// callTag passes its body to a macro as "caller".
func (c *compiler) callTag(args []*tokens.Token) statement {
	parameters := inParentheses(nil)
	if len(args) > 0 && args[0].Type == tokens.LeftParenthesis {
		end := 1
		for depth := 1; depth > 0 && end < len(args); end++ {
			depth += nesting(args[end])
		}
		parameters, args = args[:end], args[end:]
	}
	var call *nodes.Call
	if group := parse(args).(*nodes.Call); len(group.Args) == 1 {
		call, _ = group.Args[0].(*nodes.Call)
	}
	if call == nil || calls(call, groupName) || calls(call, tupleName) {
		panic(fail("write {%% call name(arguments) %%}"))
	}
	callee, given := c.expression(call.Func), c.arguments(call.Args, call.Kwargs)
	define := c.macro("caller", parseCall(append([]*tokens.Token{token(tokens.Name, "caller")}, parameters...)), "endcall")
	return printing(func(s *scope) any {
		args := given(s)
		args.named = append(args.named, binding{"caller", define(s)})
		return callMacro("the subject of call", callee(s), args)
	})
}

// macro compiles a body with parameters, and returns what makes it a macro in a scope.
func (c *compiler) macro(name string, signature *nodes.Call, end string) func(*scope) macro {
	defer c.enterFrame()()
	c.frame.captured = true
	names, defaults := c.parameters(signature)
	var optional, special []string
	for _, parameter := range names {
		optional = append(optional, parameter+"?")
	}
	body, _ := c.body(end)
	for _, each := range []string{"caller", "varargs", "kwargs"} {
		if c.frame.reads(each) && !slices.Contains(names, each) {
			special = append(special, each)
		}
	}
	file := c.file
	return func(s *scope) macro {
		return func(args arguments) string {
			inner := s.inner()
			for _, each := range special {
				inner.set(each, s.takeSpecial(each, &args, names))
			}
			given := args.bind(name, optional)
			back := s.visit(file)
			s.allocate(len(names) * itemBytes)
			for i, parameter := range names {
				notGiven := &undefined{why: func() failure { return fail("%s was called without %q", name, parameter) }}
				inner.set(parameter, orElse(given[i], notGiven))
			}
			for i, fallback := range defaults {
				if given[i] == (absent{}) && fallback != nil {
					inner.set(names[i], fallback(inner))
				}
			}
			text := s.capture(body, inner)
			back()
			return text
		}
	}
}

// takeSpecial moves from args what a macro reads as caller, varargs or kwargs.
func (r *run) takeSpecial(name string, args *arguments, parameters []string) any {
	if name == "varargs" {
		count := min(len(args.positional), len(parameters))
		extra := args.positional[count:]
		args.positional = args.positional[:count]
		return r.newList(tuple, extra...)
	}
	var caller any = missing("the macro was not called from a call block")
	extra := r.newDict()
	args.named = slices.DeleteFunc(slices.Clone(args.named), func(given binding) bool {
		switch {
		case name == "caller" && given.name == name:
			caller = given.value
		case name == "kwargs" && !slices.Contains(parameters, given.name):
			r.put(extra, given.name, given.value)
		default:
			return false
		}
		return true
	})
	if name == "caller" {
		return caller
	}
	return extra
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
