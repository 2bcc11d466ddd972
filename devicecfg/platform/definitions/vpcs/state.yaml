state:
  role: host
  reads:
    - command: show version
      kinds: [facts, settings]
      expect: 'Virtual PC Simulator'
      lines: [{match: 'Virtual PC Simulator, version (?P<version>\S+)', set: {facts.os: VPCS, facts.version: '{version}'}}]

    - command: show ip
      kinds: [facts, interfaces, routes, settings]
      expect: '^IP/MASK'
      lines:
        - {match: '^NAME +: (?P<name>[^\[]+)', set: {facts.hostname: '{name}'}}
        - {match: '^IP/MASK +: 0\.', at: 'interfaces[eth0]'}
        - match: '^IP/MASK +: (?P<address>\S+)'
          at: 'routes[]'
          set: &connected {prefix: '{address}', protocol: connected, 'next_hops[].interface': eth0, '/interfaces[eth0].addresses': '{address}'}
        - match: '^GATEWAY +: (?P<gateway>[1-9]\S+)'
          at: 'routes[]'
          set: {prefix: 0.0.0.0/0, protocol: static, 'next_hops[1].address': '{gateway}', 'next_hops[1].interface': eth0}
        - {match: '^MAC +: (?P<mac>\S+)', set: {'interfaces[eth0].mac': '{mac}'}}
        - {match: '^MTU:? +: (?P<mtu>\d+)', set: {'interfaces[eth0].mtu': '{mtu}'}}

    # VPCS takes no IPv6 gateway: it asks for a router when it needs one.
    - command: show ipv6
      kinds: [interfaces, routes, settings]
      expect: '^GLOBAL SCOPE'
      lines:
        - {match: '^LINK-LOCAL SCOPE +: (?P<address>\S+)', set: {'interfaces[eth0].link_local': '{address}'}}
        - {match: '^GLOBAL SCOPE +: (?P<address>\S+)', at: 'routes[]', set: *connected, continue: true}
        - {match: '^GLOBAL SCOPE +: \S', at: 'routes[]', set: {prefix: '::/0', protocol: static, advertised: true, 'next_hops[].interface': eth0}}

    - command: arp
      kinds: [arp]
      none: 'arp table is empty'
      strict: true
      lines:
        - {match: '^(?P<mac>[\da-f:]{17}) +(?P<address>\S+)', at: 'arp[]', set: {address: '{address}', mac: '{mac}', interface: eth0}}

  words:
    mtu_command: [{match: '^0\.5', write: ip}, {match: '.*', write: set}]

  fixes:
    mtu: '{version|mtu_command} mtu {mtu}'
    address.ipv4: 'ip {address} {gateway}'
    address.ipv6: 'ip {address}'
    gateway.ipv4: 'ip {address} {gateway}'
