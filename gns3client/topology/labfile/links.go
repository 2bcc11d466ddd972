package labfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/jsonvalue"
)

func (d *decoder) link(item entry) Link {
	var link Link
	if !item.IsMapping() { // short for {endpoints: [...]}
		return Link{Lines: Lines{entry: item.Line}, Ends: d.ends(called("a link", item))}
	}
	link.Lines = d.object(called("a link", item), fields{
		"endpoints": set(&link.Ends, d.ends),
		"filters":   set(&link.Filters, d.filters),
		"state":     func(e entry) { link.Down = d.choice(e, "up", "down") == "down" },
	}, "endpoints")
	return link
}

func (d *decoder) ends(e entry) Ends {
	var ends Ends
	items := e.Items()
	if len(items) != 2 || !items[0].IsScalar() || !items[1].IsScalar() {
		d.Add(e.Line, `%s must list two ends, such as ["r1:e0", "r2:e0"], with no space after a colon`, e.Key)
		return ends
	}
	for i, item := range items {
		node, port, hasPort := strings.Cut(item.Text(), ":")
		ends[i] = Endpoint{strings.TrimSpace(node), strings.TrimSpace(port)}
		d.checkNode(item.Line, ends[i].Node)
		if hasPort && ends[i].Port == "" {
			d.Add(item.Line, "%q has no port after its colon; name one, or drop the colon for the first free one", item.Text())
		}
	}
	if ends[0].Node == ends[1].Node {
		d.Add(e.Line, "both ends are on node %q, and GNS3 cannot link a node to itself", ends[0].Node)
	}
	return ends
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
