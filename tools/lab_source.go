package tools

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/templates/textfile"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

// labText is a lab file as a client passes it: as text, or as a path where it shares this machine.
type labText struct {
	Lab   string            `json:"lab,omitempty" alias:"lab_file,file,content,text,yaml"`
	Files map[string]string `json:"files,omitempty"`
	Path  string            `json:"path,omitempty"`
}

func (t labText) isGiven() bool { return t.Lab != "" || t.Path != "" }

func (t labText) check() error {
	if (t.Lab == "") == (t.Path == "") || t.Path != "" && t.Files != nil {
		return fmt.Errorf("%w: give either lab, the file's text, with any files, or its path", arguments.ErrInvalid)
	}
	return nil
}

// read never looks at the environment, which a file that a model wrote could otherwise print.
func (t labText) read(ctx context.Context, c *call) (*labfile.File, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	if t.Path == "" {
		file, err := labfile.Parse(t.Lab, t.Files)
		return file, labError(err)
	}
	name, err := c.workspaceFile(ctx, t.Path)
	if err != nil {
		return nil, err
	}
	file, err := labfile.LoadWithDefaults(name)
	return file, labError(err)
}

func (t labText) text(ctx context.Context, c *call) (string, error) {
	if err := t.check(); err != nil || t.Path == "" {
		return t.Lab, err
	}
	name, err := c.workspaceFile(ctx, t.Path)
	if err != nil {
		return "", err
	}
	return textfile.Read(name, labfile.MaxFileBytes)
}

// workspaceFile finds a file inside the client's roots or the working directory. A relative name is tried in each.
func (c *call) workspaceFile(ctx context.Context, name string) (string, error) {
	if err := c.requireHost("path"); err != nil {
		return "", err
	}
	var folders []string
	if c.roots != nil {
		folders = c.roots(ctx)
	}
	// Desktop clients start their servers in the root of the file system, which is nobody's workspace.
	if folder, err := os.Getwd(); err == nil && filepath.Dir(folder) != folder && !slices.Contains(folders, folder) {
		folders = append(folders, folder)
	}
	for _, folder := range folders {
		candidate := name
		if !filepath.IsAbs(name) {
			candidate = filepath.Join(folder, name)
		}
		if target, err := filepath.EvalSymlinks(candidate); err == nil && slices.ContainsFunc(folders, func(f string) bool { return holds(f, target) }) {
			return target, nil
		}
	}
	return "", fmt.Errorf("%w: there is no file %q inside the client's roots or the working directory (%s); pass its text as lab",
		arguments.ErrInvalid, name, strings.Join(folders, ", "))
}

func holds(folder, file string) bool {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return false
	}
	inside, err := filepath.Rel(folder, file)
	return err == nil && filepath.IsLocal(inside)
}

// clientRoots returns the folders that an MCP client says it works in. One that has none, or does not answer, gives none.
//
//nolint:staticcheck // roots are deprecated, and what today's clients offer
func clientRoots(session *mcp.ServerSession) func(context.Context) []string {
	return func(ctx context.Context) (folders []string) {
		if params := session.InitializeParams(); params == nil || params.Capabilities == nil || params.Capabilities.RootsV2 == nil {
			return nil
		}
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		listed, err := session.ListRoots(ctx, nil)
		if err != nil {
			return nil
		}
		for _, root := range listed.Roots {
			if address, err := url.Parse(root.URI); err == nil && address.Scheme == "file" && (address.Host == "" || address.Host == "localhost") {
				if runtime.GOOS == "windows" {
					address.Path = strings.TrimPrefix(address.Path, "/")
				}
				folders = append(folders, filepath.FromSlash(address.Path))
			}
		}
		return folders
	}
}
