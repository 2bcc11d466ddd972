package parse

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/templates"
)

// indexRow says which templates parse a command. Its patterns are compiled when first needed: an index has a thousand rows.
type indexRow struct {
	line              int
	templates         []string
	platformText      string
	platform, command pattern
}

var indexes = fileCache[[]indexRow]{load: parseIndex}

// lookUp returns the template files of the first row that matches.
func lookUp(indexPath string, p *platform.Platform, command string) ([]string, error) {
	rows, err := indexes.get(indexPath)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", indexPath, err)
	}
	name := cmp.Or(p.Parse.TextFSMName, p.Name)
	for _, row := range rows {
		found, err := row.matches(p.Name, name, strings.Join(strings.Fields(command), " "))
		if err != nil {
			return nil, fmt.Errorf("%s line %d cannot be used: %w", indexPath, row.line, err)
		}
		if found {
			var files []string
			for _, template := range row.templates {
				files = append(files, filepath.Join(filepath.Dir(indexPath), template))
			}
			return files, nil
		}
	}
	return nil, fmt.Errorf("%s has no template for it on platform %q", indexPath, name)
}

// matches also takes a row that spells out the platform's own name, since a user's platform inherits the other one.
func (r indexRow) matches(ownName, textFSMName, command string) (bool, error) {
	if found, err := r.platform(textFSMName); !found && r.platformText != ownName {
		return false, err
	}
	return r.command(command)
}

func parseIndex(text string) ([]indexRow, error) {
	var header []string
	var rows []indexRow
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		cells := strings.Split(line, ",")
		for column, cell := range cells {
			cells[column] = strings.TrimSpace(cell)
		}
		if header == nil {
			if header = cells; !slices.Contains(header, "Template") || !slices.Contains(header, "Command") {
				return nil, fmt.Errorf("line %d is not the header: Template, Hostname, Platform, Command", i+1)
			}
		} else if len(cells) == len(header) { // TextFSM skips the other rows too
			cell := func(heading string) string {
				if column := slices.Index(header, heading); column >= 0 {
					return cells[column]
				}
				return ""
			}
			rows = append(rows, indexRow{i + 1, strings.Split(cell("Template"), ":"), cell("Platform"), lazyPattern(cell("Platform")), lazyPattern(cell("Command"))})
		}
	}
	return rows, nil
}

var completion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\[.+?\]\]`) })

type pattern func(text string) (bool, error)

// lazyPattern matches at the start of a text, with sh[[ow]] standing for sh, sho and show.
func lazyPattern(cell string) pattern {
	compile := sync.OnceValues(func() (*templates.Regexp, error) {
		return compileAtStart(completion().ReplaceAllStringFunc(cell, func(word string) string {
			letters := strings.Split(word[2:len(word)-2], "")
			return "(?:" + strings.Join(letters, "(?:") + strings.Repeat(")?", len(letters))
		}))
	})
	return func(text string) (bool, error) {
		compiled, err := compile()
		if err != nil {
			return false, err
		}
		match, err := compiled.Find([]rune(text), 0)
		return match != nil, err
	}
}
