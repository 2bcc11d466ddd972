package bench_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

func BenchmarkPower(b *testing.B) {
	const route = "the server's all-nodes route"
	p := server(b, sandbox.Options{}).createProject(b)
	nodes := p.add(b, "VPCS", size(100, 4))
	ways := []struct {
		name string
		act  func(b *testing.B, action string) sample
	}{
		{ours, func(b *testing.B, action string) sample {
			client := p.client(b)
			return timedIn(b, client, func() { succeed(b, client, "node_"+action+"_all", harness.Args{"project_id": p.name}) })
		}},
		{limit, func(b *testing.B, action string) sample { return timed(func() { p.power(b, action, nodes) }) }},
		{route, func(b *testing.B, action string) sample {
			return timed(func() { p.do(b, http.MethodPost, p.path+"/nodes/"+action, object{}, nil) })
		}},
	}
	status := map[string]string{"start": "started", "stop": "stopped"}
	for _, step := range []struct {
		before, action string
		target         float64
	}{{"stop", "start", 3}, {"start", "stop", 0.95}} {
		var contestants []contestant
		for _, way := range ways {
			contestants = append(contestants, contestant{name: way.name, run: func(b *testing.B) sample {
				p.power(b, step.before, nodes)
				p.require(b, len(nodes), status[step.before])
				s := way.act(b, step.action)
				p.require(b, len(nodes), status[step.action])
				return s
			}})
		}
		results := race(b, contestants...).report("%d VPCS nodes: %s", len(nodes), step.action)
		atLeast(b, step.action+": speed against the server's route", results.ratio(route, ours), step.target, "x")
	}
}

// In the VPCS job, PCs 0 and 1 are a pair, then 2 and 3, and each pings its partner.
func pcName(i int) string    { return fmt.Sprint("pc", i) }
func pcAddress(i int) string { return fmt.Sprint("10.0.0.", i+1) }
func pcPing(i int) string    { return "ping " + pcAddress(i^1) + " -c 1" }

func BenchmarkVPCS(b *testing.B) {
	g, pcs := server(b, sandbox.Options{Version: sandbox.V22}), size(50, 2)
	by := func(name string, slow bool, build func(b *testing.B) (s sample, p project, pings string)) contestant {
		return contestant{name: name, slow: slow, run: func(b *testing.B) sample {
			s, p, pings := build(b)
			p.require(b, pcs, "started")
			requireReplies(b, pcs, pings)
			return s
		}}
	}
	withGNS3fy := func(script peer) contestant {
		return by(script.name, script.slow, func(b *testing.B) (sample, project, string) {
			name := newProjectName()
			s, pings := script.run(b, peerJob{Project: name, PCs: pcs, Env: g.Env()})
			return s, g.adopt(b, name), pings
		})
	}
	usual := peer{name: "gns3fy and Netmiko, 10 threads", script: "with_gns3fy.py", threads: 10, slow: true}
	results := race(b,
		by(ours, false, func(b *testing.B) (s sample, _ project, pings string) {
			client, name := g.client(b), newProjectName()
			s = timedIn(b, client, func() { pings = pairsByTools(b, client, name, pcs) })
			return s, g.adopt(b, name), pings
		}),
		by(limit, false, func(b *testing.B) (s sample, p project, pings string) {
			s = timed(func() {
				p = g.createProject(b)
				pings = pingPartners(b, pairsByRequests(b, p, pcs, node.address))
			})
			return s, p, pings
		}),
		withGNS3fy(usual),
		withGNS3fy(peer{name: "gns3fy and Netmiko, a thread per PC, also to start them", script: usual.script, threads: pcs, tuned: true}),
	).report("%d VPCS nodes on GNS3 2.2: build, address, ping", pcs)
	atLeast(b, "speed against gns3fy with Netmiko on 10 threads", results.ratio(usual.name, ours), 5, "x")
}

func pairsByTools(b *testing.B, client *harness.Client, name string, pcs int) string {
	type args = harness.Args
	succeed(b, client, "project_create", args{"name": name})
	succeed(b, client, "node_create", args{"project_id": name, "template_id": "VPCS", "nodes": listOf(pcs, func(i int) args { return args{"name": pcName(i)} })})
	succeed(b, client, "link_create", args{"project_id": name, "links": listOf(pcs/2, func(i int) args {
		return args{"nodes": []any{pcName(2 * i), 0, 0, pcName(2*i + 1), 0, 0}}
	})})
	succeed(b, client, "node_start_all", args{"project_id": name})
	succeed(b, client, "vpcs_config_set", args{"project_id": name, "device_configs": listOf(pcs, func(i int) args {
		return args{"device_name": pcName(i), "ip": pcAddress(i) + "/24"}
	})})
	return succeed(b, client, "device_show_run", args{"project_id": name, "device_configs": listOf(pcs, func(i int) args {
		return args{"device_name": pcName(i), "commands": []string{pcPing(i)}}
	})})
}

func pairsByRequests(b *testing.B, p project, pcs int, console func(node) string, then ...string) []node {
	nodes := p.add(b, "VPCS", pcs)
	for i, n := range nodes {
		// The template route of 2.2 takes a name, and that of 3.0 does not.
		if p.Version != sandbox.V22 {
			p.do(b, http.MethodPut, p.path+"/nodes/"+n.ID, object{"name": pcName(i)}, nil)
		}
	}
	for i := 0; i < pcs; i += 2 {
		p.link(b, nodes[i], nodes[i+1])
	}
	p.power(b, "start", nodes)
	each(b, pcs, func(i int) error {
		_, err := onConsole(console(nodes[i]), "> ", append([]string{firstPrompt, "ip " + pcAddress(i) + "/24"}, then...)...)
		return err
	})
	return nodes
}

func requireReplies(b *testing.B, pcs int, pings string) {
	b.Helper()
	for i := range pcs {
		requireCount(b, pings, pcAddress(i)+" icmp_seq=1 ttl=64", 1)
	}
}

func pingPartners(b *testing.B, nodes []node) string {
	pings := make([]string, len(nodes))
	each(b, len(nodes), func(i int) (err error) {
		pings[i], err = onConsole(nodes[i].address(), "> ", pcPing(i))
		return err
	})
	return strings.Join(pings, "")
}
