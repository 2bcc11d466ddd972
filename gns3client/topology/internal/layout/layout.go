// Package layout places the nodes of a network so that a person can read it: leaf-spine fabrics in
// rows, everything else by hop distance (rings come out round, grids square), hosts fanned out beside
// the node that they hang on. The result is deterministic, and time grows linearly with the network.
package layout

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"unicode/utf8"
)

// Point is the centre of a node, in pixels; Y grows downwards.
type Point struct{ X, Y float64 }

// Edge joins two nodes, given by their index.
type Edge [2]int

const (
	nodeHeight = 64.0
	// partGap separates the parts of a network that no link joins.
	partGap = 150.0
)

// graph is one connected part of the network, or all of it, without loops and parallel edges.
type graph struct {
	names      []string
	neighbours [][]int
}

// Place returns a position for each name, centred on the origin.
func Place(names []string, edges []Edge) []Point {
	whole := newGraph(names, edges)
	width := nodeWidth(names)
	points := make([]Point, len(names))
	parts := whole.parts()
	for _, part := range parts {
		for i, point := range whole.subgraph(part).place(width) {
			points[part[i]] = point
		}
	}
	pack(points, parts, width)
	low, high := bounds(points)
	shift(points, low.plus(high).times(-0.5))
	return points
}

// Extend is Place for a network in which some nodes have their places already. Each new node
// stands to a placed neighbour as it would in a fresh layout, or as near to that as there is room.
func Extend(names []string, edges []Edge, fixed map[int]Point) []Point {
	fresh := Place(names, edges)
	if len(fixed) == 0 {
		return fresh
	}
	neighbours := newGraph(names, edges).neighbours
	placed := maps.Clone(fixed)
	order := slices.Sorted(maps.Keys(fixed))
	for i := 0; i < len(order); i++ {
		for _, next := range neighbours[order[i]] {
			if _, done := placed[next]; !done {
				placed[next] = placed[order[i]].plus(fresh[next].minus(fresh[order[i]]))
				order = append(order, next)
			}
		}
	}
	for node := range names {
		if _, done := placed[node]; !done {
			placed[node], order = fresh[node], append(order, node)
		}
	}
	inOrder := make([]Point, len(order))
	for i, node := range order {
		inOrder[i] = placed[node]
	}
	separate(inOrder, len(fixed), nodeWidth(names))
	for i, node := range order {
		fresh[node] = inOrder[i]
	}
	return fresh
}

// nodeWidth is the room that the longest name needs.
func nodeWidth(names []string) float64 {
	longest := 0
	for _, name := range names {
		longest = max(longest, utf8.RuneCountInString(name))
	}
	return 46 + 8.5*float64(min(max(longest, 4), 24))
}

func newGraph(names []string, edges []Edge) graph {
	g := graph{names: names, neighbours: make([][]int, len(names))}
	seen := make(map[Edge]bool, len(edges))
	for _, edge := range edges {
		a, b := min(edge[0], edge[1]), max(edge[0], edge[1])
		if a != b && !seen[Edge{a, b}] {
			seen[Edge{a, b}] = true
			g.neighbours[a] = append(g.neighbours[a], b)
			g.neighbours[b] = append(g.neighbours[b], a)
		}
	}
	return g
}

// parts lists the connected parts, the largest first, each in the order of the names.
func (g graph) parts() [][]int {
	var parts [][]int
	seen := make([]bool, len(g.names))
	for start := range g.names {
		if seen[start] {
			continue
		}
		seen[start] = true
		part := []int{start}
		for i := 0; i < len(part); i++ {
			for _, next := range g.neighbours[part[i]] {
				if !seen[next] {
					seen[next] = true
					part = append(part, next)
				}
			}
		}
		slices.Sort(part)
		parts = append(parts, part)
	}
	slices.SortStableFunc(parts, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	return parts
}

// subgraph keeps the given nodes, numbered from zero in that order.
func (g graph) subgraph(nodes []int) graph {
	index := make(map[int]int, len(nodes))
	for i, node := range nodes {
		index[node] = i
	}
	sub := graph{names: make([]string, len(nodes)), neighbours: make([][]int, len(nodes))}
	for i, node := range nodes {
		sub.names[i] = g.names[node]
		for _, next := range g.neighbours[node] {
			if j, kept := index[next]; kept {
				sub.neighbours[i] = append(sub.neighbours[i], j)
			}
		}
	}
	return sub
}

// hops gives each node's distance from the nearest source.
func (g graph) hops(sources ...int) []int {
	distance := slices.Repeat([]int{-1}, len(g.names))
	queue := slices.Clone(sources)
	for _, source := range sources {
		distance[source] = 0
	}
	for i := 0; i < len(queue); i++ {
		for _, next := range g.neighbours[queue[i]] {
			if distance[next] < 0 {
				distance[next] = distance[queue[i]] + 1
				queue = append(queue, next)
			}
		}
	}
	return distance
}

// backbone is a connected part without its hosts, which are the nodes with a single neighbour.
type backbone struct {
	graph
	// hosts counts the hosts that hang on each node.
	hosts []int
	width float64
}

// place lays out one connected part.
func (g graph) place(width float64) []Point {
	if len(g.names) <= 2 {
		return []Point{{}, {X: width + 130}}[:len(g.names)]
	}
	var inner []int
	var hostsOf [][]int
	for node, neighbours := range g.neighbours {
		if len(neighbours) > 1 {
			inner = append(inner, node)
			hostsOf = append(hostsOf, slices.DeleteFunc(slices.Clone(neighbours), func(n int) bool { return len(g.neighbours[n]) > 1 }))
		}
	}
	core := backbone{graph: g.subgraph(inner), width: width}
	for _, hosts := range hostsOf {
		core.hosts = append(core.hosts, len(hosts))
	}

	centres, fans := core.arrange()
	points := make([]Point, len(g.names))
	for i, node := range inner {
		points[node] = centres[i]
		for j, host := range hostsOf[i] {
			points[host] = centres[i].plus(fans[i][j])
		}
	}
	separate(points, 0, width)
	return points
}

// arrange returns where each node goes, and where its hosts go relative to it.
func (b backbone) arrange() (centres []Point, fans [][]Point) {
	if rows := b.tiers(); rows != nil {
		return b.inRows(rows)
	}
	centres = b.byDistance()
	fans = make([][]Point, len(centres))
	for node := range centres {
		fans[node] = b.fan(node, centres)
	}
	return centres, fans
}

// pack moves the parts into rows that fill a landscape page.
func pack(points []Point, parts [][]int, width float64) {
	lows, sizes := make([]Point, len(parts)), make([]Point, len(parts))
	area, widest := 0.0, 0.0
	for i, part := range parts {
		own := make([]Point, len(part))
		for j, node := range part {
			own[j] = points[node]
		}
		low, high := bounds(own)
		margin := Point{width + partGap/2, partGap}
		if len(part) == 1 {
			margin = Point{width + 20, nodeHeight + 30}
		}
		lows[i], sizes[i] = low, high.minus(low).plus(margin)
		area, widest = area+sizes[i].X*sizes[i].Y, max(widest, sizes[i].X)
	}
	rowWidth := max(widest, math.Sqrt(2*area))
	var corner Point
	rowHeight := 0.0
	for i, part := range parts {
		if corner.X > 0 && corner.X+sizes[i].X > rowWidth {
			corner, rowHeight = Point{Y: corner.Y + rowHeight}, 0
		}
		for _, node := range part {
			points[node] = points[node].minus(lows[i]).plus(corner)
		}
		corner.X, rowHeight = corner.X+sizes[i].X, max(rowHeight, sizes[i].Y)
	}
}

// separate moves each node that would cover an earlier one to the nearest free place. The first few are fixed.
func separate(points []Point, fixed int, width float64) {
	width -= 8 // arrangements that space nodes at exactly their width must stay as they are
	const height = nodeHeight - 14
	taken := make(map[[2]int][]Point, len(points))
	cell := func(p Point) [2]int { return [2]int{int(math.Floor(p.X / width)), int(math.Floor(p.Y / height))} }
	free := func(p Point) bool {
		home := cell(p)
		for i := range 9 {
			for _, other := range taken[[2]int{home[0] + i%3 - 1, home[1] + i/3 - 1}] {
				if math.Abs(other.X-p.X) < width && math.Abs(other.Y-p.Y) < height {
					return false
				}
			}
		}
		return true
	}
	const goldenAngle = 2.39996
	for i, wanted := range points {
		for turn := 1.0; i >= fixed && !free(points[i]); turn++ {
			points[i] = wanted.plus(polar(12*math.Sqrt(turn), turn*goldenAngle))
		}
		taken[cell(points[i])] = append(taken[cell(points[i])], points[i])
	}
}

func (p Point) plus(q Point) Point    { return Point{p.X + q.X, p.Y + q.Y} }
func (p Point) minus(q Point) Point   { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) times(f float64) Point { return Point{p.X * f, p.Y * f} }
func (p Point) length() float64       { return math.Sqrt(p.X*p.X + p.Y*p.Y) }
func (p Point) angle() float64        { return math.Atan2(p.Y, p.X) }

func polar(radius, angle float64) Point {
	return Point{radius * math.Cos(angle), radius * math.Sin(angle)}
}

func shift(points []Point, by Point) {
	for i := range points {
		points[i] = points[i].plus(by)
	}
}

func bounds(points []Point) (low, high Point) {
	for i, p := range points {
		if i == 0 {
			low, high = p, p
		}
		low, high = Point{min(low.X, p.X), min(low.Y, p.Y)}, Point{max(high.X, p.X), max(high.Y, p.Y)}
	}
	return low, high
}
