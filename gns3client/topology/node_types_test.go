package topology

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology/internal/jsonvalue"
)

func TestPortsAreKnownBeforeTheNodeExists(t *testing.T) {
	for node, port := range map[string]string{
		`{type: docker, properties: {image: iol, adapters: 2, environment: GNS3_IOL_RUNNER=1}}`:                       "e1/3",
		`{type: qemu, properties: {adapters: 3, first_port_name: Management0/0, port_name_format: "Gi0/{0}"}}`:        "Gi0/1",
		`{type: docker, properties: {image: srl, adapters: 2, custom_adapters: [{adapter_number: 1, port_name: x}]}}`: "x",
		`{type: dynamips, properties: {platform: c3725, wic0: WIC-1T, slot2: NM-4E}}`:                                 "e2/3",
	} {
		p := planOffline(t, "  nodes: {a: "+node+", r: }\n  links: [['a:"+port+"', r]]", Live{}, false)
		if err := p.problems.Err(); err != nil || p.links.creates[0].slots[0] == nil {
			t.Errorf("%s has no port %s: %v", node, port, err)
		}
	}
}

func TestACardAndALinkToItAreOneEdit(t *testing.T) {
	const lab = "  nodes: {a: {type: dynamips, properties: {platform: c7200%s}}, r: }\n%s"
	p := planOffline(t, fmt.Sprintf(lab, ", slot2: PA-GE", "  links: [[a:g2/0, r]]"), built(t, fmt.Sprintf(lab, "", "")), false)
	checkChanges(t, p, "update node a (slot2, restarts it)", "create link a:g2/0 - r:e0", "start node a")
}

func TestASwitchPortOfAnUnknownTypeFailsThePlan(t *testing.T) {
	p := planOffline(t, "  nodes: {s: {type: ethernet_switch, properties: {ports_mapping: [{port_number: 1, type: trunk}]}}}", Live{}, false)
	if err := p.problems.Err(); !strings.Contains(fmt.Sprint(err), "dot1q") {
		t.Errorf("got %v", err)
	}
}

func TestAStartupConfigurationChangesOnlyWithTheFile(t *testing.T) {
	const lab = "  nodes: {a: {type: iou, properties: {startup_config: %s, l1_keepalives: %t}}}"
	first := planOffline(t, fmt.Sprintf(lab, "l2.txt", true), Live{}, false).nodes[0]
	live := built(t, fmt.Sprintf(lab, "l2.txt", true))
	delete(live.Nodes[0].Properties, "startup_config") // as GNS3 does
	live.Record.Edit("a", func(noted *NodeRecord) { noted.Properties = first.propertiesDigest(live.Nodes[0]) })
	checkChanges(t, planOffline(t, fmt.Sprintf(lab, "l2.txt", true), live, false))
	checkChanges(t, planOffline(t, fmt.Sprintf(lab, "l2.txt", false), live, false), "update node a (l1_keepalives, restarts it)", "start node a")
	if err := planOffline(t, fmt.Sprintf(lab, "l3.txt", true), live, false).Blocked(); !strings.Contains(fmt.Sprint(err), "its startup_config differs") {
		t.Errorf("got %v", err)
	}
}

func TestAVMwareNodeIsExportedWhole(t *testing.T) {
	node := gns3client.Node{Type: "vmware", ConsoleType: "none", PortNameFormat: "Ethernet{0}",
		Properties: gns3client.Properties{"vmx_path": "/vms/a.vmx", "linked_clone": false, "adapters": 1, "headless": false}}
	const want = `{"console_type":"none","linked_clone":false,"vmx_path":"/vms/a.vmx"}`
	if got := jsonvalue.Canonical(differingSettings(node, gns3client.Template{})); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
