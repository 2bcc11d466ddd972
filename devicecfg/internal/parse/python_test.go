package parse

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

var ntcTests = flag.String("ntc-tests", "", "also compare every output in this tests folder of ntc-templates' repository")

type sample struct{ Platform, Command, Output string }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readSamples(t *testing.T) (samples []sample) {
	archive, err := txtar.ParseFile("testdata/outputs.txtar")
	check(t, err)
	for _, file := range archive.Files {
		name, command, _ := strings.Cut(file.Name, " ")
		samples = append(samples, sample{name, command, string(file.Data)})
	}
	if *ntcTests == "" {
		return samples
	}
	t.Setenv("NTC_TEMPLATES_DIR", filepath.Join(*ntcTests, "..", "ntc_templates", "templates"))
	files, err := filepath.Glob(filepath.Join(*ntcTests, "*", "*", "*.raw"))
	check(t, err)
	for _, file := range files {
		output, err := os.ReadFile(file)
		check(t, err)
		name, command := filepath.Base(filepath.Dir(filepath.Dir(file))), filepath.Base(filepath.Dir(file))
		if name != "mocks" {
			samples = append(samples, sample{name, strings.ReplaceAll(command, "_", " "), string(output)})
		}
	}
	return samples
}

func TestParsingAgreesWithNTCTemplates(t *testing.T) {
	harness.Need(t)
	samples := readSamples(t)
	interpreter, err := sandbox.Python(t.Context(), "textfsm", "textfsm==2.1.2", "ntc-templates==9.2.0")
	check(t, err)
	request, err := json.Marshal(samples)
	check(t, err)
	command := exec.CommandContext(t.Context(), interpreter, "-W", "ignore", "testdata/reference.py")
	command.Stdin, command.Stderr = bytes.NewReader(request), os.Stderr
	answer, err := command.Output()
	check(t, err)
	var python struct {
		Folder  string
		Records [][]map[string]any
	}
	check(t, json.Unmarshal(answer, &python))

	t.Setenv(FolderVariable, python.Folder)
	for i, each := range samples {
		var ours []map[string]any
		parsed, err := Output(t.Context(), &platform.Platform{Name: each.Platform}, each.Command, each.Output)
		if err == nil {
			err = json.Unmarshal(parsed, &ours)
		}
		if diff := cmp.Diff(python.Records[i], ours); diff != "" || err != nil || len(ours) == 0 && *ntcTests == "" {
			t.Errorf("%s %s gave %d records, %v (-Python +ours):\n%s", each.Platform, each.Command, len(ours), err, diff)
		}
	}
	files, err := filepath.Glob(filepath.Join(python.Folder, "*.textfsm"))
	check(t, err)
	for _, file := range files {
		if _, err := machines.get(file); err != nil {
			t.Errorf("%s: %v", filepath.Base(file), err)
		}
	}
	t.Logf("%d outputs compared, %d templates compiled", len(samples), len(files))
}
