package lab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/internal/configtree"
	"github.com/gns3kit/gns3kit/devicecfg/platform"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/terminal/audit"
)

// drift is how a running configuration stands to the file and to what the last apply left.
//
// A device prints neither defaults nor the file's spelling, and GNS3 cannot say whether it has restarted.
// So a line that is merely missing counts only if the record shows that the device once printed it.
type drift struct {
	running, wanted *configtree.Tree
	// contradictions are the file's lines in whose place the device has others, or that it holds out of order.
	contradictions []string
	// lost is set if the device has changed or lacks something that it held after the last apply.
	lost bool
	// dropped came from an earlier file; foreign came neither from a file nor with the node.
	dropped, foreign []*configtree.Node
}

func findDrift(on *platform.Platform, running, config string, noted topology.NodeRecord) drift {
	d := drift{running: configtree.Parse(on, running)}
	d.wanted = d.running.Read(config, configtree.Intent)
	for _, difference := range d.running.Lacks(d.wanted) {
		if difference.Found != "" {
			d.contradictions = append(d.contradictions, audit.Mask(difference.String()))
		}
	}
	present, current := linesOf(d.running), linesOf(d.wanted)
	sent, held, foreign := unpackLines(noted.Lines), unpackLines(noted.Held), unpackLines(noted.Foreign)
	for digest := range held {
		d.lost = d.lost || !present[digest] && !foreign[digest]
	}
	isVersion1 := noted.Running != ""
	if isVersion1 {
		d.lost = topology.Digest(running) != noted.Running
	}
	knowsHeld := noted.Config != "" && !isVersion1
	d.dropped = d.linesWhere(func(line *configtree.Node) bool {
		return !current.has(line) && (sent.has(line) || isVersion1 && sent.hasAsTyped(line))
	})
	d.foreign = d.linesWhere(func(line *configtree.Node) bool {
		return !current.has(line) && !sent.has(line) && (foreign.has(line) || knowsHeld && !held.has(line))
	})
	return d
}

// linesWhere returns the running lines that pass the test, but for defaults and a section that holds a line that does not.
func (d drift) linesWhere(test func(*configtree.Node) bool) []*configtree.Node {
	staying := linesOf(d.running.Without(test))
	return slices.DeleteFunc(slices.Collect(d.running.All()), func(line *configtree.Node) bool { return staying.has(line) || d.running.IsDefault(line) })
}

// missing returns the file's lines that the device held after the last apply, and does not now.
func (d drift) missing(held lineSet) []*configtree.Node {
	present := linesOf(d.running)
	return slices.DeleteFunc(slices.Collect(d.wanted.All()), func(line *configtree.Node) bool { return !held.has(line) || present.has(line) })
}

// quoteLines shows the first few lines, each after its section unless that is among them.
func quoteLines(lines []*configtree.Node) string {
	const shown = 3
	var quoted []string
	for _, line := range lines[:min(len(lines), shown)] {
		text, _, _ := strings.Cut(line.Text, "\n")
		text = fmt.Sprintf("%q", audit.Mask(text))
		if line.Parent.Parent != nil && !slices.Contains(lines, line.Parent) {
			text += " under " + line.Parent.Text
		}
		quoted = append(quoted, text)
	}
	if more := len(lines) - shown; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), more)
	}
	return strings.Join(quoted, ", ")
}
