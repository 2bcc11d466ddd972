package inventory

import (
	"cmp"
	"fmt"

	"github.com/gns3kit/gns3kit/devicecfg"
)

type fileSource struct {
	Selection
	devices []Device
	byName  map[string]Device
}

func (s Selection) openFile() (source, error) {
	devices, err := Read(s.File)
	file := fileSource{s, devices, map[string]Device{}}
	for _, device := range devices {
		file.byName[device.Name] = device
	}
	return file, err
}

func (f fileSource) has(name string) bool { return f.byName[name].Name != "" }

func (f fileSource) match(patterns []string) (entries []devicecfg.Entry, err error) {
	devices, err := Match(f.devices, patterns)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.File, err)
	}
	for _, device := range devices {
		entry := f.entry(device.Name, "")
		if entry.Target.Err != nil {
			return nil, fmt.Errorf("%s: line %d: %s: %w", f.File, device.Line, device.Name, entry.Target.Err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func (f fileSource) entry(name, platform string) devicecfg.Entry {
	device, found := f.byName[name]
	if !found {
		return devicecfg.Entry{Target: devicecfg.Target{Name: name, Err: fmt.Errorf("%s has no device %q", f.File, name)}}
	}
	return devicecfg.Entry{Target: devicecfg.ConnectTarget(name, device.Connect, cmp.Or(platform, device.Platform, f.Platform), f.AllowLocalExec), Vars: device.Vars}
}
