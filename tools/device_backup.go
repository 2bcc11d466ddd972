package tools

import (
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/inventory"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

type backupPlace struct {
	deviceAccess
	nodeNames
	Directory string `json:"directory,omitempty" alias:"dir"`
}

func (p backupPlace) selected(ctx context.Context, c *call, entries []deviceEntry) ([]devicecfg.Target, error) {
	if p.Directory != "" {
		if err := c.requireHost("directory"); err != nil {
			return nil, err
		}
	}
	return p.selection(ctx, c, p.Nodes, entries)
}

func backUpConfigs(ctx context.Context, c *call, in struct {
	backupPlace
	Devices []deviceEntry `json:"device_configs,omitempty"`
},
) (batch[devicecfg.Result], error) {
	targets, err := in.selected(ctx, c, in.Devices)
	if err != nil {
		return nil, err
	}
	return deviceResults(c.pool.Backup(ctx, targets, devicecfg.BackupOptions{Batch: in.batch(c), Dir: in.Directory}))
}

type savedConfigs struct {
	backupPlace
	Config  string `json:"config,omitempty"`
	Devices []struct {
		deviceEntry
		Config string `json:"config,omitempty"`
	} `json:"device_configs,omitempty"`
}

func (s savedConfigs) resolve(ctx context.Context, c *call) ([]devicecfg.Target, devicecfg.Backups, error) {
	backups := devicecfg.Backups{Dir: s.Directory, Configs: map[string]string{}}
	if s.Config != "" && s.Device == "" {
		return nil, backups, fmt.Errorf("%w: config needs the device_name that it belongs to", arguments.ErrInvalid)
	}
	entries := make([]deviceEntry, len(s.Devices))
	for i, entry := range s.Devices {
		entries[i] = entry.deviceEntry
	}
	targets, err := s.selected(ctx, c, entries)
	if err != nil {
		return nil, backups, err
	}
	// The device named at the top comes first and the entries last.
	if s.Config != "" {
		backups.Configs[targets[0].Name] = s.Config
	}
	for i, target := range targets[len(targets)-len(entries):] {
		config := s.Devices[i].Config
		if earlier, given := backups.Configs[target.Name]; given && earlier != config {
			return nil, backups, fmt.Errorf("%w: device %q is given two configurations", arguments.ErrInvalid, target.Name)
		}
		if config != "" {
			backups.Configs[target.Name] = config
		}
	}
	return targets, backups, nil
}

func diffConfigs(ctx context.Context, c *call, in struct {
	savedConfigs
	Partial  bool           `json:"partial,omitempty" help:"Only check that devices hold these lines"`
	Template string         `json:"template,omitempty"`
	Vars     templates.Vars `json:"vars,omitzero"`
},
) (batch[devicecfg.Result], error) {
	targets, backups, err := in.resolve(ctx, c)
	if err == nil && in.Template != "" {
		targets, backups, err = in.render(ctx, c, backups, in.Template, in.Vars, in.Partial)
	}
	if err != nil {
		return nil, err
	}
	return deviceResults(c.pool.Diff(ctx, targets, devicecfg.DiffOptions{Batch: in.batch(c), Backups: backups, Partial: in.Partial}))
}

// render is resolve for a template, which takes the place of the backups.
func (s savedConfigs) render(ctx context.Context, c *call, given devicecfg.Backups, template string, vars templates.Vars, partial bool) ([]devicecfg.Target, devicecfg.Backups, error) {
	if given.Dir != "" || len(given.Configs) > 0 {
		return nil, given, fmt.Errorf("%w: give template, or config or directory, not both", arguments.ErrInvalid)
	}
	selection := inventory.Selection{Nodes: s.Nodes, Vars: vars}
	for _, entry := range s.Devices {
		selection.Listed = append(selection.Listed, entry.listed(nil, templates.Vars{}))
	}
	selected, err := s.deviceAccess.selected(ctx, c, selection)
	if err != nil {
		return nil, given, err
	}
	targets, backups, err := c.pool.Render(ctx, selected.Entries, templateOptions{}.source(template, selected), partial, s.batch(c))
	_, err = deviceResults(nil, err)
	return targets, backups, err
}

func restoreConfigs(ctx context.Context, c *call, in struct {
	savedConfigs
	KeepExtra bool `json:"keep_extra,omitempty"`
	Force     bool `json:"force,omitempty" help:"Allow a plan that removes most lines or may cut the session"`
	changeArguments
},
) (batch[devicecfg.Result], error) {
	targets, backups, err := in.resolve(ctx, c)
	if err != nil {
		return nil, err
	}
	options := devicecfg.RestoreOptions{Changes: in.changes(in.batch(c)), Backups: backups, KeepExtra: in.KeepExtra, Force: in.Force}
	return deviceResults(c.pool.Restore(ctx, targets, options))
}
