package topology

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/jsonvalue"
)

const (
	consoleSettings = " console_type=telnet console_auto_start=false aux_type=none "
	vmSettings      = consoleSettings + " adapters=1 port_name_format=Ethernet{0} port_segment_size=0 first_port_name custom_adapters on_close=power_off "
)

// exportedSettings lists, for each type of node, the settings that make it what it is, as KEY or KEY=DEFAULT.
// The others differ on every node and server: addresses, checksums, ids.
var exportedSettings = map[string]string{
	"qemu": vmSettings + `platform=x86_64 linked_clone=true ram=256 cpus=1 maxcpus=1 adapter_type=e1000 options boot_priority=c
		hda_disk_image hdb_disk_image hdc_disk_image hdd_disk_image cdrom_image cdrom2_image bios_image kernel_image initrd kernel_command_line
		hda_disk_interface=none hdb_disk_interface=none hdc_disk_interface=none hdd_disk_interface=none cdrom_interface=ide cdrom2_interface=ide
		uefi=false tpm=false create_config_disk=false legacy_networking=false replicate_network_connection_state=true
		cpu_throttling=0 process_priority=low`,
	"vmware":     vmSettings + `vmx_path linked_clone adapter_type use_any_adapter=false headless=false`,
	"virtualbox": vmSettings + `vmname linked_clone ram adapter_type use_any_adapter=false headless=false`,
	"docker": consoleSettings + `image adapters=1 custom_adapters start_command environment extra_hosts extra_volumes extra_configs memory=0 cpus=0
		console_resolution=1024x768 console_http_port=80 console_http_path=/`,
	"iou": consoleSettings + `path ethernet_adapters serial_adapters use_default_iou_values ram nvram l1_keepalives`,
	"dynamips": consoleSettings + `platform chassis npe midplane image ram nvram iomem idlepc idlemax=500 idlesleep=30 exec_area=64 mmap=true
		sparsemem disk0 disk1 auto_delete_disks=false system_id=FTX0945W0MY slot0 slot1 slot2 slot3 slot4 slot5 slot6 wic0 wic1 wic2`,
	"vpcs":               consoleSettings,
	"ethernet_switch":    "ports_mapping",
	"ethernet_hub":       "ports_mapping",
	"cloud":              "ports_mapping",
	"frame_relay_switch": "mappings",
	"atm_switch":         "mappings",
}

// exportSettings returns what a node has that neither its template nor GNS3 would give it.
func exportSettings(ctx context.Context, client *gns3client.Client, node gns3client.Node, template gns3client.Template) (gns3client.Properties, []string, error) {
	settings := differingSettings(node, template)
	var notes []string
	for _, drive := range []string{"hda", "hdb", "hdc", "hdd"} {
		if key := drive + "_disk_image"; settings[key] == drive+"_disk.qcow2" {
			delete(settings, key)
			notes = append(notes, fmt.Sprintf("disk %s of node %q exists only in its project, and is left out; project_export keeps disks", drive, node.Name))
		}
	}
	if template.ID != "" {
		return settings, notes, nil
	}
	if isIOL(node) {
		notes = append(notes, fmt.Sprintf("GNS3 does not say which base configuration node %q began with; add GNS3_IOL_STARTUP_CONFIG=FILE to its environment", node.Name))
	}
	// Without the base configuration that a template names, IOS starts in its setup dialog.
	config, err := client.Nodes.StartupConfig(ctx, node)
	if node.Type == "dynamips" {
		config = strings.TrimPrefix(config, "!\n") // GNS3 puts it there
	}
	if config != "" {
		settings["startup_config_content"] = config
	}
	return settings, notes, err
}

func differingSettings(node gns3client.Node, template gns3client.Template) gns3client.Properties {
	settings := gns3client.Properties{}
	for entry := range strings.FieldsSeq(exportedSettings[node.Type]) {
		key, byDefault, _ := strings.Cut(entry, "=")
		preset, inTemplate := template.Settings[key]
		if preset == nil || preset == "" {
			preset = byDefault
		}
		value := node.Setting(key)
		unset := value == nil || value == ""
		if !inTemplate && template.ID != "" && !template.Builtin || unset && (byDefault != "" || preset == "") {
			continue
		}
		if _, listed := node.Properties[key]; !listed && value == nil || !slices.Contains(node.Unmet(gns3client.Properties{key: preset}), key) {
			continue
		}
		if settings[key] = withoutNulls(value); unset {
			settings[key] = ""
		}
	}
	if preset, _ := template.Settings["slot0"].(string); preset == "" && settings["slot0"] == builtInCard(node) {
		delete(settings, "slot0")
	}
	if node.Properties["use_default_iou_values"] == true {
		delete(settings, "ram")
		delete(settings, "nvram")
	}
	if template.Settings["ports_mapping"] == nil && node.Type != "cloud" && hasDefaultPorts(node) {
		delete(settings, "ports_mapping")
	}
	return settings
}

// withoutNulls drops the keys that GNS3 3 adds to custom adapters.
func withoutNulls(value any) any {
	var items []map[string]any
	if jsonvalue.Recast(value, &items) != nil || len(items) == 0 {
		return value
	}
	for _, item := range items {
		maps.DeleteFunc(item, func(_ string, value any) bool { return value == nil })
	}
	return items
}

// hasDefaultPorts reports whether a node's ports are what GNS3 gives any new node of its type.
func hasDefaultPorts(node gns3client.Node) bool {
	var ports []struct {
		Type string
		VLAN int
	}
	if jsonvalue.Recast(node.Properties["ports_mapping"], &ports) != nil {
		return true
	}
	for _, port := range ports {
		if port.VLAN > 1 || port.Type != "" && port.Type != "access" {
			return false
		}
	}
	return len(ports) == gns3client.DefaultSwitchPorts
}
