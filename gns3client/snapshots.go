package gns3client

import (
	"context"
	"fmt"
)

// SnapshotService saves and restores whole projects.
type SnapshotService struct{ c *Client }

// Snapshot is a saved state of a project. GNS3 3.0 changes its id whenever the project is opened
// or closed, so keep the name.
type Snapshot struct {
	ID        string `json:"snapshot_id"`
	Name      string `json:"name"`
	ProjectID string `json:"project_id"`
	CreatedAt int64  `json:"created_at"` // Unix time
	Filename  string `json:"filename,omitempty"`
}

func (s Snapshot) identity() (id, name string) { return s.ID, s.Name }

// List returns a project's snapshots.
func (s *SnapshotService) List(ctx context.Context, project string) ([]Snapshot, error) {
	path, err := s.c.Projects.path(ctx, project, "snapshots")
	if err != nil {
		return nil, err
	}
	return get[[]Snapshot](ctx, s.c, path)
}

// Get returns one snapshot.
func (s *SnapshotService) Get(ctx context.Context, project, snapshot string) (Snapshot, error) {
	snapshots, err := s.List(ctx, project)
	if err != nil {
		return Snapshot{}, err
	}
	return find(snapshots, snapshot, "snapshot", inProject(project))
}

// Create saves a project whose nodes are all stopped.
func (s *SnapshotService) Create(ctx context.Context, project, name string) (Snapshot, error) {
	if err := checkFileName("snapshot", name); err != nil {
		return Snapshot{}, err
	}
	projectID, err := s.c.Projects.ID(ctx, project)
	if err != nil {
		return Snapshot{}, err
	}
	if err := s.c.Nodes.requireStopped(ctx, projectID, "a snapshot"); err != nil {
		return Snapshot{}, err
	}
	return post[Snapshot](ctx, s.c, route("projects", projectID, "snapshots"), map[string]string{"name": name})
}

// Delete removes a snapshot and returns what it was.
func (s *SnapshotService) Delete(ctx context.Context, project, snapshot string) (Snapshot, error) {
	found, err := s.Get(ctx, project, snapshot)
	if err != nil {
		return found, err
	}
	return found, s.c.remove(ctx, route("projects", found.ProjectID, "snapshots", found.ID))
}

// Restored is a project after a restore.
type Restored struct {
	Project Project
	// NewIDs is set if nodes of the same name now have other ids, as links and drawings then do.
	NewIDs bool
	// Moved holds the nodes that are now on another compute than before: GNS3 deals them out anew.
	Moved []Node
}

// Restore stops the project's nodes and replaces its topology, node files and captures with the snapshot's.
func (s *SnapshotService) Restore(ctx context.Context, project, snapshot string) (restored Restored, err error) {
	found, err := s.Get(ctx, project, snapshot)
	if err != nil {
		return restored, err
	}
	before, err := s.c.Nodes.List(ctx, found.ProjectID)
	if err != nil {
		return restored, err
	}
	s.c.Nodes.stopAhead(ctx, before)
	if restored.Project, err = post[Project](ctx, s.c, route("projects", found.ProjectID, "snapshots", found.ID, "restore"), nil); err != nil {
		return restored, err
	}
	after, err := s.c.Nodes.List(ctx, found.ProjectID)
	if err != nil {
		return restored, fmt.Errorf("the snapshot was restored, but its nodes cannot be listed: %w", err)
	}
	old := make(map[string]Node, len(before))
	for _, node := range before {
		old[node.Name] = node
	}
	for _, node := range after {
		if was, ok := old[node.Name]; ok {
			restored.NewIDs = restored.NewIDs || was.ID != node.ID
			if was.ComputeID != node.ComputeID {
				restored.Moved = append(restored.Moved, node)
			}
		}
	}
	return restored, nil
}
