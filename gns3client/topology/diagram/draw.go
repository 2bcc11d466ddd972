package diagram

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"image/png"
	"math"
	"sync"

	"github.com/fogleman/gg"
	"github.com/golang/freetype/truetype"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
)

const (
	// MaxPixels is the longest side of a PNG; a larger picture is scaled down. SVG has no such limit.
	MaxPixels = 4000
	// sharpPixels is the side up to which a small picture is enlarged, at most twofold.
	sharpPixels = 1800
	strokeWidth = 1.5
	pathWidth   = 4.0
	// baseline moves text from a box's centre to where it looks centred, as a share of its size.
	baseline = 0.35
)

var typeface = sync.OnceValue(func() *truetype.Font {
	parsed, err := truetype.Parse(gomedium.TTF)
	if err != nil {
		panic(err) // the font is compiled in
	}
	return parsed
})

// fonts holds a face for each size in use. Faces cache glyphs, so one picture does not share them with another.
type fonts map[float64]font.Face

func (f fonts) face(size float64) font.Face {
	if f[size] == nil {
		f[size] = truetype.NewFace(typeface(), &truetype.Options{Size: size, GlyphCacheEntries: 256})
	}
	return f[size]
}

func (f fonts) width(text string, size float64) float64 {
	return float64(font.MeasureString(f.face(size), text)) / 64
}

func (s *scene) png() ([]byte, error) {
	width, height := s.high.X-s.low.X, s.high.Y-s.low.Y
	side := max(width, height)
	scale := min(max(min(sharpPixels/side, 2), 1), MaxPixels/side)
	place := func(p point) (x, y float64) { return (p.X - s.low.X) * scale, (p.Y - s.low.Y) * scale }

	canvas := gg.NewContext(max(int(width*scale), 1), max(int(height*scale), 1))
	canvas.SetHexColor(paper)
	canvas.Clear()
	for _, l := range s.lines {
		canvas.SetLineWidth(max(strokeWidth*scale, 1))
		if l.thick {
			canvas.SetLineWidth(max(pathWidth*scale, 2))
		}
		canvas.SetDash()
		if l.dashed {
			canvas.SetDash(max(6*scale, 3), max(5*scale, 3))
		}
		canvas.SetHexColor(l.color)
		canvas.MoveTo(place(l.from))
		canvas.LineTo(place(l.to))
		canvas.Stroke()
	}
	canvas.SetDash()
	canvas.SetLineWidth(max(strokeWidth*scale, 1))
	for _, b := range s.boxes {
		x, y := place(b.centre)
		roundedBox(canvas, x, y, b.width*scale/2, b.height*scale/2, b.corner*scale)
		canvas.SetHexColor(b.fill)
		canvas.FillPreserve()
		if b.stroke != "" {
			canvas.SetHexColor(b.stroke)
			canvas.StrokePreserve()
		}
		canvas.ClearPath()
		if size := b.size * scale; size >= 2 {
			canvas.SetFontFace(s.fonts.face(size))
			canvas.SetHexColor(b.color)
			canvas.DrawStringAnchored(b.text, x, math.Round(y+size*baseline), 0.5, 0)
		}
	}
	var out bytes.Buffer
	err := png.Encode(&out, canvas.Image())
	return out.Bytes(), err
}

// roundedBox traces a box around a centre. gg's own rounded rectangle comes out skewed when its corners are small.
func roundedBox(canvas *gg.Context, x, y, halfWidth, halfHeight, corner float64) {
	const segments = 6
	for quarter, sign := range []point{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}} {
		for i := range segments + 1 {
			sin, cos := math.Sincos((float64(quarter) + float64(i)/segments) * math.Pi / 2)
			canvas.LineTo(x+sign.X*(halfWidth-corner)+cos*corner, y+sign.Y*(halfHeight-corner)+sin*corner)
		}
	}
	canvas.ClosePath()
}

func (s *scene) svg() []byte {
	var out bytes.Buffer
	width, height := s.high.X-s.low.X, s.high.Y-s.low.Y
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="%.0f %.0f %.0[1]f %.0[2]f" `+
		`font-family="Helvetica, Arial, sans-serif" text-anchor="middle" stroke-width="%[5]g">`+"\n", width, height, s.low.X, s.low.Y, strokeWidth)
	fmt.Fprintf(&out, `<rect x="%.0f" y="%.0f" width="%.0f" height="%.0f" fill="%s"/>`+"\n", s.low.X, s.low.Y, width, height, paper)
	for _, l := range s.lines {
		look := ""
		if l.dashed {
			look = ` stroke-dasharray="6 5"`
		}
		if l.thick {
			look += fmt.Sprintf(` stroke-width="%g"`, pathWidth)
		}
		fmt.Fprintf(&out, `<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"%s/>`+"\n", l.from.X, l.from.Y, l.to.X, l.to.Y, l.color, look)
	}
	for _, b := range s.boxes {
		low, _ := b.corners()
		fmt.Fprintf(&out, `<rect x="%.1f" y="%.1f" width="%.1f" height="%g" rx="%.1f" fill="%s" stroke="%s"/>`,
			low.X, low.Y, b.width, b.height, b.corner, b.fill, cmp.Or(b.stroke, "none"))
		if b.text != "" {
			fmt.Fprintf(&out, `<text x="%.1f" y="%.1f" font-size="%g" fill="%s">`, b.centre.X, b.centre.Y+b.size*baseline, b.size, b.color)
			_ = xml.EscapeText(&out, []byte(b.text)) // a bytes.Buffer takes every write
			out.WriteString("</text>")
		}
		out.WriteByte('\n')
	}
	out.WriteString("</svg>\n")
	return out.Bytes()
}
