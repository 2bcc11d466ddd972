package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

const backbone = "0.0.0.0"

func (a *Analysis) compareOSPF(g igp, j adjacency, all []*port) {
	segment := only(j.near.segment.ports, g.active)
	setting := func(usual string, value func(network.OSPFInterface) string) disagreement[*port] {
		return disagreement[*port]{
			value: func(p *port) string { return value(g.on(p.Interface)) }, wanted: func(p *port) string { return value(g.on(p.wanted)) },
			circles: [][]*port{segment, only(all, func(p *port) bool { return len(p.mates()) > 1 == (len(j.near.mates()) > 1) }), all}, usual: usual,
		}
	}
	report := func(wrong, right *port, f fault) {
		f.where, f.key = atPorts(wrong, right), wrong.Name+" "+g.name
		a.breaks(g, wrong, f)
	}

	if wrong, right, differ := g.areas(j, segment).differ(j.near, j.far); differ {
		area := g.on(right.Interface).Area
		report(wrong, right, fault{
			kind: "ospf_area_mismatch", message: fmt.Sprintf("%s is in %s area %s, and %s in area %s", wrong, g.name, g.on(wrong.Interface).Area, right, area),
			evidence: []string{g.describe(wrong), g.describe(right)}, fix: fixedBy(g.moveToArea(wrong, area)...),
		})
	} else {
		a.compareAreaTypes(g, j)
	}

	timers := setting("10 40", func(o network.OSPFInterface) string { return strings.TrimSpace(text(o.Hello) + " " + text(o.Dead)) })
	if wrong, right, differ := timers.differ(j.near, j.far); differ {
		bad, good := g.on(wrong.Interface), g.on(right.Interface)
		message := fmt.Sprintf("hello is %d s on %s and %d s on %s", bad.Hello, wrong, good.Hello, right)
		if bad.Hello == good.Hello {
			message = fmt.Sprintf("the dead interval is %d s on %s and %d s on %s", bad.Dead, wrong, good.Dead, right)
		}
		report(wrong, right, fault{
			kind: "ospf_timer_mismatch", message: message, evidence: []string{g.describe(wrong), g.describe(right)},
			fix: fixedBy(g.do(wrong.device, wrong, "timers", values{"hello": text(good.Hello), "dead": text(good.Dead)})),
		})
	}

	// Types that both elect a designated router work together, and so do those that both elect none.
	elects := func(o network.OSPFInterface) string {
		return map[string]string{"broadcast": "yes", "non-broadcast": "yes", "point-to-point": "no", "point-to-multipoint": "no"}[o.Network]
	}
	if wrong, right, differ := setting("yes", elects).differ(j.near, j.far); differ {
		report(wrong, right, fault{
			kind: "ospf_network_type_mismatch", evidence: []string{g.describe(wrong), g.describe(right)},
			message: fmt.Sprintf("the %s network type is %s on %s and %s on %s", g.name, g.on(wrong.Interface).Network, wrong, g.on(right.Interface).Network, right),
			fix:     fixedBy(g.do(wrong.device, wrong, "network_type", values{"type": g.on(right.Interface).Network})),
		})
	} else if elects(g.on(j.near.Interface)) == "yes" && j.near == segment[0] && !j.near.segment.open && !slices.ContainsFunc(segment, func(p *port) bool { return !g.on(p.Interface).NeverDR }) {
		report(j.near, j.far, fault{
			kind: "ospf_no_designated_router", message: fmt.Sprintf("every router on the segment of %s has priority 0, so none becomes its designated router", j.near),
			evidence: []string{g.describe(j.near), g.describe(j.far)}, fix: fixedBy(g.do(j.near.device, j.near, "priority", nil)),
		})
	}

	keys := func(p *port) network.Authentication { return g.on(p.Interface).Authentication }
	if wrong, right, f, differs := authenticationFault(j.near, j.far, slices.Concat(all, segment, segment), keys, g.authenticateOSPF); differs && (len(segment) > 2 || !slices.ContainsFunc(right.igpCauses[g.protocol], isAuthentication)) {
		f.kind, f.message = "ospf_authentication_mismatch", g.name+" authentication differs: "+f.message
		report(wrong, right, f)
	}
}

func isAuthentication(c *cause) bool { return strings.HasSuffix(c.kind(), "authentication_mismatch") }

func (g igp) describe(p *port) string {
	o := g.on(p.Interface)
	if o.Hello == 0 {
		return fmt.Sprintf("%s: area %s", p, o.Area)
	}
	return fmt.Sprintf("%s: area %s, %s, hello %d s, dead %d s", p, o.Area, o.Network, o.Hello, o.Dead)
}

// areas takes the wrong area to be one that no other port of the two routers is in or, if both are, the backbone:
// a link from a border router into an area is likelier than one that makes an inner router a border.
func (g igp) areas(j adjacency, segment []*port) disagreement[*port] {
	area := func(p *port) string { return g.on(p.Interface).Area }
	d := disagreement[*port]{value: area, wanted: func(p *port) string { return g.on(p.wanted).Area }, circles: [][]*port{segment}}
	support := func(p, other *port) int {
		inArea := func(q *port) bool { return q != p && q != other && area(q) == area(p) }
		return boolInt(slices.ContainsFunc(p.device.ports, inArea)) + boolInt(slices.ContainsFunc(other.device.ports, inArea))
	}
	near, far := support(j.near, j.far), support(j.far, j.near)
	d.usual = max(area(j.near), area(j.far))
	switch {
	case near > far:
		d.usual = area(j.near)
	case near < far:
		d.usual = area(j.far)
	case near == 0:
		d.usual = min(area(j.near), area(j.far))
	}
	return d
}

func (g igp) area(n *network.Node, id string) (area network.OSPFArea) {
	if process := g.process(n); process != nil {
		area = first(process.Areas, func(area network.OSPFArea) bool { return area.ID == id })
	}
	return area
}

func (g igp) areasOf(d *device) (areas []string) {
	for _, p := range d.ports {
		if area := g.on(p.Interface).Area; area != "" {
			areas = appendOnce(areas, area)
		}
	}
	return areas
}

func (a *Analysis) compareAreaTypes(g igp, j adjacency) {
	id := g.on(j.near.Interface).Area
	typeOf := func(n *network.Node) string { return cmp.Or(g.area(n, id).Type, "normal") }
	if typeOf(j.near.device.Node) == typeOf(j.far.device.Node) {
		return
	}
	members := only(a.devices, func(d *device) bool { return d.island == j.near.device.island && slices.Contains(g.areasOf(d), id) })
	wrong, right, _ := disagreement[*device]{
		value: func(d *device) string { return typeOf(d.Node) }, circles: [][]*device{members}, usual: "normal",
	}.differ(j.near.device, j.far.device)
	var steps []step
	if typeOf(wrong.Node) != "normal" {
		steps = append(steps, g.do(wrong, nil, "no_area_type", values{"area": id, "type": typeOf(wrong.Node)}))
	}
	if typeOf(right.Node) != "normal" {
		steps = append(steps, g.do(wrong, nil, "area_type", values{"area": id, "type": typeOf(right.Node)}))
	}
	if wrong != j.near.device {
		j = adjacency{j.far, j.near}
	}
	a.breaks(g, j.near, fault{
		kind: "ospf_stub_mismatch", where: atPorts(j.near, j.far), key: g.name + id, fix: fixedBy(steps...),
		message:  fmt.Sprintf("%s area %s is %s on %s and %s on %s", g.name, id, typeOf(wrong.Node), wrong.Name, typeOf(right.Node), right.Name),
		evidence: []string{fmt.Sprintf("%d of the area's %d routers have it as %s", count(members, func(d *device) bool { return typeOf(d.Node) == typeOf(right.Node) }), len(members), typeOf(right.Node))},
	})
}

// moveToArea uses network statements where the router does, since some platforms take only one style at a time.
func (g igp) moveToArea(p *port, area string) []step {
	d, process := p.device, cmp.Or(g.process(p.device.Node), &network.OSPFProcess{})
	if len(process.Networks) == 0 || len(p.addresses(g.family)) == 0 {
		if g.enabled(p.Interface) {
			return []step{g.do(d, p, "no_area", values{"area": g.on(p.Interface).Area}).optional(), g.do(d, p, "area", values{"area": area})}
		}
		return []step{g.do(d, p, "area", values{"area": area})}
	}
	var steps []step
	for _, statement := range process.Networks {
		covered := only(d.ports, func(q *port) bool {
			return slices.ContainsFunc(q.Addresses, func(own netip.Prefix) bool { return statement.Prefix.Contains(own.Addr()) })
		})
		if slices.Equal(covered, []*port{p}) {
			steps = append(steps, g.do(d, nil, "remove", values{"line": statement.Line}))
		}
	}
	return append(steps, g.do(d, nil, "network", values{"prefix": p.addresses(g.family)[0].Masked().String(), "area": area}))
}

// enableOSPF puts a port in OSPF so that it agrees with the far one, which is nil for a port that faces no router.
func (g igp) enableOSPF(p, far *port) (steps []step) {
	d, like := p.device, g.on(p.wanted)
	if far != nil && g.enabled(far.Interface) {
		like = g.on(far.Interface)
	}
	if !g.runsOn(d.Node) {
		id := ""
		if loopback := first(d.ports, func(q *port) bool { return q.Loopback && len(q.addresses(network.IPv4)) > 0 }); loopback != nil {
			id = loopback.addresses(network.IPv4)[0].Addr().String()
		}
		steps = append(steps, g.do(d, nil, "process", values{"id": cmp.Or(g.identity(d.wanted), id, network.AreaID(uint32(trailingNumber(d.Name)+1)))}))
	}
	if !g.enabled(p.Interface) {
		areas := append(g.areasOf(d), backbone)
		steps = append(steps, g.moveToArea(p, cmp.Or(like.Area, areas[0]))...)
	}
	if far == nil {
		return steps
	}
	if like.Hello != 0 && like.Dead != 0 && (like.Hello != 10 || like.Dead != 40) {
		steps = append(steps, g.do(d, p, "timers", values{"hello": text(like.Hello), "dead": text(like.Dead)}))
	}
	if like.Network != "" && like.Network != "broadcast" {
		steps = append(steps, g.do(d, p, "network_type", values{"type": like.Network}))
	}
	return steps
}

func (g igp) authenticateOSPF(p *port, authentication string) (steps []step) {
	if authentication == "" {
		return []step{g.do(p.device, p, "no_authentication", nil)}
	}
	for _, id := range g.on(p.Interface).Authentication.KeyIDs {
		steps = append(steps, g.do(p.device, p, "remove_key", values{"id": id}))
	}
	return append(steps, g.do(p.device, p, "authentication_"+authentication, values{"key": placeholderKey}))
}
