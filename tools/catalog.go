package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// toolset is a group of tools that --toolsets can name.
type toolset struct {
	name  string
	tools []*tool
}

// catalog lists every tool. A group's file has its function, such as jobTools.
func catalog() []toolset {
	return []toolset{
		{"project", projectTools()},
		{"node", nodeTools()},
		{"link", linkTools()},

		{"template", templateTools()},
		{"compute", computeTools()},
		{"snapshot", snapshotTools()},
		{"drawing", drawingTools()},
		{"symbol", symbolTools()},
		{"appliance", applianceTools()},
		{"image", imageTools()},
		{"server", serverTools()},

		{"terminal", allReachingOut(terminalTools())},

		{"device", allReachingOut(append(deviceTools(), stateTool()))},

		{"lab", allReachingOut(labTools())},

		{"job", jobTools()},
	}
}

// coreTools are enough to build, configure and test a lab.
var coreTools = []string{
	"project_list", "project_create", "project_open", "project_delete", "template_list",
	"node_list", "node_create", "node_delete", "node_start", "node_stop", "node_start_all", "node_stop_all", "node_wait",
	"link_list", "link_create", "link_update", "link_delete",
	"device_config_send", "device_show_run", "vpcs_config_set",
	"lab_apply", "lab_test", "lab_diagnose", "lab_diagram", "job_wait",
}

// Toolsets lists the names that Options.Toolsets accepts.
func Toolsets() []string {
	names := []string{"all", "core"}
	for _, set := range catalog() {
		names = append(names, set.name)
	}
	return names
}

// selectTools returns the tools that the options offer. job_wait is always there, as any result may point to it.
func selectTools(options Options) ([]*tool, error) {
	wanted := map[string]bool{"job": true, "all": len(options.Toolsets) == 0}
	for _, name := range options.Toolsets {
		name = strings.ToLower(strings.TrimSpace(name))
		if known := Toolsets(); !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no toolset %q among %s%s", name, strings.Join(known, ", "), nearest.Hint(name, known))
		}
		wanted[name] = true
	}
	var selected []*tool
	for _, set := range catalog() {
		for _, t := range set.tools {
			named := wanted["all"] || wanted[set.name] || wanted["core"] && slices.Contains(coreTools, t.name)
			if named && (t.effect == reads || !options.ReadOnly) {
				selected = append(selected, t)
			}
		}
	}
	return selected, nil
}
