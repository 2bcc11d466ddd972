package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/templates/nearest"
)

// Question is a ping to be traced.
type Question struct {
	from *device
	// source is invalid if the sender is to choose it. to has no address if the node has none, and no port outside the lab.
	source netip.Addr
	to     destination
	path   network.Path
	// only are the causes that nothing but this path has shown.
	only []*cause
}

// end is a node with the addresses that a name stands for, the likeliest meant first.
type end struct {
	device    *device
	addresses []destination
	exact     bool
}

// end reads a NODE, a NODE:PORT or an address.
func (a *Analysis) end(name string) (end, error) {
	if address, err := netip.ParseAddr(name); err == nil {
		found := end{addresses: []destination{{address: address}}, exact: true}
		if owners := a.owners[address]; len(owners) > 0 {
			found.device, found.addresses[0].port = owners[0].device, owners[0]
		}
		return found, nil
	}
	node, portName := name, ""
	if at := strings.LastIndex(name, ":"); at >= 0 && a.byName[name] == nil {
		node, portName = name[:at], name[at+1:]
	}
	d := cmp.Or(a.byName[node], first(a.devices, func(d *device) bool { return strings.EqualFold(d.Name, node) }))
	if d == nil {
		return end{}, fmt.Errorf("%q is neither a node of the lab nor an address%s", name, nearest.Hint(node, strings.Split(list(a.devices), ", ")))
	}
	if d.read && !d.router && !d.host && !slices.ContainsFunc(d.ports, (*port).routed) || d.Role == network.Outside {
		return end{}, fmt.Errorf("%s has no address of its own, so no path starts or ends there", d.Name)
	}
	ports := slices.Clone(d.ports)
	if portName != "" {
		if ports = only(ports, func(p *port) bool { return p.isCalled(portName) }); len(ports) == 0 && d.read {
			return end{}, fmt.Errorf("%s has no interface %q; it has %s", d.Name, portName, strings.ReplaceAll(list(d.ports), d.Name+":", ""))
		}
	}
	slices.SortStableFunc(ports, func(x, y *port) int { return boolInt(y.Loopback && d.router) - boolInt(x.Loopback && d.router) })
	found := end{device: d, exact: portName != ""}
	for _, family := range families {
		for _, p := range ports {
			addresses := p.addresses(family)
			if len(addresses) == 0 {
				addresses = ofFamily(p.intended(), family)
			}
			for _, address := range addresses {
				found.addresses = append(found.addresses, destination{port: p, address: address.Addr()})
			}
		}
	}
	return found, nil
}

// isCalled takes the device's name, GNS3's, or either with its letters cut short, as in e0 or gi0/1.
func (p *port) isCalled(name string) bool {
	name = strings.ToLower(name)
	letters := strings.TrimRight(name, "0123456789/.")
	return slices.ContainsFunc([]string{strings.ToLower(p.Name), strings.ToLower(p.Port)}, func(own string) bool {
		whole := strings.TrimRight(own, "0123456789/.")
		return own != "" && letters != "" && strings.HasPrefix(whole, letters) && own[len(whole):] == name[len(letters):]
	})
}

// Ask traces a ping from one end to another, each a NODE, a NODE:PORT or an address.
func (a *Analysis) Ask(from, to string) (*Question, error) {
	sender, err := a.end(from)
	if err == nil && sender.device == nil {
		err = fmt.Errorf("no node of the lab has the address %s to send from", from)
	}
	if err != nil {
		return nil, err
	}
	receiver, err := a.end(to)
	if err != nil {
		return nil, err
	}
	q := &Question{from: sender.device, path: network.Path{From: from, To: to}}
	sameFamily := func(to destination) destination {
		return first(sender.addresses, func(own destination) bool { return own.address.Is4() == to.address.Is4() })
	}
	q.to = cmp.Or(first(receiver.addresses, func(to destination) bool { return sameFamily(to).address.IsValid() }), first(receiver.addresses, func(destination) bool { return true }))
	if !q.to.address.IsValid() {
		q.path.Predicted, q.path.Ping = network.Dropped, "not sent"
		q.path.Forward = network.Trace{Start: q.from.Name, Outcome: network.Dropped, Breaks: []string{receiver.device.Name}, Lines: []string{to + " has no address"}}
		if !receiver.device.read {
			q.path.Forward.Lines[0] = "the address of " + to + " is not known"
		}
		if !receiver.device.read && receiver.device.down == nil {
			q.path.Predicted, q.path.Forward.Outcome = network.Unknown, network.Unknown
		}
		q.to.port = &port{Interface: &network.Interface{}, device: receiver.device}
		return q, nil
	}
	if q.path.To != q.to.address.String() {
		q.path.To += " (" + q.to.address.String() + ")"
	}
	if sender.exact {
		q.source = sameFamily(q.to).address
	}
	a.trace(q)
	return q, nil
}

// sender returns the address that the ping comes from: the one asked for, or else that of the interface by which it leaves.
func (q *Question) sender() destination {
	if q.source.IsValid() {
		return destination{port: q.from.byName[cmp.Or(q.from.Owner(q.source), &network.Interface{}).Name], address: q.source}
	}
	family, ports := network.FamilyOf(q.to.address), q.from.ports
	if route := q.from.lookup(q.to.address); route != nil {
		if preferred := q.from.preferredSource(route); q.from.Owner(preferred) != nil {
			return destination{port: q.from.byName[q.from.Owner(preferred).Name], address: preferred}
		}
		for _, next := range q.from.resolve(route.NextHops, 0) {
			ports = append(only(ports, func(p *port) bool { return p.Name == next.Interface }), ports...)
		}
	}
	if p := first(ports, func(p *port) bool { return len(p.addresses(family)) > 0 }); p != nil {
		return destination{port: p, address: p.addresses(family)[0].Addr()}
	}
	return destination{}
}

// preferredSource returns the source address that a policy gives a route on its way into the forwarding table, if any.
func (d *device) preferredSource(route *network.Route) netip.Addr {
	for _, install := range d.Installs {
		if policy := policies(d.Policies).find(install.Policy); policy != nil && (install.From == route.Protocol || install.From == "any") {
			source := first(policy.Rules, func(rule network.PolicyRule) bool {
				return policies(d.Policies).matches(rule, subject{prefix: route.Prefix}, 0) == yes
			}).SetsSource
			if source.IsValid() && source.Is4() == route.Prefix.Addr().Is4() {
				return source
			}
		}
	}
	return netip.Addr{}
}

func (a *Analysis) trace(q *Question) {
	sender := q.sender()
	forward := a.walkTo(sender.address, q.to.address).visit(q.from, nil)
	q.path.Forward, q.path.Predicted = forward.trace(), forward.outcome()
	if q.to.port == nil || !sender.address.IsValid() {
		return
	}
	// Where two nodes have the address, the reply comes from the one that gets the ping.
	replier := q.to.port.device
	if arrivals := only(forward.all(false), func(s *stage) bool { return s.arrived }); len(arrivals) == 1 {
		replier = arrivals[0].device
	}
	back := a.walkTo(q.to.address, sender.address).visit(replier, nil)
	q.path.Back, q.path.Predicted = back.trace(), combined(forward.outcome(), back.outcome())
}

func combined(forward, back network.Outcome) network.Outcome {
	return first([]network.Outcome{network.Dropped, network.Unknown, network.Partly, network.Delivered}, func(o network.Outcome) bool { return o == forward || o == back })
}

func (s *stage) trace() network.Trace {
	trace := network.Trace{Start: s.device.Name, Outcome: s.outcome()}
	for _, at := range s.all(false) {
		var parts []string
		for _, h := range at.hops {
			crossing := network.Hop{From: network.Endpoint{Node: at.device.Name, Interface: h.out.Name}, To: network.Endpoint{Node: h.in.device.Name, Interface: h.in.Name}}
			for _, c := range h.out.wayTo(h.in) {
				crossing.Links = append(crossing.Links, c.ID)
				for _, end := range only(c.ends[:], func(p *port) bool { return p.device != at.device && p.device != h.in.device }) {
					crossing.Through = appendOnce(crossing.Through, end.device.Name)
				}
			}
			if !h.broken {
				trace.Hops = append(trace.Hops, crossing)
				parts = append(parts, strings.Join(slices.Concat([]string{h.out.Name}, crossing.Through, []string{h.in.device.Name}), " to "))
			}
		}
		for _, e := range only(at.endings, func(e *ending) bool { return e.stage == at }) {
			if parts = append(parts, e.text); e.failure != unknown {
				trace.Breaks = appendOnce(trace.Breaks, at.device.Name)
			}
		}
		if at.arrived {
			parts = append(parts, "delivered")
		}
		trace.Lines = appendOnce(trace.Lines, at.device.Name+": "+strings.Join(parts, "; "))
	}
	return trace
}

// Explain finds the causes that break the path, which then come first. It follows Check.
func (a *Analysis) Explain(q *Question) {
	var causes []*cause
	symptom := fmt.Sprintf("%s cannot reach %s", q.path.From, q.path.To)
	switch sender := q.sender(); {
	case !q.to.address.IsValid():
		for _, p := range q.to.port.device.ports {
			causes = appendOnce(causes, p.allCauses()...)
		}
	case q.to.port == nil:
		causes = a.explainStray(q, a.walkTo(sender.address, q.to.address).visit(q.from, nil))
	default:
		legs := [][2]destination{{sender, q.to}}
		if sender.port != nil {
			legs = append(legs, [2]destination{q.to, sender})
		}
		for i, leg := range legs {
			w, from := a.walkTo(leg[0].address, leg[1].address), []*device{q.from, q.to.port.device}[i]
			before := len(a.causes)
			causes = appendOnce(appendOnce(causes, a.expect(w, from, leg[1], true, "")...), w.visit(from, nil).losses...)
			q.only = append(q.only, a.causes[before:]...)
		}
	}
	for _, c := range causes {
		c.asked, c.hidden = true, false
		if !slices.Contains(c.symptoms, fmt.Sprintf("%s cannot reach %s", q.from.Name, q.to.portOwner())) {
			c.symptoms = append([]string{symptom}, c.symptoms...)
		}
	}
}

func (to destination) portOwner() string {
	if to.port == nil {
		return ""
	}
	return to.port.device.Name
}

// explainStray explains a packet for an address that no node that was read has.
func (a *Analysis) explainStray(q *Question, start *stage) (causes []*cause) {
	for _, e := range start.endings {
		faults := slices.Concat(e.faults, known(a.causesOf(q.to.address)), known(e.stage.device.hostCauses(network.FamilyOf(q.to.address))))
		if len(faults) == 0 && e.failure != unknown {
			faults = []fault{{
				kind: "no_route", where: atNodes(e.stage.device), key: "asked", evidence: []string{e.stage.device.Name + ": " + e.text},
				message: fmt.Sprintf("no node that was read has the address %s, and a packet for it ends at %s", q.to.address, e.stage.device.Name),
			}}
		}
		for _, f := range faults {
			causes = appendOnce(causes, a.report(f))
		}
	}
	return causes
}
