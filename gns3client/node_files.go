package gns3client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// NodeFile is an entry in a node's folder. GNS3 before 3.1 reports a checksum in place of size and dates.
type NodeFile struct {
	Path       string `json:"path"` // from the node's folder
	FileType   string `json:"file_type,omitempty"`
	Size       *int64 `json:"size,omitempty"`
	CreatedAt  string `json:"created_at,omitempty"`
	ModifiedAt string `json:"modified_at,omitempty"`
	MD5Sum     string `json:"md5sum,omitempty"`
}

// Files lists a node's folder, or a folder in it.
func (s *NodeService) Files(ctx context.Context, project, node, folder string, recursive bool) ([]NodeFile, error) {
	if folder = strings.Trim(strings.TrimPrefix(folder, "./"), "/"); folder == "." {
		folder = ""
	}
	if _, err := filePath(folder); err != nil && folder != "" {
		return nil, err
	}
	found, err := s.Get(ctx, project, node)
	if err := cmp.Or(err, found.checkOpen()); err != nil {
		return nil, err
	}
	hasRoute, err := s.c.has(ctx, nodeFileRoutes)
	if err != nil {
		return nil, err
	}
	if hasRoute {
		query := url.Values{"path": {folder}, "recursive": {strconv.FormatBool(recursive)}}
		return call[[]NodeFile](ctx, s.c, request{method: http.MethodGet, path: found.path("files"), query: query})
	}
	all, err := call[[]NodeFile](ctx, s.c, request{
		method:  http.MethodGet,
		path:    route("computes", found.ComputeID, "projects", found.ProjectID, "files"),
		timeout: hashingTimeout,
	})
	return filesUnder(all, "project-files/"+found.Type+"/"+found.ID+"/", folder, recursive), err
}

// filesUnder picks a node's files out of those of its whole project.
func filesUnder(all []NodeFile, nodeFolder, folder string, recursive bool) []NodeFile {
	if folder != "" {
		folder += "/"
	}
	files := []NodeFile{}
	for _, file := range all {
		rest, inside := strings.CutPrefix(strings.ReplaceAll(file.Path, `\`, "/"), nodeFolder+folder)
		if !inside {
			continue
		}
		file.Path = folder + rest
		if child, _, deeper := strings.Cut(rest, "/"); deeper && !recursive {
			file = NodeFile{Path: folder + child, FileType: "directory"}
		}
		files = append(files, file)
	}
	slices.SortFunc(files, func(a, b NodeFile) int { return cmp.Compare(a.Path, b.Path) })
	return slices.Compact(files)
}

func (s *NodeService) fileRoute(ctx context.Context, project, node, path string) (Node, string, error) {
	escaped, err := filePath(path)
	if err != nil {
		return Node{}, "", err
	}
	found, err := s.Get(ctx, project, node)
	return found, found.path("files") + escaped, err
}

func missingFile(err error, node Node, path string) error {
	if hasStatus(err, http.StatusNotFound) {
		return failf(ErrNotFound, "node %q has no file %q; list its files to see what is there", node.Name, path)
	}
	return err
}

// ReadFile returns a file of a node's folder, up to 64 MiB.
func (s *NodeService) ReadFile(ctx context.Context, project, node, path string) ([]byte, error) {
	found, file, err := s.fileRoute(ctx, project, node, path)
	if err != nil {
		return nil, err
	}
	content, err := s.c.readFile(ctx, file)
	return content, missingFile(err, found, path)
}

// WriteFile creates or replaces a file in a node's folder, with any folders above it, and returns the node.
func (s *NodeService) WriteFile(ctx context.Context, project, node, path string, content []byte) (Node, error) {
	found, file, err := s.fileRoute(ctx, project, node, path)
	if err != nil {
		return found, err
	}
	if err := s.c.act(ctx, file, content); err != nil {
		return found, err
	}
	if reportsErrors, err := s.c.has(ctx, nodeFileRoutes); err != nil || reportsErrors {
		return found, err
	}
	stored, err := s.c.readFile(ctx, file)
	if err != nil || !bytes.Equal(stored, content) {
		return found, fmt.Errorf("GNS3 took %q for node %q, but it does not read back (%w); check that the path is not a folder and the disk not full",
			path, found.Name, cmp.Or(err, errDifferentContent))
	}
	return found, nil
}

var errDifferentContent = errors.New("the content differs")

// DeleteFile removes a file from a node's folder and returns the node.
func (s *NodeService) DeleteFile(ctx context.Context, project, node, path string) (Node, error) {
	if err := s.c.need(ctx, nodeFileRoutes, "deleting a node's file"); err != nil {
		return Node{}, fmt.Errorf("%w; here a file can only be emptied, by writing nothing to it", err)
	}
	found, file, err := s.fileRoute(ctx, project, node, path)
	if err != nil {
		return found, err
	}
	return found, missingFile(s.c.remove(ctx, file), found, path)
}

// StartupConfig returns the file that an IOU or Dynamips node boots from. It is empty if there is none.
func (s *NodeService) StartupConfig(ctx context.Context, node Node) (string, error) {
	path := node.path("files", "startup-config.cfg")
	switch node.Type {
	case "iou":
	case "dynamips":
		path = node.path("files", "configs", fmt.Sprintf("i%v_startup-config.cfg", node.Properties["dynamips_id"]))
	default:
		return "", nil
	}
	content, err := s.c.readFile(ctx, path)
	if hasStatus(err, http.StatusNotFound) {
		return "", nil
	}
	return string(content), err
}
