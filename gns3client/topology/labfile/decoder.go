package labfile

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/nearest"
)

// maxProblems ends the search for suggestions in a file that is wrong throughout.
const maxProblems = 200

// decoder walks the YAML tree and notes every problem instead of stopping at the first.
type decoder struct {
	Problems
	environment func(name string) (string, bool)
	open        func(name string) (string, error)
	opened      map[string]string
	configBytes int

	nodes   map[string]Node
	between map[[2]string]int
}

// entry is a key of a mapping with its value.
type entry struct {
	key   string
	line  int
	value *yaml.Node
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
	"defaults": "under topology", "nodes": "under topology", "links": "under topology",
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// entries lists a mapping's keys in order, followed by those that "<<" merges in.
func (d *decoder) entries(mapping entry) []entry {
	node := mapping.value
	if node.Kind != yaml.MappingNode {
		if !isNull(node) {
			d.Add(mapping.line, "%s must be a mapping of keys to values, such as {key: value}", mapping.key)
		}
		return nil
	}
	var own, merged []entry
	for pair := range slices.Chunk(node.Content, 2) {
		found := entry{resolved(pair[0]).Value, pair[0].Line, resolved(pair[1])}
		if pair[0].ShortTag() != "!!merge" {
			own = append(own, found)
			continue
		}
		for _, source := range d.items(found) {
			merged = append(merged, d.entries(source)...)
		}
	}
	if len(merged) == 0 {
		return own
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(own, merged...), func(e entry) bool {
		overridden := seen[e.key]
		seen[e.key] = true
		return overridden
	})
}

// object reads a mapping with fixed keys. Letter case, and "-" for "_", do not matter in them.
func (d *decoder) object(mapping entry, known fields, required ...string) Lines {
	lines := Lines{entry: mapping.line, keys: map[string]int{}}
	if mapping.value.Kind != yaml.MappingNode && !isNull(mapping.value) {
		d.Add(mapping.line, "%s must be a mapping of keys to values %s", mapping.key, known)
		return lines
	}
	before := len(d.List)
	for _, e := range d.entries(mapping) {
		key := strings.ReplaceAll(strings.ToLower(e.key), "-", "_")
		_, repeated := lines.keys[key]
		switch read := known[key]; {
		case strings.HasPrefix(key, "x_"): // a place for anchors and notes
		case repeated:
			d.Add(e.line, "%q is given twice in %s; keep one", key, mapping.key)
		case read == nil:
			d.Add(e.line, "unknown key %q in %s%s", e.key, mapping.key, d.keyHint(key, known))
		default:
			lines.keys[key] = e.line
			read(entry{key, e.line, e.value})
		}
	}
	for _, key := range required {
		// A misspelt key has had its suggestion already.
		if _, written := lines.keys[key]; !written && len(d.List) == before {
			d.Add(mapping.line, "%s needs %q", mapping.key, key)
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

// items lists a sequence. Anything else stands for a list of one.
func (d *decoder) items(list entry) []entry {
	if isNull(list.value) {
		return nil
	}
	if list.value.Kind != yaml.SequenceNode {
		return []entry{list}
	}
	items := make([]entry, len(list.value.Content))
	for i, item := range list.value.Content {
		items[i] = entry{list.key, item.Line, resolved(item)}
	}
	return items
}

// limited returns the entries, or none if there are too many.
func (d *decoder) limited(of entry, entries []entry, limit int) []entry {
	if len(entries) > limit {
		d.Add(of.line, "%d %s are more than the limit of %d; split the lab", len(entries), of.key, limit)
		return nil
	}
	return entries
}

// text returns a scalar as it was typed.
func (d *decoder) text(e entry) string {
	switch {
	case e.value.Kind != yaml.ScalarNode:
		d.Add(e.line, "%s must be text; put it in quotes if it starts with { or [, or holds \": \"", e.key)
	case e.value.Value == "":
		d.Add(e.line, "%s has no value; give one or remove it", e.key)
	}
	return e.value.Value
}

func (d *decoder) texts(e entry) []string {
	var texts []string
	for _, item := range d.items(e) {
		texts = append(texts, d.text(item))
	}
	if len(texts) == 0 {
		d.Add(e.line, "%s has no value; give one or remove it", e.key)
	}
	return texts
}

func (d *decoder) choice(e entry, choices ...string) string {
	text := strings.ToLower(d.text(e))
	if text != "" && !slices.Contains(choices, text) {
		d.Add(e.line, "%s is one of %s, not %q%s", e.key, strings.Join(choices, ", "), e.value.Value, d.hint(text, choices))
	}
	return text
}

func (d *decoder) flag(e entry) bool {
	text := strings.ToLower(d.text(e))
	isTrue := slices.Contains([]string{"true", "yes", "on"}, text)
	if !isTrue && !slices.Contains([]string{"false", "no", "off", ""}, text) {
		d.Add(e.line, "%s is true or false, not %q", e.key, e.value.Value)
	}
	return isTrue
}

func (d *decoder) integer(e entry, least, most int) int {
	text := d.text(e)
	number, err := strconv.Atoi(text)
	if text != "" && (err != nil || number < least || number > most) {
		d.Add(e.line, "%s is a whole number from %d to %d, not %q", e.key, least, most, text)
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
		d.Add(e.line, "%s is a time such as 30s or 2m, up to %v, not %q", e.key, MaxWait, e.value.Value)
	}
	return length
}

func (d *decoder) vars(e entry) templates.Vars {
	var vars templates.Vars
	if err := vars.UnmarshalYAML(e.value); err != nil {
		d.Add(e.line, "%s must be a mapping of names to values, such as {id: 1}", e.key)
	}
	return vars
}

// set makes a field that stores what read returns.
func set[T any](into *T, read func(entry) T) func(entry) {
	return func(e entry) { *into = read(e) }
}
