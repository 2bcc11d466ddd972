package tools

import (
	"context"
	"errors"
	"strings"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools/internal/tickets"
)

type consoleOutput struct {
	NodeID      string `json:"node_id"`
	NodeName    string `json:"node_name"`
	ConsoleType string `json:"console_type"`
	Address     string `json:"address,omitempty"`
	WebSocket   string `json:"ws_url,omitempty"`
	Command     string `json:"command,omitempty"`
	TTLSeconds  int    `json:"token_ttl_seconds,omitempty"`
	VNC         string `json:"vnc_url,omitempty"`
	Note        string `json:"note,omitempty"`
}

func nodeConsole(ctx context.Context, c *call, in nodeRef) (consoleOutput, error) {
	node, err := c.gns3.Nodes.Get(ctx, in.Project, in.Node)
	if err != nil {
		return consoleOutput{}, err
	}
	out := consoleOutput{NodeID: node.ID, NodeName: node.Name, ConsoleType: node.ConsoleType, Address: c.gns3.Nodes.DirectAddress(node)}
	switch _, err := c.gns3.Nodes.ConsoleOf(ctx, node); {
	case errors.Is(err, gns3client.ErrUnsupported) && out.Address != "":
		if node.ConsoleType == "vnc" {
			out.VNC = "vnc://" + out.Address
		}
		out.Note = "there is no WebSocket for this console; connect its own client to the address"
		return out, nil
	case errors.Is(err, gns3client.ErrNodeStopped):
		out.Note = err.Error()
	case err != nil:
		return out, err
	}
	address, err := c.publish("console", c.gns3.Nodes.ConsoleRelay(node))
	out.WebSocket = "ws" + strings.TrimPrefix(address, "http")
	out.Command = "websocat -b '" + out.WebSocket + "'"
	out.TTLSeconds = int(tickets.Lifetime.Seconds())
	return out, err
}

func nodeConsoleReset(ctx context.Context, c *call, in nodeRef) (receipt, error) {
	return receipt{Message: "console reset"}, c.gns3.Nodes.ResetConsole(ctx, in.Project, in.Node)
}
