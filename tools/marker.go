package tools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

// markerInput is what markers and their definitions share.
type markerInput struct {
	Name              string `json:"name,omitempty"`
	BPF               string `json:"bpf,omitempty"`
	Tag               *int   `json:"tag,omitempty"`
	Color             string `json:"color,omitempty"`
	HighlightDuration int    `json:"highlight_duration,omitempty"`
	DataLinkType      string `json:"data_link_type,omitempty"`
}

func (in markerInput) marker(name string) gns3client.Marker {
	return gns3client.Marker{
		Name: cmp.Or(name, in.Name), BPF: in.BPF, Tag: in.Tag, Color: in.Color, HighlightDuration: in.HighlightDuration, DataLinkType: in.DataLinkType,
	}
}

type linkMarkerInput struct {
	linkRef
	Action     string `json:"action" enum:"create,update,delete"`
	MarkerName string `json:"marker_name,omitempty"`
	markerInput
	Enabled     *bool  `json:"enabled,omitempty"`
	Direction   string `json:"direction,omitempty" enum:"tx,rx,both"`
	CaptureNode string `json:"capture_node_id,omitempty"`
}

func linkMarker(ctx context.Context, c *call, in linkMarkerInput) (any, error) {
	if in.Link == "" {
		return nil, fmt.Errorf("%w: link_id is empty", arguments.ErrInvalid)
	}
	marker := in.marker(in.MarkerName)
	marker.Enabled, marker.Direction, marker.CaptureNode = in.Enabled, in.Direction, in.CaptureNode
	return onMarker(ctx, c.gns3.Markers, in.Action, in.Project, in.Link, marker)
}

type markerDefinitionInput struct {
	projectRef
	Action         string `json:"action" enum:"create,update,delete,list"`
	DefinitionName string `json:"def_name,omitempty"`
	markerInput
}

func markerDefinition(ctx context.Context, c *call, in markerDefinitionInput) (any, error) {
	return onMarker(ctx, c.gns3.Markers, in.Action, in.Project, "", in.marker(in.DefinitionName))
}

func onMarker(ctx context.Context, markers *gns3client.MarkerService, action, project, link string, marker gns3client.Marker) (any, error) {
	switch action {
	case "create":
		return markers.Create(ctx, project, link, marker)
	case "update":
		return markers.Update(ctx, project, link, marker)
	case "delete":
		return receipt{Message: "deleted " + marker.Name}, markers.Delete(ctx, project, link, marker.Name)
	}
	return markers.List(ctx, project, link)
}
