# Uses every key of addressing and routing, and is checked against both the parser and the schema.
name: every intent key
addressing: {loopback: 10.9.0.0/24, p2p: {prefix: 10.8.0.0/24, length: 31}, lan: [10.7.0.0/16, "2001:db8:7::/48"], ipv4: true, ipv6: true}
topology:
  defaults: {template: FRR, ospf: {area: 0, hello: 2}, bgp: {asn: 65000}}
  nodes:
    r[1-3]: {isis: {area: 49.0010, level: 1-2, hello: 3, cost: 20}, vars: {a: 1}}
    r1: {bgp: {reflector: true}, ospf: {area: 0.0.0.1, cost: 5}, loopback: ["2001:db8::1", 10.9.0.9/32], vars: {b: 2}}
    r2: {ospf: false, bgp: auto, routes: [{to: default, via: r1, distance: 200}]}
    r3: {generate: false, console_type: telnet, routes: {10.5.0.0/16: blackhole}}
    sw[1-2]: {template: Ethernet switch}
    pc[01-02]: {template: VPCS}
    pc01: {ip: [10.1.0.2/24, "2001:db8:1::2/64"], gateway: [10.1.0.1, "2001:db8:1::1"]}
  links:
    - {ring: "r*", mtu: 1400, ospf: {cost: 7}, isis: false}
    - {chain: [sw1, sw2], trunk: [10, 20-22]}
    - {mesh: "r[1-2]", prefix: 10.6.0.0/30}
    - {pair: ["pc*", "sw*"], vlan: 10}
    - {endpoints: [r3, "sw*"], prefix: none}
