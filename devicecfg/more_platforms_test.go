package devicecfg_test

import (
	"os"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

func transcriptOf(t *testing.T, name string) string {
	t.Helper()
	transcript, err := os.ReadFile("testdata/transcripts/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(transcript)
}

func TestEveryPlatformHasATranscript(t *testing.T) {
	registry, err := platform.Load("")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range registry.Names() {
		contains(t, transcriptOf(t, name), "«bogus»")
	}
}

// Each takes and saves a line, rejects "bogus" and prints its configuration. The transcripts are model-written.
func TestNamedPlatformsFollowTheirTranscripts(t *testing.T) {
	for name, test := range map[string]struct{ line, words, backup string }{
		"aruba_aoscx":        {"vlan 2", "Invalid input", "vlan 1,2\n"},
		"aruba_wlc":          {"vlan 2", "Invalid input", "vlan 2\n"},
		"cisco_viptela":      {"vpn 2", "syntax error", "vpn 2\n"},
		"cumulus_nvue":       {"nv set vrf blue", "exit status 127", "nv set vrf blue\n"},
		"cumulus_vtysh":      {"router ospf", "Unknown command", "router ospf\n"},
		"dell_os9":           {"interface vlan 2", "Invalid input", "interface Vlan 2\n"},
		"extreme_exos":       {"create vlan blue", "Invalid input", "create vlan \"blue\"\n"},
		"extreme_voss":       {"vlan create 2 type port-mstprstp 0", "Invalid input", "vlan create 2"},
		"ipinfusion_ocnos":   {"router ospf", "Invalid input", "router ospf\n"},
		"nokia_sros":         {"/configure system location lab", "Unknown element", `/configure system location "lab"`},
		"nokia_sros_classic": {"configure system location lab", "Bad command", `location "lab"`},
		"openwrt":            {"uci set network.lan.mtu=1400", "exit status 127", "option mtu '1400'\n"},
		"paloalto_panos":     {"set tag lab", "Unknown command", "    lab;\n"},
		"sonic":              {"sudo config vlan add 2", "exit status 127", `"Vlan2"`},
	} {
		t.Run(name, func(t *testing.T) {
			split(t, replay(transcriptOf(t, name)), func(r *rig) {
				defer r.applied("the end")
				r.target.Platform = name
				pushed := r.succeeded(r.pushWith(devicecfg.Changes{Save: true}, test.line))
				equal(r.T, []any{*pushed.Applied, *pushed.Saved}, []any{1, true})

				rejected := r.push("bogus")
				contains(r.T, rejected.Error, test.words)
				equal(r.T, []any{*rejected.Applied, rejected.Unknown}, []any{0, false})

				backup := r.one(r.pool.Backup(r.Context(), []devicecfg.Target{r.target}, devicecfg.BackupOptions{}))
				contains(r.T, r.succeeded(backup).Output, test.backup)
			})
		})
	}
}

func TestGenericLearnsItsPromptAndClaimsNoSave(t *testing.T) {
	split(t, replay(transcriptOf(t, "generic")), func(r *rig) {
		defer r.applied("the end")
		r.target.Platform = "generic"
		pushed := r.succeeded(r.push("zone add lan"))
		equal(r.T, []any{*pushed.Applied, *pushed.Saved}, []any{1, false})
		contains(r.T, r.push("bogus").Error, "no such command")
	})
}

func TestALineEchoedTwiceIsOneLineOnlyWhereTheEditorStartsLate(t *testing.T) {
	twice := fakedevice.Options{Boot: func(c *console) {
		c.Print("pc> ")
		for line := ""; ; {
			switch key := c.ReadKey(); key {
			case '\r':
				c.Print(line + "\npc> ")
				line = ""
			case 0x7f:
				c.Print("\b \b")
				line = line[:len(line)-1]
			default:
				c.Print(string(key))
				line += string(key)
			}
		}
	}}
	for name, fails := range map[string]bool{"vpcs": false, "cisco_nxos": true} {
		inBubble(t, twice, func(r *rig) {
			r.target.Platform = name
			equal(r.T, r.one(r.pool.Show(r.Context(), r.entries("show ip"), devicecfg.ShowOptions{})).Failed(), fails)
		})
	}
}
