package labfile

import (
	"os"

	"github.com/gns3kit/gns3kit/templates/textfile"
)

// LoadTests reads tests for a project that no lab file describes: a list of steps, or a mapping with that list under
// tests. project holds the name, nodes and links that the steps may refer to. ${VAR} is expanded as by Load.
func LoadTests(name string, project File) (*File, error) {
	text, err := textfile.Read(name, MaxFileBytes)
	if err != nil {
		return nil, err
	}
	d := decoder{Problems: Problems{Origin: name}, environment: os.LookupEnv}
	return d.testsFor(project, text)
}

// ParseTests is LoadTests for text. It touches neither the disk nor the environment.
func ParseTests(text string, project File) (*File, error) {
	var d decoder
	if len(text) > MaxFileBytes {
		d.Add(0, "the text is larger than the limit of %d bytes; split the tests", MaxFileBytes)
		return nil, d.Err()
	}
	return d.testsFor(project, textfile.UnixLines(text))
}

func (d *decoder) testsFor(project File, text string) (*File, error) {
	tests, ok := d.root(text)
	if !ok {
		return nil, d.Err()
	}
	if tests.IsMapping() {
		// The project takes the place of the rest of a whole lab file.
		ignore := func(entry) {}
		root := tests
		tests = entry{}
		d.object(called("the tests' file", root), fields{"tests": func(e entry) { tests = e }, "name": ignore, "addressing": ignore, "topology": ignore}, "tests")
	}
	d.nodes, d.matched, d.between = map[string]Node{}, map[string][]string{}, map[[2]string]int{}
	for _, node := range project.Nodes {
		d.nodes[node.Name], d.order = node, append(d.order, node.Name)
	}
	for _, link := range project.Links {
		d.between[link.Ends.Pair()]++
	}
	project.Origin, project.Tests = d.Origin, nil
	for _, item := range d.limited(called("tests", tests), tests.Items(), MaxSteps) {
		project.Tests = append(project.Tests, d.step(item))
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	return &project, nil
}
