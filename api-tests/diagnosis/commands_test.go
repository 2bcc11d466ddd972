package diagnosis_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// prints runs gns3kit, and checks whether it succeeds and what it prints.
func (l *running) prints(succeeds bool, arguments string, wanted ...string) {
	l.t.Helper()
	output, err := l.run(strings.Fields(strings.ReplaceAll(arguments, "LAB", l.file.Name))...)
	if err == nil != succeeds || slices.ContainsFunc(wanted, func(text string) bool { return !strings.Contains(output, text) }) {
		l.t.Errorf("%s: want %q, got %v\n%s", arguments, wanted, err, output)
	}
}

func TestStateAndDiagnosisFromTheShellAndMCP(t *testing.T) {
	t.Parallel()
	l := start(t, "static", 1)
	saved, picture := filepath.Join(t.TempDir(), "before.json"), filepath.Join(t.TempDir(), "path.svg")
	l.prints(true, "state -p LAB -n wan,h3", "static via 172.16.0.6 eth1", "shutdown", "arp: not on this platform", "up 10.20.2.7/24")
	l.prints(false, "state -p LAB -n wan --get arp", "FAILED", "arp: not on this platform")
	l.prints(true, "state -p LAB --save "+saved)
	l.prints(true, "lab diagnose LAB --from h1 --to h3", "delivered; ping answered", "wan: eth1 to hq", "healthy (7 nodes")
	l.prints(false, "lab diagnose LAB --from h1 --to h9", `"h9" is neither a node`)

	if err := l.send("wan", []string{"no ip route 192.168.10.0/24 172.16.0.1"}); err != nil {
		t.Fatal(err)
	}
	l.prints(false, "state -p LAB --diff "+saved, "wan: 1 change", "- route 192.168.10.0/24: static via 172.16.0.1 eth0", "hq: no change")
	l.prints(false, "lab diagnose testdata/static.yaml --from h1 --to h2 --diagram "+picture, "1. no_route: wan has no route to 192.168.10.0/24", "dropped; ping lost")
	if drawn := string(must(os.ReadFile(picture))(t)); !strings.Contains(drawn, "× no route") || !strings.Contains(drawn, `stroke-width="4"`) {
		t.Errorf("the diagram marks no path or no break:\n%s", drawn)
	}

	client := harness.MCP(t, l.env)
	found := harness.OK[network.Diagnosis](t, client, "lab_diagnose", map[string]any{"project_id": l.file.Name})
	if len(found.Findings) != 1 || !slices.Equal(found.Findings[0].Fix, []string{"ip route 192.168.10.0/24 172.16.0.1"}) {
		t.Fatalf("%s", found)
	}
	harness.OK[[]devicecfg.Result](t, client, "device_config_send", map[string]any{"project_id": l.file.Name, "device_name": found.Findings[0].FixOn, "commands": found.Findings[0].Fix})
	states := harness.OK[[]devicecfg.StateResult](t, client, "device_state", map[string]any{"project_id": l.file.Name, "device_name": "wan", "diff": saved})
	if states[0].Changes == nil || len(states[0].Changes) > 0 {
		t.Errorf("after the fix: %+v", states)
	}
	drawn := must(client.Session.CallTool(t.Context(), &mcp.CallToolParams{Name: "lab_diagnose", Arguments: map[string]any{"project_id": l.file.Name, "diagram": true}}))(t)
	if len(drawn.Content) != 2 || !strings.Contains(harness.Text(drawn), `"healthy":true`) {
		t.Errorf("want a healthy lab and a picture, got %s in %d parts", harness.Text(drawn), len(drawn.Content))
	}
}

// TestTwoFaultsAreFoundAndMended plants only what shows in settings, so that it need not wait for timers.
func TestTwoFaultsAreFoundAndMended(t *testing.T) {
	t.Parallel()
	l := start(t, "transit", 1)
	var planted []fault
	for name, node := range map[string]string{"ospf hello": "rr", "bgp as": "west"} {
		f := l.edited(node)[slices.IndexFunc(l.edited(node), func(f fault) bool { return f.name == name })]
		if planted = append(planted, f); l.plant(f) != nil {
			t.Fatal("not planted: ", f)
		}
	}
	found := l.diagnose(false, lab.DiagnoseOptions{})
	for _, f := range planted {
		at := slices.IndexFunc(found.Findings, f.is)
		if at < 0 || at > 1 {
			t.Fatalf("%s is not among the first two of:\n%s", f, found)
		}
		if err := l.mend(found.Findings[at]); err != nil {
			t.Fatal(err)
		}
	}
	if last, healthy := l.becomesHealthy(2 * time.Minute); !healthy {
		t.Errorf("after the fixes of\n%s\nthere is still\n%s", found, last)
	}
}

// TestCostOfDiagnosis compares a diagnosis with its own show commands, on a ring of GNS3KIT_ROUTERS routers.
func TestCostOfDiagnosis(t *testing.T) {
	routers, _ := strconv.Atoi(os.Getenv("GNS3KIT_ROUTERS"))
	if routers == 0 {
		t.Skip("set GNS3KIT_ROUTERS")
	}
	l := apply(t, must(labfile.Parse(fmt.Sprintf(`{name: diagnosis-cost, topology: {defaults: {template: FRR-docker, ospf: {area: 0}},
  nodes: {"r[1-%d]": {}, "h[1-2]": {template: Linux}}, links: [{ring: "r*"}, [r1, h1], [r%d, h2]]}}`, routers, routers/2+1), nil))(t))
	if last, healthy := l.becomesHealthy(10 * time.Minute); !healthy {
		t.Fatal(last)
	}
	var entries []devicecfg.Entry
	for _, target := range must(gns3node.Targets(t.Context(), l.Client, l.file.Name, []string{"r*"}))(t) {
		entries = append(entries, devicecfg.Entry{Target: target, Commands: []string{
			"show interface vrf all json", "show running-config", "show ip forwarding", "show ip route json", "show ipv6 route json",
			"show ip ospf neighbor json", "show ip ospf interface json",
		}})
	}
	var bare, diagnosing []time.Duration
	var found network.Diagnosis
	for range 5 {
		began := time.Now()
		if results := must(l.Pool.Show(t.Context(), entries, devicecfg.ShowOptions{}))(t); slices.ContainsFunc(results, devicecfg.Result.Failed) {
			t.Fatal("a show command failed")
		}
		bare, began = append(bare, time.Since(began)), time.Now()
		found = l.diagnose(false, lab.DiagnoseOptions{From: "h1", To: "h2"})
		diagnosing = append(diagnosing, time.Since(began))
	}
	slices.Sort(bare)
	slices.Sort(diagnosing)
	t.Logf("medians of 5: show commands %v, diagnosis %v (%.2f times); %s", bare[2], diagnosing[2], diagnosing[2].Seconds()/bare[2].Seconds(), found.Checked)
	if !found.Healthy {
		t.Error(found)
	}
}
