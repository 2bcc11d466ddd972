package labfile_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/gns3client/topology/labfile"
)

func TestLaterEntriesAddToANode(t *testing.T) {
	file := load(t, everyIntentKey)
	got := map[string]string{}
	for _, node := range file.Nodes {
		text, _ := json.Marshal([]any{node.Template, node.Routing, node.Loopbacks, node.Vars, node.Properties, node.IP, node.IP6, node.Gateway6})
		got[node.Name] = string(text)
	}
	for name, parts := range map[string][]string{
		"r1":   {`"Area":1,"Hello":2,"Cost":5`, `"ASN":65000,"Reflector":true`, `"Area":"49.0010","Level":"1-2"`, `["10.9.0.9","2001:db8::1"],{"a":1,"b":2}`},
		"r2":   {`"OSPF":null`, `"ASN":4294967295`, `"To":"default","Via":"r1","Distance":200`},
		"r3":   {`"To":"10.5.0.0/16","Via":"blackhole"`, `{"console_type":"telnet"}`},
		"pc01": {`["VPCS",{"OSPF":null,"ISIS":null,"BGP":null`, `"10.1.0.2/24","2001:db8:1::2/64","2001:db8:1::1"`},
		"pc02": {`"","",""]`},
	} {
		for _, part := range parts {
			if !strings.Contains(got[name], part) {
				t.Errorf("%s lacks %s: %s", name, part, got[name])
			}
		}
	}
}

const twelve = "name: lab\ntopology:\n  defaults: {template: FRR}\n  nodes:\n    r[1-12]:\n    s[1,3]p[1-2]:\n  links:\n"

func TestShapes(t *testing.T) {
	for shape, want := range map[string]string{
		`{ring: "r[10-12]"}`:             "r10 - r11, r11 - r12, r12 - r10",
		`{ring: [r2, r1]}`:               "r2 - r1",
		`{chain: [r9, "s1*"]}`:           "r9 - s1p1, s1p1 - s1p2",
		`{mesh: "r1?"}`:                  "r10 - r11, r10 - r12, r11 - r12",
		`{pair: ["s*1:e3", "r[11-12]"]}`: "s1p1:e3 - r11, s3p1:e3 - r12",
		`["s[3-3]*", "r[1,10]"]`:         "s3p1 - r1, s3p1 - r10, s3p2 - r1, s3p2 - r10",
		`["r[1-3]", "r[1-2]"]`:           "r1 - r2, r3 - r1, r3 - r2",
	} {
		file, err := labfile.Parse(twelve+"  - "+shape, nil)
		if err != nil {
			t.Fatal(shape, err)
		}
		var links []string
		for _, link := range file.Links {
			links = append(links, link.Ends.String())
		}
		if got := strings.Join(links, ", "); got != want {
			t.Errorf("%s gives %s, want %s", shape, got, want)
		}
	}
}

func TestOnlyAddressingOrRoutingTurnsAddressesOn(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "    r: {ip: 10.0.0.1/24, ospf: false}": false,
		"addressing: auto": true, "    r: {ospf: }": true, "    r: {isis: true}": true, "    r: {bgp: 1}": true, "    r: {routes: {default: pc1}}": true,
	} {
		if file, err := labfile.Parse(twoPCs+text, nil); err != nil || (file.Addressing != nil) != want {
			t.Errorf("%q: %v, %+v", text, err, file)
		}
	}
}

func TestMistakesInIntent(t *testing.T) {
	for text, want := range map[string]string{
		twoPCs + "    r[4-1]:":                               `line 7: "r[4-1]": "4-1" is not a number or a rising range`,
		twoPCs + "    r[1-999999999]:":                       "more than the limit of 5000",
		twoPCs + "    r[1-99]s[1-99]:":                       "more than the limit of 5000",
		twoPCs + "    r[1-4999]:":                            "line 7: the nodes pass the limit of 5000",
		twoPCs + "    r[1-5]:\n    r[1-2]: {ospf: {ara: 1}}": `line 8: unknown key "ara" in ospf; did you mean "area"?`,
		twoPCs + "    r: {bgp: {reflector: true}}":           "line 7: bgp needs an asn",
		twoPCs + "    r: {bgp: {asn: 0}}":                    "asn is a whole number from 1",
		twoPCs + "    r: {isis: {area: 49.1}}":               "IS-IS area such as 49.0001",
		twoPCs + "    r: {loopback: 10.0.0.1/24}":            "loopback is a single address",
		twoPCs + "    r: {ip: [10.0.0.1/24, 10.0.1.1/24]}":   "one for IPv4 and one for IPv6",
		twoPCs + "    r: {routes: [{to: default}]}":          `a route needs "via"`,
		twoPCs + "  addressing: auto":                        "it belongs at the top of the file",
		twoPCs + "addressing: {lan: 10.0.0.1/16}":            "line 7: lan 10.0.0.1/16 has host bits set; the network is 10.0.0.0/16",
		twoPCs + "addressing: {ipv4: false}":                 "needs ipv6: true",
		twoPCs + "addressing: {ipv6: \"2001:db8::/64\"}":     "/62 or shorter",
		twelve + `  - {ring: "x*"}`:                          `line 8: no node of the topology matches "x*"`,
		twelve + `  - {ring: "r[11-13]"}`:                    `node "r13" is not in the topology`,
		twelve + `  - {ring: r1}`:                            "ring needs two nodes or more",
		twelve + `  - {ring: "r*", mesh: "r*"}`:              "one of ring, chain, mesh and pair",
		twelve + `  - {pair: ["r*", "s*"]}`:                  "12 nodes on one side and 4 on the other",
		twelve + `  - ["r1:e0", "s*"]`:                       "port r1:e0 is already used on line 8",
		twelve + `  - {ring: "r*", vlan: 2, trunk: 3}`:       "a vlan or a trunk, not both",
		twelve + `  - {ring: "r*", trunk: [0]}`:              "trunk lists VLANs from 1 to 4094",

		strings.Replace(twelve, "12", "4000", 1) + `  - {mesh: "r*"}`:              fmt.Sprint("the links pass the limit of ", labfile.MaxLinks),
		strings.Replace(twelve, "12", "40", 1) + `  - {ring: "r*", trunk: 1-4094}`: "the VLANs of all trunks pass the limit",
		"name: a\ntopology: {defaults: {ospf: true}, nodes: {r: {template: X}}}":   "no node gets the routing in defaults",
	} {
		_, err := labfile.Parse(text, nil)
		wantError(t, err, want)
	}
}
