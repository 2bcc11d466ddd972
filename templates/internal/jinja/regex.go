package jinja

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/templates/internal/budget"
	"github.com/gns3kit/gns3kit/templates/internal/pyregexp"
)

func regexFilters() map[string]builtin {
	return map[string]builtin{
		"regex_replace": taking("pattern? replacement? ignorecase? multiline? count?", regexReplace),
		"regex_findall": taking("regex multiline? ignorecase?", regexFindAll),
		"regex_search":  regexSearch,
		"regex_escape": plain(func(r *run, value any) any {
			escaped := r.meter.NewOutput()
			for _, character := range r.str(value) {
				if strings.ContainsRune("()[]{}?*+-|^$\\.&~# \t\n\r\v\f", character) {
					must(escaped.Add(`\`))
				}
				must(escaped.Add(string(character)))
			}
			return escaped.String()
		}),
	}
}

// regexTest makes the tests match, which looks only at the start of a text, and search.
func regexTest(atStart bool) builtin {
	return taking("pattern ignorecase? multiline?", func(r *run, value any, args []any) any {
		match := checked(r.regexp(args[0], args[1], args[2]).Find(r.runes(r.str(value)), 0))
		if match == nil {
			return false
		}
		start, _ := match.Span()
		return start == 0 || !atStart
	})
}

func (r *run) regexp(pattern, ignoreCase, multiline any) *pyregexp.Regexp {
	expression := needText(orElse(pattern, ""))
	if flag(ignoreCase) {
		expression = "(?i)" + expression
	}
	if flag(multiline) {
		expression = "(?m)" + expression
	}
	compiled, found := r.regexps[expression]
	if !found {
		const maxKept, bytesPerByte = 1000, 256
		if len(r.regexps) >= maxKept {
			clear(r.regexps)
		}
		r.allocate(len(expression) * bytesPerByte)
		compiled = checked(pyregexp.Compile(expression, budget.MaxMatchTime))
		r.regexps[expression] = compiled
	}
	return compiled
}

// eachMatch visits the matches that do not overlap, until visit returns false.
func (r *run) eachMatch(pattern *pyregexp.Regexp, text []rune, visit func(*pyregexp.Match) bool) {
	for from := 0; from <= len(text); {
		r.check()
		match := checked(pattern.Find(text, from))
		if match == nil || !visit(match) {
			return
		}
		start, end := match.Span()
		if from = end; start == end && end < len(text) {
			// After an empty match, Python takes a longer one at the same place.
			if longer := checked(pattern.FindNonEmptyAt(text, end)); longer != nil {
				if !visit(longer) {
					return
				}
				_, from = longer.Span()
				continue
			}
		}
		if start == end {
			from++
		}
	}
}

// groupOf returns a group of a match by its number or name, or none if it took no part.
func groupOf(pattern *pyregexp.Regexp, match *pyregexp.Match, name string) any {
	number, err := strconv.Atoi(name)
	if err != nil {
		number = pattern.Number(name)
	}
	if number < 0 || number >= len(pattern.Names) {
		panic(fail("the regular expression has no group %.40s", name))
	}
	if text, matched := match.Group(number); matched {
		return text
	}
	return nil
}

var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^\\(?:g<(\w+)>|([0-7]{3}|0)|(\d\d?)|(.))`) })

func regexReplace(r *run, value any, args []any) any {
	pattern, text, replacement := r.regexp(args[0], args[2], args[3]), r.runes(r.str(value)), needText(orElse(args[1], ""))
	output, done, remaining := r.meter.NewOutput(), 0, size(args[4], 0)
	if remaining < 0 {
		panic(fail("the count of regex_replace cannot be negative"))
	}
	r.eachMatch(pattern, text, func(match *pyregexp.Match) bool {
		start, end := match.Span()
		must(output.Add(string(text[done:start])))
		for rest := replacement; rest != ""; {
			plain, _, escaped := strings.Cut(rest, `\`)
			must(output.Add(plain))
			if rest = rest[len(plain):]; escaped {
				expansion, length := expand(pattern, match, rest)
				must(output.Add(expansion))
				rest = rest[length:]
			}
		}
		done, remaining = end, remaining-1
		return remaining != 0
	})
	must(output.Add(string(text[done:])))
	return output.String()
}

// expand reads the escape at the start of a replacement.
func expand(pattern *pyregexp.Regexp, match *pyregexp.Match, replacement string) (text string, length int) {
	parts := reference().FindStringSubmatch(replacement)
	switch {
	case parts == nil || parts[2] != "":
	case parts[4] == "":
		text, _ = groupOf(pattern, match, parts[1]+parts[3]).(string)
		return text, len(parts[0])
	case strings.ContainsAny(parts[4], `\abfnrtv`):
		return unquote(`"` + parts[0] + `"`), len(parts[0])
	case strings.ToLower(parts[4]) == strings.ToUpper(parts[4]):
		return parts[0], len(parts[0])
	}
	panic(fail("the escape %.4q in a replacement is not supported", replacement))
}

func regexFindAll(r *run, value any, args []any) any {
	pattern, found := r.regexp(args[0], args[2], args[1]), r.newList(plainList)
	r.eachMatch(pattern, r.runes(r.str(value)), func(match *pyregexp.Match) bool {
		groups := r.newList(tuple)
		for number := min(1, len(pattern.Names)-1); number < len(pattern.Names); number++ {
			text, _ := match.Group(number)
			r.allocate(len(text))
			r.append(groups, text)
		}
		if len(groups.items) == 1 {
			r.append(found, groups.items[0])
		} else {
			r.append(found, groups)
		}
		return true
	})
	return found
}

func regexSearch(r *run, name string, value any, args arguments) any {
	if len(args.positional) == 0 {
		panic(fail("%s needs a regular expression", name))
	}
	flags := arguments{named: args.named}.bind(name, []string{"ignorecase?", "multiline?"})
	pattern := r.regexp(args.positional[0], flags[0], flags[1])
	match := checked(pattern.Find(r.runes(r.str(value)), 0))
	if match == nil {
		return nil
	}
	if len(args.positional) == 1 {
		return groupOf(pattern, match, "0")
	}
	groups := r.newList(plainList)
	for _, wanted := range args.positional[1:] {
		parts := reference().FindStringSubmatch(needText(wanted))
		if parts == nil || parts[4] != "" {
			panic(fail(`%s takes groups such as '\\1' or '\\g<name>', not %.40q`, name, wanted))
		}
		r.append(groups, groupOf(pattern, match, parts[1]+parts[2]+parts[3]))
	}
	return groups
}
