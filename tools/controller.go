package tools

import (
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
	"github.com/gns3kit/gns3kit/tools/internal/tickets"
)

// This file holds the inputs and outputs that the controller's tool groups share.

type noInput struct{}

type projectRef struct {
	Project string `json:"project_id"`
}

type projectListInput struct {
	projectRef
	fieldsInput
}

// searchInput narrows a long catalogue.
type searchInput struct {
	Search string `json:"search,omitempty" help:"Part of the name"`
	fieldsInput
}

func (in searchInput) misses(text string) bool {
	return !strings.Contains(strings.ToLower(text), strings.ToLower(in.Search))
}

// window picks a part of a long list.
type window struct {
	Offset int `json:"offset,omitempty"`
	Limit  int `json:"limit,omitempty"`
}

func (w window) withDefault(limit int) (window, error) {
	if w.Offset < 0 || w.Limit < 0 {
		return w, fmt.Errorf("%w: offset and limit cannot be negative", arguments.ErrInvalid)
	}
	return window{w.Offset, cmp.Or(w.Limit, limit)}, nil
}

func (w window) holds(index int) bool { return index >= w.Offset && index-w.Offset < w.Limit }

// changes is the `kwargs` of an update tool. It is published as a free object, to keep the tool list small,
// and checked as strictly as any other argument.
type changes[Update any] struct{ update Update }

func (c *changes[Update]) UnmarshalJSON(raw []byte) error {
	return arguments.SchemaOf(reflect.TypeFor[Update]()).Decode(raw, &c.update)
}

// listing is the result of a list tool: {"<name>": [...], "count": n}.
type listing map[string]any

func listOf[T any](name string, items []T, err error) (listing, error) {
	if items == nil {
		items = []T{}
	}
	return listing{name: items, "count": len(items)}, err
}

// trimmedList is a list tool with a `fields` parameter.
func trimmedList[T any](name string, fields fieldsInput, defaults []string, list func() ([]T, error)) (listing, error) {
	view, err := newView[T](fields, defaults...)
	if err != nil {
		return nil, err
	}
	items, err := list()
	return listOf(name, view.all(items), err)
}

// receipt is the result of a call that has little to say but that it worked, and on what.
type receipt struct {
	Message    string `json:"message"`
	ProjectID  string `json:"project_id,omitempty"`
	NodeID     string `json:"node_id,omitempty"`
	SnapshotID string `json:"snapshot_id,omitempty"`
	DrawingID  string `json:"drawing_id,omitempty"`
	SymbolID   string `json:"symbol_id,omitempty"`
	TemplateID string `json:"template_id,omitempty"`
	ImageID    string `json:"image_id,omitempty"`
	FilePath   string `json:"file_path,omitempty"`
	Note       string `json:"note,omitempty"`
}

// itemState is the part that every item of a controller batch has.
type itemState struct {
	Status  string `json:"status,omitempty"`
	Message string `json:"message,omitempty"`
	Note    string `json:"note,omitempty"`
	Error   string `json:"error,omitempty"`
}

func (s itemState) Failed() bool { return s.Error != "" }

func stateOf[T any](result gns3client.Result[T], message string) itemState {
	if result.Err != nil {
		return itemState{Status: "error", Error: result.Err.Error()}
	}
	return itemState{Status: "success", Message: message, Note: result.Note}
}

func itemsOf[T any, Item failer](results gns3client.Results[T], item func(i int, result gns3client.Result[T]) Item) batch[Item] {
	items := make(batch[Item], len(results))
	for i, result := range results {
		items[i] = item(i, result)
	}
	return items
}

// oneOrMany answers a tool that has a single and a batch form. The single form fails as a whole.
func oneOrMany[T any, Item failer](single bool, results gns3client.Results[T], item func(i int, result gns3client.Result[T]) Item) (any, error) {
	if single {
		return item(0, results[0]), results[0].Err
	}
	return itemsOf(results, item), nil
}

// selection joins the single and the batch spelling of a parameter.
func selection(name, one string, many []string) (refs []string, single bool, err error) {
	switch {
	case one == "" && len(many) == 0:
		return nil, false, fmt.Errorf("%w: give %s, or at least one entry in %[2]ss", arguments.ErrInvalid, name)
	case one == "":
		return many, false, nil
	}
	return append([]string{one}, many...), len(many) == 0, nil
}

// download is an address that gns3kit serves itself, so that it needs no GNS3 credentials.
type download struct {
	URL     string `json:"download_url,omitempty"`
	Command string `json:"curl_command,omitempty"`
}

func downloadNote() string {
	return fmt.Sprintf("gns3kit serves the address for %.0f minutes, to anyone who has it", tickets.Lifetime.Minutes())
}

func (c *call) publishDownload(name string, file http.HandlerFunc) (download, error) {
	address, err := c.publish(name, file)
	return download{address, "curl -fsSO '" + address + "'"}, err
}
