package sandbox_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
)

func TestContainersPingAndKeepTheirConfiguration(t *testing.T) {
	for _, version := range []sandbox.Version{sandbox.V22, sandbox.V30} {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			server := harness.OwnServer(t, sandbox.Options{Version: version, Docker: true})
			l := newLab(t, server)
			router, host := l.start("FRR-docker", "local"), l.start("Linux", "local")
			l.link(router, host, 0)

			vtysh := l.console(router)
			vtysh.run("show daemons", `zebra.*ospfd.*ospf6d.*bgpd.*isisd.*staticd.*# $`)
			vtysh.run("configure terminal", `\(config\)# $`)
			vtysh.run("interface eth0", `\(config-if\)# $`)
			vtysh.run("ip address 10.0.0.1/24", `\(config-if\)# $`)
			vtysh.run("ipv6 address fd00::1/64", `\(config-if\)# $`)
			vtysh.run("do write memory", `\[OK\].*# $`)
			l.do(http.MethodPost, l.path+"/nodes/"+router.ID+"/stop", object{}, nil)
			l.do(http.MethodPost, l.path+"/nodes/"+router.ID+"/start", object{}, nil)

			shell := l.console(host)
			shell.run("ip addr add 10.0.0.2/24 dev eth0; ip addr add fd00::2/64 dev eth0", `# `)
			shell.run("until ping -c1 -W1 10.0.0.1 && ping -c1 -W1 fd00::1; do sleep 0.2; done", `from 10\.0\.0\.1.*from fd00::1`)

			running := processesUnder(t, server.Dir)
			if !slices.Contains(running.alive(), "dockerd") {
				t.Errorf("dockerd is not among the sandbox's processes %q", running)
			}
			server.Stop()
			if left := running.alive(); len(left) > 0 {
				t.Errorf("still running after Stop: %q", left)
			}
		})
	}
}
