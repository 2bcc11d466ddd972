package gns3client

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"github.com/google/uuid"
)

// topologyEntry is the file that makes a zip archive a GNS3 project.
const topologyEntry = "project.gns3"

// ExportOptions tunes Export.
type ExportOptions struct {
	Images    bool // also pack the base images, which may be large and licensed
	Overwrite bool // replace a file that exists
}

// Export writes an open project whose nodes are stopped to a .gns3project file on this machine, with its disks,
// drawings and snapshots, and returns its size. The file appears only once it is whole.
func (s *ProjectService) Export(ctx context.Context, project, path string, options ExportOptions) (size int64, err error) {
	if info, err := os.Lstat(path); err == nil && (!options.Overwrite || !info.Mode().IsRegular()) {
		return 0, failf(ErrExists, "%s exists; choose another path, or allow overwriting if it is a file", path)
	}
	found, err := s.Get(ctx, project)
	if err != nil {
		return 0, err
	}
	if !found.Opened() {
		return 0, failf(ErrProjectClosed, "the project is closed; open it first")
	}
	if err := s.c.Nodes.requireStopped(ctx, found.ID, "an export"); err != nil {
		return 0, err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return 0, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	// Of the compressions, only zip opens on every release.
	query := url.Values{"compression": {"zip"}, "include_snapshots": {"yes"}, "include_images": {map[bool]string{true: "yes", false: "no"}[options.Images]}}
	response, err := s.c.do(ctx, request{method: http.MethodGet, path: route("projects", found.ID, "export"), query: query, stream: true})
	if err != nil {
		return 0, err
	}
	defer response.RawBody().Close()
	size, err = io.Copy(io.MultiWriter(partial, newByteProgress(ctx, 0)), response.RawBody())
	// GNS3 3 has answered 200 by the time that it finds a VirtualBox or VMware node, or a missing image.
	if err = cmp.Or(err, checkArchive(partial, size), partial.Sync(), partial.Close()); err != nil {
		return 0, fmt.Errorf("the export broke off, and %s was not written (%w); GNS3 cannot export VirtualBox and VMware nodes, and its log says more", path, err)
	}
	return size, os.Rename(partial.Name(), path)
}

func checkArchive(file io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		if entry.Name == topologyEntry {
			return nil
		}
	}
	return errors.New("it holds no " + topologyEntry)
}

// Import makes a new, open project of a .gns3project file on this machine. An empty name is the one in the file,
// which GNS3 numbers if it is taken. GNS3 deals the nodes out among its computes.
func (s *ProjectService) Import(ctx context.Context, path, name string) (Project, error) {
	file, err := openLocal(path)
	if err != nil {
		return Project{}, err
	}
	defer file.Close()
	if err := checkArchive(file, file.size); err != nil {
		return Project{}, fmt.Errorf("%s is not a whole .gns3project archive: %w", path, err)
	}
	query := url.Values{}
	if name != "" {
		projects, err := s.List(ctx)
		if err := cmp.Or(err, checkFreeName(projects, name)); err != nil {
			return Project{}, err
		}
		query.Set("name", name)
	}
	imported, err := call[Project](ctx, s.c, request{method: http.MethodPost, path: route("projects", uuid.NewString(), "import"), query: query, body: file})
	if err != nil {
		return Project{}, err
	}
	opened, err := s.Open(ctx, imported.ID)
	if err == nil {
		opened, err = s.Update(ctx, imported.ID, ProjectUpdate{AutoClose: new(false)})
	}
	if err != nil {
		return imported, fmt.Errorf("project %q was imported, but does not open; if it lacks an image, upload that and open it: %w", imported.Name, err)
	}
	return opened, nil
}
