package sessions_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/gns3kit/gns3kit/terminal"
	"github.com/gns3kit/gns3kit/terminal/audit"
	"github.com/gns3kit/gns3kit/tools/internal/sessions"
)

// open starts a session to a device that greets and then echoes.
func open(registry *sessions.Registry, name, greeting string) (*sessions.Session, error) {
	return registry.Open(context.Background(), "telnet "+name, terminal.Telnet, func() (*terminal.Session, error) {
		near, far := net.Pipe()
		go func() { _, _ = io.Copy(far, io.MultiReader(strings.NewReader(greeting), far)) }()
		return terminal.New(near, terminal.Options{})
	})
}

func TestSessionsAreLimitedAndFreed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		registry := sessions.NewRegistry(nil)
		defer registry.Close()
		for range sessions.MaxOpen {
			if _, err := open(registry, "r1", "r1#"); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := open(registry, "r1", "r1#"); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("past the limit: %v", err)
		}
		if _, err := registry.Find("r1"); err == nil {
			t.Error("an ambiguous name found a session")
		}
		for _, s := range registry.List()[:2*sessions.KeptEnded] {
			if err := registry.CloseSession(s); err != nil {
				t.Fatal(err)
			}
		}
		_, err := open(registry, "r2", "r2#")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := registry.Find("r2"); err != nil || len(registry.List()) != sessions.MaxOpen-sessions.KeptEnded+1 {
			t.Errorf("%d sessions are kept (%v)", len(registry.List()), err)
		}
	})
}

func TestWhatIsTypedAtAPasswordPromptIsASecret(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := audit.New(filepath.Join(t.TempDir(), "audit.jsonl"))
		registry := sessions.NewRegistry(log)
		defer registry.Close()
		s, err := open(registry, "r1", "Password: ")
		if err != nil {
			t.Fatal(err)
		}
		_, refusal := s.Exec(t.Context(), "hunter2", terminal.Wait{})
		err = s.Write(t.Context(), "hunter2", nil, true)
		synctest.Wait() // Until the device has left its password prompt, all that is typed is a secret.
		err = errors.Join(err, s.Write(t.Context(), "\nagain hunter2\n", nil, false))
		reply, readErr := s.Read(t.Context(), terminal.Wait{})
		logged, logErr := os.ReadFile(log.Path())
		if err := errors.Join(err, readErr, logErr); err != nil || refusal == nil {
			t.Fatal(err, refusal)
		}
		if all := reply.Text + string(logged); strings.Contains(all, "hunter2") || !strings.Contains(string(logged), "again <redacted>") {
			t.Errorf("output and log: %s", all)
		}
	})
}

func TestNothingIsSentOffTheRecord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := audit.New(filepath.Join(t.TempDir(), "audit.jsonl"))
		registry := sessions.NewRegistry(log)
		s, err := open(registry, "r1", "r1#")
		if err := errors.Join(err, os.Remove(log.Path()), os.Mkdir(log.Path(), 0o700)); err != nil {
			t.Fatal(err)
		}
		_, execErr := s.Exec(t.Context(), "reload", terminal.Wait{})
		_, openErr := open(registry, "r2", "r2#")
		for _, err := range []error{execErr, openErr, s.Write(t.Context(), "reload", nil, true), s.WriteSecret(t.Context(), terminal.SecretSource{Value: "x"}, nil)} {
			if terminal.KindOf(err) != terminal.AuditError {
				t.Errorf("got %v, want an audit error", err)
			}
		}
		if err := os.Remove(log.Path()); err != nil {
			t.Fatal(err)
		}
		if reply, err := s.Read(t.Context(), terminal.Wait{}); err != nil || reply.Text != "r1#" {
			t.Errorf("the device echoed %q (%v)", reply.Text, err)
		}
		registry.Close()
	})
}

func Example() {
	registry := sessions.NewRegistry(nil) // audit.Default() keeps a record
	defer registry.Close()
	if _, err := open(registry, "r1", "r1#"); err != nil {
		return
	}
	session, _ := registry.Find("r1")
	fmt.Println(session.Command(), session.Status().State)
	// Output: telnet r1 ready
}
