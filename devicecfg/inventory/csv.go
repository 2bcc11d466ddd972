package inventory

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/listing"
	"github.com/gns3kit/gns3kit/templates/values"
)

const (
	separators = ",;\t|"
	// headerWithinLines is how far down the header may be, under titles and notes.
	headerWithinLines = 50
)

// header is the row that names the columns.
type header struct {
	line      int
	separator rune
	headings  []string
	names     []string // the plain name of each heading
}

func parseCSV(text string) ([]entry, error) {
	head, body, err := findHeader(text)
	if err != nil {
		return nil, err
	}
	reader := newReader(body, head.separator)
	var entries []entry
	for {
		cells, err := readRow(reader)
		if errors.Is(err, io.EOF) {
			return entries, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf(`line %d: %w; put the whole value in quotes and double each " in it`, head.line+bad.StartLine, bad.Err)
		}
		if isBlank(cells) || strings.HasPrefix(cells[0], "#") || cells[0] == "```" || slices.Equal(cells, head.headings) {
			continue
		}
		if len(entries) == MaxDevices {
			return nil, listing.ErrTooManyHosts
		}
		if len(entries)*len(head.names) >= MaxCells {
			return nil, fmt.Errorf("more than the limit of %d cells; split the file", MaxCells)
		}
		line, _ := reader.FieldPos(0)
		entries = append(entries, head.entry(head.line+line, cells))
	}
}

// findHeader returns the row that names the most of a device's fields, the first of equals, and the text below it.
func findHeader(text string) (best header, body string, err error) {
	for line := 1; line <= headerWithinLines && text != ""; line++ {
		var row string
		row, text, _ = strings.Cut(text, "\n")
		for _, separator := range separators {
			if strings.Count(row, string(separator)) >= MaxColumns {
				if best.isComplete() {
					continue
				}
				return header{}, "", fmt.Errorf("line %d: more than the limit of %d columns", line, MaxColumns)
			}
			headings, _ := readRow(newReader(row, separator))
			head := header{line: line, separator: separator, headings: headings}
			for _, heading := range headings {
				head.names = append(head.names, fieldRole(heading))
			}
			if head.score() > best.score() {
				best, body = head, text
			}
		}
	}
	switch {
	case best.line == 0:
		return best, "", errors.New("no header row was found; start the file with a line such as name,host,platform or name,connect,platform")
	case best.has("connect") && !best.isComplete():
		return best, "", fmt.Errorf(`line %d: the header has no "name" column, only %.200s`, best.line, strings.Join(best.headings, ", "))
	case !best.isComplete():
		return best, "", fmt.Errorf(`line %d: the header has no "connect" column, only %.200s; add that, or "host"`, best.line, strings.Join(best.headings, ", "))
	}
	return best, body, best.checkRepeats()
}

// hasHeader reports whether text reads as CSV. A lone word such as "host" could be an Ansible host, but hardly is.
func hasHeader(text string) bool {
	head, _, _ := findHeader(text)
	return head.isComplete() && (len(head.headings) > 1 || head.line == 1)
}

func (h *header) has(names ...string) bool {
	return slices.ContainsFunc(h.names, func(name string) bool { return slices.Contains(names, name) })
}

func (h *header) isComplete() bool {
	return h.has("name") && h.has("connect") || h.has(addressFields...)
}

// score tells the header from a title or a comment that happens to hold a word such as "host".
func (h *header) score() (score int) {
	switch {
	case len(h.headings) == 0 || strings.HasPrefix(h.headings[0], "#") && h.headings[0] != "#":
		return 0
	case h.has("name") && h.has("connect"):
		return MaxColumns
	case !h.isComplete() && h.has("name", "connect"):
		return 1
	case !h.isComplete():
		return 0
	}
	for _, field := range append([]string{"name", "platform", "device_type", "port", "username", "password"}, addressFields...) {
		if h.has(field) {
			score += 2
		}
	}
	return score + min(len(h.headings)-1, 1)
}

func (h *header) checkRepeats() error {
	for i, name := range h.names {
		if name != "" && slices.Contains(h.names[:i], name) {
			return fmt.Errorf("line %d: the header has two %q columns; keep one", h.line, name)
		}
	}
	return nil
}

// entry gives each cell under its plain name and, for a variable, under its heading as typed too.
func (h *header) entry(line int, cells []string) entry {
	row := entry{line: line}
	if len(cells) < len(h.names) && !isBlank(h.names[len(cells):]) {
		row.err = fmt.Errorf("the row fills %d of the header's %d columns; add the missing %q separators", len(cells), len(h.names), h.separator)
		return row
	}
	for i, cell := range cells {
		switch {
		case i < len(h.names) && h.names[i] != "":
			var value any = cell
			if cell == "" {
				value = values.Blank{}
			}
			row.fields.Set(h.names[i], value)
			if !slices.Contains([]string{"name", "connect", "platform", "device_type"}, h.names[i]) {
				row.fields.Set(h.headings[i], value)
			}
		case cell != "" && slices.ContainsFunc(h.names, listing.NamesSecret):
			row.err = fmt.Errorf("column %d has a value but no heading; name the column, or quote a value that holds %q", i+1, h.separator)
			return row
		case cell != "":
			row.err = fmt.Errorf("%.40q is in column %d, which has no heading; name the column, or quote a value that holds %q", cell, i+1, h.separator)
			return row
		}
	}
	return row
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

func readRow(reader *csv.Reader) ([]string, error) {
	cells, err := reader.Read()
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells, err
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}
