package arguments

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// ErrInvalid marks arguments that do not fit the tool.
var ErrInvalid = errors.New("invalid arguments")

// Decode checks raw against the schema and stores it in input. It forgives what clients commonly do: null for an absent
// value, and numbers, booleans, arrays and objects sent as strings. Digits and key order of free objects are kept.
func (s *Schema) Decode(raw []byte, input any) error {
	if raw = bytes.TrimSpace(raw); len(raw) == 0 || string(raw) == "null" {
		raw = []byte("{}")
	}
	if !json.Valid(raw) {
		return fmt.Errorf("%w: they are not valid JSON", ErrInvalid)
	}
	normal, err := s.normalize(gjson.ParseBytes(raw), "")
	if err == nil {
		err = json.Unmarshal([]byte(normal), input)
	}
	if err != nil && !errors.Is(err, ErrInvalid) { // a field that decodes itself may have said so already
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return err
}

// normalize returns the value as JSON of the declared type. The path names it in errors.
func (s *Schema) normalize(value gjson.Result, path string) (string, error) {
	if s.Type != "string" && value.Type == gjson.String {
		value = s.unquote(value)
	}
	switch {
	case s.decodesItself && value.Type == gjson.JSON:
		return value.Raw, nil
	case s.Type == "string" && value.Type != gjson.JSON && value.Type != gjson.Null:
		return s.normalizeString(value, path)
	case s.Type == "boolean" && value.IsBool(), s.Type == "number" && value.Type == gjson.Number:
		return value.Raw, nil
	case s.Type == "integer" && value.Type == gjson.Number && value.Num == math.Trunc(value.Num) && math.Abs(value.Num) < 1<<53:
		return strconv.FormatInt(int64(value.Num), 10), nil
	case s.Type == "array" && (value.IsArray() || value.Type == gjson.String && s.Items.Type == "string"):
		return s.normalizeArray(value.Array(), path)
	case s.Type == "object" && value.IsObject() && s.Properties == nil:
		return value.Raw, nil
	case s.Type == "object" && value.IsObject():
		return s.normalizeObject(value, path)
	}
	if path == "" {
		path = "the input"
	}
	return "", fmt.Errorf("%s must be of type %s, not %.60s", path, s.Type, value.Raw)
}

// unquote reads a string that holds JSON. For an array only an array counts, so that "5" can be its one element.
func (s *Schema) unquote(value gjson.Result) gjson.Result {
	text := strings.TrimSpace(value.Str)
	if s.Type == "boolean" {
		text = strings.ToLower(text)
	}
	if inner := gjson.Parse(text); json.Valid([]byte(text)) && (s.Type != "array" || inner.IsArray()) {
		return inner
	}
	return value
}

func (s *Schema) normalizeString(value gjson.Result, path string) (string, error) {
	if value.Type != gjson.String {
		value = gjson.Parse(`"` + value.Raw + `"`)
	}
	if len(s.Enum) == 0 {
		return value.Raw, nil
	}
	index := slices.IndexFunc(s.Enum, func(allowed string) bool { return strings.EqualFold(allowed, value.Str) })
	if index < 0 {
		return "", fmt.Errorf("%s must be one of %s, not %.60q", path, strings.Join(s.Enum, ", "), value.Str)
	}
	return strconv.Quote(s.Enum[index]), nil
}

func (s *Schema) normalizeArray(items []gjson.Result, path string) (string, error) {
	normal := make([]string, len(items))
	for i, item := range items {
		var err error
		if normal[i], err = s.Items.normalize(item, path+"["+strconv.Itoa(i)+"]"); err != nil {
			return "", err
		}
	}
	return "[" + strings.Join(normal, ",") + "]", nil
}

func (s *Schema) normalizeObject(object gjson.Result, path string) (string, error) {
	if path != "" {
		path += "."
	}
	values := make([]string, len(s.Fields))
	restIndex := slices.IndexFunc(s.Fields, func(f Field) bool { return f.collectsRest })
	var rest []string
	for key, value := range object.ForEach {
		index := slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == key.Str || slices.Contains(f.Aliases, key.Str) })
		switch {
		case index < 0 && restIndex >= 0:
			rest = append(rest, key.Raw+":"+value.Raw)
		case index < 0:
			return "", s.unknownKey(path, key.Str)
		case value.Type != gjson.Null:
			normal, err := s.Fields[index].Schema.normalize(value, path+key.Str)
			if err != nil {
				return "", err
			}
			if values[index] != "" && values[index] != normal {
				return "", fmt.Errorf("%s%s is given twice with different values", path, s.Fields[index].Name)
			}
			values[index] = normal
		}
	}
	if len(rest) > 0 {
		for key, value := range gjson.Parse(values[restIndex]).ForEach {
			if key.Type == gjson.String {
				rest = append(rest, key.Raw+":"+value.Raw)
			}
		}
		values[restIndex] = "{" + strings.Join(rest, ",") + "}"
	}
	return s.joinFields(values, path)
}

func (s *Schema) joinFields(values []string, path string) (string, error) {
	var members []string
	for i, field := range s.Fields {
		if values[i] != "" {
			members = append(members, `"`+field.Name+`":`+values[i])
		} else if field.Required {
			return "", fmt.Errorf("%s%s is required", path, field.Name)
		}
	}
	return "{" + strings.Join(members, ",") + "}", nil
}

func (s *Schema) unknownKey(path, key string) error {
	names := make([]string, len(s.Fields))
	for i, field := range s.Fields {
		names[i] = field.Name
	}
	return fmt.Errorf("there is no parameter %.60q%s", path+key, nearest.HintOrList(key, names))
}
