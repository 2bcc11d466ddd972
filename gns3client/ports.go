package gns3client

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// Slot is the numeric address of a port on its node.
type Slot struct {
	AdapterNumber int `json:"adapter_number"`
	PortNumber    int `json:"port_number"`
}

// String gives adapter and port, such as "0/1".
func (s Slot) String() string { return fmt.Sprintf("%d/%d", s.AdapterNumber, s.PortNumber) }

// Port is a place on a node where a link can be attached.
type Port struct {
	Name      string `json:"name"`
	ShortName string `json:"short_name"`
	Slot
	LinkType      string            `json:"link_type"` // "ethernet" or "serial"
	AdapterType   string            `json:"adapter_type,omitempty"`
	MACAddress    string            `json:"mac_address,omitempty"`
	DataLinkTypes map[string]string `json:"data_link_types,omitempty"`
}

// Port finds a port, in any letter case, by its name, its short name, an abbreviation ("gi0/1",
// "eth0") or its slot ("0/1").
func (n Node) Port(name string) (Port, error) {
	wanted := foldPortName(name)
	for _, matches := range []func(Port) bool{
		func(p Port) bool { return foldPortName(p.Name) == wanted },
		func(p Port) bool { return foldPortName(p.ShortName) == wanted },
		func(p Port) bool { return abbreviates(wanted, foldPortName(p.Name)) },
		func(p Port) bool { return p.String() == wanted },
	} {
		var found []Port
		for _, port := range n.Ports {
			if matches(port) {
				found = append(found, port)
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 && found[0].Name == found[1].Name {
			return Port{}, fmt.Errorf("node %q has several ports named %q; give the adapter and port, such as %s or %s", n.Name, name, found[0].String(), found[1].String())
		}
		if len(found) > 1 {
			return Port{}, fmt.Errorf("port %q of node %q could be %q or %q; write it out", name, n.Name, found[0].Name, found[1].Name)
		}
	}
	return Port{}, n.noSuchPort(name)
}

// PortAt finds a port by its numbers.
func (n Node) PortAt(slot Slot) (Port, error) {
	for _, port := range n.Ports {
		if port.Slot == slot {
			return port, nil
		}
	}
	return Port{}, n.noSuchPort(slot.String())
}

func (n Node) noSuchPort(name string) error {
	if err := n.checkOpen(); err != nil && len(n.Ports) == 0 {
		return err
	}
	if len(n.Ports) == 0 {
		return failf(ErrNotFound, "node %q has no ports", n.Name)
	}
	if only := n.Ports[0]; len(n.Ports) == 1 {
		return failf(ErrNotFound, "node %q has no port %q, only %s (%s)", n.Name, shorten(name), only.ShortName, only.String())
	}
	names := make([]string, len(n.Ports))
	for i, port := range n.Ports {
		names[i] = port.ShortName
	}
	first, last := n.Ports[0], n.Ports[len(n.Ports)-1]
	return failf(ErrNotFound, "node %q has no port %q, only %s (%s) to %s (%s)%s",
		n.Name, shorten(name), first.ShortName, first.String(), last.ShortName, last.String(), nearest.Hint(name, names))
}

func foldPortName(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "")) }

// abbreviates reports whether two port names have the same numbers, and one's letters begin the other's.
func abbreviates(a, b string) bool {
	numbersA, numbersB := strings.TrimLeftFunc(a, unicode.IsLetter), strings.TrimLeftFunc(b, unicode.IsLetter)
	lettersA, lettersB := strings.TrimSuffix(a, numbersA), strings.TrimSuffix(b, numbersB)
	return numbersA == numbersB && numbersA != "" && lettersA != "" && lettersB != "" &&
		(strings.HasPrefix(lettersA, lettersB) || strings.HasPrefix(lettersB, lettersA))
}

// Endpoint says where to attach one end of a link.
type Endpoint struct {
	Node  string // id or name
	Port  string // as Node.Port takes it; with no Port and no Slot, the first free one is used
	Slot  *Slot
	Label *Label
}

// ParseEndpoint reads "r1:e0", or "r1" for the first free port.
func ParseEndpoint(text string) Endpoint {
	node, port, _ := strings.Cut(text, ":")
	return Endpoint{Node: strings.TrimSpace(node), Port: strings.TrimSpace(port)}
}
