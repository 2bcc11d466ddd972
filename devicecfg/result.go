package devicecfg

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/gns3kit/gns3kit/devicecfg/internal/console"
)

// The values of Result.Status.
const (
	Success = "success"
	Failed  = "failed"
)

// Result is what happened on one device. The secrets of its Login are redacted throughout.
type Result struct {
	Device string `json:"device_name"`
	Status string `json:"status"`
	// Output is the transcript of a push, the output of show commands, a configuration or a diff.
	Output string `json:"output"`
	Error  string `json:"error,omitempty"`
	// FailedLine counts from 1 in the commands as rendered. Unknown is set if that line may have taken effect.
	FailedLine int  `json:"failed_line,omitempty"`
	Unknown    bool `json:"outcome_unknown,omitempty"`
	// Applied counts the lines that the device accepted and kept. Committed is set only on platforms that commit.
	Applied   *int  `json:"applied,omitempty"`
	Committed *bool `json:"committed,omitempty"`
	Saved     *bool `json:"saved,omitempty"`
	DryRun    bool  `json:"dry_run,omitempty"`
	// Changed says whether a transaction changed the configuration or, in a check, would; ChangedLines in how many lines.
	Changed      *bool `json:"changed,omitempty"`
	ChangedLines int   `json:"changed_lines,omitempty"`
	// RolledBack says whether a device that failed was read to be as before. Confirmed says that its own timer was stopped.
	RolledBack *bool `json:"rolled_back,omitempty"`
	Confirmed  *bool `json:"confirmed,omitempty"`
	// Commands has the answer to each show command.
	Commands []CommandResult `json:"commands,omitempty"`
	// File is the backup that was written or read. Differs says that the device does not match it.
	File    string `json:"file,omitempty"`
	Differs *bool  `json:"differs,omitempty"`
	// Warnings should be read although the work may have succeeded.
	Warnings []string `json:"warnings,omitempty"`
	// Logs are the device's log messages, and Notes what was done besides the commands.
	Logs  []string `json:"logs,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

// CommandResult is the answer to one show command.
type CommandResult struct {
	Command string          `json:"command"`
	Output  string          `json:"output,omitempty"`
	Parsed  json.RawMessage `json:"parsed,omitempty"`
	// Replies is set for a ping.
	Replies *int   `json:"replies,omitempty"`
	Error   string `json:"error,omitempty"`
}

// Failed reports whether the work on the device failed.
func (r Result) Failed() bool { return r.Status != Success }

func (r *Result) setChanged(lines int) { r.Changed, r.ChangedLines = new(lines > 0), lines }

// redactedError is a failure whose message has lost its secrets.
type redactedError struct {
	message string
	cause   error
}

func (e redactedError) Error() string { return e.message }
func (e redactedError) Unwrap() error { return e.cause }

// redacted hides the target's secrets in an error.
func (t Target) redacted(err error) error { return redactedError{t.redactor()(err.Error()), err} }

// finish sets the status from err and hides the secrets, in the error that it returns too.
func (r *Result) finish(target Target, err error) error {
	r.Device, r.Status = target.Name, cmp.Or(r.Status, Success)
	if err != nil {
		r.Status, r.Error = Failed, err.Error()
		r.Unknown = console.Uncertain(err) && (r.RolledBack == nil || !*r.RolledBack)
	}
	if line, ok := errors.AsType[*console.LineError](err); ok {
		r.FailedLine = line.Number
	}
	redact := target.redactor()
	r.Output, r.Error = redact(r.Output), redact(r.Error)
	for _, texts := range [][]string{r.Logs, r.Notes, r.Warnings} {
		for i := range texts {
			texts[i] = redact(texts[i])
		}
	}
	for i := range r.Commands {
		command := &r.Commands[i]
		command.Command, command.Error = redact(command.Command), redact(command.Error)
	}
	if err == nil {
		return nil
	}
	return redactedError{r.Error, err}
}
