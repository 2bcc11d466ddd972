package gns3client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// ApplianceService reads the server's catalogue of devices, and turns its entries into templates.
type ApplianceService struct{ c *Client }

// Appliance is a recipe for a template.
type Appliance struct {
	ID               string             `json:"appliance_id"`
	Name             string             `json:"name"`
	Category         string             `json:"category"`
	Description      string             `json:"description,omitempty"`
	VendorName       string             `json:"vendor_name,omitempty"`
	VendorURL        string             `json:"vendor_url,omitempty"`
	ProductName      string             `json:"product_name,omitempty"`
	ProductURL       string             `json:"product_url,omitempty"`
	DocumentationURL string             `json:"documentation_url,omitempty"`
	Status           string             `json:"status,omitempty"`
	Availability     string             `json:"availability,omitempty"`
	Maintainer       string             `json:"maintainer,omitempty"`
	Usage            string             `json:"usage,omitempty"`
	Symbol           string             `json:"symbol,omitempty"`
	Builtin          bool               `json:"builtin"`
	Tags             []string           `json:"tags,omitempty"`
	FirstPortName    string             `json:"first_port_name,omitempty"`
	PortNameFormat   string             `json:"port_name_format,omitempty"`
	PortSegmentSize  int                `json:"port_segment_size,omitempty"`
	LinkedClone      *bool              `json:"linked_clone,omitempty"`
	CustomAdapters   []Properties       `json:"custom_adapters,omitempty"`
	Versions         []ApplianceVersion `json:"versions,omitempty"`
	Images           []Properties       `json:"images,omitempty"`
	Settings         []Properties       `json:"settings,omitempty"`
	Docker           Properties         `json:"docker,omitempty"`
	IOU              Properties         `json:"iou,omitempty"`
	Dynamips         Properties         `json:"dynamips,omitempty"`
	Qemu             Properties         `json:"qemu,omitempty"`
}

func (a Appliance) identity() (id, name string) { return a.ID, a.Name }

// ApplianceVersion is a release of an appliance, with the image file for each disk.
type ApplianceVersion struct {
	Name     string     `json:"name"`
	Images   Properties `json:"images,omitempty"`
	IdlePC   string     `json:"idlepc,omitempty"`
	Settings string     `json:"settings,omitempty"` // the name of one of the appliance's
}

// List returns the catalogue.
func (s *ApplianceService) List(ctx context.Context) ([]Appliance, error) {
	appliances, err := get[[]Appliance](ctx, s.c, "/appliances")
	for i, appliance := range appliances {
		appliances[i].ID = cmp.Or(appliance.ID, appliance.Name) // GNS3 2.2 gives them no id
	}
	return appliances, err
}

// Get returns one appliance.
func (s *ApplianceService) Get(ctx context.Context, appliance string) (Appliance, error) {
	if hasRoute, _ := s.c.has(ctx, applianceInstall); hasRoute && isID(appliance) { // the list works on any server
		return get[Appliance](ctx, s.c, route("appliances", appliance))
	}
	appliances, err := s.List(ctx)
	if err != nil {
		return Appliance{}, err
	}
	return findFolded(appliances, appliance, "appliance", onServer)
}

// Install makes a template of an appliance. The server downloads a missing image if the appliance
// has an address for it, which can take minutes. The version may be empty if there is only one.
func (s *ApplianceService) Install(ctx context.Context, appliance, version string) (Template, error) {
	if err := s.c.need(ctx, applianceInstall, "installing an appliance"); err != nil {
		return Template{}, err
	}
	found, err := s.Get(ctx, appliance)
	if err != nil {
		return Template{}, err
	}
	release, err := found.version(version)
	if err != nil {
		return Template{}, err
	}
	query := url.Values{}
	if release.Name != "" {
		query.Set("version", release.Name)
	}
	created, err := s.c.Templates.createdBy(ctx, func() error {
		_, err := s.c.do(ctx, request{method: http.MethodPost, path: route("appliances", found.ID, "install"), query: query})
		return err
	})
	if err != nil {
		return Template{}, err
	}
	if len(created) == 0 {
		return Template{}, fmt.Errorf("GNS3 reported appliance %q as installed, but there is no new template; see the server's log", found.Name)
	}
	// Someone else may have made a template meanwhile.
	return created[max(0, slices.IndexFunc(created, func(t Template) bool { return strings.HasPrefix(t.Name, found.Name) }))], nil
}

// version finds a release. It is the zero one for an appliance that has none, such as a container.
func (a Appliance) version(name string) (ApplianceVersion, error) {
	names := make([]string, len(a.Versions))
	for i, known := range a.Versions {
		if names[i] = known.Name; known.Name == name || len(names) == 1 && name == "" {
			return known, nil
		}
	}
	switch {
	case len(names) > 0:
		return ApplianceVersion{}, fmt.Errorf("appliance %q needs one of these versions: %s", a.Name, shorten(strings.Join(names, ", ")))
	case name != "":
		return ApplianceVersion{}, fmt.Errorf("appliance %q has no versions; leave the version out", a.Name)
	}
	return ApplianceVersion{}, nil
}
