package bench_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

// Both render a ring of FRR routers with OSPF, and iBGP through two reflectors, into a file for each.
func BenchmarkRender(b *testing.B) {
	routers := size(200, 4)
	requireConfigs := func(b *testing.B, pattern string, routers int) {
		paths, _ := filepath.Glob(pattern)
		var all strings.Builder
		for _, path := range paths {
			text, _ := os.ReadFile(path)
			all.Write(text)
		}
		requireCount(b, all.String(), "router bgp 65000", routers)
	}
	byUs := func(name string, routers int) contestant {
		return contestant{name: name, run: func(b *testing.B) sample {
			dir, env := b.TempDir(), harness.Environ(b, nil)
			file := writeLab(b, fmt.Sprintf(`name: ring
topology:
  defaults: {template: FRR, ospf: {area: 0}, bgp: {asn: 65000}}
  nodes: {"r[1-%d]": {}, "r[1-2]": {bgp: {reflector: true}}}
  links: [{ring: "r*"}]
`, routers))
			s := timed(func() { runCLI(b, env, nil, "lab", "render", "-o", dir, file) })
			requireConfigs(b, dir+"/*.cfg", routers)
			return s
		}}
	}
	const netlab, larger = "netlab", ours + ", ten times the routers"
	results := race(b, byUs(ours, routers), byUs(larger, 10*routers), contestant{name: netlab, slow: true, run: func(b *testing.B) sample {
		python, err := sandbox.Python(b.Context(), netlab, "networklab==26.10")
		check(b, err)
		dir, names := b.TempDir(), listOf(routers, func(i int) string { return fmt.Sprint("r", i+1) })
		links := listOf(routers, func(i int) string { return names[i] + "-" + names[(i+1)%routers] })
		check(b, os.WriteFile(filepath.Join(dir, "topology.yml"), fmt.Appendf(nil,
			"provider: clab\ndefaults.device: frr\ndefaults.const.MAX_NODE_ID: 250\naddressing.mgmt: {ipv4: 192.168.0.0/16}\nmodule: [ospf, bgp]\nbgp: {as_list: {65000: {members: [%s], rr: [r1, r2]}}}\nnodes: [%[1]s]\nlinks: [%s]\n",
			strings.Join(names, ", "), strings.Join(links, ", ")), 0o600))
		create := exec.CommandContext(b.Context(), filepath.Join(filepath.Dir(python), netlab), "create", "-o", "config")
		create.Dir, create.Env, create.Stderr = dir, append(os.Environ(), "HOME="+dir), b.Output()
		s := timed(func() { check(b, create.Run()) })
		requireConfigs(b, dir+"/node_files/*/bgp", routers)
		return s
	}}).report("Render %d routers from intent", routers)
	atLeast(b, "speed against netlab", results.ratio(netlab, ours), 50, "x")
	atMost(b, "time for ten times the routers", results.ratio(larger, ours), linear, "x")
}
