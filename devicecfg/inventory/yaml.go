package inventory

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/listing"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/values"
)

// parseYAML takes a list of devices or a mapping of names to devices, at the top or under "devices". In the mapping,
// a list is a group: of devices or, as in .netmiko.yml, of their names.
func parseYAML(root values.Node) (entries []entry, err error) {
	if root, err = devicesNode(root); err != nil {
		return nil, err
	}
	if root.IsScalar() && root.Value != nil {
		return nil, errors.New("it is not a list of devices, each with a name, a host or connect command, and a platform")
	}
	var members []values.Node
	add := func(item values.Node, groups ...string) {
		if item.IsScalar() && groups != nil {
			members = append(members, item)
		} else {
			entries = append(entries, yamlEntry(item.Line, templates.Vars{}, item.Value, groups))
		}
	}
	if fields, _ := root.Value.(templates.Vars); root.IsList() || fieldsOf(fields).text("host", "ip", "connect") != "" {
		for _, item := range root.Items() {
			add(item)
		}
		root = values.Node{}
	}
	byName := map[string]int{}
	for _, item := range root.Entries() {
		switch {
		case item.IsList():
			for _, member := range item.Items() {
				add(member, item.Key)
			}
		case item.Key != "__meta__":
			var named templates.Vars
			named.Set("name", item.Key)
			byName[item.Key], entries = len(entries), append(entries, yamlEntry(item.Line, named, item.Value, nil))
		}
	}
	if len(entries) > MaxDevices {
		return nil, listing.ErrTooManyHosts
	}
	for _, member := range members {
		at, found := byName[member.Text()]
		if !found {
			return nil, member.Errorf("the list %q holds what is neither a device nor a device's name", member.Key)
		}
		entries[at].groups = append(entries[at].groups, member.Key)
	}
	return entries, nil
}

// devicesNode looks under "devices". Beside that key there may only be anchored nodes, since nothing else would be read.
func devicesNode(root values.Node) (values.Node, error) {
	entries := root.Entries()
	at := slices.IndexFunc(entries, func(entry values.Node) bool { return plainName(entry.Key) == "devices" })
	if at < 0 {
		return root, nil
	}
	for i, entry := range entries {
		if i != at && !entry.IsAnchored() {
			return root, entry.Errorf("%q beside \"devices\" would not be read; share values with an anchor (&common) and <<: *common", entry.Key)
		}
	}
	return entries[at], nil
}

// yamlEntry lifts the variables under "vars", where a lab file keeps them, to the device's own level.
func yamlEntry(line int, fields templates.Vars, item any, groups []string) entry {
	mapping, ok := item.(templates.Vars)
	if !ok {
		return entry{line: line, err: errors.New("a device is a mapping with a name, a host or connect command, and a platform")}
	}
	var own, nested templates.Vars
	for key, value := range mapping.All() {
		if vars, ok := value.(templates.Vars); ok && key == "vars" {
			nested = vars
		} else {
			own.Set(key, value)
		}
	}
	for _, level := range []templates.Vars{own, nested} {
		for key, value := range level.All() {
			if earlier, repeated := fields.Get(key); repeated && !reflect.DeepEqual(earlier, value) && earlier != scalarText(value) {
				return entry{line: line, err: fmt.Errorf("%v is given twice; keep one", key)}
			}
			fields.Set(key, value)
		}
	}
	return entry{line: line, fields: fields, groups: groups}
}
