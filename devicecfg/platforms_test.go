package devicecfg_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/devicecfg"
)

// replay plays a model-written transcript, in which «marks» surround what must be typed.
func replay(transcript string) fakedevice.Options {
	return fakedevice.Options{Boot: func(c *console) {
		for transcript := transcript; ; {
			shown, rest, more := strings.Cut(transcript, "«")
			c.Print(shown)
			if !more {
				c.Apply("the end")
			}
			typed, _ := c.Ask("")
			var wanted string
			wanted, transcript, _ = strings.Cut(rest, "»\n")
			if strings.TrimSpace(typed) != wanted {
				c.Apply("got " + typed + " for " + wanted)
				c.HangUp()
			}
		}
	}}
}

// The transcripts are model-written. A push must fail with the given words, or succeed if there are none.
func TestVendorsAnswers(t *testing.T) {
	const (
		cisco   = "r1#«configure terminal»\nr1(config)#"
		asa     = "r1# «configure terminal»\nr1(config)# "
		xr      = "RP/0/RP0/CPU0:r1(config)#"
		view    = "<r1>«system-view»\n[r1]"
		viewed  = view + "«vlan 2»\n[r1-vlan2]«return»\n<r1>"
		vyos    = "vyos@r1:~$ «configure»\n[edit]\nvyos@r1# "
		commit  = vyos + "«set a»\n[edit]\nvyos@r1# «commit»\n"
		top     = "[edit]\nvyos@r1# «top»\nAlready at the top level\n[edit]\nvyos@r1# "
		left    = top + "«exit»\nexit\nvyos@r1:~$ "
		dropped = top + "«exit discard»\nexit\nvyos@r1:~$ "
	)
	for name, test := range map[string]struct{ lines, transcript, words string }{
		"ios refuses a VLAN at the end": {"vlan 2000", cisco + `«vlan 2000»
r1(config-vlan)#«end»
% Applying VLAN changes may take few minutes.  Please wait...
% Failed to create VLANs 2000
Extended VLAN(s) not allowed in current VTP mode.
r1#`, "Failed to create VLANs"},
		"ios refuses in other words behind a notice": {"vlan 2000", cisco + `«vlan 2000»
r1(config-vlan)#«end»
% Applying VLAN changes may take few minutes.  Please wait...
Extended VLAN(s) not allowed in current VTP mode.
r1#`, "not allowed"},
		"ios says something unknown at the end": {"vlan 2", cisco + "«vlan 2»\nr1(config-vlan)#«end»\nThe VLAN database is full\nr1#", "not known to be harmless"},
		"ios saves on one supervisor only": {"write memory", cisco + `«end»
r1#«write memory»
Building configuration...
[OK]
Unable to synchronize the startup configuration to the standby
r1#`, "not saved"},
		"xr confirms a trial": {"cdp\ncommit confirmed 30\ncommit", "RP/0/RP0/CPU0:r1#«configure terminal»\n" + xr + "«cdp»\n" + xr + "«commit confirmed 30»\n" +
			xr + "«commit»\n% Confirming commit for trial session.\n" + xr + "«end»\nRP/0/RP0/CPU0:r1#", ""},
		"nxos aborts a save": {"copy run start", cisco + `«end»
r1#«copy run start»
[########################################] 100%
Copy complete, now saving to disk (please wait)...
Configuration update aborted: timed out
r1#`, "update aborted"},
		"asa names an interface": {"nameif dmz", asa + `«nameif dmz»
INFO: Security level for "dmz" set to 0 by default.
r1(config)# «end»
r1# `, ""},
		"asa makes keys": {"crypto key generate rsa", asa + `«crypto key generate rsa»
INFO: The name for the keys will be: <Default-RSA-Key>
Keypair generation process begin. Please wait...
r1(config)# «end»
r1# `, ""},
		"asa warns": {"odd line", asa + "«odd line»\nWARNING: the entry is a duplicate\nr1(config)# «show running-config»\nhostname r1\nr1(config)# «end»\nr1# ", "not known to be harmless"},
		"eos refuses a list at the end": {"ip access-list A", cisco + `«ip access-list A»
r1(config-acl-A)#«end»
% Hardware resources are exhausted
r1#`, "exhausted"},
		"huawei saves on an AR router": {"vlan 2\nreturn\nsave", viewed + `«save»
  The current configuration will be written to the device.
  Are you sure to continue? (y/n)[n]:«y»
  Configuration file had been saved successfully
  Note: The configuration file will take effect after being activated
<r1>`, ""},
		"huawei does not confirm a save": {"vlan 2\nreturn\nsave", viewed + "«save»\nThe operation was unsuccessful.\n<r1>", "not saved"},
		"comware asks before it saves": {"vlan 2\nreturn\nsave", viewed + `«save»
The current configuration will be written to the device. Are you sure? [Y/N]:«y»
Please input the file name(*.cfg)[flash:/startup.cfg]
(To leave the existing filename unchanged, press the enter key):«»
flash:/startup.cfg exists, overwrite? [Y/N]:«y»
Validating file. Please wait...
Saved the current configuration to mainboard device successfully.
<r1>`, ""},
		"comware saves on one board only": {"vlan 2\nreturn\nsave force", viewed + `«save force»
Validating file. Please wait...
Saved the current configuration to mainboard device successfully.
Slot 1:
Save next configuration file failed.
<r1>`, "not saved"},
		"comware reports progress": {"local-user a\nport link-type trunk\nstp enable", view + `«local-user a»
New local user added.
[r1]«port link-type trunk»
Configuring GigabitEthernet1/0/1 done.
[r1]«stp enable»
Please wait... Done.
[r1]«return»
<r1>`, ""},
		"vyos discards from a lower level": {"edit system\nbogus", vyos + `«edit system»
[edit system]
vyos@r1# «bogus»
  Invalid command: [bogus]
[edit system]
vyos@r1# «top»
[edit]
vyos@r1# «exit discard»
exit
vyos@r1:~$ `, "Invalid command"},
		"vyos warns and commits": {"set a", commit + `
DEPRECATION WARNING: This option will be
removed.

WARNING: Interface "eth9" for source NAT rule "10" does not exist!

` + left, ""},
		"vyos archives":         {"set a", commit + "Archiving config...\n  tftp://192.0.2.1\n" + left, ""},
		"vyos warns then fails": {"set a", commit + "[ nat ]\nWARNING: one\ntwo\nthree\n[[nat]] failed\nCommit failed\n" + dropped, "Commit failed"},
		"vyos is locked":        {"set a", commit + "Configuration system temporarily locked due to another commit in progress\n" + dropped, "rejected"},
		"fortinet enters a VDOM": {"config vdom\nedit root", `r1 # «config vdom»
r1 (vdom) # «edit root»
current vf=root:0
r1 (root) # «end»
r1 # `, ""},
		"fortinet saves on request": {"execute cfg save", "r1 # «execute cfg save»\nconfig saved.\nr1 # ", ""},
		"fortinet shows its role":   {"config vdom", "r1(Primary) # «config vdom»\nr1(Primary) (vdom) # «end»\nr1(Primary) # ", ""},
		"fortinet shows its status": {"config vdom", "(M) r1 # «config vdom»\n(M) r1 (vdom) # «end»\n(M) r1 # ", ""},
	} {
		t.Run(name, func(t *testing.T) {
			split(t, replay(test.transcript), func(r *rig) {
				r.target.Platform, _, _ = strings.Cut(name, " ")
				result := r.push(test.lines)
				if result.Failed() != (test.words != "") {
					r.Errorf("%s: %s", result.Status, result.Error)
				}
				contains(r.T, result.Error, test.words)
				r.applied("the end")
			})
		})
	}
}

func TestANewASAIsGivenTheEnableSecretTwice(t *testing.T) {
	boot := func(c *console) {
		c.Ask("r1> ")
		c.Print("The enable password is not set.  Please set it now.\n")
		first, _ := c.AskSecret("Enter  Password: ")
		second, _ := c.AskSecret("Repeat Password: ")
		c.Apply(first + " " + second)
		replay("r1# «configure terminal»\nr1(config)# «hostname r1»\nr1(config)# «end»\nr1# ").Boot(c)
	}
	split(t, fakedevice.Options{Boot: boot}, func(r *rig) {
		r.target.Platform, r.target.Login.Enable = "asa", "opensesame"
		contains(r.T, r.succeeded(r.push("hostname r1")).Notes[0], "enable secret")
		r.applied("opensesame opensesame", "the end")
	})
}

func TestLinesThatWouldSilentlyNotApply(t *testing.T) {
	for name, test := range map[string]struct{ sound, refused []string }{
		"eos":  {[]string{"configure", "conf t"}, []string{"configure session", "conf s change"}},
		"nxos": {[]string{"configure", "conf t"}, []string{"configure session change", "configure dual-stage"}},
		"vyos": {
			[]string{`set a 'pa$s;<>"'`, `set a "it's a->b"`, `set a "^1$|^2$"`, `set a ^1$`, `set a pa\$s`, "run show version | match a"},
			[]string{`set a pa$s`, `set a "$6$x"`, "set a \"`b`\"", "set a b->c", "set a b&c", "delete a b;c", "set a it's"},
		},
	} {
		inBubble(t, fakedevice.Options{}, func(r *rig) {
			r.target.Platform = name
			for i, line := range slices.Concat(test.sound, test.refused) {
				_, err := r.pool.Push(r.Context(), r.entries(line), devicecfg.PushOptions{Changes: devicecfg.Changes{DryRun: true}})
				if (err != nil) != (i >= len(test.sound)) {
					r.Errorf("%s, %q: %v", name, line, err)
				}
			}
		})
	}
}

// Each platform is detected, takes and saves lines, rejects "bogus", prints its configuration and pings.
func TestEveryPlatformFollowsItsTranscript(t *testing.T) {
	const loopback, described = "interface Loopback0\ndescription up", "hostname r1\n!\ninterface Loopback0\n description up\n!\n"
	tests := map[string]struct{ lines, words, backup string }{
		"arista_eos":        {loopback, "% Invalid input", "hostname r1\n!\ninterface Loopback0\n   description up\n!\n"},
		"cisco_asa":         {loopback, "ERROR:", "hostname r1\ninterface Loopback0\n description up\n"},
		"cisco_ios":         {loopback, "% Invalid input", described},
		"cisco_iosxr":       {"route-policy ALL\n pass\nend-policy", "Invalid netmask", "hostname r1\n"},
		"cisco_nxos":        {loopback, "% Invalid command", "hostname r1\ninterface Loopback0\n  description up\n"},
		"fortinet":          {"config firewall address\nedit lab\nnext", "Unknown action", "config firewall address\n    edit \"lab\"\n    next\nend\n"},
		"frr":               {loopback, "% Unknown command", described},
		"hp_comware":        {"interface LoopBack0\ndescription up", "% Unrecognized", "#\n#\n sysname r1\n#\n"},
		"huawei_vrp":        {"interface LoopBack0\ndescription up", "Error: Unrecognized", "#\nsysname r1\n#\n"},
		"juniper_junos":     {"set system host-name r2", "unknown command", "set system host-name r2\n"},
		"linux":             {"sysctl -w net.ipv4.ip_forward=1", "exit status 127", "# addresses and routes\nip addr add 192.0.2.2/24 dev eth0\n"},
		"mikrotik_routeros": {"/ip address\nadd address=192.0.2.2/24 interface=ether1", "bad command name", "/ip address add address=192.0.2.2/24 interface=ether1\n"},
		"nokia_srl":         {"set / interface lo0 description up", "Parsing error", "set / interface lo0 description up\n"},
		"ruijie":            {loopback, "% Invalid input", described},
		"vpcs":              {"ip dhcp", "Bad command", "ip dhcp\n"},
		"vyos":              {"set interfaces loopback lo description up", "Invalid command", "set interfaces loopback lo description 'up'\n"},
	}
	for name := range tests {
		t.Run(name, func(t *testing.T) {
			transcript, err := os.ReadFile("testdata/transcripts/" + name + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			split(t, replay(string(transcript)), func(r *rig) {
				defer r.applied("the end")
				test := tests[name]
				r.target.Platform = ""
				pushed := r.succeeded(r.pushWith(devicecfg.Changes{Save: true}, test.lines))
				equal(r.T, pushed.Notes[0], "detected the platform "+name)
				equal(r.T, []any{*pushed.Applied, *pushed.Saved}, []any{strings.Count(test.lines, "\n") + 1, name != "linux"})

				rejected := r.push("bogus")
				contains(r.T, rejected.Error, test.words)
				equal(r.T, []any{*rejected.Applied, rejected.Unknown}, []any{0, false})

				backup := r.one(r.pool.Backup(r.Context(), []devicecfg.Target{r.target}, devicecfg.BackupOptions{}))
				equal(r.T, r.succeeded(backup).Output, test.backup)
				if ping, err := r.pool.Ping(r.Context(), r.target, "192.0.2.1"); err != nil || ping.Received != 3 {
					r.Errorf("ping: %+v, %v", ping, err)
				}
			})
		})
	}
}
