package tools

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
	"github.com/gns3kit/gns3kit/tools/internal/paging"
)

var update = flag.Bool("update", false, "rewrite the schema snapshot and the tool reference")

func newService(t *testing.T, options Options) *Service {
	service, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return service
}

func clientOf(t *testing.T, options Options) *mcp.ClientSession {
	return connect(t, newService(t, options).MCPServer(nil), mcp.NewClient(&mcp.Implementation{Name: "test"}, nil))
}

// listed returns the tool list as a client gets it, one tool a line.
func listed(t *testing.T, options Options) []string {
	list, err := clientOf(t, options).ListTools(t.Context(), nil)
	if err != nil || list.NextCursor != "" {
		t.Fatalf("list tools: %v, %+v", err, list)
	}
	lines := make([]string, len(list.Tools))
	for i, tool := range list.Tools {
		line, err := json.Marshal(tool)
		if err != nil {
			t.Fatal(err)
		}
		lines[i] = string(line)
	}
	return lines
}

func checkGenerated(t *testing.T, path, want string) {
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if diff := cmp.Diff(string(got), want); err != nil || diff != "" {
		t.Errorf("%s is out of date (%v); run go test ./tools -update\n%s", path, err, diff)
	}
}

func TestSchemaSnapshot(t *testing.T) {
	checkGenerated(t, "testdata/tools.jsonl", strings.Join(listed(t, Options{}), "\n")+"\n")
}

func TestReferencePage(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Tool reference\n\nGenerated from the code by `go test ./tools -update`. " +
		"Each heading is a toolset; [tools.md](tools.md) has what all tools share.\n")
	for _, set := range catalog() {
		fmt.Fprintf(&page, "\n## %s\n", set.name)
		for _, tool := range set.tools {
			page.WriteString("\n" + Reference(tool.name))
		}
	}
	checkGenerated(t, "../docs/tool-reference.md", page.String())
}

func TestToolListBudgets(t *testing.T) {
	for toolset, budget := range map[string]int{"all": 60_000, "core": 16_000} {
		if size := len(strings.Join(listed(t, Options{Toolsets: []string{toolset}}), ",")); size > budget {
			t.Errorf("toolset %s takes %d bytes, over its budget of %d", toolset, size, budget)
		}
	}
	core := newService(t, Options{Toolsets: []string{"core"}}).Names()
	if len(core) > 30 || !cmp.Equal(slices.Sorted(slices.Values(core)), slices.Sorted(slices.Values(coreTools))) {
		t.Errorf("core offers %v", core)
	}
}

func TestSchemasArePlain(t *testing.T) {
	var check func(path string, schema gjson.Result)
	check = func(path string, schema gjson.Result) {
		if schema.Get("type").Type != gjson.String || schema.Get("type").Str == "array" && !schema.Get("items").IsObject() {
			t.Errorf("%s needs one type, and an array its items: %s", path, schema.Raw)
		}
		for name, property := range schema.Get("properties").ForEach {
			check(path+"."+name.Str, property)
		}
		if items := schema.Get("items"); items.Exists() {
			check(path+"[]", items)
		}
	}
	for _, tool := range listed(t, Options{}) {
		check(gjson.Get(tool, "name").Str, gjson.Get(tool, "inputSchema"))
	}
}

// Each line of the file is a tool of GNS3's own MCP service, its effect and its parameters.
func TestCallsWrittenForGNS3sServiceFit(t *testing.T) {
	contract, err := os.ReadFile("testdata/gns3-parameters.txt")
	if err != nil {
		t.Fatal(err)
	}
	service := newService(t, Options{})
	for line := range strings.Lines(string(contract)) {
		words := strings.Fields(line)
		tool, err := service.find(words[0])
		if err != nil {
			t.Error(err)
			continue
		}
		if words[1] != "read" && tool.effect != adds && tool.effect != destroys || words[1] == "destructive" && tool.effect != destroys {
			t.Errorf("%s is %s, but declared as one that %s", tool.name, words[1], tool.effect)
		}
		for _, name := range words[2:] {
			if !slices.ContainsFunc(tool.schema().Fields, func(f arguments.Field) bool { return f.Name == name || slices.Contains(f.Aliases, name) }) {
				t.Errorf("%s does not take %s", tool.name, name)
			}
		}
	}
}

func TestAnnotationsTellTheTruth(t *testing.T) {
	want := map[string]string{
		"node_list": "read-only", "terminal_screen": "read-only", "node_create": "additive", "node_wait": "additive", "node_console": "additive",
		"device_show_run": "destructive", "device_config_send": "destructive", "device_config_backup": "destructive",
		"node_file_write": "destructive", "node_stop": "destructive", "project_export": "destructive", "lab_test": "destructive",
	}
	titles := map[string]bool{"": true}
	for _, tool := range listed(t, Options{}) {
		name, title, got := gjson.Get(tool, "name").Str, gjson.Get(tool, "title").Str, "destructive"
		if titles[title] {
			t.Errorf("%s needs a title of its own, not %q", name, title)
		}
		titles[title] = true
		if gjson.Get(tool, "annotations.readOnlyHint").Bool() {
			got = "read-only"
		} else if gjson.Get(tool, "annotations.destructiveHint").Type == gjson.False {
			got = "additive"
		}
		if want[name] != "" && got != want[name] {
			t.Errorf("%s is annotated as %s, but is %s", name, got, want[name])
		}
	}
}

func TestUnknownToolset(t *testing.T) {
	if _, err := New(Options{Toolsets: []string{"nodes"}}); err == nil || !strings.Contains(err.Error(), `did you mean "node"?`) {
		t.Errorf("got %v", err)
	}
}

func TestPromptsNameOnlyToolsThatExist(t *testing.T) {
	session, names := clientOf(t, Options{}), newService(t, Options{}).Names()
	texts := []string{instructions}
	for _, p := range prompts {
		got, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: p.name, Arguments: map[string]string{p.argument: "100% mine"}})
		if err != nil {
			t.Fatal(err)
		}
		text := got.Messages[0].Content.(*mcp.TextContent).Text
		if !strings.Contains(text, `"100% mine"`) {
			t.Errorf("%s lacks its argument: %s", p.name, text)
		}
		texts = append(texts, text)
	}
	for word := range strings.FieldsFuncSeq(strings.Join(texts, " "), func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') }) {
		if strings.Contains(word, "_") && !slices.Contains(names, word) && !slices.Contains([]string{"_id", "job_id", "failed_line"}, word) {
			t.Errorf("there is no tool %s", word)
		}
	}
}

func TestViewTrimsAndChecksFields(t *testing.T) {
	node := gns3client.Node{Name: "r1", Status: "started"}
	fields, err := newView[gns3client.Node](fieldsInput{Fields: []string{"status, name"}}, "name")
	if got, _ := paging.Encode(fields.one(node)); err != nil || !cmp.Equal(gjson.Parse(got).Value(), map[string]any{"name": "r1", "status": "started"}) {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := newView[gns3client.Node](fieldsInput{Fields: []string{"stats"}}); err == nil || !strings.Contains(err.Error(), `"status"`) {
		t.Errorf("got %v", err)
	}
}

func ExampleService_Call() {
	service, _ := New(Options{})
	access := Access{Caller: service.NewCaller()}
	defer access.Caller.Close()

	result := service.Call(context.Background(), access, "node_list", []byte(`{"project":"lab"}`), nil)
	fmt.Println(result.Err)
	// Output: invalid arguments: there is no parameter "project"; did you mean "project_id"?
}
