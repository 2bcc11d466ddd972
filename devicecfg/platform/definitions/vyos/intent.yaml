intent:
  role: router
  supports: [ipv6, dhcp, loopback, routes, mtu, subinterfaces, ospf, isis, isis_default, bgp]
  loopback: dum0
  interfaces: [{write: 'eth{adapter}'}]
  ports: [{port_name_format: 'eth{0}'}]
