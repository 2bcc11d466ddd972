package gns3client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// ProjectService works on projects.
type ProjectService struct{ c *Client }

// Project is a lab: nodes, links and drawings.
type Project struct {
	ID                  string     `json:"project_id"`
	Name                string     `json:"name"`
	Status              string     `json:"status"` // "opened" or "closed"
	Path                string     `json:"path"`
	Filename            string     `json:"filename"`
	AutoClose           bool       `json:"auto_close"`
	AutoOpen            bool       `json:"auto_open"`
	AutoStart           bool       `json:"auto_start"`
	SceneWidth          int        `json:"scene_width"`
	SceneHeight         int        `json:"scene_height"`
	Zoom                int        `json:"zoom"`
	ShowLayers          bool       `json:"show_layers"`
	SnapToGrid          bool       `json:"snap_to_grid"`
	ShowGrid            bool       `json:"show_grid"`
	GridSize            int        `json:"grid_size"`
	DrawingGridSize     int        `json:"drawing_grid_size"`
	ShowInterfaceLabels bool       `json:"show_interface_labels"`
	Supplier            *Supplier  `json:"supplier,omitempty"`
	Variables           []Variable `json:"variables,omitempty"`
	CreatedBy           string     `json:"created_by,omitempty"`
}

func (p Project) identity() (id, name string) { return p.ID, p.Name }

// Opened reports whether the project's nodes can be worked on.
func (p Project) Opened() bool { return p.Status == "opened" }

// Supplier credits the maker of a project.
type Supplier struct {
	Logo string `json:"logo"`
	URL  string `json:"url,omitempty"`
}

// Variable is a project variable, which Docker nodes get in their environment.
type Variable struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
}

// ProjectUpdate changes the fields that are set.
type ProjectUpdate struct {
	Name                *string    `json:"name,omitempty"`
	AutoClose           *bool      `json:"auto_close,omitempty"`
	AutoOpen            *bool      `json:"auto_open,omitempty"`
	AutoStart           *bool      `json:"auto_start,omitempty"`
	SceneWidth          *int       `json:"scene_width,omitempty"`
	SceneHeight         *int       `json:"scene_height,omitempty"`
	Zoom                *int       `json:"zoom,omitempty"`
	ShowLayers          *bool      `json:"show_layers,omitempty"`
	SnapToGrid          *bool      `json:"snap_to_grid,omitempty"`
	ShowGrid            *bool      `json:"show_grid,omitempty"`
	GridSize            *int       `json:"grid_size,omitempty"`
	DrawingGridSize     *int       `json:"drawing_grid_size,omitempty"`
	ShowInterfaceLabels *bool      `json:"show_interface_labels,omitempty"`
	Supplier            *Supplier  `json:"supplier,omitempty"`
	Variables           []Variable `json:"variables,omitzero"`
}

// List returns every project that the user may see.
func (s *ProjectService) List(ctx context.Context) ([]Project, error) {
	return get[[]Project](ctx, s.c, "/projects")
}

// Get returns one project.
func (s *ProjectService) Get(ctx context.Context, project string) (Project, error) {
	if isID(project) {
		return get[Project](ctx, s.c, route("projects", strings.ToLower(project)))
	}
	projects, err := s.List(ctx)
	if err != nil {
		return Project{}, err
	}
	return find(projects, project, "project", onServer)
}

// ID returns a project's id, without a request if that is what it was given.
func (s *ProjectService) ID(ctx context.Context, project string) (string, error) {
	if isID(project) {
		return strings.ToLower(project), nil
	}
	found, err := s.Get(ctx, project)
	return found.ID, err
}

// path returns the route of a project, or of something in it.
func (s *ProjectService) path(ctx context.Context, project string, inside ...string) (string, error) {
	id, err := s.ID(ctx, project)
	return route("projects", id) + route(inside...), err
}

// Create makes an open project that stays open when the last GUI leaves it.
func (s *ProjectService) Create(ctx context.Context, name string) (Project, error) {
	return s.CreateWithID(ctx, "", name)
}

// CreateWithID is Create with a UUID of the caller's choice.
func (s *ProjectService) CreateWithID(ctx context.Context, id, name string) (Project, error) {
	if err := checkFileName("project", name); err != nil {
		return Project{}, err
	}
	created, err := post[Project](ctx, s.c, "/projects", struct {
		ID        string `json:"project_id,omitempty"`
		Name      string `json:"name"`
		AutoClose bool   `json:"auto_close"`
	}{ID: id, Name: name})
	if hasStatus(err, http.StatusConflict) && strings.Contains(err.Error(), "already exists") {
		return created, failf(ErrExists, "project %q already exists; use it, or choose another name", name)
	}
	return created, err
}

// maxNameBytes is the longest name of a project, node, snapshot or file: GNS3 makes file names of them.
const maxNameBytes = 200

// checkFileName refuses a name that the server would turn into a path, or that could not be told from an id.
func checkFileName(kind, name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return fmt.Errorf("the %s needs a name", kind)
	case len(name) > maxNameBytes:
		return fmt.Errorf("the %s name has %d bytes, and the limit is %d", kind, len(name), maxNameBytes)
	case name == "." || name == ".." || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '/' || r == '\\' }):
		return fmt.Errorf("%s name %q cannot be a file name, which GNS3 makes of it; leave out slashes and control characters", kind, name)
	case isID(name):
		return fmt.Errorf("%s name %q would be taken for an id; choose another", kind, name)
	}
	return nil
}

// checkFreeName does what the server leaves out on a rename or a copy.
func checkFreeName(projects []Project, name string) error {
	if _, err := find(projects, name, "project", onServer); !errors.Is(err, ErrNotFound) {
		return failf(ErrExists, "project %q already exists; choose another name", name)
	}
	return checkFileName("project", name)
}

// Update changes a project's settings.
func (s *ProjectService) Update(ctx context.Context, project string, update ProjectUpdate) (Project, error) {
	if update.Name != nil {
		projects, err := s.List(ctx)
		if err != nil {
			return Project{}, err
		}
		current, err := find(projects, project, "project", onServer)
		if err == nil && current.Name != *update.Name {
			err = checkFreeName(projects, *update.Name)
		}
		if err != nil {
			return Project{}, err
		}
		project = current.ID
	}
	path, err := s.path(ctx, project)
	if err != nil {
		return Project{}, err
	}
	return put[Project](ctx, s.c, path, update)
}

// Delete removes a project with its files and snapshots.
func (s *ProjectService) Delete(ctx context.Context, project string) error {
	id, err := s.ID(ctx, project)
	if err != nil {
		return err
	}
	s.c.Nodes.stopProjectAhead(ctx, id)
	return s.c.remove(ctx, route("projects", id))
}

// Open opens a project, if it is closed.
func (s *ProjectService) Open(ctx context.Context, project string) (Project, error) {
	path, err := s.path(ctx, project, "open")
	if err != nil {
		return Project{}, err
	}
	return post[Project](ctx, s.c, path, nil)
}

// Close stops a project's nodes and closes it.
func (s *ProjectService) Close(ctx context.Context, project string) error {
	id, err := s.ID(ctx, project)
	if err != nil {
		return err
	}
	s.c.Nodes.stopProjectAhead(ctx, id)
	return s.c.act(ctx, route("projects", id, "close"), nil)
}

// Load opens the .gns3 file at a path on the controller's machine.
func (s *ProjectService) Load(ctx context.Context, path string) (Project, error) {
	loaded, err := post[Project](ctx, s.c, "/projects/load", map[string]string{"path": path})
	if hasStatus(err, http.StatusForbidden) {
		if old := s.c.need(ctx, remoteLoad, "loading a project on a server that was started without --local"); old != nil {
			return loaded, old
		}
	}
	return loaded, err
}

// Duplicate copies a project under a free name. The copy has new ids.
func (s *ProjectService) Duplicate(ctx context.Context, project, name string, resetMACAddresses bool) (Project, error) {
	projects, err := s.List(ctx)
	if err != nil {
		return Project{}, err
	}
	source, err := find(projects, project, "project", onServer)
	if err != nil {
		return Project{}, err
	}
	if err := checkFreeName(projects, name); err != nil {
		return Project{}, err
	}
	restoreName, err := s.useFileName(ctx, source)
	if err != nil {
		return Project{}, err
	}
	duplicate, err := post[Project](ctx, s.c, route("projects", source.ID, "duplicate"), struct {
		Name              string `json:"name"`
		ResetMACAddresses bool   `json:"reset_mac_addresses"`
	}{name, resetMACAddresses})
	if err := errors.Join(err, restoreName()); err != nil || duplicate.Name == name {
		return duplicate, err
	}
	return s.rename(ctx, duplicate, name) // the source held the name for a moment
}

// useFileName gives a renamed project its first name back for a moment, because GNS3 before 3.1 looks
// for the topology under the current name when it copies one.
func (s *ProjectService) useFileName(ctx context.Context, project Project) (restore func() error, err error) {
	server, err := s.c.server.get(ctx, s.c.detect)
	first := strings.TrimSuffix(project.Filename, ".gns3")
	if err != nil || first == project.Name || server.has(renamedDuplicate) {
		return func() error { return nil }, err
	}
	ctx = context.WithoutCancel(ctx)
	_, err = s.rename(ctx, project, first)
	return func() error {
		_, err := s.rename(ctx, project, project.Name)
		return err
	}, err
}

func (s *ProjectService) rename(ctx context.Context, project Project, name string) (Project, error) {
	renamed, err := put[Project](ctx, s.c, route("projects", project.ID), ProjectUpdate{Name: &name})
	if err != nil {
		return project, fmt.Errorf("naming project %s %q: %w", project.ID, name, err)
	}
	return renamed, nil
}
