package lab

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gns3kit/gns3kit/devicecfg/internal/configtree"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func ExampleOutcome() {
	fmt.Println(Outcome{Lab: "demo", Seconds: 1.5, Changes: []topology.Change{
		{Action: topology.Start, Kind: topology.OfNode, Name: "r1"},
		{Action: topology.Start, Kind: topology.OfNode, Name: "r2"},
		{Action: topology.Configure, Kind: topology.OfNode, Name: "r2", Error: `line 3 "ip bogus": the device rejected it`},
	}})
	// Output:
	// start node r1
	// start node r2
	// FAILED to configure node r2: line 3 "ip bogus": the device rejected it
	// demo: start 2 nodes, 1 FAILED (1.5s)
}

func TestOnlyLinesThatTheFileDroppedAreRemoved(t *testing.T) {
	const running = "hostname r\n!\ninterface a\n cost 1\nexit\n!\ninterface b\n cost 1\n by hand\nexit\n!\ninterface c\n cost 2\nexit\n!\nroute x\n"
	for name, test := range map[string]struct {
		sent, current string
		lines         []string
		rest          string
	}{
		"nothing dropped": {sent: "interface a\n cost 1", current: "interface  a\n\tcost 1\nexit", rest: running},
		"the same line in two sections": {sent: "interface a\n cost 1\ninterface b\n cost 1", current: "interface a\ninterface b\n cost 1",
			lines: []string{"cost 1"}, rest: "hostname r\n!\ninterface a\nexit\n!\ninterface b\n cost 1\n by hand\nexit\n!\ninterface c\n cost 2\nexit\n!\nroute x\n"},
		"sections": {sent: "interface b\n cost 1\ninterface c\n cost 2\nroute x", current: "",
			lines: []string{"cost 1", "interface c", "cost 2", "route x"}, rest: "hostname r\n!\ninterface a\n cost 1\nexit\n!\ninterface b\n by hand\nexit\n!\n!\n"},
		"not indented": {sent: "interface c\ncost 2\nroute x", current: "interface c\nroute x",
			lines: []string{"cost 2"}, rest: "hostname r\n!\ninterface a\n cost 1\nexit\n!\ninterface b\n cost 1\n by hand\nexit\n!\ninterface c\nexit\n!\nroute x\n"},
		"only indented anew": {sent: "interface c\ncost 2", current: "interface c\n cost 2", rest: running},
	} {
		first := findDrift(frr(t), running, test.sent, topology.NodeRecord{})
		got := findDrift(frr(t), running, test.current, topology.NodeRecord{Lines: linesOf(first.wanted).pack()})
		rest := got.running.Without(setOf(got.dropped).has).String()
		if diff := cmp.Diff([]any{test.lines, strings.ReplaceAll(test.rest, "!\n", "")}, []any{texts(got.dropped), rest}); diff != "" {
			t.Error(name, diff)
		}
	}
}

func frr(t *testing.T) *platform.Platform {
	found, err := platform.Lookup("frr")
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func texts(lines []*configtree.Node) (all []string) {
	for _, line := range lines {
		all = append(all, line.Text)
	}
	return all
}

// The record is what version 1 wrote after it had sent "int eth0", "ip ospf cost 5" and the route, without indentation.
func TestAVersion1RecordStillTellsWhatWasDropped(t *testing.T) {
	const running = "interface eth0\n ip ospf cost 5\nexit\nip route 10.0.0.0/8 Null0\n"
	var noted topology.NodeRecord
	if err := json.Unmarshal([]byte(`{"platform":"frr","configured_id":"n","config":"c","running":"974955f711a5b69a3e8a7bd7","lines":"FKu2IGTaqziocyrb4ldEwZXw"}`), &noted); err != nil {
		t.Fatal(err)
	}
	got := findDrift(frr(t), running, "int eth0", noted)
	if diff := cmp.Diff([]any{false, []string{"ip ospf cost 5", "ip route 10.0.0.0/8 Null0"}, []string(nil)}, []any{got.lost, texts(got.dropped), texts(got.foreign)}); diff != "" {
		t.Error(diff)
	}
	if !findDrift(frr(t), running+"ip forwarding\n", "int eth0", noted).lost {
		t.Error("a change since then is missed")
	}
}

func TestAnEmptiedInterfaceIsNoLeftover(t *testing.T) {
	const running = "interface eth2\nexit\ninterface eth3\nexit\n"
	sent := linesOf(configtree.Parse(frr(t), "interface eth2\n ip address 10.9.0.1/24\n")).pack()
	if got := findDrift(frr(t), running, "", topology.NodeRecord{Config: "c", Lines: sent}); len(got.dropped)+len(got.foreign) > 0 {
		t.Errorf("dropped %q, added by hand %q", texts(got.dropped), texts(got.foreign))
	}
}

func TestReportsShowNoSecretAndAdviseNoAccept(t *testing.T) {
	const before = "router bgp 1\n"
	noted := topology.NodeRecord{Config: "c", Held: linesOf(configtree.Parse(frr(t), before)).pack()}
	d := device{wanted: wanted{name: "r"}, ApplyOptions: ApplyOptions{Revert: true}}
	d.reportExtras(findDrift(frr(t), before+" neighbor 10.0.0.1 password hunter2\n", before, noted), topology.Remove, errors.New("if it is, list it under accept"))
	const want = `FAILED to remove lines on r ("neighbor 10.0.0.1 password <redacted>" under router bgp 1: added by hand): ` +
		"if it is, add it to the notices in a platform file of your own"
	if diff := cmp.Diff(want, d.changes[0].String()); diff != "" {
		t.Error(diff)
	}
}

func TestPickedTestsKeepTheChangesBeforeThem(t *testing.T) {
	file, err := labfile.Parse(`name: a
topology: {defaults: {template: VPCS}, nodes: {a: , b: }, links: [[a, b]]}
tests:
- {name: before, ping: {from: a, to: b}}
- {name: cut, link: {between: [a, b], state: down}}
- {name: After 10.0.0.0/24, ping: {from: a, to: b}}
- {name: mend, link: {between: [a, b], state: up}}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string]string{"before": "before;", "after*": "cut;After 10.0.0.0/24;", "befor": `lab file: no test is named "befor"; did you mean "before"?`} {
		got := ""
		picked, err := pickTests(file, []string{pattern})
		for _, step := range picked.Tests {
			got += step.Name + ";"
		}
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

func TestExportedConfigurations(t *testing.T) {
	for running, want := range map[string]labfile.Node{
		"clear ip\n":                {Platform: "vpcs"},
		"ip dhcp\n":                 {Platform: "vpcs", IP: "dhcp"},
		"ip 10.0.0.2/24 10.0.0.1\n": {Platform: "vpcs", IP: "10.0.0.2/24", Gateway: "10.0.0.1"},
		"ip 10.0.0.2/24\nip 2001:db8::2/64\nset mtu 1400\n": {Platform: "vpcs", Config: "ip 10.0.0.2/24\nip 2001:db8::2/64\nset mtu 1400\n"},
		"description {{ x }}\n":                             {Platform: "frr", Config: "description {{ x }}\n", Literal: true},
		"interface Ethernet0\n shutdown\n!\ninterface Loopback0\n!\ninterface Ethernet1\n duplex auto\n!\n": {Platform: "cisco_ios",
			Config: "interface Ethernet0\n shutdown\n!\ninterface Loopback0\n!\ninterface Ethernet1\n duplex auto\n no shutdown\n!\n"},
	} {
		got := labfile.Node{Platform: want.Platform}
		setConfig(&got, running)
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(labfile.Node{}, "Lines", "Vars")); diff != "" {
			t.Error(diff)
		}
	}
}
