package labfile

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/jsonvalue"
)

// links reads one entry of links, which is a cable or a shape of several. It makes no more than room of them.
func (d *decoder) links(item entry, room int) []Link {
	var link Link
	var shapes []iter.Seq[Ends]
	shape := func(read func(entry) iter.Seq[Ends]) func(entry) {
		return func(e entry) { shapes = append(shapes, read(e)) }
	}
	before := len(d.List)
	if item = called("a link", item); !item.IsMapping() { // short for {endpoints: [...]}
		link.entry, shapes = item.Line, append(shapes, d.eachToEach(item))
	} else {
		known := fields{
			"endpoints": shape(d.eachToEach), "pair": shape(d.oneToOne),
			"ring": shape(d.inRow), "chain": shape(d.inRow), "mesh": shape(d.mesh),
			"filters": set(&link.Filters, d.filters),
			"state":   func(e entry) { link.Down = d.choice(e, "up", "down") == "down" },
		}
		d.linkIntent(&link, known)
		link.Lines = d.object(item, known)
	}
	if len(shapes) != 1 {
		if len(d.List) == before {
			d.Add(item.Line, `a link needs "endpoints", or else one of ring, chain, mesh and pair`)
		}
		return nil
	}
	var links []Link
	for link.Ends = range shapes[0] {
		if len(links) == room {
			d.Add(item.Line, "the links pass the limit of %d here; split the lab", MaxLinks)
			break
		}
		links = append(links, link)
	}
	return links
}

func (d *decoder) ends(e entry) Ends {
	ends := d.twoEnds(e)
	for _, end := range ends {
		if ends != (Ends{}) {
			d.checkNode(e.Line, end.Node)
		}
	}
	return ends
}

// twoEnds reads two ends as they are written, with any patterns.
func (d *decoder) twoEnds(e entry) Ends {
	items := e.Items()
	if len(items) != 2 || items[0].Text() == "" || items[1].Text() == "" {
		d.Add(e.Line, `%s must list two ends, such as ["r1:e0", "r2:e0"], with no space after a colon`, e.Key)
		return Ends{}
	}
	ends := Ends{d.endpoint(items[0]), d.endpoint(items[1])}
	if ends[0].Node == ends[1].Node && !isPattern(ends[0].Node) {
		d.Add(e.Line, "both ends are on node %q, and GNS3 cannot link a node to itself", ends[0].Node)
	}
	return ends
}

func (d *decoder) endpoint(e entry) Endpoint {
	node, port, hasPort := strings.Cut(d.text(e), ":")
	end := Endpoint{strings.TrimSpace(node), strings.TrimSpace(port)}
	if hasPort && end.Port == "" {
		d.Add(e.Line, "%q has no port after its colon; name one, or drop the colon for the first free one", e.Text())
	}
	return end
}

// expandEnd returns an end for each node that it selects. Every node of a range must exist, or cables would be missing in silence.
func (d *decoder) expandEnd(line int, end Endpoint) []Endpoint {
	names, err := expandRanges(end.Node)
	if err != nil || isPattern(names[0]) {
		names = d.matching(line, end.Node)
	}
	ends := make([]Endpoint, len(names))
	for i, name := range names {
		d.checkNode(line, name)
		ends[i] = Endpoint{name, end.Port}
	}
	return ends
}

func (d *decoder) twoGroups(e entry) (left, right []Endpoint) {
	ends := d.twoEnds(e)
	if ends == (Ends{}) {
		return nil, nil
	}
	return d.expandEnd(e.Items()[0].Line, ends[0]), d.expandEnd(e.Items()[1].Line, ends[1])
}

// eachToEach links every node of one end to every node of the other, once.
func (d *decoder) eachToEach(e entry) iter.Seq[Ends] {
	left, right := d.twoGroups(e)
	return func(yield func(Ends) bool) {
		made := map[[2]string]bool{}
		for _, a := range left {
			for _, b := range right {
				if ends := (Ends{a, b}); a.Node != b.Node && !made[ends.Pair()] {
					if made[ends.Pair()] = true; !yield(ends) {
						return
					}
				}
			}
		}
	}
}

func (d *decoder) oneToOne(e entry) iter.Seq[Ends] {
	left, right := d.twoGroups(e)
	if len(left) != len(right) && len(left) > 0 && len(right) > 0 {
		d.Add(e.Line, "pair links the first to the first and so on, but has %d nodes on one side and %d on the other", len(left), len(right))
	}
	var pairs []Ends
	for i := range min(len(left), len(right)) {
		if pairs = append(pairs, Ends{left[i], right[i]}); left[i].Node == right[i].Node {
			d.Add(e.Line, "both ends are on node %q, and GNS3 cannot link a node to itself", left[i].Node)
		}
	}
	return slices.Values(pairs)
}

// members reads the nodes of a ring, chain or mesh, in the order given.
func (d *decoder) members(e entry) []Endpoint {
	var members []Endpoint
	before, seen := len(d.List), map[string]bool{}
	for _, item := range e.Items() {
		for _, member := range d.expandEnd(item.Line, d.endpoint(item)) {
			if seen[member.Node] || member.Port != "" {
				d.Add(item.Line, "%s names each node once and without a port, unlike %q", e.Key, member)
				return nil
			}
			members, seen[member.Node] = append(members, member), true
		}
	}
	if len(members) < 2 && len(d.List) == before {
		d.Add(e.Line, `%s needs two nodes or more, such as "r*" or [r1, r2, r3]`, e.Key)
	}
	return members
}

// inRow links each node to the next and, in a ring of three or more, the last to the first.
func (d *decoder) inRow(e entry) iter.Seq[Ends] {
	members := d.members(e)
	if e.Key == "ring" && len(members) > 2 {
		members = append(members, members[0])
	}
	var links []Ends
	for i := 1; i < len(members); i++ {
		links = append(links, Ends{members[i-1], members[i]})
	}
	return slices.Values(links)
}

func (d *decoder) mesh(e entry) iter.Seq[Ends] {
	members := d.members(e)
	return func(yield func(Ends) bool) {
		for i, a := range members {
			for _, b := range members[i+1:] {
				if !yield(Ends{a, b}) {
					return
				}
			}
		}
	}
}

func (d *decoder) checkNode(line int, name string) {
	if _, known := d.nodes[name]; !known && len(d.List) <= maxProblems {
		d.Add(line, "node %q is not in the topology%s", name, d.hint(name, slices.Collect(maps.Keys(d.nodes))))
	}
}

func (d *decoder) filters(e entry) gns3client.Filters {
	var filters gns3client.Filters
	err := jsonvalue.Recast(d.vars(e), &filters)
	if err == nil {
		filters, err = filters.Normalize()
	}
	if err != nil {
		d.Add(e.Line, "%v", err)
	}
	return filters
}
