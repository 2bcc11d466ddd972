package inventory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/terminal"
)

type fileSource struct {
	Selection
	*Inventory
	byName  map[string]Device
	secrets *devicecfg.Secrets
}

func (s Selection) openFile(ctx context.Context) (fileSource, error) {
	inventory, err := Load(ctx, s.File, Options{VaultPasswordFiles: s.VaultPasswordFiles, Vars: s.Vars, SecretEnv: s.SecretEnv})
	if err != nil {
		return fileSource{}, err
	}
	file := fileSource{s, inventory, map[string]Device{}, inventory.Secrets()}
	for _, device := range inventory.Devices {
		file.byName[device.Name] = device
	}
	return file, nil
}

func (f fileSource) has(name string) bool { return f.byName[name].Name != "" }

func (f fileSource) match(patterns []string) (entries []devicecfg.Entry, err error) {
	devices, err := Match(f.Devices, patterns)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.File, err)
	}
	for _, device := range devices {
		entry := f.entry(device.Name, "")
		if entry.Target.Err != nil && device.typed {
			return nil, fmt.Errorf("%s: line %d: %s: %w", f.File, device.Line, device.Name, entry.Target.Err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// entry lets a device of another tool's inventory fail alone, as such a file lists more than gns3kit can work on.
func (f fileSource) entry(name, platformName string) devicecfg.Entry {
	device, found := f.byName[name]
	if !found {
		hint := nearest.Hint(name, slices.Sorted(maps.Keys(f.byName)))
		return devicecfg.Entry{Target: devicecfg.Target{Name: name, Err: fmt.Errorf("%s has no device %q%s", f.File, name, hint)}}
	}
	if !device.typed {
		device.Connect = withUser(device.Connect, f.Login.Username)
	}
	target := devicecfg.ConnectTarget(name, device.Connect, cmp.Or(platformName, device.Platform, f.Platform), f.AllowLocalExec)
	target.Login, target.Secrets = device.Login, f.secrets
	if device.Err != nil {
		// Its template can still be rendered for a dry run.
		target.Key, target.Err = "unreachable "+name, nil
		target.Dial = func(context.Context, terminal.Options) (*terminal.Session, error) { return nil, device.Err }
	}
	if platformName == "" && device.Platform != "" && !device.typed && !isPlatform(device.Platform) {
		_, target.Err = platform.Lookup(device.Platform)
		target.Platform = ""
	}
	return devicecfg.Entry{Target: target, Vars: device.Vars}
}
