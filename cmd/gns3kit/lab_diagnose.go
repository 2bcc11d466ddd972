package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/devicecfg/network"
)

func newLabDiagnoseCommand() *cobra.Command {
	var options lab.DiagnoseOptions
	var asJSON bool
	var picture string
	cmd := &cobra.Command{
		Use:   "diagnose FILE|PROJECT",
		Short: "Say why a lab does not work, with evidence and the lines that would mend it",
		Long:  "Read every node, and report causes with their symptoms folded in. Nothing is changed. Exit code 1 means findings, or nodes that could not be checked.",
		Example: `  gns3kit lab diagnose campus.yaml
  gns3kit lab diagnose "My project" --from pc1 --to pc2 --diagram path.png`,
		Args: oneArgument,
	}
	flags := cmd.Flags()
	flags.StringVar(&options.From, "from", "", "trace and ping the path from this `NODE`, NODE:PORT or address")
	flags.StringVar(&options.To, "to", "", "the other end of the path: a `NODE`, NODE:PORT or address")
	flags.StringVar(&picture, "diagram", "", "draw the lab with the path and the findings in this .png, .svg or .mmd `FILE`")
	flags.BoolVar(&options.All, "all", false, "leave nothing out, however long")
	flags.DurationVar(&options.Timeout, "timeout", 0, "how long to wait for a prompt, and for each command (default 20s)")
	flags.BoolVar(&asJSON, "json", false, "print the result as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		format := strings.ToLower(strings.TrimPrefix(filepath.Ext(picture), "."))
		if picture != "" && !slices.Contains([]string{"png", "svg", "mmd"}, format) {
			return fmt.Errorf("--diagram %s must name a .png, .svg or .mmd file", picture)
		}
		var drawn []byte
		var notDrawn error
		diagnosis, err := withLabRunner(func(runner lab.Runner) (network.Diagnosis, error) {
			project, diagnosis, err := diagnoseArgument(cmd, runner, args[0], options)
			if err == nil && picture != "" {
				drawn, notDrawn = runner.DrawDiagnosis(cmd.Context(), project, diagnosis, format)
			}
			return diagnosis, err
		})
		if err != nil {
			return err
		}
		if asJSON {
			err = printJSON(cmd.OutOrStdout(), diagnosis)
		} else {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), diagnosis)
		}
		if err := cmp.Or(err, notDrawn); err != nil {
			return err
		}
		return cmp.Or(writeOutput(picture, drawn, 0o644), failedIf(!diagnosis.Healthy))
	}
	return cmd
}

func diagnoseArgument(cmd *cobra.Command, runner lab.Runner, argument string, options lab.DiagnoseOptions) (project string, _ network.Diagnosis, _ error) {
	if !namesLabFile(argument) {
		diagnosis, err := runner.Diagnose(cmd.Context(), argument, options)
		return argument, diagnosis, err
	}
	file, err := loadLab(cmd, argument)
	if err != nil {
		return "", network.Diagnosis{}, err
	}
	diagnosis, err := runner.DiagnoseFile(cmd.Context(), file, options)
	return file.Name, diagnosis, err
}
