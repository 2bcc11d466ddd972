package nativessh

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/kevinburke/ssh_config"
	"golang.org/x/crypto/ssh"

	"github.com/gns3kit/gns3kit/templates/textfile"
	"github.com/gns3kit/gns3kit/terminal/internal/client"
)

const (
	maxJumps       = 8
	maxConfigBytes = 1 << 20
)

var (
	flagKeywords = map[byte]string{'l': "user", 'p': "port", 'i': "identityfile", 'J': "proxyjump", 'c': "ciphers", 'm': "macs"}
	oldKeywords  = map[string]string{
		"pubkeyacceptedkeytypes": "pubkeyacceptedalgorithms", "challengeresponseauthentication": "kbdinteractiveauthentication",
	}
	keywords = strings.Fields(`user port hostname addressfamily connecttimeout serveraliveinterval proxyjump proxycommand
		identityfile identitiesonly identityagent batchmode preferredauthentications pubkeyauthentication passwordauthentication
		kbdinteractiveauthentication stricthostkeychecking userknownhostsfile globalknownhostsfile hostkeyalias
		kexalgorithms ciphers macs hostkeyalgorithms pubkeyacceptedalgorithms`)
	// The outcome of a session does not depend on these.
	ignoredFlags    = "qtvCaxkeS"
	ignoredKeywords = strings.Fields(`loglevel compression tcpkeepalive serveralivecountmax checkhostip hashknownhosts updatehostkeys
		controlmaster controlpersist controlpath gssapiauthentication numberofpasswordprompts connectionattempts escapechar requesttty`)
)

// hop is the way to one host: the options of the command line, then those of ssh's configuration file.
type hop struct {
	alias      string
	options    map[string][]string
	configFile string
	config     *ssh_config.Config
	command    string
}

func unsupported(what string) error {
	return fmt.Errorf("the built-in ssh client has no %s; leave it out, or use the OpenSSH client", what)
}

// route returns the jump hosts and then the destination.
func route(args []string, configFile string, depth int) ([]*hop, error) {
	h, err := parse(args, configFile)
	if err != nil {
		return nil, err
	}
	jump, err := h.jumpArgs()
	if err != nil || jump == nil {
		return []*hop{h}, err
	}
	if depth == maxJumps {
		return nil, fmt.Errorf("more than %d jump hosts; does a ProxyJump lead to itself?", maxJumps)
	}
	before, err := route(jump, h.configFile, depth+1)
	return append(before, h), err
}

func parse(args []string, configFile string) (*hop, error) {
	flags, destination, command, err := client.SplitSSH(args)
	if err != nil {
		return nil, err
	}
	h := &hop{options: map[string][]string{}, configFile: configFile, command: strings.Join(command, " ")}
	for _, flag := range flags {
		if err := h.addFlag(flag); err != nil {
			return nil, err
		}
	}
	destination, isURL := strings.CutPrefix(destination, "ssh://")
	if at := strings.LastIndex(destination, "@"); at >= 0 {
		h.add("user", destination[:at])
		destination = destination[at+1:]
	}
	if host, port, err := net.SplitHostPort(destination); isURL && err == nil {
		h.add("port", port)
		destination = host
	}
	h.alias = strings.Trim(destination, "[]")
	if err := h.readConfig(); err != nil {
		return nil, err
	}
	if port, err := strconv.ParseUint(h.port(), 10, 16); err != nil || port == 0 {
		return nil, fmt.Errorf("ssh port %q is not a number from 1 to 65535", h.port())
	}
	_, err = h.algorithms()
	return h, err
}

func (h *hop) add(keyword, value string) { h.options[keyword] = append(h.options[keyword], value) }

func (h *hop) addFlag(flag client.Flag) error {
	switch letter := flag.Letter; {
	case flagKeywords[letter] != "":
		h.add(flagKeywords[letter], flag.Value)
	case letter == 'F':
		h.configFile = flag.Value
	case letter == '4' || letter == '6':
		h.add("addressfamily", map[byte]string{'4': "inet", '6': "inet6"}[letter])
	case letter == 'o':
		name, value := client.SplitOption(flag.Value)
		keyword := cmp.Or(oldKeywords[strings.ToLower(name)], strings.ToLower(name))
		switchedOff := slices.Contains([]string{"forwardagent", "forwardx11"}, keyword) && value == "no"
		if !slices.Contains(keywords, keyword) && !slices.Contains(ignoredKeywords, keyword) && !switchedOff {
			return unsupported("option " + cmp.Or(name, strconv.Quote(flag.Value)))
		}
		h.add(keyword, value)
	case strings.IndexByte(ignoredFlags, letter) < 0:
		return unsupported(fmt.Sprintf("option -%c", letter))
	}
	return nil
}

func (h *hop) readConfig() error {
	if isNone(h.configFile) {
		return nil
	}
	path := expandHome(cmp.Or(h.configFile, "~/.ssh/config"))
	text, err := textfile.Read(path, maxConfigBytes)
	if errors.Is(err, os.ErrNotExist) && h.configFile == "" {
		return nil
	}
	if err == nil {
		h.config, err = ssh_config.DecodeBytes([]byte(text))
	}
	if err != nil {
		return fmt.Errorf("the built-in ssh client cannot read %s: %w; add -F none to go without it", path, err)
	}
	return nil
}

func isNone(value string) bool {
	return strings.EqualFold(value, "none") || value == "/dev/null" || strings.EqualFold(value, "NUL")
}

func (h *hop) all(keyword string) []string {
	values := h.options[keyword]
	for old, current := range oldKeywords {
		if current == keyword {
			values = slices.Concat(values, h.all(old))
		}
	}
	if h.config == nil {
		return values
	}
	configured, _ := h.config.GetAll(h.alias, keyword) // its errors are those of parsing
	return slices.Concat(values, configured)
}

// get returns the first value of an option, which is the one that counts.
func (h *hop) get(keyword string) string {
	if values := h.all(keyword); len(values) > 0 {
		return values[0]
	}
	return ""
}

func (h *hop) is(keyword string, words ...string) bool {
	return slices.Contains(words, strings.ToLower(h.get(keyword)))
}

func (h *hop) host() string {
	return strings.ReplaceAll(cmp.Or(h.get("hostname"), "%h"), "%h", h.alias)
}

func (h *hop) port() string { return cmp.Or(h.get("port"), "22") }

func (h *hop) user() string {
	if name := h.get("user"); name != "" {
		return name
	}
	local, err := user.Current()
	if err != nil {
		return ""
	}
	return local.Username[strings.LastIndex(local.Username, `\`)+1:]
}

func (h *hop) path(name string) string {
	return expandHome(strings.NewReplacer("%d", "~", "%h", h.host(), "%p", h.port(), "%r", h.user(), "%%", "%").Replace(strings.Trim(name, `"`)))
}

func expandHome(name string) string {
	rest, found := strings.CutPrefix(name, "~")
	home, err := os.UserHomeDir()
	if !found || err != nil || rest == "" || !os.IsPathSeparator(rest[0]) {
		return name
	}
	return filepath.Join(home, rest)
}

// jumpArgs returns the arguments that reach the last jump host, or nil. The one ProxyCommand
// that needs no program, "ssh -W %h:%p HOST", is a jump too.
func (h *hop) jumpArgs() ([]string, error) {
	jumps, command := h.get("proxyjump"), h.get("proxycommand")
	if h.options["proxycommand"] != nil && h.options["proxyjump"] == nil {
		jumps = ""
	}
	if jumps != "" && !isNone(jumps) {
		at := strings.LastIndex(jumps, ",")
		args := []string{"ssh://" + strings.TrimPrefix(jumps[at+1:], "ssh://")}
		if at > 0 {
			args = append(args, "-J", jumps[:at])
		}
		return args, nil
	}
	if jumps != "" || command == "" || isNone(command) {
		return nil, nil
	}
	words, _ := shellquote.Split(command) // one that cannot be split is not that command
	at := slices.Index(words, "-W")
	if at < 1 || at == len(words)-1 || words[0] != "ssh" || words[at+1] != "%h:%p" && words[at+1] != "[%h]:%p" {
		return nil, unsupported(`ProxyCommand but "ssh -W %h:%p HOST"`)
	}
	return slices.Delete(words, at, at+2)[1:], nil
}

// algorithms returns the modern algorithms, changed as the options ask: +name adds, -name removes, ^name puts first,
// and a bare list replaces. As with OpenSSH, an old one is used only when it is named.
func (h *hop) algorithms() (ssh.Algorithms, error) {
	chosen, old := ssh.SupportedAlgorithms(), ssh.InsecureAlgorithms()
	for keyword, lists := range map[string]struct {
		chosen *[]string
		old    []string
	}{
		"kexalgorithms": {&chosen.KeyExchanges, old.KeyExchanges}, "ciphers": {&chosen.Ciphers, old.Ciphers}, "macs": {&chosen.MACs, old.MACs},
		"hostkeyalgorithms": {&chosen.HostKeys, old.HostKeys}, "pubkeyacceptedalgorithms": {&chosen.PublicKeyAuths, old.PublicKeyAuths},
	} {
		value, usual := h.get(keyword), *lists.chosen
		if value == "" {
			continue
		}
		var named []string
		for pattern := range strings.SplitSeq(strings.TrimLeft(value, "+-^"), ",") {
			for _, name := range slices.Concat(usual, lists.old) {
				if matches, _ := filepath.Match(pattern, name); matches {
					named = append(named, name)
				}
			}
		}
		switch value[0] {
		case '+':
			named = slices.Concat(usual, named)
		case '^':
			named = slices.Concat(named, usual)
		case '-':
			named = slices.DeleteFunc(usual, func(name string) bool { return slices.Contains(named, name) })
		}
		if *lists.chosen = named; len(named) == 0 {
			return chosen, unsupported(fmt.Sprintf("algorithm that %s=%s allows", keyword, value))
		}
	}
	return chosen, nil
}
