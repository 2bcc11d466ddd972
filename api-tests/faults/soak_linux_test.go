//go:build race

package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools"
	"github.com/gns3kit/gns3kit/tools/serve"
)

const (
	soakClients = 20
	soakCalls   = 10_000
	// heapSlack is for what the fake devices remember of their input. A leak of 200 bytes a call exceeds it.
	heapSlack = 2 << 20
)

type usage struct{ goroutines, descriptors, heap int }

func measure(t *testing.T) usage {
	runtime.GC()
	runtime.GC() // the second empties the sync.Pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, err := os.ReadDir("/proc/self/fd")
	check(t, err)
	return usage{runtime.NumGoroutine(), len(descriptors), int(memory.HeapAlloc)}
}

// TestSoak serves in this process, so that the race detector and the runtime's counters see the server.
// It is not parallel, so nothing else runs meanwhile. The server is still up when it is measured.
func TestSoak(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	server := harness.Server(t, sandbox.Options{})
	_, gns3, project := behindProxy(t, server)
	service, err := tools.New(tools.Options{AllowHostTerminals: true})
	check(t, err)
	handler, err := serve.NewHandler(service, serve.HTTPOptions{GNS3: gns3client.Config{URL: gns3.URL}})
	check(t, err)
	defer handler.Close()
	listener := httptest.NewServer(handler)
	defer listener.Close()
	bearer := token(t, server)
	var pushed, typed []console
	for range soakClients {
		pushed, typed = append(pushed, newConsole(t, fakedevice.Options{})), append(typed, newConsole(t, fakedevice.Options{}))
	}
	round := func(name string, calls int) {
		t.Run(name, func(t *testing.T) {
			var group sync.WaitGroup
			for i := range soakClients {
				// Two clients share each console that is pushed to.
				user := soakUser{t: t, client: harness.HTTP(t, listener.URL, bearer), project: project, pushed: pushed[i/2], typed: typed[i]}
				group.Go(func() { user.work(rand.New(rand.NewPCG(1, uint64(i))), calls/soakClients) })
			}
			group.Wait()
		})
		// Idle connections are kept for reuse by design. Closing their far ends must release them.
		gns3.CloseClientConnections()
		http.DefaultClient.CloseIdleConnections()
	}

	round("warm-up", 600)
	before := settle(t, func(now, last usage) bool {
		return now.goroutines == last.goroutines && now.descriptors == last.descriptors
	})
	round("soak", soakCalls)
	after := settle(t, func(now, _ usage) bool {
		return now.goroutines <= before.goroutines && now.descriptors <= before.descriptors && now.heap <= before.heap+heapSlack
	})
	t.Logf("before %+v, after %+v", before, after)
}

// settle measures until the usage is as wanted: the runtime has no event for a goroutine that ends.
func settle(t *testing.T, wanted func(now, last usage) bool) usage {
	first := measure(t)
	for last, poll, deadline := first, time.NewTicker(250*time.Millisecond), time.Now().Add(patience/2); ; {
		<-poll.C
		now := measure(t)
		if wanted(now, last) {
			return now
		}
		if last = now; time.Now().After(deadline) {
			var stacks strings.Builder
			_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1)
			t.Errorf("usage stays at %+v\n%s", now, stacks.String())
			return now
		}
	}
}

type soakUser struct {
	t             *testing.T
	client        *harness.Client
	project       string
	pushed, typed console
	calls         int
}

// call returns the result's text, which must hold want.
func (u *soakUser) call(tool string, arguments args, want string) string {
	u.calls++
	ctx, cancel := context.WithTimeout(u.t.Context(), 2*patience)
	defer cancel()
	result, err := u.client.Session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil || !strings.Contains(describe(result), want) {
		u.t.Errorf("%s gave %.300s, %v; want %q", tool, describe(result), err, want)
	}
	return describe(result)
}

func (u *soakUser) work(random *rand.Rand, calls int) {
	for u.calls < calls && !u.t.Failed() {
		switch choice := random.IntN(100); {
		case choice < 4:
			u.call("node_list", args{"project_id": u.project}, `"nodes"`)
		case choice < 5:
			created := u.call("drawing_create", args{"project_id": u.project, "svg": `<svg width="9" height="9"></svg>`}, "drawing_id")
			u.call("drawing_delete", args{"project_id": u.project, "drawing_id": textField(created, "drawing_id")}, "deleted")
		case choice < 7:
			u.call("project_get", args{"project_id": "TestSoap"}, "did you mean")
		case choice < 12:
			u.session()
		case choice < 22:
			u.call("device_config_send", u.pushed.with("no ip http server"), `"status":"success"`)
		case choice < 25:
			u.call("device_config_send", u.pushed.with("bogus"), `"failed_line":1`)
		case choice < 35:
			u.call("device_show_run", u.pushed.with("show version"), "Version 15.9")
		case choice < 60:
			number := random.IntN(1000)
			u.call("device_config_send", args{
				"device_configs": []args{u.pushed.entry("sw1")}, "template": "interface lo{{ n + 1 }}", "vars": args{"n": number}, "dry_run": true,
			}, fmt.Sprint("interface lo", number+1))
		case choice < 75:
			u.call("list_sessions", args{}, "[")
		case choice < 90:
			u.call("node_get", args{"project": []int{1}}, "error")
		default:
			u.call("job_wait", args{"job_id": "none"}, "error")
		}
	}
}

func (u *soakUser) session() {
	id := textField(u.call("open_session", args{"command": u.typed.connect}, "session_id"), "session_id")
	u.call("terminal_exec", args{"session_id": id, "command": "show version", "until": `Version 15\.9`}, "Version 15.9")
	u.call("close_session", args{"session_id": id}, "closed")
}

// textField returns the first field of that name in compact JSON, at any depth.
func textField(encoded, name string) string {
	_, rest, _ := strings.Cut(encoded, `"`+name+`":"`)
	value, _, _ := strings.Cut(rest, `"`)
	return value
}
