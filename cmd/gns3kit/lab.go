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
	cmd.PersistentFlags().String("name", "", "use this project `NAME` in place of the file's")
	cmd.AddCommand(newLabApplyCommand(), newLabTestCommand(), newLabStatusCommand(), newLabDiagnoseCommand(), newLabDestroyCommand(),
		newLabRenderCommand(), newLabExportCommand(), newLabDiagramCommand(), newLabSchemaCommand())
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

// loadLab reads a lab file, under the name that --name gives it.
func loadLab(cmd *cobra.Command, path string) (*labfile.File, error) {
	file, err := labfile.Load(path)
	if errors.Is(err, os.ErrNotExist) && !namesLabFile(path) {
		return nil, fmt.Errorf("%w; lab %s takes the lab file, not the project's name", err, cmd.Name())
	}
	if flag := cmd.Flag("name"); err == nil && flag.Changed {
		if file.Name = flag.Value.String(); file.Name != labfile.ProjectName(file.Name) {
			return nil, fmt.Errorf("--name %q cannot be a lab's name; %q can", file.Name, labfile.ProjectName(file.Name))
		}
	}
	return file, err
}

// newLabResultCommand makes a command that does work on its argument and prints the result as text or JSON.
func newLabResultCommand[T fmt.Stringer](use, short string, work func(*cobra.Command, string) (T, error), failed func(T) error) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: use, Short: short, Args: oneArgument}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		result, err := work(cmd, args[0])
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

// withLabFile is withLabRunner for work on a lab file.
func withLabFile[T any](cmd *cobra.Command, path string, work func(lab.Runner, *labfile.File) (T, error)) (result T, err error) {
	file, err := loadLab(cmd, path)
	if err != nil {
		return result, err
	}
	return withLabRunner(func(runner lab.Runner) (T, error) { return work(runner, file) })
}

func failedIf(failed bool) error {
	if failed {
		return errFailed
	}
	return nil
}

func newLabApplyCommand() *cobra.Command {
	var options lab.ApplyOptions
	cmd := newLabResultCommand("apply FILE", "Make the project match the file: nodes, links, power and configuration",
		func(cmd *cobra.Command, path string) (lab.Outcome, error) {
			return withLabFile(cmd, path, func(runner lab.Runner, file *labfile.File) (lab.Outcome, error) {
				return runner.Apply(cmd.Context(), file, options)
			})
		}, func(outcome lab.Outcome) error { return failedIf(outcome.Failed()) })
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the plan and each node's lines, and change nothing")
	cmd.Flags().BoolVar(&options.Prune, "prune", false, "remove the nodes, links and lines that the file no longer has, and replace nodes")
	cmd.Flags().BoolVar(&options.Adopt, "adopt", false, "take over a project of the same name that apply did not make")
	cmd.Flags().BoolVar(&options.Revert, "revert", false, "remove the configuration lines that were added by hand")
	cmd.Flags().Bool("recheck", false, "")
	_ = cmd.Flags().MarkDeprecated("recheck", "every apply asks every node") // the flag exists
	return cmd
}

func newLabTestCommand() *cobra.Command {
	var junit, project string
	var only []string
	var ran *lab.Report
	cmd := newLabResultCommand("test FILE", "Run the file's tests against the applied lab",
		func(cmd *cobra.Command, path string) (lab.Report, error) {
			if project == "" {
				return withLabFile(cmd, path, func(runner lab.Runner, file *labfile.File) (lab.Report, error) {
					return runner.Test(cmd.Context(), file, only...)
				})
			}
			read := func(outline labfile.File) (*labfile.File, error) { return labfile.LoadTests(path, outline) }
			return withLabRunner(func(runner lab.Runner) (lab.Report, error) {
				return runner.TestProject(cmd.Context(), project, read, only...)
			})
		}, func(report lab.Report) error {
			ran = &report
			return failedIf(report.Failed())
		})
	cmd.Flags().StringVar(&junit, "junit", "", "also write a JUnit XML report to this `FILE`")
	cmd.Flags().StringArrayVar(&only, "only", nil, "run the tests of this `NAME` or pattern, and the changes before them")
	cmd.Flags().StringVar(&project, "project", "", "test this `PROJECT`, however it was made; the file needs only a list of tests")
	save := func(text []byte, err error) error { return cmp.Or(err, writeOutput(junit, text, 0o644)) }
	test := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if hasLabExtension(junit) || sameFile(junit, args[0]) {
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
	return newLabResultCommand("status FILE", "List the nodes, their consoles and their drift from the file",
		func(cmd *cobra.Command, path string) (lab.Status, error) {
			return withLabFile(cmd, path, func(runner lab.Runner, file *labfile.File) (lab.Status, error) {
				return runner.Status(cmd.Context(), file)
			})
		}, func(lab.Status) error { return nil })
}

func newLabDestroyCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{Use: "destroy FILE|PROJECT", Short: "Delete a project that apply made", Args: oneArgument}
	cmd.Flags().BoolVar(&force, "force", false, "delete the project even if apply did not make it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, err := projectOf(cmd, args[0])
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

func projectOf(cmd *cobra.Command, argument string) (string, error) {
	if !namesLabFile(argument) && cmd.Flag("name").Changed {
		return "", fmt.Errorf("--name replaces the name in a lab file, and %q is a project", argument)
	} else if !namesLabFile(argument) {
		return argument, nil
	}
	file, err := loadLab(cmd, argument)
	if err != nil {
		return "", err
	}
	return file.Name, nil
}
