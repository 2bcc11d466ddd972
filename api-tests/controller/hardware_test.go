package controller

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

// Headers by which GNS3 tells the types of images apart.
const (
	iosHeader   = "\x7fELF\x01\x02\x01"
	iouHeader   = "\x7fELF\x02\x01\x01"
	qcow2Header = "QFI\xfb\x00\x00\x00\x03"
)

var hardwareScenarios = []scenario{
	{name: "free places", tools: "node_create", run: func(l *lab) {
		l.ok("node_create", args{"template_id": "VPCS", "nodes": list(args{"name": "a"}, args{"name": "fixed", "x": 140, "y": 10}, args{"name": "b"})})
		l.ok("node_create", args{"template_id": "VPCS", "name": "c"}).is("name", "c")
		l.ok("node_duplicate", args{"node_id": "a"}).is("node.x", -300)
		for name, x := range map[string]int{"a": 0, "b": -150, "c": 300} {
			l.node(name).is("x", x).is("y", 0)
		}
	}},

	{name: "ports change in place", alone: true, tools: "node_update", run: func(l *lab) {
		l.ok("node_create", args{"template_id": "FRR", "name": "r", "properties": args{"port_name_format": "Gi0/{0}", "console_type": "vnc"}})
		id := l.node("r").is("ports.3.name", "Gi0/3").is("console_type", "vnc").Get("node_id").Str
		l.add("VPCS", "pc")
		l.ok("link_create", args{"endpoints": list("r:Gi0/3", "pc"), "filters": args{"delay": 5}})
		l.fails("node_update", args{"node_id": "r", "properties": args{"adapters": 2}}, "would lose Gi0/3")
		l.node("r").is("ports.#", 4)
		l.ok("node_update", args{"node_id": "r", "properties": args{"adapters": "6"}})
		l.node("r").is("node_id", id).is("ports.#", 6)
		l.get("~/links").is("#.nodes.0.adapter_number", list(3)).is("0.filters.delay", list(5, 0))
		l.fails("node_update", args{"node_id": "r", "properties": args{"linked_clone": false}}, "once it is made")
	}},

	{name: "one switch port", alone: true, run: func(l *lab) {
		if l.server.Version == sandbox.V31 {
			return // its switch is a Linux bridge, which the uBridge stand-in does not make
		}
		l.add("Ethernet switch", "s1", "s2")
		change := func(port args) args { return args{"node_id": "s1", "properties": args{"ports_mapping": list(port)}} }
		l.ok("node_update", change(args{"port_number": 3, "vlan": 10}))
		l.ok("node_update", change(args{"name": "e7", "type": "dot1q"}))
		l.fails("node_update", change(args{"name": "e7", "type": "trunk"}), "dot1q (a trunk")
		l.node("s1").is("properties.ports_mapping.#.vlan", list(1, 1, 1, 10, 1, 1, 1, 1)).is("properties.ports_mapping.7.type", "dot1q")

		id := l.wire("s1", "s2")
		l.fails("link_update", args{"link_id": id, "filters": args{"delay": 5}}, "two built-in switches")
		l.ok("link_available_filters", args{"link_id": id}).is("#", 0)
	}},

	{name: "disks", tools: "node_disk", run: func(l *lab) {
		l.add("FRR", "r")
		disk := func(action, drive string, size int) args {
			return args{"node_id": "r", "action": action, "disk": drive, "size_mb": size}
		}
		l.fails("node_disk", disk("extend", "hdb", 1), "is empty")
		l.fails("node_disk", disk("create", "sda", 1), "hda, hdb")
		if l.server.Version == sandbox.V22 {
			l.fails("node_disk", disk("create", "hdb", 10), needs30)
			l.http(http.MethodPost, "/computes/local/qemu/img", args{"qemu_img": "qemu-img", "path": "base.qcow2", "format": "qcow2", "size": 10})
			l.ok("node_update", args{"node_id": "r", "properties": args{"hdb_disk_image": "base.qcow2"}})
		} else {
			l.ok("node_disk", disk("create", "hdb", 10)).is("size_mb", 10)
			l.node("r").is("properties.hdb_disk_image", "hdb_disk.qcow2").is("properties.hdb_disk_interface", "ide")
			l.fails("node_disk", disk("create", "hdb", 10), "extend it")
		}
		l.ok("node_disk", disk("extend", "hdb", 5)).is("size_mb", 15)
	}},

	// No IOS image may be shared, so these routers are made and never booted.
	{name: "IOS routers", alone: true, run: iosRouters, tools: "template_update node_idlepc"},

	{name: "console reset", tools: "node_console_reset", run: func(l *lab) {
		l.add("VPCS", "a")
		l.fails("node_console_reset", args{"node_id": "a"}, "start it first")
		l.ok("node_start_all", nil)
		l.telnet("a").expect("", "a>")
		l.ok("node_console_reset", args{"node_id": "a"})
		l.telnet("a").expect("show ip", "IP/MASK")
	}},

	// Two clouds that face each other over a UDP tunnel on loopback.
	{name: "clouds", alone: true, run: func(l *lab) {
		l.ok("link_delete", args{"link_id": l.addressedPair("local")})
		ports := l.freeUDPPorts()
		for i, pc := range []string{"a", "b"} {
			tunnel := args{"name": "wan", "type": "udp", "port_number": 0, "rhost": "127.0.0.1", "lport": ports[i], "rport": ports[1-i]}
			l.ok("node_create", args{"template_id": "Cloud", "name": "cloud-" + pc, "properties": args{"ports_mapping": list(tunnel)}})
			l.wire(pc, "cloud-"+pc+":wan")
		}
		l.ok("node_start_all", nil)
		l.ping()

		absent := args{"name": "lan", "type": "ethernet", "port_number": 0, "interface": "gns3kit-absent"}
		l.ok("node_create", args{"template_id": "Cloud", "name": "nowhere", "properties": args{"ports_mapping": list(absent)}})
		l.add("VPCS", "c")
		l.fails("link_create", args{"endpoints": list("c", "nowhere")}, "")
		l.get("~/links").is("#", 2)
	}},
}

func (l *lab) freeUDPPorts() (ports [2]int) {
	for i := range ports {
		socket, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			l.Fatal(err)
		}
		defer socket.Close()
		ports[i] = socket.LocalAddr().(*net.UDPAddr).Port
	}
	return ports
}

// localFile writes a file that only this test can see.
func (l *lab) localFile(name, content string) string {
	path := filepath.Join(l.TempDir(), name)
	l.write(path, []byte(content))
	return path
}

func iosRouters(l *lab) {
	for name, header := range map[string]string{"c7200.image": iosHeader, "iou.bin": iouHeader} {
		l.ok("image_upload", args{"path": l.localFile(name, header+name)})
	}
	for _, template := range []args{
		{"name": "c7200", "template_type": "dynamips", "image": "c7200.image", "platform": "c7200", "slot1": "PA-4T+"},
		{"name": "IOU", "template_type": "iou", "image": "iou.bin"},
	} {
		id := l.ok("template_create", template).Get("template_id").Str
		defer l.ok("template_delete", args{"template_id": id})
		l.ok("template_update", args{"template_id": id, "nvram": 300})
		l.get("/templates/"+id).is("nvram", 300)
	}
	iou := func(name, config string) args {
		return args{"template_id": "IOU", "name": name, "properties": args{"startup_config": config, "ram": 300}}
	}
	l.fails("node_create", iou("typo", "no-such.txt"), "no base configuration file")
	for name, test := range map[string][2]string{"named": {"iou_l2_base_startup-config.txt", "interface Vlan1"}, "inline": {"ip routing\nend\n", "ip routing"}} {
		l.ok("node_create", iou(name, test[0]))
		l.ok("node_file_get", args{"node_id": name, "path": "startup-config.cfg"}).has("content", test[1])
		l.node(name).is("properties.ram", 300).is("properties.use_default_iou_values", false)
	}

	l.add("c7200", "r")
	l.ok("node_create", args{"template_id": "Frame Relay switch", "name": "fr", "properties": args{"mappings": args{"1:101": "2:202"}}})
	l.wire("r:s1/0", "fr:1")
	l.ok("node_update", args{"node_id": "r", "properties": args{"slot2": "PA-GE"}})
	l.wire("r:g2/0", "named:e0/0")
	capture := l.ok("link_capture_start", args{"link_id": "r:s1/0"}).Get("link.capture_file_path").Str
	l.ok("link_capture_stop", args{"link_id": "r:s1/0"})
	const frameRelay, linkTypeOffset = 107, 20
	if pcap, err := os.ReadFile(capture); err != nil || len(pcap) <= linkTypeOffset || pcap[linkTypeOffset] != frameRelay {
		l.Errorf("the capture's header is %x (%v), want Frame Relay's", pcap, err)
	}

	l.fails("node_idlepc", args{"node_id": "named"}, "needs a dynamips node")
	l.fails("node_idlepc", args{"node_id": "r"}, "no idle-pc value was found")
	l.proved["node_idlepc"] = true // a search that succeeds is tested on a fake
	l.ok("project_delete", nil)
	if l.server.Version != sandbox.V22 {
		l.Cleanup(func() {
			l.ok("image_delete", args{"image_id": "c7200.image"})
			l.ok("image_delete", args{"image_id": "iou.bin"})
		})
	}
}

func TestContainers(t *testing.T) {
	t.Parallel()
	l := connect(t, harness.Server(t, sandbox.Options{Docker: true})).newLab(t)
	template := l.get("/templates").Get(`#(name=="Linux").template_id`).Str
	l.ok("node_create", args{"template_id": "Linux", "nodes": list(args{"name": "a", "properties": args{"image": "gns3kit/iproute2"}}, args{"name": "b"})})
	l.node("a").is("properties.image", "gns3kit/iproute2:latest").is("properties.adapters", 2).is("console_type", "telnet")
	l.ok("node_get", args{"node_id": "a"}).is("template_id", template)
	l.fails("node_create", args{"template_id": "Linux", "properties": args{"image": "gns3kit/iproute2", "adaptres": 3}}, `did you mean "adapters"`)
	l.fails("node_update", args{"node_id": "b", "properties": args{"image": "gns3kit/iproute2"}}, "once it is made")

	l.wire("a:eth1", "b:eth1")
	l.ok("node_update", args{"node_id": "a", "properties": args{"adapters": 3}})
	l.ok("node_start_all", nil)
	l.telnet("b").expect("ip addr add 10.0.0.2/24 dev eth1; ip link set eth1 up; echo $((6*7))", "42")
	l.telnet("a").expect("ip addr add 10.0.0.1/24 dev eth1; ip link set eth1 up; ping -c 1 -W 1 10.0.0.2", "ttl=")
	l.fails("node_update", args{"node_id": "a", "properties": args{"environment": "A=1"}}, "replaces its container")

	bare := "{name: " + l.name + "-bare, topology: {nodes: {c: {type: docker, properties: {image: gns3kit/busybox}}}}}"
	id := l.ok("lab_apply", args{"lab": bare}).Get("project_id").Str
	l.deleteLater(id)
	l.get("/projects/"+id+"/nodes").is("0.console_type", "telnet")
}
