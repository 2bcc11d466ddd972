package diagram

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/gns3client/topology/internal/layout"
)

func pair() Graph {
	return Graph{
		Title: "pair",
		Nodes: []Node{{Name: "r1", Status: "started"}, {Name: "pc1", Kind: Host, Status: "stopped"}},
		Links: []Link{{Nodes: layout.Edge{0, 1}, Ports: [2]string{"GigabitEthernet0/1", "e0"}, Cut: true}},
	}
}

func ExampleRender() {
	text, _ := Render(pair(), "mermaid")
	drawing, _, _ := strings.Cut(string(text), "  classDef")
	fmt.Print(drawing)
	// Output:
	// graph LR
	//   n0(["r1"]):::router
	//   n1["pc1 (stopped)"]:::down
	//   n0 -.-|"Gi0/1 - e0 (cut)"| n1
	//   linkStyle 0 stroke:#dc2626
}

func render(t *testing.T, graph Graph, format string) []byte {
	t.Helper()
	drawn, err := Render(graph, format)
	if err != nil {
		t.Fatal(err)
	}
	return drawn
}

func decode(t *testing.T, graph Graph) image.Image {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(render(t, graph, "png")))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestPNGIsRedOnlyWhereSomethingIsDown(t *testing.T) {
	hasRed := func(graph Graph) bool {
		picture := decode(t, graph)
		for i := range picture.Bounds().Dx() * picture.Bounds().Dy() {
			if color.RGBAModel.Convert(picture.At(i%picture.Bounds().Dx(), i/picture.Bounds().Dx())) == (color.RGBA{0xdc, 0x26, 0x26, 0xff}) {
				return true
			}
		}
		return false
	}
	graph := pair()
	graph.Nodes[1].Status = "started"
	whenCut := hasRed(graph)
	if graph.Links[0].Cut = false; !whenCut || hasRed(graph) {
		t.Errorf("red when the link is cut: %v; when it is not: %v", whenCut, hasRed(graph))
	}
}

func TestPNGStaysWithinItsLimit(t *testing.T) {
	graph := pair()
	graph.Nodes[0].At, graph.Nodes[1].At = &layout.Point{X: -1e6}, &layout.Point{X: 1e6, Y: 1e4}
	if size := decode(t, graph).Bounds().Size(); size.X > MaxPixels || size.X < MaxPixels-1 {
		t.Errorf("the picture is %v", size)
	}
	if size := decode(t, Graph{Title: "empty"}).Bounds().Size(); size.X < 50 {
		t.Errorf("an empty project's picture is %v", size)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `"]]><script>&` + "\n%%{x}"
	graph := pair()
	graph.Nodes[0].Name = name
	var svg struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(render(t, graph, "svg"), &svg); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{name, "pc1", "Gi0/1", "e0", "cut", "pair", "stopped"} {
		if !slices.Contains(svg.Texts, want) {
			t.Errorf("the SVG lacks %q among %q", want, svg.Texts)
		}
	}
	if want := `n0(["#34;#93;#93;#62;#60;script#62;#38;#10;#37;#37;#123;x#125;"])`; !bytes.Contains(render(t, graph, "mermaid"), []byte(want)) {
		t.Errorf("the Mermaid lacks %s", want)
	}
}

func TestLabelsDoNotCoverEachOther(t *testing.T) {
	for _, size := range []struct{ spines, leaves, hosts int }{{2, 2, 0}, {2, 6, 2}, {4, 16, 5}, {1, 1, 98}} {
		var graph Graph
		add := func(role string) int {
			// Nodes on one spot, as a script leaves them, must be laid out anew.
			graph.Nodes = append(graph.Nodes, Node{Name: fmt.Sprint(role, len(graph.Nodes)), At: &layout.Point{}})
			return len(graph.Nodes) - 1
		}
		link := func(a, b int) {
			graph.Links = append(graph.Links, Link{Nodes: layout.Edge{a, b}, Ports: [2]string{"e10", "e1"}})
		}
		for range size.spines {
			add("spine")
		}
		for range size.leaves {
			leaf := add("leaf")
			for spine := range size.spines {
				link(spine, leaf)
			}
			for range size.hosts {
				link(leaf, add("pc"))
			}
		}
		drawn := scene{covered: map[[2]int][]box{}}
		for _, b := range newScene(graph).boxes {
			if b.text != "" && drawn.covers(b) {
				t.Errorf("%+v: %q at %v covers something", size, b.text, b.centre)
			}
			drawn.add(b)
		}
	}
}

func TestUnknownFormat(t *testing.T) {
	if _, err := Render(pair(), "sgv"); err == nil || !strings.Contains(err.Error(), `did you mean "svg"`) {
		t.Errorf("got %v", err)
	}
}
