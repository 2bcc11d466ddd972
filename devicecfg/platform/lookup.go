package platform

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/templates/values"
)

// indexEntry is what finds a platform. Reading only this spares compiling every platform's patterns.
type indexEntry struct {
	name, like string
	// spellings are the name and the aliases, folded.
	spellings []string
	images    Patterns
}

// identifying keeps the file in which a built-in platform says what it is like and what it is called.
func identifying(sources []source) (kept []source) {
	for _, from := range sources {
		from.documents = slices.DeleteFunc(slices.Clone(from.documents), func(file document) bool { return filepath.Base(file.path) != "console.yaml" })
		kept = append(kept, from)
	}
	return kept
}

// buildIndex puts the user's platforms first, so that their aliases win.
func (r *Registry) buildIndex() ([]indexEntry, error) {
	var own, builtin []indexEntry
	for _, name := range r.Names() {
		_, like, err := r.sourcesOf(name)
		entry := indexEntry{name: name, like: like, spellings: []string{fold(name)}}
		if err == nil {
			err = each(slices.Concat(identifying(r.builtin[name]), r.own[name]), entry.read)
		}
		switch {
		case err != nil:
			return nil, err
		case r.own[name] != nil:
			own = append(own, entry)
		default:
			builtin = append(builtin, entry)
		}
	}
	return append(own, builtin...), nil
}

func (e *indexEntry) read(root values.Node) error {
	for _, alias := range append(root.Get("aliases").Items(), root.Get("platform-type")) {
		if alias.Text() != "" {
			e.spellings = append(e.spellings, fold(alias.Text()))
		}
	}
	return root.Get("detect").Get("names").Decode(&e.images)
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "", ".", "")

// fold makes "Cisco NX-OS", "cisco-nxos" and "cisco_nxos_ssh" alike.
func fold(name string) string {
	name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
	for _, transport := range []string{"_telnet", "_ssh", "_serial", "_netconf"} {
		name = strings.TrimSuffix(name, transport)
	}
	return separators.Replace(name)
}

// Lookup finds a platform in the Default registry by its name or an alias.
func Lookup(name string) (*Platform, error) {
	registry, err := Default()
	if err != nil {
		return nil, err
	}
	return registry.Lookup(name)
}

// Lookup finds a platform by its name or an alias, as Netmiko, scrapli, NAPALM, Ansible or NetBox would write it.
func (r *Registry) Lookup(name string) (*Platform, error) {
	if name != commonName && (r.own[name] != nil || r.own == nil && r.builtin[name] != nil) {
		return r.named(name)
	}
	index, err := r.index()
	if err != nil {
		return nil, err
	}
	spellings := []string{fold(name)}
	// Ansible writes NAMESPACE.COLLECTION.NAME.
	if parts := strings.Split(name, "."); len(parts) == 3 {
		spellings = append(spellings, fold(parts[1]+parts[2]), fold(parts[2]), fold(parts[1]))
	}
	for _, spelling := range spellings {
		if i := slices.IndexFunc(index, func(entry indexEntry) bool { return slices.Contains(entry.spellings, spelling) }); i >= 0 {
			return r.named(index[i].name)
		}
	}
	return nil, fmt.Errorf("platform %q is not one of %s%s", name, strings.Join(r.Names(), ", "), nearest.Hint(name, r.Names()))
}

// Guess returns the one platform that a template or image name points to, or "".
// A platform goes before one that it is like, as OpenWrt does before Linux.
func (r *Registry) Guess(description string) (string, error) {
	index, err := r.index()
	matching := slices.DeleteFunc(slices.Clone(index), func(entry indexEntry) bool { return !entry.images.Match(description) })
	specific := slices.DeleteFunc(slices.Clone(matching), func(parent indexEntry) bool {
		return slices.ContainsFunc(matching, func(entry indexEntry) bool { return entry.like == parent.name })
	})
	if len(specific) != 1 {
		return "", err
	}
	return specific[0].name, nil
}
