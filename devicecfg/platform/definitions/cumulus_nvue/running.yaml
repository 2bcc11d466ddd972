running:
  command: "nv config show -o commands && echo '# end'"
  requires: []
  every: '^nv (un)?set '
  add_first: false
  removes: {match: '^nv unset (.+)', write: 'nv set $1'}
  negate:
    - {match: '^nv set (.* (?:hostname|description|mtu|router-id|autonomous-system|remote-as|enable|type|state|access)) .*', write: 'nv unset $1'}
    - {match: '^nv set (.*)', write: 'nv unset $1'}
  settings: '^nv set (.* (?:hostname|description|mtu|router-id|autonomous-system|remote-as|enable|type|access)) '
  access:
    addresses: '^nv set interface \S+ ip address (\S+/\d+)'
    management: '^nv set interface eth0 '
