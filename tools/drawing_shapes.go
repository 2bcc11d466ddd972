package tools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

// figurePlace is the top left corner of a figure, and its layer.
type figurePlace struct {
	projectRef
	X int  `json:"x"`
	Y int  `json:"y"`
	Z *int `json:"z,omitempty"`
}

type drawnFigure struct {
	createdDrawing
	gns3client.Figure
}

func (at figurePlace) draw(ctx context.Context, c *call, defaultZ int, figure gns3client.Figure, invalid error) (drawnFigure, error) {
	if invalid != nil {
		return drawnFigure{}, fmt.Errorf("%w: %w", arguments.ErrInvalid, invalid)
	}
	drawing, err := c.gns3.Drawings.Create(ctx, at.Project, figure.SVG, gns3client.DrawingUpdate{X: &at.X, Y: &at.Y, Z: cmp.Or(at.Z, &defaultZ)})
	return drawnFigure{createdDrawing{Message: "drawing created", Drawing: drawing}, figure}, err
}

type textInput struct {
	figurePlace
	Text string `json:"text"`
	gns3client.TextStyle
}

func drawText(ctx context.Context, c *call, in textInput) (drawnFigure, error) {
	figure, err := in.Note(in.Text)
	return in.draw(ctx, c, 1, figure, err)
}

type shapeInput struct {
	figurePlace
	Width  int `json:"width"`
	Height int `json:"height"`
	gns3client.ShapeStyle
}

type rectangleInput struct {
	shapeInput
	Radius int `json:"rx,omitempty"`
}

func drawRectangle(ctx context.Context, c *call, in rectangleInput) (drawnFigure, error) {
	figure, err := in.Rectangle(in.Width, in.Height, in.Radius)
	return in.draw(ctx, c, 0, figure, err)
}

func drawEllipse(ctx context.Context, c *call, in shapeInput) (drawnFigure, error) {
	figure, err := in.Ellipse(in.Width, in.Height)
	return in.draw(ctx, c, 0, figure, err)
}
