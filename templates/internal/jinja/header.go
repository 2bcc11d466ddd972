package jinja

import (
	"strings"

	"github.com/nikolalohinski/gonja/v2/config"
)

// HeaderPrefix starts Ansible's first line of settings, as in "#jinja2: trim_blocks: True, lstrip_blocks: True".
const HeaderPrefix = "#jinja2:"

func newSyntax(trimBlocks, keepTrailingNewline bool) *config.Config {
	syntax := config.New()
	syntax.TrimBlocks, syntax.KeepTrailingNewline = trimBlocks, keepTrailingNewline
	return syntax
}

// readHeader applies the header to syntax, and returns the source after it.
func readHeader(source string, syntax *config.Config) (rest string, firstLine int) {
	source, found := strings.CutPrefix(source, HeaderPrefix)
	if !found {
		return source, 1
	}
	switches := map[string]*bool{
		"trim_blocks": &syntax.TrimBlocks, "lstrip_blocks": &syntax.LeftStripBlocks, "keep_trailing_newline": &syntax.KeepTrailingNewline,
	}
	marks := map[string]*string{
		"block_start_string": &syntax.BlockStartString, "block_end_string": &syntax.BlockEndString,
		"variable_start_string": &syntax.VariableStartString, "variable_end_string": &syntax.VariableEndString,
		"comment_start_string": &syntax.CommentStartString, "comment_end_string": &syntax.CommentEndString,
	}
	header, rest, _ := strings.Cut(source, "\n")
	for setting := range strings.SplitSeq(header, ",") {
		name, value, _ := strings.Cut(setting, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		unquoted := strings.Trim(value, `"'`)
		switch {
		// A quoted "False" is text, and so true, in Ansible.
		case switches[name] != nil && (strings.EqualFold(unquoted, "true") || strings.EqualFold(value, "false")):
			*switches[name] = strings.EqualFold(unquoted, "true")
		case switches[name] != nil:
			panic(fail("%s in the %s line takes True or False, without quotes", name, HeaderPrefix))
		case marks[name] != nil && len(unquoted) == len(value)-2 && unquoted != "" && !strings.ContainsAny(unquoted, `\ `):
			*marks[name] = unquoted
		case name != "":
			panic(fail("%.60q in the %s line is not supported; write for example trim_blocks: True", strings.TrimSpace(setting), HeaderPrefix))
		}
	}
	return rest, 2
}
