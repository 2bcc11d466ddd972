package labfile

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A ${VAR} is swapped for a marker before the YAML is parsed and for its value afterwards. So it may stand
// inside {braces}, where YAML allows no "{", and no value can change the file's structure or line numbers.
const marker = "\uf8f0" // a private-use character, which no keyboard types

var (
	referencePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\$\{([\w:-]*\})?|\$\{[A-Za-z_]\w*(:?-[^{}\n]*)?\}|` + marker)
	})
	markerPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(marker + `\d{1,9}` + marker) })
)

func hideReferences(text string) (hidden string, references []string) {
	if !strings.Contains(text, "${") {
		return text, nil
	}
	hidden = referencePattern().ReplaceAllStringFunc(text, func(reference string) string {
		references = append(references, reference)
		return marker + strconv.Itoa(len(references)-1) + marker
	})
	return hidden, references
}

func (d *decoder) restoreReferences(text string, line int, references []string) string {
	if !strings.Contains(text, marker) {
		return text
	}
	return markerPattern().ReplaceAllStringFunc(text, func(found string) string {
		index, _ := strconv.Atoi(strings.Trim(found, marker))
		if index >= len(references) {
			return found
		}
		return d.expand(references[index], line)
	})
}

func (d *decoder) expand(reference string, line int) string {
	if strings.HasPrefix(reference, "$$") {
		return reference[1:]
	}
	if d.environment == nil || reference == marker {
		return reference
	}
	name, fallback, hasFallback := strings.Cut(reference[2:len(reference)-1], "-")
	name, emptyIsUnset := strings.CutSuffix(name, ":")
	value, set := d.environment(name)
	switch {
	case strings.EqualFold(name, "GNS3_PASSWORD") || strings.EqualFold(name, "GNS3_TOKEN"):
		d.Add(line, "${%s} is a GNS3 credential, which a lab file may not read", name)
		return ""
	case set && (value != "" || !emptyIsUnset):
		return value
	case !hasFallback:
		d.Add(line, "the environment variable %s is not set; set it, or write ${%[1]s:-default}, or $${%[1]s} for the text itself", name)
	}
	return fallback
}

// escapeReferences keeps Load from expanding what text happens to hold.
func escapeReferences(text string) string { return strings.ReplaceAll(text, "${", "$${") }
