package controller

import (
	"crypto/md5"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/gns3client"
)

var serverScenarios = []scenario{
	{name: "server", alone: true, tools: "server_version server_statistics compute_list compute_get compute_images", run: func(l *lab) {
		l.ok("server_version", nil).is("version", l.get("/version").Get("version").Str).is("version", l.server.Version)
		l.add("VPCS", "a", "b")
		l.wire("a", "b")
		l.ok("server_statistics", nil).is("computes.#", 2).is("projects.total", l.get("/projects").Get("#").Int()).
			is("nodes.by_type", args{"vpcs": 2}).is("nodes.by_status", args{"stopped": 2}).is("links.total", 1)

		second := l.get("/computes").at(`#(name=="second")`)
		l.ok("compute_list", nil).is("computes.#.connected", list(true, true)).is("computes.0.compute_id", "local")
		l.ok("compute_get", args{"compute_id": "second"}).is("compute_id", second.Get("compute_id").Str).is("port", second.Get("port").Int())
		if local := l.ok("compute_get", nil).is("compute_id", "local"); local.Get("memory_free").Int() <= 0 {
			l.Errorf("the local compute has no load: %s", local.Raw)
		}
		kernel := l.get("/templates").Get(`#(name=="FRR").kernel_image`).Str
		l.ok("compute_images", args{"compute_id": "second", "emulator": "qemu"}).has("images.#.filename", kernel)
	}},

	{name: "kept login", run: keptLogin},

	{name: "computes", alone: true, tools: "compute_create compute_delete", run: func(l *lab) {
		second := args{"name": "second", "host": "127.0.0.1", "port": l.get("/computes").Get(`#(name=="second").port`).Int(), "user": l.server.User}
		l.fails("compute_create", second, "already has that name or address")
		l.ok("node_create", args{"template_id": "VPCS", "name": "far", "compute_id": "second"})
		l.fails("compute_delete", args{"compute_id": "second"}, `node "far" of project`)
		l.fails("compute_delete", args{"compute_id": "local"}, "part of the controller")
		l.add("VPCS", "near")
		l.ok("node_start", args{"node_id": "near"})
		l.ok("node_delete", args{"node_id": "far"})
		l.fails("compute_delete", args{"compute_id": "second"}, "would then stop and close it")
		l.ok("project_close", nil)
		l.ok("compute_delete", args{"compute_id": "second"})
		l.get("/computes").is(`#(name=="second")`, nil)

		second["password"] = "not the password"
		if refusal := l.fails("compute_create", second, "was not added"); strings.Contains(refusal.Raw, "not the password") {
			l.Errorf("the password shows in %s", refusal.Raw)
		}
		l.get("/computes").is(`#(name=="second")`, nil)
		second["password"] = l.server.Password
		l.ok("compute_create", second).is("connected", true)
	}},

	{name: "templates", alone: true, tools: "template_create template_list template_get template_update template_delete", run: func(l *lab) {
		id := l.ok("template_create", args{"name": "box", "template_type": "docker", "image": "alpine", "adapters": "3", "extra_volumes": `["/etc/frr"]`}).Get("template_id").Str
		l.get("/templates/"+id).is("image", "alpine").is("adapters", 3).is("compute_id", "local").is("extra_volumes", list("/etc/frr"))
		l.ok("template_list", args{"fields": list("name", "builtin")}).is(`templates.#(name=="box")`, args{"name": "box", "builtin": false})
		l.ok("template_get", args{"name": "box"}).is("template_id", id).is("adapters", 3)

		l.ok("template_update", args{"name": "box", "kwargs": args{"name": "crate", "start_command": "sh"}})
		l.get("/templates/"+id).is("name", "crate").is("start_command", "sh").is("adapters", 3)
		l.fails("template_update", args{"template_id": id, "adaptres": 1}, `did you mean "adapters"`)
		l.fails("template_create", args{"name": "typo", "template_type": "qemu", "kwargs": args{"rma": 1}}, "rma")
		l.fails("template_delete", args{"name": "VPCS"}, "built into")
		l.ok("template_delete", args{"template_id": "crate"})
		l.get("/templates").is("#(builtin==false)#.name", list("FRR"))
	}},

	{name: "images", alone: true, run: images, tools: "image_list image_get image_delete image_prune image_install " +
		"appliance_list appliance_get appliance_install"},
}

// addDisk stores a file that passes for a qcow2 image, and returns where it is and its checksum.
func (l *lab) addDisk(name string) (path, checksum string) {
	l.Helper()
	content := []byte(qcow2Header + name)
	path = filepath.Join(l.server.Dir, "images", "QEMU", name)
	if l.server.Version == sandbox.V22 {
		l.write(path, content)
	} else {
		l.http(http.MethodPost, "/images/upload/QEMU/"+name, content)
	}
	return path, fmt.Sprintf("%x", md5.Sum(content))
}

func (l *lab) write(path string, content []byte) {
	l.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		l.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		l.Fatal(err)
	}
}

func (l *lab) requireFile(path string, exists bool) {
	l.Helper()
	if _, err := os.Stat(path); (err == nil) != exists {
		l.Errorf("%s: exists is %t, want %t", path, err == nil, exists)
	}
}

const applianceID = "0e7c1a52-6d0b-4c0e-9a57-3f1d2b8c4e01"

// addAppliance adds one with no icon and no download address, so that installing it fetches nothing.
func (l *lab) addAppliance() {
	var files, releases []args
	for _, version := range []string{"1", "2"} {
		name := "dummy-" + version + ".qcow2"
		_, checksum := l.addDisk(name)
		files = append(files, args{"filename": name, "version": version, "md5sum": checksum, "filesize": 8 + len(name)})
		releases = append(releases, args{"name": version, "images": args{"hda_disk_image": name}})
	}
	appliance, _ := json.Marshal(args{
		"appliance_id": applianceID, "name": "Dummy OS", "category": "guest", "description": "A test.", "registry_version": 4, "status": "stable",
		"vendor_name": "Nobody", "vendor_url": "https://example.com/", "product_name": "Dummy", "maintainer": "Nobody", "maintainer_email": "nobody@example.com",
		"qemu":   args{"adapter_type": "e1000", "adapters": 1, "ram": 64, "arch": "x86_64", "console_type": "telnet", "kvm": "allow"},
		"images": files, "versions": releases,
	})
	l.write(filepath.Join(l.server.Dir, "GNS3", "appliances", "dummy.gns3a"), appliance)
}

func images(l *lab) {
	l.addAppliance()
	spare, checksum := l.addDisk("spare.qcow2")
	l.ok("image_list", nil).has("images.#.filename", "spare.qcow2")
	l.ok("image_get", args{"image_id": "spare.qcow2"}).is("checksum", checksum).is("image_type", "qemu")
	listed := l.ok("appliance_list", args{"search": "nobody dummy"}).is("appliances.#.name", list("Dummy OS"))
	l.ok("appliance_get", args{"appliance_id": listed.Get("appliances.0.appliance_id").Str}).is("versions.#.name", list("1", "2"))

	if l.server.Version == sandbox.V22 {
		l.fails("appliance_install", args{"appliance_id": applianceID, "version": "1"}, needs30)
		l.ok("appliance_install", args{"path": filepath.Join(filepath.Dir(spare), "dummy-2.qcow2")})
		l.get("/templates").is(`#(name=="Dummy OS 2").hda_disk_image`, "dummy-2.qcow2")
		l.ok("template_delete", args{"name": "Dummy OS 2"})
		l.lacks("image_install", nil)
		l.lacks("image_delete", args{"image_id": "spare.qcow2"})
		l.lacks("image_prune", nil)
		l.requireFile(spare, true)
		return
	}
	// The catalogue knows an image by its checksum, under whatever name the user has it.
	l.ok("image_delete", args{"image_id": "dummy-2.qcow2"})
	installed := l.ok("appliance_install", args{"path": l.localFile("download (1).bin", qcow2Header+"dummy-2.qcow2")}).Get("template.template_id").Str
	l.get("/templates/"+installed).is("hda_disk_image", "dummy-2.qcow2")
	l.http(http.MethodDelete, "/templates/"+installed, nil)

	l.fails("appliance_install", args{"appliance_id": applianceID}, "one of these versions: 1, 2")
	first := l.ok("appliance_install", args{"appliance_id": applianceID, "version": 1}).Get("template.template_id").Str
	l.get("/templates/"+first).is("hda_disk_image", "dummy-1.qcow2")
	l.http(http.MethodPut, "/templates/"+first, args{"name": "first"}) // 3.1 skips a name that is taken
	second := l.ok("image_install", nil).is("created.#", 1).Get("created.0.template_id").Str
	l.get("/templates/"+second).is("hda_disk_image", "dummy-2.qcow2")

	l.fails("image_delete", args{"image_id": "dummy-1.qcow2"}, "is used by template")
	l.ok("image_delete", args{"image_id": "QEMU/spare.qcow2"})
	l.requireFile(spare, false)

	// Afterwards only a node of a closed project needs dummy-1, and the server's own prune would delete it.
	l.ok("node_create", args{"template_id": "FRR", "name": "survivor", "properties": args{"cdrom_image": "dummy-1.qcow2"}})
	held, _ := l.addDisk("held.qcow2")
	l.ok("node_create", args{"template_id": "FRR", "name": "gone", "properties": args{"cdrom_image": "held.qcow2"}})
	l.ok("snapshot_create", args{"name": "with it"})
	l.ok("node_delete", args{"node_id": "gone"})
	l.fails("image_delete", args{"image_id": "held.qcow2"}, `is used by snapshot "with it"`)
	l.http(http.MethodPost, "~/close", nil)
	l.http(http.MethodDelete, "/templates/"+first, nil)
	l.http(http.MethodDelete, "/templates/"+second, nil)
	l.fails("image_delete", args{"image_id": "dummy-1.qcow2"}, `is used by node "survivor"`)
	before := l.get("/images").Get("#").Int()
	l.ok("image_prune", nil).is("images.#", 1)
	l.get("/images").is("#", before-1)
	l.requireFile(held, true)
	l.requireFile(filepath.Join(filepath.Dir(spare), "dummy-1.qcow2"), true)
	l.requireFile(filepath.Join(filepath.Dir(spare), "dummy-2.qcow2"), false)
}

// GNS3 goes on taking a token after its user's password has changed.
func keptLogin(l *lab) {
	if l.server.Version == sandbox.V22 {
		return // it has no tokens
	}
	user := l.http(http.MethodPost, "/access/users", args{"username": "kept", "password": "first-pass1"}).Get("user_id").Str
	folder := l.TempDir()
	logIn := func(password string) error {
		client := must(gns3client.New(gns3client.Config{URL: l.server.URL, User: "kept", Password: password, LoginDir: folder}))
		defer client.Close()
		_, err := client.Authenticate(l.Context())
		return err
	}
	for logins := 0; len(must(os.ReadDir(folder))) == 0; logins++ { // none is kept in the second in which the user was made
		if err := logIn("first-pass1"); err != nil || logins > 50 {
			l.Fatalf("after %d logins none is kept: %v", logins, err)
		}
	}
	l.http(http.MethodPut, "/access/users/"+user, args{"password": "second-pass2"})
	if old, current := logIn("first-pass1"), logIn("second-pass2"); !errors.Is(old, gns3client.ErrUnauthorized) || current != nil {
		l.Errorf("the old password gives %v, and the new one %v", old, current)
	}
}
