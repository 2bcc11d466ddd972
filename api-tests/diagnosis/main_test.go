// Package diagnosis_test plants faults by seed in labs of real routers, and has them found and mended.
package diagnosis_test

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/netip"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func TestMain(m *testing.M) { harness.Main(m) }

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// running is a lab on the sandbox, with what it was like when it was healthy.
type running struct {
	lab.Runner
	t              *testing.T
	file           *labfile.File
	env            []string
	random         *rand.Rand
	graph          gns3client.Graph
	targets        map[string]devicecfg.Target
	routers, hosts []string
	configs        map[string]string
	state          map[string]*network.Node
}

func apply(t *testing.T, file *labfile.File) *running {
	t.Helper()
	server := harness.Server(t, sandbox.Options{Docker: true})
	client := must(gns3client.New(gns3client.Config{URL: server.URL, User: server.User, Password: server.Password}))(t)
	l := &running{Runner: lab.Runner{Client: client, Pool: devicecfg.NewPool()}, t: t, file: file, env: server.Env()}
	t.Cleanup(func() {
		l.Pool.Close()
		must(l.Destroy(context.Background(), file.Name, false))(t)
	})
	if outcome := must(l.Apply(t.Context(), file, lab.ApplyOptions{}))(t); outcome.Failed() {
		t.Fatal(outcome)
	}
	return l
}

func start(t *testing.T, name string, seed uint64) *running {
	t.Helper()
	l := apply(t, must(labfile.Load("testdata/"+name+".yaml"))(t))
	l.random = rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(name)))))
	if last, healthy := l.becomesHealthy(2 * time.Minute); !healthy {
		t.Fatalf("a healthy lab:\n%s", last)
	}
	l.graph = must(l.Client.Projects.Graph(t.Context(), l.file.Name))(t)
	slices.SortFunc(l.graph.Links, func(a, b gns3client.Link) int { return strings.Compare(a.String(), b.String()) })
	project := must(gns3node.Load(t.Context(), l.Client, l.file.Name))(t)
	l.targets, l.configs, l.state = map[string]devicecfg.Target{}, map[string]string{}, map[string]*network.Node{}
	for _, node := range l.file.Nodes {
		l.targets[node.Name] = project.Target(node.Name, "")
		l.on(node.Name, func(s *devicecfg.Session) {
			switch l.state[node.Name] = must(s.State(t.Context()))(t); {
			case l.state[node.Name].Role == network.Router:
				l.routers, l.configs[node.Name] = append(l.routers, node.Name), must(s.Running(t.Context()))(t)
			case l.state[node.Name].Role == network.Host && node.Name != "spare":
				l.hosts = append(l.hosts, node.Name)
			}
		})
	}
	return l
}

func (l *running) on(node string, work func(*devicecfg.Session)) {
	s := l.Pool.Session(l.targets[node], 0)
	defer s.Close()
	work(s)
}

func (l *running) address(host string) netip.Prefix {
	return l.state[host].Interface("eth0").Addresses[0]
}

func (l *running) send(node string, lines []string) (err error) {
	l.on(node, func(s *devicecfg.Session) {
		_, err = s.Push(l.t.Context(), strings.Join(lines, "\n"), devicecfg.Changes{})
	})
	return err
}

func (l *running) run(arguments ...string) (string, error) {
	command := exec.CommandContext(l.t.Context(), harness.Binary(l.t), arguments...)
	command.Env = harness.Environ(l.t, l.env)
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%v: %w: %s", arguments, err, output)
	}
	return string(output), err
}

func (l *running) call(tool []string) error {
	_, err := l.run(slices.Concat([]string{"call", tool[0], "project_id=" + l.file.Name}, tool[1:])...)
	return err
}

// mend sends a finding's fix as a user would.
func (l *running) mend(finding network.Finding) error {
	if finding.FixOn == "" {
		for _, line := range finding.Fix {
			if _, err := l.run(must(shellquote.Split(line))(l.t)[1:]...); err != nil {
				return err
			}
		}
		return nil
	}
	err := l.send(finding.FixOn, finding.Fix)
	for node, lines := range finding.AlsoFix {
		if err == nil {
			err = l.send(node, lines)
		}
	}
	return err
}

// diagnose reads the project as if it had been drawn by hand, or else with its file.
func (l *running) diagnose(withFile bool, options lab.DiagnoseOptions) network.Diagnosis {
	l.t.Helper()
	if withFile {
		return must(l.DiagnoseFile(l.t.Context(), l.file, options))(l.t)
	}
	return must(l.Diagnose(l.t.Context(), l.file.Name, options))(l.t)
}

func (l *running) becomesHealthy(within time.Duration) (last network.Diagnosis, healthy bool) {
	// Twice running, since a router may still renew its announcements just after the last neighbour has come up.
	for deadline, before := time.Now().Add(within), false; time.Now().Before(deadline); time.Sleep(time.Second) {
		if last = l.diagnose(true, lab.DiagnoseOptions{}); last.Healthy && before {
			break
		}
		before = last.Healthy
	}
	return last, last.Healthy
}
