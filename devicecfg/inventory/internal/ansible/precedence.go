package ansible

import (
	"cmp"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/inventory/internal/listing"
	"github.com/gns3kit/gns3kit/templates/values"
)

// maxSteps bounds the walks through the groups, which grow with the square of their depth.
const maxSteps = 3 * listing.MaxCells

var errTangled = fmt.Errorf("the groups are nested past the limit of %d links, counted for each host and group; split the inventory", maxSteps)

// settleGroups hangs every group under "all", fills "ungrouped", and gives each group its longest distance from "all".
func (r *reader) settleGroups() error {
	if len(r.ordered) > maxGroups {
		return fmt.Errorf("more than the limit of %d groups", maxGroups)
	}
	top, rest := r.groups[all], r.groups[ungrouped]
	for _, g := range r.ordered {
		if g != top && len(g.parents) == 0 {
			top.adopt(g)
		}
	}
	for _, h := range r.hosts {
		if !slices.ContainsFunc(h.groups, func(g *group) bool { return g != top && g != rest }) {
			h.join(rest)
		} else {
			h.groups = slices.DeleteFunc(h.groups, func(g *group) bool { return g == rest })
		}
	}
	rest.hosts = slices.DeleteFunc(rest.hosts, func(h *host) bool { return !slices.Contains(h.groups, rest) })
	settled := map[*group]int{}
	for queue := []*group{top}; len(queue) > 0 && len(top.parents) == 0; queue = queue[1:] {
		for _, child := range queue[0].children {
			child.depth = max(child.depth, queue[0].depth+1)
			if settled[child]++; settled[child] == len(child.parents) {
				queue = append(queue, child)
			}
		}
	}
	for _, g := range r.ordered {
		if settled[g] < len(g.parents) {
			return fmt.Errorf("the group %q is under a loop of groups that are each other's children", g.name)
		}
	}
	return nil
}

// reach returns the groups that can be reached from start along next, nearest first.
func (r *reader) reach(start []*group, next func(*group) []*group) []*group {
	var found []*group
	seen := map[*group]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		r.steps++
		if g := queue[0]; !seen[g] {
			seen[g], found, queue = true, append(found, g), append(queue, next(g)...)
		}
	}
	return found
}

// resolveHosts gives each host its variables, and those that Ansible adds for templates.
func (r *reader) resolveHosts() error {
	r.cells = 0
	var hostVars values.Map
	for _, h := range r.hosts {
		groups := r.reach(h.groups, func(g *group) []*group { return g.parents })
		slices.SortFunc(groups, func(a, b *group) int {
			return cmp.Or(a.depth-b.depth, cmp.Compare(a.priority, b.priority), strings.Compare(a.name, b.name))
		})
		if r.steps > maxSteps {
			return errTangled
		}
		vars, err := r.inherit(h, groups)
		if err != nil {
			return err
		}
		if r.cells += vars.Len() + len(groups); r.cells > listing.MaxCells {
			return listing.ErrTooManyCells
		}
		var names []string
		for _, g := range groups[1:] {
			names = append(names, g.name)
		}
		slices.Sort(names)
		vars.Set("inventory_hostname", h.name)
		vars.Set("inventory_hostname_short", shortName(h.name))
		vars.Set("group_names", list(names))
		hostVars.Set(h.name, vars)
		r.Hosts = append(r.Hosts, listing.Host{Name: h.name, Line: h.line, Groups: names, Vars: vars})
	}
	members, err := r.members()
	for i := range r.Hosts {
		vars := &r.Hosts[i].Vars
		vars.Set("groups", members)
		*vars = vars.Merge() // the Map in hostvars must not hold hostvars
		vars.Set("hostvars", hostVars)
	}
	return err
}

// inherit lays a host's variables over each other in Ansible's precedence. groups starts with "all".
func (r *reader) inherit(h *host, groups []*group) (values.Map, error) {
	var layers []values.Map
	var failure error
	fromFiles := func(kind string, names ...string) {
		for _, folder := range r.folders {
			for _, name := range names {
				vars, err := r.varsFiles(filepath.Join(folder, kind), name)
				layers, failure = append(layers, vars), cmp.Or(failure, err)
			}
		}
	}
	var names []string
	for _, g := range groups {
		layers, names = append(layers, g.vars), append(names, g.name)
	}
	fromFiles("group_vars", all)
	fromFiles("group_vars", names[1:]...)
	layers = append(layers, h.vars)
	fromFiles("host_vars", h.name)
	return values.Map{}.Merge(layers...), failure
}

// members returns Ansible's "groups": each group's own hosts, then those of the groups below it.
func (r *reader) members() (members values.Map, err error) {
	for _, g := range r.ordered {
		if r.steps > maxSteps {
			return members, errTangled
		}
		names, seen := []any{}, map[*host]bool{}
		for _, below := range r.reach([]*group{g}, func(g *group) []*group { return g.children }) {
			for _, h := range below.hosts {
				if !seen[h] {
					seen[h], names = true, append(names, h.name)
				}
			}
		}
		members.Set(g.name, names)
	}
	return members, nil
}

func list(texts []string) []any {
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items
}

func shortName(name string) string {
	if _, err := netip.ParseAddr(name); err == nil {
		return name
	}
	short, _, _ := strings.Cut(name, ".")
	return short
}
