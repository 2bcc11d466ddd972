package gns3node

import (
	"cmp"
	"path"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/gns3client"
)

// tagged returns the node's netmiko_device_type or device_type tag. GNS3's appliances set the former and the user did not,
// so it is passed over if it names no platform here, or not the one that a container runs: SR Linux says nokia_sros.
func tagged(node gns3client.Node) string {
	if node.NetmikoDeviceType != "" {
		known, err := platform.Lookup(node.NetmikoDeviceType)
		if err == nil && (node.Type != "docker" || cmp.Or(Guess(node, ""), known.Name) == known.Name) {
			return node.NetmikoDeviceType
		}
	}
	for _, tag := range node.Tags {
		if name, found := strings.CutPrefix(tag, "device_type:"); found {
			return strings.TrimSpace(name)
		}
	}
	return ""
}

// Guess returns the platform that a node's type, image or template name points to, or "".
func Guess(node gns3client.Node, templateName string) string {
	property := func(name string) string {
		text, _ := node.Properties[name].(string)
		return strings.TrimSpace(text)
	}
	switch node.Type {
	case "vpcs":
		return "vpcs"
	case "dynamips", "iou":
		return "cisco_ios"
	case "docker":
		// A container's console is as often a shell as the product that its image is named for.
		program := property("start_command")
		for line := range strings.Lines(property("environment")) {
			if command, found := strings.CutPrefix(strings.TrimSpace(line), "GNS3_CONSOLE_CMD="); found {
				program = command
			}
		}
		if named := namedBy(property("image")); named != nil && named.Detect.Containers.Match(property("image")+" "+program) {
			return named.Name
		}
		return ""
	}
	if named := namedBy(templateName, path.Base(property("hda_disk_image")), path.Base(property("cdrom_image")), path.Base(property("initrd"))); named != nil {
		return named.Name
	}
	return ""
}

// namedBy returns nil also if the platforms cannot be read, which devicecfg reports.
func namedBy(names ...string) *platform.Platform {
	registry, err := platform.Default()
	if err != nil {
		return nil
	}
	description := strings.Join(names, " ")
	name, _ := registry.Guess(description)
	if name == "" {
		return nil
	}
	named, err := registry.Lookup(name)
	if err != nil || named.Detect.NotNames.Match(description) {
		return nil
	}
	return named
}
