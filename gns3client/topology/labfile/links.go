package labfile

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/jsonvalue"
)

func (d *decoder) links(items []entry) []Link {
	var links []Link
	usedOn := map[Endpoint]int{}
	for _, item := range items {
		link := d.link(item)
		for _, end := range link.Ends {
			// Other spellings of one port are found later, when the node's ports are known.
			if line, used := usedOn[end]; used && end.Port != "" {
				d.Add(link.Line(), "port %s is already used on line %d; a port takes one link", end, line)
			}
			usedOn[end] = link.Line()
		}
		d.between[link.Ends.Pair()]++
		links = append(links, link)
	}
	return links
}

func (d *decoder) link(item entry) Link {
	var link Link
	if item.value.Kind != yaml.MappingNode { // short for {endpoints: [...]}
		return Link{Lines: Lines{entry: item.line}, Ends: d.ends(entry{"a link", item.line, item.value})}
	}
	link.Lines = d.object(entry{"a link", item.line, item.value}, fields{
		"endpoints": set(&link.Ends, d.ends),
		"filters":   set(&link.Filters, d.filters),
		"state":     func(e entry) { link.Down = d.choice(e, "up", "down") == "down" },
	}, "endpoints")
	return link
}

func (d *decoder) ends(e entry) Ends {
	var ends Ends
	items := d.items(e)
	if len(items) != 2 || items[0].value.Kind != yaml.ScalarNode || items[1].value.Kind != yaml.ScalarNode {
		d.Add(e.line, `%s must list two ends, such as ["r1:e0", "r2:e0"], with no space after a colon`, e.key)
		return ends
	}
	for i, item := range items {
		node, port, hasPort := strings.Cut(item.value.Value, ":")
		ends[i] = Endpoint{strings.TrimSpace(node), strings.TrimSpace(port)}
		d.checkNode(item.line, ends[i].Node)
		if hasPort && ends[i].Port == "" {
			d.Add(item.line, "%q has no port after its colon; name one, or drop the colon for the first free one", item.value.Value)
		}
	}
	if ends[0].Node == ends[1].Node {
		d.Add(e.line, "both ends are on node %q, and GNS3 cannot link a node to itself", ends[0].Node)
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
		d.Add(e.line, "%v", err)
	}
	return filters
}
