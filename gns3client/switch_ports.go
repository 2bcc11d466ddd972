package gns3client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// DefaultSwitchPorts is the size of a built-in switch or hub that is given no ports_mapping.
	DefaultSwitchPorts = 8
	maxSwitchPorts     = 1000
	maxVLAN            = 4094
	dot1qEtherType     = "0x8100"
)

// switchPort is an entry of a built-in switch's ports_mapping.
type switchPort struct {
	Name      string `json:"name"`
	Number    *int   `json:"port_number"`
	Type      string `json:"type"`
	VLAN      *int   `json:"vlan"`
	EtherType string `json:"ethertype,omitempty"`
}

func accessPort(number int) switchPort {
	return switchPort{Name: "Ethernet" + strconv.Itoa(number), Number: &number, Type: "access", VLAN: new(1)}
}

// mergeSwitchPorts returns the whole ports_mapping that GNS3 needs. A list that spells out every port from 0 on
// replaces the current one. Any other changes only the ports that it names: GNS3 itself would renumber them from 0.
func mergeSwitchPorts(current, given any) (mapping []any, err error) {
	var ports, changes []switchPort
	encoded, _ := json.Marshal(given) // it came from JSON or YAML
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	if err := cmp.Or(decoder.Decode(&changes), recast(current, &ports)); err != nil {
		return nil, fmt.Errorf(`ports_mapping is a list such as [{"port_number": 3, "type": "access", "vlan": 10}]: %w`, err)
	}
	if isWholeMapping(changes) {
		ports = nil
	} else if ports == nil {
		ports = extendPorts(nil, DefaultSwitchPorts)
	}
	for _, change := range changes {
		number, err := change.number()
		if err != nil {
			return nil, err
		}
		ports = extendPorts(ports, number+1)
		if err := ports[number].apply(change); err != nil {
			return nil, fmt.Errorf("ports_mapping, port %d: %w", number, err)
		}
	}
	return mapping, recast(ports, &mapping)
}

func isWholeMapping(ports []switchPort) bool {
	for i, port := range ports {
		if port.Name == "" || port.Type == "" || port.VLAN == nil || port.Number == nil || *port.Number != i {
			return false
		}
	}
	return len(ports) > 0
}

func extendPorts(ports []switchPort, count int) []switchPort {
	for len(ports) < count {
		ports = append(ports, accessPort(len(ports)))
	}
	return ports
}

func (p switchPort) number() (int, error) {
	number, err := strconv.Atoi(strings.TrimLeft(strings.ToLower(p.Name), "ethrn"))
	if p.Number != nil {
		number, err = *p.Number, nil
	}
	if err != nil || number < 0 || number >= maxSwitchPorts {
		return 0, fmt.Errorf("each entry of ports_mapping needs a port_number from 0 to %d, or a name such as e3", maxSwitchPorts-1)
	}
	return number, nil
}

func (p *switchPort) apply(change switchPort) error {
	p.Type, p.VLAN = cmp.Or(change.Type, p.Type), cmp.Or(change.VLAN, p.VLAN)
	if p.Type != "qinq" {
		p.EtherType = ""
	}
	p.EtherType = cmp.Or(change.EtherType, p.EtherType)
	switch {
	case !slices.Contains([]string{"access", "dot1q", "qinq"}, p.Type):
		return fmt.Errorf("type is access, dot1q (a trunk, whose vlan is the native one) or qinq; not %q", shorten(p.Type))
	case p.VLAN == nil || *p.VLAN < 1 || *p.VLAN > maxVLAN:
		return fmt.Errorf("vlan is from 1 to %d", maxVLAN)
	case p.EtherType != "" && p.EtherType != dot1qEtherType && (p.Type != "qinq" || !slices.Contains([]string{"0x88A8", "0x9100", "0x9200"}, p.EtherType)):
		return fmt.Errorf("ethertype is %s, or on a qinq port 0x88A8, 0x9100 or 0x9200; not %q", dot1qEtherType, shorten(p.EtherType))
	}
	return nil
}
