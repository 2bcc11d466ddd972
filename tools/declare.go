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

// effect is the most that a tool can do. It sets the annotations, and --read-only offers only tools that read.
type effect string

const (
	reads effect = "reads"
	// probes changes no configuration, but types on a console or gives access to one.
	probes   effect = "probes"
	writes   effect = "writes"
	destroys effect = "destroys"
)

type tool struct {
	name        string
	description string
	effect      effect
	schema      func() *arguments.Schema
	run         func(ctx context.Context, c *call, raw []byte) (any, error)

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
