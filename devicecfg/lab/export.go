package lab

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/terminal/stream"
)

// ExportOptions adjusts Export.
type ExportOptions struct {
	// NoConfigs leaves the configurations out, and touches no console.
	NoConfigs bool
	// Ansible adds an inventory of the nodes' consoles.
	Ansible bool
}

// Export is a project as a lab file.
type Export struct {
	// File is the lab file. Notes and Missing head it as comments.
	File    string `json:"lab"`
	Ansible string `json:"ansible,omitempty"`
	// Notes say what the file could not hold as it is.
	Notes []string `json:"notes,omitempty"`
	// Missing names each node whose configuration could not be read, and why.
	Missing []string `json:"missing_configs,omitempty"`
}

// Failed reports whether a configuration is missing.
func (e Export) Failed() bool { return len(e.Missing) > 0 }

// Export writes any project as a lab file with its nodes' running configurations. Applying the file rebuilds the lab.
func (r Runner) Export(ctx context.Context, project string, options ExportOptions) (export Export, err error) {
	live, err := topology.Read(ctx, r.Client, project)
	if err != nil {
		return export, err
	}
	file, notes, err := topology.Export(ctx, r.Client, live)
	if err != nil {
		return export, err
	}
	export.Notes = notes
	for i, node := range live.Nodes {
		if exported := &file.Nodes[i]; exported.Platform == "" {
			exported.Platform = guessPlatform(node, exported.Template)
		}
	}
	if !options.NoConfigs {
		if err := r.addConfigs(ctx, live, file, &export); err != nil {
			return export, err
		}
	}
	if options.Ansible {
		if export.Ansible, err = r.ansibleInventory(live, file); err != nil {
			return export, err
		}
	}
	text, err := file.Topology()
	for _, note := range slices.Concat(export.Notes, export.Missing) {
		export.File += "# " + strings.Join(strings.Fields(stripControls(note)), " ") + "\n"
	}
	if export.File != "" {
		export.File = notesHeading + export.File + "\n"
	}
	export.File += string(text)
	return export, err
}

const notesHeading = "# Notes of lab export:\n"

// IsExport reports whether a lab file holds nothing but what Export writes, so that a new export may replace it.
func IsExport(text string) bool {
	if strings.HasPrefix(text, notesHeading) {
		_, text, _ = strings.Cut(text, "\n\n")
	}
	file, err := labfile.Parse(text, nil)
	if err != nil {
		return false
	}
	written, err := file.Topology()
	return err == nil && string(written) == text
}

// IsAnsibleInventory reports whether an inventory holds nothing but what Export writes.
func IsAnsibleInventory(text string) bool {
	var inventory map[string]ansibleGroup
	if yaml.Load([]byte(text), &inventory) != nil {
		return false
	}
	written, err := dumpInventory(inventory["all"].Children)
	return err == nil && written == text
}

func stripControls(text string) string {
	return strings.Map(func(r rune) rune {
		if strconv.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}

func (r Runner) addConfigs(ctx context.Context, live topology.Live, file *labfile.File, export *Export) error {
	var targets []devicecfg.Target
	var owners []*labfile.Node
	for i, node := range live.Nodes {
		target := r.target(ctx, node, file.Nodes[i].Platform)
		switch {
		case node.AlwaysOn():
		case node.Status != gns3client.Started:
			export.Missing = append(export.Missing, fmt.Sprintf("%s has no configuration here: it is %s; start it and export again", node.Name, node.Status))
		case target.Err != nil:
			export.Notes = append(export.Notes, fmt.Sprintf("%s has no configuration here: %v", node.Name, target.Err))
		default:
			targets, owners = append(targets, target), append(owners, &file.Nodes[i])
		}
	}
	if len(targets) == 0 {
		return nil
	}
	backups, err := r.Pool.Backup(ctx, targets, devicecfg.BackupOptions{Batch: devicecfg.Batch{Progress: r.Progress}})
	for i, backup := range backups {
		if backup.Failed() {
			export.Missing = append(export.Missing, fmt.Sprintf("%s has no configuration here: %s", backup.Device, backup.Error))
			continue
		}
		if strings.Contains(backup.Output, stream.Redacted) {
			export.Missing = append(export.Missing, fmt.Sprintf("%s has %s in place of a login secret; put the secret, or a ${VARIABLE}, there", backup.Device, stream.Redacted))
		}
		setConfig(owners[i], backup.Output)
	}
	return err
}

func setConfig(node *labfile.Node, running string) {
	rules := rulesOf(node.Platform)
	for _, pattern := range rules.Address {
		// A device may hold a gateway outside its network, which a lab file's gateway refuses.
		if found := pattern.FindStringSubmatch(running); len(found) == 3 && (found[2] == "" || isInside(found[2], found[1])) {
			node.IP, node.Gateway = found[1], found[2]
			return
		}
	}
	if rules.Blank.Match(running) {
		return
	}
	for _, unsaid := range rules.Unsaid {
		running = withUnsaid(running, unsaid)
	}
	node.Config, node.Literal = running, templates.HasTags(running)
}

func rulesOf(platformName string) platform.Lab {
	if known, err := platform.Lookup(platformName); err == nil {
		return known.Lab
	}
	return platform.Lab{}
}

func isInside(address, network string) bool {
	prefix, _ := netip.ParsePrefix(network)
	parsed, _ := netip.ParseAddr(address)
	return prefix.Contains(parsed)
}

// withUnsaid works on the text, so that an export keeps the device's own layout and comments.
func withUnsaid(running string, rule platform.Unsaid) string {
	var out strings.Builder
	owed := ""
	for line := range strings.Lines(running) {
		if !strings.HasPrefix(line, " ") {
			out.WriteString(owed)
			if owed = ""; rule.Section.Match(line) {
				owed = " " + rule.Line + "\n"
			}
		} else if rule.Unless.Match(strings.TrimSpace(line)) {
			owed = ""
		}
		out.WriteString(line)
	}
	return out.String() + owed
}

type ansibleGroup struct {
	Children map[string]ansibleGroup `yaml:"children,omitempty"`
	Hosts    map[string]ansibleHost  `yaml:"hosts,omitempty"`
}

type ansibleHost struct {
	Host       string `yaml:"ansible_host"`
	Port       int    `yaml:"ansible_port"`
	Connection string `yaml:"ansible_connection"`
	System     string `yaml:"ansible_network_os,omitempty"`
	Console    string `yaml:"gns3_console_type"`
	NodeID     string `yaml:"gns3_node_id"`
}

// ansibleInventory has a group for each platform, whose hosts are the nodes' consoles.
func (r Runner) ansibleInventory(live topology.Live, file *labfile.File) (string, error) {
	if !live.Project.Opened() {
		return "", fmt.Errorf("project %q is closed, so its consoles have no addresses; open it first", live.Project.Name)
	}
	groups := map[string]ansibleGroup{}
	for i, node := range live.Nodes {
		host, _, err := net.SplitHostPort(r.Client.Nodes.DirectAddress(node))
		if err != nil || node.AlwaysOn() {
			continue
		}
		group := file.Nodes[i].Platform
		if group == "" {
			group = "ungrouped"
		}
		if groups[group].Hosts == nil {
			groups[group] = ansibleGroup{Hosts: map[string]ansibleHost{}}
		}
		// Ansible has no connection for telnet; its telnet task runs locally, and dials the host and port.
		system, connection := rulesOf(group).Ansible, "local"
		if node.ConsoleType == "ssh" && system != "" {
			connection = "ansible.netcommon.network_cli"
		} else if node.ConsoleType == "ssh" {
			connection = "ssh"
		}
		groups[group].Hosts[file.Nodes[i].Name] = ansibleHost{host, node.Console, connection, system, node.ConsoleType, node.ID}
	}
	return dumpInventory(groups)
}

func dumpInventory(groups map[string]ansibleGroup) (string, error) {
	text, err := yaml.Dump(map[string]ansibleGroup{"all": {Children: groups}}, yaml.WithFlowSimpleCollections(false))
	return string(text), err
}

// guessPlatform goes by a node's tag, type and images, then by its template's name.
func guessPlatform(node gns3client.Node, template string) string {
	if told := gns3node.Target(nil, node, "").Platform; told != "" {
		if known, err := platform.Lookup(told); err == nil {
			return known.Name
		}
	}
	return gns3node.Guess(node, template)
}
