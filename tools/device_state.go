package tools

import (
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/inventory"
	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

func stateTool() *tool {
	return declare("device_state", destroys,
		"Read devices' state, alike on all platforms. get: facts, interfaces, routes, arp, neighbors, vlans. save writes it to a file; diff lists changes since one.",
		readState).titled("Read device state")
}

func readState(ctx context.Context, c *call, in struct {
	deviceAccess
	nodeNames
	Devices []deviceEntry `json:"device_configs,omitempty"`
	Get     []string      `json:"get,omitempty"`
	Save    string        `json:"save,omitempty"`
	Diff    string        `json:"diff,omitempty"`
},
) (batch[devicecfg.StateResult], error) {
	if in.Save != "" || in.Diff != "" {
		if err := c.requireHost("a state file"); err != nil {
			return nil, err
		}
	}
	selection := inventory.Selection{Nodes: in.Nodes, Switches: true}
	for _, entry := range in.Devices {
		selection.Listed = append(selection.Listed, entry.listed(nil, templates.Vars{}))
	}
	selected, err := in.selected(ctx, c, selection)
	if err != nil {
		return nil, err
	}
	results, err := c.pool.State(ctx, selected.Targets(), devicecfg.StateOptions{Batch: in.batch(c), Get: in.Get, Save: in.Save, Diff: in.Diff})
	if err != nil && results == nil {
		err = fmt.Errorf("%w: %w", arguments.ErrInvalid, err)
	}
	return results, err
}
