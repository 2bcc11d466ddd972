package topology

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/gns3client"
)

func wired(t *testing.T, p *Plan, reserved ...string) string {
	t.Helper()
	wiring, problems := p.Wire(func(node string, port gns3client.Port) bool {
		return strings.Contains(strings.Join(reserved, " "), node+":"+port.ShortName)
	})
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	return strings.Join(each(wiring, func(ports [2]gns3client.Port) string { return ports[0].ShortName + "-" + ports[1].ShortName }), " ")
}

func TestWiringIsWhatApplyWillDo(t *testing.T) {
	const auto = "addressing: auto\n"
	live := built(t, nodes+"  links: [[r1, r2], [pc, r2]]\n")
	for name, test := range map[string]struct {
		links, reserved, want, creates string
		prune                          bool
	}{
		"links that exist stay":          {links: "[pc, r2], [r2, r1], [r2, r1]", want: "e0-e1 e0-e0 e2-e1", creates: "r2:e2 - r1:e1"},
		"an unpruned link keeps a port":  {links: "[r1, r2], [r1, r2]", want: "e0-e0 e1-e2", creates: "r1:e1 - r2:e2"},
		"a pruned link frees its port":   {links: "[r1, r2], [r1, r2]", prune: true, want: "e0-e0 e1-e1", creates: "r1:e1 - r2:e1"},
		"a management port is passed by": {links: "[r1, r2], [r1, r2]", reserved: "r1:e1", want: "e0-e0 e2-e2", creates: "r1:e2 - r2:e2"},
		"unless a link names it":         {links: "[r1, r2], [r1:e1, r2]", reserved: "r1:e1", want: "e0-e0 e1-e2", creates: "r1:e1 - r2:e2"},
	} {
		p := planOffline(t, nodes+"  links: ["+test.links+"]\n"+auto, live, test.prune)
		if got := wired(t, p, test.reserved); got != test.want || len(p.links.creates) != 1 || p.links.creates[0].change.Name != test.creates {
			t.Errorf("%s: got %s and %v", name, got, p.Changes())
		}
	}
}

func TestSwitchesAndContainersGetWhatTheirLinksNeed(t *testing.T) {
	p := planOffline(t, `  nodes: {sw: {type: ethernet_switch}, box: {type: docker, properties: {image: x}}, "r[1-9]": }
  links: [{endpoints: [sw, box], trunk: [5]}, {endpoints: [sw, "r*"], vlan: 5}, [box, "r*"]]
addressing: auto`, Live{}, false)
	wired(t, p)
	mapping := portsMapping(p.nodes[0].node, 0)
	got := fmt.Sprint(len(mapping), " ", mapping[0]["type"], mapping[0]["vlan"], " ", mapping[9]["type"], mapping[9]["vlan"], mapping[10]["vlan"], len(p.nodes[1].node.Ports))
	if want := "16 dot1q1 access5 1 16"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
