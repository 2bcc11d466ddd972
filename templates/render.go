// Package templates turns a template and each device's variables into configuration text.
//
// A template is written in Go's text/template language or in Jinja2. In both, an undefined variable is an error,
// only the files given to it can be read, and a template that runs away ends in an error within two seconds.
package templates

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/gns3kit/gns3kit/templates/internal/budget"
	"github.com/gns3kit/gns3kit/templates/internal/gotemplate"
	"github.com/gns3kit/gns3kit/templates/internal/jinja"
	"github.com/gns3kit/gns3kit/templates/textfile"
)

// Limits on one call of Render. Those on time and memory are in docs/templates.md.
const (
	MaxSourceBytes = 1 << 20
	MaxTags        = 20_000
	MaxOutputBytes = 256 << 20
)

// EntryError says that a template failed with one device's variables.
type EntryError struct {
	Entry int // index into Render's perDevice
	Err   error
}

func (e *EntryError) Error() string { return fmt.Sprintf("entry %d: %v", e.Entry+1, e.Err) }
func (e *EntryError) Unwrap() error { return e.Err }

// Template is a template's text and how to read it. Templates can be compared with ==.
type Template struct {
	// Name is the template's file name, if it has one. Its extension decides the language before the syntax does.
	Name string
	Text string
	// Files is what a Jinja2 template may include, import and extend.
	Files Files
	// TrimBlocks drops the line break after a {% %} tag. If it is nil, Ansible decides. A "#jinja2:" first line overrules both.
	TrimBlocks *bool
	// Ansible renders as Ansible does where that differs from Jinja2. It is for the devices of an Ansible inventory.
	Ansible bool
	// Usage, if set, is added to an *EntryError, to say which variables the template takes.
	Usage string
}

// Render renders a template that is given as text alone.
func Render(ctx context.Context, source string, perDevice []Vars) ([]string, error) {
	return Template{Text: source}.Render(ctx, perDevice)
}

// Render returns the text for each entry of perDevice, or the first error.
// A failure that depends on the variables is an *EntryError.
func (t Template) Render(ctx context.Context, perDevice []Vars) ([]string, error) {
	source := textfile.UnixLines(t.Text)
	texts := make([]string, len(perDevice))
	if !HasTags(source) {
		for i := range texts {
			texts[i] = source
		}
		return texts, nil
	}
	if err := checkSize(source); err != nil {
		return nil, err
	}
	meter := budget.Start(ctx)
	defer meter.Stop()
	render, err := t.compile(source, meter)
	if err != nil {
		return nil, err
	}
	total := 0
	for i, vars := range perDevice {
		meter.NextDevice()
		text, err := render(vars)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil && t.Usage != "" {
			err = fmt.Errorf("%w\n%s", err, t.Usage)
		}
		if err != nil {
			return nil, &EntryError{i, err}
		}
		if total += len(text); total > MaxOutputBytes {
			return nil, fmt.Errorf("the text for all devices is over the limit of %d MiB; render fewer at once", MaxOutputBytes>>20)
		}
		texts[i] = text
	}
	return texts, nil
}

// HasTags reports whether Render would take text for a template, and not pass it on as it is.
func HasTags(text string) bool {
	return countTags(text) > 0 || strings.HasPrefix(text, jinja.HeaderPrefix)
}

func checkSize(source string) error {
	if len(source) > MaxSourceBytes || countTags(source) > MaxTags {
		return fmt.Errorf("the template is over the limit of %d MiB or %d tags; use a loop, or split it", MaxSourceBytes>>20, MaxTags)
	}
	return nil
}

func countTags(text string) int {
	return strings.Count(text, "{{") + strings.Count(text, "{%") + strings.Count(text, "{#")
}

type renderer func(Vars) (string, error)

func (t Template) compile(source string, meter *budget.Meter) (renderer, error) {
	options := jinja.Options{Ansible: t.Ansible, TrimBlocks: t.Ansible, Read: t.Files.read}
	if t.TrimBlocks != nil {
		options.TrimBlocks = *t.TrimBlocks
	}
	engine := jinja.New(meter, options)
	if isGo(t.Name, source) {
		compiled, err := gotemplate.Compile(source, meter)
		if err != nil {
			if !looksLikeGo(source) {
				err = fmt.Errorf("%w; its extension makes %s a Go template, and a Jinja2 one ends in .j2", err, t.Name)
			}
			return nil, err
		}
		return func(given Vars) (string, error) {
			vars, unresolved := engine.Values(given)
			text, printedBreak, err := compiled.Render(vars)
			if err == nil && printedBreak {
				err = checkLineBreaks(meter, text, vars)
			}
			return text, cmp.Or(err, checkUnresolved(text, unresolved))
		}, nil
	}
	compiled, err := engine.Compile(source)
	if err != nil {
		return nil, err
	}
	return func(vars Vars) (string, error) {
		text, printedBreak, err := compiled.Render(vars)
		if err == nil && printedBreak {
			err = checkLineBreaks(meter, text, vars.Merge(engine.Evaluated()))
		}
		return text, err
	}, nil
}
