package listing

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/templates/values"
)

var secretName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)passw|passphrase|(\b|_)(pass|pwd)(\b|_)|secret|token|auth_secondary`)
})

// NamesSecret reports whether text holds a name such as password or enable_secret.
func NamesSecret(text string) bool { return secretName().MatchString(text) }

// ReadYAML reads text, with errors that name the file and do not quote a line that may hold a secret.
func ReadYAML(dialect values.Dialect, path, text string) (values.Node, error) {
	root, err := dialect.Read(text)
	if err == nil {
		return root, nil
	}
	// These two messages quote the value, which YAML took for a tag or an alias.
	if at, ok := errors.AsType[*values.LineError](err); ok && (strings.Contains(at.Message, "YAML tag") || strings.Contains(at.Message, "anchor")) {
		if lines := strings.Split(text, "\n"); at.Line > 0 && at.Line <= len(lines) && NamesSecret(lines[at.Line-1]) {
			at.Message = "not valid YAML: put a value that starts with ! or * in quotes; only an Ansible inventory can hold !vault"
		}
	}
	return root, fmt.Errorf("%s: %w", path, err)
}
