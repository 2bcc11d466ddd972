//go:build linux

package terminals_test

import (
	"crypto/ed25519"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/gns3kit/gns3kit/api-tests/harness"
)

// nativeEnv is a machine without ssh, whose ~/.ssh/config holds config.
func (h *host) nativeEnv(config string, more ...string) []string {
	must(h.t, os.MkdirAll(h.home+"/.ssh", 0o700))
	must(h.t, os.WriteFile(h.home+"/.ssh/config", []byte(config+"\nHost *\nUser lab\n"), 0o600))
	return append([]string{"HOME=" + h.home, "PATH=" + h.t.TempDir(), "SSH_AUTH_SOCK=", "LAB_PASSWORD=" + password}, more...)
}

func (h *host) log() string {
	log, err := os.ReadFile(h.dir + "/sshd.log")
	must(h.t, err)
	return string(log)
}

func TestNativeSSHWithAKeyThroughJumpHosts(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	target := h.sshd()
	env := h.nativeEnv(alias("r1", target) + alias("jump", h.sshd()) + "Host *\nIdentityFile ~/user_key\n")
	client := harness.MCP(t, env)
	s := open(t, client, "ssh -J jump,jump r1")
	checkShell(t, s)
	s.expect("echo ${SSH_CONNECTION##* }", target)
	if logins := strings.Count(h.log(), "Accepted publickey"); logins != 3 {
		t.Errorf("%d logins, want 3", logins)
	}
	if got := s.call("terminal_exec", args{"command": "exit 3"}); got.Reason != "closed" || !strings.Contains(got.Error, "code 3") {
		t.Errorf("got %+v", got)
	}
	wantText(t, failure(t, client, "ssh r1 echo remote command"), "remote command")

	const proxied = `ssh -o 'ProxyCommand=ssh -W %h:%p -q jump' r1`
	wantText(t, failure(t, client, proxied), "--allow-local-exec")
	allowed := harness.MCP(t, env, "--allow-local-exec")
	open(t, allowed, proxied).await("prompt")
	wantText(t, failure(t, allowed, "ssh -L 1:127.0.0.1:1 r1"), "built-in ssh client has no option -L")
}

func TestNativeSSHChecksHostKeysAndAsksForThePassword(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.run("ssh-keygen", "-q", "-t", "ecdsa", "-N", "", "-f", h.dir+"/second_key")
	must(t, os.Chown(h.dir+"/second_key", h.uid, h.gid))
	port := h.sshd("-h", h.dir+"/second_key")
	client, command := harness.MCP(t, h.nativeEnv("")), "ssh -p "+port+" 127.0.0.1"
	wantText(t, failure(t, client, command+" -o StrictHostKeyChecking=yes"), "does not know this host's key")

	s := open(t, client, command+" -o HostKeyAlgorithms=ssh-ed25519")
	wantText(t, s.await("question"), "SHA256:")
	if got := s.call("terminal_exec", args{"command": "yes"}); got.Reason != "password" {
		t.Fatalf("got %+v", got)
	}
	s.call("terminal_write_secret", args{"value": "not-this-one"})
	s.await("password")
	s.call("terminal_write_secret", args{"env": "LAB_PASSWORD"})
	s.await("prompt")
	h.run("ssh-keygen", "-F", "[127.0.0.1]:"+port, "-f", h.home+"/.ssh/known_hosts") // OpenSSH reads what was stored
	open(t, client, command).await("password")                                       // though the host has an ECDSA key too

	h.newKey("host_key")
	wantText(t, failure(t, client, command), "host key has changed", "line 1 of")
	wantText(t, failure(t, client, command+" -o StrictHostKeyChecking=no"), "no password")
}

func TestNativeSSHWithKeyboardInteractive(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	module, _ := filepath.Glob(h.root + "/usr/lib/*/pam_wrapper/pam_matrix.so")
	must(t, os.Mkdir(h.dir+"/pam", 0o755))
	h.write("passdb", "lab:"+password+":sshd\n")
	var stack strings.Builder
	for _, kind := range []string{"auth", "account", "session"} {
		stack.WriteString(kind + " required " + module[0] + " passdb=" + h.dir + "/passdb\n")
	}
	h.write("pam/sshd", stack.String())
	h.env = []string{"LD_PRELOAD=libnss_wrapper.so libpam_wrapper.so", "PAM_WRAPPER=1", "PAM_WRAPPER_SERVICE_DIR=" + h.dir + "/pam"}
	port := h.sshd("-o", "UsePAM=yes", "-o", "PasswordAuthentication=no", "-o", "KbdInteractiveAuthentication=yes")
	s := open(t, harness.MCP(t, h.nativeEnv(alias("r1", port))), "ssh r1")
	s.await("password")
	s.call("terminal_write_secret", args{"env": "LAB_PASSWORD"})
	s.await("prompt")
	wantText(t, h.log(), "Accepted keyboard-interactive")
}

func TestNativeSSHWithTheAgentAndALockedKey(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	text, err := os.ReadFile(h.home + "/user_key")
	must(t, err)
	key, err := ssh.ParseRawPrivateKey(text)
	must(t, err)
	keys := agent.NewKeyring()
	must(t, keys.Add(agent.AddedKey{PrivateKey: key.(*ed25519.PrivateKey)}))
	listener, err := net.Listen("unix", h.dir+"/agent")
	must(t, err)
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = agent.ServeAgent(keys, conn) // it ends when the client hangs up
		}
	}()
	h.run("ssh-keygen", "-q", "-p", "-a", "1", "-P", "", "-N", password, "-f", h.home+"/user_key")
	client := harness.MCP(t, h.nativeEnv(alias("r1", h.sshd("-o", "PasswordAuthentication=no")), "SSH_AUTH_SOCK="+h.dir+"/agent"))
	open(t, client, "ssh r1").await("prompt")
	open(t, client, "ssh -i ~/user_key r1").await("prompt")
	wantText(t, failure(t, client, "ssh -o IdentityAgent=none r1"), "unable to authenticate")

	s := open(t, client, "ssh -o IdentityAgent=none -i ~/user_key r1")
	wantText(t, s.await("password"), "passphrase")
	s.call("terminal_write_secret", args{"env": "LAB_PASSWORD"})
	s.await("prompt")
}

func TestNativeSSHUsesOldAlgorithmsOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.run("ssh-keygen", "-q", "-t", "rsa", "-b", "1024", "-N", "", "-f", h.dir+"/rsa_key")
	must(t, os.Chown(h.dir+"/rsa_key", h.uid, h.gid))
	port := h.sshd("-h", h.dir+"/rsa_key", "-o", "KexAlgorithms=diffie-hellman-group14-sha1", "-o", "HostKeyAlgorithms=ssh-rsa", "-o", "Ciphers=aes128-cbc")
	client, command := harness.MCP(t, h.nativeEnv(alias("old", port))), "ssh -i ~/user_key old"
	for _, advice := range []string{"-o KexAlgorithms=+diffie-hellman-group14-sha1", "-o HostKeyAlgorithms=+ssh-rsa", "-o Ciphers=+aes128-cbc"} {
		wantText(t, failure(t, client, command), advice)
		command += " " + advice
	}
	open(t, client, command).await("prompt")
}

func TestAnInventorysLoginOverEitherSSHClient(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	port, inventory := h.sshd("-o", "PubkeyAuthentication=no"), filepath.Join(t.TempDir(), "hosts")
	must(t, os.WriteFile(inventory, []byte("[lab]\nright ansible_password="+password+"\nwrong ansible_password=not-this-one ansible_ssh_extra_args=-q\n[lab:vars]\n"+
		"ansible_host=127.0.0.1\nansible_port="+port+"\nansible_user=lab\nansible_network_os=linux\nansible_host_key_checking=false\n"), 0o600))
	env := append(h.clientEnv(""), "HOME="+h.home, "GNS3KIT_DEVICE_PASSWORD=nor-this-one")
	for _, client := range []string{"native", "system"} {
		_ = os.Remove(h.home + "/pid")
		show := exec.Command(harness.Binary(t), "show", "--ssh", client, "-i", inventory, "echo I am $USER, "+password)
		show.Env = harness.Environ(t, env)
		output, _ := show.CombinedOutput()
		wantText(t, string(output), "right: ok", "I am lab, <redacted>", "wrong: FAILED", "refused the user name or password")
		if _, err := os.Stat(h.home + "/pid"); (err == nil) != (client == "system") {
			t.Errorf("--ssh %s ran the other client (%v)", client, err)
		}
	}
}
