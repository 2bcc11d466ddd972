package stream

import "strings"

// Echo follows a typed line across redraws, wrapping and sideways scrolling.
type Echo struct {
	// Want is the line, and SplitPrompt separates a row of the screen into a prompt and what follows it.
	Want        string
	SplitPrompt func(row string) (prompt, rest string, found bool)
	// InBlock is set for text that is typed behind a continuation prompt, or none. Masked is set where secrets show as asterisks.
	InBlock, Masked bool

	// Prompt is the prompt that the echo appeared behind, if any.
	Prompt string
	// Seen is how much of Want has appeared intact so far. A row that has scrolled fits only if it hides no more.
	Seen int
	// Breaks counts the line endings inside the echo.
	Breaks int
	// shown is where in Want the row ends, and start where it begins if it has no prompt.
	shown, start int
}

// NextRow notes that the echo goes on at the start of a row.
func (e *Echo) NextRow() { e.start = e.shown }

// Break is NextRow for a line ending.
func (e *Echo) Break() {
	if e.NextRow(); e.shown > 0 {
		e.Breaks++
	}
}

// Shows reports whether the unfinished row completes the first length bytes of Want, and whether it still can.
func (e *Echo) Shows(row string, length int) (complete, possible bool) {
	possible = e.Fits(row)
	typed := len(strings.TrimRight(e.Want[:length], " \t"))
	return possible && e.shown >= typed && (e.Breaks == 0 || strings.TrimSpace(row) != ""), possible
}

// Fits reports whether row is a possible view of Want, and notes how far it reaches.
func (e *Echo) Fits(row string) bool {
	if strings.TrimSpace(row) == "" {
		e.shown = e.start
		return true
	}
	// Text in a block may itself look like a prompt.
	if e.InBlock && e.reaches(e.start, row) {
		return true
	}
	prompt, rest, prompted := e.SplitPrompt(row)
	if prompted && (e.reaches(0, rest) || e.scrolled(rest)) {
		e.Prompt = prompt
		return true
	}
	// A redraw at the margin looks like a wrap, and so lands behind what it replaces.
	if again := strings.LastIndex(rest, prompt); prompted && again >= 0 && e.reaches(0, rest[again+len(prompt):]) {
		return true
	}
	// Some editors print the character in the last column again when they wrap.
	if e.reaches(e.start, row) || (e.start > 0 && e.reaches(e.start-1, row)) || (!prompted && e.scrolled(row)) {
		return true
	}
	return e.InBlock && e.reaches(0, strings.TrimLeft(row, ">. "))
}

// reaches reports whether text is Want from offset on, as far as it goes.
func (e *Echo) reaches(offset int, text string) bool {
	text = strings.TrimSpace(text)
	expected := strings.TrimLeft(e.Want[offset:], " \t")
	if !strings.HasPrefix(expected, text) && (!e.Masked || !masked(expected, text)) {
		return false
	}
	e.shown = len(e.Want) - len(expected) + len(text)
	e.Seen = max(e.Seen, e.shown)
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

// scrolled accepts a window on Want, marked as cut, if all that it hides has been seen before.
func (e *Echo) scrolled(text string) bool {
	text = strings.TrimSpace(text)
	for _, marker := range []string{"$", "<", "..."} {
		head, window, cut := strings.Cut(text, marker)
		if window = strings.TrimSpace(window); !cut || window == "" || strings.HasPrefix(e.Want, head+marker) {
			continue
		}
		hidden := min(len(e.Want), e.Seen+1+len(window))
		if at := strings.LastIndex(e.Want[:hidden], window); at >= 0 && (at <= e.Seen || e.Want[e.Seen] == ' ') {
			return e.reaches(at, window)
		}
	}
	return false
}
