running:
  command: info flat from running /
  # Nothing marks its end.
  every: '^\s*(set|insert) /'
  removes: {match: '^delete (.+)', write: 'set $1'}
  hidden: '^delete '
  negate:
    - {match: '^set (.* (?:description|admin-state|host-name|mtu)) (?:\S+|".*")$', write: 'delete $1'}
    - {match: '^set (.*)', write: 'delete $1'}
  settings: '^set (.* (?:description|admin-state|host-name|mtu|router-id|autonomous-system|peer-as|password)) (?:\S+|".*")$'
  access:
    addresses: '^set / interface .* address (\S+/\d+)'
    management: '^set / interface mgmt0 .*(address|dhcp-client)'
  transactions:
    timed:
      commit: ['commit confirmed timeout {seconds}']
      confirm: [/tools system configuration confirmed-accept]
