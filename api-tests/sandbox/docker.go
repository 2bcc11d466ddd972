package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// ErrDockerNeedsRoot is why [Options.Docker] fails for other users.
var ErrDockerNeedsRoot = errors.New("the sandbox's Docker nodes need root, for namespaces and TAP devices")

// GracefulStop is a project's variable. With the value 1, its containers are stopped as on a real server:
// by SIGTERM, and by SIGKILL five seconds later. Otherwise the sandbox spares the wait.
const GracefulStop = "GRACEFUL_STOP"

// dockerDaemon is a private Docker that lives and ends with one server.
type dockerDaemon struct {
	root   string // Debian's unpacked packages.
	socket string
	cgroup string
}

// launcher starts the daemon and then becomes the server. In namespaces of its own, with /run in memory,
// the daemon leaves no mount, file or interface on the machine, and cannot reach a registry.
const launcher = `unshare --mount --net sh -c 'mount -t tmpfs tmpfs /run &&
echo "{\"deprecated-key-path\": \"/run/key.json\"}" >/run/daemon.json &&
exec dockerd --config-file /run/daemon.json --host "$DOCKER_HOST" --data-root /run/data --log-level warn --log-driver none \
	--bridge none --iptables=false --ip-forward=false --ip-masq=false --oom-score-adjust 0 \
	--exec-opt native.cgroupdriver=cgroupfs --cgroup-parent "$0"' "$0" &
exec "$@"`

func newDockerDaemon(ctx context.Context, firstPort int) (*dockerDaemon, error) {
	if os.Geteuid() != 0 {
		return nil, ErrDockerNeedsRoot
	}
	root, err := installDocker(ctx)
	name := fmt.Sprint("gns3kit-docker-", firstPort)
	// The cache's path can be too long for a socket.
	return &dockerDaemon{root: root, socket: filepath.Join(os.TempDir(), name+".sock"), cgroup: "/" + name}, err
}

// installDocker includes the static busybox that GNS3 puts into every container.
func installDocker(ctx context.Context) (string, error) {
	return Debian(ctx, "docker.io", "containerd", "runc", "busybox-static")
}

func (d *dockerDaemon) programFolders() (folders []string) {
	for _, folder := range []string{"usr/bin", "usr/sbin", "bin"} {
		folders = append(folders, filepath.Join(d.root, folder))
	}
	return folders
}

func (d *dockerDaemon) hostVariable() string { return "DOCKER_HOST=unix://" + d.socket }

// before returns a command line that starts the daemon and runs command.
func (d *dockerDaemon) before(command []string) []string {
	return append([]string{"sh", "-c", launcher, d.cgroup}, command...)
}

func (d *dockerDaemon) run(ctx context.Context, args ...string) error {
	command := exec.CommandContext(ctx, filepath.Join(d.root, "usr/bin/docker"), args...)
	command.Env = []string{d.hostVariable(), "HOME=" + d.root}
	_, err := output(command)
	return err
}

// loadImages waits for the daemon of a started server, and fills it.
func (p *process) loadImages(ctx context.Context) error {
	if err := p.await(ctx, "get its Docker daemon", func(ctx context.Context) error { return p.docker.run(ctx, "version") }); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, image := range containerImages {
		group.Go(func() error { return p.docker.run(ctx, image.importArguments(p.router)...) })
	}
	return group.Wait()
}

// clear removes the socket and the empty control groups that a killed daemon leaves.
func (d *dockerDaemon) clear() {
	_ = os.Remove(d.socket)
	for _, pattern := range []string{"/*" + d.cgroup + "/*", "/*" + d.cgroup, d.cgroup + "/*", d.cgroup} {
		groups, _ := filepath.Glob("/sys/fs/cgroup" + pattern)
		for _, group := range groups {
			_ = os.Remove(group)
		}
	}
}
