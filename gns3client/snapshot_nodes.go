package gns3client

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"time"
)

// nodes reads the nodes that a snapshot would bring back. GNS3 serves only the whole archive, which passes through
// a temporary file.
func (s *SnapshotService) nodes(ctx context.Context, snapshot Snapshot) ([]Node, error) {
	name := cmp.Or(snapshot.Filename, snapshot.Name+time.Unix(snapshot.CreatedAt, 0).UTC().Format("_020106_150405")+".gns3project")
	path, err := s.c.Projects.fileRoute(ctx, snapshot.ProjectID, "snapshots/"+name)
	if err != nil {
		return nil, err
	}
	body, err := s.c.download(ctx, path)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	file, err := os.CreateTemp("", "gns3kit-snapshot-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	size, err := io.Copy(file, body)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	entry, err := archive.Open(topologyEntry)
	if err != nil {
		return nil, err
	}
	defer entry.Close()
	var project struct{ Topology struct{ Nodes []Node } }
	err = json.NewDecoder(io.LimitReader(entry, maxReplyBytes)).Decode(&project)
	return project.Topology.Nodes, err
}
