package lab

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// AddressRow is one interface of an AddressPlan.
type AddressRow struct {
	Node      string         `json:"node"`
	Interface string         `json:"interface"`
	Addresses []netip.Prefix `json:"addresses,omitempty"`
	// VLAN is the interface's own, or that of the switch port that it is plugged into.
	VLAN int `json:"vlan,omitempty"`
	// Peer is the other end of its cable, as NODE:INTERFACE.
	Peer string `json:"peer,omitempty"`
}

// AddressPlan lists the interfaces that have an address, node by node.
type AddressPlan []AddressRow

// Addresses returns the lab's address plan.
func (r *Resolved) Addresses() AddressPlan {
	peers, vlans := map[network.Endpoint]network.Endpoint{}, map[network.Endpoint]int{}
	for i, link := range r.Network.Links {
		for side, end := range link.Ends {
			peers[end], vlans[end] = link.Ends[1-side], r.File.Links[i].VLAN
		}
	}
	plan := AddressPlan{}
	for _, node := range r.Network.Nodes {
		for _, i := range node.Interfaces {
			if len(i.Addresses) == 0 {
				continue
			}
			port := network.Endpoint{Node: node.Name, Interface: cmp.Or(i.Parent, i.Name)}
			row := AddressRow{Node: node.Name, Interface: i.Name, Addresses: i.Addresses, VLAN: cmp.Or(i.VLAN, vlans[port])}
			if peer, linked := peers[port]; linked {
				row.Peer = strings.TrimSuffix(peer.String(), ":")
			}
			plan = append(plan, row)
		}
	}
	return plan
}

// String is a table, or empty if there are no addresses.
func (p AddressPlan) String() string {
	if len(p) == 0 {
		return ""
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NODE\tINTERFACE\tADDRESSES\tVLAN\tPEER")
	for _, row := range p {
		vlan := "-"
		if row.VLAN != 0 {
			vlan = strconv.Itoa(row.VLAN)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", row.Node, row.Interface, strings.Trim(fmt.Sprint(row.Addresses), "[]"), vlan, cmp.Or(row.Peer, "-"))
	}
	table.Flush()
	return text.String()
}

// Rendering is what a lab file gives the nodes of a new project.
type Rendering struct {
	Lab       string       `json:"lab"`
	Addresses AddressPlan  `json:"addresses"`
	Configs   []NodeConfig `json:"configs"`
}

// NodeConfig is the whole configuration of a node.
type NodeConfig struct {
	Node     string `json:"node"`
	Platform string `json:"platform,omitempty"`
	Config   string `json:"config"`
}

// Render returns a file's address plan and configurations. It needs no server.
func Render(ctx context.Context, file *labfile.File) (Rendering, error) {
	resolved, err := Resolve(ctx, file)
	if err != nil {
		return Rendering{}, err
	}
	rendering := Rendering{Lab: file.Name, Addresses: resolved.Addresses(), Configs: []NodeConfig{}}
	for i, node := range resolved.Network.Nodes {
		if config := resolved.Configs[i]; config != "" {
			rendering.Configs = append(rendering.Configs, NodeConfig{node.Name, node.Platform, strings.TrimRight(config, "\n") + "\n"})
		}
	}
	return rendering, nil
}

// String is the address plan, followed by each configuration under its node's name.
func (r Rendering) String() string {
	var text strings.Builder
	text.WriteString(r.Addresses.String())
	for _, node := range r.Configs {
		fmt.Fprintf(&text, "\n== %s ==\n%s", node.Node, node.Config)
	}
	return cmp.Or(strings.Trim(text.String(), "\n"), r.Lab+" gives no node an address or a configuration")
}

// Write puts each configuration into NODE.cfg in a folder, which it makes if need be.
func (r Rendering) Write(folder string) error {
	seen := map[string]string{}
	for _, node := range r.Configs {
		if other, clashes := seen[strings.ToLower(node.Node)]; clashes {
			return fmt.Errorf("the nodes %s and %s would share a file where letter case does not count; rename one", other, node.Node)
		}
		seen[strings.ToLower(node.Node)] = node.Node
	}
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, node := range r.Configs {
		if err := root.WriteFile(node.Node+".cfg", []byte(node.Config), 0o600); err != nil {
			return err
		}
	}
	return nil
}
