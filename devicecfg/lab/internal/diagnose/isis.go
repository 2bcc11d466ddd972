package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// splitNET returns the area and the system id of a network entity title such as 49.0001.0000.0000.0001.00.
func splitNET(net string) (area, system string) {
	const systemAndSelector = len(".0000.0000.0001.00")
	if len(net) <= systemAndSelector {
		return "", ""
	}
	at := len(net) - systemAndSelector
	return net[:at], net[at+1 : len(net)-len(".00")]
}

func processLevel(n *network.Node) string {
	if n == nil || n.ISIS == nil {
		return ""
	}
	return cmp.Or(n.ISIS.Level, "1-2")
}

// levels returns those that a port runs, such as "1-2", or "none".
func levels(n *network.Node, i *network.Interface) string {
	process := processLevel(n)
	if process == "" || i == nil || i.ISIS == nil {
		return ""
	}
	return commonLevels(process, cmp.Or(i.ISIS.Level, process))
}

func commonLevels(x, y string) string {
	both := only([]string{"1", "2"}, func(level string) bool { return strings.Contains(x, level) && strings.Contains(y, level) })
	return cmp.Or(strings.Join(both, "-"), "none")
}

func (p *port) levels() string { return levels(p.device.Node, p.Interface) }

func areaOf(n *network.Node) (area string) {
	if n != nil && n.ISIS != nil {
		area, _ = splitNET(n.ISIS.NET)
	}
	return area
}

func (a *Analysis) compareISIS(g igp, j adjacency, all []*port) {
	segment := only(j.near.segment.ports, g.active)
	routers := only(a.devices, func(d *device) bool { return g.runsOn(d.Node) && d.island == j.near.device.island })
	describe := func(p *port) string { return fmt.Sprintf("%s: level %s, net %s", p, p.levels(), p.device.ISIS.NET) }
	common := commonLevels(j.near.levels(), j.far.levels())

	byLevel := disagreement[*port]{value: (*port).levels, wanted: func(p *port) string { return levels(p.device.wanted, p.wanted) }, circles: [][]*port{all}, usual: "2"}
	wrong, right, _ := byLevel.differ(j.near, j.far)
	otherAreas := areaOf(j.near.device.Node) != areaOf(j.far.device.Node)
	switch {
	case common == "none" || common == "1" && otherAreas && levelIsOdd(wrong, byLevel, routers):
		a.breaks(g, wrong, fault{
			kind: "isis_level_mismatch", where: atPorts(wrong, right), evidence: []string{describe(wrong), describe(right)}, fix: fixedBy(g.changeLevel(wrong, right.levels())...),
			message: fmt.Sprintf("%s runs IS-IS level %s and %s level %s, which gives them no adjacency", wrong, wrong.levels(), right, right.levels()),
		})
	case common == "1" && otherAreas:
		wrong, right, _ = disagreement[*port]{
			value: func(p *port) string { return areaOf(p.device.Node) }, wanted: func(p *port) string { return areaOf(p.device.wanted) },
			circles: [][]*port{onePerNode(all)}, usual: areaOf(right.device.Node),
		}.differ(j.near, j.far)
		_, system := splitNET(wrong.device.ISIS.NET)
		a.breaks(g, wrong, fault{
			kind: "isis_area_mismatch", where: atPorts(wrong, right), evidence: []string{describe(wrong), describe(right)},
			message: fmt.Sprintf("%s is in IS-IS area %s and %s in %s, and they share only level 1", wrong.device.Name, areaOf(wrong.device.Node), right.device.Name, areaOf(right.device.Node)),
			fix:     fixedBy(g.changeNET(wrong.device, areaOf(right.device.Node)+"."+system+".00")...),
		})
	}

	networkType := func(i *network.Interface) string {
		if i == nil || i.ISIS == nil {
			return ""
		}
		return cmp.Or(i.ISIS.Network, "broadcast")
	}
	if wrong, right, differ := (disagreement[*port]{
		value: func(p *port) string { return networkType(p.Interface) }, wanted: func(p *port) string { return networkType(p.wanted) }, circles: [][]*port{segment, all}, usual: "broadcast",
	}).differ(j.near, j.far); differ {
		a.breaks(g, wrong, fault{
			kind: "isis_network_type_mismatch", where: atPorts(wrong, right), key: wrong.Name, evidence: []string{"each ignores the other's kind of hello"},
			message: fmt.Sprintf("the IS-IS network type is %s on %s and %s on %s", networkType(wrong.Interface), wrong, networkType(right.Interface), right),
			fix:     fixedBy(g.do(wrong.device, wrong, "network_type", values{"type": networkType(right.Interface)})),
		})
	}

	style := func(p *port) string { return strings.TrimSuffix(p.device.ISIS.MetricStyle, "transition") }
	if wrong, right, differ := (disagreement[*port]{value: style, circles: [][]*port{onePerNode(all)}, usual: "wide"}).differ(j.near, j.far); differ {
		a.breaks(g, wrong, fault{
			kind: "isis_metric_style_mismatch", where: atNodes(wrong.device, right.device), evidence: []string{"each ignores the other's links and prefixes"},
			message: fmt.Sprintf("the IS-IS metric style is %s on %s and %s on %s", style(wrong), wrong.device.Name, style(right), right.device.Name),
			fix:     fixedBy(g.do(wrong.device, nil, "metric_style", values{"style": style(right)})),
		})
	}
	a.compareISISKeys(g, j, all, routers, common)
}

func onePerNode(ports []*port) []*port {
	return slices.CompactFunc(slices.Clone(ports), func(x, y *port) bool { return x.device == y.device })
}

// levelIsOdd tells a router that was wrongly made level 1, in a lab of several areas, from a level 1 router in the wrong area.
func levelIsOdd(p *port, byLevel disagreement[*port], routers []*device) bool {
	if wanted := byLevel.wanted(p); wanted != "" {
		return wanted != p.levels()
	}
	others := only(routers, func(d *device) bool { return d != p.device })
	return p.levels() == "1" && !slices.ContainsFunc(others, func(d *device) bool { return processLevel(d.Node) == "1" }) &&
		slices.ContainsFunc(others, func(d *device) bool { return areaOf(d.Node) != areaOf(others[0].Node) })
}

func (a *Analysis) compareISISKeys(g igp, j adjacency, all []*port, routers []*device, common string) {
	onPort := func(p *port, authentication string) []step {
		if authentication == "" {
			return []step{g.do(p.device, p, "no_authentication", nil)}
		}
		return []step{g.do(p.device, p, "authentication", values{"type": authentication, "key": placeholderKey})}
	}
	keys := func(p *port) network.Authentication { return p.ISIS.Authentication }
	if wrong, right, f, differs := authenticationFault(j.near, j.far, all, keys, onPort); differs && !slices.ContainsFunc(right.igpCauses[g.protocol], isAuthentication) {
		f.kind, f.where, f.key, f.message = "isis_authentication_mismatch", atPorts(wrong, right), wrong.Name, "IS-IS authentication differs: "+f.message
		a.breaks(g, wrong, f)
	}
	for _, level := range only([]string{"1", "2"}, func(level string) bool { return strings.Contains(common, level) }) {
		scope := map[string]string{"1": "area", "2": "domain"}[level]
		password := func(d *device) network.Authentication {
			if level == "1" {
				return d.ISIS.AreaPassword
			}
			return d.ISIS.DomainPassword
		}
		set := func(d *device, authentication string) []step {
			if authentication == "" {
				return []step{g.do(d, nil, "no_password", values{"scope": scope})}
			}
			return []step{g.do(d, nil, "password", values{"scope": scope, "type": authentication, "key": placeholderKey})}
		}
		wrong, right, f, differs := authenticationFault(j.near.device, j.far.device, routers, password, set)
		if !differs || wrong != j.near.device || level == "1" && areaOf(wrong.Node) != areaOf(right.Node) {
			continue
		}
		if f.fix = fixedBy(set(wrong, "")...); password(right).Type != "" {
			// The key is the whole area's or domain's.
			var steps []step
			for _, d := range appendOnce([]*device{wrong}, only(routers, func(d *device) bool { return !authenticationDiffers(password(d), password(right)) })...) {
				steps = append(steps, set(d, password(right).Type)...)
			}
			f.fix = fixedBy(steps...)
		}
		f.kind, f.where, f.key, f.message = "isis_authentication_mismatch", atNodes(wrong, right), scope, fmt.Sprintf("the IS-IS %s password differs: %s", scope, f.message)
		a.breaks(g, j.near, f)
	}
}

func (d *device) String() string { return d.Name }

func (g igp) changeLevel(p *port, level string) (steps []step) {
	d := p.device
	if commonLevels(processLevel(d.Node), level) != level {
		steps = append(steps, g.do(d, nil, "level", values{"level": level}))
	}
	if own := p.ISIS.Level; own != "" && commonLevels(own, level) != level {
		steps = append(steps, g.do(d, p, "circuit_level", values{"level": level}))
	}
	return steps
}

func (g igp) changeNET(d *device, net string) []step {
	return []step{g.do(d, nil, "no_net", values{"net": d.ISIS.NET}), g.do(d, nil, "net", values{"net": net})}
}

func (a *Analysis) freeSystemID(g igp, d *device) string {
	candidates := []string{g.identity(d.wanted)}
	for i := range len(a.devices) + 1 {
		candidates = append(candidates, fmt.Sprintf("0000.0000.%04d", (trailingNumber(d.Name)+i)%10000))
	}
	return first(candidates, func(id string) bool {
		return id != "" && !slices.ContainsFunc(a.devices, func(other *device) bool { return g.identity(other.Node) == id })
	})
}

func (g igp) enableISIS(p, far *port) (steps []step) {
	d := p.device
	switch {
	case d.ISIS == nil || d.ISIS.NET == "" && g.identity(d.wanted) == "":
		return []step{{device: d}} // its title is the user's to choose
	case d.ISIS.NET == "":
		steps = append(steps, g.do(d, nil, "net", values{"net": d.wanted.ISIS.NET}))
	}
	if !g.enabled(p.Interface) {
		steps = append(steps, g.do(d, p, "enable", nil))
	}
	if far != nil && far.ISIS != nil && far.ISIS.Network == "point-to-point" {
		steps = append(steps, g.do(d, p, "network_type", values{"type": far.ISIS.Network}))
	}
	return steps
}
