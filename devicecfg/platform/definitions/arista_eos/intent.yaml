intent:
  role: router
  supports: [ipv6, dhcp, loopback, routes, mtu, subinterfaces, ospf, isis, bgp]
  limits:
    - {setting: isis_default, advice: "give every IS-IS router of the AS bgp too"}
  loopback: Loopback0
  interfaces:
    - {match: '^(Management\d|Ethernet0)$', write: Management1}
    - {match: '^eth0$', write: Management0}
    - {write: 'Ethernet{adapter}'}
  management: '^Management'
  ports: [{first_port_name: Management1, port_name_format: 'Ethernet{port1}'}]
