package jinja

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/templates/values"
)

// A CSV cell is always text, and so is yes in YAML outside an Ansible inventory. Python finds such a text unequal to the
// number or truth value that its author meant, and takes the other branch in silence. The checks here refuse that.

// checkTypes refuses to compare a variable's text with the number or truth value that it spells.
func (r *run) checkTypes(left, right any) {
	text, isText := left.(string)
	if !isText || !isNumber(right) {
		return
	}
	if wanted, ok := right.(bool); ok {
		if meant, err := values.ParseBool(text); text != "" && err == nil && meant == wanted && r.holdsText(r.device.given, text, values.MaxDepth) {
			panic(fail("%q is text, so it would not equal %v; pass it through |bool", text, wanted))
		}
	} else if r.spells(text, right) {
		panic(fail("%q is text, so it would not equal the number %v; pass it through |int, or compare it with a text", text, right))
	}
}

// spells reports whether text is a variable of its own, as a cell is, that reads as number.
func (r *run) spells(text string, number any) bool {
	meant, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if whole, ok := number.(int64); ok {
		number = float64(whole)
	}
	return err == nil && meant == number && r.holdsText(r.device.given, text, 1)
}

// checkKeyType refuses a variable's text as a key that is missing only because the mapping has it as a number.
func (r *run) checkKeyType(fields values.Map, key any) {
	text, _ := key.(string)
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		if _, found := fields.Get(number); found {
			r.checkTypes(text, number)
		}
	}
}

func (r *run) isBoolean(value any, wanted bool) bool {
	isUndefined(value) // refuses a broken variable
	r.checkTypes(value, wanted)
	return value == wanted
}

// holdsText searches a value down to a depth.
func (r *run) holdsText(value any, text string, depth int) bool {
	if depth == 0 {
		return value == text
	}
	r.check()
	fields, _ := value.(values.Map)
	for key, item := range fields.All() {
		if key != hostVars && r.holdsText(item, text, depth-1) {
			return true
		}
	}
	items, _ := value.([]any)
	return value == text || slices.ContainsFunc(items, func(item any) bool { return r.holdsText(item, text, depth-1) })
}
