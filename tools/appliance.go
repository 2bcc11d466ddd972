package tools

import (
	"context"
	"slices"

	"github.com/gns3kit/gns3kit/gns3client"
)

func applianceTools() []*tool {
	return []*tool{
		declare("appliance_list", reads, "List the catalogue of devices that can become templates.", applianceList).titled("List appliances"),
		declare("appliance_get", reads, "Get an appliance with its versions and the images they need.", applianceGet).titled("Get appliance"),
		declare("appliance_install", adds, "Make a template from an appliance. The server may download its images, which can take minutes.", applianceInstall).
			titled("Install appliance"),
	}
}

func applianceList(ctx context.Context, c *call, in searchInput) (listing, error) {
	summary := []string{"appliance_id", "name", "category", "vendor_name"}
	return trimmedList("appliances", in.fieldsInput, summary, func() ([]gns3client.Appliance, error) {
		appliances, err := c.gns3.Appliances.List(ctx)
		return slices.DeleteFunc(appliances, func(a gns3client.Appliance) bool { return in.misses(a.VendorName + " " + a.Name) }), err
	})
}

type applianceRef struct {
	Appliance string `json:"appliance_id" help:"Name or id"`
}

func applianceGet(ctx context.Context, c *call, in applianceRef) (gns3client.Appliance, error) {
	return c.gns3.Appliances.Get(ctx, in.Appliance)
}

type applianceInstallInput struct {
	applianceRef
	Version string `json:"version,omitempty"`
}

type installedAppliance struct {
	Message  string      `json:"message"`
	Template newTemplate `json:"template"`
}

func applianceInstall(ctx context.Context, c *call, in applianceInstallInput) (installedAppliance, error) {
	template, err := c.gns3.Appliances.Install(ctx, in.Appliance, in.Version)
	return installedAppliance{"appliance installed", newTemplateOf(template)}, err
}
