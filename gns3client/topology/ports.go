package topology

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/jsonvalue"
)

// maxAdapters is above what any emulator takes; it only keeps a typing mistake from filling memory.
const maxAdapters = 1000

// predictPorts returns the ports that GNS3 will give a node, so that a file's links can be checked before
// the node exists. It returns nil where only the server knows, as for a cloud that is given no ports.
func predictPorts(node gns3client.Node) []gns3client.Port {
	switch node.Type {
	case "vpcs":
		return []gns3client.Port{ethernet("Ethernet0", "e0", 0, 0)}
	case "nat":
		return []gns3client.Port{ethernet("nat0", "nat0", 0, 0)}
	case "ethernet_switch", "ethernet_hub":
		return switchPorts(node)
	case "cloud":
		return cloudPorts(node)
	case "iou":
		return iouPorts(count(node, "ethernet_adapters", 2), count(node, "serial_adapters", 2))
	case "dynamips":
		return dynamipsPorts(node)
	case "docker":
		return dockerPorts(node)
	case "qemu", "virtualbox", "vmware":
		return adapterPorts(node)
	}
	return nil
}

func ethernet(name, short string, adapter, port int) gns3client.Port {
	return gns3client.Port{Name: name, ShortName: short, Slot: gns3client.Slot{AdapterNumber: adapter, PortNumber: port}, LinkType: "ethernet"}
}

func switchPorts(node gns3client.Node) []gns3client.Port {
	var mapping []struct{ Name string }
	if jsonvalue.Recast(node.Properties["ports_mapping"], &mapping) != nil {
		return nil
	}
	var ports []gns3client.Port
	for i := 0; mapping == nil && i < gns3client.DefaultSwitchPorts; i++ {
		ports = append(ports, ethernet("Ethernet"+strconv.Itoa(i), "e"+strconv.Itoa(i), 0, i))
	}
	for i, port := range mapping {
		ports = append(ports, ethernet(port.Name, "e"+strconv.Itoa(i), 0, i))
	}
	return ports
}

func cloudPorts(node gns3client.Node) (ports []gns3client.Port) {
	var mapping []struct{ Name string }
	if jsonvalue.Recast(node.Properties["ports_mapping"], &mapping) != nil {
		return nil
	}
	for i, port := range mapping {
		ports = append(ports, ethernet(port.Name, port.Name, 0, i))
	}
	return ports
}

// count reads a number of adapters, which a node without a template may leave to GNS3.
func count(node gns3client.Node, key string, otherwise int) int {
	if node.Properties[key] == nil {
		return otherwise
	}
	return min(jsonvalue.Number(node.Properties[key]), maxAdapters)
}

// isIOL reports whether a container runs Cisco's IOL, for which GNS3 3.1 has ports like IOU's.
func isIOL(node gns3client.Node) bool {
	environment, _ := node.Properties["environment"].(string)
	return strings.Contains(environment, "GNS3_IOL_RUNNER=")
}

func dockerPorts(node gns3client.Node) []gns3client.Port {
	if isIOL(node) {
		return iouPorts(count(node, "adapters", 1), 0)
	}
	node.PortNameFormat, node.FirstPortName, node.PortSegmentSize = "eth{0}", "", 0
	ports := adapterPorts(node)
	for i := range ports {
		ports[i].ShortName = ports[i].Name
	}
	return ports
}

func iouPorts(ethernets, serials int) []gns3client.Port {
	const portsPerAdapter = 4
	var ports []gns3client.Port
	for adapter := range ethernets + serials {
		for i := range portsPerAdapter {
			numbers := fmt.Sprintf("%d/%d", adapter, i)
			port := ethernet("Ethernet"+numbers, "e"+numbers, adapter, i)
			if adapter >= ethernets {
				port.Name, port.ShortName, port.LinkType = "Serial"+numbers, "s"+numbers, "serial"
			}
			ports = append(ports, port)
		}
	}
	return ports
}

func adapterPorts(node gns3client.Node) []gns3client.Port {
	custom := map[int]string{}
	for _, adapter := range node.CustomAdapters {
		custom[jsonvalue.Number(adapter["adapter_number"])], _ = adapter["port_name"].(string)
	}
	var ports []gns3client.Port
	inSegment, segment := 0, 0
	for adapter := range count(node, "adapters", 1) {
		if adapter == 0 && node.FirstPortName != "" {
			name := cmp.Or(custom[0], node.FirstPortName)
			ports = append(ports, ethernet(name, name, 0, 0))
			continue
		}
		name := cmp.Or(custom[adapter], formatPort(cmp.Or(node.PortNameFormat, "Ethernet{0}"), adapter, inSegment, segment))
		if strings.Contains(name, "{") {
			return nil // Python's format language in full
		}
		short := name
		if strings.Contains(name, "/") {
			short = strings.ReplaceAll(name, "Ethernet", "e")
		} else if strings.HasPrefix(name, "Ethernet"+strconv.Itoa(segment)) {
			short = "e" + strconv.Itoa(segment)
		}
		ports = append(ports, ethernet(name, short, adapter, 0))
		if inSegment++; node.PortSegmentSize == 0 {
			segment++
		} else if inSegment == node.PortSegmentSize {
			inSegment, segment = 0, segment+1
		}
	}
	return ports
}

func formatPort(format string, adapter, port, segment int) string {
	if before, after, simple := strings.Cut(format, "{0}"); simple && !strings.Contains(before+after, "{") {
		return before + strconv.Itoa(port) + after
	}
	pairs := []string{"{0}", strconv.Itoa(port), "{1}", strconv.Itoa(segment), "{adapter}", strconv.Itoa(adapter)}
	for i := range 9 {
		pairs = append(pairs, fmt.Sprintf("{port%d}", i), strconv.Itoa(port+i), fmt.Sprintf("{segment%d}", i), strconv.Itoa(segment+i))
	}
	return strings.NewReplacer(pairs...).Replace(format)
}
