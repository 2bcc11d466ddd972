running:
  command: display current-configuration
  complete: '(?m)^return$'
  volatile: '^(!(Software Version|Last configuration)|\[V\d+R|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[\d.:+ -]*$|return$)'
  exit: quit
  negate:
    - {match: '^(sysname|user-interface|aaa$)', write: ''}
    - {match: '^undo (.*)', write: '$1'}
    - {match: '^(description|rule \d+|port (?:link-type|default vlan|access vlan)) ', write: 'undo $1'}
    - {match: '^(peer \S+) as-number ', write: 'undo $1'}
    - {match: '^(.*)', write: 'undo $1'}
  add_first: true
  unordered: true
  sections: ['^((ospf|bgp|isis)( \d|$)|aaa$|(acl|user-interface|route-policy|ip vpn-instance) )', {in: '^ospf', match: '^area '}, {in: '^bgp', match: '^ipv[46]-family '}]
  ranges:
    - {match: '^((?:undo )?(?:vlan batch|port trunk (?:allow-pass|permit) vlan)) (\d+ (?:to |\d+ )*\d+)$', write: '$1 '}
  hidden: '^undo shutdown$'
  settings:
    - '^ip address \S+ \S+$'
    - '^(port (?:link-type|default vlan|access vlan)|local-user \S+ (?:password|privilege level|service-type)|authentication-mode|set authentication password|peer \S+ (?:description|password|connect-interface)|rule \d+) '
  conflicts: ['^bgp \d', '^(peer \S+) as-number ']
  clears:
    - {match: '^(undo )?ip binding vpn-instance', write: ip address}
    - {match: '^undo (peer \S+)$', write: '$1'}
  ordered: {in: '^(security|nat)-policy', match: '^(rule) name '}
