package console

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// echoWait is the silence after which an unfinished echo counts as lost, wrongEchoWait a wrong one.
	echoWait      = 2 * time.Second
	wrongEchoWait = 250 * time.Millisecond
	// typedAtOnce stays below the input queue of a terminal.
	typedAtOnce = 1024
)

// retryPaces are the pauses between characters on each attempt to type a line.
var retryPaces = []time.Duration{0, 8 * time.Millisecond, 40 * time.Millisecond}

// echo follows a typed line across log messages, redraws, wrapping and sideways scrolling.
type echo struct {
	conn *Conn
	want string
	// inBlock is set for text that is typed behind a continuation prompt, or none.
	inBlock bool
	// prompt is the prompt that the echo appeared behind, if any.
	prompt string
	// shown is where in want the unfinished line ends, and start where it begins if it has no prompt.
	shown, start int
	// seen is how much of want has appeared intact so far.
	seen int
	// breaks counts the line endings inside the echo that no log message explains.
	breaks int
	// stray is whatever else was printed: the late end of the previous answer, or another writer's doing.
	stray []string
}

func (e *echo) watch(line string, end ending) {
	switch end {
	case growing:
		e.fits(line)
	case wiped:
		e.start = e.shown
	case finished:
		e.finish(line)
	}
}

func (e *echo) finish(line string) {
	if blank(line) {
		return
	}
	if e.fits(line) {
		if e.start = e.shown; e.shown > 0 {
			e.breaks++
		}
		return
	}
	fits := false
	if at := e.conn.Platform.Logs.Index(line); at >= 0 {
		e.conn.log(line[at:])
		if at == 0 {
			e.breaks = 0
		}
		line = line[:at]
		fits = e.fits(line)
	}
	e.start = e.shown
	_, rest, prompted := e.conn.splitPrompt(line)
	redrawn := prompted && strings.TrimSpace(rest) == e.conn.lastLine
	if !fits && !redrawn && !e.conn.Platform.Prompt.Header.Match(line) {
		e.stray = append(e.stray, line)
	}
}

// fits reports whether line is a possible view of the typed text, and notes how far it reaches.
func (e *echo) fits(line string) bool {
	if blank(line) {
		e.shown = e.start
		return true
	}
	prompt, rest, prompted := e.conn.splitPrompt(line)
	if prompted && (e.reaches(0, rest) || e.scrolled(rest)) {
		e.prompt = prompt
		return true
	}
	// A redraw at the margin looks like a wrap, and so lands behind what it replaces.
	if again := strings.LastIndex(rest, prompt); prompted && again >= 0 && e.reaches(0, rest[again+len(prompt):]) {
		return true
	}
	// Some editors print the character in the last column again when they wrap.
	if e.reaches(e.start, line) || (e.start > 0 && e.reaches(e.start-1, line)) || (!prompted && e.scrolled(line)) {
		return true
	}
	return e.inBlock && e.reaches(0, strings.TrimLeft(line, ">. "))
}

// reaches reports whether text is want from offset on, as far as it goes.
func (e *echo) reaches(offset int, text string) bool {
	text = strings.TrimSpace(text)
	expected := strings.TrimLeft(e.want[offset:], " \t")
	if !strings.HasPrefix(expected, text) && (!e.conn.Platform.Keys.MasksEcho || !masked(expected, text)) {
		return false
	}
	e.shown = len(e.want) - len(expected) + len(text)
	e.seen = max(e.seen, e.shown)
	return true
}

func masked(expected, text string) bool {
	for i := range len(text) {
		if i >= len(expected) || (text[i] != expected[i] && text[i] != '*') {
			return false
		}
	}
	return true
}

// scrolled accepts a window on the text, marked as cut, if all that it hides has been seen before.
func (e *echo) scrolled(text string) bool {
	text = strings.TrimSpace(text)
	for _, marker := range []string{"$", "<", "..."} {
		head, window, cut := strings.Cut(text, marker)
		if window = strings.TrimSpace(window); !cut || window == "" || strings.HasPrefix(e.want, head+marker) {
			continue
		}
		hidden := min(len(e.want), e.seen+1+len(window))
		if at := strings.LastIndex(e.want[:hidden], window); at >= 0 && (at <= e.seen || e.want[e.seen] == ' ') {
			return e.reaches(at, window)
		}
	}
	return false
}

// state reports whether the console shows the text up to length, and whether it still can.
func (e *echo) state(length int) (complete, possible bool) {
	tail := e.conn.screen.last()
	possible = e.fits(tail)
	typed := len(strings.TrimRight(e.want[:length], " \t"))
	return possible && e.shown >= typed && (!blank(tail) || e.breaks == 0), possible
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

// stuckOutsideASCII reports whether the echo was right up to the first character outside ASCII, and no further.
func (e *echo) stuckOutsideASCII() (character string, stuck bool) {
	start, end := firstOutsideASCII(e.want)
	return e.want[start:end], start < end && e.seen < end && blank(e.want[min(e.seen, start):start])
}

// typeLine types a line without entering it. If the echo differs it erases the line and tries more slowly.
func (c *Conn) typeLine(ctx context.Context, line string, inBlock bool) (*echo, error) {
	defer c.timeEcho(time.Now())
	c.bytes, c.lines = 0, 0
	var stray []string
	var shown string
	for _, pace := range retryPaces {
		typed := &echo{conn: c, want: line, inBlock: inBlock, stray: stray}
		complete, err := c.typeOnce(ctx, typed, max(pace, c.options.Pace))
		if complete || err != nil {
			return typed, err
		}
		shown = c.screen.last()
		if err := c.erase(ctx, typed); err != nil {
			return typed, err
		}
		if character, stuck := typed.stuckOutsideASCII(); stuck {
			// The editor may have taken its bytes for keys, and then what it drew is no answer to the line before.
			typed.stray = slices.DeleteFunc(typed.stray, func(line string) bool { return strings.HasPrefix(line, c.prompt) })
			return typed, fmt.Errorf("the line was not entered: the console does not echo %q; write the line in ASCII, or name the device's encoding", character)
		}
		if c.cameBack(shown, line) {
			return typed, &uncertainError{fmt.Errorf("it was not entered: the line before it, %q, came back behind the prompt and may not have run", c.lastLine)}
		}
		if typed.breaks > 0 && !inBlock {
			return typed, &uncertainError{fmt.Errorf("the line was broken off while it was typed, so part of it may have run (%s): %w", c.lastSeen(), errShared)}
		}
		if err := c.requireEmptyLine(ctx, typed); err != nil {
			return typed, err
		}
		stray = typed.stray
		c.note("a line was echoed wrongly, so it was erased and typed again more slowly")
	}
	return &echo{stray: stray}, fmt.Errorf("the line was not entered: in %d attempts the console never echoed it as typed (last %q); if it drops characters, set a pace", len(retryPaces), shown)
}

// requireEmptyLine proves that erasing worked, by a space that is echoed on an empty line. Otherwise the late echo of one
// attempt could pass for that of the next, and Enter would run both.
func (c *Conn) requireEmptyLine(ctx context.Context, typed *echo) error {
	const probes = 2
	for range probes {
		echoed, err := c.probe(ctx, c.ignore)
		if err != nil {
			return err
		}
		if echoed && blank(c.typedSoFar()) {
			if typed.inBlock {
				// There the space would become part of the text.
				return c.erase(ctx, &echo{})
			}
			return nil
		}
		if err := c.listen(ctx, wrongEchoWait, c.ignore); err != nil {
			return err
		}
	}
	return fmt.Errorf("the line was not entered: the console did not echo it as typed, nor show that it was erased; %s", c.lastSeen())
}

// typedSoFar is the unfinished line without its prompt, or a block's.
func (c *Conn) typedSoFar() string {
	_, rest, _ := c.splitPrompt(c.screen.last())
	return strings.TrimLeft(rest, ">. ")
}

// cameBack reports whether a wrong echo is the last command followed by line. A terminal echoes by itself while its
// command line is busy, which then takes that command as mere typing.
func (c *Conn) cameBack(shown, line string) bool {
	_, rest, _ := c.splitPrompt(shown)
	after, found := strings.CutPrefix(strings.TrimSpace(rest), c.lastLine)
	return c.lastLine != "" && found && strings.TrimSpace(after) == line
}

func (c *Conn) typeOnce(ctx context.Context, typed *echo, pace time.Duration) (bool, error) {
	// An editor that knows only ASCII takes other bytes for keys, so the first such character is tried by itself.
	trialStart, trialEnd := firstOutsideASCII(typed.want)
	for sent := 0; sent < len(typed.want); {
		_, size := utf8.DecodeRuneInString(typed.want[sent:])
		end := sent + size
		if pace == 0 {
			end += len(strings.ToValidUTF8(typed.want[end:min(len(typed.want), end+typedAtOnce)], ""))
		}
		if sent < trialStart {
			end = min(end, trialStart)
		} else if sent < trialEnd {
			end = trialEnd
		}
		keys := strings.ReplaceAll(typed.want[sent:end], "?", c.literal(typed)+"?")
		if err := c.send(ctx, keys); err != nil {
			return false, err
		}
		sent = end
		if err := c.listen(ctx, pace, typed.watch); err != nil {
			return false, err
		}
		if pace > 0 && sent < len(typed.want) && sent != trialStart && sent != trialEnd {
			typed.state(sent)
			continue
		}
		if complete, err := c.awaitEcho(ctx, typed, sent); !complete || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (c *Conn) literal(typed *echo) string {
	if typed.inBlock {
		return ""
	}
	return c.Platform.Keys.Literal
}

// listen takes in whatever arrives during a pause.
func (c *Conn) listen(ctx context.Context, pause time.Duration, watch func(string, ending)) error {
	for end := time.Now().Add(pause); pause > 0; pause = time.Until(end) {
		if _, err := c.receive(ctx, pause, watch); err != nil {
			return err
		}
	}
	return nil
}

func (c *Conn) awaitEcho(ctx context.Context, typed *echo, length int) (bool, error) {
	for deadline := time.Now().Add(c.options.Timeout); time.Now().Before(deadline); {
		complete, possible := typed.state(length)
		if complete {
			return true, nil
		}
		wait := echoWait
		if !possible {
			wait = wrongEchoWait
		} else if typed.seen == 0 {
			// An echo that has not begun comes from a busy device, which is slow but drops nothing.
			wait = time.Until(deadline)
		}
		if got, err := c.hurry(ctx, wait, typed.watch); !got || err != nil {
			return false, err
		}
	}
	return false, nil
}

// erase removes a typed line and lets the console come to rest.
func (c *Conn) erase(ctx context.Context, typed *echo) error {
	keys := c.Platform.Keys.Clear
	if keys == "" {
		keys = strings.Repeat("\b", max(len(typed.want), len(c.screen.last()))+2)
	}
	if err := c.send(ctx, keys); err != nil {
		return err
	}
	return c.listen(ctx, wrongEchoWait, c.ignore)
}

// ignore is the watcher for text that belongs to no command.
func (c *Conn) ignore(line string, end ending) {
	if end != finished || blank(line) {
		return
	}
	if at := c.Platform.Logs.Index(line); at >= 0 {
		c.log(line[at:])
		line = line[:at]
	}
	if !blank(line) {
		c.lastText = line
	}
}

var errShared = errors.New("someone else seems to be typing on this console")

// uncertainError marks a failure after which nobody can say whether the line took effect.
type uncertainError struct{ error }

func (e *uncertainError) Unwrap() error { return e.error }
