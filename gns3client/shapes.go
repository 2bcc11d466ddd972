package gns3client

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits of GNS3's own tools.
const (
	maxNoteLength  = 500
	maxFontSize    = 200
	maxShapeSize   = 2000
	maxStrokeWidth = 20
)

// Figure is an SVG that both of GNS3's clients can draw and edit, with its size in pixels.
type Figure struct {
	SVG        string `json:"-"`
	Width      int    `json:"width"`
	Height     int    `json:"height"`
	LineHeight int    `json:"line_height,omitempty"`
}

// TextStyle is how a note looks. The zero value is black monospace of size 13.
type TextStyle struct {
	FontSize   int    `json:"font_size,omitempty"`
	Color      string `json:"color,omitempty"`
	Bold       bool   `json:"bold,omitempty"`
	FontFamily string `json:"font_family,omitempty"`
}

// Note returns text as a figure. Its size is an estimate that errs on the large side.
func (s TextStyle) Note(text string) (Figure, error) {
	text = strings.Trim(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	size, color, family := cmp.Or(s.FontSize, 13), cmp.Or(s.Color, "#000000"), cmp.Or(s.FontFamily, "monospace")
	if text == "" || utf8.RuneCountInString(text) > maxNoteLength || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) {
		return Figure{}, fmt.Errorf("text is 1 to %d characters, with no control character but the line break", maxNoteLength)
	}
	if err := cmp.Or(checkRange("font_size", size, 1, maxFontSize), checkColor("color", color)); err != nil {
		return Figure{}, err
	}
	advance, weight := 1.0, map[bool]string{true: "bold", false: "normal"}[s.Bold]
	if strings.Contains(strings.ToLower(family), "monospace") {
		advance = 0.8
	}
	figure := Figure{LineHeight: int(math.Ceil(float64(size) * 1.9))}
	for line := range strings.SplitSeq(text, "\n") {
		figure.Width = max(figure.Width, int(math.Ceil(float64(utf8.RuneCountInString(line)*size)*advance)))
		figure.Height += figure.LineHeight
	}
	return figure.around(`<text fill="%s" fill-opacity="1.0" font-family="%s" font-size="%d" font-weight="%s">%s</text>`,
		color, html.EscapeString(family), size, weight, html.EscapeString(text)), nil
}

// ShapeStyle is how a rectangle or an ellipse looks. The zero value is white, with no border.
type ShapeStyle struct {
	Fill        string   `json:"fill,omitempty"` // a colour, or "none"
	FillOpacity *float64 `json:"fill_opacity,omitempty"`
	Stroke      string   `json:"stroke,omitempty"`
	StrokeWidth int      `json:"stroke_width,omitempty"`
	Dashed      bool     `json:"dashed,omitempty"`
	DashArray   string   `json:"dasharray,omitempty"` // such as "4,2"
}

// Rectangle returns one with corners of this radius.
func (s ShapeStyle) Rectangle(width, height, radius int) (Figure, error) {
	paint, err := s.attributes()
	err = cmp.Or(checkRange("width", width, 1, maxShapeSize), checkRange("height", height, 1, maxShapeSize), checkRange("rx", radius, 0, min(width, height)/2), err)
	return Figure{Width: width, Height: height}.around(`<rect %s height="%d" width="%d" rx="%d" ry="%[4]d"/>`, paint, height, width, radius), err
}

// Ellipse returns the largest one with whole radii that fits the size.
func (s ShapeStyle) Ellipse(width, height int) (Figure, error) {
	paint, err := s.attributes()
	err = cmp.Or(checkRange("width", width, 2, maxShapeSize), checkRange("height", height, 2, maxShapeSize), err)
	return Figure{Width: width / 2 * 2, Height: height / 2 * 2}.around(`<ellipse %s cx="%d" cy="%d" rx="%[2]d" ry="%[3]d"/>`, paint, width/2, height/2), err
}

func (s ShapeStyle) attributes() (string, error) {
	fill, opacity, dashes := cmp.Or(s.Fill, "#FFFFFF"), *cmp.Or(s.FillOpacity, new(1.0)), strings.ReplaceAll(s.DashArray, " ", "")
	if opacity < 0 || opacity > 1 {
		return "", errors.New("fill_opacity is from 0 to 1")
	}
	if fill == "none" { // which the desktop client would not draw at all
		fill, opacity = "#FFFFFF", 0
	}
	if s.Dashed {
		dashes = cmp.Or(dashes, "10,6")
	}
	paint := fmt.Sprintf(`fill="%s" fill-opacity="%v"`, fill, opacity)
	switch {
	case strings.Trim(dashes, "0123456789,") != "" || dashes != "" && slices.Contains(strings.Split(dashes, ","), ""):
		return "", fmt.Errorf(`dasharray is whole numbers such as "4,2", not %q`, shorten(s.DashArray))
	case s.Stroke == "" && dashes != "":
		return "", errors.New("a dashed border needs a stroke colour")
	case s.Stroke == "":
		return paint, checkColor("fill", fill)
	}
	width := cmp.Or(s.StrokeWidth, 1)
	if paint += fmt.Sprintf(` stroke="%s" stroke-width="%d"`, s.Stroke, width); dashes != "" {
		paint += ` stroke-dasharray="` + dashes + `"`
	}
	return paint, cmp.Or(checkColor("fill", fill), checkColor("stroke", s.Stroke), checkRange("stroke_width", width, 1, maxStrokeWidth))
}

func (f Figure) around(element string, values ...any) Figure {
	f.SVG = fmt.Sprintf(`<svg height="%d" width="%d">%s</svg>`, f.Height, f.Width, fmt.Sprintf(element, values...))
	return f
}

func checkColor(name, color string) error {
	if valid, _ := regexp.MatchString(`^#([[:xdigit:]]{3,4}|[[:xdigit:]]{6}|[[:xdigit:]]{8})$`, color); !valid {
		return fmt.Errorf("%s is a colour such as #RRGGBB, not %q", name, shorten(color))
	}
	return nil
}

func checkRange(name string, value, low, high int) error {
	if value < low || value > high {
		return fmt.Errorf("%s is %d, and must be from %d to %d", name, value, low, high)
	}
	return nil
}
