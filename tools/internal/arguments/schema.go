// Package arguments derives a plain JSON Schema from a tool's input struct, and decodes a client's arguments by it.
//
// A field is required unless its json tag has omitempty or omitzero. Other tags:
//
//	help:"text"    the description
//	enum:"a,b"     the values a string may have
//	alias:"x,y"    other spellings of the name
//	rest:"true"    on an object: it also collects every key that no field names
//
// A type with its own UnmarshalJSON gets the value unchecked. It is published as a free object or, if it is a slice,
// as an array of its elements; one with its own UnmarshalText is a string.
package arguments

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// Schema is the part of JSON Schema that every MCP client accepts: one type per value and no combinators.
type Schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
	// AdditionalProperties is left out by default to keep the tool list small; Decode refuses unknown keys regardless.
	AdditionalProperties *bool `json:"additionalProperties,omitempty"`

	// Fields are the properties in the order of the struct.
	Fields []Field `json:"-"`

	decodesItself bool
}

// Field is one property of an object.
type Field struct {
	Name     string
	Aliases  []string
	Required bool
	Schema   *Schema

	collectsRest bool
}

// SchemaOf describes a type. It panics on one that has no plain schema, which is a fault in a tool's declaration.
func SchemaOf(t reflect.Type) *Schema {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch pointer := reflect.PointerTo(t); {
	case pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return &Schema{Type: "string"}
	case pointer.Implements(reflect.TypeFor[json.Unmarshaler]()):
		if t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8 {
			return &Schema{Type: "array", Items: SchemaOf(t.Elem()), decodesItself: true}
		}
		return &Schema{Type: "object", decodesItself: true}
	}
	switch t.Kind() {
	case reflect.String:
		return &Schema{Type: "string"}
	case reflect.Bool:
		return &Schema{Type: "boolean"}
	case reflect.Int, reflect.Int64:
		return &Schema{Type: "integer"}
	case reflect.Float64:
		return &Schema{Type: "number"}
	case reflect.Slice:
		return &Schema{Type: "array", Items: SchemaOf(t.Elem())}
	case reflect.Map:
		return &Schema{Type: "object"}
	case reflect.Struct:
		return schemaOfStruct(t)
	default:
		panic(fmt.Sprintf("type %s has no plain schema", t))
	}
}

func schemaOfStruct(t reflect.Type) *Schema {
	object := &Schema{Type: "object", Properties: map[string]*Schema{}}
	for _, member := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(member.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		field := Field{
			Name:         name,
			Aliases:      list(member.Tag.Get("alias")),
			Required:     !strings.Contains(options, "omit"),
			Schema:       SchemaOf(member.Type),
			collectsRest: member.Tag.Get("rest") != "",
		}
		field.Schema.Description = member.Tag.Get("help")
		field.Schema.Enum = list(member.Tag.Get("enum"))
		object.Fields = append(object.Fields, field)
		object.Properties[name] = field.Schema
		// A client that validates must let the other spellings through.
		if field.Required && len(field.Aliases) == 0 && !field.collectsRest {
			object.Required = append(object.Required, name)
		}
	}
	object.dropRepeatedHelp()
	return object
}

// dropRepeatedHelp keeps the tool list small: the items of a batch need not repeat what the single form says.
func (s *Schema) dropRepeatedHelp() {
	for _, field := range s.Fields {
		if field.Schema.Items == nil {
			continue
		}
		for name, inner := range field.Schema.Items.Properties {
			if outer := s.Properties[name]; outer != nil && outer.Description == inner.Description {
				inner.Description = ""
			}
		}
	}
}

func list(tag string) []string {
	if tag == "" {
		return nil
	}
	return strings.Split(tag, ",")
}
