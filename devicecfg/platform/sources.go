package platform

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/templates/textfile"
)

//go:embed definitions
var embedded embed.FS

// source is a platform's text: NAME.yaml, or all the YAML files in the folder NAME, one after another.
type source struct {
	path   string
	text   []byte
	folder fs.FS
	// overrides is the earlier definition of the same name, which this one extends.
	overrides *source
}

// Load returns the built-in platforms plus those in folder, which may be empty.
func Load(folder string) (*Registry, error) {
	registry := &Registry{sources: map[string]source{}, parsed: map[string]*Platform{}}
	registry.unknown = sync.OnceValues(registry.buildUnknown)
	builtin, err := fs.Sub(embedded, "definitions")
	if err == nil {
		err = registry.addAll(builtin, "definitions")
	}
	if err != nil || folder == "" {
		return registry, err
	}
	if err := registry.addAll(os.DirFS(folder), folder); err != nil {
		return nil, fmt.Errorf("%s=%s: %w", FolderVariable, folder, err)
	}
	_, err = registry.All()
	return registry, err
}

func (r *Registry) addAll(files fs.FS, location string) error {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		added, name := source{path: filepath.Join(location, entry.Name())}, strings.ToLower(entry.Name())
		switch {
		case isYAML(name):
			name = strings.TrimSuffix(name, filepath.Ext(name))
			added.text, err = readDefinition(files, entry.Name())
		case entry.IsDir() && !strings.HasPrefix(name, "."):
			if added.folder, err = fs.Sub(files, entry.Name()); err == nil {
				added.text, err = joinDefinitions(added.folder)
			}
		default:
			continue
		}
		if err != nil {
			return err
		}
		if earlier, found := r.sources[name]; found {
			added.overrides = &earlier
		} else if added.folder != nil && len(added.text) == 0 && !hasDefinition(entries, name) {
			continue // some other folder
		}
		r.sources[name] = added
	}
	return nil
}

func isYAML(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml"
}

func hasDefinition(entries []fs.DirEntry, name string) bool {
	for _, entry := range entries {
		if isYAML(entry.Name()) && strings.EqualFold(strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())), name) {
			return true
		}
	}
	return false
}

func readDefinition(files fs.FS, name string) ([]byte, error) {
	text, err := textfile.ReadFS(files, name, MaxDefinitionBytes)
	return []byte(text), err
}

func joinDefinitions(folder fs.FS) (joined []byte, err error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !isYAML(entry.Name()) {
			continue
		}
		text, err := readDefinition(folder, entry.Name())
		if err != nil {
			return nil, err
		}
		joined = append(append(joined, text...), '\n')
	}
	return joined, nil
}

// File returns a template or other file from the platform's folder, or from that of a platform that it extends.
func (p *Platform) File(name string) (string, error) {
	for _, folder := range p.folders {
		if text, err := textfile.ReadFS(folder, name, MaxDefinitionBytes); !errors.Is(err, fs.ErrNotExist) {
			return text, err
		}
	}
	return "", fmt.Errorf("the platform %s has no file %s: %w", p.Name, name, fs.ErrNotExist)
}
