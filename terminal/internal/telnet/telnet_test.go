package telnet_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/terminal/internal/telnet"
)

// wire delivers chunks one read at a time, and keeps what is written.
type wire struct {
	io.Reader
	sent bytes.Buffer
}

func (w *wire) Write(p []byte) (int, error) { return w.sent.Write(p) }
func (w *wire) Close() error                { return nil }

func receive(passive bool, chunks ...string) (conn *telnet.Conn, w *wire, data string) {
	var readers []io.Reader
	for _, chunk := range chunks {
		readers = append(readers, strings.NewReader(chunk))
	}
	w = &wire{Reader: io.MultiReader(readers...)}
	conn = telnet.NewConn(w, telnet.Config{TerminalType: "vt100", Columns: 255, Rows: 24, Passive: passive})
	all, _ := io.ReadAll(conn)
	return conn, w, string(all)
}

var samples = []struct{ name, input, data, replies string }{
	{"window size mid-stream", "A\xff\xfd\x1fB", "AB", "\xff\xfb\x1f\xff\xfa\x1f\x00\xff\xff\x00\x18\xff\xf0"},
	{"terminal type", "\xff\xfd\x18\xff\xfa\x18\x01\xff\xf0A", "A", "\xff\xfb\x18\xff\xfa\x18\x00vt100\xff\xf0"},
	{"escaped 255 and CR NUL", "\xff\xffa\r\x00b\r\n\x00", "\xffa\rb\r\n\x00", ""},
	{"a subnegotiation with 255", "A\xff\xfa\x22\xff\xff\x01\xff\xf0B", "AB", ""},
	{"plain commands", "A\xff\xf1\xff\xf9B", "AB", ""},
	{"the environment is refused, once", "\xff\xfd\x27\xff\xfd\x27", "", "\xff\xfc\x27"},
	{"only changes are answered", "\xff\xfb\x01\xff\xfb\x01\xff\xfc\x01\xff\xfc\x01", "", "\xff\xfd\x01\xff\xfe\x01"},
	{"noise on a raw port", "\xffboot", "boot", ""},
}

func TestCommandsAtEverySplit(t *testing.T) {
	for _, sample := range samples {
		for i := range len(sample.input) {
			_, w, data := receive(false, sample.input[:i], sample.input[i:])
			if data != sample.data || w.sent.String() != sample.replies {
				t.Errorf("%s, split at %d: data %q and replies %q, want %q and %q", sample.name, i, data, &w.sent, sample.data, sample.replies)
			}
		}
		if _, w, data := receive(true, sample.input); data != sample.data || w.sent.Len() > 0 {
			t.Errorf("%s, passive: data %q and replies %q", sample.name, data, &w.sent)
		}
	}
}

func TestUnendedSubnegotiationEnds(t *testing.T) {
	if _, _, data := receive(false, "\xff\xfa"+strings.Repeat("x", 600)+"r1#"); !strings.HasSuffix(data, "r1#") {
		t.Errorf("data = %q", data)
	}
}

func TestWriteFollowsThePeer(t *testing.T) {
	for greeting, want := range map[string]string{
		"raw port":     "a\xff\xff\r\n\r\xff\xf3",
		"\xff\xfb\x01": "a\xff\xff\r\n\r\x00\xff\xf3",
		"\xff\xfd\x00": "a\xff\xff\r\n\r\xff\xf3",
		"\xff\xfd\x1f": "a\xff\xff\r\n\r\x00\xff\xf3\xff\xfa\x1f\x00\x50\x00\x32\xff\xf0",
	} {
		conn, w, _ := receive(false, greeting)
		w.sent.Reset()
		_, err := conn.Write([]byte("a\xff\r\n\r"))
		if err != nil || conn.Break() != nil || conn.Resize(80, 50) != nil || w.sent.String() != want {
			t.Errorf("after %q: sent %q, want %q (%v)", greeting, &w.sent, want, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.input, uint(2))
	}
	f.Fuzz(func(t *testing.T, input string, at uint) {
		at %= uint(len(input) + 1)
		_, whole, want := receive(false, input)
		_, split, got := receive(false, input[:at], input[at:])
		if got != want || split.sent.String() != whole.sent.String() {
			t.Errorf("split at %d: %q and %q, but whole %q and %q", at, got, &split.sent, want, &whole.sent)
		}
	})
}

func Example() {
	peer := &wire{Reader: strings.NewReader("\xff\xfb\x01login: ")} // WILL ECHO, then text
	text, _ := io.ReadAll(telnet.NewConn(peer, telnet.Config{}))
	fmt.Printf("%q % x\n", text, peer.sent.Bytes())
	// Output: "login: " ff fd 01
}
