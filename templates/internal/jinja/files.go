package jinja

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/tokens"
)

// compiledBytes is roughly what a byte of source takes once it is compiled.
const compiledBytes = 32

// load compiles the first file that exists of one name or a list of them. If there is none and optional is set, it returns nil.
func (r *run) load(names any, optional bool) *Template {
	candidates, _, several := asList(names)
	if !several {
		candidates = []any{names}
	}
	absence := fail("the list of files is empty")
	for _, candidate := range candidates {
		r.check()
		name := path.Clean(needText(candidate))
		if t, found := r.files[name]; found {
			return t
		}
		if r.Read == nil {
			panic(fail("a variable cannot read files"))
		}
		source, err := r.Read(name)
		if err == nil {
			r.allocate(len(source) * compiledBytes)
			back := r.visit(name)
			r.files[name] = r.compile(&compiler{}, source, 1, r.syntax)
			back()
			return r.files[name]
		}
		if absence = fail("%.200q cannot be read: %w", candidate, err); !errors.Is(err, fs.ErrNotExist) {
			panic(absence)
		}
	}
	if !optional {
		panic(absence)
	}
	return nil
}

// cutWords takes words off the end of a tag.
func cutWords(tag []*tokens.Token, words ...string) (rest []*tokens.Token, found bool) {
	at := len(tag) - len(words)
	if at < 1 || !slices.EqualFunc(tag[at:], words, isWord) {
		return tag, false
	}
	return tag[:at], true
}

// cutContext takes "with context" or "without context" off a tag.
func cutContext(tag []*tokens.Token, usually bool) (rest []*tokens.Token, withContext bool) {
	if rest, found := cutWords(tag, "with", "context"); found {
		return rest, true
	}
	rest, found := cutWords(tag, "without", "context")
	return rest, usually && !found
}

func (c *compiler) includeTag(args []*tokens.Token) statement {
	args, withContext := cutContext(args, true)
	args, optional := cutWords(args, "ignore", "missing")
	if !withContext && !c.frame.inOutput() {
		panic(fail("include without context is supported only outside macro, block, set and filter tags"))
	}
	names := c.expression(parse(args))
	return func(s *scope) flow {
		if t := s.load(names(s), optional); t != nil && withContext {
			t.render(s.context())
		} else if t != nil {
			must(s.output.Add(s.imported(t, false).text))
		}
		return onward
	}
}

// module is an imported file.
type module struct {
	name, text string
	names      []binding
}

func (m *module) export(name string) any {
	at := slices.IndexFunc(m.names, func(bound binding) bool { return bound.name == name })
	if at < 0 || strings.HasPrefix(name, "_") {
		return &undefined{why: func() failure { return fail("%s does not define %q", m.name, name) }}
	}
	return m.names[at].value
}

// imported runs a file for its names. Without context it runs only once, so its importers share its lists.
func (s *scope) imported(t *Template, withContext bool) *module {
	context := &scope{run: s.run}
	if withContext {
		context = s.context()
	} else if known, found := s.modules[t]; found {
		return known
	}
	made := &module{name: t.name}
	made.text = s.capture(func(context *scope) flow {
		page := t.renderPage(context)
		made.names = slices.DeleteFunc(slices.Clone(page.top.bindings), func(bound binding) bool { return slices.Contains(page.imports, bound.name) })
		return onward
	}, context)
	if !withContext {
		if s.modules == nil {
			s.modules = map[*Template]*module{}
		}
		s.modules[t] = made
	}
	return made
}

// importAs sets a name that a file importing this one does not get.
func (s *scope) importAs(name string, value any) {
	s.set(name, value)
	if s == s.page.top {
		s.page.imports = append(s.page.imports, name)
	}
}

func (c *compiler) importTag(args []*tokens.Token) statement {
	args, withContext := cutContext(args, false)
	args, alias, _ := cut(args, "as")
	if len(alias) != 1 || alias[0].Type != tokens.Name {
		panic(fail(`write {%% import "file" as name %%}`))
	}
	file := c.expression(parse(args))
	c.declare(alias[0].Val)
	return func(s *scope) flow {
		s.importAs(alias[0].Val, s.imported(s.load(needText(file(s)), false), withContext))
		return onward
	}
}

func (c *compiler) fromTag(args []*tokens.Token) statement {
	args, withContext := cutContext(args, false)
	args, rest, _ := cut(args, "import")
	file := c.expression(parse(args))
	var aliases [][2]string
	for len(rest) > 0 || len(aliases) == 0 {
		var words []*tokens.Token
		words, rest, _ = cut(rest, ",")
		if len(words) != 1 && (len(words) != 3 || !isWord(words[1], "as")) ||
			slices.ContainsFunc(words, func(word *tokens.Token) bool { return word.Type != tokens.Name }) {
			panic(fail(`write {%% from "file" import name, other as alias %%}`))
		}
		aliases = append(aliases, [2]string{words[0].Val, words[len(words)-1].Val})
		c.declare(words[len(words)-1].Val)
	}
	return func(s *scope) flow {
		from := s.imported(s.load(needText(file(s)), false), withContext)
		for _, alias := range aliases {
			s.importAs(alias[1], from.export(alias[0]))
		}
		return onward
	}
}
