package verify

import (
	"encoding/xml"
	"fmt"
	"strings"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     float64     `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Time    float64    `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
	Output  string     `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns the report as JUnit XML. Repeated names are numbered, since CI systems keep one case per name.
func (r Report) JUnit() ([]byte, error) {
	suite := junitSuite{Name: r.Lab, Failures: r.Failures, Skipped: r.Skips, Time: r.Seconds}
	taken := map[string]int{}
	add := func(test junitCase) {
		for base := test.Name; taken[test.Name] > 0; {
			taken[base]++
			test.Name = fmt.Sprintf("%s (%d)", base, taken[base])
		}
		taken[test.Name], test.Class = 1, r.Lab
		suite.Cases, suite.Tests = append(suite.Cases, test), suite.Tests+1
	}
	for _, result := range r.Results {
		test := junitCase{Name: result.Name, Time: result.Seconds, Output: result.outages()}
		switch result.Status {
		case Failed:
			test.Failure = &junitNote{result.Error, result.failure()}
		case Skipped:
			test.Skipped = &junitNote{Message: result.Detail}
		}
		add(test)
	}
	// None of these fails a step, and a CI system that reads only this file must not see a pass.
	if r.Interrupted {
		suite.Errors++
		add(junitCase{Name: "the run finished", Error: &junitNote{Message: "interrupted"}})
	}
	if len(r.NotRestored) > 0 {
		suite.Errors++
		add(junitCase{Name: "the lab was put back", Error: &junitNote{r.NotRestored[0], strings.Join(r.NotRestored, "\n")}})
	}
	if len(r.NotApplied) > 0 {
		suite.Errors++
		add(junitCase{Name: "the file was applied", Error: &junitNote{r.NotApplied[0], strings.Join(r.NotApplied, "\n")}})
	}
	return suite.document()
}

// JUnitNotRun returns the JUnit XML for tests that could not be run: one error case with the reason.
func JUnitNotRun(lab string, reason error) ([]byte, error) {
	firstLine, _, _ := strings.Cut(reason.Error(), "\n")
	test := junitCase{Name: "the tests ran", Class: lab, Error: &junitNote{firstLine, reason.Error()}}
	return junitSuite{Name: lab, Tests: 1, Errors: 1, Cases: []junitCase{test}}.document()
}

func (s junitSuite) document() ([]byte, error) {
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: s}, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}
