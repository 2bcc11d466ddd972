package tools

import (
	"context"

	"github.com/gns3kit/gns3kit/gns3client"
)

func serverTools() []*tool {
	return []*tool{
		declare("server_version", reads, "Get the GNS3 server's version.", serverVersion).titled("Get version"),
		declare("server_statistics", reads, "Get each compute's load, and totals of projects, nodes and links.", serverStatistics).titled("Get server load"),
	}
}

func serverVersion(ctx context.Context, c *call, _ noInput) (gns3client.ServerVersion, error) {
	return c.gns3.Version(ctx)
}

func serverStatistics(ctx context.Context, c *call, _ noInput) (gns3client.Statistics, error) {
	return c.gns3.Statistics(ctx)
}
