package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/lab/internal/survey"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/diagram"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// DiagnoseOptions adjusts a diagnosis.
type DiagnoseOptions struct {
	// From and To ask for the path between two ends, each a NODE, a NODE:PORT or an address.
	From, To string
	// All keeps everything. Otherwise the result is shortened to 4 KB of JSON, and says what it left out.
	All bool
	// Timeout bounds reaching a prompt and each command; the default is 20 s.
	Timeout time.Duration
}

// Diagnose says what is wrong with a project, which need not have come from a lab file. It changes nothing.
func (r Runner) Diagnose(ctx context.Context, project string, options DiagnoseOptions) (network.Diagnosis, error) {
	return r.diagnose(ctx, survey.Lab{Project: project}, options)
}

// DiagnoseFile is Diagnose on a lab file's project, which is also compared with what the file wants.
func (r Runner) DiagnoseFile(ctx context.Context, file *labfile.File, options DiagnoseOptions) (network.Diagnosis, error) {
	plan, resolved, err := r.resolve(ctx, file, false)
	if _, isMistake := errors.AsType[*labfile.Problems](err); isMistake && plan != nil && plan.Live.Project.ID != "" {
		if _, mistake := Resolve(ctx, file); mistake == nil {
			// The file is sound, so it is the project that has strayed too far from it, as by a cable in the wrong port.
			diagnosis, failure := r.Diagnose(ctx, file.Name, options)
			why := fmt.Sprintf("the project cannot be compared with the lab file: %.200s", err)
			diagnosis.Healthy, diagnosis.NotChecked = false, append(diagnosis.NotChecked, network.NotChecked{Node: file.Name, Why: why})
			if !options.All {
				diagnosis = diagnosis.Shorten(survey.MaxResultBytes)
			}
			return diagnosis, failure
		}
	}
	if err != nil {
		return network.Diagnosis{}, err
	}
	if plan.Live.Project.ID == "" {
		return network.Diagnosis{}, fmt.Errorf("project %q is not on the server; apply the file first", file.Name)
	}
	wanted := survey.Lab{Project: file.Name, Wanted: resolved.Network, Reaches: resolved.Reaches, Targets: map[string]devicecfg.Target{}}
	for i, node := range resolved.Network.Nodes {
		if live, _, exists := plan.Node(i); exists && node.Platform != "" {
			wanted.Targets[node.Name] = r.target(ctx, live, node.Platform)
		}
	}
	return r.diagnose(ctx, wanted, options)
}

func (r Runner) diagnose(ctx context.Context, lab survey.Lab, options DiagnoseOptions) (network.Diagnosis, error) {
	if options.Timeout < 0 || options.Timeout > devicecfg.MaxTimeout {
		return network.Diagnosis{}, fmt.Errorf("the timeout must be between 0 and %s, not %s", devicecfg.MaxTimeout, options.Timeout)
	}
	lab.Client, lab.Pool, lab.Login, lab.Progress, lab.Timeout = r.Client, r.Pool, r.Login, r.Progress, options.Timeout
	if options.All {
		return lab.DiagnoseAll(ctx, options.From, options.To)
	}
	return lab.Diagnose(ctx, options.From, options.To)
}

// DrawDiagnosis draws a project as "png", "svg" or "mermaid", with a diagnosis's path and the place of each finding marked.
func (r Runner) DrawDiagnosis(ctx context.Context, project string, diagnosis network.Diagnosis, format string) ([]byte, error) {
	live, err := topology.Read(ctx, r.Client, project)
	if err != nil {
		return nil, err
	}
	graph := Picture(live)
	nodeFaults, linkFaults, onPath := marksOf(diagnosis)
	for i := range graph.Nodes {
		graph.Nodes[i].Fault = nodeFaults[graph.Nodes[i].Name]
	}
	for i, link := range slices.DeleteFunc(slices.Clone(live.Links), func(link gns3client.Link) bool { return len(link.Nodes) != 2 }) {
		graph.Links[i].Fault, graph.Links[i].OnPath = linkFaults[link.ID], slices.Contains(onPath, link.ID)
	}
	return diagram.Render(graph, format)
}

func marksOf(diagnosis network.Diagnosis) (nodes, links map[string]string, onPath []string) {
	nodes, links = map[string]string{}, map[string]string{}
	if path := diagnosis.Path; path != nil {
		for _, hop := range slices.Concat(path.Forward.Hops, path.Back.Hops) {
			onPath = append(onPath, hop.Links...)
		}
		for _, node := range path.Back.Breaks {
			nodes[node] = "reply ends here"
		}
		for _, node := range path.Forward.Breaks {
			nodes[node] = "path ends here"
		}
	}
	for _, finding := range slices.Backward(diagnosis.Findings) {
		words := strings.ReplaceAll(finding.Kind, "_", " ")
		if len(finding.Links) == 0 {
			nodes[finding.Nodes[0]] = words
		}
		for _, link := range finding.Links {
			links[link] = words
		}
	}
	return nodes, links, onPath
}
