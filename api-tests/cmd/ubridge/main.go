// Ubridge stands in for uBridge, which GNS3 needs for every link and which no
// package registry carries. It joins loopback UDP tunnels and containers' TAP devices, with
// captures and the frequency_drop, packet_loss, delay and corrupt filters.
// Whatever else it is asked for (BPF, host interfaces, kernel bridges) it refuses.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
)

// protocolVersion is the oldest uBridge that every supported GNS3 accepts.
const protocolVersion = "1.2.3"

func main() {
	showVersion := flag.Bool("v", false, "print the version")
	address := flag.String("H", "", "serve commands on `HOST:PORT`")
	flag.Int("d", 0, "debug level (ignored)")
	flag.Parse()
	if *showVersion {
		fmt.Printf("ubridge version %s (gns3kit stand-in)\n", protocolVersion)
		return
	}
	if *address == "" {
		log.Fatal("-H HOST:PORT is required")
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	newHypervisor().serve(listener)
}
