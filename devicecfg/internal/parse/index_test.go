package parse

import "testing"

func FuzzIndex(f *testing.F) {
	f.Add("Template, Platform, Command\na:b, x|y, sh[[ow]] ((?!z).)*$\n", "show")
	f.Fuzz(func(t *testing.T, index, command string) {
		rows, _ := parseIndex(index)
		for _, row := range rows {
			if found, err := row.matches("x", "x", command); found && (err != nil || len(row.templates) == 0) {
				t.Errorf("line %d matched with %v and templates %q", row.line, err, row.templates)
			}
		}
	})
}
