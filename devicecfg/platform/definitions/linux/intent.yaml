intent:
  role: host
  supports: [ipv6, loopback, routes, mtu, subinterfaces]
  limits:
    - {setting: dhcp, advice: "each distribution has another client; run it in config"}
  loopback: lo
  interfaces:
    - {match: '^(eth|en[ops])\d\w*$', write: '$0'}
    - {write: 'eth{adapter}'}
