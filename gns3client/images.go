package gns3client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
)

// ImageService works on the controller's QEMU, IOS and IOU images.
type ImageService struct{ c *Client }

// Image is a disk or firmware file. It is identified by its file name, or by its path if that name occurs twice.
type Image struct {
	Filename          string `json:"filename"`
	Path              string `json:"path"`
	Type              string `json:"image_type"` // qemu, ios or iou
	Size              int64  `json:"image_size"`
	Checksum          string `json:"checksum"`
	ChecksumAlgorithm string `json:"checksum_algorithm"`
	CreatedAt         string `json:"created_at,omitempty"`
	UpdatedAt         string `json:"updated_at,omitempty"`
}

func (i Image) identity() (id, name string) { return i.Path, i.Filename }

// bundled reports whether this is one of the blank disks or UEFI files that come with GNS3.
func (i Image) bundled() bool {
	blank, _ := path.Match("empty[0-9]*[GT].qcow2", i.Filename)
	firmware, _ := path.Match("OVMF*.fd", i.Filename)
	return blank || firmware
}

// List returns every image. For GNS3 2.2, which has no image store, they are those of the local compute.
func (s *ImageService) List(ctx context.Context) ([]Image, error) {
	hasStore, err := s.c.has(ctx, imageStore)
	if err != nil {
		return nil, err
	}
	if hasStore {
		return get[[]Image](ctx, s.c, "/images")
	}
	images := []Image{}
	for _, kind := range []struct{ emulator, imageType string }{{"qemu", "qemu"}, {"dynamips", "ios"}, {"iou", "iou"}} {
		files, err := s.c.Computes.Images(ctx, LocalCompute, kind.emulator)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			images = append(images, Image{
				Filename: file.Filename, Path: file.Path, Type: kind.imageType,
				Size: file.Filesize, Checksum: file.MD5Sum, ChecksumAlgorithm: "md5",
			})
		}
	}
	return images, nil
}

// Get finds an image by its file name, its path or the end of its path.
func (s *ImageService) Get(ctx context.Context, image string) (Image, error) {
	images, err := s.List(ctx)
	if err != nil {
		return Image{}, err
	}
	ending := slices.DeleteFunc(slices.Clone(images), func(i Image) bool { return !strings.HasSuffix(i.Path, "/"+image) })
	if len(ending) == 1 {
		return ending[0], nil
	}
	return find(images, image, "image", onServer)
}

// Delete removes an image that no template, node or snapshot uses, and returns what it was.
func (s *ImageService) Delete(ctx context.Context, image string) (Image, error) {
	if err := s.c.need(ctx, imageStore, "deleting an image"); err != nil {
		return Image{}, err
	}
	found, err := s.Get(ctx, image)
	if err != nil {
		return found, err
	}
	users, err := s.users(ctx)
	if err != nil {
		return found, err
	}
	if user, used := users[found.Filename]; used {
		return found, fmt.Errorf("image %s is used by %s; delete that first", found.Filename, user)
	}
	return found, s.remove(ctx, found)
}

func (s *ImageService) remove(ctx context.Context, image Image) error {
	escaped, err := filePath(strings.TrimPrefix(image.Path, "/"))
	if err != nil {
		return err
	}
	return s.c.remove(ctx, "/images"+escaped)
}

// Prune deletes the images that no template, node or snapshot uses, and returns them.
// The server's own route is not used: it deletes images that nodes still boot from.
func (s *ImageService) Prune(ctx context.Context) (Results[Image], error) {
	if err := s.c.need(ctx, imageStore, "pruning images"); err != nil {
		return nil, err
	}
	if err := s.checkSeesAll(ctx); err != nil {
		return nil, err
	}
	images, err := s.List(ctx)
	if err != nil {
		return nil, err
	}
	users, err := s.users(ctx)
	if err != nil {
		return nil, err
	}
	var results Results[Image]
	for _, image := range images {
		if _, used := users[image.Filename]; !used && !image.bundled() {
			results = append(results, Result[Image]{Value: image})
		}
	}
	results.run(ctx, 1, func(i int) error { return s.remove(ctx, results[i].Value) })
	return results, nil
}

// checkSeesAll refuses a user from whom projects may be hidden, unless the server checks those itself.
func (s *ImageService) checkSeesAll(ctx context.Context) error {
	if checked, err := s.c.has(ctx, imageUseCheck); err != nil || checked {
		return err
	}
	me, err := s.c.whoAmI(ctx)
	if err == nil && !me.IsSuperadmin {
		return fmt.Errorf("user %q may not see every project, so it is unknown which images are unused; prune as the super administrator", me.Username)
	}
	return err
}

// users maps each file name that a template, node or snapshot mentions to one of them.
func (s *ImageService) users(ctx context.Context) (map[string]string, error) {
	users := map[string]string{}
	note := func(settings Properties, user string) {
		for _, value := range settings {
			if text, ok := value.(string); ok {
				users[fileName(text)] = user
			}
		}
	}
	templates, err := s.c.Templates.List(ctx)
	if err != nil {
		return nil, err
	}
	projects, graphs, err := s.c.everyGraph(ctx)
	if err != nil {
		return nil, fmt.Errorf("nothing was deleted, because it is unknown which images are in use: %w", err)
	}
	for i, graph := range graphs {
		snapshots, err := s.c.Snapshots.List(ctx, projects[i].ID)
		for _, snapshot := range snapshots {
			nodes, unread := s.c.Snapshots.nodes(ctx, snapshot)
			err = cmp.Or(err, unread)
			for _, node := range nodes {
				note(node.Properties, fmt.Sprintf("snapshot %q of project %q", snapshot.Name, projects[i].Name))
			}
		}
		if err != nil {
			return nil, fmt.Errorf("nothing was deleted, because it is unknown which images the snapshots of project %q use: %w", projects[i].Name, err)
		}
		for _, node := range graph.Nodes {
			note(node.Properties, fmt.Sprintf("node %q of project %q", node.Name, projects[i].Name))
		}
	}
	for _, template := range templates {
		note(template.Settings, fmt.Sprintf("template %q", template.Name))
	}
	return users, nil
}

// SkippedImage is an image or appliance that Install made no template of. Only GNS3 3.1 reports them.
type SkippedImage struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Install makes a template for each unused image that the appliance catalogue knows by its checksum.
func (s *ImageService) Install(ctx context.Context) (created []Template, skipped []SkippedImage, err error) {
	if err := s.c.need(ctx, imageStore, "making templates from images"); err != nil {
		return nil, nil, err
	}
	var report struct{ Skipped []SkippedImage }
	created, err = s.c.Templates.createdBy(ctx, func() error {
		response, err := s.c.do(ctx, request{method: http.MethodPost, path: "/images/install"})
		if err != nil || response.StatusCode() == http.StatusNoContent {
			return err
		}
		return json.Unmarshal(response.Body(), &report)
	})
	return created, report.Skipped, err
}
