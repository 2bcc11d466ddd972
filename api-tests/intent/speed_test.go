//go:build netlab

package intent_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
)

var ringSize = flag.Int("routers", 200, "the size of BenchmarkRenderBesideNetlab")

// BenchmarkRenderBesideNetlab has both programs write the configurations of a ring of FRR routers
// with OSPF and two route reflectors, and reports the processor time of each.
func BenchmarkRenderBesideNetlab(b *testing.B) {
	folder, binary := b.TempDir(), harness.Binary(b)
	var nodes, links []string
	for i := 1; i <= *ringSize; i++ {
		nodes, links = append(nodes, fmt.Sprint("r", i)), append(links, fmt.Sprintf("r%d-r%d", i, i%*ringSize+1))
	}
	for name, text := range map[string]string{
		"lab.yaml": fmt.Sprintf("name: ring\ntopology:\n  defaults: {template: FRR, ospf: 0, bgp: 65000}\n"+
			"  nodes: {\"r[01-%d]\": {}, \"r0[1-2]\": {bgp: {reflector: true}}}\n  links: [{ring: r*}]\n", *ringSize),
		"topology.yml": fmt.Sprintf("provider: external\ndefaults: {device: frr, const.MAX_NODE_ID: 2100}\nmodule: [ospf, bgp]\nbgp: {as: 65000, rr_list: [r1, r2]}\n"+
			"addressing: {loopback.ipv4: 10.0.0.0/16, mgmt: {ipv4: 10.255.0.0/16, start: 1}}\nnodes: [%s]\nlinks: [%s]\n", strings.Join(nodes, ", "), strings.Join(links, ", ")),
	} {
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))(b)
	}
	seconds := func(written, program string, arguments ...string) float64 {
		command := exec.CommandContext(b.Context(), program, arguments...)
		command.Dir, command.Env = folder, append(os.Environ(), "HOME="+folder)
		output, err := command.CombinedOutput()
		if files := must(os.ReadDir(filepath.Join(folder, written)))(b); err != nil || len(files) != *ringSize {
			b.Fatalf("%s wrote %d nodes: %v\n%s", program, len(files), err, output)
		}
		return (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
	}
	var ours, theirs float64
	for b.Loop() {
		ours += seconds("configs", binary, "lab", "render", "lab.yaml", "-o", "configs")
		theirs += seconds("node_files", "netlab", "create", "-o", "config")
	}
	b.ReportMetric(ours/float64(b.N), "gns3kit-cpu-s")
	b.ReportMetric(theirs/float64(b.N), "netlab-cpu-s")
	b.ReportMetric(theirs/ours, "times")
}
