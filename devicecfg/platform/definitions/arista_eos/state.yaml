state:
  borrows: cisco_ios
  reads:
    - command: show version | json
      kinds: [facts]
      json:
        - {each: modelName, required: true}
        - set: {facts.os: EOS, facts.version: '{.version|first_word}', facts.model: '{.modelName}', facts.serial: '{.serialNumber}', facts.uptime: '{.uptime|seconds}'}
    - {command: show hostname | json, kinds: [facts], json: [{each: hostname, required: true, set: {facts.hostname: '{.}'}}]}

    - command: show interfaces | json
      kinds: [interfaces, settings]
      json:
        - each: interfaces
          key: port
          required: true
          at: 'interfaces[{port}]'
          set:
            shutdown: '{.interfaceStatus~^disabled}'
            down: '{.lineProtocolStatus|unless_up~.}'
            loopback: '{port~^Loopback}'
            description: '{.description}'
            mac: '{.physicalAddress}'
            mtu: '{.mtu}'
            vlan: '{port|svi}'
            parent: '{port|parent}'
            master: '{.interfaceMembership|bundle}'
            link_local: '{.interfaceAddressIp6.linkLocalIp6.address}'
          then:
            - {each: lineProtocolStatus, required: true}
            - each: interfaceAddress
              let: {lender: '{.unnumberedIntf}'}
              set: {unnumbered: '{lender~.}'}
              then:
                - {each: primaryIp, when: '{lender~^$}', set: &address {addresses: '{.address}/{.maskLen}'}}
                - {each: secondaryIpsOrderedList, set: *address}
                - {each: virtualIp, when: '{.maskLen~^[1-9]}', set: {virtual: '{.address}'}}
            - {each: interfaceAddressIp6.globalUnicastIp6s, set: {addresses: '{.address}{.subnet|after_address}'}}
    - command: show ip interface | json
      kinds: [interfaces, settings]
      needs: '^   vrf '
      json: [{each: interfaces, key: port, required: true, set: {'interfaces[{port}].vrf': '{.vrf|vrf}'}}]
    - command: show interfaces switchport | json
      kinds: [interfaces, vlans, settings]
      json:
        - each: switchports
          key: port
          required: true
          when: '{.enabled}'
          at: 'interfaces[{port}]'
          then:
            - {each: switchportInfo, required: true, when: '{.mode~access|dot1q}', set: {mode: access, vlan: '{.accessVlanId}'}}
            - {each: switchportInfo, when: '{.mode~trunk}', set: {mode: trunk, vlan: '{.trunkingNativeVlanId}', trunk: '{.trunkAllowedVlans|vlans}'}}
    - command: show vlan | json
      kinds: [vlans]
      json: [{each: vlans, key: id, required: true, at: 'vlans[]', set: {id: '{id}', name: '{.name}'}}]

    - command: show running-config
      kinds: [settings]
      configuration: true
      expect: '^end$'
      lines:
        - {match: '^banner \S+$', let: {banner: open}}
        - {match: '^EOF$', let: {banner: ''}}
        - {match: '^', when: '{banner}'}
        - match: '^interface (?P<port>\S+)'
          at: 'interfaces[{port}]'
          let: {filtered: '', has4: '', has6: '', hello6: '10', dead6: '40', network6: broadcast}
          set: {line: '{line}'}
          then:
            - {match: '^ +ip address (?P<address>\S+/\d+)', let: {has4: ipv4}, set: {addresses: '{address}'}}
            - {match: '^ +ipv6 (address|enable)', let: {has6: ipv6}, set: {advertises: true}}
            - {match: '^ +ipv6 nd ra (disabled|suppress) all', set: {advertises: false}}
            - {match: '^ +encapsulation dot1q vlan (?P<vlan>\d+)', set: {vlan: '{vlan}'}}
            - {match: '^ +channel-group (?P<group>\d+)', set: {master: 'Port-Channel{group}'}}
            - {match: '^ +(?:ip(?:v6)? virtual-router address|vrrp \d+ ipv[46]) (?P<address>[\d./]+|\S+:\S*)$', set: {virtual: '{address}'}}
            - {match: '^ +(vxlan |ip address virtual )', set: {/unjudged: VXLAN}}
            - {match: '^ +mlag ', set: {/unjudged: MLAG}}
            - {match: '^ +ip nat ', set: {nat: true}}
            - {match: '^ +ip ospf area (?P<area>\S+)', set: {ospf.area: '{area}'}}
            - match: ['^ +ipv6 ospf hello-interval (?P<hello6>\d+)', '^ +ipv6 ospf dead-interval (?P<dead6>\d+)', '^ +ipv6 ospf network (?P<network6>\S+)', '^ +ipv6 ospf \d+ area']
              set: {ospf6.hello: '{hello6}', ospf6.dead: '{dead6}', ospf6.network: '{network6}'}
              continue: true
            - {match: '^ +ipv6 access-group ', set: {/unjudged: an IPv6 access list}}
            - {match: '^ +isis enable ', set: {isis.families: '{has4}', isis.network: broadcast}, continue: true}
            - {match: '^ +isis enable ', set: {isis.families: '{has6}'}}
            - {match: '^ +isis passive', set: {isis.passive: true}}
            - use: interface
        - match: '^router ospf (?P<process>\d+)$'
          when: '{ospf~^$}'
          at: ospf
          let: {ospf: seen, family: ipv4, own: ospf}
          set: {id: '{process}'}
          then:
            - {match: '^ +network (?P<prefix>\S+/\d+) area (?P<area>\S+)', at: 'networks[]', set: {prefix: '{prefix}', area: '{area}', line: '{line}'}}
            - use: ospf
        - match: '^ipv6 router ospf (?P<process>\d+)$'
          when: '{ospf6~^$}'
          at: ospf6
          let: {ospf6: seen, family: ipv6, own: ospf6}
          set: {id: '{process}'}
          then:
            - {match: '^ +passive-interface default', set: {/unjudged: OSPFv3 that is passive by default}}
            - {match: '^ +passive-interface (?P<port>\S+)', set: {'/interfaces[{port}].ospf6.passive': true}}
            - use: ospf
        - {match: '^router ospfv3$', set: {other_protocols: ospfv3}}
        - match: '^router isis (?P<process>\S+)$'
          when: '{isis~^$}'
          at: isis
          let: {isis: seen, family: ipv4, own: isis}
          set: {id: '{process}', level: 1-2, metric_style: wide}
          then: [{use: isis}]
        - match: '^router bgp (?P<as>[\d.]+)$'
          at: bgp
          let: {family: ipv4}
          set: {as: '{as}', line: '{line}', default_families: ipv4}
          then:
            - {match: '^   (vrf|vlan|vlan-aware-bundle) ', then: [{match: '^      '}]}
            - match: '^   address-family (?P<other>evpn|vpn-ipv[46])'
              then:
                - {match: '^      neighbor (?P<peer>\S+) activate', at: 'peers[{peer}].per_family[{other}]', set: {family: '{other}', active: true}}
                - match: '^      '
            - {match: '^   neighbor (interface|default) ', fail: BGP neighbours by interface or by default cannot be judged}
            - {match: '^   router-id (?P<id>\S+)', set: {router_id: '{id}'}}
            - {match: '^   shutdown', set: {shutdown: true}}
            - {match: '^   bgp default ipv6-unicast$', set: {default_families: ipv6}}
            - {match: '^   neighbor (?P<peer>\S+) peer group$', at: 'groups[{peer}]'}
            - {match: '^   neighbor (?P<peer>\S+) peer group (?P<group>\S+)', set: {'peers[{peer}].group': '{group}'}}
            - {match: '^   neighbor (?P<peer>\S+) passive', set: {'peers[{peer}].passive': true}}
            - {match: '^   neighbor (?P<peer>\S+) maximum-routes (?P<limit>\d+)$', at: 'peers[{peer}].per_family[ipv4]', set: {family: ipv4, max_prefixes: '{limit}'}}
            - use: bgp
        - match: '^(?P<family>ip|ipv6) prefix-list (?P<name>\S+)$'
          at: 'policies[prefix-list{family|six} {name}]'
          set: {type: 'prefix-list{family|six}', name: '{name}'}
          then:
            - match: '^ +seq (?P<seq>\d+) (?P<action>permit|deny) (?P<prefix>\S+)(?: eq (?P<eq>\d+))?(?: ge (?P<ge>\d+))?(?: le (?P<le>\d+))?'
              at: 'rules[]'
              set: {sequence: '{seq}', permit: '{action~permit}', prefix: '{prefix}', min_length: '{eq}{ge}', max_length: '{eq}{le}', line: '{family} prefix-list {name} {line}'}
        - match: '^ip access-list (?P<name>\S+)$'
          at: 'policies[access-list {name}]'
          set: {type: access-list, name: '{name}', default_permit: true}
          then: [{use: entries}]
        - use: configuration

    - command: show ip route vrf all | json
      kinds: [routes]
      json:
        - let: {family: ipv4}
        - &routes
          each: vrfs
          key: vrf
          required: true
          then:
            - each: routes
              key: prefix
              required: true
              let: {source: '{.routeType|route_type} {family}'}
              at: 'routes[]'
              set: {prefix: '{prefix}', vrf: '{vrf|vrf}', protocol: '{source|source}', distance: '{.preference}', metric: '{.metric}', discard: '{.routeAction~drop}'}
              then: [{each: vias, required: true, at: 'next_hops[]', set: {address: '{.nexthopAddr}{.vtepAddr}', interface: '{.interface}'}}]
    - {command: show ipv6 route vrf all | json, kinds: [routes], needs: '^ *ipv6 (address|route) ', none: 'IPv6 routing not enabled"', json: [{let: {family: ipv6}}, *routes]}

    - command: show arp vrf all | json
      kinds: [arp]
      json:
        - {each: vrfs, key: vrf, required: true, then: [{each: ipV4Neighbors, required: true, at: 'arp[]', set: &arp {address: '{.address}', mac: '{.hwAddress}', interface: '{.interface|first_port}'}}]}
    - {command: show ipv6 neighbors | json, kinds: [arp], json: [{each: ipV6Neighbors, required: true, at: 'arp[]', set: *arp}]}

    - command: show ip ospf neighbor vrf all | json
      kinds: [neighbors]
      needs: '^router ospf '
      none: &inactive ['(BGP|OSPF\w*|IS-?IS) (is )?(inactive|not (running|configured|enabled))', 'LLDP is not enabled']
      json:
        - let: {protocol: ospf}
        - &adjacencies
          each: vrfs
          key: vrf
          required: true
          then:
            - each: instList
              key: process
              required: true
              then:
                - each: ospf*NeighborEntries
                  required: true
                  at: 'neighbors[]'
                  set: {protocol: '{protocol}', id: '{.routerId}', address: '{.interfaceAddress}', interface: '{.interfaceName}', vrf: '{vrf|vrf}', state: '{.adjacencyState}', up: '{.adjacencyState~(?i)full|2.?way}'}
    - {command: show ipv6 ospf neighbor | json, kinds: [neighbors], needs: '^(ipv6 router ospf|router ospfv3)', none: *inactive, json: [{let: {protocol: ospf6}}, *adjacencies]}
    - command: show ip ospf interface | json
      kinds: [settings]
      needs: '^router ospf \d+$'
      json:
        - {each: vrfs, required: true}
        - each: vrfs.default.instList
          key: process
          then:
            - each: interfaces
              key: port
              required: true
              at: 'interfaces[{port}].ospf'
              set: {area: '{.area}', network: '{.interfaceType|network}', cost: '{.cost}', hello: '{.helloInterval}', dead: '{.deadInterval}', passive: '{.passive}'}
    - {command: show ip ospf | json, kinds: [settings], needs: '^router ospf \d+$', json: [{each: vrfs.default.instList, key: process, set: {ospf.router_id: '{.routerId}'}}]}
    - command: show isis neighbors | json
      kinds: [neighbors]
      needs: '^router isis '
      none: *inactive
      json:
        - {each: vrfs, required: true}
        - each: vrfs.default.isisInstances
          key: process
          then:
            - each: neighbors
              key: system
              required: true
              then:
                - each: adjacencies
                  required: true
                  at: 'neighbors[isis {system} {.interfaceName}]'
                  set: {protocol: isis, id: '{system}', interface: '{.interfaceName}', state: '{.state}', up: '{.state~^up}'}
                  then: [{set: {id: '{.hostname}'}}]
    - command: show ip bgp summary vrf all | json
      kinds: [neighbors]
      needs: '^router bgp '
      none: *inactive
      json: &sessions
        - each: vrfs
          key: vrf
          required: true
          then:
            - {when: '{vrf~^default$}', set: {bgp.router_id: '{.routerId}'}}
            - each: peers
              key: peer
              required: true
              at: 'neighbors[bgp {vrf} {peer}]'
              set: {protocol: bgp, address: '{peer}', vrf: '{vrf|vrf}', as: '{.asn}', state: '{.peerState}', reason: '{.peerStateIdleReason}', over_limit: '{.peerStateIdleReason~MaxPath}', prefixes: '+0{.prefixAccepted}'}
              then: [{when: '{.peerState~Established}', set: {up: true}}]
    - {command: show ipv6 bgp summary vrf all | json, kinds: [neighbors], needs: '^router bgp ', none: *inactive, json: *sessions}
    # Only the multi-agent routing model has EVPN.
    - {command: show bgp evpn summary | json, kinds: [neighbors], needs: '^   address-family evpn', lacks: '^% ?(Invalid input|Not supported)|"Not supported', none: *inactive, json: *sessions}
    - command: show lldp neighbors | json
      kinds: [neighbors]
      none: *inactive
      json: [{each: lldpNeighbors, required: true, at: 'neighbors[]', set: {protocol: lldp, up: true, id: '{.neighborDevice}', interface: '{.port}', remote_port: '{.neighborPort}'}}]

  words:
    first_word: [{match: '^\S+', write: $0}]
    first_port: [{match: '^[^,]+', write: $0}]
    seconds: [{match: '^\d+', write: $0 seconds}]
    unless_up: [{match: '^up$', write: ''}]
    bundle: [{match: 'Port-Channel\d+', write: $0}, {match: '.*', write: ''}]
    after_address: [{match: '/\d+$', write: $0}]
    route_type:
      - {match: '(?i)ospf', write: ospf}
      - {match: '(?i)bgp', write: bgp}
      - {match: '(?i)is-?is', write: isis}
      - {match: '(?i)^rip', write: rip}
      - {match: '(?i)static|dropRoute', write: static}
    isis_mode: [{match: '^simple$', write: text}]
    is_type: [{match: '.+', write: 'level-$0'}]
    redistributed: [{match: '^ospf6$', write: ospfv3}]
    entry_of: [{match: '^(\d+) ', write: $1}]

  fixes:
    mtu: "interface {interface}\n mtu {mtu}\nexit"
    address.ipv4: "interface {interface}\n ip address {address}\nexit"
    remove_address.ipv4: "interface {interface}\n no ip address {address}\nexit"
    advertise: "ipv6 unicast-routing\ninterface {interface}\n no ipv6 nd ra disabled\nexit"
    static.ipv4: 'ip route {prefix} {gateway}'
    static_discard.ipv4: 'ip route {prefix} Null0'
    trunk: "{vlan|default_vlans}\ninterface {interface}\n switchport mode trunk\nexit"
    subinterface_vlan: "interface {interface}\n encapsulation dot1q vlan {vlan}\nexit"

    ospf_area: "interface {interface}\n ip ospf area {area}\nexit"
    ospf_no_area: "interface {interface}\n no ip ospf area {area}\nexit"
    ospf_network: "router ospf {process|process}\n network {prefix} area {area}\nexit"
    ospf_no_authentication: "interface {interface}\n no ip ospf authentication\nexit"
    ospf_no_authentication.ipv6: ''
    ospf_redistribute: "router ospf {process}\n redistribute {from}\nexit"
    ospf_redistribute.ipv6: "ipv6 router ospf {process}\n redistribute {from}\nexit"

    isis_enable: "interface {interface}\n isis enable {process}\nexit"
    isis_active: "interface {interface}\n no isis passive\nexit"
    isis_metric_style: ''
    isis_authentication: "interface {interface}\n isis authentication mode {type|isis_mode}\n isis authentication key {key}\nexit"
    isis_no_authentication: "interface {interface}\n no isis authentication mode\nexit"
    isis_redistribute.ipv4: &redistribute "router isis {process}\n redistribute {from|redistributed}\nexit"
    isis_redistribute.ipv6: *redistribute
    isis_originate_default.ipv4: ''
    isis_originate_default.ipv6: ''

    bgp_peer_group: "router bgp {as}\n neighbor {peer} peer group {group}\nexit"
    bgp_start: "router bgp {as}\n no shutdown\nexit"
    bgp_not_passive: "router bgp {as}\n no neighbor {peer} passive\nexit"
    bgp_router_id: "router bgp {as}\n router-id {id}\nexit"
    bgp_activate: "router bgp {as}\n address-family {family}\n neighbor {peer} activate\n exit\nexit"
    bgp_next_hop_self: "router bgp {as}\n neighbor {peer} next-hop-self\nexit"
    bgp_client: "router bgp {as}\n neighbor {peer} route-reflector-client\nexit"
    bgp_allow_own_as: "router bgp {as}\n neighbor {peer} allowas-in\nexit"
    bgp_no_prefix_limit: "router bgp {as}\n neighbor {peer} maximum-routes 0\nexit"
    bgp_network.ipv4: &network "router bgp {as}\n network {prefix}\nexit"
    bgp_network.ipv6: *network
    bgp_no_network.ipv4: &no_network "router bgp {as}\n no network {prefix}\nexit"
    bgp_no_network.ipv6: *no_network
    bgp_redistribute: "router bgp {as}\n redistribute {from|redistributed}\nexit"
    bgp_reset: 'clear ip bgp {peer}'

    permit_access-list: "ip access-list {name}\n permit ip {source|host_or_any} {destination|host_or_any}\nexit"
    define_access-list: "ip access-list {name}\n permit ip any any\nexit"
    define_as-path-list: 'ip as-path access-list {name} permit .* any'
