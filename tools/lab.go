package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/diagram"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

const labApplyHelp = `Build, address, start and configure a lab. A repeat does only the difference. Give YAML as lab, or a file as path:
name: campus
topology:
  defaults: {template: FRR, ospf: {area: 0}, bgp: {asn: 65000}}
  nodes: {"r[1-4]": {}, "pc[1-2]": {template: VPCS}}
  links: [{ring: "r*"}, [r1, pc1], [r3, pc2]]  # chain, mesh, pair, ["spine*", "leaf*"]
tests: [{healthy: {}, within: 60s}]
Node: isis, routes, bgp {asn: auto, reflector}, ip, gateway, platform, properties, vars, config (Jinja2: inline or a key of files). Link: {endpoints: ["r1:e1", sw], vlan, trunk, prefix, mtu, filters}. Top: addressing: {ipv6: true}.`

const labTestHelp = `Run tests, then undo their changes. Pass an applied lab, or a project_id with only such a list as lab:
- {healthy: {}, within: 60s}
- ping: {from: "pc*", to: r2}  # reachable: false
- neighbors: {nodes: r1, count: 2}
- route: {nodes: r1, prefix: 10.2.0.0/24, via: r2}
- path: {from: pc1, to: pc2, via: r2}
- survives: {links: all}  # nodes
- show: {nodes: r1, command: show ip route, contains: O}  # not_contains, regex
- link: {between: [r1, r2], state: down}
- node: {nodes: r2, action: stop}
- config: {nodes: r1, commands: [...]}
- capture: {between: [r1, r2], filter: icmp}`

func labTools() []*tool {
	return []*tool{
		declare("lab_apply", destroys, labApplyHelp, applyLab).titled("Apply lab file").idempotent(),
		declare("lab_test", destroys, labTestHelp, testLab).titled("Test lab"),
		diagnoseTool(),
		declare("lab_render", reads, "Show a lab file's addresses and configurations, with no server.", renderLab).titled("Render lab file"),
		declare("lab_export", probes, "Write a project as a lab file, with its running configurations.", exportLab).titled("Export as lab file"),
		declare("lab_diagram", reads, "Draw a project, with status and cut links, or a lab file.", drawLab).titled("Draw lab"),
	}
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
	// Addresses has a line for each node, such as "pc1: eth0 10.0.0.2/24 vlan 10".
	Addresses []string `json:"addresses,omitempty"`
	Seconds   float64  `json:"seconds"`
	// Report or TestError is set if the tests were asked for.
	Report    *lab.Report `json:"test,omitempty"`
	TestError string      `json:"test_error,omitempty"`
	// Lines is what a dry run would send each node.
	Lines  map[string]string `json:"lines,omitempty"`
	failed bool
}

func (o labOutcome) Failed() bool { return o.failed }

func applyLab(ctx context.Context, c *call, in struct {
	labText
	DryRun bool        `json:"dry_run,omitempty" help:"Only show the plan, or the drift"`
	Prune  bool        `json:"prune,omitempty" help:"Allow removing and replacing"`
	Revert bool        `json:"revert,omitempty" help:"Remove lines added by hand"`
	Adopt  bool        `json:"adopt,omitempty" help:"Take over a hand-made project"`
	Test   bool        `json:"test,omitempty" help:"Then do lab_test"`
	Login  deviceLogin `json:"login,omitzero"`
},
) (labOutcome, error) {
	file, err := in.read(ctx, c)
	runner, badLogin := labRunner(c, in.Login)
	if err := cmp.Or(err, badLogin); err != nil {
		return labOutcome{}, err
	}
	outcome, err := runner.Apply(ctx, file, lab.ApplyOptions{DryRun: in.DryRun, Prune: in.Prune, Adopt: in.Adopt, Revert: in.Revert})
	brief := labOutcome{ProjectID: outcome.ProjectID, Summary: outcome.Summary(), DryRun: in.DryRun, Seconds: outcome.Seconds, failed: outcome.Failed(),
		Addresses: addressLines(outcome.Addresses), Lines: map[string]string{}}
	isNewLab := len(outcome.Changes) > 0 && outcome.Changes[0].Kind == topology.OfProject && outcome.Changes[0].Action == topology.Create
	for _, change := range outcome.Changes {
		if change.Lines != nil {
			brief.Lines[change.Name] = strings.Join(change.Lines, "\n")
		}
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

func addressLines(plan lab.AddressPlan) (lines []string) {
	for i, row := range plan {
		text := row.Interface + " " + strings.Trim(fmt.Sprint(row.Addresses), "[]")
		if row.VLAN != 0 {
			text += fmt.Sprint(" vlan ", row.VLAN)
		}
		if i > 0 && plan[i-1].Node == row.Node {
			lines[len(lines)-1] += ", " + text
		} else {
			lines = append(lines, row.Node+": "+text)
		}
	}
	return lines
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
	Project string      `json:"project_id,omitempty"`
	Only    []string    `json:"only,omitempty" help:"Test names"`
	JUnit   bool        `json:"junit,omitempty"`
	Login   deviceLogin `json:"login,omitzero"`
},
) (report labReport, err error) {
	runner, err := labRunner(c, in.Login)
	if err != nil {
		return report, err
	}
	if report.Report, err = in.test(ctx, c, runner, in.Project, in.Only); err != nil || !in.JUnit {
		return report, labError(err)
	}
	text, err := report.JUnit()
	report.JUnitXML = string(text)
	return report, err
}

func (t labText) test(ctx context.Context, c *call, runner lab.Runner, project string, only []string) (lab.Report, error) {
	if project == "" {
		file, err := t.read(ctx, c)
		if err != nil {
			return lab.Report{}, err
		}
		return runner.Test(ctx, file, only...)
	}
	text, err := t.text(ctx, c)
	if err != nil {
		return lab.Report{}, err
	}
	return runner.TestProject(ctx, project, func(outline labfile.File) (*labfile.File, error) { return labfile.ParseTests(text, outline) }, only...)
}

func renderLab(ctx context.Context, c *call, in labText) (lab.Rendering, error) {
	file, err := in.read(ctx, c)
	if err != nil {
		return lab.Rendering{}, err
	}
	rendering, err := lab.Render(ctx, file)
	return rendering, labError(err)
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
	Project string `json:"project_id,omitempty"`
	labText
	Format string `json:"format,omitempty" enum:"png,svg,mermaid"`
},
) (labDrawing, error) {
	var graph diagram.Graph
	switch {
	case (in.Project != "") == in.isGiven():
		return labDrawing{}, fmt.Errorf("%w: give either project_id or lab", arguments.ErrInvalid)
	case in.isGiven():
		file, err := in.read(ctx, c)
		if err != nil {
			return labDrawing{}, err
		}
		if graph, err = lab.FilePicture(file); err != nil {
			return labDrawing{}, labError(err)
		}
	default:
		live, err := topology.Read(ctx, c.gns3, in.Project)
		if err != nil {
			return labDrawing{}, err
		}
		graph = lab.Picture(live)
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
