package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/inventory"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/terminal"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

// deviceAccess holds the arguments that say how to reach devices.
type deviceAccess struct {
	Project   string      `json:"project_id,omitempty"`
	Inventory string      `json:"inventory,omitempty"`
	VaultFile string      `json:"vault_password_file,omitempty"`
	Device    string      `json:"device_name,omitempty" alias:"node_id"`
	Platform  string      `json:"platform,omitempty" alias:"device_type"`
	Login     deviceLogin `json:"login,omitzero"`
	Encoding  string      `json:"encoding,omitempty"`
	Timeout   float64     `json:"timeout,omitempty"`
}

// nodeNames picks several nodes of the project.
type nodeNames struct {
	Nodes []string `json:"node_ids,omitempty" alias:"nodes,device_names" help:"Names or globs"`
}

// deviceEntry names a GNS3 node or, with Connect, any device.
type deviceEntry struct {
	Device   string `json:"device_name"`
	Connect  string `json:"connect,omitempty"`
	Platform string `json:"platform,omitempty" alias:"device_type"`
}

// deviceLogin decodes itself, so that six tools do not each publish its fields; device_config_send describes them.
type deviceLogin struct{ sources devicecfg.LoginSources }

func (l *deviceLogin) UnmarshalJSON(data []byte) error {
	var fields struct {
		Username    string       `json:"username"`
		Password    deviceSecret `json:"password"`
		Enable      deviceSecret `json:"enable"`
		NewPassword deviceSecret `json:"new_password"`
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&fields); err != nil {
		return fmt.Errorf(`want {"username": NAME, and "password", "enable" or "new_password": {"env": VARIABLE} or {"file": PATH}}: %w`, err)
	}
	l.sources = devicecfg.LoginSources{
		Username: fields.Username, Password: terminal.SecretSource(fields.Password),
		Enable: terminal.SecretSource(fields.Enable), NewPassword: terminal.SecretSource(fields.NewPassword),
	}
	return nil
}

// deviceSecret is {"env": ...}, {"file": ...}, {"value": ...} or the value itself.
type deviceSecret terminal.SecretSource

func (s *deviceSecret) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &s.Value) == nil {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*terminal.SecretSource)(s))
}

func (l deviceLogin) resolve(c *call) (devicecfg.Login, error) {
	sources := l.sources
	if c.options.AllowHostTerminals {
		sources = sources.OrEnv()
	}
	for _, source := range []terminal.SecretSource{sources.Password, sources.Enable, sources.NewPassword} {
		if source.Env == "" && source.File == "" {
			continue
		}
		if err := c.requireHost("a secret from " + source.Kind()); err != nil {
			return devicecfg.Login{}, err
		}
	}
	return sources.Resolve(c.options.SecretEnv...)
}

func (a deviceAccess) batch(c *call) devicecfg.Batch {
	// The bound keeps an absurd number from wrapping round into a valid duration.
	return devicecfg.Batch{Timeout: time.Duration(max(-1, min(a.Timeout, 1e6)) * float64(time.Second)), Progress: c.progress}
}

// selected completes a selection with the arguments that all device tools share, and resolves it. It touches no device.
func (a deviceAccess) selected(ctx context.Context, c *call, selection inventory.Selection) (_ inventory.Selected, err error) {
	if a.Device != "" {
		selection.Nodes = append([]string{a.Device}, selection.Nodes...)
	}
	selection.Client, selection.Project = c.gns3, a.Project
	selection.Platform, selection.Encoding = a.Platform, a.Encoding
	selection.AllowLocalExec, selection.SSHClient = c.options.AllowLocalExec, c.options.SSHClient
	if a.Inventory != "" {
		err = c.useInventory(&selection, a.Inventory, a.VaultFile)
	} else if slices.ContainsFunc(selection.Listed, func(device inventory.Listed) bool { return device.Connect != "" }) {
		err = c.requireHost("connect")
	}
	if err == nil {
		selection.Login, err = a.Login.resolve(c)
	}
	if err != nil {
		return inventory.Selected{}, err
	}
	selected, err := selection.Select(ctx)
	if _, isInput := errors.AsType[inventory.InputError](err); isInput {
		err = fmt.Errorf("%w: %w", arguments.ErrInvalid, err)
	}
	return selected, err
}

// selection returns the devices that nodes match and then the entries or, given neither, all devices.
func (a deviceAccess) selection(ctx context.Context, c *call, nodes []string, entries []deviceEntry) ([]devicecfg.Target, error) {
	selection := inventory.Selection{Nodes: nodes}
	for _, entry := range entries {
		selection.Listed = append(selection.Listed, entry.listed(nil, templates.Vars{}))
	}
	selected, err := a.selected(ctx, c, selection)
	return selected.Targets(), err
}

func (e deviceEntry) listed(commands []string, vars templates.Vars) inventory.Listed {
	return inventory.Listed{Name: e.Device, Connect: e.Connect, Platform: e.Platform, Commands: commands, Vars: vars}
}

// deviceResults marks an error of devicecfg as what it always is: bad input.
func deviceResults(results []devicecfg.Result, err error) (batch[devicecfg.Result], error) {
	if err != nil {
		return nil, fmt.Errorf("%w: %w", arguments.ErrInvalid, err)
	}
	return results, nil
}
