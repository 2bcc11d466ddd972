// Package python gives values the types that Ansible and Nornir, through Python's libraries, give them.
package python

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

var numbers = sync.OnceValue(func() (p struct{ int11, float11, base60, int12, float12, intLiteral, floatLiteral *regexp.Regexp }) {
	p.int11 = regexp.MustCompile(`^[-+]?(0b[01_]+|0[0-7_]*|[1-9][\d_]*|0x[\da-fA-F_]+)$`)
	p.float11 = regexp.MustCompile(`^([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?$`)
	p.base60 = regexp.MustCompile(`^[-+]?([1-9][\d_]*(:[0-5]?\d)+|\d[\d_]*(:[0-5]?\d)+\.[\d_]*)$`)
	p.int12 = regexp.MustCompile(`^[-+]?(0b[01_]+|0o[0-7_]+|\d[\d_]*|0x[\da-fA-F_]+)$`)
	p.float12 = regexp.MustCompile(`^[-+]?(\d[\d_]*(\.[\d_]*)?([eE][-+]?\d+)?|\.[\d_]+([eE][-+]\d+)?)$`)
	p.intLiteral = regexp.MustCompile(`^[-+]?(0(_?0)*|[1-9](_?\d)*|0[xXoObB](_?[\da-fA-F])+)$`)
	p.floatLiteral = regexp.MustCompile(strings.ReplaceAll(`^[-+]?((D\.(D)?|\.D)([eE][-+]?D)?|D[eE][-+]?D)$`, "D", `\d(_?\d)*`))
	return p
})

// YAML11 reads an unquoted scalar as PyYAML does for Ansible: yes is true, 010 is 8 and 1:30 is 90.
// A date, an infinity and a number too large for 64 bits stay text.
func YAML11(text string) any {
	switch text {
	case "yes", "Yes", "YES", "on", "On", "ON":
		return true
	case "no", "No", "NO", "off", "Off", "OFF":
		return false
	}
	switch patterns := numbers(); {
	case !mayBeNumber(text):
		return word(text)
	case patterns.int11.MatchString(text):
		return integer(text, 0)
	case patterns.float11.MatchString(text):
		return float(text)
	case patterns.base60.MatchString(text):
		return base60(text)
	}
	return text
}

// YAML12 reads an unquoted scalar as ruamel.yaml does for Nornir: yes is text, and 010 is 10.
func YAML12(text string) any {
	switch patterns := numbers(); {
	case !mayBeNumber(text):
		return word(text)
	case patterns.int12.MatchString(text) && strings.ContainsAny(text, "box"):
		return integer(text, 0)
	case patterns.int12.MatchString(text):
		return integer(text, 10)
	case patterns.float12.MatchString(text):
		return float(text)
	}
	return text
}

func mayBeNumber(text string) bool {
	return text != "" && strings.IndexByte("+-.0123456789", text[0]) >= 0
}

func word(text string) any {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	}
	return text
}

func integer(text string, base int) any {
	if number, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), base, 64); err == nil {
		return number
	}
	return text
}

func float(text string) any {
	if number, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64); err == nil {
		return number
	}
	return text
}

func base60(text string) any {
	const exactUpTo = 1 << 53
	sum := 0.0
	for part := range strings.SplitSeq(strings.TrimLeft(text, "+-"), ":") {
		digit, _ := float(part).(float64)
		sum = sum*60 + digit
	}
	if sum > exactUpTo {
		return text
	}
	if text[0] == '-' {
		sum = -sum
	}
	if strings.Contains(text, ".") {
		return sum
	}
	return int64(sum)
}
