package templates_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/templates"
)

// A guard that is missing here shows as a test that hangs or dies. api-tests/faults runs more of these under a memory cap.
func TestRunawaysEnd(t *testing.T) {
	const doubling = `{% set ns = namespace(v=START) %}{% for i in range(99) %}{% set ns.v = ns.v + ns.v %}{% endfor %}`
	for name, c := range map[string]struct{ source, want string }{
		"silent loop":        {`{% for i in range(10**15) %}{% endfor %}`, "ran past the limit of 1.5s"},
		"silent Go loop":     {`{{ range 1000000000000000 }}{{ end }}`, "ran past the limit of 1.5s"},
		"recursion":          {`{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}`, "recurses deeper"},
		"Go recursion":       {`{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}`, "recurses deeper"},
		"list within itself": {`{% set a = [] %}{% do a.append(a) %}{{ a }}`, "recurses deeper"},
		"repeated text":      {`{{ "x" * 10**12 }}`, "longer than the limit of 16 MiB"},
		"repeated list":      {`{{ [1] * 10**9 }}`, "MiB of memory"},
		"padding":            {`{{ "x".ljust(10**12) }}`, "longer than the limit"},
		"doubled text":       {strings.Replace(doubling, "START", `"x"`, 1), "longer than the limit"},
		"doubled Go text":    {`{{ $v := "x" }}{{ range 99 }}{{ $v = print $v $v }}{{ end }}`, "longer than the limit"},
		"long output":        {`{% set v = "x" * 10**6 %}{% for i in range(99) %}{{ v }}{% endfor %}`, "longer than the limit"},
		"brackets":           {"{{ " + strings.Repeat("(", 1000) + "1" + strings.Repeat(")", 1000) + " }}", "nested deeper"},
		"operators":          {"{{ 1" + strings.Repeat("+1", 1000) + " }}", "nested deeper"},
		"blocks":             {strings.Repeat("{% if 1 %}", 1000), "nested deeper"},
		"Go blocks":          {strings.Repeat("{{ if 1 }}", 1000) + strings.Repeat("{{ end }}", 1000), "nested deeper"},
		"Go terms":           {"{{ eq .id" + strings.Repeat(" 1", 1000) + " }}", "limit of 500 terms"},
		"backtracking":       {`{{ ("a" * 60)|regex_search("^(a|a?)+(?=b)") }}`, "ran past the limit"},
		"replacement":        {`{{ ("a" * 9999)|regex_replace("(?=(.*))", "\\1\\1") }}`, "longer than the limit"},
		"product":            {`{{ range(999)|product(range(999), range(999))|list }}`, "MiB of memory"},
		"VLANs":              {`{{ "1-999999999999"|vlan_expander }}`, "MiB of memory"},
		"JSON within itself": {`{% set a = [] %}{% do a.append(a) %}{{ a|to_json }}`, "recurses deeper"},
		"tags":               {strings.Repeat("{{ 1 }}", templates.MaxTags+1), "20000 tags"},
		"source":             {"{{ 1 }}" + strings.Repeat("x", templates.MaxSourceBytes), "limit of 1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			if strings.HasPrefix(name, "silent") {
				t.Parallel()
			}
			// On a busy machine the time can run out before 16 MiB are reached.
			_, err := render(t, c.source)
			outOfTime := (c.want == "longer than the limit" || name == "product" || name == "VLANs") && strings.Contains(fmt.Sprint(err), "ran past the limit")
			if !strings.Contains(fmt.Sprint(err), c.want) && !outOfTime {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
		})
	}
}

// Together these devices use more memory than one may.
func TestLimitsStartAfreshForEachDevice(t *testing.T) {
	texts, err := templates.Render(t.Context(), `{% set scratch = "x" * 40000 %}lo{{ id }}`, manyDevices(t, 10_000))
	if err != nil || texts[9999] != "lo9999" {
		t.Error(err)
	}
}
