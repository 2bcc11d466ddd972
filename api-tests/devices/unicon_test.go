package devices

import (
	"context"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/creack/pty"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/terminal"
)

// Later releases cannot start without the whole of pyATS.
var unicon = []string{"unicon==24.11", "unicon.plugins==24.11", "setuptools==75.8.0"}

// The mock devices of Cisco's Unicon, as they ship. They know each command in one spelling only, with no space around it.
func TestUniconMockDevices(t *testing.T) {
	harness.Need(t)
	python, err := sandbox.Python(t.Context(), "unicon", unicon...)
	must(t, err)
	for _, test := range []struct{ os, state, platform, show, output, config string }{
		{"ios", "login", "", "show version", "7200 Software", "config term\nno logging console\nline console 0\nexec-timeout 0"},
		{"iosxe", "c9k_enable4", "", "show version", "Cisco IOS", "enable\nconfig term\nline console 0"},
		{"iosxr", "spitfire_enable", "", "show version", "Cisco IOS XR", "no logging console"},
		{"nxos", "n9k_exec2", "", "show version", "Nexus", "config term\nfeature bash"},
		{"asa", "asa_enable", "cisco_asa", "show version", "Version", "config term\nterminal pager 0"},
		{"eos", "enable", "", "show version", "vEOS", "config term\nno logging console"},
		{"hvrp", "exec", "", "display version", "Huawei", ""},
	} {
		t.Run(test.os+" "+test.state, func(t *testing.T) {
			t.Parallel()
			mock := exec.CommandContext(t.Context(), python, filepath.Join(filepath.Dir(python), "mock_device_cli"), "--os", test.os, "--state", test.state)
			console, err := pty.StartWithSize(mock, &pty.Winsize{Rows: 24, Cols: 200})
			must(t, err)
			t.Cleanup(func() { _ = mock.Wait() })
			session := newPool(t).Session(devicecfg.Target{
				Name: "mock", Key: t.Name() + " " + t.TempDir(), Platform: test.platform,
				Login: devicecfg.Login{Username: "cisco", Password: "cisco", Enable: "cisco"},
				Dial: func(_ context.Context, options terminal.Options) (*terminal.Session, error) {
					return terminal.New(console, options)
				},
			}, 0)
			defer session.Close()
			_, err = session.Wait(t.Context(), 0)
			must(t, err)
			shown, err := session.Show(t.Context(), test.show)
			must(t, err)
			wantIn(t, shown.Output, test.output)
			if test.config != "" {
				_, err = session.Push(t.Context(), test.config, devicecfg.Changes{})
				must(t, err)
			}
			if result, err := session.Show(t.Context(), "show nonsense"); err == nil {
				t.Errorf("an unknown command passed: %+v", result)
			}
		})
	}
}
