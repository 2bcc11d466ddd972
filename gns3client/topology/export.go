package topology

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// Export describes a project's nodes and links as a lab file, with a node for each of live.Nodes, in that order.
// The notes say what the file cannot hold as it is.
func Export(ctx context.Context, client *gns3client.Client, live Live) (file *labfile.File, notes []string, err error) {
	if len(live.Nodes) == 0 {
		return nil, nil, fmt.Errorf("project %q has no nodes, so there is nothing to export", live.Project.Name)
	}
	templates, err := client.Templates.List(ctx)
	if err != nil {
		return nil, nil, err
	}
	var computes []gns3client.Compute
	if slices.ContainsFunc(live.Nodes, func(node gns3client.Node) bool { return node.ComputeID != gns3client.LocalCompute }) {
		if computes, err = client.Computes.List(ctx); err != nil {
			return nil, nil, err
		}
	}
	file = &labfile.File{Name: labfile.ProjectName(live.Project.Name)}
	if file.Name != live.Project.Name {
		notes = append(notes, fmt.Sprintf("project %q is named %q in the file", live.Project.Name, file.Name))
	}
	names := exportedNames(live.Nodes)
	for _, node := range live.Nodes {
		exported := exportNode(node, templates, computes)
		exported.Name, exported.Platform = names[node.ID], live.Record.Node(node.Name).Platform
		var remarks []string
		if exported.Properties, remarks, err = exportSettings(ctx, client, node, templateOf(node, templates)); err != nil {
			return nil, nil, fmt.Errorf("node %q: %w", node.Name, err)
		}
		notes = append(notes, remarks...)
		if exported.Name != node.Name {
			notes = append(notes, fmt.Sprintf("node %q is named %q in the file", node.Name, exported.Name))
		}
		file.Nodes = append(file.Nodes, exported)
	}
	nodes := byID(live.Nodes)
	for _, link := range live.Links {
		if len(link.Nodes) != 2 {
			continue
		}
		exported := labfile.Link{Down: link.Suspend}
		if exported.Filters, err = link.Filters.Normalize(); err != nil {
			notes = append(notes, fmt.Sprintf("the filters of link %s are left out: %v", link, err))
		}
		for side, end := range link.Nodes {
			exported.Ends[side] = labfile.Endpoint{Node: names[end.NodeID], Port: portName(nodes[end.NodeID], end.Slot)}
		}
		file.Links = append(file.Links, exported)
	}
	return file, notes, nil
}

// exportedNames gives each node, by id, a name of its own that a lab file allows.
func exportedNames(nodes []gns3client.Node) map[string]string {
	names, taken := map[string]string{}, map[string]bool{}
	for _, node := range nodes {
		if labfile.NodeName(node.Name) == node.Name && !taken[node.Name] {
			names[node.ID], taken[node.Name] = node.Name, true
		}
	}
	for _, node := range nodes {
		if names[node.ID] != "" {
			continue
		}
		name := labfile.NodeName(node.Name)
		for n := 2; taken[name]; n++ {
			name = labfile.NodeName(fmt.Sprintf("%.50s-%d", node.Name, n))
		}
		names[node.ID], taken[name] = name, true
	}
	return names
}

// templateOf returns the zero Template if the server no longer has the node's.
func templateOf(node gns3client.Node, templates []gns3client.Template) gns3client.Template {
	if at := slices.IndexFunc(templates, func(t gns3client.Template) bool { return t.ID == node.TemplateID }); at >= 0 {
		return templates[at]
	}
	return gns3client.Template{}
}

func exportNode(node gns3client.Node, templates []gns3client.Template, computes []gns3client.Compute) labfile.Node {
	template := templateOf(node, templates)
	exported := labfile.Node{Position: &labfile.Position{X: node.X, Y: node.Y}, Template: template.Name}
	if template.ID == "" {
		exported.Type = node.Type
	} else if found, err := gns3client.FindTemplate(templates, template.Name); err != nil || found.ID != template.ID {
		exported.Template = template.ID
	}
	if template.ID == "" || symbolName(node.Symbol) != symbolName(template.Symbol) {
		exported.Symbol = node.Symbol
	}
	if node.ComputeID != cmp.Or(template.ComputeID, gns3client.LocalCompute) {
		exported.Compute = node.ComputeID
		if compute, err := gns3client.FindCompute(computes, node.ComputeID); err == nil && compute.ID != gns3client.LocalCompute {
			exported.Compute = cmp.Or(compute.Name, compute.ID)
		}
	}
	return exported
}
