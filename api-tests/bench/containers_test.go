package bench_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

var withDocker = sandbox.Options{Docker: true, Nodes: 600}

// ringLab is an OSPF ring from intent, in which each router's eth0 leads to the next.
func ringLab(name string, routers int) string {
	return fmt.Sprintf("name: %s\ntopology:\n  defaults: {template: FRR-docker, platform: frr, ospf: {area: 0}}\n  nodes: {\"r[1-%d]\": {}}\n  links:\n", name, routers) +
		strings.Join(listOf(routers, func(i int) string { return fmt.Sprintf("    - [\"r%d:eth0\", \"r%d:eth1\"]\n", i+1, (i+1)%routers+1) }), "") +
		"tests: [{healthy: {}, within: 10m}]\n"
}

func writeLab(b *testing.B, text string) string {
	path := filepath.Join(b.TempDir(), "lab.yaml")
	check(b, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// awaitLoopbacks returns when every router has a route to every other's loopback.
func awaitLoopbacks(b *testing.B, nodes []node) {
	deadline := time.Now().Add(10 * time.Minute)
	each(b, len(nodes), func(i int) error {
		for time.Now().Before(deadline) {
			routes, err := onConsole(nodes[i].address(), "# ", "terminal length 0", "show ip route ospf")
			if err != nil || strings.Count(routes, "/32") == len(nodes) {
				return err
			}
			time.Sleep(time.Second)
		}
		return fmt.Errorf("OSPF did not converge on %s", nodes[i].Name)
	})
}

func BenchmarkFleet(b *testing.B) {
	g, routers := server(b, withDocker), size(100, 3)
	router := func(i int) string { return fmt.Sprint("r", i+1) }
	configs := b.TempDir()
	runCLI(b, harness.Environ(b, nil), nil, "lab", "render", "-o", configs, writeLab(b, ringLab("ring", routers)))
	results := race(b,
		contestant{name: ours, run: func(b *testing.B) sample {
			client, name := g.client(b), newProjectName()
			s := timedIn(b, client, func() {
				requireCount(b, succeed(b, client, "lab_apply", harness.Args{"lab": ringLab(name, routers), "test": true}), `"passed":1`, 1)
			})
			p := g.adopt(b, name)
			awaitLoopbacks(b, p.named(b, routers, "started", router))
			return s
		}},
		contestant{name: limit, run: func(b *testing.B) sample {
			return timed(func() {
				p := g.createProject(b)
				nodes := p.add(b, "FRR-docker", routers)
				for i, n := range nodes {
					p.do(b, http.MethodPost, p.path+"/links", object{"nodes": []object{
						{"node_id": n.ID, "adapter_number": 0, "port_number": 0}, {"node_id": nodes[(i+1)%routers].ID, "adapter_number": 1, "port_number": 0},
					}}, nil)
				}
				p.power(b, "start", nodes)
				each(b, routers, func(i int) error {
					config, err := os.ReadFile(filepath.Join(configs, router(i)+".cfg"))
					if err == nil {
						err = awaitBoot(nodes[i])
					}
					if err == nil {
						lines := listOf(strings.Count(string(config), "\n"), func(n int) string { return strings.TrimSpace(strings.Split(string(config), "\n")[n]) })
						_, err = onConsole(nodes[i].address(), "# ", append(inConfigMode(lines), "write memory")...)
					}
					return err
				})
				awaitLoopbacks(b, nodes)
			})
		}},
	).report("From a file to %d healthy FRR containers in an OSPF ring", routers)
	atMost(b, "time against the plain loop", results.ratio(ours, limit), 1.2, "x")
}

func BenchmarkTeardown(b *testing.B) {
	const route = "the server's route"
	g, containers := server(b, withDocker), size(50, 2)
	by := func(name string, remove func(*testing.B, project) sample) contestant {
		return contestant{name: name, slow: name == route, run: func(b *testing.B) sample {
			p := project{gns3: g, name: newProjectName()}
			g.do(b, http.MethodPost, "/projects", object{"name": p.name, "auto_close": false}, nil)
			p.path = "/projects/" + g.id(b, "project", p.name)
			g.do(b, http.MethodPut, p.path, object{"variables": []object{{"name": sandbox.GracefulStop, "value": "1"}}}, nil)
			p.power(b, "start", p.add(b, "FRR-docker", containers))
			p.require(b, containers, "started")
			s := remove(b, p)
			if g.api.Do(b.Context(), http.MethodGet, p.path, nil, nil) == nil {
				b.Fatal("the project is still there")
			}
			return s
		}}
	}
	results := race(b,
		by(ours, func(b *testing.B, p project) sample {
			client := g.client(b)
			return timed(func() { succeed(b, client, "project_delete", harness.Args{"project_id": p.name}) })
		}),
		by(route, func(b *testing.B, p project) sample {
			return timed(func() { g.do(b, http.MethodDelete, p.path, nil, nil) })
		}),
	).report("Delete a running lab of %d containers", containers)
	atLeast(b, "speed against the server's route", results.ratio(route, ours), 5, "x")
}

func BenchmarkNetworkFeatures(b *testing.B) {
	type args = harness.Args
	g := server(b, withDocker)
	for _, routers := range []int{size(10, 3), size(100, 4)} {
		b.Run(count(routers, "router"), func(b *testing.B) {
			name, input := newProjectName(), count(routers, "router")
			file := args{"lab": ringLab(name, routers)}
			succeed(b, g.client(b), "lab_apply", args{"lab": file["lab"], "test": true})
			g.adopt(b, name)
			timeFeatures(b, g, "Network tools through each interface, on FRR containers", []feature{
				{tool: "lab_render", input: input, args: always(file), want: "router ospf"},
				{tool: "lab_apply", input: input + ", no change", args: always(file), want: "no changes"},
				{tool: "device_state", input: input, args: always(args{"project_id": name}), want: `"ospf"`},
				{tool: "lab_diagnose", input: input, args: always(args{"project_id": name}), want: `"findings":[]`},
				{tool: "lab_test", input: input + ", `healthy`", args: always(file), want: `"passed":1`},
				{tool: "device_config_send", input: input + ", `check`", want: `"changed":true`,
					args: always(args{"project_id": name, "node_ids": []string{"r*"}, "config_commands": []string{"ip route 192.0.2.0/24 blackhole"}, "check": true})},
			})
		})
	}
}
