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
	p, lines := c.Platform, strings.SplitN(output, "\n", 2*errorDepth+1)
	// In a shell the exit status decides, but vtysh exits with 0 after such an answer.
	if len(lines) > 2*errorDepth || p.Status != "" && !strings.Contains(c.lastLine, "vtysh") {
		return nil
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return blank(line) || p.Notices.Match(line) || p.Running.Volatile.Match(line) })
	if len(lines) == 0 || p.IsLog(lines[0]) || p.Answered.Match(lines[0]) || !p.Unanswered.Match(lines[0]) {
		return nil
	}
	return reject(output)
}

// verdict judges the answer to a configuration line. Such a line succeeds in silence, so text that is
// not known to be harmless fails it: no list of error messages is complete.
func (a *answer) verdict() error {
	p, output := a.conn.Platform, a.text()
	if err := a.findError(output); err != nil || p.Status != "" {
		return err
	}
	switch command := strings.TrimPrefix(strings.TrimPrefix(a.command, "do "), "run "); {
	case a.objection != "":
		return uncertainf("the device answered with the log message %q, which may be a rejection; if it is harmless, list it under accept", a.objection)
	case blank(output) && p.Config.NeverSilent.Match(a.command):
		return uncertainf("the device did not answer it, as it does when it runs; it may have been busy")
	case blank(output):
		return nil
	case p.Reads.Match(command):
		if received, ran := Replies(p, output); strings.HasPrefix(command, "ping") && ran && received == 0 {
			return fmt.Errorf("no reply came: %s", output)
		}
		return nil
	}
	return a.conn.judge(output)
}

// judge fails unless every line is known to be harmless, or continues one that is.
func (c *Conn) judge(answer string) error {
	p := c.Platform
	// A remark explains all that follows it, and a notice only indented lines.
	explained, noticed := false, false
	for line := range strings.SplitSeq(answer, "\n") {
		switch {
		case strings.Trim(line, "^ \t") == "":
		case c.options.Accept.Match(line):
			explained = true
		case p.Notices.Match(line):
			explained, noticed = explained || p.Remarks.Match(line), true
		case p.Errors.Match(line) || p.Refusals.Match(line):
			return reject(answer)
		case p.Remarks.Match(line):
			explained = true
		case strings.HasPrefix(line, "%"):
			return reject(answer)
		case !explained && (!noticed || line[0] != ' '):
			return uncertainf("the device answered %q, which is not known to be harmless; if it is, list it under accept", quotable(answer))
		}
	}
	return nil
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
