// Command demo starts a sandbox and, as an MCP client of the built gns3kit, builds and tests the six-line campus.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

const project = "campus"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	root, err := sandbox.RepoRoot()
	if err != nil {
		return err
	}
	bin := filepath.Join(root, "bin")
	binary, err := harness.Build(ctx, bin)
	if err != nil {
		return err
	}
	server, err := sandbox.Start(ctx, sandbox.Options{})
	if err != nil {
		return err
	}
	defer server.Stop()
	fmt.Printf("GNS3 %s is running at %s\n", server.Version, server.URL)

	command := exec.Command(binary, "serve")
	command.Env, command.Stderr = append(server.Env(), "XDG_STATE_HOME="+server.Dir), os.Stderr
	session, err := mcp.NewClient(&mcp.Implementation{Name: "demo", Version: "1"}, nil).Connect(ctx, &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	return tour(ctx, session, filepath.Join(root, "docs", "examples", "labs"), filepath.Join(bin, project+".png"))
}

func tour(ctx context.Context, session *mcp.ClientSession, examples, picture string) error {
	labFile, err := os.ReadFile(filepath.Join(examples, project+".yaml"))
	if err != nil {
		return err
	}
	fmt.Printf("\n%s", labFile)
	lab, named := harness.Args{"lab": string(labFile)}, harness.Args{"project_id": project}
	routes := harness.Args{"project_id": project, "device_name": "r1", "commands": []string{"show ip route"}}

	for _, step := range []struct {
		tool string
		args harness.Args
		// show is the gjson path of what to print.
		show string
	}{
		{"lab_render", lab, "addresses"},
		{"lab_apply", lab, "summary"},
		{"lab_test", lab, "tests.#.[status,name,seconds]"},
		{"device_show_run", routes, "0.output"},
		{"lab_diagram", named, "@this"},
		{"project_delete", named, "message"},
	} {
		fmt.Printf("\n> %s\n", step.tool)
		start := time.Now()
		result, err := finish(ctx, session, step.tool, step.args)
		if err != nil {
			return err
		}
		for _, line := range gjson.Get(harness.Text(result), step.show).Array() {
			fmt.Println(line)
		}
		if image, ok := result.Content[len(result.Content)-1].(*mcp.ImageContent); ok {
			if err := os.WriteFile(picture, image.Data, 0o644); err != nil {
				return err
			}
		}
		fmt.Printf("(%.1f s)\n", time.Since(start).Seconds())
	}
	fmt.Println("\nThe lab's picture is", picture)
	return nil
}

// finish calls a tool, and follows it to its end if it turns into a job.
func finish(ctx context.Context, session *mcp.ClientSession, tool string, args harness.Args) (*mcp.CallToolResult, error) {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return nil, err
	}
	text := harness.Text(result)
	if result.IsError {
		return nil, fmt.Errorf("%s failed: %s", tool, text)
	}
	if id := gjson.Get(text, "job_id").Str; id != "" {
		return finish(ctx, session, "job_wait", harness.Args{"job_id": id})
	}
	return result, nil
}
