package lab

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/lab/internal/intent"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/textfile"
)

// wanted is what a file asks of one node's command line.
type wanted struct {
	name string
	// platform is empty if the device has to be asked.
	platform string
	config   string
}

func (r *Resolved) wanted() []wanted {
	nodes := make([]wanted, len(r.Configs))
	for i, node := range r.Network.Nodes {
		nodes[i] = wanted{node.Name, node.Platform, r.Configs[i]}
	}
	return nodes
}

// render fills in Configs, and adds to problems what is wrong with them.
func (r *Resolved) render(ctx context.Context, devices []intent.Device, problems *labfile.Problems) {
	generated, own := make([]templates.Template, len(devices)), make([]templates.Template, len(devices))
	ofPlatform := map[*platform.Platform]templates.Template{}
	for i, node := range r.File.Nodes {
		own[i] = r.ownTemplate(i, devices[i], problems)
		p := devices[i].Platform
		if !r.design.Generates(i) {
			continue
		}
		if _, read := ofPlatform[p]; !read {
			text, err := p.File(platform.IntentTemplate)
			if ofPlatform[p] = (templates.Template{Name: p.Name + "/" + platform.IntentTemplate, Text: text}); err != nil {
				problems.Add(node.LineOf("platform"), "%v", err)
			}
		}
		generated[i] = ofPlatform[p]
	}
	vars := renderVars{Resolved: r}
	r.Configs = vars.renderEach(ctx, generated, false, problems)
	for i, text := range vars.renderEach(ctx, own, true, problems) {
		node := r.File.Nodes[i]
		if r.Configs[i] = withoutBlankLines(r.Configs[i]) + text; strings.TrimSpace(r.Configs[i]) == "" {
			r.Configs[i] = ""
		} else if err := devicecfg.CheckLines(r.Network.Nodes[i].Platform, strings.Split(textfile.UnixLines(r.Configs[i]), "\n")); err != nil {
			problems.Add(node.LineOf("config"), "the configuration of %s: %v", node.Name, err)
		}
	}
}

func (r *Resolved) ownTemplate(index int, device intent.Device, problems *labfile.Problems) templates.Template {
	node := r.File.Nodes[index]
	switch {
	case node.Config != "" && gns3client.Node{Type: device.Type}.AlwaysOn():
		problems.Add(node.LineOf("config"), "%s is a built-in %s, which takes no config; set its ports in properties", node.Name, device.Type)
		return templates.Template{}
	case strings.HasPrefix(node.Config, templates.BuiltinPrefix):
		template, err := templates.BuiltinTemplate(node.Config, r.Network.Nodes[index].Platform)
		if err != nil {
			problems.Add(node.LineOf("config"), "%v", err)
		}
		return template
	}
	folder := path.Dir(strings.ReplaceAll(node.ConfigFile, `\`, "/"))
	return templates.Template{Name: node.ConfigFile, Text: node.Config, Files: r.File.Files.Sub(folder)}
}

// renderVars makes the variable nodes only once a template needs it.
type renderVars struct {
	*Resolved
	nodes templates.Vars
}

func (v *renderVars) of(node labfile.Node) templates.Vars {
	if v.nodes.Len() == 0 {
		v.nodes = v.design.Vars()
	}
	vars := templates.NameVars(node.Name)
	own, _ := v.nodes.Get(node.Name)
	vars.Set("node", own)
	vars.Set("nodes", v.nodes)
	return vars
}

// renderEach renders each node's template, compiling only once one that nodes share. The user's own get the user's vars too.
func (v *renderVars) renderEach(ctx context.Context, perNode []templates.Template, isOwn bool, problems *labfile.Problems) []string {
	nodes, texts := v.File.Nodes, make([]string, len(perNode))
	var distinct []templates.Template
	users, vars := map[templates.Template][]int{}, map[templates.Template][]templates.Vars{}
	for i, template := range perNode {
		if isOwn && nodes[i].Literal || !templates.HasTags(template.Text) {
			texts[i] = template.Text
			continue
		}
		if users[template] == nil {
			distinct = append(distinct, template)
		}
		nodeVars := v.of(nodes[i])
		if isOwn {
			nodeVars = nodeVars.Merge(nodes[i].Vars)
		}
		users[template], vars[template] = append(users[template], i), append(vars[template], nodeVars)
	}
	for _, template := range distinct {
		rendered, err := template.Render(ctx, vars[template])
		if entry, ok := errors.AsType[*templates.EntryError](err); ok {
			node := nodes[users[template][entry.Entry]]
			problems.Add(node.LineOf("vars"), "node %q: %s: %v", node.Name, cmp.Or(template.Name, "its config"), entry.Err)
		} else if err != nil {
			problems.Add(nodes[users[template][0]].LineOf("config"), "%s: %v", cmp.Or(template.Name, "config"), err)
		}
		for i, text := range rendered {
			texts[users[template][i]] = text
		}
	}
	return texts
}

// withoutBlankLines lets a platform's template put each tag on a line of its own.
func withoutBlankLines(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \n"); line != "" {
			kept.WriteString(line)
			kept.WriteByte('\n')
		}
	}
	return kept.String()
}
