package gns3node_test

import (
	"fmt"
	"testing"

	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/gns3client"
)

func ExampleGuess() {
	fmt.Println(gns3node.Guess(gns3client.Node{Type: "qemu"}, "Arista vEOS 4.30"))
	// Output: arista_eos
}

func TestWhereThePlatformComesFrom(t *testing.T) {
	image := gns3client.Properties{"hda_disk_image": "/images/frr/vyos-1.4.qcow2"}
	tags := []string{"core", "device_type:huawei_telnet"}
	for _, test := range []struct {
		node        gns3client.Node
		given, want string
	}{
		{gns3client.Node{Type: "iou", Tags: tags, NetmikoDeviceType: "cisco_xr"}, "frr", "frr"},
		{gns3client.Node{Type: "iou", Tags: tags, NetmikoDeviceType: "cisco_xr"}, "", "cisco_xr"},
		{gns3client.Node{Type: "iou", Tags: tags}, "", "huawei_telnet"},
		{gns3client.Node{Type: "iou"}, "", "cisco_ios"},
		{gns3client.Node{Type: "iou", NetmikoDeviceType: "acme_os_telnet"}, "", "cisco_ios"},
		{gns3client.Node{Type: "qemu", Properties: image}, "", "vyos"},
		{gns3client.Node{Type: "qemu"}, "", ""},
		{gns3client.Node{Type: "docker", Properties: gns3client.Properties{"image": "frrouting/frr"}}, "", ""},
	} {
		if got := gns3node.Target(nil, test.node, test.given).Platform; got != test.want {
			t.Errorf("%+v with %q: got %q, want %q", test.node, test.given, got, test.want)
		}
	}
}
