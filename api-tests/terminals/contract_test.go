//go:build linux

package terminals_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/tools"
)

// TestNetworkTerminalCallsKeepWorking makes the seven calls as that server's clients do, nulls included.
func TestNetworkTerminalCallsKeepWorking(t *testing.T) {
	t.Parallel()
	port := newHost(t).telnetd()
	client := harness.MCP(t, nil)
	s := open(t, client, "telnet 127.0.0.1 "+port)
	if !regexp.MustCompile(`^[0-9a-f]{32}$`).MatchString(s.id) {
		t.Errorf("session_id %q", s.id)
	}
	for _, step := range []struct {
		tool   string
		args   args
		fields []string
	}{
		{"terminal_read", args{"timeout": nil}, []string{"output", "reason"}},
		{"terminal_write", args{"data": "true", "enter": true}, []string{"ok"}},
		{"terminal_write_secret", args{"value": "true", "env": nil, "file": nil}, []string{"ok"}},
		{"read_output", args{"offset": 0, "limit": 2}, []string{"next_offset", "offset", "output"}},
		{"session_status", nil, []string{
			"command", "created_at", "error", "exit_code", "idle_seconds", "last_output_at", "last_used_at", "session_id", "state", "warnings",
		}},
		{"close_session", nil, []string{"state"}},
		{"read_output", args{"offset": nil, "limit": nil}, []string{"output"}},
	} {
		result := client.Call(t, step.tool, s.with(step.args))
		fields := harness.Decode[map[string]any](t, result)
		if diff := cmp.Diff(step.fields, slices.Sorted(maps.Keys(fields))); diff != "" {
			t.Errorf("%s: %s", step.tool, diff)
		}
		if diff := cmp.Diff(any(fields), result.Raw.StructuredContent); diff != "" {
			t.Errorf("%s: structuredContent differs from the text: %s", step.tool, diff)
		}
	}
	if listed := harness.OK[[]reply](t, client, "list_sessions", nil); len(listed) != 1 || listed[0].SessionID != s.id || listed[0].State != "closed" {
		t.Errorf("list_sessions: %+v", listed)
	}
	for _, uri := range []string{"network-terminal://usage", "gns3kit://usage"} {
		usage, err := client.Session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		must(t, err)
		wantText(t, usage.Contents[0].Text, "terminal_exec")
	}
}

func TestErrorsNameTheirKind(t *testing.T) {
	t.Parallel()
	port := newHost(t).telnetd()
	client := harness.MCP(t, []string{"PATH=" + t.TempDir(), "TACACS_KEY=k", "CLOUD_TOKEN=k", "GNS3_PASSWORD=k"}, "--secret-env", "TACACS_*", "--ssh", "system")
	s := open(t, client, "telnet 127.0.0.1 "+port)
	s.call("terminal_write_secret", args{"env": "TACACS_KEY"})
	for _, c := range []struct {
		tool string
		args args
		want string
	}{
		{"open_session", args{"command": "bash"}, "command_error: unsupported"},
		{"open_session", args{"command": "console r1"}, "command_error: a console is named PROJECT/NODE"},
		{"open_session", args{"command": "ssh 127.0.0.1"}, "executable_not_found: "},
		{"open_session", args{"command": "console lab/r1"}, "transport_error: "},
		{"terminal_read", args{"session_id": "nope"}, "session_error: unknown session nope"},
		{"terminal_read", s.with(args{"timeout": 0}), "session_error: timeout"},
		{"terminal_read", s.with(args{"timeout": 301}), "session_error: timeout"},
		{"terminal_read", s.with(args{"until": "("}), "session_error: until"},
		{"read_output", s.with(args{"limit": 0}), "session_error: limit"},
		{"read_output", s.with(args{"offset": -1}), "session_error: offset"},
		{"terminal_write", s.with(nil), "session_error: give data or keys"},
		{"terminal_write_secret", s.with(nil), "credential_error: "},
		{"terminal_write_secret", s.with(args{"env": "CLOUD_TOKEN"}), "credential_error: "},
		{"terminal_write_secret", s.with(args{"env": "GNS3_PASSWORD"}), "credential_error: "},
	} {
		wantError(t, client.Call(t, c.tool, c.args), "Error executing tool "+c.tool+": "+c.want)
	}

	unwritable := harness.MCP(t, []string{"XDG_STATE_HOME=" + harness.Binary(t)})
	wantError(t, unwritable.Call(t, "open_session", args{"command": "telnet 127.0.0.1 " + port}), "audit_error", "nothing was done")
}

func TestCallersAreKeptFromTheHostAndEachOther(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	command := "telnet 127.0.0.1 " + newHost(t).telnetd()
	newCaller := func(service *tools.Service) func(string, args) string {
		caller := service.NewCaller()
		t.Cleanup(caller.Close)
		return func(tool string, arguments args) string {
			input, err := json.Marshal(arguments)
			must(t, err)
			return service.Call(t.Context(), tools.Access{Caller: caller}, tool, input, nil).JSON
		}
	}

	service, err := tools.New(tools.Options{})
	must(t, err)
	remote := newCaller(service)
	for _, result := range []string{
		remote("open_session", args{"command": command}),
		remote("open_session", args{"command": "ssh -V 127.0.0.1"}),
		remote("open_session", args{"command": "serial " + t.TempDir()}),
		remote("serial_ports", args{}),
		remote("terminal_write_secret", args{"session_id": "s", "env": "LAB_PASSWORD"}),
		remote("terminal_write_secret", args{"session_id": "s", "file": t.TempDir()}),
	} {
		wantText(t, result, "--allow-host-terminals")
	}

	service, err = tools.New(tools.Options{AllowHostTerminals: true})
	must(t, err)
	owner, other := newCaller(service), newCaller(service)
	var opened reply
	must(t, json.Unmarshal([]byte(owner("open_session", args{"command": command})), &opened))
	wantText(t, owner("session_status", args{"session_id": opened.SessionID}), `"state":"ready"`)
	wantText(t, other("session_status", args{"session_id": opened.SessionID}), "unknown session")
	if got := other("list_sessions", args{}); got != "[]" {
		t.Errorf("another caller sees %s", got)
	}
}
