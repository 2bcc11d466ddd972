//go:build release

package packaging_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

// The official tool for bundles, and the registry's module, which has the schema of server.json.
const (
	bundleTool     = "@anthropic-ai/mcpb@2.1.2"
	registryModule = "github.com/modelcontextprotocol/registry@v1.7.9"
)

func read(t *testing.T, elements ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(elements...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (r release) unpackBundle(t *testing.T, target string) string {
	dir := t.TempDir()
	run(t, r.dir, nil, "npx", "--yes", bundleTool, "unpack", r.file(target+".mcpb"), dir)
	run(t, dir, nil, "npx", "--yes", bundleTool, "validate", "manifest.json")
	return dir
}

func TestReleaseBundleIsValidAndServesAsItsManifestSays(t *testing.T) {
	r, server := readRelease(t), harness.Server(t, sandbox.Options{})
	r.unpackBundle(t, "windows_amd64")
	r.unpackBundle(t, "darwin_arm64")
	dir := r.unpackBundle(t, "linux_amd64")
	config := gjson.Get(strings.NewReplacer(
		"${__dirname}", dir, "${user_config.url}", server.URL, "${user_config.user}", server.User, "${user_config.password}", server.Password,
	).Replace(read(t, dir, "manifest.json")), "server.mcp_config")
	serve := exec.Command(config.Get("command").Str, config.Get("args.0").Str)
	serve.Env = []string{"HOME=" + t.TempDir()}
	for name, value := range config.Get("env").Map() {
		serve.Env = append(serve.Env, name+"="+value.Str)
	}
	if templates := harness.Stdio(t, serve).Call(t, "template_list", nil); templates.IsError || !strings.Contains(templates.Text, `"FRR"`) {
		t.Errorf("got %s", templates.Text)
	}
}

func TestReleaseServerJSONFitsItsSchemaAndNamesTheBundles(t *testing.T) {
	r := readRelease(t)
	text := read(t, r.dir, "server.json")
	module := gjson.Get(run(t, t.TempDir(), nil, "go", "mod", "download", "-json", registryModule), "Dir").Str
	date := path.Base(path.Dir(gjson.Get(text, "$schema").Str))
	var schema jsonschema.Schema
	var server any
	if err := json.Unmarshal([]byte(read(t, module, "internal/validators/schemas", date+".json")), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = json.Unmarshal([]byte(text), &server)
	}
	if err == nil {
		err = resolved.Validate(server)
	}
	bundles := gjson.Get(text, "packages").Array()
	if err != nil || len(bundles) != 5 {
		t.Fatalf("%v in\n%s", err, text)
	}
	for _, bundle := range bundles {
		name := path.Base(bundle.Get("identifier").Str)
		if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(read(t, r.dir, name)))); sum != bundle.Get("fileSha256").Str {
			t.Errorf("%s has the checksum %s, not that in %s", name, sum, bundle)
		}
	}
}
