running:
  command: show configuration commands
  # Nothing marks its end.
  every: '^(set|comment) \S'
  spellings:
    - {match: '^((?:set|delete) .*) [''"]([^ ''"]+)[''"]$', write: '$1 $2'}
    - {match: '^(set [^"]*) "([^"'']+)"$', write: '$1 ''$2'''}
  removes: {match: '^delete (.+)', write: 'set $1'}
  hidden: '^delete '
  negate:
    - {match: '^set (.*)', write: 'delete $1'}
  settings: '^set (.* (?:host-name|domain-name|description|mtu|router-id|system-as|remote-as|encrypted-password|action|default-action)) (?:\S+|''.*'')$'
  access:
    addresses: '^set interfaces .* address (\S+/\d+)$'
    management: '^set interfaces .* address dhcp$'
    routes: '^set protocols static route6? (\S+) next-hop '
    services: ['^set service ssh(?:$| port)', '^set system login user (\S+) authentication']
  transactions:
    timed:
      commit: ['commit-confirm {minutes}']
      confirm: [confirm]
      in_config: true
