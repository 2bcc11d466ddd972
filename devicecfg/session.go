package devicecfg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/internal/configtree"
	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/terminal/audit"
)

// Session holds one device at its prompt for several operations. The first that needs the device takes the
// console's lock and connects; nobody else writes to that console until Close. It serves one caller at a time,
// who must not use the Pool's own methods on the same device meanwhile, since they would wait for the lock.
//
// An operation that returns a Result also returns its failure as an error.
type Session struct {
	pool    *Pool
	target  Target
	options console.Options
	unlock  func()
	conn    *connection
	// atPrompt is cleared by a failure, after which the prompt is found anew.
	atPrompt bool
	// logs, notes and warnings wait for the next Result.
	logs, notes, warnings []string
	// progress is told each line of a push that is done.
	progress func(line int)
}

// Session returns a session on target, which the caller closes. timeout bounds reaching a prompt and each command;
// zero means DefaultTimeout.
func (p *Pool) Session(target Target, timeout time.Duration) *Session {
	return &Session{pool: p, target: target, progress: func(int) {}, options: console.Options{
		Timeout: cmp.Or(timeout, DefaultTimeout), Login: console.Login(target.Login), SSH: target.SSH, DelayedACK: target.DelayedACK,
		Lookup: configtree.Lookup,
	}}
}

// Close frees the console, and leaves the connection to the pool.
func (s *Session) Close() {
	if s.conn != nil {
		s.pool.keep(s.target.Key, s.conn)
	}
	if s.unlock != nil {
		s.unlock()
	}
	s.conn, s.unlock, s.atPrompt = nil, nil, false
}

// Platform returns the device's platform, and asks the device only if the target names none.
func (s *Session) Platform(ctx context.Context) (*platform.Platform, error) {
	if s.target.Platform != "" {
		return platformOf(s.target)
	}
	if err := s.connect(ctx); err != nil {
		return nil, err
	}
	if s.conn.Platform.Name == "" {
		known, err := allPlatforms()
		if err == nil {
			err = s.conn.Detect(ctx, known)
		}
		if err != nil {
			return nil, s.failed(err)
		}
	}
	s.target.Platform = s.conn.Platform.Name
	return s.conn.Platform, nil
}

// ready returns the command line, identified and out of configuration mode. Unless privileged is set,
// a device that keeps the privilege level low is only noted.
func (s *Session) ready(ctx context.Context, privileged bool) (*console.Conn, error) {
	if _, err := s.Platform(ctx); err != nil {
		return nil, err
	}
	if err := s.connect(ctx); err != nil {
		return nil, err
	}
	conn := s.conn.Conn
	return conn, s.failed(conn.Prepare(ctx, privileged))
}

// connect takes the lock and gets to a prompt that answers. Nothing has been entered by then,
// so an old connection that turns out to be dead is safely replaced.
func (s *Session) connect(ctx context.Context) error {
	if s.atPrompt {
		return nil
	}
	if err := cmp.Or(s.target.Err, checkTarget(s.target)); err != nil {
		return err
	}
	if err := s.lock(ctx); err != nil {
		return err
	}
	wanted, _ := platformOf(s.target)
	if s.conn != nil {
		if err := s.reach(ctx, wanted); !errors.Is(err, console.ErrLinkLost) {
			return err
		}
	}
	s.pool.makeRoom()
	return s.pool.queued(ctx, s.target, func() (string, error) {
		conn, err := dial(ctx, s.target, wanted)
		if err != nil {
			return "", err
		}
		s.conn = conn
		err = s.reach(ctx, wanted)
		return conn.Recent(), err
	})
}

// reconnect is connect on a connection that is new.
func (s *Session) reconnect(ctx context.Context) error {
	if err := s.lock(ctx); err != nil {
		return err
	}
	s.disconnect()
	return s.connect(ctx)
}

// lock waits for the session's turn, and takes over the connection that the pool kept, if any.
func (s *Session) lock(ctx context.Context) error {
	if s.unlock != nil {
		return nil
	}
	leave, err := enter(ctx, sessionPlaces)
	if err != nil {
		return err
	}
	unlock, err := lockConsole(ctx, s.target.Key)
	if err != nil {
		leave()
		return err
	}
	s.conn, s.unlock = s.pool.take(s.target), func() {
		unlock()
		leave()
	}
	return nil
}

func (s *Session) reach(ctx context.Context, wanted *platform.Platform) (err error) {
	s.use(s.options)
	if wanted.Name == "" || wanted == s.conn.Platform {
		err = s.conn.Reach(ctx)
	} else {
		err = s.conn.Become(ctx, wanted)
	}
	if s.atPrompt = err == nil; err != nil {
		s.disconnect()
	}
	return err
}

func (s *Session) disconnect() {
	if s.conn != nil {
		s.use(s.options)
		_ = s.conn.Close()
	}
	s.conn, s.atPrompt = nil, false
}

// use sets the options of what follows, and collects the logs and notes of what went before.
func (s *Session) use(options console.Options) {
	if s.options = options; s.conn != nil {
		s.logs, s.notes = append(s.logs, s.conn.Logs...), append(s.notes, s.conn.Notes...)
		s.warnings = append(s.warnings, s.conn.Warnings...)
		s.conn.Begin(options)
	}
}

// failed takes note of how something on the command line ended, and returns err.
func (s *Session) failed(err error) error {
	if errors.Is(err, console.ErrLinkLost) {
		s.disconnect()
	}
	s.atPrompt = s.atPrompt && err == nil
	return err
}

// report runs an operation, which may change the options for its own duration, and completes its result.
func (s *Session) report(operation func(*Result) error) (Result, error) {
	var result Result
	err := s.amend(&result, operation)
	return result, err
}

// amend is report for a result that earlier work may have begun.
func (s *Session) amend(result *Result, operation func(*Result) error) error {
	usual := s.options
	err := s.failed(operation(result))
	s.use(usual)
	result.Logs, result.Notes, result.Warnings = append(result.Logs, s.logs...), withNew(result.Notes, s.notes), withNew(result.Warnings, s.warnings)
	s.logs, s.notes, s.warnings = nil, nil, nil
	return result.finish(s.target, err)
}

func withNew(texts, more []string) []string {
	for _, text := range more {
		if !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// audited records an action before it is done, and how it went. The device's own words stay out of the log.
func (s *Session) audited(event string, lines []string, action func() error) error {
	redact := s.target.redactor()
	record := audit.Record{Event: event, Device: s.target.Name, Command: s.target.Key, Lines: make([]string, len(lines))}
	for i, line := range lines {
		record.Lines[i] = redact(line)
	}
	begun, err := s.pool.Audit.Begin(record)
	if err != nil {
		return err
	}
	var summary error
	err = action()
	if line, ok := errors.AsType[*console.LineError](err); ok {
		summary = fmt.Errorf("stopped at line %d", line.Number)
	} else if err != nil {
		summary = errors.New("stopped")
	}
	return errors.Join(err, begun.End(summary))
}
