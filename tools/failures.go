package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gns3kit/gns3kit/tools/internal/paging"
)

const (
	// summaryBytes bounds the summary of failures; clients show at least the first few thousand bytes of an error.
	summaryBytes      = 1500
	summaryErrorBytes = 240
)

// summarizeFailures counts a result's failed items and gives their errors, those that are alike together.
// It is empty if the result has no list of several items with a failed one.
func summarizeFailures(result string) string {
	lists := []gjson.Result{gjson.Parse(result)}
	if lists[0].IsObject() {
		lists = lists[0].Get("@values").Array()
	}
	total, failed := 0, 0
	var errors []string
	names := map[string][]string{}
	for _, list := range lists {
		items, before := list.Array(), failed
		for i, item := range items {
			text := item.Get("error").Str
			if text == "" || !list.IsArray() {
				continue
			}
			if failed++; names[text] == nil {
				errors = append(errors, text)
			}
			names[text] = append(names[text], cmp.Or(item.Get("device_name").Str, item.Get("name").Str, fmt.Sprint("item ", i+1)))
		}
		if failed > before {
			total += len(items)
		}
	}
	if failed == 0 || total == 1 {
		return ""
	}
	summary := fmt.Sprintf("%d of %d failed", failed, total)
	for _, text := range errors {
		entry := "; " + clip(strings.Join(names[text], ", "), summaryErrorBytes) + ": " + clip(text, summaryErrorBytes)
		if len(summary)+len(entry) > summaryBytes {
			return summary + "; more below"
		}
		summary += entry
	}
	return summary
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}

// failuresMember is the JSON member that leadWith puts first, or empty.
func failuresMember(result Result) string {
	if !result.Failed || result.Err != nil {
		return ""
	}
	summary := summarizeFailures(result.JSON)
	if summary == "" {
		return ""
	}
	encoded, _ := paging.Encode(summary) // a string always encodes
	return `"failures":` + encoded + ","
}

// leadWith puts a member at the very start of a result, where a client that cuts long errors still shows it.
// A list keeps one item for each input, so there it goes into the first.
func leadWith(member, result string) string {
	at := strings.Index(result, `{"`) + 1
	if at == 0 || at > len(`[{`) {
		return result
	}
	return result[:at] + member + result[at:]
}
