package network

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Change is one difference between two readings of a node.
type Change struct {
	Kind Kind `json:"kind"`
	// Item says which fact, interface, route, neighbour, ARP entry or VLAN.
	Item string `json:"item"`
	// Before is empty for what is new, and After for what is gone.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Lost is set when a neighbour, route or interface that worked is now down or gone.
	Lost bool `json:"lost,omitempty"`
	// Unknown is set when the whole kind was read once and not the other time. Before or After then says why.
	Unknown bool `json:"unknown,omitempty"`
}

func (c Change) String() string {
	switch {
	case c.Unknown:
		return fmt.Sprintf("? %s not compared: %s", c.Kind, cmp.Or(c.After, c.Before))
	case c.Before == "":
		return fmt.Sprintf("+ %s: %s", c.Item, c.After)
	case c.After == "":
		return fmt.Sprintf("- %s: %s", c.Item, c.Before)
	}
	return fmt.Sprintf("~ %s: %s -> %s", c.Item, c.Before, c.After)
}

// Diff returns how a node's state has changed, in the kinds that were asked for both times. It ignores what changes by
// itself: uptime, counters, the roles of an election, and ARP entries that come and go.
func Diff(before, after *Node) []Change {
	var changes []Change
	for _, kind := range StateKinds() {
		was, wasUnread := before.Unread[kind]
		is, isUnread := after.Unread[kind]
		switch {
		case was == NotOnPlatform && is == NotOnPlatform, !wasUnread && !before.Has(kind), !isUnread && !after.Has(kind):
		case wasUnread || isUnread:
			changes = append(changes, Change{Kind: kind, Item: string(kind), Before: was, After: is, Unknown: true})
		default:
			changes = append(changes, diffItems(kind, before.Items(kind), after.Items(kind))...)
		}
	}
	return changes
}

func diffItems(kind Kind, before, after []Item) (changes []Change) {
	remaining := make(map[string]Item, len(after))
	for _, item := range after {
		remaining[item.Name] = item
	}
	for _, was := range before {
		is, stays := remaining[was.Name]
		delete(remaining, was.Name)
		if is.Text != was.Text && (stays || kind != KindARP) {
			changes = append(changes, Change{Kind: kind, Item: was.Name, Before: was.Text, After: is.Text, Lost: was.Works && !is.Works})
		}
	}
	for _, is := range after {
		if _, isNew := remaining[is.Name]; isNew && kind != KindARP {
			changes = append(changes, Change{Kind: kind, Item: is.Name, After: is.Text})
		}
	}
	return changes
}

// Has reports whether a kind of state was read. One that was read and is empty is an empty list, never nil.
func (n *Node) Has(kind Kind) bool {
	switch kind {
	case KindFacts:
		return n.Facts != Facts{}
	case KindInterfaces:
		return n.Interfaces != nil
	case KindRoutes:
		return n.Routes != nil
	case KindARP:
		return n.ARP != nil
	case KindNeighbors:
		return n.Neighbors != nil
	case KindVLANs:
		return n.VLANs != nil
	}
	return false
}

// Item is one piece of state as a line of text, without what changes by itself.
type Item struct {
	Name, Text string
	// Works is set for a neighbour or an interface that is up, and a route that forwards.
	Works bool
}

// Items returns a kind of state as text.
func (n *Node) Items(kind Kind) (items []Item) {
	switch kind {
	case KindFacts:
		f := n.Facts
		items = []Item{{Name: "hostname", Text: f.Hostname}, {Name: "software", Text: words(f.OS, f.Version)}, {Name: "hardware", Text: words(f.Model, f.Serial)}}
		return slices.DeleteFunc(items, func(item Item) bool { return item.Text == "" })
	case KindInterfaces:
		return itemsOf(n.Interfaces, Interface.item)
	case KindRoutes:
		return itemsOf(n.Routes, Route.item)
	case KindNeighbors:
		return itemsOf(n.Neighbors, Neighbor.item)
	case KindARP:
		return itemsOf(n.ARP, func(e ARPEntry) Item { return Item{Name: words("arp", e.Address.String(), e.Interface), Text: e.MAC} })
	case KindVLANs:
		return itemsOf(n.VLANs, func(v VLAN) Item {
			return Item{Name: fmt.Sprint("vlan ", v.ID), Text: words(v.Name, "on", cmp.Or(strings.Join(v.Ports, ", "), "no port"))}
		})
	}
	return nil
}

func itemsOf[T any](list []T, item func(T) Item) []Item {
	items := make([]Item, len(list))
	for i, element := range list {
		items[i] = item(element)
	}
	return items
}

func (i Interface) item() Item {
	status := "up"
	switch {
	case i.Absent:
		status = "absent"
	case i.Shutdown:
		status = "shutdown"
	case i.Down:
		status = "down"
	}
	return Item{Name: "interface " + i.Name, Works: status == "up", Text: words(
		status, sorted(i.Addresses), labelled("mtu", i.MTU), labelled("vrf", i.VRF), string(i.Mode), labelled("vlan", i.VLAN),
		labelled("tagged", Ranges(i.Trunk)), labelled("in", i.Master), labelled("description", i.Description))}
}

func (r Route) item() Item {
	return Item{Name: words("route", r.Prefix.String(), labelled("vrf", r.VRF)), Text: words(r.way(), labelled("metric", r.Metric)), Works: !r.Discard}
}

func (r Route) String() string { return r.Prefix.String() + " " + r.way() }

func (r Route) way() string {
	if r.Discard {
		return words(string(r.Protocol), "discard")
	}
	return words(string(r.Protocol), labelled("via", sorted(r.NextHops)))
}

func (n Neighbor) item() Item {
	// A BGP peer's router id is known only while the session is up.
	who := n.ID
	if n.Address.IsValid() && (n.Protocol == BGP || who == "") {
		who = n.Address.String()
	} else if n.Protocol == BGP {
		who = ""
	}
	// The states that a session passes through while it is down follow each other by themselves.
	status := "down"
	if n.Up {
		status = "up"
	}
	return Item{
		Name: words(string(n.Protocol), "neighbor", who, labelled("on", n.Interface), labelled("vrf", n.VRF)),
		Text: words(status, labelled("AS", n.AS), labelled("port", n.RemotePort)), Works: n.Up,
	}
}

// Ranges writes ascending numbers as in 1,10-12.
func Ranges(numbers []int) string {
	var parts []string
	for first, i := 0, 0; i < len(numbers); i++ {
		if i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			continue
		}
		part := fmt.Sprint(numbers[first])
		if i > first {
			part += fmt.Sprint("-", numbers[i])
		}
		parts, first = append(parts, part), i+1
	}
	return strings.Join(parts, ",")
}

func sorted[T fmt.Stringer](list []T) string {
	texts := make([]string, len(list))
	for i, element := range list {
		texts[i] = element.String()
	}
	slices.Sort(texts)
	return strings.Join(texts, ", ")
}

func labelled[T comparable](label string, value T) string {
	var zero T
	if value == zero {
		return ""
	}
	return fmt.Sprintf("%s %v", label, value)
}

func words(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
