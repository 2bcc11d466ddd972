package templating

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg"
)

var captures = flag.Int("captures", 8, "number of fakenos's captures to read on each platform; it is slow")

type simulated struct {
	Port    int
	Answers map[string]string
}

func startSimulator(t *testing.T) (devices map[string]simulated) {
	harness.Need(t)
	simulator := exec.Command(must(sandbox.Python(t.Context(), "fakenos", "fakenos==1.2.1"))(t), "testdata/simulator.py")
	input, output := must(simulator.StdinPipe())(t), must(simulator.StdoutPipe())(t)
	simulator.Stderr = os.Stderr
	if err := simulator.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = input.Close()
		_ = simulator.Wait()
	})
	if err := json.NewDecoder(output).Decode(&devices); err != nil {
		t.Fatal(err)
	}
	return devices
}

// TestPlatformsOnFakenos checks the platform definitions against a simulator that we did not write. Its answers are
// captures from real devices, so this shows that none is cut short or taken for an error. It has few modes and no commits.
func TestPlatformsOnFakenos(t *testing.T) {
	t.Parallel()
	reads := regexp.MustCompile(`^(show|display|get) | print`)
	for platform, device := range startSimulator(t) {
		t.Run(platform, func(t *testing.T) {
			t.Parallel()
			pool := devicecfg.NewPool()
			pool.Audit = nil
			defer pool.Close()
			const options = "-o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o PubkeyAuthentication=no -F /dev/null"
			entry := devicecfg.Entry{Target: devicecfg.ConnectTarget(platform, fmt.Sprintf("ssh %s -p %d admin@127.0.0.1", options, device.Port), platform, true)}
			entry.Target.Login.Password = "simulated"
			for _, command := range slices.Sorted(maps.Keys(device.Answers)) {
				if reads.MatchString(command) && len(entry.Commands) < *captures {
					entry.Commands = append(entry.Commands, command)
				}
			}
			result := must(pool.Show(t.Context(), []devicecfg.Entry{entry}, devicecfg.ShowOptions{}))(t)[0]
			if len(result.Commands) != len(entry.Commands) || len(entry.Commands) == 0 {
				t.Fatalf("%d of %d commands ran: %s", len(result.Commands), len(entry.Commands), result.Error)
			}
			compareAnswers(t, platform, device, result)
			if platform == "arista_eos" { // the only one with a configuration mode
				entry.Commands = []string{"no logging console", "no such line"}
				if pushed := must(pool.Push(t.Context(), []devicecfg.Entry{entry}, devicecfg.PushOptions{}))(t)[0]; pushed.FailedLine != 2 {
					t.Errorf("got %+v, want a failure at line 2", pushed)
				}
			}
		})
	}
}

func compareAnswers(t *testing.T, platform string, device simulated, result devicecfg.Result) {
	// These captures are of a device rejecting the command, or having nothing to ask.
	rejected := map[string]string{"cisco_ios": "show archive", "cisco_nxos": "show ip pim neighbor vrf all", "mikrotik_routeros": "interface ethernet poe print without-paging"}
	for _, answer := range result.Commands {
		if (answer.Error != "") != (rejected[platform] == answer.Command) {
			t.Errorf("%s: error %q", answer.Command, answer.Error)
		}
		want := strings.ReplaceAll(device.Answers[answer.Command], "{base_prompt}", platform)
		for _, message := range result.Logs {
			want = strings.Replace(want, message, "", 1) // One capture has log messages in it, which are set apart.
		}
		if diff := cmp.Diff(strings.Fields(want), strings.Fields(answer.Output)); diff != "" && answer.Error == "" {
			t.Errorf("%s (-sent +read):\n%s", answer.Command, diff)
		}
	}
}
