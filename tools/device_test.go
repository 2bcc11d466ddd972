package tools

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/devicecfg"
)

// deviceRig returns a fake device and a way to call tools, in whose arguments CONNECT stands for the way to it.
func deviceRig(t *testing.T, options Options, fake fakedevice.Options) (*fakedevice.Device, func(tool, input string) Result) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	device, address, err := fakedevice.Listen(fake)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(device.Close)
	service, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	caller := service.NewCaller()
	t.Cleanup(caller.Close)
	return device, func(tool, input string) Result {
		input = strings.ReplaceAll(input, "CONNECT", `"device_name":"sw1","connect":"telnet `+address+`"`)
		return service.Call(t.Context(), Access{Caller: caller}, tool, []byte(input), nil)
	}
}

func TestDeviceToolsOutsideGNS3(t *testing.T) {
	t.Setenv("LAB_ENABLE", "open sesame")
	device, call := deviceRig(t, Options{AllowHostTerminals: true}, fakedevice.Options{Enable: "open sesame"})
	const login = `"login":{"enable":{"env":"LAB_ENABLE"}}`
	output := func(tool, input string) string {
		t.Helper()
		result := call(tool, input)
		var results []devicecfg.Result
		if err := json.Unmarshal([]byte(result.JSON), &results); err != nil || result.Failed || len(results) != 1 {
			t.Fatalf("%s: %s", tool, result.JSON)
		}
		return results[0].Output
	}
	output("device_config_send", `{`+login+`,"template":"interface lo{{ n }}\n\n description {{ site }}","vars":{"site":"a"},"config_commands":["first"],
		"device_configs":[{CONNECT,"config_commands":["second"],"vars":{"n":4200000001}},{CONNECT,"vars":{"n":2,"site":"b"}}]}`)
	want := []string{"first", "second", "interface lo4200000001", "description a", "interface lo2", "description b"}
	if diff := cmp.Diff(want, device.Applied()); diff != "" {
		t.Error(diff)
	}
	if got := output("device_show_run", `{`+login+`,"filter":"lo2","device_configs":[{CONNECT,"commands":["show running-config"]}]}`); got != "interface lo2" {
		t.Errorf("filtered output: %q", got)
	}

	if got := output("device_config_send", `{"template":"hostname {{ name }}","dry_run":true,"device_configs":[{CONNECT}]}`); got != "hostname sw1" {
		t.Errorf("a template should know the device's name: %q", got)
	}
	twice := call("device_show_run", `{`+login+`,"device_configs":[{CONNECT,"commands":["show version","show running-config"]}]}`)
	if strings.Count(twice.JSON, "description b") != 1 {
		t.Errorf("several commands should give their text once: %s", twice.JSON)
	}

	backup, _ := json.Marshal(output("device_config_backup", `{`+login+`,"device_configs":[{CONNECT}]}`))
	saved := `{` + login + `,"device_configs":[{CONNECT,"config":` + string(backup) + `}]}`
	output("device_config_send", `{`+login+`,"device_configs":[{CONNECT,"commands":"[\"extra\"]"}]}`)
	if got := output("device_config_diff", saved); !strings.Contains(got, "\n+extra\n") {
		t.Errorf("diff: %q", got)
	}
	output("device_config_restore", saved)
	if got := output("device_config_diff", saved); got != "" || device.Connections() != 1 {
		t.Errorf("after %d connections, the diff is %q", device.Connections(), got)
	}

	failed := call("device_config_send", `{`+login+`,"device_configs":[{CONNECT,"config_commands":["good","bogus"]}]}`)
	if !failed.Failed || !strings.Contains(failed.JSON, `"status":"failed"`) || !strings.Contains(failed.JSON, `"failed_line":2`) {
		t.Errorf("a rejected line gave %s", failed.JSON)
	}
}

func TestDeviceToolsNeedPermissionToActAsTheHost(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "backups")
	quoted, _ := json.Marshal(folder)
	device, call := deviceRig(t, Options{}, fakedevice.Options{})
	for tool, input := range map[string]string{
		"device_config_send":   `{"device_configs":[{CONNECT,"config_commands":["one"]}]}`,
		"device_show_run":      `{"device_configs":[{CONNECT,"commands":["show version"]}]}`,
		"device_config_backup": `{"directory":` + string(quoted) + `}`,
		"device_config_diff":   `{"directory":` + string(quoted) + `}`,
	} {
		if result := call(tool, input); !strings.Contains(result.JSON, "--allow-host-terminals") {
			t.Errorf("%s: %s", tool, result.JSON)
		}
	}
	if _, err := os.Stat(folder); err == nil || device.Connections() > 0 {
		t.Error("a refused call had an effect")
	}
}

func TestDeviceLoginKeepsTheHostsSecrets(t *testing.T) {
	t.Setenv("LAB_PASSWORD", "hunter2")
	t.Setenv(devicecfg.PasswordVariable, "hunter2")
	resolve := func(allowed bool, input string) (devicecfg.Login, error) {
		var login deviceLogin
		if err := json.Unmarshal([]byte(input), &login); err != nil {
			return devicecfg.Login{}, err
		}
		return login.resolve(&call{Caller: &Caller{options: Options{AllowHostTerminals: allowed}}})
	}
	for _, test := range []struct {
		allowed                bool
		input, password, words string
	}{
		{true, `{}`, "hunter2", ""},
		{true, `{"password":{"env":"LAB_PASSWORD"}}`, "hunter2", ""},
		{true, `{"password":{"env":"HOME"}}`, "", "not allowed"},
		{true, `{"pasword":"x"}`, "", "pasword"},
		{false, `{}`, "", ""},
		{false, `{"password":"given"}`, "given", ""},
		{false, `{"password":{"env":"LAB_PASSWORD"}}`, "", "--allow-host-terminals"},
		{false, `{"new_password":{"file":"secret"}}`, "", "--allow-host-terminals"},
	} {
		login, err := resolve(test.allowed, test.input)
		if login.Password != test.password || (err == nil) != (test.words == "") || (err != nil && !strings.Contains(err.Error(), test.words)) {
			t.Errorf("%+v: got %q, %v", test, login.Password, err)
		}
	}
}

func TestDeviceToolsFitTheirShareOfTheList(t *testing.T) {
	const share = 8500
	size := 0
	for _, tool := range deviceTools() {
		schema, _ := json.Marshal(tool.schema())
		size += len(tool.name) + len(tool.description) + len(schema)
	}
	if t.Log(size); size > share {
		t.Errorf("the device tools take %d bytes, more than %d", size, share)
	}
}
