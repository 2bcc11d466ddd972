package terminal

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"time"

	"github.com/gns3kit/gns3kit/terminal/internal/telnet"
)

// ConsoleAddress says where a console can be reached. Either way may be empty.
type ConsoleAddress struct {
	// WebSocketURL relays the console's telnet stream. It may hold a token, and
	// never appears in an error.
	WebSocketURL string
	TLS          *tls.Config
	// TelnetAddress is the console's own host and port.
	TelnetAddress string
}

// OpenConsole connects to a console through its WebSocket or, where that cannot
// serve, by telnet. It calls locate for every connection, since a node that was
// restarted or made anew may have moved. ctx bounds only the connecting.
func OpenConsole(ctx context.Context, locate func(context.Context) (ConsoleAddress, error), options Options) (*Session, error) {
	dial := func(ctx context.Context, options Options) (io.ReadWriteCloser, error) {
		address, err := locate(ctx)
		if err != nil {
			return nil, kindError{TransportError, err}
		}
		return dialConsole(ctx, address, options)
	}
	return start(ctx, dial, dial, options)
}

func dialConsole(ctx context.Context, address ConsoleAddress, options Options) (io.ReadWriteCloser, error) {
	relayErr := errors.New("there is none")
	switch {
	case address.WebSocketURL == "":
	case options.Encoding != "utf-8":
		relayErr = errors.New("it carries only UTF-8")
	default:
		var relay *webSocket
		if relay, relayErr = dialWebSocket(ctx, address); relayErr == nil {
			return telnet.NewConn(relay, telnet.Config{Passive: true}), nil
		}
	}
	if address.TelnetAddress == "" {
		return nil, TransportError.Errorf("the console has no telnet address, and its WebSocket cannot serve: %w", relayErr)
	}
	conn, err := dialTelnet(ctx, address.TelnetAddress, options)
	if err != nil && address.WebSocketURL != "" {
		return nil, TransportError.Errorf("%w; the console's WebSocket cannot serve either: %w", err, relayErr)
	}
	return conn, err
}

// networkDialer finds a peer that vanished within about two minutes, by TCP keepalives.
func networkDialer() *net.Dialer {
	return &net.Dialer{
		Timeout:         connectTimeout,
		KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: time.Minute, Interval: 15 * time.Second, Count: 4},
	}
}

func dialTelnet(ctx context.Context, address string, options Options) (io.ReadWriteCloser, error) {
	conn, err := networkDialer().DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, TransportError.Errorf("cannot connect by telnet: %w", err)
	}
	return telnet.NewConn(conn, telnet.Config{TerminalType: terminalType, Columns: options.Columns, Rows: options.Rows}), nil
}
