package address

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

var (
	macForms = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(strings.ReplaceAll(`(?i)^(?:X{1,2}(?::X{1,2}){5}|X{1,2}(?:-X{1,2}){5}|`+
			`X{1,4}(?::X{1,4}){2}|X{1,4}(?:-X{1,4}){2}|X{1,4}(?:\.X{1,4}){2}|X{5,6}[-:]X{5,6}|X{11,12})$`, "X", "[0-9a-f]"))
	})
	// macStyles has the bits of a group, its format and the separator.
	macStyles = map[string]struct {
		bits              int
		format, separator string
	}{
		"bare": {48, "%012X", ""}, "cisco": {16, "%04x", "."}, "linux": {8, "%02x", ":"}, "unix": {8, "%x", ":"},
		"eui48": {8, "%02X", "-"}, "win": {8, "%02X", "-"},
		"pgsql": {24, "%06x", ":"}, "postgresql": {24, "%06x", ":"}, "psql": {24, "%06x", ":"},
	}
)

// HWAddr is Ansible's filter hwaddr, for 48-bit addresses.
func HWAddr(text, query string) (any, error) {
	groups := strings.FieldsFunc(text, func(character rune) bool { return strings.ContainsRune(":-.", character) })
	if !macForms().MatchString(text) {
		// Ansible also takes a number, or 64 bits.
		couldBeOther := text != "" && strings.Trim(text, "0123456789") == "" || len(groups) == 8 || len(groups) == 4
		if (query == "" || query == "bool") && !couldBeOther {
			return nil, nil
		}
		return nil, fmt.Errorf("%.40q is not a 48-bit MAC address", text)
	}
	var number int64
	for _, group := range groups {
		part, _ := strconv.ParseInt(group, 16, 64)
		number = number<<(48/len(groups)) | part
	}
	switch query {
	case "":
		return text, nil
	case "bool":
		return true, nil
	case "int":
		return number, nil
	}
	style, found := macStyles[query]
	if !found {
		return nil, fmt.Errorf("the hwaddr query %.40q is not supported", query)
	}
	groups = nil
	for shift := 48 - style.bits; shift >= 0; shift -= style.bits {
		groups = append(groups, fmt.Sprintf(style.format, number>>shift&(1<<style.bits-1)))
	}
	return strings.Join(groups, style.separator), nil
}
