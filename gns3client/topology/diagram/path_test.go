package diagram

import (
	"bytes"
	"image/color"
	"image/png"
	"strings"
	"testing"
)

func TestAPathAndItsBreakAreMarked(t *testing.T) {
	graph := Graph{
		Nodes: []Node{{Name: "a"}, {Name: "b", Fault: "no route"}, {Name: "c"}},
		Links: []Link{{Nodes: [2]int{0, 1}, OnPath: true}, {Nodes: [2]int{1, 2}, Fault: "mtu mismatch"}},
	}
	for format, wanted := range map[string][]string{
		"svg":     {`stroke="#16a34a" stroke-width="4"`, "× no route", "× mtu mismatch", ">path<"},
		"mermaid": {"linkStyle 0 stroke:#16a34a,stroke-width:4px", "linkStyle 1 stroke:#dc2626", "b (no route)", "(mtu mismatch)"},
	} {
		drawn, _ := Render(graph, format)
		for _, text := range wanted {
			if !strings.Contains(string(drawn), text) {
				t.Errorf("the %s lacks %q:\n%s", format, text, drawn)
			}
		}
	}
	drawn, _ := Render(graph, "png")
	picture, err := png.Decode(bytes.NewReader(drawn))
	if err != nil {
		t.Fatal(err)
	}
	pixels := map[color.Color]int{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			pixels[color.RGBAModel.Convert(picture.At(x, y))]++
		}
	}
	if path, fault := pixels[color.RGBA{0x16, 0xa3, 0x4a, 0xff}], pixels[color.RGBA{0xfe, 0xe2, 0xe2, 0xff}]; path < 500 || fault < 500 {
		t.Errorf("%d pixels of path and %d of a faulty node", path, fault)
	}
}
