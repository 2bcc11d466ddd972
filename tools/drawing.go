package tools

import (
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

func drawingTools() []*tool {
	return []*tool{
		declare("drawing_list", reads, "List shapes and notes.", drawingList).titled("List drawings"),
		declare("drawing_get", reads, "Get one drawing.", drawingGet).titled("Get drawing"),
		declare("drawing_create", adds, "Draw an SVG that has a width, a height and one element.", drawingCreate).titled("Draw SVG"),
		declare("drawing_update", destroys, "Move, lock or replace a drawing.", drawingUpdate).titled("Update drawing").idempotent(),
		declare("drawing_delete", destroys, "Delete a drawing.", drawingDelete).titled("Delete drawing").idempotent(),
		declare("drawing_create_text", adds, "Write a note on the canvas. Colours are #RRGGBB.", drawText).titled("Draw text"),
		declare("drawing_create_rectangle", adds, "Draw a box. Colours are #RRGGBB; fill may be none.", drawRectangle).titled("Draw rectangle"),
		declare("drawing_create_ellipse", adds, "Draw an ellipse, styled like a rectangle.", drawEllipse).titled("Draw ellipse"),
	}
}

func drawingList(ctx context.Context, c *call, in projectListInput) (listing, error) {
	summary := []string{"drawing_id", "x", "y", "z", "rotation", "locked", "svg"}
	return trimmedList("drawings", in.fieldsInput, summary, func() ([]gns3client.Drawing, error) {
		return c.gns3.Drawings.List(ctx, in.Project)
	})
}

type drawingRef struct {
	projectRef
	Drawing string `json:"drawing_id" help:"Id, or a note's text"`
}

func drawingGet(ctx context.Context, c *call, in drawingRef) (gns3client.Drawing, error) {
	return c.gns3.Drawings.Get(ctx, in.Project, in.Drawing)
}

type drawingCreateInput struct {
	projectRef
	SVG      string `json:"svg"`
	X        int    `json:"x,omitempty"`
	Y        int    `json:"y,omitempty"`
	Z        int    `json:"z,omitempty" help:"Nodes are at 1"`
	Rotation int    `json:"rotation,omitempty"`
	Locked   bool   `json:"locked,omitempty"`
}

type createdDrawing struct {
	Message  string             `json:"message"`
	Drawing  gns3client.Drawing `json:"drawing"`
	Warnings []string           `json:"warnings,omitempty"`
}

func drawingCreate(ctx context.Context, c *call, in drawingCreateInput) (createdDrawing, error) {
	at := gns3client.DrawingUpdate{X: &in.X, Y: &in.Y, Z: &in.Z, Rotation: &in.Rotation, Locked: &in.Locked}
	drawing, err := c.gns3.Drawings.Create(ctx, in.Project, in.SVG, at)
	return createdDrawing{"drawing created", drawing, gns3client.DrawingWarnings(in.SVG)}, err
}

type drawingUpdateInput struct {
	drawingRef
	gns3client.DrawingUpdate
}

type updatedDrawing struct {
	gns3client.Drawing
	Warnings []string `json:"warnings,omitempty"`
}

func drawingUpdate(ctx context.Context, c *call, in drawingUpdateInput) (out updatedDrawing, err error) {
	if in.DrawingUpdate == (gns3client.DrawingUpdate{}) {
		return out, fmt.Errorf("%w: give at least one of svg, x, y, z, rotation and locked", arguments.ErrInvalid)
	}
	if in.SVG != nil {
		out.Warnings = gns3client.DrawingWarnings(*in.SVG)
	}
	out.Drawing, err = c.gns3.Drawings.Update(ctx, in.Project, in.Drawing, in.DrawingUpdate)
	return out, err
}

func drawingDelete(ctx context.Context, c *call, in drawingRef) (receipt, error) {
	drawing, err := c.gns3.Drawings.Delete(ctx, in.Project, in.Drawing)
	return receipt{Message: "drawing deleted", DrawingID: drawing.ID}, err
}
