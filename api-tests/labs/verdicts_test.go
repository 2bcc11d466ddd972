package labs_test

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func TestAPingThatProvesNothingFails(t *testing.T) {
	t.Parallel()
	runner := newRunner(t, server(t))
	const text = `name: verdicts
topology:
  defaults: {template: VPCS}
  nodes: {a: {ip: 10.0.0.1/24}, b: {ip: 10.0.0.2/24}, blank: , twin: {ip: 10.0.0.2/24}}
  links: [[a, b]]
tests:
`
	built(t, runner, text)
	report := must(runner.Test(t.Context(), parse(t, text+`- ping: {from: blank, to: b, reachable: false}
- ping: {from: twin, to: b}
- link: {between: [a, b], filters: {delay: 600}}
- {ping: {from: a, to: b}, within: 1s}
- ping: {from: a, to: b, reachable: false}
- ping: {from: a, to: b}`)))(t)
	for i, want := range []string{"blank has no ipv4 address", "twin has b's address 10.0.0.2 itself", "", "", "10.0.0.2 replied", ""} {
		contains(t, report.Results[i].Error, want)
	}
	equal(t, [2]int{2, 4}, [2]int{report.Passes, report.Failures})
	equal(t, "passed", string(report.Results[5].Status))
}

func TestAnyProjectIsTestedByAListOfSteps(t *testing.T) {
	t.Parallel()
	runner := newRunner(t, server(t))
	const name = "Ada's lab"
	must(runner.Client.Projects.Create(t.Context(), name))(t)
	deleteAfter(t, runner, name)
	must(gns3client.All(runner.Client.Nodes.Create(t.Context(), name, gns3client.NodeSpec{Template: "VPCS", Name: "PC1"}, gns3client.NodeSpec{Template: "VPCS", Name: "PC2"})))(t)
	must(gns3client.All(runner.Client.Links.Create(t.Context(), name, gns3client.Between("PC1", "PC2"))))(t)
	must(gns3client.All(runner.Client.Nodes.Power(t.Context(), name, gns3client.Start, []string{"PC1", "PC2"}, gns3client.PowerOptions{})))(t)
	byHand(t, runner, name, "PC1", "ip 10.0.0.1/24")
	byHand(t, runner, name, "PC2", "ip 10.0.0.2/24")

	const steps = `- {name: reach, ping: {from: "PC*", to: "PC*"}, within: 30s}
- {name: never, show: {nodes: "PC1", command: show ip, contains: nonsense}}
- {name: reload, node: {name: "PC2", action: reload}}`
	report := harness.OK[lab.Report](t, harness.MCP(t, server(t).Env()), "lab_test", harness.Args{"project_id": name, "lab": steps, "only": []string{"re*"}})
	equal(t, [2]any{2, "2 pings"}, [2]any{report.Passes, report.Results[0].Detail})
	// It was never saved, and is put back all the same.
	contains(t, running(t, runner, name, "PC2"), "10.0.0.2/24")

	_, err := runner.TestProject(t.Context(), name, func(project labfile.File) (*labfile.File, error) {
		return labfile.ParseTests("tests: [ping: {from: PC11, to: 10.0.0.2}]", project)
	})
	if err == nil || !strings.Contains(err.Error(), `did you mean "PC1"`) {
		t.Errorf("got %v", err)
	}
}

func TestAPathStaysInsideTheWorkspace(t *testing.T) {
	t.Parallel()
	inside, outside := t.TempDir(), t.TempDir()
	for _, folder := range []string{inside, outside} {
		must(0, os.WriteFile(filepath.Join(folder, "lab.yaml"), []byte("name: a\ntopology: {nodes: {pc: {template: VPCS, config: 'set pcname ${LAB_SECRET:-plain}'}}}"), 0o600))(t)
	}
	must(0, os.Symlink(filepath.Join(outside, "lab.yaml"), filepath.Join(inside, "link.yaml")))(t)
	render := clientWithRoot(t, (&url.URL{Scheme: "file", Path: filepath.ToSlash(inside)}).String())
	for path, want := range map[string]string{
		"lab.yaml": "set pcname plain", filepath.Join(inside, "lab.yaml"): "set pcname plain",
		"link.yaml": "inside the client's roots", filepath.Join(outside, "lab.yaml"): "inside the client's roots",
		filepath.Join("..", filepath.Base(outside), "lab.yaml"): "inside the client's roots",
	} {
		contains(t, render(path), want)
	}
}

//nolint:staticcheck // roots are deprecated, and what today's clients offer
func clientWithRoot(t *testing.T, root string) (render func(path string) string) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	client.AddRoots(&mcp.Root{URI: root})
	cmd := exec.CommandContext(t.Context(), harness.Binary(t), "serve")
	cmd.Env, cmd.Dir = harness.Environ(t, []string{"LAB_SECRET=hunter2"}), t.TempDir()
	session := must(client.Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, &mcp.ClientSessionOptions{ProtocolVersion: "2025-06-18"}))(t)
	t.Cleanup(func() { session.Close() })
	return func(path string) string {
		result := must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "lab_render", Arguments: harness.Args{"path": path}}))(t)
		return result.Content[0].(*mcp.TextContent).Text
	}
}
