running:
  command: show running-config
  complete: '(?m)^end$'
  # Below privilege 15 it prints little but comments and the boot markers.
  requires: '(?m)^(hostname|switchname|version|line con\w*) '
  volatile: '^(Building configuration|Current configuration|! (Last configuration change|NVRAM config last|No configuration change)|ntp clock-period|Load for five|Time source is|end$)'
  exit: exit
  closers: '^exit(-[\w-]+)?$'
  unordered: true
  add_first: true
  sections: '^(ip (vrf|dhcp pool|sla) [^ ]+$|ipv6 router |control-plane$)'
  abbreviations:
    interfaces: [GigabitEthernet, FastEthernet, Ethernet, Loopback, Vlan, Port-channel, Serial, Tunnel, TenGigabitEthernet]
  spellings:
    - {match: '^access-list ([1-9]\d?|1[3-9]\d\d) (.*)', write: "ip access-list standard $1\n$2"}
    - {match: '^access-list (1\d\d|2[0-6]\d\d) (.*)', write: "ip access-list extended $1\n$2"}
    - {match: '^no access-list ([1-9]\d?|1[3-9]\d\d)$', write: 'no ip access-list standard $1'}
    - {match: '^no access-list (1\d\d|2[0-6]\d\d)$', write: 'no ip access-list extended $1'}
    - {in: '^ip access-list standard', match: '^((?:\d+ )?(?:permit|deny)) host (.*)', write: '$1 $2'}
    - {in: '^ipv6 access-list', match: '^((?:permit|deny) .*) sequence (\d+)$', write: 'sequence $2 $1'}
    - {match: '^line console ', write: 'line con 0'}
    - {match: '^line vty (\d+) (\d+)$', write: 'line vty $1-$2'}
    - {match: '^(no )?ip domain-(name|lookup)(.*)', write: '${1}ip domain $2$3'}
    - {match: '(?i)^encapsulation dot1q (.*)', write: 'encapsulation dot1Q $1'}
    - {match: '^address-family (ipv[46]) unicast(.*)', write: 'address-family $1$2'}
  ranges:
    - {match: '^((?:no )?(?:vlan|line vty)) (\d+[,-][\d,-]+)$', write: '$1 '}
    - {match: '^interface range (\S+/)(\d+ ?- ?\d+)$', write: 'interface $1'}
  sets: '^(switchport trunk allowed vlan) (?:(add|remove) )?([\d,-]+)$'
  unnumbered: '^(ip(?:v6)? prefix-list \S+) (?:seq (\d+) )?((?:permit|deny) .*)'
  hidden:
    - '^no (shutdown$|ip address|description|ip(v6)? (route|access-list|access-group|prefix-list) |(interface|router|route-map|vlan|username|network|redistribute|ntp server|logging host|snmp-server (community|host)) |neighbor \S+$)'
    - '^(switchport (access|trunk native) vlan 1|ip ospf priority 1)$'
  negate:
    - {match: '^(version|hostname|boot-(start|end)-marker|line (con|aux|vty [0-4]$)|no ip address$)', write: ''}
    - {match: '^no (.*)', write: '$1'}
    - {match: '^(description|banner \S+|length|width|exec-timeout|transport \S+|switchport trunk allowed vlan|enable \S+( level \d+)?|neighbor \S+ description) ', write: 'no $1'}
    - {match: '^(username \S+) .*\b(secret|password)\b', write: 'no $1'}
    - {match: '^(.*)', write: 'no $1'}
  settings:
    - '^ip address (?:dhcp|negotiated|[\d./]+(?: [\d.]+)?$)'
    - '^ip route (vrf \S+ )?([\d.]+ [\d.]+|[\d./]+) (\S+)( \d+\.[\d.]+)?'
    - '^(version|length|width|privilege level|banner \S+|ip default-gateway|ip ssh version|(?:ip )?vrf (?:forwarding|member)|tunnel (?:source|destination|mode)|default-router) '
    - '^login(?: local| authentication \S+)?$'
    - '^((?:standby|vrrp) \d+ (?:priority|timers|authentication)|spanning-tree vlan \S+ priority|snmp-server community \S+) '
  conflicts: '^(ip(?:v6)? prefix-list \S+ seq \d+) '
  clears:
    - {match: '^no (neighbor \S+) (remote-as|peer-group)', write: '$1'}
    - {match: '^(no )?(ip )?vrf (forwarding|member)', write: ip address}
  lists:
    - {section: '^ip access-list (?:standard|extended) (\S+)$', entry: '^(?:(\d+) )?((?:permit|deny|evaluate) .*)', renumber: 'ip access-list resequence $1'}
    - {section: '^ipv6 access-list ', entry: '^(?:sequence (\d+) )?((?:permit|deny) .*)', number: 'sequence '}
  ordered:
    - {match: '^(ip (?:as-path access-list \S+|(?:ext)?community-list (?:standard |expanded )?\S+)) (?:permit|deny) ', write: 'no $1'}
    - {in: '^policy-map ', match: '^(class) '}
    - '^(boot system) '
  transactions:
    # It needs an archive path on the device, and is refused without one.
    timed:
      enter: ['configure terminal revert timer {minutes}']
      armed: 'Rollback Confirmed Change'
      confirm: [configure confirm]
      revert: [configure revert now]
