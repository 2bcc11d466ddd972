package devicecfg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/templates"
)

// Entry is commands for a device. Entries for the same device are merged, in their order.
type Entry struct {
	Target Target
	// Commands come before the rendered template. One may hold several lines.
	Commands []string
	Vars     templates.Vars
}

// mergeTargets returns each device once, and for each entry the index of its device.
func mergeTargets(entries []Entry) (targets []Target, deviceOf []int, err error) {
	byName := map[string]int{}
	for _, entry := range entries {
		target := entry.Target
		device, seen := byName[target.Name]
		if !seen {
			device, byName[target.Name], targets = len(targets), len(targets), append(targets, target)
		}
		first := &targets[device]
		first.Platform = cmp.Or(first.Platform, target.Platform)
		if first.Key != target.Key {
			return nil, nil, fmt.Errorf("the name %q is given to two different devices", target.Name)
		}
		deviceOf = append(deviceOf, device)
	}
	return targets, deviceOf, nil
}

// render returns the devices and the lines for each. It sends no command, though for a built-in
// template it may ask a device what it is, unless offline is set.
func (p *Pool) render(ctx context.Context, entries []Entry, template templates.Template, batch Batch, offline bool) ([]Target, [][]string, error) {
	targets, deviceOf, err := mergeTargets(entries)
	if err == nil {
		err = batch.check(targets)
	}
	if err != nil {
		return nil, nil, err
	}
	if strings.HasPrefix(template.Text, templates.BuiltinPrefix) && !offline {
		p.detectAll(ctx, targets, batch)
	}
	texts, err := renderTemplate(ctx, entries, template, func(entry int) Target { return targets[deviceOf[entry]] })
	if err != nil {
		return nil, nil, err
	}
	if err := countLines(entries, texts, deviceOf); err != nil {
		return nil, nil, err
	}
	lines := make([][]string, len(targets))
	for i, entry := range entries {
		device := deviceOf[i]
		for _, command := range entry.Commands {
			lines[device] = append(lines[device], splitLines(command)...)
		}
		rendered, err := withoutBlankLines(targets[device], texts[i])
		if err != nil {
			return nil, nil, err
		}
		lines[device] = append(lines[device], rendered...)
	}
	for device, target := range targets {
		if target.Err == nil && template.Text == "" && strings.TrimSpace(strings.Join(lines[device], "")) == "" {
			return nil, nil, fmt.Errorf("there is nothing to send to %q; give commands or a template", target.Name)
		}
	}
	return targets, lines, nil
}

// Render returns each device once, with its commands and its rendering of template as the configuration to compare
// it with or to restore. Only a partial one can come from a built-in template, for which it may ask a device what it is.
func (p *Pool) Render(ctx context.Context, entries []Entry, template templates.Template, partial bool, batch Batch) ([]Target, Backups, error) {
	if !partial && strings.HasPrefix(template.Text, templates.BuiltinPrefix) {
		return nil, Backups{}, errors.New("a built-in template is not a whole configuration; send it with push, or compare it as a part")
	}
	targets, lines, err := p.render(ctx, entries, template, batch, false)
	backups := Backups{Configs: map[string]string{}}
	for i, target := range targets {
		backups.Configs[target.Name] = strings.Join(lines[i], "\n") + "\n"
	}
	return targets, backups, err
}

// countLines checks the limits before any memory is spent on the lines.
func countLines(entries []Entry, texts []string, deviceOf []int) error {
	counts, total := make([]int, len(entries)), 0
	for i, entry := range entries {
		count := strings.Count(texts[i], "\n")
		for _, command := range entry.Commands {
			count += 1 + strings.Count(strings.TrimSuffix(command, "\n"), "\n")
		}
		if counts[deviceOf[i]] += count; counts[deviceOf[i]] > MaxLines {
			return fmt.Errorf("device %q has more than the limit of %d lines", entry.Target.Name, MaxLines)
		}
		if total += count; total > MaxTotalLines {
			return ErrTooManyLines
		}
	}
	return nil
}

// ErrTooManyLines refuses a call that has more than MaxTotalLines.
var ErrTooManyLines = fmt.Errorf("the devices together have more than the limit of %d lines; split the call", MaxTotalLines)

func splitLines(text string) []string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	return strings.Split(strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r"), "\n")
}

// renderTemplate renders each entry, with one call for each distinct source.
func renderTemplate(ctx context.Context, entries []Entry, template templates.Template, targetOf func(entry int) Target) ([]string, error) {
	texts := make([]string, len(entries))
	if template.Text == "" {
		return texts, nil
	}
	var sources []templates.Template
	users := map[templates.Template][]int{}
	for i := range entries {
		if targetOf(i).Err != nil {
			continue
		}
		source, err := sourceFor(targetOf(i), template)
		if err != nil {
			return nil, fmt.Errorf("device %q: %w", targetOf(i).Name, err)
		}
		if users[source] == nil {
			sources = append(sources, source)
		}
		users[source] = append(users[source], i)
	}
	for _, source := range sources {
		var vars []templates.Vars
		for _, i := range users[source] {
			vars = append(vars, entries[i].Vars)
		}
		rendered, err := source.Render(ctx, vars)
		if failed, ok := errors.AsType[*templates.EntryError](err); ok {
			target := targetOf(users[source][failed.Entry])
			err = target.redacted(fmt.Errorf("for device %q: %w", target.Name, failed.Err))
		}
		if err != nil {
			return nil, fmt.Errorf("nothing was sent: %w", err)
		}
		for n, i := range users[source] {
			texts[i] = rendered[n]
		}
	}
	return texts, nil
}

func sourceFor(target Target, template templates.Template) (templates.Template, error) {
	if !strings.HasPrefix(template.Text, templates.BuiltinPrefix) {
		return template, nil
	}
	p, err := platformOf(target)
	if err != nil {
		return template, err
	}
	if p.Name == "" {
		return template, errors.New("a dry run of a built-in template needs the device's platform")
	}
	return templates.BuiltinTemplate(template.Text, p.Name)
}

// withoutBlankLines splits text and removes the empty lines that a template's own tags leave, except inside text blocks.
func withoutBlankLines(target Target, text string) ([]string, error) {
	if text == "" {
		return nil, nil
	}
	p, err := platformOf(target)
	if err != nil {
		return nil, err
	}
	var kept []string
	for lines := splitLines(text); len(lines) > 0; {
		length, _, _ := console.BlockLength(p, lines)
		if strings.TrimSpace(lines[0]) != "" {
			kept = append(kept, lines[:length]...)
		}
		lines = lines[length:]
	}
	return kept, nil
}

// detectAll fills in the platforms that are not known, or why they cannot be.
func (p *Pool) detectAll(ctx context.Context, targets []Target, batch Batch) {
	batch.Progress = nil
	p.each(ctx, targets, batch, func(ctx context.Context, device int, s *Session, _ *Result) error {
		_, targets[device].Err = s.Platform(ctx)
		targets[device].Platform = s.target.Platform
		return nil
	})
}
