package labs_test

import (
	"encoding/json"
	"strings"
	"testing"
)

// Short timers, since a cut link between containers keeps its carrier.
const ringWithHosts = `name: steps
topology:
  defaults:
    template: FRR-docker
    ospf: {area: 0}
    config: |
      {% for i in range(2) %}
      interface eth{{ i }}
       ip ospf hello-interval 1
       ip ospf dead-interval 4
      {% endfor %}
  nodes: {"r[1-4]": {}, h1: {template: Linux}, h2: {template: Linux}}
  links: [{ring: "r*"}, [r1, h1], [r3, h2]]
tests:
  - {healthy: {}, within: 2m}
`

func TestStepsJudgeTheNetwork(t *testing.T) {
	t.Parallel()
	runner := dockerRunner(t)
	built(t, runner, ringWithHosts)

	report := must(runner.Test(t.Context(), parse(t, ringWithHosts+`  - {neighbors: {nodes: "r*", protocol: ospf, count: 2}, within: 30s}
  - neighbors: {node: r1, with: [r2, r4]}
  - {route: {node: r1, to: h2, protocol: ospf, via: [r2, r4]}, within: 30s}
  - path: {from: h1, to: h2, via: [r2, r4]}
  - ping: {from: "h*", to: ["r*", "h*", "r2:eth0"], size: 1500}
  - {survives: {links: all}, within: 1m}
  - link: {between: [r1, r2], state: down}
  - {path: {from: h1, to: h2, via: r4, not_via: r2}, within: 1m}
  - {name: chain, survives: {links: "r*", nodes: r4}, within: 1m}
  - {name: shut, config: {node: r3, commands: [interface eth2, shutdown]}}
  - {name: lost, ping: {from: h1, to: h2}}
  - {name: sick, healthy: {}}`)))(t)
	t.Log(report)
	var failed []string
	for _, result := range report.Results {
		if result.Status != "passed" {
			failed = append(failed, result.Name)
		}
	}
	equal(t, []string{"chain", "lost", "sick"}, failed)
	equal(t, 0, len(report.NotRestored))
	equal(t, 4, len(report.Results[6].Outages))
	// With one link cut, the ring is a chain.
	equal(t, 4, strings.Count(report.Results[9].Error, ", ")+1)
	contains(t, report.Results[9].Error, "single points of failure: link ", "node r4")
	for _, text := range []string{report.String(), string(must(report.JUnit())(t)), string(must(json.Marshal(report.Results[11]))(t))} {
		contains(t, text, "diagnosis", "r3:eth2", "no shutdown")
	}
}
