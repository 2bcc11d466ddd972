package tools

import (
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/gns3client"
)

var powerDone = map[gns3client.PowerAction]string{
	gns3client.Start: "started", gns3client.Stop: "stopped", gns3client.Suspend: "suspended", gns3client.Reload: "reloaded",
}

type powerOptions struct {
	Parallel int `json:"parallel,omitempty"`
}

type powerInput struct {
	nodeRefs
	powerOptions
}

func nodePower(action gns3client.PowerAction) func(context.Context, *call, powerInput) (any, error) {
	return func(ctx context.Context, c *call, in powerInput) (any, error) {
		return onNodes(in.nodeRefs, powerDone[action], func(nodes []string) (gns3client.Results[gns3client.Node], error) {
			return c.gns3.Nodes.Power(ctx, in.Project, action, nodes, gns3client.PowerOptions(in.powerOptions))
		})
	}
}

type powerAllInput struct {
	projectRef
	powerOptions
}

type powerAllOutput struct {
	Message   string             `json:"message"`
	ProjectID string             `json:"project_id"`
	Nodes     batch[nodeOutcome] `json:"nodes"`
}

func (o powerAllOutput) Failed() bool { return o.Nodes.Failed() }

func nodePowerAll(action gns3client.PowerAction) func(context.Context, *call, powerAllInput) (powerAllOutput, error) {
	return func(ctx context.Context, c *call, in powerAllInput) (out powerAllOutput, err error) {
		if out.ProjectID, err = c.gns3.Projects.ID(ctx, in.Project); err != nil {
			return out, err
		}
		results, err := c.gns3.Nodes.PowerAll(ctx, out.ProjectID, action, gns3client.PowerOptions(in.powerOptions))
		done := 0
		out.Nodes = itemsOf(results, func(_ int, result gns3client.Result[gns3client.Node]) nodeOutcome {
			item := nodeOutcome{Name: result.Value.Name, itemState: stateOf(result, "")}
			if result.Note != "" {
				item.Status = "skipped"
			} else if result.Err == nil {
				done++
			}
			return item
		})
		out.Message = fmt.Sprintf("%d of %d nodes %s", done, len(results), powerDone[action])
		return out, err
	}
}
