package bench_test

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/api-tests/harness"
)

const (
	slowLine  = 20 * time.Millisecond
	echoLimit = limit + " that awaits each echo"
)

// consoles are fresh fake IOS devices, served over telnet from this process.
type consoles struct {
	devices   []*fakedevice.Device
	addresses []string
}

func newConsoles(b *testing.B, n int, options fakedevice.Options) consoles {
	b.Helper()
	var c consoles
	for range n {
		device, address, err := fakedevice.Listen(options)
		check(b, err)
		b.Cleanup(device.Close)
		c.devices, c.addresses = append(c.devices, device), append(c.addresses, address)
	}
	return c
}

func (c consoles) ports() []int {
	return listOf(len(c.addresses), func(i int) int { return int(netip.MustParseAddrPort(c.addresses[i]).Port()) })
}

func (c consoles) telnet(i int) string { return "telnet " + c.addresses[i] }

// entries is the device_configs argument.
func (c consoles) entries() []harness.Args {
	return listOf(len(c.addresses), func(i int) harness.Args {
		return harness.Args{"device_name": fmt.Sprint("r", i), "connect": c.telnet(i), "platform": "cisco_ios"}
	})
}

func (c consoles) requireApplied(b *testing.B, lines []string) {
	b.Helper()
	for i, device := range c.devices {
		if applied := device.Applied(); !slices.Equal(applied, lines) {
			b.Fatalf("device %d applied %d lines, not the %d that were sent: %.300q", i, len(applied), len(lines), strings.Join(applied, "\n"))
		}
	}
}

func routes(n int) []string {
	return listOf(n, func(i int) string { return fmt.Sprintf("ip route 10.%d.%d.0 255.255.255.0 192.0.2.1", i/256, i%256) })
}

// push is the job of sending the same lines to many consoles.
type push struct {
	devices int
	lines   []string
	delay   time.Duration
}

func (p push) by(name string, send func(*testing.B, consoles) sample) contestant {
	return contestant{name: name, run: func(b *testing.B) sample {
		c := newConsoles(b, p.devices, fakedevice.Options{LineDelay: p.delay})
		s := send(b, c)
		c.requireApplied(b, p.lines)
		return s
	}}
}

func (p push) race(b *testing.B, peers ...peer) outcomes {
	plain := func(m manner) func(*testing.B, consoles) sample {
		return func(b *testing.B, c consoles) sample {
			return timed(func() {
				each(b, p.devices, func(i int) error {
					_, err := m.onConsole(c.addresses[i], "#", inConfigMode(p.lines)...)
					return err
				})
			})
		}
	}
	contestants := []contestant{
		p.by(ours, func(b *testing.B, c consoles) sample {
			client, args := harness.MCP(b, nil), harness.Args{"device_configs": c.entries(), "config_commands": p.lines}
			return timedIn(b, client, func() { succeed(b, client, "device_config_send", args) })
		}),
		p.by(limit, plain(manner{})),
		p.by(echoLimit, plain(manner{echo: true})),
	}
	for _, peer := range peers {
		entry := p.by(peer.name, func(b *testing.B, c consoles) sample {
			s, _ := peer.run(b, peerJob{Ports: c.ports(), Lines: p.lines})
			return s
		})
		entry.slow = peer.slow
		contestants = append(contestants, entry)
	}
	return race(b, contestants...).report("%d lines to %s, at %d ms per line", len(p.lines), count(p.devices, "fake console"), p.delay.Milliseconds())
}

func BenchmarkPush100(b *testing.B) {
	results := push{devices: size(100, 3), lines: routes(size(50, 5))}.
		race(b, netmiko10, netmiko100, netmikoTuned, scrapli, scrapliTuned, scrapliAsync)
	atLeast(b, "speed against Netmiko on 10 threads", results.ratio(netmiko10.name, ours), 50, "x")
	atLeast(b, "speed against Netmiko on 100 threads", results.ratio(netmiko100.name, ours), 10, "x")
	atLeast(b, "speed against the fastest peer", results.ratio(results.fastestPeer(), ours), 2, "x")
}

func BenchmarkPushSlow(b *testing.B) {
	results := push{devices: size(100, 3), lines: routes(size(50, 5)), delay: slowLine}.
		race(b, netmiko100.once(), netmikoTuned.once(), scrapliTuned, scrapliAsync)
	atMost(b, "time against the plain loop", results.ratio(ours, limit), 1.2, "x")
}

func BenchmarkPushWide(b *testing.B) {
	devices, lines := size(1000, 8), routes(size(50, 5))
	half := push{devices: devices / 2, lines: lines}.race(b)
	instant := push{devices: devices, lines: lines}.race(b, scrapliAsync.once())
	slow := push{devices: devices, lines: lines, delay: slowLine}.race(b, scrapliAsync.once())
	atMost(b, "time against the loop that awaits echoes, instant consoles", instant.ratio(ours, echoLimit), 1.2, "x")
	atMost(b, "time against the loop that awaits echoes, 20 ms per line", slow.ratio(ours, echoLimit), 1.2, "x")
	atMost(b, "peak memory", max(instant.of(ours).peakMB(), slow.of(ours).peakMB()), 300, " MB")
	atMost(b, "memory for twice the consoles", instant.of(ours).peakMB()/half.of(ours).peakMB(), 2, "x")
}

// linear is the most that ten times the input may cost, leaving a fifth for noise.
const linear = 12

func BenchmarkLongPush(b *testing.B) {
	lines := size(5000, 50)
	short := push{devices: 1, lines: routes(lines / 10)}.race(b)
	long := push{devices: 1, lines: routes(lines)}.race(b,
		netmikoTuned.named("Netmiko, no echo check").once(), scrapliTuned.named("scrapli 2026.10.14, short read delays").once(), scrapliAsync)
	atMost(b, "time for ten times the lines", long.of(ours).seconds()/short.of(ours).seconds(), linear, "x")
}
