package gns3node

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client"
)

// Builtin returns the state of one of GNS3's own nodes, which the server knows without a console, or nil for any other.
func Builtin(node gns3client.Node) *network.Node {
	if !node.AlwaysOn() {
		return nil
	}
	state := &network.Node{
		Name: node.Name, Platform: node.Type, Role: network.Outside,
		Facts: network.Facts{Hostname: node.Name, OS: "GNS3", Model: node.Type}, Interfaces: []network.Interface{},
	}
	for _, port := range node.Ports {
		state.Interfaces = append(state.Interfaces, network.Interface{Name: port.Name, Port: port.Name})
	}
	switch node.Type {
	case "ethernet_hub":
		state.Role = network.Hub
	case "ethernet_switch":
		state.Role = network.Switch
		addVLANs(state, node)
	}
	return state
}

func addVLANs(state *network.Node, node gns3client.Node) {
	var mapping []struct {
		Number int    `json:"port_number"`
		Type   string `json:"type"`
		VLAN   int    `json:"vlan"`
	}
	text, err := json.Marshal(node.Properties["ports_mapping"])
	if err != nil || json.Unmarshal(text, &mapping) != nil || len(mapping) == 0 {
		state.Role = network.Outside
		return
	}
	members := map[int][]string{}
	for _, setting := range mapping {
		at := slices.IndexFunc(node.Ports, func(port gns3client.Port) bool { return port.PortNumber == setting.Number })
		if at < 0 {
			continue
		}
		// A QinQ port puts all that it takes into one VLAN, as an access port does.
		port := &state.Interfaces[at]
		if port.Mode, port.VLAN = network.Access, setting.VLAN; setting.Type == "dot1q" {
			port.Mode = network.Trunk
		}
		members[port.VLAN] = nil
	}
	for _, id := range slices.Sorted(maps.Keys(members)) {
		vlan := network.VLAN{ID: id}
		for _, port := range state.Interfaces {
			if port.VLAN == id || port.Mode == network.Trunk {
				vlan.Ports = append(vlan.Ports, port.Name)
			}
		}
		state.VLANs = append(state.VLANs, vlan)
	}
}
