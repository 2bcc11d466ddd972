package tools

import (
	"context"

	"github.com/gns3kit/gns3kit/gns3client"
)

type nodeDiskInput struct {
	nodeRef
	Action string `json:"action" enum:"create,extend"`
	Disk   string `json:"disk" help:"hda to hdd"`
	SizeMB int    `json:"size_mb"`
}

func nodeDisk(ctx context.Context, c *call, in nodeDiskInput) (gns3client.Disk, error) {
	if in.Action == "create" {
		return c.gns3.Nodes.CreateDisk(ctx, in.Project, in.Node, in.Disk, in.SizeMB)
	}
	return c.gns3.Nodes.ExtendDisk(ctx, in.Project, in.Node, in.Disk, in.SizeMB)
}

type foundIdlePC struct {
	IdlePC string `json:"idlepc"`
	Note   string `json:"note"`
}

func nodeIdlePC(ctx context.Context, c *call, in nodeRef) (foundIdlePC, error) {
	value, err := c.gns3.Nodes.FindIdlePC(ctx, in.Project, in.Node)
	return foundIdlePC{value, "set on this node; it suits every router with the same image, and template_update gives it to new ones"}, err
}
