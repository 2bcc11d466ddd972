intent:
  role: host
  supports: [ipv6, dhcp]
  interfaces: [{write: eth0}]
  needs_advertisements: true
