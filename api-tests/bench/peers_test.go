package bench_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

// The newest releases on PyPI. scrapli was rewritten on a Zig core in 2026, so its last pure-Python release runs too.
var (
	peerPackages = []string{
		"nornir==3.6.0", "nornir-netmiko==1.0.1", "netmiko==4.8.0", "scrapli==2026.10.14", "gns3fy==0.8.0",
		"pydantic==1.9.2", // With a later one, gns3fy sends a field that the server refuses.
	}
	// ownPackages is for the scripts that cannot share those.
	ownPackages = map[string][]string{
		"with_classic_scrapli.py": {"scrapli==2026.2.20"},
		"with_nornir_scrapli.py":  {"nornir-scrapli==2026.10.13", "ssh2-python"},
		"with_ansible.py":         {"ansible==12.3.0", "ansible-pylibssh==1.4.0"},
	}
)

const terminalMCP = "network-terminal-mcp 0.1.2"

// peerJob is the Job of peers/job.py.
type peerJob struct {
	Ports   []int    `json:"ports,omitempty"`
	Lines   []string `json:"lines,omitempty"`
	Show    string   `json:"show,omitempty"`
	Threads int      `json:"threads,omitempty"`
	Tuned   bool     `json:"tuned,omitempty"`
	Project string   `json:"project,omitempty"`
	PCs     int      `json:"pcs,omitempty"`
	Env     []string `json:"-"`
}

// peer is a script in peers/ with its settings.
type peer struct {
	name, script string
	threads      int
	tuned, slow  bool
}

var (
	netmiko10    = peer{name: "Nornir and Netmiko, 10 threads", script: "with_nornir.py", threads: 10, slow: true}
	netmiko100   = peer{name: "Nornir and Netmiko, 100 threads", script: "with_nornir.py", threads: 100}
	netmikoTuned = peer{name: "Nornir and Netmiko, 100 threads, no echo check", script: "with_nornir.py", threads: 100, tuned: true}
	scrapli      = peer{name: "scrapli 2026.10.14, 100 threads", script: "with_scrapli.py", threads: 100}
	scrapliTuned = peer{name: "scrapli 2026.10.14, 100 threads, short read delays", script: "with_scrapli.py", threads: 100, tuned: true}
	scrapliAsync = peer{name: "scrapli 2026.2.20, asyncio", script: "with_classic_scrapli.py"}
)

func (p peer) named(name string) peer {
	p.name = name
	return p
}

func (p peer) once() peer {
	p.slow = true
	return p
}

// run returns the script's own timing, which leaves out Python's start and imports, and its output.
func (p peer) run(b *testing.B, job peerJob) (sample, string) {
	b.Helper()
	name, requirements := "peers", peerPackages
	if own, found := ownPackages[p.script]; found {
		name, requirements = strings.TrimSuffix(p.script, ".py"), own
	}
	python, err := sandbox.Python(b.Context(), name, requirements...)
	check(b, err)
	job.Threads, job.Tuned = p.threads, p.tuned
	input, err := json.Marshal(job)
	check(b, err)
	script, err := filepath.Abs(filepath.Join("peers", p.script))
	check(b, err)

	command := exec.CommandContext(b.Context(), python, script)
	var complaints bytes.Buffer
	command.Dir, command.Env = b.TempDir(), harness.Environ(b, job.Env)
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaints
	output, err := command.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%s", p.script, err, complaints.Bytes()[max(0, complaints.Len()-2000):])
	}
	var result struct {
		Seconds float64 `json:"seconds"`
		PeakMB  float64 `json:"peak_mb"`
		Output  string  `json:"output"`
	}
	check(b, json.Unmarshal(output, &result))
	return sample{took: time.Duration(result.Seconds * float64(time.Second)), peakMB: result.PeakMB}, result.Output
}

// terminalMCPCommand returns how to start network-terminal-mcp, with a home folder of its own.
func terminalMCPCommand(b *testing.B) *exec.Cmd {
	b.Helper()
	python, err := sandbox.PythonFrom(b.Context(), newPython(b), "terminal-mcp", "network-terminal-mcp==0.1.2")
	check(b, err)
	command := exec.Command(python, "-m", "network_terminal_mcp")
	command.Env = []string{"HOME=" + b.TempDir()}
	return command
}

// newPython finds Python 3.12 or later on PATH or under pyenv.
func newPython(b *testing.B) string {
	b.Helper()
	home, _ := os.UserHomeDir()
	pyenv, _ := filepath.Glob(filepath.Join(home, ".pyenv/versions/3.*/bin/python3"))
	for _, python := range append([]string{"python3", "python3.14", "python3.13", "python3.12"}, pyenv...) {
		if exec.Command(python, "-c", "import sys; sys.exit(sys.version_info < (3, 12))").Run() == nil {
			return python
		}
	}
	b.Fatal(terminalMCP + " needs Python 3.12 or later on PATH")
	return ""
}
