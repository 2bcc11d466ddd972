package labfile

import (
	"cmp"
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/templates/values"
)

// Routing is the protocols and static routes of a node. A nil protocol does not run.
type Routing struct {
	OSPF   *OSPF
	ISIS   *ISIS
	BGP    *BGP
	Routes []Route
}

// OSPF is the settings of a node, or what differs on a link. What is zero is not set.
type OSPF struct {
	// Off, on a link, keeps the protocol off it.
	Off  bool
	Area *uint32
	// Hello is in seconds.
	Hello, Cost int
}

// ISIS is the settings of a node, or what differs on a link. What is zero is not set.
type ISIS struct {
	Off  bool
	Area string
	// Level is 1, 2 or 1-2.
	Level       string
	Hello, Cost int
}

// AutoASN is the ASN of a node that gets one of its own.
const AutoASN = math.MaxUint32

// BGP is the settings of a node.
type BGP struct {
	Off       bool
	ASN       uint32
	Reflector *bool
}

// Route is a static route. To is a prefix, "default" or a node; Via is an address, a neighbouring node or "blackhole".
type Route struct {
	Lines
	To, Via  string
	Distance int
}

// The words of a Route.
const (
	DefaultRoute = "default"
	Blackhole    = "blackhole"
)

// MaxVLAN is the highest VLAN id.
const MaxVLAN = 4094

func (r Routing) isSet() bool {
	return r.OSPF != nil || r.ISIS != nil || r.BGP != nil || len(r.Routes) > 0
}

// over returns the settings with those of base where they have none. A protocol's keys merge one by one.
func (r Routing) over(base Routing) Routing {
	if own, under := r.OSPF, base.OSPF; own != nil && under != nil {
		r.OSPF = &OSPF{own.Off, cmp.Or(own.Area, under.Area), cmp.Or(own.Hello, under.Hello), cmp.Or(own.Cost, under.Cost)}
	}
	if own, under := r.ISIS, base.ISIS; own != nil && under != nil {
		r.ISIS = &ISIS{own.Off, cmp.Or(own.Area, under.Area), cmp.Or(own.Level, under.Level), cmp.Or(own.Hello, under.Hello), cmp.Or(own.Cost, under.Cost)}
	}
	if own, under := r.BGP, base.BGP; own != nil && under != nil {
		r.BGP = &BGP{own.Off, cmp.Or(own.ASN, under.ASN), cmp.Or(own.Reflector, under.Reflector)}
	}
	if r.Routes == nil {
		r.Routes = base.Routes
	}
	return Routing{cmp.Or(r.OSPF, base.OSPF), cmp.Or(r.ISIS, base.ISIS), cmp.Or(r.BGP, base.BGP), r.Routes}
}

// running drops the protocols that are turned off.
func (r Routing) running() Routing {
	if r.OSPF != nil && r.OSPF.Off {
		r.OSPF = nil
	}
	if r.ISIS != nil && r.ISIS.Off {
		r.ISIS = nil
	}
	if r.BGP != nil && r.BGP.Off {
		r.BGP = nil
	}
	return r
}

func (d *decoder) nodeIntent(node *Node, known fields) {
	known["ospf"], known["bgp"], known["routes"] = set(&node.OSPF, d.ospf), set(&node.BGP, d.bgp), set(&node.Routes, d.routes)
	known["isis"] = func(e entry) { node.ISIS = d.isis(e, true) }
	known["generate"] = func(e entry) { node.ConfigOnly = !d.flag(e) }
}

func (d *decoder) linkIntent(link *Link, known fields) {
	known["ospf"], known["trunk"] = set(&link.OSPF, d.ospf), set(&link.Trunk, d.vlans)
	known["isis"] = func(e entry) { link.ISIS = d.isis(e, false) }
	known["mtu"] = func(e entry) { link.MTU = d.integer(e, 576, 65535) }
	known["vlan"] = func(e entry) { link.VLAN = d.integer(e, 1, MaxVLAN) }
	known["prefix"] = func(e entry) {
		if link.Unaddressed = strings.EqualFold(e.Text(), "none") || e.Value == false; !link.Unaddressed {
			link.Prefixes = d.networks(e)
		}
	}
}

// protocol reads a protocol's settings: a mapping, true or nothing for the usual ones, false for off,
// or the value of its main key alone, as in "bgp: 65000".
func (d *decoder) protocol(e entry, main string, known fields) (off bool) {
	if !e.IsScalar() || e.Value == nil {
		d.object(e, known)
		return false
	}
	if on, err := values.ParseBool(e.Text()); err == nil && strings.Trim(e.Text(), "01") != "" {
		return !on
	}
	known[main](called(e.Key+" "+main, e))
	return false
}

func (d *decoder) hello(e entry) int { return d.integer(e, 1, 600) }

func (d *decoder) ospf(e entry) *OSPF {
	ospf := &OSPF{}
	ospf.Off = d.protocol(e, "area", fields{
		"area":  set(&ospf.Area, d.area),
		"hello": set(&ospf.Hello, d.hello),
		"cost":  func(e entry) { ospf.Cost = d.integer(e, 1, math.MaxUint16) },
	})
	return ospf
}

func (d *decoder) area(e entry) *uint32 {
	text := d.text(e)
	if dotted, err := netip.ParseAddr(text); err == nil && dotted.Is4() {
		b := dotted.As4()
		return new(uint32(b[0])<<24 | uint32(b[1])<<16 | uint32(b[2])<<8 | uint32(b[3]))
	}
	number, err := strconv.ParseUint(text, 10, 32)
	if err != nil && text != "" {
		d.Add(e.Line, "%s is a number such as 0, or dotted as in 0.0.0.1; not %q", e.Key, text)
	}
	return new(uint32(number))
}

var isisArea = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{2}(\.[0-9a-f]{4}){0,6}$`) })

func (d *decoder) isis(e entry, onNode bool) *ISIS {
	isis, main := &ISIS{}, "cost"
	known := fields{
		"hello": set(&isis.Hello, d.hello),
		"cost":  func(e entry) { isis.Cost = d.integer(e, 1, 1<<24-2) },
	}
	if onNode {
		main = "level"
		known["level"] = func(e entry) { isis.Level = d.choice(e, "1", "2", "1-2") }
		known["area"] = func(e entry) {
			if isis.Area = strings.ToLower(d.text(e)); isis.Area != "" && !isisArea().MatchString(isis.Area) {
				d.Add(e.Line, "area is an IS-IS area such as 49.0001, not %q", e.Text())
			}
		}
	}
	isis.Off = d.protocol(e, main, known)
	return isis
}

func (d *decoder) bgp(e entry) *BGP {
	bgp := &BGP{}
	bgp.Off = d.protocol(e, "asn", fields{
		"asn":       set(&bgp.ASN, d.asn),
		"reflector": func(e entry) { bgp.Reflector = new(d.flag(e)) },
	})
	return bgp
}

func (d *decoder) asn(e entry) uint32 {
	text := strings.ToLower(d.text(e))
	number, err := strconv.ParseUint(text, 10, 32)
	if text == "auto" || err != nil || number == 0 || number == AutoASN {
		if text != "auto" && text != "" {
			d.Add(e.Line, "%s is a whole number from 1 to %d, or auto; not %q", e.Key, uint32(AutoASN-1), e.Text())
		}
		return AutoASN
	}
	return uint32(number)
}

// routes reads a list of {to, via, distance}, or a mapping of each destination to its next hop.
func (d *decoder) routes(e entry) []Route {
	routes := []Route{}
	if e.IsMapping() && e.Get("via").Value == nil {
		for _, route := range e.Entries() {
			routes = append(routes, Route{Lines: Lines{entry: route.Line}, To: route.Key, Via: d.text(route)})
		}
		return routes
	}
	for _, item := range e.Items() {
		var route Route
		route.Lines = d.object(called("a route", item), fields{
			"to": set(&route.To, d.text), "via": set(&route.Via, d.text),
			"distance": func(e entry) { route.Distance = d.integer(e, 1, 255) },
		}, "to", "via")
		routes = append(routes, route)
	}
	return routes
}

// vlans reads ids and ranges of them, and returns them in order.
func (d *decoder) vlans(e entry) []int {
	var ids []int
	for _, text := range d.texts(e) {
		numbers, err := expandNumbers(text, MaxVLAN)
		for _, number := range numbers {
			id, _ := strconv.Atoi(number)
			ids = append(ids, id)
		}
		slices.Sort(ids)
		if ids = slices.Compact(ids); err != nil || ids[0] < 1 || ids[len(ids)-1] > MaxVLAN {
			d.Add(e.Line, "%s lists VLANs from 1 to %d, such as [10, 20-29]; not %q", e.Key, MaxVLAN, text)
			return nil
		}
	}
	return ids
}
