package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/diagram"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

const labApplyHelp = `Build a whole lab in one call: project, nodes, links, start, configure. Repeat after an edit or a failure: it does only the difference. project_delete removes it. lab is YAML:
name: demo
topology:
  defaults: {template: FRR, config: r.j2}  # for nodes without their own template
  nodes:
    r1: {vars: {id: 1}}  # also platform, compute (or auto), properties
    pc1: {template: VPCS, ip: 10.1.0.2/24, gateway: 10.1.0.1}
  links:
    - {endpoints: ["r1:e1", pc1], filters: {delay: [10]}}  # no port: first free
config is Jinja2 with the node's vars and name: inline (config: |) or a key of files.`

const labTestHelp = `Run an applied lab's tests in order, then undo what they changed. Pass the lab and files of lab_apply (or of lab_export), with:
tests:
  - {name: up, within: 60s, ping: {from: pc1, to: 10.2.0.2}}  # within retries; reachable: false
  - show: {nodes: [r1], command: show ip route, contains: O}  # not_contains, regex; JSON: path (a.b.0), equals
  - link: {between: [r1, r2], state: down}  # up, filters
  - node: {nodes: [r2], action: stop}  # start, reload
  - config: {nodes: [r1], commands: [...]}
  - capture: {between: [r1, r2], filter: icmp, at_least: 1}  # at_most`

func labTools() []*tool {
	return []*tool{
		declare("lab_apply", destroys, labApplyHelp, applyLab),
		declare("lab_test", writes, labTestHelp, testLab),
		declare("lab_export", probes, "Write a project as a lab file, with its running configurations.", exportLab),
		declare("lab_diagram", reads, "Draw a project, with status and cut links, or a lab file.", drawLab),
	}
}

// labText is a lab file as a client passes it. Nothing is read from the serving machine.
type labText struct {
	Lab   string            `json:"lab" alias:"lab_file,file,content,text,yaml"`
	Files map[string]string `json:"files,omitempty"`
}

func (t labText) parse() (*labfile.File, error) {
	file, err := labfile.Parse(t.Lab, t.Files)
	return file, labError(err)
}

// labError marks a mistake in a lab file as bad input.
func labError(err error) error {
	if _, isMistake := errors.AsType[*labfile.Problems](err); isMistake {
		return fmt.Errorf("%w: %w", arguments.ErrInvalid, err)
	}
	return err
}

func labRunner(c *call, login deviceLogin) (lab.Runner, error) {
	resolved, err := login.resolve(c)
	return lab.Runner{Client: c.gns3, Pool: c.pool, Login: resolved, Progress: c.progress}, err
}

// labOutcome is lab.Outcome in few words: a new lab, of which the caller knows every part, gets only the summary.
type labOutcome struct {
	ProjectID string   `json:"project_id,omitempty"`
	Summary   string   `json:"summary"`
	DryRun    bool     `json:"dry_run,omitempty"`
	Failures  []string `json:"failed,omitempty"`
	Changes   []string `json:"changes,omitempty"`
	Seconds   float64  `json:"seconds"`
	// Report or TestError is set if the tests were asked for.
	Report    *lab.Report `json:"test,omitempty"`
	TestError string      `json:"test_error,omitempty"`
	failed    bool
}

func (o labOutcome) Failed() bool { return o.failed }

func applyLab(ctx context.Context, c *call, in struct {
	labText
	DryRun  bool        `json:"dry_run,omitempty" help:"Only show the plan, or the drift"`
	Prune   bool        `json:"prune,omitempty" help:"Allow removing and replacing"`
	Recheck bool        `json:"recheck,omitempty" help:"Read VPCS addresses even if there are over 20"`
	Adopt   bool        `json:"adopt,omitempty" help:"Allow changing a project made otherwise"`
	Test    bool        `json:"test,omitempty" help:"Then do lab_test"`
	Login   deviceLogin `json:"login,omitzero"`
},
) (labOutcome, error) {
	file, err := in.parse()
	runner, badLogin := labRunner(c, in.Login)
	if err := cmp.Or(err, badLogin); err != nil {
		return labOutcome{}, err
	}
	outcome, err := runner.Apply(ctx, file, lab.ApplyOptions{DryRun: in.DryRun, Prune: in.Prune, Adopt: in.Adopt, Recheck: in.Recheck})
	brief := labOutcome{ProjectID: outcome.ProjectID, Summary: outcome.Summary(), DryRun: in.DryRun, Seconds: outcome.Seconds, failed: outcome.Failed()}
	isNewLab := len(outcome.Changes) > 0 && outcome.Changes[0].Kind == topology.OfProject && outcome.Changes[0].Action == topology.Create
	for _, change := range outcome.Changes {
		if change.Error != "" {
			brief.Failures = append(brief.Failures, change.String())
		} else if in.DryRun || !isNewLab {
			brief.Changes = append(brief.Changes, change.String())
		}
	}
	if in.Test && err == nil {
		brief.runTests(ctx, runner, file)
	}
	return brief, labError(err)
}

// runTests spares a client sending the file again. If the tests cannot run, the account of the apply still stands.
func (o *labOutcome) runTests(ctx context.Context, runner lab.Runner, file *labfile.File) {
	if o.failed || o.DryRun {
		o.TestError = "not run, as the lab was not applied"
		return
	}
	report, err := runner.Test(ctx, file)
	if err != nil {
		o.TestError, o.failed = err.Error(), true
		return
	}
	o.Report, o.failed = &report, report.Failed()
}

type labReport struct {
	lab.Report
	JUnitXML string `json:"junit,omitempty"`
}

func testLab(ctx context.Context, c *call, in struct {
	labText
	JUnit bool        `json:"junit,omitempty"`
	Login deviceLogin `json:"login,omitzero"`
},
) (report labReport, err error) {
	file, err := in.parse()
	runner, badLogin := labRunner(c, in.Login)
	if err := cmp.Or(err, badLogin); err != nil {
		return report, err
	}
	if report.Report, err = runner.Test(ctx, file); err != nil || !in.JUnit {
		return report, labError(err)
	}
	text, err := report.JUnit()
	report.JUnitXML = string(text)
	return report, err
}

func exportLab(ctx context.Context, c *call, in struct {
	Project   string      `json:"project_id"`
	NoConfigs bool        `json:"no_configs,omitempty"`
	Ansible   bool        `json:"ansible,omitempty"`
	Login     deviceLogin `json:"login,omitzero"`
},
) (lab.Export, error) {
	runner, err := labRunner(c, in.Login)
	if err != nil {
		return lab.Export{}, err
	}
	return runner.Export(ctx, in.Project, lab.ExportOptions{NoConfigs: in.NoConfigs, Ansible: in.Ansible})
}

type labDrawing struct {
	Nodes int    `json:"nodes"`
	Links int    `json:"links"`
	Text  string `json:"diagram,omitempty"`
	image []byte
}

func (d labDrawing) png() []byte { return d.image }

func drawLab(ctx context.Context, c *call, in struct {
	Project string            `json:"project_id,omitempty"`
	Lab     string            `json:"lab,omitempty" alias:"lab_file,file,content,text,yaml"`
	Files   map[string]string `json:"files,omitempty"`
	Format  string            `json:"format,omitempty" enum:"png,svg,mermaid"`
},
) (labDrawing, error) {
	var graph diagram.Graph
	switch {
	case (in.Project == "") == (in.Lab == ""):
		return labDrawing{}, fmt.Errorf("%w: give either project_id or lab", arguments.ErrInvalid)
	case in.Lab != "":
		file, err := labText{in.Lab, in.Files}.parse()
		if err != nil {
			return labDrawing{}, err
		}
		graph = topology.FilePicture(file)
	default:
		live, err := topology.Read(ctx, c.gns3, in.Project)
		if err != nil {
			return labDrawing{}, err
		}
		graph = live.Picture()
	}
	drawing := labDrawing{Nodes: len(graph.Nodes), Links: len(graph.Links)}
	format := cmp.Or(in.Format, "png")
	drawn, err := diagram.Render(graph, format)
	if format == "png" {
		drawing.image = drawn
	} else {
		drawing.Text = string(drawn)
	}
	return drawing, err
}
