package bench_test

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/scrapli/scrapligo/driver/options"
	scrapligo "github.com/scrapli/scrapligo/platform"
	"github.com/scrapli/scrapligo/transport"
	"golang.org/x/crypto/ssh"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/api-tests/harness"
)

// sshLogin is the user name and the password.
const sshLogin = "bench"

const sshCommand = "ssh -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -p %d " + sshLogin + "@127.0.0.1"

func BenchmarkSSH(b *testing.B) {
	job := push{devices: size(300, 3), lines: routes(size(50, 5))}
	by := func(name string, slow bool, send func(b *testing.B, ports []int) sample) contestant {
		entry := job.by(name, func(b *testing.B, c consoles) sample {
			return send(b, listOf(job.devices, func(i int) int { return serveSSH(b, c.devices[i], true) }))
		})
		entry.slow = slow
		return entry
	}
	byCommand := func(name string, flags ...string) contestant {
		return by(name, false, func(b *testing.B, ports []int) sample {
			rows := listOf(len(ports), func(i int) string { return fmt.Sprintf("r%d,"+sshCommand+",cisco_ios\n", i, ports[i]) })
			inventory := filepath.Join(b.TempDir(), "devices.csv")
			check(b, os.WriteFile(inventory, []byte("name,connect,platform\n"+strings.Join(rows, "")), 0o600))
			env := harness.Environ(b, []string{"GNS3KIT_DEVICE_PASSWORD=" + sshLogin})
			return timed(func() {
				runCLI(b, env, nil, slices.Concat([]string{"push", "--inventory", inventory}, flags, job.lines)...)
			})
		})
	}
	byPeer := func(p peer) contestant {
		return by(p.name, p.slow, func(b *testing.B, ports []int) sample {
			s, _ := p.run(b, peerJob{Ports: ports, Lines: job.lines})
			return s
		})
	}
	const plainScrapligo = "a plain scrapligo program"
	nornir := peer{name: "Nornir and scrapli, 100 threads", script: "with_nornir_scrapli.py", threads: 100}
	ansible := peer{name: "Ansible, 25 forks", script: "with_ansible.py", threads: 25, slow: true}
	results := race(b,
		byCommand(ours, "--ssh", "native"), byCommand(ours+" with the OpenSSH client"),
		by(plainScrapligo, false, func(b *testing.B, ports []int) sample {
			return timed(func() { each(b, len(ports), func(i int) error { return pushByScrapligo(b, ports[i], job.lines) }) })
		}),
		byPeer(nornir), byPeer(ansible),
	).report("%d lines to %s over SSH", len(job.lines), count(job.devices, "fake device"))
	atLeast(b, "speed against Ansible's network_cli", results.ratio(ansible.name, ours), 20, "x")
	atLeast(b, "speed against Nornir with scrapli", results.ratio(nornir.name, ours), 3, "x")
	atLeast(b, "speed against a plain scrapligo program", results.ratio(plainScrapligo, ours), 2, "x")
}

// pushByScrapligo uses the transport that starts no process. Closing is left out of the time, as for the other peers.
func pushByScrapligo(b *testing.B, port int, lines []string) error {
	definition, err := scrapligo.NewPlatform(scrapligo.CiscoIosxe, "127.0.0.1",
		options.WithPort(port), options.WithTransportType(transport.StandardTransport), options.WithAuthNoStrictKey(),
		options.WithAuthUsername(sshLogin), options.WithAuthPassword(sshLogin))
	if err != nil {
		return err
	}
	driver, err := definition.GetNetworkDriver()
	if err == nil {
		err = driver.Open()
	}
	if err != nil {
		return err
	}
	b.Cleanup(func() { go driver.Channel.Close() }) // Each close waits a while.
	answers, err := driver.SendConfigs(lines)
	if err != nil {
		return err
	}
	return errors.Join(answers.Failed, driver.AcquirePriv("privilege-exec"))
}

// serveSSH lets anyone on loopback reach a fake device by SSH, with any password or none, and returns the port.
func serveSSH(b *testing.B, device *fakedevice.Device, askPassword bool) int {
	b.Helper()
	_, key, err := ed25519.GenerateKey(nil)
	check(b, err)
	signer, err := ssh.NewSignerFromKey(key)
	check(b, err)
	config := &ssh.ServerConfig{
		NoClientAuth:     !askPassword,
		PasswordCallback: func(ssh.ConnMetadata, []byte) (*ssh.Permissions, error) { return &ssh.Permissions{}, nil },
	}
	config.AddHostKey(signer)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(b, err)
	b.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go joinSSH(conn, config, device)
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}

func joinSSH(conn net.Conn, config *ssh.ServerConfig, device *fakedevice.Device) {
	defer conn.Close()
	_, channels, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for offer := range channels {
		channel, requests, err := offer.Accept()
		if err != nil {
			return
		}
		for request := range requests {
			_ = request.Reply(true, nil)
			if request.Type == "shell" {
				console := device.Connect()
				go func() { _, _ = io.Copy(console, channel) }()
				go func() { _, _ = io.Copy(channel, console) }()
			}
		}
	}
}
