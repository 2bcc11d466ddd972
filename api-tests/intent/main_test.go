// Package intent_test builds the networks that lab files describe on real routers and hosts,
// and compares the configurations of the platforms that cannot run here with netlab's.
package intent_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func TestMain(m *testing.M) { harness.Main(m) }

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func example(t testing.TB, name string) string {
	return string(must(os.ReadFile(filepath.Join("../../docs/examples/labs", name)))(t))
}

func parse(t testing.TB, text string) *labfile.File {
	t.Helper()
	file, err := labfile.Parse(text, nil)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return file
}

// running is a lab on the sandbox, which is deleted when its test ends.
type running struct {
	lab.Runner
	t    *testing.T
	text string
}

func start(t *testing.T, text string) *running {
	t.Helper()
	server := harness.Server(t, sandbox.Options{Docker: true})
	client := must(gns3client.New(gns3client.Config{URL: server.URL, User: server.User, Password: server.Password}))(t)
	r := &running{Runner: lab.Runner{Client: client, Pool: devicecfg.NewPool()}, t: t}
	r.Pool.Audit = nil
	name := parse(t, text).Name
	t.Cleanup(func() {
		r.Pool.Close()
		must(r.Destroy(context.Background(), name, false))(t)
	})
	r.apply(text, lab.ApplyOptions{})
	return r
}

// apply requires success, and returns the summary.
func (r *running) apply(text string, options lab.ApplyOptions) string {
	r.t.Helper()
	outcome := must(r.Apply(r.t.Context(), parse(r.t, text), options))(r.t)
	if r.text = text; outcome.Failed() {
		r.t.Fatalf("%s\n%s", outcome, text)
	}
	r.t.Logf("%s (%.1f s)", outcome.Summary(), outcome.Seconds)
	return outcome.Summary()
}

// pass runs the tests of the file that was applied last.
func (r *running) pass() {
	r.t.Helper()
	report := must(r.Test(r.t.Context(), parse(r.t, r.text)))(r.t)
	if report.Failed() {
		r.t.Fatalf("%s\n%s", report, r.text)
	}
	r.t.Log(report)
}

func (r *running) isSettled() {
	r.t.Helper()
	if summary := r.apply(r.text, lab.ApplyOptions{}); summary != "no changes" {
		r.t.Errorf("a second apply did more: %s\n%s", summary, r.text)
	}
}
