package layout_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gns3kit/gns3kit/gns3client/topology/internal/layout"
)

func ExamplePlace() {
	names := []string{"r1", "r2", "pc1", "pc2"}
	for i, point := range layout.Place(names, []layout.Edge{{0, 1}, {0, 2}, {1, 3}}) {
		fmt.Println(names[i], int(math.Round(point.X)), int(math.Round(point.Y)))
	}
	// Output:
	// r1 -95 0
	// r2 95 0
	// pc1 -245 0
	// pc2 245 0
}

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return names
}

func randomEdges(random *rand.Rand, nodes, count int) []layout.Edge {
	edges := make([]layout.Edge, count)
	for i := range edges {
		edges[i] = layout.Edge{random.IntN(nodes), random.IntN(1 + random.IntN(nodes))}
	}
	return edges
}

func checkApart(t *testing.T, points []layout.Point) {
	t.Helper()
	for i, a := range points {
		for j, b := range points[:i] {
			if !(math.Abs(a.X-b.X) >= 70 || math.Abs(a.Y-b.Y) >= 48) { // also true of NaN
				t.Fatalf("nodes %d and %d overlap at %v and %v", j, i, b, a)
			}
		}
	}
}

func TestAnyNetworkIsPlacedApartAndAlwaysAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		count := 1 + random.IntN(1+random.IntN(90))
		names, edges := numbered("r", count), randomEdges(random, count, random.IntN(2*count))
		points := layout.Place(names, edges)
		checkApart(t, points)
		if !slices.Equal(points, layout.Place(names, edges)) {
			t.Fatalf("two layouts of %v differ", edges)
		}
	}
}

func TestRingsAreRound(t *testing.T) {
	for _, count := range []int{4, 7, 20, 32} {
		var edges []layout.Edge
		for i := range count {
			edges = append(edges, layout.Edge{i, (i + 1) % count})
		}
		var radii []float64
		for _, point := range layout.Place(numbered("r", count), edges) {
			radii = append(radii, math.Hypot(point.X, point.Y))
		}
		if slices.Max(radii) > 1.25*slices.Min(radii) {
			t.Errorf("a ring of %d has radii from %.0f to %.0f", count, slices.Min(radii), slices.Max(radii))
		}
	}
}

func TestLongChainsAndRingsFitAPage(t *testing.T) {
	for _, count := range []int{13, 33, 100} {
		var edges []layout.Edge
		for i := range count {
			edges = append(edges, layout.Edge{i, (i + 1) % count})
		}
		for _, edges := range [][]layout.Edge{edges, edges[1:]} {
			points := layout.Place(numbered("r", count), edges)
			checkApart(t, points)
			if reach := 200 * math.Sqrt(float64(count)); slices.ContainsFunc(points, func(p layout.Point) bool { return math.Hypot(p.X, p.Y) > reach }) {
				t.Errorf("%d nodes with %d links reach beyond %.0f: %v", count, len(edges), reach, points)
			}
		}
	}
}

func TestFabricsAreInRows(t *testing.T) {
	for _, leaves := range []int{2, 6} {
		var edges []layout.Edge
		for leaf := range leaves {
			edges = append(edges, layout.Edge{0, 2 + leaf}, layout.Edge{1, 2 + leaf})
		}
		points := layout.Place(append(numbered("spine", 2), numbered("leaf", leaves)...), edges)
		if points[0].Y != points[1].Y || points[0].Y >= points[2].Y || points[2].Y != points[1+leaves].Y {
			t.Errorf("the spines are not in a row above %d leaves: %v", leaves, points)
		}
	}
}

func TestExtendKeepsPlacedNodes(t *testing.T) {
	fixed := map[int]layout.Point{0: {X: 5000, Y: 900}, 1: {X: 4850, Y: 900}}
	points := layout.Extend(numbered("r", 3), []layout.Edge{{0, 1}, {0, 2}}, fixed)
	checkApart(t, points)
	if points[0] != fixed[0] || points[1] != fixed[1] || math.Hypot(points[2].X-5000, points[2].Y-900) > 300 {
		t.Errorf("got %v, want the first two as fixed and the third near the first", points)
	}
}

func BenchmarkPlace(b *testing.B) {
	for _, count := range []int{100, 1000} {
		names, edges := numbered("r", count), randomEdges(rand.New(rand.NewPCG(1, 2)), count, count*3/2)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				layout.Place(names, edges)
			}
		})
	}
}
