package tools

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/templates/nearest"
	"github.com/gns3kit/gns3kit/tools/internal/arguments"
)

// fieldsInput gives a tool the `fields` parameter when embedded in its input.
type fieldsInput struct {
	Fields []string `json:"fields,omitempty" help:"* is all"`
}

// view trims objects of one type to some of their fields; the zero view keeps them whole.
type view[T any] struct {
	// subset is a struct of the kept fields.
	subset reflect.Type
	kept   []reflect.StructField
}

// trimmed is an object as a view shows it, ready to be encoded.
type trimmed any

// newView checks the requested fields against T's JSON names. Call it before changing anything.
func newView[T any](requested fieldsInput, defaults ...string) (view[T], error) {
	names := strings.FieldsFunc(strings.Join(requested.Fields, ","), func(r rune) bool { return r == ',' || r == ' ' })
	if len(names) == 0 {
		names = defaults
	}
	if len(names) == 0 || slices.Contains(names, "*") {
		return view[T]{}, nil
	}
	var known []string
	var kept []reflect.StructField
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			known = append(known, name)
			if slices.Contains(names, name) {
				kept = append(kept, field)
			}
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return view[T]{}, fmt.Errorf("%w: there is no field %.60q among the available_fields: %s%s",
				arguments.ErrInvalid, name, strings.Join(known, ", "), nearest.Hint(name, known))
		}
	}
	return view[T]{reflect.StructOf(kept), kept}, nil
}

func (v view[T]) one(object T) trimmed {
	if v.subset == nil {
		return object
	}
	whole, part := reflect.ValueOf(object), reflect.New(v.subset).Elem()
	for i, field := range v.kept {
		part.Field(i).Set(whole.FieldByIndex(field.Index))
	}
	return part.Interface()
}

func (v view[T]) all(objects []T) []trimmed {
	list := make([]trimmed, len(objects))
	for i, object := range objects {
		list[i] = v.one(object)
	}
	return list
}
