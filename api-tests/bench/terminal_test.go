package bench_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/api-tests/harness"
)

type terminalReply struct {
	Session string `json:"session_id"`
	Output  string `json:"output"`
}

const showVersion, versionMark = "show version", "Version 15.9"

func openSession(b *testing.B, client *harness.Client, command string) string {
	b.Helper()
	return harness.OK[terminalReply](b, client, "open_session", harness.Args{"command": command}).Session
}

func BenchmarkTerminal(b *testing.B) {
	commands := size(20, 2)
	by := func(name string, slow bool, converse func(*testing.B, consoles) (sample, string)) contestant {
		return contestant{name: name, slow: slow, run: func(b *testing.B) sample {
			s, output := converse(b, newConsoles(b, 1, fakedevice.Options{}))
			requireCount(b, output, versionMark, commands)
			return s
		}}
	}
	// writeAndRead is the peer's way: it has no call that waits for a prompt. Its telnet
	// insists on a login dialogue, so the job runs over SSH.
	writeAndRead := func(readTimeout float64) func(*testing.B, consoles) (sample, string) {
		return func(b *testing.B, c consoles) (sample, string) {
			client := harness.Stdio(b, terminalMCPCommand(b))
			id := harness.OK[terminalReply](b, client, "open_session", harness.Args{
				"host": "127.0.0.1", "port": serveSSH(b, c.devices[0], false), "host_key_policy": "accept_new", "allow_plaintext_password": true,
				"credentials": harness.Args{"backend": "plaintext", "username": "bench", "password": "unchecked"},
			}).Session
			var output string
			s := timedIn(b, client, func() {
				for i := range commands {
					succeed(b, client, "terminal_write", harness.Args{"session_id": id, "data": showVersion})
					for reads := 0; reads < 100 && (strings.Count(output, versionMark) <= i || !strings.HasSuffix(output, "#")); reads++ {
						output += harness.OK[terminalReply](b, client, "terminal_read", harness.Args{"session_id": id, "timeout": readTimeout}).Output
					}
				}
			})
			return s, output
		}
	}
	execute := func(command func(*testing.B, consoles) string) func(*testing.B, consoles) (sample, string) {
		return func(b *testing.B, c consoles) (s sample, output string) {
			client := harness.MCP(b, nil, "--allow-local-exec")
			args := harness.Args{"session_id": openSession(b, client, command(b, c)), "command": showVersion}
			s = timedIn(b, client, func() {
				for range commands {
					output += harness.OK[terminalReply](b, client, "terminal_exec", args).Output
				}
			})
			return s, output
		}
	}
	const overTelnet = ours + " over telnet"
	results := race(b,
		by(ours, false, execute(func(b *testing.B, c consoles) string {
			return fmt.Sprintf("ssh -F /dev/null -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -p %d bench@127.0.0.1", serveSSH(b, c.devices[0], false))
		})),
		by(overTelnet, false, execute(func(_ *testing.B, c consoles) string { return c.telnet(0) })),
		contestant{name: limit + " over telnet", run: func(b *testing.B) sample {
			c := newConsoles(b, 1, fakedevice.Options{})
			s := timed(func() {
				_, err := onConsole(c.addresses[0], "#", listOf(commands, func(int) string { return showVersion })...)
				check(b, err)
			})
			requireCount(b, strings.Join(c.devices[0].Entered(), "\n"), showVersion, commands)
			return s
		}},
		by(terminalMCP, true, writeAndRead(60)),
		by(terminalMCP+", reads of 10 ms", false, writeAndRead(0.01)),
	).report("%d commands in one open SSH session", commands)
	atLeast(b, "speed against network-terminal-mcp", results.ratio(terminalMCP, ours), 50, "x")
	atMost(b, "time that terminal_exec adds", (results.of(overTelnet).seconds()-results.of(limit+" over telnet").seconds())*1000/float64(commands), 2, " ms")
}

func BenchmarkIdleSessions(b *testing.B) {
	sessions, window := size(500, 3), time.Duration(size(5000, 100))*time.Millisecond
	c, client := newConsoles(b, sessions, fakedevice.Options{}), harness.MCP(b, nil)
	ids := listOf(sessions, func(i int) string { return openSession(b, client, c.telnet(i)) })
	before := cpuTime(b, client.PID)
	time.Sleep(window) // Doing nothing is what is measured.
	atMost(b, fmt.Sprint("one core's time, ", sessions, " sessions"), 100*float64(cpuTime(b, client.PID)-before)/float64(window), 1, "%")
	atMost(b, "peak memory", peakMB(b, client.PID), 150, " MB")
	for _, id := range ids {
		requireCount(b, succeed(b, client, "terminal_exec", harness.Args{"session_id": id, "command": showVersion}), versionMark, 1)
	}
}

func cpuTime(b *testing.B, pid int) time.Duration {
	b.Helper()
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	check(b, err)
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:15], " "), &user, &system)
	check(b, err)
	return (user + system) * 10 * time.Millisecond
}

func BenchmarkFlood(b *testing.B) {
	const megabyte = 1_000_000
	chunk := strings.Repeat(strings.Repeat("x", 98)+"\n", megabyte/100)
	flood := func(megabytes int) (peak float64, took, slowest time.Duration) {
		sent := make(chan struct{})
		c := newConsoles(b, 2, fakedevice.Options{Commands: map[string]func(*fakedevice.Console){"flood": func(c *fakedevice.Console) {
			for range megabytes {
				c.Print(chunk)
				c.Pause(0)
			}
			close(sent)
		}}})
		client := harness.MCP(b, nil)
		loud, quiet := openSession(b, client, c.telnet(0)), openSession(b, client, c.telnet(1))
		start := time.Now()
		succeed(b, client, "terminal_write", harness.Args{"session_id": loud, "data": "flood"})
		for tick := time.Tick(10 * time.Millisecond); ; {
			slowest = max(slowest, timed(func() {
				requireCount(b, succeed(b, client, "terminal_exec", harness.Args{"session_id": quiet, "command": showVersion}), versionMark, 1)
			}).took)
			select {
			case <-tick:
			case <-sent:
				return peakMB(b, client.PID), time.Since(start), slowest
			}
		}
	}
	table("A device that floods one session", "Output", "Time", "Peak memory", "Slowest command in another session")
	var peaks []float64
	for _, megabytes := range []int{size(100, 1), size(1000, 10)} {
		peak, took, slowest := flood(megabytes)
		row(fmt.Sprint(megabytes, " MB"), duration(took.Seconds()), fmt.Sprintf("%.0f MB", peak), duration(slowest.Seconds()))
		peaks = append(peaks, peak)
	}
	atMost(b, "memory for ten times the output", peaks[1]/peaks[0], 1.2, "x")
}

func BenchmarkStartup(b *testing.B) {
	listBytes := map[string]float64{}
	by := func(name string, tools int, command func(*testing.B) *exec.Cmd) contestant {
		return contestant{name: name, run: func(b *testing.B) sample {
			harness.Stdio(b, command(b)).Session.Close() // Fills the page cache, and Python's of bytecode.
			program := command(b)
			start := time.Now()
			client := harness.Stdio(b, program)
			list, err := client.Session.ListTools(b.Context(), nil)
			s := sample{took: time.Since(start), peakMB: peakMB(b, client.PID)}
			check(b, err)
			if len(list.Tools) < tools {
				b.Fatalf("%d tools are listed, not %d", len(list.Tools), tools)
			}
			encoded, err := json.Marshal(list.Tools)
			check(b, err)
			listBytes[name] = float64(len(encoded))
			return s
		}}
	}
	serve := func(args ...string) func(*testing.B) *exec.Cmd {
		return func(b *testing.B) *exec.Cmd {
			command := exec.Command(harness.Binary(b), append([]string{"serve"}, args...)...)
			command.Env = harness.Environ(b, nil)
			return command
		}
	}
	const core = ours + " --toolsets core"
	results := race(b, by(ours, 82+7, serve()), by(core, 20, serve("--toolsets", "core")), by(terminalMCP, 7, terminalMCPCommand)).
		report("Process start to tool list")
	atMost(b, "time", results.of(ours).seconds()*1000, 50, " ms")
	atMost(b, "peak memory", results.of(ours).peakMB(), 40, " MB")
	atMost(b, "size of the full tool list", cmp.Or(listBytes[ours], math.NaN())/1000, 60, " KB")
	atMost(b, "size of the core tool list", cmp.Or(listBytes[core], math.NaN())/1000, 16, " KB")
}
