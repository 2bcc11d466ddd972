package topology

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/uuid"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/diagram"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func ExampleFilePicture() {
	file, _ := labfile.Parse(`{name: demo, topology: {nodes: {r1: {template: FRR}, pc1: {template: VPCS}}, links: [["r1:e1", pc1]]}}`, nil)
	text, _ := diagram.Render(FilePicture(file), "mermaid")
	drawing, _, _ := strings.Cut(string(text), "  classDef")
	fmt.Print(drawing)
	// Output:
	// graph LR
	//   n0(["r1"]):::router
	//   n1["pc1"]:::host
	//   n0 ---|"e1"| n1
}

const head = "name: lab\ntopology:\n  defaults: {template: FRR}\n"

// planOffline is NewPlan with the server's answers made up. The end-to-end tests check them against the real ones.
func planOffline(t testing.TB, text string, live Live, prune bool) *Plan {
	t.Helper()
	file, err := labfile.Parse(head+text, nil)
	if err != nil {
		t.Fatal(err)
	}
	known := catalog{found: map[string]foundTemplate{}, computes: []gns3client.Compute{
		{ID: "local", Connected: true, MemoryFree: 3 << 30}, {ID: "2", Name: "second", Connected: true, MemoryFree: 1 << 30},
		{ID: "3", Name: "gone", MemoryFree: 99 << 30},
	}}
	if err := json.Unmarshal([]byte(`[{"template_id": "frr", "name": "FRR", "template_type": "qemu", "adapters": 3, "ram": 256, "port_name_format": "Ethernet{0}"},
		{"template_id": "vpcs", "name": "VPCS", "template_type": "vpcs"}, {"template_id": "c", "name": "c7200", "template_type": "dynamips"}]`), &known.templates); err != nil {
		t.Fatal(err)
	}
	live.Record = cmp.Or(live.Record, &Record{})
	p := &Plan{Live: live, file: file, prune: prune, known: known}
	p.compare()
	return p
}

// built is the project that applying a file makes.
func built(t testing.TB, text string) Live {
	p := planOffline(t, text, Live{}, false)
	live := Live{Project: gns3client.Project{ID: markedID(uuid.New(), "lab"), Name: "lab", Status: "opened"}, Record: &Record{}}
	for _, planned := range p.nodes {
		node := planned.node
		node.Status, node.ComputeID = gns3client.Started, cmp.Or(node.ComputeID, "local")
		live.Nodes = append(live.Nodes, node)
	}
	for i, result := range gns3client.PlanLinks(live.Graph, each(p.links.creates, (*wantedLink).spec)) {
		result.Value.ID = fmt.Sprint(i)
		live.Links = append(live.Links, result.Value)
	}
	return live
}

func checkChanges(t *testing.T, p *Plan, want ...string) {
	t.Helper()
	if err := p.problems.Err(); err != nil {
		t.Fatal(err)
	}
	if diff := gocmp.Diff(strings.Join(want, "\n"), strings.Join(each(p.Changes(), Change.String), "\n")); diff != "" {
		t.Error(diff)
	}
}

const (
	nodes = "  nodes: {r1: , r2: , pc: {template: VPCS}}\n"
	links = "  links: [[r1, r2], [r1:e0, r2], [pc, r2:e0]]\n"
)

func TestOnlyTheDifferenceIsPlanned(t *testing.T) {
	for name, test := range map[string]struct {
		text    string
		prune   bool
		blocked string
		want    []string
	}{
		"no change":           {text: nodes + links},
		"reordered, respelt":  {text: nodes + "  links: [[r2:eth0, pc:e0], [r2, r1], [r2, r1]]"},
		"filter and cut":      {text: nodes + "  links: [[r1, r2], [r1, r2], {endpoints: [pc, r2], state: down, filters: {delay: 5}}]", want: []string{"update link pc - r2 (up becomes down, delay 5 ms)"}},
		"new node":            {text: "  nodes: {r1: , r2: , r3: , pc: {template: VPCS}}\n  links: [[r1, r2], [r1, r2], [pc, r2], [r3, r1]]", want: []string{"create node r3 (FRR)", "create link r3:e0 - r1:e2", "start node r3"}},
		"dropped, kept":       {text: "  nodes: {r1: , r2: }\n  links: [[r1, r2], [r1, r2]]", want: []string{"keep link pc:e0 - r2:e0 (not in the file; prune removes it)", "keep node pc (not in the file; prune removes it)"}},
		"dropped, pruned":     {text: "  nodes: {r1: , r2: }\n  links: [[r1, r2], [r1, r2]]", prune: true, want: []string{"remove link pc:e0 - r2:e0 (not in the file)", "remove node pc (not in the file)"}},
		"moved link, pruned":  {text: nodes + "  links: [[r1, r2], [r1, r2], [pc, r1]]", prune: true, want: []string{"remove link pc:e0 - r2:e0 (not in the file)", "create link pc:e0 - r1:e2"}},
		"moved link, blocked": {text: nodes + "  links: [[r1, r2], [r1, r2], [pc, r1]]", blocked: "line 5: link pc - r1 needs a port"},
		"more memory":         {text: "  nodes: {r1: {properties: {ram: 512}}, r2: {properties: {ram: 256}}, pc: {template: VPCS}}\n" + links, want: []string{"update node r1 (ram, restarts it)", "start node r1"}},
		"more ports":          {text: "  nodes: {r1: {properties: {adapters: 8}}, r2: , pc: {template: VPCS}}\n" + links, want: []string{"update node r1 (adapters, restarts it)", "start node r1"}},
		"a link on a new port": {text: "  nodes: {r1: {properties: {adapters: 8}}, r2: , pc: {template: VPCS}}\n  links: [[r1, r2], [r1:e7, r2], [pc, r2]]", prune: true,
			want: []string{"remove link r1:e0 - r2:e2 (not in the file)", "update node r1 (adapters, restarts it)", "create link r1:e7 - r2:e2", "start node r1"}},
		"fewer ports":    {text: "  nodes: {r1: {properties: {adapters: 1}}, r2: , pc: {template: VPCS}}\n  links: [[r1, r2], [pc, r2]]", blocked: `"r1" would lose the port of link r1:e1 - r2:e1`},
		"other compute":  {text: "  nodes: {r1: {compute: second}, r2: {compute: auto}, pc: {template: VPCS}}\n" + links, blocked: `it is not on compute "second"`},
		"other template": {text: "  nodes: {r1: , r2: , pc: }\n" + links, prune: true, want: []string{"replace node pc (it is a vpcs node, not qemu)", "create link pc:e0 - r2:e0", "start node pc"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := planOffline(t, test.text, built(t, nodes+links), test.prune)
			if err := p.Blocked(); (err != nil) != (test.blocked != "") || !strings.Contains(fmt.Sprint(err), test.blocked) {
				t.Errorf("blocked by %v, want %q", err, test.blocked)
			}
			if test.blocked == "" {
				checkChanges(t, p, test.want...)
			}
		})
	}
}

func TestMistakesThatOnlyTheServerShows(t *testing.T) {
	p := planOffline(t, `  nodes:
    r1: {compute: secnod, properties: {rma: 1}}
    r2: {template: frrr}
    r3: {compute: gone, ip: 10.0.0.1/24}
    pc: {template: VPCS}
    old: {template: c7200}
  links:
    - [r1:e9, r3]
    - [r1:e0, pc]
    - [r1:Ethernet0, r3]
    - [r3, pc]
    - [old:f0/0, r3]`, Live{}, false)
	got := fmt.Sprint(p.problems.Err())
	wants := []string{`line 5: compute "secnod" is not on the server; did you mean "second"`, `line 5: template "FRR" has no property "rma"; did you mean "ram"`,
		`line 6: template "frrr" is not on the server; did you mean "FRR"`, `line 7: compute "gone" is not connected`,
		`line 11: node "r1" has no port "e9"`, "line 13: port r1:Ethernet0 is Ethernet0, which line 12 already uses", `line 14: node "pc" has no free ethernet port`}
	for _, want := range wants {
		if !strings.Contains(got, want) || len(p.problems.List) != len(wants) {
			t.Fatalf("want %d problems, one with %s; got\n%s", len(wants), want, got)
		}
	}
}

func TestAutoSpreadsInProportionToFreeMemory(t *testing.T) {
	text := "  nodes:\n"
	for i := range 8 {
		text += fmt.Sprintf("    r%d: {compute: auto}\n", i)
	}
	counts := map[string]int{}
	for _, planned := range planOffline(t, text, Live{}, false).nodes {
		counts[planned.node.ComputeID]++
	}
	if diff := gocmp.Diff(map[string]int{"local": 6, "2": 2}, counts); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyHalfMadeNodesAreRemovedWithoutPrune(t *testing.T) {
	const file = "  nodes: {PC1: {template: VPCS}, PC2: {template: VPCS}, PC3: {template: VPCS}, last: {template: VPCS}}"
	live := built(t, file)
	for i, node := range live.Nodes {
		live.Record.content.Unfinished = append(live.Record.content.Unfinished, namedSpot{node.Name, spotOf(node)})
		// GNS3's own numbering gave two nodes each other's names.
		live.Nodes[i].Name, live.Nodes[i].Status = []string{"PC2", "PC1", "PC3", "PC4"}[i], gns3client.Stopped
	}
	older := live.Nodes[3]
	older.ID, older.Name = "older", "mine"
	live.Nodes, live.Record.content.Spared = append(live.Nodes, older), []string{"older"}
	const stray = " (left half made by an interrupted apply)"
	checkChanges(t, planOffline(t, file, live, false), "remove node PC2"+stray, "remove node PC1"+stray, "remove node PC4"+stray,
		"keep node mine (not in the file; prune removes it)", "create node PC1 (VPCS)", "create node PC2 (VPCS)", "create node last (VPCS)",
		"start node PC1", "start node PC2", "start node PC3", "start node last")
}

func TestANodeWithItsNameIsNeverHalfMade(t *testing.T) {
	live := built(t, "  nodes: {r1: , r2: }")
	for i, node := range live.Nodes {
		live.Record.content.Unfinished = append(live.Record.content.Unfinished, namedSpot{node.Name, spotOf(node)})
		live.Nodes[i].Status = gns3client.Stopped
	}
	checkChanges(t, planOffline(t, "  nodes: {r1: {properties: {ram: 512}}}", live, false),
		"keep node r2 (not in the file; prune removes it)", "update node r1 (ram)", "start node r1")
}

func TestOnlyTheOriginalProjectBearsTheMark(t *testing.T) {
	id := markedID(uuid.New(), "lab")
	got := each([]gns3client.Project{{ID: id, Name: "lab"}, {ID: id, Name: "renamed"}, {ID: uuid.NewString(), Name: "lab"}}, madeByApply)
	if !slices.Equal(got, []bool{true, false, false}) || uuid.MustParse(id).Version() != 4 {
		t.Errorf("%s: the original, renamed and copied projects are marked %v", id, got)
	}
}

// BenchmarkPlan is our own share of an apply: parsing, checking, layout and matching.
func BenchmarkPlan(b *testing.B) {
	for _, count := range []int{100, 1000} {
		var nodes, links strings.Builder
		for i := range count {
			fmt.Fprintf(&nodes, "    r%d: {vars: {id: %[1]d}}\n", i)
			fmt.Fprintf(&links, "    - [r%d:e0, r%d]\n", i, (i+1)%count)
		}
		text := "  nodes:\n" + nodes.String() + "  links:\n" + links.String()
		for name, live := range map[string]Live{"new": {}, "unchanged": built(b, text)} {
			b.Run(fmt.Sprintf("%s/%d", name, count), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					planOffline(b, text, live, false).Changes()
				}
			})
		}
	}
}

func TestParallelLinksKeepTheirPortsWhateverTheServersOrder(t *testing.T) {
	const text = "  nodes: {a: {}, b: {}}\n  links: [[a, b], {endpoints: [a, b], filters: {delay: [10, 0]}}]\n"
	live := built(t, text)
	slices.Reverse(live.Links)
	checkChanges(t, planOffline(t, text, live, false))
}
