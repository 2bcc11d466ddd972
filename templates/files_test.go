package templates_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/templates"
)

// expect checks a text, or a part of an error.
func expect(t *testing.T, template templates.Template, vars templates.Vars, want string) {
	t.Helper()
	texts, err := template.Render(t.Context(), []templates.Vars{vars, vars})
	if part, isError := strings.CutPrefix(want, "error: "); isError && !strings.Contains(fmt.Sprint(err), part) ||
		!isError && (err != nil || texts[0] != want || texts[1] != want) {
		t.Errorf("%s\n got %q, %v\nwant %q", template.Text, texts, err, want)
	}
}

var parts = map[string]string{
	"secret.txt":            "hidden",
	"site/ntp.j2":           "\ufeffntp {{ id }}\r\n",
	"site/parts/deep.j2":    `{% include "ntp.j2" %}`,
	"site/parts/wrong.j2":   "\n{{ ids }}",
	"site/parts/broken.j2":  "\n\n{% if %}",
	"site/parts/macros.j2":  "{% macro m() %}\n{{ id }}{% endmacro %}",
	"site/parts/again.j2":   `{% include "parts/again.j2" %}`,
	"site/parts/ring.j2":    `{% extends "parts/ring.j2" %}`,
	"site/parts/imports.j2": `{% import "parts/imports.j2" as again %}`,
	"site/parts/base.j2":    `{% block a required %}{% endblock %}`,
}

func TestFilesAreReadOnlyInsideTheFolder(t *testing.T) {
	folder, vars := t.TempDir(), parseVars(t, sampleVars)
	for name, text := range parts {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	onDisk := templates.Folder(filepath.Join(folder, "site"))
	for source, want := range map[string]string{
		`{% include "parts/deep.j2" %}{% include "./parts/../ntp.j2" %}`: "ntp 7\nntp 7\n",
		`{% include "site/ntp.j2" %}`:                                    "ntp 7\n",
		`{% include "gone.j2" ignore missing %}x`:                        "x",
		`{% include "gone.j2" %}`:                                        `error: template line 1: "gone.j2" cannot be read: file does not exist`,
		`{% include "../secret.txt" ignore missing %}`:                   "error: outside the template's folder",
		`{% include "site/../../secret.txt" %}`:                          "error: outside the template's folder",
		`{% include "/secret.txt" %}`:                                    "error: does not exist",
		`{% include "/ntp.j2" %}`:                                        "ntp 7\n",
		`{% include "parts/wrong.j2" %}`:                                 `error: template parts/wrong.j2 line 2: "ids" is not defined`,
		`{% include "parts/broken.j2" ignore missing %}`:                 "error: template parts/broken.j2 line 3:",
		"{% include 'ntp.j2' %}\n\n{{ ids }}":                            "error: template line 3:",
		`{% import "parts/macros.j2" as p %}{{ p.m() }}`:                 `error: macros.j2 line 2: "id" is not defined here, because the file was read without`,
		`{% from "parts/macros.j2" import n %}{{ n() }}`:                 `error: parts/macros.j2 does not define "n"`,
		`{% include "parts/again.j2" %}`:                                 "error: recurses deeper",
		`{% extends "parts/ring.j2" %}`:                                  "error: recurses deeper",
		`{% include "parts/imports.j2" %}`:                               "error: recurses deeper",
		`{% extends "parts/base.j2" %}`:                                  `error: the block "a" is required`,
	} {
		for _, files := range []templates.Files{onDisk, templates.FilesOf(parts).Sub("site")} {
			expect(t, templates.Template{Text: source, Files: files}, vars, want)
		}
	}
	if err := os.Symlink("../secret.txt", filepath.Join(folder, "site", "link.j2")); err != nil {
		t.Fatal(err)
	}
	expect(t, templates.Template{Text: `{% include "link.j2" ignore missing %}`, Files: onDisk}, vars, "error: only files inside the template's folder")
	expect(t, templates.Template{Text: `{% include "parts" %}`, Files: onDisk}, vars, "error: not a regular file")
}

func TestExtensionDecidesTheLanguage(t *testing.T) {
	vars := parseVars(t, sampleVars)
	expect(t, templates.Template{Name: "a.TMPL", Text: `{# {{ .id }}`}, vars, "{# 7")
	expect(t, templates.Template{Name: "a.tmpl", Text: `{{ id }}`}, vars, "error: its extension makes a.tmpl a Go template")
	expect(t, templates.Template{Name: "a.j2", Text: `{{ bgp .asn|default(1) }}`}, vars, "1")
	expect(t, templates.Template{Name: "a.cfg", Text: `{{ .id }}`}, vars, "7")
}

func TestTrimBlocks(t *testing.T) {
	const source = "{% if 1 %}\na{% endif %}"
	for want, chosen := range map[string][]templates.Template{
		"a": {
			{Text: source, Ansible: true}, {Text: source, TrimBlocks: new(true)},
			{Text: "#jinja2: trim_blocks: True\r\n" + source, TrimBlocks: new(false)}, {Text: "#jinja2: trim_blocks: True\na"},
		},
		"\na":                        {{Text: source}, {Text: source, Ansible: true, TrimBlocks: new(false)}},
		"error: without quotes":      {{Text: "#jinja2: trim_blocks: 'False'\n"}},
		"error: is not supported":    {{Text: "#jinja2: autoescape: True\n"}},
		`error: line 3: "ids" is no`: {{Text: "#jinja2: trim_blocks: True\n\n{{ ids }}"}},
	} {
		for _, template := range chosen {
			expect(t, template, templates.Vars{}, want)
		}
	}
}
