# Uses every key of the format, and is checked against both the parser and the schema.
name: every key
x-core: &core {template: FRR, platform: frr, vars: {area: 0}}
topology:
  defaults: {template: FRR, platform: frr, config: "builtin:ospf", literal: false, compute: auto, symbol: router, properties: {ram: 256}, vars: {vlan: 010}}
  nodes:
    r1: {vars: {id: 1}, properties: {adapters: 6}, x: -100, y: 50}
    r2: {<<: *core, config: [hostname r2, ip forwarding], compute: second}
    r3:
    sw: {type: ethernet_switch}
    pc1: {template: VPCS, ip: 10.1.0.2/24, gateway: 10.1.0.1}
  links:
    - endpoints: ["r1:e0", "r2:e0"]
      filters: {delay: [10, 2], packet_loss: 5, corrupt: [1], frequency_drop: 9, bpf: icmp}
      state: down
    - [r1, sw]
    - {endpoints: [sw, pc1]}
tests:
  - {name: reach, within: 1m30s, ping: {from: r1, to: pc1, reachable: true}}
  - show: {nodes: r*, command: show version, contains: [FRR, 8], not_contains: IOS, regex: ^FRR}
    within: 5
  - show: {node: r1, command: show ip route json, path: a.b, equals: 1.10}
  - show: {node: r1, command: show ip route json, path: a.c, exists: false}
  - capture: {between: [r1, r2], filter: icmp, at_least: 2, at_most: 9, for: 2s}
  - link: {between: ["r2:e0", r1], state: up, filters: {}}
  - node: {name: r2, action: reload, configure: false}
  - config: {nodes: [r1], commands: [interface eth0, shutdown]}
  - healthy: {}
  - ping: {from: "r*", to: [pc1, "r2:e0", 10.0.0.1], family: ipv4, source: lo, size: 1500, dont_fragment: true}
  - neighbors: {nodes: r1, protocol: ospf, count: 1, with: r2}
  - neighbors: {nodes: r1, at_least: 1}
  - route: {nodes: r1, prefix: 10.2.0.0/24, protocol: ospf, via: [r2], next_hops: 1}
  - route: {nodes: r1, to: pc1, exists: false}
  - path: {from: r2, to: pc1, via: r1, not_via: r3}
  - survives: {links: [[r1, r2]], nodes: r3, ping: {from: pc1, to: r2}}
