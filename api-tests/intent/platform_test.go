package intent_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
)

func TestAUserAddsAndReplacesPlatforms(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for name, text := range map[string]string{
		"platforms/frr/intent.j2":      "hostname my-{{ node.name }}\n",
		"platforms/swp_os/intent.yaml": "like: linux\nintent: {role: router, supports: [ospf], loopback: lo9, interfaces: [{write: 'swp{adapter}'}]}\n",
		"platforms/swp_os/intent.j2":   "{% for i in node.loopbacks + node.interfaces %}\nnet add {{ i.name }} {{ i.ipv4 }} area {{ i.ospf.area }}\n{% endfor %}\n",
		"lab.yaml":                     "name: own\ntopology:\n  defaults: {template: FRR, ospf: 0}\n  nodes: {a: {}, b: {platform: swp_os}}\n  links: [[a, b]]\n",
	} {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))(t)
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))(t)
	}
	render := exec.CommandContext(t.Context(), harness.Binary(t), "lab", "render", "lab.yaml")
	render.Dir, render.Env = folder, harness.Environ(t, []string{"GNS3KIT_PLATFORMS=platforms"})
	output, err := render.CombinedOutput()
	const want = "== a ==\nhostname my-a\n\n== b ==\nnet add lo9 10.0.0.2/32 area 0.0.0.0\nnet add swp0 10.1.0.2/30 area 0.0.0.0\n"
	if err != nil || !strings.HasSuffix(string(output), want) {
		t.Errorf("%v\n%s", err, output)
	}
}
