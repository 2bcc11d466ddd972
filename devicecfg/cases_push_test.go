package devicecfg_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/devicecfg"
)

func TestCase18RejectedLine(t *testing.T) {
	for _, words := range []string{
		"    ^\n% Bad input",
		"% 192.0.2.0 overlaps with Ethernet0",
		"Bad mask /24 for address 192.0.2.0",
		"Command rejected: e0 is a dynamic port.",
		"% Please remove the old one first",
		"Warning: that was ignored",
		"Warning: think twice\n% Incomplete command.",
		"Nope.",
		"Creating a port-channel interface Port-channel 1\nNope.",
	} {
		split(t, fakedevice.Options{Commands: handlers{"odd line": prints(words + "\n")}}, func(r *rig) {
			result := r.pushWith(devicecfg.Changes{Save: true}, "interface e0", "", "! comment", "odd line", "shutdown")
			r.failed(result, 4, words[strings.LastIndex(words, "\n")+1:])
			r.applied("interface e0")
			equal(r.T, []any{*result.Applied, *result.Saved, r.device.Saved(), result.Unknown}, []any{1, false, false, strings.HasSuffix(words, "Nope.")})
			equal(r.T, r.succeeded(r.show("show version")).Notes, nil)
		})
	}
	t.Run("harmless words", func(t *testing.T) {
		split(t, fakedevice.Options{Commands: handlers{
			"switchport access vlan 9": prints("% Access VLAN does not exist. Creating vlan 9\n"),
			"spanning-tree portfast":   prints("%Warning: portfast should only be enabled on ports connected to a single\n host. Use with CAUTION\n"),
			"odd line":                 prints("Engine restarted\n"),
		}}, func(r *rig) {
			changes := devicecfg.Changes{Accept: []string{"engine restarted"}, Save: true}
			result := r.succeeded(r.pushWith(changes, "switchport access vlan 9", "spanning-tree portfast", "odd line", "do show version"))
			equal(r.T, []any{*result.Applied, *result.Saved, r.device.Saved()}, []any{4, true, true})
		})
	})
}

func TestCase19TextBlocks(t *testing.T) {
	split(t, fakedevice.Options{}, func(r *rig) {
		const text = "\n  Keep out?\n\n! not a comment\nend\nexit\n"
		result := r.succeeded(r.push("banner motd ^"+text+"^", route, "banner motd #one line#", "banner motd ^C\n2^3\n^C"))
		r.applied("banner motd ^C"+text+"^C", route, "banner motd ^Cone line^C", "banner motd ^C\n2^3\n^C")
		equal(r.T, *result.Applied, 12)
	})
	split(t, fakedevice.Options{Commands: handlers{"banner motd ^": prints(fakedevice.Invalid + "\n")}}, func(r *rig) {
		r.failed(r.push("banner motd ^", "hostname not-a-command", "^"), 1, fakedevice.Invalid)
		r.applied()
	})
	inBubble(t, fakedevice.Options{}, func(r *rig) {
		_, err := r.pool.Push(r.Context(), r.entries(route, "banner motd ^", "text"), devicecfg.PushOptions{})
		if err == nil {
			r.Fatal("an unclosed block was accepted")
		}
		contains(r.T, err.Error(), "line 2", "never closed")
		equal(r.T, r.device.Connections(), 0)
	})
}

func TestCase20Questions(t *testing.T) {
	options := fakedevice.Options{Commands: handlers{
		"no username demo": func(c *console) {
			if c.Confirm("This removes all of the user's settings.\nDelete user demo? [confirm]") {
				c.Apply("deleted")
			}
		},
		"archive now": func(c *console) {
			if file, entered := c.Ask("File [startup]? "); entered {
				c.Apply("archived to " + file)
			}
		},
		"crypto key zeroize": func(c *console) {
			answer := ""
			for answer != "yes" && answer != "no" {
				answer, _ = c.Ask("Really remove these keys? [yes/no]: ")
			}
			if answer == "yes" {
				c.Apply("zeroized")
			}
		},
	}}
	t.Run("no rule", func(t *testing.T) {
		split(t, options, func(r *rig) {
			r.failed(r.push("no username demo", "yes"), 1, "Delete user demo? [confirm]", "cancelled")
			r.failed(r.push("archive now", route), 1, "File [startup]?")
			r.failed(r.pushWith(devicecfg.Changes{Answers: []devicecfg.Answer{{Question: "[confirm]", Reply: "yes"}}}, "crypto key zeroize"), 1, "Really remove")
			r.pushes(route)
		})
	})
	t.Run("the caller's rules", func(t *testing.T) {
		split(t, options, func(r *rig) {
			answers := []devicecfg.Answer{{Question: "Delete user demo? [confirm]", Reply: "yes"}, {Question: `^file \[`, Reply: "other"}}
			r.succeeded(r.pushWith(devicecfg.Changes{Answers: answers}, "no username demo", "archive now", route))
			r.applied("deleted", "archived to other", route)
		})
	})
}

// committing is an IOS XR style device, on which only a commit applies lines.
func committing(candidate ...string) fakedevice.Options {
	stage := func(line string) func(*console) { return func(*console) { candidate = append(candidate, line) } }
	discard := func(c *console) { candidate, c.Mode = nil, "" }
	commit := func(c *console) {
		if strings.Contains(strings.Join(candidate, " "), "clash") {
			c.Print("commit refused\n")
			return
		}
		for _, line := range candidate {
			c.Apply(line)
		}
		candidate = nil
	}
	leave := func(c *console) {
		answer := "no"
		if len(candidate) > 0 {
			answer, _ = c.Ask("Keep edits? (yes/no/cancel) ")
		}
		if answer == "yes" {
			commit(c)
		}
		if answer == "yes" || answer == "no" {
			discard(c)
		}
	}
	return fakedevice.Options{
		Prompt: func(c *console) { c.Print("RP/0/RP0/CPU0:" + c.PromptText()) },
		Boot: func(c *console) {
			if len(candidate) > 0 {
				c.Mode = "config"
			}
		},
		Commands: handlers{
			"one": stage("one"), "two": stage("two"), "clash": stage("clash"), "commit": commit, "abort": discard, "end": leave, "exit": leave,
			"show configuration failed": prints("!!% 'clash' is already in use\n"),
		},
	}
}

func TestCase21CommitModels(t *testing.T) {
	for name, test := range map[string]struct {
		found, lines, applied []string
		failedLine            int
		words                 string
	}{
		"committed":              {lines: []string{"one", "two"}, applied: []string{"one", "two"}},
		"own commit and end":     {lines: []string{"one", "commit", "two", "end"}, applied: []string{"one", "two"}},
		"another's candidate":    {found: []string{"theirs"}, lines: []string{"one"}, applied: []string{"one"}},
		"commit refused":         {lines: []string{"one", "clash"}, words: "commit refused\n!!% 'clash' is already in use"},
		"line rejected":          {lines: []string{"one", "bogus"}, failedLine: 2, words: "Invalid"},
		"left without a commit":  {lines: []string{"one", "abort"}, failedLine: 2, words: "before the changes were committed"},
		"asked about the commit": {lines: []string{"one", "exit"}, failedLine: 2, words: "Keep edits?"},
	} {
		t.Run(name, func(t *testing.T) {
			splitEach(t, func() fakedevice.Options { return committing(test.found...) }, func(r *rig) {
				r.target.Platform = "cisco_xr"
				result := r.push(test.lines...)
				if test.words == "" {
					r.succeeded(result)
				} else {
					equal(r.T, *r.failed(result, test.failedLine, test.words).Applied, 0)
				}
				equal(r.T, *result.Committed, test.words == "")
				r.applied(test.applied...)
				r.succeeded(r.push("two"))
				r.applied(append(test.applied, "two")...)
			})
		})
	}
}

// overrun loses each zero that follows another key within gap.
func overrun(gap time.Duration) func() fakedevice.Options {
	return func() fakedevice.Options {
		var last time.Time
		return fakedevice.Options{Key: func(_ *console, key byte) bool {
			defer func() { last = time.Now() }()
			return key == '0' && time.Since(last) < gap
		}}
	}
}

// stall is a device that has no key to erase a line, and freezes once, at that length of a configuration line.
func stall(at int, pause time.Duration) func() fakedevice.Options {
	return func() fakedevice.Options {
		stalled := false
		return fakedevice.Options{IgnoreClear: true, Key: func(c *console, _ byte) bool {
			if !stalled && len(c.Line) == at && strings.Contains(c.PromptText(), "(config") {
				stalled = true
				c.Pause(pause)
			}
			return false
		}}
	}
}

func TestCase22DroppedCharacters(t *testing.T) {
	lines := []string{"ip address 192.1.2.10", "ip address 10.1.1.1"}
	t.Run("retried slower", func(t *testing.T) {
		splitEach(t, overrun(20*time.Millisecond), func(r *rig) { contains(r.T, notes(r.pushes(lines...)), "typed again") })
	})
	t.Run("behind what looks like a scroll marker", func(t *testing.T) {
		split(t, fakedevice.Options{Key: func(c *console, key byte) bool { return key == ' ' && strings.HasSuffix(string(c.Line), "$") }}, func(r *rig) {
			r.failed(r.push("match ^100$ exact"), 1, "not entered")
			r.applied()
		})
	})
	t.Run("a stalled echo never doubles the line", func(t *testing.T) {
		for _, stallAt := range []int{0, 12} {
			splitEach(t, stall(stallAt, 4*time.Second), func(r *rig) {
				if result := r.push("ip domain-name lab"); stallAt == 0 {
					r.succeeded(result)
					r.applied("ip domain-name lab")
				} else {
					r.failed(result, 1, "not entered")
					r.applied()
				}
			})
		}
	})
	t.Run("only pacing helps", func(t *testing.T) {
		splitEach(t, overrun(100*time.Millisecond), func(r *rig) {
			r.failed(r.push(lines...), 1, "not entered", "set a pace")
			r.applied()
			r.succeeded(r.pushWith(devicecfg.Changes{Pace: 150 * time.Millisecond}, lines...))
			r.applied(lines...)
		})
	})
}

func TestCase23SlowCommandOrLostLink(t *testing.T) {
	options := fakedevice.Options{Commands: handlers{
		"slow": func(c *console) {
			c.Print("Saving...")
			c.Pause(63 * time.Second)
			c.Apply("slow")
			c.Print("late words\n")
		},
		"cut": func(c *console) { c.Apply("cut"); c.HangUp() },
	}}
	for _, line := range []string{"slow", "cut"} {
		t.Run(line, func(t *testing.T) {
			split(t, options, func(r *rig) {
				result := r.failed(r.push(route, line, "hostname never"), 2)
				equal(r.T, []any{result.Unknown, *result.Applied}, []any{true, 1})
				contains(r.T, result.Output, route)
				if next := r.succeeded(r.show("show version")).Output; !strings.HasPrefix(next, "Cisco IOS") {
					r.Errorf("the next command got %q", next)
				}
				r.applied(route, line)
			})
		})
	}
	t.Run("lost right after the last prompt", func(t *testing.T) {
		split(t, fakedevice.Options{Commands: handlers{"last": func(c *console) { c.Print(c.PromptText()); c.HangUp() }}}, func(r *rig) {
			equal(r.T, r.failed(r.push("last"), 1, "connection was lost").Unknown, true)
		})
	})
	t.Run("lost between calls", func(t *testing.T) {
		split(t, options, func(r *rig) {
			r.succeeded(r.show("show version"))
			r.device.HangUp()
			r.pushes(route)
		})
	})
	t.Run("cancelled at any moment", func(t *testing.T) {
		lines := []string{"interface e0", "description one", "description two"}
		for after := time.Duration(0); after < 200*time.Millisecond; after += 3 * time.Millisecond {
			inBubble(t, fakedevice.Options{Seed: 1, LineDelay: 10 * time.Millisecond}, func(r *rig) {
				ctx, cancel := context.WithTimeout(r.Context(), after)
				defer cancel()
				result := r.one(r.pool.Push(ctx, r.entries(lines...), devicecfg.PushOptions{}))
				r.succeeded(r.show("show version"))
				applied := r.device.Applied()
				equal(r.T, applied, lines[:len(applied)])
				if extra := len(applied) - *result.Applied; extra != 0 && (extra != 1 || !result.Unknown) {
					r.Errorf("after %s: %d lines are applied, but the result is %d applied: %s", after, len(applied), *result.Applied, result.Error)
				}
			})
		}
	})
}

func TestCase24VPCS(t *testing.T) {
	options := fakedevice.Options{
		Prompt: func(c *console) {
			c.Print("\n\rpc1> ")
			if len(c.Line) > 0 {
				c.Pause(time.Second)
				c.Print(string(c.Line))
			}
		},
		Commands: handlers{
			"ip 192.0.2.1/24": func(c *console) {
				c.Print("Checking for duplicate address...\n")
				c.Pause(3 * time.Second)
				c.Print("pc1 : 192.0.2.1 255.255.255.0\n")
			},
			"ip 192.0.2.2/24":           prints("Checking for duplicate address...\n192.0.2.2 is being used by MAC 00:50:79:66:68:01\nAddress not changed\n"),
			"ip 192.0.2.9/24":           prints(""),
			"set pcname busy":           func(c *console) { c.Line = []byte("set pcname busy") },
			"save":                      prints("Saving startup configuration to startup.vpc\n.  done\n"),
			"ping 192.0.2.2":            prints("192.0.2.2 icmp_seq=1 timeout\n"),
			"ping 192.0.2.2 -c 3 -i 10": prints("192.0.2.2 icmp_seq=1 timeout\n84 bytes from 192.0.2.2 icmp_seq=2 ttl=64 time=1.1 ms\n"),
			"ping 192.0.2.3 -c 3 -i 10": prints("*192.0.2.9 icmp_seq=1 ttl=64 time=0.5 ms (ICMP type:3, code:1, Destination host unreachable)\n"),
			"ping nowhere -c 3 -i 10":   prints("Cannot resolve nowhere\n"),
		},
	}
	split(t, options, func(r *rig) {
		r.target.Platform = "vpcs"
		equal(r.T, *r.succeeded(r.pushWith(devicecfg.Changes{Save: true}, "ip 192.0.2.1/24", "qu", "quit")).Saved, true)
		equal(r.T, r.device.Entered(), []string{"ip 192.0.2.1/24", "save"})
		r.failed(r.push("ip 192.0.2.2/24"), 1, "being used")
		equal(r.T, r.failed(r.push("ip 192.0.2.9/24"), 1, "did not answer").Unknown, true)
		r.failed(r.push("set pcname busy", "set echo on"), 2, "came back")
		r.failed(r.push("ping 192.0.2.2"), 1, "no reply")
		for address, want := range map[string]int{"192.0.2.2": 1, "192.0.2.3": 0, "nowhere": -1, "x; quit": -1} {
			ping, err := r.pool.Ping(r.Context(), r.target, address)
			if (err != nil) != (want < 0) || ping.Received != max(want, 0) {
				r.Errorf("ping %s: %+v, %v", address, ping, err)
			}
		}
	})
}

func TestNULsGoOnlyWhereTheyAreIgnored(t *testing.T) {
	options := fakedevice.Options{
		Prompt: func(c *console) { c.Print(c.PromptText() + " ") },
		Commands: handlers{
			"slow": func(c *console) { c.Print("^@^"); c.Pause(time.Second); c.Print("@"); c.Pause(time.Second) },
			"ask": func(c *console) {
				c.Print("Sure? [confirm]")
				c.Pause(100 * time.Millisecond)
				if c.KeyWaiting() {
					c.Apply("a key at the question")
				}
				c.Confirm("")
			},
		},
	}
	for _, platform := range []string{"frr", "cisco_ios"} {
		inBubble(t, options, func(r *rig) {
			r.target.Platform, r.target.DelayedACK = platform, true
			r.failed(r.push("ask"), 1, "Sure?")
			r.applied()
			equal(r.T, r.push("slow").Failed(), platform != "frr")
			equal(r.T, strings.Contains(r.device.Keys(), "\x00"), platform == "frr")
		})
	}
}

func TestAnAnswerHeldBehindItsCRIsReleased(t *testing.T) {
	const delayedACK = 40 * time.Millisecond
	var held time.Duration
	options := fakedevice.Options{
		Prompt: func(c *console) { c.Print(c.PromptText() + " ") },
		Commands: handlers{"hold": func(c *console) {
			c.Pause(10 * time.Millisecond)
			c.DropKeys()
			c.Print("\r")
			for held = 0; !c.KeyWaiting() && held < delayedACK; held += time.Millisecond {
				c.Pause(time.Millisecond)
			}
		}},
	}
	inBubble(t, options, func(r *rig) {
		r.target.Platform, r.target.DelayedACK = "frr", true
		r.succeeded(r.push("hold"))
		if held == delayedACK {
			r.Error("no NUL followed the CR")
		}
	})
}

func TestAnotherWriterStopsThePush(t *testing.T) {
	lines := []string{"interface e0", "description one", "description two", "description three"}
	for _, theirs := range []string{"interface e9\r", "x", "\r"} {
		for after := 20 * time.Millisecond; after < 200*time.Millisecond; after += 2 * time.Millisecond {
			inBubble(t, fakedevice.Options{Seed: 2, LineDelay: 10 * time.Millisecond}, func(r *rig) {
				time.AfterFunc(after, func() { r.device.Type(theirs) })
				result := r.push(lines...)
				applied := r.device.Applied()
				if !result.Failed() && !strings.Contains(strings.Join(applied, "\n")+"\n", strings.Join(lines, "\n")+"\n") {
					r.Errorf("%q after %s: success, but the device applied %q", theirs, after, applied)
				}
			})
		}
	}
}
