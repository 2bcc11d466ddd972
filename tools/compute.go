package tools

import (
	"cmp"
	"context"

	"github.com/gns3kit/gns3kit/gns3client"
)

func computeTools() []*tool {
	return []*tool{
		declare("compute_list", reads, "List the machines that run nodes, with their load.", computeList).titled("List computes"),
		declare("compute_get", reads, "Get a compute's state and load.", computeGet).titled("Get compute"),
		declare("compute_images", reads, "List the images that a compute has for an emulator.", computeImages).titled("List compute images"),
		declare("compute_create", adds, "Add another gns3-server as a compute.", computeCreate).titled("Add compute").idempotent().reachingOut(),
		declare("compute_delete", destroys, "Remove a compute that no node uses.", computeDelete).titled("Remove compute").idempotent(),
	}
}

func computeList(ctx context.Context, c *call, _ noInput) (listing, error) {
	computes, err := c.gns3.Computes.List(ctx)
	return listOf("computes", computes, err)
}

type computeRef struct {
	Compute string `json:"compute_id,omitempty" help:"Name or id; default local"`
}

func computeGet(ctx context.Context, c *call, in computeRef) (gns3client.Compute, error) {
	return c.gns3.Computes.Get(ctx, cmp.Or(in.Compute, gns3client.LocalCompute))
}

type computeImagesInput struct {
	computeRef
	Emulator string `json:"emulator" enum:"qemu,iou,dynamips,docker"`
}

func computeImages(ctx context.Context, c *call, in computeImagesInput) (listing, error) {
	images, err := c.gns3.Computes.Images(ctx, cmp.Or(in.Compute, gns3client.LocalCompute), in.Emulator)
	return listOf("images", images, err)
}

func computeCreate(ctx context.Context, c *call, in gns3client.ComputeSpec) (gns3client.Compute, error) {
	return c.gns3.Computes.Create(ctx, in)
}

type computeDeleteInput struct {
	Compute string `json:"compute_id"`
	Force   bool   `json:"force,omitempty" help:"Closes the projects that use it"`
}

func computeDelete(ctx context.Context, c *call, in computeDeleteInput) (receipt, error) {
	compute, err := c.gns3.Computes.Delete(ctx, in.Compute, in.Force)
	return receipt{Message: "removed compute " + compute.Name}, err
}
