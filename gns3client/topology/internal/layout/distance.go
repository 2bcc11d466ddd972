package layout

import (
	"math"
	"math/rand/v2"
	"slices"
)

// The backbone is placed by stochastic stress minimisation (Zheng, Pawar and Goodman, 2018): pairs of
// nodes are pulled towards their hop distance. Beyond its neighbours a node is paired only with a fixed
// number of pivots, which keeps the work linear.
const (
	maxPivots = 60
	rounds    = 40
	// siblingPairs bounds how many of a node's neighbours each one of them is kept apart from.
	siblingPairs = 8
)

type pair struct {
	a, b     int
	distance float64
	// weightA and weightB say how strongly each end follows; a pivot does not follow the many it leads.
	weightA, weightB float64
}

func (b backbone) byDistance() []Point {
	if len(b.names) == 1 {
		return []Point{{}}
	}
	points := b.folded()
	if points == nil {
		random := rand.New(rand.NewPCG(1, 1))
		pivots, hops := b.pivots()
		points = startingPoints(hops, random)
		relax(points, append(b.localPairs(), b.pivotPairs(pivots, hops)...), random)
		b.level(points)
	}
	length := b.linkLength()
	for i := range points {
		points[i] = points[i].times(length)
	}
	return points
}

// pivots picks nodes that are far from each other, and returns the hops from each.
func (b backbone) pivots() (pivots []int, hops [][]int) {
	nearest := b.hops(0)
	for len(pivots) < min(maxPivots, len(b.names)) {
		pivot := slices.Index(nearest, slices.Max(nearest))
		from := b.hops(pivot)
		for node := range nearest {
			if len(pivots) == 0 || from[node] < nearest[node] {
				nearest[node] = from[node]
			}
		}
		pivots, hops = append(pivots, pivot), append(hops, from)
	}
	return pivots, hops
}

// startingPoints unfolds the network along two pairs of distant pivots, so that it starts untwisted.
func startingPoints(hops [][]int, random *rand.Rand) []Point {
	points := make([]Point, len(hops[0]))
	for node := range points {
		x, y := hops[0][node]-hops[1][node], hops[2%len(hops)][node]-hops[3%len(hops)][node]
		points[node] = Point{float64(x)/2 + random.Float64()/4, float64(y)/2 + random.Float64()/4}
	}
	return points
}

func (b backbone) localPairs() []pair {
	var pairs []pair
	if len(b.names) <= maxPivots {
		return nil // every node is a pivot
	}
	for node, neighbours := range b.neighbours {
		for i, next := range neighbours {
			if node < next {
				pairs = append(pairs, pair{node, next, 1, 1, 1})
			}
			for _, sibling := range neighbours[i+1 : min(len(neighbours), i+1+siblingPairs)] {
				pairs = append(pairs, pair{next, sibling, 2, 0.25, 0.25})
			}
		}
	}
	return pairs
}

func (b backbone) pivotPairs(pivots []int, hops [][]int) []pair {
	// A pivot stands in for the nodes around it.
	standsFor := float64(len(b.names)) / float64(len(pivots))
	var pairs []pair
	for i, pivot := range pivots {
		for node, count := range hops[i] {
			if distance := float64(count); count > 0 {
				pairs = append(pairs, pair{node, pivot, distance, min(standsFor, distance) / (distance * distance), 0})
			}
		}
	}
	return pairs
}

func relax(points []Point, pairs []pair, random *rand.Rand) {
	longest := 1.0
	for _, p := range pairs {
		longest = max(longest, p.distance)
	}
	random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	first, last := longest*longest, 0.01
	for round := range rounds {
		step := first * math.Pow(last/first, float64(round)/(rounds-1))
		for _, p := range pairs {
			apart := points[p.a].minus(points[p.b])
			length := max(apart.length(), 1e-9)
			excess := apart.times((length - p.distance) / length / 2)
			points[p.a] = points[p.a].minus(excess.times(min(step*p.weightA, 1)))
			points[p.b] = points[p.b].plus(excess.times(min(step*p.weightB, 1)))
		}
	}
}

// level turns the picture so that links run along the axes where they can, the long side lies flat
// and the first node is at the top left.
func (b backbone) level(points []Point) {
	var squareness, spread Point
	var middle Point
	for _, p := range points {
		middle = middle.plus(p.times(1 / float64(len(points))))
	}
	shift(points, middle.times(-1))
	ends := 0.0
	for node, neighbours := range b.neighbours {
		spread = spread.plus(polar(points[node].length(), 2*points[node].angle()))
		for _, next := range neighbours {
			squareness, ends = squareness.plus(polar(1, 4*points[next].minus(points[node]).angle())), ends+1
		}
	}
	turn := spread.angle() / 2
	switch {
	case squareness.length() > 0.6*ends:
		turn = squareness.angle() / 4
	case spread.length() < 0.05*float64(len(points)): // round: put the first node on top
		turn = points[0].angle() + math.Pi/2
	}
	for i, p := range points {
		points[i] = polar(p.length(), p.angle()-turn)
	}
	low, high := bounds(points)
	tall := high.Y-low.Y > 1.15*(high.X-low.X)
	for i, p := range points {
		if tall {
			points[i] = Point{p.Y, p.X}
		}
	}
	mirror := Point{math.Copysign(1, -points[0].X), math.Copysign(1, -points[0].Y)}
	for i, p := range points {
		points[i] = Point{p.X * mirror.X, p.Y * mirror.Y}
	}
}

// linkLength leaves room on a link for two port names, and between nodes for their hosts.
func (b backbone) linkLength() float64 {
	busiest := 0
	for _, neighbours := range b.neighbours {
		busiest = max(busiest, len(neighbours))
	}
	length := b.width + 110 + 12*float64(min(max(busiest-3, 0), 20))
	if most := slices.Max(b.hosts); most > 1 {
		length = max(length, 1.7*b.fanRadius(most, math.Pi)+b.width/2)
	}
	return length
}

func (b backbone) fanRadius(count int, arc float64) float64 {
	return max(b.width+70, b.hostStep(count)*float64(count)/arc)
}

// hostStep is the distance between hosts along their arc; a crowd stands on two arcs.
func (b backbone) hostStep(count int) float64 {
	if count > 12 {
		return b.width * 0.6
	}
	return b.width
}

// fan spreads a node's hosts over the widest opening between its links, preferring one that faces out.
func (b backbone) fan(node int, centres []Point) []Point {
	count := b.hosts[node]
	direction, arc := math.Pi/2, 2*math.Pi
	if len(b.neighbours[node]) > 0 {
		direction, arc = b.opening(node, centres)
		arc = min(arc*0.8, math.Pi*1.2)
	}
	radius := b.fanRadius(count, arc)
	if len(b.neighbours[node]) > 0 {
		arc = min(arc, float64(count)*(b.hostStep(count)+25)/radius)
	} else {
		direction += arc / 2 / float64(count) * float64(count%2+1) // the first host goes on the left or on top
	}
	offsets := make([]Point, count)
	for i := range offsets {
		reach := radius
		if b.hostStep(count) < b.width && i%2 == 1 {
			reach += b.width
		}
		offsets[i] = polar(reach, direction+arc*((float64(i)+0.5)/float64(count)-0.5))
	}
	return offsets
}

func (b backbone) opening(node int, centres []Point) (direction, arc float64) {
	var angles []float64
	for _, next := range b.neighbours[node] {
		angles = append(angles, centres[next].minus(centres[node]).angle())
	}
	slices.Sort(angles)
	angles = append(angles, angles[0]+2*math.Pi)
	best := math.Inf(-1)
	for i, from := range angles[:len(angles)-1] {
		gap := angles[i+1] - from
		middle := from + gap/2
		if score := gap + 0.5*math.Cos(middle-centres[node].angle()) + 0.1*math.Sin(middle); score > best {
			best, direction, arc = score, middle, gap
		}
	}
	return direction, arc
}
