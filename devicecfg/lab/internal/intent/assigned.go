package intent

import (
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Projects store Design.Assigned, so its form must last. The keys are "NODE loopback", "NODE asn", "NODE:PORT" with
// GNS3's name for the port, and "NODE:PORT vlan N". A value is a number, or addresses with spaces between them.
const (
	loopbackKey = " loopback"
	asnKey      = " asn"
	vlanKey     = " vlan "
)

func (i *iface) recordKey() string {
	switch {
	case i.Loopback:
		return i.node.Name + loopbackKey
	case i.Parent != "":
		return i.far.far.recordKey() + vlanKey + strconv.Itoa(i.VLAN)
	}
	return i.node.Name + ":" + i.Port
}

func addressesIn(value string) (addresses []netip.Prefix) {
	for text := range strings.FieldsSeq(value) {
		if address, err := netip.ParsePrefix(text); err == nil {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// Held is the addresses in a Design.Assigned.
type Held struct {
	Loopbacks map[string][]netip.Prefix
	// Ports has, by node and GNS3's name for the port, the addresses of the port and of its subinterfaces.
	Ports map[[2]string][]netip.Prefix
}

// ReadAssigned sorts the addresses in a Design.Assigned by their place.
func ReadAssigned(assigned map[string]string) Held {
	held := Held{map[string][]netip.Prefix{}, map[[2]string][]netip.Prefix{}}
	for _, key := range slices.Sorted(maps.Keys(assigned)) {
		node, port, isPort := strings.Cut(key, ":")
		if port, _, _ = strings.Cut(port, vlanKey); isPort {
			held.Ports[[2]string{node, port}] = append(held.Ports[[2]string{node, port}], addressesIn(assigned[key])...)
		} else if node, isLoopback := strings.CutSuffix(key, loopbackKey); isLoopback {
			held.Loopbacks[node] = addressesIn(assigned[key])
		}
	}
	return held
}
