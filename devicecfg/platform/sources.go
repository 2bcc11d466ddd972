package platform

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/templates/textfile"
	"github.com/gns3kit/gns3kit/templates/values"
)

//go:embed definitions
var embedded embed.FS

// source is one definition of a platform: NAME.yaml, or the folder NAME.
type source struct {
	path      string
	documents []document
	folder    fs.FS
}

// document is a YAML file, which is read when it is first needed.
type document struct {
	path string
	root func() (values.Node, error)
}

func newDocument(files fs.FS, name, location string) document {
	return document{path: filepath.Join(location, name), root: sync.OnceValues(func() (values.Node, error) {
		text, err := textfile.ReadFS(files, name, MaxDefinitionBytes)
		if err != nil {
			return values.Node{}, err
		}
		if strings.TrimSpace(text) == "" {
			return values.Node{}, errors.New("it is empty")
		}
		return values.ReadYAML(text)
	})}
}

// each visits the documents of some sources, and names the file in an error.
func each(sources []source, visit func(root values.Node) error) error {
	for _, from := range sources {
		for _, file := range from.documents {
			root, err := file.root()
			if err == nil {
				err = visit(root)
			}
			if err != nil {
				return fmt.Errorf("platform file %s: %w", file.path, err)
			}
		}
	}
	return nil
}

// readSources returns the definitions in a folder by their platforms' names.
func readSources(files fs.FS, location string) (map[string][]source, error) {
	entries, err := fs.ReadDir(files, ".")
	sources := map[string][]source{}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if isYAML(name) {
			name = strings.TrimSuffix(name, path.Ext(name))
			sources[name] = append(sources[name], source{path: filepath.Join(location, entry.Name()), documents: []document{newDocument(files, entry.Name(), location)}})
			continue
		}
		folder, _ := fs.Sub(files, entry.Name())
		inside, notFolder := fs.ReadDir(files, entry.Name())
		if notFolder != nil || strings.HasPrefix(name, ".") {
			continue
		}
		added := source{path: filepath.Join(location, entry.Name()), folder: folder}
		for _, file := range inside {
			if isYAML(file.Name()) {
				added.documents = append(added.documents, newDocument(folder, file.Name(), added.path))
			}
		}
		sources[name] = append(sources[name], added)
	}
	return sources, err
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}

// Load returns the built-in platforms plus those in folder, which may be empty.
func Load(folder string) (*Registry, error) {
	definitions, _ := fs.Sub(embedded, "definitions")
	builtin, err := readSources(definitions, "definitions")
	registry := newRegistry(builtin)
	if err != nil || folder == "" {
		return registry, err
	}
	own, err := readSources(os.DirFS(folder), folder)
	if err != nil {
		return nil, fmt.Errorf("%s=%s: %w", FolderVariable, folder, err)
	}
	registry.own = own
	for name, sources := range own {
		// A folder with templates alone adds to a platform, and makes none.
		if builtin[name] == nil && !slices.ContainsFunc(sources, func(from source) bool { return len(from.documents) > 0 }) {
			delete(own, name)
		}
	}
	_, err = registry.All()
	return registry, err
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
