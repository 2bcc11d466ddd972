package console

import (
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

func mustLookup(t testing.TB, name string) *platform.Platform {
	p, err := platform.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// FuzzEcho checks that an echo counts as complete only if every character of the line was shown, in order.
func FuzzEcho(f *testing.F) {
	f.Add("ip address 192.0.2.10", "ip address 192.0.2.1")
	f.Add("description uplink", "descr\n%LINK-3-UPDOWN: e0\niption uplink")
	f.Add("description uplink", "descrip\b\b\b\b\b\b\b$ription uplink")
	f.Add("aab", "a \b\b\b\b\bab")
	p := mustLookup(f, "cisco_ios")
	f.Fuzz(func(t *testing.T, line, shown string) {
		if line = strings.TrimSpace(line); CheckLine(line) != nil || line == "" {
			return
		}
		conn := &Conn{Platform: p, prompt: prompt{text: "r1#"}}
		typed := conn.beginTyping(line, false, nil)
		conn.screen.feed([]byte("r1#"+shown), conn.take)
		if complete, _ := typed.Shows(conn.screen.last(), len(line)); !complete {
			return
		}
		rest := "r1#" + shown
		for _, character := range []byte(strings.Join(strings.Fields(line), "")) {
			at := strings.IndexByte(rest, character)
			if at < 0 {
				t.Fatalf("%q passed as the echo of %q", shown, line)
			}
			rest = rest[at+1:]
		}
	})
}

// FuzzScript checks that every line is sent once, or is blank or a comment, and that none holds a key.
func FuzzScript(f *testing.F) {
	f.Add("banner motd ^C\n\n!\n^C\nhostname r1", uint8(0))
	f.Add("set a \"one\ntwo\"\ncat <<EOF\nx\nEOF", uint8(1))
	f.Add("route-policy A\nroute-policy B\nend-policy", uint8(2))
	platforms := []*platform.Platform{mustLookup(f, "cisco_ios"), mustLookup(f, "linux"), mustLookup(f, "cisco_xr")}
	f.Fuzz(func(t *testing.T, text string, which uint8) {
		p, lines := platforms[int(which)%len(platforms)], strings.Split(text, "\n")
		steps, err := Script(p, lines)
		if err != nil {
			return
		}
		next := 0
		for _, step := range append(steps, Step{Number: len(lines) + 1}) {
			for _, skipped := range lines[next : step.Number-1] {
				if !blank(skipped) && !p.Config.Comments.Match(strings.TrimSpace(skipped)) {
					t.Errorf("%q was dropped", skipped)
				}
			}
			if sent := step.Text + strings.Join(step.Body, ""); strings.ContainsFunc(sent, func(r rune) bool { return r < ' ' }) {
				t.Errorf("%q holds a key", sent)
			}
			next = step.Number + step.length() - 1
		}
	})
}
