package devicecfg_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/terminal"
)

func (r *rig) transact(transaction devicecfg.Transaction, lines ...string) devicecfg.Result {
	r.Helper()
	return r.one(r.pool.Push(r.Context(), r.entries(lines...), devicecfg.PushOptions{Transaction: transaction}))
}

func (r *rig) running() string {
	r.Helper()
	return r.succeeded(r.backUp("")).Output
}

var atomically = devicecfg.Transaction{Atomic: true}

func TestACheckSendsNothing(t *testing.T) {
	inBubble(t, fakedevice.Options{}, func(r *rig) {
		r.pushes(route)
		checked := r.succeeded(r.transact(devicecfg.Transaction{Check: true}, route, "ntp server 192.0.2.1"))
		equal(r.T, []any{checked.Output, *checked.Changed, checked.ChangedLines}, []any{"ntp server 192.0.2.1", true, 1})
		equal(r.T, *r.succeeded(r.transact(devicecfg.Transaction{Check: true}, route)).Changed, false)
		r.applied(route)
	})
}

func TestAnAtomicPushIsUndone(t *testing.T) {
	split(t, fakedevice.Options{}, func(r *rig) {
		r.pushes(route)
		before := r.running()
		failed := r.failed(r.transact(atomically, "hostname r2", "ntp server 192.0.2.1", "do write memory", "bogus"), 4, "bogus")
		equal(r.T, []any{*failed.RolledBack, *failed.Changed, *failed.Applied, r.device.Saved()}, []any{true, false, 0, false})
		equal(r.T, r.running(), before)

		done := r.succeeded(r.transact(atomically, "ntp server 192.0.2.1", "end", "write memory"))
		equal(r.T, []any{*done.Changed, done.ChangedLines, *done.Saved, r.device.Saved()}, []any{true, 1, true, true})
		applied := r.device.Applied()
		equal(r.T, *r.succeeded(r.transact(atomically, route, "ntp server 192.0.2.1")).Changed, false)
		r.applied(applied...)
	})
}

func TestAnUndoThatFailsSaysSo(t *testing.T) {
	inBubble(t, fakedevice.Options{Commands: handlers{"no stubborn": prints(fakedevice.Invalid + "\n")}}, func(r *rig) {
		failed := r.failed(r.transact(atomically, "stubborn", "bogus"), 2, "could NOT be put back")
		equal(r.T, []bool{*failed.RolledBack, *failed.Changed}, []bool{false, true})
		contains(r.T, failed.Output, "\n+stubborn\n")
	})
}

func TestAnUndoSurvivesALostConnection(t *testing.T) {
	inBubble(t, fakedevice.Options{Commands: handlers{"flap": (*console).HangUp}}, func(r *rig) {
		before := r.running()
		failed := r.transact(atomically, route, "flap")
		equal(r.T, []bool{failed.Failed(), *failed.RolledBack, failed.Unknown}, []bool{true, true, false})
		equal(r.T, r.running(), before)
	})
}

func timedDevice(armed bool) fakedevice.Options {
	return fakedevice.Options{Commands: handlers{
		"configure terminal revert timer 2": func(c *console) {
			if !armed {
				c.Print("%Turn config archive on before using Rollback Confirmed Change\n")
				return
			}
			c.Print("Rollback Confirmed Change: Backing up current running config to flash:old-1\n\nEnter configuration commands, one per line.  End with CNTL/Z.\n")
			c.Mode = "config"
		},
		"configure confirm":    func(c *console) { c.Apply("(confirmed)") },
		"configure revert now": func(c *console) { c.Apply("(reverted)") },
	}}
}

func TestAChangeIsConfirmedOnlyOverANewConnection(t *testing.T) {
	timed := devicecfg.Transaction{Confirm: 90 * time.Second}
	inBubble(t, timedDevice(true), func(r *rig) {
		done := r.succeeded(r.transact(timed, "configure terminal", route, "end"))
		equal(r.T, []any{*done.Confirmed, *done.Changed, r.device.Connections()}, []any{true, true, 2})
		r.applied(route, "(confirmed)")
		r.failed(r.transact(timed, "ntp server 192.0.2.1", "bogus"), 2)
		contains(r.T, strings.Join(r.device.Applied(), "\n"), "(reverted)")
	})
	inBubble(t, timedDevice(true), func(r *rig) {
		dial := r.target.Dial
		r.target.Dial = func(ctx context.Context, options terminal.Options) (*terminal.Session, error) {
			if r.device.Connections() > 0 {
				return nil, errors.New("no route to host")
			}
			return dial(ctx, options)
		}
		equal(r.T, *r.failed(r.transact(timed, route), 0, "reverts by itself within 2m", "no route to host").Confirmed, false)
		r.applied(route)
	})
	inBubble(t, timedDevice(false), func(r *rig) {
		r.failed(r.transact(timed, route), 0, "Turn config archive on")
		r.target.Platform = "ruijie"
		r.failed(r.transact(timed, route), 0, "no timed revert")
		r.applied()
	})
}

// ownMeans is a fake whose extra commands have a made-up name in them, which its Key hook takes out.
func ownMeans(commands handlers) fakedevice.Options {
	named := handlers{}
	return fakedevice.Options{Commands: named, Key: func(c *console, key byte) bool {
		typed := string(c.Line) + string(key)
		if at := strings.Index(typed, "gns3kit"); at >= 0 && len(typed) >= at+15 {
			if handler := commands[typed[:at]+"NAME"+typed[at+15:]]; handler != nil {
				named[strings.TrimSpace(typed)] = handler
			}
		}
		maps.Copy(named, commands)
		return false
	}}
}

func TestAnAtomicPushUsesTheDevicesOwnMeans(t *testing.T) {
	records := func(what string) func(*console) { return func(c *console) { c.Apply(what) } }
	ends := func(what string) func(*console) { return func(c *console) { c.Apply(what); c.Mode = "" } }
	const line = "ntp server 192.0.2.1"
	session := handlers{
		"configure session NAME": func(c *console) { c.Mode = "config-s-gns3ki" }, "commit": ends("(commit)"), "abort": ends("(abort)"),
		"commit timer 00:02:00": ends("(timer)"), "configure session NAME commit": records("(confirmed)"), line: func(*console) {},
	}
	inBubble(t, ownMeans(session), func(r *rig) {
		r.target.Platform = "eos"
		equal(r.T, *r.failed(r.transact(atomically, line, "end", "bogus"), 3).RolledBack, true)
		r.succeeded(r.transact(atomically, line))
		r.succeeded(r.transact(devicecfg.Transaction{Confirm: 2 * time.Minute}, line))
		r.applied("(abort)", "(commit)", "(timer)", "(confirmed)")
	})
	inBubble(t, fakedevice.Options{}, func(r *rig) {
		r.target.Platform = "eos" // of a release without sessions
		r.succeeded(r.transact(atomically, line))
		r.applied(line)
	})
	checkpoints := handlers{
		"show running-config": prints("!Command: show running-config\nhostname r1\n"), "checkpoint NAME": records("(checkpoint)"),
		"rollback running-config checkpoint NAME": records("(rollback)"), "no checkpoint NAME": records("(forget)"),
	}
	inBubble(t, ownMeans(checkpoints), func(r *rig) {
		r.target.Platform = "nxos"
		r.failed(r.transact(atomically, line, "bogus"), 2)
		r.applied("(checkpoint)", line, "(rollback)", "(forget)")
	})
}

func TestARolloutStopsAtTheFirstWaveWithAFailure(t *testing.T) {
	inBubble(t, fakedevice.Options{}, func(r *rig) {
		var entries []devicecfg.Entry
		for i, line := range []string{route, route, "bogus", route, route, route} {
			device := fakedevice.New(fakedevice.Options{})
			defer device.Close()
			entries = append(entries, devicecfg.Entry{Target: fakeTarget(fmt.Sprint("d", i), device), Commands: []string{line}})
		}
		results, err := r.pool.Push(r.Context(), entries, devicecfg.PushOptions{Changes: devicecfg.Changes{Canary: 1, Wave: 3}})
		var applied []int
		for _, result := range results {
			applied = append(applied, *result.Applied)
		}
		equal(r.T, []any{applied, err}, []any{[]int{1, 1, 0, 1, 0, 0}, nil})
		r.failed(results[5], 0, `"d2" failed in an earlier wave`)
	})
}

func TestARestoreThatWouldCutTheSessionIsRefused(t *testing.T) {
	inBubble(t, fakedevice.Options{}, func(r *rig) {
		r.succeeded(r.push("interface e0", "ip address 127.0.0.1 255.0.0.0", "exit"))
		r.target.Key = "telnet 127.0.0.1 " + r.target.Key
		options, before := given("hostname r1\ninterface e0\n ip address 192.0.2.1 255.255.255.0\n"), r.device.Applied()
		contains(r.T, r.failed(r.restore(options), 0, "cut this session off").Output, "ip address 192.0.2.1")
		r.applied(before...)
		options.Force = true
		r.succeeded(r.restore(options))
	})
}

func TestOnlyAWholeConfigurationReplacesABackup(t *testing.T) {
	const nxos = "!Command: show running-config\nhostname r1\n"
	old := "hostname r1\n" + strings.Repeat("feature x\n", 9) + "line vty\n"
	for _, test := range []struct{ platform, answer, words string }{
		{"ios", "", "it ended with"},
		{"ios", "Building configuration...\n\nCurrent configuration : 83 bytes\n!\nboot-start-marker\nboot-end-marker\n!\n!\nend\n", "privilege"},
		{"ios", "!\n!\nend\n", "privilege"},
		{"eos", "! Command: show running-config\n!\nend\n", "privilege"},
		{"nxos", "", "there is none"},
		{"nxos", "Service not responding\n", "nothing in it matches"},
		{"nxos", nxos + "feature x\nfeature x\nfeature x\n% Permission denied for the role\n", "is not configuration"},
		{"nxos", nxos + "feature x\n", "cut off"},
		{"nxos", nxos + strings.Repeat("feature x\n", 9) + "line v\n", "cut off"},
	} {
		inBubble(t, fakedevice.Options{Commands: handlers{"show running-config": prints(test.answer)}}, func(r *rig) {
			file := filepath.Join(r.TempDir(), "r1.cfg")
			equal(r.T, os.WriteFile(file, []byte(old), 0o600), nil)
			r.target.Platform = test.platform
			r.failed(r.backUp(filepath.Dir(file)), 0, test.words)
			kept, _ := os.ReadFile(file)
			equal(r.T, string(kept), old)
		})
	}
}

func TestEveryPlatformCanProveABackupWhole(t *testing.T) {
	registry, err := platform.Load("")
	equal(t, err, nil)
	all, err := registry.All()
	equal(t, err, nil)
	for _, p := range all {
		if rules := p.Running; rules.Command != "" && len(slices.Concat(rules.Complete, rules.Requires, rules.Every)) == 0 {
			t.Errorf("%s has none of complete, requires and every", p.Name)
		}
	}
}

func TestWaitTellsADeadNodeFromABootingOne(t *testing.T) {
	inBubble(t, fakedevice.Options{}, func(r *rig) {
		dials, words := 0, "init: cannot start\r\n"
		r.target.Dial = func(_ context.Context, options terminal.Options) (*terminal.Session, error) {
			ours, theirs := net.Pipe()
			go func(words string) {
				_, _ = theirs.Write([]byte(words))
				_ = theirs.Close()
			}(words)
			dials, words = dials+1, ""
			return terminal.New(ours, options)
		}
		began := time.Now()
		r.failed(r.one(r.pool.Wait(r.Context(), []devicecfg.Target{r.target}, devicecfg.Batch{})), 0, "has died", "init: cannot start")
		equal(r.T, time.Since(began) < 10*time.Second, true)

		dials = 0
		r.target.Dial = func(context.Context, terminal.Options) (*terminal.Session, error) {
			dials++
			return nil, &net.OpError{Op: "dial", Err: errors.New("connection refused")}
		}
		r.failed(r.one(r.pool.Wait(r.Context(), []devicecfg.Target{r.target}, devicecfg.Batch{})), 0, "refused")
		equal(r.T, dials > 50 && dials < 100, true)
	})
}

func TestCSV(t *testing.T) {
	table := func(parsed string) string {
		return devicecfg.CSV(devicecfg.Result{Device: "r1", Commands: []devicecfg.CommandResult{{Command: "show", Parsed: json.RawMessage(parsed)}}})
	}
	for parsed, want := range map[string]string{
		`[{"port":"Gi1","note":"=1+1","vlans":["1","2"]},{"port":"@x","note":"a \"b\"","dbm":-3.5,"device":"-x"}]`: "device,command,port,note,vlans,dbm,output.device\n" +
			"r1,show,Gi1,'=1+1,\"1, 2\",,\nr1,show,'@x,\"a \"\"b\"\"\",,-3.5,'-x\n",
		`{"interfaces":{"eth0":{"up":true,"ip":{"mtu":1500}}}}`: "device,command,key,up,ip.mtu\nr1,show,interfaces eth0,true,1500\n",
		`{"site":"Köln"}`: "\ufeffdevice,command,site\nr1,show,Köln\n",
		`[]`:              "device,command\n",
		``:                "device,command\n",
	} {
		equal(t, table(parsed), want)
	}
}
