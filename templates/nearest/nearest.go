// Package nearest suggests what a mistyped name was meant to be.
package nearest

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	maxSuggestions = 3
	maxListed      = 12
	shortestPart   = 3
	// comparedBytes keeps the quadratic edit distance cheap for absurdly long names.
	comparedBytes = 100
)

// Hint returns a clause to append to an "unknown name" error, such as `; did you mean "r1" or "r2"?`.
// It is empty when no candidate is near the name.
func Hint(name string, candidates []string) string {
	wanted := fold(name)
	distance, anyNear := map[string]int{}, false
	for _, candidate := range candidates {
		d, near := measure(wanted, fold(candidate))
		if anyNear = anyNear || near; near || d <= len(wanted) { // half right will do for a second guess
			distance[candidate] = d
		}
	}
	if !anyNear {
		return ""
	}
	ranked := slices.SortedFunc(maps.Keys(distance), func(a, b string) int {
		return cmp.Or(cmp.Compare(distance[a], distance[b]), cmp.Compare(a, b))
	})
	var quoted []string
	for _, candidate := range ranked[:min(len(ranked), maxSuggestions)] {
		if distance[candidate] <= 2*distance[ranked[0]] {
			quoted = append(quoted, strconv.Quote(candidate))
		}
	}
	return "; did you mean " + strings.Join(quoted, " or ") + "?"
}

// HintOrList is Hint for an error that does not show the candidates: when none is near, it lists the first few.
func HintOrList(name string, candidates []string) string {
	if hint := Hint(name, candidates); hint != "" || len(candidates) == 0 {
		return hint
	}
	names := slices.Compact(slices.Sorted(slices.Values(candidates)))
	list := "; the choices are " + strings.Join(names[:min(len(names), maxListed)], ", ")
	if len(names) > maxListed {
		list += " and " + strconv.Itoa(len(names)-maxListed) + " more"
	}
	return list
}

// measure gives the distance in half edits. A name is near if one edit in three letters mends it, or if it is a part
// of the other.
func measure(wanted, candidate string) (distance int, near bool) {
	edits := levenshtein.ComputeDistance(wanted, candidate)
	if edits == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(wanted))), slices.Sorted(slices.Values([]byte(candidate)))) {
		edits = 1 // two letters changed places
	}
	if len(wanted) >= shortestPart && strings.Contains(candidate, wanted) {
		return min(2*edits, 3), true
	}
	longer := max(len(wanted), len(candidate))
	return 2 * edits, edits < longer && edits <= max(1, longer/3) || len(candidate) >= shortestPart && strings.HasPrefix(wanted, candidate)
}

func fold(name string) string {
	return strings.ToLower(name[:min(len(name), comparedBytes)])
}
