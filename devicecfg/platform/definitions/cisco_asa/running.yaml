running:
  # show running-config masks keys, which a restore would then set to asterisks.
  command: more system:running-config
  complete: '(?m)^: end'
  volatile: '^(:|Cryptochecksum|ASA Version)'
  exit: exit
  add_first: true
  sections: '^object(-group)? '
  abbreviations:
    interfaces: [GigabitEthernet, Management, Ethernet, Port-channel]
  hidden: '^no shutdown$'
  negate:
    - {match: '^(hostname|enable password|passwd) ', write: ''}
    - {match: '^no (.*)', write: '$1'}
    - {match: '^(.*)', write: 'no $1'}
  settings:
    - '^(ip address|nameif|security-level|passwd|domain-name) '
    - '^access-group \S+ (.*)'
    - {in: '^object ', match: '^(?:host|subnet|range|service|fqdn) '}
  conflicts: '^route (\S+ \S+ \S+) '
  ordered:
    - {match: '^(access-list \S+) ((?:extended|standard|remark) .*)', write: '$1 line {number} $2'}
    - '^(nat) \(\S+\) (?:after-auto )?source '
  access:
    routes: '^route \S+ ([\d.]+ [\d.]+) '
    cuts: '^(no )?nameif'
    services: '^(?:ssh|telnet) \d'
