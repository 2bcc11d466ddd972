package parse_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gns3kit/gns3kit/devicecfg/internal/parse"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

func ExampleOutput() {
	parsed, err := parse.Output(context.Background(), &platform.Platform{Name: "frr"}, "show bgp summary json", "{\n  \"as\": 4200000001\n}\n")
	fmt.Println(string(parsed), err)
	// Output: {"as":4200000001} <nil>
}

func output(t *testing.T, platformName, command, text string) ([]byte, error) {
	p, err := platform.Lookup(platformName)
	if err != nil {
		return nil, err
	}
	return parse.Output(t.Context(), p, command, text)
}

func TestOutput(t *testing.T) {
	t.Setenv(parse.FolderVariable, "testdata")
	var parallel sync.WaitGroup
	for _, c := range []struct{ platform, command, output, want string }{
		{"cisco_iosxr", "sh  po", "e0 is up\ne1 is down\ne1 runs at 100\n", `[{"port":"e0","speed":"","state":"up"},{"port":"e1","speed":"100","state":"down"}]`},
		{"cisco_ios", "show ports", "", `[]`},
		{
			"cisco_ios", "show routes", "vrf red\nroute 10.0.0.0/8\n via 1.1.1.1 metric 5\n via 2.2.2.2\n drop\nroute\nvrf\nroute 0.0.0.0/0\n",
			`[{"metric":"5","prefix":"10.0.0.0/8","via":["1.1.1.1","2.2.2.2"],"vrf":"red"},{"metric":"","prefix":"0.0.0.0/0","via":[],"vrf":"red"}]`,
		},
		{"cisco_ios", "show routes", "% Unknown", "does not have the expected form"},
		{"cisco_ios", "show ports brief", "", `has no template for it on platform "cisco_ios"`},
		{"cisco_ios", "show ahead", "a,b\nc\n", `[{"name":"a"}]`},
		{"cisco_ios", "show ahead", strings.Repeat(" ", 60) + "x", `[]`},
		{"cisco_ios", "show slow", strings.Repeat("a ", 60) + "!", "at its line 4: a regular expression ran past the limit"},
		{
			"cisco_ios", "show lists", "a 1\nb\n=\narea 0\n",
			`[{"area":"0","costs":["1",""],"pairs":[{"cost":"1","name":"a"},{"cost":"","name":"b"}]},{"area":"0","costs":[],"pairs":[]}]`,
		},
		{"frr", "show ports", `{"cut": `, `the device may answer "show ports json" in JSON`},
	} {
		for range 4 {
			parallel.Go(func() {
				if got, err := output(t, c.platform, c.command, c.output); string(got) != c.want && !strings.Contains(fmt.Sprint(err), c.want) {
					t.Errorf("%s: got %s, %v; want %s", c.command, got, err, c.want)
				}
			})
		}
	}
	parallel.Wait()
}

func TestFolder(t *testing.T) {
	folder := t.TempDir()
	expect := func(value, want string) {
		t.Helper()
		t.Setenv(parse.FolderVariable, value)
		if got, err := output(t, "cisco_ios", "show ports", "e0 is up"); !strings.Contains(fmt.Sprint(string(got), err), want) {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	expect("", "NET_TEXTFSM is not set")
	expect(folder, "has no index file")
	if err := os.CopyFS(filepath.Join(folder, "ntc_templates", "templates"), os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	expect(folder, `"state":"up"`)
	if err := os.WriteFile(filepath.Join(folder, "ntc_templates", "templates", "index"), []byte("edited"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(folder, "line 1 is not the header")
}

func TestBadTemplatesNameTheirLine(t *testing.T) {
	for template, want := range map[string]string{
		"Value A x\n":                              `line 1: "A" is not Required`,
		"Value A (x)\nValue A (y)\n":               "line 2: the value A is declared twice",
		"Value A (x)\n\nBegin\n":                   "no Start state",
		"Value A (x)\n\nStart\n  ^${B}\n":          "line 4: ${B} is not a declared value",
		"Value A (x)\n\nStart\n  ^${A} -> Other\n": "line 4: there is no state Other",
		"Value A (x)\n\nStart\n  ^${A}( -> Next\n": "line 4: the regular expression",
		"Value A (x)\n\nStart\n  ^x -> Next.Go\n":  `line 4: "Next.Go" is not an action`,
	} {
		folder := t.TempDir()
		for name, text := range map[string]string{"index": "Template, Command\nt, show\n", "t": template} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		t.Setenv(parse.FolderVariable, folder)
		if _, err := output(t, "cisco_ios", "show", "x"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", template, err, want)
		}
	}
}
