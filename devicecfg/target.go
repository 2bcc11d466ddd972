// Package devicecfg configures and reads network devices over their command lines, many at a time.
//
// A Target names a device and a Pool works on targets: Push, Show, Wait, Ping, Backup, Diff and Restore.
// These return an error only for bad input, found before any device is touched. Everything else is a
// Result for each device, in input order, and one device's failure does not stop the others.
package devicecfg

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/terminal"
	"github.com/gns3kit/gns3kit/terminal/stream"
)

// Target is a device and the way to its command line.
type Target struct {
	Name string
	// Key identifies the console. Targets with the same key take turns.
	Key string
	// Platform is a name or alias from package platform. If it is empty, the device is asked.
	Platform string
	// Dial opens a session with the given options.
	Dial  func(context.Context, terminal.Options) (*terminal.Session, error)
	Login Login
	// Secrets are hidden in results, errors and the audit log, besides those of Login.
	Secrets *Secrets
	// Encoding is the device's character set; the default is UTF-8.
	Encoding string
	// SSH is set where Dial starts an SSH client, which must be left to connect before any key is sent.
	SSH bool
	// DelayedACK is set for a QEMU console, which holds back part of each answer until it hears from us.
	DelayedACK bool
	// Builtin is the state of a device that has no command line, such as GNS3's own switch.
	Builtin *network.Node
	// Err, if set, is why the device cannot be worked on, such as an unknown name. It becomes the device's result.
	Err error
}

// ConnectTarget returns the device behind an ssh, telnet or serial command, as terminal.Open takes it.
func ConnectTarget(name, connect, platform string, allowLocalExec bool) Target {
	command, err := terminal.ParseCommand(connect)
	return Target{
		Name: name, Platform: platform, Err: err, SSH: command.Protocol == terminal.SSH,
		Key: string(command.Protocol) + " " + strings.Join(command.Args, " "),
		Dial: func(ctx context.Context, options terminal.Options) (*terminal.Session, error) {
			options.AllowLocalExec = allowLocalExec
			return terminal.Open(ctx, connect, options)
		},
	}
}

// Login holds what a device may ask for on the way to a privileged prompt.
type Login struct {
	Username, Password string
	// Enable is the secret that raises the privilege level.
	Enable string
	// NewPassword is given only to a device that demands a change of password.
	NewPassword string
}

// String keeps the secrets out of anything that prints a Login or a Target.
func (l Login) String() string { return fmt.Sprintf("login of %q", l.Username) }

func (l Login) redactor() func(string) string {
	var secrets stream.Secrets
	for _, secret := range []string{l.Password, l.Enable, l.NewPassword} {
		secrets.Add(secret)
	}
	return secrets.Redact
}

// redactor returns a function that hides the target's secrets in a text.
func (t Target) redactor() func(string) string {
	own := t.Login.redactor()
	return func(text string) string { return t.Secrets.Redact(own(text)) }
}

// Secrets are texts to hide. One set serves all the devices of an inventory. A nil set is empty.
type Secrets struct{ replacer *strings.Replacer }

// NewSecrets returns a set that hides each line of the texts, also where a message has put it in quotes.
func NewSecrets(texts []string) *Secrets {
	var pieces []string
	for _, text := range texts {
		for line := range strings.FieldsFuncSeq(text, unicode.IsControl) {
			if line = strings.TrimSpace(line); line != "" {
				quoted := strconv.Quote(line)
				pieces = append(pieces, line, quoted[1:len(quoted)-1])
			}
		}
	}
	// The first that matches wins, so the longest go first. A text that is redacted already stays as it is.
	slices.SortFunc(pieces, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	pairs := []string{stream.Redacted, stream.Redacted}
	for _, piece := range slices.Compact(pieces) {
		pairs = append(pairs, piece, stream.Redacted)
	}
	return &Secrets{strings.NewReplacer(pairs...)}
}

// Redact replaces every secret in text.
func (s *Secrets) Redact(text string) string {
	if s == nil {
		return text
	}
	return s.replacer.Replace(text)
}

// The environment variables that LoginFromEnv reads.
const (
	UsernameVariable    = "GNS3KIT_DEVICE_USERNAME"
	PasswordVariable    = "GNS3KIT_DEVICE_PASSWORD"
	EnableVariable      = "GNS3KIT_DEVICE_ENABLE"
	NewPasswordVariable = "GNS3KIT_DEVICE_NEW_PASSWORD"
)

// LoginSources says where a Login comes from.
type LoginSources struct {
	Username                      string
	Password, Enable, NewPassword terminal.SecretSource
}

// OrEnv fills in what is missing from the GNS3KIT_DEVICE_ variables that are set.
func (s LoginSources) OrEnv() LoginSources {
	if s.Username == "" {
		s.Username = os.Getenv(UsernameVariable)
	}
	for variable, source := range map[string]*terminal.SecretSource{
		PasswordVariable: &s.Password, EnableVariable: &s.Enable, NewPasswordVariable: &s.NewPassword,
	} {
		if source.IsZero() && os.Getenv(variable) != "" {
			source.Env = variable
		}
	}
	return s
}

// Resolve reads the secrets, under the rules of terminal.SecretSource.
func (s LoginSources) Resolve(envGlobs ...string) (Login, error) {
	login := Login{Username: s.Username}
	for _, secret := range []struct {
		name   string
		source terminal.SecretSource
		value  *string
	}{{"password", s.Password, &login.Password}, {"enable secret", s.Enable, &login.Enable}, {"new password", s.NewPassword, &login.NewPassword}} {
		if secret.source.IsZero() {
			continue
		}
		var err error
		if *secret.value, err = secret.source.Resolve(envGlobs...); err != nil {
			return Login{}, fmt.Errorf("%s: %w", secret.name, err)
		}
	}
	return login, nil
}

// LoginFromEnv returns the login in the GNS3KIT_DEVICE_ variables, which may be empty.
func LoginFromEnv() (Login, error) { return LoginSources{}.OrEnv().Resolve() }
