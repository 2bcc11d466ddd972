package devicecfg

import (
	"cmp"
	"context"
	"net"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/internal/configtree"
)

const (
	// sshValueOptions are the letters of the ssh options that take a value.
	sshValueOptions = "BbcDEeFIiJLlmOoPpQRSWw"
	lookupTimeout   = 5 * time.Second
)

// path returns how the target is reached over the network, going by its Key. A console or a serial port is not.
func (t Target) path(ctx context.Context) (configtree.Path, bool) {
	protocol, rest, _ := strings.Cut(t.Key, " ")
	if protocol != "ssh" && protocol != "telnet" {
		return configtree.Path{}, false
	}
	path := configtree.Path{Protocol: protocol, User: t.Login.Username}
	host, jumps := "", strings.Contains(rest, "-J") || strings.Contains(strings.ToLower(rest), "proxy")
	for words := strings.Fields(rest); len(words) > 0 && host == ""; words = words[1:] {
		switch word := words[0]; {
		case word[0] != '-':
			host = strings.TrimPrefix(word, "ssh://")
		case len(word) == 2 && len(words) > 1 && strings.Contains(sshValueOptions, word[1:]):
			if words = words[1:]; word == "-l" {
				path.User = words[0]
			}
		}
	}
	if at := strings.LastIndex(host, "@"); at >= 0 {
		path.User, host = cmp.Or(host[:at], path.User), host[at+1:]
	}
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	// Connecting a UDP socket sends nothing, and shows the address that this machine would use.
	socket, err := (&net.Dialer{Timeout: lookupTimeout}).DialContext(ctx, "udp", net.JoinHostPort(host, "22"))
	if err != nil {
		return path, true
	}
	defer socket.Close()
	if path.To = socket.RemoteAddr().(*net.UDPAddr).AddrPort().Addr().Unmap(); !jumps {
		path.From = socket.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Unmap()
	}
	return path, true
}
