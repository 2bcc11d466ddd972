package templates

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

// BuiltinPrefix marks the name of a built-in template where a template or its file is expected: "builtin:ospf".
const BuiltinPrefix = "builtin:"

//go:embed builtin
var builtinFiles embed.FS

// builtinVars has the smallest variables that each built-in template takes. A model sees no manual, only errors.
var builtinVars = map[string]string{
	"interfaces":    `{"interfaces":[{"name":"eth0","address":"10.0.0.1/24"}]}`,
	"static_routes": `{"routes":[{"prefix":"10.2.0.0/24","via":"10.0.0.2"}]}`,
	"ospf":          `{"ospf":{"networks":[{"prefix":"10.0.0.0/24","area":0}]}}`,
	"bgp":           `{"bgp":{"asn":65001,"neighbors":[{"address":"10.0.0.2","asn":65002}],"networks":["10.1.0.0/24"]}}`,
	"vlans":         `{"vlans":[{"id":10,"name":"users","ports":["Gi0/1"]}]}`,
}

// builtinKeys has, for each built-in template, the lists of mappings that it reads, each with the keys that it knows.
var builtinKeys = map[string][][2]string{
	"interfaces":    {{"interfaces", "name address ipv6_address description shutdown"}},
	"static_routes": {{"routes", "prefix via distance"}},
	"ospf":          {{"[ospf]", "networks router_id passive process"}, {"ospf.networks", "prefix area"}},
	"bgp": {{"[bgp]", "asn neighbors router_id networks"},
		{"bgp.neighbors", "address asn description update_source ebgp_multihop password next_hop_self route_reflector_client"}},
	"vlans": {{"vlans", "id name ports"}},
}

// refuseOtherKeys is Jinja2 that prints nothing, and fails on a setting that a built-in template would leave out.
const refuseOtherKeys = `{%% for entry in %[2]s %%}{%% for key in entry if key not in "%[3]s".split() and not (key ~ "").startswith("x_") %%}` +
	`{{ undef("builtin:%[1]s cannot set " ~ key ~ " (it knows %[3]s); use a template of your own, or rename the key x_" ~ key ~ " to have it ignored") }}` +
	`{%% endfor %%}{%% endfor %%}`

func builtinPaths() []string {
	paths, _ := fs.Glob(builtinFiles, "builtin/*/*.j2") // fails only on a bad pattern
	return paths
}

func builtinName(file string) string { return strings.TrimSuffix(path.Base(file), ".j2") }

// BuiltinTemplate returns one or more built-in templates, named with spaces or line breaks between them, as one.
// It refuses a key that they have no line for.
func BuiltinTemplate(names, platform string) (Template, error) {
	var template Template
	for name := range strings.FieldsSeq(names) {
		text, err := Builtin(name, platform)
		if err != nil {
			return Template{}, err
		}
		name = strings.TrimPrefix(name, BuiltinPrefix)
		template.Text += text + "\n"
		for _, known := range builtinKeys[name] {
			template.Text += fmt.Sprintf(refuseOtherKeys, name, known[0], known[1])
		}
		template.Usage = strings.TrimSpace(fmt.Sprintf("%s\n%s%s takes vars such as %s", template.Usage, BuiltinPrefix, name, builtinVars[name]))
	}
	return template, nil
}

// Builtin returns the source of a built-in template (interfaces, static_routes, ospf, bgp or vlans)
// for a platform (frr or cisco_ios). The name may carry BuiltinPrefix.
func Builtin(name, platform string) (string, error) {
	name = strings.TrimPrefix(name, BuiltinPrefix)
	var names, platforms []string
	for _, file := range builtinPaths() {
		fileName, filePlatform := builtinName(file), path.Base(path.Dir(file))
		names = append(names, fileName)
		if fileName != name {
			continue
		}
		if filePlatform == platform {
			source, err := builtinFiles.ReadFile(file)
			return string(source), err
		}
		platforms = append(platforms, filePlatform)
	}
	if len(platforms) == 0 {
		return "", fmt.Errorf("there is no built-in template %q%s", name, nearest.Hint(name, names))
	}
	return "", fmt.Errorf("the built-in template %q exists for %s, not for platform %q; pass a template of your own",
		name, strings.Join(platforms, " and "), platform)
}
