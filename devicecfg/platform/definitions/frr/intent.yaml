intent:
  role: router
  supports: [ipv6, loopback, routes, ospf, isis, isis_default, bgp]
  limits:
    - {setting: subinterfaces, advice: 'vtysh cannot create interfaces; give the router a link to each VLAN, as in {endpoints: [r1, sw], vlan: 10}'}
    - {setting: mtu, advice: "vtysh cannot set it; FRR takes the MTU from the kernel"}
  loopback: lo
  interfaces: [{write: 'eth{adapter}'}]
