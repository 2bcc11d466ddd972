package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/diagram"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/templates/textfile"
)

func newLabExportCommand() *cobra.Command {
	var options lab.ExportOptions
	var output, ansible string
	var force bool
	cmd := &cobra.Command{Use: "export FILE|PROJECT", Short: "Write a project as a lab file, with its running configurations", Args: oneArgument}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the lab to this `FILE`, not to standard output")
	cmd.Flags().StringVar(&ansible, "ansible", "", "also write an Ansible inventory of the consoles to this `FILE`")
	cmd.Flags().BoolVar(&options.NoConfigs, "no-configs", false, "leave the configurations out")
	cmd.Flags().BoolVar(&force, "force", false, "replace a file that is not an unedited export")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkExportPaths(output, ansible, force); err != nil {
			return err
		}
		project, err := projectOf(args[0])
		if err != nil {
			return fmt.Errorf("%w\nthe argument says what to export; to write a new file: gns3kit lab export PROJECT -o FILE", err)
		}
		options.Ansible = ansible != ""
		export, err := withLabRunner(func(runner lab.Runner) (lab.Export, error) { return runner.Export(cmd.Context(), project, options) })
		if err != nil {
			return err
		}
		if err := cmp.Or(deliver(cmd, output, []byte(export.File), private), writeOutput(ansible, []byte(export.Ansible), 0o644)); err != nil {
			return err
		}
		for _, note := range export.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), "gns3kit:", note)
		}
		if export.Failed() {
			return fmt.Errorf("%w to export every configuration:\n%s", errFailed, strings.Join(export.Missing, "\n"))
		}
		return nil
	}
	return cmd
}

// checkExportPaths keeps an export from replacing what someone wrote: it holds no tests, comments or templates.
func checkExportPaths(output, ansible string, force bool) error {
	if strings.EqualFold(filepath.Ext(output), ".gns3project") {
		return fmt.Errorf("lab export writes YAML; for %s, with disks and snapshots, use: gns3kit call project_export", output)
	}
	if output != "" && filepath.Clean(output) == filepath.Clean(ansible) {
		return fmt.Errorf("the lab and the inventory cannot both go to %s", output)
	}
	for name, isOurs := range map[string]func(string) bool{output: lab.IsExport, ansible: lab.IsAnsibleInventory} {
		if info, err := os.Stat(name); force || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			continue
		}
		if text, err := textfile.Read(name, labfile.MaxFileBytes); err != nil || !isOurs(text) {
			return fmt.Errorf("%s is not an unedited export, and its tests, comments and other content would be lost; name a new file, or use --force", name)
		}
	}
	return nil
}

func newLabDiagramCommand() *cobra.Command {
	var output, format string
	cmd := &cobra.Command{
		Use:   "diagram FILE|PROJECT",
		Short: "Draw a project, with status and cut links, or a lab file, which needs no server",
		Args:  oneArgument,
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `FILE` to write: .png, .svg or .mmd (default NAME.png)")
	cmd.Flags().StringVar(&format, "format", "", "png, svg or mermaid; without --output, svg and mermaid go to standard output")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if hasLabExtension(output) {
			return fmt.Errorf("-o %s would overwrite that file with a picture; name a .png, .svg or .mmd file", output)
		}
		graph, err := pictureOf(cmd, args[0])
		if err != nil {
			return err
		}
		format = cmp.Or(format, strings.TrimPrefix(filepath.Ext(output), "."), "png")
		drawn, err := diagram.Render(graph, format)
		if err != nil {
			return err
		}
		if output == "" && strings.EqualFold(format, "png") {
			output = labfile.ProjectName(graph.Title) + ".png"
		}
		return deliver(cmd, output, drawn, 0o644)
	}
	return cmd
}

func pictureOf(cmd *cobra.Command, argument string) (diagram.Graph, error) {
	if namesLabFile(argument) {
		file, err := labfile.Load(argument)
		if err != nil {
			return diagram.Graph{}, err
		}
		return topology.FilePicture(file), nil
	}
	return withLabRunner(func(runner lab.Runner) (diagram.Graph, error) {
		live, err := topology.Read(cmd.Context(), runner.Client, argument)
		return live.Picture(), err
	})
}

func newLabSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the lab file's JSON Schema, for editors", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return deliver(cmd, "", []byte(labfile.Schema), 0) },
	}
}
