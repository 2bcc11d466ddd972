# The text of iproute2 and of busybox, which has no JSON.
state:
  role: host
  reads:
    - command: uname -snrm
      kinds: [facts]
      expect: '^Linux '
      lines:
        - match: '^(?P<os>Linux) (?P<hostname>\S+) (?P<version>\S+) (?P<model>\S+)'
          set: {facts.os: '{os}', facts.hostname: '{hostname}', facts.version: '{version}', facts.model: '{model}'}

    - command: ip addr show
      kinds: [interfaces, settings]
      expect: '^\d+: \S+: <'
      lines:
        - match: '^\d+: (?P<port>[^\s@]+)(?:@(?P<parent>\S+))?: <(?P<flags>[^>]*)> mtu (?P<mtu>\d+)(?:.* master (?P<master>\S+))?'
          at: 'interfaces[{port}]'
          set:
            loopback: '{flags~LOOPBACK}'
            shutdown: '{flags|unless_up~.}'
            down: '{flags~NO-CARRIER}'
            mtu: '{mtu}'
            master: '{master}'
            vlan: '{port|tag}'
            parent: '{port|parent}'
          then:
            - {match: '^ +link/ether (?P<mac>\S+)', set: {mac: '{mac}'}}
            - {match: '^ +inet6? (?P<address>[^\s/]+) peer \S+/(?P<length>\d+)', set: {addresses: '{address}/{length}'}}
            - {match: '^ +inet6? (?P<address>\S+)', set: {addresses: '{address}'}}
            - {match: '^ +alias (?P<text>.*)', set: {description: '{text}'}}

    - command: ip -4 route show
      kinds: [routes]
      none: '^$'
      strict: true
      lines:
        - {match: '^(\w+ )?default\b', let: {default: 0.0.0.0/0}, continue: true}
        - &skipped {match: '^(local|broadcast|anycast|multicast|throw) '}
        - &discard
          match: '^(?:blackhole|unreachable|prohibit) (?P<prefix>\S+)(?:.* metric (?P<metric>-?\d+))?'
          let: {prefix: '{prefix}={default}'}
          when: '{metric~^\d*$}'
          at: 'routes[]'
          set: {prefix: '{prefix|default}', protocol: '{line|protocol}', discard: true, metric: '{metric}', line: '{line}'}
        - &route
          match: '^(?P<prefix>default|[\da-f.:/]+)(?: from \S+)?(?: nhid \d+)?(?: via (?:inet6? )?(?P<gateway>\S+))?(?: dev (?P<port>\S+))?(?:.* metric (?P<metric>\d+))?( |$)'
          let: {prefix: '{prefix}={default}'}
          at: 'routes[]'
          set: {prefix: '{prefix|default}', protocol: '{line|protocol}', metric: '{metric}', line: '{line}', 'next_hops[1].address': '{gateway}', 'next_hops[1].interface': '{port}'}
          then:
            - match: '^\s+nexthop(?: +via (?:inet6? )?(?P<gateway>\S+))? +dev (?P<port>\S+)'
              at: 'next_hops[]'
              set: {address: '{gateway}', interface: '{port}'}
    - command: ip -6 route show
      kinds: [routes]
      none: ['^$', 'not supported']
      strict: true
      lines:
        - {match: '^(\w+ )?default\b', let: {default: '::/0'}, continue: true}
        - *skipped
        # Old kernels list their own last resort.
        - match: '^unreachable default dev lo .*metric (-1|4294967295)'
        - *discard
        - *route

    - command: ip neigh show
      kinds: [arp]
      none: '^$'
      strict: true
      lines:
        - {match: '^(?P<address>\S+) dev (?P<port>\S+) lladdr (?P<mac>\S+)', at: 'arp[]', set: {address: '{address}', interface: '{port}', mac: '{mac}'}}
        - match: '^\S+ dev \S+'

    - command: grep . /proc/sys/net/ipv[46]/conf/all/forwarding -H
      kinds: [settings]
      expect: 'forwarding:[01]$'
      lines: [{match: '/(?P<family>ipv[46])/conf/all/forwarding:0', set: {not_forwarding: '{family}'}}]

    - command: ip rule show
      kinds: [settings]
      none: ['^$', 'not supported']
      expect: '^0:'
      lines:
        - match: '^\d+:\s+from all lookup (local|main|default)$'
        - {match: '^\d+:', set: {unjudged: policy routing}}

    # Without iptables, or the right to run it, only a real ping shows a filter.
    - command: iptables -S
      kinds: [settings]
      none: ['not found', 'No such file', 'Permission denied', 'must be root', 'not supported', 'initialize']
      expect: '^-P '
      lines:
        - match: '^-P (?P<chain>\S+) (?P<action>\S+)'
          at: 'policies[chain {chain}]'
          set: {type: chain, name: '{chain}', default_permit: '{action~ACCEPT}', /filter_input: chain INPUT, /filter_forward: chain FORWARD, /filter_output: chain OUTPUT}
        - match: '^-A .* -j (LOG|NFLOG)\b'
        - match: '^-A (?P<chain>INPUT|FORWARD|OUTPUT)(?: -s (?P<source>\S+))?(?: -d (?P<destination>\S+))?(?: -i (?P<in>[^\s+]+))?(?: -o (?P<out>[^\s+]+))?(?: -p (?P<protocol>\S+))?(?: -m comment --comment (?:"[^"]*"|\S+))?(?P<more>.*?) -[jg] (?P<action>\S+)'
          at: 'policies[chain {chain}].rules[]'
          let: {more: '{more}{action|other_target}'}
          set: {source: '{source}', destination: '{destination}', in: '{in}', out: '{out}', protocol: '{protocol}', opaque: '{more~.}', permit: '{action|denies~^$}', line: '{line}'}

  words:
    unless_up: [{match: '(^|,)UP(,|$)', write: ''}, {match: '.*', write: down}]
    tag: [{match: '\.(\d+)$', write: $1}, {match: '.*', write: ''}]
    parent: [{match: '^(.+)\.\d+$', write: $1}, {match: '.*', write: ''}]
    default: [{match: '^default=(.*)', write: $1}, {match: '^(.*)=', write: $1}]
    protocol:
      - {match: ' proto (bgp|ospf|isis|rip|babel|eigrp)\b', write: $1}
      - {match: '^[^\s]+ dev \S+ .*(proto kernel|scope link +src |metric 256\b)', write: connected}
      - {match: '.*', write: static}
    other_target: [{match: '^(ACCEPT|DROP|REJECT)$', write: ''}]
    denies: [{match: '^(DROP|REJECT)$', write: 'true'}, {match: '.*', write: ''}]
    delete: [{match: '^-A (.*)', write: '-D $1'}]
    six: [{match: '^ipv6$', write: '-6'}, {match: '.*', write: ''}]

  fixes:
    no_shutdown: 'ip link set {interface} up'
    mtu: 'ip link set {interface} mtu {mtu}'
    address: 'ip addr add {address} dev {interface}'
    remove_address: 'ip addr del {address} dev {interface}'
    # A host's fixes also get its {address} and {gateway}.
    gateway: 'ip {family|six} route replace default via {gateway}'
    forwarding.ipv4: sysctl -w net.ipv4.ip_forward=1
    forwarding.ipv6: sysctl -w net.ipv6.conf.all.forwarding=1
    static: 'ip {family|six} route replace {prefix} via {gateway}'
    remove_static: 'ip {family|six} route del {prefix}'
    remove_rule: 'iptables {line|delete}'
    # For packets, permit is given {source} and {destination}.
    permit_chain: 'iptables -A {name} -s {source} -d {destination} -j ACCEPT'
