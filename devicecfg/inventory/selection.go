package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/terminal"
)

// Selection says which devices to work on, how to reach them and what their variables are.
type Selection struct {
	// Project is a GNS3 project on Client, and File an inventory. At most one is set.
	Project, File string
	Client        *gns3client.Client
	// Nodes are names, globs or an inventory's groups. With no Nodes and no Listed, every device is selected.
	Nodes []string
	// Switches makes globs also select a project's built-in switches.
	Switches bool
	// Listed devices come after those that Nodes selects.
	Listed []Listed
	// Commands go to the devices that Nodes selects or, if there are none, to the Listed ones.
	Commands []string
	// Vars lie under each device's own variables, and their "devices" section, by name, over them.
	Vars templates.Vars
	// Platform is that of the project's nodes, and of other devices that name none.
	Platform, Encoding string
	// Login fills in what an inventory does not give for a device.
	Login devicecfg.Login
	// VaultPasswordFiles and SecretEnv are those of Options.
	VaultPasswordFiles, SecretEnv []string
	// AllowLocalExec and SSHClient are those of terminal.Options, for every connect command.
	AllowLocalExec bool
	SSHClient      terminal.SSHClient
}

// Listed is a device of the project or inventory or, with Connect, any device.
type Listed struct {
	Name, Connect, Platform string
	Commands                []string
	Vars                    templates.Vars
}

// Selected is the outcome of a Selection.
type Selected struct {
	Entries []devicecfg.Entry
	// Ansible says that the devices come from an Ansible inventory, whose templates expect Ansible's defaults.
	Ansible bool
	// Warnings are the inventory's.
	Warnings []string
}

// Targets returns the target of each entry.
func (s Selected) Targets() []devicecfg.Target {
	targets := make([]devicecfg.Target, len(s.Entries))
	for i, entry := range s.Entries {
		targets[i] = entry.Target
	}
	return targets
}

// InputError is an error in a Selection or its files, as opposed to one from the GNS3 server.
type InputError struct{ error }

func (e InputError) Unwrap() error { return e.error }

// source is a project or an inventory.
type source interface {
	has(name string) bool
	match(patterns []string) ([]devicecfg.Entry, error)
	// entry gives an unknown name a target that fails.
	entry(name, platform string) devicecfg.Entry
}

// Select returns the devices with their variables and logins. It touches no device.
func (s Selection) Select(ctx context.Context) (Selected, error) {
	needsSource := s.matches() || slices.ContainsFunc(s.Listed, func(device Listed) bool { return device.Connect == "" })
	var from source
	var selected Selected
	var err error
	switch {
	case s.Project != "" && s.File != "":
		err = errors.New("give a project or an inventory, not both")
	case !needsSource:
	case s.Project != "":
		project, err := gns3node.Load(ctx, s.Client, s.Project)
		if err != nil {
			return Selected{}, err
		}
		project.Switches = s.Switches
		from = projectSource{project, s.Platform}
	case s.File != "":
		file, err := s.openFile(ctx)
		if err != nil {
			return Selected{}, InputError{err}
		}
		from, selected = file, Selected{Ansible: file.Format == Ansible, Warnings: file.Warnings}
	default:
		err = errors.New("a device needs project_id or inventory, or else connect in device_configs")
	}
	if err == nil {
		selected.Entries, err = s.entries(from)
	}
	if err != nil {
		return Selected{}, InputError{err}
	}
	return selected, nil
}

func (s Selection) matches() bool { return len(s.Nodes) > 0 || len(s.Listed) == 0 }

func (s Selection) entries(from source) (entries []devicecfg.Entry, err error) {
	if s.matches() {
		if entries, err = from.match(s.Nodes); err != nil {
			return nil, err
		}
	}
	sharing := cmp.Or(len(entries), len(s.Listed))
	if sharing > 1 && len(s.Commands)*sharing > devicecfg.MaxTotalLines {
		return nil, devicecfg.ErrTooManyLines
	}
	for _, device := range s.Listed {
		var entry devicecfg.Entry
		if device.Connect == "" {
			entry = from.entry(device.Name, device.Platform)
		} else {
			entry.Target = devicecfg.ConnectTarget(device.Name, device.Connect, cmp.Or(device.Platform, s.Platform), s.AllowLocalExec)
		}
		entry.Commands, entry.Vars = device.Commands, entry.Vars.Merge(device.Vars)
		entries = append(entries, entry)
	}
	sections, err := s.sections(from)
	if err != nil {
		return nil, err
	}
	served := map[string]bool{}
	for i := range entries {
		entry, name := &entries[i], entries[i].Target.Name
		if i < sharing && !served[name] {
			entry.Commands = slices.Concat(s.Commands, entry.Commands)
		}
		served[name] = true
		s.equip(&entry.Target)
		entry.Vars = s.Vars.Merge(templates.NameVars(name), entry.Vars, sections[name])
	}
	return entries, nil
}

func (s Selection) equip(target *devicecfg.Target) {
	own := target.Login
	target.Encoding, target.Login = s.Encoding, devicecfg.Login{
		Username: cmp.Or(own.Username, s.Login.Username), Password: cmp.Or(own.Password, s.Login.Password),
		Enable: cmp.Or(own.Enable, s.Login.Enable), NewPassword: s.Login.NewPassword,
	}
	if dial := target.Dial; target.SSH {
		target.Dial = func(ctx context.Context, options terminal.Options) (*terminal.Session, error) {
			options.SSHClient = s.SSHClient
			return dial(ctx, options)
		}
	}
}

// sections checks the shared variables and returns those under "devices", by device.
func (s Selection) sections(from source) (map[string]templates.Vars, error) {
	if _, found := s.Vars.Get("name"); found {
		return nil, errors.New(`vars: "name" is each device's own name; call this variable something else`)
	}
	section, _ := s.Vars.Get("devices")
	byDevice, _ := section.(templates.Vars)
	sections := map[string]templates.Vars{}
	for key, value := range byDevice.All() {
		name := fmt.Sprint(key)
		vars, isMapping := value.(templates.Vars)
		exists := from != nil && from.has(name) || slices.ContainsFunc(s.Listed, func(device Listed) bool { return device.Name == name })
		if !exists || !isMapping && value != nil {
			return nil, fmt.Errorf(`vars: %q under "devices" must be the name of a device, followed by a mapping of its variables`, name)
		}
		sections[name] = vars
	}
	return sections, nil
}

type projectSource struct {
	*gns3node.Project
	platform string
}

func (p projectSource) has(name string) bool { return p.Type(name) != "" }

func (p projectSource) match(patterns []string) ([]devicecfg.Entry, error) {
	targets, err := p.Match(patterns, p.platform)
	entries := make([]devicecfg.Entry, len(targets))
	for i, target := range targets {
		entries[i].Target = target
	}
	return entries, err
}

func (p projectSource) entry(name, platform string) devicecfg.Entry {
	return devicecfg.Entry{Target: p.Target(name, cmp.Or(platform, p.platform))}
}
