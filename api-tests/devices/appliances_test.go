package devices

import (
	"net/http"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/devicecfg/gns3node"
	"github.com/gns3kit/gns3kit/gns3client"
)

type appliance struct {
	Name, Category string
	Dynamips, IOU  *struct{}
	Docker         *struct {
		Image        string
		StartCommand string `json:"start_command"`
	}
	Versions []struct {
		Name   string
		Images gns3client.Properties
	}
}

// platform is what a node made from the appliance's newest version is taken for, before its console is asked.
func (a appliance) platform() string {
	node, template := gns3client.Node{Type: "qemu"}, a.Name
	if len(a.Versions) > 0 {
		node.Properties, template = a.Versions[0].Images, a.Name+" "+a.Versions[0].Name
	}
	switch {
	case a.Dynamips != nil:
		node.Type = "dynamips"
	case a.IOU != nil:
		node.Type = "iou"
	case a.Docker != nil:
		node.Type, node.Properties = "docker", gns3client.Properties{"image": a.Docker.Image, "start_command": a.Docker.StartCommand}
	}
	return gns3node.Guess(node, template)
}

// With -v it lists every appliance, for the count in docs/platforms.md.
func TestGNS3sAppliancesHavePlatforms(t *testing.T) {
	api, err := harness.Server(t, sandbox.Options{Version: sandbox.V31}).API(t.Context())
	var appliances []appliance
	if err == nil {
		err = api.Do(t.Context(), http.MethodGet, "/appliances", nil, &appliances)
	}
	if err != nil {
		t.Fatal(err)
	}
	platforms, covered := map[string]string{}, 0
	for _, a := range appliances {
		if a.Category == "guest" {
			continue
		}
		if platforms[a.Name] = a.platform(); platforms[a.Name] != "" {
			covered++
		}
		t.Log(a.Name, "=", platforms[a.Name])
	}
	if t.Logf("%d of %d", covered, len(platforms)); covered < 80 {
		t.Error("too few have a platform")
	}
	for name, want := range map[string]string{
		"PA-VM": "paloalto_panos", "Cumulus VX": "cumulus_nvue", "OpenWrt": "openwrt", "Nokia vSIM": "nokia_sros_classic", "EXOS VM": "extreme_exos",
		"ArubaOS-CX Simulation Software": "aruba_aoscx", "cEOS": "arista_eos", "Juniper vMX vFP": "", "Juniper vQFX PFE": "", "pfSense": "",
	} {
		if got, listed := platforms[name]; got != want || !listed {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}
