package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	maxTiers = 4
	// A two-tier fabric wider than widestRow has half of its leaves above the spines.
	widestRow = 2600
)

// tiers recognises a fabric, in which each access node has several uplinks and no link stays within
// a tier. It returns the nodes of each tier from the bottom up, or nil for any other network.
func (b backbone) tiers() [][]int {
	for _, access := range [][]int{b.withHosts(), b.largerSide()} {
		if rows := b.tiersAbove(access); rows != nil {
			return rows
		}
	}
	return nil
}

func (b backbone) withHosts() []int {
	var nodes []int
	for node, count := range b.hosts {
		if count > 0 {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// largerSide returns the leaves of a two-tier fabric, where nearly every leaf reaches every spine.
func (b backbone) largerSide() []int {
	var sides [2][]int
	ends := 0
	for node, distance := range b.hops(0) {
		sides[distance%2] = append(sides[distance%2], node)
		ends += len(b.neighbours[node])
	}
	if float64(ends/2) < 0.8*float64(len(sides[0])*len(sides[1])) {
		return nil
	}
	if len(sides[0]) > len(sides[1]) {
		return sides[0]
	}
	return sides[1]
}

func (b backbone) tiersAbove(access []int) [][]int {
	if len(access) < 2 {
		return nil
	}
	tier := b.hops(access...)
	rows := make([][]int, slices.Max(tier)+1)
	isRing, rolesDiffer := true, true
	for node, neighbours := range b.neighbours {
		rows[tier[node]] = append(rows[tier[node]], node)
		if len(neighbours) < 2 {
			return nil
		}
		isRing = isRing && len(neighbours) == 2
		for _, next := range neighbours {
			if tier[next] == tier[node] {
				return nil
			}
			rolesDiffer = rolesDiffer && role(b.names[next]) != role(b.names[node])
		}
	}
	// Two spines over two leaves are also a ring of four: only the names tell which was meant.
	if len(rows) > maxTiers || len(rows[1]) > len(rows[0]) && !rolesDiffer || isRing && !rolesDiffer {
		return nil
	}
	return rows
}

func role(name string) string { return strings.TrimRight(name, "0123456789-_") }

// inRows draws the tiers from the top down, with the hosts under their nodes.
func (b backbone) inRows(rows [][]int) (centres []Point, fans [][]Point) {
	centres, fans = make([]Point, len(b.names)), make([][]Point, len(b.names))
	widths := make([]float64, len(b.names))
	for node, count := range b.hosts {
		fans[node], widths[node] = b.hostRow(count)
	}
	span := lineUp(rows[0], widths, centres)
	var mirrored []int
	if len(rows) == 2 && span > widestRow {
		rows[0], mirrored = rows[0][:len(rows[0])/2], rows[0][len(rows[0])/2:]
		span = max(lineUp(rows[0], widths, centres), lineUp(mirrored, widths, centres))
	}
	rowGap := min(max(span/4.5, 190), 700)
	for tier, row := range rows[1:] {
		below := make(map[int]float64, len(row))
		for _, node := range row {
			below[node] = b.meanX(node, centres, rows[tier])
		}
		slices.SortStableFunc(row, func(a, c int) int { return cmp.Compare(below[a], below[c]) })
		for i, node := range row {
			centres[node] = Point{span * ((float64(i)+0.5)/float64(len(row)) - 0.5), -float64(tier+1) * rowGap}
			turnUp(fans[node])
		}
	}
	for _, node := range mirrored {
		centres[node].Y = -2 * rowGap
		turnUp(fans[node])
	}
	return centres, fans
}

// lineUp puts a row side by side around x = 0 and returns its width.
func lineUp(row []int, widths []float64, centres []Point) (span float64) {
	for _, node := range row {
		centres[node].X = span + widths[node]/2
		span += widths[node]
	}
	for _, node := range row {
		centres[node].X -= span / 2
	}
	return span
}

func turnUp(offsets []Point) {
	for i := range offsets {
		offsets[i].Y *= -1
	}
}

// meanX is the middle of a node's neighbours in the given row.
func (b backbone) meanX(node int, centres []Point, row []int) float64 {
	sum, count := 0.0, 0.0
	for _, next := range b.neighbours[node] {
		if slices.Contains(row, next) {
			sum, count = sum+centres[next].X, count+1
		}
	}
	return math.Round(sum / max(count, 1)) // whole pixels, so that rounding cannot reorder equals
}

// hostRow puts hosts in a row under their node; more than two alternate between two heights.
func (b backbone) hostRow(count int) (offsets []Point, width float64) {
	step, stagger := b.width+20, 0.0
	if count > 2 {
		step, stagger = b.width*0.62, nodeHeight+10
	}
	depth := max(150, step*float64(count)/2)
	for i := range count {
		offsets = append(offsets, Point{step * (float64(i) - float64(count-1)/2), depth + stagger*float64(i%2)})
	}
	return offsets, max(b.width+100, step*float64(count-1)+b.width+10)
}
