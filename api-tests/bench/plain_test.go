package bench_test

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

const consoleTimeout = time.Minute

// plainConsole is the least that a client can do: send a line, read to the prompt.
// It looks for no error.
type plainConsole struct {
	manner
	conn   net.Conn
	prompt []byte
	buffer []byte
}

// manner is what a plain console does beyond that.
type manner struct {
	// nudge sends a NUL when an answer stalls, which releases what QEMU holds back for an ACK.
	nudge bool
	// echo waits for each line's echo before Enter, as any client must that checks it.
	echo bool
}

// dial takes a host and port, or the URL of a console's WebSocket.
func dial(address string) (net.Conn, error) {
	if !strings.HasPrefix(address, "ws://") {
		return net.Dial("tcp", address)
	}
	socket, response, err := websocket.DefaultDialer.Dial(address, nil)
	if err != nil {
		return nil, err
	}
	return &relay{Conn: socket.NetConn(), socket: socket}, response.Body.Close()
}

type relay struct {
	net.Conn
	socket *websocket.Conn
	unread []byte
}

func (r *relay) Read(p []byte) (n int, err error) {
	if len(r.unread) == 0 {
		_, r.unread, err = r.socket.ReadMessage()
	}
	n = copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, err
}

func (r *relay) Write(p []byte) (int, error) {
	return len(p), r.socket.WriteMessage(websocket.TextMessage, p)
}

// firstPrompt, as a line, sends nothing and waits for a device that is starting.
const firstPrompt = ""

// onConsole runs lines and returns the answer to the last.
func onConsole(address, prompt string, lines ...string) (string, error) {
	return manner{}.onConsole(address, prompt, lines...)
}

func (m manner) onConsole(address, prompt string, lines ...string) (string, error) {
	conn, err := dial(address)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	c := plainConsole{manner: m, conn: conn, prompt: []byte(prompt), buffer: make([]byte, 0, 4096)}
	for _, line := range lines {
		if err := c.run(line); err != nil {
			return "", fmt.Errorf("%s: %q: %w after %.500q", address, line, err, c.buffer)
		}
	}
	return string(c.buffer), nil
}

// run reads until the line's echo has been followed by a prompt, so an old prompt does not count.
func (c *plainConsole) run(line string) error {
	c.buffer = c.buffer[:0]
	echoed := func() bool { return bytes.Contains(c.buffer, []byte(line)) }
	keys := line + "\r"
	switch {
	case line == firstPrompt:
		keys = ""
	case c.echo:
		if err := c.exchange(line, echoed); err != nil {
			return err
		}
		keys = "\r"
	}
	return c.exchange(keys, func() bool { return bytes.HasSuffix(c.buffer, c.prompt) && echoed() })
}

func (c *plainConsole) exchange(keys string, done func() bool) error {
	if _, err := c.conn.Write([]byte(keys)); err != nil {
		return err
	}
	deadline, progressed := time.Now().Add(consoleTimeout), false
	for !done() {
		until := deadline
		if c.nudge && progressed {
			until = time.Now().Add(time.Millisecond)
		}
		c.buffer = slices.Grow(c.buffer, 4096)
		_ = c.conn.SetReadDeadline(until)
		n, err := c.conn.Read(c.buffer[len(c.buffer):cap(c.buffer)])
		c.buffer, progressed = c.buffer[:len(c.buffer)+n], n > 0
		if errors.Is(err, os.ErrDeadlineExceeded) && until != deadline {
			_, err = c.conn.Write([]byte{0})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func inConfigMode(lines []string) []string {
	return slices.Concat([]string{"configure terminal"}, lines, []string{"end"})
}

// awaitBoot returns when a router's vtysh answers. What is typed before that may be lost, so it asks again.
func awaitBoot(router node) error {
	conn, err := dial(router.address())
	if err != nil {
		return err
	}
	defer conn.Close()
	var seen []byte
	for deadline, buffer := time.Now().Add(5*time.Minute), make([]byte, 4096); time.Now().Before(deadline); {
		_ = conn.SetReadDeadline(time.Now().Add(time.Second))
		n, err := conn.Read(buffer)
		if seen = append(seen, buffer[:n]...); bytes.HasSuffix(seen, []byte("# ")) {
			return nil
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			_, err = conn.Write([]byte("\r"))
		}
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("%s did not boot: %.500q", router.Name, seen)
}
