package jinja

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/templates/internal/address"
)

// networkFilters are those of ansible.utils and ansible.netcommon.
func networkFilters() map[string]builtin {
	hardware := taking("query?", func(r *run, value any, args []any) any {
		return checked(address.HWAddr(r.str(value), needText(orElse(args[0], ""))))
	})
	nthUsable := func(direction int64) builtin {
		return onText("offset", func(r *run, text string, args []any) any {
			return address.NthUsable(text, direction*r.looseInt(args[0]))
		})
	}
	holding := func(usableOnly bool) builtin {
		return onText("test", func(_ *run, text string, args []any) any {
			return checked(address.Holds(text, needText(args[0]), usableOnly))
		})
	}
	ofVersion := func(version int) builtin {
		return taking("query?", func(r *run, value any, args []any) any { return r.ipaddr(value, args[0], version) })
	}
	return map[string]builtin{
		"ipaddr": taking("query? version?", func(r *run, value any, args []any) any { return r.ipaddr(value, args[0], size(args[1], 0)) }),
		"ipv4":   ofVersion(4),
		"ipv6":   ofVersion(6),
		"ipwrap": plain(ipwrap),
		"ipmath": onText("amount", func(r *run, text string, args []any) any { return checked(address.IPMath(text, r.looseInt(args[0]))) }),
		"ipsubnet": onText("query? index?", func(r *run, text string, args []any) any {
			var index *int64
			if orElse(args[1], nil) != nil {
				index = new(r.looseInt(args[1]))
			}
			return checked(address.IPSubnet(text, r.str(orElse(args[0], "")), index))
		}),
		"next_nth_usable":     nthUsable(1),
		"previous_nth_usable": nthUsable(-1),
		"network_in_network":  holding(false),
		"network_in_usable":   holding(true),
		"cidr_merge": plain(func(r *run, value any) any {
			var networks []string
			for _, item := range r.items(value) {
				networks = append(networks, needText(item))
			}
			return r.texts(checked(address.Merge(networks)))
		}),
		"ip4_hex": onText("delimiter?", func(r *run, text string, args []any) any {
			ip, _ := netip.ParseAddr(text)
			if !ip.Is4() {
				panic(fail("%.60q is not an IPv4 address", text))
			}
			return replace(r, fmt.Sprintf("% x", ip.AsSlice()), []any{" ", orElse(args[0], ""), absent{}})
		}),
		"hwaddr":        hardware,
		"macaddr":       hardware,
		"vlan_parser":   taking("first_line_len? other_line_len?", vlanLines),
		"vlan_expander": onText("", expandVLANs),
	}
}

func checked[T any](value T, err error) T {
	must(err)
	return value
}

// looseInt also takes a number as text, as the filters of ansible.utils do.
func (r *run) looseInt(value any) int64 {
	if text, ok := value.(string); ok {
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return number
		}
	}
	return needInt(value)
}

func (r *run) ipaddr(value, query any, version int) any {
	must(r.meter.Enter())
	defer r.meter.Leave()
	switch value.(type) {
	case nil, bool:
		return false
	case int64, string:
		if !truth(value) {
			return false
		}
		return checked(address.IPAddr(r.str(value), r.str(orElse(query, "")), version))
	case []any, *list, iterator:
		answers := r.iterate(value).each(func(item any) any { return r.ipaddr(item, query, version) })
		return r.newList(plainList, r.items(answers.where(truth))...)
	}
	panic(fail("expected an address or a list of them, not %s", kindOf(value)))
}

func ipwrap(r *run, value any) any {
	wrap := func(item any) any {
		if wrapped := r.ipaddr(needText(item), "wrap", 0); truth(wrapped) {
			return wrapped
		}
		return item
	}
	if isA[string](value) {
		if plain := r.ipaddr(value, "", 0); truth(plain) {
			return wrap(plain)
		}
		return value
	}
	return r.newList(plainList, r.items(r.iterate(needList(value)).each(wrap))...)
}

const maxVLAN = 4094

// vlanLines writes VLAN numbers as ranges, in lines that an IOS trunk takes.
func vlanLines(r *run, value any, args []any) any {
	var vlans []int64
	for _, item := range needList(value) {
		if vlans = append(vlans, needInt(item)); needInt(item) < 1 || needInt(item) > maxVLAN {
			panic(fail("%v is not a VLAN from 1 to %d", item, maxVLAN))
		}
	}
	slices.Sort(vlans)
	var lines []string
	line, limit := "", size(args[0], 48)
	for vlans = slices.Compact(vlans); len(vlans) > 0; {
		count, word := 1, r.str(vlans[0])
		for count < len(vlans) && vlans[count] == vlans[0]+int64(count) {
			count++
		}
		if count > 2 {
			word += "-" + r.str(vlans[count-1])
		} else {
			count = 1
		}
		if len(line+word) > limit {
			lines, line, limit = append(lines, line), "", size(args[1], 44)
		}
		line, vlans = line+word+",", vlans[count:]
	}
	made := r.newList(plainList)
	for _, line := range append(lines, line) {
		if line != "" {
			r.append(made, strings.TrimSuffix(line, ","))
		}
	}
	return made
}

func expandVLANs(r *run, text string, _ []any) any {
	vlans := r.newList(plainList)
	for part := range strings.SplitSeq(text, ",") {
		first, last, isRange := strings.Cut(part, "-")
		if !isRange {
			last = first
		}
		for vlan, end := r.looseInt(strings.TrimSpace(first)), r.looseInt(strings.TrimSpace(last)); vlan <= end; vlan++ {
			r.append(vlans, vlan)
		}
	}
	return r.withoutKeys(r.sorted(vlans, r.getter(nil, nil), false))
}
