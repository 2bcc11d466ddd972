package devicecfg_test

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// signalKeys are those with which a terminal ends or stops a process.
const signalKeys = "\x03\x04\x1a\x1c"

// bareTerminal echoes as a terminal does while no command line reads it.
func bareTerminal(c *console) {
	for {
		switch key := c.ReadKey(); {
		case key == '\r':
			c.Print("\n")
		case key >= ' ':
			c.Print(string(key))
		}
	}
}

func platformNames(t *testing.T) []string {
	registry, err := platform.Load("")
	if err != nil {
		t.Fatal(err)
	}
	return registry.Names()
}

func TestReachingAPromptEndsNoProcess(t *testing.T) {
	for _, shown := range []string{
		"", "web console is now available... Press RETURN to get started.\n", "Serving on port 80\n", "Waiting for eth0 ",
		"Password: ", "Data folder [/srv]: ", "Seed the database? [y/n] ", "/ # httpd -f", "r1# ",
	} {
		for _, name := range append(platformNames(t), "") {
			if name == "vpcs" {
				continue
			}
			inBubble(t, fakedevice.Options{Boot: func(c *console) { c.Print(shown); bareTerminal(c) }}, func(r *rig) {
				r.target.Platform = name
				waited := r.one(r.pool.Wait(r.Context(), []devicecfg.Target{r.target}, devicecfg.Batch{Timeout: 20 * time.Second}))
				equal(r.T, waited.Failed(), waited.Output != "login prompt")
				equal(r.T, []bool{r.show("ping 192.0.2.1").Failed(), r.push(route).Failed()}, []bool{true, true})
				if strings.ContainsAny(r.device.Keys(), signalKeys) {
					r.Errorf("%s at %q: a signal was sent", name, shown)
				}
			})
		}
	}
}

func TestOnlyOurOwnReadingCommandIsInterrupted(t *testing.T) {
	endless := func(c *console) {
		for c.ReadKey() != 0x03 {
			c.Print(".")
		}
		c.Apply("interrupted")
		c.Print("\n")
	}
	options := fakedevice.Options{Prompt: prints("/ # "), Commands: handlers{"tail -f log": endless, "httpd -f": endless, "echo $?": prints("0\n"), "id": prints("uid=0\n")}}
	inBubble(t, options, func(r *rig) {
		r.target.Platform = "linux"
		r.failed(r.show("tail -f log"), 1, "did not come back")
		ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
		defer cancel()
		r.failed(r.one(r.pool.Show(ctx, r.entries("tail -f log"), devicecfg.ShowOptions{})), 1)
		r.failed(r.push("httpd -f"), 1, "did not come back")
		r.failed(r.show("id"), 0, "no prompt")
		r.applied("interrupted", "interrupted")
	})
}

func TestAnAnswerThatNothingIsThereIsNoOutput(t *testing.T) {
	for answer, fails := range map[string]bool{
		"% BGP instance not found":                                                   true,
		"% VRF blue not found":                                                       true,
		"% No such neighbor in this view/vrf":                                        true,
		"%OSPF: Router process 1 is not running":                                     true,
		" OSPF Routing Process not enabled":                                          true,
		"No BGP process is configured":                                               true,
		"View/Vrf blue is unknown":                                                   true,
		"No such interface name":                                                     true,
		"ZEBRA: 'route-map A' not found":                                             true,
		"OSPF instance is not running":                                               true,
		"Note:  process currently not running":                                       true,
		"Info: The VPN instance does not exist.":                                     true,
		"VLAN id 5 not found in current VLAN database":                               true,
		"ZEBRA:\nZEBRA: 'route-map A' not found\nBGP:\nBGP: 'route-map A' not found": true,
		"ZEBRA:\nZEBRA: 'route-map A' not found\nBGP:\nroute-map: A Invoked: 0":      false,
		"{\n  \"warning\":\"View/Vrf is unknown\"\n}":                                true,
		"% Network not in table":                                                     false,
		"  Outgoing access list is not configured":                                   false,
		"Port 1 is up\nLLDP is not enabled":                                          false,
		"% No neighbors in VRF a\n" + strings.Repeat("10.0.0.1\n", 10):               false,
	} {
		for _, name := range []string{"frr", "ios", "nxos", "asa"} {
			options := fakedevice.Options{Prompt: prints("r1# "), Commands: handlers{"show it": prints(answer + "\n")}}
			inBubble(t, options, func(r *rig) {
				if r.target.Platform = name; r.show("show it").Failed() != fails {
					r.Errorf("%s, %q: want failed=%v", name, answer, fails)
				}
			})
		}
	}
	const vtysh, notFound = `vtysh -c "show ip bgp"`, "»\n% BGP instance not found\n/ # "
	inBubble(t, replay("/ # «»\n/ # «"+vtysh+notFound+"«cat notes"+notFound+"«echo $?»\n0\n/ # "), func(r *rig) {
		r.target.Platform = "linux"
		r.failed(r.show(vtysh), 1, "not found")
		r.succeeded(r.show("cat notes"))
	})
}

func TestATrialIsNotACommit(t *testing.T) {
	const (
		edit  = "\n[edit]\nlab@r1# "
		junos = "lab@r1> «set cli complete-on-space off»\nlab@r1> «configure private»\n" + edit + "«set a»\n" + edit + "«commit confirmed 5»\n" +
			"commit confirmed will be automatically rolled back in 5 minutes unless confirmed\ncommit complete\n" + edit
		left = "«exit configuration-mode»\nlab@r1> "
		bash = "[edit]\nvyos@r1# "
		vyos = "vyos@r1:~$ «configure»\n" + bash + "«set a»\n" + bash + "«commit-confirm 5»\n" +
			"commit-confirm will automatically reboot in 5 minutes unless changes are confirmed.\nProceed ? [Y/n] «y»\nInitialized commit-confirm; 5 minutes to confirm before reboot\n" + bash
		exit = "«top»\n" + bash + "«exit»\nexit\nvyos@r1:~$ "
	)
	for name, test := range map[string]struct {
		lines, transcript, words string
		kept                     bool
	}{
		"junos":           {"set a\ncommit confirmed 5", junos + left, "", false},
		"junos confirmed": {"set a\ncommit confirmed 5\ncommit", junos + "«commit»\ncommit complete\n" + edit + left, "", true},
		"junos goes on":   {"set a\ncommit confirmed 5\nset b", junos + "«set b»\n" + edit + "«top»\n" + edit + "«rollback 0»\n" + edit + left, "trial last", false},
		"vyos":            {"set a\ncommit-confirm 5", vyos + exit, "", false},
		"vyos confirmed":  {"set a\ncommit-confirm 5\nconfirm", vyos + "«confirm»\nReboot timer stopped\n" + bash + "«save»\nDone\n" + bash + exit, "", true},
		"huawei":          {"vlan 2\ncommit trial 60", "<r1>«system-view»\n[~r1]«vlan 2»\n[*r1]«commit trial 60»\nInfo: The system enters the trial configuration mode.\n[~r1]«return»\n<r1>", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			split(t, replay(test.transcript), func(r *rig) {
				r.target.Platform, _, _ = strings.Cut(name, " ")
				result := r.pushWith(devicecfg.Changes{Save: true}, test.lines)
				contains(r.T, result.Error, test.words)
				equal(r.T, []bool{result.Failed(), *result.Committed, *result.Saved}, []bool{test.words != "", test.kept, test.kept})
				r.applied("the end")
			})
		})
	}
}

func TestFortiOSIsAskedWhetherItSavesByItself(t *testing.T) {
	const asked = "r1 # «config system dns»\nr1 (dns) # «end»\nr1 # «show system global»\n"
	for answer, saved := range map[string]bool{
		"config system global\nend\n":                                       true,
		"    set cfg-save manual\nr1 # «execute cfg save»\nconfig saved.\n": true,
		"command parse error before 'global'\n":                             false,
	} {
		inBubble(t, replay(asked+answer+"r1 # "), func(r *rig) {
			r.target.Platform = "fortinet"
			equal(r.T, *r.succeeded(r.pushWith(devicecfg.Changes{Save: true}, "config system dns")).Saved, saved)
			r.applied("the end")
		})
	}
}

func TestAFloodCostsNoMoreThanTheLimit(t *testing.T) {
	flood := func(c *console) {
		for range 100 {
			c.Print(strings.Repeat("\n", 50_000))
			c.Pause(time.Millisecond)
		}
	}
	inBubble(t, fakedevice.Options{Commands: handlers{"show flood": flood}}, func(r *rig) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r.failed(r.show("show flood"), 1, "4000000 lines")
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 2*devicecfg.MaxOutputBytes {
			r.Errorf("allocated %d MB", spent>>20)
		}
	})
}
