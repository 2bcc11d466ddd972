package main

import (
	"net"
	"slices"
)

// wire owns the UDP port that GNS3 assigned and moves VPCS to an ephemeral one.
// VPCS 0.5b2 also binds a second port just above its own, for a relay that
// cannot be turned off, and in GNS3's range that port belongs to another node.
type wire struct {
	conn     *net.UDPConn
	pc, peer *net.UDPAddr
}

func openWire(localPort int, peer *net.UDPAddr) (*wire, error) {
	loopback := net.IPv4(127, 0, 0, 1)
	probe, err := net.ListenUDP("udp", &net.UDPAddr{IP: loopback})
	if err != nil {
		return nil, err
	}
	defer probe.Close()
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: loopback, Port: localPort})
	if err != nil {
		return nil, err
	}
	return &wire{conn: conn, pc: probe.LocalAddr().(*net.UDPAddr), peer: peer}, nil
}

func (w *wire) relay() {
	frame := make([]byte, 65535)
	for {
		n, from, err := w.conn.ReadFromUDP(frame)
		if err != nil {
			return
		}
		to := w.pc
		if from.Port == w.pc.Port {
			to = w.peer
		} else {
			orderAdvertisement(frame[:n])
		}
		_, _ = w.conn.WriteToUDP(frame[:n], to) // A wire may lose frames.
	}
}

// orderAdvertisement sorts the options of an IPv6 router advertisement into the only order that VPCS reads before 0.8.2:
// link-layer address, MTU, prefix. Each is a multiple of 8 bytes, so the checksum stays right.
func orderAdvertisement(frame []byte) {
	const etherType, nextHeader, icmpType, firstOption = 12, 20, 54, 70
	if len(frame) < firstOption || frame[etherType] != 0x86 || frame[etherType+1] != 0xdd || frame[nextHeader] != 58 || frame[icmpType] != 134 {
		return
	}
	var options [][]byte
	for rest := frame[firstOption:]; len(rest) >= 8 && rest[1] > 0 && int(rest[1])*8 <= len(rest); rest = rest[int(rest[1])*8:] {
		options = append(options, rest[:int(rest[1])*8])
	}
	rank := func(option []byte) int { return -slices.Index([]byte{3, 5, 1}, option[0]) }
	slices.SortStableFunc(options, func(a, b []byte) int { return rank(a) - rank(b) })
	copy(frame[firstOption:], slices.Concat(options...))
}
