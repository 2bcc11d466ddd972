package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/terminal"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

// deviceAccess holds the arguments that say how to reach devices.
type deviceAccess struct {
	Project  string      `json:"project_id,omitempty"`
	Device   string      `json:"device_name,omitempty" alias:"node_id"`
	Platform string      `json:"platform,omitempty" alias:"device_type"`
	Login    deviceLogin `json:"login,omitzero"`
	Encoding string      `json:"encoding,omitempty"`
	Timeout  float64     `json:"timeout,omitempty"`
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

// targets returns one target for each entry.
func (a deviceAccess) targets(ctx context.Context, c *call, entries []deviceEntry) ([]devicecfg.Target, error) {
	var project *gns3node.Project
	if at := slices.IndexFunc(entries, func(entry deviceEntry) bool { return entry.Connect == "" }); at >= 0 {
		if a.Project == "" {
			return nil, fmt.Errorf("%w: device %q needs project_id, or connect if it is outside GNS3", arguments.ErrInvalid, entries[at].Device)
		}
		var err error
		if project, err = gns3node.Load(ctx, c.gns3, a.Project); err != nil {
			return nil, err
		}
	}
	targets := make([]devicecfg.Target, len(entries))
	for i, entry := range entries {
		platform := cmp.Or(entry.Platform, a.Platform)
		if entry.Connect == "" {
			targets[i] = project.Target(entry.Device, platform)
			continue
		}
		if err := c.requireHost("connect"); err != nil {
			return nil, err
		}
		targets[i] = devicecfg.ConnectTarget(entry.Device, entry.Connect, platform, c.options.AllowLocalExec)
	}
	return a.equip(c, targets)
}

func (a deviceAccess) equip(c *call, targets []devicecfg.Target) ([]devicecfg.Target, error) {
	login, err := a.Login.resolve(c)
	for i := range targets {
		targets[i].Login, targets[i].Encoding = login, a.Encoding
	}
	return targets, err
}

// selection returns the nodes that match and the entries or, given neither, every node with a text console.
func (a deviceAccess) selection(ctx context.Context, c *call, nodes []string, entries []deviceEntry) ([]devicecfg.Target, error) {
	if a.Device != "" {
		nodes = append([]string{a.Device}, nodes...)
	}
	var listed []devicecfg.Target
	if len(entries) > 0 {
		var err error
		if listed, err = a.targets(ctx, c, entries); err != nil || len(nodes) == 0 {
			return listed, err
		}
	}
	if a.Project == "" {
		return nil, fmt.Errorf("%w: give project_id, or device_configs with connect", arguments.ErrInvalid)
	}
	project, err := gns3node.Load(ctx, c.gns3, a.Project)
	if err != nil {
		return nil, err
	}
	matched, err := project.Match(nodes, a.Platform)
	if err != nil {
		return nil, err
	}
	matched, err = a.equip(c, matched)
	return append(matched, listed...), err
}

// deviceResults marks an error of devicecfg as what it always is: bad input.
func deviceResults(results []devicecfg.Result, err error) (batch[devicecfg.Result], error) {
	if err != nil {
		return nil, fmt.Errorf("%w: %w", arguments.ErrInvalid, err)
	}
	return results, nil
}
