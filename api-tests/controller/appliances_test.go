package controller

import (
	"context"
	"crypto/md5"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/api-tests/sandbox"
	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/gns3client/topology"
	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

// sampleAppliances have between them every way of naming ports, and every emulator.
var sampleAppliances = []string{"Cisco ASAv", "Cisco IOSv", "Juniper vMX vFP", "Cisco IOU L3", "Cisco 7200", "Open vSwitch"}

// Each router, switch and firewall of the server's catalogue is installed with placeholder images, linked by its first and
// last port, exported, and built again with and without its template. GNS3KIT_ALL_APPLIANCES=1 takes all, on each release.
func TestAppliancesRoundTrip(t *testing.T) {
	t.Parallel()
	all, releases := os.Getenv("GNS3KIT_ALL_APPLIANCES") == "1", []sandbox.Version{sandbox.V30}
	if all {
		releases = versions
	}
	for _, version := range releases {
		t.Run(string(version), func(t *testing.T) {
			server := harness.OwnServer(t, sandbox.Options{Version: version, Docker: true, Nodes: 400})
			trip := roundTrip{t, must(gns3client.New(gns3client.Config{URL: server.URL, User: server.User, Password: server.Password}))}
			appliances := slices.DeleteFunc(must(trip.client.Appliances.List(t.Context())), func(a gns3client.Appliance) bool {
				return a.Category == "guest" || !all && !slices.Contains(sampleAppliances, a.Name)
			})
			if len(appliances) < len(sampleAppliances) {
				t.Fatalf("the catalogue has only %d of the appliances", len(appliances))
			}
			for i, appliance := range appliances {
				t.Run(appliance.Name, func(t *testing.T) { roundTrip{t, trip.client}.run(fmt.Sprint("appliance-", i), appliance) })
			}
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type roundTrip struct {
	*testing.T
	client *gns3client.Client
}

func (r roundTrip) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r roundTrip) run(name string, appliance gns3client.Appliance) {
	ctx := r.Context()
	template, err := r.client.Appliances.InstallFile(ctx, r.withPlaceholders(name, appliance), "", "")
	r.check(err)
	project := must(r.client.Projects.Create(ctx, name))
	defer func() { _ = r.client.Projects.Delete(ctx, name) }() // a failure may have left none
	peer := gns3client.NodeSpec{Template: "FRR", Name: "peer", X: 200}
	if template.Type == "iou" || template.Type == "dynamips" {
		peer.Template = template.ID // for a serial port
	}
	nodes, err := gns3client.All(r.client.Nodes.Create(ctx, project.ID, gns3client.NodeSpec{Template: template.ID, Name: "dut"}, peer))
	r.check(err)
	for _, port := range slices.CompactFunc([]gns3client.Port{nodes[0].Ports[0], nodes[0].Ports[len(nodes[0].Ports)-1]}, func(a, b gns3client.Port) bool { return a.Slot == b.Slot }) {
		if slices.ContainsFunc(nodes[0].Ports, func(p gns3client.Port) bool { return p.Name == port.Name && p.Slot != port.Slot }) {
			port.Name = port.String() // the appliance gives two ports one name
		}
		_, err = gns3client.All(r.client.Links.Create(ctx, project.ID, gns3client.Between("dut:"+port.Name, "peer")))
		r.check(err)
	}
	original := r.describe(name)
	withTemplate, withoutTemplate := r.export(name, true), r.export(name, false)
	if len(withTemplate.Nodes[0].Properties) > 0 {
		r.Errorf("an unchanged node is exported with %v", withTemplate.Nodes[0].Properties)
	}
	r.check(r.client.Projects.Delete(ctx, name))
	r.rebuild(withTemplate, original)
	r.check(r.client.Projects.Delete(ctx, name))
	_, err = r.client.Templates.Delete(ctx, template.ID)
	r.check(err)
	r.rebuild(withoutTemplate, original)
}

// withPlaceholders writes the appliance's newest version as a .gns3a file, beside images of a few bytes.
func (r roundTrip) withPlaceholders(name string, appliance gns3client.Appliance) string {
	folder := r.TempDir()
	appliance.Versions, appliance.Images = appliance.Versions[:min(1, len(appliance.Versions))], nil
	blocks := []map[string]any{appliance.Qemu, appliance.Docker}
	for _, set := range appliance.Settings {
		blocks = append(blocks, set["template_properties"].(map[string]any))
	}
	for _, block := range blocks {
		for key, value := range map[string]string{"arch": "x86_64", "image": "gns3kit/busybox"} { // all that the sandbox has
			if block[key] != nil {
				block[key] = value
			}
		}
	}
	if appliance.Dynamips["platform"] == "c3600" && appliance.Dynamips["chassis"] != "3660" {
		appliance.Dynamips["slot0"] = "NM-4E" // these come with no port at all
	}
	appliance.PortNameFormat = strings.ReplaceAll(appliance.PortNameFormat, "{3}", "{port3}") // GNS3 refuses this one of its own
	header := qcow2Header
	if appliance.IOU != nil {
		header = iouHeader
	} else if appliance.Dynamips != nil {
		header = iosHeader
	}
	for _, version := range appliance.Versions {
		for disk := range version.Images {
			filename := name + "-" + disk
			version.Images[disk] = filename
			appliance.Images = append(appliance.Images, gns3client.Properties{"filename": filename, "md5sum": fmt.Sprintf("%x", md5.Sum([]byte(header+filename)))})
			r.check(os.WriteFile(filepath.Join(folder, filename), []byte(header+filename), 0o600))
		}
	}
	path := filepath.Join(folder, "appliance.gns3a")
	r.check(os.WriteFile(path, must(json.Marshal(appliance)), 0o600))
	return path
}

func (r roundTrip) export(project string, withTemplates bool) *labfile.File {
	r.Helper()
	live := must(topology.Read(r.Context(), r.client, project))
	for i := range live.Nodes {
		if !withTemplates {
			live.Nodes[i].TemplateID = "" // 3.1 does not delete a template that is in use
		}
	}
	file, _, err := topology.Export(r.Context(), r.client, live)
	r.check(err)
	file, err = labfile.Parse(string(must(file.Topology())), nil)
	r.check(err)
	return file
}

// rebuild applies a file up to its links, since a placeholder cannot boot.
func (r roundTrip) rebuild(file *labfile.File, original map[string]any) {
	r.Helper()
	plan, err := topology.NewPlan(r.Context(), r.client, file, false)
	r.check(err)
	predicted, _, _ := plan.Node(0)
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	err = plan.Apply(ctx, topology.Observer{Changed: func(change topology.Change) {
		if change.Error != "" {
			r.Error(change)
		}
		if change.Kind == topology.OfLink || change.Error != "" {
			stop()
		}
	}})
	if ctx.Err() == nil || r.Failed() {
		r.Fatalf("the apply ended with %v", err)
	}
	rebuilt := r.describe(file.Name)
	if diff := cmp.Diff(original, rebuilt); diff != "" {
		r.Errorf("from template %q (-original +rebuilt):\n%s", file.Nodes[0].Template, diff)
	}
	if diff := cmp.Diff(rebuilt["ports"], portNames(predicted)); diff != "" {
		r.Errorf("ports (-real +predicted):\n%s", diff)
	}
	again, err := topology.NewPlan(r.Context(), r.client, file, false)
	r.check(err)
	if changes := slices.DeleteFunc(again.Changes(), func(c topology.Change) bool { return c.Action == topology.Start }); len(changes) > 0 {
		r.Errorf("a second apply would %v", changes)
	}
}

// describe is all that the server says of the node, but for what is its own: ids, addresses and template texts.
func (r roundTrip) describe(project string) map[string]any {
	graph := must(r.client.Projects.Graph(r.Context(), project))
	node := must(graph.Node("dut"))
	for _, adapter := range node.CustomAdapters {
		maps.DeleteFunc(adapter, func(_ string, value any) bool { return value == nil })
	}
	facts := maps.Clone(node.Properties)
	for key := range strings.FieldsSeq("console_type aux_type console_auto_start port_name_format port_segment_size first_port_name custom_adapters") {
		facts[key] = fmt.Sprint(node.Setting(key))
	}
	for key := range strings.FieldsSeq("mac_address mac_addr container_id application_id dynamips_id aux usage version builtin created_at updated_at template_id") {
		delete(facts, key)
	}
	maps.DeleteFunc(facts, func(_ string, value any) bool { return value == nil || value == "" })
	facts["type"], facts["symbol"], facts["ports"] = node.Type, node.Symbol, portNames(node)
	facts["startup configuration"] = must(r.client.Nodes.StartupConfig(r.Context(), node))
	var links []string
	for _, link := range graph.Links {
		links = append(links, link.String())
	}
	slices.Sort(links)
	facts["links"] = links
	return facts
}

func portNames(node gns3client.Node) (names []string) {
	for _, port := range node.Ports {
		names = append(names, fmt.Sprint(port.Name, " ", port.ShortName, " ", port.Slot, " ", port.LinkType))
	}
	return names
}
