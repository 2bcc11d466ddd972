package bench_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

// pairsLab is a lab file of nodes linked in pairs.
func pairsLab(name string, nodes int, node func(i int) string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "name: %s\ntopology:\n  nodes:\n", name)
	for i := range nodes {
		fmt.Fprintf(&text, "    %s: %s\n", pcName(i), node(i))
	}
	text.WriteString("  links:\n")
	for i := 0; i < nodes; i += 2 {
		fmt.Fprintf(&text, "    - endpoints: [%s, %s]\n", pcName(i), pcName(i+1))
	}
	return text.String()
}

func BenchmarkLabApply(b *testing.B) {
	g, pcs := server(b, sandbox.Options{}), size(100, 2)
	plain := func(name string, build func(*testing.B, project) []node) contestant {
		return contestant{name: name, run: func(b *testing.B) sample {
			var nodes []node
			s := timed(func() { nodes = build(b, g.createProject(b)) })
			time.Sleep(time.Second) // A console can lose what is typed just as its last client leaves.
			requireReplies(b, pcs, pingPartners(b, nodes))
			return s
		}}
	}
	var again []sample
	results := race(b,
		contestant{name: ours, run: func(b *testing.B) sample {
			client, name := g.client(b), newProjectName()
			args := harness.Args{"lab": pairsLab(name, pcs, func(i int) string { return "{template: VPCS, ip: " + pcAddress(i) + "/24}" })}
			s := timedIn(b, client, func() { succeed(b, client, "lab_apply", args) })
			again = append(again, timed(func() { requireCount(b, succeed(b, client, "lab_apply", args), `"changes"`, 0) }))
			requireReplies(b, pcs, pingPartners(b, g.adopt(b, name).named(b, pcs, "started", pcName)))
			return s
		}},
		plain(limit, func(b *testing.B, p project) []node {
			return pairsByRequests(b, p, pcs, p.webSocket, "save", "show ip")
		}),
		plain(limit+" by direct telnet, without reading back", func(b *testing.B, p project) []node { return pairsByRequests(b, p, pcs, node.address, "save") }),
	).report("lab_apply of %d addressed VPCS nodes", pcs)
	atMost(b, "time against the plain loop", results.ratio(ours, limit), 1.2, "x")
	atMost(b, "time of an apply that changes nothing", outcome{samples: again}.seconds(), 0.5, " s")
}

// Planning is all of gns3kit's own work on a lab file, without the server's.
func BenchmarkLabPlan(b *testing.B) {
	g := server(b, sandbox.Options{})
	plan := func(nodes int) contestant {
		return contestant{name: fmt.Sprint(nodes, " nodes"), run: func(b *testing.B) sample {
			client := g.client(b)
			args := harness.Args{"dry_run": true, "lab": pairsLab(newProjectName(), nodes, func(i int) string {
				return fmt.Sprintf("{template: FRR, platform: frr, vars: {id: %d}, config: \"hostname {{ name }}\\nip route 10.0.0.0/8 blackhole tag {{ id }}\\n\"}", i+1)
			})}
			return timedIn(b, client, func() {
				if summary := harness.OK[struct{ Summary string }](b, client, "lab_apply", args).Summary; !strings.Contains(summary, fmt.Sprint(nodes, " nodes")) {
					b.Fatalf("the plan is %q", summary)
				}
			})
		}}
	}
	results := race(b, plan(size(100, 2)), plan(size(1000, 20))).report("lab_apply with dry_run, of routers with templates")
	atMost(b, "time for ten times the nodes", results[1].seconds()/results[0].seconds(), linear, "x")
	atMost(b, "memory for ten times the nodes", results[1].peakMB()/results[0].peakMB(), 10, "x")
}

// ringTemplate configures router id, whose eth0 leads to the next router and eth1 to the previous one.
const ringTemplate = `{% for port, subnet in [("eth0", id), ("eth1", previous)] %}
interface {{ port }}
 ip address 10.0.{{ subnet }}.{{ id }}/24
 ip ospf area 0
 ip ospf network point-to-point
 ip ospf hello-interval 1
{% endfor %}
router ospf
`

// conversation counts what a model would write and read.
type conversation struct {
	client       *harness.Client
	calls, bytes int
}

func (c *conversation) call(b *testing.B, tool string, args harness.Args) string {
	b.Helper()
	input, err := json.Marshal(args)
	check(b, err)
	text := succeed(b, c.client, tool, args)
	c.calls++
	c.bytes += len(tool) + len(input) + len(text)
	return text
}

// ring is a lab of routers r1 to rN.
type ring struct {
	gns3
	routers int
}

func (r ring) previous(i int) int { return (i+r.routers-1)%r.routers + 1 }
func (r ring) next(i int) int     { return (i+1)%r.routers + 1 }

// farAddress is on the other side of the ring from r1.
func (r ring) farAddress() string { return fmt.Sprintf("10.0.%d.%[1]d", r.routers/2+1) }

// awaitOSPF returns when every router has both neighbours and a route to every subnet.
func (r ring) awaitOSPF(b *testing.B, p project) {
	b.Helper()
	nodes, deadline := p.require(b, r.routers, "started"), time.Now().Add(3*time.Minute)
	each(b, r.routers, func(i int) error {
		for time.Now().Before(deadline) {
			neighbours, errNeighbours := onConsole(nodes[i].address(), "# ", "show ip ospf neighbor")
			routes, errRoutes := onConsole(nodes[i].address(), "# ", "show ip route ospf")
			if err := cmp.Or(errNeighbours, errRoutes); err != nil || strings.Count(neighbours, "Full") == 2 && strings.Count(routes, "/24") == r.routers {
				return err
			}
			time.Sleep(time.Second) // Asking without a pause would starve the emulated routers.
		}
		return fmt.Errorf("OSPF did not converge on %s", nodes[i].Name)
	})
}

func (r ring) byLabFile(b *testing.B, c *conversation) {
	name := newProjectName()
	var lab strings.Builder
	fmt.Fprintf(&lab, "name: %s\ntopology:\n  defaults: {template: FRR, config: r.j2}\n  nodes:\n", name)
	for i := range r.routers {
		fmt.Fprintf(&lab, "    r%d: {vars: {id: %[1]d, previous: %d}}\n", i+1, r.previous(i))
	}
	lab.WriteString("  links:\n")
	for i := range r.routers {
		fmt.Fprintf(&lab, "    - endpoints: [r%d:e0, r%d:e1]\n", i+1, r.next(i))
	}
	fmt.Fprintf(&lab, `tests:
  - {show: {nodes: r*, command: show ip ospf neighbor, regex: '(?s)Full.*Full'}, within: 180s}
  - {ping: {from: r1, to: %s}, within: 60s}
`, r.farAddress())
	args := harness.Args{"lab": lab.String(), "files": map[string]string{"r.j2": ringTemplate}, "test": true}
	requireCount(b, c.call(b, "lab_apply", args), `"passed":2`, 1)
	r.awaitOSPF(b, r.adopt(b, name))
}

// byOriginalTools is the best case for GNS3's 82 tools: every batch form is
// used, and the waits for booting and for OSPF, which take repeated calls, are free.
func (r ring) byOriginalTools(b *testing.B, c *conversation) {
	type args = harness.Args
	name, router := newProjectName(), func(n int) string { return fmt.Sprint("r", n) }
	c.call(b, "template_list", args{})
	var created struct {
		ID string `json:"project_id"`
	}
	check(b, json.Unmarshal([]byte(c.call(b, "project_create", args{"name": name})), &created))
	on := func(more args) args {
		more["project_id"] = created.ID
		return more
	}
	var nodes []struct{ Node node }
	check(b, json.Unmarshal([]byte(c.call(b, "node_create", on(args{
		"template_id": r.id(b, "template", "FRR"), "nodes": listOf(r.routers, func(i int) args { return args{"name": router(i + 1)} }),
	}))), &nodes))
	c.call(b, "link_create", on(args{"links": listOf(r.routers, func(i int) args {
		return args{"nodes": []any{nodes[i].Node.ID, 0, 0, nodes[r.next(i)-1].Node.ID, 1, 0}}
	})}))
	c.call(b, "node_start_all", on(args{}))
	succeed(b, c.client, "node_wait", on(args{}))
	c.call(b, "device_config_send", on(args{"template": ringTemplate, "device_configs": listOf(r.routers, func(i int) args {
		return args{"device_name": router(i + 1), "vars": args{"id": i + 1, "previous": r.previous(i)}}
	})}))
	r.awaitOSPF(b, r.adopt(b, name))
	checks := listOf(r.routers, func(i int) args {
		return args{"device_name": router(i + 1), "commands": []string{"show ip ospf neighbor"}}
	})
	checks[0]["commands"] = []string{"show ip ospf neighbor", "ping " + r.farAddress()}
	if answer := c.call(b, "device_show_run", on(args{"device_configs": checks})); !strings.Contains(answer, "bytes from "+r.farAddress()) {
		b.Fatalf("no reply: %s", answer)
	}
}

func BenchmarkContext(b *testing.B) {
	r := ring{server(b, sandbox.Options{}), size(10, 3)}
	table(fmt.Sprintf("Context to build and check a ring of %d FRR routers", r.routers), "", "Calls", "Bytes of arguments and results")
	talk := func(name string, build func(*testing.B, *conversation)) (calls, bytes float64) {
		var c conversation
		if !b.Run(name, func(b *testing.B) {
			c.client = r.client(b)
			build(b, &c)
		}) {
			row(name, "failed", "")
			return math.NaN(), math.NaN()
		}
		row(name, fmt.Sprint(c.calls), fmt.Sprint(c.bytes))
		return float64(c.calls), float64(c.bytes)
	}
	calls, bytes := talk("lab_apply with test", r.byLabFile)
	originalCalls, originalBytes := talk("the 82 tools alone, in batches", r.byOriginalTools)
	atMost(b, "calls against the 82 tools", calls/originalCalls, 0.2, "x")
	atMost(b, "bytes against the 82 tools", bytes/originalBytes, 0.2, "x")
}
