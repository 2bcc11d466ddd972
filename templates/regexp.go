package templates

import (
	"time"

	"github.com/gns3kit/gns3kit/templates/internal/pyregexp"
)

// Regexp is a regular expression in Python's syntax, as Jinja2 and TextFSM templates hold them.
type Regexp = pyregexp.Regexp

// CompileRegexp reads a regular expression in Python's syntax. A match that takes longer than limit is an error.
func CompileRegexp(expression string, limit time.Duration) (*Regexp, error) {
	return pyregexp.Compile(expression, limit)
}
