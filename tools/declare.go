// Package tools holds the MCP tools of gns3kit, a file per group, and runs them for MCP clients and the command line alike.
//
// A tool is one input struct (see package arguments for its tags), one function and one call of declare in its group's
// list. The schema, argument checks, annotations, size cap, jobs and the reference page follow from that.
package tools

import (
	"context"
	"reflect"
	"sync"

	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

// effect is the most that a tool can do with any arguments. It sets the annotations, by the MCP specification's
// definitions: clients run read-only tools without asking, and several at once.
type effect string

const (
	// reads changes nothing and types on no console. --read-only offers these tools alone.
	reads effect = "reads"
	// watches changes nothing either, but looks at a terminal session, which --read-only cannot open.
	watches effect = "watches"
	// probes changes no configuration, but types on a console, gives access to one or consumes its output.
	probes effect = "probes"
	// adds creates or starts something, and loses nothing that was there.
	adds effect = "adds"
	// destroys may delete, overwrite or stop something.
	destroys effect = "destroys"
)

type tool struct {
	name        string
	title       string
	description string
	effect      effect
	schema      func() *arguments.Schema
	run         func(ctx context.Context, c *call, raw []byte) (any, error)

	// isIdempotent is set where a second call with the same arguments changes nothing more.
	isIdempotent bool
	// openWorld is set where the tool can reach more than the GNS3 server.
	openWorld bool
	// waitsItself is set where the tool bounds its own wait, so that it never turns into a job.
	waitsItself bool
	// outputSchema is set for the tools that keep network-terminal-mcp's contract.
	outputSchema func() *arguments.Schema
}

// declare makes a tool of a function. Its output becomes the JSON result; see failer and picture for the special ones.
func declare[In, Out any](name string, effect effect, description string, run func(context.Context, *call, In) (Out, error)) *tool {
	schema := sync.OnceValue(func() *arguments.Schema { return arguments.SchemaOf(reflect.TypeFor[In]()) })
	return &tool{
		name: name, description: description, effect: effect, schema: schema,
		run: func(ctx context.Context, c *call, raw []byte) (any, error) {
			var input In
			if err := schema().Decode(raw, &input); err != nil {
				return nil, err
			}
			return run(ctx, c, input)
		},
	}
}

// declareStructured is declare under network-terminal-mcp's contract: the output is also structuredContent with a
// published schema, and an error reads "Error executing tool NAME: " and the error's text. The tool must bound its own
// wait and keep its JSON within maxResultBytes.
func declareStructured[In, Out any](name string, effect effect, description string, run func(context.Context, *call, In) (Out, error)) *tool {
	t := declare(name, effect, description, run).waitingItself()
	t.outputSchema = func() *arguments.Schema { return arguments.SchemaOf(reflect.TypeFor[Out]()) }
	return t
}

func (t *tool) waitingItself() *tool {
	t.waitsItself = true
	return t
}

// titled sets the name that a client shows to people, such as "Stop nodes". Every tool needs one.
func (t *tool) titled(title string) *tool {
	t.title = title
	return t
}

func (t *tool) idempotent() *tool {
	t.isIdempotent = true
	return t
}

// reachingOut marks a tool that can reach devices or hosts other than the GNS3 server.
func (t *tool) reachingOut() *tool {
	t.openWorld = true
	return t
}

func allReachingOut(tools []*tool) []*tool {
	for _, t := range tools {
		t.reachingOut()
	}
	return tools
}
