package gns3client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// MarkerService works on the markers of GNS3 3.1, which light a link up in the Web UI when a matching packet crosses
// it. With an empty link, a call is about the project's definitions, which every link inherits as "global-NAME".
type MarkerService struct{ c *Client }

// Marker is a marker or a definition. In a change, only the fields that are set count.
type Marker struct {
	Name              string   `json:"name,omitempty"`
	BPF               string   `json:"bpf,omitempty"`
	Tag               *int     `json:"tag,omitempty"`
	Color             string   `json:"color,omitempty"`
	HighlightDuration int      `json:"highlight_duration,omitempty"` // milliseconds
	DataLinkType      string   `json:"data_link_type,omitempty"`
	Enabled           *bool    `json:"enabled,omitempty"`
	Direction         string   `json:"direction,omitempty"`       // tx, rx or both, as the capture node sees it
	CaptureNode       string   `json:"capture_node_id,omitempty"` // id or name
	InheritedFrom     string   `json:"inherited_from,omitempty"`
	Paused            *bool    `json:"paused,omitempty"`
	LinkIDs           []string `json:"link_ids,omitzero"`
}

// markerSet is the markers of one link, or the definitions of a project.
type markerSet struct {
	path    string
	graph   Graph
	markers map[string]Marker
}

func (s *MarkerService) read(ctx context.Context, project, link string) (set markerSet, err error) {
	if err := s.c.need(ctx, markers, "a marker"); err != nil {
		return set, err
	}
	if link == "" {
		if set.path, err = s.c.Projects.path(ctx, project, "marker-definitions"); err == nil {
			set.markers, err = get[map[string]Marker](ctx, s.c, set.path)
		}
		return set, err
	}
	if set.graph, err = s.c.Projects.Graph(ctx, project); err != nil {
		return set, err
	}
	found, err := set.graph.Link(link)
	set.path, set.markers = found.path("markers"), found.Markers
	return set, err
}

func (set markerSet) route(name string) (string, error) {
	if _, exists := set.markers[name]; !exists {
		return "", failf(ErrNotFound, "there is no marker %q%s", shorten(name), nearest.HintOrList(name, slices.Collect(maps.Keys(set.markers))))
	}
	return set.path + route(name), nil
}

// List returns the markers by name.
func (s *MarkerService) List(ctx context.Context, project, link string) (map[string]Marker, error) {
	set, err := s.read(ctx, project, link)
	return set.markers, err
}

// Create adds a marker, and returns it with its name.
func (s *MarkerService) Create(ctx context.Context, project, link string, marker Marker) (Marker, error) {
	if marker.BPF == "" {
		return Marker{}, errors.New(`a marker needs a bpf expression, such as "icmp"`)
	}
	set, err := s.read(ctx, project, link)
	if err != nil {
		return Marker{}, err
	}
	if marker.CaptureNode != "" {
		node, err := set.graph.Node(marker.CaptureNode)
		if err != nil {
			return Marker{}, err
		}
		marker.CaptureNode = node.ID
	}
	for n := 1; marker.Name == ""; n++ { // the server does not say which name it chose
		if name := fmt.Sprint("marker-", n); set.markers[name].BPF == "" {
			marker.Name = name
		}
	}
	return s.create(ctx, set.path, marker)
}

func (s *MarkerService) create(ctx context.Context, path string, marker Marker) (Marker, error) {
	err := checkBPF(marker.BPF)
	if err != nil {
		return Marker{}, err
	}
	created, err := post[Marker](ctx, s.c, path, marker)
	if err == nil && marker.Enabled != nil && !*marker.Enabled { // a new one is always on
		created, err = put[Marker](ctx, s.c, path+route(marker.Name), Marker{Enabled: marker.Enabled})
	}
	created.Name = marker.Name
	return created, err
}

// Update changes the marker of that name.
func (s *MarkerService) Update(ctx context.Context, project, link string, change Marker) (Marker, error) {
	set, err := s.read(ctx, project, link)
	if err != nil {
		return Marker{}, err
	}
	path, err := set.route(change.Name)
	if err := cmp.Or(err, checkBPF(change.BPF)); err != nil {
		return Marker{}, err
	}
	if link == "" { // GNS3 wants it every time
		change.BPF = cmp.Or(change.BPF, set.markers[change.Name].BPF)
	} else if change.CaptureNode != "" || cmp.Or(change.DataLinkType, set.markers[change.Name].DataLinkType) != set.markers[change.Name].DataLinkType {
		return Marker{}, failf(ErrUnsupported, "GNS3 cannot change a marker's capture node or data link type; delete it and create another")
	}
	updated, err := put[Marker](ctx, s.c, path, change)
	updated.Name = change.Name
	return updated, err
}

// Delete removes a marker.
func (s *MarkerService) Delete(ctx context.Context, project, link, name string) error {
	set, err := s.read(ctx, project, link)
	if err != nil {
		return err
	}
	path, err := set.route(name)
	if err != nil {
		return err
	}
	return s.c.remove(ctx, path)
}

// copyMarkers gives a link that was made again the markers that were its own.
func (s *MarkerService) copyMarkers(ctx context.Context, from, to Link) (err error) {
	for name, marker := range from.Markers {
		if marker.Name = name; marker.InheritedFrom == "" {
			_, failure := s.create(ctx, to.path("markers"), marker)
			err = errors.Join(err, failure)
		}
	}
	return err
}
