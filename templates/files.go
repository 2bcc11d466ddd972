package templates

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gns3kit/gns3kit/templates/textfile"
)

// maxFileBytes is above MaxSourceBytes because a file without tags is only sent, not rendered.
const maxFileBytes = 16 << 20

// ReadFile reads a template, which may include the files in its folder and below.
func ReadFile(name string) (Template, error) {
	text, err := textfile.Read(name, maxFileBytes)
	if err != nil {
		return Template{}, err
	}
	return Template{Name: name, Text: text, Files: Folder(filepath.Dir(name))}, nil
}

// Files is what include, import, from and extends may read. The zero Files holds nothing.
type Files struct {
	folder string
	texts  *map[string]string // a pointer keeps Files comparable
}

// Folder returns the files in a folder and below it. No name or symbolic link leads out of it.
func Folder(name string) Files {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	return Files{folder: name}
}

// FilesOf returns files that are given as texts, under names such as "parts/ntp.j2".
func FilesOf(texts map[string]string) Files {
	if len(texts) == 0 {
		return Files{}
	}
	cleaned := make(map[string]string, len(texts))
	for name, text := range texts {
		cleaned[path.Clean(name)] = text
	}
	return Files{folder: ".", texts: &cleaned}
}

// Sub returns the files in one of f's folders.
func (f Files) Sub(folder string) Files {
	if f.folder != "" {
		f.folder = filepath.Join(f.folder, folder)
	}
	return f
}

// read returns a file's text. The error is fs.ErrNotExist only where the file could have been and is not.
func (f Files) read(name string) (string, error) {
	if f.folder == "" {
		return "", errors.New("a template given as text cannot read files; give it as a file, or over MCP pass the others in files")
	}
	// As in Jinja2, a name that starts with / starts at the folder.
	name = path.Clean(strings.TrimLeft(name, "/"))
	if !fs.ValidPath(name) {
		return "", errors.New("it is outside the template's folder")
	}
	text, err := f.readInside(name)
	// Ansible also finds a name from the playbook's folder, as in "templates/ntp.j2".
	for i, character := range name {
		if character == '/' && errors.Is(err, fs.ErrNotExist) && strings.HasSuffix("/"+filepath.ToSlash(f.folder), "/"+name[:i]) {
			text, err = f.readInside(name[i+1:])
		}
	}
	if err != nil {
		return "", err
	}
	return text, checkSize(text)
}

func (f Files) readInside(name string) (string, error) {
	if f.texts != nil {
		text, found := (*f.texts)[path.Join(filepath.ToSlash(f.folder), name)]
		if !found {
			return "", fmt.Errorf("%w in files", fs.ErrNotExist)
		}
		return textfile.UnixLines(strings.TrimPrefix(text, "\ufeff")), nil
	}
	root, err := os.OpenRoot(f.folder)
	if err != nil {
		return "", err
	}
	defer root.Close()
	switch info, err := root.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%w in the template's folder, %s", fs.ErrNotExist, f.folder)
	case err != nil:
		return "", fmt.Errorf("only files inside the template's folder can be read: %w", err)
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	}
	return textfile.ReadFS(root.FS(), name, MaxSourceBytes)
}
