package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/devicecfg"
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
	var partial bool
	var dir string
	c := newDeviceCommand(&cobra.Command{
		Use:     "diff",
		Short:   "Compare running configurations with their backups",
		Long:    "Compare running configurations with their backups. + marks what only the device has. The exit code is 1 if any differs.",
		Example: "  gns3kit diff --project lab --dir backups\n  gns3kit diff --inventory devices.csv --template baseline.j2 --partial",
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, job deviceJob) ([]devicecfg.Result, error) {
		targets, backups, err := job.backups(ctx, dir, partial)
		if err != nil {
			return nil, err
		}
		return job.pool.Diff(ctx, targets, devicecfg.DiffOptions{Batch: job.batch, Backups: backups, Partial: partial})
	})
	c.Flags().BoolVar(&partial, "partial", false, "only check that each device holds the lines, and list those that it does not")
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
	}, func(ctx context.Context, job deviceJob) ([]devicecfg.Result, error) {
		targets, backups, err := job.backups(ctx, dir, options.KeepExtra)
		if err != nil {
			return nil, err
		}
		options.Changes, options.Backups = job.changes(options.Changes), backups
		return job.pool.Restore(ctx, targets, options)
	})
	c.addBackupFlags(&dir)
	c.addChangeFlags(&options.Changes)
	c.Flags().BoolVar(&options.KeepExtra, "keep-extra", false, "leave the lines that a device has and its backup lacks")
	c.Flags().BoolVar(&options.Force, "force", false, "send a plan even if it removes most of a configuration, or may cut the session off")
	return c.Command
}

func (c *deviceCommand) addBackupFlags(dir *string) {
	c.Flags().StringVarP(dir, "dir", "d", defaultBackupDir, "read NAME.cfg files from `FOLDER`")
	c.addTemplateFlags("use the configuration that this `FILE` renders, in place of a backup")
	c.MarkFlagsMutuallyExclusive("dir", "template")
}

// backups returns the devices with the folder or, given a template, with their renderings of it.
func (j deviceJob) backups(ctx context.Context, dir string, partial bool) ([]devicecfg.Target, devicecfg.Backups, error) {
	if j.template.Text == "" {
		return j.Targets(), devicecfg.Backups{Dir: dir}, nil
	}
	return j.pool.Render(ctx, j.Entries, j.template, partial, j.batch)
}
