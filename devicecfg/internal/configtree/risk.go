package configtree

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Path is how a session reached a device over the network.
type Path struct {
	// Protocol is "ssh" or "telnet".
	Protocol string
	// From and To are the two ends, where they are known.
	From, To netip.Addr
	User     string
}

// fewLines is how many lines a plan may remove however small the configuration is.
const fewLines = 3

// Sweeping returns an error if the plan removes most of the configuration.
func (p Plan) Sweeping() error {
	if p.from.rules.Replay || p.to.Scope != Whole {
		return nil
	}
	overwritten := map[*Node]bool{}
	for _, c := range p.changes {
		overwritten[c.found] = overwritten[c.found] || c.wanted != nil
	}
	total, lost := 0, 0
	for line := range p.from.All() {
		if total++; p.to.counterpart(line) == nil && !overwritten[line] {
			lost++
		}
	}
	if lost > fewLines && 2*lost > total {
		return fmt.Errorf("it would remove %d of the device's %d lines", lost, total)
	}
	return nil
}

// address returns the address that a line gives to an interface.
func (t *Tree) address(line *Node) (netip.Prefix, bool) {
	if _, text, found := t.rules.Access.Addresses.Find(line.key); found {
		return parsePrefix(text)
	}
	return netip.Prefix{}, false
}

// parsePrefix reads an address with its length or netmask.
func parsePrefix(text string) (netip.Prefix, bool) {
	if address, mask, found := strings.Cut(text, " "); found {
		if text = address + "/" + mask; strings.Contains(mask, ".") {
			text = fmt.Sprint(address, "/", maskLength(mask))
		}
	}
	prefix, err := netip.ParsePrefix(text)
	return prefix, err == nil
}

// Cuts returns an error if the plan may cut the path that the session came in by.
func (p Plan) Cuts(path Path) error {
	own, exact := p.from.entrances(path.To)
	// A telnet port that is not one of the device's addresses is a console server's.
	if !exact && path.Protocol != "ssh" {
		return nil
	}
	for _, address := range own {
		if err := p.cutsInterface(address, path); err != nil {
			return err
		}
	}
	onLink := slices.ContainsFunc(own, func(address *Node) bool {
		subnet, _ := p.from.address(address)
		return subnet.Contains(path.From)
	})
	if route := p.from.routeTo(path.From); route != nil && !onLink && p.goes(route) && p.to.routeTo(path.From) == nil {
		return cut("remove %q, the route back to this machine", route.Text)
	}
	return p.cutsLogin(path, own)
}

func cut(format string, args ...any) error {
	return fmt.Errorf("it may cut this session off: it would "+format, args...)
}

// entrances returns the lines that hold the address that was dialled or, failing that, a management address.
func (t *Tree) entrances(dialled netip.Addr) (lines []*Node, exact bool) {
	for line := range t.All() {
		subnet, isAddress := t.address(line)
		if isAddress && subnet.Addr() == dialled {
			return []*Node{line}, true
		}
		if management := t.rules.Access.Management; management.Match(line.key) || isAddress && management.Match(line.Parent.key) {
			lines = append(lines, line)
		}
	}
	return slices.DeleteFunc(lines, t.isSection), false
}

// goes reports whether the plan removes or overwrites a line, or a section that it is in.
func (p Plan) goes(line *Node) bool {
	return slices.ContainsFunc(p.changes, func(c change) bool { return c.command != "" && slices.Contains(line.path(), c.found) })
}

func (p Plan) cutsInterface(address *Node, path Path) error {
	held, _ := p.from.address(address)
	for _, c := range p.changes {
		if c.section.key == address.Parent.key && c.command != "" && p.from.rules.Access.Cuts.Match(c.command) {
			return cut("send %q to %s", c.command, address.Parent.Text)
		}
	}
	if !p.goes(address) {
		return nil
	}
	for _, c := range p.changes {
		if c.wanted == nil || c.found != address {
			continue
		}
		// A new netmask is harmless if it keeps this machine on the link.
		if kept, _ := p.from.address(c.wanted); kept.IsValid() && kept.Addr() == held.Addr() && (kept.Contains(path.From) || !held.Contains(path.From)) {
			return nil
		}
	}
	return cut("remove %q, the address that it came in by", address.Text)
}

// routeTo returns the static route that leads to an address, or the default route if that is not known.
func (t *Tree) routeTo(address netip.Addr) (route *Node) {
	longest := -1
	for line := range t.All() {
		_, destination, found := t.rules.Access.Routes.Find(line.key)
		if !found {
			continue
		}
		prefix, _ := parsePrefix(destination)
		if bits := max(prefix.Bits(), 0); bits > longest && (bits == 0 || prefix.Contains(address)) {
			route, longest = line, bits
		}
	}
	return route
}

func (p Plan) cutsLogin(path Path, own []*Node) error {
	rules := p.from.rules.Access
	for _, c := range p.changes {
		if c.wanted != nil {
			if _, allowed, found := rules.Protocols.Find(c.wanted.key); found && !slices.ContainsFunc(strings.Fields(allowed), func(word string) bool {
				return word == path.Protocol || word == "all"
			}) {
				return cut("set %q", c.wanted.Text)
			}
			continue
		}
		if c.found == nil || c.command == "" {
			continue
		}
		for _, rule := range rules.Services {
			if user := groups(rule.Match, c.found.key); user != nil && appliesIn(rule, c.section.key) && (len(user) == 0 || user[0] == path.User) {
				return cut("remove %q", c.found.Text)
			}
		}
	}
	for line := range p.to.All() {
		for _, rule := range rules.Filters {
			guards := rule.In.Match(line.Parent.key) || len(rule.In) == 0 && slices.ContainsFunc(own, func(address *Node) bool { return address.Parent.key == line.Parent.key })
			if name := groups(rule.Match, line.key); guards && name != nil && p.shutsOut(name[0], p.from.counterpart(line) == nil, path) {
				return cut("apply access list %s, which is not known to let it in", name[0])
			}
		}
	}
	return nil
}

// shutsOut reports whether an access list, which may be newly applied, could keep the session out during or after the plan.
func (p Plan) shutsOut(name string, newlyApplied bool, path Path) bool {
	before, after := p.from.accessList(name), p.to.accessList(name)
	if p.to.Scope != Whole && len(after) == 0 {
		after = before
	}
	if len(after) == 0 {
		return false
	}
	if admitted := admits(before, path); admitted != nil || newlyApplied {
		return admits(after, path) == nil || slices.ContainsFunc(p.changes, func(c change) bool {
			return c.found == admitted && admitted != nil && c.wanted == nil && c.stage != last
		})
	}
	// The device sees the session as coming from elsewhere, so any narrowing may be the one that counts.
	lacks := func(list []*Node, action string) func(*Node) bool {
		return func(line *Node) bool {
			return strings.HasPrefix(line.entry, action) && !slices.ContainsFunc(list, func(other *Node) bool { return unlogged(other.entry) == unlogged(line.entry) })
		}
	}
	return slices.ContainsFunc(before, lacks(after, "permit")) || slices.ContainsFunc(after, lacks(before, "deny"))
}

func unlogged(entry string) string {
	return strings.TrimSuffix(strings.TrimSuffix(entry, " log-input"), " log")
}

func (t *Tree) accessList(name string) []*Node {
	for _, section := range t.Children {
		if t.listOf(section) != nil && strings.HasSuffix(section.key, " "+name) {
			return slices.DeleteFunc(slices.Clone(section.Children), func(line *Node) bool { return line.entry == "" })
		}
	}
	return nil
}

// admits returns the entry that surely lets the session in, or nil.
func admits(list []*Node, path Path) *Node {
	for _, line := range list {
		action, rest, _ := strings.Cut(unlogged(line.entry), " ")
		applies, sure := entryApplies(strings.Fields(rest), path)
		switch {
		case action == "permit" && applies && sure:
			return line
		case action == "deny" && (applies || !sure):
			return nil
		}
	}
	return nil
}

// entryApplies judges the words after an entry's action: a source alone, or a protocol, two ends and a port.
func entryApplies(words []string, path Path) (applies, sure bool) {
	if len(words) == 0 {
		return false, false
	}
	ends := []netip.Addr{path.From}
	switch words[0] {
	case "ip", "ipv4", "ipv6", "tcp":
		words, ends = words[1:], append(ends, path.To)
	case "udp", "icmp", "ospf", "eigrp", "gre", "esp", "pim", "igmp":
		return false, true
	}
	for _, end := range ends {
		if words, applies, sure = endMatches(words, end); !applies || !sure {
			return applies, sure
		}
	}
	if len(words) > 1 && words[0] == "eq" {
		return slices.Contains(words, path.Protocol) || slices.Contains(words, map[string]string{"ssh": "22", "telnet": "23"}[path.Protocol]), true
	}
	return true, len(words) == 0
}

// endMatches takes "any", a host, a prefix or an address with its wildcard from the start of words.
func endMatches(words []string, address netip.Addr) (rest []string, applies, sure bool) {
	if len(words) > 0 && words[0] == "any" {
		return words[1:], true, true
	}
	if len(words) > 1 && words[0] == "host" {
		return words[2:], words[1] == address.String(), address.IsValid()
	}
	if len(words) == 0 || !address.IsValid() {
		return nil, false, false
	}
	if prefix, err := netip.ParsePrefix(words[0]); err == nil {
		return words[1:], prefix.Contains(address), true
	}
	base, err := netip.ParseAddr(words[0])
	if err != nil || len(words) == 1 || !base.Is4() || !address.Is4() {
		return words[1:], base == address, err == nil
	}
	wildcard, err := netip.ParseAddr(words[1])
	if err != nil || !wildcard.Is4() {
		return words[1:], base == address, true
	}
	for i, free := range wildcard.As4() {
		if (base.As4()[i]^address.As4()[i])&^free != 0 {
			return words[2:], false, true
		}
	}
	return words[2:], true, true
}
