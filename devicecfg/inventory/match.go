package inventory

import (
	"fmt"
	"path"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// Match returns, in their order, the devices that names or globs such as "sw*" select. No pattern selects all;
// one that selects nothing is an error.
func Match(devices []Device, patterns []string) ([]Device, error) {
	if len(patterns) == 0 {
		return devices, nil
	}
	names, exists, selected := make([]string, len(devices)), map[string]bool{}, map[string]bool{}
	for i, device := range devices {
		names[i], exists[device.Name] = device.Name, true
	}
	for _, pattern := range patterns {
		if exists[pattern] {
			selected[pattern] = true
			continue
		}
		found := false
		for _, name := range names {
			matches, err := path.Match(pattern, name)
			if err != nil {
				return nil, fmt.Errorf("%q is neither a device's name nor a glob: %w", pattern, err)
			}
			selected[name], found = selected[name] || matches, found || matches
		}
		if !found {
			return nil, fmt.Errorf("no device matches %q%s", pattern, nearest.Hint(pattern, names))
		}
	}
	var matched []Device
	for _, device := range devices {
		if selected[device.Name] {
			matched = append(matched, device)
		}
	}
	return matched, nil
}
