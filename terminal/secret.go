package terminal

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gns3kit/gns3kit/terminal/internal/client"
)

// MaxSecretBytes is the longest secret.
const MaxSecretBytes = 4096

// SecretSource says where a secret comes from. Exactly one field is set.
// Whoever names the source may be untrusted and can have the secret sent to any
// host, so only variables and files that look meant for the purpose are read.
type SecretSource struct {
	// Value is the secret itself.
	Value string
	// Env names a variable with PASS or ENABLE in its name, and never a GNS3_ one.
	Env string
	// File is a regular file of one line that only its owner can read.
	File string
}

// IsZero reports whether no source is given.
func (s SecretSource) IsZero() bool { return s == SecretSource{} }

// Kind returns "value", "env" or "file".
func (s SecretSource) Kind() string {
	switch {
	case s.Env != "":
		return "env"
	case s.File != "":
		return "file"
	}
	return "value"
}

// String keeps the value out of anything that prints a source.
func (s SecretSource) String() string { return "secret from " + s.Kind() }

// Resolve returns the secret. Variables that match one of envGlobs are allowed
// besides those with PASS or ENABLE in their name.
func (s SecretSource) Resolve(envGlobs ...string) (secret string, err error) {
	given := slices.DeleteFunc([]string{s.Value, s.Env, s.File}, func(field string) bool { return field == "" })
	switch {
	case len(given) != 1:
		return "", CredentialError.Errorf("give exactly one of value, env and file, and not an empty one")
	case s.Env != "":
		secret, err = secretFromEnv(s.Env, envGlobs)
	case s.File != "":
		secret, err = secretFromFile(s.File)
	default:
		secret = s.Value
	}
	secret = strings.TrimRight(secret, "\r\n")
	switch {
	case err != nil:
		return "", err
	case strings.TrimSpace(secret) == "":
		return "", CredentialError.Errorf("the %s is blank", s)
	case len(secret) > MaxSecretBytes:
		return "", CredentialError.Errorf("the %s is longer than %d bytes", s, MaxSecretBytes)
	case strings.ContainsRune(secret, utf8.RuneError):
		return "", CredentialError.Errorf("the %s is not UTF-8 text", s)
	case strings.ContainsFunc(secret, unicode.IsControl):
		return "", CredentialError.Errorf("the %s must be one line without control characters", s)
	}
	return secret, nil
}

func secretFromEnv(name string, globs []string) (string, error) {
	if client.IsServerVariable(name) {
		return "", CredentialError.Errorf("%s is never sent to a device: GNS3_* variables hold the server's credentials", name)
	}
	upper := strings.ToUpper(name)
	allowed := strings.Contains(upper, "PASS") || strings.Contains(upper, "ENABLE") ||
		slices.ContainsFunc(globs, func(glob string) bool {
			matched, _ := path.Match(glob, name)
			return matched
		})
	if !allowed {
		return "", CredentialError.Errorf("variable %q is not allowed as a secret: use a name with PASS or ENABLE in it, or start gns3kit with --secret-env and a pattern that matches it", name)
	}
	secret, set := os.LookupEnv(name)
	if !set {
		return "", CredentialError.Errorf("variable %q is not set in the environment of gns3kit", name)
	}
	return secret, nil
}

func secretFromFile(name string) (string, error) {
	if runtime.GOOS == "windows" {
		return "", CredentialError.Errorf("secret files do not work on Windows, where gns3kit cannot tell who may read them; use env")
	}
	name = expandHome(name)
	// Opening a pipe would block, so the kind of file is checked first.
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return "", CredentialError.Errorf("cannot read the secret file: %w", err)
	case !info.Mode().IsRegular() || info.Size() == 0: // the kernel's files, such as a process's environment, have no size
		return "", CredentialError.Errorf("secret file %s is empty or not a regular file", name)
	case info.Mode().Perm()&0o077 != 0:
		return "", CredentialError.Errorf("secret file %s is open to other users; run chmod 600 on it", name)
	case info.Size() > MaxSecretBytes:
		return "", CredentialError.Errorf("secret file %s is longer than %d bytes", name, MaxSecretBytes)
	}
	file, err := os.Open(name)
	if err != nil {
		return "", CredentialError.Errorf("cannot read the secret file: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, MaxSecretBytes), textunicode.BOMOverride(textunicode.UTF8.NewDecoder())))
	if err != nil {
		return "", CredentialError.Errorf("cannot read the secret file: %w", err)
	}
	return string(text), nil
}

func expandHome(name string) string {
	rest, found := strings.CutPrefix(name, "~/")
	home, err := os.UserHomeDir()
	if !found || err != nil {
		return name
	}
	return filepath.Join(home, rest)
}
