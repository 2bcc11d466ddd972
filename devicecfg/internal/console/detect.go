package console

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// Detect asks a device at its prompt what it is, with commands that change nothing.
// The shape of the prompt only says which platforms are worth asking about.
func (c *Conn) Detect(ctx context.Context, known []*platform.Platform) error {
	candidates := slices.DeleteFunc(slices.Clone(known), func(p *platform.Platform) bool {
		spaced, _, _ := p.FindPrompt(c.seen.above, c.prompt.text+" ")
		exact, _, _ := p.FindPrompt(c.seen.above, c.prompt.text)
		return strings.TrimSpace(spaced) != c.Prompt() && strings.TrimSpace(exact) != c.Prompt() || len(p.Detect.Output) == 0
	})
	// The usual question goes first, so that a router built on Linux is not taken for plain Linux.
	// Likewise a platform goes before the one that it extends.
	usual := c.Platform.Detect.Command
	slices.SortStableFunc(candidates, func(a, b *platform.Platform) int {
		return cmp.Or(
			cmp.Compare(strings.TrimPrefix(a.Detect.Command, usual), strings.TrimPrefix(b.Detect.Command, usual)),
			cmp.Compare(min(len(b.Like), 1), min(len(a.Like), 1)))
	})
	answers := map[string]string{}
	for _, p := range candidates {
		command := p.Detect.Command
		if p.Detect.Shell.Match(c.prompt.text) {
			command = p.Detect.InShell + command
		} else if p.Prompt.Config.Match(c.prompt.text) {
			command = p.Detect.InConfig + command
		}
		if _, asked := answers[command]; !asked {
			output, err := c.Run(ctx, command)
			if answers[command] = output; err != nil && !Rejected(err) {
				return fmt.Errorf("asking the device what it is with %q: %w", command, err)
			}
		}
		if p.Detect.Output.Match(answers[command]) {
			c.note("detected the platform %s", p.Name)
			return c.Become(ctx, p)
		}
	}
	return fmt.Errorf("cannot tell the platform of the device at %q; name its platform, which may be generic", c.Prompt())
}

// Become switches to a platform and finds the prompt as that platform describes it.
func (c *Conn) Become(ctx context.Context, p *platform.Platform) error {
	c.Platform, c.levels, c.prompt, c.seen.above = p, p.LevelTree(), prompt{}, cmp.Or(c.seen.above, c.seen.text)
	return c.Reach(ctx)
}
