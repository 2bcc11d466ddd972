//go:build linux

package terminals_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

const (
	password = "XQZ7-wjk9"
	// passwordHash is from `openssl passwd -6 -salt gns3kit`.
	passwordHash = "$6$gns3kit$bCIIeD8wEnn8oVRGwHM23WbCSqUhbD/OctR3ygl/JXigmh2U7VGtOArEl.jU.xkPUOc91f27GRcWQ38PIivVo0"
	nobody       = 65534
)

// host is a private machine for one test. Its account "lab" exists only for its
// own daemons, through nss_wrapper, and they never run as root.
type host struct {
	t    testing.TB
	dir  string // the daemons' files
	root string // the unpacked packages
	home string // the client's files
	uid  int
	gid  int
	env  []string // for the daemons
}

func newHost(t testing.TB) *host {
	t.Helper()
	harness.Need(t)
	root, err := sandbox.Debian(t.Context(), "openssh-server", "inetutils-telnetd", "inetutils-telnet", "libnss-wrapper", "libpam-wrapper")
	must(t, err)
	dir, err := os.MkdirTemp("", "gns3kit-host-") // t.TempDir is closed to other users
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	h := &host{t: t, dir: dir, root: root, home: t.TempDir(), uid: os.Getuid(), gid: os.Getgid()}
	if h.uid == 0 {
		h.uid, h.gid, h.root = nobody, nobody, filepath.Join(dir, "root")
		h.run("cp", "-a", root, h.root)
		h.run("chmod", "755", h.root)
	}
	h.write("passwd", fmt.Sprintf("lab:%s:%d:%d::%s:%[4]s/shell\n", passwordHash, h.uid, h.gid, dir))
	h.write("group", fmt.Sprintf("lab:x:%d:\n", h.gid))
	h.write("shell", "#!/bin/sh\nexport PS1='lab$ ' HISTFILE= LANG=C.UTF-8 PATH=/usr/bin:/bin\nexec bash --norc --noprofile \"$@\"\n")
	h.write("login", "#!/bin/sh\nexec "+dir+"/shell\n")
	h.newKey("host_key")
	h.newKey("user_key")
	h.run("install", "-m", "600", filepath.Join(dir, "user_key"), h.home)
	h.write("sshd_config", strings.ReplaceAll(`HostKey DIR/host_key
AuthorizedKeysFile DIR/user_key.pub
StrictModes no
UsePAM no
PrintMotd no
PrintLastLog no
PermitOpen 127.0.0.1:*
`, "DIR", dir))
	return h
}

func (h *host) run(name string, args ...string) {
	h.t.Helper()
	if output, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		h.t.Fatalf("%s: %v\n%s", name, err, output)
	}
}

func (h *host) write(name, content string) {
	must(h.t, os.WriteFile(filepath.Join(h.dir, name), []byte(content), 0o755))
	must(h.t, os.Chown(h.dir, h.uid, h.gid))
}

func (h *host) newKey(name string) {
	path := filepath.Join(h.dir, name)
	_ = os.Remove(path)
	h.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path)
	must(h.t, os.Chown(path, h.uid, h.gid))
}

// sshd serves OpenSSH with further options, and returns its port.
func (h *host) sshd(options ...string) string {
	return h.serve("usr/sbin/sshd", append([]string{"-i", "-f", h.dir + "/sshd_config", "-E", h.dir + "/sshd.log"}, options...)...)
}

func (h *host) telnetd() string { return h.serve("usr/sbin/telnetd", "-h", "-E", h.dir+"/login") }

// serve starts a daemon for each connection to a loopback port, as inetd does.
func (h *host) serve(program string, args ...string) (port string) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(h.t, err)
	var running sync.WaitGroup
	h.t.Cleanup(func() {
		listener.Close()
		running.Wait()
		if log, _ := os.ReadFile(h.dir + "/sshd.log"); h.t.Failed() {
			h.t.Logf("sshd: %s", log)
		}
	})
	running.Go(func() {
		for {
			conn, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			socket, _ := conn.File()
			daemon := exec.CommandContext(h.t.Context(), filepath.Join(h.root, program), args...)
			daemon.Stdin, daemon.Stdout, daemon.Dir = socket, socket, h.dir
			daemon.Env = []string{
				"LD_LIBRARY_PATH=" + sandbox.LibraryPath(h.root), "LD_PRELOAD=libnss_wrapper.so",
				"NSS_WRAPPER_PASSWD=" + h.dir + "/passwd", "NSS_WRAPPER_GROUP=" + h.dir + "/group",
			}
			daemon.Env = append(daemon.Env, h.env...)
			if h.uid != os.Getuid() {
				daemon.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
			}
			if err := daemon.Start(); err != nil {
				h.t.Error(err)
			}
			socket.Close()
			conn.Close()
			running.Go(func() { _ = daemon.Wait() })
		}
	})
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	return port
}

// clientEnv returns a PATH whose ssh reads config in place of the developer's
// own ~/.ssh, which ssh finds without looking at HOME, and whose telnet is real.
func (h *host) clientEnv(config string) []string {
	ssh, err := exec.LookPath("ssh")
	must(h.t, err)
	config += "\nHost *\nUser lab\nIdentityAgent none\nIdentityFile " + h.home + "/user_key\nUserKnownHostsFile " + h.home + "/known_hosts\n"
	must(h.t, os.WriteFile(h.home+"/config", []byte(config), 0o600))
	wrapper := fmt.Sprintf("#!/bin/sh\necho $$ > %[1]s/pid\nenv > %[1]s/env\nexec %s -F %[1]s/config \"$@\"\n", h.home, ssh)
	// A child writes the program: one forked while this process had it open would keep it busy.
	h.run("sh", "-c", `printf %s "$1" > "$2" && chmod 700 "$2"`, "sh", wrapper, h.home+"/ssh")
	must(h.t, os.Symlink(h.root+"/usr/bin/inetutils-telnet", h.home+"/telnet"))
	return []string{"PATH=" + h.home + ":" + os.Getenv("PATH")}
}

func alias(name, port string) string {
	return fmt.Sprintf("Host %s\nHostName 127.0.0.1\nPort %s\nStrictHostKeyChecking accept-new\n", name, port)
}
