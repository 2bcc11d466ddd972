// Package jsonvalue reads the parts of GNS3's JSON that have no fixed shape, such as a node's properties.
package jsonvalue

import (
	"encoding/json"
	"fmt"
	"strconv"
)

// Number reads a whole number; anything else is 0.
func Number(value any) int {
	whole, _ := strconv.Atoi(fmt.Sprint(value))
	return whole
}

// Recast converts a value to another type by way of its JSON.
func Recast(from, into any) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}

// Canonical is a value's JSON, in which equal values are equal whatever their Go types.
func Canonical(value any) string {
	encoded, _ := json.Marshal(value) // it came from JSON
	return string(encoded)
}
