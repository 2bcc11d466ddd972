package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/devicecfg/inventory"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

func deviceTools() []*tool {
	return []*tool{
		declare("device_config_send", destroys,
			"Enter configuration lines on devices in parallel; config mode and commit are handled. Each device stops at its first rejected line. "+
				"A device is a GNS3 node, is in inventory (path of an Ansible, Nornir, CSV or YAML file; node_ids also takes its groups), or has connect (ssh, telnet or serial command). platform (frr, cisco_ios, Netmiko names...) is detected if omitted. "+
				"login: {username, password: {env|file}, enable: {env|file}}. timeout: seconds per command.",
			sendConfig).titled("Configure devices"),
		declare("device_show_run", destroys,
			"Run show, ping or save commands on devices, named as in device_config_send. Commands that change state are refused.", runShow).titled("Run show commands"),
		declare("vpcs_config_set", destroys, "Set the address of VPCS nodes, or run raw VPCS lines on them.", setVPCS).titled("Set VPCS addresses"),
		declare("node_wait", probes, "Wait until started nodes (default: all) answer at a prompt. timeout: seconds, default 300.", waitForNodes).titled("Wait for prompts").idempotent(),
		declare("device_config_backup", destroys, "Return the running configuration of devices (default: all nodes), or write each to directory.", backUpConfigs).titled("Back up configurations").idempotent(),
		declare("device_config_diff", probes, "Compare running configurations with config text, a template or the backups in directory.", diffConfigs).titled("Compare configurations").idempotent(),
		declare("device_config_restore", destroys,
			"Make devices match config text or the backups in directory, removing extra lines; then read back and report what still differs.", restoreConfigs).titled("Restore configurations").idempotent(),
		inventoryTool(),
	}
}

type commandEntry struct {
	deviceEntry
	Commands []string       `json:"commands,omitempty" alias:"config_commands"`
	Vars     templates.Vars `json:"vars,omitzero"`
}

type configEntry struct {
	deviceEntry
	Commands []string       `json:"config_commands,omitempty" alias:"commands"`
	Vars     templates.Vars `json:"vars,omitzero"`
}

type templateOptions struct {
	Files      map[string]string `json:"files,omitempty" help:"Name to text, for include, import and extends"`
	TrimBlocks *bool             `json:"trim_blocks,omitempty"`
}

func (o templateOptions) source(text string, selected inventory.Selected) templates.Template {
	return templates.Template{Text: text, Files: templates.FilesOf(o.Files), TrimBlocks: o.TrimBlocks, Ansible: selected.Ansible}
}

type deviceAnswer struct {
	Question string `json:"question"`
	Reply    string `json:"answer,omitempty"`
}

type changeArguments struct {
	DryRun  bool           `json:"dry_run,omitempty"`
	Save    bool           `json:"save,omitempty"`
	Canary  int            `json:"canary,omitempty" help:"The first N devices must pass before the rest start"`
	Wave    int            `json:"batch,omitempty" help:"Waves of N devices; stops at a failed wave"`
	Pace    int            `json:"pace_ms,omitempty"`
	Answers []deviceAnswer `json:"answers,omitempty"`
	Accept  []string       `json:"accept,omitempty" help:"Device messages that are harmless"`
}

func (a changeArguments) changes(batch devicecfg.Batch) devicecfg.Changes {
	changes := devicecfg.Changes{
		Batch: batch, DryRun: a.DryRun, Save: a.Save, Canary: a.Canary, Wave: a.Wave, Accept: a.Accept,
		Pace: time.Duration(max(-1, min(a.Pace, 1e6))) * time.Millisecond,
	}
	for _, answer := range a.Answers {
		changes.Answers = append(changes.Answers, devicecfg.Answer(answer))
	}
	return changes
}

type transactionArguments struct {
	Check   bool    `json:"check,omitempty" help:"Only read devices and return the lines they lack"`
	Atomic  bool    `json:"atomic,omitempty" help:"Put a device that fails back as it was"`
	Confirm seconds `json:"confirm,omitempty" help:"Seconds until the device reverts, unless a new connection works"`
	Verify  bool    `json:"verify,omitempty" help:"Fail a wave that loses a neighbour, route or interface, after settle seconds"`
	Settle  seconds `json:"settle,omitempty"`
}

type seconds float64

// duration is bounded so that an absurd number cannot wrap round into a valid one.
func (s seconds) duration() time.Duration {
	return time.Duration(float64(max(-1, min(s, 1e6))) * float64(time.Second))
}

func (a transactionArguments) transaction() devicecfg.Transaction {
	return devicecfg.Transaction{Check: a.Check, Atomic: a.Atomic, Confirm: a.Confirm.duration(), Verify: a.Verify, Settle: a.Settle.duration()}
}

// entries is selected for the tools that send commands, which never take a whole project by default.
func (a deviceAccess) entries(ctx context.Context, c *call, nodes []string, shared commandEntry, listed []commandEntry) (inventory.Selected, error) {
	if a.Device == "" && a.Inventory == "" && len(nodes) == 0 && len(listed) == 0 {
		return inventory.Selected{}, fmt.Errorf("%w: give device_name, node_ids, inventory or device_configs", arguments.ErrInvalid)
	}
	selection := inventory.Selection{Nodes: nodes, Commands: shared.Commands, Vars: shared.Vars}
	for _, entry := range listed {
		selection.Listed = append(selection.Listed, entry.listed(entry.Commands, entry.Vars))
	}
	return a.selected(ctx, c, selection)
}

func sendConfig(ctx context.Context, c *call, in struct {
	deviceAccess
	nodeNames
	Commands []string       `json:"config_commands,omitempty" alias:"commands" help:"Shared; joined with a device's own, shared first"`
	Devices  []configEntry  `json:"device_configs,omitempty"`
	Template string         `json:"template,omitempty" help:"Jinja2 or Go text rendered with each device's vars and name, or builtin:ospf|bgp|interfaces|static_routes|vlans"`
	Vars     templates.Vars `json:"vars,omitzero"`
	templateOptions
	changeArguments
	transactionArguments
},
) (batch[devicecfg.Result], error) {
	listed := make([]commandEntry, len(in.Devices))
	for i, entry := range in.Devices {
		listed[i] = commandEntry(entry)
	}
	selected, err := in.entries(ctx, c, in.Nodes, commandEntry{Commands: in.Commands, Vars: in.Vars}, listed)
	if err != nil {
		return nil, err
	}
	return deviceResults(c.pool.Push(ctx, selected.Entries, devicecfg.PushOptions{
		Changes: in.changes(in.batch(c)), Transaction: in.transaction(), Source: in.source(in.Template, selected),
	}))
}

func runShow(ctx context.Context, c *call, in struct {
	deviceAccess
	nodeNames
	Commands []string       `json:"commands,omitempty" help:"Shared; joined with a device's own, shared first"`
	Devices  []commandEntry `json:"device_configs,omitempty"`
	Template string         `json:"template,omitempty"`
	Filter   string         `json:"filter,omitempty" help:"Regex of the lines to keep"`
	Parse    bool           `json:"parse,omitempty" help:"Return JSON: the device's own, else TextFSM"`
	CSV      bool           `json:"csv,omitempty" help:"Parsed rows as CSV"`
	templateOptions
},
) (batch[devicecfg.Result], error) {
	selected, err := in.entries(ctx, c, in.Nodes, commandEntry{Commands: in.Commands}, in.Devices)
	if err != nil {
		return nil, err
	}
	results, err := c.pool.Show(ctx, selected.Entries, devicecfg.ShowOptions{Batch: in.batch(c), Source: in.source(in.Template, selected), Filter: in.Filter, Parse: in.Parse || in.CSV})
	for i := range results {
		if in.CSV && len(results[i].Commands) > 0 {
			results[i].Output, results[i].Commands = devicecfg.CSV(results[i]), nil
		}
		dropRepeats(&results[i])
	}
	return deviceResults(results, err)
}

// dropRepeats spares a model's context the same text twice: it stays in the result's Output, unless it was parsed.
func dropRepeats(result *devicecfg.Result) {
	allParsed, saysMore := len(result.Commands) > 0, false
	for i := range result.Commands {
		command := &result.Commands[i]
		command.Output = ""
		allParsed = allParsed && command.Parsed != nil
		saysMore = saysMore || command.Parsed != nil || command.Replies != nil || command.Error != "" && len(result.Commands) > 1
	}
	if allParsed {
		result.Output = ""
	}
	if !saysMore {
		result.Commands = nil
	}
}

type vpcsEntry struct {
	Device   string   `json:"device_name,omitempty" alias:"node_id"`
	IP       string   `json:"ip,omitempty" help:"10.0.0.2, 10.0.0.2/24 or dhcp"`
	Netmask  string   `json:"netmask,omitempty"`
	Gateway  string   `json:"gateway,omitempty"`
	Commands []string `json:"commands,omitempty" alias:"config_commands"`
}

func (e vpcsEntry) lines() ([]string, error) {
	if e.IP == "" && e.Netmask == "" && e.Gateway == "" {
		return e.Commands, nil
	}
	line, err := devicecfg.VPCSAddress(e.IP, e.Netmask, e.Gateway)
	if err != nil {
		return nil, fmt.Errorf("%w: device %q: %w", arguments.ErrInvalid, e.Device, err)
	}
	return append([]string{line}, e.Commands...), nil
}

func setVPCS(ctx context.Context, c *call, in struct {
	Project string `json:"project_id"`
	vpcsEntry
	Devices []vpcsEntry `json:"device_configs,omitempty"`
	Save    bool        `json:"save,omitempty"`
},
) (batch[devicecfg.Result], error) {
	listed := in.Devices
	if len(listed) == 0 || cmp.Or(in.Device, in.IP, in.Netmask, in.Gateway, strings.Join(in.Commands, "")) != "" {
		listed = append([]vpcsEntry{in.vpcsEntry}, listed...)
	}
	entries := make([]devicecfg.Entry, len(listed))
	for i, entry := range listed {
		if entry.Device == "" {
			return nil, fmt.Errorf("%w: each address or list of commands needs its device_name", arguments.ErrInvalid)
		}
		var err error
		if entries[i].Commands, err = entry.lines(); err != nil {
			return nil, err
		}
	}
	project, err := gns3node.Load(ctx, c.gns3, in.Project)
	if err != nil {
		return nil, err
	}
	for i, entry := range listed {
		entries[i].Target = project.Target(entry.Device, "vpcs")
		if kind := project.Type(entry.Device); kind != "" && kind != "vpcs" {
			entries[i].Target.Err = fmt.Errorf("node %q is of type %s, not vpcs; use device_config_send", entry.Device, kind)
		}
	}
	changes := devicecfg.Changes{Batch: devicecfg.Batch{Progress: c.progress}, Save: in.Save}
	return deviceResults(c.pool.Push(ctx, entries, devicecfg.PushOptions{Changes: changes}))
}

func waitForNodes(ctx context.Context, c *call, in struct {
	deviceAccess
	nodeNames
},
) (batch[devicecfg.Result], error) {
	targets, err := in.selection(ctx, c, in.Nodes, nil)
	if err != nil {
		return nil, err
	}
	return deviceResults(c.pool.Wait(ctx, targets, in.batch(c)))
}
