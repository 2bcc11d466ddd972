intent:
  role: router
  supports: [ipv6, dhcp, loopback, routes, mtu, subinterfaces, ospf, isis, bgp]
  loopback: lo
  interfaces: [{write: 'eth{adapter}'}]
  ports: [{port_name_format: 'eth{0}'}]
