// Package jinja renders the part of Jinja2 that is known to give the same text as Python's jinja2, and refuses the rest.
//
// gonja splits the source into tokens and parses the expressions. Its evaluator is not used: it differs from Python
// without saying so, and cannot be stopped. Instead each node of the parsed tree is looked up in an allow-list
// and compiled to a function with Python's rules that works within a budget.
//
// Inside the package a refusal is a panic with a failure, which Compile and Render turn into an error.
package jinja

import (
	"errors"
	"fmt"
	"strings"

	"github.com/nikolalohinski/gonja/v2/config"

	"github.com/gns3kit/gns3kit/templates/internal/budget"
	"github.com/gns3kit/gns3kit/templates/internal/pyregexp"
	"github.com/gns3kit/gns3kit/templates/values"
)

// Options say how templates are read.
type Options struct {
	TrimBlocks bool
	// Ansible makes filters give lists in place of generators, and treats a file's last line break as Ansible does.
	Ansible bool
	// Read returns the text of a file that a template names, with "\n" line ends.
	Read func(name string) (string, error)
	// Getenv, if set, answers lookup("env", name).
	Getenv func(name string) (string, error)
}

// Engine compiles and renders templates for one device after another, and keeps what the devices share.
// Only one goroutine may use it.
type Engine = run

// New returns an Engine that works within meter.
func New(meter *budget.Meter, options Options) *Engine {
	return &run{
		Options: options, meter: meter,
		files: map[string]*Template{}, inVariables: map[string]*Template{}, plain: map[any]bool{}, hosts: map[values.Map]values.Map{},
		regexps: map[string]*pyregexp.Regexp{},
	}
}

// Template is a compiled template.
type Template struct {
	run    *run
	name   string // empty for the template that was given to Compile
	body   statement
	blocks map[string]*block
	// setLater holds names that an inner block reads before an outer block sets them.
	setLater map[string]bool
	// lastBreaks is how many line breaks the text must end in.
	lastBreaks int
}

// Compile checks source, which has "\n" line ends, against the allow-list. Its header holds for the files that it names too.
func (r *run) Compile(source string) (_ *Template, err error) {
	defer r.catch(&err)
	r.position = position{line: 1}
	r.syntax = newSyntax(r.TrimBlocks, !r.Ansible)
	source, firstLine := readHeader(source, r.syntax)
	t := r.compile(&compiler{}, source, firstLine, r.syntax)
	if r.Ansible {
		t.lastBreaks = lastBreaks(source)
	}
	return t, nil
}

// compile compiles the file that r.position names.
func (r *run) compile(c *compiler, source string, firstLine int, syntax *config.Config) *Template {
	c.position, c.frame = &r.position, newFrame(nil)
	c.template = &Template{run: r, name: r.file, blocks: map[string]*block{}, setLater: map[string]bool{}}
	c.pieces = splitter{syntax, firstLine, c.inVariable, &r.line}.split(source)
	c.template.body, _ = c.body()
	return c.template
}

func lastBreaks(text string) int { return len(text) - len(strings.TrimRight(text, "\n")) }

func endWithBreaks(text string, count int) string {
	return text + strings.Repeat("\n", max(0, count-lastBreaks(text)))
}

// Render returns the text for one set of variables, and whether a printed value held a line break.
func (t *Template) Render(vars values.Map) (text string, printedBreak bool, err error) {
	text, printedBreak, err = t.attempt(vars)
	// Devices share their variables. Only a template that turns out to change them pays for a copy.
	if errors.Is(err, errShared) && !t.run.copiesVars {
		t.run.copiesVars = true
		t.run.meter.Unwind(0)
		return t.attempt(vars)
	}
	return text, printedBreak, err
}

func (t *Template) attempt(vars values.Map) (text string, printedBreak bool, err error) {
	r := t.run
	defer r.catch(&err)
	r.nextDevice(vars)
	text = r.capture(t.render, &scope{run: r, vars: r.device})
	return endWithBreaks(text, t.lastBreaks), r.printedBreak, nil
}

type failure struct{ error }

func fail(format string, args ...any) failure { return failure{fmt.Errorf(format, args...)} }

func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func (r *run) catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case failure:
		*err = fmt.Errorf("%v%w", r.position, caught.error)
	default:
		*err = fmt.Errorf("%vinternal error: %v", r.position, caught)
	}
}

// position is the place that an error is reported at.
type position struct {
	file string
	line int
}

func (p position) String() string {
	switch {
	case p.line == 0:
		return ""
	case p.file == "":
		return fmt.Sprintf("template line %d: ", p.line)
	}
	return fmt.Sprintf("template %s line %d: ", p.file, p.line)
}

// run is the state of rendering.
type run struct {
	Options
	meter  *budget.Meter
	syntax *config.Config
	// copiesVars gives each device lists and mappings of its own, which a template may change.
	copiesVars bool

	// What all devices share.
	files       map[string]*Template      // by name
	inVariables map[string]*Template      // by source
	plain       map[any]bool              // whether a list or mapping is free of tags
	hosts       map[values.Map]values.Map // hostvars, as given and as templates see it
	regexps     map[string]*pyregexp.Regexp

	// One device's.
	position
	device       *variables
	modules      map[*Template]*module
	output       *budget.Output
	printedBreak bool
}

func (r *run) nextDevice(vars values.Map) {
	r.position, r.device, r.modules, r.printedBreak = position{}, &variables{run: r, given: vars}, nil, false
}

// visit accounts for a step into another file or macro, and returns the function that steps back.
// That is not deferred, so that a failure is reported where it happened.
func (r *run) visit(file string) (back func()) {
	must(r.meter.Enter())
	from := r.position
	r.file = file
	return func() {
		r.meter.Leave()
		r.position = from
	}
}

// Rough sizes for the memory budget.
const (
	itemBytes   = 32
	objectBytes = 128
)

func (r *run) check()             { must(r.meter.Check()) }
func (r *run) allocate(bytes int) { must(r.meter.Allocate(bytes)) }

// reserve accounts for a text that is about to be made.
func (r *run) reserve(bytes int) { must(r.meter.GrowText(0, bytes)) }

func (r *run) capture(body statement, s *scope) string {
	outer := r.output
	r.output = r.meter.NewOutput()
	body(s)
	text := r.output.String()
	r.output = outer
	return text
}
