# Classic IOS from 12.4, IOSv, IOU and IOS XE, routers and switches. None of them prints JSON.
state:
  role: router
  reads:
    - command: show version
      kinds: [facts]
      expect: &software '^ *(?:Cisco IOS Software|IOS \(tm\)).*Version (?P<version>[^\s,]+)'
      lines:
        - {match: '^ *Cisco IOS[ -]XE Software|^ *Cisco IOS Software.*(IOS-?XE|LINUX_IOSD)', let: {xe: ' XE'}, continue: true}
        - {match: *software, set: {facts.os: 'IOS{xe}', facts.version: '{version}'}}
        - {match: '^ *(?P<name>\S+) uptime is (?P<uptime>.*)', set: {facts.hostname: '{name}', facts.uptime: '{uptime}'}}
        - {match: '^ *(?:[Cc]isco|Allen-Bradley) (?P<model>\S+) .*with .*bytes of (physical )?memory', set: {facts.model: '{model}'}}
        - {match: '^ *Processor board ID (?P<serial>[^\s,]+)', set: {facts.serial: '{serial}'}}

    - command: show interfaces
      kinds: [interfaces, settings]
      expect: ['line protocol is', '^pseudowire']
      lines:
        - &deleted {match: '^ *\S+ is deleted', then: &unused [{match: '^ ', when: '{line|unless_status}'}]}
        - match: &status '^ *(?P<port>\S+|Control Plane Interface) is (?P<status>[^,]+), line protocol is (?P<protocol>\w+)'
          at: 'interfaces[{port}]'
          set: {shutdown: '{status~^admin}', down: '{protocol~down}', loopback: '{port~^Loopback}', vlan: '{port|svi}'}
          then:
            - {match: '^ *Hardware is .*address is (?P<mac>[\da-f.]{14})', set: {mac: '{mac}'}}
            - {match: '^ *Description: (?P<text>.*)', set: {description: '{text}'}}
            - &address {match: '^ *(?:Internet address is|Secondary address) (?P<address>\d\S+)', set: {addresses: '{address}'}}
            - {match: '^ *Interface is unnumbered', set: {unnumbered: true}}
            - {match: '^ *MTU (?P<mtu>\d+)', set: {mtu: '{mtu}'}}
            - {match: '^ *Encapsulation 802\.1Q .*Vlan ID +(?P<vlan>\d+)', when: '{port|parent}', set: {vlan: '{vlan}', parent: '{port|parent}'}}
        - {match: '^(?P<port>pseudowire\d+) is (?P<status>.*)', at: 'interfaces[{port}]', set: {shutdown: '{status~^admin}', down: '{status~down}'}}
        - {match: 'line protocol is', fail: &row a row is not understood}

    - command: show running-config
      kinds: [settings]
      configuration: true
      expect: '^end$'
      lines:
        - use: configuration

    - command: show ip interface
      kinds: [interfaces, settings]
      needs: '^ (ip address .* secondary|(ip )?vrf forwarding |ip mtu )'
      expect: 'line protocol is'
      lines:
        - *deleted
        - match: *status
          at: 'interfaces[{port}]'
          set: {shutdown: '{status~^admin}', down: '{protocol~down}'}
          then:
            - *address
            - {match: '^ *MTU is (?P<mtu>\d+)', set: {mtu: '{mtu}'}}
            - {match: '^ *VPN Routing/Forwarding "(?P<vrf>[^"]+)"', set: {vrf: '{vrf}'}}
    - command: show ipv6 interface
      kinds: [interfaces, settings]
      needs: '^ ipv6 (address|enable|unnumbered)'
      lacks: &no_command '^% ?(Invalid input|Ambiguous command|Incomplete command)'
      none: '^$'
      expect: 'line protocol is'
      lines:
        - *deleted
        - match: *status
          at: 'interfaces[{port}]'
          then:
            - {match: 'link-local address is (?P<address>[\dA-Fa-f:]+)', set: {link_local: '{address}'}}
            - {match: '^ *(?P<address>[\dA-Fa-f:]+), subnet is \S+/(?P<length>\d+)', set: {addresses: '{address}/{length}'}}
            - {match: '^ *ND router advertisements are sent', set: {advertises: true}}
            - {match: '^ *ND RAs are suppressed \(all', set: {advertises: false}}

    # These give what trunk negotiation and the VLAN database made of the configuration, which shows neither.
    - command: show interfaces switchport
      kinds: [interfaces, vlans, settings]
      lacks: [*no_command, '^$']
      expect: '^ *Name: '
      lines:
        - {match: '^ *Name: (?P<port>\S+)', let: {port: '{port|interface}', mode: ''}}
        - {match: '^ *Administrative Mode: (?P<given>.*)', let: {mode: '{given|port_mode}'}, set: &mode {'interfaces[{port}].mode': '{mode}'}}
        - {match: '^ *Operational Mode: (?P<given>.*)', when: '{given~access|trunk}', let: {mode: '{given|port_mode}'}, set: *mode}
        - {match: '^ *Access Mode VLAN: (?P<vlan>\d+)?', when: '{mode~access}', at: 'interfaces[{port}]', set: {vlan: '{vlan}'}}
        - {match: '^ *Trunking Native Mode VLAN: (?P<vlan>\d+)?', when: '{mode~trunk}', at: 'interfaces[{port}]', set: {vlan: '{vlan}'}}
        - match: '^ *Trunking VLANs Enabled: (?P<vlans>.*)'
          when: '{mode~trunk}'
          at: 'interfaces[{port}]'
          set: {trunk: '{vlans|vlans}'}
          then: &more_vlans [{match: '^ *(?P<vlans>[\d,-]+)$', set: {trunk: '{vlans}'}}]
        - match: ':'
    - command: show interfaces trunk
      kinds: [interfaces, vlans, settings]
      after: '^ *Operational Mode: trunk'
      lacks: *no_command
      expect: '^ *Port +Mode'
      lines:
        - match: '^ *Port +Vlans allowed and active'
          then:
            - {match: '^ *(?P<port>[A-Z]\S*\d) +(?P<vlans>[\d, -]+|none)$', set: {'interfaces[{port|interface}].trunk': '-'}, continue: true}
            - {match: '^ *[A-Z]\S*\d +([\d, -]+|none)$', at: 'interfaces[{port|interface}]', set: {trunk: '{vlans|vlans}'}, then: *more_vlans}
        - match: '^ *Port '

    - command: show vlan brief
      kinds: [vlans]
      lacks: *no_command
      expect: &vlan_heading '^ *VLAN +Name'
      lines: &vlans
        - {match: '^ *(?P<id>\d+) +(?P<name>\S.*?) +(active|suspended|(act|sus)/\S+)( |$)', at: 'vlans[]', set: {id: '{id}', name: '{name}'}}
        # A long name pushes the status to the next line.
        - {match: '^ *(?P<id>\d+) +(?P<name>\S.*)$', at: 'vlans[]', set: {id: '{id}', name: '{name}'}}
    - {command: show vlan-switch brief, kinds: [vlans], after: *no_command, lacks: *no_command, expect: *vlan_heading, lines: *vlans}

    - command: show ip route
      kinds: [routes]
      expect: '^ *(Gateway of last resort|Default gateway is)'
      strict: true
      lines:
        - match: '^ *Default gateway is (?:not set|(?P<gateway>\d\S+))'
          set: {not_forwarding: ipv4}
          continue: true
          then: &redirects [{match: '^ *(Host +Gateway|ICMP redirect cache|\d)'}]
        - {match: '^ *Default gateway is \d', at: 'routes[]', set: {prefix: 0.0.0.0/0, protocol: static, 'next_hops[].address': '{gateway}'}, then: *redirects}
        - &table {match: '^ *(?:Routing Table: (?P<vrf>\S+)|IPv6 Routing Table - (?:(?P<vrf>\S+) - )?\d+ entries)', let: {vrf: '{vrf|vrf}'}}
        - &legend {match: '^ *(Codes: |\S+ +- \S|Gateway of last resort|Load for five|Time source|No time source)'}
        # Under "is subnetted" the rows leave out the length.
        - match: '^ *[\d.]+(?P<length>/\d+) is subnetted'
        - {match: '^ *[\d.]+/\d+ is variably subnetted', let: {length: ''}}
        - match: '^ *(?P<code>[A-Za-z])[A-Za-z\d*+%& ]*?[ *+%&](?P<network>\d+\.\d+\.\d+\.\d+)(?P<own>/\d+)?(?: +(?P<way>.*))?$'
          let: {prefix: '{network}{own}{length}'}
          continue: true
          at: 'routes[{vrf} {network}{own}{length}]'
          set: {prefix: '{prefix|first_length}', protocol: '{code|route_code}', vrf: '{vrf}'}
        - match: '(?:^| )\[(?P<distance>\d+)/(?P<metric>\d+)\](?: via (?P<gateway>[\dA-Fa-f.:]+)(?: \(\S+\))?)?(?:, \d[\dwdhy:]+)?(?:, (?P<port>\S+))?$'
          at: &route 'routes[{vrf} {network}{own}{length}]'
          set: &hop {distance: '{distance}', metric: '{metric}', discard: '{port~^Null}', 'next_hops[{line}].address': '{gateway}', 'next_hops[{line}].interface': '{port}'}
        - match: '(?:^| )is (?:directly connected|a summary)(?:, \d[\dwdhy:]+)?, (?P<port>\S+)$'
          let: {distance: '{code|direct_distance}', metric: '', gateway: ''}
          at: *route
          set: *hop
        - {match: '\d\.\d+\.\d+(/\d+)? +\S', fail: *row}
    # With "no ip routing" there is no table, and the connected networks follow from the interfaces.
    - command: show ip interface
      kinds: [routes]
      after: '^ *Default gateway is'
      expect: 'line protocol is'
      lines:
        - match: *status
        - match: '^ *(?:Internet address is|Secondary address) (?P<address>\d\S+)'
          when: '{protocol~up}'
          at: 'routes[]'
          set: {prefix: '{address}', protocol: connected, 'next_hops[].interface': '{port}'}
    - command: show ipv6 route
      kinds: [routes]
      needs: '^ ?ipv6 (address|route)'
      lacks: *no_command
      none: ['^$', '^% ?Specified IPv6 routing table does not exist']
      expect: 'IPv6 Routing Table'
      strict: true
      lines:
        - *table
        - *legend
        - match: '^ *(?P<code>[A-Za-z]+\d?)[ *+%&]+(?P<prefix>[\dA-Fa-f:.]+/\d+) \[(?P<distance>\d+)/(?P<metric>\d+)\]'
          at: 'routes[]'
          set: {prefix: '{prefix}', protocol: '{code|route_code6}', vrf: '{vrf}', distance: '{distance}', metric: '{metric}'}
          then:
            - {match: '^ *via (::, )?Null0', set: {discard: true}}
            - {match: '^ *via (?P<gateway>[\dA-Fa-f]*[:.][\dA-Fa-f:.]+)(?:%[^\s,]+)?(?:, (?:indirectly connected|(?P<port>[^\s%]+)\S*))?$', at: 'next_hops[]', set: {address: '{gateway}', interface: '{port}'}}
            - {match: '^ *via (?P<port>[^\s,%]+)\S*, (directly connected|receive)', at: 'next_hops[]', set: {interface: '{port}'}}
            - match: '^ *Last updated '

    - command: show ip arp
      kinds: [arp]
      none: '^$'
      strict: true
      lines:
        - &clock {match: '^ *(Load for five|Time source|No time source)'}
        - match: '^ *(Protocol +Address|Internet +\S+ +\S+ +Incomplete)'
        - {match: '^ *Internet +(?P<address>\S+) +\S+ +(?P<mac>[\da-f.]{14}) +\S+(?: +(?P<port>\S+))?', at: 'arp[]', set: &arp {address: '{address}', mac: '{mac}', interface: '{port|interface}'}}
    - command: show ipv6 neighbors
      kinds: [arp]
      lacks: *no_command
      none: '^$'
      strict: true
      lines:
        - *clock
        - match: '^ *(IPv6 Address|\S+ +\S+ +- +\w+ )'
        - {match: '^ *(?P<address>\S*:\S*) +\S+ +(?P<mac>[\da-f.]{14}) +\w+ +(?P<port>\S+)', at: 'arp[]', set: *arp}

    # IOS prints nothing for a protocol that is not running, or has no neighbours.
    - command: show ip ospf neighbor
      kinds: [neighbors]
      needs: '^router ospf '
      lacks: *no_command
      none: '^$'
      strict: true
      lines:
        - *clock
        - &ospf_heading {match: '^ *(Neighbor ID|OSPFv3 Router with ID|%OSPF.*router-id)'}
        - match: '^ *(?P<id>[\d.]+|N/A) +\d+ +(?P<state>\w+)/ *\S+ +\S+ +(?P<address>[\d.]+) +(?P<port>\S+)$'
          at: 'neighbors[]'
          set: {protocol: ospf, id: '{id}', address: '{address}', interface: '{port|interface}', state: '{state}', up: '{state~FULL|2WAY}'}
    - command: show ip ospf interface
      kinds: [settings]
      needs: '^router ospf \d+$'
      none: ['^$', '^%OSPF.*router-id']
      expect: 'line protocol is'
      lines:
        - {match: '^ *OSPF_[VS]L\d+ is ', then: *unused}
        - match: *status
        - match: '^ *(?:Internet Address|Interface is unnumbered).* Area (?P<area>[\d.]+)'
          at: 'interfaces[{port}].ospf'
          set: {area: '{area}', passive: false}
          then: &ospf_interface
            - {match: '^ *Process ID \d+, Router ID (?P<id>[\d.]+)', set: {/ospf.router_id: '{id}'}, continue: true}
            - {match: 'Network Type (?P<type>\w+), Cost: (?P<cost>\d+)', set: {network: '{type|network}', cost: '{cost}'}}
            - {match: '^ *Timer intervals configured, Hello (?P<hello>\d+(?: msec)?), Dead (?P<dead>\d+)', set: {hello: '{hello|whole_seconds}', dead: '{dead}'}}
            - {match: '^ *No Hellos \(Passive', set: {passive: true}}
    - command: show ipv6 ospf neighbor
      kinds: [neighbors]
      needs: '^(ipv6 router ospf|router ospfv3) '
      lacks: *no_command
      none: '^$'
      strict: true
      lines:
        - *clock
        - *ospf_heading
        - match: '^ *(?P<id>[\d.]+|N/A) +\d+ +(?P<state>\w+)/ *\S+ +\S+ +\d+ +(?P<port>\S+)$'
          at: 'neighbors[]'
          set: {protocol: ospf6, id: '{id}', interface: '{port|interface}', state: '{state}', up: '{state~FULL|2WAY}'}
    - command: show ipv6 ospf interface
      kinds: [settings]
      needs: '^(ipv6 router ospf|router ospfv3) \d+$'
      none: ['^$', '^%OSPF.*router-id']
      expect: 'line protocol is'
      lines:
        - {match: '^ *OSPFv3_[VS]L\d+ is ', then: *unused}
        - match: *status
        - match: '^ *Area (?P<area>[\d.]+), Process ID.* Router ID (?P<id>[\d.]+)'
          at: 'interfaces[{port}].ospf6'
          set: {area: '{area}', /ospf6.router_id: '{id}'}
          then: *ospf_interface

    - command: show isis neighbors
      kinds: [neighbors]
      needs: '^router isis'
      lacks: *no_command
      none: ['^$', 'IS-?IS.* not (running|configured|enabled)']
      strict: true
      lines:
        - *clock
        - match: '^ *(System Id|(Tag|Area) \S+:$)'
        - match: '^ *(?P<long>\S+) +\\$'
        - match: '^ *(?P<id>\S+)? +(?:L1|L2|L1L2) +(?P<port>\S+) +(?:(?P<address>[\d.]+) +)?(?P<state>[A-Z]+) '
          let: {id: '{id}{long}', long: ''}
          at: 'neighbors[isis {id} {port}]'
          set: {protocol: isis, id: '{id}', interface: '{port|interface}', address: '{address}', state: '{state}', up: '{state~UP}'}

    - command: show bgp all summary
      kinds: [neighbors]
      needs: '^router bgp '
      lacks: *no_command
      none: &no_bgp ['^$', '^% ?BGP not active']
      expect: &bgp_heading '^ *(BGP router identifier|For address family)'
      lines: &bgp
        - {match: '^ *BGP router identifier (?P<id>[\d.]+)', set: {bgp.router_id: '{id}'}}
        # A long address has a line to itself. The table does not name VRFs, so only the AS tells their peers apart.
        - {match: '^ *\*?(?P<peer>\d+\.\d+\.\d+\.\d+|[\dA-Fa-f]*:[\dA-Fa-f:.]+)(?:%(?P<port>\S+))?( |$)', continue: true}
        - match: ' 4 +(?P<as>[\d.]+)(?: +\d+){4,5} +\S+ +(?:(?P<prefixes>\d+)|\(NoNeg\))$'
          at: &session 'neighbors[bgp {peer} {port} {as}]'
          set: {protocol: bgp, address: '{peer}', interface: '{port}', as: '{as}', up: true, state: Established, prefixes: '+0{prefixes}'}
        - match: ' 4 +(?P<as>[\d.]+)(?: +\d+){4,5} +\S+ +(?P<state>[A-Z].*)$'
          at: *session
          set: {protocol: bgp, address: '{peer}', interface: '{port}', as: '{as}', up: false, state: '{state}', over_limit: '{state~PfxCt}'}
        - {match: '^ *(\*?(\d+\.\d+\.\d+\.\d+|[\dA-Fa-f]*:[\dA-Fa-f:.]+) | 4 +\d)', fail: *row}
    - {command: show ip bgp summary, kinds: [neighbors], needs: '^router bgp ', after: *no_command, lacks: *no_command, none: *no_bgp, expect: *bgp_heading, lines: *bgp}

    # The table cuts names at 20 characters, and the details of old releases lack the local port.
    - command: show lldp neighbors
      kinds: [neighbors]
      needs: '^lldp run'
      lacks: *no_command
      none: ['^$', '^% ?LLDP is not enabled']
      strict: true
      lines:
        - *clock
        - match: '^ *(Capability codes|\([A-Z]\) |Device ID|Total entries displayed)'
        - match: '^(?P<id>.{20}) *(?P<port>\S+) +\d+ +(?:[A-Z](?:,[A-Z])* +)?(?P<far>\S.*)'
          at: 'neighbors[lldp {port|interface} {id|cut} {far|cut}]'
          set: &lldp {protocol: lldp, up: true, id: '{id}', interface: '{port|interface}', remote_port: '{far}'}
    - command: show lldp neighbors detail
      kinds: [neighbors]
      needs: '^lldp run'
      after: '^.{18}\S.* \d+ '
      expect: '^ *(Chassis id|Total entries displayed)'
      lines:
        - {match: '^ *-{20}', let: {port: ''}}
        - match: ['^ *Local Intf: (?P<port>\S+)', '^ *Port id: (?P<far>.*)']
        - {match: '^ *System Name: (?P<id>.*)', when: '{port}', at: 'neighbors[lldp {port|interface} {id|cut} {far|cut}]', set: *lldp}

  # NX-OS and EOS use these too, so they take any indentation.
  parts:
    configuration:
      - {match: '^version (?P<release>\d+)'}
      # A banner's text may look like anything.
      - match: '^banner \S+ +(\^C|\x03).*(\^C|\x03)'
      - {match: '^banner \S+ +(\^C|\x03)', let: {banner: open}}
      - {match: '\^C|\x03', when: '{banner}', let: {banner: ''}}
      - {match: '^', when: '{banner}'}

      - {match: '^no ip routing$', set: {not_forwarding: ipv4}}
      - {match: '^ipv6 (?P<routes6>unicast-routing)$'}
      - {match: '^end$', when: '{routes6~^$}', set: {not_forwarding: ipv6}}
      - match: '^(ip|ipv6) route (vrf|static|profile) '
      - match: '^(?:ip|ipv6) route (?P<prefix>[\d.]+ [\d.]+|\S+/\d+)(?: (?P<port>[A-Za-z][A-Za-z-]*[g-z][A-Z]?\d[\d/.]*(?::\d+)?|[A-Z]{3}\d[\d/.]*))?(?: (?P<gateway>\d+\.[\d.]+|[\dA-Fa-f]*:[\dA-Fa-f:.]+))?(?: (?P<distance>\d+))?( |$)'
        at: 'static[]'
        set: {prefix: '{prefix}', protocol: static, discard: '{port~^Null}', distance: '{distance}', line: '{line}', 'next_hops[1].address': '{gateway}', 'next_hops[1].interface': '{port|unless_null}'}
      - {match: '^(?:ipv6 )?router (?P<protocol>rip|eigrp|odr|lisp)\b', set: {other_protocols: '{protocol}'}}
      - {match: '^zone-pair security ', set: {unjudged: the zone firewall}}
      - {match: '^vlan filter ', set: {unjudged: a VLAN filter}}

      - match: '^interface (?P<port>\S+)'
        at: 'interfaces[{port}]'
        let: {filtered: ''}
        set: {line: '{line}'}
        then: &interface
          - {match: '^ +ip address (?P<address>[\d.]+ [\d.]+)', set: {addresses: '{address}', proxy_arp: true}}
          - {match: '^ +ip proxy-arp', set: {proxy_arp: true}}
          - {match: '^ +no ip proxy-arp', set: {proxy_arp: '{port~^(Serial|Tunnel|Dialer|Multilink|POS)}'}}
          - {match: '^ +encapsulation dot1Q \d+ native', set: {vlan: 0}}
          - {match: '^ +channel-group (?P<group>\d+)', set: {master: 'Port-channel{group}'}}
          - {match: '^ +(?:standby|vrrp|glbp)(?: \d+)? ip(?:v6)? (?P<address>[\d.]+|\S+:\S*)( |$)', set: {virtual: '{address}'}}
          - {match: '^ +address (?P<address>[\d.]+|\S+:\S*)( primary| secondary)?$', set: {virtual: '{address}'}}
          - {match: '^ +ip nat outside', set: {nat: true}}
          - {match: '^ +(ip|ipv6) policy route-map', set: {/unjudged: policy routing}}
          - {match: '^ +ip inspect ', set: {/unjudged: stateful inspection}}
          - {match: '^ +(bridge-group|service instance|xconnect) ', set: {/unjudged: bridging}}
          - {match: '^ +ipv6 rip \S+ enable', set: {/other_protocols: rip}}
          - {match: '^ +ip access-group (?P<list>\S+) in', let: {filtered: '{filtered} in'}, set: {filter_in: 'access-list {list}'}}
          - {match: '^ +ip access-group (?P<list>\S+) out', let: {filtered: '{filtered} out'}, set: {filter_out: 'access-list {list}'}}
          - {match: '^ +ipv6 traffic-filter (?P<list>\S+) in', when: '{filtered~^( out)?$}', set: {filter_in: 'access-list6 {list}'}}
          - {match: '^ +ipv6 traffic-filter (?P<list>\S+) out', when: '{filtered~^( in)?$}', set: {filter_out: 'access-list6 {list}'}}
          - {match: '^ +ipv6 traffic-filter ', set: {/unjudged: an IPv6 access list beside an IPv4 one}}
          - {match: '^ +ip ospf \d+ area (?P<area>\S+)', set: {ospf.area: '{area}'}}
          - {match: '^ +ip ospf mtu-ignore', set: {ospf.ignores_mtu: true}}
          - {match: '^ +ip ospf priority 0', set: {ospf.never_dr: true}}
          - {match: '^ +ip ospf authentication(?: (?P<type>[a-z-]+))?( |$)', set: {ospf.authentication.type: '{type|authentication}'}}
          # Keys of type 7 are salted, so they cannot be compared.
          - {match: '^ +ip ospf authentication-key (?:0 )?(?P<key>\S+)$', set: {ospf.authentication.keys: '{key}'}}
          - {match: '^ +ip ospf message-digest-key (?P<id>\d+) md5 (?:0 )?(?P<key>\S+)$', set: {ospf.authentication.keys: '{id} {key}', ospf.authentication.key_ids: '{id}'}}
          - {match: '^ +ip ospf message-digest-key (?P<id>\d+) ', set: {ospf.authentication.key_ids: '{id}'}}
          - {match: '^ +(?:ipv6 ospf \d+|ospfv3 \d+ ipv6) area (?P<area>\S+)', set: {ospf6.area: '{area}'}}
          - {match: '^ +ospfv3 \d+ ipv4 area', set: {/other_protocols: ospfv3-ipv4}}
          - {match: '^ +(ipv6 ospf|ospfv3) mtu-ignore', set: {ospf6.ignores_mtu: true}}
          - {match: '^ +(ipv6 ospf|ospfv3) priority 0', set: {ospf6.never_dr: true}}
          - {match: '^ +(ipv6 ospf|ospfv3) authentication (?P<type>ipsec|key-chain)', set: {ospf6.authentication.type: '{type}'}}
          - {match: '^ +(?P<family>ip|ipv6) router isis', set: {isis.families: '{family|family}', isis.network: '{port|isis_network}'}}
          - {match: '^ +isis network point-to-point', set: {isis.network: point-to-point}}
          - {match: '^ +isis circuit-type (?P<level>\S+)', set: {isis.level: '{level|level}'}}
          - {match: '^ +isis password (?P<key>\S+)', set: {isis.authentication.type: simple, isis.authentication.keys: '{key}'}}
          - {match: '^ +isis authentication mode (?P<type>\S+)', set: {isis.authentication.type: '{type|authentication}'}}

      - {match: '^router ospf \d+$', when: '{ospf}', fail: a second OSPF process cannot be judged}
      - match: '^router ospf (?P<process>\d+)$'
        at: ospf
        let: {ospf: seen, family: ipv4, own: ospf}
        set: {id: '{process}'}
        then: &ospf
          - {match: '^ +address-family (?P<family>ipv6)( unicast)?$'}
          - &other_family {match: '^ +address-family ', then: [{match: '^ ', when: '{line|unless_family}'}]}
          - {match: '^ +router-id (?P<id>\S+)', set: {router_id: '{id}'}}
          - {match: '^ +shutdown$', set: {/unjudged: an OSPF process that is shut down}}
          - {match: '^ +network (?P<address>\S+) (?P<wildcard>\S+) area (?P<area>\S+)', at: 'networks[]', set: {prefix: '{address} {wildcard|wildcard}', area: '{area}', line: '{line}'}}
          - &originate {match: '^ +default-information originate', set: {originate_default: true}}
          # Before IOS XE 16, this takes only whole classful networks. The policy says so, and its fix adds "subnets".
          - match: '^ redistribute (?P<source>(?P<from>\S+)(?: \d+)?)(?: metric(?:-type)? \d+)*$'
            when: '{family|ipv4_only}'
            let: {classful: '{release|before_16}'}
            continue: true
          - match: '^ redistribute '
            when: '{classful}'
            at: '/policies[classful {process} {source}]'
            let: {classful: ''}
            set:
              type: classful-only
              name: 'ospf {process} redistribute {source}'
              'rules[a].prefix': 0.0.0.0/1
              'rules[a].max_length': 8
              'rules[a].permit': true
              'rules[b].prefix': 128.0.0.0/2
              'rules[b].max_length': 16
              'rules[b].permit': true
              'rules[c].prefix': 192.0.0.0/3
              'rules[c].max_length': 24
              'rules[c].permit': true
              '/ospf.redistribute[{from} ipv4].from': '{from}'
              '/ospf.redistribute[{from} ipv4].policy': 'classful-only ospf {process} redistribute {source}'
          - match: &redistribute '^ +redistribute (?P<from>\S+)(?:.* route-map (?P<map>\S+))?'
            at: 'redistribute[{from} {family}]'
            let: &source {source: '{from} {family}'}
            set: {from: '{source|source}', policy: '{map|route_map}'}
          - {match: '^ +distribute-list (?P<list>\S+(?: \S+)?) out (?P<from>[a-z]+)', set: {'redistribute[{from} {family}].policy': '{list|distribute_list}'}}
          - &list_in {match: '^ +distribute-list (?P<list>\S+(?: \S+)?) in$', at: '/installs[]', let: {list: '{list} {family}'}, set: {from: '{own}', family: '{family}', policy: '{list|distribute_list}'}}
          - &other_list {match: '^ +distribute-list ', set: {/unjudged: a distribute list}}
          - {match: '^ +area (?P<area>\S+) ', at: 'areas[{area}]', set: {id: '{area}'}, continue: true}
          - {match: '^ +area \S+ (?P<type>stub|nssa)', set: {'areas[{area}].type': '{type}'}}
          - {match: '^ +area \S+ authentication(?: (?P<type>\S+))?', set: {'areas[{area}].authentication': '{type|authentication}'}}
          - {match: '^ +area \S+ virtual-link', set: {'areas[{area}].virtual_link': true}}
          - {match: '^ +area \S+ range (?P<prefix>[\d.]+ [\d.]+|\S+) not-advertise', at: 'areas[{area}].hidden[]', set: {prefix: '{prefix}', line: '{line}'}}
          - {match: '^ +area \S+ filter-list prefix (?P<list>\S+) in', set: {'areas[{area}].import': 'prefix-list{family|six} {list}'}}
          - {match: '^ +area \S+ filter-list prefix (?P<list>\S+) out', set: {'areas[{area}].export': 'prefix-list{family|six} {list}'}}
      - {match: '^(ipv6 router ospf|router ospfv3) \d+$', when: '{ospf6}', fail: a second OSPFv3 process cannot be judged}
      - {match: '^(?:ipv6 router ospf|router ospfv3) (?P<process>\d+)$', at: ospf6, let: {ospf6: seen, family: ipv6, own: ospf6}, set: {id: '{process}'}, then: *ospf}

      - {match: '^router isis', when: '{isis}', fail: a second IS-IS process cannot be judged}
      - match: '^router isis(?: (?P<process>\S+))?$'
        at: isis
        let: {isis: seen, family: ipv4, own: isis}
        set: {id: '{process}', level: 1-2, metric_style: narrow}
        then: &isis
          - &family {match: '^ +address-family (?P<family>ipv[46])( unicast)?$'}
          - &end_family {match: '^ +exit-address-family', let: {family: ipv4}}
          - {match: '^ +net (?P<net>\S+)', set: {net: '{net}'}}
          - {match: '^ +is-type (?P<level>\S+)', set: {level: '{level|level}'}}
          - {match: '^ +metric-style (?:\w+ )?(?P<style>wide|transition)', set: {metric_style: '{style}'}}
          - {match: '^ +area-password (?P<key>\S+)', set: {area_password.type: simple, area_password.keys: '{key}'}}
          - {match: '^ +domain-password (?P<key>\S+)', set: {domain_password.type: simple, domain_password.keys: '{key}'}}
          - {match: '^ +authentication mode (?P<type>\S+)( level-1)?$', set: {area_password.type: '{type|authentication}'}, continue: true}
          - {match: '^ +authentication mode (?P<type>\S+)( level-2)?$', set: {domain_password.type: '{type|authentication}'}}
          - {match: '^ +passive-interface default', fail: IS-IS that is passive by default cannot be judged}
          # A passive interface is announced without "ip router isis", in both families.
          - {match: '^ +passive-interface (?P<port>\S+)', at: '/interfaces[{port}].isis', set: {passive: true, families: ipv4}, continue: true}
          - {match: '^ +passive-interface ', when: '{routes6}', set: {'/interfaces[{port}].isis.families': ipv6}}
          - *originate
          - {match: '^ +redistribute isis ', set: {/unjudged: leaking between IS-IS levels}}
          - &redistribute_family {match: *redistribute, at: 'redistribute[{from} {family}]', let: *source, set: {from: '{source|source}', family: '{family}', policy: '{map|route_map}'}}
          - *list_in
          - *other_list

      - match: '^router bgp (?P<as>[\d.]+)$'
        at: bgp
        let: {family: ipv4}
        set: {as: '{as}', line: '{line}', default_families: ipv4}
        then: &bgp_settings
          - *family
          - *end_family
          - match: '^ +address-family (?P<other>vpnv[46]|l2vpn \S+)'
            then:
              - {match: '^ +neighbor (?P<peer>\S+) activate', at: 'peers[{peer}].per_family[{other}]', set: {family: '{other}', active: true}}
              - {match: '^ ', when: '{line|unless_family}'}
          - *other_family
          - {match: '^ +template peer-', fail: BGP peer templates cannot be judged}
          - {match: '^ +bgp router-id (?P<id>\d\S+)', set: {router_id: '{id}'}}
          - {match: '^ +no bgp default ipv4-unicast', set: {default_families: '-'}}
          - {match: '^ +bgp confederation identifier (?P<as>\S+)', set: {confederation: '{as}'}}
          - {match: '^ +bgp listen range (?P<prefix>\S+)', set: {listen: '{prefix}'}}
          - {match: '^ +synchronization$', set: {/unjudged: BGP synchronization}}
          - {match: '^ +network (?P<address>\S+) mask (?P<mask>\S+)', set: {networks: '{address} {mask}'}}
          - {match: '^ +network (?P<prefix>\S+)', set: {networks: '{prefix|classful}'}}
          - *redistribute_family
          - *other_list
          - {match: '^ +neighbor (?P<peer>\S+) peer-group$', at: 'groups[{peer}]'}
          - match: '^ +(?P<no>no )?neighbor (?P<peer>\S+) (?P<setting>\S+)(?: (?P<value>\S+))?'
            at: 'peers[{peer}]'
            continue: true
          - {match: ' neighbor \S+ peer-group ', set: {'peers[{peer}].group': '{value}'}}
          - {match: ' neighbor \S+ remote-as ', set: {'peers[{peer}].as': '{value}'}}
          - {match: ' neighbor \S+ local-as ', set: {'peers[{peer}].local_as': '{value}'}}
          - {match: ' neighbor \S+ update-source ', set: {'peers[{peer}].source': '{value}'}}
          - {match: ' neighbor \S+ (?:ebgp-multihop|ttl-security hops)(?: (?P<hops>\d+))?', set: {'peers[{peer}].multihop': '{hops|hops}'}}
          - {match: ' neighbor \S+ disable-connected-check', set: {'peers[{peer}].multihop': 1}}
          - {match: '^ +neighbor \S+ shutdown', set: {'peers[{peer}].shutdown': true}}
          - {match: ' neighbor \S+ transport connection-mode passive', set: {'peers[{peer}].passive': true}}
          - {match: ' neighbor \S+ password (?:7 \S+|(?:0 )?(?P<key>.+))$', at: 'peers[{peer}].authentication', set: {type: md5, keys: '{key}'}}
          - match: ' neighbor \S+ (activate|next-hop-self|route-|allowas-in|as-override|default-originate|maximum-prefix|\w+-list )'
            set: {'peers[{peer}].per_family[{family}].family': '{family}'}
            let: {policy: '{setting}{family|six} {value}'}
            continue: true
          - {match: ' neighbor \S+ activate$', at: 'peers[{peer}].per_family[{family}]', set: {active: '{no~^$}', inactive: '{no~.}'}}
          - {match: ' neighbor \S+ next-hop-self', set: {'peers[{peer}].per_family[{family}].next_hop_self': true}}
          - {match: ' neighbor \S+ route-reflector-client', set: {'peers[{peer}].per_family[{family}].client': true}}
          - {match: ' neighbor \S+ allowas-in', set: {'peers[{peer}].per_family[{family}].allow_own_as': true}}
          - {match: ' neighbor \S+ as-override', set: {'peers[{peer}].per_family[{family}].override_as': true}}
          - {match: ' neighbor \S+ default-originate', set: {'peers[{peer}].per_family[{family}].originate_default': true}}
          - {match: ' neighbor \S+ maximum-prefix \d+( \d+)?( restart \d+)?$', set: {'peers[{peer}].per_family[{family}].max_prefixes': '{value}'}}
          - {match: ' neighbor \S+ (route-map|\w+-list) \S+ in$', set: {'peers[{peer}].per_family[{family}].in': '{policy|neighbor_policy}'}}
          - {match: ' neighbor \S+ (route-map|\w+-list) \S+ out$', set: {'peers[{peer}].per_family[{family}].out': '{policy|neighbor_policy}'}}

      - match: '^(?P<family>ip|ipv6) prefix-list (?P<name>\S+) (?:seq (?P<seq>\d+) )?(?P<action>permit|deny) (?P<prefix>\S+)(?: ge (?P<ge>\d+))?(?: le (?P<le>\d+))?'
        let: {type: 'prefix-list{family|six}', opaque: '', key: '{line}'}
        at: &policy 'policies[{type} {name}]'
        set: &rule
          type: '{type}'
          name: '{name}'
          'rules[{key}].sequence': '{seq}'
          'rules[{key}].permit': '{action~permit}'
          'rules[{key}].prefix': '{prefix}'
          'rules[{key}].min_length': '{ge}'
          'rules[{key}].max_length': '{le}'
          'rules[{key}].opaque': '{opaque~.}'
          'rules[{key}].line': '{line}'
      - match: '^ip as-path access-list (?P<name>\S+) (?P<action>permit|deny) (?:\.\*$|(?P<opaque>.*))'
        let: {type: as-path-list, seq: '', prefix: '', ge: '', le: '', key: '{line}'}
        at: *policy
        set: *rule
      - match: '^route-map (?P<name>\S+) (?P<action>permit|deny) (?P<seq>\d+)'
        let: {type: route-map, prefix: '', ge: '', le: '', opaque: '', key: '{seq}'}
        at: *policy
        set: *rule
        then:
          - {match: '^ +match (?P<family>ip|ipv6) address prefix-list (?P<list>\S+)$', set: {'rules[{key}].matches': 'prefix-list{family|six} {list}', 'rules[{key}].family': '{family|family}'}}
          - {match: '^ +match (?P<family>ip|ipv6) address (?P<list>\S+)$', set: {'rules[{key}].matches': 'access-list{family|six} {list}', 'rules[{key}].family': '{family|family}'}}
          - {match: '^ +match as-path (?P<list>\S+)$', set: {'rules[{key}].matches': 'as-path-list {list}'}}
          - {match: '^ +(match|continue)\b', set: {'rules[{key}].opaque': true}}
          - {match: '^ +set ip(v6)? next-hop', set: {'rules[{key}].sets_next_hop': true}}

      # An access list without entries permits everything.
      - match: '^ip access-list (?P<form>standard|extended) (?P<name>\S+)'
        at: 'policies[access-list {name}]'
        let: {type: access-list}
        set: {type: '{type}', name: '{name}', form: '{form}', default_permit: true}
        then: &entries
          - match: '^ +(?:(?:sequence )?(?P<seq>\d+) )?(?P<action>permit|deny) +(?P<entry>.*?)(?: log(?:-input)?)?(?: sequence (?P<seq>\d+))?$'
            let: {entry: '{entry|entry}'}
            set: &entry
              default_permit: false
              'rules[{line}].sequence': '{seq}'
              'rules[{line}].permit': '{action~permit}'
              'rules[{line}].protocol': '{entry|entry_protocol}'
              'rules[{line}].source': '{entry|entry_source|entry_address} {entry|entry_source|entry_wildcard|wildcard}'
              'rules[{line}].destination': '{entry|entry_destination|entry_address} {entry|entry_destination|entry_wildcard|wildcard}'
              'rules[{line}].opaque': '{entry|entry_rest~.}'
              'rules[{line}].line': '{line}'
          - {match: '^ +(\d+ |sequence \d+ )?(evaluate|dynamic) ', set: {'rules[{line}].permit': true, 'rules[{line}].opaque': true, 'rules[{line}].line': '{line}'}}
      - match: '^ipv6 access-list (?P<name>\S+)$'
        at: 'policies[access-list6 {name}]'
        set: {type: access-list6, name: '{name}', default_permit: true, 'rules[ipv4].family': ipv4, 'rules[ipv4].permit': true}
        then: *entries
      - match: '^access-list (?P<name>[1-9]\d?|1\d\d|1[3-9]\d\d|2[0-6]\d\d) (?P<action>permit|deny) +(?P<entry>.*?)(?: log(?:-input)?)?$'
        at: 'policies[access-list {name}]'
        set: {type: access-list, name: '{name}', form: '{name|numbered_form}'}
        continue: true
      - {match: '^access-list ([1-9]\d?|1\d\d|1[3-9]\d\d|2[0-6]\d\d) (permit|deny) ', at: 'policies[access-list {name}]', let: {seq: '', entry: '{entry|entry}'}, set: *entry}
      - match: '^\S'
    interface: *interface
    ospf: *ospf
    isis: *isis
    bgp: *bgp_settings
    entries: *entries

  words:
    interface:
      - {match: '^Gi(\d.*)', write: GigabitEthernet$1}
      - {match: '^Fa(\d.*)', write: FastEthernet$1}
      - {match: '^Et(\d.*)', write: Ethernet$1}
      - {match: '^Se(\d.*)', write: Serial$1}
      - {match: '^Te(\d.*)', write: TenGigabitEthernet$1}
      - {match: '^Tw(\d.*)', write: TwoGigabitEthernet$1}
      - {match: '^Twe(\d.*)', write: TwentyFiveGigE$1}
      - {match: '^Fi(\d.*)', write: FiveGigabitEthernet$1}
      - {match: '^Fo(\d.*)', write: FortyGigabitEthernet$1}
      - {match: '^Hu(\d.*)', write: HundredGigE$1}
      - {match: '^Ap(\d.*)', write: AppGigabitEthernet$1}
      - {match: '^Po(\d.*)', write: Port-channel$1}
      - {match: '^Vl(\d.*)', write: Vlan$1}
      - {match: '^Tu(\d.*)', write: Tunnel$1}
      - {match: '^Lo(\d.*)', write: Loopback$1}
      - {match: '^Mu(\d.*)', write: Multilink$1}
      - {match: '^BD(\d.*)', write: BDI$1}
    svi: [{match: '^Vlan(\d+)$', write: $1}, &nothing {match: '.*', write: ''}]
    parent: [{match: '^(.+)\.\d+$', write: $1}, *nothing]
    unless_status: [{match: 'line protocol is', write: ''}]
    unless_family: [{match: '^(exit-)?address-family', write: ''}]
    cut: [{match: '^(.{0,19}\S)', write: $1}]
    unless_null: [{match: '^Null', write: ''}]
    port_mode: [{match: trunk, write: trunk}, {match: '.*', write: access}]
    # An empty list would mean every VLAN, and 0 is none of them.
    vlans: [{match: '(?i)^all$', write: ''}, {match: '(?i)^none$', write: '0'}]
    vrf: [{match: '(?i)^default$', write: ''}]
    first_length: [{match: '^[^/]+/\d+', write: $0}, {match: '.+', write: '$0 without a length'}]
    direct_distance: [{match: '^S$', write: '1'}, *nothing]
    route_code:
      - {match: '^C$', write: connected}
      - {match: '^L$', write: local}
      - {match: '^[SU]$', write: static}
      - {match: '^O$', write: ospf}
      - {match: '^B$', write: bgp}
      - {match: '^i$', write: isis}
      - {match: '^D$', write: eigrp}
      - {match: '^R$', write: rip}
      - {match: '^H$', write: nhrp}
      - {match: '^l$', write: lisp}
      - {match: '.*', write: other}
    route_code6:
      - {match: '^(C|LC|NDp)$', write: connected}
      - {match: '^L$', write: local}
      - {match: '^(S|U|ND)$', write: static}
      - {match: '^O', write: ospf6}
      - {match: '^B$', write: bgp}
      - {match: '^I[12AS]$', write: isis}
      - {match: '^(D|EX)$', write: eigrp}
      - {match: '^R$', write: rip}
      - {match: '.*', write: other}
    classful:
      - {match: '^0\.0\.0\.0$', write: 0.0.0.0/0}
      - {match: '^(\d\d?|1[01]\d|12[0-7])\.[\d.]+$', write: $0/8}
      - {match: '^1([2-8]\d|9[01])\.[\d.]+$', write: $0/16}
      - {match: '^[\d.]+$', write: $0/24}
    family: [{match: '^ip$', write: ipv4}]
    six: [{match: '^ipv6$', write: '6'}, *nothing]
    ipv4_only: [{match: '^ipv6$', write: ''}]
    before_16: [{match: '^1[0-5]$', write: $0}, *nothing]
    source: [{match: '^ospf(v3)? ipv6', write: ospf6}, {match: '^direct ', write: connected}, {match: '^\S+', write: $0}]
    level: [{match: '^level-(1-2|1|2)', write: $1}]
    hops: [{match: '^$', write: '255'}]
    route_map: [{match: '.+', write: 'route-map $0'}]
    authentication: [{match: '^(|text|cleartext)$', write: simple}, {match: '^message-digest$', write: md5}, {match: '^null$', write: none}]
    isis_network: [{match: '^(Serial|Tunnel|POS|Multilink)', write: point-to-point}, {match: '.*', write: broadcast}]
    whole_seconds: [{match: msec, write: ''}]
    network:
      - {match: '(?i)^(point.to.point|p2p)$', write: point-to-point}
      - {match: '(?i)^(point.to.multipoint|p2mp)$', write: point-to-multipoint}
      - {match: '(?i)^broadcast$', write: broadcast}
      - {match: '(?i)^non.broadcast$', write: non-broadcast}
      - {match: '(?i)^loopback$', write: loopback}
    distribute_list:
      - {match: '^prefix(?:-list)? (\S+) ipv6$', write: 'prefix-list6 $1'}
      - {match: '^prefix(?:-list)? (\S+)', write: 'prefix-list $1'}
      - {match: '^route-map \S+', write: $0}
      - {match: '^\S+', write: 'access-list $0'}
    neighbor_policy:
      - {match: '^route-map6? (.*)', write: 'route-map $1'}
      - {match: '^distribute-list(.*)', write: 'access-list$1'}
      - {match: '^filter-list6? (.*)', write: 'as-path-list $1'}
    numbered_form: [{match: '^(\d\d?|1[3-9]\d\d)$', write: standard}, {match: '.*', write: extended}]
    # An access list's entry becomes PROTOCOL|SOURCE|DESTINATION|REST, where REST is what the model cannot judge.
    entry:
      - {match: '^(?:host )?(any|[\d.]+(?: [\d.]+)?|[\d.]+/\d+)$', write: '|$1||'}
      - match: '^(\S+) (?:host )?(any|\d+\.[\d.]+ \d+\.[\d.]+|\d+\.[\d./]+|\S*:\S*)((?: (?:n?eq|[lg]t|range)(?: [\w-]+)+?)?) (?:host )?(any|\d+\.[\d.]+ \d+\.[\d.]+|\d+\.[\d./]+|\S*:\S*)( .*)?$'
        write: '$1|$2|$4|$3$5'
      - {match: '^([a-z]+) ', write: '$1|||?'}
      - {match: '.*', write: '|||?'}
    entry_protocol: [{match: '^(ip|ipv6|object)?\|', write: ''}, {match: '^89\|', write: ospf}, {match: '^[^|]+', write: $0}]
    entry_source: [{match: '^[^|]*\|([^|]*)', write: $1}]
    entry_destination: [{match: '^[^|]*\|[^|]*\|([^|]*)', write: $1}]
    entry_rest:
      - {match: '^[^|]*(?:\|(?:[^ |]*|\S+ (?:0\.)*(?:0|1|3|7|15|31|63|127|255)(?:\.255)*)){2}\|([^|]*)$', write: $1}
      - {match: '.*', write: a wildcard with gaps}
    entry_address: [{match: '^any$', write: ''}, {match: '^(\S+)(?: (?:0\.)*(?:0|1|3|7|15|31|63|127|255)(?:\.255)*)?$', write: $1}, *nothing]
    entry_wildcard: [{match: ' ((?:0\.)*(?:0|1|3|7|15|31|63|127|255)(?:\.255)*)$', write: $1}, *nothing]

    ip: [{match: '^ipv4$', write: ip}]
    process: [{match: '^$', write: '1'}]
    network_address: [{match: '^invalid', write: ''}]
    # Many of these ports cannot set their own MTU.
    mtu_command: [{match: '^(Fast)?Ethernet|^Tunnel|\.', write: ip mtu}, {match: '.*', write: "no ip mtu\nmtu"}]
    is_type: [{match: '^2$', write: level-2-only}, {match: '.+', write: 'level-$0'}]
    no_unless_point_to_point: [{match: '^point-to-point$', write: ''}, {match: '.*', write: 'no'}]
    redistributed: [{match: '^ospf6$', write: ospf}]
    host_or_any: [{match: '^invalid', write: any}, {match: '.+', write: host $0}]
    permit_all: [{match: '^(1\d\d|2[0-6]\d\d)$', write: "extended $0\npermit ip any any"}, {match: '.+', write: "standard $0\npermit any"}]
    isis_key: [{match: '^simple$', write: isis password}, {match: '.*', write: "isis authentication mode md5\nisis authentication key-chain gns3kit\nexit\nkey chain gns3kit\nkey 1\nkey-string"}]
    isis_key_end: [{match: '^simple$', write: ''}, {match: '.*', write: exit}]
    with_subnets: [{match: '^ospf (\d+) (.*)', write: "router ospf $1\n$2 subnets"}]
    entry_of: [{match: '^access-list \d+ (.*)', write: $1}, {match: '^((?:sequence )?\d+) ', write: $1}]
    default_vlans: [{match: '^1$', write: ''}, {match: '.+', write: "vlan $0\nexit"}]

  secrets: '(password|secret|-key|key-string| key|community) '

  # "clear ip ospf process" asks a question, so no fix has it: a new router id holds once the process has no neighbour.
  fixes:
    no_shutdown: "interface {interface}\n no shutdown\nexit"
    mtu: "interface {interface}\n {interface|mtu_command} {mtu}\nexit"
    address.ipv4: "interface {interface}\n ip address {address|address} {address|mask}\nexit"
    address.ipv6: "interface {interface}\n ipv6 address {address}\nexit"
    remove_address.ipv4: "interface {interface}\n no ip address {address|address} {address|mask}\nexit"
    remove_address.ipv6: "interface {interface}\n no ipv6 address {address}\nexit"
    advertise: "ipv6 unicast-routing\ninterface {interface}\n no ipv6 nd ra suppress all\nexit"
    gateway_not_forwarding.ipv4: 'ip default-gateway {gateway}'
    remove_interface: 'no interface {interface}'
    forwarding.ipv4: ip routing
    forwarding.ipv6: ipv6 unicast-routing
    static.ipv4: 'ip route {prefix|address} {prefix|mask} {gateway}'
    static.ipv6: 'ipv6 route {prefix} {gateway}'
    static_discard.ipv4: 'ip route {prefix|address} {prefix|mask} Null0'
    static_discard.ipv6: 'ipv6 route {prefix} Null0'
    remove_static: 'no {line}'

    access_vlan: "{vlan|default_vlans}\ninterface {interface}\n switchport mode access\n switchport access vlan {vlan}\nexit"
    trunk_vlan: "{vlan|default_vlans}\ninterface {interface}\n switchport trunk allowed vlan add {vlan}\nexit"
    native_vlan: "interface {interface}\n switchport trunk native vlan {vlan}\nexit"
    trunk: "{vlan|default_vlans}\ninterface {interface}\n switchport trunk encapsulation dot1q\n switchport mode trunk\nexit"
    subinterface_vlan: "interface {interface}\n encapsulation dot1Q {vlan}\nexit"

    ospf_process: "router ospf {process|process}\nexit"
    ospf_process.ipv6: "ipv6 router ospf {process|process}\n router-id {id}\nexit"
    ospf_area: "interface {interface}\n ip ospf {process|process} area {area}\nexit"
    ospf_area.ipv6: "interface {interface}\n ipv6 ospf {process|process} area {area}\nexit"
    ospf_no_area: "interface {interface}\n no ip ospf {process} area {area}\nexit"
    ospf_no_area.ipv6: "interface {interface}\n no ipv6 ospf {process} area {area}\nexit"
    ospf_network: "router ospf {process|process}\n network {prefix|address} {prefix|mask|wildcard} area {area}\nexit"
    ospf_remove: "router ospf {process}\n no {line}\nexit"
    ospf_remove.ipv6: "ipv6 router ospf {process}\n no {line}\nexit"
    ospf_timers: "interface {interface}\n ip ospf hello-interval {hello}\n ip ospf dead-interval {dead}\nexit"
    ospf_timers.ipv6: "interface {interface}\n ipv6 ospf hello-interval {hello}\n ipv6 ospf dead-interval {dead}\nexit"
    ospf_network_type: "interface {interface}\n ip ospf network {type}\nexit"
    ospf_network_type.ipv6: "interface {interface}\n ipv6 ospf network {type}\nexit"
    ospf_active: "router ospf {process}\n no passive-interface {interface}\nexit"
    ospf_active.ipv6: "ipv6 router ospf {process}\n no passive-interface {interface}\nexit"
    ospf_priority: "interface {interface}\n ip ospf priority 1\nexit"
    ospf_priority.ipv6: "interface {interface}\n ipv6 ospf priority 1\nexit"
    ospf_area_type: "router ospf {process}\n area {area} {type}\nexit"
    ospf_area_type.ipv6: "ipv6 router ospf {process}\n area {area} {type}\nexit"
    ospf_no_area_type: "router ospf {process}\n no area {area} {type}\nexit"
    ospf_no_area_type.ipv6: "ipv6 router ospf {process}\n no area {area} {type}\nexit"
    ospf_router_id: "router ospf {process}\n router-id {id}\nexit"
    ospf_router_id.ipv6: "ipv6 router ospf {process}\n router-id {id}\nexit"
    ospf_no_authentication: "interface {interface}\n ip ospf authentication null\nexit"
    ospf_no_authentication.ipv6: "interface {interface}\n ipv6 ospf authentication null\nexit"
    ospf_remove_key: "interface {interface}\n no ip ospf message-digest-key {id}\nexit"
    ospf_authentication_md5: "interface {interface}\n ip ospf authentication message-digest\n ip ospf message-digest-key 1 md5 {key}\nexit"
    ospf_authentication_simple: "interface {interface}\n ip ospf authentication\n ip ospf authentication-key {key}\nexit"
    ospf_redistribute: "router ospf {process}\n redistribute {from} {from_process} subnets\nexit"
    ospf_redistribute.ipv6: "ipv6 router ospf {process}\n redistribute {from} {from_process}\nexit"
    ospf_originate_default: "router ospf {process}\n default-information originate {always}\nexit"
    ospf_originate_default.ipv6: "ipv6 router ospf {process}\n default-information originate {always}\nexit"

    isis_enable: "interface {interface}\n {family|ip} router isis {process}\nexit"
    isis_active: "router isis {process}\n no passive-interface {interface}\nexit\ninterface {interface}\n {family|ip} router isis {process}\nexit"
    isis_level: "router isis {process}\n is-type {level|is_type}\nexit"
    isis_circuit_level: "interface {interface}\n isis circuit-type {level|is_type}\nexit"
    isis_network_type: "interface {interface}\n {type|no_unless_point_to_point} isis network point-to-point\nexit"
    isis_net: "router isis {process}\n net {net}\nexit"
    isis_no_net: "router isis {process}\n no net {net}\nexit"
    isis_metric_style: "router isis {process}\n metric-style {style}\nexit"
    isis_authentication: "interface {interface}\n {type|isis_key} {key}\n{type|isis_key_end}\nexit"
    isis_no_authentication: "interface {interface}\n no isis password\n no isis authentication mode\nexit"
    isis_redistribute.ipv4: "router isis {process}\n redistribute {from} {from_process} level-1-2\nexit"
    isis_redistribute.ipv6: "router isis {process}\n address-family ipv6\n redistribute {from|redistributed} {from_process} level-1-2\n exit-address-family\nexit"
    isis_originate_default.ipv4: "router isis {process}\n default-information originate\nexit"
    isis_originate_default.ipv6: "router isis {process}\n address-family ipv6\n default-information originate\n exit-address-family\nexit"

    bgp_peer: &peer "router bgp {as}\n neighbor {peer} remote-as {remote_as}\nexit"
    bgp_remote_as: *peer
    bgp_peer_group: "router bgp {as}\n neighbor {peer} peer-group {group}\nexit"
    bgp_remove_peer: "router bgp {as}\n no neighbor {peer}\nexit"
    bgp_remove: 'no router bgp {as}'
    bgp_no_shutdown: "router bgp {as}\n no neighbor {peer} shutdown\nexit"
    bgp_not_passive: "router bgp {as}\n no neighbor {peer} transport connection-mode passive\nexit"
    bgp_source: "router bgp {as}\n neighbor {peer} update-source {source}\nexit"
    bgp_multihop: "router bgp {as}\n neighbor {peer} ebgp-multihop {hops}\nexit"
    bgp_password: "router bgp {as}\n neighbor {peer} password {key}\nexit"
    bgp_no_password: "router bgp {as}\n no neighbor {peer} password\nexit"
    bgp_router_id: "router bgp {as}\n bgp router-id {id}\nexit"
    bgp_activate: "router bgp {as}\n address-family {family}\n neighbor {peer} activate\n exit-address-family\nexit"
    bgp_next_hop_self: "router bgp {as}\n address-family {family}\n neighbor {peer} next-hop-self\n exit-address-family\nexit"
    bgp_client: "router bgp {as}\n address-family {family}\n neighbor {peer} route-reflector-client\n exit-address-family\nexit"
    bgp_allow_own_as: "router bgp {as}\n address-family {family}\n neighbor {peer} allowas-in\n exit-address-family\nexit"
    bgp_no_prefix_limit: "router bgp {as}\n address-family {family}\n no neighbor {peer} maximum-prefix {limit}\n exit-address-family\nexit"
    bgp_network.ipv4: "router bgp {as}\n address-family ipv4\n network {prefix|address} mask {prefix|mask}\n exit-address-family\nexit"
    bgp_network.ipv6: "router bgp {as}\n address-family ipv6\n network {prefix}\n exit-address-family\nexit"
    bgp_no_network.ipv4: "router bgp {as}\n address-family ipv4\n no network {prefix|address} mask {prefix|mask}\n exit-address-family\nexit"
    bgp_no_network.ipv6: "router bgp {as}\n address-family ipv6\n no network {prefix}\n exit-address-family\nexit"
    bgp_redistribute: "router bgp {as}\n address-family {family}\n redistribute {from|redistributed} {process}\n exit-address-family\nexit"
    bgp_reset: 'do clear ip bgp {peer}'

    remove_rule_route-map: &remove 'no {line}'
    remove_rule_prefix-list: *remove
    remove_rule_prefix-list6: *remove
    # "no access-list 10 ..." would delete the whole list, and so it would for an AS path list.
    remove_rule_access-list: "ip access-list {form} {name}\n no {line|entry_of}\nexit"
    remove_rule_access-list6: "ipv6 access-list {name}\n no {line|entry_of}\nexit"
    permit_route-map: "route-map {name} permit {sequence}\nexit"
    permit_prefix-list: 'ip prefix-list {name} seq {sequence} permit {prefix}'
    permit_prefix-list6: 'ipv6 prefix-list {name} seq {sequence} permit {prefix}'
    permit_access-list_standard: "ip access-list standard {name}\n permit {source|network_address}{prefix|network_address|address}\nexit"
    permit_access-list_extended: "ip access-list extended {name}\n permit ip host {source|network_address}{prefix|network_address|address} {destination|host_or_any}\nexit"
    permit_access-list6: "ipv6 access-list {name}\n permit ipv6 {source|host_or_any} {destination|host_or_any}\nexit"
    permit_classful-only: "{name|with_subnets}\nexit"
    define_route-map: "route-map {name} permit 10\nexit"
    define_prefix-list: 'ip prefix-list {name} seq 5 permit 0.0.0.0/0 le 32'
    define_prefix-list6: 'ipv6 prefix-list {name} seq 5 permit ::/0 le 128'
    define_access-list: "ip access-list {name|permit_all}\nexit"
    define_access-list6: "ipv6 access-list {name}\n permit ipv6 any any\nexit"
    define_as-path-list: 'ip as-path access-list {name} permit .*'
