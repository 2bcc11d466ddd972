package platform

import (
	"regexp"
	"strconv"
	"strings"
)

// IntentTemplate is the file, in a platform's folder, that turns a lab's node into configuration.
const IntentTemplate = "intent.j2"

// Intent describes how a lab's addresses and protocols are written as configuration.
type Intent struct {
	// Role is router or host. A platform without one has nothing generated for it.
	Role string `yaml:"role"`
	// Supports lists what the template can write besides IPv4 addresses and a gateway:
	// ipv6, dhcp, loopback, routes, mtu, subinterfaces, ospf, isis, bgp, and isis_default (a default route into IS-IS).
	Supports []string `yaml:"supports"`
	// Limits say, for what is not supported, why or what to do instead.
	Limits []Limit `yaml:"limits"`
	// Loopback names the loopback interface.
	Loopback string `yaml:"loopback"`
	// Interfaces turn GNS3's name for a port into the device's. The first that matches holds.
	Interfaces []InterfaceRule `yaml:"interfaces"`
	// Management matches the interfaces that a link gets only by naming them.
	Management Patterns `yaml:"management"`
	// Ports are the ports to assume with no server to ask. The first that matches holds.
	Ports []PortNaming `yaml:"ports"`
	// NeedsAdvertisements is set for a host that finds its IPv6 gateway only by router advertisements.
	NeedsAdvertisements bool `yaml:"needs_advertisements"`
}

// Limit explains a setting that a platform cannot express.
type Limit struct {
	Setting string `yaml:"setting"`
	Advice  string `yaml:"advice"`
}

// InterfaceRule names the ports that it matches, or all. Write may hold $1, {adapter} and {adapter-1}.
type InterfaceRule struct {
	Match *regexp.Regexp `yaml:"match"`
	Write string         `yaml:"write"`
}

// PortNaming is how the GNS3 templates whose name or type matches, or all, call their ports.
type PortNaming struct {
	Template    *regexp.Regexp `yaml:"template"`
	First       string         `yaml:"first_port_name"`
	Format      string         `yaml:"port_name_format"`
	SegmentSize int            `yaml:"port_segment_size"`
}

// InterfaceName returns what the device calls the GNS3 port with that name and adapter number, or "" if no rule says.
func (i Intent) InterfaceName(port string, adapter int) string {
	for _, rule := range i.Interfaces {
		name := rule.Write
		if rule.Match != nil {
			found := rule.Match.FindStringSubmatchIndex(port)
			if found == nil {
				continue
			}
			name = string(rule.Match.ExpandString(nil, name, port, found))
		}
		name = strings.ReplaceAll(name, "{adapter}", strconv.Itoa(adapter))
		return strings.ReplaceAll(name, "{adapter-1}", strconv.Itoa(adapter-1))
	}
	return ""
}
