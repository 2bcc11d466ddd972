running:
  command: show configuration
  # Nothing marks its end, but each module has a heading, and this is among the last.
  requires: ['(?m)^# Module devmgr configuration', '(?m)^# Module telnetd configuration']
  every: '^(configure|create|enable|disable|unconfigure|delete) '
  negate:
    - {match: '^create (vlan|account \S+) ("?[^ "]+"?).*', write: 'delete $1 $2'}
    - {match: '^enable (.*)', write: 'disable $1'}
    - {match: '^disable (.*)', write: 'enable $1'}
    - {match: '^configure (vlan \S+) add (ports \S+).*', write: 'configure $1 delete $2'}
    - {match: '^configure (vlan \S+) ipaddress .*', write: 'unconfigure $1 ipaddress'}
    - {match: '^configure iproute add (.*)', write: 'configure iproute delete $1'}
  access:
    addresses: '^configure vlan \S+ ipaddress ([\d.]+[/ ][\d.]+)'
    routes: '^configure iproute add (?:default|([\d.]+[/ ][\d.]+)) '
    services: '^enable (?:ssh2|telnet)\b'
