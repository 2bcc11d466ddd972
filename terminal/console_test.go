package terminal_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/gns3kit/gns3kit/terminal"
)

const token = "t0ken-value"

func relay(t *testing.T, serve func(*websocket.Conn)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if serve == nil {
			http.Error(w, "no", http.StatusForbidden)
		} else if conn, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
			defer conn.Close()
			serve(conn)
		}
	}))
	t.Cleanup(server.Close)
	return "ws" + strings.TrimPrefix(server.URL, "http") + "?token=" + token
}

// telnetPort greets one client, and hangs up after its first byte.
func telnetPort(t *testing.T, greeting string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = io.WriteString(conn, greeting)
			_, _ = conn.Read(make([]byte, 1))
		}
	}()
	return listener.Addr().String()
}

func openAt(t *testing.T, address terminal.ConsoleAddress) (*terminal.Session, error) {
	locate := func(context.Context) (terminal.ConsoleAddress, error) { return address, nil }
	s, err := terminal.OpenConsole(t.Context(), locate, terminal.Options{})
	if err == nil {
		t.Cleanup(func() { s.Close() })
	}
	return s, err
}

func TestRelayGetsTextFramesAndNoAnswerToReplayedQueries(t *testing.T) {
	received := make(chan string, 1)
	s, err := openAt(t, terminal.ConsoleAddress{WebSocketURL: relay(t, func(conn *websocket.Conn) {
		_ = conn.WriteMessage(websocket.BinaryMessage, []byte("\xff\xfb\x01\xff\xfd\x00/ # \x1b[6n"))
		kind, data, _ := conn.ReadMessage()
		if kind != websocket.TextMessage {
			data = []byte("not a text frame")
		}
		received <- string(data)
	})})
	must(t, err)
	if got := read(t, s); got.Text != "/ # " {
		t.Errorf("read %q", got.Text)
	}
	must(t, s.Write(t.Context(), "é\r"))
	if got := <-received; got != "é\r" {
		t.Errorf("the relay first got %q", got)
	}
}

func TestRefusedRelayFallsBackToTelnet(t *testing.T) {
	for want, serve := range map[string]func(*websocket.Conn){
		"403":            nil,
		"closed at once": func(*websocket.Conn) {},
		"bad token":      func(conn *websocket.Conn) { _ = conn.WriteMessage(websocket.TextMessage, []byte("bad token "+token)) },
	} {
		url := relay(t, serve)
		_, err := openAt(t, terminal.ConsoleAddress{WebSocketURL: url})
		wantError(t, err, terminal.TransportError, want)
		if err != nil && strings.Contains(err.Error(), token) {
			t.Errorf("the error shows the token: %v", err)
		}
		s, err := openAt(t, terminal.ConsoleAddress{WebSocketURL: url, TelnetAddress: telnetPort(t, "r1#")})
		must(t, err)
		if got := read(t, s); got.Text != "r1#" {
			t.Errorf("%s: read %q", want, got.Text)
		}
	}
}

func TestConsoleIsLookedUpAgainWhenItMoves(t *testing.T) {
	stopped := errors.New("the node is stopped")
	ports := []string{telnetPort(t, "old#"), "", telnetPort(t, "new#")}
	s, err := terminal.OpenConsole(t.Context(), func(context.Context) (terminal.ConsoleAddress, error) {
		port := ports[0]
		if ports = ports[1:]; port == "" {
			return terminal.ConsoleAddress{}, stopped
		}
		return terminal.ConsoleAddress{TelnetAddress: port}, nil
	}, terminal.Options{Reconnect: true})
	must(t, err)
	read(t, s)
	must(t, s.Write(t.Context(), "x"))
	<-s.Done()
	if err := s.Write(t.Context(), "y"); !errors.Is(err, stopped) {
		t.Errorf("while stopped: %v", err)
	}
	for got := ""; !strings.HasSuffix(got, "new#"); {
		got = read(t, s).Text
	}
	if status := s.Status(); status.State != terminal.Ready || !strings.Contains(strings.Join(status.Warnings, ""), "reconnected") {
		t.Errorf("status %+v", status)
	}
	must(t, s.Close())
	if err := s.Write(t.Context(), "z"); !errors.Is(err, terminal.ErrEnded) {
		t.Errorf("after Close: %v", err)
	}
}

func TestReconnectingBacksOff(t *testing.T) {
	stopped, lookups, port := errors.New("the node is stopped"), 0, telnetPort(t, "old#")
	s, err := terminal.OpenConsole(t.Context(), func(context.Context) (terminal.ConsoleAddress, error) {
		if lookups++; lookups > 1 {
			return terminal.ConsoleAddress{}, stopped
		}
		return terminal.ConsoleAddress{TelnetAddress: port}, nil
	}, terminal.Options{Reconnect: true})
	must(t, err)
	defer s.Close()
	must(t, s.Write(t.Context(), "x"))
	<-s.Done()
	for err == nil {
		_, err = s.Read(t.Context(), terminal.Wait{Timeout: 3 * time.Second})
	}
	// After 0.5, 1.5 and 3 s, where a fixed pause would make it six times.
	if !errors.Is(err, stopped) || lookups > 4 {
		t.Errorf("%d lookups, then %v", lookups, err)
	}
}
