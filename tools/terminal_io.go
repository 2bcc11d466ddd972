package tools

import (
	"context"
	"math"
	"regexp"
	"time"

	"github.com/gns3kit/gns3kit/terminal"
	"github.com/gns3kit/gns3kit/tools/internal/sessions"
)

const (
	// maxTerminalText leaves room in a result for its other fields.
	maxTerminalText    = maxResultBytes - 2000
	maxTerminalTimeout = 300 * time.Second
	maxUntilBytes      = 1000
)

func terminalWait(timeout *float64, usual time.Duration, until string) (terminal.Wait, error) {
	wait := terminal.Wait{Timeout: usual, MaxBytes: maxTerminalText}
	if timeout != nil {
		if *timeout <= 0 || *timeout > maxTerminalTimeout.Seconds() {
			return wait, terminal.SessionError.Errorf("timeout must be above 0 and at most %g seconds", maxTerminalTimeout.Seconds())
		}
		wait.Timeout = time.Duration(math.Ceil(*timeout * float64(time.Second)))
	}
	if len(until) > maxUntilBytes {
		return wait, terminal.SessionError.Errorf("until is longer than %d bytes", maxUntilBytes)
	}
	if until != "" {
		var err error
		if wait.Until, err = regexp.Compile("(?m)" + until); err != nil {
			return wait, terminal.SessionError.Errorf("until is not an RE2 pattern: %w", err)
		}
	}
	return wait, nil
}

type terminalReadInput struct {
	SessionID string   `json:"session_id"`
	Timeout   *float64 `json:"timeout,omitempty" help:"Seconds; default 50, at most 300"`
	Until     string   `json:"until,omitempty" help:"Regex to wait for instead"`
}

type terminalReadOutput struct {
	Output           string          `json:"output"`
	Reason           terminal.Reason `json:"reason"`
	Truncated        bool            `json:"truncated,omitempty"`
	NextOutputOffset int64           `json:"next_output_offset,omitempty"`
	LostBytes        int64           `json:"lost_bytes,omitempty"`
	Error            string          `json:"error,omitempty"`
}

func readOutputOf(s *sessions.Session, reply terminal.Reply) terminalReadOutput {
	out := terminalReadOutput{Output: reply.Text, Reason: reply.Reason, Truncated: reply.Cut, NextOutputOffset: reply.NextOffset, LostBytes: reply.Lost}
	if reply.Reason == terminal.Ended {
		out.Error = sessionFailure(s.Status())
	}
	return out
}

func terminalRead(ctx context.Context, c *call, in terminalReadInput) (terminalReadOutput, error) {
	wait, err := terminalWait(in.Timeout, patience, in.Until)
	if err != nil {
		return terminalReadOutput{}, err
	}
	return inSession(c, in.SessionID, func(s *sessions.Session) (terminalReadOutput, error) {
		reply, err := s.Read(ctx, wait)
		return readOutputOf(s, reply), err
	})
}

type terminalExecInput struct {
	SessionID string   `json:"session_id"`
	Command   string   `json:"command" help:"One line; empty presses Enter"`
	Until     string   `json:"until,omitempty" help:"Regex to wait for instead of a prompt"`
	Timeout   *float64 `json:"timeout,omitempty" help:"Seconds; default 30, at most 300"`
}

type terminalExecOutput struct {
	terminalReadOutput
	Prompt        string `json:"prompt,omitempty"`
	EarlierOutput string `json:"earlier_output,omitempty"`
	EarlierOffset *int64 `json:"earlier_offset,omitempty"`
	Warning       string `json:"warning,omitempty"`
}

func terminalExec(ctx context.Context, c *call, in terminalExecInput) (terminalExecOutput, error) {
	wait, err := terminalWait(in.Timeout, terminal.DefaultTimeout, in.Until)
	if err != nil {
		return terminalExecOutput{}, err
	}
	wait.MaxBytes -= 2 * terminal.MaxEarlierBytes
	return inSession(c, in.SessionID, func(s *sessions.Session) (terminalExecOutput, error) {
		answer, err := s.Exec(ctx, in.Command, wait)
		return terminalExecOutput{readOutputOf(s, answer.Reply), answer.Prompt, answer.Earlier, answer.EarlierOffset, answer.Warning}, err
	})
}

type terminalWriteInput struct {
	SessionID string   `json:"session_id"`
	Data      *string  `json:"data,omitempty"`
	Keys      []string `json:"keys,omitempty" help:"After data: Ctrl-C, Ctrl-Shift-6, Tab, Up, Esc, Space, Break..."`
	Enter     *bool    `json:"enter,omitempty" help:"Default true, or false with keys"`
}

type terminalWriteOutput struct {
	OK    bool           `json:"ok"`
	State terminal.State `json:"state,omitempty"`
}

func writeOutputOf(s *sessions.Session) terminalWriteOutput {
	if state := s.Status().State; state != terminal.Ready {
		return terminalWriteOutput{true, state}
	}
	return terminalWriteOutput{OK: true}
}

func terminalWrite(ctx context.Context, c *call, in terminalWriteInput) (terminalWriteOutput, error) {
	if in.Data == nil && len(in.Keys) == 0 {
		return terminalWriteOutput{}, terminal.SessionError.Errorf("give data or keys; empty data presses Enter")
	}
	text, enter := "", len(in.Keys) == 0
	if in.Data != nil {
		text = *in.Data
	}
	if in.Enter != nil {
		enter = *in.Enter
	}
	return inSession(c, in.SessionID, func(s *sessions.Session) (terminalWriteOutput, error) {
		err := s.Write(ctx, text, in.Keys, enter)
		return writeOutputOf(s), err
	})
}

type terminalWriteSecretInput struct {
	SessionID string `json:"session_id"`
	Value     string `json:"value,omitempty"`
	Env       string `json:"env,omitempty" help:"Variable with PASS or ENABLE in its name"`
	File      string `json:"file,omitempty" help:"One line, mode 600"`
}

func terminalWriteSecret(ctx context.Context, c *call, in terminalWriteSecretInput) (terminalWriteOutput, error) {
	source := terminal.SecretSource{Value: in.Value, Env: in.Env, File: in.File}
	if source.Kind() != "value" {
		if err := c.requireHost("a " + source.String()); err != nil {
			return terminalWriteOutput{}, terminal.CredentialError.Errorf("%w", err)
		}
	}
	return inSession(c, in.SessionID, func(s *sessions.Session) (terminalWriteOutput, error) {
		err := s.WriteSecret(ctx, source, c.options.SecretEnv)
		return writeOutputOf(s), err
	})
}

type readOutputInput struct {
	SessionID string `json:"session_id"`
	Offset    *int64 `json:"offset,omitempty" help:"Default: the first unread"`
	Limit     *int   `json:"limit,omitempty"`
}

type readOutputOutput struct {
	Output       string `json:"output"`
	Offset       *int64 `json:"offset,omitempty"`
	NextOffset   int64  `json:"next_offset,omitempty"`
	Truncated    bool   `json:"truncated,omitempty"`
	OldestOffset int64  `json:"oldest_offset,omitempty"`
	LostBytes    int64  `json:"lost_bytes,omitempty"`
}

func readOutput(_ context.Context, c *call, in readOutputInput) (readOutputOutput, error) {
	limit := maxTerminalText
	if in.Limit != nil {
		limit = min(*in.Limit, limit)
	}
	return inSession(c, in.SessionID, func(s *sessions.Session) (readOutputOutput, error) {
		reply, oldest, err := s.Output(in.Offset, limit, maxTerminalText)
		return readOutputOutput{reply.Text, in.Offset, reply.NextOffset, oldest > 0, oldest, reply.Lost}, err
	})
}

type terminalScreenOutput struct {
	Screen       string `json:"screen"`
	Columns      int    `json:"columns"`
	Rows         int    `json:"rows"`
	CursorRow    int    `json:"cursor_row"`
	CursorColumn int    `json:"cursor_column"`
	Partial      bool   `json:"partial,omitempty"`
}

func terminalScreen(_ context.Context, c *call, in sessionInput) (terminalScreenOutput, error) {
	return inSession(c, in.SessionID, func(s *sessions.Session) (terminalScreenOutput, error) {
		screen, err := s.Screen()
		return terminalScreenOutput{screen.Text, screen.Columns, screen.Rows, screen.CursorRow, screen.CursorColumn, screen.Partial}, err
	})
}

type terminalResizeInput struct {
	SessionID string `json:"session_id"`
	Columns   int    `json:"columns" alias:"cols"`
	Rows      int    `json:"rows"`
}

func terminalResize(ctx context.Context, c *call, in terminalResizeInput) (terminalWriteOutput, error) {
	return inSession(c, in.SessionID, func(s *sessions.Session) (terminalWriteOutput, error) {
		err := s.Resize(ctx, in.Columns, in.Rows)
		return writeOutputOf(s), err
	})
}
