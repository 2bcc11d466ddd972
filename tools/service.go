package tools

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/terminal"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
	"github.com/gns3kit/gns3kit/tools/internal/paging"
	"github.com/gns3kit/gns3kit/tools/internal/tickets"
)

// ErrInvalidArguments marks a call that was refused for its arguments.
var ErrInvalidArguments = arguments.ErrInvalid

// AddressLifetime is how long an address that a tool returns is served.
const AddressLifetime = tickets.Lifetime

// Loopback serves the addresses that tools return, for a process that has no HTTP server.
type Loopback = tickets.Loopback

// Encode returns a value as JSON in the form of the tools' results.
func Encode(result any) (string, error) { return paging.Encode(result) }

// Options are chosen by whoever starts the service; no tool argument can change them.
type Options struct {
	Version string
	// Toolsets names the groups to offer; none means all.
	Toolsets []string
	// ReadOnly leaves out every tool that changes something or types on a console.
	ReadOnly bool
	// AllowHostTerminals lets callers act as the serving machine: ssh, telnet, serial, its variables and files.
	AllowHostTerminals bool
	// AllowLocalExec lets ssh arguments run local programs, write local files and open forwards.
	AllowLocalExec bool
	// SSHClient is what ssh commands run on.
	SSHClient terminal.SSHClient
	// SecretEnv has globs of further variables that may be sent as secrets.
	SecretEnv []string
}

// A Service runs a selection of the tools.
type Service struct {
	options Options
	tools   []*tool
}

// New returns a service. It contacts nothing.
func New(options Options) (*Service, error) {
	selected, err := selectTools(options)
	if err != nil {
		return nil, err
	}
	return &Service{options: options, tools: selected}, nil
}

// Names lists the offered tools.
func (s *Service) Names() []string {
	names := make([]string, len(s.tools))
	for i, t := range s.tools {
		names[i] = t.name
	}
	return names
}

// Call runs a tool to its end, and returns its whole result however large. Progress may be nil.
func (s *Service) Call(ctx context.Context, access Access, name string, input []byte, progress func(done, total int, message string)) Result {
	t, err := s.find(name)
	if err != nil {
		return errorResult(err)
	}
	return t.execute(ctx, newCall(access, progress), input)
}

func (s *Service) find(name string) (*tool, error) {
	index := slices.IndexFunc(s.tools, func(t *tool) bool { return t.name == name })
	if index < 0 {
		return nil, fmt.Errorf("%w: there is no tool %.60q%s", arguments.ErrInvalid, name, nearest.Hint(name, s.Names()))
	}
	return s.tools[index], nil
}

// execute runs the tool; a panic fails this call alone.
func (t *tool) execute(ctx context.Context, c *call, input []byte) (result Result) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("tool panicked", "tool", t.name, "panic", cause, "stack", string(debug.Stack()))
			result = errorResult(fmt.Errorf("internal fault in %s: %v; its work may be partly done, so check before calling again", t.name, cause))
		}
	}()
	ctx = gns3client.WithProgress(ctx, func(done, total int) { c.progress(done, total, "") })
	output, err := t.run(ctx, c, input)
	if err != nil {
		return errorResult(err)
	}
	return resultOf(output)
}
