package layout

import (
	"math"
	"slices"
)

// A chain or ring that is longer than these is too wide to read when drawn straight or round.
const (
	longestChain = 10
	longestRing  = 32
)

// folded winds a long chain or ring to and fro over a page, in units of one link. It is nil for any other network.
func (b backbone) folded() []Point {
	order, isRing := b.inSequence()
	if len(order) <= longestChain || isRing && len(order) <= longestRing {
		return nil
	}
	rowGap := 0.8
	if slices.Max(b.hosts) > 0 {
		rowGap = 1.4
	}
	rows := int(math.Ceil(math.Sqrt(float64(len(order)) / rowGap / 2)))
	if isRing {
		rows += rows % 2 // so that it ends on the side where it began
	}
	width := math.Ceil(float64(len(order))/float64(rows)) - 1
	points := make([]Point, len(order))
	for row := range rows {
		nodes := order[row*len(order)/rows : (row+1)*len(order)/rows]
		for i, node := range nodes {
			along := float64(i) / float64(len(nodes)-1)
			if row%2 == 1 {
				along = 1 - along
			}
			points[node] = Point{along * width, float64(row) * rowGap}
		}
	}
	if isRing { // the closing link passes outside the rows
		points[order[0]].X--
		points[order[len(order)-1]].X--
	}
	return points
}

// inSequence lists the nodes of a chain or ring from one end, and is empty if the network branches.
func (b backbone) inSequence() (order []int, isRing bool) {
	if slices.ContainsFunc(b.neighbours, func(next []int) bool { return len(next) > 2 }) {
		return nil, false
	}
	end := slices.IndexFunc(b.neighbours, func(next []int) bool { return len(next) < 2 })
	order = []int{max(end, 0)}
	for previous := -1; len(order) < len(b.names); {
		last := order[len(order)-1]
		next := b.neighbours[last][0]
		if next == previous {
			next = b.neighbours[last][1]
		}
		order, previous = append(order, next), last
	}
	return order, end < 0
}
