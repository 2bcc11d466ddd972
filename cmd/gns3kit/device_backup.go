package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/templates"
)

const defaultBackupDir = "backups"

func newBackupCommand() *cobra.Command {
	var dir string
	c := newDeviceCommand(&cobra.Command{
		Use:     "backup",
		Short:   "Write each device's running configuration to a file",
		Example: "  gns3kit backup --inventory devices.csv --dir backups",
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, job deviceJob) ([]devicecfg.Result, error) {
		return job.pool.Backup(ctx, job.Targets(), devicecfg.BackupOptions{Batch: job.batch, Dir: dir})
	})
	c.Flags().StringVarP(&dir, "dir", "d", defaultBackupDir, "write NAME.cfg files to `FOLDER`")
	return c.Command
}

func newDiffCommand() *cobra.Command {
	var dir string
	c := newDeviceCommand(&cobra.Command{
		Use:     "diff",
		Short:   "Compare running configurations with their backups",
		Long:    "Compare running configurations with their backups. + marks what only the device has. The exit code is 1 if any differs.",
		Example: "  gns3kit diff --project lab --dir backups",
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, job deviceJob) ([]devicecfg.Result, error) {
		backups, err := job.backups(ctx, dir)
		if err != nil {
			return nil, err
		}
		return job.pool.Diff(ctx, job.Targets(), devicecfg.DiffOptions{Batch: job.batch, Backups: backups})
	})
	c.addBackupFlags(&dir)
	return c.Command
}

func newRestoreCommand() *cobra.Command {
	var dir string
	var options devicecfg.RestoreOptions
	c := newDeviceCommand(&cobra.Command{
		Use:     "restore",
		Short:   "Make devices match their backups",
		Long:    "Add and remove lines until each device matches its backup, then read it back and report what still differs.",
		Example: "  gns3kit restore --inventory devices.csv --nodes sw1 --dry-run",
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, job deviceJob) (_ []devicecfg.Result, err error) {
		if options.Backups, err = job.backups(ctx, dir); err != nil {
			return nil, err
		}
		options.Changes = job.changes(options.Changes)
		return job.pool.Restore(ctx, job.Targets(), options)
	})
	c.addBackupFlags(&dir)
	c.addChangeFlags(&options.Changes)
	c.Flags().BoolVar(&options.KeepExtra, "keep-extra", false, "leave the lines that a device has and its backup lacks")
	c.Flags().BoolVar(&options.Force, "force", false, "send a plan even if it removes most of a configuration, or may cut the session off")
	return c.Command
}

func (c *deviceCommand) addBackupFlags(dir *string) {
	c.Flags().StringVarP(dir, "dir", "d", defaultBackupDir, "read NAME.cfg files from `FOLDER`")
	c.addTemplateFlags("use the whole configuration that this `FILE` renders, in place of a backup")
	c.MarkFlagsMutuallyExclusive("dir", "template")
}

// backups returns the folder or, given a template, each device's rendering of it.
func (j deviceJob) backups(ctx context.Context, dir string) (devicecfg.Backups, error) {
	if j.template.Text == "" {
		return devicecfg.Backups{Dir: dir}, nil
	}
	if strings.HasPrefix(j.template.Text, templates.BuiltinPrefix) {
		return devicecfg.Backups{}, errors.New("a built-in template is not a whole configuration; send it with push")
	}
	vars := make([]templates.Vars, len(j.Entries))
	for i, entry := range j.Entries {
		vars[i] = entry.Vars
	}
	texts, err := j.template.Render(ctx, vars)
	if failed, ok := errors.AsType[*templates.EntryError](err); ok {
		err = fmt.Errorf("device %q: %w", j.Entries[failed.Entry].Target.Name, failed.Err)
	}
	configs := map[string]string{}
	for i, text := range texts {
		configs[j.Entries[i].Target.Name] = text
	}
	return devicecfg.Backups{Configs: configs}, err
}
