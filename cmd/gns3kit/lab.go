package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func newLabCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lab",
		Short: "Build, test, export and draw labs that a file describes",
		// Without this, cobra answers an unknown subcommand with the help and exit code 0.
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			var names []string
			for _, known := range cmd.Commands() {
				names = append(names, known.Name())
			}
			return fmt.Errorf("lab has no command %q, only %s; apply --dry-run checks a file", args[0], strings.Join(names, ", "))
		},
	}
	cmd.AddCommand(newLabApplyCommand(), newLabTestCommand(), newLabStatusCommand(), newLabDestroyCommand(),
		newLabExportCommand(), newLabDiagramCommand(), newLabSchemaCommand())
	return cmd
}

// withLabRunner does work with the server that the environment names, showing progress meanwhile.
func withLabRunner[T any](work func(lab.Runner) (T, error)) (result T, err error) {
	client, err := newClient()
	if err != nil {
		return result, err
	}
	login, err := devicecfg.LoginFromEnv()
	if err != nil {
		return result, err
	}
	pool := devicecfg.NewPool()
	defer pool.Close()
	progress, erase := newProgress()
	defer erase()
	return work(lab.Runner{Client: client, Pool: pool, Login: login, Progress: progress})
}

// newLabFileCommand makes a command that does work on a lab file and prints the result as text or JSON.
func newLabFileCommand[T fmt.Stringer](use, short string, work func(*cobra.Command, lab.Runner, *labfile.File) (T, error), failed func(T) error) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: use + " FILE", Short: short, Args: oneArgument}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := labfile.Load(args[0])
		if errors.Is(err, os.ErrNotExist) && !namesLabFile(args[0]) {
			return fmt.Errorf("%w; lab %s takes the lab file, not the project's name", err, use)
		} else if err != nil {
			return err
		}
		result, err := withLabRunner(func(runner lab.Runner) (T, error) { return work(cmd, runner, file) })
		if err != nil {
			return err
		}
		if asJSON {
			err = printJSON(cmd.OutOrStdout(), result)
		} else {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), result)
		}
		return errors.Join(err, failed(result))
	}
	return cmd
}

func failedIf(failed bool) error {
	if failed {
		return errFailed
	}
	return nil
}

func newLabApplyCommand() *cobra.Command {
	var options lab.ApplyOptions
	cmd := newLabFileCommand("apply", "Make the project match the file: nodes, links, power and configuration",
		func(cmd *cobra.Command, runner lab.Runner, file *labfile.File) (lab.Outcome, error) {
			return runner.Apply(cmd.Context(), file, options)
		}, func(outcome lab.Outcome) error { return failedIf(outcome.Failed()) })
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the plan and change nothing")
	cmd.Flags().BoolVar(&options.Prune, "prune", false, "remove the nodes, links and lines that the file no longer has, and replace nodes")
	cmd.Flags().BoolVar(&options.Adopt, "adopt", false, "take over a project of the same name that apply did not make")
	cmd.Flags().BoolVar(&options.Recheck, "recheck", false, fmt.Sprintf("ask every VPCS node for its address, even if there are more than %d", lab.MaxAskedVPCS))
	return cmd
}

func newLabTestCommand() *cobra.Command {
	var junit string
	var ran *lab.Report
	cmd := newLabFileCommand("test", "Run the file's tests against the applied lab",
		func(cmd *cobra.Command, runner lab.Runner, file *labfile.File) (lab.Report, error) {
			return runner.Test(cmd.Context(), file)
		}, func(report lab.Report) error {
			ran = &report
			return failedIf(report.Failed())
		})
	cmd.Flags().StringVar(&junit, "junit", "", "also write a JUnit XML report to this `FILE`")
	save := func(text []byte, err error) error { return cmp.Or(err, writeOutput(junit, text, 0o644)) }
	test := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if hasLabExtension(junit) {
			return fmt.Errorf("--junit %s would overwrite that file with XML; name the report, as in --junit report.xml", junit)
		}
		// Written first, so that a bad path shows at once and no CI job publishes an earlier run's report.
		if err := save(lab.JUnitNotRun(args[0], errors.New("gns3kit was ended before it could report"))); err != nil {
			return err
		}
		err := test(cmd, args)
		if ran == nil {
			return errors.Join(err, save(lab.JUnitNotRun(args[0], err)))
		}
		return cmp.Or(save(ran.JUnit()), err)
	}
	return cmd
}

func newLabStatusCommand() *cobra.Command {
	return newLabFileCommand("status", "List the nodes, their consoles and their drift from the file",
		func(cmd *cobra.Command, runner lab.Runner, file *labfile.File) (lab.Status, error) {
			return runner.Status(cmd.Context(), file)
		}, func(lab.Status) error { return nil })
}

func newLabDestroyCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{Use: "destroy FILE|PROJECT", Short: "Delete a project that apply made", Args: oneArgument}
	cmd.Flags().BoolVar(&force, "force", false, "delete the project even if apply did not make it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, err := projectOf(args[0])
		if err != nil {
			return err
		}
		existed, err := withLabRunner(func(runner lab.Runner) (bool, error) { return runner.Destroy(cmd.Context(), name, force) })
		if err != nil {
			return err
		}
		outcome := "deleted"
		if !existed {
			outcome = "there is no such project, so nothing was deleted"
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", name, outcome)
		return err
	}
	return cmd
}

// namesLabFile tells a file from a project, by its name alone, so that what lies in the folder cannot change the meaning.
func namesLabFile(argument string) bool {
	return strings.ContainsAny(argument, `/\`) || hasLabExtension(argument)
}

func hasLabExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

func projectOf(argument string) (string, error) {
	if !namesLabFile(argument) {
		return argument, nil
	}
	file, err := labfile.Load(argument)
	if err != nil {
		return "", err
	}
	return file.Name, nil
}
