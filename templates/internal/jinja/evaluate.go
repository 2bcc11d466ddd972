package jinja

import (
	"errors"

	"github.com/gns3kit/gns3kit/templates/textfile"
)

const maxVariableBytes = 256 << 10

// evaluate returns the value of a text with tags or, so that only using it fails, an undefined value with the cause.
func (v *variables) evaluate(name, text string) (value any) {
	r := v.run
	from, output, depth := r.position, r.output, r.meter.Depth()
	defer func() {
		r.position, r.output = from, output
		r.meter.Unwind(depth)
		switch caught := recover().(type) {
		case nil:
		case failure:
			r.allocate(objectBytes) // a spent budget is not the variable's fault
			cause := fail("in the variable %q: %w", name, caught.error)
			value = &undefined{broken: !errors.As(caught.error, &undefinedError{}), why: func() failure { return cause }}
		default:
			panic(caught)
		}
	}()
	t, found := r.inVariables[text]
	if !found {
		if len(text) > maxVariableBytes {
			panic(fail("a text with tags is over the limit of %d KiB", maxVariableBytes>>10))
		}
		r.allocate(len(text) * compiledBytes)
		t = r.compile(&compiler{inVariable: true}, textfile.UnixLines(text), 1, newSyntax(true, false))
		r.inVariables[text] = t
	}
	r.output = r.meter.NewOutput()
	page := t.renderPage(&scope{run: r, vars: v})
	if len(page.printed) == 1 && page.printedBytes == r.output.Len() && !isA[string](page.printed[0]) {
		return page.printed[0]
	}
	for _, each := range page.printed {
		r.printed(each)
	}
	return endWithBreaks(r.output.String(), lastBreaks(text))
}

// collecting prints a value and keeps it, since a variable that prints nothing else is that value and not its text.
func collecting(value expression) statement {
	return func(s *scope) flow {
		printed := s.frozen(value(s))
		text := s.str(printed)
		s.page.printed, s.page.printedBytes = append(s.page.printed, printed), s.page.printedBytes+len(text)
		s.allocate(itemBytes)
		must(s.output.Add(text))
		return onward
	}
}

// frozen copies a template's value into the types of package values.
func (r *run) frozen(value any) any {
	must(r.meter.Enter())
	defer r.meter.Leave()
	switch value.(type) {
	case nil, bool, int64, float64, string:
		return value
	}
	if value == omitted {
		return ""
	}
	if fields, ok := asMap(value); ok {
		made := r.newDict()
		for key, item := range fields.All() {
			r.put(made, key, r.frozen(item))
		}
		return made.fields
	}
	return append([]any{}, r.items(r.iterate(value).each(r.frozen))...)
}
