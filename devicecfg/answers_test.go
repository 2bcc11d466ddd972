package devicecfg_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/devicecfg"
)

func TestARejectionShapedLikeALogMessage(t *testing.T) {
	for _, message := range []string{
		"%QOS-3-NO_ROOM: No room for policy P",
		"%PORT-5-SPEED: Unable to set the speed",
		"*Mar  1 00:01:02.345: %QOS-4-POLICY: Policy P cannot be attached to e0",
	} {
		split(t, fakedevice.Options{Commands: handlers{"odd line": prints(message + "\n")}}, func(r *rig) {
			equal(r.T, r.failed(r.push("odd line", route), 1, message).Unknown, true)
			r.applied()
			r.succeeded(r.pushWith(devicecfg.Changes{Accept: []string{message}}, "odd line"))
		})
	}
	for _, message := range []string{
		"%LINK-3-UPDOWN: Interface e0, changed state to up",
		"%SSH-5-ENABLED: SSH 1.99 has been enabled",
		"*Mar  1 00:01:02.345: %SYS-4-CONFIG_RESOLVE_FAILURE: System config parse from tftp failed",
	} {
		split(t, fakedevice.Options{Commands: handlers{"odd line": prints(message + "\n")}}, func(r *rig) {
			equal(r.T, r.succeeded(r.push("odd line")).Logs, []string{message})
		})
	}
	t.Run("after the prompt", func(t *testing.T) {
		prompt := func(c *console) { c.Print(c.PromptText() + "\n%FAN-3-SLOW: Fan 1 is slow\n") }
		split(t, fakedevice.Options{Prompt: prompt}, func(r *rig) { r.pushes("interface e0", "shutdown") })
	})
}

// The answers are model-written.
func TestHarmlessAnswersAndRejectionsThatLookAlike(t *testing.T) {
	for _, test := range []struct {
		platform, line, answer string
		harmless               bool
	}{
		{"ios", "odd line", "%Default route without gateway, if not a point-to-point interface, may impact performance", true},
		{"ios", "odd line", "% Interface e0 IP address 192.0.2.1 removed due to enabling VRF red", true},
		{"ios", "odd line", "Building configuration...\n\nInterface e0 set to default configuration", true},
		{"ios", "odd line", "If the interface doesn't support baby giant frames\nmaximum mtu of the interface has to be reduced by 4", true},
		{"ios", "odd line", "WARNING: \"ip multicast-routing\" is not configured,\n   IP Multicast packets will not be forwarded", true},
		{"ios", "odd line", "%Warning: the description was truncated", false},
		{"ios", "odd line", "Warning: unsupported on this module", false},
		{"ios", "odd line", "Note: the entry was not added", false},
		{"ios", "sh", "% This port must stay up", false},
		{"nxos", "odd line", "Edge port type (portfast) should only be enabled on ports connected to a single\n host.", true},
		{"nxos", "odd line", "Please note that spanning tree port type is changed to \"network\" port type on vPC peer-link.\nThis will enable Bridge Assurance", true},
		{"eos", "odd line", "! IP configuration will be ignored while interface Ethernet1 is not a routed port.", false},
		{"eos", "odd line", "! Insufficient resources for the access list", false},
	} {
		inBubble(t, fakedevice.Options{Commands: handlers{test.line: prints(test.answer + "\n")}}, func(r *rig) {
			r.target.Platform = test.platform
			if result := r.push(test.line); result.Failed() == test.harmless {
				r.Errorf("%s, %q: %s %s", test.platform, test.answer, result.Status, result.Error)
			}
		})
	}
}

func TestAConsoleThatKnowsOnlyASCII(t *testing.T) {
	split(t, fakedevice.Options{Key: func(_ *console, key byte) bool { return key > '~' }}, func(r *rig) {
		result := r.failed(r.push("interface e0", "description Büro 日本"), 2, `does not echo "ü"`)
		equal(r.T, []bool{result.Unknown, strings.Contains(r.device.Keys(), "日")}, []bool{false, false})
		r.applied("interface e0")
	})
}

func TestWhatADeviceWouldMisreadIsNotSent(t *testing.T) {
	for name, test := range map[string]struct{ sound, misread []string }{
		"vpcs": {
			sound: []string{
				"ip 10.0.0.2", "ip 10.0.0.2/24 10.0.0.1", "ip  10.0.0.2 /26 10.0.0.1", "ip 10.0.0.2 10.0.0.1 24", "ip 10.0.0.2 255.255.240.0 10.0.0.1",
				"ip 10.0.0.2/24 gateway 10.0.0.1", "ip 2001:db8::2/64", "ip dhcp -r", "ip dns 10.0.0.1",
			},
			misread: []string{"ip 10.1.2", "ip 10.0.0.2/33", "ip 10.0.0.2 255.0.255.0", "ip 10.0.0.010/24", "ip 10.0.0.2/24 10.1", "ip 10.0.0.2/2x"},
		},
		"frr": {
			sound: []string{
				"ip route 0.0.0.0 0.0.0.0 10.0.0.1", "ip route 10.0.0.0 255.255.255.0 Null0 200", "ip route 10.0.0.0/8 10.0.0.255 eth0.10 label 16/17 vrf red",
				"do show running-config | include bgp", "bgp as-path access-list A permit ^(1|2)$", "! a | in a comment",
			},
			misread: []string{
				"ip route 10.0.0.0/8 10.1.0.300", "ip route 10.0.0.0/8 10.1.0.2/24", "ip route 10.78.0.0 255.0.255.0 Null0", "description a | include b",
				"ip ospf authentication-key ninechars",
			},
		},
	} {
		inBubble(t, fakedevice.Options{}, func(r *rig) {
			r.target.Platform = name
			for i, line := range slices.Concat(test.sound, test.misread) {
				_, err := r.pool.Push(r.Context(), r.entries(line), devicecfg.PushOptions{Changes: devicecfg.Changes{DryRun: true}})
				if (err != nil) != (i >= len(test.sound)) || (err != nil && !strings.Contains(err.Error(), "would misread")) {
					r.Errorf("%s, %q: %v", name, line, err)
				}
			}
		})
	}
}

func TestAPastedRunningConfiguration(t *testing.T) {
	inBubble(t, fakedevice.Options{}, func(r *rig) {
		r.succeeded(r.push("Building configuration...\r\n\r\nCurrent configuration : 40 bytes\r\n!\r\ninterface e0\r\n!\r\nend\r\n"))
		r.applied("interface e0")
	})
}
