package tools

import (
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/gns3client"
)

func projectTools() []*tool {
	return []*tool{
		declare("project_list", reads, "List projects. In every tool, an *_id also takes a name.", projectList).titled("List projects"),
		declare("project_get", reads, "Get a project's settings.", projectGet).titled("Get project"),
		declare("project_create", adds, "Create an empty, open project.", projectCreate).titled("Create project").idempotent(),
		declare("project_delete", destroys, "Delete a project and all in it.", projectDelete).titled("Delete project").idempotent(),
		declare("project_open", adds, "Open a project.", projectOpen).titled("Open project").idempotent(),
		declare("project_close", destroys, "Stop a project's nodes and close it.", projectClose).titled("Close project").idempotent(),
		declare("project_stats", reads, "Count a project's nodes, links, drawings and snapshots.", projectStats).titled("Count project items"),
		declare("project_update", destroys, "Change a project's name or settings.", projectUpdate).titled("Update project").idempotent(),
		declare("project_duplicate", adds, "Copy a stopped project. The copy is closed.", projectDuplicate).
			titled("Copy project").idempotent(),
		declare("project_readme_get", reads, "Read a project's README.", projectReadmeGet).titled("Read README"),
		declare("project_readme_update", destroys, "Replace a project's README.", projectReadmeUpdate).titled("Replace README").idempotent(),
		declare("project_lock", adds, "Lock the present nodes and drawings against deletion.", projectLock(true, "locked")).
			titled("Lock project").idempotent(),
		declare("project_unlock", destroys, "Unlock all nodes and drawings.", projectLock(false, "unlocked")).titled("Unlock project").idempotent(),
		declare("project_locked", reads, "Tell whether all nodes and drawings are locked.", projectLocked).titled("Check lock"),
		declare("project_load", adds, "Open a .gns3 file that is on the GNS3 server's disk.", projectLoad).titled("Load project").idempotent(),
		declare("project_export", destroys, "Save a stopped project, with disks and snapshots, as a local .gns3project file.", projectExport).
			titled("Export project").idempotent(),
		declare("project_import", adds, "Make a project from a local .gns3project file.", projectImport).titled("Import project"),
	}
}

func projectList(ctx context.Context, c *call, in fieldsInput) (listing, error) {
	return trimmedList("projects", in, []string{"project_id", "name", "status"}, func() ([]gns3client.Project, error) {
		return c.gns3.Projects.List(ctx)
	})
}

func projectGet(ctx context.Context, c *call, in projectRef) (gns3client.Project, error) {
	return c.gns3.Projects.Get(ctx, in.Project)
}

type projectCreateInput struct {
	Name string `json:"name"`
}

func projectCreate(ctx context.Context, c *call, in projectCreateInput) (gns3client.Project, error) {
	return c.gns3.Projects.Create(ctx, in.Name)
}

// onProject runs an action on a project's id, which its receipt then holds.
func onProject(ctx context.Context, c *call, in projectRef, message string, action func(ctx context.Context, id string) error) (receipt, error) {
	id, err := c.gns3.Projects.ID(ctx, in.Project)
	if err != nil {
		return receipt{}, err
	}
	return receipt{Message: message, ProjectID: id}, action(ctx, id)
}

func projectDelete(ctx context.Context, c *call, in projectRef) (receipt, error) {
	return onProject(ctx, c, in, "project deleted", c.gns3.Projects.Delete)
}

func projectOpen(ctx context.Context, c *call, in projectRef) (gns3client.Project, error) {
	return c.gns3.Projects.Open(ctx, in.Project)
}

func projectClose(ctx context.Context, c *call, in projectRef) (receipt, error) {
	return onProject(ctx, c, in, "project closed", c.gns3.Projects.Close)
}

func projectStats(ctx context.Context, c *call, in projectRef) (gns3client.ProjectStats, error) {
	return c.gns3.Projects.Stats(ctx, in.Project)
}

type projectUpdateInput struct {
	projectRef
	gns3client.ProjectUpdate
}

func projectUpdate(ctx context.Context, c *call, in projectUpdateInput) (gns3client.Project, error) {
	return c.gns3.Projects.Update(ctx, in.Project, in.ProjectUpdate)
}

type projectDuplicateInput struct {
	projectRef
	Name              string `json:"name"`
	ResetMACAddresses bool   `json:"reset_mac_addresses,omitempty"`
}

func projectDuplicate(ctx context.Context, c *call, in projectDuplicateInput) (gns3client.Project, error) {
	return c.gns3.Projects.Duplicate(ctx, in.Project, in.Name, in.ResetMACAddresses)
}

// readmeFile is the name that GNS3's clients look for, although it holds Markdown.
const readmeFile = "README.txt"

type readmeOutput struct {
	ProjectID string  `json:"project_id"`
	File      string  `json:"file"`
	Content   *string `json:"content"`
	Message   string  `json:"message,omitempty"`
}

func projectReadmeGet(ctx context.Context, c *call, in projectRef) (readmeOutput, error) {
	id, err := c.gns3.Projects.ID(ctx, in.Project)
	if err != nil {
		return readmeOutput{}, err
	}
	content, found, err := c.gns3.Projects.ReadFile(ctx, id, readmeFile)
	if !found {
		return readmeOutput{ProjectID: id, File: readmeFile, Message: "the project has no README"}, err
	}
	return readmeOutput{ProjectID: id, File: readmeFile, Content: new(string(content))}, nil
}

type readmeInput struct {
	projectRef
	Content string `json:"content" alias:"content_markdown" help:"Markdown"`
}

func projectReadmeUpdate(ctx context.Context, c *call, in readmeInput) (receipt, error) {
	return onProject(ctx, c, in.projectRef, "README replaced", func(ctx context.Context, id string) error {
		return c.gns3.Projects.WriteFile(ctx, id, readmeFile, []byte(in.Content))
	})
}

func projectLock(locked bool, done string) func(context.Context, *call, projectRef) (receipt, error) {
	return func(ctx context.Context, c *call, in projectRef) (receipt, error) {
		id, err := c.gns3.Projects.ID(ctx, in.Project)
		if err != nil {
			return receipt{}, err
		}
		count, err := c.gns3.Projects.SetLocked(ctx, id, locked)
		return receipt{Message: fmt.Sprintf("%d nodes and drawings %s", count, done), ProjectID: id}, err
	}
}

type lockedOutput struct {
	ProjectID string `json:"project_id"`
	Locked    bool   `json:"locked"`
}

func projectLocked(ctx context.Context, c *call, in projectRef) (out lockedOutput, err error) {
	if out.ProjectID, err = c.gns3.Projects.ID(ctx, in.Project); err == nil {
		out.Locked, err = c.gns3.Projects.Locked(ctx, out.ProjectID)
	}
	return out, err
}

type projectLoadInput struct {
	Path string `json:"path"`
}

func projectLoad(ctx context.Context, c *call, in projectLoadInput) (gns3client.Project, error) {
	return c.gns3.Projects.Load(ctx, in.Path)
}
