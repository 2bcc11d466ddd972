package platform

import (
	"fmt"
	"slices"
	"sync"

	"go.yaml.in/yaml/v4"
)

// State describes how to read what a device is doing now, and the lines that mend a fault. It is the key "state",
// kept in state.yaml. Nothing in it is compiled until Rules is called.
//
// Each read is a command, and rules that copy what it prints into a network.Node:
//
//	state:
//	  reads:
//	    - command: show ip arp
//	      kinds: [arp]
//	      expect: '^Protocol +Address'
//	      lines:
//	        - match: '^Internet +(?P<address>\S+) +\S+ +(?P<mac>\S+) +ARPA +(?P<port>\S+)'
//	          at: 'arp[]'
//	          set: {address: '{address}', mac: '{mac}', interface: '{port|interface}'}
//	  words:
//	    interface: [{match: '^Gi(\d.*)', write: GigabitEthernet$1}]
//
// # Paths
//
// A path, in "at" and as a key of "set", names a field of network.Node by its JSON name, with dots between the
// steps: facts.version, ospf.router_id. The fields of Settings are directly on the node. A path starts where the
// enclosing rule is "at", or at the node if it begins with "/". In a list of objects, list[] is a new element, and
// list[KEY] is the element that has been given that key by any read, or else a new one. A key is any text. It also
// becomes the element's name, if it has such a field: interfaces[{port}].mtu. Going "at" a process, such as ospf,
// makes it exist.
//
// # Values
//
// A value or key is text in which these are replaced:
//
//	{name}       the named group of that name. It keeps its value, through the lines that follow, until a pattern
//	             with the same group matches again; so a heading can give its value to the rows under it
//	{line}       the current line, without the space around it
//	{.a.b}       in JSON, a gjson path from the current item. {.} is the item itself, and a list gives its
//	             elements with commas between them
//	{x|f|g}      x passed through filters
//	{x~PATTERN}  true or false: whether x, after any filters, matches. The pattern can hold no braces
//
// A filter is a table in "words", where the first rule that matches rewrites the value and no match leaves it
// alone, or one of: lower; wildcard (0.0.0.255 becomes 255.255.255.0); thousandths (milliseconds become seconds).
//
// An empty value sets nothing. Other text is read as the field's type demands, and if it cannot be, the kind is
// reported as unread. A bool is true or false. A prefix is ADDRESS/LENGTH, ADDRESS/MASK, "ADDRESS MASK" or a bare
// address. A number after "+" is added. An AS may be dotted. A secret (network.Digest) is stored as a digest.
// A list of plain values gains the value, once; lists of numbers take "1,10-12"; and "-" empties a list.
//
// Beyond the six kinds of state, "settings" is all that diagnosis reads of protocols, policies and filters; what a
// platform leaves out of it goes unjudged. Give the defaults that a configuration does not print, such as timers.
// A BGP group may be put among the peers, if it is also named in bgp.groups or some peer inherits from it.
//
// After the last read, the node is tidied, so data need not do it: MAC addresses and OSPF areas take one spelling;
// link-local addresses move to link_local; loopback-network, link-local and multicast addresses and routes go; of
// several routes to a prefix those with the lowest distance and metric stay, and their next hops are joined;
// a shut interface is down; BGP peers inherit from their groups, get their address or interface from their name,
// and have their families summed up; OSPF network statements and area authentication reach their interfaces; an
// authentication type of "none" becomes empty; policy rules are ordered by sequence; VLANs get the switch
// ports that carry them.
//
// # Fixes
//
// "fixes" holds, by name, the configuration lines that mend one thing, with {values} from the diagnosis. A line
// that ends up empty is dropped. Filters work as above, and add these for a prefix: address, mask, length. A finding
// has no fix on a platform that lacks the name. A name may be followed by ".ipv4" or ".ipv6", which is tried
// first; OSPFv3 tries only ".ipv6". Each fix starts at the top of configuration mode and must end there.
// definitions/frr/state.yaml and definitions/linux/state.yaml show the names and their values. Switches add
// access_vlan, trunk_vlan (allow one more), native_vlan, and trunk (make the port one), and routers add
// subinterface_vlan, all with {interface} and {vlan}.
type State struct {
	layers []*yaml.Node
	rules  func() (*StateRules, error)
}

// StateRules is the content of State. Over the platform that it is like, "reads" replaces the whole list, and
// "parts", "words" and "fixes" replace entry by entry.
type StateRules struct {
	// Borrows names a platform whose state is extended, for one that is not like it on the console.
	Borrows string `yaml:"borrows"`
	// Parts are lists of rules that a rule can Use.
	Parts map[string][]StateRule `yaml:"parts"`
	// Role is router, host or switch. It says what the device is for; its ports say what it does with a frame.
	Role  string               `yaml:"role"`
	Reads []StateRead          `yaml:"reads"`
	Words map[string][]Rewrite `yaml:"words"`
	Fixes map[string]string    `yaml:"fixes"`
	// Secrets match the configuration lines that must not be copied into a fix.
	Secrets Patterns `yaml:"secrets"`
}

// StateRead is one command. Reads run in the order given, so a later one can overrule what an earlier one set.
type StateRead struct {
	Command string `yaml:"command"`
	// Kinds are what it is run for: facts, interfaces, routes, arp, neighbors, vlans or settings. If it fails, all are unread.
	Kinds []string `yaml:"kinds"`
	// Configuration marks the running configuration, which must come before the reads that have Needs.
	Configuration bool `yaml:"configuration"`
	// Needs spares the command if the configuration was read and none of its lines matches.
	Needs Patterns `yaml:"needs"`
	// After runs the command only if a line of the answer to the last command that was run matches.
	After Patterns `yaml:"after"`
	// Lacks matches a line of an answer that means that this model has no such command. A kind that no other
	// command gives is then not on the platform.
	Lacks Patterns `yaml:"lacks"`
	// None matches a line of an answer, or of a rejection, that means that there is nothing, as when a protocol is
	// not running. '^$' matches an empty answer, and only that.
	None Patterns `yaml:"none"`
	// Expect must match a line of any other answer, so that text of another shape is not taken for an empty table.
	// JSON must instead be valid, and needs no Expect.
	Expect Patterns `yaml:"expect"`
	// Strict fails the read at a line that is not blank and that no rule matches. Use it where a missed row would mislead.
	Strict bool `yaml:"strict"`
	// Lines are the rules for text, and JSON those for a JSON document.
	Lines []StateRule `yaml:"lines"`
	JSON  []StateRule `yaml:"json"`
}

// StateRule copies values from a line or from a JSON item.
//
// In text, a line is offered to the Then of the last rule that matched, then to that rule's own list, and so on
// outwards; the first rule that matches takes it, and ends the sections inside. A line that nothing matches ends
// no section, so a configuration's rules close with {match: '^\S'}.
//
// In JSON, every rule of a list is applied.
type StateRule struct {
	// Use stands for the rules of that part, and takes no other key.
	Use   string   `yaml:"use"`
	Match Patterns `yaml:"match"`
	// Continue lets the following rules of the list see the line too.
	Continue bool `yaml:"continue"`
	// Each is a gjson path, or "." for the item itself. The rule is applied to each element of the list there, or once to
	// anything else, or not at all if nothing is there. With Key it is applied to each member of the object there,
	// whose name becomes that variable. Without Each the rule is applied to the current item.
	Each string `yaml:"each"`
	Key  string `yaml:"key"`
	// Required fails the read if nothing is at Each, so that JSON of another shape is not taken for an empty table.
	Required bool `yaml:"required"`
	// When is a value that must come out as neither empty nor false. Otherwise the rule does not match.
	When string `yaml:"when"`
	// Fail fails the read for this reason: at a row that the rules before it missed, or at what the model would misjudge.
	Fail string `yaml:"fail"`
	// Let gives variables a value, which may be empty, before At and Set are worked out.
	Let Assignments `yaml:"let"`
	At  string      `yaml:"at"`
	Set Assignments `yaml:"set"`
	// Then are the rules for the lines that follow, or for the item.
	Then []StateRule `yaml:"then"`
}

// Assignment gives Name a Value.
type Assignment struct{ Name, Value string }

// Assignments are a YAML mapping, in its order.
type Assignments []Assignment

// UnmarshalYAML keeps the order, and takes any scalar as text.
func (a *Assignments) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: want a mapping of names to values", node.Line)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[1].Kind != yaml.ScalarNode {
			return fmt.Errorf("line %d: the value of %s must be text; put it in quotes", pair[1].Line, pair[0].Value)
		}
		*a = append(*a, Assignment{pair[0].Value, pair[1].Value})
	}
	return nil
}

// UnmarshalYAML only keeps the node, on top of those of the definition that is extended.
func (s *State) UnmarshalYAML(node *yaml.Node) error {
	layers := append(slices.Clone(s.layers), node)
	s.layers, s.rules = layers, sync.OnceValues(func() (*StateRules, error) {
		rules, err := loadState(layers)
		if err != nil || rules.Borrows == "" {
			return rules, err
		}
		lender, err := Lookup(rules.Borrows)
		if err != nil {
			return nil, fmt.Errorf("borrows: %w", err)
		}
		return loadState(slices.Concat(lender.State.layers, layers))
	})
	return nil
}

func loadState(layers []*yaml.Node) (*StateRules, error) {
	var rules StateRules
	for _, layer := range layers {
		if err := layer.Load(&rules, yaml.WithKnownFields()); err != nil {
			return nil, err
		}
	}
	return &rules, nil
}

// Rules returns the content, which is empty for a platform that has none.
func (s State) Rules() (*StateRules, error) {
	if s.rules == nil {
		return &StateRules{}, nil
	}
	return s.rules()
}
