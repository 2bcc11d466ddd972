package gotemplate

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/gns3kit/gns3kit/templates/internal/address"
	"github.com/gns3kit/gns3kit/templates/internal/whole"
	"github.com/gns3kit/gns3kit/templates/values"
)

// functions has the helpers, and replaces each of text/template's own functions that can make a long text.
func (t *Template) functions() template.FuncMap {
	functions := template.FuncMap{
		"print":    t.print,
		"println":  func(args ...any) (string, error) { return t.format(fmt.Sprintln, args) },
		"html":     t.escaping(template.HTMLEscaper),
		"js":       t.escaping(template.JSEscaper),
		"urlquery": t.escaping(template.URLQueryEscaper),
		"upper":    func(text string) (string, error) { return t.print(strings.ToUpper(text)) },
		"lower":    func(text string) (string, error) { return t.print(strings.ToLower(text)) },
		"printf":   t.printf,
		"join":     t.join,
		"seq":      t.seq,
		"nthhost":  t.nthHost,
		"default":  defaultTo,
		"int":      toInt,
		"bool": func(value any) (bool, error) {
			text, err := t.print(defaultTo(false, value))
			if err != nil {
				return false, err
			}
			return values.ParseBool(text)
		},
	}
	for name, operator := range map[string]string{"add": "+", "sub": "-", "mul": "*", "div": "//", "mod": "%"} {
		functions[name] = func(left, right any) (int, error) {
			a, leftErr := toInt(left)
			b, rightErr := toInt(right)
			if err := errors.Join(leftErr, rightErr); err != nil {
				return 0, err
			}
			result, err := whole.Calculate(operator, int64(a), int64(b))
			return int(result), err
		}
	}
	for _, name := range address.Names {
		functions[name] = func(subject any) (any, error) {
			text, err := t.print(subject)
			if err != nil {
				return nil, err
			}
			result, err := address.Describe(name, text)
			return t.native(result), err
		}
	}
	return functions
}

func (t *Template) print(args ...any) (string, error) { return t.format(fmt.Sprint, args) }

// escaping refuses a long text, since an escaper is slow and cannot be interrupted.
func (t *Template) escaping(escape func(...any) string) func(...any) (string, error) {
	return func(args ...any) (string, error) {
		text, err := t.print(args...)
		if err != nil {
			return "", err
		}
		if len(text) > maxEscapedBytes {
			return "", fmt.Errorf("the text is longer than the limit of %d MiB", maxEscapedBytes>>20)
		}
		return t.print(escape(text))
	}
}

func (t *Template) format(format func(...any) string, args []any) (string, error) {
	size := 0
	for _, arg := range args {
		if arg == nil {
			return "", errNoValue
		}
		if err := t.measure(arg, &size); err != nil {
			return "", err
		}
	}
	text := format(args...)
	return text, t.meter.GrowText(size, max(0, len(text)-size))
}

// measure accounts for printing a value before fmt does it, since shared YAML values can print far larger than they are.
func (t *Template) measure(value any, size *int) error {
	added := 1
	var err error
	switch value := value.(type) {
	case string:
		added = len(value)
	case blank:
		return errors.New("the value is an empty cell; fill it in, or use default")
	case []any:
		for i := 0; i < len(value) && err == nil; i++ {
			err = t.measure(value[i], size)
		}
	case map[string]any:
		err = measureFields(t, value, size)
	case map[int]any:
		err = measureFields(t, value, size)
	}
	if err != nil {
		return err
	}
	*size += added
	return t.meter.GrowText(*size-added, added)
}

func measureFields[K comparable](t *Template, fields map[K]any, size *int) error {
	for key, value := range fields {
		if err := t.measure([]any{key, value}, size); err != nil {
			return err
		}
	}
	return nil
}

var printfVerb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^%[-+# 0]*\d{0,4}(?:\.\d{1,4})?[a-zA-Z%]`) })

// printf formats one value at a time, so that a wrong verb is an error and not %!d(string=5) on a device.
func (t *Template) printf(format string, args ...any) (string, error) {
	output := t.meter.NewOutput()
	for {
		plain, _, found := strings.Cut(format, "%")
		if err := output.Add(plain); err != nil {
			return "", err
		}
		if !found {
			break
		}
		verb, text := printfVerb().FindString(format[len(plain):]), "%"
		if verb != "%%" {
			if verb == "" || len(args) == 0 {
				return "", fmt.Errorf("%.20q is not a supported verb, or has no value", format[len(plain):])
			}
			var err error
			if text, err = t.formatOne(verb, args[0]); err != nil {
				return "", err
			}
			args = args[1:]
		}
		if err := output.Add(text); err != nil {
			return "", err
		}
		format = format[len(plain)+len(verb):]
	}
	if len(args) > 0 {
		return "", errors.New("there are more values than verbs")
	}
	return output.String(), nil
}

func (t *Template) formatOne(verb string, value any) (string, error) {
	suits := verb == "%v"
	letter := verb[len(verb)-1:]
	switch value.(type) {
	case string:
		suits = strings.ContainsAny(letter, "vsq")
	case int:
		suits = strings.ContainsAny(letter, "vdxXobc")
	case float64:
		suits = strings.ContainsAny(letter, "vfeg")
	case bool:
		suits = strings.ContainsAny(letter, "vt")
	}
	if !suits && value != nil && value != blank("") {
		return "", fmt.Errorf("%s cannot print a value of type %T; use %%v, or int to turn text into a number", verb, value)
	}
	return t.format(func(args ...any) string { return fmt.Sprintf(verb, args...) }, []any{value})
}

func (t *Template) join(separator string, items []any) (string, error) {
	output, before := t.meter.NewOutput(), ""
	for _, item := range items {
		text, err := t.print(item)
		if err == nil {
			err = output.Add(before + text)
		}
		if err != nil {
			return "", err
		}
		before = separator
	}
	return output.String(), nil
}

// seq returns the numbers from first to last, both included.
func (t *Template) seq(first, last any) ([]any, error) {
	from, firstErr := toInt(first)
	to, lastErr := toInt(last)
	if err := errors.Join(firstErr, lastErr); err != nil {
		return nil, err
	}
	const bytesPerNumber = 64
	var numbers []any
	for number := from; number <= to; number++ {
		if err := t.meter.Allocate(bytesPerNumber); err != nil {
			return nil, err
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

// nthHost takes its arguments in either order, so that it works at the end of a pipeline too.
func (t *Template) nthHost(network, number any) (string, error) {
	networkText, networkErr := t.print(network)
	numberText, numberErr := t.print(number)
	if err := errors.Join(networkErr, numberErr); err != nil {
		return "", err
	}
	if !strings.ContainsAny(networkText, ".:") {
		networkText, numberText = numberText, networkText
	}
	return address.NthHost(networkText, numberText)
}

func defaultTo(fallback, value any) any {
	if value == nil || value == "" || value == blank("") {
		return fallback
	}
	return value
}

func toInt(value any) (int, error) {
	switch value := value.(type) {
	case int:
		return value, nil
	case string:
		if number, err := strconv.Atoi(value); err == nil {
			return number, nil
		}
		return 0, fmt.Errorf("%.40q is not a whole number", value)
	}
	return 0, fmt.Errorf("a value of type %T is not a whole number", value)
}
