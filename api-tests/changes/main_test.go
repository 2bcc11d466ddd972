// Package changes_test restores, checks, undoes and verifies changes on real FRR, Linux and VPCS nodes.
package changes_test

import (
	"context"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func TestMain(m *testing.M) { harness.Main(m) }

func server(t testing.TB) *sandbox.Server { return harness.Server(t, sandbox.Options{Docker: true}) }

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// build applies a lab, and returns its nodes' targets in the order of names.
func build(t *testing.T, project, topology string, names ...string) (*devicecfg.Pool, []devicecfg.Target) {
	on := server(t)
	client := must(gns3client.New(gns3client.Config{URL: on.URL, User: on.User, Password: on.Password}))(t)
	runner := lab.Runner{Client: client, Pool: devicecfg.NewPool()}
	runner.Pool.Audit = nil
	t.Cleanup(func() {
		runner.Pool.Close()
		must(runner.Destroy(context.Background(), project, true))(t)
	})
	file := must(labfile.Parse("name: "+project+"\ntopology:\n"+topology, nil))(t)
	if outcome := must(runner.Apply(t.Context(), file, lab.ApplyOptions{}))(t); outcome.Failed() {
		t.Fatal(outcome)
	}
	targets := must(gns3node.Targets(t.Context(), client, project, names))(t)
	for _, result := range must(runner.Pool.Wait(t.Context(), targets, devicecfg.Batch{}))(t) {
		if result.Failed() {
			t.Fatal(result.Error)
		}
	}
	return runner.Pool, targets
}

func contains(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in\n%s", want, text)
		}
	}
}
