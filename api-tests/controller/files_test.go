package controller

import (
	"crypto/md5"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

var fileScenarios = []scenario{
	{name: "archive", tools: "project_export project_import", run: func(l *lab) {
		l.addressedPair("local")
		l.ok("drawing_create", args{"svg": note})
		l.ok("snapshot_create", args{"name": "first"})
		path := filepath.Join(l.TempDir(), "lab.gns3project")
		l.ok("node_start", args{"node_id": "a"})
		l.fails("project_export", args{"path": path}, "stop a first")
		l.requireFile(path, false)
		l.ok("node_stop_all", nil)
		l.ok("project_export", args{"path": path})
		l.fails("project_export", args{"path": path}, "exists")
		l.ok("project_export", args{"path": path, "overwrite": true})

		l.fails("project_import", args{"path": path, "name": l.name}, "already exists")
		whole, _ := os.ReadFile(path)
		l.fails("project_import", args{"path": l.localFile("cut.gns3project", string(whole[:len(whole)/2]))}, "not a whole")
		name := l.name + " & é"
		id := l.ok("project_import", args{"path": path, "name": name}).Get("project_id").Str
		l.deleteLater(id)
		l.get("/projects/"+id).is("name", name).is("status", "opened").is("auto_close", false)
		l.get("/projects/"+id+"/stats").is("nodes", 2).is("links", 1).is("drawings", 1).is("snapshots", 1)
		for i, node := range []string{"a", "b"} {
			l.ok("node_file_get", args{"project_id": id, "node_id": node, "path": "startup.vpc"}).has("content", fmt.Sprint("10.0.0.", i+1))
		}
	}},

	{name: "upload", alone: true, tools: "image_upload", run: func(l *lab) {
		content := qcow2Header + strings.Repeat("disk", 1<<20)
		path := l.localFile("my disk.qcow2", content)
		l.fails("image_upload", args{"path": path, "checksum": strings.Repeat("0", 32)}, "nothing was uploaded")
		l.ok("image_upload", args{"path": path, "checksum": fmt.Sprintf("%X", sha256.Sum256([]byte(content)))}).is("checksum", fmt.Sprintf("%x", md5.Sum([]byte(content))))
		l.ok("image_upload", args{"path": path}).has("message", "already")
		l.fails("image_upload", args{"path": l.localFile("my disk.qcow2", qcow2Header+"other")}, "another image named")
		l.fails("image_upload", args{"path": path, "name": "../up.qcow2"}, "slashes")
		l.fails("appliance_install", args{"path": path}, "no version of any appliance")
		if stored, err := os.ReadFile(filepath.Join(l.server.Dir, "images", "QEMU", "my disk.qcow2")); string(stored) != content {
			l.Errorf("the server has %d bytes of %d (%v)", len(stored), len(content), err)
		}
		if l.server.Version != sandbox.V22 {
			l.ok("image_delete", args{"image_id": "my disk.qcow2"})
		}
	}},
}
