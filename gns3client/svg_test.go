package gns3client

import (
	"strings"
	"testing"
)

func TestSVGThatTheServerWouldDiscard(t *testing.T) {
	for svg, words := range map[string]string{
		"":                              "must be one <svg>",
		"picture.png":                   "must be one <svg>",
		"<rect/>":                       "must be one <svg>",
		"<svg><text>a & b</text></svg>": "not well-formed",
		"hello <svg/>":                  "before <svg>",
		"<svg/><svg/>":                  "after </svg>",
		`<svg x="1" x="2"/>`:            "twice",
		`<svg><a xlink:href=""/></svg>`: "add xmlns:xlink",
		"<svg/>" + strings.Repeat(" ", maxSVGBytes): "the limit is",
	} {
		_, err := parseSVG(svg)
		wantError(t, err, words)
	}
}

func TestDrawingWarnings(t *testing.T) {
	const open = `<?xml version="1.0" encoding="iso-8859-1"?><svg xmlns="http://www.w3.org/2000/svg" xmlns:l="urn:l" width="9" height="9">`
	for inside, want := range map[string]string{
		`<rect fill="#fff" l:x="" xml:space="preserve"/>`: "",
		`<g><rect fill="None"/></g>`:                      "colour fill",
		`<path d="M0 0 L5 5 z"/>`:                         "Z may not be drawn",
		`<text>a</text><text>b</text>`:                    "only the first element",
	} {
		got := strings.Join(DrawingWarnings(open+inside+"</svg><!-- end -->\n"), "; ")
		if !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("%s: got %q, want %q", inside, got, want)
		}
	}
}

func FuzzSVG(f *testing.F) {
	f.Add(`<svg xmlns:a="b" width="1"><a:text>core</a:text><rect/></svg>`)
	f.Fuzz(func(t *testing.T, svg string) {
		if _, err := parseSVG(svg); err != nil && len(DrawingWarnings(svg)) == 0 {
			t.Errorf("no warning for %v", err)
		}
		if _, name := (Drawing{ID: "id", SVG: svg}).identity(); name == "" {
			t.Error("the drawing has no name")
		}
	})
}
