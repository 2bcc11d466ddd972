package gns3client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// Filters impair a link, in the server's own JSON shape:
//
//	delay           [latency ms, jitter ms]
//	packet_loss     [percent]
//	corrupt         [percent]
//	frequency_drop  [every nth packet, or -1 for all]
//	bpf             ["expression"]: packets that match are dropped
type Filters map[string][]any

// UnmarshalJSON also takes a bare value for a list of one.
func (f *Filters) UnmarshalJSON(data []byte) error {
	var decoded map[string]any
	if err := json.Unmarshal(data, &decoded); err != nil {
		return errors.New(`filters must be an object, such as {"delay": [50, 0]}`)
	}
	if decoded == nil {
		return nil
	}
	*f = make(Filters, len(decoded))
	for name, value := range decoded {
		values, isList := value.([]any)
		if !isList && value != nil {
			values = []any{value}
		}
		(*f)[name] = values
	}
	return nil
}

const maxFilterValue = 32767

// filterRule is the range of a numeric filter's values.
type filterRule struct {
	low, high, values int
	usage             string
}

var filterRules = map[string]filterRule{
	"delay":          {0, maxFilterValue, 2, "[latency, jitter] in ms"},
	"packet_loss":    {0, 100, 1, "[percent]"},
	"corrupt":        {0, 100, 1, "[percent]"},
	"frequency_drop": {-1, maxFilterValue, 1, "[n] to drop every nth packet, or [-1] for all"},
}

// netemFilterNames came with servers that check filters themselves.
var netemFilterNames = []string{"rate", "reorder", "gemodel", "duplicate", "seed", "limit", "quota", "window_drop"}

// Normalize checks names and ranges, which GNS3 before 3.1 does not, and returns the filters as the
// server stores them: whole numbers as int, and nothing that is zero or empty. Two normalized sets
// can be compared with reflect.DeepEqual.
func (f Filters) Normalize() (Filters, error) {
	normal := make(Filters, len(f))
	for _, name := range slices.Sorted(maps.Keys(f)) {
		values, err := normalizeFilter(name, f[name])
		if err != nil {
			return nil, err
		}
		if len(values) > 0 {
			normal[name] = values
		}
	}
	return normal, nil
}

func normalizeFilter(name string, values []any) ([]any, error) {
	rule, numeric := filterRules[name]
	switch {
	case numeric:
		return rule.normalize(name, values)
	case name == "bpf":
		return normalizeBPF(values)
	case slices.Contains(netemFilterNames, name):
		return values, nil
	}
	known := append(slices.Collect(maps.Keys(filterRules)), "bpf")
	return nil, fmt.Errorf("%q is not a link filter%s", shorten(name), nearest.HintOrList(name, known))
}

func (r filterRule) normalize(name string, values []any) ([]any, error) {
	if len(values) > r.values+1 || (len(values) > r.values && name != "delay" && name != "packet_loss") {
		return nil, fmt.Errorf("filter %s takes %s, not %d values", name, r.usage, len(values))
	}
	normal := slices.Repeat([]any{0}, r.values)
	for i, value := range values {
		if i >= r.values { // the delay's distribution or the loss's correlation, which only newer servers take
			normal = append(normal, value)
			continue
		}
		number, err := strconv.Atoi(strings.TrimSpace(fmt.Sprint(value)))
		if err != nil || number < r.low || number > r.high {
			return nil, fmt.Errorf("filter %s takes %s as whole numbers from %d to %d, not %s", name, r.usage, r.low, r.high, shorten(fmt.Sprint(value)))
		}
		normal[i] = number
	}
	if normal[0] != 0 {
		return normal, nil
	}
	if name == "delay" && normal[1] != 0 {
		return nil, errors.New("filter delay needs a latency of at least 1 ms for its jitter to apply")
	}
	return nil, nil
}

func normalizeBPF(values []any) ([]any, error) {
	lines := make([]string, len(values))
	for i, value := range values {
		text, ok := value.(string)
		if !ok || strings.Contains(text, `"`) { // the server pastes it between quotes into a uBridge command
			return nil, fmt.Errorf(`filter bpf takes expressions without double quotes, such as ["icmp"], not %s`, shorten(fmt.Sprint(value)))
		}
		lines[i] = strings.ReplaceAll(text, "\r", "")
	}
	if expression := strings.TrimSpace(strings.Join(lines, "\n")); expression != "" {
		return []any{expression}, checkBPF(expression)
	}
	return nil, nil
}

// caveat says what cannot be checked about the filters, if anything.
func (f Filters) caveat() string {
	if len(f["bpf"]) == 0 {
		return ""
	}
	return "the words and brackets of the bpf expression were checked, but GNS3 does not say whether it compiles; test the effect"
}

// checkFilters normalizes filters and refuses those that this server would store and ignore.
func (c *Client) checkFilters(ctx context.Context, filters Filters) (Filters, error) {
	normal, err := filters.Normalize()
	for name, values := range normal {
		if rule, numeric := filterRules[name]; slices.Contains(netemFilterNames, name) || (numeric && len(values) > rule.values) {
			if err := c.need(ctx, netemFilters, fmt.Sprintf("filter %s %v", name, values)); err != nil {
				return nil, err
			}
		}
	}
	return normal, err
}
