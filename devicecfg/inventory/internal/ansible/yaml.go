package ansible

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/listing"
	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/python"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/values"
)

var varsExtensions = []string{"", ".yml", ".yaml", ".json"}

func dialect(vault func(text string) (any, error)) values.Dialect {
	return values.Dialect{Plain: python.YAML11, LastKeyWins: true, Tags: map[string]func(string) (any, error){
		"!vault": vault, "!vault-encrypted": vault,
		"!unsafe": func(text string) (any, error) { return templates.Escape(text), nil },
	}}
}

// Skim reads YAML as Ansible does, but opens no vault.
func Skim(path, text string) (values.Node, error) {
	return listing.ReadYAML(dialect(func(string) (any, error) { return "", nil }), path, text)
}

func (r *reader) parse(path, text string) (values.Node, error) {
	return listing.ReadYAML(dialect(func(text string) (any, error) { return r.inlineVault(text), nil }), path, text)
}

func (r *reader) readYAML(path, text string, secret bool) error {
	root, err := r.parse(path, text)
	file := yamlFile{r, path, secret}
	switch {
	case err != nil:
		return err
	case root.Get("plugin").Text() != "":
		return dynamicError(path, "the configuration of an inventory plugin")
	case !root.IsMapping() && root.Value != nil:
		err = root.Errorf("an Ansible inventory is a mapping of groups, such as all: {hosts: ...}")
	case root.Get("_meta").IsMapping() || slices.ContainsFunc(root.Entries(), func(g values.Node) bool { return g.Get("hosts").IsList() }):
		err = file.readListed(root)
	default:
		for _, entry := range root.Entries() {
			if _, err = file.readGroup(entry); err != nil {
				break
			}
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

type yamlFile struct {
	*reader
	path   string
	secret bool
}

func (f yamlFile) skip(node values.Node, why string) {
	f.Warnings = append(f.Warnings, fmt.Sprintf("%s: line %d: %q is passed over, as in Ansible: %s", f.path, node.Line, node.Key, why))
}

func (f yamlFile) vars(node values.Node) (values.Map, error) {
	if f.secret {
		f.keepSecret(node.Value)
	}
	return node.Map()
}

func (f yamlFile) readGroup(node values.Node) (*group, error) {
	g := f.group(node.Key)
	if !node.IsMapping() && node.Value != nil {
		f.skip(node, "a group is a mapping with hosts, vars and children")
	}
	for _, section := range node.Entries() {
		members := section.Entries()
		if name, ok := section.Value.(string); ok {
			members = []values.Node{{Key: name, Line: section.Line}}
		}
		var err error
		switch {
		case section.Key != "hosts" && section.Key != "children" && section.Key != "vars":
			f.skip(section, "a group has only hosts, vars and children; check the indentation")
		case section.Key == "vars":
			err = f.setVars(g, section)
		case members == nil && section.Value != nil || section.IsList():
			err = section.Errorf("%s must be a mapping, with a colon after each name and no dash before it", section.Key)
		default:
			err = f.readMembers(g, section.Key == "hosts", members)
		}
		if err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (f yamlFile) readMembers(g *group, areHosts bool, members []values.Node) error {
	for _, member := range members {
		if !areHosts {
			child, err := f.readGroup(member)
			if err != nil {
				return err
			}
			g.adopt(child)
			continue
		}
		vars, err := f.vars(member)
		if err != nil {
			return err
		}
		if err := f.addHosts(g, member.Key, member.Line, vars); err != nil {
			return member.Errorf("%v", err)
		}
	}
	return nil
}

func (f yamlFile) setVars(g *group, node values.Node) error {
	vars, err := f.vars(node)
	for name, value := range vars.All() {
		err = errors.Join(err, g.set(name, f.unwrap(value)))
	}
	return err
}

// readListed reads the JSON of ansible-inventory --list or of an inventory script.
func (f yamlFile) readListed(root values.Node) error {
	for _, entry := range root.Entries() {
		if entry.Key == "_meta" {
			continue
		}
		g, hosts := f.group(entry.Key), entry.Get("hosts")
		if entry.IsList() {
			hosts = entry
		}
		for _, child := range entry.Get("children").Items() {
			g.adopt(f.group(child.Text()))
		}
		for _, item := range hosts.Items() {
			if item.Text() == "" {
				return item.Errorf("hosts must be a mapping, with a colon after each name and no dash before it")
			}
			if err := f.addHost(g, item.Text(), item.Line, values.Map{}); err != nil {
				return err
			}
		}
		if err := f.setVars(g, entry.Get("vars")); err != nil {
			return err
		}
	}
	f.listed = root.Get("_meta").IsMapping()
	for _, entry := range root.Get("_meta").Get("hostvars").Entries() {
		vars, err := f.vars(entry)
		if err == nil {
			unwrapped, _ := f.unwrap(vars).(values.Map)
			err = f.addHost(f.group(ungrouped), entry.Key, entry.Line, unwrapped)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unwrap reads the objects that stand for !vault and !unsafe in Ansible's JSON.
func (r *reader) unwrap(value any) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = r.unwrap(item)
		}
		return items
	case values.Map:
		var mapping values.Map
		for key, item := range value.All() {
			switch text, isText := item.(string); {
			case isText && key == "__ansible_vault":
				return r.inlineVault(text)
			case isText && key == "__ansible_unsafe":
				return templates.Escape(text)
			}
			mapping.Set(key, r.unwrap(item))
		}
		return mapping
	}
	return value
}

// varsFiles returns the variables of a group or host in a group_vars or host_vars folder: those of the first file or folder
// that bears its name.
func (r *reader) varsFiles(folder, name string) (vars values.Map, err error) {
	path := filepath.Join(folder, name)
	if vars, known := r.varsRead[path]; known || !filepath.IsLocal(name) {
		return vars, nil
	}
	for _, extension := range varsExtensions {
		if _, err = os.Stat(path + extension); err == nil || errors.Is(err, fs.ErrPermission) {
			vars, err = r.readVars(path+extension, 0)
			r.varsRead[path] = vars
			return vars, err
		}
	}
	r.varsRead[path] = vars
	return vars, nil
}

func (r *reader) readVars(path string, depth int) (vars values.Map, err error) {
	const maxDepth = 8 // a symbolic link can make a loop
	if info, err := os.Stat(path); err != nil || !info.IsDir() || depth == maxDepth {
		return r.readVarsFile(path)
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if isHidden(entry.Name()) || !slices.Contains(varsExtensions, filepath.Ext(entry.Name())) {
			continue
		}
		more, err := r.readVars(filepath.Join(path, entry.Name()), depth+1)
		if err != nil {
			return vars, err
		}
		vars = vars.Merge(more)
	}
	return vars, err
}

func (r *reader) readVarsFile(path string) (vars values.Map, err error) {
	text, err := r.readFile(path)
	if err != nil {
		return vars, err
	}
	err = r.unlocked(path, text, func(text string, secret bool) error {
		root, err := r.parse(path, text)
		if err != nil {
			return err
		}
		if vars, err = (yamlFile{r, path, secret}).vars(root); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
	return vars, err
}
