// Package harness is what end-to-end tests share: sandboxes, the built gns3kit
// binary, an MCP client of it and a testscript runner. A test package that uses
// it calls [Main] from its TestMain.
package harness

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

// shared holds what lives as long as the test process.
var shared struct {
	sync.Mutex
	dir      string
	servers  map[sandbox.Options]func() (*sandbox.Server, error)
	binaries map[string]func() (string, error)
}

// Main runs the tests, stops the shared servers and exits.
func Main(m *testing.M) { os.Exit(Run(m)) }

// Run is [Main] for a TestMain that has more to do; it returns the exit code.
func Run(m *testing.M) int {
	dir, err := os.MkdirTemp("", "gns3kit-test-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	shared.dir = dir
	shared.servers = map[sandbox.Options]func() (*sandbox.Server, error){}
	shared.binaries = map[string]func() (string, error){}
	code := m.Run()
	for _, started := range shared.servers {
		if server, err := started(); err == nil {
			server.Stop()
		}
	}
	os.RemoveAll(dir)
	if os.Getenv("GNS3KIT_E2E") == "" {
		announceSkip()
	}
	return code
}

// announceSkip writes to the terminal itself, since `go test ./...` hides what a passing package prints.
func announceSkip() {
	out := os.Stdout
	if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
		defer terminal.Close()
		out = terminal
	}
	fmt.Fprintf(out, "%s: %s\n", strings.TrimSuffix(filepath.Base(os.Args[0]), ".test"), skipReason)
}

const skipReason = "end-to-end tests skipped: they install and run a real GNS3 server; run `make test` or set GNS3KIT_E2E=1"

func enabled() bool { return os.Getenv("GNS3KIT_E2E") == "1" }

// Need skips the test unless GNS3KIT_E2E=1. With it set, what is missing fails.
func Need(t testing.TB) {
	t.Helper()
	if !enabled() {
		t.Skip(skipReason)
	}
}

// needRootFor skips a test of Docker nodes for a developer who is not root. In CI it goes on, to fail.
func needRootFor(t testing.TB, options sandbox.Options) {
	t.Helper()
	if options.Docker && os.Geteuid() != 0 && os.Getenv("CI") == "" {
		t.Skip(sandbox.ErrDockerNeedsRoot)
	}
}

// Server returns the test package's one sandbox with these options, starting it
// on first use. A test that kills or restarts its server wants [OwnServer].
func Server(t testing.TB, options sandbox.Options) *sandbox.Server {
	t.Helper()
	needRootFor(t, options)
	options.Version = cmp.Or(options.Version, sandbox.V30)
	return once(t, shared.servers, options, func() (*sandbox.Server, error) {
		return sandbox.Start(context.Background(), options)
	})
}

// OwnServer starts a sandbox that ends with the test.
func OwnServer(t testing.TB, options sandbox.Options) *sandbox.Server {
	t.Helper()
	Need(t)
	needRootFor(t, options)
	server, err := sandbox.Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	return server
}

// Binary returns the path of gns3kit, built once per test package with the
// given flags of go build, such as -race.
func Binary(t testing.TB, buildFlags ...string) string {
	t.Helper()
	return once(t, shared.binaries, strings.Join(buildFlags, " "), func() (string, error) {
		dir, err := os.MkdirTemp(shared.dir, "bin")
		if err != nil {
			return "", err
		}
		return Build(context.Background(), dir, buildFlags...)
	})
}

// Build compiles gns3kit into dir and returns its path.
func Build(ctx context.Context, dir string, buildFlags ...string) (string, error) {
	root, err := sandbox.RepoRoot()
	if err != nil {
		return "", err
	}
	binary := filepath.Join(dir, "gns3kit")
	args := slices.Concat([]string{"build", "-C", root, "-buildvcs=false", "-ldflags=-s -w", "-o", binary}, buildFlags, []string{"./cmd/gns3kit"})
	if output, err := exec.CommandContext(ctx, "go", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build gns3kit: %w\n%s", err, output)
	}
	return binary, nil
}

// Environ returns the environment for a gns3kit process: this one's without the
// developer's own GNS3_* settings, a state folder that ends with the test, then env.
func Environ(t testing.TB, env []string) []string {
	t.Helper()
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GNS3_") })
	return slices.Concat(inherited, []string{noServer, "XDG_STATE_HOME=" + t.TempDir()}, env)
}

// noServer keeps a test that names no server away from a developer's own on port 3080.
// Nothing can listen on port 0.
const noServer = "GNS3_URL=http://127.0.0.1:0"

func once[K comparable, V any](t testing.TB, made map[K]func() (V, error), key K, create func() (V, error)) V {
	t.Helper()
	Need(t)
	if made == nil {
		t.Fatal("this package's TestMain must call harness.Main")
	}
	shared.Lock()
	if made[key] == nil {
		made[key] = sync.OnceValues(create)
	}
	get := made[key]
	shared.Unlock()
	value, err := get()
	if err != nil {
		t.Fatal(err)
	}
	return value
}
