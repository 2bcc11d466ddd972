package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/tidwall/gjson"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

// linkNodes is the `nodes` of a link in any of its forms. It is read later, so that a bad one fails only its own item.
type linkNodes []json.RawMessage

func (n *linkNodes) UnmarshalJSON(raw []byte) error {
	if json.Unmarshal(raw, (*[]json.RawMessage)(n)) != nil {
		return errLinkNodes
	}
	return nil
}

var errLinkNodes = errors.New(`a link needs two ends: endpoints ["r1:e0", "r2:e0"], or nodes as two {node_id, adapter_number, port_number} ` +
	`or as [node_id, adapter, port, node_id, adapter, port]`)

type linkNode struct {
	Node    string            `json:"node_id" alias:"node,name"`
	Adapter *int              `json:"adapter_number,omitempty"`
	Port    *int              `json:"port_number,omitempty"`
	Name    string            `json:"port_name,omitempty" alias:"port"`
	Label   *gns3client.Label `json:"label,omitempty"`
}

func (n linkNodes) ends() (ends [2]gns3client.Endpoint, err error) {
	const compactLength = 6
	if len(n) == compactLength {
		object := `{"node_id":%s,"adapter_number":%s,"port_number":%s}`
		n = linkNodes{fmt.Appendf(nil, object, n[0], n[1], n[2]), fmt.Appendf(nil, object, n[3], n[4], n[5])}
	}
	if len(n) != len(ends) {
		return ends, errLinkNodes
	}
	for side, raw := range n {
		if ends[side], err = endpointOf(raw); err != nil {
			return ends, err
		}
	}
	return ends, nil
}

func endpointOf(raw json.RawMessage) (gns3client.Endpoint, error) {
	if text := gjson.ParseBytes(raw); text.Type == gjson.String {
		return gns3client.ParseEndpoint(text.Str), nil
	} else if !text.IsObject() {
		return gns3client.Endpoint{}, errLinkNodes
	}
	var node linkNode
	if err := arguments.SchemaOf(reflect.TypeFor[linkNode]()).Decode(raw, &node); err != nil {
		return gns3client.Endpoint{}, err
	}
	end := gns3client.Endpoint{Node: node.Node, Port: node.Name, Label: node.Label}
	if node.Adapter != nil || node.Port != nil {
		if node.Name != "" {
			return end, fmt.Errorf("give the port of %s by name or by numbers, not both", node.Node)
		}
		end.Slot = &gns3client.Slot{AdapterNumber: *cmp.Or(node.Adapter, new(0)), PortNumber: *cmp.Or(node.Port, new(0))}
	}
	return end, nil
}

type newLink struct {
	Endpoints []string           `json:"endpoints,omitempty" help:"[\"r1:e0\",\"r2\"]; no port means the first free one"`
	Nodes     linkNodes          `json:"nodes,omitempty"`
	Type      string             `json:"link_type,omitempty" enum:"ethernet,serial"`
	Filters   gns3client.Filters `json:"filters,omitempty"`
	Suspend   *bool              `json:"suspend,omitempty"`
}

func (l newLink) spec(defaults newLink) (spec gns3client.LinkSpec, err error) {
	switch {
	case len(l.Endpoints) == 2 && l.Nodes == nil:
		spec = gns3client.Between(l.Endpoints[0], l.Endpoints[1])
	case l.Endpoints == nil:
		spec.Ends, err = l.Nodes.ends()
	default:
		err = errLinkNodes
	}
	spec.Type, spec.Suspend = cmp.Or(l.Type, defaults.Type), *cmp.Or(l.Suspend, defaults.Suspend, new(false))
	if spec.Filters = l.Filters; l.Filters == nil {
		spec.Filters = defaults.Filters
	}
	if err != nil && !errors.Is(err, arguments.ErrInvalid) {
		err = fmt.Errorf("%w: %w", arguments.ErrInvalid, err)
	}
	return spec, err
}

type linkCreateInput struct {
	projectRef
	newLink
	Links []newLink `json:"links,omitempty"`
	fieldsInput
}

func linkCreate(ctx context.Context, c *call, in linkCreateInput) (any, error) {
	view, err := newView[gns3client.Link](in.fieldsInput, "link_id", "link_type", "endpoints", "nodes")
	if err != nil {
		return nil, err
	}
	items := in.Links
	if items == nil {
		items = []newLink{in.newLink}
	} else if in.Endpoints != nil || in.Nodes != nil {
		return nil, fmt.Errorf("%w: with links, the ends go in each item", arguments.ErrInvalid)
	}
	results, err := createLinks(ctx, c, in, items)
	if err != nil {
		return nil, err
	}
	if in.Links == nil {
		return view.one(results[0].Value), results[0].Err
	}
	return itemsOf(results, func(_ int, result gns3client.Result[gns3client.Link]) linkOutcome {
		item := linkOutcome{itemState: stateOf(result, "")}
		if result.Err == nil {
			item.Link = view.one(result.Value)
		}
		return item
	}), nil
}

// createLinks creates the items that can be read, and answers for all of them.
func createLinks(ctx context.Context, c *call, in linkCreateInput, items []newLink) (gns3client.Results[gns3client.Link], error) {
	results := make(gns3client.Results[gns3client.Link], len(items))
	var specs []gns3client.LinkSpec
	var positions []int
	for i, item := range items {
		var spec gns3client.LinkSpec
		if spec, results[i].Err = item.spec(in.newLink); results[i].Err == nil {
			specs, positions = append(specs, spec), append(positions, i)
		}
	}
	if len(specs) == 0 {
		return results, nil
	}
	created, err := c.gns3.Links.Create(ctx, in.Project, specs...)
	for i, result := range created {
		if len(in.Fields) == 0 { // the labels' style sheets would be most of the result
			for side := range result.Value.Nodes {
				result.Value.Nodes[side].Label = nil
			}
		}
		results[positions[i]] = result
	}
	return results, err
}
