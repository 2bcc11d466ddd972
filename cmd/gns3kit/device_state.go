package main

import (
	"bytes"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/network"
)

func newStateCommand() *cobra.Command {
	var devices deviceSelection
	var options devicecfg.StateOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "state",
		Short: "Read interfaces, routes, neighbours and more, in one form on every platform",
		Long:  "Read what devices are doing now, save it, or compare it with a saved state. With --diff, exit code 1 also means that something changed.",
		Example: `  gns3kit state --project lab --nodes r1 --get neighbors,routes
  gns3kit state --inventory devices.csv --save before.json
  gns3kit state --inventory devices.csv --diff before.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			devices.selection.Switches = true
			selected, err := devices.selected(cmd.Context())
			if err != nil {
				return err
			}
			pool := devicecfg.NewPool()
			defer pool.Close()
			report, erase := newProgress()
			options.Progress = report
			results, err := pool.State(cmd.Context(), selected.Targets(), options)
			erase()
			if err != nil {
				return err
			}
			return printStates(cmd, results, asJSON)
		},
	}
	devices.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Get, "get", nil, "read only this `LIST` of facts, interfaces, routes, arp, neighbors and vlans")
	flags.StringVar(&options.Save, "save", "", "write the state to `FILE`")
	flags.StringVar(&options.Diff, "diff", "", "print what has changed since `FILE` was saved")
	flags.DurationVar(&options.Timeout, "timeout", devicecfg.DefaultTimeout, "how long to wait for a prompt, and for each command")
	flags.IntVar(&options.Parallel, "parallel", 0, "work on at most `N` devices at once")
	flags.BoolVar(&asJSON, "json", false, "print the results as JSON")
	return cmd
}

func printStates(cmd *cobra.Command, results []devicecfg.StateResult, asJSON bool) error {
	var report bytes.Buffer
	if asJSON {
		if err := printJSON(&report, results); err != nil {
			return err
		}
	} else {
		for _, result := range results {
			describeState(&report, result)
		}
	}
	if _, err := report.WriteTo(cmd.OutOrStdout()); err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(result devicecfg.StateResult) bool { return result.Failed() || len(result.Changes) > 0 }) {
		return errFailed
	}
	return nil
}

func describeState(report *bytes.Buffer, result devicecfg.StateResult) {
	verdict := "ok"
	switch {
	case result.Failed():
		verdict = "FAILED"
	case len(result.Changes) > 0:
		verdict = english.Plural(len(result.Changes), "change", "")
	case result.Changes != nil:
		verdict = "no change"
	case result.File != "":
		verdict = "saved in " + result.File
	}
	fmt.Fprintf(report, "%s: %s\n", result.Device, verdict)
	writeIndented(report, result.Error)
	for _, change := range result.Changes {
		writeIndented(report, change.String())
	}
	if result.State == nil {
		return
	}
	for _, kind := range network.StateKinds() {
		items := result.State.Items(kind)
		if result.State.Unread[kind] == network.NotOnPlatform && !result.Failed() {
			fmt.Fprintf(report, "  %s: %s\n", kind, network.NotOnPlatform)
		} else if result.State.Has(kind) && len(items) == 0 {
			fmt.Fprintf(report, "  %s: none\n", kind)
		}
		table := tabwriter.NewWriter(report, 0, 0, 2, ' ', 0)
		for _, item := range items {
			fmt.Fprintf(table, "  %s\t%s\n", item.Name, item.Text)
		}
		_ = table.Flush() // a buffer takes everything
	}
}
