package templating

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gns3kit/gns3kit/api-tests/harness"
	"github.com/gns3kit/gns3kit/templates"
)

// renderWithAnsible renders each source as a file in folder, here and in Ansible.
func renderWithAnsible(t *testing.T, folder, varsText string, sources []string) (ours, ansible []outcome) {
	t.Helper()
	vars := must(templates.ReadVars(writeFile(t, folder, "vars.yaml", varsText)))(t)
	var paths []string
	for i, source := range sources {
		paths = append(paths, writeFile(t, folder, fmt.Sprintf("%d.j2", i), source))
		template := must(templates.ReadFile(paths[i]))(t)
		template.Ansible = true
		ours = append(ours, outcomeOf(template.Render(t.Context(), []templates.Vars{vars})))
	}
	request := []map[string]any{{"Vars": varsText, "Paths": paths}}
	return ours, runPython[[]outcome](t, "testdata/reference_ansible.py", request, "ansible==12.3.0", "netaddr==1.3.0")
}

func writeFile(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTemplatesGiveAnsiblesText(t *testing.T) {
	t.Parallel()
	folder, vars := t.TempDir(), string(must(os.ReadFile("testdata/vars.yaml"))(t))
	var sources []string
	for _, file := range must(txtar.ParseFile("testdata/ansible.txtar"))(t).Files {
		switch text := string(file.Data); {
		case file.Name == "more.yaml":
			vars += text
		case file.Name == "expressions.txt":
			for line := range strings.Lines(text) {
				sources = append(sources, "{% for each in ["+line+"] %}[{{ each }}]\n{% endfor %}")
			}
		case strings.HasPrefix(file.Name, "parts/"):
			writeFile(t, folder, file.Name, text)
		default:
			sources = append(sources, text)
		}
	}
	ours, ansible := renderWithAnsible(t, folder, vars, sources)
	for i, source := range sources {
		if ours[i] != ansible[i] || ours[i].Error != "" {
			t.Errorf("%s\n ours    %q\n Ansible %q", source, ours[i], ansible[i])
		}
	}
}

const (
	subjects = `10.1.2.3/24 10.1.2.0/24 10.1.2.255/24 10.1.2.3 10.1.2.3/32 10.1.2.0/31 10.1.2.1/30 10.1.2.3/30 8.8.8.8/255.255.0.0 ` +
		`10.1.2.3/0.0.0.255 64.0.0.0/2 127.0.0.1 224.0.0.5 169.254.1.1/16 255.255.255.0 2001:DB8::1/64 2001:db8::/64 2001:db8::/127 2a00::1 ` +
		`fe80::1 fd00::/8 ::ffff:10.0.0.1 167772161 167772161/8 10.1.2 10.1.2.3/33 010.1.2.3 host 1a:2b:3c:4d:5e:f 001A.2b3c.4d5e`
	queries = `address address/prefix bool broadcast cidr first_usable host hostmask int ip/prefix ip_netmask ipv4 ipv6 last_usable link-local ` +
		`loopback multicast net netmask network network/prefix network_netmask network_wildcard next_usable peer prefix previous_usable ` +
		`private public range_usable revdns size size_usable type unicast version wrap 0 1 -1 256 10.0.0.0/8 2001:db8::/32`
	otherCalls = `ipaddr ipv4 ipv6 ipwrap ipmath(5) ipmath(-300) ipsubnet ipsubnet(26) ipsubnet(26,1) ipsubnet(26,-1) ipsubnet(20,0) ipsubnet(126,9) ` +
		`ipsubnet('10.0.0.0/8') next_nth_usable(2) previous_nth_usable(2) network_in_network('10.1.2.0/25') network_in_usable('10.1.2.1') ` +
		`nthhost(0) nthhost(-2) hwaddr hwaddr('cisco') hwaddr('linux') hwaddr('unix') hwaddr('bare') hwaddr('eui48') hwaddr('pgsql') macaddr('int')`
)

func TestAddressFiltersAndWhitespaceGiveAnsiblesTextOrARefusal(t *testing.T) {
	t.Parallel()
	calls := strings.Fields(otherCalls)
	for query := range strings.FieldsSeq(queries) {
		calls = append(calls, "ipaddr('"+query+"')")
	}
	var sources []string
	for subject := range strings.FieldsSeq(subjects) {
		for _, call := range calls {
			sources = append(sources, fmt.Sprintf("={{ ['%s'|ansible.utils.%s] }}", subject, call))
		}
	}
	random := rand.New(rand.NewPCG(*seed, 1))
	for range *generated / 10 {
		sources = append(sources, expand(random, "§H=§W§W§W", 2))
	}
	ours, ansible := renderWithAnsible(t, t.TempDir(), "id: 7", sources)
	var same, refused int
	for i, source := range sources {
		switch {
		case strings.Contains(ours[i].Error, "internal error"), ours[i].Error == "" && ours[i] != ansible[i]:
			t.Errorf("%q:\n ours    %q\n Ansible %q", source, ours[i], ansible[i])
		case ours[i].Error == "":
			same++
		case ansible[i].Error == "":
			refused++
		}
	}
	t.Logf("of %d templates, %d gave Ansible's text and %d that it renders were refused", len(sources), same, refused)
	if same < len(sources)*3/4 || refused > same/20 {
		t.Error("too few templates were compared")
	}
}

func TestCommandsPassFilesAndSettingsOn(t *testing.T) {
	t.Parallel()
	harness.Script(t, "testdata/files", nil)
}
