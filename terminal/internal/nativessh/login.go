package nativessh

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/gns3kit/gns3kit/templates/textfile"
)

const (
	passwordTries = 3
	maxKeyBytes   = 64 << 10
	windowsAgent  = `\\.\pipe\openssh-ssh-agent`
)

// login proves to one host who the user is.
type login struct {
	*hostKeys
	signatures []string
	agent      io.Closer
}

func (l *login) methods() []ssh.AuthMethod {
	var methods []ssh.AuthMethod
	for name := range strings.SplitSeq(cmp.Or(l.get("preferredauthentications"), "publickey,keyboard-interactive,password"), ",") {
		switch {
		case name == "publickey" && !l.is("pubkeyauthentication", "no"):
			methods = append(methods, ssh.PublicKeysCallback(l.signers))
		case l.is("batchmode", "yes"):
		case name == "keyboard-interactive" && !l.is("kbdinteractiveauthentication", "no"):
			methods = append(methods, ssh.RetryableAuthMethod(ssh.KeyboardInteractive(l.answer), passwordTries))
		case name == "password" && !l.is("passwordauthentication", "no"):
			methods = append(methods, ssh.RetryableAuthMethod(ssh.PasswordCallback(func() (string, error) {
				return l.ask(fmt.Sprintf("%s@%s's password: ", l.user(), l.host()), false)
			}), passwordTries))
		}
	}
	return methods
}

func (l *login) ask(question string, echo bool) (string, error) {
	if l.changed {
		return "", errors.New("the host key has changed, so no password is sent; remove the old key from known_hosts")
	}
	return l.dialogue.ask(question, echo)
}

func (l *login) answer(name, instruction string, questions []string, echoes []bool) ([]string, error) {
	if heading := strings.TrimSpace(name + "\n" + instruction); heading != "" {
		l.dialogue.say("%s\n", heading)
	}
	answers := make([]string, len(questions))
	for i, question := range questions {
		var err error
		if answers[i], err = l.ask(question, echoes[i]); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// signers returns the keys of the files, through the agent where it holds them, and then the agent's other keys.
func (l *login) signers() ([]ssh.Signer, error) {
	held, names := l.agentKeys(), l.all("identityfile")
	isDefault := len(names) == 0
	if isDefault {
		names = []string{"~/.ssh/id_rsa", "~/.ssh/id_ecdsa", "~/.ssh/id_ed25519"}
	}
	var signers []ssh.Signer
	for _, name := range slices.DeleteFunc(slices.Clone(names), isNone) {
		signer, err := l.readKey(l.path(name))
		if err != nil {
			if !isDefault || !errors.Is(err, os.ErrNotExist) {
				l.dialogue.say("Warning: the key %s cannot be used: %v\n", name, err)
			}
			continue
		}
		if at := slices.IndexFunc(held, func(other ssh.Signer) bool {
			return bytes.Equal(other.PublicKey().Marshal(), signer.PublicKey().Marshal())
		}); at >= 0 {
			signer = held[at]
			held = slices.Delete(held, at, at+1)
		}
		signers = append(signers, signer)
	}
	if !l.is("identitiesonly", "yes") {
		signers = append(signers, held...)
	}
	return l.restrict(signers), nil
}

// restrict keeps an RSA key from signing with SHA-1 unless that was asked for.
func (l *login) restrict(signers []ssh.Signer) (allowed []ssh.Signer) {
	forRSA := slices.DeleteFunc(slices.Clone(l.signatures), func(name string) bool { return !strings.Contains(name, "rsa") })
	for _, signer := range signers {
		flexible, ok := signer.(ssh.AlgorithmSigner)
		if !ok || !strings.HasPrefix(signer.PublicKey().Type(), ssh.KeyAlgoRSA) {
			allowed = append(allowed, signer)
		} else if restricted, err := ssh.NewSignerWithAlgorithms(flexible, forRSA); err == nil {
			allowed = append(allowed, restricted)
		}
	}
	return allowed
}

// agentKeys returns none if there is no agent to be reached, as ssh does.
func (l *login) agentKeys() []ssh.Signer {
	socket := l.get("identityagent")
	if socket == "" || strings.TrimPrefix(socket, "$") == "SSH_AUTH_SOCK" {
		socket = os.Getenv("SSH_AUTH_SOCK")
	}
	if socket == "" && runtime.GOOS == "windows" {
		socket = windowsAgent
	}
	var conn io.ReadWriteCloser
	var err error
	switch {
	case socket == "" || isNone(socket):
		return nil
	case strings.HasPrefix(socket, `\\.\pipe\`):
		conn, err = os.OpenFile(socket, os.O_RDWR, 0)
	default:
		conn, err = net.Dial("unix", l.path(socket))
	}
	if err != nil {
		return nil
	}
	l.agent = conn
	// Without Close, the library asks and reads in turn, which is all that a Windows pipe allows.
	signers, _ := agent.NewClient(struct{ io.ReadWriter }{conn}).Signers()
	return signers
}

func (l *login) readKey(path string) (ssh.Signer, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	text, err := textfile.Read(path, maxKeyBytes)
	if err != nil {
		return nil, err
	}
	signer, err := ssh.ParsePrivateKey([]byte(text))
	missing, isLocked := errors.AsType[*ssh.PassphraseMissingError](err)
	if !isLocked {
		return signer, err
	}
	locked := lockedKey{public: missing.PublicKey, unlock: func() (ssh.Signer, error) {
		if l.is("batchmode", "yes") {
			return nil, missing
		}
		passphrase, err := l.dialogue.ask(fmt.Sprintf("Enter passphrase for key '%s': ", path), false)
		if err != nil {
			return nil, err
		}
		return ssh.ParsePrivateKeyWithPassphrase([]byte(text), []byte(passphrase))
	}}
	if locked.public == nil { // the old PEM format hides its public key too
		public, _ := os.ReadFile(path + ".pub")
		if locked.public, _, _, _, err = ssh.ParseAuthorizedKey(public); err != nil {
			return locked.unlock()
		}
	}
	return locked, nil
}

// lockedKey asks for its passphrase only once the host has said that it would take the key.
type lockedKey struct {
	public ssh.PublicKey
	unlock func() (ssh.Signer, error)
}

func (k lockedKey) PublicKey() ssh.PublicKey { return k.public }

func (k lockedKey) Sign(random io.Reader, data []byte) (*ssh.Signature, error) {
	return k.SignWithAlgorithm(random, data, "")
}

func (k lockedKey) SignWithAlgorithm(random io.Reader, data []byte, algorithm string) (*ssh.Signature, error) {
	signer, err := k.unlock()
	if err != nil {
		return nil, err
	}
	if flexible, ok := signer.(ssh.AlgorithmSigner); ok {
		return flexible.SignWithAlgorithm(random, data, algorithm)
	}
	return signer.Sign(random, data)
}
