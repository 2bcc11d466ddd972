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

// destination is what a target's Key, if it is an ssh or telnet command, says about the way to it.
type destination struct {
	protocol, user, host, port, jump string
}

func (t Target) destination() (d destination) {
	protocol, rest, _ := strings.Cut(t.Key, " ")
	if protocol != "ssh" && protocol != "telnet" {
		return d
	}
	options := map[byte]string{}
	for words := strings.Fields(rest); len(words) > 0; words = words[1:] {
		switch word := words[0]; {
		case word[0] != '-':
			d.host = cmp.Or(d.host, strings.TrimPrefix(word, "ssh://"))
		case len(word) > 1 && strings.Contains(sshValueOptions, word[1:2]):
			value := word[2:]
			if value == "" && len(words) > 1 {
				words, value = words[1:], words[1]
			}
			if options[word[1]] = value; strings.HasPrefix(strings.ToLower(value), "proxy") {
				options['J'] = value
			}
		}
	}
	d.protocol, d.user, d.port, d.jump = protocol, cmp.Or(options['l'], t.Login.Username), options['p'], options['J']
	if at := strings.LastIndex(d.host, "@"); at >= 0 {
		d.user, d.host = d.host[:at], d.host[at+1:]
	}
	if host, port, err := net.SplitHostPort(d.host); err == nil {
		d.host, d.port = host, port
	}
	return d
}

// sshServer names the first SSH server on the way to the target.
func (t Target) sshServer() (string, bool) {
	d := t.destination()
	return cmp.Or(d.jump, d.host+" "+d.port), d.protocol == "ssh"
}

// path returns how the target is reached over the network. A GNS3 console or a serial port is not.
func (t Target) path(ctx context.Context) (configtree.Path, bool) {
	d := t.destination()
	path := configtree.Path{Protocol: d.protocol, User: d.user}
	if d.protocol == "" {
		return path, false
	}
	// Connecting a UDP socket sends nothing, and shows the address that this machine would use.
	socket, err := (&net.Dialer{Timeout: lookupTimeout}).DialContext(ctx, "udp", net.JoinHostPort(d.host, "22"))
	if err != nil {
		return path, true
	}
	defer socket.Close()
	if path.To = socket.RemoteAddr().(*net.UDPAddr).AddrPort().Addr().Unmap(); d.jump == "" {
		path.From = socket.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Unmap()
	}
	return path, true
}
