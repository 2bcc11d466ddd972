package ansible

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/textfile"
	"github.com/gns3kit/gns3kit/templates/values"
)

const (
	vaultMark       = "$ANSIBLE_VAULT;"
	vaultIterations = 10_000
)

var (
	errNoPassword    = errors.New("it is encrypted with Ansible Vault; give the password with --vault-password-file (in a tool, vault_password_file)")
	errWrongPassword = errors.New("it is encrypted with Ansible Vault, and the vault password does not open it")
	errDamagedVault  = errors.New("its Ansible Vault text is damaged, or not of format 1.1 or 1.2")
)

// IsVault reports whether text is a file that Ansible Vault has encrypted.
func IsVault(text string) bool { return strings.HasPrefix(text, vaultMark) }

// unlocked calls read with a file's text, decrypted if need be.
func (r *reader) unlocked(path, text string, read func(text string, secret bool) error) error {
	if !IsVault(text) {
		return read(text, false)
	}
	text, err := r.decrypt(text)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	err = read(textfile.UnixLines(text), true)
	if at, ok := errors.AsType[*values.LineError](err); ok { // its message may quote the text
		return fmt.Errorf("%s: line %d of the decrypted text is not a mapping in valid YAML; see ansible-vault view", path, at.Line)
	}
	return err
}

// inlineVault returns the value of a !vault text. As in Ansible, one that cannot be opened fails only where it is used.
func (r *reader) inlineVault(text string) any {
	plain, known := r.decrypted[text]
	if known {
		return plain
	}
	plain, err := r.decrypt(strings.TrimSpace(text))
	if err != nil {
		return fmt.Sprintf("{{ undef(%q) }}", err)
	}
	r.keepSecret(plain)
	r.decrypted[text] = templates.Escape(plain)
	return r.decrypted[text]
}

func (r *reader) keepSecret(value any) {
	switch value := value.(type) {
	case values.Map:
		for _, item := range value.All() {
			r.keepSecret(item)
		}
	case []any:
		for _, item := range value {
			r.keepSecret(item)
		}
	case string, int64, float64:
		r.Secrets = append(r.Secrets, fmt.Sprint(value))
	}
}

// decrypt opens a header line followed by the hex of three hex lines: salt, HMAC and AES-CTR text.
func (r *reader) decrypt(text string) (string, error) {
	words := strings.Fields(text)
	if !IsVault(text) || !strings.Contains(words[0], ";AES256") {
		return "", errDamagedVault
	}
	body, err := hex.DecodeString(strings.Join(words[1:], ""))
	parts := bytes.Split(body, []byte("\n"))
	for i := 0; i < len(parts) && err == nil; i++ {
		parts[i], err = hex.AppendDecode(nil, parts[i])
	}
	if err != nil || len(parts) != 3 {
		return "", errDamagedVault
	}
	salt, sum, sealed := parts[0], parts[1], parts[2]
	for _, password := range r.passwords {
		keys, err := pbkdf2.Key(sha256.New, password, salt, vaultIterations, 32+32+aes.BlockSize)
		if err != nil {
			return "", err
		}
		signer := hmac.New(sha256.New, keys[32:64])
		if signer.Write(sealed); hmac.Equal(signer.Sum(nil), sum) {
			return unseal(keys[:32], keys[64:], sealed)
		}
	}
	if len(r.passwords) == 0 {
		return "", errNoPassword
	}
	return "", errWrongPassword
}

func unseal(key, counter, sealed []byte) (string, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return "", err
	}
	cipher.NewCTR(block, counter).XORKeyStream(sealed, sealed)
	if len(sealed) == 0 || int(sealed[len(sealed)-1]) > len(sealed) {
		return "", errDamagedVault
	}
	return string(sealed[:len(sealed)-int(sealed[len(sealed)-1])]), nil
}
