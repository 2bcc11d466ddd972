package lab

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// Status is how a project stands to its lab file.
type Status struct {
	Lab       string `json:"lab"`
	ProjectID string `json:"project_id,omitempty"`
	// InSync is set if an apply would change nothing, and the project has nothing besides.
	InSync bool         `json:"in_sync"`
	Nodes  []NodeStatus `json:"nodes"`
	// Drift is what an apply would do to the project and its links. Each node has its own.
	Drift []topology.Change `json:"drift,omitempty"`
}

// NodeStatus is one node of the file or of the project.
type NodeStatus struct {
	Name     string `json:"name"`
	Template string `json:"template,omitempty"`
	Platform string `json:"platform,omitempty"`
	// Status is started, stopped, suspended or missing.
	Status  string `json:"status"`
	Compute string `json:"compute,omitempty"`
	// Console is such as "telnet://127.0.0.1:5000".
	Console string            `json:"console,omitempty"`
	Drift   []topology.Change `json:"drift,omitempty"`
}

// Status compares a project with its file, down to each running node's configuration. It changes nothing.
func (r Runner) Status(ctx context.Context, file *labfile.File) (Status, error) {
	job, err := r.plan(ctx, file, ApplyOptions{DryRun: true})
	if err != nil {
		return Status{}, err
	}
	job.preview(ctx)
	job.changes = slices.DeleteFunc(job.changes, func(change topology.Change) bool { return change.Action == topology.Adopt })
	live := job.plan.Live
	status := Status{Lab: file.Name, ProjectID: live.Project.ID, InSync: len(job.changes) == 0}
	rows := map[string]int{}
	for i, node := range file.Nodes {
		rows[node.Name] = i
		status.Nodes = append(status.Nodes, NodeStatus{Name: node.Name, Template: cmp.Or(node.Template, node.Type), Platform: job.nodes[i].platform, Status: "missing"})
	}
	for _, node := range live.Nodes {
		if _, inFile := rows[node.Name]; !inFile {
			rows[node.Name], status.Nodes = len(status.Nodes), append(status.Nodes, NodeStatus{Name: node.Name, Template: node.Type})
		}
		row := &status.Nodes[rows[node.Name]]
		row.Status, row.Compute = string(node.Status), job.plan.ComputeName(node.ComputeID)
		if address := r.Client.Nodes.DirectAddress(node); address != "" && live.Project.Opened() {
			row.Console = node.ConsoleType + "://" + address
		}
	}
	for _, change := range job.changes {
		if change.Lines = nil; change.Kind == topology.OfNode || change.Kind == topology.OfLines {
			row := &status.Nodes[rows[change.Name]]
			row.Drift = append(row.Drift, change)
		} else {
			status.Drift = append(status.Drift, change)
		}
	}
	return status, context.Cause(ctx)
}

// String is a table of the nodes, followed by any other drift.
func (s Status) String() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NODE\tTEMPLATE\tPLATFORM\tSTATUS\tCOMPUTE\tCONSOLE\tDRIFT")
	for _, node := range s.Nodes {
		cells := []string{node.Name, node.Template, node.Platform, node.Status, node.Compute, node.Console, node.driftText()}
		for i, cell := range cells {
			cells[i] = cmp.Or(strings.Join(strings.Fields(cell), " "), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	table.Flush()
	for _, change := range s.Drift {
		fmt.Fprintln(&out, "apply would", change)
	}
	if s.InSync {
		return out.String() + s.Lab + " matches its file"
	}
	return out.String() + s.Lab + " differs from its file"
}

func (n NodeStatus) driftText() string {
	var parts []string
	for _, change := range n.Drift {
		switch {
		case change.Action == topology.Create:
			return "not created"
		case change.Action == topology.Start:
			return strings.Join(append(parts, "not running"), "; ")
		case change.Error != "":
			parts = append(parts, "unknown: "+change.Error)
		case change.Action == topology.Update:
			parts = append(parts, "differs in "+change.Detail)
		default:
			parts = append(parts, change.Detail)
		}
	}
	return strings.Join(parts, "; ")
}
