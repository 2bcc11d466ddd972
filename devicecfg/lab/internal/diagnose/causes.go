package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/kballard/go-shellquote"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// catalogue lists the kinds of finding in the order in which they are reported: up the layers, and then
// the symptoms for which no cause was found.
var catalogue = strings.Fields(`
	node_missing node_stopped node_hung link_cut link_filtered link_miscabled link_missing interface_shutdown interface_absent
	access_vlan_mismatch vlan_missing_from_trunk native_vlan_mismatch mtu_mismatch
	duplicate_address no_address subnet_mismatch wrong_mask wrong_address gateway_missing gateway_wrong forwarding_off
	ospf_not_enabled ospf_duplicate_router_id ospf_area_mismatch ospf_stub_mismatch ospf_timer_mismatch ospf_network_type_mismatch
	ospf_passive ospf_authentication_mismatch ospf_no_designated_router ospf_no_backbone
	isis_not_enabled isis_duplicate_system_id isis_area_mismatch isis_level_mismatch isis_network_type_mismatch isis_passive
	isis_authentication_mismatch isis_metric_style_mismatch
	bgp_wrong_as bgp_wrong_address bgp_one_sided bgp_session_missing bgp_shutdown bgp_wrong_source bgp_multihop bgp_password_mismatch
	bgp_duplicate_router_id bgp_family_inactive bgp_prefix_limit policy_undefined bgp_policy_required
	blackhole routing_loop wrong_route access_list policy_denies bgp_not_originated bgp_next_hop_unresolved bgp_no_mesh bgp_as_loop
	not_redistributed no_route
	interface_down ospf_adjacency_down isis_adjacency_down bgp_session_down route_missing ping_failed`)

// place is a node, or one of its ports.
type place struct {
	device *device
	port   *port
}

func atPorts(ports ...*port) (places []place) {
	for _, p := range ports {
		places = append(places, place{p.device, p})
	}
	return places
}

func atNodes(devices ...*device) (places []place) {
	for _, d := range devices {
		places = append(places, place{device: d})
	}
	return places
}

// fault is something that a rule suspects. It becomes a cause, or part of one, when it is reported.
type fault struct {
	kind string
	// where starts with the likeliest culprit. Faults of one kind on that node are one cause if they have the same key.
	where    []place
	key      string
	message  string
	evidence []string
	// fix is called only for what is reported, in the order of the findings.
	fix func() []step
	// blocks is set if no packet gets past it, and loses if some do not.
	blocks, loses bool
	// subnets are those whose addresses it makes wrong or unreachable.
	subnets []netip.Prefix
	cables  []*cable

	// weight is how unlikely it is as the reason for a missing route; see spread.go.
	weight int
	// deliberate is set for what a healthy network may well have on purpose.
	deliberate bool
	// unsure is set for a policy that may or may not deny.
	unsure bool
	// known stands for a cause that has been reported, in place of all the above. With unknowable, no cause can be named.
	known      *cause
	unknowable bool
}

type cause struct {
	faults   []fault
	symptoms []string
	// asked is set if it breaks the path that was asked about.
	asked bool
	// witness is a ping that it should make fail.
	witness *Ping
	// hidden keeps it out of the findings.
	hidden bool
}

func (c *cause) kind() string   { return c.faults[0].kind }
func (c *cause) blocking() bool { return c.faults[0].blocks }

func (c *cause) explains(format string, values ...any) {
	// Only the first few are ever shown.
	if symptom := fmt.Sprintf(format, values...); len(c.symptoms) > 50 || !slices.Contains(c.symptoms, symptom) {
		c.symptoms = append(c.symptoms, symptom)
	}
}

func (f fault) id() string {
	if f.kind == "route_missing" || f.kind == "ping_failed" {
		return f.kind
	}
	return f.kind + " " + f.where[0].device.Name + " " + f.key
}

func (c *cause) has(f fault) bool {
	return c != nil && slices.ContainsFunc(c.faults, func(other fault) bool { return other.message == f.message })
}

func (a *Analysis) report(f fault) *cause {
	if f.known != nil {
		return f.known
	}
	c := a.byID[f.id()]
	if c == nil {
		c = &cause{}
		a.byID[f.id()], a.causes = c, append(a.causes, c)
	}
	if !c.has(f) {
		c.faults = append(c.faults, f)
		clear(a.spreads)
	}
	return c
}

// reportOn also marks the ports as broken by it.
func (a *Analysis) reportOn(f fault, ports ...*port) *cause {
	c := a.report(f)
	for _, p := range ports {
		p.causes = appendOnce(p.causes, c)
	}
	return c
}

func known(causes []*cause) (faults []fault) {
	for _, c := range causes {
		faults = append(faults, fault{known: c})
	}
	return faults
}

// causesOf returns the causes that have made an address wrong or unreachable.
func (a *Analysis) causesOf(address netip.Addr) []*cause {
	return only(a.causes, func(c *cause) bool {
		return slices.ContainsFunc(c.faults, func(f fault) bool {
			return slices.ContainsFunc(f.subnets, func(subnet netip.Prefix) bool { return subnet.Contains(address) })
		})
	})
}

func subnetsOf(ports ...*port) (subnets []netip.Prefix) {
	for _, p := range ports {
		subnets = append(subnets, p.Addresses...)
		subnets = append(subnets, subnetsOf(p.children...)...)
		if p.wanted != nil {
			subnets = append(subnets, p.wanted.Addresses...)
		}
	}
	return subnets
}

// step is lines for a device or, without one, for a shell. A step with nil lines is one that the platform
// cannot do, and then the finding has no fix, since half of one could do harm.
type step struct {
	device *device
	lines  []string
}

type values = map[string]string

func (d *device) do(name string, family network.Family, given values) step {
	if d.reader == nil {
		return step{device: d}
	}
	all := values{"family": string(family), "version": d.Facts.Version}
	maps.Copy(all, given)
	names := []string{name + "." + string(family), name}
	if strings.HasPrefix(name, "ospf_") && family == network.IPv6 {
		names = names[:1]
	}
	return step{d, d.reader.Fix(all, names...)}
}

func (p *port) do(name string, family network.Family, given values) step {
	all := values{"interface": p.Name}
	maps.Copy(all, given)
	return p.device.do(name, family, all)
}

// optional is for a step that some platforms have no need of.
func (s step) optional() step {
	s.lines = append([]string{}, s.lines...)
	return s
}

func fixedBy(steps ...step) func() []step { return func() []step { return steps } }

// call is the shell command that runs one of gns3kit's tools on the project.
func (a *Analysis) call(tool string, arguments ...string) step {
	return step{lines: []string{Call(tool, a.Project, arguments...)}}
}

// Call writes the shell command that runs a tool on a project, with arguments that are each KEY=VALUE.
func Call(tool, project string, arguments ...string) string {
	words := []string{"gns3kit", "call", tool}
	for _, argument := range append([]string{"project_id=" + project}, arguments...) {
		key, value, _ := strings.Cut(argument, "=")
		if strings.ContainsAny(value, `{["`) && !strings.Contains(value, "'") {
			words = append(words, key+"='"+value+"'")
		} else {
			words = append(words, key+"="+shellquote.Join(value))
		}
	}
	return strings.Join(words, " ")
}

// placeholderKey is given to every end when keys differ, since a fix never repeats a device's own.
const placeholderKey = "change-me"

func (c *cause) finding() network.Finding {
	finding := network.Finding{Kind: c.kind(), Message: c.faults[0].message, Symptoms: c.symptoms}
	var steps []step
	for i, f := range c.faults {
		for _, at := range f.where {
			if finding.Nodes = appendOnce(finding.Nodes, at.device.Name); at.port != nil {
				finding.Interfaces = appendOnce(finding.Interfaces, at.port.String())
			}
		}
		for _, link := range f.cables {
			finding.Links = appendOnce(finding.Links, link.ID)
		}
		if i == 0 {
			finding.Evidence = f.evidence
		} else {
			finding.Evidence = append(slices.Clip(finding.Evidence), f.message)
		}
		if f.fix != nil {
			steps = append(steps, f.fix()...)
		}
	}
	if slices.ContainsFunc(steps, func(s step) bool { return s.lines == nil }) {
		return finding
	}
	done := map[string]bool{}
	for _, s := range only(steps, func(s step) bool { return len(s.lines) > 0 }) {
		name := ""
		if s.device != nil {
			name = s.device.Name
		}
		id := name + "\n" + strings.Join(s.lines, "\n")
		switch {
		case done[id]:
		case len(finding.Fix) == 0 || name == finding.FixOn:
			finding.Fix, finding.FixOn = append(finding.Fix, s.lines...), name
		default:
			if finding.AlsoFix == nil {
				finding.AlsoFix = map[string][]string{}
			}
			finding.AlsoFix[name] = append(finding.AlsoFix[name], s.lines...)
		}
		done[id] = true
	}
	return finding
}

// Result returns the diagnosis so far.
func (a *Analysis) Result() network.Diagnosis {
	rank := func(c *cause) int {
		at := slices.Index(catalogue, c.kind())
		if at >= slices.Index(catalogue, "interface_down") {
			return at + 2*len(catalogue)
		} else if !c.asked {
			return at + len(catalogue)
		}
		return at
	}
	causes := only(a.causes, func(c *cause) bool { return !c.hidden })
	slices.SortStableFunc(causes, func(x, y *cause) int { return cmp.Compare(rank(x), rank(y)) })
	result := network.Diagnosis{Findings: []network.Finding{}, NotChecked: a.notChecked, Healthy: len(causes) == 0 && len(a.notChecked) == 0}
	for _, c := range causes {
		result.Findings = append(result.Findings, c.finding())
	}
	up := 0
	for _, d := range a.devices {
		up += count(d.Neighbors, func(n network.Neighbor) bool { return n.Up && n.Protocol != network.LLDP })
	}
	result.Checked = fmt.Sprintf("%s, %s, %s up, %s traced, %s", english.Plural(count(a.devices, func(d *device) bool { return d.whole }), "node", ""),
		english.Plural(len(a.cables), "link", ""), english.Plural(up, "neighbour", ""), english.Plural(a.traced, "path", ""), english.Plural(a.pinged, "ping", ""))
	return result
}

// disagreement decides which of two things that must agree is the wrong one.
type disagreement[T comparable] struct {
	// value is empty where it is not known, and wanted where no lab file says.
	value, wanted func(T) string
	// circles are ever wider groups, in which the rarer value is the wrong one.
	circles [][]T
	// usual is the value that is right if nothing else tells.
	usual string
}

// differ reports whether the two disagree, and puts the wrong one first.
func (d disagreement[T]) differ(x, y T) (wrong, right T, differ bool) {
	ofX, ofY := d.value(x), d.value(y)
	if ofX == "" || ofY == "" || ofX == ofY {
		return x, y, false
	}
	lead := 0 // of y over x
	for _, one := range []T{x, y} {
		if d.wanted != nil && d.wanted(one) == ofY {
			lead++
		} else if d.wanted != nil && d.wanted(one) == ofX {
			lead--
		}
	}
	for _, circle := range d.circles {
		if lead == 0 {
			lead = count(circle, func(one T) bool { return d.value(one) == ofY }) - count(circle, func(one T) bool { return d.value(one) == ofX })
		}
	}
	if lead > 0 || lead == 0 && ofX != d.usual {
		return x, y, true
	}
	return y, x, true
}

func text[T int | uint32](number T) string {
	if number == 0 {
		return ""
	}
	return fmt.Sprint(number)
}

func list[T any](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return cmp.Or(strings.Join(texts, ", "), "none")
}
