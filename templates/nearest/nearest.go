// Package nearest suggests what a mistyped name was meant to be.
package nearest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	maxSuggestions = 3
	// comparedBytes keeps the quadratic edit distance cheap for absurdly long names.
	comparedBytes = 100
)

// Hint returns a clause to append to an "unknown name" error, such as `; did you mean "r1" or "r2"?`.
// It names the closest candidates however far they are, and is empty only when there are none.
func Hint(name string, candidates []string) string {
	if len(candidates) == 0 {
		return ""
	}
	wanted := fold(name)
	distance := make(map[string]int, len(candidates))
	for _, candidate := range candidates {
		folded := fold(candidate)
		distance[candidate] = 2 * levenshtein.ComputeDistance(wanted, folded)
		if strings.Contains(folded, wanted) {
			distance[candidate] = min(distance[candidate], 3)
		}
	}
	ranked := slices.Clone(candidates)
	slices.SortFunc(ranked, func(a, b string) int {
		return cmp.Or(cmp.Compare(distance[a], distance[b]), cmp.Compare(a, b))
	})
	ranked = slices.Compact(ranked)

	var quoted []string
	for _, candidate := range ranked[:min(len(ranked), maxSuggestions)] {
		if distance[candidate] <= 2*distance[ranked[0]] {
			quoted = append(quoted, strconv.Quote(candidate))
		}
	}
	return "; did you mean " + strings.Join(quoted, " or ") + "?"
}

func fold(name string) string {
	return strings.ToLower(name[:min(len(name), comparedBytes)])
}
