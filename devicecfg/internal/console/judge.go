package console

import (
	"fmt"
	"slices"
	"strings"
)

// errorDepth is how many lines into a command's output an error message can start.
const errorDepth = 3

// findError looks at the start of the output. Further down, such words are only output.
func (a *answer) findError(output string) error {
	if a.lookup {
		return rejectionError("unknown command, which it began to look up as a host name")
	}
	p, depth := a.conn.Platform, 0
	for line := range strings.SplitSeq(output, "\n") {
		if blank(line) {
			continue
		}
		if p.Errors.Match(line) && !p.Notices.Match(line) {
			return reject(output)
		}
		if depth++; depth == errorDepth {
			break
		}
	}
	return nil
}

// findUnanswered fails a short answer that only says that the thing asked about is not there.
func (c *Conn) findUnanswered(output string) error {
	const mostLines = 40
	p, lines := c.Platform, strings.SplitN(output, "\n", mostLines+1)
	// In a shell the exit status decides, but vtysh exits with 0 after such an answer.
	if len(lines) > mostLines || p.Status != "" && !strings.Contains(c.lastLine, "vtysh") {
		return nil
	}
	lines = slices.DeleteFunc(lines, func(line string) bool {
		return strings.Trim(line, "{} \t") == "" || p.Notices.Match(line) || p.Running.Volatile.Match(line)
	})
	unanswered := func(line string) bool { return p.Unanswered.Match(line) && !p.Answered.Match(line) && !p.IsLog(line) }
	// Each of a router's daemons may say so under its own heading.
	informs := func(line string) bool {
		return !unanswered(line) && (!strings.HasSuffix(line, ":") || strings.Contains(line, " "))
	}
	if slices.ContainsFunc(lines, unanswered) && (!slices.ContainsFunc(lines, informs) || unanswered(lines[0]) && len(lines) <= 2*errorDepth) {
		return reject(output)
	}
	return nil
}

// doubt is how sure the wording of an answer makes its verdict.
type doubt int

const (
	certain doubt = iota
	// worthNoting is harmless, but called a warning.
	worthNoting
	doubtful
)

// verdict judges the answer to a configuration line by its wording. Such a line succeeds in silence, so any text that
// is neither a known error nor known to be harmless is doubtful: no list of messages is complete.
func (a *answer) verdict() (doubt, error) {
	p, output := a.conn.Platform, a.text()
	if err := a.findError(output); err != nil && holdsAny(output, "already", "duplicate") && p.Status == "" {
		// It may only be saying that it has the very line.
		return doubtful, err
	} else if err != nil || p.Status != "" {
		return certain, err
	}
	switch command := strings.TrimPrefix(strings.TrimPrefix(a.command, "do "), "run "); {
	case a.objection != "":
		return doubtful, uncertainf("the device answered with the log message %q, which may be a rejection; if it is harmless, list it under accept", a.objection)
	case blank(output) && p.Config.NeverSilent.Match(a.command):
		return certain, uncertainf("the device did not answer it, as it does when it runs; it may have been busy")
	case blank(output):
		return certain, nil
	case p.Reads.Match(command):
		if received, ran := Replies(p, output); strings.HasPrefix(command, "ping") && ran && received == 0 {
			return certain, fmt.Errorf("no reply came: %s", output)
		}
		return certain, nil
	}
	return a.conn.weigh(output)
}

// weigh fails unless every line reads as harmless, or continues one that does.
func (c *Conn) weigh(answer string) (sureness doubt, guess error) {
	p := c.Platform
	// A remark explains all that follows it, and a notice only indented lines.
	explained, noticed := false, false
	for line := range strings.SplitSeq(answer, "\n") {
		remark := p.Remarks.Match(line)
		switch {
		case strings.Trim(line, "^ \t") == "":
		case c.options.Accept.Match(line):
			explained = true
		case p.Notices.Match(line):
			if explained, noticed = explained || remark, true; remark {
				sureness = max(sureness, worthNoting)
			}
		case p.Errors.Match(line):
			return certain, reject(answer)
		case p.Refusals.Match(line) || !remark && strings.HasPrefix(line, "%"):
			if !Rejected(guess) {
				sureness, guess = doubtful, reject(answer)
			}
		case remark:
			sureness, explained = doubtful, true
		case !explained && (!noticed || line[0] != ' ') && guess == nil:
			sureness, guess = doubtful, uncertainf("the device answered %q, which is not known to be harmless; if it is, list it under accept", quotable(answer))
		}
	}
	return sureness, guess
}

// judge is weigh for an answer that no line of the configuration can settle.
func (c *Conn) judge(answer string) error {
	_, err := c.weigh(answer)
	return err
}

// findRefusal is judge for answers in which unknown text is usual.
func (c *Conn) findRefusal(answer string) error {
	p := c.Platform
	for line := range strings.SplitSeq(answer, "\n") {
		if (p.Errors.Match(line) || p.Refusals.Match(line)) && !p.Notices.Match(line) && !c.options.Accept.Match(line) {
			return reject(answer)
		}
	}
	return nil
}
