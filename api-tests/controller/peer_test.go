package controller

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/tools"
)

func TestGNS3sOwnService(t *testing.T) {
	t.Parallel()
	server := harness.OwnServer(t, sandbox.Options{Version: sandbox.V31, MCP: true})
	ours := connect(t, server)
	theirs := harness.Connect(t, &mcp.SSEClientTransport{Endpoint: must(server.MCPEndpoint(t.Context()))})
	listed := must(theirs.Session.ListTools(t.Context(), nil)).Tools
	if len(listed) < 78 {
		t.Fatalf("it lists only %d tools", len(listed))
	}

	t.Run("parameters", func(t *testing.T) {
		for _, tool := range listed {
			checkWeTake(t, tool)
		}
	})
	t.Run("replay", func(t *testing.T) {
		var replays [2]*replay
		for i, client := range []*harness.Client{theirs, ours.mcp} {
			t.Run([]string{"theirs", "ours"}[i], func(t *testing.T) {
				replays[i] = &replay{lab: ours.newLab(t), client: client}
				replays[i].play()
			})
		}
		if diff := cmp.Diff(replays[0].states, replays[1].states); diff != "" {
			t.Errorf("the project after each call (-theirs +ours):\n%s", diff)
		}
		t.Logf("%d calls of %d tools", len(replays[1].states), len(replays[1].proved))
	})
}

// checkWeTake reads our own description of a tool, which lists each spelling of each parameter.
func checkWeTake(t *testing.T, tool *mcp.Tool) {
	reference := tools.Reference(tool.Name)
	if reference == "" {
		t.Errorf("there is no tool %s", tool.Name)
		return
	}
	schema := gjson.ParseBytes(must(json.Marshal(tool.InputSchema)))
	for name := range schema.Get("properties").Map() {
		if !regexp.MustCompile("(?m)^- [^(]*`" + name + "`").MatchString(reference) {
			t.Errorf("%s does not take %s", tool.Name, name)
		}
	}
	for _, required := range regexp.MustCompile("(?m)^- `(\\w+)`[^(]*\\([^)]*required").FindAllStringSubmatch(reference, -1) {
		if !strings.Contains(schema.Get("required").Raw, `"`+required[1]+`"`) {
			t.Errorf("%s requires %s, which GNS3's does not", tool.Name, required[1])
		}
	}
}

// replay makes calls through one of the two services, and notes by plain HTTP what each leaves behind.
type replay struct {
	*lab
	client *harness.Client
	states []string
}

const (
	nodeFacts    = `#.{name,x,y,status,locked,console_type}`
	linkFacts    = `#.{suspend,filters,capturing,"ends":nodes.#.adapter_number,"markers":markers.@values.#.{bpf,enabled,direction,color}}`
	drawingFacts = `#.{x,y,z,locked,svg}`
)

func (r *replay) do(tool string, arguments args) {
	r.Helper()
	all := args{}
	if r.takesProject[tool] {
		all["project_id"] = r.id
	}
	maps.Copy(all, arguments)
	// GNS3's service reports a failure as an ordinary result.
	if result := r.client.Finish(r, tool, all); result.IsError || strings.Contains(strings.ReplaceAll(result.Text, `\`, ""), `"error":`) {
		r.Errorf("%s %v: %.500s", tool, arguments, result.Text)
	}
	r.proved[tool] = true
	state := []string{tool, r.get("~").Get("{status,zoom}").Raw, r.get("~/snapshots").Get("#.name").Raw}
	for list, facts := range map[string]string{"nodes": nodeFacts, "links": linkFacts, "drawings": drawingFacts} {
		for _, item := range r.get("~/" + list).Get(facts).Array() {
			state = append(state, strings.ReplaceAll(item.Raw, `opacity=\"1.0\"`, `opacity=\"1\"`))
		}
	}
	slices.Sort(state[3:])
	r.states = append(r.states, strings.Join(state, " "))
}

func (r *replay) play() {
	for tool := range strings.FieldsSeq("server_version server_statistics project_list template_list compute_list image_list project_get project_stats") {
		r.do(tool, nil)
	}
	vpcs := r.get("/templates").Get(`#(name=="VPCS").template_id`).Str
	r.do("template_get", args{"template_id": vpcs})
	r.do("node_create", args{"template_id": vpcs, "x": 10, "y": 20})
	r.do("node_create", args{"nodes": list(args{"template_id": vpcs, "x": 200, "y": 20, "name": "b"})})
	a, b := args{"node_id": r.node("PC1").Get("node_id").Str}, args{"node_id": r.node("b").Get("node_id").Str}
	with := func(base, more args) args { maps.Copy(more, base); return more }
	r.do("node_update", with(a, args{"kwargs": args{"name": "a", "x": 30}}))
	r.do("link_create", args{"nodes": list(with(a, args{"adapter_number": 0, "port_number": 0}), with(b, args{"adapter_number": 0, "port_number": 0}))})
	link := args{"link_id": r.get("~/links").Get("0.link_id").Str}
	r.do("link_update", with(link, args{"kwargs": args{"filters": args{"delay": list(10, 2)}}}))
	r.do("link_marker", with(link, args{"action": "create", "name": "m", "bpf": "icmp", "direction": "rx"}))
	r.do("link_marker", with(link, args{"action": "update", "marker_name": "m", "enabled": false, "direction": "both"}))
	r.do("link_marker", with(link, args{"action": "delete", "marker_name": "m"}))
	r.do("marker_definition", args{"action": "create", "name": "d", "bpf": "arp", "color": "#ff5722"})
	r.do("marker_definition", args{"action": "list"})
	r.do("marker_definition", args{"action": "delete", "def_name": "d"})
	r.do("drawing_create_text", args{"x": 1, "y": 2, "text": "core & edge\nR1", "color": "#CC0000", "bold": true})
	drawing := args{"drawing_id": r.get("~/drawings").Get("0.drawing_id").Str}
	r.do("drawing_create_rectangle", args{"x": 3, "y": 4, "width": 90, "height": 50, "stroke": "#333333", "dashed": true, "rx": 5})
	r.do("drawing_create_ellipse", args{"x": 5, "y": 6, "width": 81, "height": 50, "fill": "#5AA9DD", "fill_opacity": 0.8})
	r.do("drawing_update", with(drawing, args{"x": 50}))
	r.do("node_file_write", with(a, args{"file_path": "notes.txt", "content": "hello"}))
	for _, step := range []struct {
		tools     string
		arguments args
	}{
		{"node_list link_list drawing_list project_lock project_locked project_unlock", nil},
		{"node_file_get node_file_delete", with(a, args{"file_path": "notes.txt"})},
		{"node_get node_links node_file_list node_isolate node_unisolate node_start node_console", a},
		{"link_get link_available_filters link_capture_start link_capture_download link_capture_stop link_reset", link},
		{"node_stop", a},
		{"node_start_all node_stop_all", nil},
		{"snapshot_create", args{"name": "s"}},
		{"project_update", args{"zoom": 150}},
		{"project_readme_update", args{"content": "# Lab"}},
		{"project_readme_get snapshot_list", nil},
		{"node_duplicate", with(b, args{"x": 400, "y": 20})},
		{"drawing_get drawing_delete", drawing},
		{"link_delete", link},
		{"node_delete", b},
		{"project_close project_open", nil},
	} {
		for tool := range strings.FieldsSeq(step.tools) {
			r.do(tool, step.arguments)
		}
	}
	snapshot := args{"snapshot_id": r.get("~/snapshots").Get("0.snapshot_id").Str}
	r.do("snapshot_restore", snapshot)
	r.do("snapshot_delete", snapshot)
}
