package templates

import (
	"context"
	"strings"

	"github.com/gns3kit/gns3kit/templates/internal/budget"
	"github.com/gns3kit/gns3kit/templates/internal/jinja"
)

// Resolver evaluates variables that refer to variables, as Ansible does and within the limits of one Render.
// Render does this itself; a Resolver is for values that are needed outside a template. Only one goroutine may use it.
type Resolver struct {
	// Getenv, if set, answers lookup("env", name).
	Getenv func(name string) (string, error)

	meter  *budget.Meter
	engine *jinja.Engine
}

// NewResolver returns a Resolver, which must be closed.
func NewResolver(ctx context.Context) *Resolver {
	meter := budget.Start(ctx)
	return &Resolver{meter: meter, engine: jinja.New(meter, jinja.Options{Ansible: true})}
}

// Close releases the Resolver.
func (r *Resolver) Close() { r.meter.Stop() }

// Value returns one of vars with the Jinja2 tags in its texts evaluated, or nil if there is no such variable.
// A text that is a single expression gives that expression's value, which may be a number, list or mapping.
func (r *Resolver) Value(vars Vars, name string) (any, error) {
	r.meter.NextDevice()
	r.engine.Getenv = r.Getenv
	return r.engine.Value(vars, name)
}

// Escape returns a variable's value that stands for text itself, whatever tags it holds, like Ansible's !unsafe.
func Escape(text string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	return jinja.Verbatim + text
}

// checkUnresolved refuses a Go template's text that holds the tags of a variable that could not be evaluated.
// Such a template takes its variables whole, and one that it does not print does no harm.
func checkUnresolved(text string, unresolved []jinja.Unresolved) error {
	if len(unresolved) == 0 || !HasTags(text) {
		return nil
	}
	printed := strings.ToLower(text)
	for _, each := range unresolved {
		err := eachText(each.Value, func(variable string) error {
			if HasTags(variable) && strings.Contains(printed, strings.ToLower(variable)) {
				return each.Err
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
