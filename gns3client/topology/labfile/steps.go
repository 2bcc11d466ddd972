package labfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/packets"
)

// MaxWait is the longest that a step may wait or listen.
const MaxWait = time.Hour

// MaxBoot is how long a node may take to show a prompt. Data-centre images take ten minutes, and a busy host slows any.
const MaxBoot = 15 * time.Minute

// Step is one entry of tests. Exactly one of its pointers is set.
type Step struct {
	Lines
	Name string
	// Within is how long a check is tried again until it holds.
	Within time.Duration

	Healthy   *Healthy
	Ping      *Ping
	Neighbors *Neighbors
	Route     *RouteCheck
	Path      *Path
	Survives  *Survives
	Show      *Show
	Capture   *Capture
	Link      *LinkChange
	Node      *NodeChange
	Config    *ConfigChange
}

// Show checks a command's output on each of some nodes. Every condition that is set must hold.
type Show struct {
	Nodes   []string
	Command string
	// Path picks a value out of JSON output, in GJSON syntax; the conditions then apply to that value.
	Path string
	// Absent turns the demand that Path exists into the demand that it does not.
	Absent                bool
	Equals                *string
	Contains, NotContains []string
	Regex                 *regexp.Regexp
}

// Capture checks how many packets crossed a link.
type Capture struct {
	Between Ends
	Filter  string
	AtLeast int
	AtMost  *int
	// For counts only the packets of that long a wait. Without it, all since the tests began count.
	For time.Duration
}

// LinkChange cuts, mends or impairs a link.
type LinkChange struct {
	Between Ends
	// State is "up", "down" or empty.
	State   string
	Filters *gns3client.Filters
}

// NodeChange stops, starts or reloads nodes.
type NodeChange struct {
	Nodes  []string
	Action string
	// Configure gives a node that comes back without its configuration that configuration again.
	Configure bool
}

// ConfigChange sends configuration lines to nodes.
type ConfigChange struct {
	Nodes    []string
	Commands string
}

// Changes reports whether the step leaves the lab changed for those that follow.
func (s Step) Changes() bool { return s.Link != nil || s.Node != nil || s.Config != nil }

func (d *decoder) step(item entry) Step {
	var step Step
	var summaries []string
	action := func(read func(entry) string) func(entry) {
		return func(e entry) { summaries = append(summaries, e.Key+" "+read(e)) }
	}
	before := len(d.List)
	step.Lines = d.object(called("a test", item), fields{
		"name":    set(&step.Name, d.text),
		"within":  set(&step.Within, d.duration),
		"healthy": action(func(e entry) string { step.Healthy = d.healthy(e); return "" }),
		"ping":    action(func(e entry) string { step.Ping = d.ping(e); return step.Ping.Summary }),
		"neighbors": action(func(e entry) string {
			step.Neighbors = d.neighbors(e)
			return "of " + strings.Join(step.Neighbors.Nodes, ", ")
		}),
		"route": action(func(e entry) string {
			step.Route = d.routeCheck(e)
			return "to " + step.Route.Destination() + " on " + strings.Join(step.Route.Nodes, ", ")
		}),
		"path":     action(func(e entry) string { step.Path = d.path(e); return step.Path.From + " to " + step.Path.To.String() }),
		"survives": action(func(e entry) string { step.Survives = d.survives(e); return "each failure" }),
		"show":     action(func(e entry) string { step.Show = d.show(e); return strings.TrimPrefix(step.Show.Command, "show ") }),
		"capture":  action(func(e entry) string { step.Capture = d.capture(e); return step.Capture.Between.String() }),
		"link": action(func(e entry) string {
			step.Link = d.linkChange(e)
			return step.Link.Between.String() + " " + step.Link.State
		}),
		"node": action(func(e entry) string {
			step.Node = d.nodeChange(e)
			return step.Node.Action + " " + strings.Join(step.Node.Nodes, ", ")
		}),
		"config": action(func(e entry) string { step.Config = d.configChange(e); return strings.Join(step.Config.Nodes, ", ") }),
	})
	switch {
	case len(d.List) > before:
	case len(summaries) != 1:
		d.Add(item.Line, "a test has exactly one of healthy, ping, show, capture, neighbors, route, path, survives, link, node and config; this one has %d", len(summaries))
	case step.Within > 0 && step.Changes():
		d.Add(step.LineOf("within"), "within belongs to a check, such as ping or show; move it to the test that follows")
	default:
		step.Name = cmp.Or(strings.Join(strings.Fields(step.Name), " "), strings.TrimSpace(summaries[0]))
	}
	return step
}

// nodeNames reads names and patterns such as "leaf*", and returns each node once.
func (d *decoder) nodeNames(e entry) []string {
	var names []string
	for _, pattern := range d.texts(e) {
		names = append(names, d.matching(e.Line, pattern)...)
	}
	return distinct(names)
}

func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// onNodes reads a step that names its nodes under "nodes", or under "node" or "name" as reads better for one.
func (d *decoder) onNodes(e entry, known fields, required ...string) []string {
	var names []string
	add := func(e entry) { names = append(names, d.nodeNames(e)...) }
	known["nodes"], known["node"] = add, add
	if e.Key == "node" {
		known["name"] = add
	}
	before := len(d.List)
	if d.object(e, known, required...); len(names) == 0 && len(d.List) == before {
		d.Add(e.Line, `%s needs "nodes"`, e.Key)
	}
	return distinct(names)
}

func (d *decoder) show(e entry) *Show {
	show := &Show{}
	before := len(d.List)
	show.Nodes = d.onNodes(e, fields{
		"command":      set(&show.Command, d.command),
		"path":         set(&show.Path, d.text),
		"exists":       func(e entry) { show.Absent = !d.flag(e) },
		"equals":       func(e entry) { show.Equals = new(d.text(e)) },
		"contains":     set(&show.Contains, d.texts),
		"not_contains": set(&show.NotContains, d.texts),
		"regex":        set(&show.Regex, d.regex),
	}, "command")
	hasCondition := show.Equals != nil || show.Contains != nil || show.NotContains != nil || show.Regex != nil
	switch {
	case len(d.List) > before:
	case show.Path == "" && !hasCondition:
		d.Add(e.Line, "show checks nothing; add contains, not_contains, regex, equals or path")
	case show.Absent && (show.Path == "" || hasCondition):
		d.Add(e.Line, "exists: false goes with a path and no other condition")
	}
	return show
}

func (d *decoder) command(e entry) string {
	command := strings.TrimSpace(d.text(e))
	if strings.ContainsFunc(command, unicode.IsControl) {
		d.Add(e.Line, "command is one line of text; write a test for each command")
	}
	return command
}

func (d *decoder) regex(e entry) *regexp.Regexp {
	text := d.text(e)
	if len(text) > MaxRegexBytes {
		d.Add(e.Line, "regex is longer than the limit of %d bytes; use several tests", MaxRegexBytes)
		return nil
	}
	pattern, err := regexp.Compile("(?m)" + text)
	if err != nil {
		d.Add(e.Line, "regex is not valid RE2 syntax: %s", strings.ReplaceAll(err.Error(), "(?m)", ""))
	}
	return pattern
}

// linkEnds reads the ends of a link that the topology has.
func (d *decoder) linkEnds(e entry) Ends {
	before := len(d.List)
	ends := d.ends(e)
	switch count := d.between[ends.Pair()]; {
	case len(d.List) > before:
	case count == 0:
		d.Add(e.Line, "the topology has no link between %s and %s", ends[0].Node, ends[1].Node)
	case count > 1 && ends[0].Port == "" && ends[1].Port == "":
		d.Add(e.Line, "%d links join %s and %s; name a port, as in %s", count, ends[0].Node, ends[1].Node, fmt.Sprintf(`"%s:e0"`, ends[0].Node))
	}
	return ends
}

func (d *decoder) capture(e entry) *Capture {
	const most = 1 << 30
	capture := &Capture{}
	lines := d.object(e, fields{
		"between":  set(&capture.Between, d.linkEnds),
		"filter":   set(&capture.Filter, d.packetFilter),
		"at_least": func(e entry) { capture.AtLeast = d.integer(e, 1, most) },
		"at_most":  func(e entry) { capture.AtMost = new(d.integer(e, 0, most)) },
		"for":      set(&capture.For, d.duration),
	}, "between")
	if capture.AtMost == nil {
		capture.AtLeast = max(capture.AtLeast, 1)
	} else if *capture.AtMost < capture.AtLeast {
		d.Add(lines.LineOf("at_most"), "at_most is below at_least, so the test cannot pass")
	}
	return capture
}

func (d *decoder) packetFilter(e entry) string {
	text := d.text(e)
	if _, err := packets.ParseFilter(text); err != nil {
		d.Add(e.Line, "%v", err)
	}
	return text
}

func (d *decoder) linkChange(e entry) *LinkChange {
	change := &LinkChange{}
	before := len(d.List)
	d.object(e, fields{
		"between": set(&change.Between, d.linkEnds),
		"state":   func(e entry) { change.State = d.choice(e, "up", "down") },
		"filters": func(e entry) { change.Filters = new(d.filters(e)) },
	}, "between")
	if change.State == "" && change.Filters == nil && len(d.List) == before {
		d.Add(e.Line, "link changes nothing; add state (up or down) or filters")
	}
	return change
}

func (d *decoder) nodeChange(e entry) *NodeChange {
	change := &NodeChange{Configure: true}
	change.Nodes = d.onNodes(e, fields{
		"action":    func(e entry) { change.Action = d.choice(e, "stop", "start", "reload") },
		"configure": set(&change.Configure, d.flag),
	}, "action")
	return change
}

func (d *decoder) configChange(e entry) *ConfigChange {
	change := &ConfigChange{}
	change.Nodes = d.onNodes(e, fields{
		"commands": func(e entry) { change.Commands = strings.Join(d.texts(e), "\n") },
	}, "commands")
	return change
}
