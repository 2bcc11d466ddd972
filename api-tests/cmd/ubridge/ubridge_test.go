package main

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/gopacket/gopacket/pcapgo"
)

// bench is a started bridge "b" with a socket at each end.
type bench struct {
	t       *testing.T
	control *bufio.ReadWriter
	ends    [2]*net.UDPConn
	ports   [2]net.Addr
	stopped chan struct{}
}

func newBench(t *testing.T) *bench {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	h := newHypervisor()
	b := &bench{t: t, stopped: make(chan struct{})}
	go func() {
		h.serve(listener)
		close(b.stopped)
	}()
	conn, err := net.Dial("tcp", listener.Addr().String())
	check(t, err)
	b.control = bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriter(conn))
	t.Cleanup(func() {
		b.ok("hypervisor stop")
		<-b.stopped
		conn.Close()
	})
	b.ok("bridge create b")
	for i := range b.ends {
		b.ends[i], err = net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		check(t, err)
		t.Cleanup(func() { b.ends[i].Close() })
		b.ok(fmt.Sprint("bridge add_nio_udp b 0 127.0.0.1 ", b.ends[i].LocalAddr().(*net.UDPAddr).Port))
		h.mu.Lock()
		b.ports[i] = h.bridges["b"].ports[i].(*tunnel).LocalAddr()
		h.mu.Unlock()
	}
	b.ok("bridge start b")
	return b
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b *bench) command(line string) string {
	b.t.Helper()
	fmt.Fprintln(b.control, line)
	check(b.t, b.control.Flush())
	reply, err := b.control.ReadString('\n')
	check(b.t, err)
	return reply
}

func (b *bench) ok(line string) {
	b.t.Helper()
	if reply := b.command(line); reply != "100-OK\r\n" {
		b.t.Fatalf("%s: %q", line, reply)
	}
}

// cross sends frames in at one end and returns the first n that leave at the other.
func (b *bench) cross(from, n int, frames ...string) []string {
	b.t.Helper()
	for _, f := range frames {
		_, err := b.ends[from].WriteTo([]byte(f), b.ports[from])
		check(b.t, err)
	}
	to := b.ends[1-from]
	check(b.t, to.SetReadDeadline(time.Now().Add(time.Minute)))
	got := make([]string, n)
	buffer := make([]byte, maxFrame)
	for i := range got {
		size, err := to.Read(buffer)
		check(b.t, err)
		got[i] = string(buffer[:size])
	}
	return got
}

func TestForwardsAndCapturesBothWays(t *testing.T) {
	b := newBench(t)
	path := filepath.Join(t.TempDir(), "with space.pcap")
	b.ok(`bridge start_capture b "` + path + `"`)
	want := []string{"request", "reply"}
	if diff := cmp.Diff(want, append(b.cross(0, 1, "request"), b.cross(1, 1, "reply")...)); diff != "" {
		t.Errorf("forwarded: %s", diff)
	}
	file, err := os.Open(path)
	check(t, err)
	defer file.Close()
	reader, err := pcapgo.NewReader(file)
	check(t, err)
	var captured []string
	for data, _, err := reader.ReadPacketData(); err == nil; data, _, err = reader.ReadPacketData() {
		captured = append(captured, string(data))
	}
	if diff := cmp.Diff(want, captured); diff != "" {
		t.Errorf("captured while still running: %s", diff)
	}
}

func TestFiltersApplyUntilReset(t *testing.T) {
	b := newBench(t)
	b.ok("bridge add_packet_filter b f0 frequency_drop 2")
	b.ok("bridge add_packet_filter b f1 delay 30 10")
	sent := time.Now()
	if diff := cmp.Diff([]string{"1", "3", "5"}, b.cross(0, 3, "1", "2", "3", "4", "5")); diff != "" {
		t.Error(diff)
	}
	if took := time.Since(sent); took < 20*time.Millisecond {
		t.Errorf("a delay of 30±10 ms took %v", took)
	}
	b.ok("bridge reset_packet_filters b")
	if diff := cmp.Diff([]string{"6", "7"}, b.cross(0, 2, "6", "7")); diff != "" {
		t.Error(diff)
	}
}

func TestFilterRates(t *testing.T) {
	for spec, want := range map[string][2]int{
		"frequency_drop -1": {0, 0}, "frequency_drop 4": {7500, 7500},
		"packet_loss 100": {0, 0}, "packet_loss 0": {10000, 10000}, "packet_loss 30": {6500, 7500},
		"corrupt 100": {0, 0}, "corrupt 30": {6500, 7500},
	} {
		kind, value, _ := strings.Cut(spec, " ")
		keep, err := newFilter(kind, []string{value})
		check(t, err)
		intact := 0
		for range 10000 {
			if f := (frame{data: []byte("12345678")}); keep(&f) && string(f.data) == "12345678" {
				intact++
			}
		}
		if intact < want[0] || intact > want[1] {
			t.Errorf("%s left %d of 10000 frames intact, want %v", spec, intact, want)
		}
	}
}

func TestRefusesWhatItCannotDo(t *testing.T) {
	b := newBench(t)
	b.ok("bridge create empty")
	for line, want := range map[string]string{
		`bridge add_packet_filter b f bpf "icmp and host a"`: "does not support",
		"bridge add_packet_filter b f delay -5 0":            "not a valid value",
		"bridge add_nio_ethernet b eth0":                     "does not support",
		"bridge add_nio_udp empty 0 192.0.2.1 9":             "not a loopback address",
		"brctl create br0":                                   "does not support",
		"bridge create b":                                    "already exist",
		"bridge start empty":                                 "must have 2",
		"bridge start other":                                 "doesn't exist",
		"bridge stop_capture b":                              "no packet capture",
	} {
		if reply := b.command(line); !strings.HasPrefix(reply, "209-") || !strings.Contains(reply, want) {
			t.Errorf("%s: got %q, want an error with %q", line, reply, want)
		}
	}
}
