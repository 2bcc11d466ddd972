package nativessh

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// appending keeps the lines of a batch's devices apart.
var appending sync.Mutex

// hostKeys checks one host against the known_hosts files.
type hostKeys struct {
	*hop
	dialogue *dialogue
	lookUp   ssh.HostKeyCallback
	address  string
	// userFile gets the keys that are accepted.
	userFile string
	// accepted is the key of this connection, which is shown again at each new key exchange.
	accepted ssh.PublicKey
	// changed is set if a changed key was let through, after which no password is sent.
	changed bool
}

func newHostKeys(h *hop, dialogue *dialogue) (*hostKeys, error) {
	keys := &hostKeys{hop: h, dialogue: dialogue, address: net.JoinHostPort(strings.ToLower(h.host()), h.port())}
	if alias := h.get("hostkeyalias"); alias != "" {
		keys.address = net.JoinHostPort(alias, "22")
	}
	names := strings.Fields(cmp.Or(h.get("userknownhostsfile"), "~/.ssh/known_hosts"))
	if len(names) > 0 && !isNone(names[0]) {
		keys.userFile = h.path(names[0])
	}
	var files []string
	for _, name := range append(names, strings.Fields(cmp.Or(h.get("globalknownhostsfile"), "/etc/ssh/ssh_known_hosts"))...) {
		if _, err := os.Stat(h.path(name)); !isNone(name) && !errors.Is(err, os.ErrNotExist) {
			files = append(files, h.path(name))
		}
	}
	var err error
	keys.lookUp, err = knownhosts.New(files...)
	return keys, err
}

func (k *hostKeys) find(key ssh.PublicKey) error {
	return k.lookUp(k.address, &net.TCPAddr{}, key)
}

// prefer puts first the types of key that are on file, or else a host with several would seem to have changed.
func (k *hostKeys) prefer(algorithms []string) []string {
	probe, _ := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize)) // fails only for another size
	missing, _ := errors.AsType[*knownhosts.KeyError](k.find(probe))
	rank := func(algorithm string) int {
		if strings.HasPrefix(algorithm, "rsa-sha2-") && !strings.Contains(algorithm, "-cert-") {
			algorithm = ssh.KeyAlgoRSA
		}
		switch {
		case missing != nil && slices.ContainsFunc(missing.Want, func(known knownhosts.KnownKey) bool { return known.Key.Type() == algorithm }):
			return 0
		case strings.Contains(algorithm, "-cert-"):
			return 2
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(algorithms), func(a, b string) int { return rank(a) - rank(b) })
}

func (k *hostKeys) check(key ssh.PublicKey) error {
	if k.accepted != nil {
		return ssh.FixedHostKey(k.accepted)("", nil, key)
	}
	err := k.find(key)
	missing, isMissing := errors.AsType[*knownhosts.KeyError](err)
	lenient := k.is("stricthostkeychecking", "no", "off", "false")
	switch {
	case !isMissing:
	case len(missing.Want) > 0 && lenient:
		k.changed, err = true, nil
		k.dialogue.say("Warning: the host key of %s has changed, so no password will be sent to it.\n", k.host())
	case len(missing.Want) > 0:
		err = fmt.Errorf("the host key has changed; if the device was rebuilt, remove line %d of %s, or add -o HostKeyAlias=NEW-NAME to be asked about the new one",
			missing.Want[0].Line, missing.Want[0].Filename)
	case lenient || k.is("stricthostkeychecking", "accept-new") || k.confirmed(key):
		err = nil
		if problem := k.remember(key); problem != nil {
			k.dialogue.say("Warning: the host key could not be stored: %v\n", problem)
		}
	default:
		err = errors.New("ssh does not know this host's key; connect once by hand, or add -o StrictHostKeyChecking=accept-new")
	}
	if err == nil {
		k.accepted = key
	}
	return err
}

func (k *hostKeys) confirmed(key ssh.PublicKey) bool {
	if k.is("stricthostkeychecking", "yes", "true") || k.is("batchmode", "yes") {
		return false
	}
	k.dialogue.say("The host %s is not known. Its %s key has the fingerprint %s.\n", knownhosts.Normalize(k.address), key.Type(), ssh.FingerprintSHA256(key))
	answer, err := k.dialogue.ask("Do you want to continue connecting (yes/no)? ", true)
	return err == nil && (strings.EqualFold(answer, "yes") || answer == ssh.FingerprintSHA256(key))
}

func (k *hostKeys) remember(key ssh.PublicKey) error {
	if k.userFile == "" {
		return nil
	}
	appending.Lock()
	defer appending.Unlock()
	if err := os.MkdirAll(filepath.Dir(k.userFile), 0o700); err != nil {
		return err
	}
	line := knownhosts.Line([]string{k.address}, key) + "\n"
	if old, _ := os.ReadFile(k.userFile); strings.Contains("\n"+string(old), "\n"+line) {
		return nil
	} else if len(old) > 0 && old[len(old)-1] != '\n' {
		line = "\n" + line
	}
	file, err := os.OpenFile(k.userFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line)
	return errors.Join(err, file.Close())
}
