package client

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

func words(t *testing.T, line string) []string {
	t.Helper()
	args, err := shellquote.Split(line)
	if err != nil {
		t.Fatal(err)
	}
	return args
}

func TestSSHArgumentsThatActLocallyNeedPermission(t *testing.T) {
	for _, line := range []string{
		"-o ProxyCommand=id h", "-oproxycommand=id h", "-o ' ProxyCommand id' h", "-vo LocalCommand=id h", "h -o PermitLocalCommand=yes",
		"-o KnownHostsCommand=id h", "-o XAuthLocation=/x h", "-o Include=/x h", "-F /x h", "h -4F/x", "-e '~' h", "-o EscapeChar=~ h",
		"-I /x.so h", "-o PKCS11Provider=/x.so h", "-o SecurityKeyProvider=/x.so h", "-o SmartcardDevice=/x.so h",
		"-E /x h", "-S /x h", "-o ControlPath=/x h", "-o UserKnownHostsFile=/x h", "-o 'UserKnownHostsFile=/dev/null /x' h",
		"-L 1:h:1 h", "-R 1:h:1 h", "-D 1 h", "-W h:1 h", "-w 0 h", "-A h", "-X h", "-Y h", "-O forward h", "-o LocalForward='1 h:1' h",
		"-o RemoteForward=1 h", "-o DynamicForward=1 h", "-o Tunnel=yes h", "-o ForwardAgent=yes h",
		"-f h", "-M h", "-o ControlPersist=9 h", "-o ForkAfterAuthentication=yes h", "-o SendEnv=* h", "-i '${TOKEN}' h",
		"-J 'a;id' h", "-J '$(id)' h", "-J -oProxyCommand=id h", "-J a,u@-F h", "-o 'ProxyJump=a b' h", "-J ssh://a%3Bid@b h",
		"'`id`'", "-- '$(id)'", "-l 'a|id' h", "-o HostName='$(id)' h", "ssh://a%3Bid@h", "-P -Fx h",
	} {
		args := words(t, line)
		if _, err := SSH(args, false); err == nil || !strings.Contains(err.Error(), "--allow-local-exec") {
			t.Errorf("ssh %s: %v, want a refusal that names the flag", line, err)
		}
		if _, err := SSH(args, true); err != nil {
			t.Errorf("ssh %s with permission: %v", line, err)
		}
	}
	for _, line := range []string{`-o '"ProxyCommand" id' h`, `-o 'Proxy"Command" id' h`, "-o =ProxyCommand=id h", "-PoProxyCommand h", "-Z h", "h -o", "-v"} {
		if _, err := SSH(words(t, line), false); err == nil {
			t.Errorf("ssh %s was accepted", line)
		}
	}
}

func TestOrdinarySSHArgumentsWork(t *testing.T) {
	for _, line := range []string{
		"r1", "admin+ct@192.0.2.1", `'LAB\me@r1'`, "fe80::1%eth0", "ssh://me@[2001:db8::1]:22", "-p 2222 -i ~/.ssh/key -l me r1", "r1 -p22 -tt",
		"-J me@jump:22,[::1]:22 r1", "-o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null r1", "-F /dev/null r1", "-S none r1",
		"-oKexAlgorithms=+diffie-hellman-group1-sha1 -c aes128-cbc r1", "-o ProxyCommand=none -o ForwardAgent=no r1",
		"-t r1 ssh -L 1:h:1 'a;b'", "r1 -- -F x",
	} {
		program, err := SSH(words(t, line), false)
		if want := append([]string{"-e", "none"}, words(t, line)...); err != nil || !slices.Equal(program.args, want) {
			t.Errorf("ssh %s: %q, %v", line, program.args, err)
		}
	}
}

func TestTelnetCannotReachItsCommandMode(t *testing.T) {
	for _, line := range []string{"-8", "-l me", "-n /x h", "h -8n/x", "--trace=/x h", "-e x h", "-r h", "-k -n/x h", "-Xn/x h"} {
		if _, err := Telnet(words(t, line), false); err == nil || !strings.Contains(err.Error(), "--allow-local-exec") {
			t.Errorf("telnet %s: %v", line, err)
		}
	}
	if program, err := Telnet(words(t, "-8 -l me h 23"), false); err != nil || program.args[0] != "-E" {
		t.Errorf("got %q, %v", program.args, err)
	}
}

func TestChildrenLearnNoServerCredentials(t *testing.T) {
	t.Setenv("GNS3_PASSWORD", "x")
	t.Setenv("SSH_AUTH_SOCK", "agent")
	ssh, _ := SSH([]string{"h"}, true)
	telnet, _ := Telnet([]string{"h"}, true)
	if slices.Contains(ssh.env, "GNS3_PASSWORD=x") || !slices.Contains(ssh.env, "SSH_AUTH_SOCK=agent") {
		t.Error("ssh must get the agent and no GNS3_* variable")
	}
	if slices.Contains(telnet.env, "GNS3_PASSWORD=x") || slices.Contains(telnet.env, "SSH_AUTH_SOCK=agent") {
		t.Error("telnet must get only the basic variables")
	}
}

// FuzzSSHArguments checks that no accepted options can hide a refused one placed before the destination.
func FuzzSSHArguments(f *testing.F) {
	f.Add("-v -p 22 -oUser=a -J b")
	f.Fuzz(func(t *testing.T, line string) {
		options := strings.Fields(line)
		_ = checkTelnet(options)
		if slices.Contains(options, "--") || checkSSH(options) == nil || checkSSH(append(options, "h")) != nil {
			return
		}
		if checkSSH(append(options, "h", "-oProxyCommand=id")) == nil {
			t.Errorf("%q hides ProxyCommand", options)
		}
	})
}

func Example() {
	_, err := SSH([]string{"-L", "8080:localhost:80", "r1"}, false)
	fmt.Println(err)
	// Output: ssh option -L is refused because it opens a forward; whoever starts gns3kit can allow it with --allow-local-exec
}
