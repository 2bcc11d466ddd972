package values_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/gns3kit/gns3kit/templates/values"
)

func Example() {
	var site values.Map
	err := yaml.Unmarshal([]byte("vlan: 010\nmtu: 1500\nasn: 65000.10"), &site)
	device := site.Merge()
	device.Set("mtu", 9000)
	encoded, _ := json.Marshal(device)
	fmt.Println(string(encoded), err)
	// Output: {"vlan":"010","mtu":9000,"asn":"65000.10"} <nil>
}

func read(text string) (string, error) {
	root, err := values.ReadYAML(text)
	if err != nil {
		return "", err
	}
	m, err := root.Map()
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(m)
	return string(encoded), err
}

func TestYAMLKeepsWhatWasTyped(t *testing.T) {
	for text, want := range map[string]string{
		"z: [010, 0x10, 1_000, +1, 1.10, 1e3, 65000:10, 2024-01-02, no, .inf, 99999999999999999999]": `{"z":["010","0x10","1_000","+1","1.10","1e3","65000:10","2024-01-02","no",".inf","99999999999999999999"]}`,
		"z: [10, -1, 1.5, True, ~, '10', 9007199254740993]":                                          `{"z":[10,-1,1.5,true,null,"10",9007199254740993]}`,
		"a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}":                            `{"a":{"x":1,"y":1},"b":{"y":2,"z":2},"c":{"y":1,"z":2,"x":3}}`,
		"---\na: 1\n---\n":                 `{"a":1}`,
		`{"a": "\ud83d\ude00 \\ud83d \/"}`: `{"a":"😀 \\ud83d /"}`,
	} {
		if got, err := read(text); got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", text, got, err, want)
		}
	}
}

func TestYAMLRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	tower := "a0: &a0 [x]\n"
	for i := 1; i < 200; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
		tower += fmt.Sprintf("a%d: &a%d [*a%d]\n", i, i, i-1)
	}
	for text, want := range map[string]string{
		"a: 1\nb: 2\na: 3": `line 3: "a" is given twice`,
		"a: 1\n---\nb: 2":  "a second YAML document",
		"- a":              "must be a mapping",
		"a: {{ b }}":       "needs quotes",
		"a: !vault x":      "tag !vault",
		"a: {<<: 1}":       "<< takes a mapping",
		"a:\n\tb: 1":       "line 2: not valid YAML: this line is indented with a tab",
		"a:\u00a01\nb: 2":  "line 1: not valid YAML: this line has a no-break space",
		"a: &a [*a]":       "nested deeper",
		bomb:               "with aliases expanded",
		tower:              "nested deeper",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestJSONRoundTrip(t *testing.T) {
	const text = `{"z":9007199254740993,"a":[{"k":null,"b":1.5}],"m":"010"}`
	var m, back values.Map
	if err := json.Unmarshal([]byte(text), &m); err != nil {
		t.Fatal(err)
	}
	asYAML, err := yaml.Marshal(m)
	if err == nil {
		err = yaml.Unmarshal(asYAML, &back)
	}
	if got, _ := json.Marshal(back); string(got) != text {
		t.Errorf("got %s, %v", got, err)
	}
	for _, bad := range []string{`[1]`, `{"a":1,"a":2}`, `{"a":99999999999999999999}`, `{"a":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}`} {
		if json.Unmarshal([]byte(bad), &m) == nil {
			t.Errorf("%.40s was accepted", bad)
		}
	}
}

func TestNodesKeepTheirLinesThroughMerges(t *testing.T) {
	root, err := values.ReadYAML("a: &a\n  x: 010\n  y: 1\nb: &b {<<: *a, z: 2}\nc:\n  y: [one,\n    *b]\n  <<: *b\n")
	var got []string
	for _, node := range append(root.Get("c").Entries(), root.Get("c").Get("y").Items()...) {
		got = append(got, fmt.Sprintf("%s@%d=%s/%d", node.Key, node.Line, node.Text(), len(node.Entries())))
	}
	if got, want := strings.Join(got, " "), "x@2=010/0 y@6=/0 z@4=2/0 y@6=one/0 y@7=/3"; got != want || err != nil {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
	var merged struct{ X, Y, Z string }
	if err := root.Get("b").Decode(&merged); err != nil || merged.X != "010" || merged.Z != "2" {
		t.Errorf("got %+v, %v", merged, err)
	}
	if err := root.Decode(&merged); err == nil {
		t.Error("an unknown key was accepted")
	}
}

func TestDialect(t *testing.T) {
	expansions := strings.NewReplacer("N", "7", "E", "", "S", "a: b")
	root, err := values.Dialect{
		Expand:      func(text string, _ int) string { return expansions.Replace(text) },
		Tags:        map[string]func(string) (any, error){"!upper": func(text string) (any, error) { return strings.ToUpper(text), nil }},
		LastKeyWins: true,
	}.Read("a: 0\nkN: [N, 'N', E, S, !upper x]\na: 1")
	if got, _ := json.Marshal(root.Value); string(got) != `{"a":1,"k7":[7,"7","","a: b","X"]}` || root.Get("a").Line != 3 {
		t.Errorf("got %s, %v", got, err)
	}
}
