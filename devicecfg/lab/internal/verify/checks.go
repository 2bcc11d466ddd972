package verify

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func (r *runner) show(ctx context.Context, show labfile.Show) outcome {
	r.noteSaves(ctx, show.Nodes, show.Command)
	results, err := r.Pool.Show(ctx, r.entries(show.Nodes, show.Command), devicecfg.ShowOptions{Parse: show.Path != ""})
	var failures []string
	var outputs strings.Builder
	for _, result := range results {
		var answer devicecfg.CommandResult
		if len(result.Commands) > 0 {
			answer = result.Commands[0]
		}
		failure := result.Error
		if !result.Failed() {
			failure = judge(show, answer.Output, string(answer.Parsed))
		}
		if failure != "" {
			failures = append(failures, result.Device+": "+failure)
			fmt.Fprintf(&outputs, "%s> %s\n%s\n", result.Device, show.Command, answer.Output)
		}
	}
	if len(failures) > 0 {
		err = errors.New(excerpt(strings.Join(failures, "\n")))
	}
	return outcome{output: outputs.String(), err: err}
}

// judge returns what is wrong with a command's output, or "" if every condition holds.
func judge(show labfile.Show, output, parsed string) string {
	subject := "the output"
	if show.Path != "" {
		if !gjson.Valid(parsed) {
			return "the output is not JSON, so path cannot be followed"
		}
		value := gjson.Get(parsed, show.Path)
		// A query that matches nothing gives an empty list. That is as absent as a missing key, and passes no not_contains.
		exists := value.Exists() && (value.Raw != "[]" || !strings.Contains(show.Path, "#"))
		switch {
		case exists && show.Absent:
			return fmt.Sprintf("%s exists, and is %.200s", show.Path, value.Raw)
		case !exists && !show.Absent:
			return "the output has nothing at " + show.Path
		}
		output = value.String()
		if value.Type == gjson.Null {
			output = value.Raw
		}
		subject = fmt.Sprintf("%s is %.200q, which", show.Path, output)
	}
	if show.Equals != nil && strings.TrimSpace(output) != strings.TrimSpace(*show.Equals) {
		return fmt.Sprintf("%s is not %q", subject, *show.Equals)
	}
	for _, text := range show.Contains {
		if !strings.Contains(output, text) {
			return fmt.Sprintf("%s does not contain %q", subject, text)
		}
	}
	for _, text := range show.NotContains {
		if strings.Contains(output, text) {
			return fmt.Sprintf("%s contains %q", subject, text)
		}
	}
	if show.Regex != nil && !show.Regex.MatchString(output) {
		return fmt.Sprintf("%s does not match %s", subject, regexText(show))
	}
	return ""
}

func regexText(show labfile.Show) string {
	return "/" + strings.TrimPrefix(show.Regex.String(), "(?m)") + "/"
}

func showExpectation(show labfile.Show) string {
	return fmt.Sprintf("%q on %s: %s", show.Command, strings.Join(show.Nodes, ", "), conditions(show))
}

func conditions(show labfile.Show) string {
	var parts []string
	if show.Equals != nil {
		parts = append(parts, fmt.Sprintf("equals %q", *show.Equals))
	}
	for _, text := range show.Contains {
		parts = append(parts, fmt.Sprintf("contains %q", text))
	}
	for _, text := range show.NotContains {
		parts = append(parts, fmt.Sprintf("does not contain %q", text))
	}
	if show.Regex != nil {
		parts = append(parts, "matches "+regexText(show))
	}
	if show.Absent {
		parts = append(parts, "does not exist")
	} else if parts == nil {
		parts = append(parts, "exists")
	}
	return strings.TrimSpace(show.Path + " " + strings.Join(parts, " and "))
}
