package gns3client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// TemplateService works on the templates that nodes are made from.
type TemplateService struct{ c *Client }

// Template is a kind of node.
type Template struct {
	ID                string   `json:"template_id"`
	Name              string   `json:"name"`
	Type              string   `json:"template_type"`
	Category          string   `json:"category"`
	DefaultNameFormat string   `json:"default_name_format"`
	Version           string   `json:"version"`
	Symbol            string   `json:"symbol"`
	ComputeID         string   `json:"compute_id"`
	Builtin           bool     `json:"builtin"`
	Tags              []string `json:"tags"`
	Usage             string   `json:"usage"`
	CreatedAt         string   `json:"created_at"`
	UpdatedAt         string   `json:"updated_at"`
	// Settings is the server's whole object: the fields above and those of the emulator.
	Settings Properties `json:"-"`
}

func (t Template) identity() (id, name string) { return t.ID, t.Name }

// UnmarshalJSON fills the typed fields and Settings.
func (t *Template) UnmarshalJSON(data []byte) error {
	type typed Template
	if err := json.Unmarshal(data, (*typed)(t)); err != nil {
		return err
	}
	return json.Unmarshal(data, &t.Settings)
}

// MarshalJSON writes Settings, the object as the server sent it.
func (t Template) MarshalJSON() ([]byte, error) { return json.Marshal(t.Settings) }

// List returns every template.
func (s *TemplateService) List(ctx context.Context) ([]Template, error) {
	return get[[]Template](ctx, s.c, "/templates")
}

// FindTemplate picks a template from a list by id or by name, in any letter case.
func FindTemplate(templates []Template, template string) (Template, error) {
	return findFolded(templates, template, "template", onServer)
}

// Get returns one template.
func (s *TemplateService) Get(ctx context.Context, template string) (Template, error) {
	templates, err := s.List(ctx)
	if err != nil {
		return Template{}, err
	}
	return FindTemplate(templates, template)
}

// TemplateSpec describes a template to create.
type TemplateSpec struct {
	Name    string
	Type    string // qemu, docker, vpcs, iou, dynamips...
	Compute string // id or name; empty is the local one
	// Image is the disk, container image or VM, stored under the setting that this type uses for it.
	Image    string
	Settings Properties // anything else that the server takes for this type
}

// imageSetting is where each type of template keeps what it boots.
var imageSetting = map[string]string{
	"docker": "image", "dynamips": "image", "iou": "path", "qemu": "hda_disk_image", "virtualbox": "vmname", "vmware": "vmx_path",
}

// Create makes a template. A setting that the server drops is an error, and then nothing is made.
func (s *TemplateService) Create(ctx context.Context, spec TemplateSpec) (Template, error) {
	settings := Properties{"name": spec.Name, "template_type": spec.Type, "compute_id": cmp.Or(spec.Compute, LocalCompute)}
	if key, ok := imageSetting[spec.Type]; ok && spec.Image != "" {
		settings[key] = spec.Image
	} else if spec.Image != "" {
		return Template{}, fmt.Errorf("a template of type %q has no image; leave it out", spec.Type)
	}
	maps.Copy(settings, spec.Settings.typed())
	if err := s.resolveCompute(ctx, settings); err != nil {
		return Template{}, err
	}
	created, err := post[Template](ctx, s.c, "/templates", settings)
	if err != nil {
		return Template{}, err
	}
	if err := created.checkSettings(settings); err != nil {
		return Template{}, errors.Join(err, s.c.remove(context.WithoutCancel(ctx), route("templates", created.ID)))
	}
	return created, nil
}

func (s *TemplateService) resolveCompute(ctx context.Context, settings Properties) (err error) {
	if compute, ok := settings["compute_id"].(string); ok {
		settings["compute_id"], err = s.c.Computes.id(ctx, compute)
	}
	return err
}

// checkSettings refuses the keys that this type of template does not have on this server.
func (t Template) checkSettings(settings Properties) error {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if _, known := t.Settings[key]; !known && key != "usage" {
			return fmt.Errorf("a %s template has no setting %q on this server%s",
				t.Type, shorten(key), nearest.HintOrList(key, slices.Collect(maps.Keys(t.Settings))))
		}
	}
	return nil
}

// changeable finds a template by its exact name, and refuses GNS3's own.
func (s *TemplateService) changeable(ctx context.Context, template string) (Template, error) {
	templates, err := s.List(ctx)
	if err != nil {
		return Template{}, err
	}
	found, err := find(templates, template, "template", onServer)
	if found.Builtin {
		return Template{}, failf(ErrUnsupported, "template %q is built into GNS3 and cannot be changed or deleted; create one of type %s instead", found.Name, found.Type)
	}
	return found, err
}

// Update changes settings of a template. Nodes that were made from it keep theirs.
func (s *TemplateService) Update(ctx context.Context, template string, settings Properties) (Template, error) {
	current, err := s.changeable(ctx, template)
	if err != nil {
		return Template{}, err
	}
	if len(settings) == 0 {
		return current, nil
	}
	settings = settings.typed()
	if key := imageSetting[current.Type]; (current.Type == "dynamips" || current.Type == "iou") && settings[key] == nil {
		settings[key] = current.Settings[key] // GNS3 3.0 fails without it
	}
	if err := cmp.Or(current.checkSettings(settings), s.resolveCompute(ctx, settings)); err != nil {
		return Template{}, err
	}
	return put[Template](ctx, s.c, route("templates", current.ID), settings)
}

// Delete removes a template and returns what it was. Its images stay.
func (s *TemplateService) Delete(ctx context.Context, template string) (Template, error) {
	current, err := s.changeable(ctx, template)
	if err != nil {
		return Template{}, err
	}
	return current, s.c.remove(ctx, route("templates", current.ID))
}

// createdBy returns the templates that appear while an action runs, which GNS3 3.0 does not report.
func (s *TemplateService) createdBy(ctx context.Context, action func() error) ([]Template, error) {
	before, err := s.List(ctx)
	if err != nil {
		return nil, err
	}
	if err := action(); err != nil {
		return nil, err
	}
	after, err := s.List(ctx)
	return slices.DeleteFunc(after, func(template Template) bool {
		return slices.ContainsFunc(before, func(old Template) bool { return old.ID == template.ID })
	}), err
}
