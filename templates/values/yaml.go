package values

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"
)

// maxSeparators bounds the keys and list items of a YAML text, by the marks that can start one.
const maxSeparators = 1_000_000

// Dialect adapts the reader to one kind of file. The zero Dialect is that of gns3kit's own files.
type Dialect struct {
	// Expand rewrites every key and scalar first. What it returns cannot change the structure of the document.
	Expand func(text string, line int) string
	// Plain gives the value of a scalar that has no quotes or tag.
	Plain func(text string) any
	// Tags gives the values of scalars with a tag such as !vault.
	Tags map[string]func(text string) (any, error)
	// LastKeyWins allows a key twice in one mapping.
	LastKeyWins bool
}

// ReadYAML returns the only YAML or JSON document in text; its Value is nil if there is none. Errors are *LineError.
func ReadYAML(text string) (Node, error) { return Dialect{}.Read(text) }

// Read is ReadYAML in the dialect.
func (d Dialect) Read(text string) (Node, error) {
	root, err := parse(text)
	if root == nil {
		return Node{}, err
	}
	if d.Expand != nil {
		d.expand(root)
	}
	return d.resolve(root)
}

func (d Dialect) resolve(root *yaml.Node) (Node, error) {
	if root.Kind == yaml.DocumentNode {
		root = root.Content[0]
	}
	reader := yamlReader{Dialect: d, anchored: map[*yaml.Node]anchoredValue{}}
	value, err := reader.value(root, 0)
	if err != nil {
		return Node{}, err
	}
	return Node{Line: root.Line, Value: value, source: dealias(root)}, nil
}

func (d Dialect) expand(node *yaml.Node) {
	for _, child := range node.Content {
		d.expand(child)
	}
	if node.Kind != yaml.ScalarNode {
		return
	}
	typed := node.Value
	if node.Value = d.Expand(typed, node.Line); node.Value == typed || node.Style != 0 {
		return
	}
	// Without quotes, the new text decides whether it is a number or a boolean.
	if alone, _ := parse(node.Value); alone != nil && alone.Kind == yaml.ScalarNode && alone.Value == node.Value && alone.Tag != "!!merge" {
		node.Tag = alone.Tag
	}
}

// parse returns the root of the only YAML or JSON document in text, or nil if there is none.
func parse(text string) (*yaml.Node, error) {
	// The parser builds its whole tree before anything can be counted, at some 200 bytes a value.
	separators := 0
	for _, separator := range []string{",", ":", "[", "{", "- ", "-\n", "? ", "?\n"} {
		separators += strings.Count(text, separator)
	}
	if separators > maxSeparators {
		return nil, errorAt(0, "more than the limit of %d keys and list items; split the file", maxSeparators)
	}
	if json.Valid([]byte(text)) {
		text = jsonEscape().ReplaceAllStringFunc(text, joinSurrogates)
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var root *yaml.Node
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, syntaxError(err, text)
		}
		if len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null" {
			continue
		}
		if root != nil {
			return nil, errorAt(document.Line, "a second YAML document starts here; remove the --- line or split the file")
		}
		root = document.Content[0]
	}
}

var jsonEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\.`) })

// joinSurrogates respells the one thing in JSON that is not YAML: a character escaped as two halves.
func joinSurrogates(escape string) string {
	var character string
	if len(escape) == 2 || json.Unmarshal([]byte(`"`+escape+`"`), &character) != nil {
		return escape
	}
	return character
}

// syntaxError looks at the lines around the error for what copying and pasting leaves behind, which the parser does not name.
func syntaxError(err error, text string) error {
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return errorAt(0, "not valid YAML: %v", err)
	}
	number := 0
	for line := range strings.Lines(text) {
		if number++; number < syntax.Mark.Line-1 || number > syntax.Mark.Line {
			continue
		}
		switch content := strings.TrimLeft(line, " "); {
		case strings.HasPrefix(content, "```"):
			return &LineError{number, "not valid YAML: remove the Markdown fence (```) around it", err}
		case strings.HasPrefix(content, "\t"):
			return &LineError{number, "not valid YAML: this line is indented with a tab; use spaces", err}
		case strings.Contains(content, "\u00a0"):
			return &LineError{number, "not valid YAML: this line has a no-break space (U+00A0), as text from a web page does; type a plain space", err}
		}
	}
	advice := "check the indentation, and quote text that holds : # { or ["
	if start := syntax.ContextMark.Line; start > 0 && start != syntax.Mark.Line {
		advice = fmt.Sprintf("look at what starts on line %d, %s", start, advice)
	}
	return &LineError{syntax.Mark.Line, fmt.Sprintf("not valid YAML (%s); %s", syntax.Message, advice), err}
}

func dealias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// yamlReader reads an anchored node once and shares the result, but counts it at every use.
type yamlReader struct {
	Dialect
	anchored map[*yaml.Node]anchoredValue
	count    int
	deepest  int
}

type anchoredValue struct {
	value         any
	count, height int
}

func (r *yamlReader) value(node *yaml.Node, depth int) (any, error) {
	line := node.Line
	node = dealias(node)
	known, seen := r.anchored[node]
	r.count += max(known.count, 1)
	r.deepest = max(r.deepest, depth+known.height)
	if err := checkSize(r.count, r.deepest); err != nil {
		return nil, errorAt(line, "%v", err)
	}
	if seen {
		return known.value, nil
	}
	countBefore, deepestBefore := r.count, r.deepest
	r.deepest = depth
	value, err := r.convert(node, depth)
	if node.Anchor != "" {
		r.anchored[node] = anchoredValue{value, r.count - countBefore + 1, r.deepest - depth}
	}
	r.deepest = max(r.deepest, deepestBefore)
	return value, err
}

func (r *yamlReader) convert(node *yaml.Node, depth int) (any, error) {
	if tag := node.ShortTag(); !strings.HasPrefix(tag, "!!") {
		read := r.Tags[tag]
		if read == nil || node.Kind != yaml.ScalarNode {
			return nil, errorAt(node.Line, "the YAML tag %s is not supported; if it is text, put it in quotes", tag)
		}
		value, err := read(node.Value)
		if err != nil {
			return nil, errorAt(node.Line, "%v", err)
		}
		return value, nil
	}
	switch node.Kind {
	case yaml.MappingNode:
		return r.mapping(node, depth+1)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			var err error
			if items[i], err = r.value(item, depth+1); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	return r.scalar(node), nil
}

// mapping also rewrites the node to one key and value for each entry, in order, which is what Node.Entries walks.
func (r *yamlReader) mapping(node *yaml.Node, depth int) (any, error) {
	var own Map
	var sources []Node
	for pair := range slices.Chunk(node.Content, 2) {
		value, err := r.value(pair[1], depth)
		if err != nil {
			return nil, err
		}
		if pair[0].ShortTag() == "!!merge" {
			sources = append(sources, Node{Line: pair[0].Line, Value: value, source: dealias(pair[1])}.Items()...)
			continue
		}
		if dealias(pair[0]).Kind != yaml.ScalarNode {
			return nil, errorAt(pair[0].Line, "a key must be text or a whole number; a value that starts with {{ needs quotes")
		}
		key := r.key(pair[0])
		if _, repeated := own.Get(key); repeated && !r.LastKeyWins {
			return nil, errorAt(pair[0].Line, "%q is given twice; keep one", fmt.Sprint(key))
		}
		own.Set(key, value)
	}
	if 2*own.Len() == len(node.Content) {
		return own, nil
	}
	return r.inherit(node, own, sources)
}

// inherit applies "<<" merges: a mapping's own keys win, then those of the earliest source.
func (r *yamlReader) inherit(node *yaml.Node, own Map, sources []Node) (Map, error) {
	// The keys that a merge copies count for more than shared values, as they take real memory.
	const copyWeight = 4
	var overlays []Map
	var content []*yaml.Node
	for _, source := range slices.Backward(sources) {
		mapping, ok := source.Value.(Map)
		if !ok {
			return Map{}, source.Errorf("<< takes a mapping or a list of mappings")
		}
		r.count += copyWeight * mapping.Len()
		overlays, content = append(overlays, mapping), append(content, source.source.Content...)
	}
	pairs := map[any][]*yaml.Node{}
	for pair := range slices.Chunk(append(content, node.Content...), 2) {
		if pair[0].ShortTag() != "!!merge" {
			pairs[r.key(pair[0])] = pair
		}
	}
	merged := Map{}.Merge(append(overlays, own)...)
	node.Content = nil
	for key := range merged.All() {
		node.Content = append(node.Content, pairs[key]...)
	}
	return merged, nil
}

func (r *yamlReader) key(node *yaml.Node) any {
	node = dealias(node)
	if number, ok := r.scalar(node).(int64); ok {
		return number
	}
	return node.Value
}

// scalar makes a number only of what prints back as typed, so that VLAN 010 and AS 65000.10 reach the device unchanged.
func (r *yamlReader) scalar(node *yaml.Node) any {
	text := node.Value
	if r.Plain != nil && node.Style == 0 {
		return r.Plain(text)
	}
	switch node.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(text, "true")
	case "!!int":
		if number, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(number, 10) == text {
			return number
		}
	case "!!float":
		if number, err := strconv.ParseFloat(text, 64); err == nil && FormatFloat(number) == text {
			return number
		}
	}
	return text
}
