package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/scrapli/scrapligo/channel"
	"github.com/scrapli/scrapligo/logging"
	"github.com/scrapli/scrapligo/transport"
)

// maxQueuedBytes bounds what an idle connection holds; beyond it the session's own buffer takes over.
const maxQueuedBytes = 256 << 10

// ErrLinkLost means that the connection ended or lost output.
var ErrLinkLost = errors.New("the connection was lost")

// Stream is a terminal session's clean text, in which '\b' deletes a character of the unfinished line.
type Stream interface {
	// Read blocks until the device sends something, then returns all pending text, which may be none.
	Read(ctx context.Context) ([]byte, error)
	Write(ctx context.Context, text string) error
	// DropLine deletes the unfinished line.
	DropLine(ctx context.Context) error
	Close() error
}

// link is a scrapligo channel over a Stream. The channel's own waits poll, so the transport
// announces each chunk that the channel has queued and link waits on that instead.
type link struct {
	channel   *channel.Channel
	transport *streamTransport
	timer     *time.Timer
}

func openLink(stream Stream) (*link, error) {
	life, end := context.WithCancel(context.Background())
	source := &streamTransport{
		stream: stream, life: life, end: end,
		queued: make(chan struct{}, 1), taken: make(chan struct{}, 1), failed: make(chan struct{}),
	}
	silent := &logging.Instance{}
	wrapped, err := transport.NewTransport(silent, "", "", func(option any) error {
		if args, ok := option.(*transport.Args); ok {
			args.UserImplementation = source
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	opened, err := channel.NewChannel(silent, wrapped)
	if err != nil {
		return nil, err
	}
	opened.ReadDelay, opened.AuthBypass = 0, true
	return &link{channel: opened, transport: source, timer: time.NewTimer(0)}, opened.Open()
}

// read returns the text that has arrived, or nothing once wait has passed. With anyByte, it also returns once heard is true.
func (l *link) read(ctx context.Context, wait time.Duration, anyByte bool) ([]byte, error) {
	l.timer.Reset(wait)
	for {
		var ended error
		expired := false
		select {
		case <-l.transport.queued:
		case <-l.transport.failed:
			ended = fmt.Errorf("%w: %w", ErrLinkLost, l.transport.failure)
		case <-l.timer.C:
			expired = true
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		text, err := l.channel.ReadAll()
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrLinkLost, err)
		}
		if len(text) > 0 {
			l.transport.unread.Add(-int64(len(text)))
			signal(l.transport.taken)
			return text, nil
		}
		if expired || ended != nil || anyByte && l.heard() {
			return nil, ended
		}
	}
}

// heard reports whether the device has sent anything, even without text, since the last write.
func (l *link) heard() bool { return l.transport.heard.Load() }

func (l *link) write(ctx context.Context, keys string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	l.transport.writing = ctx
	l.transport.heard.Store(false)
	if err := l.channel.Write([]byte(keys), true); err != nil {
		return fmt.Errorf("%w: %w", ErrLinkLost, err)
	}
	return nil
}

type streamTransport struct {
	stream Stream
	life   context.Context
	end    context.CancelFunc
	// writing is the context of the write in progress, which scrapligo has no way to pass.
	writing context.Context

	unread        atomic.Int64
	heard         atomic.Bool
	queued, taken chan struct{}
	failed        chan struct{}
	failure       error
}

func (t *streamTransport) Open(*transport.Args) error { return nil }
func (t *streamTransport) IsAlive() bool              { return t.life.Err() == nil }
func (t *streamTransport) Write(keys []byte) error    { return t.stream.Write(t.writing, string(keys)) }

func (t *streamTransport) Close() error {
	t.end()
	return t.stream.Close()
}

// Read is called by the channel's loop, which by then has queued the previous chunk.
func (t *streamTransport) Read(int) ([]byte, error) {
	signal(t.queued)
	for t.unread.Load() > maxQueuedBytes && t.life.Err() == nil {
		select {
		case <-t.taken:
		case <-t.life.Done():
		}
	}
	text, err := t.stream.Read(t.life)
	if err != nil {
		// The channel discards its queue when Read fails, and with it the device's last words.
		t.failure = err
		close(t.failed)
		<-t.life.Done()
		return nil, io.EOF
	}
	t.heard.Store(true)
	t.unread.Add(int64(len(text)))
	return text, nil
}

func signal(event chan<- struct{}) {
	select {
	case event <- struct{}{}:
	default:
	}
}

// EndedError is an ErrLinkLost in which the other end closed the console, as that of a dead container does at once.
// An SSH client that exits is not one.
type EndedError struct {
	// LastOutput is the last lines that came over this connection. It may be empty.
	LastOutput string
}

func (e *EndedError) Error() string { return ErrLinkLost.Error() + ": the console closed it" }
func (e *EndedError) Unwrap() error { return ErrLinkLost }
