package sandbox

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
)

//go:embed loopback_server.py
var loopbackServer []byte

// installation holds the paths of everything that a server runs.
type installation struct {
	python    string // Interpreter that has gns3-server.
	standIns  string // Folder of this repository's supervisor, ubridge and vpcs.
	emulators string // Folder of launchers for QEMU, Dynamips and Debian's VPCS.
	router    string // Folder of the FRR kernel and initramfs, and of the containers' images.
	libraries string // LD_LIBRARY_PATH for the server and the emulators.
}

// Install fetches and builds what [Start] needs for these versions, unless it is cached.
func Install(ctx context.Context, versions ...Version) error {
	group, ctx := errgroup.WithContext(ctx)
	if os.Geteuid() == 0 {
		group.Go(func() error {
			_, err := installDocker(ctx)
			return err
		})
	}
	for _, version := range versions {
		group.Go(func() error {
			_, err := install(ctx, version)
			return err
		})
	}
	return group.Wait()
}

func install(ctx context.Context, version Version) (installation, error) {
	var in installation
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return in, errors.New("the sandbox needs Debian or Ubuntu on x86-64")
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		in.python, err = Python(ctx, "gns3-"+string(version), version.requirements()...)
		return err
	})
	group.Go(func() (err error) {
		in.standIns, err = buildStandIns(ctx)
		return err
	})
	group.Go(func() (err error) {
		in.router, err = installRouter(ctx)
		return err
	})
	group.Go(func() (err error) {
		in.emulators, in.libraries, err = installEmulators(ctx)
		return err
	})
	err := group.Wait()
	return in, err
}

func buildStandIns(ctx context.Context) (string, error) {
	root, err := repoRoot()
	if err != nil {
		return "", err
	}
	var packages, sources []string
	for _, name := range []string{"supervisor", "ubridge", "vpcs"} {
		dir := filepath.Join(root, "api-tests", "cmd", name)
		packages = append(packages, dir)
		files, err := os.ReadDir(dir)
		if err != nil {
			return "", err
		}
		for _, file := range files {
			source, err := os.ReadFile(filepath.Join(dir, file.Name()))
			if err != nil {
				return "", err
			}
			sources = append(sources, string(source))
		}
	}
	return cached(ctx, "stand-ins", sources, func(dir string) error {
		return run(ctx, "go", append([]string{"build", "-C", root, "-buildvcs=false", "-o", dir}, packages...)...)
	})
}

// qemuLauncher points an unpacked QEMU at its modules and firmware.
const qemuLauncher = `#!/bin/sh
root=$(dirname "$0")/root
export QEMU_MODULE_DIR="$root/usr/lib/x86_64-linux-gnu/qemu"
exec "$root/usr/bin/qemu-system-x86_64" -L "$root/usr/share/qemu" -L "$root/usr/share/seabios" -L "$root/usr/lib/ipxe/qemu" "$@"
`

func installEmulators(ctx context.Context) (launchers, libraries string, err error) {
	// GNS3 3.1 loads libmagic.
	root, err := Debian(ctx, "qemu-system-x86", "qemu-utils", "vpcs", "dynamips", "libmagic1")
	if err != nil {
		return "", "", err
	}
	launchers, err = cached(ctx, "emulators", []string{root, qemuLauncher}, func(dir string) error {
		return errors.Join(
			os.Symlink(root, filepath.Join(dir, "root")),
			os.Symlink("root/usr/bin/qemu-img", filepath.Join(dir, "qemu-img")),
			os.Symlink("root/usr/bin/dynamips", filepath.Join(dir, "dynamips")),
			os.Symlink("root/usr/bin/vpcs", filepath.Join(dir, "vpcs-debian")),
			os.WriteFile(filepath.Join(dir, "qemu-system-x86_64"), []byte(qemuLauncher), 0o755),
		)
	})
	return launchers, LibraryPath(root), err
}

// environment is all that a server sees of ours: no proxy, no user settings.
// The stand-ins come last on PATH, so a real ubridge wins.
func (in installation) environment(home string, programs ...string) []string {
	return []string{
		"HOME=" + home,
		"TMPDIR=" + home,
		"LANG=C.UTF-8",
		"PATH=" + strings.Join(append(programs, in.emulators, os.Getenv("PATH"), in.standIns), ":"),
		"LD_LIBRARY_PATH=" + in.libraries,
		"MAGIC=" + filepath.Join(in.emulators, "root/usr/lib/file/magic.mgc") + ":/usr/share/misc/magic",
		"GNS3KIT_VPCS=" + filepath.Join(in.emulators, "vpcs-debian"),
	}
}

// vpcs returns the VPCS on PATH if it is new enough for GNS3, else the adapter.
func (in installation) vpcs(ctx context.Context) string {
	banner, _ := exec.CommandContext(ctx, "vpcs", "-v").Output()
	if _, version, found := strings.Cut(string(banner), "version "); found && version >= "0.6.1" {
		return "vpcs"
	}
	return filepath.Join(in.standIns, "vpcs")
}

func (v Version) requirements() []string {
	server := fmt.Sprint("gns3-server==", v)
	if v == V30 {
		return []string{server, "starlette<1"}
	}
	return []string{server}
}
