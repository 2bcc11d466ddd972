package console

import (
	"bytes"
	"unicode/utf8"
)

// ending says why a line is being shown to a watcher.
type ending int

const (
	// growing is the unfinished line, as it stands or just before part of it is erased.
	growing ending = iota
	// wiped means that the unfinished line has been erased to its first column.
	wiped
	finished
)

// screen holds the unfinished line and shows a watcher each state of it that is about to be lost.
type screen struct {
	tail    []byte
	erasing bool
	// forgotten is how much of tail has been dealt with.
	forgotten int
}

func (s *screen) feed(text []byte, watch func(line string, end ending)) {
	for {
		i := bytes.IndexAny(text, "\n\b")
		if i < 0 {
			s.add(text)
			return
		}
		s.add(text[:i])
		if text[i] == '\n' {
			watch(string(s.tail[s.forgotten:]), finished)
			s.tail, s.forgotten = s.tail[:0], 0
		} else {
			s.erase(watch)
		}
		text = text[i+1:]
	}
}

func (s *screen) add(text []byte) {
	if len(text) > 0 {
		s.tail, s.erasing = append(s.tail, text...), false
	}
}

func (s *screen) erase(watch func(line string, end ending)) {
	if len(s.tail) == 0 {
		return
	}
	if !s.erasing {
		watch(string(s.tail), growing)
	}
	_, size := utf8.DecodeLastRune(s.tail)
	s.tail, s.erasing, s.forgotten = s.tail[:len(s.tail)-size], true, 0
	if len(s.tail) == 0 {
		watch("", wiped)
	}
}

// last returns the unfinished line, or "" if it is too long to be a prompt, an echo or a question.
func (s *screen) last() string {
	if len(s.tail) > 2*MaxLineBytes {
		return ""
	}
	return string(s.tail[s.forgotten:])
}

// forget hides the unfinished line, except for its last keep bytes, until the device edits it.
func (s *screen) forget(keep int) { s.forgotten = max(0, len(s.tail)-keep) }
