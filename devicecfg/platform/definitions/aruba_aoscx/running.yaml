running:
  command: show running-config
  # Nothing marks its end.
  requires: ['(?m)^!Version (ArubaOS-CX|AOS-CX) ', '(?m)^(hostname|vlan|interface) ']
  volatile: '^(Current configuration|!Version )'
  exit: exit
  unordered: true
  add_first: true
  settings: '^(ip address (?:dhcp|[\d./]+$)|(?:vlan (?:access|trunk native)) )'
  lists:
    - {section: '^access-list (ip|ipv6|mac) ', entry: '^(?:(\d+) )?((?:permit|deny) .*)'}
  negate:
    - {match: '^no (.*)', write: '$1'}
    - {match: '^description ', write: 'no description'}
    - {match: '^(.*)', write: 'no $1'}
  access:
    management: '^ip (dhcp|static )'
