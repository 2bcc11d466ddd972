package console

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gns3kit/gns3kit/terminal/stream"
)

// typedAtOnce stays below the input queue of a terminal.
const typedAtOnce = 1024

// echo is a line that is being typed.
type echo struct {
	stream.Echo
	conn *Conn
	// stray is whatever else was printed: the late end of the previous answer, or another writer's doing.
	stray []string
}

func (c *Conn) beginTyping(line string, inBlock bool, stray []string) *echo {
	c.state, c.seen.bytes, c.seen.lines, c.seen.covered = typing, 0, 0, ""
	c.echo = &echo{stream.Echo{Want: line, SplitPrompt: c.splitPrompt, InBlock: inBlock, Masked: c.Platform.Keys.MasksEcho}, c, stray}
	return c.echo
}

func (e *echo) take(text string, end ending) {
	c := e.conn
	switch {
	case end == growing:
		e.Fits(text)
	case end == wiped:
		e.NextRow()
	case blank(text):
	case e.Fits(text):
		e.Break()
	default:
		line := c.classify(text)
		fits := line.log != "" && e.Fits(line.text)
		if e.NextRow(); line.text == "" {
			e.Breaks = 0
		}
		c.remember(printed{log: line.log})
		_, rest, prompted := c.splitPrompt(line.text)
		redrawn := prompted && strings.TrimSpace(rest) == c.lastLine
		if !fits && !redrawn && !c.Platform.Prompt.Header.Match(line.text) {
			e.stray = append(e.stray, line.text)
		}
	}
}

// firstOutsideASCII returns where the first such character of text starts and ends, or its length twice.
func firstOutsideASCII(text string) (start, end int) {
	start = strings.IndexFunc(text, func(character rune) bool { return character >= utf8.RuneSelf })
	if start < 0 {
		return len(text), len(text)
	}
	_, size := utf8.DecodeRuneInString(text[start:])
	return start, start + size
}

// typeLine types a line without entering it. If the echo differs it erases the line and tries more slowly.
func (c *Conn) typeLine(ctx context.Context, line string, inBlock bool) (*echo, error) {
	var stray []string
	var shown string
	for _, pace := range retryPaces {
		typed := c.beginTyping(line, inBlock, stray)
		if complete, err := c.typeOnce(ctx, max(pace, c.options.Pace)); complete || err != nil {
			return typed, err
		}
		shown = c.screen.last()
		if err := c.erase(ctx); err != nil {
			return typed, err
		}
		if err := typed.whyNotRetry(shown); err != nil {
			return typed, err
		}
		if err := c.requireEmptyLine(ctx); err != nil {
			return typed, err
		}
		stray = typed.stray
		c.note("a line was echoed wrongly, so it was erased and typed again more slowly")
	}
	return c.echo, fmt.Errorf("the line was not entered: in %d attempts the console never echoed it as typed (last %q); if it drops characters, set a pace", len(retryPaces), shown)
}

// whyNotRetry explains a wrong echo that typing more slowly would not cure.
func (e *echo) whyNotRetry(shown string) error {
	c := e.conn
	if start, end := firstOutsideASCII(e.Want); start < end && e.Seen < end && blank(e.Want[min(e.Seen, start):start]) {
		// The editor may have taken its bytes for keys, and then what it drew is no answer to the line before.
		e.stray = slices.DeleteFunc(e.stray, func(line string) bool { return strings.HasPrefix(line, c.prompt.text) })
		return fmt.Errorf("the line was not entered: the console does not echo %q; write the line in ASCII, or name the device's encoding", e.Want[start:end])
	}
	// A terminal echoes by itself while its command line is busy, which then takes that command as mere typing.
	_, rest, _ := c.splitPrompt(shown)
	if after, found := strings.CutPrefix(strings.TrimSpace(rest), c.lastLine); c.lastLine != "" && found && strings.TrimSpace(after) == e.Want {
		return uncertainf("it was not entered: the line before it, %q, came back behind the prompt and may not have run", c.lastLine)
	}
	if e.Breaks > 0 && !e.InBlock {
		return uncertainf("the line was broken off while it was typed, so part of it may have run (%s): %w", c.lastSeen(), errShared)
	}
	return nil
}

// requireEmptyLine proves that erasing worked, by a space that is echoed on an empty line. Otherwise the late echo of one
// attempt could pass for that of the next, and Enter would run both.
func (c *Conn) requireEmptyLine(ctx context.Context) error {
	const probes = 2
	for range probes {
		echoed, err := c.probe(ctx)
		if _, rest, _ := c.splitPrompt(c.screen.last()); err != nil || echoed && strings.Trim(rest, ">. ") == "" {
			return err
		}
		if err := c.listen(ctx, wrongEchoWait); err != nil {
			return err
		}
	}
	return fmt.Errorf("the line was not entered: the console did not echo it as typed, nor show that it was erased; %s", c.lastSeen())
}

func (c *Conn) typeOnce(ctx context.Context, pace time.Duration) (bool, error) {
	// The probes are deleted in the first write, which costs no round trip.
	want, deletes := c.echo.Want, strings.Repeat(*cmp.Or(c.eraseKey, new(deleteKey)), c.probes)
	if c.probes = 0; want == "" {
		return true, c.send(ctx, deletes)
	}
	// An editor that knows only ASCII takes other bytes for keys, so the first such character is tried by itself.
	trialStart, trialEnd := firstOutsideASCII(want)
	for sent := 0; sent < len(want); {
		_, size := utf8.DecodeRuneInString(want[sent:])
		end := sent + size
		if pace == 0 {
			end += len(strings.ToValidUTF8(want[end:min(len(want), end+typedAtOnce)], ""))
		}
		if sent < trialStart {
			end = min(end, trialStart)
		} else if sent < trialEnd {
			end = trialEnd
		}
		keys := want[sent:end]
		if !c.echo.InBlock {
			keys = strings.ReplaceAll(keys, "?", c.Platform.Keys.Literal+"?")
		}
		if err := c.send(ctx, deletes+keys); err != nil {
			return false, err
		}
		sent, deletes = end, ""
		if err := c.listen(ctx, pace); err != nil {
			return false, err
		}
		if pace > 0 && sent < len(want) && sent != trialStart && sent != trialEnd {
			c.echo.Fits(c.screen.last())
		} else if complete, err := c.awaitEcho(ctx, sent); !complete || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (c *Conn) awaitEcho(ctx context.Context, length int) (bool, error) {
	for deadline := time.Now().Add(c.options.Timeout); time.Now().Before(deadline); {
		complete, possible := c.echo.Shows(c.screen.last(), length)
		wait := echoWait
		switch {
		case complete:
			return true, nil
		case !possible:
			wait = wrongEchoWait
		case c.echo.Seen == 0:
			// An echo that has not begun comes from a busy device, which is slow but drops nothing.
			wait = time.Until(deadline)
		}
		if got, err := c.receive(ctx, wait, true); !got || err != nil {
			return false, err
		}
	}
	return false, nil
}

// erase removes what was typed and lets the console come to rest.
func (c *Conn) erase(ctx context.Context) error {
	keys := c.Platform.Keys.Clear
	if keys == "" && c.echo != nil {
		keys = strings.Repeat("\b", max(len(c.echo.Want), len(c.screen.last()))+2)
	}
	c.state, c.probes = idle, 0
	if err := c.send(ctx, keys); err != nil {
		return err
	}
	return c.listen(ctx, wrongEchoWait)
}
