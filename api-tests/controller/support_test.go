package controller

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/tools"
)

var update = flag.Bool("update", false, "rewrite the table in docs/versions.md")

const (
	needs30  = "needs GNS3 3.0.0"
	refusals = "needs GNS3 "
)

// support is what the scenarios expect of a tool on each release, in the order of versions. A tool
// that is not listed simply works. A cell that begins with "needs" is the refusal that is required.
var support = map[string][3]string{
	"project_load":      {"only if the server runs with --local"},
	"link_reset":        {"the link gets a new id"},
	"node_update":       {"no tags", "no tags"},
	"node_file_list":    {"checksums, not sizes", "checksums, not sizes"},
	"node_file_delete":  {refusals + "3.1.0a4", refusals + "3.1.0a4"},
	"snapshot_restore":  {"", "objects get new ids"},
	"symbol_delete":     {refusals + "3.1.0a1", refusals + "3.1.0a1"},
	"appliance_list":    {"the id is the name"},
	"appliance_install": {"only from a file"},
	"link_marker":       {refusals + "3.1.0a7", refusals + "3.1.0a7"},
	"marker_definition": {refusals + "3.1.0a7", refusals + "3.1.0a7"},
	"node_disk":         {"extend only"},
	"image_upload":      {"to the local compute"},
	"image_list":        {"local compute only"},
	"image_get":         {"local compute only"},
	"image_install":     {needs30},
	"image_delete":      {needs30},
	"image_prune":       {needs30},
}

// missing returns the refusal that a release must give for a tool, if any.
func missing(tool string, version sandbox.Version) string {
	if cell := support[tool][slices.Index(versions, version)]; strings.HasPrefix(cell, refusals) {
		return cell
	}
	return ""
}

func registered(t *testing.T) []string {
	service, err := tools.New(tools.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return service.Names()
}

func TestEveryToolHasAScenario(t *testing.T) {
	var claimed []string
	for _, story := range scenarios() {
		claimed = append(claimed, strings.Fields(story.tools)...)
	}
	slices.Sort(claimed)
	if diff := cmp.Diff(slices.Sorted(slices.Values(registered(t))), slices.Compact(claimed)); diff != "" {
		t.Errorf("-registered +in a scenario:\n%s", diff)
	}
}

func TestVersionsPageMatchesTheExpectations(t *testing.T) {
	const page, marker = "../../docs/versions.md", "<!-- Generated from here on: go test ./api-tests/controller -run VersionsPage -update -->\n"
	var table strings.Builder
	fmt.Fprintf(&table, "\n| Tool | %s | %s | %s |\n|---|---|---|---|\n", versions[0], versions[1], versions[2])
	for _, tool := range registered(t) {
		if _, differs := support[tool]; !differs {
			continue
		}
		fmt.Fprintf(&table, "| `%s` |", tool)
		for i, cell := range support[tool] {
			switch {
			case cell == "":
				table.WriteString(" yes |")
			case missing(tool, versions[i]) != "":
				fmt.Fprintf(&table, " **no**: %s |", cell)
			default:
				fmt.Fprintf(&table, " yes; %s |", cell)
			}
		}
		table.WriteString("\n")
	}
	current, err := os.ReadFile(page)
	prose, published, found := strings.Cut(string(current), marker)
	if err != nil || !found {
		t.Fatalf("%s lacks the line %q (%v)", page, marker, err)
	}
	if *update {
		if err := os.WriteFile(page, []byte(prose+marker+table.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(table.String(), published); diff != "" {
		t.Errorf("%s is out of date; run this test with -update (-expected +published):\n%s", page, diff)
	}
}
