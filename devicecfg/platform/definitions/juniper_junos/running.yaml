running:
  command: show configuration | display set
  # Nothing marks its end.
  requires: '(?m)^set (version|system|groups) '
  every: '^(set|deactivate|protect|annotate) \S'
  incomplete: '/\* (ACCESS-DENIED|SECRET-DATA) \*/'
  volatile: '^(## Last (commit|changed)|set version )'
  spellings:
    - {match: '^((?:set|delete) interfaces [^ .]+)\.(\d+) (.*)', write: '$1 unit $2 $3'}
    - {match: '^(.* area) (\d{1,2})( .*)', write: '$1 0.0.0.$2$3'}
    - {match: '^(set .*) "([\w./-]+)"$', write: '$1 $2'}
  removes: {match: '^delete (.+)', write: 'set $1'}
  hidden: '^delete '
  negate:
    - {match: '^set (.* description) ', write: 'delete $1'}
    - {match: '^set (.*)', write: 'delete $1'}
    - {match: '^deactivate (.*)', write: 'activate $1'}
  settings: '^set (.* (?:host-name|domain-name|description|mtu|router-id|autonomous-system|peer-as|local-address|vlan-id|encrypted-password|authentication-key|class)) (?:\S+|".*")$'
  ordered:
    - {match: '^set (firewall (?:family \S+ )?filter \S+|policy-options policy-statement \S+|security policies from-zone \S+ to-zone \S+|security nat \S+ rule-set \S+) ', write: 'delete $1'}
    - {match: '^set (protocols .* (?:import|export)) \S+$', write: 'delete $1'}
  access:
    addresses: '^set interfaces .* family inet6? address (\S+)'
    management: '^set interfaces (fxp0|em0|me0|vme) .*(address|dhcp)'
    routes: '^set .*static route (\S+) next-hop '
    services: ['^set system services (?:ssh|telnet)$', '^set system login user (\S+) (?:class|authentication)']
  transactions:
    timed:
      commit: [top, 'commit confirmed {minutes}']
      armed: 'will be automatically rolled back'
      confirm: [commit]
      in_config: true
