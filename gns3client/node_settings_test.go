package gns3client

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestSettingsAreComparedWhateverTheirSpelling(t *testing.T) {
	for _, tc := range [][4]string{
		{"docker", `{"image":"alpine:latest"}`, `{"image":"alpine"}`, "[]"},
		{"docker", `{"image":"a/frr:latest"}`, `{"image":"b/frr"}`, "[image]"},
		{"docker", `{"extra_volumes":["/a"],"adapters":2}`, `{"extra_volumes":"[\"/a\"]","adapters":"2","environment":""}`, "[]"},
		{"qemu", `{"hda_disk_image":"hda_disk.qcow2","hda_disk_image_backing_file":"x.qcow2"}`, `{"hda_disk_image":"/images/x.qcow2"}`, "[]"},
		{"qemu", `{"options":"-machine accel=kvm","ram":256}`, `{"options":"-enable-kvm","ram":512,"rma":1}`, "[ram rma]"},
		{"iou", `{"ram":300,"use_default_iou_values":true}`, `{"ram":300,"startup_config":"base.txt"}`, "[use_default_iou_values]"},
		{"atm_switch", `{"mappings":{"1:1":"2:2","3:3":"4:4"}}`, `{"mappings":{"1:1":"2:2"}}`, "[mappings]"},
	} {
		node, wanted := Node{Type: tc[0]}, Properties{}
		if json.Unmarshal([]byte(tc[1]), &node.Properties) != nil || json.Unmarshal([]byte(tc[2]), &wanted) != nil {
			t.Fatal(tc)
		}
		if got := fmt.Sprint(node.Unmet(wanted)); got != tc[3] {
			t.Errorf("%s against %s: got %s, want %s", tc[2], tc[1], got, tc[3])
		}
	}
}

func TestAnUpdateThatTheServerIgnoresFails(t *testing.T) {
	f := newFake(t, "3.0.6")
	node := Node{ID: "1", Name: "r", Type: "qemu", Status: Stopped, Properties: Properties{"ram": 256}}
	f.reply("GET "+nodesPath, []Node{node})
	f.reply("PUT "+nodesPath+"/1", node)
	_, err := f.client(t, anyToken).Nodes.Update(t.Context(), projectID, "r", NodeUpdate{Properties: Properties{"ram": 512}})
	wantError(t, err, `not property "ram", which is 256`)
}

func TestOnlyNewServersFilterBetweenSwitches(t *testing.T) {
	for version, works := range map[string]bool{"3.0.6": false, "3.1.0a7": true} {
		f := newFake(t, version)
		link := Link{ID: "l", Nodes: []LinkEnd{{NodeID: "1"}, {NodeID: "2"}}}
		f.reply("GET "+nodesPath, []Node{{ID: "1", Name: "s1", Type: "ethernet_switch"}, {ID: "2", Name: "s2", Type: "ethernet_switch"}})
		f.reply("GET /v3/projects/"+projectID+"/links", []Link{link})
		f.reply("PUT /v3/projects/"+projectID+"/links/l", link)
		if _, err := f.client(t, anyToken).Links.Update(t.Context(), projectID, "s1", LinkUpdate{Suspend: new(true)}); (err == nil) != works {
			t.Errorf("%s: %v", version, err)
		}
	}
}

func TestTheIdlePCThatIsFoundIsStored(t *testing.T) {
	f := newFake(t, "3.0.6")
	f.reply("GET "+nodesPath, []Node{{ID: "1", Name: "r", Type: "dynamips", Status: Started}})
	f.reply("GET "+nodesPath+"/1/dynamips/auto_idlepc", map[string]string{"idlepc": "0x60606f80"})
	f.mux.HandleFunc("PUT "+nodesPath+"/1", func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	if value, err := f.client(t, anyToken).Nodes.FindIdlePC(t.Context(), projectID, "r"); value != "0x60606f80" || err != nil || f.count("PUT "+nodesPath+"/1") != 1 {
		t.Errorf("got %q, %v", value, err)
	}
}

func TestBPFMistakesAreRefused(t *testing.T) {
	for expression, want := range map[string]string{
		"icmp[icmptype] == icmp-echo and not (src host r1 or r2)": "", "tcp[tcpflags] & (tcp-syn|tcp-ack) != 0\n\nip proto \\ospf": "",
		"ether dst ff:ff:ff:ff:ff:ff || ip6 host fe80::1": "", "udp port bootps or len > 0x100": "", "vlan 10 and net 10.0.0.0/8": "",
		"icpm": `"icmp"`, "ospf": "not a word", "arp or": "operand", "and arp": "operand", "tcp port": "operand", "(arp": "brackets",
	} {
		if err := checkBPF(expression); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", expression, err, want)
		}
	}
}

func TestAnUploadStreamsAndIsVerified(t *testing.T) {
	const size = 64 << 20
	path := filepath.Join(t.TempDir(), "disk.qcow2")
	if os.WriteFile(path, nil, 0o600) != nil || os.Truncate(path, size) != nil {
		t.Fatal("no room")
	}
	f := newFake(t, "3.0.6")
	f.reply("GET /v3/images", []Image{})
	f.mux.HandleFunc("POST /v3/images/upload/disk.qcow2", func(w http.ResponseWriter, r *http.Request) {
		if received, _ := io.Copy(io.Discard, r.Body); received != size {
			t.Errorf("received %d bytes", received)
		}
		answer(w, http.StatusCreated, Image{Checksum: "0bad"})
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	reports := make(chan int, size>>20)
	_, _, err := f.client(t, anyToken).Images.Upload(WithProgress(t.Context(), func(done, _ int) { reports <- done }), path, UploadOptions{})
	runtime.ReadMemStats(&after)
	wantError(t, err, "is damaged")
	if used := after.TotalAlloc - before.TotalAlloc; used > size/8 || len(reports) != size>>20 {
		t.Errorf("allocated %d bytes, with %d reports of progress", used, len(reports))
	}
}

func TestAnExportThatBreaksOffLeavesTheOldFile(t *testing.T) {
	f, path := newFake(t, "3.0.6"), filepath.Join(t.TempDir(), "lab.gns3project")
	f.reply("GET /v3/projects/"+projectID, Project{ID: projectID, Status: "opened"})
	f.reply("GET "+nodesPath, []Node{})
	f.reply("GET /v3/projects/"+projectID+"/export", "PK and no more")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := f.client(t, anyToken).Projects.Export(t.Context(), projectID, path, ExportOptions{Overwrite: true})
	wantError(t, err, "was not written")
	content, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); string(content) != "old" || len(files) != 1 {
		t.Errorf("the folder holds %v, and the file %q", files, content)
	}
}

func TestManyNodesAreStoppedWithFewRoundTrips(t *testing.T) {
	serve := func(nodeType string, status NodeStatus) *fake {
		f, nodes := newFake(t, "3.0.6"), make([]Node, 50)
		for i := range nodes {
			nodes[i] = Node{ID: fmt.Sprint(i), Type: nodeType, Status: status}
		}
		f.reply("GET "+nodesPath, nodes)
		return f
	}
	f := serve("vpcs", Stopped)
	f.reply("POST "+nodesPath+"/stop", nil)
	if _, err := All(f.client(t, anyToken).Nodes.PowerAll(t.Context(), projectID, Stop, PowerOptions{})); err != nil || f.count("GET "+nodesPath) != 2 {
		t.Errorf("%d listings, %v", f.count("GET "+nodesPath), err)
	}

	f = serve("docker", Started)
	arrived, all := make(chan struct{}, 50), make(chan struct{})
	f.mux.HandleFunc("POST "+nodesPath+"/{node}/stop", func(http.ResponseWriter, *http.Request) {
		arrived <- struct{}{}
		<-all // none ends until all have begun
	})
	f.reply("DELETE /v3/projects/"+projectID, nil)
	go func() {
		defer close(all)
		for range cap(arrived) {
			<-arrived
		}
	}()
	if err := f.client(t, anyToken).Projects.Delete(t.Context(), projectID); err != nil || f.count("POST "+nodesPath+"/49/stop") != 1 {
		t.Errorf("the containers were not stopped first: %v", err)
	}
}

func TestAHungSwitchCostsABatchOneTimeout(t *testing.T) {
	f, links := newFake(t, "3.0.6"), "/v3/projects/"+projectID+"/links"
	ports := []Port{{LinkType: "ethernet"}, {Slot: Slot{0, 1}, LinkType: "ethernet"}}
	f.reply("GET "+nodesPath, []Node{{ID: "id-s", Name: "s", Status: Started, Ports: ports}, {ID: "id-r", Name: "r", Status: Started, Ports: ports}})
	f.reply("GET "+links, []Link{})
	f.mux.HandleFunc("POST "+links, func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusConflict, "Timeout error for POST call to /ethernet_switch/nodes/id-s/adapters/0/ports/0/nio after 120s")
	})
	_, err := All(f.client(t, anyToken).Links.Create(t.Context(), projectID, Between("r", "s"), Between("r", "s")))
	if wantError(t, err, `node "s" has stopped answering`); f.count("POST "+links) != 1 {
		t.Errorf("%d requests", f.count("POST "+links))
	}
}
