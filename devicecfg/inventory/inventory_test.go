package inventory

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func ExampleRead() {
	devices, err := Read("testdata/devices.csv")
	vlan, _ := devices[0].Vars.Get("vlan")
	fmt.Println(devices[0].Name, devices[0].Connect, vlan, err)
	// Output: sw1 telnet 192.0.2.9 2001 010 <nil>
}

func readText(t *testing.T, extension, text string) ([]Device, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "devices."+extension)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const want = "sw1|ssh a@b|frr|010|x, y\n2|telnet c||020|Köln\n"
	for name, text := range map[string]string{
		"clean.csv":       "name,connect,platform,vlan,site_name\nsw1,ssh a@b,frr,010,\"x, y\"\n2,telnet c,,020,Köln\n",
		"excel.CSV":       "\ufeffsep=;\r\nName;Connect;Platform;VLAN;Site Name;;\r\nsw1;ssh a@b;frr;010;x, y;;\r\n;;;;;;\r\n2;telnet c;;020;Köln;;\r\n",
		"title.csv":       "Devices, \"2024\n\n,name, connect ,platform,vlan,site-name\n,sw1, ssh a@b, frr, 010, \"x, y\"\n# off,ssh z\n,2,telnet c,,020 ,Köln",
		"tabs.tsv":        "device_name\tconnect\tdevice_type\tvlan\tsite_name\nsw1\tssh a@b\tfrr\t010\tx, y\n2\ttelnet c\t\t020\tKöln\n",
		"joined.csv":      "name,connect,platform,vlan,site_name\nsw1,ssh a@b,frr,010,\"x, y\"\nname,connect,platform,vlan,site_name\n2,telnet c,,020,Köln\n",
		"list.yaml":       "- {name: sw1, connect: ssh a@b, platform: frr, vlan: 010, site_name: 'x, y'}\n- {Name: 2, connect: telnet c, vars: {vlan: 020, site_name: Köln}}",
		"by name.yml":     "common: &common {vlan: 010, site_name: Köln}\ndevices:\n  sw1: {<<: *common, connect: ssh a@b, platform: frr, site_name: 'x, y'}\n  2: {<<: *common, connect: telnet c, vlan: 020}",
		"tab indent.json": "[\n\t{\"name\": \"sw1\", \"connect\": \"ssh a@b\", \"platform\": \"frr\", \"vlan\": \"010\", \"site_name\": \"x, y\"},\n\t{\"name\": 2, \"connect\": \"telnet c\", \"platform\": null, \"vlan\": \"020\", \"site_name\": \"K\\u00f6ln\"}]",
	} {
		devices, err := readText(t, filepath.Ext(name)[1:], text)
		var got strings.Builder
		for _, device := range devices {
			vlan, _ := device.Vars.Get("vlan")
			site, _ := device.Vars.Get("site_name")
			fmt.Fprintf(&got, "%s|%s|%s|%v|%v\n", device.Name, device.Connect, device.Platform, vlan, site)
		}
		if got.String() != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got.String(), err)
		}
	}
}

func TestVariablesOfARow(t *testing.T) {
	devices, err := readText(t, "csv", "name,connect,ASN,note\nr1,ssh a,65000.10,\n")
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"asn":"65000.10","ASN":"65000.10","note":"","name":"r1"}`
	if got, _ := json.Marshal(devices[0].Vars); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestProblemsAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"csv", "name,connect\nr1,ssh a\n\nR1,ssh b\n,ssh c\n", "line 4: the name \"R1\" is already used on line 2\nline 5: the device has no name"},
		{"csv", "name,conect\nr1,ssh a\n", `line 1: the header has no "connect" column, only name, conect`},
		{"csv", "r1,ssh a\n", "no header row"},
		{"csv", "name,connect\n", "lists no devices"},
		{"csv", "name,connect,Vlan,vlan\n", `two "vlan" columns`},
		{"csv", "title\nname,connect,site\nr1,ssh a,Paris, France\n", `line 3: "France" is in column 4, which has no heading`},
		{"csv", "name,connect,site\nr1,ssh a\n", "line 2: the row fills 2 of the header's 3 columns"},
		{"csv", "name,connect\nr1,\"ssh a\nr2,ssh b\n", "line 2: extraneous or missing \""},
		{"csv", "name,connect\nr1,\n", `line 2: "r1" has no connect command`},
		{"csv", "name,connect\n\"r1\nreload\",ssh a\n", "line 2: name \"r1\\nreload\" holds a line break"},
		{"csv", "name,connect\n" + strings.Repeat(",x\n", 15), "and 5 more"},
		{"csv", "name,connect\n" + strings.Repeat("a,b\n", MaxDevices+1), "limit of 50000 devices"},
		{"csv", "name,connect" + strings.Repeat(",", MaxColumns), "limit of 500 columns"},
		{"yaml", "- {name: r1, connect: a}\n- {name: r1, connect: b}", "line 2: the name \"r1\" is already used on line 1"},
		{"yaml", "r1: {name: r2, connect: a}", "line 1: name is given twice"},
		{"yaml", "- r1", "line 1: a device is a mapping"},
		{"yaml", "- {name: [r1], connect: a}", "name must be text"},
		{"yaml", "defaults: {platform: frr}\ndevices: []", `line 1: "defaults" beside "devices" would not be read`},
		{"xlsx", "", "save a spreadsheet as CSV"},
	} {
		if _, err := readText(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.60q: got %v, want an error with %q", c[1], err, c[2])
		}
	}
}

func TestMatch(t *testing.T) {
	devices := []Device{{Name: "sw1"}, {Name: "r[1]"}, {Name: "sw2"}, {Name: "r1"}}
	for patterns, want := range map[string]string{
		"":         "sw1 r[1] sw2 r1 <nil>",
		"sw2 sw*":  "sw1 sw2 <nil>",
		"r[1]":     "r[1] <nil>",
		"sw1 sww2": `no device matches "sww2"; did you mean "sw2" or "sw1"?`,
	} {
		matched, err := Match(devices, strings.Fields(patterns))
		var got []string
		for _, device := range matched {
			got = append(got, device.Name)
		}
		if got := strings.Join(append(got, fmt.Sprint(err)), " "); got != want {
			t.Errorf("%q: got %s, want %s", patterns, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("title\nname;connect;x\n\"a\nb\";ssh c;1\n")
	f.Add("a: &a {connect: x}\ndevices:\n  r1: {<<: *a, vars: {b: [1]}}\n  r2: *a")
	f.Add(`[{"name": "\ud83d\ude00", "connect": "x"}]`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, extension := range []string{"csv", "yaml", "ini"} {
			devices, err := readText(t, extension, text)
			for _, device := range devices {
				if err == nil && (device.Name == "" || device.Connect == "" && device.Err == nil || strings.ContainsAny(device.Name+device.Connect, "\r\n")) {
					t.Errorf("accepted %+v", device)
				}
			}
		}
	})
}
