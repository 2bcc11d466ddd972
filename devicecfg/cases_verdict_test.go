package devicecfg_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/devicecfg"
)

// The answers in this file are model-written.

func TestTheDeviceIsAskedAboutAnAnswerThatIsNotUnderstood(t *testing.T) {
	const config = `version 15.9
ip cef
username lab password 7 0822455D0A16
interface GigabitEthernet0/1
 ip address 192.0.2.1 255.255.255.0
 standby version 2
interface GigabitEthernet0/2
 shutdown
object-group network A
 host 192.0.2.7
object-group network B
 host 192.0.2.8
ip access-list extended IN
 10 permit ip any any
end
`
	for _, test := range []struct {
		lines, answer string
		applied       bool
	}{
		{"ip cef", "% The table is rebuilt", true},
		{"ip cef", "Adding it failed; it already exists", true},
		{"ip cef", "%FIB-4-MEMORY: little is left", true},
		{"ip cef", "% Invalid input detected at '^' marker.", false},
		{"ip cef", "%Error: the entry already exists", true},
		{"ip cef accounting", "%Error: another entry already exists", false},
		{"default interface e0", "Warning: the port is reset", true},
		{"ip cef distributed", "Warning: think twice", false},
		{"int gi0/1\nip add 192.0.2.1 255.255.255.0", "% 192.0.2.0 overlaps with Loopback0", true},
		{"int gi0/2\nip add 192.0.2.1 255.255.255.0", "% 192.0.2.0 overlaps with GigabitEthernet0/1", false},
		{"interface GigabitEthernet0/1\nint gi0/2\nstandby version 2", "Warning: groups of version 1 remain", false},
		{"interface GigabitEthernet0/1\nstandby version 1", "% Warning: this keeps HSRP at version 2", false},
		{"interface GigabitEthernet0/1\nip cef", "Leaving the interface", true},
		{"object-group network A\nhost 192.0.2.7", "Group changed", true},
		{"object-group network A\nobject-group network B\nhost 192.0.2.7", "Group changed", false},
		{"object-group network A\nobj network C\nhost 192.0.2.7", "Group changed", false},
		{"ip access-list extended IN\npermit ip any any", "The list is compiled", true},
		{"interface GigabitEthernet0/2\nno shutdown", "Warning: the port has no module", false},
		{"no ip source-route", "Sessions were restarted", true},
		{"no vlan 1", "%Default VLAN 1 may not be deleted.", false},
		{"username lab password cisco", "Warning: that is a weak choice", true},
		{"username lab password cisco", "% It is too short", false},
	} {
		lines := strings.Split(test.lines, "\n")
		last := lines[len(lines)-1]
		options := fakedevice.Options{Commands: handlers{last: prints(test.answer + "\n"), "do show running-config": prints(config)}}
		t.Run(test.lines, func(t *testing.T) {
			split(t, options, func(r *rig) {
				result := r.push(append(lines, route)...)
				if !test.applied {
					r.failed(result, len(lines), test.answer)
					return
				}
				equal(r.T, r.succeeded(result).Warnings, []string{fmt.Sprintf("line %d %q: %s", len(lines), last, test.answer)})
				equal(r.T, []any{*result.Applied, strings.Contains(result.Output, "0822455D0A16")}, []any{len(lines) + 1, false})
			})
		})
	}
}

func TestUnknownTextBehindThePrompt(t *testing.T) {
	spoke := false
	split(t, fakedevice.Options{Boot: func(*console) { spoke = false }, Prompt: func(c *console) {
		if c.Print(c.PromptText()); c.Mode == "config-if" && !spoke {
			spoke = true
			c.Print("\nSTP: a new root port\n")
		}
	}}, func(r *rig) {
		contains(r.T, strings.Join(r.pushes("interface e0", "shutdown").Warnings, ""), "new root port")
	})
}

func TestOneNoticeOnManyPortsIsLookedUpOnce(t *testing.T) {
	options := fakedevice.Options{Commands: handlers{
		"udld port":              prints("Neighbours are probed\n"),
		"do show running-config": prints("interface e0\n udld port\nend\n"),
	}}
	inBubble(t, options, func(r *rig) {
		equal(r.T, len(r.succeeded(r.push("interface e0", "udld port", "interface e1", "udld port")).Warnings), 2)
		equal(r.T, strings.Count(r.device.Keys(), "running-config"), 1)
	})
}

func TestPromptsOfEveryShape(t *testing.T) {
	for _, test := range []struct{ platform, exec, enter, config, submode, leave string }{
		{"ios", "r1#", "configure terminal", "r1(config)#", "r1(config-sg-tacacs+)#", "end"},
		{"ios", "r1#", "configure terminal", "r1(config)#", "r1(config-map-a>b (c))#", "end"},
		{"ios", "r1#", "configure terminal", "r1(config)#", "r1(config-if-srv-insta#", "end"},
		{"ios", "a.7(3.11)#", "configure terminal", "a.7(3.11)(config)#", "a.7(3.11)(ca-trustpoint)#", "end"},
		{"ios", "[lab]r1+é#", "configure terminal", "[lab]r1+é(config)#", "(config-if)#", "end"},
		{"ios", "r1#", "configure terminal", "r1(config)#", "r1(b)(config)#", "end"},
		{"ios", "#", "configure terminal", "(config)#", "(config-if)#", "end"},
		{"eos", "leaf 1#", "configure terminal", "leaf 1(config)#", "leaf 1(config-if)#", "end"},
		{"eos", "r1(s1)#", "configure terminal", "r1(s1)(config)#", "r1(s1)(config-if-Et1/1,2*)#", "end"},
		{"nxos", "r1# ", "configure terminal", "r1(config)# ", "r1(config-tacacs+)# ", "end"},
		{"asa", "r1/act# ", "configure terminal", "r1/act(config)# ", "r1/act(config-a+b)# ", "end"},
		{"huawei", "<r1(a)>", "system-view", "[r1(a)]", "[r1(a)-aaa-domain-a+b,c]", "return"},
	} {
		transcript := fmt.Sprintf("%s«%s»\n%s«one»\n%s«two»\n%[4]s«%s»\n%[1]s", test.exec, test.enter, test.config, test.submode, test.leave)
		t.Run(test.submode, func(t *testing.T) {
			split(t, replay(transcript), func(r *rig) {
				r.target.Platform = test.platform
				r.succeeded(r.push("one", "two"))
				r.applied("the end")
			})
		})
	}
	t.Run("a name that looks like a mode", func(t *testing.T) {
		split(t, fakedevice.Options{Hostname: "r1(core)"}, func(r *rig) {
			r.pushes(route)
			r.succeeded(r.show("show version"))
			equal(r.T, r.device.Entered(), []string{"end", "configure terminal", route, "end", "terminal length 0", "show version"})
		})
	})
}

func TestShapeAloneDecidesNoPlatform(t *testing.T) {
	for _, prompt := range []string{"admin@fw> ", "<fw>", "[admin@fw] > ", "fw # ", "RP/0/0/CPU0:fw#"} {
		options := fakedevice.Options{Prompt: prints(prompt), Commands: handlers{"show version": prints("Invalid syntax.\n")}}
		inBubble(t, options, func(r *rig) {
			r.target.Platform = ""
			r.failed(r.one(r.pool.Backup(r.Context(), []devicecfg.Target{r.target}, devicecfg.BackupOptions{})), 0, "cannot tell the platform")
		})
	}
	for _, transcript := range []string{"lab> «show version»\nJunos: 23.2R1\nlab> ", "root@% «cli show version»\nJunos: 23.2R1\nroot@% "} {
		inBubble(t, replay(transcript), func(r *rig) {
			r.target.Platform = ""
			session := r.pool.Session(r.target, 0)
			defer session.Close()
			if found, err := session.Platform(r.Context()); err != nil || found.Name != "juniper_junos" {
				r.Errorf("%q: %v", transcript, err)
			}
		})
	}
}

func TestMessagesInAConfiguration(t *testing.T) {
	const (
		config = "version 15.9\nhostname r1\ninterface e0\n description seen " + linkLog + "\nip cef\n"
		debug  = "Mar 30 00:08:43.922: STP: a new root port\n"
	)
	backup := func(r *rig) devicecfg.Result {
		return r.one(r.pool.Backup(r.Context(), []devicecfg.Target{r.target}, devicecfg.BackupOptions{}))
	}
	for _, message := range []string{
		debug, "1d02h: OSPF: a hello came\n", linkLog + "\n",
		"*Mar  1 00:01:02.345: %SYS-2-MALLOCFAIL: no memory\nPool: Processor\n -Process= \"Exec\"\n-Traceback= 1 2\n",
		"*Mar  1 00:01:02.345: ISAKMP: attributes\n      encryption AES\n",
	} {
		for _, before := range []string{"ip cef", " description", "name r1"} {
			if message[0] == '1' && before == "name r1" {
				continue
			}
			text := strings.Replace(config, before, message+before, 1) + "end\n"
			inBubble(t, fakedevice.Options{Seed: 1, Commands: handlers{"show running-config": prints(text), "odd line": prints(message)}}, func(r *rig) {
				equal(r.T, r.succeeded(backup(r)).Output, config)
				equal(r.T, r.succeeded(r.push("odd line")).Warnings, nil)
			})
		}
	}
	for quietFrom, words := range map[int]string{2: "", 100: "broke into the configuration"} {
		readings := 0
		show := func(c *console) {
			if readings++; readings < quietFrom {
				c.Print(fmt.Sprint(debug, "a tail that no rule knows ", readings, "\n"))
			}
			c.Print(config + "end\n")
		}
		inBubble(t, fakedevice.Options{Commands: handlers{"show running-config": show}}, func(r *rig) {
			if words == "" {
				equal(r.T, r.succeeded(backup(r)).Output, config)
			} else {
				r.failed(backup(r), 0, words)
			}
		})
	}
}

func TestScriptsAsPeoplePasteThem(t *testing.T) {
	const (
		conf  = "r1#«configure terminal»\nr1(config)#"
		vlans = "r1#«vlan database»\nr1(vlan)#«vlan 10»\nVLAN 10 added:\n    Name: VLAN0010\nr1(vlan)#"
		exit  = "«exit»\nAPPLY completed.\nExiting....\n"
		cef   = "«ip cef»\nr1(config)#"
		end   = "«end»\nr1#"
	)
	for lines, transcript := range map[string]string{
		"en\nconf t\nip cef\n^Z":                           "r1>«enable»\n" + conf + cef + end,
		"enable\nip cef":                                   conf + cef + end,
		"enable\nopensesame\nconfig t\nip cef":             conf + cef + end,
		"en\nconf t\nip cef\nen\nconf t\nip cef":           conf + cef + cef + end,
		"cts\nenable":                                      conf + "«cts»\nr1(config-cts)#«enable»\nr1(config-cts)#" + end,
		"en\nclock set 1:00:00 1 May 2027\nconf t\nip cef": "r1#«clock set 1:00:00 1 May 2027»\n" + conf + cef + end,
		"en\nvlan database\nvlan 10\nexit\nip cef":         vlans + exit + conf + cef + end,
		"vlan database\nvlan 10\nconf t\nip cef":           vlans + exit + conf + cef + end,
		"vlan database\nvlan 10":                           vlans + exit + "r1#",
		"ip cef\nend\ncop r s":                             conf + cef + end + "«cop r s»\nDestination filename [startup-config]? «»\n[OK]\nr1#",
		"crypto key generate rsa\n1024\nip cef": conf + "«crypto key generate rsa»\nThe name for the keys will be: r1.lab\nHow many bits in the modulus [512]: «1024»\n" +
			"% Generating 1024 bit RSA keys\n[OK]\nr1(config)#" + cef + end,
	} {
		t.Run(lines, func(t *testing.T) {
			split(t, replay(transcript), func(r *rig) {
				r.target.Login.Enable = "opensesame"
				equal(r.T, *r.succeeded(r.push(lines)).Applied, strings.Count(lines, "\n")+1)
				r.applied("the end")
			})
		})
	}
}

func TestLinesThatAModeNeverAppliedAreNotCounted(t *testing.T) {
	const vlan = "r1#«configure terminal»\nr1(config)#«ip cef»\nr1(config)#«vlan 2000»\nr1(config-vlan)#"
	for _, test := range []struct {
		platform, lines, transcript string
		applied                     int
	}{
		{"ios", "ip cef\nvlan 2000", vlan + "«end»\n% Failed to create VLANs 2000\nr1#", 1},
		{"ios", "ip cef\nvlan 2000\nbogus", vlan + "«bogus»\n% Invalid input\nr1(config-vlan)#«end»\nr1#", 2},
		{"ios", "vlan database\nvlan 10\nbogus", "r1#«vlan database»\nr1(vlan)#«vlan 10»\nr1(vlan)#«bogus»\n% Invalid input\nr1(vlan)#«abort»\nAborting....\nr1#", 0},
		{"fortinet", "config a\nedit 1\nnext\nedit 2\nbogus", "r1 # «config a»\nr1 (a) # «edit 1»\nr1 (1) # «next»\nr1 (a) # «edit 2»\nr1 (2) # «bogus»\nUnknown action 0\nr1 (2) # «abort»\nr1 # ", 3},
	} {
		split(t, replay(test.transcript), func(r *rig) {
			r.target.Platform = test.platform
			result := r.push(test.lines)
			equal(r.T, []any{result.Failed(), *result.Applied}, []any{true, test.applied})
			r.applied("the end")
		})
	}
}
