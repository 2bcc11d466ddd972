intent:
  role: router
  supports: [ipv6, dhcp, loopback, routes, mtu, subinterfaces, ospf, isis, isis_default, bgp]
  loopback: lo0
  interfaces:
    - {match: '^((ge|xe|et)-\d+/\d+/|fxp|em|Eth)\d+$', write: '$0'}
    - {match: '^(Ethernet|eth)0$', write: fxp0}
    - {write: 'ge-0/0/{adapter-1}'}
  management: '^(fxp|em|Eth)\d'
  ports: [{first_port_name: fxp0, port_name_format: 'ge-0/0/{0}'}]
