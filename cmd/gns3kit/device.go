package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/inventory"
	"github.com/gns3kit/gns3kit/templates"
)

// deviceCommand is what push, show, backup, diff and restore share.
type deviceCommand struct {
	*cobra.Command
	deviceSelection
	batch        devicecfg.Batch
	json         bool
	templateFile string
	trimBlocks   bool
	answers      []string
	csv          bool
}

// deviceJob is a command's input, read and checked.
type deviceJob struct {
	inventory.Selected
	pool     *devicecfg.Pool
	template templates.Template
	batch    devicecfg.Batch
	answers  []devicecfg.Answer
}

func newDeviceCommand(cmd *cobra.Command, work func(context.Context, deviceJob) ([]devicecfg.Result, error)) *deviceCommand {
	c := &deviceCommand{Command: cmd}
	c.addFlags(cmd)
	cmd.Flags().DurationVar(&c.batch.Timeout, "timeout", devicecfg.DefaultTimeout, "how long to wait for a prompt, and for each command")
	cmd.Flags().IntVar(&c.batch.Parallel, "parallel", 0, "work on at most `N` devices at once")
	cmd.Flags().BoolVar(&c.json, "json", false, "print the results as JSON, with transcripts")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		job, err := c.prepare(cmd.Context(), args)
		if err != nil {
			return err
		}
		job.pool = devicecfg.NewPool()
		defer job.pool.Close()
		report, erase := newProgress()
		job.batch.Progress = report
		results, err := work(cmd.Context(), job)
		erase()
		if err != nil {
			return err
		}
		if c.csv {
			return printDeviceTable(cmd, results)
		}
		return printDeviceResults(cmd, results, c.json)
	}
	return c
}

func (c *deviceCommand) addTemplateFlags(usage string) {
	c.Flags().StringVarP(&c.templateFile, "template", "t", "", usage)
	c.Flags().BoolVar(&c.trimBlocks, "trim-blocks", false, "drop the line break after each {% %} tag; the default with an Ansible inventory")
	c.Flags().StringVar(&c.varsFile, "vars", "", "read the template's variables from this YAML or JSON `FILE`; those of one device go under devices: NAME:")
}

func (c *deviceCommand) addChangeFlags(changes *devicecfg.Changes) {
	flags := c.Flags()
	flags.BoolVar(&changes.DryRun, "dry-run", false, "print the lines that would be sent, and change nothing")
	flags.BoolVar(&changes.Save, "save", false, "save the configuration of each device that accepted every line")
	flags.IntVar(&changes.Canary, "canary", 0, "start with `N` devices, and go on only if all of them succeed")
	flags.IntVar(&changes.Wave, "batch", 0, "change `N` devices at a time, and stop after the first wave with a failure")
	flags.DurationVar(&changes.Pace, "pace", 0, "pause this long after each character")
	flags.StringArrayVar(&c.answers, "answer", nil, "reply to a device's question: `QUESTION=REPLY`")
	flags.StringArrayVar(&changes.Accept, "accept", nil, "treat a device message that matches `TEXT` as harmless")
}

func (c *deviceCommand) prepare(ctx context.Context, commands []string) (job deviceJob, err error) {
	job = deviceJob{batch: c.batch, template: templates.Template{Text: c.templateFile}}
	if c.varsFile != "" && c.templateFile == "" {
		return job, errors.New("--vars needs --template: commands given as arguments are sent as they are")
	}
	for _, answer := range c.answers {
		at := strings.LastIndex(answer, "=")
		if at < 1 {
			return job, fmt.Errorf("--answer %q is not QUESTION=REPLY", answer)
		}
		job.answers = append(job.answers, devicecfg.Answer{Question: answer[:at], Reply: answer[at+1:]})
	}
	if c.templateFile != "" && !strings.HasPrefix(c.templateFile, templates.BuiltinPrefix) {
		if job.template, err = templates.ReadFile(c.templateFile); err != nil {
			return job, err
		}
		if strings.TrimSpace(job.template.Text) == "" {
			return job, fmt.Errorf("the template %s is empty", c.templateFile)
		}
	}
	if c.Flags().Changed("trim-blocks") {
		job.template.TrimBlocks = &c.trimBlocks
	}
	job.Selected, err = c.selected(ctx, commands...)
	job.template.Ansible = job.Ansible
	return job, err
}

func (j deviceJob) changes(flags devicecfg.Changes) devicecfg.Changes {
	flags.Batch, flags.Answers = j.batch, j.answers
	return flags
}

func newPushCommand() *cobra.Command {
	var changes devicecfg.Changes
	var transaction devicecfg.Transaction
	c := newDeviceCommand(&cobra.Command{
		Use:   "push [LINE...]",
		Short: "Send configuration to many devices",
		Long:  "Send configuration lines, then a rendered template, to devices in parallel. Each device stops at its first rejected line.",
		Example: `  gns3kit push --inventory devices.csv --template ntp.j2 --vars site.yaml --dry-run
  gns3kit push --project lab --nodes 'r*' 'interface lo' 'description managed' --save`,
	}, func(ctx context.Context, job deviceJob) ([]devicecfg.Result, error) {
		return job.pool.Push(ctx, job.Entries, devicecfg.PushOptions{Changes: job.changes(changes), Transaction: transaction, Source: job.template})
	})
	c.addTemplateFlags("send this Jinja2, Go or plain `FILE`, or builtin:interfaces, static_routes, ospf, bgp or vlans")
	c.addChangeFlags(&changes)
	flags := c.Flags()
	flags.BoolVar(&transaction.Check, "check", false, "read each device and print the lines that it lacks; change nothing")
	flags.BoolVar(&transaction.Atomic, "atomic", false, "put a device that fails back as it was, and verify that")
	flags.DurationVar(&transaction.Confirm, "confirm", 0, "have each device revert by itself after this long, unless a new connection reaches it")
	flags.BoolVar(&transaction.Verify, "verify", false, "fail a wave that costs any device a neighbour, route or interface; --atomic undoes it")
	flags.DurationVar(&transaction.Settle, "settle", 0, "how long --verify waits after a wave (default: past the OSPF dead interval, at least 5s)")
	return c.Command
}

func newShowCommand() *cobra.Command {
	var options devicecfg.ShowOptions
	var c *deviceCommand
	c = newDeviceCommand(&cobra.Command{
		Use:     "show [COMMAND...]",
		Short:   "Run show commands on many devices",
		Long:    "Run commands that read, each in quotes, on devices in parallel. Commands that change state are refused.",
		Example: `  gns3kit show --project lab --nodes 'r*' 'show ip route' --filter '^O'`,
	}, func(ctx context.Context, job deviceJob) ([]devicecfg.Result, error) {
		options.Batch, options.Source, options.Parse = job.batch, job.template, options.Parse || c.csv
		return job.pool.Show(ctx, job.Entries, options)
	})
	c.addTemplateFlags("run the commands in this Jinja2, Go or plain `FILE`")
	c.Flags().StringVar(&options.Filter, "filter", "", "print only the lines that match `REGEX`")
	c.Flags().BoolVar(&options.Parse, "parse", false, "print each command's output as JSON: the device's own, or records from $NET_TEXTFSM")
	c.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the commands that would be run")
	c.Flags().BoolVar(&c.csv, "csv", false, "print the parsed rows of all devices as one CSV table")
	for _, other := range []string{"json", "filter", "dry-run"} {
		c.MarkFlagsMutuallyExclusive("csv", other)
	}
	return c.Command
}
