package sandbox

import (
	"context"
	"fmt"
)

// installMCP returns an interpreter whose gns3-server has the extra that brings its MCP service.
func installMCP(ctx context.Context, version Version) (string, error) {
	return Python(ctx, "gns3-"+string(version)+"-mcp", fmt.Sprint("gns3-server[ai-features]==", version))
}

// MCPEndpoint returns the SSE address of GNS3's own MCP service, with a token. It needs [Options.MCP].
func (s *Server) MCPEndpoint(ctx context.Context) (string, error) {
	api, err := s.API(ctx)
	if err != nil {
		return "", err
	}
	return s.URL + "/v3/mcp/transport/sse?token=" + api.Token(), nil
}
