package sandbox

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
)

//go:embed router-container.sh
var routerContainer string

// containerImage is a Docker image and the GNS3 template that runs it.
type containerImage struct {
	template, name string
	command        string
	category       string
	adapters       int
	volumes        []string
	fill           func(context.Context, fileTree) error
}

var containerImages = []containerImage{
	{
		template: "FRR-docker", name: "gns3kit/frr", command: "/start", category: "router", adapters: 8, volumes: []string{"/etc/frr"},
		fill: func(ctx context.Context, tree fileTree) error {
			return errors.Join(tree.addFRR(ctx), writeFile(tree.path("start"), []byte(routerContainer), 0o755))
		},
	},
	{
		template: "Linux", name: "gns3kit/busybox", command: "/bin/sh", category: "guest", adapters: 2, volumes: []string{},
		fill: func(context.Context, fileTree) error { return nil },
	},
	{
		template: "Linux-iproute2", name: "gns3kit/iproute2", command: "/bin/bash", category: "guest", adapters: 2, volumes: []string{},
		fill: func(ctx context.Context, tree fileTree) error {
			return errors.Join(
				tree.addProgram(ctx, "bin/bash", "bin/bash", "usr/bin/bash"),
				tree.addProgram(ctx, "bin/ip", "bin/ip", "usr/bin/ip"),
			)
		},
	},
}

func (c containerImage) archive(dir string) string { return filepath.Join(dir, c.template+".tar") }

// pack writes the image's files into dir, for docker import.
func (c containerImage) pack(ctx context.Context, packages, dir string) error {
	tree := fileTree{packages: packages, root: filepath.Join(dir, "tree")}
	defer os.RemoveAll(tree.root)
	if err := errors.Join(tree.addBase(), c.fill(ctx, tree)); err != nil {
		return err
	}
	const finish = `mkdir -p tmp root var/tmp var/run/frr var/lib/frr
for applet in $(bin/busybox --list); do [ -e "bin/$applet" ] || ln -s busybox "bin/$applet"; done
chmod -R a+rX . && chmod 1777 tmp var/tmp && tar --owner=0 --group=0 -cf "$0" .`
	return tree.shell(ctx, finish, c.archive(dir))
}

func (c containerImage) importArguments(dir string) []string {
	return []string{
		"import", "--change", `CMD ["` + c.command + `"]`,
		"--change", "ENV PATH=/usr/bin:/bin TERM=vt100 LD_LIBRARY_PATH=/libraries",
		c.archive(dir), c.name,
	}
}

func (c containerImage) asTemplate() Object {
	return Object{
		"name": c.template, "template_type": "docker", "compute_id": "local", "category": c.category,
		"image": c.name + ":latest", "adapters": c.adapters, "console_type": "telnet", "extra_volumes": c.volumes,
	}
}
