package inventories_test

import (
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/tools"
)

type args = map[string]any

// serve puts a fake device's console on a loopback port.
func serve(t *testing.T, device *fakedevice.Device) (port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			console := device.Connect()
			go func() { _, _ = io.Copy(conn, console) }()
			_, _ = io.Copy(console, conn)
			conn.Close()
			console.Close()
		}
	}()
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	return port
}

func TestSecretsReachTheDeviceAndNothingElse(t *testing.T) {
	t.Parallel()
	dir, state := samples(t), t.TempDir()
	device := fakedevice.New(fakedevice.Options{Enable: "Wx7-enable"})
	defer device.Close()
	for name, text := range map[string]string{
		"ini/host_vars/r02": "{ansible_connection: telnet, ansible_host: 127.0.0.1, ansible_port: " + serve(t, device) +
			`, ansible_network_os: cisco.ios.ios, ansible_become_password: "{{ lookup('env', 'LAB_ENABLE') }}", note: "is {{ snmp.community }}"}`,
		"good.j2":     "hostname a{{ pin }}\ninterface Loopback0\ndescription {{ note }} {{ ansible_password }} {{ tacacs }}",
		"rejected.j2": "bogus {{ snmp.community }}",
		"broken.j2":   "{{ snmp.community | ipaddr('address') | mandatory }}{{ {}[tacacs] }}",
	} {
		check(t, os.WriteFile(dir+"/"+name, []byte(text), 0o600))
	}
	env := []string{"XDG_STATE_HOME=" + state, "LAB_ENABLE=Wx7-enable"}
	want := func(what, text, part string) {
		t.Helper()
		if !strings.Contains(text, part) || strings.Contains(text, "Wx7") || strings.Contains(text, "48151623") {
			t.Errorf("%s: want %q and no secret in:\n%s", what, part, text)
		}
	}
	const devices = " -i ini/hosts -n r02 --vault-password-file password"
	for _, run := range [][2]string{
		{"inventory ini/hosts --vault-password-file password", `note: "is <redacted>"`},
		{"inventory ini/hosts --vault-password-file password --json", `"has_enable":true`},
		{"inventory ini/hosts", "give the password with --vault-password-file"},
		{"inventory ini/hosts --vault-password-file good.j2", "the vault password does not open it"},
		{"push -t good.j2 --dry-run" + devices, "description is <redacted> <redacted> <redacted>"},
		{"push -t good.j2 --json" + devices, `"status":"success"`},
		{"push -t rejected.j2" + devices, "bogus <redacted>"},
		{"push -t broken.j2" + devices, "nothing was sent"},
		{"diff -t good.j2" + devices, "r02: "},
	} {
		command := exec.Command(harness.Binary(t), strings.Fields(run[0])...)
		command.Dir, command.Env = dir, harness.Environ(t, env)
		output, _ := command.CombinedOutput()
		want(run[0], string(output), run[1])
	}
	if !slices.Contains(device.Applied(), "description is Wx7-community Wx7-login Wx7-{{inline") {
		t.Errorf("the device got %q", device.Applied())
	}

	client := harness.MCP(t, env)
	call := args{"inventory": dir + "/ini/hosts", "vault_password_file": dir + "/password", "node_ids": []string{"core:&site:!both:!r01:!r03:!2001*"}}
	want("inventory_show", client.Call(t, "inventory_show", call).Text, `"devices":[{"name":"r02","platform":"cisco_ios"`)
	call["template"] = "hostname {{ inventory_hostname }}-{{ pin }}"
	want("device_config_send", client.Finish(t, "device_config_send", call).Text, "hostname r02-<redacted>")
	call["vars"] = args{"name": "shared"}
	want("a shared name", client.Call(t, "device_config_send", call).Text, "each device's own name")

	log, err := os.ReadFile(state + "/gns3kit/audit.jsonl")
	check(t, err)
	want("the audit log", string(log), "hostname a<redacted>")
}

func TestInventoriesAreLocalPaths(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	path := samples(t) + "/yaml/inventory.yml"
	service, err := tools.New(tools.Options{})
	check(t, err)
	caller := service.NewCaller()
	defer caller.Close()
	for tool, call := range map[string]args{
		"inventory_show":     {"inventory": path},
		"device_config_send": {"inventory": path, "config_commands": []string{"hostname x"}, "dry_run": true},
	} {
		input, err := json.Marshal(call)
		check(t, err)
		if result := service.Call(t.Context(), tools.Access{Caller: caller}, tool, input, nil).JSON; !strings.Contains(result, "--allow-host-terminals") {
			t.Errorf("%s: %s", tool, result)
		}
	}
}
