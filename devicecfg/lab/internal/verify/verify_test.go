package verify

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func ExampleReport() {
	report := Report{Lab: "demo", Passes: 1, Failures: 1, Seconds: 9.2, Results: []Result{
		{Name: "adjacency is up", Status: Passed, Seconds: 4.2, Tries: 9},
		{Name: "pc1 reaches pc2", Line: 18, Status: Failed, Seconds: 5, Tries: 2,
			Expected: "10.2.0.2 answers a ping from pc1 within 5s", Error: "no reply", Output: "10.2.0.2 icmp_seq=1 timeout"},
	}}
	fmt.Println(report)
	// Output:
	// ok    adjacency is up (converged in 4.2s)
	// FAIL  pc1 reaches pc2 (5.0s, 2 tries)
	//       line 18: expected 10.2.0.2 answers a ping from pc1 within 5s
	//       got: no reply
	//       last output:
	//         10.2.0.2 icmp_seq=1 timeout
	// demo: 1 passed, 1 failed, 0 skipped in 9.2s
}

func TestJudge(t *testing.T) {
	const output = `{"peers": {"10.0.0.1": {"state": "Established", "as": 4200000001, "up": true}},` + "\n" + `"down": [], "none": null}`
	for conditions, want := range map[string]string{
		`contains: [peers, Established], not_contains: Idle, regex: '^"down'`: "",
		`contains: [peers, established]`:                                      `the output does not contain "established"`,
		`not_contains: [Idle, peers]`:                                         `the output contains "peers"`,
		`regex: ^peers`:                                                       "the output does not match /^peers/",
		`path: 'peers.10\.0\.0\.1.as', equals: 4200000001`:                    "",
		`path: 'peers.*.up', equals: true`:                                    "",
		`path: 'peers.*.state', equals: Idle`:                                 `peers.*.state is "Established", which is not "Idle"`,
		`path: 'peers.@values.#', equals: 1`:                                  "",
		`path: none, equals: "null"`:                                          "",
		`path: down`:                                                          "",
		`path: peer, not_contains: Idle`:                                      "the output has nothing at peer",
		`path: 'peers.@values.#.stat', not_contains: Idle`:                    "the output has nothing at peers.@values.#.stat",
		`path: routes, exists: false`:                                         "",
		`path: down, exists: false`:                                           "down exists, and is []",
	} {
		file, err := labfile.Parse("name: a\ntopology: {nodes: {r: {template: X}}}\ntests:\n- show: {node: r, command: c, "+conditions+"}", nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := judge(*file.Tests[0].Show, output, output); got != want {
			t.Errorf("%s: got %q, want %q", conditions, got, want)
		}
	}
	if judge(labfile.Show{Path: "a", Absent: true}, "% no such thing", "") == "" {
		t.Error("a path is absent from output that is not JSON")
	}
}

func TestJUnit(t *testing.T) {
	report := Report{Lab: "<lab>", NotRestored: []string{"link r1 - r2: gone"}}
	for _, result := range []Result{
		{Name: "ping", Status: Passed}, {Name: "ping (2)", Status: Skipped}, {Name: "ping", Status: Passed},
		{Name: "ping", Status: Failed, Error: `"no"`, Output: "]]></failure>\x1b\x00"},
	} {
		report.add(result)
	}
	text, err := report.JUnit()
	var read struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err != nil || xml.Unmarshal(text, &read) != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	want := junitSuite{Name: "<lab>", Tests: 5, Failures: 1, Errors: 1, Skipped: 1, Cases: []junitCase{
		{Name: "ping", Class: "<lab>"}, {Name: "ping (2)", Class: "<lab>", Skipped: &junitNote{}}, {Name: "ping (3)", Class: "<lab>"},
		{Name: "ping (4)", Class: "<lab>", Failure: &junitNote{`"no"`, "line 0: \"no\"\nlast output:\n  ]]></failure>\ufffd\ufffd\n"}},
		{Name: "the lab was put back", Class: "<lab>", Error: &junitNote{"link r1 - r2: gone", "link r1 - r2: gone"}},
	}}
	if diff := cmp.Diff(want, read.Suite); diff != "" {
		t.Error(diff)
	}
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	got := excerpt("first" + strings.Repeat("é", MaxOutputBytes) + " last")
	if !strings.HasPrefix(got, "first") || !strings.HasSuffix(got, "last") || len(got) > MaxOutputBytes+40 || !utf8.ValidString(got) {
		t.Errorf("got %d bytes: %.20q", len(got), got)
	}
}
