//go:build linux

package terminals_test

import (
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

var batchSize = flag.Int("ssh-devices", 40, "how many devices to reach through one SSH server")

// listeningSSHD runs sshd as a daemon, since only then does it apply MaxStartups.
func (h *host) listeningSSHD() (port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(h.t, err)
	address := listener.Addr().String()
	must(h.t, listener.Close())
	daemon := exec.CommandContext(h.t.Context(), filepath.Join(h.root, "usr/sbin/sshd"),
		"-D", "-f", h.dir+"/sshd_config", "-E", h.dir+"/sshd.log", "-o", "ListenAddress="+address, "-o", "PidFile=none")
	daemon.Dir, daemon.Env = h.dir, []string{
		"LD_LIBRARY_PATH=" + sandbox.LibraryPath(h.root), "LD_PRELOAD=libnss_wrapper.so",
		"NSS_WRAPPER_PASSWD=" + h.dir + "/passwd", "NSS_WRAPPER_GROUP=" + h.dir + "/group",
	}
	if h.uid != os.Getuid() {
		daemon.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	must(h.t, daemon.Start())
	h.t.Cleanup(func() { _ = daemon.Wait() })
	// It has no event for being ready.
	for poll, deadline := time.Tick(20*time.Millisecond), time.Now().Add(time.Minute); ; <-poll {
		if log, _ := os.ReadFile(h.dir + "/sshd.log"); strings.Contains(string(log), "Server listening") {
			break
		} else if time.Now().After(deadline) {
			h.t.Fatalf("sshd does not listen: %s", log)
		}
	}
	_, port, _ = net.SplitHostPort(address)
	return port
}

// showOnAll runs a command on every device of an inventory, under a limit of 256 open files.
func showOnAll(t *testing.T, env []string, rows []string, command string) {
	t.Helper()
	inventory := filepath.Join(t.TempDir(), "devices.csv")
	must(t, os.WriteFile(inventory, []byte("name,connect,platform\n"+strings.Join(rows, "\n")), 0o600))
	shell := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -n 256 && exec "$@"`, "sh", harness.Binary(t), "show", "-i", inventory, command)
	shell.Env = harness.Environ(t, env)
	output, err := shell.CombinedOutput()
	if done := strings.Count(string(output), ": ok\n"); done != len(rows) || err != nil {
		t.Errorf("%d of %d devices: %v\n%.3000s", done, len(rows), err, regexp.MustCompile(`(?m)^.*: ok\n(  .*\n)*`).ReplaceAll(output, nil))
	}
}

func TestALargeBatchGetsThroughOneSSHServer(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	// The names hide from gns3kit that they all lead to one server, as a ProxyJump in the SSH configuration does.
	env := h.clientEnv(alias("device*", h.listeningSSHD()))
	var rows []string
	for i := range *batchSize {
		rows = append(rows, fmt.Sprintf("d%d,ssh device%[1]d,linux", i))
	}
	showOnAll(t, env, rows, "uname")
	log, _ := os.ReadFile(h.dir + "/sshd.log")
	t.Logf("sshd throttled: %v", strings.Contains(string(log), "MaxStartups"))
}

func TestALargeBatchFitsFewOpenFiles(t *testing.T) {
	t.Parallel()
	harness.Need(t)
	var rows []string
	for i := range 300 {
		device, address, err := fakedevice.Listen(fakedevice.Options{})
		must(t, err)
		t.Cleanup(device.Close)
		rows = append(rows, fmt.Sprintf("d%d,telnet %s,cisco_ios", i, strings.Replace(address, ":", " ", 1)))
	}
	showOnAll(t, nil, rows, "show version")
}
