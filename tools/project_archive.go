package tools

import (
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/gns3client"
)

type projectExportInput struct {
	Project   string `json:"project_id" alias:"name"`
	Path      string `json:"path"`
	Images    bool   `json:"include_images,omitempty"`
	Overwrite bool   `json:"overwrite,omitempty"`
}

type exportedProject struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

func projectExport(ctx context.Context, c *call, in projectExportInput) (exportedProject, error) {
	if err := c.requireHost("path"); err != nil {
		return exportedProject{}, err
	}
	size, err := c.gns3.Projects.Export(ctx, in.Project, in.Path, gns3client.ExportOptions{Images: in.Images, Overwrite: in.Overwrite})
	return exportedProject{in.Path, size}, err
}

type projectImportInput struct {
	Path string `json:"path"`
	Name string `json:"name,omitempty" alias:"project_id"`
}

type importedProject struct {
	gns3client.Project
	Warnings []string `json:"warnings,omitempty"`
}

func projectImport(ctx context.Context, c *call, in projectImportInput) (out importedProject, err error) {
	if err := c.requireHost("path"); err != nil {
		return out, err
	}
	if out.Project, err = c.gns3.Projects.Import(ctx, in.Path, in.Name); err != nil {
		return out, err
	}
	nodes, err := c.gns3.Nodes.List(ctx, out.ID)
	for _, node := range nodes {
		if node.ComputeID != gns3client.LocalCompute {
			out.Warnings = append(out.Warnings, fmt.Sprintf("GNS3 put node %s on compute %s", node.Name, node.ComputeID))
		}
	}
	return out, err
}
