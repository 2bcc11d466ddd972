package gns3client

import "slices"

const (
	gridStep    = 150
	gridColumns = 8
	// nodeClearance leaves room for a symbol and its name.
	nodeClearance = 100
)

// canvas hands out the free places of a grid that begins at the centre, row by row.
type canvas struct {
	taken []Position
	next  int
}

func canvasOf(nodes []Node) *canvas {
	c := &canvas{}
	for _, node := range nodes {
		c.take(node.X, node.Y)
	}
	return c
}

func (c *canvas) take(x, y int) { c.taken = append(c.taken, Position{X: x, Y: y}) }

func (c *canvas) freePlace() (x, y int) {
	near := func(a, b int) bool { return max(a-b, b-a) < nodeClearance }
	for {
		// Columns alternate about the centre, so that a small lab stays in view.
		column := c.next % gridColumns
		x, y = (column+1)/2*(column%2*2-1)*gridStep, c.next/gridColumns*gridStep
		c.next++
		if !slices.ContainsFunc(c.taken, func(p Position) bool { return near(p.X, x) && near(p.Y, y) }) {
			return x, y
		}
	}
}
