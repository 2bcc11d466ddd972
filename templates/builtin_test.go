package templates

import (
	"path"
	"strings"
	"testing"
)

func TestABuiltinWithoutItsVariablesShowsSomeThatWork(t *testing.T) {
	for _, file := range builtinPaths() {
		template, _ := BuiltinTemplate(builtinName(file), path.Base(path.Dir(file)))
		_, err := template.Render(t.Context(), []Vars{{}})
		if err == nil {
			t.Fatalf("%s needs no variables", file)
		}
		_, example, _ := strings.Cut(err.Error(), "takes vars such as ")
		var vars Vars
		if err = vars.UnmarshalJSON([]byte(example)); err == nil {
			_, err = template.Render(t.Context(), []Vars{vars})
		}
		if err != nil {
			t.Errorf("%s with %q: %v", file, example, err)
		}
	}
}

func TestABuiltinDropsNoSetting(t *testing.T) {
	render := func(name, platform, text string) (string, error) {
		var vars Vars
		if err := vars.UnmarshalJSON([]byte(text)); err != nil {
			t.Fatal(err)
		}
		template, _ := BuiltinTemplate(name, platform)
		texts, err := template.Render(t.Context(), []Vars{vars})
		return strings.Join(texts, ""), err
	}
	for _, file := range builtinPaths() {
		name, platform := builtinName(file), path.Base(path.Dir(file))
		example := builtinVars[name]
		for at := 1; at < len(example); at++ {
			if example[at] != '{' {
				continue
			}
			if _, err := render(name, platform, example[:at+1]+`"mtu":9,`+example[at+1:]); err == nil || !strings.Contains(err.Error(), "cannot set mtu") {
				t.Errorf("%s with an unknown key at %d: %v", file, at, err)
			}
			if _, err := render(name, platform, example[:at+1]+`"x_mtu":9,`+example[at+1:]); err != nil {
				t.Errorf("%s with a note at %d: %v", file, at, err)
			}
		}
	}
	const bgp = `{"bgp":{"asn":1,"networks":["2001:db8::/32"],"neighbors":[{"address":"10.0.0.2","asn":1,"next_hop_self":true,"route_reflector_client":"no"},
		{"address":"2001:db8::2","asn":2,"route_reflector_client":true,"ebgp_multihop":2,"password":"x"}]}}`
	for _, platform := range []string{"frr", "cisco_ios"} {
		text, err := render("bgp", platform, bgp)
		ipv4, ipv6, _ := strings.Cut(text, "address-family ipv6")
		for want, in := range map[string]string{"10.0.0.2 next-hop-self": ipv4, "::2 ebgp-multihop 2": ipv4, "::2 password x": ipv4,
			"::2 activate": ipv6, "::2 route-reflector-client": ipv6, "network 2001:db8::/32": ipv6} {
			if err != nil || !strings.Contains(in, want) || strings.Contains(ipv4, "reflector") {
				t.Errorf("%s lacks %q: %v\n%s", platform, want, err, text)
			}
		}
	}
}
