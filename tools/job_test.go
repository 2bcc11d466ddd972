package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

type workInput struct {
	Seconds int  `json:"seconds,omitempty"`
	Bytes   int  `json:"bytes,omitempty"`
	Panic   bool `json:"panic,omitempty"`
}

type workItem struct {
	Output string `json:"output"`
	Error  string `json:"error,omitempty"`
}

func (w workItem) Failed() bool { return w.Error != "" }

// workbench serves job_wait and a tool that is as slow, large or broken as it is told.
type workbench struct {
	t         *testing.T
	session   *mcp.ClientSession
	access    Access
	service   *Service
	progress  []float64
	cancelled chan struct{}
}

func newWorkbench(t *testing.T) *workbench {
	w := &workbench{t: t, cancelled: make(chan struct{}, 1)}
	w.service = &Service{tools: append(jobTools(), declare("work", adds, "", w.work))}
	w.access = Access{Caller: w.service.NewCaller()}
	server := w.service.MCPServer(func(context.Context, *mcp.CallToolRequest) Access { return w.access })
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
			w.progress = append(w.progress, r.Params.Progress)
		},
	})
	w.session = connect(t, server, client)
	t.Cleanup(w.access.Caller.Close)
	return w
}

func connect(t *testing.T, server *mcp.Server, client *mcp.Client) *mcp.ClientSession {
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	_, serverErr := server.Connect(context.Background(), serverEnd, nil)
	session, err := client.Connect(context.Background(), clientEnd, nil)
	if err := errors.Join(serverErr, err); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func (w *workbench) work(ctx context.Context, c *call, in workInput) (batch[workItem], error) {
	if in.Panic {
		panic("broken")
	}
	for second := range in.Seconds {
		select {
		case <-time.After(time.Second):
			c.progress(second+1, in.Seconds, "")
		case <-ctx.Done():
			w.cancelled <- struct{}{}
			return batch[workItem]{{Output: "half", Error: "cancelled"}}, nil
		}
	}
	return batch[workItem]{{Output: "r1>" + strings.Repeat("x", in.Bytes)}}, nil
}

func (w *workbench) call(name string, input map[string]any) (text string, isError bool) {
	params := &mcp.CallToolParams{Name: name, Arguments: input}
	params.SetProgressToken("token")
	result, err := w.session.CallTool(w.t.Context(), params)
	if err != nil {
		w.t.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func TestLongWorkBecomesAJob(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorkbench(t)
		start := time.Now()
		text, _ := w.call("work", map[string]any{"seconds": 120})
		job := map[string]any{"job_id": gjson.Get(text, "job_id").Str}
		if waited := time.Since(start); waited != 50*time.Second {
			t.Errorf("answered after %s: %s", waited, text)
		}
		if text, _ = w.call("job_wait", job); gjson.Get(text, "status").Str != "running" {
			t.Errorf("after 100 s: %s", text)
		}
		if text, _ = w.call("job_wait", job); text != `[{"output":"r1>"}]` {
			t.Errorf("after 120 s: %s", text)
		}
		synctest.Wait()
		if diff := cmp.Diff([]float64{1, 2, 3}, w.progress[:3]); diff != "" {
			t.Error(diff)
		}

		w.access = Access{Caller: w.service.NewCaller()}
		if text, isError := w.call("job_wait", job); !isError || !strings.Contains(text, "there is no job") {
			t.Errorf("another caller got %s", text)
		}
	})
}

func TestCancellationReachesTheTool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorkbench(t)
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		if _, err := w.session.CallTool(ctx, &mcp.CallToolParams{Name: "work", Arguments: workInput{Seconds: 30}}); err == nil {
			t.Error("a cancelled call succeeded")
		}
		<-w.cancelled

		text, _ := w.call("work", map[string]any{"seconds": 600})
		text, isError := w.call("job_wait", map[string]any{"job_id": gjson.Get(text, "job_id").Str, "cancel": true})
		if !isError || text != `[{"output":"half","error":"cancelled"}]` {
			t.Errorf("a cancelled job gave %s", text)
		}
	})
}

func TestALargeResultIsCutAndCanBeReadOn(t *testing.T) {
	w := newWorkbench(t)
	text, _ := w.call("work", map[string]any{"bytes": 60_000})
	first, marker, _ := strings.Cut(gjson.Get(text, "0.output").Str, "[cut: ")
	if len(text) > 40_000 || len(first) < 39_000 {
		t.Fatalf("the first page has %d bytes, %d of them output", len(text), len(first))
	}
	next := map[string]any{}
	for word := range strings.FieldsSeq(strings.TrimSuffix(marker, "]")) {
		if key, value, ok := strings.Cut(word, "="); ok {
			next[key] = value
		}
	}
	text, _ = w.call("job_wait", next)
	if whole := first + gjson.Parse(text).Str; whole != "r1>"+strings.Repeat("x", 60_000) {
		t.Errorf("the pages add up to %d bytes", len(whole))
	}
}

func TestAPanicFailsOneCall(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(io.Discard, nil)))
	w := newWorkbench(t)
	if text, isError := w.call("work", map[string]any{"panic": true}); !isError || !strings.Contains(text, "internal fault in work: broken") {
		t.Errorf("got %s", text)
	}
	if text, isError := w.call("work", nil); isError {
		t.Errorf("the next call gave %s", text)
	}
}

func TestJobsAreBounded(t *testing.T) {
	var jobs jobList
	release := make(chan struct{})
	var started []*job
	for range maxRunningJobs {
		j, err := jobs.start(func(context.Context, *job) Result { <-release; return Result{} })
		if err != nil {
			t.Fatal(err)
		}
		started = append(started, j)
	}
	if _, err := jobs.start(nil); err == nil {
		t.Error("one job too many was started")
	}
	close(release)
	for _, j := range started {
		<-j.done
		jobs.keep(j)
	}
	if _, err := jobs.find(started[len(started)-1].id); err != nil || len(jobs.kept) != maxKeptResults {
		t.Errorf("%d results are kept, and the newest gives %v", len(jobs.kept), err)
	}
}

func TestALongFailedBatchOpensWithItsFailures(t *testing.T) {
	type device struct {
		Name   string `json:"device_name"`
		Output string `json:"output"`
		itemState
	}
	devices := make(batch[device], 300)
	for i := range devices {
		devices[i] = device{Name: fmt.Sprint("r", i), Output: strings.Repeat("x", 500)}
	}
	devices[150].Error, devices[151].Error, devices[299].Error = "no prompt", "no prompt", `refused "x"`
	push := declare("push", destroys, "", func(context.Context, *call, noInput) (batch[device], error) { return devices, nil })
	caller := newService(t, Options{}).NewCaller()
	defer caller.Close()
	text := push.executeBounded(t.Context(), Access{Caller: caller}, nil, func(int, int, string) {}).JSON
	const want = `[{"failures":"3 of 300 failed; r150, r151: no prompt; r299: refused \"x\"","device_name":"r0",`
	if !strings.HasPrefix(text, want) || len(text) > maxResultBytes || !gjson.Valid(text) {
		t.Errorf("%d bytes, beginning %.200s", len(text), text)
	}
}
