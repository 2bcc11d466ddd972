package jinja

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/gns3kit/gns3kit/templates/values"
)

// method is the allow-list of Python methods.
func method(owner any, name string) builtin {
	switch owner.(type) {
	case string:
		return find("text method", name, textMethods())
	case []any, *list:
		return find("list method", name, listMethods())
	case values.Map, *dict:
		return find("mapping method", name, mappingMethods())
	case *loop:
		return find("loop method", name, map[string]builtin{"cycle": cycle, "changed": changed})
	}
	panic(fail("%s has no method %q", kindOf(owner), name))
}

func cycle(_ *run, _ string, owner any, args arguments) any {
	if len(args.positional) == 0 || len(args.named) > 0 {
		panic(fail("loop.cycle needs the values to cycle through"))
	}
	return args.positional[(owner.(*loop).index-1)%int64(len(args.positional))]
}

func changed(r *run, name string, owner any, args arguments) any {
	arguments{named: args.named}.bind(name, nil)
	l := owner.(*loop)
	same := l.watched != nil && r.equal(l.watched, args.positional)
	l.watched = append([]any{}, args.positional...)
	return !same
}

var textMethods = sync.OnceValue(func() map[string]builtin {
	return map[string]builtin{
		"upper":        recasing(func(rune) bool { return true }),
		"lower":        recasing(never),
		"capitalize":   recasing(func(previous rune) bool { return previous == 0 }),
		"strip":        stripping(strings.TrimFunc),
		"lstrip":       stripping(strings.TrimLeftFunc),
		"rstrip":       stripping(strings.TrimRightFunc),
		"startswith":   matching(strings.HasPrefix),
		"endswith":     matching(strings.HasSuffix),
		"removeprefix": withText(strings.TrimPrefix),
		"removesuffix": withText(strings.TrimSuffix),
		"count":        withText(func(text, part string) int64 { return int64(strings.Count(text, part)) }),
		"find":         withText(findText),
		"ljust":        justifying("<"),
		"rjust":        justifying(">"),
		"zfill":        onText("width", zeroFill),
		"replace":      onText("old new count?", replace),
		"split":        onText("sep? maxsplit?", splitText),
		"rsplit":       onText("sep? maxsplit?", splitFromRight),
		"splitlines":   onText("", func(r *run, text string, _ []any) any { return r.texts(r.lines(text)) }),
		"isdigit":      onText("", isDigits),
		"isalpha":      allOf(unicode.IsLetter),
		"isalnum":      allOf(func(character rune) bool { return unicode.IsLetter(character) || unicode.IsNumber(character) }),
		"isspace":      allOf(isSpace),
		"isdecimal":    allOf(unicode.IsDigit),
		"isnumeric":    onText("", isDigits),
		"islower":      onText("", func(_ *run, text string, _ []any) any { return hasOnlyCase(text, unicode.IsLower, unicode.IsUpper) }),
		"isupper":      onText("", func(_ *run, text string, _ []any) any { return hasOnlyCase(text, unicode.IsUpper, unicode.IsLower) }),
		"title":        recasing(func(previous rune) bool { return !unicode.IsUpper(previous) && !unicode.IsLower(previous) }),
		"center":       onText("width fillchar?", center),
		"partition":    partitioning(strings.Index, func(text string) []any { return []any{text, "", ""} }),
		"rpartition":   partitioning(strings.LastIndex, func(text string) []any { return []any{"", "", text} }),
		"rfind":        withText(func(text, part string) int64 { return runeIndex(text, strings.LastIndex(text, part)) }),
		"index": withText(func(text, part string) int64 {
			if !strings.Contains(text, part) {
				panic(fail("%.40q is not in the text", part))
			}
			return findText(text, part)
		}),
		"format": braceFormat,
		"join": onText("iterable", func(r *run, separator string, args []any) any {
			return r.join(separator, r.iterate(args[0]).each(func(item any) any { return needText(item) }))
		}),
	}
})

func withText[T any](apply func(text, argument string) T) builtin {
	return onText("text", func(_ *run, text string, args []any) any { return apply(text, needText(args[0])) })
}

func stripping(trim func(string, func(rune) bool) string) builtin {
	return onText("chars?", func(r *run, text string, args []any) any {
		if orElse(args[0], nil) == nil {
			return trim(text, isSpace)
		}
		characters := needText(args[0])
		return trim(text, func(character rune) bool {
			r.check()
			return strings.ContainsRune(characters, character)
		})
	})
}

func matching(has func(text, part string) bool) builtin {
	return onText("text", func(r *run, text string, args []any) any {
		parts, kind, _ := asList(args[0])
		if kind != tuple {
			parts = args
		}
		return slices.ContainsFunc(parts, func(part any) bool {
			r.check()
			return has(text, needText(part))
		})
	})
}

func findText(text, part string) int64 { return runeIndex(text, strings.Index(text, part)) }

func runeIndex(text string, at int) int64 {
	if at < 0 {
		return -1
	}
	return int64(utf8.RuneCountInString(text[:at]))
}

func partitioning(index func(text, part string) int, without func(text string) []any) builtin {
	return onText("sep", func(r *run, text string, args []any) any {
		separator := needText(args[0])
		if separator == "" {
			panic(fail("the separator of partition cannot be empty"))
		}
		if at := index(text, separator); at >= 0 {
			return r.newList(tuple, text[:at], separator, text[at+len(separator):])
		}
		return r.newList(tuple, without(text)...)
	})
}

func allOf(is func(rune) bool) builtin {
	return onText("", func(_ *run, text string, _ []any) any { return text != "" && strings.TrimLeftFunc(text, is) == "" })
}

func hasOnlyCase(text string, wanted, other func(rune) bool) bool {
	return strings.ContainsFunc(text, wanted) && !strings.ContainsFunc(text, other)
}

// center puts the odd fill character on the left if the width is odd, as Python does.
func center(r *run, text string, args []any) any {
	width, length := size(args[0], 80), utf8.RuneCountInString(text)
	gap := max(0, width-length)
	text = justifying(">")(r, "center", text, arguments{positional: []any{int64(length + gap/2 + gap&width&1), args[1]}}).(string)
	return justifying("<")(r, "center", text, arguments{positional: []any{int64(width), args[1]}})
}

func justifying(align string) builtin {
	return onText("width fillchar?", func(r *run, text string, args []any) any {
		fill := needText(orElse(args[1], " "))
		if utf8.RuneCountInString(fill) != 1 {
			panic(fail("the fill must be one character"))
		}
		return r.pad("", text, layout{fill: fill, align: align, width: size(args[0], 0)})
	})
}

func zeroFill(r *run, text string, args []any) any {
	signLength := 0
	if strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-") {
		signLength = 1
	}
	return r.pad(text[:signLength], text[signLength:], layout{fill: "0", align: "=", width: size(args[0], 0)})
}

func isDigits(_ *run, text string, _ []any) any {
	if strings.ContainsFunc(text, func(character rune) bool { return character > unicode.MaxASCII && unicode.IsNumber(character) }) {
		panic(fail("isdigit is supported for the digits 0 to 9 only"))
	}
	return text != "" && strings.Trim(text, "0123456789") == ""
}

func (r *run) texts(parts []string) *list {
	made := r.newList(plainList)
	for _, part := range parts {
		r.append(made, part)
	}
	return made
}

func splitText(r *run, text string, args []any) any {
	separator, splits := orElse(args[0], nil), size(args[1], -1)
	if separator == "" {
		panic(fail("the separator of split cannot be empty"))
	}
	parts := r.newList(plainList)
	for ; ; splits-- {
		var at, width int
		if separator == nil {
			if text = strings.TrimLeftFunc(text, isSpace); text == "" {
				return parts
			}
			at = strings.IndexFunc(text, isSpace)
		} else {
			at, width = strings.Index(text, needText(separator)), len(needText(separator))
		}
		if at < 0 || splits == 0 {
			r.append(parts, text)
			return parts
		}
		r.append(parts, text[:at])
		text = text[at+width:]
	}
}

// splitFromRight is splitText seen in a mirror.
func splitFromRight(r *run, text string, args []any) any {
	separator := args[0]
	if forwards, ok := separator.(string); ok {
		separator = r.backwards(forwards)
	}
	parts := splitText(r, r.backwards(text), []any{separator, args[1]}).(*list)
	slices.Reverse(parts.items)
	for i, part := range parts.items {
		parts.items[i] = r.backwards(part.(string))
	}
	return parts
}

func (r *run) backwards(text string) string {
	characters := r.runes(text)
	slices.Reverse(characters)
	return string(characters)
}
