package gns3client

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// Properties are a node's or template's settings, as the server's JSON has them. Those of a node may also hold
// console_type, aux_type, console_auto_start, port_name_format, port_segment_size, first_port_name and
// custom_adapters, which GNS3 keeps beside them.
type Properties map[string]any

var (
	// nodeFields are the settings that GNS3 keeps beside a node's properties, and ignores among them.
	nodeFields = strings.Fields(`console_type aux_type console_auto_start port_name_format port_segment_size first_port_name custom_adapters`)
	// baseConfigs name a file on the server that a new node's first configuration is copied from.
	baseConfigs = strings.Fields(`startup_config private_config base_script_file`)
	// unreported are taken among a node's properties, and never shown there.
	unreported = append(strings.Fields(`name console aux startup_script startup_config_content private_config_content`), baseConfigs...)
	// portSettings decide which ports a node has.
	portSettings = strings.Fields(`adapters ethernet_adapters serial_adapters slot0 slot1 slot2 slot3 slot4 slot5 slot6 wic0 wic1 wic2 chassis`)

	// accelerationOptions evens out the QEMU options that GNS3 rewrites or drops, as its host requires.
	accelerationOptions = strings.NewReplacer("-no-kvm", "-machine accel=tcg", "-no-hax", "-machine accel=tcg",
		"-enable-kvm", "", "-machine accel=kvm", "", "-enable-hax", "", "-machine accel=hax", "")

	numberSettings = strings.Fields(`ram nvram memory cpus maxcpus cpu_throttling adapters ethernet_adapters serial_adapters port_segment_size
		idlemax idlesleep exec_area disk0 disk1 iomem clock_divisor console_http_port`)
	textSettings = strings.Fields(`name usage version start_command environment extra_hosts options kernel_command_line port_name_format
		startup_script startup_config startup_config_content private_config_content`)
)

// CreationOnly reports whether a node of this type gets a setting when it is made, and cannot change it later.
func CreationOnly(nodeType, key string) bool {
	return slices.Contains(baseConfigs, key) || key == "linked_clone" ||
		slices.Contains([]string{"docker image", "dynamips platform", "vmware vmx_path"}, nodeType+" "+key)
}

// Unreported reports whether GNS3 takes a setting and never shows it again, as with a startup configuration.
func Unreported(key string) bool { return slices.Contains(unreported, key) }

// typed returns a copy in which numbers, booleans, lists and objects that came as text, as from a shell, are decoded.
func (p Properties) typed() Properties {
	typed := maps.Clone(p)
	for key, value := range p {
		text, isText := value.(string)
		if !isText || slices.Contains(textSettings, key) || json.Unmarshal([]byte(text), &value) != nil {
			continue
		}
		if _, isNumber := value.(float64); !isNumber || slices.Contains(numberSettings, key) {
			typed[key] = value
		}
	}
	return typed
}

// split parts the node fields from the emulator's properties.
func (p Properties) split() (fields, rest Properties) {
	fields, rest = Properties{}, Properties{}
	for key, value := range p {
		if slices.Contains(nodeFields, key) {
			fields[key] = value
		} else {
			rest[key] = value
		}
	}
	return fields, rest
}

// recast copies one JSON shape into another.
func recast(from, into any) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}

// Setting returns a property or a node field. For the disk of a linked clone, it is the image behind the disk.
func (n Node) Setting(key string) any {
	switch key {
	case "console_type":
		return n.ConsoleType
	case "aux_type":
		return n.AuxType
	case "console_auto_start":
		return n.ConsoleAutoStart
	case "port_name_format":
		return n.PortNameFormat
	case "port_segment_size":
		return n.PortSegmentSize
	case "first_port_name":
		return n.FirstPortName
	case "custom_adapters":
		return n.CustomAdapters
	}
	if backing, _ := n.Properties[key+"_backing_file"].(string); backing != "" {
		return backing
	}
	return n.Properties[key]
}

// With returns the node as it would be with these settings, and contacts nothing. Its Ports stay as they are.
func (n Node) With(settings Properties) (Node, error) {
	settings, err := n.complete(settings)
	if err != nil {
		return n, err
	}
	fields, rest := settings.split()
	properties := Properties{}
	maps.Copy(properties, n.Properties)
	maps.Copy(properties, rest)
	n.Properties = properties
	if _, replaced := fields["custom_adapters"]; replaced {
		n.CustomAdapters = nil // the decoder would write into the caller's
	}
	if len(fields) == 0 {
		return n, nil
	}
	if err := recast(fields, &n); err != nil {
		return n, fmt.Errorf("a property has the wrong type: %w", err)
	}
	return n, nil
}

// complete checks settings for this node, and returns them as GNS3 needs them.
func (n Node) complete(settings Properties) (_ Properties, err error) {
	settings = settings.typed()
	for _, key := range []string{"startup_config", "private_config"} {
		if text, _ := settings[key].(string); strings.Contains(text, "\n") {
			settings[key+"_content"] = text
			delete(settings, key)
		}
	}
	if _, said := settings["use_default_iou_values"]; n.Type == "iou" && !said && (settings["ram"] != nil || settings["nvram"] != nil) {
		settings["use_default_iou_values"] = false // or the image's own sizes win
	}
	if mapping := settings["ports_mapping"]; n.Type == "ethernet_switch" && mapping != nil {
		settings["ports_mapping"], err = mergeSwitchPorts(n.Properties["ports_mapping"], mapping)
	}
	return settings, err
}

// Unmet lists the settings that the node does not have as they are given, whatever the server's spelling.
// Those that GNS3 never shows, such as a startup configuration, are left out.
func (n Node) Unmet(settings Properties) []string {
	if completed, err := n.complete(settings); err == nil {
		settings = completed
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(settings)), func(key string) bool {
		var wanted, have any
		return Unreported(key) ||
			recast(settings[key], &wanted) == nil && recast(n.Setting(key), &have) == nil && n.satisfies(key, have, wanted)
	})
}

// satisfies compares two decoded JSON values. The server may add keys to an object.
func (n Node) satisfies(key string, have, wanted any) bool {
	switch wanted := wanted.(type) {
	case []any:
		items, _ := have.([]any)
		return slices.EqualFunc(items, wanted, func(a, b any) bool { return n.satisfies(key, a, b) })
	case map[string]any:
		members, _ := have.(map[string]any)
		for name, value := range wanted {
			renamed := name == "name" && n.AlwaysOn() && n.Type != "cloud"
			if !renamed && !n.satisfies(name, members[name], value) {
				return false
			}
		}
		return key != "mappings" || len(members) == len(wanted)
	}
	return n.spelling(key, have) == n.spelling(key, wanted)
}

// spelling is the same for all the ways in which users and GNS3 write one value.
func (n Node) spelling(key string, value any) string {
	text := strings.TrimSpace(fmt.Sprint(value))
	switch {
	case value == nil || text == "" || text == "[]":
		return ""
	case n.Type == "docker" && key == "image":
		return strings.TrimSuffix(text, ":latest")
	case strings.HasSuffix(key, "image") || strings.HasSuffix(key, "path") || key == "initrd":
		return fileName(text)
	case key == "environment": // 3.1 takes the name of an IOL container's base configuration out of it
		lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasPrefix(line, "GNS3_IOL_STARTUP_CONFIG=") })
		return strings.Join(lines, "\n")
	case key == "options":
		return strings.Join(strings.Fields(accelerationOptions.Replace(text)), " ")
	case strings.HasPrefix(key, "mac_addr"):
		return strings.ToLower(text)
	}
	return text
}

// fileName is the last part of a path on the server, which may run Windows.
func fileName(serverPath string) string { return path.Base(strings.ReplaceAll(serverPath, `\`, "/")) }

// checkTook reads settings back from a node that GNS3 has just made or changed.
func (n Node) checkTook(settings Properties) error {
	for _, key := range n.Unmet(settings) {
		if _, known := n.Properties[key]; !known && !slices.Contains(nodeFields, key) {
			return n.noSuchProperty(key, n.Properties)
		}
		if key == "mac_address" && n.spelling(key, settings[key]) == "" {
			continue // GNS3 makes one up
		}
		have, _ := json.Marshal(n.Setting(key))
		return fmt.Errorf("GNS3 took the rest but not property %q, which is %s", key, shorten(string(have)))
	}
	return nil
}

func (n Node) noSuchProperty(key string, known Properties) error {
	return fmt.Errorf("GNS3 took the rest but ignored property %q, which a %s node does not have%s",
		shorten(key), n.Type, nearest.HintOrList(key, slices.Collect(maps.Keys(known))))
}
