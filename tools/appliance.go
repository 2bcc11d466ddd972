package tools

import (
	"context"
	"fmt"
	"slices"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

func applianceTools() []*tool {
	return []*tool{
		declare("appliance_list", reads, "List the devices that can become templates.", applianceList).titled("List appliances"),
		declare("appliance_get", reads, "Get an appliance with its versions and the images they need.", applianceGet).titled("Get appliance"),
		declare("appliance_install", adds, "Make a template from an appliance. The server may download its images.", applianceInstall).
			titled("Install appliance").reachingOut(),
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
	Appliance string `json:"appliance_id"`
}

func applianceGet(ctx context.Context, c *call, in applianceRef) (gns3client.Appliance, error) {
	return c.gns3.Appliances.Get(ctx, in.Appliance)
}

type applianceInstallInput struct {
	Appliance string `json:"appliance_id,omitempty"`
	Version   string `json:"version,omitempty"`
	Path      string `json:"path,omitempty" help:"Its image or .gns3a file on this machine"`
}

type installedAppliance struct {
	Message  string      `json:"message"`
	Template newTemplate `json:"template"`
}

func applianceInstall(ctx context.Context, c *call, in applianceInstallInput) (installedAppliance, error) {
	var template gns3client.Template
	var err error
	switch {
	case in.Path == "" && in.Appliance == "":
		err = fmt.Errorf("%w: give appliance_id, or the path of an image or .gns3a file", arguments.ErrInvalid)
	case in.Path == "":
		template, err = c.gns3.Appliances.Install(ctx, in.Appliance, in.Version)
	default:
		if err = c.requireHost("path"); err == nil {
			template, err = c.gns3.Appliances.InstallFile(ctx, in.Path, in.Appliance, in.Version)
		}
	}
	return installedAppliance{"appliance installed", newTemplateOf(template)}, err
}
