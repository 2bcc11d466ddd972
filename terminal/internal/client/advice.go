//go:build unix

package client

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

var mismatch = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`no matching (key exchange method|host key type|cipher|MAC) found\. Their offer: ([\w@.,-]+)`)
})

// exitError explains an exit code, with the way out of the failures that old
// and rebuilt devices cause. Nothing is ever weakened unasked.
func exitError(name string, code int, lastOutput string) error {
	if code == 0 {
		return nil
	}
	err := fmt.Errorf("%s exited with code %d", name, code)
	if match := mismatch().FindStringSubmatch(lastOutput); match != nil {
		keyword := map[string]string{
			"key exchange method": "KexAlgorithms", "host key type": "HostKeyAlgorithms", "cipher": "Ciphers", "MAC": "MACs",
		}[match[1]]
		offer, _, _ := strings.Cut(match[2], ",")
		return fmt.Errorf("%w: the device has no %s that ssh allows by default; to accept a weaker one for this host, add -o %s=+%s", err, match[1], keyword, offer)
	}
	switch {
	case strings.Contains(lastOutput, "REMOTE HOST IDENTIFICATION HAS CHANGED"):
		return fmt.Errorf("%w: the host key has changed; if the device was rebuilt, remove the old key with ssh-keygen -R, or add -o HostKeyAlias=NEW-NAME to be asked about the new one", err)
	case strings.Contains(lastOutput, "Invalid key length"):
		return fmt.Errorf("%w: the device's RSA key is too short; to accept it for this host, add -o RequiredRSASize=1024", err)
	}
	return err
}
