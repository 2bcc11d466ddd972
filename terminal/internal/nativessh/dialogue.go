package nativessh

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
)

const maxTypedAhead = 1 << 20

var errInterrupted = errors.New("interrupted")

// dialogue asks the login's questions in the session's own text, as the OpenSSH client does, so that whatever
// answers one client answers the other. Once there is a shell, what is typed goes to that.
type dialogue struct {
	ctx    context.Context
	screen io.WriteCloser
	wake   chan struct{}

	mu    sync.Mutex
	typed []byte
	shell io.Writer
}

func (d *dialogue) say(format string, args ...any) {
	text := strings.ReplaceAll(fmt.Sprintf(format, args...), "\r\n", "\n")
	_, _ = io.WriteString(d.screen, strings.ReplaceAll(text, "\n", "\r\n")) // fails only once the session is closed
}

// ask drops what was typed before the question, which cannot have been meant as its answer.
func (d *dialogue) ask(question string, echo bool) (string, error) {
	d.mu.Lock()
	d.typed = nil
	d.mu.Unlock()
	d.say("%s", question)
	for {
		select {
		case <-d.ctx.Done():
			return "", context.Cause(d.ctx)
		case <-d.wake:
		}
		d.mu.Lock()
		line, end := d.typed, bytes.IndexAny(d.typed, "\r\n\x03")
		if end >= 0 {
			d.typed = bytes.TrimPrefix(line[end+1:], []byte("\n"))
		}
		d.mu.Unlock()
		switch {
		case end < 0:
			continue
		case line[end] == '\x03':
			return "", errInterrupted
		case echo:
			d.say("%s", line[:end])
		}
		d.say("\n")
		return string(line[:end]), nil
	}
}

func (d *dialogue) Write(data []byte) (int, error) {
	d.mu.Lock()
	if shell := d.shell; shell != nil {
		d.mu.Unlock()
		return shell.Write(data)
	}
	defer d.mu.Unlock()
	if len(d.typed)+len(data) > maxTypedAhead {
		return 0, errors.New("ssh is still logging in, and takes no more input")
	}
	d.typed = append(d.typed, data...)
	select {
	case d.wake <- struct{}{}:
	default:
	}
	return len(data), nil
}

// handOver sends the shell what was typed ahead, and all that follows.
func (d *dialogue) handOver(shell io.Writer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	_, _ = shell.Write(d.typed) // a shell that has ended is reported by its exit
	d.shell, d.typed = shell, nil
}
