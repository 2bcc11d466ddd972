package gns3client

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// ConsoleAddress says how to reach a node's text console. At least one of the two ways is set.
type ConsoleAddress struct {
	// WebSocketURL is the controller's relay. It holds the user's token, so never show or log it.
	// It is empty when the only credential is an API key, which the relay does not take.
	WebSocketURL string
	// TLS is for a wss address, with the trust that the REST calls have.
	TLS *tls.Config
	// TelnetAddress is the console's own host and port, which a firewall may hide.
	TelnetAddress string
}

// Console returns the address of a running node's console. It fails with ErrNodeStopped, or with
// ErrUnsupported if the console is not a text one.
func (s *NodeService) Console(ctx context.Context, project, node string) (ConsoleAddress, error) {
	found, err := s.Get(ctx, project, node)
	if err != nil {
		return ConsoleAddress{}, err
	}
	return s.ConsoleOf(ctx, found)
}

// ConsoleOf is Console for a node that has just been listed. It makes no request.
func (s *NodeService) ConsoleOf(ctx context.Context, node Node) (ConsoleAddress, error) {
	if err := node.checkOpen(); err != nil {
		return ConsoleAddress{}, err
	}
	relayed, err := s.c.has(ctx, webConsoles)
	if err != nil {
		return ConsoleAddress{}, err
	}
	relayed = relayed && (node.ConsoleType == "ssh" || node.ConsoleType == "docker_exec")
	if (node.ConsoleType != "telnet" && !relayed) || node.Console == 0 {
		return ConsoleAddress{}, failf(ErrUnsupported, "the console of node %q is %s, not a text console; set its console_type to telnet",
			node.Name, cmp.Or(node.ConsoleType, "none"))
	}
	if node.Status != Started {
		return ConsoleAddress{}, failf(ErrNodeStopped, "node %q is %s; start it first", node.Name, node.Status)
	}
	address := ConsoleAddress{TLS: s.c.tls.Clone()}
	if node.ConsoleType != "ssh" {
		address.TelnetAddress = s.DirectAddress(node)
	}
	if address.WebSocketURL, err = s.c.webSocketURL(ctx, node.path("console", "ws")); err != nil {
		return ConsoleAddress{}, err
	}
	if address.WebSocketURL == "" && address.TelnetAddress == "" {
		return ConsoleAddress{}, failf(ErrUnsupported, "the ssh console of node %q cannot be opened with an API key; use GNS3_USER and GNS3_PASSWORD", node.Name)
	}
	return address, nil
}

// ResetConsole restarts the server's end of a console that has gone mute. It disconnects everyone on it.
func (s *NodeService) ResetConsole(ctx context.Context, project, node string) error {
	found, err := s.Get(ctx, project, node)
	if err == nil {
		_, err = s.ConsoleOf(ctx, found) // GNS3 reports success where there is no console to reset
	}
	if err != nil {
		return err
	}
	return s.c.act(ctx, found.path("console", "reset"), struct{}{})
}

// DirectAddress returns the host and port where the node's console listens, whatever its type, as
// seen from this machine. It is empty for a node without a console.
func (s *NodeService) DirectAddress(node Node) string {
	if node.Console == 0 || node.ConsoleType == "none" {
		return ""
	}
	host := strings.Trim(node.ConsoleHost, "[]")
	controller := s.c.base.Hostname()
	parsed, _ := netip.ParseAddr(host) // a host name parses to the zero address, which is not "unspecified"
	if host == "" || parsed.IsUnspecified() || (isLoopback(host) && !isLoopback(controller)) {
		host = controller
	}
	return net.JoinHostPort(cmp.Or(strings.Trim(s.c.config.ConsoleHost, "[]"), host), strconv.Itoa(node.Console))
}

// webSocketURL is empty if there is no credential that a WebSocket route takes.
func (c *Client) webSocketURL(ctx context.Context, path string) (string, error) {
	server, err := c.server.get(ctx, c.detect)
	if err != nil {
		return "", err
	}
	address := "ws" + strings.TrimPrefix(c.URL(), "http") + server.prefix() + path
	if !server.has(tokens) {
		return address, nil
	}
	token, err := c.token.get(ctx, c.login)
	if err == nil && isAPIKey(token) {
		if c.config.User == "" {
			return "", nil
		}
		c.token.forget(token)
		token, err = c.token.get(ctx, c.login)
	}
	if err != nil {
		return "", err
	}
	return address + "?" + url.Values{"token": {token}}.Encode(), nil
}
