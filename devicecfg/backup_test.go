package devicecfg_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/devicecfg"
)

func (r *rig) backUp(dir string) devicecfg.Result {
	r.Helper()
	return r.one(r.pool.Backup(r.Context(), []devicecfg.Target{r.target}, devicecfg.BackupOptions{Dir: dir}))
}

func (r *rig) diff(dir string) devicecfg.Result {
	r.Helper()
	return r.one(r.pool.Diff(r.Context(), []devicecfg.Target{r.target}, devicecfg.DiffOptions{Backups: devicecfg.Backups{Dir: dir}}))
}

func (r *rig) restore(options devicecfg.RestoreOptions) devicecfg.Result {
	r.Helper()
	return r.one(r.pool.Restore(r.Context(), []devicecfg.Target{r.target}, options))
}

func given(config string) devicecfg.RestoreOptions {
	return devicecfg.RestoreOptions{Backups: devicecfg.Backups{Configs: map[string]string{"r1": config}}}
}

func TestBackupDiffRestore(t *testing.T) {
	split(t, fakedevice.Options{}, func(r *rig) {
		dir := filepath.Join(r.TempDir(), "new")
		r.target.Name, r.target.Login.Password = "../r1", "hunter2"
		r.succeeded(r.push("interface e0", "description hunter2", "exit", "banner motd ^\nend\n\n!\n^"))
		file := r.succeeded(r.backUp(dir)).File
		equal(r.T, file, filepath.Join(dir, "..%2Fr1.cfg"))
		backup, _ := os.ReadFile(file)
		equal(r.T, string(backup), "hostname r1\n!\ninterface e0\n description hunter2\n!\nbanner motd ^C\nend\n\n!\n^C\n!\n")

		windows := "\ufeff" + strings.ReplaceAll(string(backup), "\n", "\r\n")
		equal(r.T, os.WriteFile(file, []byte(windows), 0o600), nil)
		equal(r.T, *r.succeeded(r.diff(dir)).Differs, false)

		r.succeeded(r.push("hostname r2", "no banner motd", route, "interface e0", "no description", "shutdown"))
		contains(r.T, r.succeeded(r.diff(dir)).Output, "\n-hostname r1\n+hostname r2\n", "\n+ shutdown\n", "\n- description <redacted>\n")

		options := devicecfg.RestoreOptions{Backups: devicecfg.Backups{Dir: dir}, Changes: devicecfg.Changes{DryRun: true}}
		before := r.device.Applied()
		contains(r.T, r.succeeded(r.restore(options)).Output, "no "+route, "interface e0\nno shutdown\nexit")
		r.applied(before...)

		options.Changes = devicecfg.Changes{Save: true}
		restored := r.succeeded(r.restore(options))
		equal(r.T, []bool{*restored.Differs, *restored.Saved, r.device.Saved(), *r.diff(dir).Differs}, []bool{false, true, true, false})
	})
}

func TestRestoreReportsWhatStillDiffers(t *testing.T) {
	inBubble(t, fakedevice.Options{Commands: handlers{"no stubborn": prints("% Cannot remove it\n")}}, func(r *rig) {
		r.pushes("stubborn")
		options := given("hostname r1\nwanted\n")
		options.Save = true
		contains(r.T, r.failed(r.restore(options), 0, "still differs").Output, "\n+stubborn\n")
		equal(r.T, r.device.Saved(), false)

		options.KeepExtra = true
		equal(r.T, *r.succeeded(r.restore(options)).Differs, true)
		contains(r.T, r.failed(r.restore(given("hostname r1\nstubborn\nwanted\nbogus\n")), 1, "bogus").Output, "\n-bogus\n")

		before := r.device.Applied()
		r.failed(r.restore(given(" \n")), 0, "empty")
		r.failed(r.restore(given("! nothing but a comment\n")), 0, "no configuration")
		r.failed(r.restore(given("hostname r1\nbanner motd ^C\ncut short")), 2, "never closed")
		r.failed(r.restore(given("username x password <redacted>\n")), 0, "redacted secret")
		r.failed(r.diff(r.TempDir()), 0, "r1.cfg")
		r.applied(before...)
	})
}

func TestAnIncompleteConfigurationKeepsTheOldBackup(t *testing.T) {
	for _, partial := range []func(*console){prints("hostname r1\n"), func(c *console) { c.Print("hostname r1\nend\n"); c.HangUp() }} {
		inBubble(t, fakedevice.Options{Commands: handlers{"show running-config": partial}}, func(r *rig) {
			dir := r.TempDir()
			equal(r.T, os.WriteFile(filepath.Join(dir, "r1.cfg"), []byte("old"), 0o600), nil)
			r.failed(r.backUp(dir), 0, "show running-config")
			kept, _ := os.ReadFile(filepath.Join(dir, "r1.cfg"))
			files, _ := os.ReadDir(dir)
			equal(r.T, []any{string(kept), len(files)}, []any{"old", 1})
		})
	}
}

func TestCommands(t *testing.T) {
	for _, test := range []struct{ platform, from, to, want string }{
		{"frr", "router bgp 1\n address-family ipv4 unicast\n  network 10.0.0.0/8\n exit-address-family\nexit\n", "router bgp 1\nexit\nrouter ospf\nexit\n",
			"router ospf|exit|router bgp 1|address-family ipv4 unicast|no network 10.0.0.0/8|exit-address-family|exit"},
		{"cisco_ios", "interface Lo1\n ip address 10.0.0.1 255.0.0.0\n!\nno ip domain lookup\n", "hostname r1\n",
			"hostname r1|ip domain lookup|interface Lo1|no ip address 10.0.0.1 255.0.0.0|exit|no interface Lo1"},
		{"huawei", "interface Lo0\n#\n ip route-static a\n#\n", "interface Lo0\n#\n ip route-static b\n#\n", "ip route-static b|undo ip route-static a"},
		{"cisco_xr", "route-policy A\n  pass\nend-policy\n", "route-policy A\n  set med 1\n  pass\nend-policy\n", "route-policy A|  set med 1|  pass|end-policy"},
		{"junos", "set a 1\nset b 2\n", "set a 1\nset b 3\n", "delete b 2|set b 3"},
		{"fortinet", "set password ENC 1\n", "set password ENC 2\n", ""},
	} {
		lines, err := devicecfg.Commands(test.platform, test.from, test.to)
		equal(t, err, nil)
		equal(t, strings.Join(lines, "|"), test.want)
	}
}
