package jinja

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gns3kit/gns3kit/templates/internal/budget"
	"github.com/gns3kit/gns3kit/templates/values"
)

func encodingFilters() map[string]builtin {
	toJSON := func(indent any, sorted bool) builtin {
		return taking("indent? sort_keys? ensure_ascii?", func(r *run, value any, args []any) any {
			w := jsonWriter{run: r, sorted: truth(orElse(args[1], sorted)), ascii: truth(orElse(args[2], true)), keysAsText: true}
			return w.encode(value, orElse(args[0], indent))
		})
	}
	toYAML := func(indent int64, flowStyle any) builtin {
		return taking("indent? width? sort_keys? default_flow_style?", func(r *run, value any, args []any) any {
			return r.toYAML(value, size(args[0], indent), size(args[1], 80), truth(orElse(args[2], true)), orElse(args[3], flowStyle))
		})
	}
	digestOf := func(algorithm string) builtin {
		return plain(func(r *run, value any) any { return digest(algorithm, r.str(value)) })
	}
	return map[string]builtin{
		"to_json":      toJSON(nil, false),
		"to_nice_json": toJSON(int64(4), true),
		"tojson": taking("indent?", func(r *run, value any, args []any) any {
			text := jsonWriter{run: r, sorted: true, ascii: true}.encode(value, orElse(args[0], nil))
			for _, unsafe := range "<>&'" {
				text = replace(r, text, []any{string(unsafe), fmt.Sprintf(`\u%04x`, unsafe), absent{}}).(string)
			}
			return text
		}),
		"from_json": onText("", func(r *run, text string, _ []any) any {
			r.allocate(len(text) * itemBytes)
			var wrapped values.Map
			if !json.Valid([]byte(text)) {
				panic(fail("%.40q is not JSON", text))
			}
			must(json.Unmarshal([]byte(`{"value":`+text+`}`), &wrapped))
			return field(wrapped, "value")
		}),
		"to_yaml":      toYAML(2, nil),
		"to_nice_yaml": toYAML(4, false),
		"b64encode": plain(func(r *run, value any) any {
			text := r.str(value)
			r.reserve(base64.StdEncoding.EncodedLen(len(text)))
			return base64.StdEncoding.EncodeToString([]byte(text))
		}),
		"b64decode": onText("", func(r *run, text string, _ []any) any {
			r.reserve(len(text))
			decoded, err := base64.StdEncoding.DecodeString(text)
			if err != nil || !utf8.Valid(decoded) {
				panic(fail("b64decode needs UTF-8 text in base64"))
			}
			return string(decoded)
		}),
		"hash": taking("hashtype?", func(r *run, value any, args []any) any {
			return digest(needText(orElse(args[0], "sha1")), r.str(value))
		}),
		"md5":      digestOf("md5"),
		"sha1":     digestOf("sha1"),
		"checksum": digestOf("sha1"),
	}
}

func digest(algorithm, text string) string {
	start, found := map[string]func() hash.Hash{"md5": md5.New, "sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}[algorithm]
	if !found {
		panic(fail("the hash %.20q is not supported; there are md5, sha1, sha256 and sha512", algorithm))
	}
	sum := start()
	sum.Write([]byte(text))
	return hex.EncodeToString(sum.Sum(nil))
}

// entriesOf lists a mapping's entries.
func (r *run) entriesOf(mapping any, sorted bool) (entries []keyedItem) {
	for key, item := range needMap(mapping).All() {
		entries = append(entries, keyedItem{key, item})
	}
	if r.allocate(len(entries) * itemBytes); sorted {
		r.sortKeyed(entries, false)
	}
	return entries
}

// jsonWriter writes as Python's json.dumps does.
type jsonWriter struct {
	*run
	text          *budget.Output
	indent        *string
	sorted, ascii bool
	keysAsText    bool // Ansible sorts the key 200 before 30
}

func (w jsonWriter) encode(value, indent any) string {
	w.text = w.meter.NewOutput()
	if indent != nil {
		w.indent = new(w.repeat(" ", needInt(indent)).(string))
	}
	w.write(value, "\n")
	return w.text.String()
}

func (w jsonWriter) write(value any, newline string) {
	must(w.meter.Enter())
	defer w.meter.Leave()
	switch value := value.(type) {
	case nil:
		must(w.text.Add("null"))
	case bool, int64, float64:
		must(w.text.Add(strings.ToLower(w.str(value))))
	case string:
		w.quote(value)
	case values.Map, *dict:
		entries := w.entriesOf(value, w.sorted && !w.keysAsText)
		for i := range entries {
			entries[i].key = w.str(entries[i].key)
		}
		if w.sorted && w.keysAsText {
			w.sortKeyed(entries, false)
		}
		w.container("{", "}", entries, newline)
	default:
		var entries []keyedItem
		for _, item := range needList(value) {
			entries = append(entries, keyedItem{item: item})
		}
		w.container("[", "]", entries, newline)
	}
}

func (w jsonWriter) container(opening, closing string, entries []keyedItem, newline string) {
	before, between, inner := "", ", ", newline
	if w.indent != nil && len(entries) > 0 {
		inner = w.concatenate(newline, *w.indent)
		before, between, closing = inner, ","+inner, newline+closing
	}
	must(w.text.Add(opening))
	for _, entry := range entries {
		must(w.text.Add(before))
		if before = between; entry.key != nil {
			w.quote(w.str(entry.key))
			must(w.text.Add(": "))
		}
		w.write(entry.item, inner)
	}
	must(w.text.Add(closing))
}

func (w jsonWriter) quote(text string) {
	must(w.text.Add(`"`))
	for _, character := range text {
		shown := string(character)
		if at := strings.IndexRune("\"\\\n\r\t\b\f", character); at >= 0 {
			shown = `\` + `"\nrtbf`[at:at+1]
		} else if character < ' ' || character > '~' && w.ascii {
			shown = ""
			for _, half := range utf16.AppendRune(nil, character) {
				shown += fmt.Sprintf(`\u%04x`, half)
			}
		}
		must(w.text.Add(shown))
	}
	must(w.text.Add(`"`))
}
