running:
  command: show ip
  requires: '(?m)^IP/MASK *: \d+\.\d+\.\d+\.\d+/\d+\s+GATEWAY *: \d'
  extract:
    - {match: '(?s)DHCP SERVER *: \d', write: 'ip dhcp'}
    - {match: '(?s)IP/MASK *: ([1-9]\S+)\s+GATEWAY *: ([1-9]\S+)', write: 'ip $1 $2'}
    - {match: '(?s)IP/MASK *: ([1-9]\S+)', write: 'ip $1'}
    - {match: '(?s)IP/MASK *: 0', write: 'clear ip'}
  also:
    - command: show ipv6
      extract:
        # An address made from the MAC address, with a router known, was learnt from that router.
        - {match: '(?s)GLOBAL SCOPE *: \S+ff:fe\S+\s.*ROUTER LINK-LAYER *: \w\w:', write: ''}
        - {match: 'GLOBAL SCOPE *: ([\da-f]*:\S+)', write: 'ip $1'}
    - extract:
        - {match: '(?s)^(?:[^M]|M[^T])*MTU:? *: (0|1500)\b', write: ''}
        # Version 0.5, which has no MTU in show ipv6, has another command for it.
        - {match: '(?s)MTU:? *: (\d+).*MTU:? *:\s*$', write: 'ip mtu $1'}
        - {match: 'MTU:? *: (\d+)', write: 'set mtu $1'}
  unordered: true
  add_first: true
  spellings:
    - {match: '^ip ([\d.]+) (?:gateway )?([\d.]+) /?(\d+|255\.[\d.]+)$', write: 'ip $1/$3 $2'}
    - {match: '^ip ([\d.]+) /?(\d+|255\.[\d.]+)( .*|$)', write: 'ip $1/$2$3'}
    - {match: '^ip ([\d.]+)( [\d.]+|)$', write: 'ip $1/24$2'}
    - {match: '^ip ([\d./]+) gateway (.*)', write: 'ip $1 $2'}
    - {match: '^ip (\S*:\S+/\d+) .*', write: 'ip $1'}
    - {match: '^(?:ip )?dhcp\b', write: 'ip dhcp'}
  hidden: '^((ip|set) mtu 1500|clear ip(v6)?)$'
  negate:
    - {match: '^ip \S*:', write: 'clear ipv6'}
    - {match: '^(ip|set) mtu', write: '$1 mtu 1500'}
    - {match: '^ip ', write: 'clear ip'}
  settings:
    - '^(?:ip (?:\d+\.|dhcp)|clear ip$)'
    - '^(?:ip \S*:|clear ipv6$)'
    - '^(?:ip|set) mtu '
  # A new address resets the MTU.
  clears: {match: '^ip (\d+\.|dhcp)', write: ip mtu}
