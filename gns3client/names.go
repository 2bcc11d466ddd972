package gns3client

import (
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// named is an object that can be asked for by id or by name.
type named interface {
	identity() (id, name string)
}

func isID(ref string) bool {
	const canonicalLength = 36
	return len(ref) == canonicalLength && uuid.Validate(ref) == nil
}

// find picks the item with this id or exact name. The place reads like `in project "lab"`.
func find[T named](items []T, ref, kind, place string) (T, error) {
	var match T
	var matchIDs []string
	for _, item := range items {
		id, name := item.identity()
		if strings.EqualFold(id, ref) && ref != "" {
			return item, nil
		}
		if name == ref {
			match, matchIDs = item, append(matchIDs, id)
		}
	}
	if len(matchIDs) == 1 {
		return match, nil
	}
	var none T
	if len(matchIDs) > 1 {
		return none, fmt.Errorf("%d %ss %s are named %q; use one of their ids: %s", len(matchIDs), kind, place, ref, shorten(strings.Join(matchIDs, ", ")))
	}
	names := make([]string, len(items))
	for i, item := range items {
		_, names[i] = item.identity()
	}
	hint := nearest.HintOrList(ref, names)
	if len(items) == 0 {
		hint = ", which has none"
	} else if isID(ref) {
		hint = "; ids can change, as when a snapshot is restored, so list them again"
	}
	return none, failf(ErrNotFound, "%s %q is not %s%s", kind, shorten(ref), place, hint)
}

// findFolded is find for calls that change nothing of what they find: it forgives letter case.
func findFolded[T named](items []T, ref, kind, place string) (T, error) {
	match, err := find(items, ref, kind, place)
	if err == nil {
		return match, nil
	}
	count := 0
	for _, item := range items {
		if _, name := item.identity(); strings.EqualFold(name, ref) {
			match = item
			count++
		}
	}
	if count == 1 {
		return match, nil
	}
	var none T
	return none, err
}

const onServer = "on the server"

func inProject(project string) string {
	if project == "" {
		return "in the project"
	}
	return fmt.Sprintf("in project %q", project)
}
