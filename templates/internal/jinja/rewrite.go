package jinja

import (
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/parser"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"github.com/gns3kit/gns3kit/templates/internal/budget"
)

// Names that no template can spell, for what rewrite adds.
const (
	groupName   = "(group)"
	tupleName   = "(tuple)"
	subjectName = "(subject)"
	testPrefix  = "is "
	notPrefix   = "not "
)

// parse has gonja parse one expression, or several with commas as a tuple.
func parse(expression []*tokens.Token) nodes.Expression {
	if len(expression) == 0 {
		panic(fail("an expression is missing"))
	}
	p := parser.NewParser("", tokens.NewStream(rewrite(inParentheses(expression))), config.New(), nil, nil)
	parsed, err := p.ParseExpression()
	if err != nil || !p.End() {
		panic(fail("the expression is incomplete or wrong near %q", p.Current().Val))
	}
	return parsed
}

func token(kind tokens.Type, text string) *tokens.Token { return &tokens.Token{Type: kind, Val: text} }

func inParentheses(inside []*tokens.Token) []*tokens.Token {
	return slices.Concat([]*tokens.Token{token(tokens.LeftParenthesis, "(")}, inside, []*tokens.Token{token(tokens.RightParenthesis, ")")})
}

// rewriter restates what gonja would parse with the wrong precedence, or not at all, in forms that it parses right:
//
//	(a)            a call of groupName, so that the brackets stay in the tree
//	a is odd       a filter, which binds as tightly as a test should
//	a in b         a comparison
//	a if b else c  a chain of "or" operators that keep their words
type rewriter struct {
	rest, done []*tokens.Token
	open       []bracket
	filterEnd  int // len(done) when a filter's name or arguments last ended
}

type bracket struct {
	marker   *tokens.Token // the name that marks a group, or nil
	ofFilter bool
}

func rewrite(expression []*tokens.Token) []*tokens.Token {
	w := rewriter{rest: expression}
	for len(w.rest) > 0 {
		next := w.take()
		switch {
		case next.Type == tokens.Name && !w.after(tokens.Dot, tokens.Pipe):
			w.word(next)
		case next.Type == tokens.String:
			w.text(next)
		default:
			w.symbol(next)
		}
	}
	for i, each := range w.done {
		each.Pos = i // keyword arguments are put back in order by this
	}
	return w.done
}

func (w *rewriter) take() *tokens.Token {
	next := *w.rest[0]
	w.rest = w.rest[1:]
	return &next
}

func (w *rewriter) takeWord(word string) bool {
	found := isWord(w.rest[0], word)
	if found {
		w.take()
	}
	return found
}

func (w *rewriter) after(kinds ...tokens.Type) bool {
	return len(w.done) > 0 && slices.Contains(kinds, w.done[len(w.done)-1].Type)
}

func (w *rewriter) afterOperand() bool {
	return w.after(tokens.Name, tokens.String, tokens.Integer, tokens.Float, tokens.RightParenthesis, tokens.RightBracket, tokens.RightBrace)
}

func (w *rewriter) afterFilter() bool { return w.filterEnd > 0 && w.filterEnd == len(w.done) }

// operand adds the start of an operand. gonja would read f(a b) as f(a, b).
func (w *rewriter) operand(next *tokens.Token) {
	if w.afterOperand() {
		panic(fail("an operator or comma is missing before %.40q", next.Val))
	}
	w.done = append(w.done, next)
}

func (w *rewriter) word(next *tokens.Token) {
	switch {
	case !w.afterOperand() && next.Val == "not":
		w.operand(token(tokens.Not, "not"))
	case !w.afterOperand():
		w.operand(next)
	case next.Val == "or" || next.Val == "if" || next.Val == "else":
		w.done = append(w.done, token(tokens.Or, next.Val))
	case next.Val == "and":
		w.done = append(w.done, token(tokens.And, "and"))
	case next.Val == "in":
		w.done = append(w.done, token(tokens.Equals, "in"))
	case next.Val == "not" && w.takeWord("in"):
		w.done = append(w.done, token(tokens.Equals, "not in"))
	case next.Val == "is":
		w.test()
	default:
		w.operand(next)
	}
}

func (w *rewriter) test() {
	name := testPrefix
	if w.takeWord("not") {
		name += notPrefix
	}
	if w.rest[0].Type != tokens.Name {
		panic(fail(`"is" needs the name of a test, such as defined`))
	}
	w.done = append(w.done, token(tokens.Pipe, "|"), token(tokens.Name, name+w.dotted(w.take().Val)))
	w.filterEnd = len(w.done)
	// One argument may follow without brackets: "is divisibleby 3".
	if length := operandLength(w.rest); length > 0 {
		w.rest = append(inParentheses(w.rest[:length]), w.rest[length:]...)
	}
}

// dotted takes the rest of a filter's or test's name, such as ansible.utils.ipaddr.
func (w *rewriter) dotted(name string) string {
	parts := []string{name}
	for len(w.rest) > 1 && w.rest[0].Type == tokens.Dot && w.rest[1].Type == tokens.Name {
		w.take()
		parts = append(parts, w.take().Val)
	}
	return strings.Join(parts, ".")
}

// operandLength counts the tokens of a literal or name with its attributes, subscripts and calls.
func operandLength(rest []*tokens.Token) int {
	first := rest[0]
	starts := []tokens.Type{tokens.Name, tokens.String, tokens.Integer, tokens.Float, tokens.LeftBracket, tokens.LeftBrace}
	if !slices.Contains(starts, first.Type) || isWord(first, "else") || isWord(first, "or") || isWord(first, "and") {
		return 0
	}
	depth := 0
	for i, each := range rest {
		continues := i == 0 || depth > 0 || nesting(each) > 0 || each.Type == tokens.Dot || rest[i-1].Type == tokens.Dot
		if !continues {
			return i
		}
		depth += nesting(each)
	}
	return 0
}

func (w *rewriter) text(next *tokens.Token) {
	parts := []string{next.Val}
	for w.rest[0].Type == tokens.String {
		parts = append(parts, w.take().Val)
	}
	// gonja applies escapes once more.
	w.operand(token(tokens.String, strings.ReplaceAll(strings.Join(parts, ""), `\`, `\x5c`)))
}

func (w *rewriter) symbol(next *tokens.Token) {
	switch next.Type {
	case tokens.Name, tokens.Integer, tokens.Float:
		if w.after(tokens.Pipe) {
			next.Val, w.filterEnd = w.dotted(next.Val), len(w.done)+1
		}
		w.operand(next)
		return
	case tokens.LeftBrace:
		w.bracket(next)
		w.operand(next)
		return
	case tokens.LeftBracket, tokens.LeftParenthesis, tokens.Dot:
		if w.afterFilter() && (next.Type != tokens.LeftParenthesis || !w.after(tokens.Name)) {
			panic(fail("%s cannot follow a filter or test; put brackets around the filtered value", next.Val))
		}
	case tokens.Comma:
		if !w.afterOperand() {
			panic(fail("a value is missing before a comma"))
		}
		if marker := w.open[len(w.open)-1].marker; marker != nil {
			marker.Val = tupleName
		}
		if nesting(w.rest[0]) < 0 {
			return
		}
	case tokens.Assign:
		before := w.done[len(w.done)-2].Type
		if !w.after(tokens.Name) || before != tokens.Comma && before != tokens.LeftParenthesis || w.open[len(w.open)-1].marker != nil {
			panic(fail("= cannot stand here; compare with =="))
		}
	}
	w.bracket(next)
	w.done = append(w.done, next)
}

func (w *rewriter) bracket(next *tokens.Token) {
	switch nesting(next) {
	case 1:
		var marker *tokens.Token
		if next.Type == tokens.LeftParenthesis && !w.afterOperand() {
			marker = token(tokens.Name, groupName)
			w.done = append(w.done, marker)
		}
		if w.open = append(w.open, bracket{marker, w.afterFilter()}); len(w.open) > budget.MaxDepth {
			panic(tooDeep())
		}
	case -1:
		if w.open[len(w.open)-1].ofFilter {
			w.filterEnd = len(w.done) + 1
		}
		w.open = w.open[:len(w.open)-1]
	}
}

func tooDeep() failure {
	return fail("the template is nested deeper than the limit of %d levels", budget.MaxDepth)
}

func nesting(each *tokens.Token) int {
	switch each.Type {
	case tokens.LeftParenthesis, tokens.LeftBracket, tokens.LeftBrace:
		return 1
	case tokens.RightParenthesis, tokens.RightBracket, tokens.RightBrace:
		return -1
	}
	return 0
}

func isWord(each *tokens.Token, word string) bool {
	return each.Type != tokens.String && each.Val == word
}

// cut splits a tag at the first word or symbol that is outside all brackets.
func cut(tag []*tokens.Token, word string) (before, after []*tokens.Token, found bool) {
	depth := 0
	for i, each := range tag {
		if depth == 0 && isWord(each, word) && (i == 0 || tag[i-1].Type != tokens.Dot) {
			return tag[:i], tag[i+1:], true
		}
		depth += nesting(each)
	}
	return tag, nil, false
}
