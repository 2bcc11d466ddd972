package devices

import (
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/gns3client"
)

func TestContainerConsoles(t *testing.T) {
	t.Parallel()
	server := harness.Server(t, sandbox.Options{Docker: true})
	client, err := gns3client.New(gns3client.Config{URL: server.URL, User: server.User, Password: server.Password})
	must(t, err)
	_, err = client.Projects.Create(t.Context(), "containers")
	must(t, err)
	nodes, err := client.Nodes.Create(t.Context(), "containers", gns3client.NodeSpec{Template: "FRR-docker", Name: "r1"},
		gns3client.NodeSpec{Template: "Linux", Name: "web", Properties: map[string]any{"start_command": `sh -c "while read line; do echo served; done"`}})
	must(t, err, nodes.Err())
	nodes, err = client.Nodes.Power(t.Context(), "containers", gns3client.Start, []string{"r1", "web"}, gns3client.PowerOptions{})
	must(t, err, nodes.Err())
	session := func(t *testing.T, name, platform string) *devicecfg.Session {
		t.Helper()
		node, err := client.Nodes.Get(t.Context(), "containers", name)
		must(t, err)
		opened := newPool(t).Session(gns3node.Target(client, node, platform), 0)
		t.Cleanup(opened.Close)
		return opened
	}

	t.Run("a service outlives a show", func(t *testing.T) {
		t.Parallel()
		result, _ := session(t, "web", "linux").Show(t.Context(), "uptime")
		wantIn(t, result.Error, "shows no prompt", "served")
	})
	t.Run("what FRR did not answer or keep is a failure", func(t *testing.T) {
		t.Parallel()
		r1 := session(t, "r1", "frr")
		_, err := r1.Wait(t.Context(), 0)
		must(t, err)
		for _, command := range []string{"show bgp summary", "show ip route vrf blue", "show ip ospf neighbor", "show interface eth99", "show route-map none"} {
			if result, err := r1.Show(t.Context(), command); err == nil {
				t.Errorf("%q passed with %q", command, result.Output)
			}
		}
		result, _ := r1.Push(t.Context(), "ip prefix-list P seq 5 permit 10.0.0.0/8\nip prefix-list P seq 10 permit 10.0.0.0/8", devicecfg.Changes{})
		if result.FailedLine != 2 || *result.Applied != 1 {
			t.Errorf("a repeated entry: %+v", result)
		}
		_, err = r1.Push(t.Context(), "no ip prefix-list P\nip prefix-list P seq 10 permit 10.0.0.0/8", devicecfg.Changes{})
		must(t, err)
	})
}
