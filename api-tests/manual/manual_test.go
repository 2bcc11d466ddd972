// Package manual_test keeps the README and docs/ true: their sh blocks run, their other commands parse, and their links
// lead somewhere.
package manual_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

const root = "../.."

func TestMain(m *testing.M) { harness.Main(m) }

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func eachPage(t *testing.T, check func(t *testing.T, path, text string)) {
	pages, err := filepath.Glob(root + "/docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	for _, path := range append(pages, root+"/README.md") {
		t.Run(filepath.Base(path), func(t *testing.T) { check(t, path, read(t, path)) })
	}
}

func blocks(text, language string) []string {
	var found []string
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// A page's sh blocks run in order in one shell, in a copy of the manual, against a real server.
// The routers are containers, which boot in a fraction of the time.
func TestShellBlocksRun(t *testing.T) {
	server, inContainers := harness.Server(t, sandbox.Options{Docker: true}), strings.NewReplacer("template: FRR,", "template: FRR-docker,")
	searchPath := "PATH=" + filepath.Dir(harness.Binary(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
	eachPage(t, func(t *testing.T, _, text string) {
		script := inContainers.Replace(strings.Join(blocks(text, "sh"), ""))
		if script == "" {
			return
		}
		shell := exec.CommandContext(t.Context(), "bash", "-euxo", "pipefail", "-c", script)
		shell.Dir, shell.Env = t.TempDir(), harness.Environ(t, append(server.Env(), searchPath))
		if err := os.CopyFS(filepath.Join(shell.Dir, "docs"), os.DirFS(root+"/docs")); err != nil {
			t.Fatal(err)
		}
		campus := filepath.Join(shell.Dir, "docs/examples/labs/campus.yaml")
		if err := os.WriteFile(campus, []byte(inContainers.Replace(read(t, campus))), 0o600); err != nil {
			t.Fatal(err)
		}
		if output, err := shell.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
	})
}

// Commands that need a user's own hosts cannot run here, but their flags must exist.
func TestOtherCommandsHaveTheirFlags(t *testing.T) {
	binary := harness.Binary(t)
	command, flag := regexp.MustCompile(`(?m)^gns3kit ((?:lab )?[a-z]+)(.*)$`), regexp.MustCompile(` (--[a-z-]+)`)
	eachPage(t, func(t *testing.T, _, text string) {
		for _, line := range command.FindAllStringSubmatch(strings.Join(blocks(text, "text"), ""), -1) {
			help, err := exec.Command(binary, append(strings.Fields(line[1]), "--help")...).CombinedOutput()
			if err != nil {
				t.Errorf("%s: %s", line[0], help)
			}
			for _, name := range flag.FindAllStringSubmatch(line[2], -1) {
				if !strings.Contains(string(help), name[1]+" ") {
					t.Errorf("%s: there is no flag %s", line[0], name[1])
				}
			}
		}
	})
}

func TestJSONBlocksParse(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		for _, block := range blocks(text, "json") {
			for values := json.NewDecoder(strings.NewReader(block)); values.More(); {
				if err := values.Decode(new(json.RawMessage)); err != nil {
					t.Fatalf("%v in\n%s", err, block)
				}
			}
		}
	})
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, heading, punctuation := regexp.MustCompile(`\]\(([^):# ]*)(?:#([^) ]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)$`), regexp.MustCompile(`[^\w -]`)
	eachPage(t, func(t *testing.T, path, text string) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target, anchor := path, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Error(err)
			} else if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(read(t, target), -1), func(title []string) bool {
				return anchor == strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")
			}) {
				t.Errorf("%s has no heading %s", target, anchor)
			}
		}
	})
}
