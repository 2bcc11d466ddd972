package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/devicecfg"
)

// printDeviceResults returns errFailed if a device failed or, for diff, differs.
func printDeviceResults(cmd *cobra.Command, results []devicecfg.Result, asJSON bool) error {
	var report bytes.Buffer
	if asJSON {
		if err := printJSON(&report, results); err != nil {
			return err
		}
	} else {
		describeDevices(&report, cmd.Name(), results)
	}
	if _, err := report.WriteTo(cmd.OutOrStdout()); err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(result devicecfg.Result) bool {
		return result.Failed() || cmd.Name() == "diff" && isSet(result.Differs)
	}) {
		return errFailed
	}
	return nil
}

// printDeviceTable keeps the failures out of the table, on standard error.
func printDeviceTable(cmd *cobra.Command, results []devicecfg.Result) error {
	_, err := fmt.Fprint(cmd.OutOrStdout(), devicecfg.CSV(results...))
	for _, result := range results {
		if result.Failed() {
			fmt.Fprintf(cmd.ErrOrStderr(), "%s: FAILED: %s\n", result.Device, result.Error)
			err = cmp.Or(err, errFailed)
		}
	}
	return err
}

func isSet(flag *bool) bool { return flag != nil && *flag }

func describeDevices(report *bytes.Buffer, command string, results []devicecfg.Result) {
	failed := 0
	for _, result := range results {
		fmt.Fprintf(report, "%s: %s\n", result.Device, strings.Join(deviceFacts(command, result), ", "))
		if result.Failed() {
			failed++
			writeIndented(report, result.Error)
		}
		for _, warning := range result.Warnings {
			writeIndented(report, "warning: "+warning)
		}
		for _, note := range result.Notes {
			writeIndented(report, "note: "+note)
		}
		for _, answer := range result.Commands {
			if len(result.Commands) > 1 {
				writeIndented(report, "# "+answer.Command)
			}
			if answer.Parsed != nil {
				answer.Output = string(answer.Parsed)
			}
			writeIndented(report, answer.Output)
		}
		// Otherwise the output is a transcript, which is left to --json.
		if len(result.Commands) == 0 && (result.DryRun || isSet(result.Differs) || command == "backup" && result.File == "") {
			writeIndented(report, result.Output)
		}
	}
	if failed > 0 && len(results) > 1 {
		fmt.Fprintf(report, "%d of %d devices failed\n", failed, len(results))
	}
}

func deviceFacts(command string, result devicecfg.Result) []string {
	facts := []string{"ok"}
	add := func(known bool, fact string) {
		if known {
			facts = append(facts, fact)
		}
	}
	either := func(flag *bool, yes, no string) {
		add(isSet(flag), yes)
		add(flag != nil && !*flag, no)
	}
	switch {
	case result.FailedLine > 0:
		facts[0] = fmt.Sprintf("FAILED at line %d", result.FailedLine)
	case result.Failed():
		facts[0] = "FAILED"
	case result.DryRun && result.Changed != nil:
		facts[0] = "checked"
	case result.DryRun:
		facts[0] = "dry run"
	case result.Differs != nil && command == "diff":
		facts = nil
	}
	add(result.Unknown, "which may have taken effect")
	switch changed := english.Plural(result.ChangedLines, "line", ""); {
	case result.RolledBack != nil:
		either(result.RolledBack, "rolled back", "NOT rolled back")
	case result.DryRun:
		either(result.Changed, changed+" would change", "nothing would change")
	case result.Changed != nil:
		either(result.Changed, changed+" changed", "unchanged")
	case result.Applied != nil:
		add(true, english.Plural(*result.Applied, "line", "")+" applied")
	}
	either(result.Confirmed, "confirmed", "not confirmed")
	either(result.Committed, "committed", "not committed")
	either(result.Saved, "saved", "not saved")
	either(result.Differs, "differs", "matches")
	add(command == "backup" && !result.Failed() && result.File != "", "wrote "+result.File)
	return facts
}

func writeIndented(report *bytes.Buffer, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintf(report, "  %s\n", strings.TrimSuffix(line, "\n"))
	}
}
