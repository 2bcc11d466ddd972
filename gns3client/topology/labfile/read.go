package labfile

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/templates/textfile"
	"github.com/gns3kit/gns3kit/templates/values"
)

// Load reads a lab file from disk. The files that it names must lie in its folder or below,
// and ${VAR} and ${VAR:-default} come from the environment.
func Load(name string) (*File, error) { return load(name, os.LookupEnv) }

// LoadWithDefaults is Load that does not read the environment: every ${VAR} needs a default, and takes it.
func LoadWithDefaults(name string) (*File, error) {
	return load(name, func(string) (string, bool) { return "", false })
}

func load(name string, environment func(string) (string, bool)) (*File, error) {
	text, err := textfile.Read(name, MaxFileBytes)
	if err != nil {
		return nil, err
	}
	folder := filepath.Dir(name)
	d := decoder{Problems: Problems{Origin: name}, environment: environment, files: templates.Folder(folder)}
	d.open = func(named string) (string, error) { return readBelow(folder, named) }
	return d.parse(text)
}

// Parse reads a lab file given as text, with the text of the files that it names.
// It touches neither the disk nor the environment: ${VAR} stays as written.
func Parse(text string, files map[string]string) (*File, error) {
	d := decoder{files: templates.FilesOf(files)}
	if len(text) > MaxFileBytes {
		d.Add(0, "the text is larger than the limit of %s; split the lab", humanize.IBytes(MaxFileBytes))
		return nil, d.Err()
	}
	d.open = func(named string) (string, error) {
		for _, key := range []string{named, path.Clean(named), "./" + named} {
			if content, given := files[key]; given {
				return textfile.UnixLines(content), nil
			}
		}
		return "", fmt.Errorf("it is not in files; add it there or write the configuration inline%s", nearest.Hint(named, slices.Collect(maps.Keys(files))))
	}
	return d.parse(textfile.UnixLines(text))
}

func readBelow(folder, name string) (string, error) {
	name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", err
	}
	defer root.Close()
	// A Root follows no "..", absolute path or symbolic link that leaves it.
	info, err := root.Stat(name)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("there is no such file in %s%s", folder, nearest.Hint(filepath.ToSlash(name), siblings(root, name)))
	case err != nil:
		return "", fmt.Errorf("%w; it must lie in the lab file's folder or below", errors.Unwrap(err))
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	}
	return textfile.Read(filepath.Join(folder, name), templates.MaxSourceBytes)
}

func siblings(root *os.Root, name string) []string {
	const enough = 1000
	folder, err := root.Open(filepath.Dir(name))
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(enough) // they only feed a suggestion
	for i := range names {
		names[i] = filepath.ToSlash(filepath.Join(filepath.Dir(name), names[i]))
	}
	return names
}

// parse decodes the text, then checks its parts against each other.
func (d *decoder) parse(text string) (*File, error) {
	root, ok := d.root(text)
	if !ok {
		return nil, d.Err()
	}
	file := d.file(root)
	file.validate(&d.Problems)
	if err := d.Err(); err != nil {
		return nil, err
	}
	return file, nil
}

// root reads the text as YAML.
func (d *decoder) root(text string) (root entry, ok bool) {
	hidden, references := hideReferences(text)
	root, err := values.Dialect{Expand: func(text string, line int) string { return d.restoreReferences(text, line, references) }}.Read(hidden)
	switch located, hasLine := errors.AsType[*values.LineError](err); {
	case hasLine:
		d.Add(located.Line, "%s", located.Message)
	case err != nil:
		d.Add(0, "%v", err)
	case root.Value == nil:
		d.Add(0, "it is empty; a lab file has a name and a topology")
	case path.Ext(root.Text()) == ".yaml" || path.Ext(root.Text()) == ".yml":
		d.Add(0, "%.100q is a file's name; give the file's text", root.Text())
	}
	return root, len(d.List) == 0
}
