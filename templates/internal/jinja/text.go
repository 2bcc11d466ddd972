package jinja

import (
	"math"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gns3kit/gns3kit/templates/internal/pyregexp"
	"github.com/gns3kit/gns3kit/templates/textfile"
)

func textFilters() map[string]builtin {
	methods := textMethods()
	onAnyValue := func(method builtin) builtin {
		return func(r *run, name string, subject any, args arguments) any {
			return method(r, name, r.str(subject), args)
		}
	}
	return map[string]builtin{
		"string":     plain(func(r *run, value any) any { return r.str(value) }),
		"upper":      onAnyValue(methods["upper"]),
		"lower":      onAnyValue(methods["lower"]),
		"capitalize": onAnyValue(methods["capitalize"]),
		"trim":       onAnyValue(methods["strip"]),
		"title": onAnyValue(recasing(func(previous rune) bool {
			return previous == 0 || isSpace(previous) || strings.ContainsRune("-({[<", previous)
		})),
		"center": taking("width?", func(r *run, value any, args []any) any { return center(r, r.str(value), []any{args[0], absent{}}) }),
		"wordcount": plain(func(r *run, value any) any {
			var words int64
			r.eachMatch(r.regexp(`\w+`, false, false), r.runes(r.str(value)), func(*pyregexp.Match) bool {
				words++
				return true
			})
			return words
		}),
		"urlencode": onText("", func(r *run, text string, _ []any) any {
			r.reserve(3 * len(text))
			return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(text))
		}),
		"safe":     plain(func(r *run, value any) any { return r.str(value) }),
		"indent":   onText("width? first? blank?", indent),
		"truncate": onText("length? killwords? end? leeway?", truncateText),
		"format":   formatFilter,
		"replace": taking("old new count?", func(r *run, value any, args []any) any {
			return replace(r, r.str(value), []any{r.str(args[0]), r.str(args[1]), args[2]})
		}),
	}
}

func onText(parameters string, apply func(r *run, text string, args []any) any) builtin {
	return taking(parameters, func(r *run, subject any, args []any) any { return apply(r, needText(subject), args) })
}

// isSpace is Python's str.isspace.
func isSpace(character rune) bool {
	return unicode.IsSpace(character) || character >= 0x1c && character <= 0x1f
}

// size reads a width or count, within what an int can hold.
func size(argument any, fallback int64) int {
	return int(max(min(needInt(orElse(argument, fallback)), math.MaxInt32), math.MinInt32))
}

// recasing makes a letter a capital where the character before it, 0 at the start, says so, and small elsewhere.
func recasing(capitalAfter func(previous rune) bool) builtin {
	return plain(func(r *run, text any) any { return r.recase(needText(text), capitalAfter) })
}

func (r *run) recase(text string, capitalAfter func(previous rune) bool) string {
	r.reserve(len(text))
	var previous rune
	return strings.Map(func(character rune) rune {
		if !hasSimpleCase(character) {
			panic(fail("changing the case of %q is not supported", character))
		}
		capital := capitalAfter(previous)
		previous = character
		if capital {
			return unicode.ToUpper(character)
		}
		return unicode.ToLower(character)
	}, text)
}

// hasSimpleCase is true of Latin and Cyrillic letters that Python maps one to one, and of what has no case.
func hasSimpleCase(character rune) bool {
	if character < 0x180 || character >= 0x400 && character < 0x460 {
		return character != 0 && character != 'ß' && character != 'İ' && character != 'ŉ'
	}
	return unicode.SimpleFold(character) == character && !unicode.IsLower(character) && !unicode.IsUpper(character)
}

func never(rune) bool { return false }

func replace(r *run, text string, args []any) any {
	old, replacement, count := needText(args[0]), needText(args[1]), size(args[2], -1)
	found := strings.Count(text, old)
	if count >= 0 {
		found = min(found, count)
	}
	r.reserve(len(text) + found*(len(replacement)-len(old)))
	return strings.Replace(text, old, replacement, found)
}

func (r *run) lines(text string) []string {
	if strings.ContainsAny(text, "\v\f\x1c\x1d\x1e\u0085\u2028\u2029") {
		panic(fail("the text has a line break other than CR or LF"))
	}
	r.allocate(len(text) + (strings.Count(text, "\n")+strings.Count(text, "\r"))*itemBytes)
	lines := strings.Split(textfile.UnixLines(text), "\n")
	if last := len(lines) - 1; lines[last] == "" {
		return lines[:last]
	}
	return lines
}

func indent(r *run, text string, args []any) any {
	margin, isText := args[0].(string)
	if !isText {
		margin = r.repeat(" ", int64(size(args[0], 4))).(string)
	}
	indented := r.meter.NewOutput()
	for i, line := range r.lines(text + "\n") {
		if i > 0 {
			must(indented.Add("\n"))
		}
		if i == 0 && flag(args[1]) || i > 0 && (line != "" || flag(args[2])) {
			must(indented.Add(margin))
		}
		must(indented.Add(line))
	}
	return indented.String()
}

func truncateText(r *run, text string, args []any) any {
	limit, end, leeway := size(args[0], 255), needText(orElse(args[2], "...")), size(args[3], 5)
	room := limit - utf8.RuneCountInString(end)
	if room < 0 || leeway < 0 {
		panic(fail("truncate needs a length of at least that of its end, and a leeway of 0 or more"))
	}
	if utf8.RuneCountInString(text) <= limit+leeway {
		return text
	}
	kept := string(r.runes(text)[:room])
	if space := strings.LastIndex(kept, " "); space >= 0 && !flag(args[1]) {
		kept = kept[:space]
	}
	return r.concatenate(kept, end)
}

func formatFilter(r *run, name string, format any, args arguments) any {
	if len(args.named) == 0 {
		return r.percentFormat(r.str(format), r.newList(tuple, args.positional...))
	}
	if len(args.positional) > 0 {
		panic(fail("format takes values by position or by name, not both"))
	}
	fields := r.newDict()
	update(r, name, fields, args)
	return r.percentFormat(r.str(format), fields)
}

func (r *run) join(separator string, items iterator) string {
	joined, before := r.meter.NewOutput(), ""
	for item := range items.all {
		must(joined.Add(before))
		must(joined.Add(r.str(item)))
		before = separator
	}
	return joined.String()
}
