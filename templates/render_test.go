package templates_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"

	"github.com/gns3kit/gns3kit/templates"
)

const sampleVars = `
id: 7
asn: 4200000001
text: "010"
answer: "no"
nothing: null
lan: 10.20.30.1/24
note: "uplink\nreload"
vlans: {100: voice, 20: users}
ntp: [192.0.2.1, 192.0.2.2]
peers: [{address: 10.0.0.2, asn: 65001}]
`

func parseVars(t testing.TB, text string) templates.Vars {
	t.Helper()
	var vars templates.Vars
	if err := yaml.Unmarshal([]byte(text), &vars); err != nil {
		t.Fatal(err)
	}
	return vars
}

func render(t testing.TB, source string) (string, error) {
	t.Helper()
	texts, err := templates.Render(t.Context(), source, []templates.Vars{parseVars(t, sampleVars)})
	return strings.Join(texts, ""), err
}

func TestRender(t *testing.T) {
	for source, want := range map[string]string{
		// Go
		`router bgp {{ .asn }}`:                                               "router bgp 4200000001",
		`{{range .peers}}neighbor {{.address}} {{$.id}}{{end}}`:               "neighbor 10.0.0.2 7",
		`{{range $id, $name := .vlans}}{{$id}}={{$name}} {{end}}`:             "20=users 100=voice ",
		`{{ index .vlans 20 }} {{ len .ntp }} {{ slice .text 1 }}`:            "users 2 10",
		`{{ range 2 }}lo{{ . }} {{ end }}{{ seq 4 6 | join "," }}`:            "lo0 lo1 4,5,6",
		`{{ add .text 1 }} {{ sub 1 .id }} {{ mul .id 2 }}`:                   "11 -6 14",
		`{{ div .asn 65536 }}.{{ mod .asn 65536 }}`:                           "64086.59905",
		`{{ printf "%02d %s %v%%" .id .text .ntp | upper }}`:                  "07 010 [192.0.2.1 192.0.2.2]%",
		`{{ index . "mtu" | default 1500 }} {{ .id | default 1 }}`:            "1500 7",
		`{{ if index . "mtu" }}x{{ else if eq .id 7 }}y{{ end }}`:             "y",
		`{{ if bool .answer }}x{{ else }}no x{{ end }}`:                       "no x",
		`{{ if and .id (not .nothing) }}x{{ end }}`:                           "x",
		`{{ address .lan }} {{ netmask .lan }} {{ wildcard 24 }}`:             "10.20.30.1 255.255.255.0 0.0.0.255",
		`{{ nthhost .lan 5 }} {{ .lan | nthhost -2 }}`:                        "10.20.30.5 10.20.30.254",
		`{{ network .lan }}/{{ prefixlen .lan }} {{ broadcast .lan }}`:        "10.20.30.0/24 10.20.30.255",
		`{{define "a"}}[{{.}}]{{end}}{{range .ntp}}{{template "a" .}}{{end}}`: "[192.0.2.1][192.0.2.2]",
		"{{- /* note */ -}}\n x":                                              "x",
		`{{ netmask 24 }}`:                                                    "255.255.255.0",
		`{{ .id }} {% text %}`:                                                "7 {% text %}",
		"a\r\n{{ .note }}\r\n":                                                "a\nuplink\nreload\n",
		// Jinja2, though each has something of Go's look
		`interface lo{{ id }}`:           "interface lo7",
		`{{ "a .b $c" ~ 1.5 }}`:          "a .b $c1.5",
		`{{ not 0 }} {{ peers[0].asn }}`: "True 65001",
		`{% raw %}{{ .id }}{% endraw %}`: "{{ .id }}",
		// Neither
		"a { b }\r\n% c\n": "a { b }\n% c\n",
	} {
		if got, err := render(t, source); got != want || err != nil {
			t.Errorf("%s\n got %q, %v\nwant %q", source, got, err, want)
		}
	}
}

func TestRenderRefuses(t *testing.T) {
	for source, want := range map[string]string{
		"x\n{{ .ids }}":                            `template line 2: "ids" is not defined; did you mean "id"`,
		`{{ range .peers }}{{ .as }}{{ end }}`:     `"as" is not defined`,
		`{{ index . "mtu" }}`:                      "line 1: the value is missing or null",
		`{{ .nothing }}`:                           "missing or null",
		`{{ print (index . "mtu") }}`:              "missing or null",
		`{{ printf "%v" .nothing }}`:               "missing or null",
		`{{ range index . "acl" }}x{{ end }}`:      "missing or null",
		`{{ printf "%d" .text }}`:                  "%d cannot print a value of type string",
		`{{ printf "%d %d" .id }}`:                 "has no value",
		`{{ printf "%d" .id .id }}`:                "more values than verbs",
		`{{ if .answer }}shutdown{{ end }}`:        `"no" would count as true`,
		`{{ if not .answer }}x{{ end }}`:           `"no" would count as true`,
		`{{ div .id 0 }}`:                          "division by zero",
		`{{ mul .asn .asn }}`:                      "too large",
		`{{ add .lan 1 }}`:                         "not a whole number",
		`{{ nthhost .lan 256 }}`:                   "no host 256",
		`{{ .id }}{{ _leave }}`:                    `function "_leave" not defined`,
		`{{ template "other.tmpl" . }}`:            `"other.tmpl" not defined`,
		`{{ .id }} {{ id }}`:                       `function "id" not defined`,
		`description {{ .note }}`:                  `"note" holds a line break`,
		`description {{ note|replace("l", "l") }}`: `"note" holds a line break`,
		`description {{ nothing }}`:                "the value is null",
		`{% include "other.j2" %}`:                 "cannot read files",
		`{{ ids }}`:                                `template line 1: "ids" is not defined; did you mean "id"`,
	} {
		if got, err := render(t, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %q, %v\nwant an error with %q", source, got, err, want)
		}
	}
}

func TestErrorNamesTheEntry(t *testing.T) {
	good := parseVars(t, "id: 1")
	texts, err := templates.Render(t.Context(), "{{ id }}", []templates.Vars{good, good, {}, good})
	if failed, ok := errors.AsType[*templates.EntryError](err); !ok || failed.Entry != 2 || texts != nil {
		t.Errorf("got %q, %v; want no text and an error for index 2", texts, err)
	}
}

func TestDevicesDoNotShareState(t *testing.T) {
	shared := parseVars(t, sampleVars)
	source := `{% set all = ntp|list %}{% do all.append(1) %}{% set id = id + 1 %}{{ all|length }} {{ id }}`
	texts, err := templates.Render(t.Context(), source, []templates.Vars{shared, shared})
	if diff := cmp.Diff([]string{"3 8", "3 8"}, texts); diff != "" || err != nil {
		t.Error(diff, err)
	}
	expect(t, templates.Template{Text: `{% do ntp.append(1) %}{% do peers[0].update(asn=peers[0].asn + 1) %}{{ ntp|length }} {{ peers[0].asn }}`}, shared, "3 65002")
}

// The Go and Jinja2 ways to write the same long template.
var fiftyLines = map[string]string{
	"go":    "{{ range 25 }}interface lo{{ . }}\n ip address {{ nthhost $.lan . }} {{ netmask $.lan }} {{ $.id }}\n{{ end }}",
	"jinja": "{% for i in range(25) %}interface lo{{ i }}\n ip address {{ lan|nthhost(i) }} {{ lan|netmask }} {{ id }}\n{% endfor %}",
}

func manyDevices(t testing.TB, count int) []templates.Vars {
	shared, perDevice := parseVars(t, sampleVars), make([]templates.Vars, count)
	for i := range perDevice {
		perDevice[i] = shared.Merge()
		perDevice[i].Set("id", i)
	}
	return perDevice
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for language, source := range fiftyLines {
		if _, err := templates.Render(ctx, source, manyDevices(t, 2)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", language, err)
		}
	}
}

func TestPlainTextIsNotCopied(t *testing.T) {
	source, perDevice := strings.Repeat("no ip domain-lookup\n", 100_000), make([]templates.Vars, 1000)
	allocations := testing.AllocsPerRun(1, func() {
		if texts, err := templates.Render(t.Context(), source, perDevice); err != nil || texts[999] != source {
			t.Error("the text was not returned:", err)
		}
	})
	if allocations > 10 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestBuiltinNames(t *testing.T) {
	for _, c := range [][3]string{
		{"builtin:ospff", "frr", `did you mean "ospf"`},
		{"../frr/ospf", "cisco_ios", "there is no built-in template"},
		{"vlans", "frr", `exists for cisco_ios, not for platform "frr"`},
	} {
		if _, err := templates.Builtin(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

func BenchmarkRender10000Devices(b *testing.B) {
	perDevice := manyDevices(b, 10_000)
	for language, source := range fiftyLines {
		b.Run(language, func(b *testing.B) {
			for b.Loop() {
				if _, err := templates.Render(b.Context(), source, perDevice); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func FuzzRender(f *testing.F) {
	for _, source := range []string{
		fiftyLines["go"], fiftyLines["jinja"],
		`{% macro m(a, b=1) %}{{ "%03d" % b if a is not none else a[1:] }}{% endmacro %}{{ m(none) }}`,
		`{% set ns = namespace(a=[1, (2,)]) %}{% for k, v in vlans|dictsort if k in ns.a %}{{ loop.last }}{% else %}{#- -#}{% endfor %}`,
		`{% with a = {"x": 'y\n'} %}{% filter upper %}{{ "{:>5}".format(a.x) ~ id is divisibleby 3 }}{% endfilter %}{% endwith %}{% raw %}{% endraw %}`,
		`{{ printf "%5s" (index .ntp 0) | lower }}{{ with $x := .peers }}{{ len $x }}{{ end }}`,
	} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := render(t, source); strings.Contains(fmt.Sprint(err), "internal error") || strings.Contains(fmt.Sprint(err), "runtime error") {
			t.Errorf("%q: %v", source, err)
		}
	})
}
