package jinja

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

// piece is literal text (Data), a {{ }} tag (VariableBegin) or a {% %} tag (BlockBegin).
type piece struct {
	kind   tokens.Type
	line   int
	text   string
	tokens []*tokens.Token
}

type splitter struct {
	syntax    *config.Config
	firstLine int
	// keepBackslashes is Ansible's rule for a {{ }} tag in a variable: '\1' is a backslash and a 1.
	keepBackslashes bool
	line            *int
}

// split cuts the source into pieces, without comments and with whitespace control applied.
func (s splitter) split(source string) []piece {
	if !s.syntax.KeepTrailingNewline {
		source = strings.TrimSuffix(source, "\n")
	}
	lexing := s.syntax.Inherit()
	lexing.KeepTrailingNewline, lexing.TrimBlocks, lexing.LeftStripBlocks = true, false, false
	stream := tokens.LexAll(misread.Replace(source), lexing)
	var pieces []piece
	trimStart, afterText := unchanged, false
	*s.line = s.firstLine
	for !stream.EOF() {
		start := stream.Current()
		*s.line = max(*s.line, start.Line+s.firstLine-1)
		if start.Type == tokens.Error {
			panic(fail("%s", start.Val))
		}
		stream.Next()
		if start.Type == tokens.Data {
			pieces, afterText = append(pieces, piece{kind: tokens.Data, line: *s.line, text: trimStart(source[start.Pos : start.Pos+len(start.Val)])}), true
			continue
		}
		if afterText {
			last := &pieces[len(pieces)-1]
			last.text = s.trimBefore(last.text, source, start)
		}
		inside, end := readTag(stream, start)
		trimStart, afterText = s.trimAfter(source, start, inside, end), false
		if start.Type != tokens.CommentBegin {
			pieces = append(pieces, piece{kind: start.Type, line: *s.line, tokens: s.verify(source, start, inside, end)})
		}
	}
	return pieces
}

// misread hides, behind as many bytes, what gonja gets wrong: a no-break space, and an escaped backslash before a closing quote.
// Text and strings are taken from the source itself.
var misread = strings.NewReplacer(`\\`, "__", "\u00a0", "  ")

func unchanged(text string) string { return text }

// marks returns what opens and closes a kind of tag.
func (s splitter) marks(kind tokens.Type) (opening, closing string) {
	switch kind {
	case tokens.VariableBegin:
		return s.syntax.VariableStartString, s.syntax.VariableEndString
	case tokens.BlockBegin:
		return s.syntax.BlockStartString, s.syntax.BlockEndString
	}
	return s.syntax.CommentStartString, s.syntax.CommentEndString
}

// trimBefore applies "{%-" and lstrip_blocks to the text before a tag.
func (s splitter) trimBefore(text, source string, start *tokens.Token) string {
	opening, _ := s.marks(start.Type)
	tag := source[start.Pos+len(opening):]
	if strings.HasPrefix(tag, "-") {
		return strings.TrimRightFunc(text, isSpace)
	}
	if !s.syntax.LeftStripBlocks || start.Type == tokens.VariableBegin || strings.HasPrefix(tag, "+") {
		return text
	}
	before := strings.TrimRightFunc(source[:start.Pos], func(character rune) bool { return character != '\n' && isSpace(character) })
	if before == "" || strings.HasSuffix(before, "\n") {
		return strings.TrimSuffix(text, source[len(before):start.Pos])
	}
	return text
}

// trimAfter returns what "-%}" and trim_blocks do to the text after a tag.
func (s splitter) trimAfter(source string, start *tokens.Token, inside []*tokens.Token, end *tokens.Token) func(string) string {
	_, closing := s.marks(start.Type)
	tag := source[start.Pos+len(start.Val) : end.Pos+len(end.Val)-len(closing)]
	opensRaw := start.Type == tokens.BlockBegin && len(inside) == 1 && strings.TrimSpace(inside[0].Val) == "raw"
	switch {
	case strings.HasSuffix(tag, "-"):
		return func(text string) string { return strings.TrimLeftFunc(text, isSpace) }
	case !s.syntax.TrimBlocks || start.Type == tokens.VariableBegin || strings.HasSuffix(tag, "+") || opensRaw:
		return unchanged
	}
	return func(text string) string { return strings.TrimPrefix(text, "\n") }
}

func readTag(stream *tokens.Stream, start *tokens.Token) (inside []*tokens.Token, end *tokens.Token) {
	closing := map[tokens.Type]tokens.Type{
		tokens.VariableBegin: tokens.VariableEnd, tokens.BlockBegin: tokens.BlockEnd, tokens.CommentBegin: tokens.CommentEnd,
	}[start.Type]
	for !stream.End() {
		token := stream.Next()
		if token.Type == closing {
			return inside, token
		}
		inside = append(inside, token)
	}
	if stream.IsError() {
		panic(fail("this %s tag has an unclosed quote or bracket, or a stray character (%.60s)", start.Val, strings.TrimSpace(stream.Current().Val)))
	}
	panic(fail("this %s tag is never closed", start.Val))
}

var spellings = sync.OnceValue(func() map[tokens.Type]*regexp.Regexp {
	return map[tokens.Type]*regexp.Regexp{
		tokens.String:  regexp.MustCompile(`(?s)^(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')`),
		tokens.Integer: regexp.MustCompile(`^(?:0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|[1-9](?:_?[0-9])*|0)`),
		tokens.Float:   regexp.MustCompile(`^[0-9]+(?:(?:\.[0-9]+)?[eE][-+]?[0-9]+|\.[0-9]+)`),
		tokens.Name:    regexp.MustCompile(`^[\pL_][\pL0-9_]*`),
	}
})

// verify checks that the tokens spell out the whole tag as Python reads it, and gives each its exact value.
// gonja glues line breaks and unknown characters to the next token, and reads 010 as 8.
func (s splitter) verify(source string, start *tokens.Token, inside []*tokens.Token, end *tokens.Token) []*tokens.Token {
	rest := source[start.Pos+len(start.Val) : end.Pos]
	opening, closing := s.marks(start.Type)
	if start.Type == tokens.VariableBegin && start.Val == opening && strings.HasPrefix(rest, "+") {
		rest, inside = rest[1:], inside[1:]
	}
	var verified []*tokens.Token
	for _, token := range inside {
		rest = strings.TrimLeftFunc(rest, isSpace)
		text := strings.TrimLeft(token.Val, "\n")
		if text == "" && token.Type == tokens.Name {
			continue
		}
		if token.Type >= tokens.Not && token.Type <= tokens.Or {
			token.Type = tokens.Name // whether it is a keyword depends on its neighbours; see rewrite
		}
		spelled := rest[:min(len(rest), len(text))]
		if pattern, found := spellings()[token.Type]; found {
			spelled = pattern.FindString(rest)
		} else if strings.Trim(text, "+-*/%~|.,:=<>!()[]{}") != "" {
			spelled = ""
		}
		if spelled == "" || spelled != text && token.Type != tokens.String {
			panic(unreadable(rest))
		}
		rest, token.Val = rest[len(spelled):], spelled
		if token.Type == tokens.String && s.keepBackslashes && start.Type == tokens.VariableBegin {
			token.Val = spelled[1 : len(spelled)-1]
		} else if token.Type == tokens.String {
			token.Val = unquote(spelled)
		}
		verified = append(verified, token)
	}
	if rest = strings.TrimLeftFunc(rest+end.Val[:len(end.Val)-len(closing)], isSpace); rest != "" && rest != "-" && rest != "+" {
		panic(unreadable(rest))
	}
	// As in Python, a colon may end a tag that opens a block.
	if last := len(verified) - 1; start.Type == tokens.BlockBegin && last > 0 && verified[last].Type == tokens.Colon {
		return verified[:last]
	}
	return verified
}

func unreadable(rest string) failure {
	return fail("cannot read %.30q as Jinja2; text, addresses and numbers with a leading zero need quotes", strings.TrimSpace(rest))
}

// unquote applies Python's escapes: an unknown one, such as the \d of a regular expression, stays as it is.
func unquote(literal string) string {
	var text strings.Builder
	for rest := literal[1 : len(literal)-1]; ; {
		plain, escaped, found := strings.Cut(rest, `\`)
		text.WriteString(plain)
		if !found {
			return text.String()
		}
		switch next := escaped[0]; {
		case next == '"' || next == '\'':
			text.WriteByte(next)
			rest = escaped[1:]
		case next > ' ' && next < 0x7f && !strings.ContainsRune(`\abfnrtvxuUN01234567`, rune(next)) || next == ' ':
			text.WriteByte('\\')
			rest = escaped
		default:
			character, _, tail, err := strconv.UnquoteChar(rest[len(plain):], 0)
			if err != nil {
				panic(fail(`the escape \%.1s in %.40s is not supported; write \\ for a backslash`, escaped, literal))
			}
			text.WriteRune(character)
			rest = tail
		}
	}
}
