package tools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

func templateTools() []*tool {
	return []*tool{
		declare("template_list", reads, "List node templates.", templateList).titled("List templates"),
		declare("template_get", reads, "Get all settings of a template.", templateGet).titled("Get template"),
		declare("template_create", adds, "Create a node template.", templateCreate).titled("Create template"),
		declare("template_update", destroys, "Change a template's settings. Existing nodes keep theirs.", templateUpdate).
			titled("Update template").idempotent(),
		declare("template_delete", destroys, "Delete a template. Its nodes and images stay.", templateDelete).titled("Delete template").idempotent(),
	}
}

func templateList(ctx context.Context, c *call, in fieldsInput) (listing, error) {
	summary := []string{"template_id", "name", "template_type", "category", "default_name_format"}
	return trimmedList("templates", in, summary, func() ([]gns3client.Template, error) { return c.gns3.Templates.List(ctx) })
}

type templateRef struct {
	ID   string `json:"template_id,omitempty"`
	Name string `json:"name,omitempty"`
}

func onTemplate(ctx context.Context, in templateRef, action func(ctx context.Context, template string) (gns3client.Template, error)) (gns3client.Template, error) {
	if in.ID == "" && in.Name == "" {
		return gns3client.Template{}, fmt.Errorf("%w: give template_id or name", arguments.ErrInvalid)
	}
	return action(ctx, cmp.Or(in.ID, in.Name))
}

func templateGet(ctx context.Context, c *call, in templateRef) (gns3client.Template, error) {
	return onTemplate(ctx, in, c.gns3.Templates.Get)
}

type templateCreateInput struct {
	Name     string                `json:"name"`
	Type     string                `json:"template_type" help:"qemu, docker, vpcs, iou, dynamips, ethernet_switch..."`
	Compute  string                `json:"compute_id,omitempty"`
	Image    string                `json:"image,omitempty" help:"Disk file, container image or VM"`
	Settings gns3client.Properties `json:"kwargs,omitempty" alias:"properties" rest:"true" help:"Other settings: ram, adapters, platform..."`
}

func templateCreate(ctx context.Context, c *call, in templateCreateInput) (gns3client.Template, error) {
	return c.gns3.Templates.Create(ctx, gns3client.TemplateSpec(in))
}

type templateUpdateInput struct {
	templateRef
	Settings gns3client.Properties `json:"kwargs" rest:"true" help:"Settings as template_get shows them; a new name goes here"`
}

func templateUpdate(ctx context.Context, c *call, in templateUpdateInput) (gns3client.Template, error) {
	return onTemplate(ctx, in.templateRef, func(ctx context.Context, template string) (gns3client.Template, error) {
		return c.gns3.Templates.Update(ctx, template, in.Settings)
	})
}

func templateDelete(ctx context.Context, c *call, in templateRef) (receipt, error) {
	template, err := onTemplate(ctx, in, c.gns3.Templates.Delete)
	return receipt{Message: "deleted template " + template.Name, TemplateID: template.ID}, err
}

// newTemplate is what an install tool says of a template that it made.
type newTemplate struct {
	ID      string `json:"template_id"`
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Type    string `json:"template_type"`
}

func newTemplateOf(t gns3client.Template) newTemplate {
	return newTemplate{t.ID, t.Name, t.Version, t.Type}
}
