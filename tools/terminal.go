package tools

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/terminal"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
	"github.com/gns3kit/gns3kit/tools/internal/sessions"
)

func terminalTools() []*tool {
	return []*tool{
		// With reset it disconnects everyone, and ssh may be given a remote command.
		declareStructured("open_session", destroys,
			"Open an interactive terminal. No shell runs. ready means only that the local end is open: read next.",
			withErrorKind(openSession)).titled("Open a terminal"),
		declare("terminal_exec", destroys,
			"Run one command in a session: follows pagers, returns the output at the next prompt or question, and the reason it returned.",
			withErrorKind(terminalExec)).waitingItself().titled("Run a command"),
		declareStructured("terminal_write", destroys,
			"Type text or keys into a session without waiting.", withErrorKind(terminalWrite)).titled("Type text"),
		declareStructured("terminal_write_secret", destroys,
			"Send a password and Enter, redacted from all output and logs. Give one source; prefer env or file.",
			withErrorKind(terminalWriteSecret)).titled("Type a secret"),
		declareStructured("terminal_read", probes,
			"Return unread output at a prompt, question or pager, else on quiet or timeout.", withErrorKind(terminalRead)).titled("Read new output"),
		declareStructured("read_output", watches,
			"Page through buffered output by character offset; never waits.", withErrorKind(readOutput)).titled("Page through output"),
		declare("terminal_screen", watches,
			"The rendered screen, for menus and full-screen programs.", withErrorKind(terminalScreen)).titled("Show the screen"),
		declare("terminal_resize", destroys,
			"Change a session's window size.", withErrorKind(terminalResize)).titled("Resize a terminal").idempotent(),
		sessionStatusTool().titled("Session status"),
		declare("list_sessions", watches, "Your terminal sessions.", listSessions).titled("List sessions"),
		declareStructured("close_session", destroys,
			"End a session. A console stays logged in.", withErrorKind(closeSession)).titled("Close a session").idempotent(),
		declare("serial_ports", reads, "This machine's serial ports.", withErrorKind(serialPorts)).titled("List serial ports"),
	}
}

// withErrorKind starts a tool's errors with their kind, such as "session_error: ".
func withErrorKind[In, Out any](run func(context.Context, *call, In) (Out, error)) func(context.Context, *call, In) (Out, error) {
	return func(ctx context.Context, c *call, in In) (Out, error) {
		out, err := run(ctx, c, in)
		if err != nil {
			err = fmt.Errorf("%s: %w", terminal.KindOf(err), err)
		}
		return out, err
	}
}

type openSessionInput struct {
	Command  string `json:"command" help:"ssh [OPTIONS] HOST | telnet HOST [PORT] | serial DEVICE [BAUD] [8N1] | console PROJECT/NODE"`
	Encoding string `json:"encoding,omitempty" help:"If not utf-8, e.g. gbk"`
	Newline  string `json:"newline,omitempty" enum:"cr,lf" help:"What Enter sends; default cr"`
	Reset    bool   `json:"reset,omitempty" help:"Reset a mute console first; disconnects everyone"`
}

type openSessionOutput struct {
	SessionID string         `json:"session_id"`
	State     terminal.State `json:"state"`
	Warnings  []string       `json:"warnings,omitempty"`
	Error     string         `json:"error,omitempty"`
}

func openSession(ctx context.Context, c *call, in openSessionInput) (openSessionOutput, error) {
	dial, protocol, err := c.sessionDialer(ctx, in)
	if err != nil {
		return openSessionOutput{}, err
	}
	s, err := c.sessions.Open(ctx, strings.TrimSpace(in.Command), protocol, dial)
	if err != nil {
		return openSessionOutput{}, err
	}
	status := s.Status()
	return openSessionOutput{s.ID, status.State, status.Warnings, sessionFailure(status)}, nil
}

func (c *call) sessionDialer(ctx context.Context, in openSessionInput) (func() (*terminal.Session, error), terminal.Protocol, error) {
	command, err := terminal.ParseCommand(in.Command)
	if err != nil {
		return nil, "", err
	}
	options := terminal.Options{
		Encoding: in.Encoding, LineFeed: in.Newline == "lf", Reconnect: true,
		AllowLocalExec: c.options.AllowLocalExec, SSHClient: c.options.SSHClient,
	}
	if command.Protocol == terminal.Console {
		project, node, err := terminal.SplitConsole(strings.Join(command.Args, " "))
		return func() (*terminal.Session, error) {
			if in.Reset {
				if err := c.gns3.Nodes.ResetConsole(ctx, project, node); err != nil {
					return nil, terminal.TransportError.Errorf("cannot reset the console: %w", err)
				}
			}
			return gns3node.OpenConsole(ctx, c.gns3, project, node, options)
		}, command.Protocol, err
	}
	if in.Reset {
		return nil, "", terminal.CommandError.Errorf("reset is only for console PROJECT/NODE")
	}
	if err := c.requireHost(string(command.Protocol)); err != nil {
		return nil, "", terminal.CommandError.Errorf("%w", err)
	}
	return func() (*terminal.Session, error) { return terminal.Open(ctx, in.Command, options) }, command.Protocol, nil
}

func sessionFailure(status terminal.Status) string {
	if status.Err == nil {
		return ""
	}
	return status.Err.Error()
}

type sessionInput struct {
	SessionID string `json:"session_id"`
}

type sessionFacts struct {
	SessionID   string         `json:"session_id"`
	Command     string         `json:"command"`
	State       terminal.State `json:"state"`
	CreatedAt   string         `json:"created_at"`
	LastUsedAt  string         `json:"last_used_at"`
	IdleSeconds float64        `json:"idle_seconds"`
	Warnings    []string       `json:"warnings"`
}

type sessionStatusOutput struct {
	sessionFacts
	LastOutputAt *string `json:"last_output_at"`
	ExitCode     *int    `json:"exit_code"`
	Error        *string `json:"error"`
}

// sessionStatusTool keeps the fields that may be null out of its schema, which has one type per field.
func sessionStatusTool() *tool {
	t := declareStructured("session_status", watches, "A session's state, times, exit_code and error.", withErrorKind(sessionStatus))
	t.outputSchema = func() *arguments.Schema { return arguments.SchemaOf(reflect.TypeFor[sessionFacts]()) }
	return t
}

func sessionStatus(_ context.Context, c *call, in sessionInput) (sessionStatusOutput, error) {
	return inSession(c, in.SessionID, func(s *sessions.Session) (sessionStatusOutput, error) {
		status := s.Status()
		out := sessionStatusOutput{ExitCode: status.ExitCode, sessionFacts: sessionFacts{
			SessionID: s.ID, Command: s.Command(), State: status.State, Warnings: status.Warnings,
			CreatedAt: sessionTime(status.CreatedAt), LastUsedAt: sessionTime(s.LastUsedAt()), IdleSeconds: idleSeconds(status),
		}}
		if !status.LastOutputAt.IsZero() {
			out.LastOutputAt = new(sessionTime(status.LastOutputAt))
		}
		if status.Err != nil {
			out.Error = new(status.Err.Error())
		}
		return out, nil
	})
}

func sessionTime(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000Z") }

func idleSeconds(status terminal.Status) float64 {
	since := status.LastOutputAt
	if since.IsZero() {
		since = status.CreatedAt
	}
	return math.Round(time.Since(since).Seconds()*1000) / 1000
}

type listedSession struct {
	SessionID   string         `json:"session_id"`
	Command     string         `json:"command"`
	State       terminal.State `json:"state"`
	IdleSeconds float64        `json:"idle_seconds"`
}

func listSessions(_ context.Context, c *call, _ struct{}) ([]listedSession, error) {
	listed := []listedSession{}
	for _, s := range c.sessions.List() {
		status := s.Status()
		listed = append(listed, listedSession{s.ID, s.Command(), status.State, idleSeconds(status)})
	}
	return listed, nil
}

type closeSessionOutput struct {
	State    terminal.State `json:"state"`
	ExitCode int            `json:"exit_code,omitempty"`
	Error    string         `json:"error,omitempty"`
}

func closeSession(_ context.Context, c *call, in sessionInput) (closeSessionOutput, error) {
	return inSession(c, in.SessionID, func(s *sessions.Session) (closeSessionOutput, error) {
		err := c.sessions.CloseSession(s)
		status := s.Status()
		out := closeSessionOutput{State: status.State, Error: sessionFailure(status)}
		if status.ExitCode != nil {
			out.ExitCode = *status.ExitCode
		}
		return out, err
	})
}

func inSession[Out any](c *call, id string, do func(*sessions.Session) (Out, error)) (Out, error) {
	s, err := c.sessions.Find(id)
	if err != nil {
		var none Out
		return none, err
	}
	return do(s)
}

func serialPorts(_ context.Context, c *call, _ struct{}) ([]string, error) {
	if err := c.requireHost("serial_ports"); err != nil {
		return nil, err
	}
	return terminal.SerialPorts()
}
