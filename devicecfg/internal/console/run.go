package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

const (
	// errorDepth is how many lines into a command's output an error message can start.
	errorDepth = 3
	// narrowWidth is the longest line that is sure to fit behind a prompt in 80 columns.
	narrowWidth = 50
	// cleanupTimeout bounds tidying up after a failure or a cancellation.
	cleanupTimeout = 15 * time.Second
)

// rejectionError carries the device's own words.
type rejectionError struct{ words string }

func (e *rejectionError) Error() string { return "the device rejected it: " + e.words }

func isRejection(err error) bool {
	var rejected *rejectionError
	return errors.As(err, &rejected)
}

func reject(lines []string) error {
	var words []string
	for _, line := range lines {
		if line = strings.TrimSpace(line); strings.Trim(line, "^- ") != "" {
			words = append(words, line)
		}
	}
	const mostLines = 12
	return &rejectionError{strings.Join(words[:min(len(words), mostLines)], "\n")}
}

// Show runs a command whose output is wanted whole. It returns what was read even if it fails.
func (c *Conn) Show(ctx context.Context, command string) (string, error) {
	if err := c.setTerminal(ctx, c.Platform.NoPaging); err != nil {
		return "", err
	}
	if len(command) > narrowWidth {
		if err := c.setTerminal(ctx, c.Platform.Widen); err != nil {
			return "", err
		}
	}
	if c.Platform.Status != "" && !c.proven {
		// A terminal echoes by itself, so only a second prompt shows that a shell is there to take a Ctrl-C.
		if _, err := c.Run(ctx, ""); err != nil {
			return "", err
		}
	}
	output, err := c.Run(ctx, command)
	if err == nil {
		err = c.unanswered(output)
	}
	return output, err
}

// unanswered fails a short answer that only says that the thing asked about is not there.
func (c *Conn) unanswered(output string) error {
	p := c.Platform
	lines := strings.SplitN(output, "\n", 2*errorDepth+1)
	if len(lines) > 2*errorDepth {
		return nil
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return blank(line) || p.Notices.Match(line) || p.Running.Volatile.Match(line) })
	if len(lines) == 0 || p.IsLog(lines[0]) || p.Answered.Match(lines[0]) || !p.Unanswered.Match(lines[0]) {
		return nil
	}
	// In a shell the exit status decides, but vtysh exits with 0 after such an answer.
	if p.Status != "" && !strings.Contains(c.lastLine, "vtysh") {
		return nil
	}
	return reject(lines)
}

// Rejected reports whether err is the device's refusal of a command, after which the connection is at its prompt.
func Rejected(err error) bool { return isRejection(err) && !Uncertain(err) }

// Run enters one command, reads its whole answer and fails if that starts with an error message.
func (c *Conn) Run(ctx context.Context, command string, rules ...platform.Answer) (string, error) {
	typed, err := c.typeLine(ctx, command, false)
	if err != nil {
		return "", err
	}
	a, err := c.enter(ctx, typed, rules)
	if err == nil {
		err = a.confirm(ctx)
	}
	if (errors.Is(err, errTimeout) || ctx.Err() != nil) && c.running && (c.proven || c.Platform.Keys.NoSignals) && c.Platform.OnlyReads(command) {
		// Nothing is lost by interrupting a command of ours that only reads.
		c.running = false
		err = errors.Join(err, c.send(context.WithoutCancel(ctx), c.Platform.Keys.Break))
	}
	if err != nil {
		return strings.TrimSpace(a.text() + "\n" + c.screen.last()), c.recover(ctx, err)
	}
	return a.text(), a.failure()
}

// failure finds an error message at the start of an answer. Further down, such words are only output.
func (a *answer) failure() error {
	if a.lookup {
		return &rejectionError{"unknown command, which it began to look up as a host name"}
	}
	depth := 0
	for _, line := range a.lines {
		if a.conn.Platform.Errors.Match(line) && !a.conn.Platform.Notices.Match(line) {
			return reject(a.lines)
		}
		if !blank(line) {
			depth++
		}
		if depth == errorDepth {
			break
		}
	}
	return nil
}

// recover cancels a question that nobody answered and gets back to the prompt. It returns cause.
func (c *Conn) recover(ctx context.Context, cause error) error {
	var question *questionError
	if !errors.As(cause, &question) {
		return cause
	}
	c.running = false
	notes := len(c.Notes)
	if err := c.reach(ctx, true); err != nil {
		return &uncertainError{fmt.Errorf("the device asked %q, and cancelling that failed: %w", question.question, err)}
	}
	c.Notes = c.Notes[:notes]
	return cause
}

// ExitStatus fails if the last command did, on platforms that can tell.
func (c *Conn) ExitStatus(ctx context.Context, output string) error {
	if c.Platform.Status == "" {
		return nil
	}
	status, err := c.Run(ctx, c.Platform.Status)
	if err != nil {
		return &uncertainError{err}
	}
	if status = strings.TrimSpace(status); status != "0" && !c.options.Accept.Match(output) {
		return &rejectionError{strings.TrimSpace(output + "\n(exit status " + status + ")")}
	}
	return nil
}

// Ping is Run for a ping. One that takes no count is stopped at its first reply, or after wait.
func (c *Conn) Ping(ctx context.Context, command string, wait time.Duration) (string, error) {
	c.pingWait = wait
	defer func() { c.pingWait = 0 }()
	return c.Run(ctx, command)
}

// Replies counts the replies in a ping's output. It reports false if the output is not that of a ping that ran.
func Replies(kind *platform.Platform, output string) (int, bool) {
	if _, count, found := kind.Ping.Received.Find(output); found {
		received, err := strconv.Atoi(count)
		return received, err == nil
	}
	received := 0
	for line := range strings.Lines(output) {
		if kind.Ping.Reply.Match(strings.TrimSpace(line)) {
			received++
		}
	}
	return received, received > 0 || kind.Ping.Unreachable.Match(output)
}

// Detect asks a device at its prompt what it is, with commands that change nothing.
func (c *Conn) Detect(ctx context.Context, known []*platform.Platform) error {
	candidates := slices.DeleteFunc(slices.Clone(known), func(kind *platform.Platform) bool {
		prompt, _, _ := kind.Prompt.Shape.Find(c.prompt + " ")
		return strings.TrimSpace(prompt) != c.Prompt() || len(kind.Detect.Output) == 0
	})
	// The usual question goes first, so that a router built on Linux is not taken for plain Linux.
	usual := c.Platform.Detect.Command
	slices.SortStableFunc(candidates, func(a, b *platform.Platform) int {
		return cmp.Compare(strings.TrimPrefix(a.Detect.Command, usual), strings.TrimPrefix(b.Detect.Command, usual))
	})
	answers := map[string]string{}
	for _, kind := range candidates {
		command := kind.Detect.Command
		if kind.Prompt.Config.Match(c.prompt) {
			command = kind.Detect.InConfig + command
		}
		output, asked := answers[command]
		if !asked {
			var err error
			if output, err = c.Run(ctx, command); err != nil && !isRejection(err) {
				return fmt.Errorf("asking the device what it is with %q: %w", command, err)
			}
			answers[command] = output
		}
		if kind.Detect.Output.Match(output) || len(candidates) == 1 {
			c.note("detected the platform %s", kind.Name)
			return c.Become(ctx, kind)
		}
	}
	return fmt.Errorf("cannot tell the platform of the device at %q; name its platform", c.Prompt())
}

// Become switches to a platform and finds the prompt as that platform describes it.
func (c *Conn) Become(ctx context.Context, kind *platform.Platform) error {
	c.Platform, c.prompt, c.host = kind, "", ""
	if kind.Prompt.Header.Match(c.lastText) {
		c.header = c.lastText
	}
	return c.Reach(ctx)
}
