running:
  complete: []
  # Nothing marks its end.
  requires: '(?m)^!Command: show running-config'
  volatile: '^!(Command|Time|Running configuration last done|No configuration change)'
  # Whether a port is up by default depends on its kind and on the system's settings.
  hidden: []
  abbreviations:
    interfaces: [Ethernet, loopback, Vlan, port-channel, mgmt]
  sections:
    - {in: '^router bgp ', match: '^neighbor \S+( remote-as \S+)?$'}
    - {in: '^neighbor ', match: '^address-family '}
    - {in: '^interface ', match: '^hsrp \d+$'}
  spellings:
    - {match: '^(ip (?:address|route) [\d.]+) (255\.[\d.]+|0\.0\.0\.0)(.*)', write: '$1/$2$3'}
  settings:
    - {in: '^hsrp ', match: '^(priority|authentication) '}
    - '^(boot (?:nxos|kickstart|system)|role priority|limit-resource \S+) '
  lists:
    - {section: '^((?:ip|ipv6|mac) access-list \S+)$', entry: '^(?:(\d+) )?((?:permit|deny|remark) .*)', renumber: 'resequence $1'}
  transactions:
    checkpoint: checkpoint {name}
    rollback: rollback running-config checkpoint {name}
    forget: no checkpoint {name}
    timed: {confirm: []}
