// Package nornir reads the hosts, groups and defaults of Nornir's SimpleInventory.
package nornir

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/listing"
	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/python"
	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/templates/textfile"
	"github.com/gns3kit/gns3kit/templates/values"
)

var attributes = []string{"hostname", "port", "username", "password", "platform"}

// IsKey reports whether Nornir reads key in a host, a group or the defaults.
func IsKey(key string) bool {
	return slices.Contains(attributes, key) || key == "groups" || key == "data" || key == "connection_options"
}

// Files are the three files of an inventory. Groups and Defaults may be empty.
type Files struct{ Hosts, Groups, Defaults string }

// Find returns the YAML file of that name in folder, or "".
func Find(folder, name string) string {
	for _, extension := range []string{".yaml", ".yml"} {
		if path := filepath.Join(folder, name+extension); exists(path) {
			return path
		}
	}
	return ""
}

func exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Beside returns a hosts file with the groups and defaults files in its folder: for lab_hosts.yaml, lab_groups.yaml or else groups.yaml.
func Beside(hosts string) Files {
	folder, name := filepath.Dir(hosts), strings.TrimSuffix(filepath.Base(hosts), filepath.Ext(hosts))
	find := func(kind string) string {
		if before, after, found := strings.Cut(name, "hosts"); found && Find(folder, before+kind+after) != "" {
			return Find(folder, before+kind+after)
		}
		return Find(folder, kind)
	}
	return Files{hosts, find("groups"), find("defaults")}
}

// Configured returns the files that the inventory section of the config.yaml at path names.
func Configured(path string, section values.Node) (Files, error) {
	if plugin := section.Get("plugin").Text(); plugin != "" && !strings.HasSuffix(plugin, "SimpleInventory") {
		return Files{}, fmt.Errorf("%s: gns3kit runs no Nornir plugin such as %s; give the hosts file of a SimpleInventory", path, plugin)
	}
	// Nornir goes by the working folder, which is nearly always that of the configuration.
	find := func(option, usual string) string {
		name := cmp.Or(section.Get("options").Get(option).Text(), usual)
		home, _ := os.UserHomeDir()
		for _, candidate := range []string{filepath.Join(filepath.Dir(path), name), name, strings.Replace(name, "~", home, 1)} {
			if exists(candidate) {
				return candidate
			}
		}
		return ""
	}
	files := Files{find("host_file", "hosts.yaml"), find("group_file", "groups.yaml"), find("defaults_file", "defaults.yaml")}
	if files.Hosts == "" {
		return files, fmt.Errorf("%s: its host_file is neither beside it nor in the working folder", path)
	}
	return files, nil
}

// element is a host, a group or the defaults.
type element struct {
	name   string
	fields values.Map
	groups []string
	at     string
}

type reader struct {
	listing.Listing
	groups   map[string]element
	defaults element
}

// Read returns the hosts. Their variables are their data, and "host".
func Read(files Files) (listing.Listing, error) {
	r := reader{groups: map[string]element{}}
	var roots [3]values.Node
	for i, path := range []string{files.Hosts, files.Groups, files.Defaults} {
		var err error
		if roots[i], err = readFile(path); err != nil {
			return r.Listing, err
		}
	}
	var err error
	if r.defaults, err = r.element(files.Defaults, roots[2]); err != nil {
		return r.Listing, err
	}
	for _, node := range roots[1].Entries() {
		if r.groups[node.Key], err = r.element(files.Groups, node); err != nil {
			return r.Listing, err
		}
	}
	err = r.readHosts(files.Hosts, roots[0].Entries())
	return r.Listing, err
}

func readFile(path string) (values.Node, error) {
	if path == "" {
		return values.Node{}, nil
	}
	text, err := textfile.Read(path, listing.MaxBytes)
	if err != nil {
		return values.Node{}, err
	}
	root, err := listing.ReadYAML(values.Dialect{Plain: python.YAML12}, path, text)
	if err == nil && !root.IsMapping() && root.Value != nil {
		err = fmt.Errorf("%s: a Nornir file is a mapping", path)
	}
	return root, err
}

func (r *reader) element(path string, node values.Node) (element, error) {
	read := element{name: node.Key, at: fmt.Sprintf("%s: line %d", path, node.Line)}
	var err error
	if read.fields, err = node.Map(); err != nil {
		return read, fmt.Errorf("%s: %q must be a mapping with keys such as hostname, groups and data", read.at, node.Key)
	}
	for _, entry := range node.Entries() {
		switch {
		case !IsKey(entry.Key):
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s: line %d: %q is passed over, as in Nornir: variables go under data", path, entry.Line, entry.Key))
		case entry.Key == "data" && !entry.IsMapping() && entry.Value != nil:
			return read, fmt.Errorf("%s: line %d: data must be a mapping of names to values", path, entry.Line)
		case entry.Key == "groups":
			for _, item := range entry.Items() {
				read.groups = append(read.groups, item.Text())
			}
		}
	}
	return read, nil
}

func (r *reader) readHosts(path string, nodes []values.Node) error {
	if len(nodes) > listing.MaxHosts {
		return listing.ErrTooManyHosts
	}
	cells := 0
	for _, node := range nodes {
		own, err := r.element(path, node)
		if err != nil {
			return err
		}
		chain, err := r.ancestry(own, nil, map[string]bool{})
		if err != nil {
			return err
		}
		host := resolve(append(chain, r.defaults))
		host.Line = node.Line
		if cells += host.Vars.Len() + len(chain); cells > listing.MaxCells {
			return listing.ErrTooManyCells
		}
		r.Hosts = append(r.Hosts, host)
	}
	return nil
}

// ancestry adds an element and then its groups, depth first, which is the order in which Nornir looks for a value.
func (r *reader) ancestry(from element, chain []element, seen map[string]bool) (_ []element, err error) {
	chain = append(chain, from)
	for _, name := range from.groups {
		group, found := r.groups[name]
		if !found {
			names := slices.Collect(maps.Keys(r.groups))
			return nil, fmt.Errorf("%s: the group %q of %q is not in a groups.yaml beside the hosts%s", from.at, name, from.name, nearest.Hint(name, names))
		}
		if !seen[name] {
			seen[name] = true
			if chain, err = r.ancestry(group, chain, seen); err != nil {
				return nil, err
			}
		}
	}
	return chain, nil
}

// first returns the value at a path of keys in the first element that has one.
func first(chain []element, path ...string) any {
	for _, each := range chain {
		if value := descend(each.fields, path...); value != nil {
			return value
		}
	}
	return nil
}

func descend(value any, path ...string) any {
	for _, key := range path {
		mapping, _ := value.(values.Map)
		value, _ = mapping.Get(key)
	}
	return value
}

// resolve takes a host, its groups and the defaults.
func resolve(chain []element) listing.Host {
	own := chain[0]
	host := listing.Host{Name: own.name, Fields: connection(chain)}
	for i, each := range chain {
		data, _ := descend(each.fields, "data").(values.Map)
		for key, value := range data.All() {
			if _, found := host.Vars.Get(key); !found {
				host.Vars.Set(key, value)
			}
		}
		if i > 0 && i < len(chain)-1 {
			host.Groups = append(host.Groups, each.name)
		}
	}
	object, groups := host.Vars.Named(own.name), []any{}
	for _, name := range own.groups {
		groups = append(groups, name)
	}
	ownData, _ := descend(own.fields, "data").(values.Map)
	object.Set("name", own.name)
	object.Set("groups", groups)
	object.Set("data", ownData)
	for _, attribute := range attributes {
		object.Set(attribute, first(chain, attribute))
	}
	host.Vars.Set("host", object)
	return host
}

// extras says where Netmiko, scrapli and NAPALM keep, under "extras", what Netmiko's field of that name holds.
var extras = map[string][][]string{
	"secret":          {{"secret"}, {"auth_secondary"}, {"optional_args", "secret"}, {"optional_args", "enable_password"}},
	"key_file":        {{"key_file"}, {"auth_private_key"}, {"optional_args", "key_file"}},
	"ssh_config_file": {{"ssh_config_file"}, {"optional_args", "ssh_config_file"}},
	"device_type":     {{"device_type"}},
	"transport":       {{"transport"}, {"optional_args", "transport"}},
	"strict_key":      {{"auth_strict_key"}},
}

// connection returns the fields of the host's command-line connection: Netmiko's, else scrapli's, else NAPALM's.
func connection(chain []element) values.Map {
	var fields values.Map
	set := func(name string, value any) {
		if known, _ := fields.Get(name); known == nil && value != nil {
			fields.Set(name, value)
		}
	}
	plugins := slices.DeleteFunc([]string{"netmiko", "scrapli", "napalm"}, func(plugin string) bool {
		return first(chain, "connection_options", plugin) == nil
	})
	for i, plugin := range plugins {
		for _, attribute := range attributes {
			// NAPALM's port is that of an API more often than not.
			if i == 0 && (plugin != "napalm" || attribute != "port") {
				set(attribute, first(chain, "connection_options", plugin, attribute))
			}
		}
		for name, paths := range extras {
			for _, path := range paths {
				if i == 0 || name == "secret" {
					set(name, descend(first(chain, "connection_options", plugin, "extras"), path...))
				}
			}
		}
	}
	for _, attribute := range attributes {
		set(attribute, first(chain, attribute))
	}
	set("hostname", chain[0].name)
	return fields
}
