package templates_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/templates"
	"github.com/gns3kit/gns3kit/templates/values"
)

const referringVars = `
peers: [192.0.2.1]
ntp: "{{ peers[0] }}"
port: "{{ 20 + 2 }}"
password: "a{{b"
from_env: "{{ lookup('env', 'PASS') }}"
absent: "{{ gone }}"
odd: "{{ peers|frobnicate }}"
locked: "{{ undef('no vault password') }}"
ping: "{{ pong }}"
pong: "{{ ping }}"
note: "to {{ ntp }}\nreload"
slow: "{% for i in range(10**15) %}{% endfor %}"
role: r1
hostvars:
  r2: {role: spine, label: "{{ role }}-{{ hostvars.r3.label }}", odd: "{{ gone }}"}
  r3: {role: leaf, label: "{{ role }}"}
`

func TestVariablesThatReferToVariables(t *testing.T) {
	t.Parallel()
	vars := parseVars(t, referringVars)
	vars.Set("literal", templates.Escape("{{ ntp }}"))
	for source, want := range map[string]string{
		`{{ ntp }} {{ port + 1 }} {{ password }} {{ literal }}`: "192.0.2.1 23 a{{b {{ ntp }}",
		`{{ hostvars.r2.label }} {{ absent|default(1) }}`:       "spine-leaf 1",
		`{{ absent }}`:                `error: in the variable "absent": "gone" is not defined`,
		`{{ odd|default(1) }}`:        `error: in the variable "odd": the filter "frobnicate"`,
		`{{ locked is defined }}`:     "error: no vault password",
		`{{ from_env }}`:              `error: lookup("env") is refused`,
		`{{ ping|default(1) }}`:       `error: "ping" refers to itself`,
		`description {{ note }}`:      `error: "note" holds a line break`,
		`{{ slow|default(1) }}`:       "error: ran past the limit",
		`{{ gone|mandatory }}`:        `error: mandatory variable is missing: "gone" is not defined`,
		`{{ gone|mandatory("why") }}`: "error: why",
	} {
		expect(t, templates.Template{Text: source}, vars, want)
	}
	vars.Set("slow", 0)
	for source, want := range map[string]string{
		`{{ .ntp }} {{ add .port 1 }} {{ .literal }}`: "192.0.2.1 23 {{ ntp }}",
		`{{ upper .absent }}`:                         `error: in the variable "absent"`,
		`{{ .hostvars.r3.label }}`:                    "error: only in a Jinja2 template",
	} {
		expect(t, templates.Template{Text: source}, vars, want)
	}
}

func TestResolver(t *testing.T) {
	resolver := templates.NewResolver(t.Context())
	defer resolver.Close()
	resolver.Getenv = func(name string) (string, error) { return "value of " + name, nil }
	vars := parseVars(t, referringVars)
	for name, want := range map[string]any{"port": int64(22), "from_env": "value of PASS", "password": "a{{b", "gone": nil} {
		if got, err := resolver.Value(vars, name); got != want || err != nil {
			t.Errorf("%s: got %#v, %v", name, got, err)
		}
	}
	if _, err := resolver.Value(vars, "absent"); !strings.HasPrefix(fmt.Sprint(err), `in the variable "absent"`) {
		t.Error(err)
	}
}

func TestUntypedText(t *testing.T) {
	vars := parseVars(t, `{vlan: "10", shut: yes, port: {shut: "off"}, names: {10: users}}`)
	vars.Set("cell", values.Blank{})
	vars.Set("host", parseVars(t, `{site: "{{ vlan }}"}`).Named("r1"))
	for source, want := range map[string]string{
		`{{ shut == true }}`:                                        "error: pass it through |bool",
		`{{ port.shut != false }}`:                                  "error: pass it through |bool",
		`{{ shut is sameas true }}`:                                 "error: pass it through |bool",
		`{{ [port]|selectattr("shut", "false")|list }}`:             "error: pass it through |bool",
		`{{ 10 == vlan }}`:                                          "error: pass it through |int",
		`{{ vlan in [20, 10] }}`:                                    "error: pass it through |int",
		`{{ vlan in range(20) }}`:                                   "error: pass it through |int",
		`{{ names[vlan]|default("") }}`:                             "error: pass it through |int",
		`{{ vlan in names }}`:                                       "error: pass it through |int",
		`{{ vlan == 20 }} {{ shut == false }}`:                      "False False",
		`{{ vlan == "10" and vlan|int == 10 and shut|bool }}`:       "True",
		`Vlan{{ cell }}`:                                            `error: "cell" is an empty cell`,
		`{{ "Vlan" ~ cell }}`:                                       `error: "cell" is an empty cell`,
		`{{ cell|int }}`:                                            `error: "cell" is an empty cell`,
		`{{ not cell }} {{ cell == "" }} {{ cell|length }}`:         "True True 0",
		`{{ cell|default(1) }} {{ cell is defined }} {{cell|bool}}`: "1 False False",
		`Vlan{{ .cell }}`:                                           "error: an empty cell",
		`{{ not .cell }} {{ eq .cell "" }} {{ .cell | default 1 }}`: "true true 1",
		`{{ host }} {{ host|upper }} {{ host ~ "." ~ host.site }}`:  "r1 R1 r1.10",
	} {
		expect(t, templates.Template{Text: source}, vars, want)
	}
}
