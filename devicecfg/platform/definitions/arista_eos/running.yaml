running:
  command: show running-config
  complete: '(?m)^end$'
  volatile: '^(! (Command|Time:|device|boot system)|end$)'
  exit: exit
  unordered: true
  add_first: true
  sections: '^management (api|ssh|console|telnet)'
  abbreviations:
    interfaces: [Ethernet, Loopback, Vlan, Port-Channel, Management]
  spellings:
    - {match: '^(ip (?:address|route) [\d.]+) (255\.[\d.]+|0\.0\.0\.0)(.*)', write: '$1/$2$3'}
    - {match: '^(.* area) 0\.0\.0\.(\d+)$', write: '$1 $2'}
  ranges: {match: '^((?:no )?vlan) (\d+[,-][\d,-]+)$', write: '$1 '}
  sets: '^(switchport trunk allowed vlan) (?:(add|remove) )?([\d,-]+)$'
  unnumbered: '^(ip prefix-list \S+) (?:seq (\d+) )?((?:permit|deny) .*)'
  hidden:
    - '^no (ip address|description|ip(v6)? (route|access-list|access-group|prefix-list) |(interface|router|route-map|vlan|username|network|redistribute|ntp server|logging host) |neighbor \S+$)'
    - {in: '^(interface|router) ', match: '^(no shutdown|switchport|switchport mode access|switchport (access|trunk native) vlan 1)$'}
  implied: {match: '^interface ', write: no shutdown}
  negate:
    - {match: '^no (.*)', write: '$1'}
    - {match: '^(description|banner \S+|hostname|switchport trunk allowed vlan|neighbor \S+ description)( |$)', write: 'no $1'}
    - {match: '^(username \S+) .*\b(secret|nopassword)\b', write: 'no $1'}
    - {match: '^(.*)', write: 'no $1'}
  settings:
    - '^ip address (?:dhcp|[\d./]+$)'
    - '^(ip prefix-list \S+ seq \d+|max-lsa|idle-timeout|vrrp \d+ priority-level) '
    - {in: '^interface ', match: '^vrf '}
  clears: {in: '^interface ', match: '^(no )?vrf ', write: ip address}
  lists:
    - {section: '^(ip|ipv6|mac) access-list ', entry: '^(?:(\d+) )?((?:permit|deny|remark) .*)'}
  ordered:
    - {match: '^(ip (?:as-path access-list|community-list(?: regexp)?) \S+) (?:permit|deny) ', write: 'no $1'}
  transactions:
    session:
      enter: ['configure session {name}']
      commit: [commit]
      discard: [abort]
      prompt: '\(config-s-.*\)#'
    timed:
      commit: ['commit timer {clock}']
      confirm: ['configure session {name} commit']
      revert: ['configure session {name} abort']
