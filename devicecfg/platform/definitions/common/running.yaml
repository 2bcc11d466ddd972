# What holds on every command line in Cisco's manner. Elsewhere none of it matches.
running:
  permanent: '(?i)^(interface|line|vrf|user-interface) '
  virtual: '(?i)^interface (loopback|vlan|tunnel|port-channel|bvi|\S+\.)\d'
  kept: '^shutdown$'
  definitions: '^(feature|(ip(v[46])? )?(access|prefix|community|as-path access)-list|bgp (as-path|\S*community-list)|route-map|vlan|vrf|ip vrf|key chain|class-map|policy-map|object(-group)?) '
  removes: {match: '^(?:no|undo) (.+)', write: '$1'}
  encoded: '\b(secret|password|key|key-string|md5|cipher|irreversible-cipher) ([4-9]|sha512|cipher|hash) |\bencrypted'
  settings:
    - '^(hostname|sysname|description|name|mtu|bandwidth|delay|speed|duplex|encapsulation|(?:bgp |ospf6? )?router-id|bgp cluster-id|maximum-paths(?: ibgp)?|auto-cost|default-metric|timers bgp|is-type|metric-style|exec-timeout|password|remote-as|update-source|rd) '
    - '^(ip(?:v6)? ospf6? (?:cost|priority|network|hello-interval|dead-interval|retransmit-interval|authentication-key)|isis (?:circuit-type|metric|priority|hello-interval)) '
    - '^neighbor (\S+) (remote-as|description|password|update-source|ebgp-multihop|weight|local-as|maximum-prefix|maximum-routes|timers(?: connect)?) '
    - '^neighbor (\S+) (route-map|prefix-list|filter-list|distribute-list) \S+ (in|out)$'
    - '^(set (?:local-preference|metric|metric-type|weight|origin|tag|ip next-hop|as-path prepend)) '
    - '^(switchport (?:mode|access vlan|voice vlan|trunk (?:native vlan|encapsulation|allowed vlan))) '
    - '^(ip(?:v6)? access-(?:group|class)|access-class|ipv6 traffic-filter) \S+ (in|out)'
    - '^(snmp-server (?:location|contact)|ip domain[ -]name|ntp source|logging (?:buffered|console|monitor|trap|facility|source-interface)|spanning-tree mode|clock timezone|tacacs-server key|radius-server key|transport (?:input|output)) '
    - '^(aaa (?:authentication|authorization|accounting) (?:commands \S+|\S+) \S+) '
    - '^(username \S+) .*\b(?:secret|password|nopassword)\b'
    - '^enable (secret|password)( level \d+)? '
  conflicts:
    - '^router bgp \S+( vrf \S+| view \S+)?$'
    - '^(route-map \S+) (?:permit|deny) (\d+)$'
    - '^(ip(?:v6)? prefix-list \S+) seq \d+ (.*)'
    - '^(network \S+(?: [\d.]+)?) area '
    - '^(ip(?:v6)? ospf6?(?: \d+)?) area '
    - '^channel-group '
  sections:
    - '^((interface|router|route-map|line|vrf (definition|context|instance)|key chain|class-map|policy-map|ip(v6)? access-list) \S|vlan [\d,-]+$)'
    - {in: '^(router|vrf) ', match: '^address-family '}
    - {in: '^key chain ', match: '^key \d+$'}
    - {in: '^policy-map ', match: '^class '}
  globals:
    - '^(hostname|username|enable|service|banner|aaa|snmp-server|access-list|feature|frr|ntp (server|source|peer)|logging (host|buffered|trap|\d)|spanning-tree (mode|extend)|clock timezone|vtp|boot)\b'
    - '^ip(v6)? (prefix-list|community-list|as-path|forwarding|routing|unicast-routing|cef|domain|name-server|default-gateway|ssh|http|host|dhcp (pool|excluded-address)|nat (pool|\w+ source))\b'
    - {in: '^([^v]|vlan)', match: '^ip(v6)? route '}
  abbreviations:
    commands: [
      hostname, interface range, description, shutdown, bandwidth, duplex, speed, encapsulation, name, vlan, line console, line vty,
      login local, logging synchronous, password, passive-interface default, transport input, exec-timeout, username, enable secret,
      enable password, ip address, ip access-group, ip access-list standard, ip access-list extended, ip route, ip router, ip routing,
      ip prefix-list, ip helper-address, ip nat inside, ip nat outside, ip ospf cost, ip ospf area, ip ospf network point-to-point,
      ip ospf priority, ip ospf hello-interval, ip ospf dead-interval, ipv6 address, ipv6 route, ipv6 router, ipv6 unicast-routing,
      router ospf, router bgp, router eigrp, router rip, router isis, router-id, route-map, network, redistribute connected,
      redistribute static, default-information originate, address-family, neighbor * remote-as, neighbor * update-source,
      neighbor * next-hop-self, neighbor * description, neighbor * activate, neighbor * password, neighbor * shutdown,
      switchport mode access, switchport mode trunk, switchport access vlan, switchport trunk allowed vlan,
      switchport trunk native vlan, switchport trunk encapsulation, spanning-tree portfast, channel-group, access-list, access-class,
      permit, deny, set, match,
    ]
    before: [interface, range, passive-interface, update-source, source-interface]
  access:
    addresses: '^ip(?:v[46])? address ([\da-f.:]+[/ ][\d.]+)'
    management: '(?i)^ip(v4)? address dhcp|^interface (management|mgmt|meth|GigabitEthernet0$)'
    cuts: '^(shutdown|switchport|(no )?(ip )?vrf .*|ip binding .*|channel-group .*|no encapsulation.*)$'
    routes: '^ip(?:v6)? route(?:-static)? (?:vrf \S+ )?([\da-f.:]+[/ ][\d.]+) |^ip default-gateway '
    protocols: '^transport input (.+)'
    services:
      - '^(?:username|local-user) (\S+) .*\b(?:secret|password)\b'
      - '^(?:feature (?:ssh|telnet)|ssh server.*|stelnet server enable)$'
      - {in: '^line vty', match: '^(?:login|transport input|password)\b'}
    filters:
      - '^ip(?:v4)? access-group (\S+) in'
      - {in: '^(line (vty|default)|management ssh)', match: '^(?:ip )?access-(?:class|group) (?:ingress )?(\S+)(?: in\b|$)'}
