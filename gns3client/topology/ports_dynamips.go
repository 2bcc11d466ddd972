package topology

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gns3kit/gns3kit/gns3client"
)

// card is a module or WAN interface card of a Dynamips router.
type card struct {
	medium string
	ports  int
}

var cards = map[string]card{
	"C1700-MB-1FE": {"FastEthernet", 1}, "C1700-MB-WIC1": {},
	"C2600-MB-1E": {"Ethernet", 1}, "C2600-MB-2E": {"Ethernet", 2}, "C2600-MB-1FE": {"FastEthernet", 1}, "C2600-MB-2FE": {"FastEthernet", 2},
	"C7200-IO-FE": {"FastEthernet", 1}, "C7200-IO-2FE": {"FastEthernet", 2}, "C7200-IO-GE-E": {"GigabitEthernet", 1},
	"GT96100-FE": {"FastEthernet", 2}, "Leopard-2FE": {"FastEthernet", 2},
	"NM-1E": {"Ethernet", 1}, "NM-4E": {"Ethernet", 4}, "NM-1FE-TX": {"FastEthernet", 1}, "NM-16ESW": {"FastEthernet", 16}, "NM-4T": {"Serial", 4},
	"PA-4E": {"Ethernet", 4}, "PA-8E": {"Ethernet", 8}, "PA-FE-TX": {"FastEthernet", 1}, "PA-2FE-TX": {"FastEthernet", 2},
	"PA-GE": {"GigabitEthernet", 1}, "PA-4T+": {"Serial", 4}, "PA-8T": {"Serial", 8}, "PA-A1": {"ATM", 1}, "PA-POS-OC3": {"POS", 1},
	"WIC-1ENET": {"Ethernet", 1}, "WIC-1T": {"Serial", 1}, "WIC-2T": {"Serial", 2},
}

// builtInCards is slot 0 of a router that is given none, by its chassis, its engine or else its platform.
var builtInCards = map[string]string{
	"c1700": "C1700-MB-1FE", "c2600": "C2600-MB-1E", "c2691": "GT96100-FE", "c3725": "GT96100-FE", "c3745": "GT96100-FE", "c7200": "C7200-IO-FE",
	"2611": "C2600-MB-2E", "2620": "C2600-MB-1FE", "2621": "C2600-MB-2FE", "2610XM": "C2600-MB-1FE", "2611XM": "C2600-MB-2FE",
	"2620XM": "C2600-MB-1FE", "2621XM": "C2600-MB-2FE", "2650XM": "C2600-MB-1FE", "2651XM": "C2600-MB-2FE",
	"3660": "Leopard-2FE", "npe-g2": "C7200-IO-GE-E",
}

func builtInCard(node gns3client.Node) string {
	of := func(key string) string { return builtInCards[fmt.Sprint(node.Properties[key])] }
	return cmp.Or(of("chassis"), of("npe"), of("platform"))
}

func dynamipsPorts(node gns3client.Node) (ports []gns3client.Port) {
	const slots, wicSlots, portsPerWIC = 7, 3, 16
	text := func(key string) string { value, _ := node.Properties[key].(string); return value }
	if text("platform") == "" {
		return nil
	}
	for slot := range slots {
		name := text(fmt.Sprint("slot", slot))
		if slot == 0 {
			name = cmp.Or(name, builtInCard(node))
		}
		module, known := cards[name]
		if name != "" && !known {
			return nil
		}
		for i := range module.ports {
			ports = append(ports, module.port(slot, i, i))
		}
	}
	shown := 0 // the ports of all WICs are numbered in one row
	for slot := range wicSlots {
		wic := cards[text(fmt.Sprint("wic", slot))]
		for i := range wic.ports {
			ports = append(ports, wic.port(0, shown, (slot+1)*portsPerWIC+i))
			shown++
		}
	}
	return ports
}

func (c card) port(slot, shown, number int) gns3client.Port {
	numbers := fmt.Sprintf("%d/%d", slot, shown)
	port := ethernet(c.medium+numbers, strings.ToLower(c.medium[:1])+numbers, slot, number)
	if !strings.HasSuffix(c.medium, "Ethernet") {
		port.LinkType = "serial"
	}
	return port
}
