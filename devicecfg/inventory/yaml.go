package inventory

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/values"
)

// parseYAML takes a list of devices or a mapping of names to devices, at the top or under "devices".
func parseYAML(text string) ([]entry, error) {
	root, err := values.ReadYAML(text)
	if err == nil {
		root, err = devicesNode(root)
	}
	if err != nil {
		return nil, err
	}
	if root.IsScalar() && root.Value != nil {
		return nil, errors.New("it is not a list of devices, each with name, connect and platform")
	}
	var entries []entry
	for _, item := range root.Entries() {
		var named templates.Vars
		named.Set("name", item.Key)
		entries = append(entries, yamlEntry(item.Line, named, item.Value))
	}
	if root.IsList() {
		for _, item := range root.Items() {
			entries = append(entries, yamlEntry(item.Line, templates.Vars{}, item.Value))
		}
	}
	if len(entries) > MaxDevices {
		return nil, errTooManyDevices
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
func yamlEntry(line int, fields templates.Vars, item any) entry {
	mapping, ok := item.(templates.Vars)
	if !ok {
		return entry{line: line, err: errors.New("a device is a mapping with name, connect and platform")}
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
			if earlier, repeated := fields.Get(key); repeated && !reflect.DeepEqual(earlier, value) {
				return entry{line: line, err: fmt.Errorf("%v is given twice; keep one", key)}
			}
			fields.Set(key, value)
		}
	}
	return entry{line: line, fields: fields}
}
