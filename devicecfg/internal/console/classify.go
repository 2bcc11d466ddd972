package console

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// seen is what the classifier remembers of the finished lines.
type seen struct {
	// text is the last line that was not a log message, and above the last that was not a prompt either.
	text, above string
	// log is the last line, if it was a log message.
	log string
	// covered is a prompt that only log messages have followed.
	covered string
	// bytes and lines count what has come since a line was last typed, and recent is its end.
	bytes, lines int
	recent       []byte
}

// printed is a finished line: ordinary text, a log message, or one behind the other.
type printed struct{ text, log string }

// take gives each state of each line to what is under way.
func (c *Conn) take(text string, end ending) {
	switch {
	case c.state == typing:
		c.echo.take(text, end)
	case end != finished:
		if c.state >= running && end == wiped {
			c.answer.question = ""
		}
	case c.state == entered:
		c.answer.endEcho(text)
		c.state = running
	case c.state == idle:
		c.remember(c.classify(text))
	default:
		c.answer.take(text)
	}
}

// classify tells log messages from the rest.
func (c *Conn) classify(line string) printed {
	at := c.logStart(line)
	if at < 0 {
		c.seen.log = ""
		return printed{text: line}
	}
	c.seen.log = line[at:]
	return printed{line[:at], line[at:]}
}

func (c *Conn) logStart(line string) int {
	p := c.Platform
	if blank(line) {
		return -1
	}
	if c.mayBeLog(line) && p.IsLog(line) || c.seen.log != "" && c.continuesLog(line) {
		return 0
	}
	if c.state < running {
		return p.Logs.Index(line)
	}
	// Searching every line of a long answer would be slow.
	suspect := c.answer.isConfig && strings.ContainsAny(line, ":%]") || strings.Contains(line, c.prompt.host) || strings.Contains(line, ": %")
	if !suspect {
		return -1
	}
	at := p.Logs.Index(line)
	if at <= 0 || c.isOwnPrompt(line[:at]) {
		return at
	}
	// One that breaks into a word is a message. Behind a space or a quote it may be what the configuration says.
	c.answer.disturbed = true
	if last, _ := utf8.DecodeLastRuneInString(line[:at]); strings.ContainsAny(line[:at], `"'`) || !unicode.In(last, unicode.L, unicode.N) {
		return -1
	}
	return at
}

// mayBeLog spares a long answer most of the matching, as its lines start in few ways.
func (c *Conn) mayBeLog(line string) bool {
	const length, mostStarts = 8, 512
	if len(line) <= length || !utf8.RuneStart(line[length]) || c.state < running || c.seen.lines < mostStarts {
		return true
	}
	if c.answer.logStarts == nil {
		c.answer.logStarts = map[string]bool{}
	}
	may, known := c.answer.logStarts[line[:length]]
	if !known && len(c.answer.logStarts) < mostStarts {
		may, known = c.Platform.MayStartLog(line[:length]), true
		c.answer.logStarts[strings.Clone(line[:length])] = may
	}
	return may || !known
}

func (c *Conn) continuesLog(line string) bool {
	p := c.Platform
	// The rows of a table can be indented like a message's tail.
	inTable := c.state >= running && !c.inConfig() && !c.answer.isConfig
	if !p.OpenLogs.Match(c.seen.log) && (inTable || !p.LogTails.Match(line)) {
		return false
	}
	_, _, prompted := c.splitPrompt(line)
	return !prompted && !p.Errors.Match(line)
}

// remember sets a line's log message aside and keeps track of what stands above the cursor.
func (c *Conn) remember(line printed) {
	s := &c.seen
	if !blank(line.text) {
		s.text, s.covered = line.text, ""
		if c.state >= running || c.barePrompt(line.text) == "" {
			s.above = line.text
		}
	}
	if line.log == "" {
		return
	}
	if c.state == idle {
		s.covered = c.barePrompt(s.text)
	}
	if len(c.Logs) < MaxLogLines {
		c.Logs = append(c.Logs, strings.TrimSpace(line.log))
	} else {
		c.note("log messages after the first %d were left out", MaxLogLines)
	}
}

// awaited is what the unfinished line waits for.
type awaited int

const (
	nothingKnown awaited = iota
	aCommand
	restOfCommand
	aBootCommand
	aNewPassword
	aUsername
	aPassword
	aPagerKey
	theEnterKey
	aReply
)

// awaits classifies the unfinished line, and returns the prompt at which the device waits for aCommand.
func (c *Conn) awaits() (awaited, string) {
	p, tail := c.Platform, c.screen.last()
	if blank(tail) {
		if c.seen.covered != "" {
			return aCommand, c.seen.covered
		}
		return nothingKnown, ""
	}
	prompt, rest, found := c.splitPrompt(tail)
	switch {
	case p.Login.BootLoaders.Match(tail):
		return aBootCommand, ""
	case p.Login.NewPassword.Match(tail) && (!found || blank(rest)):
		return aNewPassword, ""
	case found && blank(rest) && !p.Questions.Match(tail):
		return aCommand, prompt
	case p.IsUsername(tail):
		return aUsername, ""
	case p.IsPassword(tail):
		return aPassword, ""
	case p.IsPager(tail):
		return aPagerKey, ""
	case p.IsQuestion(tail) && invitesEnter(tail):
		return theEnterKey, ""
	case p.IsQuestion(tail):
		return aReply, ""
	case found && p.Logs.Index(rest) < 0:
		return restOfCommand, ""
	}
	return nothingKnown, ""
}

// lastShown is the unfinished line or, if that is blank, the one above it.
func (c *Conn) lastShown() string {
	return cmp.Or(strings.TrimLeft(c.screen.last(), " "), c.seen.text)
}

func invitesEnter(line string) bool {
	return holdsAny(line, "press", "hit") && holdsAny(line, "return", "enter", "any key")
}

// holdsAny reports whether text holds any of the words, which are in lower case, in any case.
func holdsAny(text string, words ...string) bool {
	text = strings.ToLower(text)
	for _, word := range words {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }
