package templates

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/templates/internal/jinja"
)

const quoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

var (
	quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)` + quoted) })
	tagStart   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)\{[%#]|\{\{-?\s*(?:/\*|(?:` + quoted + `|[^"'}])*)`)
	})
	// goSyntax matches a comment, a $variable, a .field, a block, or a call without brackets, whose name it captures.
	goSyntax = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^/\*|\$|(?:^|[(|])\s*\.|\s\.\pL|^(?:if|with|range)\s+[\w(]|(?:^|[(|]\s*)(\pL\w*)\s+[.\d"]`)
	})
)

func isGo(name, source string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".j2", ".jinja", ".jinja2":
		return false
	case ".tmpl", ".gotmpl":
		return true
	}
	return !strings.HasPrefix(source, jinja.HeaderPrefix) && looksLikeGo(source)
}

// looksLikeGo decides by the first tag that only one of the two languages has. A template without one is Jinja2.
// Whether the source parses would not do: each parser takes some of the other's syntax for text.
func looksLikeGo(source string) bool {
	for _, tag := range tagStart().FindAllString(source, -1) {
		inside, isAction := strings.CutPrefix(tag, "{{")
		if !isAction {
			return false
		}
		inside = quotedText().ReplaceAllString(strings.TrimLeft(inside, "- \t\n"), `""`)
		for _, match := range goSyntax().FindAllStringSubmatch(inside, -1) {
			if match[1] != "not" || strings.HasSuffix(match[0], ".") {
				return true
			}
		}
	}
	return false
}
