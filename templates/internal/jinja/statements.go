package jinja

import (
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"github.com/gns3kit/gns3kit/templates/internal/budget"
	"github.com/gns3kit/gns3kit/templates/nearest"
)

// flow says how a statement ended.
type flow int

const (
	onward flow = iota
	breakLoop
	continueLoop
)

type statement func(*scope) flow

type compiler struct {
	*position
	template   *Template
	pieces     []piece
	depth      int
	frame      *frame
	extends    bool // an extends tag has been met
	inVariable bool // the source is a variable's text
}

// frame is what the compiler knows of one scope.
type frame struct {
	parent    *frame
	mentioned map[string]bool // by this block itself
	readBelow map[string]bool // by blocks inside it
	captured  bool            // its text goes to a macro, block or set tag
	filtered  bool
	inLoop    bool
	jumps     bool // has a break or continue
}

func newFrame(parent *frame) *frame {
	return &frame{parent: parent, mentioned: map[string]bool{}, readBelow: map[string]bool{}, captured: parent != nil && parent.captured}
}

func (f *frame) reads(name string) bool { return f.mentioned[name] || f.readBelow[name] }

// inOutput reports whether what the block prints goes straight to the template's text.
func (f *frame) inOutput() bool { return f == nil || !f.captured && !f.filtered && f.parent.inOutput() }

// enterFrame starts a new scope, and returns the function that ends it.
func (c *compiler) enterFrame() (leave func()) {
	c.frame = newFrame(c.frame)
	return func() { c.frame = c.frame.parent }
}

func (c *compiler) descend() (ascend func()) {
	if c.depth++; c.depth > budget.MaxDepth {
		panic(tooDeep())
	}
	return func() { c.depth-- }
}

// ending is the tag that ended a body.
type ending struct {
	name string
	args []*tokens.Token
}

// body compiles up to one of the given tags, or to the end of the template if none is given.
func (c *compiler) body(until ...string) (statement, ending) {
	defer c.descend()()
	opened := c.line
	var statements []statement
	var lines []int
	run := func(s *scope) flow {
		for i, each := range statements {
			s.line = lines[i]
			if next := each(s); next != onward {
				return next
			}
		}
		return onward
	}
	for len(c.pieces) > 0 {
		next := c.pieces[0]
		c.pieces, c.line = c.pieces[1:], next.line
		if next.kind == tokens.BlockBegin && len(next.tokens) > 0 && slices.Contains(until, next.tokens[0].Val) {
			end := ending{next.tokens[0].Val, next.tokens[1:]}
			if end.name != "elif" && end.name != "endblock" {
				noArguments(end.name, end.args)
			}
			return run, end
		}
		statements, lines = append(statements, c.statement(next)), append(lines, next.line)
	}
	if len(until) > 0 {
		c.line = opened
		panic(fail("this block has no {%% %s %%}", until[len(until)-1]))
	}
	return run, ending{}
}

func noArguments(name string, args []*tokens.Token) {
	if len(args) > 0 {
		panic(fail("{%% %s %%} takes nothing after its name", name))
	}
}

func (c *compiler) statement(next piece) statement {
	switch {
	case next.kind == tokens.Data:
		return c.unlessExtending(func(s *scope) flow {
			must(s.output.Add(next.text))
			return onward
		})
	case next.kind == tokens.VariableBegin && c.inVariable && c.frame.inOutput():
		return collecting(c.expression(parse(next.tokens)))
	case next.kind == tokens.VariableBegin:
		return c.unlessExtending(printing(c.expression(parse(next.tokens))))
	case len(next.tokens) == 0 || next.tokens[0].Type != tokens.Name:
		panic(fail("a {%% %%} tag starts with a name, such as if or for"))
	}
	return c.tag(next.tokens[0].Val, next.tokens[1:])
}

func (c *compiler) tag(name string, args []*tokens.Token) statement {
	switch name {
	case "if":
		return c.ifTag(args)
	case "for":
		return c.forTag(args)
	case "set":
		return c.setTag(args)
	case "with":
		return c.withTag(args)
	case "macro":
		return c.macroTag(args)
	case "break", "continue":
		noArguments(name, args)
		return c.jumpTag(name)
	case "filter":
		return printing(c.filteredBody(args, "endfilter"))
	case "raw":
		noArguments(name, args)
		text, _ := c.body("endraw")
		return text
	case "do":
		effect := c.expression(parse(args))
		return func(s *scope) flow {
			effect(s)
			return onward
		}
	case "call":
		return c.callTag(args)
	case "include":
		return c.includeTag(args)
	case "import":
		return c.importTag(args)
	case "from":
		return c.fromTag(args)
	case "extends":
		return c.extendsTag(args)
	case "block":
		return c.blockTag(args)
	}
	if strings.HasPrefix(name, "end") || name == "else" || name == "elif" {
		panic(fail("{%% %s %%} does not belong to the block that is open here", name))
	}
	supported := strings.Fields("if elif else for set with macro call filter raw do break continue include import from extends block")
	panic(fail("the tag %q is not supported%s", name, nearest.Hint(name, supported)))
}

func printing(value expression) statement {
	return func(s *scope) flow {
		text := s.printed(value(s))
		s.printedBreak = s.printedBreak || strings.ContainsAny(text, "\r\n")
		must(s.output.Add(text))
		return onward
	}
}

func (r *run) printed(value any) string {
	if value == nil {
		panic(fail(`the value is null, and would reach the device as "None"; give it a value, or use |default("", true)`))
	}
	if r.Ansible && (isA[*list](value) || isA[*dict](value) || isA[view](value)) {
		value = r.frozen(value) // Ansible prints tuples and views as lists
	}
	return r.str(value)
}

func (c *compiler) ifTag(args []*tokens.Token) statement {
	type branch struct {
		line      int
		condition expression
		body      statement
	}
	var branches []branch
	end := ending{"elif", args}
	for end.name == "elif" {
		if _, _, found := cut(end.args, "if"); found {
			panic(fail("a choice that is used as a condition needs brackets"))
		}
		next := branch{line: c.line, condition: c.expression(parse(end.args))}
		next.body, end = c.body("elif", "else", "endif")
		branches = append(branches, next)
	}
	if end.name == "else" {
		otherwise, _ := c.body("endif")
		branches = append(branches, branch{c.line, constant(true), otherwise})
	}
	return func(s *scope) flow {
		for _, each := range branches {
			if s.line = each.line; condition(each.condition(s)) {
				return each.body(s)
			}
		}
		return onward
	}
}

func (c *compiler) setTag(args []*tokens.Token) statement {
	var value expression
	names, right, found := cut(args, "=")
	if found {
		value = c.expression(parse(right))
	} else {
		names, right, _ = cut(args, "|")
		value = c.filteredBody(right, "endset")
	}
	assign := c.target(parse(names))
	return func(s *scope) flow {
		assign(s, value(s))
		return onward
	}
}

// filteredBody compiles a block whose text goes through filters, if there are any.
func (c *compiler) filteredBody(filters []*tokens.Token, end string) expression {
	defer c.enterFrame()()
	c.frame.captured = c.frame.captured || end == "endset"
	c.frame.filtered = true
	chain := []*tokens.Token{token(tokens.Name, subjectName)}
	if len(filters) > 0 || end == "endfilter" {
		chain = append(append(chain, token(tokens.Pipe, "|")), filters...)
	}
	filtered := c.expression(parse(chain))
	body, _ := c.body(end)
	return func(s *scope) any {
		inner := s.inner()
		inner.set(subjectName, s.capture(body, inner))
		return filtered(inner)
	}
}

func (c *compiler) withTag(args []*tokens.Token) statement {
	call := parseCall(append([]*tokens.Token{token(tokens.Name, "with")}, inParentheses(args)...))
	if len(call.Args) > 0 {
		panic(fail("write {%% with name = value %%}"))
	}
	evaluate := c.arguments(nil, call.Kwargs)
	defer c.enterFrame()()
	for name := range call.Kwargs {
		c.declare(name)
	}
	body, _ := c.body("endwith")
	return func(s *scope) flow {
		inner := s.inner()
		for _, bound := range evaluate(s).named {
			inner.set(bound.name, bound.value)
		}
		return body(inner)
	}
}

// target compiles the left side of an assignment: a name, a namespace's attribute, or a tuple of names.
func (c *compiler) target(node nodes.Expression) func(*scope, any) {
	switch node := node.(type) {
	case *nodes.Name:
		c.declare(node.Name.Val)
		return func(s *scope, value any) { s.set(node.Name.Val, value) }
	case *nodes.GetAttribute:
		if owner, ok := node.Node.(*nodes.Name); ok && node.Attribute != "" {
			return assignAttribute(c.expression(owner), node.Attribute)
		}
	case *nodes.Call:
		if calls(node, groupName) && len(node.Args) == 1 {
			return c.target(node.Args[0])
		}
		if calls(node, tupleName) {
			return c.unpacking(node.Args)
		}
	}
	panic(fail("only a name, several names or a namespace's attribute can be set"))
}

func assignAttribute(owner expression, name string) func(*scope, any) {
	return func(s *scope, value any) {
		target, ok := owner(s).(*namespace)
		if !ok {
			panic(fail("only a namespace() has attributes that can be set"))
		}
		target.fields.Set(name, value)
	}
}

func (c *compiler) unpacking(names []nodes.Expression) func(*scope, any) {
	var targets []func(*scope, any)
	for _, name := range names {
		targets = append(targets, c.target(name))
	}
	return func(s *scope, value any) {
		items := s.items(value)
		if len(items) != len(targets) {
			panic(fail("%d names cannot take the %d items of %s; for a mapping, loop over its .items()", len(targets), len(items), kindOf(value)))
		}
		for i, assign := range targets {
			assign(s, items[i])
		}
	}
}

// declare notes that the current block sets a name.
func (c *compiler) declare(name string) {
	if _, isLiteral := literalNamed(name); isLiteral || name == "loop" {
		panic(fail("%q cannot be set; choose another name", name))
	}
	if c.frame.readBelow[name] && !c.frame.mentioned[name] {
		c.template.setLater[name] = true
	}
	c.frame.mentioned[name] = true
}

// use notes that the current block reads a name.
func (c *compiler) use(name string) {
	if name == "self" {
		panic(fail("the special name %q is not supported", name))
	}
	c.frame.mentioned[name] = true
	for outer := c.frame.parent; outer != nil && !outer.readBelow[name]; outer = outer.parent {
		outer.readBelow[name] = true
	}
}
