package network

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Diagnosis says what is wrong with a lab.
type Diagnosis struct {
	// Healthy is set when every node was checked and nothing was found.
	Healthy bool `json:"healthy"`
	// Findings are the causes, the likeliest first. MoreFindings counts those that Shorten left out.
	Findings     []Finding `json:"findings"`
	MoreFindings int       `json:"more_findings,omitempty"`
	Path         *Path     `json:"path,omitempty"`
	// NotChecked is what could not be read or judged.
	NotChecked     []NotChecked `json:"not_checked,omitempty"`
	MoreNotChecked int          `json:"more_not_checked,omitempty"`
	// Checked says how much was looked at.
	Checked string `json:"checked"`
}

// Finding is one cause, with its symptoms folded in.
type Finding struct {
	Kind string `json:"kind"`
	// Nodes and Interfaces are those concerned, the likeliest to be at fault first.
	Nodes      []string `json:"nodes"`
	Interfaces []string `json:"interfaces,omitempty"`
	Message    string   `json:"message"`
	Evidence   []string `json:"evidence,omitempty"`
	Symptoms   []string `json:"symptoms,omitempty"`
	// Fix is configuration for the node FixOn or, without one, shell commands. AlsoFix has the lines of other nodes.
	Fix     []string            `json:"fix,omitempty"`
	FixOn   string              `json:"fix_on,omitempty"`
	AlsoFix map[string][]string `json:"also_fix,omitempty"`
	// Links are the ids of the links at fault.
	Links []string `json:"-"`
}

// NotChecked is a node that could not be judged, in whole or in part.
type NotChecked struct {
	Node string `json:"node"`
	Why  string `json:"why"`
}

// Outcome is what becomes of a packet.
type Outcome string

// The outcomes.
const (
	Delivered Outcome = "delivered"
	Dropped   Outcome = "dropped"
	// Partly means that some equal-cost branches deliver it and others do not, or that a link loses some packets.
	Partly Outcome = "partly"
	// Unknown means that it reaches a node that was not read, or leaves the lab.
	Unknown Outcome = "unknown"
)

// Path is the way of a ping and of its reply, as the forwarding tables have it.
type Path struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Forward Trace  `json:"forward"`
	Back    Trace  `json:"back"`
	// Predicted is the outcome of both together.
	Predicted Outcome `json:"predicted"`
	// Ping is "answered", "lost", or why none was sent. Agrees is set when one was sent and the prediction allows its result.
	Ping   string `json:"ping"`
	Agrees bool   `json:"agrees"`
	// Note says where the two disagree.
	Note string `json:"note,omitempty"`
}

// Trace is one direction of a path, over all its equal-cost branches. In JSON it is its Lines.
type Trace struct {
	// Start is the node that sends.
	Start   string
	Outcome Outcome
	Hops    []Hop
	// Breaks are the nodes at which a branch ends without delivering.
	Breaks []string
	// Lines has one line for each node: where it sends the packet, or why it does not.
	Lines []string
}

// Hop is a packet's way from one routing node to the next.
type Hop struct {
	From, To Endpoint
	// Through are the switches in between, and Links the ids of the links.
	Through, Links []string
}

// MarshalJSON gives the lines.
func (t Trace) MarshalJSON() ([]byte, error) { return json.Marshal(append([]string{}, t.Lines...)) }

// UnmarshalJSON takes the lines.
func (t *Trace) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &t.Lines) }

// Through reports whether some of the branches pass a node, and whether all do.
func (t Trace) Through(node string) (some, all bool) {
	passes := func(hop Hop) bool { return hop.To.Node == node || slices.Contains(hop.Through, node) }
	if t.Start == node || !slices.ContainsFunc(t.Hops, passes) {
		return t.Start == node, t.Start == node
	}
	// All branches pass it if none comes to its end without.
	for reached, i := []string{t.Start}, 0; i < len(reached); i++ {
		onward := slices.DeleteFunc(slices.Clone(t.Hops), func(hop Hop) bool { return hop.From.Node != reached[i] })
		if len(onward) == 0 || slices.Contains(t.Breaks, reached[i]) {
			return true, false
		}
		for _, hop := range onward {
			if !passes(hop) && !slices.Contains(reached, hop.To.Node) {
				reached = append(reached, hop.To.Node)
			}
		}
	}
	return true, true
}

// Shorten returns the diagnosis cut down to at most so many bytes of JSON, and says what it left out.
// Detail goes first, then the last findings. It never cuts a fix, which would be harmful to send.
func (d Diagnosis) Shorten(bytes int) Diagnosis {
	fits := func() bool { text, _ := json.Marshal(d); return len(text) <= bytes }
	whole := d
	for _, most := range []int{6, 3, 2, 1} {
		d.Findings = slices.Clone(whole.Findings)
		for i := range d.Findings {
			f := &d.Findings[i]
			f.Evidence, f.Symptoms = firstOf(f.Evidence, most+1), firstOf(f.Symptoms, most)
			f.Nodes, f.Interfaces = f.Nodes[:min(len(f.Nodes), 4*most)], f.Interfaces[:min(len(f.Interfaces), 4*most)]
		}
		d.NotChecked = whole.NotChecked[:min(len(whole.NotChecked), 3*most)]
		d.MoreNotChecked = whole.MoreNotChecked + len(whole.NotChecked) - len(d.NotChecked)
		if whole.Path != nil {
			path := *whole.Path
			path.Forward.Lines, path.Back.Lines = endsOf(path.Forward.Lines, 10*most), endsOf(path.Back.Lines, 10*most)
			d.Path = &path
		}
		if fits() {
			return d
		}
	}
	for len(d.Findings) > 1 && !fits() {
		keep := min(len(d.Findings)-1, bytes/100)
		d.Findings, d.MoreFindings = d.Findings[:keep], d.MoreFindings+len(d.Findings)-keep
	}
	if !fits() && len(d.Findings) > 0 {
		f := &d.Findings[0]
		f.Fix, f.FixOn, f.AlsoFix, f.Message = nil, "", nil, f.Message+" (the fix is too long for here: ask for all to get it)"
	}
	return d
}

func firstOf(lines []string, most int) []string {
	if len(lines) <= most+1 {
		return lines
	}
	return append(slices.Clone(lines[:most]), fmt.Sprintf("and %d more", len(lines)-most))
}

func endsOf(lines []string, most int) []string {
	if len(lines) <= most+1 {
		return lines
	}
	return slices.Concat(lines[:most/2], []string{fmt.Sprintf("(%d more nodes)", len(lines)-most)}, lines[len(lines)-most/2:])
}

func (d Diagnosis) String() string {
	var out strings.Builder
	for i, finding := range d.Findings {
		fmt.Fprintf(&out, "%d. %s", i+1, finding)
	}
	if d.MoreFindings > 0 {
		fmt.Fprintf(&out, "and %d more findings\n", d.MoreFindings)
	}
	if d.Path != nil {
		out.WriteString(d.Path.String())
	}
	for _, skipped := range d.NotChecked {
		fmt.Fprintf(&out, "not checked: %s: %s\n", skipped.Node, skipped.Why)
	}
	if d.MoreNotChecked > 0 {
		fmt.Fprintf(&out, "not checked: %d more\n", d.MoreNotChecked)
	}
	verdict := "not healthy"
	if d.Healthy {
		verdict = "healthy"
	} else if len(d.Findings) == 0 {
		verdict = "nothing found, but not everything was checked"
	}
	return fmt.Sprintf("%s%s (%s)", out.String(), verdict, d.Checked)
}

func (f Finding) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n", f.Kind, f.Message)
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&out, "   %s:\n     %s\n", title, strings.Join(lines, "\n     "))
		}
	}
	section("evidence", f.Evidence)
	section("symptoms", f.Symptoms)
	section(words("fix", labelled("on", f.FixOn)), f.Fix)
	for _, node := range slices.Sorted(maps.Keys(f.AlsoFix)) {
		section("and on "+node, f.AlsoFix[node])
	}
	return out.String()
}

func (p Path) String() string {
	text := fmt.Sprintf("path from %s to %s: %s; ping %s\n", p.From, p.To, p.Predicted, p.Ping)
	if len(p.Forward.Lines) > 0 {
		text += "   forward:\n     " + strings.Join(p.Forward.Lines, "\n     ") + "\n"
	}
	if len(p.Back.Lines) > 0 {
		text += "   back:\n     " + strings.Join(p.Back.Lines, "\n     ") + "\n"
	}
	if p.Note != "" {
		text += "   " + p.Note + "\n"
	}
	return text
}
