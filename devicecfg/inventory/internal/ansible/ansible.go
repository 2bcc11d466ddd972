// Package ansible reads an Ansible inventory to the hosts, groups and variables that ansible-inventory lists.
// It runs no script and no plugin, and leaves the Jinja2 tags in variables as they are.
package ansible

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/listing"
	"github.com/gns3kit/gns3kit/templates/textfile"
	"github.com/gns3kit/gns3kit/templates/values"
)

const (
	all       = "all"
	ungrouped = "ungrouped"
	maxGroups = 50_000
	// maxTotalBytes bounds an inventory's files together.
	maxTotalBytes = 4 * listing.MaxBytes
)

type group struct {
	name              string
	vars              values.Map
	priority, depth   int
	hosts             []*host
	parents, children []*group
}

type host struct {
	name   string
	line   int
	vars   values.Map
	groups []*group
}

type reader struct {
	listing.Listing
	passwords []string
	groups    map[string]*group
	ordered   []*group
	hosts     []*host
	byName    map[string]*host
	// folders are where group_vars and host_vars may lie; a later one wins.
	folders []string
	// listed is set by the output of ansible-inventory, to which those have been applied already.
	listed              bool
	varsRead            map[string]values.Map
	decrypted           map[string]string
	bytes, cells, steps int
}

// Read reads the inventory file with the given text or, if the text is empty, the inventory folder at path.
func Read(path, text string, vaultPasswords []string) (listing.Listing, error) {
	r := &reader{passwords: vaultPasswords, groups: map[string]*group{}, byName: map[string]*host{}, varsRead: map[string]values.Map{}, decrypted: map[string]string{}}
	r.group(all).adopt(r.group(ungrouped))
	var err error
	if text == "" {
		r.folders = []string{path}
		err = r.readFolder(path)
	} else {
		r.folders = []string{filepath.Dir(path)}
		err = r.readSource(path, text)
	}
	if err != nil {
		return listing.Listing{}, err
	}
	if r.listed && text != "" {
		r.folders = nil
	} else if !sameFile(r.folders[0], ".") {
		// Ansible also looks beside the playbook, which for ansible-inventory is the working folder.
		r.folders = append(r.folders, ".")
	}
	if err := r.settleGroups(); err != nil {
		return listing.Listing{}, fmt.Errorf("%s: %w", path, err)
	}
	err = r.resolveHosts()
	return r.Listing, err
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (r *reader) readFolder(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(folder, entry.Name())
		switch {
		case isHidden(name), slices.Contains([]string{"group_vars", "host_vars", "vars_plugins"}, name),
			slices.Contains([]string{".pyc", ".pyo", ".swp", ".bak", ".rpm", ".md", ".txt", ".rst", ".orig", ".cfg", ".retry"}, filepath.Ext(name)):
		case entry.IsDir():
			err = r.readFolder(path)
		default:
			var text string
			if text, err = r.readFile(path); err == nil {
				err = r.readSource(path, text)
			}
		}
		if err != nil {
			break
		}
	}
	return err
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") }

func (r *reader) readFile(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	text, err := textfile.Read(path, listing.MaxBytes)
	if r.bytes += len(text); r.bytes > maxTotalBytes {
		return "", fmt.Errorf("%s: the inventory's files pass the limit of %d MiB here; split it", path, maxTotalBytes>>20)
	}
	return text, err
}

func (r *reader) readSource(path, text string) error {
	if strings.HasPrefix(text, "#!/") {
		return dynamicError(path, "a script")
	}
	return r.unlocked(path, text, func(text string, secret bool) error {
		if IsYAML(text) {
			return r.readYAML(path, text, secret)
		}
		if err := r.readINI(path, text, secret); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
}

func dynamicError(path, what string) error {
	return fmt.Errorf("%s is %s, which gns3kit does not run; save its output with: ansible-inventory -i %[1]s --list > hosts.json", path, what)
}

func (r *reader) group(name string) *group {
	if r.groups[name] == nil {
		r.groups[name] = &group{name: name, priority: 1}
		r.ordered = append(r.ordered, r.groups[name])
	}
	return r.groups[name]
}

func (g *group) adopt(child *group) {
	if !slices.Contains(child.parents, g) {
		g.children, child.parents = append(g.children, child), append(child.parents, g)
	}
}

func (g *group) set(name, value any) error {
	if name != "ansible_group_priority" {
		g.vars.Set(name, value)
		return nil
	}
	priority, err := strconv.Atoi(fmt.Sprint(value))
	if g.priority = priority; err != nil {
		return fmt.Errorf("the ansible_group_priority of %q must be a whole number", g.name)
	}
	return nil
}

// addHosts adds the hosts of a pattern such as sw[01:10]:2222 to a group.
func (r *reader) addHosts(into *group, pattern string, line int, vars values.Map) error {
	names, port, err := expand(pattern)
	for _, name := range names {
		var own values.Map
		if port != 0 && r.byName[name] == nil {
			own.Set("ansible_port", port)
		}
		if err := r.addHost(into, name, line, own.Merge(vars)); err != nil {
			return err
		}
	}
	return err
}

func (r *reader) addHost(into *group, name string, line int, vars values.Map) error {
	added := r.byName[name]
	if added == nil {
		added = &host{name: name, line: line}
		r.byName[name], r.hosts = added, append(r.hosts, added)
	}
	if len(r.hosts) > listing.MaxHosts {
		return listing.ErrTooManyHosts
	}
	if r.cells += 1 + vars.Len(); r.cells > listing.MaxCells {
		return listing.ErrTooManyCells
	}
	for key, value := range vars.All() {
		added.vars.Set(key, value)
	}
	added.join(into)
	return nil
}

func (h *host) join(g *group) {
	if !slices.Contains(h.groups, g) {
		h.groups, g.hosts = append(h.groups, g), append(g.hosts, h)
	}
}
