package configtree

import (
	"testing"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

// FuzzPlan checks that a configuration needs no commands to become itself, and that keeping extra lines removes
// none that nothing contradicts.
func FuzzPlan(f *testing.F) {
	f.Add("interface e0\r\n shutdown\n!\nend\n", "banner motd ^C\n\n^C\nrouter bgp 1\n address-family ipv4\n  network 1\n exit-address-family\n")
	f.Add("access-list 1 deny any\nvlan 1-3\n", "ip access-list standard 1\n5 permit any\nint range g0/1 - 2\nsw tr al vl add 2\n")
	p, err := platform.Lookup("cisco_ios")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, running, wanted string) {
		if len(Parse(p, wanted).Plan(Parse(p, wanted)).Commands()) > 0 {
			t.Errorf("%q differs from itself", wanted)
		}
		have := Parse(p, running)
		part := have.Read(wanted, Whole)
		part.Scope = Part
		for _, c := range have.Plan(part).changes {
			if c.stage == last && len(have.Lacks(part)) == 0 {
				t.Errorf("%q is a removal", c.command)
			}
		}
		have.Resend(have.Read(wanted, Intent))
		_ = have.Plan(have.Read(wanted, Whole)).Cuts(Path{Protocol: "ssh"})
	})
}
