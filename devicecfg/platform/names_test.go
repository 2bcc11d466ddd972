package platform_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/scrapli/scrapligo/assets"
)

func TestOtherToolsNames(t *testing.T) {
	registry := builtin(t)
	for want, names := range map[string][]string{
		"cisco_ios":          {"cisco.ios.ios", "Cisco IOS", "Cisco IOS-XE", "ios-xe", "cisco_iosxe"},
		"cisco_iosxr":        {"cisco.iosxr.iosxr", "iosxr_netconf", "Cisco IOS XR"},
		"cisco_nxos":         {"cisco.nxos.nxos", "nxos_ssh", "Cisco NX-OS", "cisco-nx-os"},
		"arista_eos":         {"arista.eos.eos", "Arista EOS"},
		"juniper_junos":      {"junipernetworks.junos.junos", "juniper.device.junos", "Juniper Junos"},
		"mikrotik_routeros":  {"community.routeros.routeros", "community.network.routeros"},
		"fortinet":           {"fortinet.fortios.fortios"},
		"aruba_aoscx":        {"arubanetworks.aoscx.aoscx", "Aruba AOS-CX"},
		"paloalto_panos":     {"paloaltonetworks.panos.panos", "PAN-OS"},
		"nokia_sros":         {"nokia.sros.md", "nokia_sros_telnet"},
		"nokia_sros_classic": {"nokia.sros.classic"},
		"nokia_srl":          {"nokia.srlinux.srlinux"},
		"extreme_exos":       {"community.network.exos", "extreme_exos_telnet"},
	} {
		for _, name := range names {
			if got := lookup(t, registry, name).Name; got != want {
				t.Errorf("%s is %s, want %s", name, got, want)
			}
		}
	}
	for _, name := range []string{"", "common", "cisco.aci.aci", "dellemc.os10.os10"} {
		if found, err := registry.Lookup(name); err == nil {
			t.Errorf("%q is taken for %s", name, found.Name)
		}
	}
}

func TestEveryScrapligoDefinitionIsAPlatformAndLoadsAsAUsersFile(t *testing.T) {
	paths, _ := fs.Glob(assets.Assets, "platforms/*.yaml")
	if len(paths) < 18 {
		t.Fatalf("scrapligo has only %q", paths)
	}
	ours := builtin(t)
	for _, path := range paths {
		text, _ := assets.Assets.ReadFile(path)
		name, _, _ := strings.Cut(strings.SplitN(string(text), "platform-type: '", 2)[1], "'")
		if name == "scrapligo_example" {
			continue // It only shows the keys.
		}
		lookup(t, ours, name)
		own, err := load(t, map[string]string{"mine.yaml": string(text)})
		if err != nil {
			t.Errorf("%s: %v", path, err)
			continue
		}
		if mine := lookup(t, own, name); mine.Name != "mine" || len(mine.Levels) == 0 || !mine.Save.Impossible || mine.Unjudged == "" {
			t.Errorf("%s as a user's file gives %+v", path, mine)
		}
	}
}

func TestScrapligoGivesLevelsFailuresAndOpeningCommands(t *testing.T) {
	registry := builtin(t)
	panos := lookup(t, registry, "paloalto_panos")
	if config, _ := panos.LevelTree().Named("configuration"); config.Escalate != "configure" || !config.Matches("admin@fw(active)# ") {
		t.Errorf("the configuration level is %+v", config)
	}
	if !slices.Equal(panos.NoPaging, []string{"set cli pager off"}) || !panos.Errors.Match("x Validation Error: y") || panos.Save.Impossible {
		t.Errorf("got %+v", panos)
	}
	if eos := lookup(t, registry, "eos"); !eos.Errors.Match("% Cannot commit") || eos.Errors.Match("description % Cannot commit") {
		t.Error("a failure string of scrapligo's must count at the start of an answer, and only there")
	}
}

func TestUsersPlatformKeepsItsMeaningWhenABuiltInOneTakesItsName(t *testing.T) {
	registry, err := load(t, map[string]string{"extreme_exos.yaml": "like: cisco_ios\n", "mine.yaml": "like: frr\naliases: [sonic]\n"})
	if err != nil {
		t.Fatal(err)
	}
	if own := lookup(t, registry, "extreme_exos"); own.Save.Commands[0] != "write memory" || lookup(t, registry, "sonic").Name != "mine" {
		t.Errorf("got %+v", own)
	}
}
