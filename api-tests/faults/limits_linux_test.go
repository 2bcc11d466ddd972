package faults

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/inventory"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/templates"
)

// memoryCap bounds the heap of every gns3kit in this file. A Go process that passes it dies.
const memoryCap = 1 << 30

func capMemory(t *testing.T, client *harness.Client) {
	limit(t, client.PID, unix.RLIMIT_DATA, memoryCap)
	t.Cleanup(func() {
		harness.OK[any](t, client, "list_sessions", args{})
		t.Log(regexp.MustCompile(`VmHWM:.*`).FindString(read(t, fmt.Sprintf("/proc/%d/status", client.PID))))
	})
}

type refusal struct {
	name, tool string
	arguments  args
	want       string
}

func wantRefusals(t *testing.T, client *harness.Client, refusals []refusal) {
	for _, c := range refusals {
		t.Run(c.name, func(t *testing.T) { wantError(t, client.Finish(t, c.tool, c.arguments), c.want) })
	}
}

// aliasBomb is YAML, indented so much, that expands to 2^40 values.
func aliasBomb(indent string) string {
	bomb := indent + "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("%sa%d: &a%d [*a%d, *a%d]\n", indent, i, i, i-1, i-1)
	}
	return bomb
}

func TestHungryTemplates(t *testing.T) {
	device, client := newConsole(t, fakedevice.Options{}), harness.MCP(t, nil)
	capMemory(t, client)
	const forever, grow = "{% for i in range(10**15) %}", "{% set ns = namespace(v=[1]) %}"
	var refusals []refusal
	for name, template := range map[string]string{
		"doubled list":    grow + forever + "{% set ns.v = ns.v + ns.v %}{% endfor %}",
		"list of lists":   grow + forever + "{% set ns.v = [ns.v, i] %}{% endfor %}",
		"shared lists":    grow + "{% for i in range(99) %}{% set ns.v = [ns.v, ns.v] %}{% endfor %}{{ ns.v }}",
		"filter chain":    grow + "{% for i in range(10**5) %}{% set ns.v = ns.v|select %}{% endfor %}{{ ns.v|list }}",
		"kept texts":      "{% set all = [] %}" + forever + "{% do all.append('x' * 10**7) %}{% endfor %}",
		"range as a list": "{{ range(10**12)|list|length }}",
		"sorted range":    "{{ range(10**12)|sort|length }}",
		"loop length":     forever + "{{ loop.length }}{% endfor %}",
		"replacement":     "{{ ('x' * 10**6)|replace('', 'y' * 10**6) }}",
		"split":           "{{ (',' * 10**7).split(',')|length }}",
		"slow steps":      "{% set text = 'é' * 8 * 10**6 %}" + forever + "{{ '' if text|length }}{% endfor %}",
		"branching macro": "{% macro m(n) %}{{ m(n - 1) ~ m(n - 1) if n }}{% endmacro %}{{ m(99) }}",
		"Go seq":          "{{ len (seq 1 1000000000000) }}",
		"Go escapes":      `{{ $v := "<" }}{{ range 99 }}{{ $v = js $v $v }}{{ end }}`,
		"Go output":       `{{ range 1000000000 }}{{ printf "%9999d" 1 }}{{ end }}`,
	} {
		refusals = append(refusals, refusal{name, "device_config_send", args{"device_configs": []args{device.entry("sw1")}, "template": template}, "template"})
	}
	var hundred []args
	for _, name := range numbered("sw%d", 100) {
		hundred = append(hundred, device.entry(name))
	}
	wantRefusals(t, client, append(refusals,
		refusal{"all devices' text", "device_config_send", args{"device_configs": hundred, "template": "{{ 'x' * 10**7 }}"}, "limit of 256 MiB"},
		refusal{"lines", "device_config_send", args{"device_configs": hundred[:1], "template": "{{ 'x\n' * 8 * 10**6 }}"}, "limit of"},
		refusal{"all devices' lines", "device_config_send", args{"device_configs": hundred, "template": "{{ 'x\n' * 10**6 }}"}, "limit of"},
	))
	if device.Connections() > 0 {
		t.Error("the device was contacted")
	}
}

func TestOversizedArguments(t *testing.T) {
	device := newConsole(t, fakedevice.Options{})
	client, _, project := behindProxy(t, harness.Server(t, sandbox.Options{}))
	capMemory(t, client)
	session := harness.OK[map[string]any](t, client, "open_session", args{"command": device.connect})["session_id"]
	one, hugePattern := []args{device.entry("sw1")}, strings.Repeat("(a|b{999})", 100_000)
	many := func(count int, item args) (items []args) {
		for range count {
			items = append(items, item)
		}
		return items
	}
	var crowd []args
	for _, name := range numbered("sw%d", devicecfg.MaxDevices+1) {
		crowd = append(crowd, device.entry(name))
	}
	var deep any
	for range 500 {
		deep = []any{deep}
	}
	const lab = "name: big\ntopology:\n  defaults: {template: VPCS}\n  nodes:\n"
	wantRefusals(t, client, []refusal{
		{"template", "device_config_send", args{"device_configs": one, "template": strings.Repeat("{{ 1 }}", templates.MaxTags+1)}, "limit"},
		{"variables", "device_config_send", args{"device_configs": one, "template": "x", "vars": args{"a": deep}}, "limit"},
		{"devices", "device_config_send", args{"device_configs": crowd, "commands": []string{"x"}}, "limit"},
		{"lines", "device_config_send", device.with(strings.Repeat("x\n", devicecfg.MaxLines+1)), "limit"},
		{"shared lines", "device_config_send", args{"device_configs": crowd[:2000], "commands": []string{strings.Repeat("x\n", 100_000)}, "dry_run": true}, "limit"},
		{"line", "device_config_send", device.with(strings.Repeat("x", devicecfg.MaxLineBytes+1)), "limit"},
		{"show filter", "device_show_run", args{"device_configs": one, "commands": []string{"show version"}, "filter": hugePattern}, "filter"},
		{"until", "terminal_exec", args{"session_id": session, "command": "", "until": hugePattern}, "until"},
		{"terminal input", "terminal_write", args{"session_id": session, "data": strings.Repeat("x", 1<<20)}, "65536"},
		{"batch", "node_create", args{"project_id": project, "template_id": "VPCS", "nodes": many(gns3client.MaxBatch+1, args{})}, "5000"},
		{"lab aliases", "lab_apply", args{"lab": lab + "    pc1:\n      vars:\n" + aliasBomb("        ")}, "alias"},
		{"lab nodes", "lab_apply", args{"lab": lab + strings.Join(numbered("    pc%d: {}\n", labfile.MaxNodes+1), "")}, "5000"},
		{"lab of tiny values", "lab_apply", args{"lab": lab + "    pc1: {vars: {a: [" + strings.Repeat("1,", 7<<20) + "1]}}"}, "limit"},
		{"lab nesting", "lab_apply", args{"lab": lab + "    pc1: " + strings.Repeat("[", 100_000)}, "depth"},
	})
	if entered := device.Entered(); len(entered) > 0 {
		t.Errorf("the device was sent %.200q", entered)
	}
}

func TestEndlessInput(t *testing.T) {
	client, proxy, project := behindProxy(t, harness.Server(t, sandbox.Options{}))
	capMemory(t, client)
	endless := func(start []byte) fault {
		return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			_, err := w.Write(start)
			for block, sent := []byte(strings.Repeat(" ", 1<<20)), 0; err == nil && sent < 2*memoryCap; sent += len(block) {
				_, err = w.Write(block)
			}
		}
	}
	proxy.on(http.MethodGet, "/nodes", endless([]byte("[")))
	wantError(t, client.Finish(t, "node_list", args{"project_id": project}), "limit of 64 MiB")

	proxy.mend()
	harness.OK[any](t, client, "node_create", args{"project_id": project, "template_id": "VPCS", "nodes": []args{{"name": "a"}, {"name": "b"}}})
	harness.OK[any](t, client, "link_create", args{"project_id": project, "endpoints": []string{"a", "b"}})
	harness.OK[any](t, client, "node_start_all", args{"project_id": project})
	link := args{"project_id": project, "link_id": "a:e0"}
	harness.OK[any](t, client, "link_capture_start", link)
	// A pcap header that allows any size, and a packet that claims 4 GB.
	capture, err := binary.Append(nil, binary.LittleEndian, []uint32{0xa1b2c3d4, 0x00040002, 0, 0, 0xffffffff, 1, 0, 0, 0xfffffff0, 0xfffffff0})
	check(t, err)
	proxy.on(http.MethodGet, "capture", endless(capture))
	wantError(t, client.Finish(t, "link_capture_read", link), "capture")
	proxy.mend()
	harness.OK[any](t, client, "project_delete", args{"project_id": project})

	flooding := newConsole(t, fakedevice.Options{Commands: hooks{"show tech": func(c *fakedevice.Console) {
		for block, sent := strings.Repeat(strings.Repeat("x", 999)+"\n", 1000), 0; sent < devicecfg.MaxOutputBytes+4<<20; sent += len(block) {
			c.Print(block)
			c.Pause(time.Millisecond)
		}
	}}})
	wantError(t, client.Finish(t, "device_show_run", flooding.with("show tech")), "64")
}

func TestTooManySessionsAndJobs(t *testing.T) {
	client, proxy, project := behindProxy(t, harness.Server(t, sandbox.Options{}))
	capMemory(t, client)
	const maxJobs = 256
	waiting := make(chan struct{}, maxJobs)
	proxy.on(http.MethodGet, "/drawings", func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		waiting <- struct{}{}
		<-r.Context().Done()
		waiting <- struct{}{}
	})
	var cancels []func()
	for range maxJobs {
		cancels = append(cancels, startCall(t, client, "drawing_list", args{"project_id": project}))
		await(t, "the call to reach the server", waiting)
	}
	wantError(t, client.Call(t, "project_list", args{}), "256")
	for _, cancel := range cancels {
		cancel()
		await(t, "the call to be given up", waiting)
	}

	open := args{"command": newConsole(t, fakedevice.Options{}).connect}
	var opening errgroup.Group
	opening.SetLimit(100)
	const documentedLimit = 1000
	for range documentedLimit {
		opening.Go(func() error {
			result, err := client.Session.CallTool(t.Context(), &mcp.CallToolParams{Name: "open_session", Arguments: open})
			if err == nil && result.IsError {
				err = errors.New(describe(result))
			}
			return err
		})
	}
	check(t, opening.Wait())
	wantError(t, client.Call(t, "open_session", open), "1000")
}

func TestOversizedRequest(t *testing.T) {
	address, bearer := serveHTTP(t)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address+"/mcp", strings.NewReader(`"`+strings.Repeat("x", 16<<20)+`"`))
	check(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + bearer}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("got %s", response.Status)
	}
	harness.OK[any](t, harness.HTTP(t, address, bearer), "project_list", args{})
}

func TestOversizedFiles(t *testing.T) {
	device, dir := newConsole(t, fakedevice.Options{}), t.TempDir()
	for name, content := range map[string]string{
		"one.csv":    "name,connect\nsw1," + device.connect,
		"one.j2":     "hostname {{ name }}",
		"long.csv":   "name,connect\n" + strings.Repeat("a,b\n", inventory.MaxDevices+1),
		"wide.csv":   "name,connect," + strings.Join(numbered("C %d", 490), ",") + strings.Repeat("\na,b"+strings.Repeat(",", 490), 16_000),
		"bomb.yaml":  aliasBomb(""),
		"tiny.yaml":  "a: [" + strings.Repeat("1,", 4<<20-10) + "1]",
		"merge.yaml": "a: &a {" + strings.Join(numbered("k%d: 1", 10_000), ",") + "}\nb: [" + strings.Repeat("{<<: *a},", 10_000) + "]",
	} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	for _, flags := range []string{
		"-i long.csv -t one.j2", "-i wide.csv -t one.j2", "-i bomb.yaml -t one.j2", "-i tiny.yaml -t one.j2", "-i one.csv -t /dev/zero",
		"-i one.csv -t one.j2 --vars bomb.yaml", "-i one.csv -t one.j2 --vars merge.yaml", "-i one.csv -t one.j2 --vars /dev/zero",
	} {
		t.Run(flags, func(t *testing.T) {
			shell := exec.CommandContext(t.Context(), "sh", "-c", fmt.Sprintf(`ulimit -d %d && exec "$0" push %s`, memoryCap>>10, flags), harness.Binary(t))
			shell.Dir, shell.Env = dir, harness.Environ(t, nil)
			if output, _ := shell.CombinedOutput(); shell.ProcessState.ExitCode() != 2 || !regexp.MustCompile(`^gns3kit: .*limit`).Match(output) {
				t.Errorf("%v: %.300s", shell.ProcessState, output)
			}
		})
	}
}
