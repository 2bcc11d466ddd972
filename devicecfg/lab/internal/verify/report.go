package verify

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// MaxOutputBytes is how much of a failed step's last output a report keeps.
const MaxOutputBytes = 4000

// Status is how a step ended.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Result is the outcome of one step.
type Result struct {
	Name   string `json:"name"`
	Line   int    `json:"line"`
	Status Status `json:"status"`
	// Seconds is how long the step took: with within, the time that the lab took to converge.
	Seconds float64 `json:"seconds"`
	// Tries is set for a step with within.
	Tries  int    `json:"tries,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Expected, Error and Output, which is that of the last try, are set for a failure.
	Expected string `json:"expected,omitempty"`
	Error    string `json:"error,omitempty"`
	Output   string `json:"output,omitempty"`
	// Diagnosis is that of the moment in which a check failed.
	Diagnosis *network.Diagnosis `json:"diagnosis,omitempty"`
	Outages   []Outage           `json:"outages,omitempty"`
}

// Outage is what one failure of a survives step did.
type Outage struct {
	Failed string `json:"failed"`
	// Seconds passed until a round of pings began that all worked.
	Seconds float64 `json:"outage_seconds"`
	// Fatal is set if none did in time. Lost is then one that was not answered.
	Fatal bool   `json:"single_point_of_failure,omitempty"`
	Lost  string `json:"lost,omitempty"`
}

func (o Outage) String() string {
	if o.Fatal {
		return fmt.Sprintf("%s: single point of failure (%s)", o.Failed, o.Lost)
	}
	return fmt.Sprintf("%s: outage %.1fs", o.Failed, o.Seconds)
}

// Report is the outcome of a run. It marshals to JSON.
type Report struct {
	Lab         string  `json:"lab"`
	Passes      int     `json:"passed"`
	Failures    int     `json:"failed"`
	Skips       int     `json:"skipped"`
	Seconds     float64 `json:"seconds"`
	Interrupted bool    `json:"interrupted,omitempty"`
	// NotRestored lists what the steps changed and the run could not put back.
	NotRestored []string `json:"not_restored,omitempty"`
	// NotApplied lists how the lab differs from the file, which then is not what was tested.
	NotApplied []string `json:"not_applied,omitempty"`
	// Unapplied names the nodes among those whose configuration differs.
	Unapplied []string `json:"unapplied_configs,omitempty"`
	Results   []Result `json:"tests"`
}

func (r *Report) add(result Result) {
	r.Results = append(r.Results, result)
	*map[Status]*int{Passed: &r.Passes, Failed: &r.Failures, Skipped: &r.Skips}[result.Status]++
}

// Failed reports whether anything is short of every step passed on the file's own lab, and the lab put back.
func (r Report) Failed() bool {
	return r.Failures > 0 || r.Skips > 0 || len(r.NotRestored) > 0 || len(r.NotApplied) > 0
}

// String is the readable summary.
func (r Report) String() string {
	var out strings.Builder
	for _, result := range r.Results {
		label := map[Status]string{Passed: "ok", Failed: "FAIL", Skipped: "skip"}[result.Status]
		fmt.Fprintf(&out, "%-4s  %s (%s)\n", label, result.Name, result.remark())
		if result.Status == Failed {
			out.WriteString(indent(result.failure(), "      "))
		} else {
			out.WriteString(indent(result.outages(), "      "))
		}
	}
	for _, failure := range r.NotRestored {
		fmt.Fprintf(&out, "NOT PUT BACK  %s\n", failure)
	}
	for _, difference := range r.NotApplied {
		fmt.Fprintf(&out, "NOT APPLIED  %s\n", difference)
	}
	fmt.Fprintf(&out, "%s: %d passed, %d failed, %d skipped in %.1fs", r.Lab, r.Passes, r.Failures, r.Skips, r.Seconds)
	if r.Interrupted {
		out.WriteString(" (interrupted)")
	}
	if len(r.NotApplied) > 0 {
		out.WriteString("; FAILED, as the lab differs from the file: apply the file first")
	}
	return out.String()
}

func (r Result) remark() string {
	remark := fmt.Sprintf("%.1fs", r.Seconds)
	switch {
	case r.Status == Skipped:
		return r.Detail
	case r.Tries > 1 && r.Status == Passed:
		remark = "converged in " + remark
	case r.Tries > 1:
		remark += fmt.Sprintf(", %d tries", r.Tries)
	}
	if r.Detail != "" {
		remark += "; " + r.Detail
	}
	return remark
}

func (r Result) failure() string {
	text := fmt.Sprintf("line %d: %s\n", r.Line, r.Error)
	if r.Expected != "" {
		text = fmt.Sprintf("line %d: expected %s\ngot: %s\n", r.Line, r.Expected, r.Error)
	}
	if r.Output != "" {
		text += "last output:\n" + indent(r.Output, "  ")
	}
	if text += r.outages(); r.Diagnosis != nil {
		text += "diagnosis:\n" + indent(r.Diagnosis.String(), "  ")
	}
	return text
}

func (r Result) outages() (text string) {
	for _, outage := range r.Outages {
		text += outage.String() + "\n"
	}
	return text
}

func indent(text, margin string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimRight(margin+line, " \n") + "\n")
	}
	return out.String()
}

// excerpt keeps both ends of a long text.
func excerpt(text string) string {
	const half = MaxOutputBytes / 2
	if text = strings.TrimSpace(text); len(text) <= MaxOutputBytes {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", text[:half], len(text)-2*half, text[len(text)-half:]), "")
}

var acceptAdvice = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`list (it|the answer) under accept`) })

// ErrorText is a device's failure for those who work from a lab file, which has no accept.
func ErrorText(err error) string {
	return acceptAdvice().ReplaceAllString(err.Error(), "add $1 to the notices in a platform file of your own")
}
