package verify

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// readInterfaces brings r.found up to date for some nodes. One that cannot be read is nil there.
func (r *runner) readInterfaces(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool {
		_, isRead := r.found[name]
		return isRead || name == ""
	})
	if len(names) == 0 {
		return nil
	}
	state, err := r.Read(ctx, []network.Kind{network.KindInterfaces}, names...)
	if err != nil {
		return err
	}
	for _, name := range names {
		r.noteInterfaces(name, state.Node(name))
	}
	return nil
}

func (r *runner) noteInterfaces(name string, node *network.Node) {
	if r.unread[name] = "it is not running"; node != nil && !node.Stopped {
		r.unread[name] = node.Unread[network.KindInterfaces]
	}
	if r.unread[name] != "" {
		node = nil
	}
	if r.found[name] = node; len(addressesOf(node, nil)) > 0 {
		r.lastAddressed[name] = node
	}
}

func (r *runner) wantedNode(name string) *network.Node {
	if node := r.wanted[name]; len(addressesOf(node, nil)) > 0 {
		return node
	}
	return nil
}

// prepareDestinations notes the addresses that only the nodes themselves know, before a step stops or changes them.
func (r *runner) prepareDestinations(ctx context.Context, destinations ...labfile.Destination) error {
	var unknown []string
	for _, to := range destinations {
		if to.Node == "" {
			continue
		}
		if err := r.findNodes(to.Node); err != nil {
			return err
		}
		if !r.fileAddresses(to.Endpoint) {
			unknown = append(unknown, to.Node)
		}
	}
	return r.readInterfaces(ctx, unknown)
}

func (r *runner) fileAddresses(end labfile.Endpoint) bool {
	return len(addressesOf(r.wanted[end.Node], r.isPort(end))) > 0
}

// addressesAt returns an address of each family: the file's or else the node's own, and a loopback's if no port is named.
func (r *runner) addressesAt(end labfile.Endpoint) ([]netip.Addr, error) {
	node := r.lastAddressed[end.Node]
	if r.fileAddresses(end) {
		node = r.wanted[end.Node]
	}
	addresses := addressesOf(node, r.isPort(end))
	if len(addresses) == 0 {
		return nil, fmt.Errorf("%s has no address, or it cannot be read", end)
	}
	return addresses, nil
}

func (r *runner) addressesOfDestination(to labfile.Destination) ([]netip.Addr, error) {
	if to.Address.IsValid() {
		return []netip.Addr{to.Address}, nil
	}
	return r.addressesAt(to.Endpoint)
}

// isPort returns a test for the interface that an end names, in the device's words or in GNS3's; nil if it names none.
func (r *runner) isPort(end labfile.Endpoint) func(network.Interface) bool {
	if end.Port == "" {
		return nil
	}
	node := r.nodes[end.Node]
	named, unknown := node.Port(end.Port)
	return func(candidate network.Interface) bool {
		port, err := node.Port(candidate.Port)
		return strings.EqualFold(candidate.Name, end.Port) || unknown == nil && err == nil && candidate.Parent == "" && port.Slot == named.Slot
	}
}

// addressesOf returns the first address of each family on the interfaces that pass the test, a loopback's before others.
func addressesOf(node *network.Node, test func(network.Interface) bool) (addresses []netip.Addr) {
	if node == nil {
		return nil
	}
	for _, loopbacks := range []bool{true, false} {
		for _, candidate := range node.Interfaces {
			if candidate.Loopback != loopbacks || test != nil && !test(candidate) {
				continue
			}
			for _, prefix := range candidate.Addresses {
				if address := prefix.Addr(); !address.IsLoopback() && !inFamily(addresses, address).IsValid() {
					addresses = append(addresses, address)
				}
			}
		}
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	return addresses
}

// inFamily returns the one of addresses that is of the same family as like, if any.
func inFamily(addresses []netip.Addr, like netip.Addr) netip.Addr {
	for _, address := range addresses {
		if address.Is4() == like.Is4() {
			return address
		}
	}
	return netip.Addr{}
}
