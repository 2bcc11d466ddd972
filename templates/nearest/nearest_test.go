package nearest_test

import (
	"fmt"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

func ExampleHint() {
	fmt.Println("no r9" + nearest.Hint("r9", []string{"switch", "r2", "r1"}))
	fmt.Println("no frr" + nearest.Hint("frr", []string{"NAT", "FRR"}))
	fmt.Println("no switch" + nearest.Hint("switch", []string{"VPCS", "Ethernet switch"}))
	fmt.Println("no r9" + nearest.Hint("r9", nil))
	fmt.Println("no rma" + nearest.Hint("rma", []string{"ram", "cpus"}))
	fmt.Println("no firewall" + nearest.Hint("firewall", []string{"r1", "pc1"}))
	fmt.Println("no x" + nearest.HintOrList("x", []string{"y", "pc1"}))
	// Output:
	// no r9; did you mean "r1" or "r2"?
	// no frr; did you mean "FRR"?
	// no switch; did you mean "Ethernet switch"?
	// no r9
	// no rma; did you mean "ram"?
	// no firewall
	// no x; the choices are pc1, y
}
