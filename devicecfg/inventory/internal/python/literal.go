package python

import (
	"errors"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/templates/values"
)

// Literal returns the number, boolean, quoted text, list or mapping that text spells in Python, or else the text itself.
// It is how Ansible reads a value in an INI file.
func Literal(text string) any {
	reader := literalReader{rest: text}
	value := reader.tuple(0)
	if reader.skip(); reader.failed || reader.rest != "" || strings.TrimSpace(text) == "" || strings.TrimSpace(text)[0] == '#' {
		return text
	}
	return value
}

type literalReader struct {
	rest   string
	failed bool
	depth  int
}

// skip passes spaces and a comment.
func (r *literalReader) skip() {
	if r.rest = strings.TrimLeft(r.rest, " \t"); strings.HasPrefix(r.rest, "#") {
		r.rest = ""
	}
}

// take passes a mark if it comes next. The mark 0 is the end of the text.
func (r *literalReader) take(mark byte) bool {
	if r.skip(); r.rest == "" || r.rest[0] != mark {
		return r.rest == "" && mark == 0
	}
	r.rest = r.rest[1:]
	return true
}

// items calls read for each item up to the closing mark, and reports whether there was a comma.
func (r *literalReader) items(closing byte, read func()) (comma bool) {
	r.depth++
	r.failed = r.failed || r.depth > values.MaxDepth
	for !r.failed && !r.take(closing) {
		if read(); !r.take(',') {
			r.failed = r.failed || !r.take(closing)
			break
		}
		comma = true
	}
	r.depth--
	return comma
}

func (r *literalReader) list(closing byte) (items []any, comma bool) {
	items = []any{}
	comma = r.items(closing, func() { items = append(items, r.value()) })
	return items, comma
}

func (r *literalReader) tuple(closing byte) any {
	items, comma := r.list(closing)
	if len(items) == 1 && !comma {
		return items[0]
	}
	return items
}

func (r *literalReader) value() any {
	switch {
	case r.take('('):
		return r.tuple(')')
	case r.take('['):
		items, _ := r.list(']')
		return items
	case r.take('{'):
		return r.mapping()
	case r.atQuote():
		return r.quoted()
	}
	end := strings.IndexAny(r.rest+" ", " \t,:)]}#")
	word := r.rest[:end]
	r.rest = r.rest[end:]
	switch {
	case word == "True" || word == "False":
		return word == "True"
	case word == "None":
		return nil
	case numbers().intLiteral.MatchString(word):
		return r.number(integer(word, 0))
	case numbers().floatLiteral.MatchString(word):
		return r.number(float(word))
	}
	r.failed = true
	return nil
}

func (r *literalReader) number(value any) any {
	_, isText := value.(string)
	r.failed = r.failed || isText
	return value
}

func (r *literalReader) mapping() any {
	var mapping values.Map
	r.items('}', func() {
		switch key := r.value(); key.(type) {
		case string, int64:
			r.failed = r.failed || !r.take(':')
			mapping.Set(key, r.value())
		default:
			r.failed = true
		}
	})
	return mapping
}

func (r *literalReader) atQuote() bool {
	r.skip()
	return r.rest != "" && (r.rest[0] == '"' || r.rest[0] == '\'')
}

// quoted reads texts in quotes; those that stand side by side are joined.
func (r *literalReader) quoted() string {
	var text strings.Builder
	for !r.failed && r.atQuote() {
		quote := r.rest[0]
		for r.rest = r.rest[1:]; r.rest != "" && r.rest[0] != quote; {
			character, _, rest, err := strconv.UnquoteChar(r.rest, quote)
			switch {
			case err == nil:
			case strings.HasPrefix(r.rest, `\'`), strings.HasPrefix(r.rest, `\"`):
				character, rest = rune(r.rest[1]), r.rest[2:]
			default: // Python keeps the backslash of an escape that it does not know
				character, rest = rune(r.rest[0]), r.rest[1:]
			}
			text.WriteRune(character)
			r.rest = rest
		}
		r.failed = r.rest == ""
		r.rest = strings.TrimPrefix(r.rest, string(quote))
	}
	return text.String()
}

// Split cuts a line into words as Python's shlex does, where # outside quotes starts a comment even within a word.
func Split(line string) ([]string, error) {
	var words []string
	var word []byte
	var quote byte
	for i := 0; i < len(line) && (quote != 0 || line[i] != '#'); i++ {
		c := line[i]
		switch {
		case quote == 0 && (c == ' ' || c == '\t'):
			if word != nil {
				words, word = append(words, string(word)), nil
			}
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, word = c, append([]byte{}, word...)
		case c == '\\' && i+1 < len(line) && (quote == 0 || quote == '"' && (line[i+1] == '"' || line[i+1] == '\\')):
			i++
			word = append(word, line[i])
		default:
			word = append(word, c)
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote is not closed")
	}
	if word != nil {
		words = append(words, string(word))
	}
	return words, nil
}
