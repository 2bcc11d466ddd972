package diagnosis_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// settling is longer than the labs' dead intervals, and than FRR waits before it applies a changed policy.
const settling = 6 * time.Second

// tally counts how many of each thing went right.
type tally struct {
	sync.Mutex
	counts map[string][2]int
}

func (t *tally) add(what string, right bool) bool {
	t.Lock()
	defer t.Unlock()
	count := t.counts[what]
	if count[1]++; right {
		count[0]++
	}
	t.counts[what] = count
	return right
}

func (t *tally) String() (text string) {
	t.Lock()
	defer t.Unlock()
	for _, what := range slices.Sorted(maps.Keys(t.counts)) {
		text += fmt.Sprintf("%s: %d of %d\n", what, t.counts[what][0], t.counts[what][1])
	}
	return text
}

// TestPlantedFaults gives the figures in docs/diagnosis.md. GNS3KIT_FAULTS is how long to go on planting, such as 10m,
// and GNS3KIT_SEED chooses the faults. Every third round plants two.
func TestPlantedFaults(t *testing.T) {
	duration, _ := time.ParseDuration(os.Getenv("GNS3KIT_FAULTS"))
	if duration == 0 {
		t.Skip("set GNS3KIT_FAULTS to a duration")
	}
	seed, _ := strconv.ParseUint(cmp.Or(os.Getenv("GNS3KIT_SEED"), "1"), 10, 64)
	results, deadline := &tally{counts: map[string][2]int{}}, time.Now().Add(duration)
	t.Cleanup(func() { t.Log("\n", results) })
	for _, name := range []string{"campus", "vlans", "transit", "fabric", "static", "enterprise"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := start(t, name, seed)
			time.Sleep(settling)
			l.checkHealthy(results)
			deck := l.deck()
			for round := 1; time.Now().Before(deadline); round++ {
				faults := []fault{deck()}
				for round%3 == 0 && len(faults) < 2 {
					if second := deck(); !slices.ContainsFunc(second.nodes, func(node string) bool { return slices.Contains(faults[0].nodes, node) }) {
						faults = append(faults, second)
					}
				}
				l.trial(faults, results)
			}
		})
	}
}

// deck deals one fault of each name before it repeats any.
func (l *running) deck() func() fault {
	all := l.faults()
	var hand []fault
	return func() fault {
		if len(hand) == 0 {
			l.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			for _, f := range all {
				if !slices.ContainsFunc(hand, func(other fault) bool { return other.name == f.name }) {
					hand = append(hand, f)
				}
			}
			l.random.Shuffle(len(hand), func(i, j int) { hand[i], hand[j] = hand[j], hand[i] })
		}
		dealt := hand[0]
		hand = hand[1:]
		return dealt
	}
}

// checkHealthy asks for the path between every two hosts, with no lab file.
func (l *running) checkHealthy(results *tally) {
	for _, from := range l.hosts {
		for _, to := range slices.DeleteFunc(slices.Clone(l.hosts), func(to string) bool { return to <= from }) {
			found := l.diagnose(false, lab.DiagnoseOptions{From: from, To: to})
			// On a busy machine an adjacency may drop, and then the lab really is not healthy.
			for try := 0; try < 3 && !found.Healthy && l.harms(); try++ {
				results.add("healthy diagnoses that were repeated", true)
				l.t.Logf("the lab broke by itself:\n%s", found)
				l.becomesHealthy(time.Minute)
				found = l.diagnose(false, lab.DiagnoseOptions{From: from, To: to})
			}
			if !results.add("healthy diagnoses", found.Healthy) || !results.add("paths that agree with the ping", found.Path.Predicted == network.Delivered && found.Path.Ping == "answered") {
				l.t.Errorf("a healthy lab:\n%s", found)
			}
		}
	}
}

func (l *running) plant(f fault) error {
	for _, tool := range f.tool {
		if err := l.call(tool); err != nil {
			return err
		}
	}
	if f.lines == nil {
		return nil
	}
	return l.send(f.nodes[0], f.lines)
}

// harms reports, without the diagnosis, whether a fault has cost a neighbour or a ping between hosts.
func (l *running) harms() (harmed bool) {
	for _, name := range l.routers {
		l.on(name, func(s *devicecfg.Session) {
			now, _ := s.State(l.t.Context(), network.KindNeighbors)
			harmed = harmed || slices.ContainsFunc(network.Diff(l.state[name], now), func(change network.Change) bool { return change.Lost })
		})
	}
	for i, from := range l.hosts {
		for _, to := range l.hosts[i+1:] {
			for _, address := range l.state[to].Interface("eth0").Addresses {
				l.on(from, func(s *devicecfg.Session) {
					if !harmed {
						ping, _ := s.PingWith(l.t.Context(), address.Addr().String(), devicecfg.PingOptions{Count: 1})
						harmed = ping.Received == 0
					}
				})
			}
		}
	}
	return harmed
}

func (f fault) is(finding network.Finding) bool {
	return slices.Contains(f.kinds, finding.Kind) && slices.ContainsFunc(finding.Nodes[:min(2, len(finding.Nodes))], func(node string) bool { return slices.Contains(f.nodes, node) })
}

// trial plants faults, judges the diagnoses, sends the fixes and puts the lab back.
func (l *running) trial(faults []fault, results *tally) {
	defer l.restore(faults)
	for _, f := range faults {
		if err := l.plant(f); err != nil {
			l.t.Logf("not planted: %s: %v", f, err)
			return
		}
	}
	time.Sleep(settling)
	// Some faults change nothing, such as a lost announcement that another protocol also makes.
	if evident := faults[0].tool != nil || faults[0].undo != nil || slices.ContainsFunc(faults, func(f fault) bool { return f.name == "suspended" }); !evident && !l.harms() {
		l.t.Logf("harmless: %v", faults)
		return
	}
	from := l.random.IntN(len(l.hosts))
	asked := l.diagnose(true, lab.DiagnoseOptions{From: l.hosts[from], To: l.hosts[(from+1+l.random.IntN(len(l.hosts)-1))%len(l.hosts)]})
	if asked.Path.Ping != "not sent" && !results.add("paths that agree with the ping", asked.Path.Agrees) {
		l.t.Logf("MISS path: %v\n%s", faults, asked)
	}
	byHand := l.diagnose(false, lab.DiagnoseOptions{})
	l.judge("with the file", faults, asked, results)
	l.judge("without a file", faults, byHand, results)

	if len(faults) > 1 || len(byHand.Findings) == 0 {
		return
	}
	first := byHand.Findings[0]
	if !results.add("first findings with a fix", len(first.Fix) > 0) {
		l.t.Logf("MISS no fix: %v\n%s", faults, first)
		return
	}
	err := l.mend(first)
	var after network.Diagnosis
	for deadline := time.Now().Add(40 * time.Second); err == nil && !after.Healthy && time.Now().Before(deadline); time.Sleep(time.Second) {
		after = l.diagnose(false, lab.DiagnoseOptions{})
	}
	if !results.add("fixes that mended the lab", after.Healthy) {
		l.t.Logf("MISS fix: %v: %v\n%s\nafterwards: %s", faults, err, first, after)
	}
	l.t.Logf("done: %v", faults)
}

func (l *running) judge(mode string, faults []fault, found network.Diagnosis, results *tally) {
	if text := must(json.Marshal(found))(l.t); len(text) > 4096 || strings.Contains(string(text), "hush-") {
		l.t.Errorf("the result is too long or has a key in it: %s", text)
	}
	var right bool
	if len(faults) == 1 {
		right = results.add("single faults named first, "+mode, len(found.Findings) > 0 && faults[0].is(found.Findings[0]))
		if right && !results.add("of those, with the very node first, "+mode, slices.Contains(faults[0].nodes, found.Findings[0].Nodes[0])) {
			l.t.Logf("SECOND %s: %v\n%s", mode, faults, found.Findings[0])
		}
		if right && !results.add("of those, with no other finding, "+mode, len(found.Findings) == 1) {
			l.t.Logf("EXTRA %s: %v\n%s", mode, faults, found)
		}
	} else {
		right = results.add("pairs with both found, "+mode, slices.ContainsFunc(found.Findings, faults[0].is) && slices.ContainsFunc(found.Findings, faults[1].is))
	}
	if !right {
		l.t.Logf("MISS %s: %v\n%s", mode, faults, found)
	}
}

func (l *running) restore(faults []fault) {
	for _, f := range faults {
		for _, tool := range f.untool {
			_ = l.call(tool) // a fix may have done it already
		}
		if f.undo != nil {
			if err := l.send(f.nodes[0], f.undo); err != nil {
				l.t.Fatal(err)
			}
		}
	}
	for _, name := range l.routers {
		l.on(name, func(s *devicecfg.Session) {
			if must(s.Running(l.t.Context()))(l.t) != l.configs[name] {
				_, _ = s.Restore(l.t.Context(), l.configs[name], devicecfg.RestoreOptions{Force: true}) // health is checked below
				for _, line := range []string{"do clear bgp *", "do clear ip ospf process"} {
					_, _ = s.Push(l.t.Context(), line, devicecfg.Changes{}) // it may not run that protocol
				}
			}
		})
	}
	last, healthy := l.becomesHealthy(25 * time.Second)
	if !healthy && len(last.Findings) > 0 {
		// FRR may leave OSPF's multicast group when an address is changed and changed back.
		for _, end := range last.Findings[0].Interfaces {
			node, port, _ := strings.Cut(end, ":")
			_ = l.send(node, []string{"interface " + port, "shutdown", "no shutdown"})
		}
		last, healthy = l.becomesHealthy(time.Minute)
	}
	if !healthy {
		l.t.Fatalf("after %v was undone:\n%s", faults, last)
	}
}
