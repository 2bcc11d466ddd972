package tools

import (
	"cmp"
	"context"

	"github.com/gns3kit/gns3kit/gns3client"
)

func linkTools() []*tool {
	return []*tool{
		declare("link_list", reads, "List links.", linkList).titled("List links"),
		declare("link_get", reads, "Get one link.", linkGet).titled("Get link"),
		declare("link_create", adds, "Connect two nodes by endpoints, or many pairs with links.", linkCreate).
			titled("Create links"),
		declare("link_delete", destroys, "Delete links.", linkDelete).titled("Delete links").idempotent(),
		declare("link_update", destroys, "Cut, restore or impair a link. filters replaces the whole set, and {} clears it: delay [ms, jitter], "+
			"packet_loss [%], corrupt [%], frequency_drop [n], bpf [expression to drop].", linkUpdate).titled("Update link").idempotent(),
		declare("link_reset", destroys, "Rebuild links that pass no traffic, keeping filters.", linkReset).titled("Reset links"),
		declare("link_capture_start", destroys, "Start capturing packets on links. One end must be running.", captureStart).
			titled("Start capture").idempotent(),
		declare("link_capture_stop", destroys, "Stop capturing. Packets stay until the project closes.", captureStop).
			titled("Stop capture").idempotent(),
		declare("link_capture_read", reads, "Summarize the packets of a running or stopped capture.", captureRead).titled("Read capture"),
		declare("link_capture_download", reads, "Get a temporary address of a capture's pcap file.", captureDownload).titled("Download capture"),
		declare("link_available_filters", reads, "List the filters that a link takes.", linkAvailableFilters).titled("List link filters"),
		declare("link_marker", destroys, "Highlight a link's packets that match bpf, in GNS3 3.1's Web UI.", linkMarker).titled("Mark packets"),
		declare("marker_definition", destroys, "Like link_marker, for all links of a project.", markerDefinition).titled("Mark all links"),
	}
}

var linkSummary = []string{"link_id", "endpoints", "link_type", "suspend", "filters", "capturing"}

type linkRef struct {
	projectRef
	Link string `json:"link_id" help:"Id or node:port"`
}

type linkRefs struct {
	projectRef
	Link  string   `json:"link_id,omitempty" help:"Id or node:port"`
	Links []string `json:"link_ids,omitempty"`
}

func linkList(ctx context.Context, c *call, in projectListInput) (listing, error) {
	return trimmedList("links", in.fieldsInput, linkSummary, func() ([]gns3client.Link, error) {
		return c.gns3.Links.List(ctx, in.Project)
	})
}

func linkGet(ctx context.Context, c *call, in linkRef) (gns3client.Link, error) {
	return c.gns3.Links.Get(ctx, in.Project, in.Link)
}

func linkAvailableFilters(ctx context.Context, c *call, in linkRef) ([]gns3client.Properties, error) {
	return c.gns3.Links.AvailableFilters(ctx, in.Project, in.Link)
}

type linkUpdateInput struct {
	linkRef
	Changes changes[gns3client.LinkUpdate] `json:"kwargs" rest:"true" help:"suspend, filters, link_style, nodes (labels)"`
}

func linkUpdate(ctx context.Context, c *call, in linkUpdateInput) (gns3client.Link, error) {
	return c.gns3.Links.Update(ctx, in.Project, in.Link, in.Changes.update)
}

type linkOutcome struct {
	LinkID    string   `json:"link_id,omitempty"`
	Endpoints []string `json:"endpoints,omitempty"`
	itemState
	Link trimmed `json:"link,omitempty"`
}

func linkOutcomeOf(ref string, result gns3client.Result[gns3client.Link], done string) linkOutcome {
	return linkOutcome{LinkID: cmp.Or(result.Value.ID, ref), Endpoints: result.Value.Endpoints, itemState: stateOf(result, done)}
}

// linkAction is a tool that takes link_id or link_ids.
type linkAction struct {
	run    func(ctx context.Context, project string, links ...string) (gns3client.Results[gns3client.Link], error)
	done   string
	status string   // of an item that worked, if not "success"
	shows  []string // the link's fields that a result holds, if any
}

func (a linkAction) on(ctx context.Context, in linkRefs) (any, error) {
	refs, single, err := selection("link_id", in.Link, in.Links)
	if err != nil {
		return nil, err
	}
	shown, err := newView[gns3client.Link](fieldsInput{}, a.shows...)
	if err != nil {
		return nil, err
	}
	results, err := a.run(ctx, in.Project, refs...)
	if err != nil {
		return nil, err
	}
	return oneOrMany(single, results, func(i int, result gns3client.Result[gns3client.Link]) linkOutcome {
		item := linkOutcomeOf(refs[i], result, a.done)
		if result.Err == nil && a.shows != nil {
			item.Status, item.Link = cmp.Or(a.status, item.Status), shown.one(result.Value)
		}
		return item
	})
}

func linkDelete(ctx context.Context, c *call, in linkRefs) (any, error) {
	return linkAction{run: c.gns3.Links.Delete, done: "deleted"}.on(ctx, in)
}

func linkReset(ctx context.Context, c *call, in linkRefs) (any, error) {
	return linkAction{run: c.gns3.Links.Reset, done: "reset", status: "reset", shows: linkSummary}.on(ctx, in)
}
