running:
  command: show running-config
  complete: '(?m)^end$'
  volatile: '^([A-Z][a-z]{2} [A-Z][a-z]{2} +\d+ \d\d:|Building configuration|!! (IOS XR Configuration|Last configuration change)|end$)'
  exit: exit
  abbreviations:
    interfaces: [GigabitEthernet, Loopback, TenGigE, HundredGigE, Bundle-Ether, MgmtEth]
  sections:
    - '^ipv[46] access-list '
    - {in: '^router bgp ', match: '^neighbor(-group)? \S+$'}
    - {in: '^neighbor', match: '^address-family '}
    - {in: '^router ospf', match: '^area \S+$'}
    - {in: '^(area|router isis) ', match: '^interface '}
  hidden: '^no shutdown$'
  negate:
    - {match: '^no (.*)', write: '$1'}
    - {match: '^(description|banner \S+) ', write: 'no $1'}
    - {match: '^(.*)', write: 'no $1'}
  settings:
    - '^ipv4 address \S+(?: \d\S*)?$'
    - '^(cost|secret) '
    - '^route-policy \S+ (in|out)$'
  lists:
    - {section: '^ipv[46] access-list ', entry: '^(?:(\d+) )?((?:permit|deny|remark) .*)'}
