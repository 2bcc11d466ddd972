package console

import (
	"errors"
	"fmt"
	"strings"
)

// verdict judges the pending answer. A configuration line succeeds in silence, so text that is
// not known to be harmless fails it: no list of error messages is complete.
func (p *push) verdict() error {
	a, kind := p.pending, p.conn.Platform
	if err := a.failure(); err != nil || kind.Status != "" {
		return err
	}
	if len(a.objections) > 0 {
		return &uncertainError{fmt.Errorf("the device answered with the log message %q, which may be a rejection; if it is harmless, list it under accept", a.objections[0])}
	}
	if blank(a.text()) {
		if kind.Config.NeverSilent.Match(a.command) {
			return &uncertainError{errors.New("the device did not answer it, as it does when it runs; it may have been busy")}
		}
		return nil
	}
	if command := strings.TrimPrefix(strings.TrimPrefix(a.command, "do "), "run "); kind.Reads.Match(command) {
		if received, ran := Replies(kind, a.text()); strings.HasPrefix(command, "ping") && ran && received == 0 {
			return fmt.Errorf("no reply came: %s", a.text())
		}
		return nil
	}
	return p.conn.judge(a.lines)
}

// judge fails unless every line is known to be harmless, or continues one that is.
func (c *Conn) judge(lines []string) error {
	kind := c.Platform
	// A remark explains all that follows it, and a notice only indented lines.
	explained, noticed := false, false
	for _, line := range lines {
		switch {
		case strings.Trim(line, "^ \t") == "":
		case c.options.Accept.Match(line):
			explained = true
		case kind.Notices.Match(line):
			explained, noticed = explained || kind.Remarks.Match(line), true
		case kind.Errors.Match(line) || kind.Refusals.Match(line):
			return reject(lines)
		case kind.Remarks.Match(line):
			explained = true
		case strings.HasPrefix(line, "%"):
			return reject(lines)
		case !explained && (!noticed || line[0] != ' '):
			return &uncertainError{fmt.Errorf("the device answered %q, which is not known to be harmless; if it is, list it under accept", strings.TrimSpace(strings.Join(lines, "\n")))}
		}
	}
	return nil
}

// findRefusal is judge for answers in which unknown text is usual.
func (c *Conn) findRefusal(lines []string) error {
	kind := c.Platform
	for _, line := range lines {
		if (kind.Errors.Match(line) || kind.Refusals.Match(line)) && !kind.Notices.Match(line) && !c.options.Accept.Match(line) {
			return reject(lines)
		}
	}
	return nil
}
