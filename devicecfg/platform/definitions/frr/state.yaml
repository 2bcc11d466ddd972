state:
  role: router
  reads:
    - command: show version
      kinds: [facts]
      expect: '^(FRRouting|Quagga) '
      lines:
        - match: '^(?P<os>FRRouting|Quagga) (?P<version>\S+) \((?P<hostname>[^)]*)\)'
          set: {facts.os: '{os}', facts.version: '{version}', facts.hostname: '{hostname}'}

    - command: show interface vrf all json
      kinds: [interfaces, settings]
      json:
        - each: .
          key: port
          at: 'interfaces[{port}]'
          set:
            absent: '{.pseudoInterface}'
            shutdown: '{.administrativeStatus~down}'
            down: '{.operationalStatus~down}'
            loopback: '{.type~Loopback}'
            description: '{.description}'
            mac: '{.hardwareAddress}'
            mtu: '{.mtu}'
            vrf: '{.vrfName|vrf}'
            master: '{.masterInterface}'
          then:
            - {each: administrativeStatus, required: true}
            - {when: '{.vlanId}', set: {vlan: '{.vlanId}', parent: '{.parentInterface}'}}
            - {each: ipAddresses, set: {addresses: '{.address}'}}

    - command: show running-config
      kinds: [settings]
      configuration: true
      expect: '^end$'
      lines:
        - match: '^frr defaults (?P<defaults>\S+)'
        - match: '^(ip|ipv6) route .* (vrf|table) '
        - match: '^(?:ip|ipv6) route (?P<prefix>\S+) (?:(?P<discard>blackhole|Null0|reject)|(?P<gateway>[\d.]+|\S*:\S*)(?: (?P<port>[a-z]\S*\d))?|(?P<port>\S+))( |$)'
          at: 'static[]'
          set: {prefix: '{prefix}', protocol: static, discard: '{discard~.}', line: '{line}', 'next_hops[1].address': '{gateway}', 'next_hops[1].interface': '{port}'}
        - match: '^(?P<family>ip|ipv6) protocol (?P<from>\S+) route-map (?P<map>\S+)'
          at: 'installs[]'
          set: {from: '{from}', family: '{family|family}', policy: 'route-map {map}'}

        - match: '^interface (?P<port>\S+)'
          at: 'interfaces[{port}]'
          set: {line: '{line}'}
          then:
            - {match: '^ (?:ip|ipv6) address (?P<address>\S+/\d+)', set: {addresses: '{address}'}}
            - {match: '^ no ipv6 nd suppress-ra', set: {advertises: true}}
            - {match: '^ vrrp \d+ (?:ip|ipv6) (?P<address>\S+)', set: {virtual: '{address}'}}
            - {match: '^ ip ospf area (?P<area>\S+)', set: {ospf.area: '{area}'}}
            - {match: '^ ip ospf passive', set: {ospf.passive: true}}
            - {match: '^ ip ospf mtu-ignore', set: {ospf.ignores_mtu: true}}
            - {match: '^ ip ospf priority 0', set: {ospf.never_dr: true}}
            - {match: '^ ip ospf authentication(?: (?P<type>[a-z-]+))?(?: |$)', set: {ospf.authentication.type: '{type|authentication}'}}
            - {match: '^ ip ospf authentication-key (?P<key>\S+)', set: {ospf.authentication.keys: '{key}'}}
            - {match: '^ ip ospf message-digest-key (?P<id>\d+) md5 (?P<key>\S+)', set: {ospf.authentication.keys: '{id} {key}', ospf.authentication.key_ids: '{id}'}}
            - {match: '^ ipv6 ospf6 area (?P<area>\S+)', set: {ospf6.area: '{area}'}}
            - {match: '^ ipv6 ospf6 passive', set: {ospf6.passive: true}}
            - {match: '^ ipv6 ospf6 mtu-ignore', set: {ospf6.ignores_mtu: true}}
            - {match: '^ ipv6 ospf6 priority 0', set: {ospf6.never_dr: true}}
            - {match: '^ ipv6 ospf6 authentication key-id (?P<id>\d+) hash-algo (?P<type>\S+) key (?P<key>\S+)', set: {ospf6.authentication.type: '{type}', ospf6.authentication.keys: '{id} {key}'}}
            - {match: '^ ipv6 ospf6 authentication keychain', set: {ospf6.authentication.type: key-chain}}
            - {match: '^ (?P<family>ip|ipv6) router isis ', set: {isis.families: '{family|family}', isis.network: broadcast}}
            - {match: '^ isis passive', set: {isis.passive: true}}
            - {match: '^ isis network point-to-point', set: {isis.network: point-to-point}}
            - {match: '^ isis circuit-type (?P<level>\S+)', set: {isis.level: '{level|level}'}}
            - {match: '^ isis password (?P<type>\S+) (?P<key>\S+)', set: {isis.authentication.type: '{type|authentication}', isis.authentication.keys: '{key}'}}

        - match: '^router ospf(?: (?P<id>\d+))?$'
          at: ospf
          set: {id: '{id}'}
          let: {family: ipv4}
          then: &ospf
            - {match: '^ ospf6? router-id (?P<id>\S+)', set: {router_id: '{id}'}}
            - {match: '^ network (?P<prefix>\S+) area (?P<area>\S+)', at: 'networks[]', set: {prefix: '{prefix}', area: '{area}', line: '{line}'}}
            - {match: '^ interface (?P<port>\S+) area (?P<area>\S+)', set: {'/interfaces[{port}].ospf6.area': '{area}'}}
            - {match: '^ default-information originate', set: {originate_default: true}}
            - match: '^ redistribute (?P<from>\S+)(?:.* route-map (?P<map>\S+))?'
              at: 'redistribute[{from}]'
              set: {from: '{from}', policy: '{map|route_map}'}
            - {match: '^ distribute-list (?P<list>\S+) out (?P<from>\S+)', set: {'redistribute[{from}].policy': 'access-list {list}'}}
            - match: '^ area (?P<area>\S+) '
              at: 'areas[{area}]'
              set: {id: '{area}'}
              continue: true
            - {match: '^ area \S+ (?P<type>stub|nssa)( no-summary| translate\S+)*$', set: {'areas[{area}].type': '{type}'}}
            - {match: '^ area \S+ authentication(?: (?P<type>\S+))?', set: {'areas[{area}].authentication': '{type|authentication}'}}
            - {match: '^ area \S+ virtual-link', set: {'areas[{area}].virtual_link': true}}
            - {match: '^ area \S+ range (?P<prefix>\S+) not-advertise', at: 'areas[{area}].hidden[]', set: {prefix: '{prefix}', line: '{line}'}}
            - {match: '^ area \S+ filter-list prefix (?P<list>\S+) in', set: {'areas[{area}].import': 'prefix-list{family|six} {list}'}}
            - {match: '^ area \S+ filter-list prefix (?P<list>\S+) out', set: {'areas[{area}].export': 'prefix-list{family|six} {list}'}}
            - {match: '^ area \S+ import-list (?P<list>\S+)', set: {'areas[{area}].import': 'access-list{family|six} {list}'}}
            - {match: '^ area \S+ export-list (?P<list>\S+)', set: {'areas[{area}].export': 'access-list{family|six} {list}'}}
        - {match: '^router ospf6$', at: ospf6, let: {family: ipv6}, then: *ospf}

        - {match: '^router (?P<protocol>rip|ripng|eigrp|babel|openfabric)\b', set: {other_protocols: '{protocol}'}}
        - {match: '^pbr-map ', set: {unjudged: policy routing}}

        - match: '^router isis (?P<id>\S+)$'
          at: isis
          set: {id: '{id}', level: 1-2, metric_style: wide}
          then:
            - {match: '^ net (?P<net>\S+)', set: {net: '{net}'}}
            - {match: '^ is-type (?P<level>\S+)', set: {level: '{level|level}'}}
            - {match: '^ metric-style (?P<style>\S+)', set: {metric_style: '{style}'}}
            - {match: '^ area-password (?P<type>\S+) (?P<key>\S+)', set: {area_password.type: '{type|authentication}', area_password.keys: '{key}'}}
            - {match: '^ domain-password (?P<type>\S+) (?P<key>\S+)', set: {domain_password.type: '{type|authentication}', domain_password.keys: '{key}'}}
            - {match: '^ default-information originate', set: {originate_default: true}}
            - match: '^ redistribute (?P<family>ipv[46]) (?P<from>\S+)(?:.* route-map (?P<map>\S+))?'
              at: 'redistribute[]'
              set: {from: '{from}', family: '{family}', policy: '{map|route_map}'}

        - match: '^router bgp (?P<as>[\d.]+)(?: as-notation \S+)?$'
          at: bgp
          let: {family: ipv4}
          set: {as: '{as}', line: '{line}', default_families: ipv4, requires_policy: '{defaults~^(traditional)?$}', announces_absent: '{defaults~datacenter}'}
          then:
            - {match: '^ bgp router-id (?P<id>\S+)', set: {router_id: '{id}'}}
            - {match: '^ (?P<no>no )?bgp ebgp-requires-policy', set: {requires_policy: '{no~^$}'}}
            - {match: '^ (?P<no>no )?bgp network import-check', set: {announces_absent: '{no~.}'}}
            - {match: '^ no bgp default ipv4-unicast', set: {default_families: '-'}}
            - {match: '^ bgp default ipv6-unicast', set: {default_families: ipv6}}
            - {match: '^ bgp confederation identifier (?P<as>\S+)', set: {confederation: '{as}'}}
            - {match: '^ bgp listen range (?P<prefix>\S+)', set: {listen: '{prefix}'}}
            - {match: '^ bgp shutdown', set: {shutdown: true}}
            - {match: '^ neighbor (?P<peer>\S+) peer-group$', at: 'groups[{peer}]'}
            - {match: '^ neighbor (?P<peer>\S+) ', at: 'peers[{peer}]', continue: true}
            - {match: '^ neighbor \S+ (?:interface )?(?:v6only )?peer-group (?P<group>\S+)', set: {'peers[{peer}].group': '{group}'}}
            - {match: '^ neighbor \S+ (?:interface )?(?:v6only )?remote-as (?:(?P<as>[\d.]+)|(?P<relation>\w+))', at: 'peers[{peer}]', set: {as: '{as}', relation: '{relation}'}}
            - {match: '^ neighbor \S+ local-as (?P<as>\S+)', set: {'peers[{peer}].local_as': '{as}'}}
            - {match: '^ neighbor \S+ update-source (?P<source>\S+)', set: {'peers[{peer}].source': '{source}'}}
            - {match: '^ neighbor \S+ (?:ebgp-multihop|ttl-security hops)(?: (?P<hops>\d+))?', set: {'peers[{peer}].multihop': '{hops|hops}'}}
            - {match: '^ neighbor \S+ disable-connected-check', set: {'peers[{peer}].multihop': 1}}
            - {match: '^ neighbor \S+ shutdown( message .*)?$', set: {'peers[{peer}].shutdown': true}}
            - {match: '^ neighbor \S+ passive', set: {'peers[{peer}].passive': true}}
            - {match: '^ neighbor \S+ password (?P<key>\S+)', at: 'peers[{peer}].authentication', set: {type: md5, keys: '{key}'}}
            - match: '^ address-family (?P<family>ipv[46]) unicast'
              then:
                - {match: '^  network (?P<prefix>\S+)', set: {networks: '{prefix}'}}
                - {match: '^  redistribute (?P<from>\S+)(?:.* route-map (?P<map>\S+))?', at: 'redistribute[]', set: {from: '{from}', family: '{family}', policy: '{map|route_map}'}}
                - {match: '^  table-map (?P<map>\S+)', at: '/installs[]', set: {from: bgp, family: '{family}', policy: 'route-map {map}'}}
                - match: '^  (?P<no>no )?neighbor (?P<peer>\S+) (?P<setting>\S+)(?: (?P<value>\S+)(?: (?P<direction>in|out)$)?)?'
                  set: {'peers[{peer}].per_family[{family}].family': '{family}'}
                  continue: true
                - {match: ' activate$', at: 'peers[{peer}].per_family[{family}]', set: {active: '{no~^$}', inactive: '{no~.}'}}
                - {match: ' next-hop-self( force)?$', set: {'peers[{peer}].per_family[{family}].next_hop_self': true}}
                - {match: ' route-reflector-client$', set: {'peers[{peer}].per_family[{family}].client': true}}
                - {match: ' allowas-in', set: {'peers[{peer}].per_family[{family}].allow_own_as': true}}
                - {match: ' as-override', set: {'peers[{peer}].per_family[{family}].override_as': true}}
                - {match: ' default-originate', set: {'peers[{peer}].per_family[{family}].originate_default': true}}
                - {match: ' maximum-prefix \d', set: {'peers[{peer}].per_family[{family}].max_prefixes': '{value}'}}
                - {match: ' (route-map|\w+-list) \S+ (in|out)$', let: {policy: '{setting}{family|six} {value}'}, continue: true}
                - {match: ' (route-map|\w+-list) \S+ in$', set: {'peers[{peer}].per_family[{family}].in': '{policy|neighbor_policy}'}}
                - {match: ' (route-map|\w+-list) \S+ out$', set: {'peers[{peer}].per_family[{family}].out': '{policy|neighbor_policy}'}}
            - match: '^ \S'

        - match: '^(?P<family>ip|ipv6) prefix-list (?P<name>\S+) seq (?P<seq>\d+) (?P<action>permit|deny) (?:any|(?P<prefix>\S+))(?: ge (?P<ge>\d+))?(?: le (?P<le>\d+))?'
          let: {type: 'prefix-list{family|six}', opaque: ''}
          at: 'policies[{type} {name}]'
          set: &rule
            type: '{type}'
            name: '{name}'
            'rules[{seq}].sequence': '{seq}'
            'rules[{seq}].permit': '{action~permit}'
            'rules[{seq}].prefix': '{prefix}'
            'rules[{seq}].min_length': '{ge}'
            'rules[{seq}].max_length': '{le}'
            'rules[{seq}].opaque': '{opaque~.}'
            'rules[{seq}].line': '{line}'
        - match: '^(?:(?P<family>ipv6) )?access-list (?P<name>\S+) seq (?P<seq>\d+) (?P<action>permit|deny) (?:any|(?P<prefix>\S+/\d+)(?P<exact> exact-match)?|(?P<opaque>.*))$'
          let: {type: 'access-list{family|six}', ge: '', le: '{exact|any_length}'}
          at: 'policies[{type} {name}]'
          set: *rule
        - match: '^bgp as-path access-list (?P<name>\S+) seq (?P<seq>\d+) (?P<action>permit|deny) (?:\.\*$|(?P<opaque>.*))'
          let: {type: as-path-list, prefix: '', ge: '', le: ''}
          at: 'policies[{type} {name}]'
          set: *rule
        - match: '^route-map (?P<name>\S+) (?P<action>permit|deny) (?P<seq>\d+)'
          let: {type: route-map, prefix: '', ge: '', le: '', opaque: ''}
          at: 'policies[{type} {name}]'
          set: *rule
          then:
            - {match: '^ match (?P<family>ip|ipv6) address prefix-list (?P<list>\S+)', set: {'rules[{seq}].matches': 'prefix-list{family|six} {list}', 'rules[{seq}].family': '{family|family}'}}
            - {match: '^ match (?P<family>ip|ipv6) address (?P<list>\S+)$', set: {'rules[{seq}].matches': 'access-list{family|six} {list}', 'rules[{seq}].family': '{family|family}'}}
            - {match: '^ match as-path (?P<list>\S+)', set: {'rules[{seq}].matches': 'as-path-list {list}'}}
            - {match: '^ (match|call|on-match|continue) ', set: {'rules[{seq}].opaque': true}}
            - {match: '^ set src (?P<address>\S+)', set: {'rules[{seq}].sets_source': '{address}'}}
            - {match: '^ set ip(v6)? next-hop', set: {'rules[{seq}].sets_next_hop': true}}
        - match: '^\S'

    - command: show ip forwarding
      kinds: [settings]
      expect: 'forwarding is'
      lines: [{match: 'forwarding is off', set: {not_forwarding: ipv4}}]
    - command: show ipv6 forwarding
      kinds: [settings]
      needs: '^ ipv6 address '
      expect: 'forwarding is'
      lines: [{match: 'forwarding is off', set: {not_forwarding: ipv6}}]

    - command: show ip route json
      kinds: [routes]
      none: '^$'
      json: &routes
        - each: .
          key: prefix
          then:
            - {when: '{prefix~^[^/]*$}', fail: the answer is not a table of routes}
            - each: .
              when: '{.selected}'
              at: 'routes[]'
              set: {prefix: '{prefix}', protocol: '{.protocol}', distance: '{.distance}', metric: '{.metric}'}
              then:
                - each: nexthops
                  required: true
                  when: '{.active}'
                  then:
                    - {when: '{.unreachable}', set: {discard: true}}
                    - {when: '{.recursive}', set: {via: '{.ip}'}}
                    - {when: '{.recursive~^$}', at: 'next_hops[]', set: {address: '{.ip}', interface: '{.interfaceName}'}}
    - {command: show ipv6 route json, kinds: [routes], none: '^$', json: *routes}

    - command: show ip ospf neighbor json
      kinds: [neighbors]
      needs: '^router ospf( \d+)?$'
      none: &absent ['^$', 'is not running', 'not enabled', 'instance not found', '^\{\s*\}$']
      json:
        - each: neighbors
          key: id
          then:
            - each: .
              let: {state: '{.nbrState|ospf_state}', old: '{.state|ospf_state}'}
              at: 'neighbors[]'
              set: {protocol: ospf, id: '{id}', address: '{.address}', interface: '{.ifaceName|before_colon}', state: '{old}', up: '{old~Full|2-Way}'}
              then: [{when: '{state}', set: {state: '{state}', up: '{state~Full|2-Way}', address: '{.ifaceAddress}'}}]
    - command: show ip ospf interface json
      kinds: [settings]
      needs: '^router ospf( \d+)?$'
      none: *absent
      json:
        - each: interfaces
          key: port
          when: '{.ospfEnabled}'
          at: 'interfaces[{port}].ospf'
          set:
            area: '{.area|first_word}'
            network: '{.networkType|network}'
            cost: '{.cost}'
            hello: '{.timerMsecs|thousandths}'
            dead: '{.timerDeadSecs}'
            passive: '{.timerPassiveIface~true}'
            /ospf.router_id: '{.routerId}'

    - command: show ipv6 ospf6 neighbor json
      kinds: [neighbors]
      needs: '^router ospf6$'
      none: *absent
      json:
        - each: neighbors
          at: 'neighbors[]'
          set: {protocol: ospf6, id: '{.neighborId}', interface: '{.interfaceName}', state: '{.state}', up: '{.state~Full|Twoway}'}
    - command: show ipv6 ospf6 json
      kinds: [settings]
      needs: '^router ospf6$'
      none: *absent
      json: [{set: {ospf6.router_id: '{.routerId}'}}]
    - command: show ipv6 ospf6 interface json
      kinds: [settings]
      needs: '^router ospf6$'
      none: *absent
      json:
        - each: .
          key: port
          when: '{.attachedToArea}'
          at: 'interfaces[{port}].ospf6'
          set: {area: '{.areaId}', cost: '{.cost}', hello: '{.timerIntervalsConfigHello}', dead: '{.timerIntervalsConfigDead}'}
          # An interface that is down does not show its configured type.
          then: [{when: '{.status~up}', set: {network: '{.type|network}'}, then: [{set: {network: '{.operatingAsType|network}'}}]}]

    # Before FRR 10, the JSON keeps only one of an interface's neighbours.
    - command: show isis neighbor
      kinds: [neighbors]
      needs: '^router isis '
      none: *absent
      strict: true
      lines:
        - match: '^(Area |vrf| *System Id)'
        - match: '^ *(?P<id>\S+) +(?P<port>\S+) +[123] +(?P<state>\w+)'
          at: 'neighbors[isis {id} {port}]'
          set: {protocol: isis, id: '{id}', interface: '{port}', state: '{state}', up: '{state~^Up}'}

    - command: show bgp summary json
      kinds: [neighbors]
      needs: '^router bgp '
      none: *absent
      json:
        - each: .
          key: family
          then:
            - each: peers
              key: peer
              at: 'neighbors[bgp {peer}]'
              set: {protocol: bgp, as: '{.remoteAs}', state: '{.state}', up: '{.state~Established}', over_limit: '{.state~PfxCt}', prefixes: '+0{.pfxRcd}'}
              then:
                - {when: '{.idType~interface}', set: {interface: '{peer}'}}
                - {when: '{.idType~ipv}', set: {address: '{peer}'}}
            - {when: '{.routerId}', set: {bgp.router_id: '{.routerId}'}}

  words:
    vrf: [{match: '^default$', write: ''}]
    family: [{match: '^ip$', write: ipv4}]
    six: [{match: '^ipv6$', write: '6'}, {match: '.*', write: ''}]
    first_word: [{match: '^(\S+)', write: $1}]
    before_colon: [{match: '^([^:]+)', write: $1}]
    ospf_state: [{match: '^([^/]+)', write: $1}]
    level: [{match: '^level-(1-2|1|2)', write: $1}]
    hops: [{match: '^$', write: '255'}]
    any_length: [{match: '^$', write: '128'}, {match: '.', write: ''}]
    route_map: [{match: '.+', write: 'route-map $0'}]
    authentication: [{match: '^(|clear)$', write: simple}, {match: '^message-digest$', write: md5}, {match: '^null$', write: none}]
    network:
      - {match: '^POINTOPOINT$', write: point-to-point}
      - {match: '^POINTOMULTIPOINT$', write: point-to-multipoint}
      - {match: '^BROADCAST$', write: broadcast}
      - {match: '^NBMA$', write: non-broadcast}
      - {match: '^LOOPBACK$', write: loopback}
    neighbor_policy:
      - {match: '^route-map6? (.*)', write: 'route-map $1'}
      - {match: '^distribute-list(.*)', write: 'access-list$1'}
      - {match: '^filter-list6? (.*)', write: 'as-path-list $1'}
    ip: [{match: '^ipv4$', write: ip}]
    is_type: [{match: '^2$', write: level-2-only}, {match: '.+', write: 'level-$0'}]
    redistribution_level: [{match: '^1$', write: level-1}, {match: '.+', write: level-2}]
    isis_password: [{match: '^simple$', write: clear}]
    no_unless_point_to_point: [{match: '^point-to-point$', write: ''}, {match: '.*', write: 'no'}]
    peer_kind: [{match: '^[\d.]+$|:', write: ''}, {match: '.*', write: interface}]

  secrets: '(password|-key|key-string| key) '

  # Every fix is also given {family}. vtysh cannot set an MTU or make a subinterface.
  fixes:
    no_shutdown: "interface {interface}\n no shutdown\nexit"
    address: "interface {interface}\n {family|ip} address {address}\nexit"
    remove_address: "interface {interface}\n no {family|ip} address {address}\nexit"
    advertise: "interface {interface}\n no ipv6 nd suppress-ra\n ipv6 nd prefix {prefix}\nexit"
    remove_interface: 'no interface {interface}'
    forwarding: '{family|ip} forwarding'
    static: '{family|ip} route {prefix} {gateway}'
    static_discard: '{family|ip} route {prefix} blackhole'
    remove_static: 'no {line}'

    ospf_process: "router ospf\nexit"
    ospf_process.ipv6: "router ospf6\n ospf6 router-id {id}\nexit"
    ospf_area: "interface {interface}\n ip ospf area {area}\nexit"
    ospf_area.ipv6: "interface {interface}\n ipv6 ospf6 area {area}\nexit"
    ospf_no_area: "interface {interface}\n no ip ospf area\nexit"
    ospf_no_area.ipv6: "interface {interface}\n no ipv6 ospf6 area\nexit"
    ospf_network: "router ospf {process}\n network {prefix} area {area}\nexit"
    ospf_remove: "router ospf {process}\n no {line}\nexit"
    ospf_remove.ipv6: "router ospf6\n no {line}\nexit"
    ospf_timers: "interface {interface}\n ip ospf hello-interval {hello}\n ip ospf dead-interval {dead}\nexit"
    ospf_timers.ipv6: "interface {interface}\n ipv6 ospf6 hello-interval {hello}\n ipv6 ospf6 dead-interval {dead}\nexit"
    ospf_network_type: "interface {interface}\n ip ospf network {type}\nexit"
    ospf_network_type.ipv6: "interface {interface}\n ipv6 ospf6 network {type}\nexit"
    ospf_active: "interface {interface}\n no ip ospf passive\nexit"
    ospf_active.ipv6: "interface {interface}\n no ipv6 ospf6 passive\nexit"
    ospf_priority: "interface {interface}\n ip ospf priority 1\nexit"
    ospf_priority.ipv6: "interface {interface}\n ipv6 ospf6 priority 1\nexit"
    ospf_area_type: "router ospf {process}\n area {area} {type}\nexit"
    ospf_area_type.ipv6: "router ospf6\n area {area} {type}\nexit"
    ospf_no_area_type: "router ospf {process}\n no area {area} {type}\nexit"
    ospf_no_area_type.ipv6: "router ospf6\n no area {area} {type}\nexit"
    ospf_router_id: "router ospf {process}\n ospf router-id {id}\nexit\ndo clear ip ospf process"
    ospf_router_id.ipv6: "router ospf6\n ospf6 router-id {id}\nexit\ndo clear ipv6 ospf6 process"
    ospf_no_authentication: "interface {interface}\n ip ospf authentication null\nexit"
    ospf_no_authentication.ipv6: "interface {interface}\n no ipv6 ospf6 authentication key-id\nexit"
    ospf_remove_key: "interface {interface}\n no ip ospf message-digest-key {id}\nexit"
    # {key} is a placeholder that every end is given, since a fix never repeats a device's key.
    ospf_authentication_md5: "interface {interface}\n ip ospf authentication message-digest\n ip ospf message-digest-key 1 md5 {key}\nexit"
    ospf_authentication_simple: "interface {interface}\n ip ospf authentication\n ip ospf authentication-key {key}\nexit"
    ospf_redistribute: "router ospf {process}\n redistribute {from}\nexit"
    ospf_redistribute.ipv6: "router ospf6\n redistribute {from}\nexit"
    ospf_originate_default: "router ospf {process}\n default-information originate {always}\nexit"
    ospf_originate_default.ipv6: "router ospf6\n default-information originate {always}\nexit"

    isis_enable: "interface {interface}\n {family|ip} router isis {process}\nexit"
    isis_active: "interface {interface}\n no isis passive\nexit"
    isis_level: "router isis {process}\n is-type {level|is_type}\nexit"
    isis_circuit_level: "interface {interface}\n isis circuit-type {level|is_type}\nexit"
    isis_network_type: "interface {interface}\n {type|no_unless_point_to_point} isis network point-to-point\nexit"
    isis_net: "router isis {process}\n net {net}\nexit"
    isis_no_net: "router isis {process}\n no net {net}\nexit"
    isis_metric_style: "router isis {process}\n metric-style {style}\nexit"
    isis_authentication: "interface {interface}\n isis password {type|isis_password} {key}\nexit"
    isis_no_authentication: "interface {interface}\n no isis password\nexit"
    # {scope} is area or domain.
    isis_password: "router isis {process}\n {scope}-password {type|isis_password} {key}\nexit"
    isis_no_password: "router isis {process}\n no {scope}-password\nexit"
    isis_redistribute: "router isis {process}\n redistribute {family} {from} {level|redistribution_level}\nexit"
    isis_originate_default: "router isis {process}\n default-information originate {family} {level|redistribution_level} always\nexit"

    # Every BGP fix is given {as}, and those about a session {peer}.
    bgp_peer: "router bgp {as}\n neighbor {peer} {peer|peer_kind} remote-as {remote_as}\nexit"
    bgp_remote_as: "router bgp {as}\n neighbor {peer} remote-as {remote_as}\nexit"
    bgp_peer_group: "router bgp {as}\n neighbor {peer} {peer|peer_kind} peer-group {group}\nexit"
    bgp_remove_peer: "router bgp {as}\n no neighbor {peer}\nexit"
    bgp_remove: 'no router bgp {as}'
    bgp_no_shutdown: "router bgp {as}\n no neighbor {peer} shutdown\nexit"
    bgp_start: "router bgp {as}\n no bgp shutdown\nexit"
    bgp_not_passive: "router bgp {as}\n no neighbor {peer} passive\nexit"
    bgp_source: "router bgp {as}\n neighbor {peer} update-source {source}\nexit"
    bgp_multihop: "router bgp {as}\n neighbor {peer} ebgp-multihop {hops}\nexit"
    bgp_password: "router bgp {as}\n neighbor {peer} password {key}\nexit"
    bgp_no_password: "router bgp {as}\n no neighbor {peer} password\nexit"
    bgp_router_id: "router bgp {as}\n bgp router-id {id}\nexit"
    bgp_activate: "router bgp {as}\n address-family {family} unicast\n neighbor {peer} activate\n exit-address-family\nexit"
    bgp_next_hop_self: "router bgp {as}\n address-family {family} unicast\n neighbor {peer} next-hop-self\n exit-address-family\nexit"
    bgp_client: "router bgp {as}\n address-family {family} unicast\n neighbor {peer} route-reflector-client\n exit-address-family\nexit"
    bgp_allow_own_as: "router bgp {as}\n address-family {family} unicast\n neighbor {peer} allowas-in\n exit-address-family\nexit"
    bgp_no_prefix_limit: "router bgp {as}\n address-family {family} unicast\n no neighbor {peer} maximum-prefix\n exit-address-family\nexit"
    bgp_network: "router bgp {as}\n address-family {family} unicast\n network {prefix}\n exit-address-family\nexit"
    bgp_redistribute: "router bgp {as}\n address-family {family} unicast\n redistribute {from}\n exit-address-family\nexit"
    bgp_no_policy_needed: "router bgp {as}\n no bgp ebgp-requires-policy\nexit\ndo clear bgp * soft"
    # Sent after a change to a session that is down, which would otherwise wait for its retry timer.
    bgp_reset: 'do clear bgp {peer}'

    # These end in a policy's type. permit adds a rule for {prefix}, and define makes a policy that permits all.
    remove_rule: 'no {line}'
    permit_route-map: "route-map {name} permit {sequence}\nexit"
    permit_prefix-list: 'ip prefix-list {name} seq {sequence} permit {prefix}'
    permit_prefix-list6: 'ipv6 prefix-list {name} seq {sequence} permit {prefix}'
    permit_access-list: 'access-list {name} seq {sequence} permit {prefix}'
    permit_access-list6: 'ipv6 access-list {name} seq {sequence} permit {prefix}'
    define_route-map: "route-map {name} permit 10\nexit"
    define_prefix-list: 'ip prefix-list {name} seq 5 permit any'
    define_prefix-list6: 'ipv6 prefix-list {name} seq 5 permit any'
    define_access-list: 'access-list {name} seq 5 permit any'
    define_access-list6: 'ipv6 access-list {name} seq 5 permit any'
    define_as-path-list: 'bgp as-path access-list {name} seq 5 permit .*'
