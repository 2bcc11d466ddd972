package sandbox

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// The two files that an FRR node boots from.
const (
	routerKernel = "frr-vmlinuz"
	routerInitrd = "frr-initrd.img"
)

//go:embed router-init.sh
var routerInit string

// Modules and daemons are in starting order. A kernel may have a module built
// in, and FRR has mgmtd from version 9 on, so each is taken only if it exists.
var (
	routerModules = []string{
		"virtio_ring", "virtio", "virtio_pci_modern_dev", "virtio_pci_legacy_dev", "virtio_pci",
		"failover", "net_failover", "virtio_net",
	}
	routerDaemons = []string{"zebra", "mgmtd", "staticd", "ospfd", "ospf6d", "isisd", "bgpd"}
	accountFiles  = map[string]string{
		"etc/passwd": "root:x:0:0::/root:/bin/sh\nfrr:x:100:100::/var/run/frr:/bin/false\n",
		"etc/group":  "root:x:0:\nfrr:x:100:\nfrrvty:x:101:frr\n",
	}
	routerFiles = map[string]string{
		"etc/pam.d/frr":      "auth sufficient /libraries/pam_permit.so\naccount sufficient /libraries/pam_permit.so\n",
		"etc/frr/vtysh.conf": "service integrated-vtysh-config\n",
		"etc/frr/frr.conf":   "",
	}
)

// installRouter returns a folder with the router's kernel and initramfs, and the containers' images.
func installRouter(ctx context.Context) (string, error) {
	recipe := slices.Concat([]string{routerInit, routerContainer, fmt.Sprint(accountFiles, routerFiles, len(containerImages))}, routerModules, routerDaemons)
	return cached(ctx, "frr", recipe, func(dir string) error {
		packages := filepath.Join(dir, "packages")
		defer os.RemoveAll(packages)
		err := withApt(ctx, func(a apt) error {
			return a.unpack(ctx, packages, "frr", "busybox-static", "bash", "iproute2", a.kernel)
		})
		if err != nil {
			return err
		}
		for _, image := range containerImages {
			if err := image.pack(ctx, packages, dir); err != nil {
				return err
			}
		}
		return packVirtualMachine(ctx, packages, dir)
	})
}

func packVirtualMachine(ctx context.Context, packages, dir string) error {
	tree := fileTree{packages: packages, root: filepath.Join(dir, "tree")}
	defer os.RemoveAll(tree.root)
	kernel, err := findOne(packages, "boot/vmlinuz-*")
	if err != nil {
		return err
	}
	errs := []error{
		copyFile(kernel, filepath.Join(dir, routerKernel)),
		writeFile(tree.path("init"), []byte(routerInit), 0o755), tree.addBase(), tree.addFRR(ctx),
	}
	for n, name := range routerModules {
		pattern := "lib/modules/*/kernel/*/*/" + name + ".ko*"
		if module, err := findOne(packages, pattern, "usr/"+pattern); err == nil {
			errs = append(errs, copyFile(module, tree.path(fmt.Sprint("modules/", n, "-", filepath.Base(module)))))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	// The archive stays uncompressed: unpacking is slow on an emulated CPU.
	return tree.shell(ctx, `chmod -R a+rX . && find . | bin/busybox cpio -o -H newc -R 0:0 >"$0"`, filepath.Join(dir, routerInitrd))
}

// addBase adds what every image has.
func (t fileTree) addBase() error {
	return errors.Join(
		t.write(accountFiles),
		t.add(t.packages, "bin/busybox", "bin/busybox", "usr/bin/busybox"),
		t.add("/", "etc/terminfo/v/vt100", "lib/terminfo/v/vt100", "usr/share/terminfo/v/vt100"),
	)
}

func (t fileTree) addFRR(ctx context.Context) error {
	errs := []error{
		t.write(routerFiles),
		t.add("/", "libraries/pam_permit.so", "lib/*/security/pam_permit.so"),
		t.addProgram(ctx, "usr/bin/vtysh", "usr/bin/vtysh"),
	}
	for n, name := range routerDaemons {
		if _, err := findOne(t.packages, "usr/lib/frr/"+name); err == nil {
			errs = append(errs, t.addProgram(ctx, fmt.Sprintf("daemons/%d/%s", n, name), "usr/lib/frr/"+name))
		}
	}
	return errors.Join(errs...)
}
