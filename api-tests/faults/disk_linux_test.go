package faults

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sys/unix"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/api-tests/harness"
)

// limit sets a soft resource limit of a running process.
func limit(t *testing.T, pid, resource int, value uint64) {
	t.Helper()
	var limits unix.Rlimit
	check(t, unix.Prlimit(pid, resource, nil, &limits))
	limits.Cur = min(value, limits.Max)
	check(t, unix.Prlimit(pid, resource, &limits, nil))
}

// A limit on file size stands in for a full disk: a write stops part way, then fails. It needs no mount.
func fillDisk(t *testing.T, client *harness.Client, largestFile int) (makeRoom func()) {
	limit(t, client.PID, unix.RLIMIT_FSIZE, uint64(largestFile))
	return func() { limit(t, client.PID, unix.RLIMIT_FSIZE, unix.RLIM_INFINITY) }
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func TestFullDiskUnderBackups(t *testing.T) {
	t.Parallel()
	device := newConsole(t, fakedevice.Options{Commands: hooks{"show running-config": func(c *fakedevice.Console) {
		c.Print("hostname sw1\n" + strings.Join(longPush, "\n") + "\nend\n")
	}}})
	client, dir := harness.MCP(t, nil), t.TempDir()
	file, call := filepath.Join(dir, "sw1.cfg"), args{"device_configs": []args{device.entry("sw1")}, "directory": dir}
	check(t, os.WriteFile(file, []byte("the last good backup\n"), 0o600))

	makeRoom := fillDisk(t, client, 32<<10)
	wantError(t, client.Finish(t, "device_config_backup", call), "file too large")
	if left, _ := os.ReadDir(dir); len(left) != 1 || read(t, file) != "the last good backup\n" {
		t.Errorf("the folder holds %v, and the backup %.40q", left, read(t, file))
	}
	makeRoom()
	harness.OK[any](t, client, "device_config_backup", call)
	if got := read(t, file); got != "hostname sw1\n"+strings.Join(longPush, "\n")+"\n" {
		t.Errorf("the next backup has %d bytes", len(got))
	}
}

func TestFullDiskUnderTheAuditLog(t *testing.T) {
	t.Parallel()
	reached, resume := make(chan struct{}), make(chan struct{})
	device := newConsole(t, fakedevice.Options{Commands: hooks{"fills the disk": func(c *fakedevice.Console) {
		c.Apply("fills the disk")
		close(reached)
		<-resume
	}}})
	state := t.TempDir()
	client, log := harness.MCP(t, []string{"XDG_STATE_HOME=" + state}), filepath.Join(state, "gns3kit", "audit.jsonl")

	answered := make(chan string, 1)
	go func() {
		result, _ := client.Session.CallTool(t.Context(), &mcp.CallToolParams{Name: "device_config_send", Arguments: device.with("fills the disk")})
		answered <- describe(result)
	}()
	await(t, "the push", reached)
	makeRoom := fillDisk(t, client, len(read(t, log))+10)
	close(resume)
	if account := await(t, "the answer", answered); !strings.Contains(account, `"applied":1`) || !strings.Contains(account, "audit log") {
		t.Errorf("got %s, want the applied line and word of the log", account)
	}

	wantError(t, client.Finish(t, "device_config_send", device.with("unrecorded")), "audit log")
	wantError(t, client.Call(t, "open_session", args{"command": device.connect}), "audit log")
	makeRoom()
	if applied := device.stillWorks(t, client); !slices.Equal(applied, []string{"fills the disk"}) {
		t.Errorf("without a log the device applied %q", applied)
	}
	records := slices.DeleteFunc(strings.Split(read(t, log), "\n"), func(line string) bool { return !json.Valid([]byte(line)) })
	if !strings.Contains(strings.Join(records, ""), "next.example") {
		t.Errorf("the torn record spoilt the next one:\n%s", read(t, log))
	}
}
