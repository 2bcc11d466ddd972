// Package templating compares gns3kit's templates with the Python programs they stand in for,
// and tries the built-in templates on real routers.
package templating

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/templates"
)

func TestMain(m *testing.M) { harness.Main(m) }

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// runPython sends a request to a script as JSON and decodes its answer.
func runPython[T any](t *testing.T, script string, request any, requirements ...string) (answer T) {
	t.Helper()
	harness.Need(t)
	python := must(sandbox.Python(t.Context(), "templating", requirements...))(t)
	command := exec.CommandContext(t.Context(), python, "-W", "ignore", script)
	command.Stdin, command.Stderr = bytes.NewReader(must(json.Marshal(request))(t)), os.Stderr
	if err := json.Unmarshal(must(command.Output())(t), &answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

type outcome struct{ Text, Error string }

// renderBoth renders each source with vars.yaml, here and in Python.
func renderBoth(t *testing.T, sources []string) (ours, python []outcome) {
	t.Helper()
	request := map[string]any{"vars": string(must(os.ReadFile("testdata/vars.yaml"))(t)), "templates": sources}
	python = runPython[[]outcome](t, "testdata/reference.py", request, "jinja2==3.1.6", "pyyaml==6.0.3")
	vars := must(templates.ReadVars("testdata/vars.yaml"))(t)
	for _, source := range sources {
		ours = append(ours, render(t, source, vars))
	}
	return ours, python
}

func render(t *testing.T, source string, vars templates.Vars) outcome {
	return outcomeOf(templates.Render(t.Context(), source, []templates.Vars{vars}))
}

func outcomeOf(texts []string, err error) outcome {
	if err != nil {
		return outcome{Error: err.Error()}
	}
	return outcome{Text: texts[0]}
}

func TestNetworkTemplatesGivePythonsText(t *testing.T) {
	t.Parallel()
	var names, sources []string
	for _, file := range must(txtar.ParseFile("testdata/same.txtar"))(t).Files {
		names, sources = append(names, file.Name), append(sources, string(file.Data))
	}
	if len(sources) < 100 {
		t.Fatalf("only %d templates were read", len(sources))
	}
	for _, platform := range []string{"frr", "cisco_ios"} {
		for _, name := range []string{"interfaces", "static_routes", "ospf", "bgp"} {
			names, sources = append(names, platform+" "+name), append(sources, must(templates.Builtin(name, platform))(t))
		}
	}
	ours, python := renderBoth(t, sources)
	for i, name := range names {
		if ours[i] != python[i] || python[i].Error != "" {
			t.Errorf("%s:\n ours   %q\n Python %q", name, ours[i], python[i])
		}
	}
	t.Logf("%d templates compared", len(sources))
}

func TestRefusalsSayWhy(t *testing.T) {
	t.Parallel()
	vars := must(templates.ReadVars("testdata/vars.yaml"))(t)
	for _, file := range must(txtar.ParseFile("testdata/refused.txtar"))(t).Files {
		if got := render(t, string(file.Data), vars); !strings.Contains(got.Error, file.Name) {
			t.Errorf("%s gave %q, want an error with %q", file.Data, got, file.Name)
		}
	}
}
