package devicecfg

import (
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/devicecfg/platform"
)

func TestPingOptionsAreSentOrRefused(t *testing.T) {
	full := PingOptions{Count: 1, Wait: 2200 * time.Millisecond, Source: "10.0.0.1", Size: 1500, DontFragment: true}
	for _, test := range []struct {
		platform, address string
		options           PingOptions
		want              string
	}{
		{"cisco_ios", "192.0.2.1", full, "ping 192.0.2.1 repeat 1 timeout 3 source 10.0.0.1 size 1500 df-bit"},
		{"linux", "192.0.2.1", full, "ping -c 1 -W 3 -I 10.0.0.1 -s 1472 -M do 192.0.2.1"},
		{"linux", "2001:db8::1", PingOptions{Size: 1500}, "ping -c 3 -W 1 -s 1452 2001:db8::1"},
		{"vpcs", "192.0.2.1", PingOptions{Wait: full.Wait}, "ping 192.0.2.1 -c 3 -i 10 -w 2200"},
		{"vpcs", "192.0.2.1", full, "the ping of vpcs cannot take a source"},
		{"vpcs", "192.0.2.1", PingOptions{Size: 20}, "a ping to 192.0.2.1 is at least 28 bytes, not 20"},
		{"fortinet", "192.0.2.1", PingOptions{Wait: time.Minute}, "the ping of fortinet cannot wait 1m0s for a reply"},
	} {
		on, err := platform.Lookup(test.platform)
		if err != nil {
			t.Fatal(err)
		}
		got, err := test.options.command(on, test.address)
		if err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
