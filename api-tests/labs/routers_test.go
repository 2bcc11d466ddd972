package labs_test

import (
	"bytes"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/devicecfg/lab"
)

type applied struct {
	Summary string
	Changes []string
	Failed  []string
}

// TestTheLifeOfALab shares two routers between its stages, since each boot takes ten seconds.
func TestTheLifeOfALab(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	client := harness.MCP(t, append(server(t).Env(), "XDG_STATE_HOME="+state))
	runner := newRunner(t, server(t))
	deleteAfter(t, runner, "ospf-pair")
	text := strings.Replace(example(t, "labs/ospf-pair.yaml"), "{id: 2}", "{id: 2}, compute: second", 1)
	topology, _, _ := strings.Cut(text, "tests:\n")
	router := example(t, "labs/router.j2")
	arguments := func(text, router string) harness.Args {
		return harness.Args{"lab": text, "files": harness.Args{"router.j2": router}}
	}
	applyWith := func(t *testing.T, router string, prune bool) applied {
		args := arguments(text, router)
		args["prune"] = prune
		return harness.OK[applied](t, client, "lab_apply", args)
	}
	run := func(t *testing.T, tests string) lab.Report {
		return harness.OK[lab.Report](t, client, "lab_test", arguments(topology+"tests:\n"+tests, router))
	}
	const reach = "- {ping: {from: pc1, to: pc2}, within: 2m}\n"
	stage := func(name string, body func(t *testing.T)) {
		if !t.Run(name, body) {
			t.FailNow()
		}
	}

	stage("built across two computes, and tested", func(t *testing.T) {
		equal(t, applied{Summary: "create 1 project, create 4 nodes, create 3 links, start 4 nodes, configure 4 nodes"}, applyWith(t, router, false))
		computes := must(runner.Client.Computes.List(t.Context()))(t)
		equal(t, computes[1].ID, must(runner.Client.Nodes.Get(t.Context(), "ospf-pair", "r2"))(t).ComputeID)
		equal(t, 4, harness.OK[lab.Report](t, client, "lab_test", arguments(text, router)).Passes)
		run(t, reach) // the cut link carries traffic again
	})
	stage("a second apply sends nothing", func(t *testing.T) {
		pushes := func() (count int) {
			for _, log := range must(filepath.Glob(filepath.Join(state, "gns3kit", "audit*")))(t) {
				count += bytes.Count(must(os.ReadFile(log))(t), []byte("device_push"))
			}
			return count
		}
		before := pushes()
		equal(t, applied{Summary: "no changes"}, applyWith(t, router, false))
		if after := pushes(); before == 0 || after != before {
			t.Errorf("the audit log had %d pushes, and has %d", before, after)
		}
	})
	stage("an edit reaches one node, and its lines go only with prune", func(t *testing.T) {
		edited := router + "{% if id == 1 %}\ninterface eth2\n ip address 10.9.0.1/24\nexit\n{% endif %}\n"
		equal(t, []string{"configure node r1 (the file changed)"}, applyWith(t, edited, false).Changes)
		equal(t, "keep lines on 1 node, configure 1 node", applyWith(t, router, false).Summary)
		contains(t, running(t, runner, "ospf-pair", "r1"), "10.9.0.1")
		contains(t, applyWith(t, router, true).Summary, "remove lines on 1 node")
		run(t, "- show: {node: r1, command: show running-config, not_contains: 10.9.0.1}")
	})
	stage("a rejected line fails the apply until it is mended", func(t *testing.T) {
		for range 2 {
			result := client.Finish(t, "lab_apply", arguments(text, "{% if id == 2 %}ip bogus 1{% endif %}\n"+router))
			equal(t, true, result.IsError)
			contains(t, strings.Join(harness.Decode[applied](t, result).Failed, "\n"), "configure node r2", `line 1 "ip bogus 1"`, "Unknown command")
		}
		contains(t, applyWith(t, router, false).Summary, "configure")
	})
	stage("a config step is undone", func(t *testing.T) {
		run(t, `- config: {node: r1, commands: [ip route 192.0.2.0/24 Null0, interface eth1, shutdown]}
- {show: {node: r1, command: show ip route json, path: '192\.0\.2\.0/24.0.protocol', equals: static}, within: 30s}`)
		equal(t, "no changes", applyWith(t, router, false).Summary)
	})
	stage("a router that restarted gets its configuration again", func(t *testing.T) {
		harness.OK[any](t, client, "node_reload", harness.Args{"project_id": "ospf-pair", "node_id": "r2"})
		equal(t, []string{"configure node r2 (the device lost or changed its configuration)"}, applyWith(t, router, false).Changes)
		run(t, reach)
	})
	stage("drawn", func(t *testing.T) {
		drawn := client.Call(t, "lab_diagram", harness.Args{"project_id": "ospf-pair"})
		image, isImage := drawn.Raw.Content[len(drawn.Raw.Content)-1].(*mcp.ImageContent)
		if !isImage {
			t.Fatalf("got %+v", drawn)
		}
		must(png.Decode(bytes.NewReader(image.Data)))(t)
		contains(t, client.Call(t, "lab_diagram", harness.Args{"project_id": "ospf-pair", "format": "mermaid"}).Text, "e0 - e0 (delay 10 ms)")
	})
	stage("exported and rebuilt", func(t *testing.T) {
		exported := harness.OK[lab.Export](t, client, "lab_export", harness.Args{"project_id": "ospf-pair", "ansible": true})
		contains(t, exported.File, "compute: second", "ip address 10.2.0.1/24", "gateway: 10.2.0.1")
		contains(t, exported.Ansible, "r2:", "ansible_network_os: frr.frr.frr", "ansible_host: 127.0.0.1")
		equal(t, true, must(runner.Destroy(t.Context(), "ospf-pair", false))(t))
		rebuilt := parse(t, exported.File+"tests:\n"+reach)
		apply(t, runner, rebuilt, lab.ApplyOptions{})
		pass(t, runner, rebuilt)
		equal(t, exported.File, must(runner.Export(t.Context(), "ospf-pair", lab.ExportOptions{}))(t).File)
	})
}

// This test and the next run alone: emulated routers that share two cores with a dozen others stop answering.
func TestTheGoExampleReroutesARing(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "go", "test", "-count=1", "-v", "-tags=gns3", examples+"/labs")
	cmd.Env = harness.Environ(t, server(t).Env())
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	contains(t, string(output), "r1 goes round by r3 (", "ospf-ring: 7 passed, 0 failed")
}

// TestTheCIJobs runs the commands of each job in a checkout that holds the examples. One of them builds the BGP fabric.
func TestTheCIJobs(t *testing.T) {
	for job, want := range map[string]string{"github-actions.yml": `name="ci-github-actions" tests="6" failures="0"`, "gitlab-ci.yml": `name="ci-gitlab-ci" tests="1" failures="0"`} {
		t.Run(job, func(t *testing.T) {
			t.Parallel()
			text, checkout := example(t, "ci/"+job), t.TempDir()
			commands := regexp.MustCompile(`gns3kit lab .*`).FindAllString(text, -1)
			must(0, os.CopyFS(filepath.Join(checkout, "labs"), os.DirFS(examples+"/labs")))(t)
			cmd := exec.CommandContext(t.Context(), "sh", "-ec", strings.Join(commands, "\n"))
			cmd.Dir, cmd.Env = checkout, harness.Environ(t, append(server(t).Env(),
				"NAME=ci-"+strings.TrimSuffix(job, ".yml"), "LAB="+regexp.MustCompile(`LAB: (.*)`).FindStringSubmatch(text)[1], "PATH="+filepath.Dir(harness.Binary(t))))
			output, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			contains(t, string(output), "wrote reports/lab.png", ": deleted")
			contains(t, string(must(os.ReadFile(filepath.Join(checkout, "reports", "lab.xml")))(t)), want)
		})
	}
}
