package serving_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/tools"
)

// startPC makes a project in which pc1 runs and is linked to pc2.
func startPC(t *testing.T, client *harness.Client, project string) {
	t.Helper()
	harness.OK[any](t, client, "project_create", harness.Args{"name": project})
	t.Cleanup(func() { harness.OK[any](t, client, "project_delete", harness.Args{"project_id": project}) })
	harness.OK[any](t, client, "node_create", harness.Args{"project_id": project, "template_id": "VPCS", "nodes": []harness.Args{{"name": "pc1"}, {"name": "pc2"}}})
	harness.OK[any](t, client, "link_create", harness.Args{"project_id": project, "nodes": []any{"pc1", 0, 0, "pc2", 0, 0}})
	harness.OK[any](t, client, "node_start", harness.Args{"project_id": project, "node_id": "pc1"})
}

// Every tool that --read-only offers is called through a proxy that sees all it asks of GNS3.
func TestReadOnlyChangesNothing(t *testing.T) {
	t.Parallel()
	server := harness.Server(t, sandbox.Options{})
	full := harness.MCP(t, server.Env())
	startPC(t, full, "watched")

	var requests atomic.Int64
	relay := httputil.NewSingleHostReverseProxy(must(url.Parse(server.URL)))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.Method != http.MethodGet && !strings.HasSuffix(r.URL.Path, "/authenticate") || strings.Contains(r.URL.Path, "/console") {
			t.Errorf("read-only sent %s %s", r.Method, r.URL.Path)
		}
		relay.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	client := harness.MCP(t, append(server.Env(), "GNS3_URL="+proxy.URL), "--read-only")

	known := harness.Args{
		"project_id": "watched", "node_id": "pc1", "link_id": "pc1:e0", "template_id": "VPCS", "compute_id": "local", "emulator": "qemu",
		"symbol_id": ":/symbols/classic/router.svg", "drawing_id": "none", "appliance_id": "none", "image_id": "none", "job_id": "none",
	}
	callAll := func() {
		for _, tool := range must(client.Session.ListTools(t.Context(), nil)).Tools {
			args, schema := harness.Args{}, must(tools.Encode(tool.InputSchema))
			for name, value := range known {
				if gjson.Get(schema, "properties."+name).Exists() {
					args[name] = value
				}
			}
			if result := client.Call(t, tool.Name, args); strings.Contains(result.Text, "ws_url") || !tool.Annotations.ReadOnlyHint {
				t.Errorf("read-only offers %s: %s", tool.Name, result.Text)
			}
		}
	}
	callAll()
	// Reading must not open a closed project either.
	harness.OK[any](t, full, "project_close", harness.Args{"project_id": "watched"})
	callAll()
	if requests.Load() < 50 {
		t.Errorf("only %d requests reached the proxy", requests.Load())
	}

	for _, tool := range []string{"project_delete", "open_session", "terminal_write", "device_show_run", "node_wait", "node_console", "lab_test"} {
		if _, err := client.Session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool}); err == nil || !strings.Contains(err.Error(), "unknown tool") {
			t.Errorf("%s gave %v", tool, err)
		}
	}
}
