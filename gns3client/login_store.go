package gns3client

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

const (
	// keptLoginLifetime is well within a token's usual day, which GNS3 3.0 does not enforce.
	keptLoginLifetime = 8 * time.Hour
	// keyRounds slows guesses at the password from a stolen file, and costs a few milliseconds.
	keyRounds = 30_000
	saltBytes = 16
)

// keptLogin is a token that is kept on disk for later processes. The file is encrypted with the password, so that
// another password cannot use it.
type keptLogin struct {
	Token   string    `json:"token"`
	Expires time.Time `json:"expires"`
	// UserChanged is the account's updated_at. A new password changes it, and leaves old tokens valid.
	UserChanged string `json:"user_changed"`
}

// loginFile is the file of one user on one server.
type loginFile struct{ path, owner, password string }

func (c *Client) loginFile(user, password string) loginFile {
	owner := c.URL() + "\n" + user
	return loginFile{filepath.Join(c.config.LoginDir, fmt.Sprintf("%x", sha256.Sum256([]byte(owner)))), owner, password}
}

// resumeLogin returns the kept token if the server still takes it and the account is unchanged.
func (c *Client) resumeLogin(ctx context.Context, file loginFile) (token string, ok bool) {
	kept, err := file.read()
	if err != nil || time.Now().After(kept.Expires) {
		return "", false
	}
	me, err := c.userOf(ctx, kept.Token)
	return kept.Token, err == nil && me.UpdatedAt == kept.UserChanged
}

// keepLogin is only a saving: when it fails, the next process logs in.
func (c *Client) keepLogin(ctx context.Context, file loginFile, token string) {
	// The times have whole seconds, so a change within the second of the last one would not show.
	if me, err := c.userOf(ctx, token); err == nil && me.UpdatedAt != "" && me.UpdatedAt < me.LastLogin {
		_ = file.write(keptLogin{token, time.Now().Add(keptLoginLifetime), me.UpdatedAt})
	}
}

func (c *Client) userOf(ctx context.Context, token string) (user, error) {
	return decode[user](c.send(ctx, request{method: http.MethodGet, path: "/v3" + ownUserPath, timeout: loginTimeout}, "Bearer "+token))
}

func (f loginFile) cipher(salt []byte) (cipher.AEAD, error) {
	key, err := pbkdf2.Key(sha256.New, f.password, salt, keyRounds, sha256.Size)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (f loginFile) read() (kept keptLogin, err error) {
	content, err := os.ReadFile(f.path)
	if err != nil || len(content) < saltBytes {
		return kept, err // the zero login has expired
	}
	box, err := f.cipher(content[:saltBytes])
	if err != nil {
		return kept, err
	}
	plain, err := box.Open(nil, nil, content[saltBytes:], []byte(f.owner))
	if err != nil {
		return kept, err
	}
	return kept, json.Unmarshal(plain, &kept)
}

func (f loginFile) write(kept keptLogin) error {
	salt := []byte(rand.Text()[:saltBytes])
	box, err := f.cipher(salt)
	if err != nil {
		return err
	}
	plain, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	_ = os.Remove(f.path) // its mode would stay
	// A file that two processes garble does not decrypt, and is written again.
	return os.WriteFile(f.path, box.Seal(salt, nil, plain, []byte(f.owner)), 0o600)
}
