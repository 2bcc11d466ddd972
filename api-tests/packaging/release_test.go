//go:build release

package packaging_test

import (
	"debug/buildinfo"
	"debug/elf"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// release is what `make release-check` has just built into dist/.
type release struct {
	dir     string
	Version string `json:"version"`
}

func readRelease(t *testing.T) release {
	t.Helper()
	r := release{dir: filepath.Join(repoRoot(t), "dist")}
	metadata, err := os.ReadFile(filepath.Join(r.dir, "metadata.json"))
	if err != nil {
		t.Fatalf("%v; run make release-check", err)
	}
	if err := json.Unmarshal(metadata, &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r release) file(ending string) string { return "gns3kit_" + r.Version + "_" + ending }

func TestReleaseHasEveryFileWithItsChecksum(t *testing.T) {
	r := readRelease(t)
	verified := run(t, r.dir, []string{"LC_ALL=C"}, "sha256sum", "--check", "checksums.txt")
	for _, ending := range []string{
		"linux_amd64.tar.gz", "linux_arm64.tar.gz", "darwin_amd64.tar.gz", "darwin_arm64.tar.gz", "windows_amd64.zip",
		"linux_amd64.deb", "linux_arm64.deb", "linux_amd64.rpm", "linux_arm64.rpm", "darwin_arm64.mcpb", "windows_amd64.mcpb",
	} {
		if !strings.Contains(verified, r.file(ending)+": OK") {
			t.Errorf("%s is not in:\n%s", r.file(ending), verified)
		}
	}
}

func TestReleaseIsBuiltWithoutCgo(t *testing.T) {
	binaries, err := filepath.Glob(filepath.Join(readRelease(t).dir, "gns3kit_*", "gns3kit*"))
	if err != nil || len(binaries) != 5 {
		t.Fatalf("want 5 binaries, got %q: %v", binaries, err)
	}
	for _, binary := range binaries {
		info, err := buildinfo.ReadFile(binary)
		if err != nil || !strings.Contains(info.String(), "CGO_ENABLED=0") {
			t.Errorf("%s: %v\n%v", binary, err, info)
		}
	}
}

func TestReleaseArchiveRunsTheMainJob(t *testing.T) {
	r, dir := readRelease(t), t.TempDir()
	run(t, r.dir, nil, "tar", "-xf", r.file("linux_amd64.tar.gz"), "-C", dir)
	r.checkInstalled(t, dir, "gns3kit", "README.md", "docs/development.md", "completions/gns3kit.bash",
		"completions/gns3kit.zsh", "completions/gns3kit.fish", "completions/gns3kit.ps1")
	mainJob(t, filepath.Join(dir, "gns3kit"))
}

func TestReleaseDebHoldsTheBinaryAndCompletions(t *testing.T) {
	r, dir := readRelease(t), t.TempDir()
	run(t, r.dir, nil, "dpkg", "-x", r.file("linux_amd64.deb"), dir)
	r.checkInstalled(t, dir, "usr/bin/gns3kit", "usr/share/bash-completion/completions/gns3kit",
		"usr/share/zsh/vendor-completions/_gns3kit", "usr/share/fish/vendor_completions.d/gns3kit.fish")
}

func (r release) checkInstalled(t *testing.T, dir, binary string, files ...string) {
	t.Helper()
	binary = filepath.Join(dir, binary)
	if version := run(t, dir, nil, binary, "--version"); version != r.Version {
		t.Errorf("version is %q, want %q", version, r.Version)
	}
	program, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the binary is dynamically linked")
	}
	for _, file := range files {
		if text, err := os.ReadFile(filepath.Join(dir, file)); !strings.Contains(string(text), "gns3kit") {
			t.Errorf("%s is missing or not ours: %v", file, err)
		}
	}
}
