package bench_test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools"
)

// caller runs a tool through one of gns3kit's interfaces and returns the text of its success.
type caller func(b *testing.B, tool string, args harness.Args) string

func viaMCP(client *harness.Client) caller {
	return func(b *testing.B, tool string, args harness.Args) string { return succeed(b, client, tool, args) }
}

// viaCLI starts a process for each call.
func viaCLI(b *testing.B, env []string) caller {
	env = harness.Environ(b, env)
	return func(b *testing.B, tool string, args harness.Args) string {
		input, err := json.Marshal(args)
		check(b, err)
		return runCLI(b, env, input, "call", tool, "-")
	}
}

func runCLI(b *testing.B, env []string, input []byte, args ...string) string {
	b.Helper()
	command := exec.Command(harness.Binary(b), args...)
	command.Env, command.Stdin, command.Stderr = env, bytes.NewReader(input), b.Output()
	output, err := command.Output()
	if err != nil {
		b.Fatalf("%s: %v: %.2000s", args, err, output)
	}
	return string(output)
}

func viaGo(b *testing.B, g gns3) caller {
	b.Setenv("XDG_STATE_HOME", b.TempDir())
	service, err := tools.New(tools.Options{AllowHostTerminals: true})
	check(b, err)
	client, err := gns3client.New(gns3client.Config{URL: g.URL, User: g.User, Password: g.Password})
	check(b, err)
	access := tools.Access{Caller: service.NewCaller(), GNS3: client}
	b.Cleanup(access.Caller.Close)
	return func(b *testing.B, tool string, args harness.Args) string {
		input, err := json.Marshal(args)
		check(b, err)
		result := service.Call(b.Context(), access, tool, input, nil)
		if result.Failed {
			b.Fatalf("%s: %.2000s", tool, result.JSON)
		}
		return result.JSON
	}
}

func viaHTTP(b *testing.B, g gns3) caller {
	return viaMCP(harness.HTTP(b, harness.ServeHTTP(b, g.Env(), "--allow-host-terminals"), g.api.Token()))
}

func BenchmarkSecondCall(b *testing.B) {
	g := server(b, sandbox.Options{})
	by := func(name string, env ...string) contestant {
		call := viaCLI(b, append(g.Env(), env...))
		call(b, "project_list", harness.Args{})
		return contestant{name: name, run: func(b *testing.B) sample {
			return timed(func() { requireCount(b, call(b, "project_list", harness.Args{}), `"count"`, 1) })
		}}
	}
	results := race(b, by(ours), by(ours+" logging in again", "GNS3_KEEP_LOGIN=false"), contestant{name: "a login", run: func(b *testing.B) sample {
		return timed(func() {
			_, err := g.API(b.Context())
			check(b, err)
		})
	}}).report("A second call from the command line")
	atMost(b, "time against a login", results.ratio(ours, "a login"), 0.33, "x")
}
