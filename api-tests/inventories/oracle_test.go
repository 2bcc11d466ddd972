// Package inventories_test compares what gns3kit reads from an inventory with what Ansible and Nornir read.
package inventories_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg/inventory"
	"github.com/gns3kit/gns3kit/templates"
)

const vaultPassword = "open sesame"

var seeds = flag.Int("seeds", 10, "how many inventories to generate")

func TestMain(m *testing.M) { harness.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// samples returns a folder with the sample inventories, and the vault's password in the file "password".
func samples(t *testing.T) string {
	t.Helper()
	harness.Need(t)
	archive, err := txtar.ParseFile("testdata/inventories.txtar")
	check(t, err)
	archive.Files = append(archive.Files, txtar.File{Name: "password", Data: []byte(vaultPassword + "\n")})
	dir := t.TempDir()
	check(t, txtar.Write(archive, dir))
	return dir
}

type host struct {
	Groups []string
	Vars   map[string]any
}

func python(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	interpreter, err := sandbox.Python(t.Context(), "inventories", "ansible-core==2.19.15", "nornir==3.6.0")
	check(t, err)
	command := exec.CommandContext(t.Context(), interpreter, args...)
	var messages strings.Builder
	command.Dir, command.Stderr = dir, &messages
	command.Env = []string{"HOME=" + t.TempDir(), "LANG=C.UTF-8", "PATH=" + os.Getenv("PATH")}
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &messages)
	}
	return output
}

// ours returns the hosts with every variable evaluated.
func ours(t *testing.T, dir, path string) map[string]host {
	t.Helper()
	read, err := inventory.Load(t.Context(), filepath.Join(dir, path), inventory.Options{VaultPasswordFiles: []string{dir + "/password"}})
	check(t, err)
	resolver := templates.NewResolver(t.Context())
	defer resolver.Close()
	hosts := map[string]host{}
	for _, device := range read.Devices {
		found := host{device.Groups, map[string]any{}}
		for _, name := range device.Vars.Names() {
			if slices.Contains([]string{"inventory_hostname", "inventory_hostname_short", "group_names", "groups", "hostvars", "host"}, name) {
				continue
			}
			value, err := resolver.Value(device.Vars, name)
			check(t, err)
			encoded, err := json.Marshal(value)
			check(t, err)
			check(t, json.Unmarshal(encoded, &value))
			found.Vars[name] = value
		}
		hosts[device.Name] = found
	}
	return hosts
}

// generate writes an inventory in which groups at any depth and priority, their files and the hosts all set the same variables.
func generate(t *testing.T, dir string, seed uint64) string {
	random, name := rand.New(rand.NewPCG(seed, 0)), fmt.Sprint("generated", seed)
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	scalar := func() (text string) {
		for range 1 + random.IntN(4) {
			text += pick("0", "1", "7", "9", "10", "59", ".", "_", ":1", "0x", "0b", "-1", "yes", "Off", "True", "None")
		}
		return text + pick("", "", "", "e+3", "e3")
	}
	var archive txtar.Archive
	var ini strings.Builder
	addFile := func(path string) {
		if random.IntN(3) == 0 {
			text := fmt.Sprintf("%s: %s\nscalar: 1%s\n", pick("a", "b", "c"), path, scalar())
			archive.Files = append(archive.Files, txtar.File{Name: path + pick("", ".yml", "/x.yaml"), Data: []byte(text)})
		}
	}
	groups := []string{"g0", "g1", "g2", "g3", "g4", "g5"}
	random.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	for i, group := range groups {
		fmt.Fprintf(&ini, "[%s]\nh%d %s=host literal=%s\nh[1:%d]\n", group, random.IntN(5), pick("a", "d", "e"), scalar(), 1+random.IntN(2))
		fmt.Fprintf(&ini, "[%s:vars]\n%s=%[1]s\nansible_group_priority=%[3]d\n%[1]s=%[4]s\n", group, pick("a", "b", "c"), random.IntN(3), scalar())
		if i > 0 {
			fmt.Fprintf(&ini, "[%s:children]\n%s\n%s\n", group, pick(groups[:i]...), pick(groups[:i]...))
		}
		addFile("group_vars/" + group)
		addFile(fmt.Sprint("host_vars/h", i))
	}
	addFile("group_vars/all")
	fmt.Fprintf(&ini, "[all:vars]\n%s=all\neveryone={{ groups.all | sort }}\n", pick("a", "b", "c"))
	archive.Files = append(archive.Files, txtar.File{Name: "hosts", Data: []byte(ini.String())})
	check(t, txtar.Write(&archive, filepath.Join(dir, name)))
	return name + "/hosts"
}

func TestInventoriesReadAsInTheirOwnTools(t *testing.T) {
	t.Parallel()
	dir := samples(t)
	paths := []string{"ini/hosts", "yaml/inventory.yml", "folder", "nornir/hosts.yaml"}
	for seed := range uint64(*seeds) {
		paths = append(paths, generate(t, dir, seed))
	}
	oracle, err := filepath.Abs("testdata/oracle.py")
	check(t, err)
	var want map[string]map[string]host
	check(t, json.Unmarshal(python(t, dir, append([]string{oracle, vaultPassword}, paths...)...), &want))

	// The listing keeps inline Vault values encrypted and references unevaluated, so it must read as its source does.
	listing := python(t, dir, "-m", "ansible", "inventory", "-i", "ini/hosts", "--list", "--vault-password-file", "password")
	check(t, os.WriteFile(dir+"/listing.json", listing, 0o600))
	want["listing.json"] = want["ini/hosts"]

	for _, path := range append(paths, "listing.json") {
		if diff := cmp.Diff(want[path], ours(t, dir, path), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-theirs +ours):\n%s", path, diff)
		}
	}
}
