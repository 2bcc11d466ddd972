package jinja

import (
	"slices"

	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

type expression func(*scope) any

func constant(value any) expression { return func(*scope) any { return value } }

// expression is the allow-list of gonja's nodes.
func (c *compiler) expression(node nodes.Node) expression {
	defer c.descend()()
	switch node := node.(type) {
	case *nodes.String:
		return constant(node.Val)
	case *nodes.Integer:
		return constant(int64(node.Val))
	case *nodes.Float:
		return constant(node.Val)
	case *nodes.Bool:
		return constant(node.Val)
	case *nodes.None:
		return c.name(node.Location.Val) // gonja takes nil for None too
	case *nodes.Name:
		return c.name(node.Name.Val)
	case *nodes.List:
		return c.sequence(node.Val, plainList)
	case *nodes.Dict:
		return c.mapping(node.Pairs)
	case *nodes.GetAttribute:
		return c.attribute(node)
	case *nodes.GetItem:
		owner, key := c.expression(node.Node), c.expression(node.Arg)
		return func(s *scope) any { return s.item(owner(s), key(s)) }
	case *nodes.GetSlice:
		owner, start, stop, step := c.expression(node.Node), c.optional(node.Start), c.optional(node.End), c.optional(node.Step)
		return func(s *scope) any { return s.slice(owner(s), start(s), stop(s), step(s)) }
	case *nodes.Call:
		return c.call(node)
	case *nodes.FilteredExpression:
		return c.filtered(node)
	case *nodes.Negation:
		term := c.expression(node.Term)
		return func(s *scope) any { return !condition(term(s)) }
	case *nodes.UnaryExpression:
		term := c.expression(node.Term)
		return func(s *scope) any { return signed(node.Negative, term(s)) }
	case *nodes.BinaryExpression:
		return c.binary(node)
	}
	panic(fail("the expression is incomplete or not supported"))
}

func (c *compiler) optional(node nodes.Node) expression {
	if node == nil {
		return constant(nil)
	}
	return c.expression(node)
}

func (c *compiler) expressions(list []nodes.Expression) []expression {
	compiled := make([]expression, len(list))
	for i, node := range list {
		compiled[i] = c.expression(node)
	}
	return compiled
}

func literalNamed(name string) (value any, isLiteral bool) {
	switch name {
	case "none", "None":
		return nil, true
	case "true", "True", "false", "False":
		return name == "true" || name == "True", true
	}
	return nil, false
}

func (c *compiler) name(name string) expression {
	if value, isLiteral := literalNamed(name); isLiteral {
		return constant(value)
	}
	c.use(name)
	// In Jinja2 these names are always defined, as functions.
	isGlobal := slices.Contains([]string{"range", "dict", "namespace", "lipsum", "cycler", "joiner"}, name)
	return func(s *scope) any {
		s.check()
		if value, found := s.lookup(name); found {
			return value
		}
		if isGlobal {
			panic(fail("%q is not defined as a variable, and is a function in Jinja2", name))
		}
		return &undefined{why: func() failure { return s.notDefined(name) }}
	}
}

func (c *compiler) attribute(node *nodes.GetAttribute) expression {
	owner := c.expression(node.Node)
	if node.Attribute == "" {
		return func(s *scope) any { return s.item(owner(s), int64(node.Index)) }
	}
	return func(s *scope) any { return attribute(owner(s), node.Attribute) }
}

func (c *compiler) sequence(list []nodes.Expression, kind listKind) expression {
	items := c.expressions(list)
	return func(s *scope) any {
		made := s.newList(kind)
		for _, item := range items {
			s.append(made, item(s))
		}
		return made
	}
}

func (c *compiler) mapping(pairs []*nodes.Pair) expression {
	var flat []expression
	for _, pair := range pairs {
		flat = append(flat, c.expression(pair.Key), c.expression(pair.Value))
	}
	return func(s *scope) any {
		made := s.newDict()
		for pair := range slices.Chunk(flat, 2) {
			s.put(made, pair[0](s), pair[1](s))
		}
		return made
	}
}

func (c *compiler) binary(node *nodes.BinaryExpression) expression {
	switch kind := node.Operator.Token.Type; {
	case kind == tokens.Or:
		return c.choice(chain(node, []tokens.Type{tokens.Or}))
	case slices.Contains(comparisons, kind):
		return c.comparison(chain(node, comparisons))
	}
	left, right, operator := c.expression(node.Left), c.expression(node.Right), node.Operator.Token.Val
	if operator == "and" {
		return func(s *scope) any {
			if value := left(s); !condition(value) {
				return value
			}
			return right(s)
		}
	}
	return func(s *scope) any { return s.arithmetic(operator, left(s), right(s)) }
}

var comparisons = []tokens.Type{tokens.Equals, tokens.Ne, tokens.LowerThan, tokens.LowerThanOrEqual, tokens.GreaterThan, tokens.GreaterThanOrEqual}

// chain flattens a run of operators of one precedence. operators[i] stands after operands[i].
func chain(node nodes.Expression, kinds []tokens.Type) (operands []nodes.Expression, operators []string) {
	for {
		binary, ok := node.(*nodes.BinaryExpression)
		if !ok || !slices.Contains(kinds, binary.Operator.Token.Type) {
			break
		}
		operands, operators = append(operands, binary.Right), append(operators, binary.Operator.Token.Val)
		node = binary.Left
	}
	operands = append(operands, node)
	slices.Reverse(operands)
	slices.Reverse(operators)
	return operands, operators
}

// comparison reads a < b < c as a < b and b < c.
func (c *compiler) comparison(operands []nodes.Expression, operators []string) expression {
	terms := c.expressions(operands)
	return func(s *scope) any {
		left := terms[0](s)
		for i, operator := range operators {
			right := terms[i+1](s)
			if !s.holds(operator, left, right) {
				return false
			}
			left = right
		}
		return true
	}
}

// choice compiles a chain of or, if and else.
func (c *compiler) choice(operands []nodes.Expression, operators []string) expression {
	defer c.descend()()
	at := slices.Index(operators, "if")
	if at < 0 {
		return c.either(operands, operators)
	}
	then := c.either(operands[:at+1], operators[:at])
	operands, operators = operands[at+1:], operators[at+1:]
	at = slices.Index(operators, "else")
	if at < 0 {
		return conditional(c.either(operands, operators), then, constant(omitted))
	}
	return conditional(c.either(operands[:at+1], operators[:at]), then, c.choice(operands[at+1:], operators[at+1:]))
}

func conditional(test, then, otherwise expression) expression {
	return func(s *scope) any {
		if condition(test(s)) {
			return then(s)
		}
		return otherwise(s)
	}
}

func (c *compiler) either(operands []nodes.Expression, operators []string) expression {
	if slices.Contains(operators, "if") || slices.Contains(operators, "else") {
		panic(fail("write a choice as: value if condition else other"))
	}
	terms := c.expressions(operands)
	return func(s *scope) any {
		for _, term := range terms[:len(terms)-1] {
			if value := term(s); truth(value) {
				return value
			}
		}
		return terms[len(terms)-1](s)
	}
}
