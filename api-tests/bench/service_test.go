package bench_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

// stopwatch keeps the time of each call to one MCP server, by tool.
type stopwatch struct {
	client *harness.Client
	tools  map[string]outcome
	total  time.Duration
}

func (s *stopwatch) call(b *testing.B, tool string, args harness.Args) (text string) {
	b.Helper()
	took := timed(func() { text = succeed(b, s.client, tool, args) })
	// GNS3's service reports a failure as an ordinary result, encoded twice.
	if text = strings.ReplaceAll(text, `\`, ""); strings.Contains(text, `"error":`) {
		b.Fatalf("%s: %.2000s", tool, text)
	}
	s.tools[tool], s.total = outcome{samples: append(s.tools[tool].samples, took)}, s.total+took.took
	return text
}

// Both services get the same calls. The routers' booting and OSPF's convergence are awaited between calls, and timed apart.
func BenchmarkService(b *testing.B) {
	r := ring{server(b, sandbox.Options{Version: sandbox.V31, MCP: true}), size(10, 3)}
	endpoint, err := r.MCPEndpoint(b.Context())
	check(b, err)
	const theirs = "GNS3's own service"
	tools, whole := map[string]map[string]outcome{ours: {}, theirs: {}}, outcomes{{name: ours}, {name: theirs}}
	by := func(i int, deviceType string, connect func(*testing.B) *harness.Client) contestant {
		return contestant{name: whole[i].name, run: func(b *testing.B) sample {
			calls := stopwatch{client: connect(b), tools: tools[whole[i].name]}
			whole[i].samples = append(whole[i].samples, timed(func() { r.bySharedTools(b, &calls, deviceType) }))
			return sample{took: calls.total}
		}}
	}
	results := race(b, by(0, "frr", r.client), by(1, "cisco_ios_telnet", func(b *testing.B) *harness.Client {
		return harness.Connect(b, &mcp.SSEClientTransport{Endpoint: endpoint})
	})).report("A ring of %d FRR routers under QEMU on GNS3 3.1: time in the calls", r.routers)
	whole.report("The same, with the waits for booting and for OSPF")
	atLeast(b, "speed of the calls against GNS3's own service", results.ratio(theirs, ours), 10, "x")

	table("Each of those tools", "Tool", ours, theirs)
	slowest := 0.0
	for _, tool := range slices.Sorted(maps.Keys(tools[ours])) {
		row("`"+tool+"`", duration(tools[ours][tool].seconds()), duration(tools[theirs][tool].seconds()))
		slowest = max(slowest, tools[ours][tool].seconds()/tools[theirs][tool].seconds())
	}
	atMost(b, "time of our slowest tool against theirs", slowest, 1, "x")
}

func (r ring) bySharedTools(b *testing.B, calls *stopwatch, deviceType string) {
	type args = harness.Args
	name, template := newProjectName(), r.id(b, "template", "FRR")
	router := func(i int) string { return fmt.Sprint("r", i+1) }
	r.do(b, http.MethodPut, "/templates/"+template, object{"tags": []string{"device_type:" + deviceType}}, nil)
	calls.call(b, "template_list", args{})
	calls.call(b, "project_create", args{"name": name})
	p := r.adopt(b, name)
	on := func(tool string, more args) string {
		more["project_id"] = strings.TrimPrefix(p.path, "/projects/")
		return calls.call(b, tool, more)
	}
	on("node_create", args{"template_id": template, "nodes": listOf(r.routers, func(i int) args { return args{"name": router(i), "x": 100 * i} })})
	nodes := p.named(b, r.routers, "stopped", router)
	on("link_create", args{"links": listOf(r.routers, func(i int) args {
		return args{"nodes": []any{nodes[i].ID, 0, 0, nodes[r.next(i)-1].ID, 1, 0}}
	})})
	on("node_start_all", args{})
	each(b, r.routers, func(i int) error { return awaitBoot(nodes[i]) })
	on("device_config_send", args{"template": ringTemplate, "device_configs": listOf(r.routers, func(i int) args {
		return args{"device_name": router(i), "vars": args{"id": i + 1, "previous": r.previous(i)}}
	})})
	r.awaitOSPF(b, p)
	requireCount(b, on("device_show_run", args{"device_configs": listOf(r.routers, func(i int) args {
		return args{"device_name": router(i), "commands": []string{"show ip ospf neighbor"}}
	})}), "Full/", 2*r.routers)
	on("node_list", args{})
	on("link_list", args{})
	on("node_stop_all", args{})
}
