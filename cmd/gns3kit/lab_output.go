package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/diagram"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/templates/textfile"
)

func newLabRenderCommand() *cobra.Command {
	var folder string
	cmd := newLabResultCommand("render FILE", "Print a lab file's addresses and configurations, with no server",
		func(cmd *cobra.Command, path string) (fmt.Stringer, error) {
			file, err := loadLab(cmd, path)
			if err != nil {
				return nil, err
			}
			rendering, err := lab.Render(cmd.Context(), file)
			if err != nil || folder == "" {
				return rendering, err
			}
			return writeRendering(rendering, file, folder)
		}, func(fmt.Stringer) error { return nil })
	cmd.Flags().StringVarP(&folder, "output", "o", "", "write NODE.cfg for each node into this `DIR`")
	return cmd
}

type writtenConfigs struct {
	Folder string `json:"folder"`
	Files  int    `json:"files"`
}

func (w writtenConfigs) String() string {
	return fmt.Sprintf("wrote %d configurations to %s", w.Files, w.Folder)
}

func writeRendering(rendering lab.Rendering, file *labfile.File, folder string) (fmt.Stringer, error) {
	sources := map[string]bool{}
	for _, node := range file.Nodes {
		sources[node.ConfigFile] = true
	}
	for source := range sources {
		if name := filepath.Join(folder, filepath.Base(source)); filepath.Ext(name) == ".cfg" && sameFile(name, filepath.Join(filepath.Dir(file.Origin), source)) {
			return nil, fmt.Errorf("%s is a config that the lab file reads, and could be overwritten; name another folder", name)
		}
	}
	return writtenConfigs{folder, len(rendering.Configs)}, rendering.Write(folder)
}

func newLabExportCommand() *cobra.Command {
	var options lab.ExportOptions
	var output, ansible string
	var force bool
	cmd := &cobra.Command{Use: "export FILE|PROJECT", Short: "Write a project as a lab file, with its running configurations", Args: oneArgument}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the lab to this `FILE`; a .gns3project holds the disks too")
	cmd.Flags().StringVar(&ansible, "ansible", "", "also write an Ansible inventory of the consoles to this `FILE`")
	cmd.Flags().BoolVar(&options.NoConfigs, "no-configs", false, "leave the configurations out")
	cmd.Flags().BoolVar(&force, "force", false, "replace a file that is not an unedited export")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		project, err := projectOf(cmd, args[0])
		if err != nil {
			return fmt.Errorf("%w\nthe argument says what to export; to write a new file: gns3kit lab export PROJECT -o FILE", err)
		}
		if strings.EqualFold(filepath.Ext(output), ".gns3project") {
			return exportArchive(cmd, project, output, force)
		}
		if err := checkExportPaths(output, ansible, force); err != nil {
			return err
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

func exportArchive(cmd *cobra.Command, project, output string, force bool) error {
	if cmd.Flag("ansible").Changed || cmd.Flag("no-configs").Changed {
		return fmt.Errorf("%s would hold the whole project, so it goes with neither --ansible nor --no-configs", output)
	}
	_, err := withLabRunner(func(runner lab.Runner) (int64, error) {
		return runner.Client.Projects.Export(cmd.Context(), project, output, gns3client.ExportOptions{Overwrite: force})
	})
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), "wrote", output)
	}
	return err
}

// checkExportPaths keeps an export from replacing what someone wrote: it holds no tests, comments or templates.
func checkExportPaths(output, ansible string, force bool) error {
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
		file, err := loadLab(cmd, argument)
		if err != nil {
			return diagram.Graph{}, err
		}
		return lab.FilePicture(file)
	}
	return withLabRunner(func(runner lab.Runner) (diagram.Graph, error) {
		live, err := topology.Read(cmd.Context(), runner.Client, argument)
		if err != nil {
			return diagram.Graph{}, err
		}
		return lab.Picture(live), nil
	})
}

func newLabSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the lab file's JSON Schema, for editors", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return deliver(cmd, "", []byte(labfile.Schema), 0) },
	}
}
