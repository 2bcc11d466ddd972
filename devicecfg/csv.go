package devicecfg

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

// CSV returns the parsed output of Show as one table, with the device and the command in each row.
// A cell that a spreadsheet would run as a formula gets an apostrophe in front.
func CSV(results ...Result) string {
	columns := []string{"device", "command"}
	var rows []map[string]string
	for _, result := range results {
		for _, command := range result.Commands {
			for _, record := range records(command.Parsed) {
				row := map[string]string{"device": result.Device, "command": command.Command}
				for _, cell := range record {
					if _, taken := row[cell.name]; taken {
						cell.name = "output." + cell.name
					}
					if row[cell.name] = cellText(cell.value); !slices.Contains(columns, cell.name) {
						columns = append(columns, cell.name)
					}
				}
				rows = append(rows, row)
			}
		}
	}
	var text strings.Builder
	table := csv.NewWriter(&text)
	for i := -1; i < len(rows); i++ {
		cells := make([]string, len(columns))
		for at, name := range columns {
			if i >= 0 {
				name = rows[i][name]
			}
			cells[at] = inert(name)
		}
		_ = table.Write(cells) // a strings.Builder takes everything
	}
	table.Flush()
	// Without the mark, Excel reads the file in the system's own code page.
	if utf8.RuneCountInString(text.String()) != text.Len() {
		return "\ufeff" + text.String()
	}
	return text.String()
}

var negativeNumber = lazyPattern(`^-\d+(\.\d+)?$`)

func inert(cell string) string {
	if strings.IndexAny(strings.TrimLeft(cell, " \n"), "=+-@\t\r") == 0 && !negativeNumber().MatchString(cell) {
		return "'" + cell
	}
	return cell
}

// member is a key of a JSON object, or an item of an array, which has no name.
type member struct {
	name  string
	value json.RawMessage
}

func (m member) isObject() bool { return bytes.HasPrefix(m.value, []byte("{")) }

// isTable reports whether it is an object, or an array of them.
func (m member) isTable() bool {
	return m.isObject() || bytes.HasPrefix(m.value, []byte("[")) && slices.ContainsFunc(members(m.value), member.isObject)
}

// members keeps the order of the keys, which a map would lose.
func members(container json.RawMessage) (all []member) {
	decoder := json.NewDecoder(bytes.NewReader(container))
	opening, _ := decoder.Token()
	for _, opens := opening.(json.Delim); opens && decoder.More(); {
		var next member
		if opening == json.Delim('{') {
			key, _ := decoder.Token()
			next.name, _ = key.(string)
		}
		if decoder.Decode(&next.value) != nil {
			break
		}
		all = append(all, next)
	}
	return all
}

// records finds the rows in JSON. Devices often keep them in objects keyed by name, whose keys become the column "key".
func records(parsed json.RawMessage) (rows [][]member) {
	var find func(value json.RawMessage, keys []string)
	find = func(value json.RawMessage, keys []string) {
		inner := members(value)
		if !slices.ContainsFunc(inner, func(m member) bool { return !m.isTable() }) {
			for _, m := range inner {
				find(m.value, append(slices.Clip(keys), m.name))
			}
			return
		}
		var row []member
		if key := strings.Join(strings.Fields(strings.Join(keys, " ")), " "); key != "" {
			quoted, _ := json.Marshal(key)
			row = []member{{"key", quoted}}
		}
		if !(member{value: bytes.TrimSpace(value)}).isObject() {
			inner = []member{{"value", value}}
		}
		rows = append(rows, flatten(row, "", inner))
	}
	find(parsed, nil)
	return rows
}

func flatten(row []member, prefix string, inner []member) []member {
	for _, m := range inner {
		if m.name = prefix + m.name; m.isObject() {
			row = flatten(row, m.name+".", members(m.value))
		} else {
			row = append(row, m)
		}
	}
	return row
}

func cellText(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	if value[0] != '[' || (member{value: value}).isTable() {
		var compact bytes.Buffer
		_ = json.Compact(&compact, value) // it was decoded already
		return compact.String()
	}
	var items []string
	for _, item := range members(value) {
		items = append(items, cellText(item.value))
	}
	return strings.Join(items, ", ")
}
