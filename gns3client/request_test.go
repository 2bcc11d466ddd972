package gns3client

import (
	"context"
	"crypto/sha256"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var anyToken = Config{Token: "t"}

func TestReadsAreRetriedAndWritesAreNot(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"dropped connection": hangUp,
		"bad gateway":        func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
	} {
		f := newFake(t, "3.0.6")
		f.mux.HandleFunc("POST /v3/projects", fault)
		f.mux.HandleFunc("GET /v3/projects", func(w http.ResponseWriter, r *http.Request) {
			if f.count("GET /v3/projects") <= readRetries {
				fault(w, r)
				return
			}
			answer(w, http.StatusOK, []Project{{Name: "lab"}})
		})
		c := f.client(t, anyToken)
		if projects, err := c.Projects.List(t.Context()); err != nil || len(projects) != 1 {
			t.Errorf("%s: read %v, %v", name, projects, err)
		}
		_, err := c.Projects.Create(t.Context(), "lab")
		if wantError(t, err, "may still have made the change"); !errors.Is(err, ErrUnreachable) || f.count("POST /v3/projects") != 1 {
			t.Errorf("%s: %d writes, error %v", name, f.count("POST /v3/projects"), err)
		}
	}
}

func TestSpoiltReplies(t *testing.T) {
	f := newFake(t, "3.0.6")
	f.mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"access_token": "s3cret`) })
	_, err := f.client(t, anyToken).Projects.Create(t.Context(), "lab")
	wantError(t, err, "may still have made the change")
	_, err = f.client(t, Config{}).Projects.List(t.Context())
	if wantError(t, err, "not what GNS3 sends"); err != nil && strings.Contains(err.Error(), "s3cret") {
		t.Errorf("the token shows: %v", err)
	}
}

func TestWrongAddressesSayWhatToDo(t *testing.T) {
	for advice, handler := range map[string]http.Handler{
		"is not a GNS3 server":   http.NotFoundHandler(),
		"controller's address":   http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }),
		"server's final address": http.RedirectHandler("/elsewhere", http.StatusFound),
		"start it":               nil,
	} {
		server := httptest.NewServer(handler)
		if handler == nil {
			server.Close()
		}
		_, err := mustNew(t, Config{URL: server.URL}).Projects.List(t.Context())
		wantError(t, err, advice)
		server.Close()
	}
}

func TestCancellationEndsAWait(t *testing.T) {
	f := newFake(t, "3.0.6")
	ctx, cancel := context.WithCancel(t.Context())
	f.mux.HandleFunc("GET /v3/projects", func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := f.client(t, anyToken).Projects.List(ctx); !errors.Is(err, context.Canceled) || errors.Is(err, ErrUnreachable) {
		t.Errorf("got %v", err)
	}
}

func TestTLSIsVerified(t *testing.T) {
	server := httptest.NewUnstartedServer(newFake(t, "3.0.6").mux)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	caFile := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct {
		config  Config
		refusal string
	}{
		{Config{}, "set GNS3_CA_FILE"},
		{Config{CAFile: caFile}, ""},
		{Config{CertSHA256: fmt.Sprintf("%X", sha256.Sum256(server.Certificate().Raw))}, ""},
		{Config{CertSHA256: strings.Repeat("00:", 31) + "00"}, "does not have the fingerprint"},
		{Config{Insecure: true}, ""},
	} {
		tc.config.URL = server.URL
		if _, err := mustNew(t, tc.config).Version(t.Context()); tc.refusal != "" {
			wantError(t, err, tc.refusal)
		} else if err != nil {
			t.Errorf("%+v: %v", tc.config, err)
		}
	}
}

func TestConfigURL(t *testing.T) {
	for given, want := range map[string]string{
		"":                            defaultURL,
		"lab.example:3080/\n":         "http://lab.example:3080",
		"https://u:p@lab.example/v3/": "https://lab.example",
		"http://lab.example/gns3/v2":  "http://lab.example/gns3",
	} {
		if got := mustNew(t, Config{URL: given}).URL(); got != want {
			t.Errorf("%q became %q, want %q", given, got, want)
		}
	}
	for _, bad := range []string{"ftp://lab.example", "http://", "http://u:s3cret%zz@lab.example", "http://u:12/s3cret@lab.example"} {
		_, err := New(Config{URL: bad})
		if wantError(t, err, "GNS3_URL"); err != nil && strings.Contains(err.Error(), "s3cret") {
			t.Errorf("the password shows: %v", err)
		}
	}
}

func TestFeaturesByVersion(t *testing.T) {
	for _, tc := range []struct {
		version string
		feature feature
		want    bool
	}{
		{"2.2.61", tokens, false},
		{"3.0.0rc1", tokens, true},
		{"3.0.6", tags, false},
		{"3.1.0a2", nodeFileRoutes, false},
		{"3.1.0a4", nodeFileRoutes, true},
		{"3.1.0a10", netemFilters, true},
		{"3.1.0.dev6+0a47558f", parallelCreation, true},
		{"3.1.0b1", netemFilters, true},
		{"3.1.0", netemFilters, true},
		{"4.0", netemFilters, true},
	} {
		parsed, ok := parseRelease(tc.version)
		if got := (ServerVersion{release: parsed}).has(tc.feature); !ok || got != tc.want {
			t.Errorf("%s has %s: %t", tc.version, tc.feature, got)
		}
	}
}

func TestFilePathsStayPaths(t *testing.T) {
	for _, bad := range []string{"", "..", "a/../b", "/etc/x", "a//b", "%2e%2e/x", "a?b", "a#b", `a\b`, "a\nb", strings.Repeat("a", maxPathBytes+1)} {
		if escaped, err := filePath(bad); err == nil {
			t.Errorf("%q became %q", bad, escaped)
		}
	}
	if got, err := filePath(`./a b/"é".cfg`); got != "/a%20b/%22%C3%A9%22.cfg" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
