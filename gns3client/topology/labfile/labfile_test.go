package labfile_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/values"
)

const (
	everyKey       = "testdata/every-key.yaml"
	everyIntentKey = "testdata/every-intent-key.yaml"
	twoPCs         = "name: lab\ntopology:\n  defaults: {template: VPCS}\n  nodes:\n    pc1: {}\n    pc2: {}\n"
	linked         = twoPCs + "  links:\n    - [pc1, pc2]\ntests:\n"
)

var sameContent = cmp.Options{
	cmpopts.IgnoreTypes(labfile.Lines{}), cmpopts.EquateEmpty(),
	cmp.Transformer("json", func(vars templates.Vars) string { text, _ := json.Marshal(vars); return string(text) }),
}

func ExampleParse() {
	_, err := labfile.Parse(`name: demo
topology:
  nodes:
    edge: {templat: FRR}
    pc1: {template: VPCS}
  links:
    - endpoints: [edge, pc]
`, nil)
	for _, problem := range err.(*labfile.Problems).List { //nolint:errorlint // Parse returns nothing else
		message, _, _ := strings.Cut(problem.Message, " (keys")
		fmt.Println(problem.Line, message)
	}
	// Output:
	// 4 unknown key "templat" in node "edge"; did you mean "template"?
	// 7 node "pc" is not in the topology; did you mean "pc1"?
}

func load(t testing.TB, path string) *labfile.File {
	t.Helper()
	file, err := labfile.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if _, isProblems := errors.AsType[*labfile.Problems](err); !isProblems || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %.500v\nwant problems with %q", err, want)
	}
}

func vars(text string) (parsed templates.Vars) {
	if err := json.Unmarshal([]byte(text), &parsed); err != nil {
		panic(err)
	}
	return parsed
}

func TestDefaultsReachOnlyNodesWithoutTheirOwnTemplate(t *testing.T) {
	want := []labfile.Node{
		{Name: "r1", Template: "FRR", Platform: "frr", Config: "builtin:ospf", Compute: "auto", Symbol: "router", Position: &labfile.Position{X: -100, Y: 50},
			Properties: gns3client.Properties{"ram": 256.0, "adapters": 6.0}, Vars: vars(`{"vlan":"010","id":1}`)},
		{Name: "r2", Template: "FRR", Platform: "frr", Config: "hostname r2\nip forwarding\n", Compute: "second", Vars: vars(`{"vlan":"010","area":0}`)},
		{Name: "r3", Template: "FRR", Platform: "frr", Config: "builtin:ospf", Compute: "auto", Symbol: "router",
			Properties: gns3client.Properties{"ram": 256.0}, Vars: vars(`{"vlan":"010"}`)},
		{Name: "sw", Type: "ethernet_switch", Compute: "auto", Vars: vars(`{"vlan":"010"}`)},
		{Name: "pc1", Template: "VPCS", Compute: "auto", IP: "10.1.0.2/24", Gateway: "10.1.0.1", Vars: vars(`{"vlan":"010"}`)},
	}
	asJSON := cmp.Transformer("json", func(p gns3client.Properties) string { text, _ := json.Marshal(p); return string(text) })
	if diff := cmp.Diff(want, load(t, everyKey).Nodes, cmpopts.IgnoreTypes(labfile.Lines{}), sameContent[2], asJSON); diff != "" {
		t.Error(diff)
	}
}

func TestSteps(t *testing.T) {
	steps := load(t, everyKey).Tests
	got := []any{steps[0].Within, steps[0].Ping.Summary, steps[1].Within, steps[1].Name, steps[1].Show.Nodes, steps[1].Show.Contains,
		*steps[2].Show.Equals, steps[3].Show.Absent, *steps[4].Capture.AtMost, steps[5].Link.Filters != nil, steps[6].Node.Configure, steps[7].Config.Commands, steps[7].Line()}
	want := []any{90 * time.Second, "r1 to 10.1.0.2", 5 * time.Second, "show version", []string{"r1", "r2", "r3"}, []string{"FRR", "8"},
		"1.10", true, 9, true, false, "interface eth0\nshutdown", 27}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

var mistakes = map[string]string{
	"":                                  "it is empty",
	"- a":                               "line 1: the lab file must be a mapping",
	"name: a":                           `line 1: the lab file needs "topology"`,
	"name: a\n\ttopology: b":            "line 2: not valid YAML: this line is indented with a tab",
	"name:\u00a0a\ntopology: b":         "line 1: not valid YAML: this line has a no-break space",
	"```yaml\n" + twoPCs + "```":        "line 1: not valid YAML: remove the Markdown fence",
	twoPCs + "    r: {a: [}":            "line 7: not valid YAML (",
	twoPCs + "---\nname: b":             "line 7: a second YAML document",
	twoPCs + "    pc1: {}":              `line 7: "pc1" is given twice`,
	twoPCs + "NAME: b":                  `line 7: "name" is given twice`,
	twoPCs + "test: []":                 `line 7: unknown key "test" in the lab file; did you mean "tests"?`,
	twoPCs + "    r: {kind: linux}":     `line 7: unknown key "kind" in node "r"; did you mean "template"?`,
	twoPCs + "    r: {template:FRR}":    "put a space after the colon",
	twoPCs + "    r: {x: 1}":            "line 7: node \"r\" needs both x and y",
	twoPCs + "    r: {type: qmeu}":      `did you mean "qemu"`,
	twoPCs + "    r: {config: r.j2}":    `line 7: cannot read the config file "r.j2": it is not in files`,
	twoPCs + "    r: {ip: 10.0.0.1}":    "line 7: ip is an address with its prefix length",
	twoPCs + "    r: {vars: [1]}":       "line 7: vars must be a mapping",
	twoPCs + "    r 1: {}":              `line 7: "r 1" cannot be a name`,
	twoPCs + "  links: [[pc1]]":         "line 7: a link must list two ends",
	twoPCs + "  links: [[pc1, pc1]]":    "cannot link a node to itself",
	twoPCs + `  links: [["pc1:", pc2]]`: "has no port after its colon",

	"name: a\ntopology: {nodes: {r1: {}}}":                                      `node "r1" needs a template`,
	"name: a\ntopology: {defaults: {platform: frr}, nodes: {r: {template: X}}}": "no node gets the platform and config in defaults",
	twoPCs + "    r: {ip: 10.0.0.1/24, gateway: 10.0.1.1}":                      "outside the node's network 10.0.0.0/24",
	twoPCs + "  links:\n  - [pc1:e0, pc2]\n  - [pc2, pc1:e0]":                   "line 9: port pc1:e0 is already used on line 8",
	twoPCs + "  links:\n  - {endpoints: [pc1, pc2], filters: {dealy: [1]}}":     `did you mean "delay"?`,
	twoPCs + "tests:\n- link: {between: [pc1, pc2], state: down}":               "line 8: the topology has no link between pc1 and pc2",

	"labs/a.yaml":                   "is a file's name; give the file's text",
	twoPCs + "links: []":            "it belongs under topology",
	twoPCs + "  tests: []":          "it belongs at the top of the file",
	twoPCs + "  links: [pc1 - pc2]": "line 7: a link must list two ends",
	linked + "- ping: pc1 pc2":      "ping must be a mapping of keys to values (keys: dont_fragment, family, from, reachable, size, source, to)",
	linked + "- ping: {from: pc1, to: 10.0.0.1, within: 5s}":   "it belongs beside ping",
	linked + "- capture: {between: [pc1, pc2], filter: icmpp}": `line 10: packet filter "icmpp"`,

	linked + "- name: nothing":                                              "line 10: a test has exactly one of",
	linked + "- ping: {from: pc1, to: example.com}":                         "to is an IP address",
	linked + "- ping: {from: pc1, to: \"fe80::1%a\\nreload\"}":              "to is an IP address",
	linked + "- ping: {from: pc1, to: 10.0.0.1, reachable: nope}":           "reachable is true or false",
	linked + "- {within: soon, ping: {from: pc1, to: 10.0.0.1}}":            "within is a time such as 30s",
	linked + "- {within: 2h, ping: {from: pc1, to: 10.0.0.1}}":              "up to 1h",
	linked + "- show: {node: pc1, command: show ip}":                        "show checks nothing",
	linked + "- show: {node: pc1, command: show ip, contains: \"\"}":        "contains has no value",
	linked + "- show: {node: pc1, command: show ip, not_contains: []}":      "not_contains has no value",
	linked + "- show: {nodes: r*, command: show ip, contains: a}":           `no node of the topology matches "r*"`,
	linked + "- show: {command: show ip, contains: a}":                      `show needs "nodes"`,
	linked + "- show: {node: pc1, command: \"show\\nreload\", contains: a}": "command is one line",
	linked + "- show: {node: pc1, command: a, regex: \"(?<=a)\"}":           "not valid RE2",
	linked + "- link: {between: [pc1, pc2]}":                                "link changes nothing",
	linked + "- {within: 5s, link: {between: [pc1, pc2], state: down}}":     "within belongs to a check",
	linked + "- node: {name: pc1, action: restart}":                         "action is one of stop, start, reload",
	linked + "- capture: {between: [pc1, pc2], at_least: 5, at_most: 2}":    "the test cannot pass",
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for text, want := range mistakes {
		_, err := labfile.Parse(text, nil)
		wantError(t, err, want)
	}
}

func TestNamesThatCouldEscapeAreRefused(t *testing.T) {
	for _, name := range []string{"..", "../x", "a/b", `a\b`, "a%2Fb", "a\nreload", `a"b`, "a'b", "{0}", "{{ 7*7 }}", "a;b", "$(id)", "-rf", "a:b", "a*"} {
		quoted, _ := json.Marshal(name)
		_, err := labfile.Parse(fmt.Sprintf("name: %s\ntopology: {nodes: {%[1]s: {template: X}}}", quoted), nil)
		wantError(t, err, fmt.Sprintf("line 1: %q cannot be a name", name))
		wantError(t, err, fmt.Sprintf("line 2: %q cannot be a name", name))
	}
}

func TestConfigFilesStayBelowTheLabFile(t *testing.T) {
	outside := t.TempDir()
	secret := write(t, outside, "secret.cfg", "secret")
	folder := filepath.Join(outside, "lab")
	write(t, folder, "configs/r.cfg", "hostname r\r\n")
	naming := func(name string) string { return twoPCs + fmt.Sprintf("    r: {config: '%s'}", name) }
	for _, name := range []string{"configs/r.cfg", `configs\r.cfg`, "./configs/r.cfg"} {
		if got := load(t, write(t, folder, "lab.yaml", naming(name))).Nodes[2].Config; got != "hostname r\n" {
			t.Errorf("%s reads as %q", name, got)
		}
	}
	escapes := []string{"../secret.cfg", "configs/../../secret.cfg", secret}
	if os.Symlink(secret, filepath.Join(folder, "link.cfg")) == nil {
		escapes = append(escapes, "link.cfg")
	}
	for _, name := range escapes {
		_, err := labfile.Load(write(t, folder, "lab.yaml", naming(name)))
		wantError(t, err, "must lie in the lab file's folder")
	}
	_, err := labfile.Load(write(t, folder, "lab.yaml", naming("configs/r.cgf")))
	wantError(t, err, `did you mean "configs/r.cfg"?`)

	t.Chdir(folder)
	_, err = labfile.Parse(naming("configs/r.cfg"), nil)
	wantError(t, err, "it is not in files")
}

func TestEnvironmentExpandsOnlyInLoad(t *testing.T) {
	t.Setenv("LAB_ID", "7")
	t.Setenv("LAB_EMPTY", "")
	t.Setenv("LAB_YAML", "a}\nname: b")
	t.Setenv("GNS3_PASSWORD", "hunter2")
	text := twoPCs + `    r: {vars: {a: ${LAB_ID}, b: "${LAB_ID}", c: ${LAB_EMPTY:-x y}, d: "${LAB_EMPTY-x}", e: $${LAB_ID}, f: ${LAB_YAML}, g: $5}} # ${UNSET}`
	loaded := load(t, write(t, t.TempDir(), "lab.yaml", text))
	if diff := cmp.Diff(vars(`{"a":7,"b":"7","c":"x y","d":"","e":"${LAB_ID}","f":"a}\nname: b","g":"$5"}`), loaded.Nodes[2].Vars, sameContent); diff != "" {
		t.Error(diff)
	}
	parsed, err := labfile.Parse(text, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := parsed.Nodes[2].Vars.Get("a"); got != "${LAB_ID}" {
		t.Errorf("Parse made %v of ${LAB_ID}", got)
	}
	for reference, want := range map[string]string{"${LAB_UNSET}": "line 7: the environment variable LAB_UNSET is not set", "${GNS3_PASSWORD}": "is a GNS3 credential"} {
		_, err := labfile.Load(write(t, t.TempDir(), "lab.yaml", twoPCs+"    r: {vars: {a: "+reference+"}}"))
		wantError(t, err, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := read(t, everyKey)
	want := load(t, everyKey)
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"letter case":  strings.NewReplacer("template:", "Template:", "topology:", "TOPOLOGY:", "state: down", "State: Down").Replace(clean),
		"markers":      "---\n" + clean + "...\n",
	} {
		got, err := labfile.Parse(text, nil)
		if err != nil {
			t.Fatal(name, err)
		}
		if diff := cmp.Diff([]any{want.Nodes, want.Links}, []any{got.Nodes, got.Links}, sameContent); diff != "" {
			t.Error(name, diff)
		}
	}
}

func TestLimits(t *testing.T) {
	repeat := func(count int, format string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i, i+1)
		}
		return text.String()
	}
	bomb := "x-0: &a0 [x, x]\n" + repeat(40, "x-%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n")
	for _, test := range []struct{ text, want string }{
		{twoPCs + strings.Repeat("#", labfile.MaxFileBytes), "larger than the limit of 16 MiB"},
		{twoPCs + repeat(labfile.MaxNodes, "    n%d: # %d\n"), "5002 nodes are more than the limit of 5000"},
		{twoPCs + "  links: [" + strings.Repeat("a,", labfile.MaxLinks+1) + "]", "20001 links are more than the limit"},
		{linked + strings.Repeat("- a\n", labfile.MaxSteps+1), "5001 tests are more than the limit"},
		{twoPCs + "    " + strings.Repeat("n", labfile.MaxNameLength+1) + ":", "longer than the limit of 64"},
		{linked + "- show: {node: pc1, command: a, regex: " + strings.Repeat("a", labfile.MaxRegexBytes+1) + "}", "regex is longer than the limit"},
		{"x-c: &c \"" + strings.Repeat("a ", 1<<17) + "\"\n" + twoPCs + repeat(300, "    n%d: {config: *c} # %d\n"), "configurations pass the limit of 64 MiB"},
		{twoPCs + bomb, "alias"},
		{twoPCs + "x-loop: &a {<<: *a}", "line 7"},
	} {
		_, err := labfile.Parse(test.text, nil)
		wantError(t, err, test.want)
	}
}

func TestWrittenFilesReadBackTheSame(t *testing.T) {
	want := load(t, everyKey)
	want.Nodes[0].Config, want.Nodes[2].Config = "  banner ${HOME} $${x} {{ y }}\n\ttab: \"#\" \n", "reload\n"
	want.Nodes[0].Literal, want.Nodes[2].Name = true, "010"
	text, err := want.Topology()
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := labfile.Parse(string(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, got := range []*labfile.File{parsed, load(t, write(t, t.TempDir(), "lab.yaml", string(text)))} {
		if diff := cmp.Diff([]any{want.Name, want.Nodes, want.Links}, []any{got.Name, got.Nodes, got.Links}, sameContent); diff != "" {
			t.Errorf("%s\n%s", diff, text)
		}
	}
}

func TestSchemaAgreesWithTheParser(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(labfile.Schema), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		var plain any
		root, err := values.ReadYAML(text)
		encoded, _ := json.Marshal(root.Value)
		return errors.Join(err, json.Unmarshal(encoded, &plain), resolved.Validate(plain))
	}
	examples, _ := filepath.Glob("../../../docs/examples/labs/*.yaml")
	if len(examples) < 3 {
		t.Fatalf("found only the examples %v", examples)
	}
	for _, path := range append(examples, everyKey, everyIntentKey) {
		load(t, path)
		if err := validate(read(t, path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	for _, text := range []string{twoPCs + "test: []", twoPCs + "    r: {x: 1}", linked + "- name: nothing", linked + "- show: {node: pc1, command: a}"} {
		if validate(text) == nil {
			t.Errorf("the schema accepts\n%s", text)
		}
	}
	// The parser lists its keys when it meets an unknown one. Each must be in the sample, which the schema has accepted.
	var sample string
	var lists [][]string
	for _, path := range []string{everyKey, everyIntentKey} {
		sample += read(t, path)
		_, err = labfile.Parse(strings.ReplaceAll(read(t, path), "{", "{zz: 1, "), nil)
		lists = append(lists, regexp.MustCompile(`\(keys: (.*)\)`).FindAllStringSubmatch(fmt.Sprint(err), -1)...)
	}
	if len(lists) < 10 {
		t.Fatalf("only %d lists of keys in: %v", len(lists), err)
	}
	for _, list := range lists {
		for key := range strings.SplitSeq(list[1], ", ") {
			if !strings.Contains(sample, key+":") {
				t.Errorf("%s does not use the key %q", everyKey, key)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(read(f, everyKey))
	f.Add(twoPCs + "    r: {vars: {a: ${A:-b}, c: $${d}}, config: r.j2}")
	for text := range mistakes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := labfile.Parse(text, map[string]string{"r.j2": "hostname r\n"})
		if err != nil {
			wantError(t, err, "lab file: ")
			return
		}
		written, err := file.Topology()
		if err != nil {
			t.Fatal(err)
		}
		again, err := labfile.Parse(string(written), nil)
		if err != nil {
			t.Fatalf("%v\n%s", err, written)
		}
		if diff := cmp.Diff(file.Links, again.Links, sameContent); diff != "" || len(file.Nodes) != len(again.Nodes) {
			t.Fatalf("%s\n%s", diff, written)
		}
	})
}
