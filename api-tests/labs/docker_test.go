package labs_test

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func dockerRunner(t testing.TB) lab.Runner {
	return newRunner(t, harness.Server(t, sandbox.Options{Docker: true}))
}

// built applies a file, and deletes its project after the test.
func built(t testing.TB, runner lab.Runner, text string) *labfile.File {
	t.Helper()
	file := parse(t, text)
	deleteAfter(t, runner, file.Name)
	apply(t, runner, file, lab.ApplyOptions{})
	return file
}

func onNode(t testing.TB, runner lab.Runner, project, node string) *devicecfg.Session {
	return runner.Pool.Session(must(gns3node.Targets(t.Context(), runner.Client, project, []string{node}))(t)[0], 0)
}

func byHand(t testing.TB, runner lab.Runner, project, node, lines string) {
	t.Helper()
	session := onNode(t, runner, project, node)
	defer session.Close()
	must(session.Push(t.Context(), lines, devicecfg.Changes{}))(t)
}

func running(t testing.TB, runner lab.Runner, project, node string) string {
	t.Helper()
	session := onNode(t, runner, project, node)
	defer session.Close()
	return must(session.Running(t.Context()))(t)
}

func lacks(t testing.TB, text, unwanted string) {
	t.Helper()
	if strings.Contains(text, unwanted) {
		t.Errorf("want no %q in\n%s", unwanted, text)
	}
}

// GNS3KIT_RING=50 gives the full size.
func TestOneApplyBringsUpARingOfContainers(t *testing.T) {
	t.Parallel()
	size := must(strconv.Atoi(cmp.Or(os.Getenv("GNS3KIT_RING"), "5")))(t)
	runner := dockerRunner(t)
	file := built(t, runner, fmt.Sprintf(`name: ring
topology:
  defaults: {template: FRR-docker, ospf: {area: 0}}
  nodes: {"r[1-%d]": {}}
  links: [{ring: "r*"}]
tests:
  - {ping: {from: r1, to: "r*"}, within: 3m}
`, size))
	pass(t, runner, file)
	equal(t, "no changes", apply(t, runner, file, lab.ApplyOptions{}))
}

func TestARouterHoldsWhatTheFileSaysOrTheDifferenceStaysReported(t *testing.T) {
	t.Parallel()
	runner := dockerRunner(t)
	const text = `name: drift
topology:
  nodes:
    r:
      template: FRR-docker
      platform: frr
      config: |
        int eth0
         ip address 10.0.0.1/24
        ip prefix-list P deny 10.1.1.0/24
        ip prefix-list P permit 10.1.0.0/16 le 32
tests:
`
	file := built(t, runner, text)
	status := func() string { return must(runner.Status(t.Context(), file))(t).String() }
	config := func() string { return running(t, runner, "drift", "r") }

	byHand(t, runner, "drift", "r", "interface eth0\nshutdown\nexit\nip route 192.0.2.0/24 Null0")
	contains(t, status(), "differs from its file")
	equal(t, "keep lines on 1 node, configure 1 node", apply(t, runner, file, lab.ApplyOptions{}))
	lacks(t, config(), "shutdown")
	equal(t, "keep lines on 1 node", apply(t, runner, file, lab.ApplyOptions{Prune: true}))
	contains(t, status(), `"ip route 192.0.2.0/24 Null0": added by hand`, "differs from its file")
	apply(t, runner, file, lab.ApplyOptions{Revert: true})
	lacks(t, config(), "192.0.2.0")
	contains(t, status(), "matches its file")

	const deny, permit = "deny 10.1.1.0/24", "permit 10.1.0.0/16 le 32"
	file = parse(t, strings.NewReplacer(deny, permit, permit, deny).Replace(text))
	contains(t, must(runner.Apply(t.Context(), file, lab.ApplyOptions{DryRun: true}))(t).String(), "\n     ip address 10.0.0.1/24\n")
	apply(t, runner, file, lab.ApplyOptions{})
	if held := config(); !strings.Contains(held, permit) || strings.Index(held, deny) < strings.Index(held, permit) {
		t.Errorf("the entries were not swapped:\n%s", held)
	}

	// The device prints the entry with a number that the file never had.
	shorter := strings.Replace(text, "        ip prefix-list P "+deny+"\n", "", 1)
	file = parse(t, shorter+"- show: {node: r, command: show ip prefix-list, contains: permit}")
	equal(t, "keep lines on 1 node, configure 1 node", apply(t, runner, file, lab.ApplyOptions{}))
	contains(t, must(runner.Test(t.Context(), file))(t).String(), "NOT APPLIED  r has lines that are no longer in the file")
	apply(t, runner, file, lab.ApplyOptions{Prune: true})
	lacks(t, config(), deny)

	// A start of a running router changes nothing, and what a step saved is unsaved.
	pass(t, runner, parse(t, shorter+`- config: {node: r, commands: [interface eth0, no ip address 10.0.0.1/24, ip address 10.9.0.1/24, do write memory]}
- node: {name: r, action: start}
- show: {node: r, command: show running-config, not_contains: 10.0.0.1}`))
	pass(t, runner, parse(t, shorter+`- node: {name: r, action: reload, configure: false}
- {show: {node: r, command: show running-config, contains: 10.0.0.1, not_contains: 10.9.0.1}, within: 30s}`))
	equal(t, "no changes", apply(t, runner, file, lab.ApplyOptions{}))
}

func TestLinuxContainersConvergeAndKeepTheirFiles(t *testing.T) {
	t.Parallel()
	runner := dockerRunner(t)
	const text = `name: hosts
topology:
  nodes:
    a: {template: Linux, platform: linux, properties: {adapters: 2}, config: [mkdir /tmp/mine, ip addr add 10.0.0.1/24 dev eth0, ip route add default via 10.0.0.8]}
    b: {type: docker, platform: linux, properties: {image: gns3kit/busybox, adapters: 1}, ip: 10.0.0.2/24}
    c: {template: Linux, platform: linux, properties: {image: gns3kit/iproute2}}
  links: [[a, b]]
tests:
  - {ping: {from: a, to: b, size: 1500}, within: 30s}
  - show: {node: c, command: ls /bin/bash, contains: bash}
`
	file := built(t, runner, text)
	pass(t, runner, file)

	edited := strings.Replace(text, "10.0.0.8", "10.0.0.9", 1)
	equal(t, "configure 1 node", apply(t, runner, parse(t, edited), lab.ApplyOptions{}))
	contains(t, running(t, runner, "hosts", "a"), "default via 10.0.0.9")

	before := must(runner.Client.Nodes.Get(t.Context(), "hosts", "a"))(t)
	file = parse(t, strings.NewReplacer("adapters: 2", "adapters: 4", "[[a, b]]", `[[a, b], ["a:eth3", c]]`).Replace(edited))
	equal(t, "update 1 node, create 1 link, start 1 node, configure 1 node", apply(t, runner, file, lab.ApplyOptions{}))
	equal(t, before.ID, must(runner.Client.Nodes.Get(t.Context(), "hosts", "a"))(t).ID)
	pass(t, runner, file)
	equal(t, "no changes", apply(t, runner, file, lab.ApplyOptions{}))

	_, err := runner.Apply(t.Context(), parse(t, strings.Replace(text, "gns3kit/iproute2", "gns3kit/busybox", 1)), lab.ApplyOptions{})
	contains(t, fmt.Sprint(err), `node "c" must be replaced (its image differs`)
}

func TestAContainerThatEndsIsReportedWithItsLastWords(t *testing.T) {
	t.Parallel()
	runner := dockerRunner(t)
	file := parse(t, `name: dying
topology:
  nodes:
    a: {template: Linux, platform: linux, ip: 10.0.0.1/24, properties: {start_command: 'sh -c "sleep 2; echo no licence found"'}}`)
	deleteAfter(t, runner, file.Name)
	// The second apply finds it ended, and starts it once more.
	for _, want := range []string{"start node a\n", "start node a (its container had ended)"} {
		began := time.Now()
		outcome := must(runner.Apply(t.Context(), file, lab.ApplyOptions{}))(t)
		contains(t, outcome.String(), want, "FAILED to configure node a", "no licence found")
		if took := time.Since(began); took > labfile.MaxBoot/5 {
			t.Errorf("it waited %v, as for a boot", took)
		}
	}
}

func TestANodeThatCannotBeMadeCostsNoOther(t *testing.T) {
	t.Parallel()
	runner := dockerRunner(t)
	const head = "name: partly\ntopology:\n  nodes:\n    broken: {type: dynamips}\n    kept: {template: Linux"
	deleteAfter(t, runner, "partly")
	contains(t, must(runner.Apply(t.Context(), parse(t, head+"}\n    dropped: {template: VPCS}"), lab.ApplyOptions{}))(t).String(), "FAILED to create node broken")
	before := must(gns3client.All(runner.Client.Nodes.Power(t.Context(), "partly", gns3client.Stop, []string{"kept", "dropped"}, gns3client.PowerOptions{})))(t)
	outcome := must(runner.Apply(t.Context(), parse(t, head+", properties: {adapters: 3}}"), lab.ApplyOptions{}))(t)
	contains(t, outcome.String(), "keep node dropped", "update node kept")
	for _, node := range before {
		equal(t, node.ID, must(runner.Client.Nodes.Get(t.Context(), "partly", node.Name))(t).ID)
	}
}
