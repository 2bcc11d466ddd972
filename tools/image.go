package tools

import (
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/gns3client"
)

func imageTools() []*tool {
	return []*tool{
		declare("image_list", reads, "List the server's QEMU, IOS and IOU images.", imageList).titled("List images"),
		declare("image_get", reads, "Get an image's path, size and checksum.", imageGet).titled("Get image"),
		declare("image_delete", destroys, "Delete an image that no template, node or snapshot uses.", imageDelete).titled("Delete image").idempotent(),
		declare("image_prune", destroys, "Delete every image that no template, node or snapshot uses.", imagePrune).titled("Prune images").idempotent(),
		declare("image_install", adds, "Make templates for the unused images that match an appliance.", imageInstall).titled("Install images").idempotent(),
		declare("image_upload", adds, "Upload a local image file and verify it.", imageUpload).titled("Upload image").idempotent(),
	}
}

func imageList(ctx context.Context, c *call, in fieldsInput) (listing, error) {
	return trimmedList("images", in, []string{"filename", "path", "image_type", "image_size"}, func() ([]gns3client.Image, error) {
		return c.gns3.Images.List(ctx)
	})
}

type imageRef struct {
	Image string `json:"image_id" help:"File name or path"`
}

func imageGet(ctx context.Context, c *call, in imageRef) (gns3client.Image, error) {
	return c.gns3.Images.Get(ctx, in.Image)
}

func imageDelete(ctx context.Context, c *call, in imageRef) (receipt, error) {
	image, err := c.gns3.Images.Delete(ctx, in.Image)
	return receipt{Message: "deleted " + image.Path, ImageID: image.Filename}, err
}

type prunedImage struct {
	Path string `json:"path"`
	itemState
}

type prunedImages struct {
	Message string             `json:"message"`
	Images  batch[prunedImage] `json:"images"`
}

func (p prunedImages) Failed() bool { return p.Images.Failed() }

func imagePrune(ctx context.Context, c *call, _ noInput) (prunedImages, error) {
	results, err := c.gns3.Images.Prune(ctx)
	deleted, _ := gns3client.All(results, nil) // each failure is in its item
	return prunedImages{
		Message: fmt.Sprintf("%d of %d unused images deleted", len(deleted), len(results)),
		Images: itemsOf(results, func(_ int, result gns3client.Result[gns3client.Image]) prunedImage {
			return prunedImage{result.Value.Path, stateOf(result, "")}
		}),
	}, err
}

type installedImages struct {
	Message string                    `json:"message"`
	Created []newTemplate             `json:"created"`
	Skipped []gns3client.SkippedImage `json:"skipped,omitempty"`
}

func imageInstall(ctx context.Context, c *call, _ noInput) (installedImages, error) {
	templates, skipped, err := c.gns3.Images.Install(ctx)
	out := installedImages{fmt.Sprintf("%d templates created", len(templates)), make([]newTemplate, len(templates)), skipped}
	for i, template := range templates {
		out.Created[i] = newTemplateOf(template)
	}
	return out, err
}

type imageUploadInput struct {
	Path     string `json:"path"`
	Name     string `json:"name,omitempty"`
	Checksum string `json:"checksum,omitempty" help:"Expected MD5 or SHA-256"`
}

type uploadedImage struct {
	Message string `json:"message"`
	gns3client.Image
}

func imageUpload(ctx context.Context, c *call, in imageUploadInput) (uploadedImage, error) {
	if err := c.requireHost("path"); err != nil {
		return uploadedImage{}, err
	}
	image, sent, err := c.gns3.Images.Upload(ctx, in.Path, gns3client.UploadOptions{Name: in.Name, Checksum: in.Checksum})
	if !sent {
		return uploadedImage{"the server has this file already", image}, err
	}
	return uploadedImage{"uploaded, and the server's checksum matches", image}, err
}
