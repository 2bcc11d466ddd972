package devicecfg_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
)

const linkLog = "*Mar  1 00:01:02.345: %LINK-3-UPDOWN: Interface e0, changed state to up"

func TestCase09LogLinesAnywhere(t *testing.T) {
	logged := func(r *rig) {
		result := r.succeeded(r.show("show clock", "show clock"))
		equal(r.T, []string{result.Commands[0].Output, result.Commands[1].Output}, []string{"12:00\nUTC", "12:00\nUTC"})
		contains(r.T, strings.Join(result.Logs, "\n"), linkLog)
		r.failed(r.push(route, "bogus", "hostname never"), 2, fakedevice.Invalid)
		r.applied(route)
	}
	clock := handlers{"show clock": prints("12:00\nUTC\n")}
	midLine := func(text func(*console) string) func(*console, byte) bool {
		return func(c *console, _ byte) bool {
			if len(c.Line) == 4 {
				c.Print(text(c))
			}
			return false
		}
	}
	for name, options := range map[string]fakedevice.Options{
		"inside the echo":        {Commands: clock, Key: midLine(func(*console) string { return "\n" + linkLog + "\n" })},
		"glued to the echo":      {Commands: clock, Key: midLine(func(*console) string { return linkLog + "\n" })},
		"followed by a redraw":   {Commands: clock, Key: midLine(func(c *console) string { return "\n" + linkLog + "\n" + c.PromptText() + string(c.Line) })},
		"glued to every prompt":  {Commands: clock, Prompt: func(c *console) { c.Print(c.PromptText() + linkLog + "\n") }},
		"right below the prompt": {Commands: clock, Prompt: func(c *console) { c.Print(c.PromptText() + "\n" + linkLog + "\n") }},
		"inside the output":      {Commands: handlers{"show clock": prints("12:00\n" + linkLog + "\nUTC\n")}},
	} {
		t.Run(name, func(t *testing.T) { split(t, options, logged) })
	}
	t.Run("a redraw before the rejection", func(t *testing.T) {
		split(t, fakedevice.Options{Commands: handlers{"late": func(c *console) {
			c.Print(linkLog + "\n" + c.PromptText())
			c.Pause(400 * time.Millisecond)
			c.Print("late\n" + fakedevice.Invalid + "\n")
		}}}, func(r *rig) {
			r.failed(r.push("late", route), 1, fakedevice.Invalid)
			r.failed(r.push("late"), 1, fakedevice.Invalid)
			r.applied()
		})
	})
	t.Run("in a long answer", func(t *testing.T) {
		rows := strings.Repeat("GigabitEthernet0/1 is up\nMar  1 was a Monday\n", 500)
		messages := []string{linkLog, "Mar  1 00:01:02: STP: a new root", "%SYS-5-NOTE: done", "[  1.000000] eth0 is up"}
		inBubble(t, fakedevice.Options{Commands: handlers{"show rows": prints(rows + strings.Join(messages, "\n") + "\n" + rows)}}, func(r *rig) {
			result := r.succeeded(r.show("show rows"))
			equal(r.T, []any{result.Output + "\n", result.Logs}, []any{rows + rows, messages})
		})
	})
	t.Run("as wanted output", func(t *testing.T) {
		const watch = `event syslog pattern "%LINK-3-UPDOWN: e0"`
		split(t, fakedevice.Options{Commands: handlers{"show logging": prints(linkLog + "\n")}}, func(r *rig) {
			equal(r.T, r.succeeded(r.show("show logging")).Output, linkLog)
			r.pushes(watch)
			contains(r.T, r.succeeded(r.show("show running-config")).Output, watch)
		})
	})
}

func TestCase10FalsePrompts(t *testing.T) {
	pieces := []string{"[###", "###] 100%\nedge9#", "\nr1#", "\nr1#", "show history\nr1>", "\nmore text\n"}
	for _, pause := range []time.Duration{time.Millisecond, time.Second, 8 * time.Second} {
		split(t, fakedevice.Options{Commands: handlers{"show odd": func(c *console) {
			for _, piece := range pieces {
				c.Print(piece)
				c.Pause(pause)
			}
		}}}, func(r *rig) {
			equal(r.T, r.succeeded(r.show("show odd")).Output, strings.TrimSpace(strings.Join(pieces, "")))
			r.pushes(route)
		})
	}
}

func TestCase11PromptChanges(t *testing.T) {
	split(t, fakedevice.Options{Commands: handlers{"apply names": func(c *console) { c.Hostname = "unannounced" }}}, func(r *rig) {
		r.pushes("hostname core1", "hostname a-name-so-long-that-it-gets-cut", "interface e0", "description up")
		r.succeeded(r.show("show version"))
		r.failed(r.push("apply names", route, "bogus"), 3)
	})
}

func TestCase12Pagers(t *testing.T) {
	var rows strings.Builder
	for i := range 60 {
		fmt.Fprintf(&rows, "%*d\n", i%4, i)
	}
	for _, erase := range []string{strings.Repeat("\b", 10) + strings.Repeat(" ", 10) + strings.Repeat("\b", 10), "\x1b[16D", "\r\x1b[K", "\r          \r"} {
		split(t, fakedevice.Options{PageErase: erase, Commands: handlers{"show rows": func(c *console) { c.Page(rows.String()) }}}, func(r *rig) {
			result := r.succeeded(r.show("show rows"))
			equal(r.T, result.Output, strings.TrimSuffix(rows.String(), "\n"))
			contains(r.T, notes(result), `"terminal length 0" was refused`)
		})
	}
}

// echoes replaces the echo of each key.
func echoes(echo func(c *console, key byte) string) func(*console, byte) bool {
	return func(c *console, key byte) bool {
		c.Line = append(c.Line, key)
		c.Print(echo(c, key))
		return true
	}
}

func TestCase13MangledEcho(t *testing.T) {
	const line = "description the uplink to the second floor, by way of patch panel 17 and the riser in room 204"
	for name, echo := range map[string]func(c *console, key byte) string{
		"wrapped": func(c *console, key byte) string {
			if len(c.Line)%25 == 0 {
				return string(key) + " \r"
			}
			return string(key)
		},
		"scrolled": func(c *console, key byte) string {
			if len(c.Line) <= 30 || len(c.Line)%10 != 1 {
				return string(key)
			}
			back := strings.Repeat("\b", 30)
			return back + "$" + string(c.Line[len(c.Line)-20:]) + strings.Repeat(" ", 9) + back[:9]
		},
		"redrawn at each key": func(c *console, _ byte) string { return "\r\x1b[K" + c.PromptText() + string(c.Line) },
	} {
		t.Run(name, func(t *testing.T) {
			split(t, fakedevice.Options{Key: echoes(echo)}, func(r *rig) {
				r.pushes(line)
				contains(r.T, strings.Join(r.device.Entered(), "\n"), "terminal width 511")
			})
		})
		t.Run(name+" and lossy", func(t *testing.T) {
			lossy := func(c *console, key byte) bool { return key == '7' || echoes(echo)(c, key) }
			split(t, fakedevice.Options{Key: lossy}, func(r *rig) {
				r.failed(r.push(line), 1, "not entered")
				r.applied()
			})
		})
	}
}

func TestCase14TerminalQueries(t *testing.T) {
	split(t, fakedevice.Options{Commands: handlers{"show size": func(c *console) {
		c.Print("\x1b7\x1b[999C\x1b[6n")
		for key := c.ReadKey(); key != 'R'; {
			key = c.ReadKey()
		}
		c.Print("\x1b8\rmeasured\n")
	}}}, func(r *rig) {
		equal(r.T, r.succeeded(r.show("show size")).Output, "measured")
		r.pushes(route)
		equal(r.T, strings.Count(r.device.Keys(), "\x1b"), 1)
	})
}

func TestCase15SplitSequences(t *testing.T) {
	const coloured = "A\x1b[1;32mB\x1b[0m 测试 é\x1b]0;title\a!\n"
	for at := 1; at < len(coloured); at++ {
		inBubble(t, fakedevice.Options{Commands: handlers{"show colour": func(c *console) {
			c.Print(coloured[:at])
			c.Pause(time.Second)
			c.Print(coloured[at:])
		}}}, func(r *rig) { equal(r.T, r.succeeded(r.show("show colour")).Output, "AB 测试 é!") })
	}
	split(t, fakedevice.Options{}, func(r *rig) { r.pushes("description 测试 é") })
}

func TestCase16NotUTF8(t *testing.T) {
	split(t, fakedevice.Options{Boot: prints("\xfe\x80\n"), Commands: handlers{"show junk": prints("a\xffb\n")}}, func(r *rig) {
		equal(r.T, r.succeeded(r.show("show junk")).Output, "a\ufffdb")
		r.target.Encoding = "gbk"
		r.succeeded(r.push("description 测试"))
		r.applied("description \xb2\xe2\xca\xd4")
		contains(r.T, r.succeeded(r.show("show running-config")).Output, "description 测试")
		r.failed(r.push("description 🙂"), 1, "encoding")
	})
}

func TestCase17TypoBecomesALookup(t *testing.T) {
	split(t, fakedevice.Options{Commands: handlers{
		"shwo": func(c *console) {
			c.Print(`Resolving "shwo" via 192.0.2.53...`)
			for key := c.ReadKey(); key != 0x1e; {
				key = c.ReadKey()
			}
			c.Print("\n")
		},
		"ping gateway": prints("Translating \"gateway\"...domain server (192.0.2.53) [OK]\nSuccess rate is 100 percent (5/5)\n"),
	}}, func(r *rig) {
		r.failed(r.push("end", "shwo"), 2, "unknown command")
		equal(r.T, *r.succeeded(r.show("ping gateway")).Commands[0].Replies, 5)
	})
}
