package gns3client

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"
)

const (
	// idlePCTimeout is above the server's own wait of four minutes.
	idlePCTimeout = 5 * time.Minute
	maxDiskMB     = 2_000_000
)

// FindIdlePC has GNS3 find an idle-pc value for a Dynamips router, which keeps it from using a whole core, and
// stores it on the node. A stopped router is booted for a minute or so.
func (s *NodeService) FindIdlePC(ctx context.Context, project, node string) (idlePC string, err error) {
	router, err := s.getOfType(ctx, project, node, "dynamips")
	if err != nil {
		return "", err
	}
	found, err := call[struct {
		Value string `json:"idlepc"`
	}](ctx, s.c, request{method: http.MethodGet, path: router.path("dynamips", "auto_idlepc"), timeout: idlePCTimeout})
	if err != nil || found.Value == "" {
		// The search begins by clearing the value, and leaves the last one that it tried.
		_, _ = s.update(context.WithoutCancel(ctx), router, NodeUpdate{Properties: Properties{"idlepc": router.Properties["idlepc"]}})
		return "", fmt.Errorf("no idle-pc value was found for %q; try again once it sits at its prompt: %w", router.Name, cmp.Or(err, ErrNotFound))
	}
	_, err = s.update(ctx, router, NodeUpdate{Properties: Properties{"idlepc": found.Value}})
	return found.Value, err
}

func (s *NodeService) getOfType(ctx context.Context, project, node, nodeType string) (Node, error) {
	found, err := s.Get(ctx, project, node)
	if err := cmp.Or(err, found.checkOpen()); err != nil {
		return found, err
	}
	if found.Type != nodeType {
		return found, failf(ErrUnsupported, "that needs a %s node, and %q is a %s node", nodeType, found.Name, found.Type)
	}
	return found, nil
}

// Disk is a drive of a QEMU node.
type Disk struct {
	Drive string `json:"disk"` // hda to hdd
	File  string `json:"file"`
	// SizeMB is read back from the file. It is zero where GNS3 does not serve that, as on a remote compute.
	SizeMB int64 `json:"size_mb,omitempty"`
}

// diskOf returns a stopped QEMU node, and the disk that it keeps in its own folder for a drive.
func (s *NodeService) diskOf(ctx context.Context, project, node, drive string, sizeMB int) (Node, Disk, error) {
	if !slices.Contains([]string{"hda", "hdb", "hdc", "hdd"}, drive) || sizeMB < 1 || sizeMB > maxDiskMB {
		return Node{}, Disk{}, fmt.Errorf("a disk is hda, hdb, hdc or hdd, with a size from 1 to %d MB", maxDiskMB)
	}
	vm, err := s.getOfType(ctx, project, node, "qemu")
	if err == nil && vm.running() {
		err = fmt.Errorf("stop node %q first: its disks are in use", vm.Name)
	}
	return vm, Disk{Drive: drive, File: drive + "_disk.qcow2"}, err
}

// CreateDisk puts a blank disk in an empty drive of a stopped QEMU node.
func (s *NodeService) CreateDisk(ctx context.Context, project, node, drive string, sizeMB int) (Disk, error) {
	vm, disk, err := s.diskOf(ctx, project, node, drive, sizeMB)
	if err := cmp.Or(err, s.c.need(ctx, nodeDisks, "creating a disk")); err != nil {
		return disk, err
	}
	if image, _ := vm.Setting(drive + "_disk_image").(string); image != "" {
		return disk, failf(ErrExists, "drive %s of node %q holds %s; extend it, or use another drive", drive, vm.Name, image)
	}
	if err := s.c.act(ctx, vm.path("qemu", "disk_image", disk.File), Properties{"format": "qcow2", "size": sizeMB}); err != nil {
		return disk, err
	}
	settings := Properties{drive + "_disk_image": disk.File}
	if key := drive + "_disk_interface"; vm.Properties[key] == "none" { // which the guest would not see
		if settings[key] = vm.Properties["hda_disk_interface"]; settings[key] == "none" {
			settings[key] = "ide"
		}
	}
	_, err = s.update(ctx, vm, NodeUpdate{Properties: settings})
	disk.SizeMB = s.diskSize(ctx, vm, disk)
	return disk, err
}

// ExtendDisk makes a disk of a stopped QEMU node larger by so much. The base image stays as it is.
func (s *NodeService) ExtendDisk(ctx context.Context, project, node, drive string, extraMB int) (Disk, error) {
	vm, disk, err := s.diskOf(ctx, project, node, drive, extraMB)
	if err != nil {
		return disk, err
	}
	switch image, _ := vm.Setting(drive + "_disk_image").(string); {
	case image == "":
		return disk, failf(ErrNotFound, "drive %s of node %q is empty; create a disk in it", drive, vm.Name)
	case vm.Properties["linked_clone"] == false && image != disk.File:
		return disk, failf(ErrUnsupported, "node %q is no linked clone, so its disk is the shared image %s itself", vm.Name, image)
	}
	before := s.diskSize(ctx, vm, disk)
	if hasRoute, _ := s.c.has(ctx, nodeDisks); hasRoute {
		_, err = s.c.do(ctx, request{method: http.MethodPut, path: vm.path("qemu", "disk_image", disk.File), body: Properties{"extend": extraMB}})
	} else {
		err = s.c.act(ctx, vm.path("resize_disk"), Properties{"drive_name": drive, "extend": extraMB})
	}
	if err != nil && before == 0 {
		return disk, fmt.Errorf("%w; a node gets its own disks when it first starts, so start and stop it once", err)
	}
	if disk.SizeMB = s.diskSize(ctx, vm, disk); err == nil && before > 0 && disk.SizeMB != before+int64(extraMB) {
		err = fmt.Errorf("GNS3 reported success, but the disk has %d MB, and had %d; see the server's log", disk.SizeMB, before)
	}
	return disk, err
}

// diskSize reads a qcow2 header, and is zero if it cannot.
func (s *NodeService) diskSize(ctx context.Context, vm Node, disk Disk) (megabytes int64) {
	file, err := s.c.download(ctx, route("projects", vm.ProjectID, "files", "project-files", "qemu", vm.ID, disk.File))
	if err != nil {
		return 0
	}
	defer file.Close()
	var header [32]byte
	if _, err := io.ReadFull(file, header[:]); err != nil || string(header[:3]) != "QFI" {
		return 0
	}
	return int64(binary.BigEndian.Uint64(header[24:]) >> 20)
}
