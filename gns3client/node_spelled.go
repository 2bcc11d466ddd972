package gns3client

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// This file makes the nodes for which the template route cannot be used: they have no template, or differ from it
// in what cannot be changed later.

// typeDefaults are what a template would bring, and the server does not assume.
var typeDefaults = map[string]Properties{
	"docker":     {"console_type": "telnet"},
	"dynamips":   {"console_type": "telnet"},
	"iou":        {"console_type": "telnet"},
	"qemu":       {"console_type": "telnet", "platform": "x86_64"},
	"vpcs":       {"console_type": "telnet"},
	"vmware":     {"linked_clone": false},
	"virtualbox": {"linked_clone": false},
}

// templateRecord is what describes a template itself, and is no setting of its nodes.
var templateRecord = strings.Fields(`name version template_id template_type compute_id category builtin default_name_format
	created_at updated_at appliance_metadata`)

func (s *NodeService) createSpelledOut(ctx context.Context, projectID string, template Template, spec NodeSpec) (Node, error) {
	node, properties := spelledOut(template, spec)
	if dropsTemplate, _ := s.c.has(ctx, uncheckedProperties); template.ID != "" && dropsTemplate {
		properties["template_id"] = template.ID
	} else if template.ID != "" {
		node["template_id"] = template.ID
	}
	node["properties"] = properties
	created, err := post[Node](ctx, s.c, route("projects", projectID, "nodes"), node)
	created.restoreTemplate()
	return created, err
}

// spelledOut is the node that a template and its overrides stand for.
func spelledOut(template Template, spec NodeSpec) (node, properties Properties) {
	settings := Properties{}
	maps.Copy(settings, template.Settings)
	for _, key := range []string{"startup_config", "private_config"} {
		if spec.Properties[key+"_content"] != nil {
			delete(settings, key) // the template's base file would win
		}
	}
	maps.Copy(settings, spec.Properties)
	if spec.Symbol != "" {
		settings["symbol"] = spec.Symbol
	}
	maps.DeleteFunc(settings, func(key string, value any) bool {
		return value == nil || value == "" || slices.Contains(templateRecord, key)
	})
	node, properties = settings.split()
	for _, key := range []string{"symbol", "tags", "netmiko_device_type"} {
		if value, set := properties[key]; set {
			node[key] = value
			delete(properties, key)
		}
	}
	node["name"] = cmp.Or(spec.Name, strings.ReplaceAll(template.DefaultNameFormat, "{name}", template.Name))
	node["node_type"], node["compute_id"], node["x"], node["y"] = template.Type, spec.Compute, spec.X, spec.Y
	return node, properties
}

// checkCreated reads back the settings that a node was made with.
func (s *NodeService) checkCreated(ctx context.Context, node Node, settings Properties) error {
	settings = maps.Clone(settings)
	maps.DeleteFunc(settings, func(_ string, value any) bool { return value == nil || value == "" }) // GNS3 chooses
	if err := node.checkTook(settings); err != nil {
		return err
	}
	if name := settings["startup_config"]; name != nil {
		if text, err := s.StartupConfig(ctx, node); err != nil || text == "" {
			return cmp.Or(err, fmt.Errorf("the server has no base configuration file %q; name one in its configs folder, or give the lines themselves", name))
		}
	}
	_, properties := settings.split()
	if unchecked, err := s.c.has(ctx, uncheckedProperties); err != nil || !unchecked || len(properties) == 0 {
		return err
	}
	// The controller repeats whatever it was sent, and only the compute knows what the emulator has.
	known, err := get[Properties](ctx, s.c, node.computePath())
	if err != nil {
		return fmt.Errorf("its properties cannot be read back: %w", err)
	}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		if _, has := known[key]; !has && !Unreported(key) {
			return node.noSuchProperty(key, known)
		}
	}
	return nil
}
