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

func TestAppliancesThatAreNotWhatTheirNameSays(t *testing.T) {
	container := func(image, command, environment string) gns3client.Node {
		return gns3client.Node{Type: "docker", Properties: gns3client.Properties{"image": image, "start_command": command, "environment": environment}}
	}
	disk := func(image string) gns3client.Node {
		return gns3client.Node{Type: "qemu", Properties: gns3client.Properties{"hda_disk_image": image}}
	}
	srLinux := container("ghcr.io/nokia/srlinux:latest", "sudo bash -c /opt/srlinux/bin/sr_linux", "A=1\nGNS3_CONSOLE_CMD=/opt/srlinux/bin/sr_cli\n")
	srLinux.NetmikoDeviceType = "nokia_sros_telnet"
	if got := gns3node.Target(nil, srLinux, "").Platform; got != "nokia_srl" {
		t.Errorf("SR Linux is %q", got)
	}
	for _, test := range []struct {
		node           gns3client.Node
		template, want string
	}{
		{container("ceosimage:GNS3", "", ""), "", "arista_eos"},
		{container("ceos:4.30.1F", "/sbin/init systemd.setenv=CEOS=1", ""), "", "arista_eos"},
		{container("ceos:4.30.1F", "bash", ""), "", ""},
		{container("gns3/frr:latest", "/usr/lib/frr/docker-start", ""), "", "frr"},
		{container("gns3/frr:latest", "/bin/sh", ""), "", ""},
		{container("quay.io/frrouting/frr:10.0", "", "GNS3_CONSOLE_CMD=vtysh"), "", "frr"},
		{container("alpine", "", ""), "FRR", ""},
		{disk("vFPC-20200526.img"), "Juniper vMX vFP 20.2", ""},
		{disk("vqfx-20.2R1-2019010209-pfe-qemu.qcow"), "", ""},
		{disk("cosim-18.4R1.8_20180212.qcow2"), "Juniper vQFX", ""},
		{disk("vqfx-20.2R1.10-re-qemu.qcow2"), "Juniper vQFX RE", "juniper_junos"},
		{disk("junos-vmx-x86-64-20.2R1.10.qcow2"), "Juniper vMX vCP", "juniper_junos"},
	} {
		if got := gns3node.Guess(test.node, test.template); got != test.want {
			t.Errorf("%v of %q: got %q, want %q", test.node.Properties, test.template, got, test.want)
		}
	}
}
