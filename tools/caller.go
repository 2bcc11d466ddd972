package tools

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/terminal/audit"
	"github.com/gns3kit/gns3kit/tools/internal/sessions"
)

// A Caller holds what one user keeps between calls, and no other user can reach.
type Caller struct {
	options  Options
	jobs     jobList
	sessions *sessions.Registry
	pool     *devicecfg.Pool
}

// NewCaller starts the state of the user who runs this process. Close frees it.
func (s *Service) NewCaller() *Caller { return s.NewCallerNamed("") }

// NewCallerNamed is NewCaller for one of several users, whom the audit log then names.
func (s *Service) NewCallerNamed(user string) *Caller {
	log, pool := audit.Default(), devicecfg.NewPool()
	log.User, pool.Audit = user, log
	return &Caller{options: s.options, sessions: sessions.NewRegistry(log), pool: pool}
}

// Close cancels the caller's jobs and ends its connections.
func (c *Caller) Close() {
	c.jobs.close()
	c.sessions.Close()
	c.pool.Close()
}

// requireHost refuses what would act as the serving machine (ssh, telnet, serial, its variables and files), unless
// that is allowed. The argument names the thing in the refusal.
func (c *Caller) requireHost(what string) error {
	if !c.options.AllowHostTerminals {
		return fmt.Errorf("%s would act as the machine that serves gns3kit; whoever starts it can allow that with --allow-host-terminals", what)
	}
	return nil
}

// Access is whom a call acts for. One caller can have several, each with its own GNS3 credentials.
type Access struct {
	Caller *Caller
	GNS3   *gns3client.Client
	// Publish serves one object at a short-lived http or https address; see package tickets.
	Publish func(name string, object http.Handler) (string, error)

	roots func(context.Context) []string
}

// call is what a tool's function works with.
type call struct {
	*Caller
	gns3 *gns3client.Client
	// publish is Access.Publish.
	publish func(name string, object http.Handler) (string, error)
	// roots, if set, asks an MCP client for the folders that it works in.
	roots func(context.Context) []string
	// progress reports that done of total steps are finished. It is safe for concurrent use and cheap to call often.
	progress func(done, total int, message string)
}

func newCall(access Access, progress func(done, total int, message string)) *call {
	c := &call{Caller: access.Caller, gns3: access.GNS3, publish: access.Publish, roots: access.roots, progress: progress}
	if c.publish == nil {
		c.publish = func(string, http.Handler) (string, error) {
			return "", errors.New("this tool returns an address, and nothing here serves one")
		}
	}
	if c.progress == nil {
		c.progress = func(int, int, string) {}
	}
	return c
}
