package tools

import (
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/gns3client"
)

func snapshotTools() []*tool {
	return []*tool{
		declare("snapshot_list", reads, "List a project's snapshots.", snapshotList).titled("List snapshots"),
		declare("snapshot_create", adds, "Save a project's topology and node files. Stop all nodes first.", snapshotCreate).
			titled("Take snapshot").idempotent(),
		declare("snapshot_delete", destroys, "Delete a snapshot.", snapshotDelete).titled("Delete snapshot").idempotent(),
		declare("snapshot_restore", destroys, "Stop all nodes and replace the topology, node files and captures with a snapshot's.", snapshotRestore).
			titled("Restore snapshot"),
	}
}

func snapshotList(ctx context.Context, c *call, in projectRef) (listing, error) {
	snapshots, err := c.gns3.Snapshots.List(ctx, in.Project)
	return listOf("snapshots", snapshots, err)
}

type snapshotCreateInput struct {
	projectRef
	Name string `json:"name"`
}

type createdSnapshot struct {
	Message  string              `json:"message"`
	Snapshot gns3client.Snapshot `json:"snapshot"`
}

func snapshotCreate(ctx context.Context, c *call, in snapshotCreateInput) (createdSnapshot, error) {
	snapshot, err := c.gns3.Snapshots.Create(ctx, in.Project, in.Name)
	return createdSnapshot{"snapshot created", snapshot}, err
}

type snapshotRef struct {
	projectRef
	Snapshot string `json:"snapshot_id"`
}

func snapshotDelete(ctx context.Context, c *call, in snapshotRef) (receipt, error) {
	snapshot, err := c.gns3.Snapshots.Delete(ctx, in.Project, in.Snapshot)
	return receipt{Message: "deleted snapshot " + snapshot.Name, SnapshotID: snapshot.ID}, err
}

type restoredSnapshot struct {
	Message  string             `json:"message"`
	Project  gns3client.Project `json:"project"`
	Warnings []string           `json:"warnings,omitempty"`
}

func snapshotRestore(ctx context.Context, c *call, in snapshotRef) (restoredSnapshot, error) {
	restored, err := c.gns3.Snapshots.Restore(ctx, in.Project, in.Snapshot)
	out := restoredSnapshot{Message: "snapshot restored", Project: restored.Project}
	if restored.NewIDs {
		out.Warnings = append(out.Warnings, "nodes, links and drawings have new ids; use names, or list them again")
	}
	for _, node := range restored.Moved {
		out.Warnings = append(out.Warnings, fmt.Sprintf("GNS3 moved node %s to compute %s", node.Name, node.ComputeID))
	}
	return out, err
}
