package gns3client

import (
	"context"
	"encoding/json"
)

// NotesFile holds what gns3kit notes about a project's nodes, for which GNS3 has no field. It lies in the project's folder,
// so it follows the project into copies and snapshots. Project variables would be simpler, but GNS3 rebuilds every
// Docker node when they change.
const NotesFile = "gns3kit-lab.json"

// Platforms returns the platform that NotesFile gives each node, by name. A file that is missing or cut short gives none.
func (s *NodeService) Platforms(ctx context.Context, projectID string) (map[string]string, error) {
	text, _, err := s.c.Projects.ReadFile(ctx, projectID, NotesFile)
	var notes struct {
		Nodes map[string]struct{ Platform string }
	}
	if err != nil || json.Unmarshal(text, &notes) != nil {
		return nil, err
	}
	platforms := map[string]string{}
	for name, node := range notes.Nodes {
		platforms[name] = node.Platform
	}
	return platforms, nil
}
