//go:build netlab

package intent_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/devicecfg/lab"
	"github.com/gns3kit/gns3kit/devicecfg/network"
)

var netlabLabs = flag.Int("netlab-labs", 20, "how many random labs to compare with netlab")

// netlabDevices has netlab's device for each template. It has none for Dynamips, which is IOS under other interface names.
var netlabDevices = map[string]string{"IOSv": "iosv", "IOU": "iol", "c7200": "iosv", "vEOS": "eos", "vJunos-router": "vjunos-router", "VyOS": "vyos"}

type object = map[string]any

// TestAgainstNetlab renders the same labs with both tools. netlab is given the topology, the addresses and the areas,
// and finds interface names, sessions, passive interfaces and networks itself. Each statement of one must be
// among the other's, or in testdata/netlab.txt with the reason why not.
func TestAgainstNetlab(t *testing.T) {
	rules := readRules(t)
	type tally struct{ routers, same, ours, theirs int }
	counts, unexplained := map[string]*tally{}, map[string]string{}
	templates := slices.Sorted(maps.Keys(netlabDevices))
	for seed := *firstSeed; seed < *firstSeed+uint64(*netlabLabs); seed++ {
		resolved := must(lab.Resolve(t.Context(), parse(t, strings.Replace(randomLab(seed, true, templates...), "tests:", "x-tests:", 1))))(t)
		folder := t.TempDir()
		must(0, os.WriteFile(filepath.Join(folder, "topology.yml"), must(json.Marshal(netlabTopology(resolved)))(t), 0o600))(t)
		create := exec.CommandContext(t.Context(), "netlab", "create", "-o", "config")
		create.Dir, create.Env = folder, append(os.Environ(), "HOME="+folder)
		if output, err := create.CombinedOutput(); err != nil {
			t.Errorf("lab %d: %v\n%s", seed, err, output)
			continue
		}
		for i, node := range resolved.Network.Nodes {
			if node.Role != network.Router {
				continue
			}
			var text string
			for _, file := range must(filepath.Glob(filepath.Join(folder, "node_files", node.Name, "*")))(t) {
				text += string(must(os.ReadFile(file))(t)) + "\n"
			}
			template := resolved.File.Nodes[i].Template
			count := cmp.Or(counts[template], &tally{})
			counts[template], count.routers = count, count.routers+1
			sides := map[string]map[string]bool{"ours": rules.statements(node.Platform, resolved.Configs[i]), "theirs": rules.statements(node.Platform, text)}
			for side, other := range map[string]string{"ours": "theirs", "theirs": "ours"} {
				for statement := range sides[side] {
					switch {
					case sides[other][statement]:
						count.same++
					case !rules.explains(side, node.Platform, statement):
						unexplained[node.Platform+" "+side+": "+regexp.MustCompile(`[\d.:/]*\d[\da-f.:/]*`).ReplaceAllString(statement, "N")] = fmt.Sprintf("lab %d %s: %s", seed, node.Name, statement)
					case side == "ours":
						count.ours++
					default:
						count.theirs++
					}
				}
			}
		}
	}
	for _, shape := range slices.Sorted(maps.Keys(unexplained)) {
		where, _, _ := strings.Cut(shape, ":")
		t.Errorf("%s, %s", where, unexplained[shape])
	}
	for _, template := range templates {
		count := cmp.Or(counts[template], &tally{})
		t.Logf("%s: %d routers, %d statements alike, %d only ours, %d only netlab's", template, count.routers, count.same/2, count.ours, count.theirs)
		if count.same == 0 {
			t.Errorf("nothing was compared for %s", template)
		}
	}
}

func addressesOf(i network.Interface) object {
	addresses := object{"ipv4": false, "ipv6": false}
	for _, address := range i.Addresses {
		addresses[string(network.FamilyOf(address.Addr()))] = address.String()
	}
	return addresses
}

func netlabTopology(resolved *lab.Resolved) object {
	nodes, allVLANs := object{}, object{}
	for i, node := range resolved.Network.Nodes {
		nodes[node.Name] = object{"device": "linux", "module": []string{}}
		if node.Role == network.Router {
			nodes[node.Name] = netlabRouter(resolved, i)
		}
	}
	var links []object
	for l, link := range resolved.Network.Links {
		written := resolved.File.Links[l]
		entry, trunk := object{}, object{}
		var ends []object
		for side, end := range link.Ends {
			node := resolved.Network.Node(end.Node)
			own := object{"node": end.Node}
			var adapter int
			if _, err := fmt.Sscanf(written.Ends[side].Port, "%d/0", &adapter); err == nil {
				if own["ifindex"] = adapter; node.Platform == "juniper_junos" { // netlab counts its data ports from 0
					own["ifindex"] = adapter - 1
				}
			}
			if resolved.File.Nodes[slices.Index(resolved.Network.Nodes, node)].Template == "c7200" {
				own["ifname"] = end.Interface
			}
			vlans := object{}
			for _, i := range node.Interfaces {
				if i.Name == end.Interface && written.Trunk == nil {
					maps.Copy(own, netlabInterface(i, entry))
				} else if i.Parent == end.Interface {
					name, vlan := fmt.Sprint("v", i.VLAN), object{"id": i.VLAN, "mode": "route"}
					trunk[name], allVLANs[name], vlans[name] = object{}, vlan, netlabInterface(i, vlan)
					delete(vlan, "prefix") // a routed VLAN has one on each link
				}
			}
			if ends = append(ends, own); len(vlans) > 0 {
				own["vlan.trunk"] = vlans
			}
		}
		if entry["interfaces"] = ends; len(trunk) > 0 {
			entry["vlan.trunk"] = trunk
		}
		links = append(links, entry)
	}
	return object{"provider": "external", "nodes": nodes, "links": links, "vlans": allVLANs}
}

// netlabInterface returns an interface's own settings, and adds to link those that both ends share.
func netlabInterface(i network.Interface, link object) object {
	prefix := object{}
	for _, address := range i.Addresses {
		prefix[string(network.FamilyOf(address.Addr()))] = address.Masked().String()
	}
	if link["prefix"] = prefix; i.MTU != 0 {
		link["mtu"] = i.MTU
	}
	own := addressesOf(i)
	if ospf := cmp.Or(i.OSPF, i.OSPF6); ospf != nil {
		if own["ospf.area"] = ospf.Area; ospf.Cost != 0 {
			own["ospf.cost"] = ospf.Cost
		}
	}
	if i.ISIS != nil && i.ISIS.Cost != 0 {
		own["isis.metric"] = i.ISIS.Cost
	}
	return own
}

func netlabRouter(resolved *lab.Resolved, index int) object {
	node, written := resolved.Network.Nodes[index], resolved.File.Nodes[index]
	loopback := node.Interfaces[0]
	modules := []string{"vlan"}
	router := object{"device": netlabDevices[written.Template], "loopback": addressesOf(loopback)}
	if process := cmp.Or(node.OSPF, node.OSPF6); process != nil {
		modules, router["ospf.area"], router["router_id"] = append(modules, "ospf"), cmp.Or(loopback.OSPF, loopback.OSPF6).Area, process.RouterID
	}
	if node.ISIS != nil {
		modules, router["isis.net"], router["isis.instance"] = append(modules, "isis"), node.ISIS.NET, "one"
	}
	if node.BGP != nil {
		modules, router["bgp.as"], router["router_id"] = append(modules, "bgp"), node.BGP.AS, node.BGP.RouterID
		if *written.BGP.Reflector { // netlab takes any rr, even false, for a fellow reflector
			router["bgp.rr"] = true
		}
	}
	var routes []object
	for _, route := range node.Routes {
		family, hop := string(network.FamilyOf(route.Prefix.Addr())), object{"discard": true}
		if !route.Discard {
			hop = object{family: route.NextHops[0].Address}
		}
		routes = append(routes, object{family: route.Prefix, "nexthop": hop})
	}
	// netlab has no static routes for VyOS.
	if routes != nil && written.Template != "VyOS" {
		modules, router["routing.static"] = append(modules, "routing"), routes
	}
	router["module"] = modules
	return router
}

// rule is a line of testdata/netlab.txt.
type rule struct {
	platform, pattern *regexp.Regexp
	action, write     string
}

type ruleList []rule

func readRules(t *testing.T) (rules ruleList) {
	for line := range strings.Lines(string(must(os.ReadFile("testdata/netlab.txt"))(t))) {
		if parts := strings.SplitN(strings.TrimSpace(line), " ", 3); len(parts) == 3 && parts[0] != "#" {
			pattern, write, _ := strings.Cut(parts[2], " => ")
			rules = append(rules, rule{regexp.MustCompile(parts[1]), regexp.MustCompile(pattern), parts[0], write})
		}
	}
	return rules
}

func (rules ruleList) explains(side, platform, statement string) bool {
	return slices.ContainsFunc(rules, func(r rule) bool {
		return r.action == side && r.platform.MatchString(platform) && r.pattern.MatchString(statement)
	})
}

// statements returns each line of a configuration behind its sections, in lower case and in the spelling that the rules agree on.
func (rules ruleList) statements(platform, config string) map[string]bool {
	found := map[string]bool{}
	var sections []string
	config = strings.NewReplacer("}protocols", "}\nprotocols", "'", "", `"`, "").Replace(strings.ToLower(config))
	for line := range strings.Lines(regexp.MustCompile(`(?s)\[[^\]]*\]`).ReplaceAllStringFunc(config, func(list string) string { return strings.Join(strings.Fields(list), " ") })) {
		text := strings.TrimSuffix(strings.Join(strings.Fields(line), " "), ";")
		switch {
		case text == "" || text[0] == '!' || text[0] == '#' || strings.HasPrefix(text, "exit"):
			continue
		case platform == "vyos" && !strings.HasPrefix(text, "set "):
			continue // the shell script around the configuration
		case text == "}":
			sections = sections[:len(sections)-1]
			continue
		case strings.HasSuffix(text, "{"):
			sections = append(sections, strings.TrimSuffix(text, " {"))
			continue
		case platform == "juniper_junos" || platform == "vyos":
			text = strings.Join(append(slices.Clone(sections), strings.TrimPrefix(text, "set ")), " ")
		case line[0] != ' ':
			sections = []string{text}
		case strings.HasPrefix(text, "address-family "):
			sections = []string{sections[0], text}
			continue
		default:
			text = strings.Join(sections, " > ") + " > " + text
		}
		for _, r := range rules {
			if r.action == "spell" && r.platform.MatchString(platform) {
				text = r.pattern.ReplaceAllString(text, r.write)
			}
		}
		found[text] = true
	}
	return found
}
