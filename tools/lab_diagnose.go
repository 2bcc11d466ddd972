package tools

import (
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

func diagnoseTool() *tool {
	return declare("lab_diagnose", probes,
		"Start here when a lab does not work: gives causes, evidence and fix lines for any project, or a lab file. from and to (node or address) also trace and ping that path.",
		diagnoseLab).titled("Diagnose lab")
}

// labDiagnosis is no failure of the call, whatever it finds.
type labDiagnosis struct {
	network.Diagnosis
	image []byte
}

func (d labDiagnosis) png() []byte { return d.image }

func diagnoseLab(ctx context.Context, c *call, in struct {
	labText
	Project string      `json:"project_id,omitempty"`
	From    string      `json:"from,omitempty"`
	To      string      `json:"to,omitempty"`
	Diagram bool        `json:"diagram,omitempty"`
	All     bool        `json:"all,omitempty"`
	Login   deviceLogin `json:"login,omitzero"`
},
) (result labDiagnosis, err error) {
	if (in.Project != "") == in.isGiven() || (in.From == "") != (in.To == "") {
		return result, fmt.Errorf("%w: give either project_id or a lab file, and from and to only together", arguments.ErrInvalid)
	}
	runner, err := labRunner(c, in.Login)
	if err != nil {
		return result, err
	}
	options := lab.DiagnoseOptions{From: in.From, To: in.To, All: in.All}
	var file *labfile.File
	if in.Project != "" {
		result.Diagnosis, err = runner.Diagnose(ctx, in.Project, options)
	} else if file, err = in.read(ctx, c); err == nil {
		in.Project = file.Name
		result.Diagnosis, err = runner.DiagnoseFile(ctx, file, options)
	}
	if err == nil && in.Diagram {
		result.image, err = runner.DrawDiagnosis(ctx, in.Project, result.Diagnosis, "png")
	}
	return result, labError(err)
}
