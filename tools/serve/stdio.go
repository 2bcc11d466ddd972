// Package serve offers a tools.Service to MCP clients over stdio, Streamable HTTP and SSE.
package serve

import (
	"context"
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools"
	"github.com/gns3kit/gns3kit/tools/internal/tickets"
)

// Stdio serves one client, as the client's GNS3 user, until standard input or the context ends.
func Stdio(ctx context.Context, service *tools.Service, client *gns3client.Client) error {
	var addresses tickets.Loopback
	defer addresses.Close()
	access := tools.Access{Caller: service.NewCaller(), GNS3: client, Publish: addresses.Publish}
	defer access.Caller.Close()

	server := service.MCPServer(func(context.Context, *mcp.CallToolRequest) tools.Access { return access })
	err := server.Run(ctx, &mcp.StdioTransport{})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
