package inventory

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/listing"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/terminal"
	"github.com/gns3kit/gns3kit/terminal/stream"
)

// Description is what was understood of an inventory, without its secrets.
type Description struct {
	Format   Format              `json:"format"`
	Devices  []DeviceDescription `json:"devices"`
	Warnings []string            `json:"warnings,omitempty"`
}

// DeviceDescription is a Device as it can be shown.
type DeviceDescription struct {
	Name string `json:"name"`
	// Platform is gns3kit's name for it.
	Platform string   `json:"platform,omitempty"`
	Connect  string   `json:"connect,omitempty"`
	Groups   []string `json:"groups,omitempty"`
	Username string   `json:"username,omitempty"`
	Password bool     `json:"has_password,omitempty"`
	Enable   bool     `json:"has_enable,omitempty"`
	// Problem says why the device would fail.
	Problem string `json:"problem,omitempty"`
	// Vars are evaluated, but for those in Unresolved, which gives the reason for each.
	Vars       templates.Vars    `json:"vars"`
	Unresolved map[string]string `json:"unresolved,omitempty"`
}

// addedVars are the variables that a format gives every device.
var addedVars = map[Format][]any{
	Ansible: {"inventory_hostname", "inventory_hostname_short", "group_names", "groups", "hostvars"},
	Nornir:  {"host"},
	CSV:     {"name"},
	YAML:    {"name"},
}

// Describe returns the devices that Nodes selects in File. It contacts nothing.
func (s Selection) Describe(ctx context.Context) (Description, error) {
	file, err := s.openFile(ctx)
	if err != nil {
		return Description{}, err
	}
	devices, err := Match(file.Devices, s.Nodes)
	if err != nil {
		return Description{}, fmt.Errorf("%s: %w", s.File, err)
	}
	description := Description{Format: file.Format, Warnings: file.Warnings}
	resolver := file.resolver(ctx)
	defer resolver.Close()
	for _, device := range devices {
		description.Devices = append(description.Devices, file.describe(device, resolver))
	}
	// Only now are the secrets from the environment known.
	mask := file.mask()
	for i := range devices {
		mask.device(&description.Devices[i], devices[i])
	}
	return description, nil
}

func (f fileSource) describe(device Device, resolver *templates.Resolver) DeviceDescription {
	shown := DeviceDescription{
		Name: device.Name, Platform: device.Platform, Connect: device.Connect, Groups: device.Groups,
		Username: device.Login.Username, Password: device.Login.Password != "", Enable: device.Login.Enable != "",
	}
	problem := device.Err
	if problem == nil {
		problem = terminal.CheckCommand(device.Connect, f.AllowLocalExec)
	}
	if device.Platform != "" {
		if known, err := platform.Lookup(device.Platform); err != nil {
			problem = err
		} else {
			shown.Platform = known.Name
		}
	}
	if problem != nil {
		shown.Problem = problem.Error()
	}
	all := f.Vars.Merge(templates.NameVars(device.Name), device.Vars)
	for key, value := range device.Vars.All() {
		if slices.Contains(addedVars[f.Format], key) {
			continue
		}
		if name, ok := key.(string); ok && hasTags(value) && !listing.NamesSecret(name) {
			if resolved, err := resolver.Value(all, name); err == nil {
				value = resolved
			} else if shown.Unresolved == nil {
				shown.Unresolved = map[string]string{name: err.Error()}
			} else {
				shown.Unresolved[name] = err.Error()
			}
		}
		shown.Vars.Set(key, value)
	}
	return shown
}

func hasTags(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.Contains(value, "{")
	case []any:
		return slices.ContainsFunc(value, hasTags)
	case templates.Vars:
		for _, item := range value.All() {
			if hasTags(item) {
				return true
			}
		}
	}
	return false
}

// mask hides secrets in a description. A short password such as "cisco" is not looked for inside what the file itself says:
// to hide it in cisco.ios.ios would give it away.
type mask struct {
	whole            map[string]bool
	all, long, vault *devicecfg.Secrets
}

func (inv *Inventory) mask() mask {
	const long = 8
	m := mask{whole: map[string]bool{}, all: inv.Secrets(), long: hide(long, inv.vaulted, inv.passwords)}
	for _, secret := range inv.vaulted {
		m.whole[secret] = true
	}
	m.vault = hide(minHiddenLength, inv.vaulted)
	return m
}

func (m mask) device(shown *DeviceDescription, device Device) {
	shown.Connect, shown.Problem = m.vault.Redact(m.long.Redact(shown.Connect)), m.vault.Redact(m.long.Redact(shown.Problem))
	shown.Username, _ = m.value("", shown.Username, m.long).(string)
	for name, value := range shown.Vars.All() {
		within := m.long
		if written, _ := device.Vars.Get(name); hasTags(written) {
			within = m.all
		}
		shown.Vars.Set(name, m.value(name, value, within))
	}
	for name, reason := range shown.Unresolved {
		shown.Unresolved[name] = m.all.Redact(reason)
	}
}

func (m mask) value(name, value any, within *devicecfg.Secrets) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = m.value(name, item, within)
		}
		return items
	case templates.Vars:
		var mapping templates.Vars
		for key, item := range value.All() {
			mapping.Set(key, m.value(key, item, within))
		}
		return mapping
	}
	text := scalarText(value)
	if plain := plainName(fmt.Sprint(name)); text != "" && (m.whole[text] || listing.NamesSecret(plain) || plain == "enable" && !isSwitch(text)) {
		return stream.Redacted
	}
	if hidden := within.Redact(text); hidden != text {
		return hidden
	}
	if _, isFloat := value.(float64); isFloat {
		return json.Number(text) // or 1.0 would show as 1
	}
	return value
}
