// Package stream turns what a device prints into the text a person would see:
// finished lines, and one unfinished line that CR, backspace and escape
// sequences may still edit. Secrets are redacted. The result does not depend on
// how the input is split.
package stream

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

// maxSequence ends an escape sequence that line noise began.
const maxSequence = 4096

// maxTyped is as much of the caller's input as can matter to redaction.
const maxTyped = maxSecretCells

// Decoder holds the state between reads. It is not safe for concurrent use.
type Decoder struct {
	line    line
	secrets *Secrets
	typed   string // what the caller wrote since the last Enter
	edits   *edits
	out     []byte

	escapes      ansi.Parser
	sequenceSize int
	cursor       cursor

	applicationKeys bool
	query           string
	undecodable     int
}

// NewDecoder returns a decoder for a terminal of the given size, which redacts
// whatever secrets holds at the time.
func NewDecoder(columns, rows int, secrets *Secrets) *Decoder {
	d := &Decoder{secrets: secrets}
	d.line.secrets = secrets
	d.Resize(columns, rows)
	d.escapes.SetParamsSize(parser.MaxParamsSize)
	d.escapes.SetDataSize(1)
	d.escapes.SetHandler(ansi.Handler{HandleCsi: d.controlSequence, HandleEsc: d.escapeSequence})
	return d
}

// Resize changes the size that cursor moves and reports are measured against.
func (d *Decoder) Resize(columns, rows int) {
	d.cursor.columns, d.cursor.rows = columns, rows
	d.cursor.row = min(d.cursor.row, rows-1)
	d.cursor.lineRow = min(d.cursor.lineRow, rows-1)
}

// Decode consumes UTF-8 text made of whole characters, and appends to dst the
// text that can no longer change.
func (d *Decoder) Decode(dst, text []byte) []byte {
	d.out = dst
	for len(text) > 0 {
		if n := d.plainRun(text); n > 0 {
			text = text[n:]
			continue
		}
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		if (d.sequenceSize > 0 || r == ansi.ESC) && d.inSequence(r) {
			continue
		}
		if unicode.IsControl(r) && r != '\t' {
			d.control(r)
		} else {
			d.print(r)
		}
	}
	return d.take()
}

func (d *Decoder) take() []byte {
	d.recordLine()
	out := d.out
	d.out = nil
	return out
}

// plainRun takes the common case whole: a complete line of ASCII with nothing
// to edit or redact. It returns how many bytes it consumed.
func (d *Decoder) plainRun(text []byte) int {
	if d.sequenceSize > 0 || len(d.line.cells) > 0 || d.line.column > 0 || d.line.continued ||
		d.edits != nil && len(d.edits.shown) > 0 {
		return 0
	}
	n := 0
	for n < len(text) && text[n]-' ' < 0x7f-' ' {
		n++
	}
	if n == 0 || text[n-1] == ' ' || n+1 >= len(text) || text[n] != '\r' || text[n+1] != '\n' || d.secrets.occurIn(text[:n]) {
		return 0
	}
	d.out = append(d.out, text[:n]...)
	d.control('\n')
	return n + 2
}

// inSequence gives r to the escape parser, unless r cannot belong to a sequence.
func (d *Decoder) inSequence(r rune) bool {
	state := d.escapes.State()
	inString := state == parser.OscStringState || state == parser.DcsStringState ||
		state == parser.SosStringState || state == parser.PmStringState || state == parser.ApcStringState
	d.sequenceSize++
	switch {
	case r == '\n' || r == '\r' || d.sequenceSize > maxSequence || r >= utf8.RuneSelf && !inString:
		d.escapes.Reset()
		d.sequenceSize = 0
		return r == ansi.ESC && d.inSequence(r)
	case r < utf8.RuneSelf:
		d.escapes.Advance(byte(r))
	}
	if d.escapes.State() == parser.GroundState {
		d.sequenceSize = 0
	}
	return true
}

func (d *Decoder) print(r rune) {
	if r == utf8.RuneError {
		d.undecodable++
	}
	d.query = ""
	if d.cursor.row != d.cursor.lineRow {
		d.leaveRow()
	}
	d.line.resolveWrap(r)
	if d.edits != nil && d.line.column < len(d.line.cells) {
		d.recordLine()
		d.line.erase(d.line.column, len(d.line.cells))
		if d.line.column == 0 {
			// A row that starts like the one it replaces is a new row all the same.
			d.recordLine()
		}
	}
	d.line.put(r)
	if len(d.line.cells) > maxLineCells {
		d.commit(d.line.visible()[:shedCells])
		d.line.shed()
	}
}

func (d *Decoder) control(r rune) {
	switch r {
	case '\n':
		d.query = ""
		d.finishLine()
		d.out = append(d.out, '\n')
		d.cursor.row = min(d.cursor.row+1, d.cursor.rows-1)
		d.cursor.lineRow = d.cursor.row
	case '\r':
		d.line.carriageReturn(d.cursor.columns)
	case '\b':
		d.line.moveTo(d.line.column - 1)
	}
}

func (d *Decoder) finishLine() {
	d.commit(d.line.visible())
	d.line.reset()
}

// Line appends the unfinished line to dst, unless Decode has reported it as
// edits. An ending that may be the start of a secret is held back.
func (d *Decoder) Line(dst []byte) []byte {
	if d.edits != nil {
		return dst
	}
	return render(dst, d.shownCells())
}

func (d *Decoder) shownCells() []rune {
	cells := d.line.visible()
	held := d.secrets.heldBack(cells, d.typed)
	// A blank at the margin may be a line editor's wrap in the middle of a secret.
	if last := len(cells) - 1; last > 0 && cells[last] == ' ' && (last%serialColumns == 0 || last%d.cursor.columns == 0) {
		if n := d.secrets.heldBack(cells[:last], strings.TrimSuffix(d.typed, " ")); n > 0 {
			held = max(held, n+1)
		}
	}
	return cells[:len(cells)-held]
}

// Typed notes text that was sent and is no secret, so that its echo is not held
// back for resembling the start of one.
func (d *Decoder) Typed(text string) {
	if end := strings.LastIndexAny(text, "\r\n\x03\x15"); end >= 0 {
		d.typed, text = "", text[end+1:]
	}
	d.typed += strings.ReplaceAll(text, "\x00", "")
	d.typed = d.typed[max(len(d.typed)-maxTyped, 0):]
}

// Flush is Decode for the end of a stream: the unfinished line becomes final.
func (d *Decoder) Flush(dst []byte) []byte {
	d.out = dst
	d.escapes.Reset()
	d.sequenceSize, d.query, d.typed = 0, "", ""
	d.finishLine()
	return d.take()
}

// DropLine is Decode for an erasure of the unfinished line, such as a pager's
// marker, which not every device erases completely.
func (d *Decoder) DropLine(dst []byte) []byte {
	d.out = dst
	d.line.reset()
	return d.take()
}

// TakeReply returns the answer to a cursor position query, once. A query that
// text has followed is not answered: its program no longer waits, and the
// answer would become input.
func (d *Decoder) TakeReply() string {
	reply := d.query
	d.query = ""
	return reply
}

func (d *Decoder) reportCursor() {
	column := min(d.line.column-d.line.rowStart(), d.cursor.columns-1)
	d.query = fmt.Sprintf("\x1b[%d;%dR", d.cursor.row+1, column+1)
}

// ApplicationKeys reports whether the device asked for the arrow keys' other form.
func (d *Decoder) ApplicationKeys() bool { return d.applicationKeys }

// Undecodable counts the replacement characters seen so far.
func (d *Decoder) Undecodable() int { return d.undecodable }
