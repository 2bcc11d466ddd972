package inventory

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// Match returns, in their order, the devices that names, groups or globs such as "sw*" select. As in Ansible, "!x" takes
// devices out, "&x" keeps only those of x, and colons join patterns. No pattern selects all; one that selects nothing is an error.
func Match(devices []Device, patterns []string) ([]Device, error) {
	known := indexOf(devices)
	var wanted, required []map[int]bool
	unwanted := map[int]bool{}
	for _, pattern := range known.split(patterns) {
		mark := ""
		if known[pattern] == nil && strings.IndexAny(pattern, "!&") == 0 {
			mark, pattern = pattern[:1], pattern[1:]
		}
		found, err := known.find(pattern, devices)
		switch {
		case err != nil:
			return nil, err
		case mark == "!":
			maps.Copy(unwanted, found)
		case mark == "&":
			required = append(required, found)
		default:
			wanted = append(wanted, found)
		}
	}
	var matched []Device
	for i, device := range devices {
		if (wanted == nil || slices.ContainsFunc(wanted, func(set map[int]bool) bool { return set[i] })) &&
			!slices.ContainsFunc(required, func(set map[int]bool) bool { return !set[i] }) && !unwanted[i] {
			matched = append(matched, device)
		}
	}
	if matched == nil {
		return nil, fmt.Errorf("%q leaves no device", strings.Join(patterns, ","))
	}
	return matched, nil
}

// index holds the positions of the devices that each name stands for. A device's name hides a group's.
type index map[string][]int

func indexOf(devices []Device) index {
	known := index{}
	for i, device := range devices {
		for _, group := range append([]string{"all"}, device.Groups...) {
			known[group] = append(known[group], i)
		}
	}
	for i, device := range devices {
		known[device.Name] = []int{i}
	}
	return known
}

// split cuts at colons, but not a name such as 192.0.2.9:2001 or a glob of such names.
func (x index) split(patterns []string) (parts []string) {
	for _, pattern := range patterns {
		if first, _, _ := strings.Cut(pattern, ":"); x[pattern] == nil && (x[first] != nil || strings.Contains(pattern, ":!") || strings.Contains(pattern, ":&")) {
			parts = append(parts, strings.Split(pattern, ":")...)
		} else {
			parts = append(parts, pattern)
		}
	}
	return parts
}

func (x index) find(pattern string, devices []Device) (map[int]bool, error) {
	found := map[int]bool{}
	for _, i := range x[pattern] {
		found[i] = true
	}
	for i := 0; x[pattern] == nil && i < len(devices); i++ {
		matches, err := path.Match(pattern, devices[i].Name)
		if err != nil {
			return nil, fmt.Errorf("%q is neither a device's name nor a glob: %w", pattern, err)
		}
		if matches {
			found[i] = true
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no device matches %q%s", pattern, nearest.Hint(pattern, slices.Sorted(maps.Keys(x))))
	}
	return found, nil
}
