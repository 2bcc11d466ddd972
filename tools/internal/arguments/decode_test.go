package arguments_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

type item struct {
	Name string `json:"name"`
	X    *int   `json:"x,omitempty"`
}

type input struct {
	Path    string          `json:"path" alias:"file_path"`
	Timeout float64         `json:"timeout,omitempty"`
	Enter   *bool           `json:"enter,omitempty"`
	Kind    string          `json:"kind,omitempty" enum:"qemu,iou"`
	Names   []string        `json:"names,omitempty"`
	Items   []item          `json:"items,omitempty"`
	Vars    json.RawMessage `json:"vars,omitempty"`
}

type update struct {
	ID      string                     `json:"id"`
	Changes map[string]json.RawMessage `json:"kwargs" rest:"true"`
}

func decode[T any](raw string) (string, error) {
	var decoded T
	if err := arguments.SchemaOf(reflect.TypeFor[T]()).Decode([]byte(raw), &decoded); err != nil {
		return "", err
	}
	text, err := json.Marshal(decoded)
	return string(text), err
}

func TestDecodeForgivesWhatClientsSend(t *testing.T) {
	for raw, want := range map[string]string{
		`{"file_path":"a"}`:                                          `{"path":"a"}`,
		`{"path":"a","file_path":"a"}`:                               `{"path":"a"}`,
		`{"path":"[1]"}`:                                             `{"path":"[1]"}`,
		`{"path":1.10}`:                                              `{"path":"1.10"}`,
		`{"path":"a","timeout":"30","enter":"False"}`:                `{"path":"a","timeout":30,"enter":false}`,
		`{"path":"a","timeout":null,"kind":"QEMU"}`:                  `{"path":"a","kind":"qemu"}`,
		`{"path":"a","names":"[\"r1\",2]"}`:                          `{"path":"a","names":["r1","2"]}`,
		`{"path":"a","names":"5"}`:                                   `{"path":"a","names":["5"]}`,
		`{"path":"a","items":["{\"name\":\"r\",\"x\":0}"]}`:          `{"path":"a","items":[{"name":"r","x":0}]}`,
		`{"path":"a","items":[{"name":"r","x":"-5.0"}]}`:             `{"path":"a","items":[{"name":"r","x":-5}]}`,
		`{"path":"a","vars":"{\"z\":42000000010000000001,\"a\":1}"}`: `{"path":"a","vars":{"z":42000000010000000001,"a":1}}`,
	} {
		if got, err := decode[input](raw); got != want {
			t.Errorf("%s gave %s, %v; want %s", raw, got, err, want)
		}
	}
}

func TestDecodeNamesTheFault(t *testing.T) {
	for raw, want := range map[string]string{
		``:                                       "path is required",
		`{"path":null}`:                          "path is required",
		`[]`:                                     "the input must be of type object",
		`{"path":`:                               "not valid JSON",
		`{"path":"a","file_path":"b"}`:           "path is given twice",
		`{"path":"a","timout":1}`:                `no parameter "timout"; did you mean "timeout"?`,
		`{"path":"a","timeout":"soon"}`:          `timeout must be of type number, not "soon"`,
		`{"path":"a","kind":"vm"}`:               `kind must be one of qemu, iou, not "vm"`,
		`{"path":"a","names":["a",null]}`:        "names[1] must be of type string",
		`{"path":"a","items":[{"name":"r"},{}]}`: "items[1].name is required",
		`{"path":"a","items":[{"name":"r","x":1.5}]}`: "items[0].x must be of type integer",
		`{"path":"a","vars":5}`:                       "vars must be of type object",
	} {
		if _, err := decode[input](raw); !errors.Is(err, arguments.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v; want %q", raw, err, want)
		}
	}
}

func TestRestCollectsUnknownKeys(t *testing.T) {
	got, err := decode[update](`{"id":"r1","x":5,"kwargs":{"y":6}}`)
	if want := `{"id":"r1","kwargs":{"x":5,"y":6}}`; got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"path":"a","names":"[\"r1\"]","items":[{"name":1,"x":"2"}],"vars":{"a":[1]}}`)
	f.Fuzz(func(t *testing.T, raw string) {
		once, err := decode[input](raw)
		if err != nil {
			return
		}
		if twice, err := decode[input](once); twice != once {
			t.Errorf("%s decoded to %s, and that to %s, %v", raw, once, twice, err)
		}
	})
}

func ExampleSchemaOf() {
	type greet struct {
		Name  string `json:"name" help:"Whom to greet"`
		Times int    `json:"times,omitempty"`
	}
	schema := arguments.SchemaOf(reflect.TypeFor[greet]())
	text, _ := json.Marshal(schema)
	fmt.Println(string(text))

	var in greet
	fmt.Println(schema.Decode([]byte(`{"name":"r1","times":"2"}`), &in), in)
	// Output:
	// {"type":"object","properties":{"name":{"type":"string","description":"Whom to greet"},"times":{"type":"integer"}},"required":["name"]}
	// <nil> {r1 2}
}
