package gns3client

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAKeptLoginServesOnlyItsOwnPassword(t *testing.T) {
	const login, token = "POST /v3" + loginPath, "the-secret-token"
	var password, changed atomic.Value
	password.Store("right")
	changed.Store("2026-01-01T00:00:00")
	newServer := func() *fake {
		f := newFake(t, "3.0.6")
		f.mux.HandleFunc(login, func(w http.ResponseWriter, r *http.Request) {
			var given struct{ Password string }
			if _ = json.NewDecoder(r.Body).Decode(&given); given.Password != password.Load() {
				refuse(w, http.StatusUnauthorized, "no")
				return
			}
			answer(w, http.StatusOK, map[string]string{"access_token": token})
		})
		f.mux.HandleFunc("GET /v3"+ownUserPath, func(w http.ResponseWriter, _ *http.Request) {
			answer(w, http.StatusOK, user{UpdatedAt: changed.Load().(string), LastLogin: "2026-02-02T00:00:00"})
		})
		f.reply("GET /v3/projects", []Project{})
		return f
	}
	f, folder := newServer(), filepath.Join(t.TempDir(), "logins")
	run := func(f *fake, name, password string, works bool, logins int) {
		t.Helper()
		before := f.count(login)
		_, err := f.client(t, Config{User: name, Password: password, LoginDir: folder}).Projects.List(t.Context())
		if got := f.count(login) - before; got != logins || (err == nil) != works || !works && !errors.Is(err, ErrUnauthorized) {
			t.Errorf("%s with %q: %d logins, want %d; error %v", name, password, got, logins, err)
		}
	}
	run(f, "ann", "right", true, 1)
	run(f, "ann", "right", true, 0)
	run(f, "ann", "wrong", false, 1)
	run(f, "ann", "right", true, 0)

	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	content, _ := os.ReadFile(files[0])
	if info, _ := os.Stat(files[0]); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 || strings.Contains(string(content), token) {
		t.Errorf("the file has mode %v and holds %q", info.Mode(), content)
	}
	run(f, "bob", "right", true, 1)
	run(newServer(), "ann", "right", true, 1)
	if err := os.WriteFile(files[0], content[:20], 0o600); err != nil {
		t.Fatal(err)
	}
	run(f, "ann", "right", true, 1)

	// The server still takes the old token after a change of password. This one is in the second of the last login.
	password.Store("new")
	changed.Store("2026-02-02T00:00:00")
	run(f, "ann", "right", false, 1)
	run(f, "ann", "new", true, 1)
	run(f, "ann", "new", true, 1)
}
