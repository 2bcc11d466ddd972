package console

import (
	"context"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// prompt is the last prompt seen, with the name in it, the line that belongs above it, and what they say.
type prompt struct {
	text, host, header string
	level              platform.Level
	mode               mode
}

// mode is where a prompt stands in relation to the level at which commands are run.
type mode int

const (
	execMode mode = iota
	unprivilegedMode
	configMode
	// otherMode is entered from execMode and configures nothing by itself, like a shell.
	otherMode
)

// Prompt returns the prompt that the device last showed.
func (c *Conn) Prompt() string { return strings.TrimSpace(c.prompt.text) }

func (c *Conn) inConfig() bool { return c.prompt.mode == configMode }

// whole is the prompt below its header.
func (p prompt) whole() string { return strings.TrimPrefix(p.header+"\n"+p.text, "\n") }

func (c *Conn) promptIs(patterns platform.Patterns) bool { return patterns.Match(c.prompt.whole()) }

// splitPrompt separates a line into a prompt and what follows it.
func (c *Conn) splitPrompt(line string) (prompt, rest string, found bool) {
	if known := c.prompt.text; known != "" && strings.HasPrefix(line, known) {
		return known, line[len(known):], true
	}
	prompt, _, found = c.Platform.FindPrompt(c.seen.above, line)
	return prompt, line[len(prompt):], found
}

// barePrompt returns the prompt that line consists of, if it does.
func (c *Conn) barePrompt(line string) string {
	if prompt, rest, found := c.splitPrompt(line); found && blank(rest) && !c.Platform.Login.BootLoaders.Match(line) {
		return prompt
	}
	return ""
}

// isOwnPrompt reports whether line consists of a prompt that carries this device's name.
func (c *Conn) isOwnPrompt(line string) bool {
	if line == c.prompt.text {
		return true
	}
	prompt := c.barePrompt(line)
	if prompt == "" || prompt == c.prompt.text {
		return prompt != ""
	}
	_, host, _ := c.Platform.FindPrompt(c.seen.above, prompt)
	// Long names are cut in some modes and some add the mode to the name; a command may also set a new one.
	const shortestCut = 8
	own := c.prompt.host
	cut := min(len(host), len(own)) >= shortestCut && (strings.HasPrefix(host, own) || strings.HasPrefix(own, host))
	return host == own || cut || strings.HasPrefix(host, own+"-") || c.inConfig() && strings.HasSuffix(c.lastLine, " "+host)
}

func (c *Conn) learnPrompt(text, header string) {
	p := &c.prompt
	if text == p.text && header == p.header {
		return
	}
	// Brackets that stay when a mode's go are part of the name.
	if strings.HasPrefix(p.text, strings.TrimRight(text, "#> ")+"(") && !holdsAny(text, "conf") {
		c.namedLikeMode = text
	}
	p.text, p.header = text, header
	p.level = c.levels.At(p.whole())
	_, below := c.levels.Toward(p.level)
	switch {
	case p.level.Name != c.levels.Default.Name && !below && !c.levels.Configures(p.level):
		p.mode = otherMode
	case c.levels.Configures(p.level) || c.promptIs(c.Platform.Prompt.Config) && text != c.namedLikeMode:
		p.mode = configMode
	case below:
		p.mode = unprivilegedMode
	default:
		p.mode = execMode
	}
	// Some platforms append the submode to the name.
	if _, host, _ := c.Platform.FindPrompt(header, text); !c.inConfig() || !strings.HasPrefix(host, p.host+"-") {
		p.host = host
	}
}

// probe types a space, which runs nothing, and reports whether it alone was echoed on the unfinished line.
// Where a space would complete a word, silence has to do.
func (c *Conn) probe(ctx context.Context) (bool, error) {
	before, lines, wait, silent := c.screen.last(), c.seen.lines, settleWait, c.Platform.Keys.Completes
	if !silent {
		wait, c.probes = probeWait, c.probes+1
		if err := c.send(ctx, " "); err != nil {
			return false, err
		}
	}
	for deadline := time.Now().Add(wait); ; {
		got, err := c.receive(ctx, time.Until(deadline), true)
		if !got || err != nil {
			return err == nil && silent, err
		}
		added, kept := strings.CutPrefix(c.screen.last(), before)
		if c.seen.lines != lines || !kept || !blank(added) {
			return false, nil
		}
		if added != "" {
			return true, nil
		}
	}
}

const deleteKey = "\x7f"

// tryErasing finds out whether probes can be deleted. Some simulators refuse a command behind a space, and others have no
// line editor and would keep the key in the command. On those, Enter flushes the key and later probes stay.
func (c *Conn) tryErasing(ctx context.Context) error {
	if c.eraseKey != nil || c.probes == 0 {
		return nil
	}
	before, keys := c.screen.last(), strings.Repeat(deleteKey, c.probes)
	c.eraseKey, c.probes = new(deleteKey), 0
	err := c.send(ctx, keys)
	for deadline := time.Now().Add(echoWait); err == nil && c.screen.last() == before; {
		var got bool
		if got, err = c.receive(ctx, time.Until(deadline), true); err != nil || got {
			continue
		}
		c.eraseKey = new("")
		if _, err := c.Run(ctx, ""); !Rejected(err) {
			return err
		}
		break
	}
	return err
}
