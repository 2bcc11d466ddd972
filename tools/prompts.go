package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// prompt is a recipe that a user picks in their client. Its text has one %q, for its one argument.
type prompt struct {
	name, description      string
	argument, argumentHelp string
	// needs is the tool without which the recipe cannot be followed.
	needs string
	text  string
}

var prompts = []prompt{
	{
		name: "build_lab", description: "Build, configure and test a GNS3 lab from a description",
		argument: "description", argumentHelp: "What the lab should contain and do", needs: "lab_apply",
		text: `Build this GNS3 lab: %q
1. Call template_list and use only templates that exist.
2. Write one lab file: nodes, links, an address plan in vars, one configuration template per role, and tests that prove what was asked for.
3. Call lab_apply. If a node fails, fix the line it names and apply again: only the difference is sent.
4. Call lab_test, and fix what fails. Do not weaken a test to make it pass.
5. Show lab_diagram, and give me the lab file, the address plan and the test results.`,
	},
	{
		name: "troubleshoot_lab", description: "Find out why something in a lab does not work",
		argument: "problem", argumentHelp: "The project, and what fails in it", needs: "lab_diagnose",
		text: `Find the cause of this problem in a GNS3 lab: %q
Change nothing until you have shown me the cause.
1. Call lab_diagnose on the project or, if there is one, its lab file. If the problem is that one node cannot reach another, give from and to.
2. Its findings are causes, the likeliest first. If the network may still be converging, call it once more.
3. Only for what it could not check, or cannot explain, go on with device_state and device_show_run, and then with link_capture_start and link_capture_read on the suspect link. Stop the capture afterwards.
4. Tell me the cause, the evidence, and the smallest change that would fix it. If I agree, send the fix and call lab_diagnose again.`,
	},
	{
		name: "backup_lab", description: "Save a lab's topology and running configurations",
		argument: "project", argumentHelp: "The project's name", needs: "lab_export",
		text: `Back up the GNS3 project %q.
1. Call node_list. A stopped node has no running configuration to read: name such nodes and ask me before starting any.
2. Call lab_export for a lab file with the running configurations. If the result was cut, read the rest with job_wait.
3. Save it exactly as returned, and tell me where it is and which nodes, if any, could not be read. lab_apply rebuilds the lab from it.`,
	},
}

func (s *Service) addPrompts(server *mcp.Server) {
	offered := s.Names()
	for _, p := range prompts {
		if slices.Contains(offered, p.needs) {
			argument := &mcp.PromptArgument{Name: p.argument, Description: p.argumentHelp, Required: true}
			server.AddPrompt(&mcp.Prompt{Name: p.name, Description: p.description, Arguments: []*mcp.PromptArgument{argument}}, p.get)
		}
	}
}

func (p prompt) get(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	value := strings.TrimSpace(request.Params.Arguments[p.argument])
	if value == "" {
		return nil, fmt.Errorf("prompt %s needs the argument %q", p.name, p.argument)
	}
	message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: fmt.Sprintf(p.text, value)}}
	return &mcp.GetPromptResult{Description: p.description, Messages: []*mcp.PromptMessage{message}}, nil
}
