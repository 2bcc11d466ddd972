package labfile

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/templates/values"
)

// maxProblems ends the search for suggestions in a file that is wrong throughout.
const maxProblems = 200

// decoder walks the YAML tree and notes every problem instead of stopping at the first.
type decoder struct {
	Problems
	environment func(name string) (string, bool)
	open        func(name string) (string, error)
	files       templates.Files
	opened      map[string]string

	// nodes and between index the topology for what refers to it.
	nodes   map[string]Node
	order   []string
	matched map[string][]string
	between map[[2]string]int
}

// entry is a value with its key and line.
type entry = values.Node

// called gives an entry the name that errors use for it.
func called(name string, e entry) entry {
	e.Key = name
	return e
}

// fields says what to do with each key that a mapping may have.
type fields map[string]func(entry)

// containerlabKeys answers the keys that a containerlab user writes by habit.
var containerlabKeys = map[string]string{
	"kind": "template", "image": "template", "startup_config": "config", "exec": "config", "kinds": "defaults", "env": "vars",
}

// homes says where the keys belong that are easily indented one level off.
var homes = map[string]string{
	"tests": "at the top of the file, not indented", "within": "beside ping, show or capture, not inside it",
	"defaults": "under topology", "nodes": "under topology", "links": "under topology", "addressing": "at the top of the file, not indented",
}

// object reads a mapping with fixed keys. Letter case, and "-" for "_", do not matter in them.
func (d *decoder) object(mapping entry, known fields, required ...string) Lines {
	lines := Lines{entry: mapping.Line, keys: map[string]int{}}
	if !mapping.IsMapping() && mapping.Value != nil {
		d.Add(mapping.Line, "%s must be a mapping of keys to values %s", mapping.Key, known)
		return lines
	}
	before := len(d.List)
	for _, e := range mapping.Entries() {
		key := strings.ReplaceAll(strings.ToLower(e.Key), "-", "_")
		_, repeated := lines.keys[key]
		switch read := known[key]; {
		case strings.HasPrefix(key, "x_"): // a place for anchors and notes
		case repeated:
			d.Add(e.Line, "%q is given twice in %s; keep one", key, mapping.Key)
		case read == nil:
			d.Add(e.Line, "unknown key %q in %s%s", e.Key, mapping.Key, d.keyHint(key, known))
		default:
			lines.keys[key] = e.Line
			read(called(key, e))
		}
	}
	for _, key := range required {
		// A misspelt key has had its suggestion already.
		if _, written := lines.keys[key]; !written && len(d.List) == before {
			d.Add(mapping.Line, "%s needs %q", mapping.Key, key)
		}
	}
	return lines
}

func (d *decoder) keyHint(key string, known fields) string {
	if ours := containerlabKeys[key]; known[ours] != nil {
		return d.hint(ours, []string{ours})
	}
	if home, misplaced := homes[key]; misplaced && (key != "nodes" || known["topology"] != nil) {
		return "; it belongs " + home
	}
	if name, _, joined := strings.Cut(key, ":"); joined && known[name] != nil {
		return "; put a space after the colon"
	}
	return d.hint(key, slices.Collect(maps.Keys(known))) + " " + known.String()
}

func (f fields) String() string {
	return "(keys: " + strings.Join(slices.Sorted(maps.Keys(f)), ", ") + ")"
}

func (d *decoder) hint(name string, candidates []string) string {
	if len(d.List) > maxProblems {
		return ""
	}
	return nearest.Hint(name, candidates)
}

// limited returns the entries, or none if there are too many.
func (d *decoder) limited(of entry, entries []entry, limit int) []entry {
	if len(entries) > limit {
		d.Add(of.Line, "%d %s are more than the limit of %d; split the lab", len(entries), of.Key, limit)
		return nil
	}
	return entries
}

// text returns a scalar as it was typed.
func (d *decoder) text(e entry) string {
	switch {
	case !e.IsScalar():
		d.Add(e.Line, "%s must be text; put it in quotes if it starts with { or [, or holds \": \"", e.Key)
	case e.Text() == "":
		d.Add(e.Line, "%s has no value; give one or remove it", e.Key)
	}
	return e.Text()
}

func (d *decoder) texts(e entry) []string {
	var texts []string
	for _, item := range e.Items() {
		texts = append(texts, d.text(item))
	}
	if len(texts) == 0 {
		d.Add(e.Line, "%s has no value; give one or remove it", e.Key)
	}
	return texts
}

func (d *decoder) choice(e entry, choices ...string) string {
	text := strings.ToLower(d.text(e))
	if text != "" && !slices.Contains(choices, text) {
		d.Add(e.Line, "%s is one of %s, not %q%s", e.Key, strings.Join(choices, ", "), e.Text(), d.hint(text, choices))
	}
	return text
}

func (d *decoder) flag(e entry) bool {
	text := strings.ToLower(d.text(e))
	isTrue := slices.Contains([]string{"true", "yes", "on"}, text)
	if !isTrue && !slices.Contains([]string{"false", "no", "off", ""}, text) {
		d.Add(e.Line, "%s is true or false, not %q", e.Key, e.Text())
	}
	return isTrue
}

func (d *decoder) integer(e entry, least, most int) int {
	text := d.text(e)
	number, err := strconv.Atoi(text)
	if text != "" && (err != nil || number < least || number > most) {
		d.Add(e.Line, "%s is a whole number from %d to %d, not %q", e.Key, least, most, text)
	}
	return number
}

// duration reads "90s" or "1m30s"; a bare number is seconds.
func (d *decoder) duration(e entry) time.Duration {
	text := strings.ToLower(strings.ReplaceAll(d.text(e), " ", ""))
	if text == "" {
		return 0
	}
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	length, err := time.ParseDuration(text)
	if err != nil || length < 0 || length > MaxWait {
		d.Add(e.Line, "%s is a time such as 30s or 2m, up to %v, not %q", e.Key, MaxWait, e.Text())
	}
	return length
}

func (d *decoder) vars(e entry) templates.Vars {
	vars, err := e.Map()
	if err != nil {
		d.Add(e.Line, "%s must be a mapping of names to values, such as {id: 1}", e.Key)
	}
	return vars
}

// set makes a field that stores what read returns.
func set[T any](into *T, read func(entry) T) func(entry) {
	return func(e entry) { *into = read(e) }
}
