package diagram

import (
	"cmp"
	"math"
	"slices"

	"github.com/gns3kit/gns3kit/gns3client/topology/internal/layout"
)

type point = layout.Point

const (
	nodeHeight  = 34.0
	nameSize    = 14.0
	portSize    = 11.0
	margin      = 28.0
	maxLabel    = 32
	parallelGap = 20.0
	// The picture is spread, up to maxSpread times, until each link with addresses has labelledLength.
	labelledLength, maxSpread = 220.0, 1.6
)

// A scene is a picture as lines with labelled boxes over them, which PNG and SVG then draw alike.
type scene struct {
	low, high point
	lines     []line
	boxes     []box
	// covered finds the boxes near a place, so that labels can avoid them.
	covered map[[2]int][]box
	fonts   fonts
}

type line struct {
	from, to point
	color    string
	dashed   bool
	thick    bool
}

type box struct {
	centre                point
	width, height, corner float64
	fill, stroke          string
	text, color           string
	size                  float64
	// rows stand in for text in a label of several lines.
	rows []box
}

func newScene(graph Graph) *scene {
	s := &scene{covered: map[[2]int][]box{}, fonts: fonts{}}
	nodes := make([]box, len(graph.Nodes))
	for i, node := range graph.Nodes {
		nodes[i] = s.nodeBox(node)
	}
	centres, spread := positions(graph, nodes), 1.0
	for _, link := range graph.Links {
		if len(link.Labels) > 0 {
			spread = max(spread, min(labelledLength/distance(centres[link.Nodes[0]], centres[link.Nodes[1]]), maxSpread))
		}
	}
	for i, centre := range centres {
		centre = point{X: centre.X * spread, Y: centre.Y * spread}
		nodes[i].centre = centre
		s.add(nodes[i])
		if status := graph.Nodes[i].Status; status != "" {
			s.add(dot(point{X: centre.X + nodes[i].width/2 - 5, Y: centre.Y - nodeHeight/2 + 3}, statusColor(status)))
		}
		if fault := graph.Nodes[i].Fault; fault != "" {
			tag := s.label("× "+fault, portSize, red)
			tag.centre = point{X: centre.X, Y: centre.Y + (nodeHeight+tag.height)/2 + 3}
			s.add(tag)
		}
	}
	for i, node := range graph.Nodes {
		if len(node.Labels) > 0 {
			s.putBeside(s.rows(node.Labels), nodes[i], graph.Links, i, nodes)
		}
	}
	s.addLinks(graph.Links, nodes)
	s.addCaption(graph)
	return s
}

func (s *scene) nodeBox(node Node) box {
	look := styles[node.Kind]
	b := s.label(node.Name, nameSize, ink)
	b.width, b.height, b.corner, b.fill, b.stroke = max(b.width+20, 54), nodeHeight, look.corner, look.fill, look.stroke
	if node.Status == "stopped" {
		b.fill, b.color = paper, linkColor
	}
	if node.Fault != "" {
		b.fill, b.stroke = paleRed, red
	}
	return b
}

func (s *scene) label(text string, size float64, color string) box {
	if runes := []rune(text); len(runes) > maxLabel {
		text = string(runes[:maxLabel-1]) + "…"
	}
	return box{width: s.fonts.width(text, size) + 5, height: size + 3, corner: 3, fill: paper, text: text, color: color, size: size}
}

func (s *scene) rows(texts []string) box {
	b := box{corner: 3, fill: paper}
	for _, text := range texts {
		row := s.label(text, portSize, addressInk)
		b.rows, b.width, b.height = append(b.rows, row), max(b.width, row.width), b.height+row.height
	}
	return b
}

// putBeside puts a label on the side of a node that the fewest of its links leave from.
func (s *scene) putBeside(label, node box, links []Link, index int, nodes []box) {
	sides := []point{{Y: 1}, {Y: -1}, {X: 1}, {X: -1}}
	crowd := map[point]float64{}
	for _, link := range links {
		if end := slices.Index(link.Nodes[:], index); end >= 0 {
			along := direction(node.centre, nodes[link.Nodes[1-end]].centre)
			for _, side := range sides {
				crowd[side] += max(0, along.X*side.X+along.Y*side.Y-0.3)
			}
		}
	}
	side := slices.MinFunc(sides, func(a, b point) int { return cmp.Compare(crowd[a], crowd[b]) })
	label.centre = point{X: node.centre.X + side.X*((node.width+label.width)/2+4), Y: node.centre.Y + side.Y*((node.height+label.height)/2+4)}
	s.add(label)
}

func dot(centre point, color string) box {
	return box{centre: centre, width: 11, height: 11, corner: 5.5, fill: color, stroke: paper}
}

// positions keeps the user's arrangement when it is readable, and otherwise makes one.
func positions(graph Graph, nodes []box) []point {
	trial := scene{covered: map[[2]int][]box{}}
	var kept []point
	for i, node := range graph.Nodes {
		if node.At == nil {
			break
		}
		placed := nodes[i]
		if placed.centre = *node.At; trial.covers(placed) {
			break
		}
		trial.add(placed)
		kept = append(kept, *node.At)
	}
	if len(kept) == len(nodes) {
		return kept
	}
	names, edges := make([]string, len(nodes)), make([]layout.Edge, len(graph.Links))
	for i, node := range graph.Nodes {
		names[i] = node.Name
	}
	for i, link := range graph.Links {
		edges[i] = link.Nodes
	}
	return layout.Place(names, edges)
}

func (s *scene) addLinks(links []Link, nodes []box) {
	unordered := func(link Link) layout.Edge { return layout.Edge{slices.Min(link.Nodes[:]), slices.Max(link.Nodes[:])} }
	total, drawn := map[layout.Edge]int{}, map[layout.Edge]int{}
	for _, link := range links {
		total[unordered(link)]++
	}
	for _, link := range links {
		pair := unordered(link)
		gap := min(parallelGap, (nodeHeight-4)/float64(max(total[pair]-1, 1)))
		aside := gap * (float64(drawn[pair]) - float64(total[pair]-1)/2)
		drawn[pair]++
		along := direction(nodes[pair[0]].centre, nodes[pair[1]].centre)
		across := point{X: -along.Y, Y: along.X}
		l := line{from: step(nodes[link.Nodes[0]].centre, across, aside), to: step(nodes[link.Nodes[1]].centre, across, aside), color: linkColor}
		note := link.Note
		switch l.thick = link.OnPath; {
		case link.Fault != "":
			l.color, l.dashed, note = red, link.Cut, "× "+link.Fault
		case link.Cut:
			l.color, l.dashed, note = red, true, "cut"
		case link.OnPath:
			l.color = green
		case note != "":
			l.color = amber
		}
		s.lines = append(s.lines, l)
		middle := step(l.from, direction(l.from, l.to), distance(l.from, l.to)/2)
		if len(link.Labels) > 0 {
			s.slide(s.rows(link.Labels), middle, l.to, 0)
		}
		if note != "" {
			tag := s.label(note, portSize, l.color)
			tag.stroke, tag.width, tag.height = l.color, tag.width+5, tag.height+3
			s.slide(tag, middle, l.to, 0)
		}
	}
	s.addPorts(links, len(nodes))
}

// addPorts names each link's ends, far enough out that a name touches no other link of its node.
func (s *scene) addPorts(links []Link, nodeCount int) {
	type spoke struct {
		port     string
		from, to point
		angle    float64
	}
	hubs := make([][]spoke, nodeCount)
	for i, link := range links {
		ends := [2]point{s.lines[i].from, s.lines[i].to}
		for end, node := range link.Nodes {
			along := direction(ends[end], ends[1-end])
			hubs[node] = append(hubs[node], spoke{link.Ports[end], ends[end], ends[1-end], math.Atan2(along.Y, along.X)})
		}
	}
	for _, spokes := range hubs {
		slices.SortStableFunc(spokes, func(a, b spoke) int { return cmp.Compare(a.angle, b.angle) })
		for i, own := range spokes {
			if own.port == "" {
				continue
			}
			label := s.label(shortPort(own.port), portSize, faintInk)
			across := (label.width*math.Abs(math.Sin(own.angle)) + label.height*math.Abs(math.Cos(own.angle))) / 2
			clearAt := 0.0
			for _, other := range []spoke{spokes[(i+1)%len(spokes)], spokes[(i+len(spokes)-1)%len(spokes)]} {
				if apart := math.Abs(math.Remainder(other.angle-own.angle, 2*math.Pi)); apart > 1e-6 {
					clearAt = max(clearAt, (across+2)/apart)
				}
			}
			s.slide(label, own.from, own.to, clearAt)
		}
	}
}

// slide puts a label on a line, at the first free place from one end. It stays in its own half, where
// it cannot be taken for the other end's; with no room there it goes beside the line.
func (s *scene) slide(label box, from, to point, first float64) {
	along, reach := direction(from, to), distance(from, to)/2
	for _, aside := range []float64{0, label.height, -label.height} {
		start := step(from, point{X: -along.Y, Y: along.X}, aside)
		for travelled := min(first, reach*0.7); travelled <= min(reach, first+300); travelled += 5 {
			if label.centre = step(start, along, travelled); !s.covers(label) {
				s.add(label)
				return
			}
		}
	}
	label.centre = step(from, along, reach*0.8)
	s.add(label)
}

// addCaption puts the title above the picture and a key to what it uses below.
func (s *scene) addCaption(graph Graph) {
	left, top, bottom := s.low.X, s.low.Y-30, s.high.Y+34
	title := s.label(graph.Title, 18, ink)
	title.centre = point{X: left + title.width/2, Y: top}
	s.add(title)
	entry := func(mark box, text string) {
		mark.centre = point{X: left + mark.width/2, Y: bottom}
		word := s.label(text, portSize, faintInk)
		word.centre = point{X: left + mark.width + 3 + word.width/2, Y: bottom}
		s.add(mark)
		s.add(word)
		left += mark.width + word.width + 16
	}
	for kind, look := range styles {
		if slices.ContainsFunc(graph.Nodes, func(n Node) bool { return n.Kind == Kind(kind) }) {
			entry(box{width: 22, height: 13, corner: look.corner * 13 / nodeHeight, fill: look.fill, stroke: look.stroke}, look.name)
		}
	}
	for _, status := range []string{"started", "suspended", "stopped"} {
		if slices.ContainsFunc(graph.Nodes, func(n Node) bool { return n.Status == status }) {
			entry(dot(point{}, statusColor(status)), status)
		}
	}
	if slices.ContainsFunc(graph.Links, func(l Link) bool { return l.OnPath }) {
		entry(box{width: 22, height: pathWidth, fill: green}, "path")
	}
	s.low, s.high = point{X: s.low.X - margin, Y: s.low.Y - margin}, point{X: s.high.X + margin, Y: s.high.Y + margin}
}

func (s *scene) add(b box) {
	low, high := b.corners()
	if len(s.boxes) == 0 {
		s.low, s.high = low, high
	}
	s.low, s.high = point{X: min(s.low.X, low.X), Y: min(s.low.Y, low.Y)}, point{X: max(s.high.X, high.X), Y: max(s.high.Y, high.Y)}
	s.boxes = append(s.boxes, b)
	for cell := range b.cells {
		s.covered[cell] = append(s.covered[cell], b)
	}
	for i, row := range b.rows {
		row.centre = point{X: b.centre.X, Y: low.Y + (float64(i)+0.5)*row.height}
		s.boxes = append(s.boxes, row)
	}
}

func (s *scene) covers(b box) bool {
	const clearance = 2
	for cell := range b.cells {
		for _, other := range s.covered[cell] {
			if math.Abs(other.centre.X-b.centre.X) < (other.width+b.width)/2+clearance &&
				math.Abs(other.centre.Y-b.centre.Y) < (other.height+b.height)/2+clearance {
				return true
			}
		}
	}
	return false
}

func (b box) corners() (low, high point) {
	return point{X: b.centre.X - b.width/2, Y: b.centre.Y - b.height/2}, point{X: b.centre.X + b.width/2, Y: b.centre.Y + b.height/2}
}

// cells yields the squares of a coarse grid that the box touches.
func (b box) cells(yield func([2]int) bool) {
	const size = 64
	low, high := b.corners()
	for x := math.Floor((low.X - 2) / size); x <= (high.X+2)/size; x++ {
		for y := math.Floor((low.Y - 2) / size); y <= (high.Y+2)/size; y++ {
			if !yield([2]int{int(x), int(y)}) {
				return
			}
		}
	}
}

func distance(from, to point) float64 { return math.Hypot(to.X-from.X, to.Y-from.Y) }

func direction(from, to point) point {
	length := max(distance(from, to), 1e-9)
	return point{X: (to.X - from.X) / length, Y: (to.Y - from.Y) / length}
}

func step(from, along point, length float64) point {
	return point{X: from.X + along.X*length, Y: from.Y + along.Y*length}
}
