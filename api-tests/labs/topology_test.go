package labs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology"
)

func TestPredictedPortsAreTheServers(t *testing.T) {
	t.Parallel()
	runner := newRunner(t, server(t))
	client := runner.Client
	project := must(client.Projects.Create(t.Context(), "ports"))(t)
	deleteAfter(t, runner, project.Name)
	templates := []string{"FRR", "VPCS", "Ethernet switch", "Ethernet hub"}
	for i, settings := range []gns3client.Properties{
		{"port_name_format": "Gi0/{0}"},
		{"port_name_format": "Ethernet1/{port1}", "first_port_name": "mgmt0"},
		{"port_name_format": "Ethernet{segment1}/{port0}", "port_segment_size": 4},
		{"port_name_format": "Ethernet{port1}", "custom_adapters": []any{map[string]any{"adapter_number": 2, "port_name": "wan"}}},
	} {
		settings["adapters"] = 12
		templates = append(templates, must(client.Templates.Create(t.Context(), gns3client.TemplateSpec{Name: fmt.Sprint("ports", i), Type: "qemu", Settings: settings}))(t).Name)
	}
	describe := func(node gns3client.Node) (ports []string) {
		for _, port := range node.Ports {
			ports = append(ports, fmt.Sprint(port.Name, " ", port.ShortName, " ", port.Slot, " ", port.LinkType))
		}
		return ports
	}
	for _, template := range templates {
		plan := must(topology.NewPlan(t.Context(), client, parse(t, "name: ports\ntopology: {nodes: {new: {template: "+template+"}}}"), false))(t)
		predicted, _, _ := plan.Node(0)
		made := must(gns3client.All(client.Nodes.Create(t.Context(), project.ID, gns3client.NodeSpec{Template: template})))(t)
		equal(t, describe(made[0]), describe(predicted))
	}
}

func TestAutoUsesBothComputes(t *testing.T) {
	t.Parallel()
	runner := newRunner(t, server(t))
	file := parse(t, `name: auto
topology:
  defaults: {template: VPCS, compute: auto}
  nodes: {a: {ip: 10.0.0.1/24}, b: {ip: 10.0.0.2/24}}
  links: [[a, b]]
tests:
  - {ping: {from: a, to: b}, within: 20s}
  - {capture: {between: [a, b], filter: icmp}, within: 20s}`)
	deleteAfter(t, runner, file.Name)
	apply(t, runner, file, lab.ApplyOptions{})
	pass(t, runner, file)
	status := must(runner.Status(t.Context(), file))(t)
	if !status.InSync || status.Nodes[0].Compute == status.Nodes[1].Compute {
		t.Error(status)
	}
	equal(t, map[string]string{"a": "vpcs", "b": "vpcs"}, must(runner.Client.Nodes.Platforms(t.Context(), status.ProjectID))(t))
}

func TestAProjectMadeByHandIsExportedAndRebuilt(t *testing.T) {
	t.Parallel()
	runner := newRunner(t, server(t))
	client := runner.Client
	must(client.Projects.Create(t.Context(), "by hand"))(t)
	deleteAfter(t, runner, "by hand")
	deleteAfter(t, runner, "rebuilt")
	vlans := []any{map[string]any{"name": "Ethernet0", "port_number": 0, "type": "access", "vlan": 10}, map[string]any{"name": "Ethernet1", "port_number": 1, "type": "dot1q", "vlan": 1}}
	must(gns3client.All(client.Nodes.Create(t.Context(), "by hand",
		gns3client.NodeSpec{Template: "VPCS", Name: "pc#1", X: 10}, gns3client.NodeSpec{Type: "vpcs", Name: "pc_1", X: 200},
		gns3client.NodeSpec{Template: "Ethernet switch", Name: "sw", Y: 200, Properties: gns3client.Properties{"ports_mapping": vlans}})))(t)
	cut := gns3client.Between("pc_1", "sw:e1")
	cut.Suspend, cut.Filters = true, gns3client.Filters{"packet_loss": {3}}
	must(gns3client.All(client.Links.Create(t.Context(), "by hand", gns3client.Between("pc#1", "sw:e0"), cut)))(t)

	open := must(runner.Export(t.Context(), "by hand", lab.ExportOptions{}))(t)
	contains(t, open.File, `# node "pc#1" is named "pc_1-2"`, "# pc_1 has no configuration here: it is stopped", "type: vpcs", "vlan: 10", "state: down", "packet_loss: [3]")
	equal(t, true, open.Failed())
	must(0, client.Projects.Close(t.Context(), "by hand"))(t)
	equal(t, open.File, must(runner.Export(t.Context(), "by hand", lab.ExportOptions{}))(t).File)

	file := parse(t, strings.Replace(open.File, "name: by hand", "name: rebuilt", 1))
	apply(t, runner, file, lab.ApplyOptions{})
	equal(t, "no changes", apply(t, runner, file, lab.ApplyOptions{}))
	again := parse(t, must(runner.Export(t.Context(), "rebuilt", lab.ExportOptions{}))(t).File)
	equal(t, len(file.Nodes), len(again.Nodes))
	equal(t, "no changes", apply(t, runner, again, lab.ApplyOptions{}))
}

func TestALargeLabAsksEveryPC(t *testing.T) {
	t.Parallel()
	runner := newRunner(t, server(t))
	file := parse(t, manyPCs("large", 22)+`tests:
  - node: {name: pc1, action: reload, configure: false}
  - {ping: {from: pc0, to: pc1}, within: 30s}`)
	deleteAfter(t, runner, file.Name)
	apply(t, runner, file, lab.ApplyOptions{})
	pass(t, runner, file) // a restart keeps the address
	harness.OK[any](t, harness.MCP(t, server(t).Env()), "vpcs_config_set", harness.Args{"project_id": "large", "device_name": "pc2", "commands": []string{"clear ip"}})
	equal(t, "configure 1 node", apply(t, runner, file, lab.ApplyOptions{}))
	equal(t, "no changes", apply(t, runner, file, lab.ApplyOptions{}))
}

func manyPCs(name string, count int) string {
	var nodes, links strings.Builder
	for i := range count {
		fmt.Fprintf(&nodes, "    pc%d: {ip: 10.%d.%d.%d/24}\n", i, i/500, i%500/2, i%2+1)
		if i%2 == 1 {
			fmt.Fprintf(&links, "    - [pc%d, pc%d]\n", i-1, i)
		}
	}
	return "name: " + name + "\ntopology:\n  defaults: {template: VPCS}\n  nodes:\n" + nodes.String() + "  links:\n" + links.String()
}

func TestOtherServerVersions(t *testing.T) {
	for _, version := range []sandbox.Version{sandbox.V22, sandbox.V31} {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			runner := newRunner(t, harness.OwnServer(t, sandbox.Options{Version: version}))
			file := parse(t, example(t, "labs/two-pcs.yaml")+`  - {capture: {between: [pc1, pc2], filter: icmp}, within: 20s}
  - link: {between: [pc1, pc2], state: down}
  - ping: {from: pc1, to: pc2, reachable: false}`)
			apply(t, runner, file, lab.ApplyOptions{})
			pass(t, runner, file)
			pass(t, runner, file)
			equal(t, "no changes", apply(t, runner, parse(t, must(runner.Export(t.Context(), file.Name, lab.ExportOptions{}))(t).File), lab.ApplyOptions{DryRun: true}))
			equal(t, true, must(runner.Destroy(t.Context(), file.Name, false))(t))
		})
	}
}

func TestTheToolsReadNothingFromTheServingMachine(t *testing.T) {
	t.Parallel()
	client := harness.MCP(t, append(server(t).Env(), "LAB_SECRET=hunter2"))
	for node, want := range map[string]string{
		"{template: FRR, config: " + examples + "/labs/router.j2}": "it is not in files",
		"{template: ${LAB_SECRET}}":                                "${LAB_SECRET}",
	} {
		result := client.Call(t, "lab_apply", harness.Args{"lab": "name: never\ntopology: {nodes: {r: " + node + "}}"})
		equal(t, true, result.IsError)
		contains(t, result.Text, want)
	}
}
