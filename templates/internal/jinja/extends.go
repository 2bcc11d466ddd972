package jinja

import (
	"slices"

	"github.com/nikolalohinski/gonja/v2/tokens"
)

// page is one rendering of a template and of those that it extends, which share their top-level names.
type page struct {
	top     *scope
	blocks  map[string][]*block // the most derived first
	parent  *Template           // what the running template has said that it extends
	imports []string
	// printed holds the values of a variable's {{ }} tags, and printedBytes the length of their text.
	printed      []any
	printedBytes int
}

type block struct {
	template *Template
	body     statement
	required bool
}

func (t *Template) render(context *scope) flow {
	t.renderPage(context)
	return onward
}

func (t *Template) renderPage(context *scope) *page {
	p := &page{top: context.inner()}
	p.top.page = p
	p.addBlocks(t)
	p.run(t)
	return p
}

func (p *page) run(t *Template) {
	back := p.top.visit(t.name)
	p.top.template, p.parent = t, nil
	t.body(p.top)
	if p.parent != nil {
		p.run(p.parent)
	}
	back()
}

func (p *page) addBlocks(t *Template) {
	for name, each := range t.blocks {
		if p.blocks == nil {
			p.blocks = map[string][]*block{}
		}
		p.top.allocate(objectBytes)
		p.blocks[name] = append(p.blocks[name], each)
	}
}

func (c *compiler) extendsTag(args []*tokens.Token) statement {
	if c.frame.parent != nil || c.frame.captured {
		panic(fail("{%% extends %%} must stand outside loops, blocks and macros"))
	}
	c.extends = true
	name := c.expression(parse(args))
	return func(s *scope) flow {
		if s.page.parent != nil {
			panic(fail("a template can extend only one other"))
		}
		s.page.parent = s.load(needText(name(s)), false)
		s.page.addBlocks(s.page.parent)
		return onward
	}
}

// unlessExtending drops what a template prints outside its blocks once it extends another.
func (c *compiler) unlessExtending(output statement) statement {
	if !c.extends || c.frame.captured {
		return output
	}
	return func(s *scope) flow {
		if s.page.parent == nil {
			output(s)
		}
		return onward
	}
}

func (c *compiler) blockTag(args []*tokens.Token) statement {
	args, required := cutWords(args, "required")
	args, scoped := cutWords(args, "scoped")
	if len(args) != 1 || args[0].Type != tokens.Name {
		panic(fail("write {%% block name %%}"))
	}
	name, outer := args[0].Val, c.frame
	if c.template.blocks[name] != nil {
		panic(fail("the block %q is defined twice", name))
	}
	if scoped {
		c.use("loop")
	}
	own := &block{template: c.template, required: required}
	c.template.blocks[name], c.frame = own, newFrame(nil)
	c.frame.captured = true
	var end ending
	if own.body, end = c.body("endblock"); len(end.args) > 1 || len(end.args) == 1 && !isWord(end.args[0], name) {
		panic(fail("this endblock does not name the open block, %q", name))
	}
	c.frame = outer
	place := func(s *scope) flow {
		context := s.blockContext()
		if scoped {
			context = s
		}
		versions := s.page.blocks[name]
		if required && !slices.ContainsFunc(versions, func(version *block) bool { return !version.required }) {
			panic(fail("the block %q is required, and no template fills it", name))
		}
		return renderBlock(versions, context)
	}
	if outer.parent != nil {
		return place
	}
	return c.unlessExtending(place)
}

// blockContext is what a block that is not scoped sees: what the block around it was given, or the top-level names.
func (s *scope) blockContext() *scope {
	for at := s; at != s.page.top; at = at.parent {
		if len(at.bindings) > 0 && at.bindings[0].name == "super" {
			return at.parent
		}
	}
	return s.page.top
}

func renderBlock(versions []*block, context *scope) flow {
	inner := context.inner()
	inner.template = versions[0].template
	var super any = missing("no extended template has this block, so there is no super()")
	if len(versions) > 1 {
		super = macro(func(arguments) string {
			return context.capture(func(*scope) flow { return renderBlock(versions[1:], context) }, nil)
		})
	}
	inner.set("super", super)
	back := inner.visit(inner.template.name)
	versions[0].body(inner)
	back()
	return onward
}
