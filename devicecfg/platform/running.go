package platform

import (
	"slices"

	"go.yaml.in/yaml/v4"
)

// Running describes the running configuration: how to read it, how its lines nest and how to change them.
type Running struct {
	Command string `yaml:"command"`
	// Extract builds the configuration from Command's output, where the device cannot print it.
	// The first rule that matches is used. Also adds further lines in that way.
	Extract []Rewrite `yaml:"extract"`
	Also    []Reading `yaml:"also"`
	// Volatile lines change by themselves or are not configuration.
	Volatile Patterns `yaml:"volatile"`
	// Unstable lines belong in a backup but read differently each time, so a diff ignores them.
	Unstable Patterns `yaml:"unstable"`

	// Complete matches the end of a configuration that was printed whole.
	Complete Patterns `yaml:"complete"`
	// Requires must each be found in it, Every must match each of its statements, and Incomplete must not be found.
	Requires   Patterns `yaml:"requires"`
	Every      Patterns `yaml:"every"`
	Incomplete Patterns `yaml:"incomplete"`

	// Exit leaves an indented section. Closers are such lines within the configuration itself.
	Exit    string   `yaml:"exit"`
	Closers Patterns `yaml:"closers"`
	// Sections open a section and Globals leave one, in a script that is not indented.
	Sections Rules `yaml:"sections"`
	Globals  Rules `yaml:"globals"`

	Abbreviations Abbreviations `yaml:"abbreviations"`
	// Spellings bring a line to the form in which it is compared; each that matches applies, in order.
	// A newline in the result puts the line in that section, and a netmask after a slash becomes its length.
	Spellings Rules `yaml:"spellings"`
	// Ranges stand for one line for each number in the last group. Write is what goes before the number.
	Ranges Rules `yaml:"ranges"`
	// Sets hold numbers in one line. The groups are the command, "add" or "remove" or nothing, and the numbers.
	Sets Patterns `yaml:"sets"`
	// Unnumbered entries are given a sequence number by the device. The groups are the list and the entry.
	Unnumbered Patterns `yaml:"unnumbered"`
	// Hidden lines are defaults, which hold unless the configuration says otherwise.
	Hidden Rules `yaml:"hidden"`
	// Implied is what a lab file means by naming a section, unless it says otherwise.
	Implied Rules `yaml:"implied"`
	// Encoded lines hold a secret in a form that cannot be compared with what was typed.
	Encoded Patterns `yaml:"encoded"`

	// Negate turns a line into the command that removes it; the first rule that matches is used.
	Negate []Rewrite `yaml:"negate"`
	// Removes turns such a command into the first words of the lines that it removes.
	Removes Rules `yaml:"removes"`
	// Repeatable turns a command that fails when it is repeated into one that does not.
	Repeatable Rules `yaml:"repeatable"`
	// Settings overwrite each other, and Conflicts must be removed to make way for each other,
	// if they are in one section and match the same rule with the same groups.
	Settings  Rules `yaml:"settings"`
	Conflicts Rules `yaml:"conflicts"`
	// Excludes are conflicts across sections: a line that goes and matches Match blocks any that starts with Write.
	Excludes Rules `yaml:"excludes"`
	// Clears are commands that also remove the lines in their section that start with Write.
	Clears Rules `yaml:"clears"`
	// Permanent matches sections that may refuse removal, and so are emptied first.
	// Virtual ones never do, and Kept lines stay while a section is emptied.
	Permanent Patterns `yaml:"permanent"`
	Virtual   Patterns `yaml:"virtual"`
	Kept      Patterns `yaml:"kept"`
	// Definitions are used by other lines, and so are made before them and removed after them.
	Definitions Patterns `yaml:"definitions"`
	Lists       []List   `yaml:"lists"`
	// Ordered lines keep their order among those with the same first group. Write, if set, removes them all
	// or, if it holds {number}, inserts one at that position.
	Ordered Rules `yaml:"ordered"`
	// Unordered is set where the order of all other lines in a section means nothing.
	Unordered bool `yaml:"unordered"`
	// AddFirst is set where each line takes effect at once, so that the new must be there before the old goes.
	AddFirst bool `yaml:"add_first"`
	// ReadOnly is set where the text is not commands, so that it can be kept and compared but not sent.
	ReadOnly bool `yaml:"read_only"`
	// Replay is set where a restore must send the whole text rather than the lines that differ.
	Replay bool `yaml:"replay"`

	Access       Access       `yaml:"access"`
	Transactions Transactions `yaml:"transactions"`
}

// Reading adds what the first matching rule makes of all output so far, after running Command if there is one.
type Reading struct {
	Command string    `yaml:"command"`
	Extract []Rewrite `yaml:"extract"`
}

// Abbreviations says what a shortened word stands for.
type Abbreviations struct {
	// Commands are written in full, with * for a word that the user chooses.
	Commands []string `yaml:"commands"`
	// Interfaces are the kinds of interface, the likeliest first. One is expected after a word in Before.
	Interfaces []string `yaml:"interfaces"`
	Before     []string `yaml:"before"`
}

// List is a section whose entries are tried in the order of their sequence numbers.
type List struct {
	// Section matches its first line, and Entry an entry: the groups are the number, if it is shown, and the rest.
	Section Patterns `yaml:"section"`
	Entry   Patterns `yaml:"entry"`
	// Number goes before a sequence number.
	Number string `yaml:"number"`
	// Renumber, with Section's groups expanded, is followed by the first number and the step.
	Renumber string `yaml:"renumber"`
}

// Access names the lines that a session over the network depends on.
type Access struct {
	// Addresses give an interface an address, and Management matches the lines that hold it when it is learnt.
	Addresses  Patterns `yaml:"addresses"`
	Management Patterns `yaml:"management"`
	// Cuts are commands that cut off the interface that they are sent to.
	Cuts Patterns `yaml:"cuts"`
	// Routes have the destination as their first group; without one it is the default route.
	Routes Patterns `yaml:"routes"`
	// Services must stay for anyone to log in. A first group is the user name that the line is for.
	Services Rules `yaml:"services"`
	// Protocols has the ways to log in as its first group.
	Protocols Patterns `yaml:"protocols"`
	// Filters apply the access list in their first group to an interface or, if they have In, to logins.
	Filters Rules `yaml:"filters"`
}

// Transactions describes the device's own ways to undo a change. {name} is a name made for the occasion.
type Transactions struct {
	// Session is a configuration mode whose lines take effect together, where the usual one applies each at once.
	Session Candidate `yaml:"session"`
	// Checkpoint stores the configuration, Rollback returns to it and Forget drops it.
	Checkpoint string `yaml:"checkpoint"`
	Rollback   string `yaml:"rollback"`
	Forget     string `yaml:"forget"`
	Timed      Timed  `yaml:"timed"`
}

// Candidate replaces the keys of the same names in Config and Prompt.
type Candidate struct {
	Enter   []string `yaml:"enter"`
	Commit  []string `yaml:"commit"`
	Discard []string `yaml:"discard"`
	Prompt  Patterns `yaml:"prompt"`
}

// Timed is a change that the device reverts by itself, after {minutes}, {seconds} or {clock}, unless it is confirmed.
type Timed struct {
	Enter  []string `yaml:"enter"`
	Commit []string `yaml:"commit"`
	// Armed must be found in the device's answers, where it says that the timer runs.
	Armed Patterns `yaml:"armed"`
	// Confirm stops the timer, in configuration mode if InConfig is set. Without it the platform has no timer.
	Confirm  []string `yaml:"confirm"`
	InConfig bool     `yaml:"in_config"`
	// Revert runs the timer out at once.
	Revert []string `yaml:"revert"`
}

// Rewrite produces Write, with $1 and so on expanded, from text that matches.
type Rewrite struct {
	// In, if set, must match the first line of the section that the text is in.
	In    Patterns `yaml:"in"`
	Match Patterns `yaml:"match"`
	Write string   `yaml:"write"`
}

// Rules are rewrites that, like Patterns, add to those of the definition that is extended.
// In YAML one that has only Match can be just that pattern.
type Rules []Rewrite

// UnmarshalYAML puts the new rules first. An empty list clears them.
func (r *Rules) UnmarshalYAML(node *yaml.Node) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node}
	}
	added := make(Rules, len(items))
	for i, item := range items {
		var into any = &added[i]
		if item.Kind == yaml.ScalarNode {
			into = &added[i].Match
		}
		if err := item.Load(into, yaml.WithKnownFields()); err != nil {
			return err
		}
	}
	if *r = slices.Concat(added, *r); len(added) == 0 {
		*r = nil
	}
	return nil
}
