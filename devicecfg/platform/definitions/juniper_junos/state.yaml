# JSON needs Junos 14.2. It wraps every value: {"name": [{"data": "ge-0/0/0"}]}.
state:
  role: router
  reads:
    - command: show system information | display json
      kinds: [facts]
      json:
        - each: system-information
          required: true
          set: {facts.os: Junos, facts.hostname: '{.host-name.0.data}', facts.version: '{.os-version.0.data}', facts.model: '{.hardware-model.0.data}', facts.serial: '{.serial-number.0.data}'}

    - command: show interfaces | display json
      kinds: [interfaces, settings]
      json:
        - each: interface-information.0.physical-interface
          required: true
          let: {port: '{.name.0.data}', shut: '{.admin-status.0.data~down}', down: '{.oper-status.0.data~down}', mac: '{.current-physical-address.0.data|mac}'}
          at: 'interfaces[{port}]'
          set: {shutdown: '{shut}', down: '{down}', mac: '{mac}', mtu: '{.mtu.0.data|number}', description: '{.description.0.data}', loopback: '{port~^lo0}'}
          then:
            - each: logical-interface
              let: {unit: '{.name.0.data}', families: '{.address-family.#.address-family-name.0.data}'}
              then:
                - {when: '{families~aenet}', set: {master: '{.address-family.0.ae-bundle-name.0.data|port}'}}
                # The port stands for a unit that only switches or joins a bundle. Units from 16383 are the system's own.
                - let: {kind: '{unit} {families}'}
                  then:
                    - when: '{kind|routed_unit}'
                      at: '/interfaces[{unit}]'
                      let: {flags: '{.if-config-flags.0}', state: '{down} {flags}'}
                      set:
                        parent: '{port|carrier}'
                        vlan: '{.link-address.0.data|tag}'
                        loopback: '{port~^lo0}'
                        shutdown: '{flags~iff-disabled}'
                        down: '{state~^true|iff-(device-|hardware-)?down}'
                        mac: '{mac}'
                        description: '{.description.0.data}'
                      then:
                        - each: address-family
                          when: '{.address-family-name.0.data~^inet6?$}'
                          set: {mtu: '{.mtu.0.data|number}'}
                          then:
                            - {each: address-family-unnumbered, set: {unnumbered: true}}
                            - {each: interface-address, when: '{.ifa-local.0.data}', set: {addresses: '{.ifa-local.0.data}{.ifa-destination.0.data|after_address}'}}
                            # The link to the forwarding engine has the same addresses in every device.
                            - {each: interface-address, when: '{.ifa-destination.0.data~^128/2$}', set: {vrf: __juniper_private1__}}

    # With inheritance, groups are applied and what is deactivated is left out.
    - command: show configuration | display inheritance no-comments | display set
      kinds: [settings]
      configuration: true
      expect: '^set (version|system) '
      lines:
        - {match: '^set interfaces (?P<port>\S+) unit (?P<unit>\d+) .*(family inet6? (filter|address \S+ vrrp))', let: {port: '{port}.{unit}'}, continue: true}
        - {match: '^set interfaces .* family inet6? address \S+ vrrp\S+ \d+ virtual-(inet6-)?address (?P<address>\S+)', set: {'interfaces[{port}].virtual': '{address}'}}
        - {match: '^set interfaces .* family inet filter input (?P<name>\S+)', when: '{port~^lo0}', set: {filter_input: 'filter {name}'}}
        - {match: '^set interfaces .* family inet filter input (?P<name>\S+)', set: {'interfaces[{port}].filter_in': 'filter {name}'}}
        - {match: '^set interfaces .* family inet filter output (?P<name>\S+)', set: {'interfaces[{port}].filter_out': 'filter {name}'}}
        - {match: '^set interfaces .* family \S+ filter ', set: {unjudged: a list of filters or one that is not for IPv4}}
        - {match: '^set routing-instances (?P<vrf>\S+) interface (?P<port>\S+\.\d+)$', set: {'interfaces[{port}].vrf': '{vrf}'}}
        - {match: '^set security (zones|policies) ', set: {unjudged: the zone firewall}}
        - {match: '^set (bridge-domains|protocols evpn) ', set: {unjudged: bridging}}
        - {match: '^set protocols rip(ng)? ', set: {other_protocols: rip}}
        - {match: '^set protocols router-advertisement interface (?P<port>\S+\.\d+)', set: {'interfaces[{port}].advertises': true}}
        - match: '^set routing-options (?:rib inet6\.0 )?static route (?P<prefix>\S+/\d+) (?:(?P<discard>discard|reject)|(?:qualified-)?next-hop (?:(?P<gateway>[\d.]+|\S*:\S*)|(?P<port>\S+)))$'
          at: 'static[]'
          set: {prefix: '{prefix}', protocol: static, discard: '{discard~.}', line: '{line}', 'next_hops[1].address': '{gateway}', 'next_hops[1].interface': '{port}'}

        - {match: '^set protocols ospf ', at: ospf, continue: true}
        - {match: '^set protocols ospf area (?P<area>\S+) (?P<type>stub|nssa)', at: 'ospf.areas[{area}]', set: {id: '{area}', type: '{type}'}}
        - {match: '^set protocols ospf area (?P<area>\S+) virtual-link ', at: 'ospf.areas[{area}]', set: {id: '{area}', virtual_link: true}}
        - {match: '^set protocols ospf area (?P<area>\S+) area-range (?P<prefix>\S+) restrict', at: 'ospf.areas[{area}]', set: {id: '{area}', 'hidden[{line}].prefix': '{prefix}', 'hidden[{line}].line': '{line}'}}
        - {match: '^set protocols ospf area \S+ interface (?P<port>\S+\.\d+) priority 0', set: {'interfaces[{port}].ospf.never_dr': true}}
        - {match: '^set protocols ospf3 ', at: ospf6, continue: true}
        - {match: '^set protocols ospf3 area (?P<area>\S+) (?P<type>stub|nssa)', at: 'ospf6.areas[{area}]', set: {id: '{area}', type: '{type}'}}

        - match: '^set interfaces (?P<port>\S+) unit (?P<unit>\d+) family iso(?: address (?P<net>\S+))?'
          let: {nets: '{nets}{net} '}
        - {match: '^set protocols isis ', when: '{isis~^$}', let: {isis: seen}, at: isis, set: {net: '{nets|first_word}', level: 1-2, metric_style: transition}, continue: true}
        - {match: '^set protocols isis level (?P<level>[12]) disable', set: {isis.level: '{level|other_level}'}}
        - {match: '^set protocols isis level [12] wide-metrics-only', set: {isis.metric_style: wide}}
        - {match: '^set protocols isis (level [12] )?authentication', set: {unjudged: IS-IS authentication}}
        - {match: '^set protocols isis interface all', fail: IS-IS on all interfaces cannot be judged}
        - {match: '^set protocols isis interface (?P<port>\S+)', at: 'interfaces[{port|unit}].isis', set: {families: ipv4}, continue: true}
        - {match: '^set protocols isis interface ', at: 'interfaces[{port|unit}].isis', set: {families: ipv6}, continue: true}
        - {match: '^set protocols isis interface \S+ disable', set: {'interfaces[{port|unit}].isis.families': '-'}}
        - {match: '^set protocols isis interface \S+ passive', set: {'interfaces[{port|unit}].isis.passive': true}}
        - {match: '^set protocols isis interface \S+ point-to-point', set: {'interfaces[{port|unit}].isis.network': point-to-point}}
        - {match: '^set protocols isis interface \S+ level (?P<level>[12]) disable', set: {'interfaces[{port|unit}].isis.level': '{level|other_level}'}}
        - {match: '^set protocols isis interface .*hello-authentication-type (?P<type>\S+)', set: {'interfaces[{port|unit}].isis.authentication.type': '{type}'}}

        # An export policy is also what brings other protocols' routes in. Its terms say which, and are not judged.
        - {match: '^set protocols ospf export (?P<name>\S+)', at: ospf, set: &exports {'redistribute[c].from': connected, 'redistribute[c].policy': 'policy-statement {name}', 'redistribute[s].from': static, 'redistribute[s].policy': 'policy-statement {name}'}}
        - {match: '^set protocols ospf3 export (?P<name>\S+)', at: ospf6, set: *exports}
        - {match: '^set protocols isis export (?P<name>\S+)', at: isis, set: *exports}
        - {match: '^set protocols bgp .*export (?P<name>\S+)$', at: bgp, set: *exports, continue: true}

        # The AS comes before the protocols in some releases, and after them in others.
        - {match: '^set routing-options autonomous-system (?P<own_as>[\d.]+)', continue: true}
        - {match: '^set protocols bgp ', let: {bgp: seen}, continue: true}
        - {match: '^set (routing-options autonomous-system|protocols bgp) ', when: '{bgp}', at: bgp, set: {as: '{own_as}'}, continue: true}
        - {match: '^set protocols bgp (import|local-as|peer-as|local-address|family|cluster|multihop|type) ', fail: BGP settings above the groups cannot be judged}
        - {match: '^set protocols bgp authentication-key', set: {unjudged: a BGP key above the groups}}
        - {match: '^set protocols bgp (disable|shutdown)$', set: {bgp.shutdown: true}}
        - {match: '^set protocols bgp group (?P<group>\S+) ', at: 'bgp.groups[{group}]', let: {peer: '{group}'}, continue: true}
        # Unless its group names a family, a session has that of its addresses. A group's lines end with its neighbours.
        - {match: '^set protocols bgp group \S+ neighbor ', let: {listing: 'yes'}, continue: true}
        - {match: '^set protocols bgp group \S+ ', when: '{line|unless_neighbor}', let: {with_family: '{listing}{with_family}', listing: ''}, continue: true}
        - {match: '^set protocols bgp group \S+ ', let: {with_family: '{with_family|unless_stale}'}, continue: true}
        - {match: '^set protocols bgp group \S+ family ', let: {with_family: named}, continue: true}
        - {match: '^set protocols bgp group \S+ neighbor (?P<peer>\S+)', at: 'bgp.peers[{peer}]', set: {group: '{group}'}, continue: true}
        - match: '^set protocols bgp group \S+ neighbor '
          when: '{with_family~^$}'
          at: 'bgp.peers[{peer}].per_family[{peer|transport}]'
          set: {family: '{peer|transport}', active: true}
          continue: true
        - {match: '^set protocols bgp group \S+ (neighbor \S+ )?description '}
        - {match: '^set protocols bgp group \S+ allow (?P<prefix>\S+/\d+)', set: {bgp.listen: '{prefix}'}}
        - {match: '^set protocols bgp group .* type (?P<relation>internal|external)$', set: {'bgp.peers[{peer}].relation': '{relation|unless_external}'}}
        - {match: '^set protocols bgp group .* peer-as (?P<as>[\d.]+)$', set: {'bgp.peers[{peer}].as': '{as}'}}
        - {match: '^set protocols bgp group .* local-as (?P<as>[\d.]+)$', set: {'bgp.peers[{peer}].local_as': '{as}'}}
        - {match: '^set protocols bgp group .* local-address (?P<source>\S+)$', set: {'bgp.peers[{peer}].source': '{source}'}}
        - {match: '^set protocols bgp group .* multihop(?: ttl (?P<hops>\d+))?', set: {'bgp.peers[{peer}].multihop': '{hops|hops}'}}
        - {match: '^set protocols bgp group .* (shutdown|disable)$', set: {'bgp.peers[{peer}].shutdown': true}}
        - {match: '^set protocols bgp group .* passive$', set: {'bgp.peers[{peer}].passive': true}}
        - {match: '^set protocols bgp group .* authentication-key ', set: {'bgp.peers[{peer}].authentication.type': md5}}
        - {match: '^set protocols bgp group .* cluster \S+$', set: {'bgp.peers[{peer}].client': true}}
        - {match: '^set protocols bgp group .* loops \d+$', set: {'bgp.peers[{peer}].allow_own_as': true}}
        - match: '^set protocols bgp group .* family (?P<family>\S+)(?: unicast prefix-limit maximum (?P<limit>\d+))?'
          at: 'bgp.peers[{peer}].per_family[{family|family}]'
          set: {family: '{family|family}', active: true, max_prefixes: '{limit}'}
        - match: '^set protocols bgp group .* import (?P<name>\S+)$'
          at: 'bgp.peers[{peer}]'
          set: {'per_family[ipv4].family': ipv4, 'per_family[ipv4].in': 'policy-statement {name}', 'per_family[ipv6].family': ipv6, 'per_family[ipv6].in': 'policy-statement {name}'}
        - match: '^set protocols bgp group .* export (?P<name>\S+)$'
          at: 'bgp.peers[{peer}]'
          set: {'per_family[ipv4].family': ipv4, 'per_family[ipv4].out': 'policy-statement {name}', 'per_family[ipv6].family': ipv6, 'per_family[ipv6].out': 'policy-statement {name}'}

        # A term with a condition is opaque, and so is a policy's term that neither accepts nor rejects.
        - match: '^set (?:policy-options (?P<type>policy-statement)|firewall (?:family inet )?(?P<type>filter)) (?P<name>\S+) (?:term (?P<term>\S+) )?(?P<clause>from|to|then) (?P<action>.*)'
          at: 'policies[{type} {name}]'
          let: {key: '{type} {name} {term}'}
          set: {type: '{type}', name: '{name}', default_permit: '{type~policy}', 'rules[{key}].line': '{line}', 'rules[{key}].permit': '{action|unless_denies~.}'}
          continue: true
        - {match: '^set (policy-options policy-statement|firewall (family inet )?filter) \S+ (term \S+ )?(from|to|then next (term|policy))\b', set: {'policies[{type} {name}].rules[{key}].opaque': true}}
        - {match: '^set policy-options policy-statement .* then next-hop ', set: {'policies[{type} {name}].rules[{key}].sets_next_hop': true}}

    - command: show vlans detail | display json
      kinds: [interfaces, vlans, settings]
      needs: '^set vlans '
      lacks: &no_command ['^$', '^\s*(syntax error|unknown command)', 'subsystem (is )?not running|command is not valid on']
      json:
        - {each: '*vlan*-information', required: true}
        # Switches with the enhanced layer 2 software, and those without.
        - each: '*vlan*-information.0.[l2ng-l2ald-vlan-instance-group,vlan]|@flatten'
          when: '{.*vlan-tag.0.data~^[1-9]\d*$}'
          let: {vlan: '{.*vlan-tag.0.data}'}
          at: 'vlans[]'
          set: {id: '{vlan}', name: '{.*vlan-name.0.data}'}
          then:
            - {each: '*vlan-l3-interface.0.data', when: '{.}', set: {'/interfaces[{.|first_word}].vlan': '{vlan}'}}
            - each: '[l2ng-l2rtb-vlan-member,vlan-detail.0.vlan-member-list.0.vlan-member]|@flatten'
              when: '{.*member-interface.0.data|port}'
              at: '/interfaces[{.*member-interface.0.data|port}]'
              then:
                - {each: '*member-tagness', required: true}
                - {when: '{.*member-tagness.0.data~^untagged}', set: {vlan: '{vlan}', mode: '{.*-mode.0.data|port_mode}'}}
                - {when: '{.*member-tagness.0.data~^tagged}', set: {trunk: '{vlan}', mode: trunk}}

    - command: show route | display json
      kinds: [routes]
      json:
        - {each: route-information, required: true}
        - each: route-information.0.route-table
          when: '{.table-name.0.data~^([^:_].*\.)?inet6?\.0$}'
          let: {vrf: '{.table-name.0.data|instance}'}
          then:
            - each: rt
              let: {prefix: '{.rt-destination.0.data}'}
              then:
                - each: rt-entry
                  required: true
                  when: '{.active-tag.0.data~[*+#]}'
                  at: 'routes[]'
                  set: {prefix: '{prefix}', vrf: '{vrf}', protocol: '{.protocol-name.0.data|lower|protocol}', distance: '{.preference.0.data}', metric: '{.metric.0.data}', discard: '{.nh-type.0.data~Discard|Reject}'}
                  then: [{each: nh, at: 'next_hops[]', set: {address: '{.to.0.data}', interface: '{.via.0.data}{.nh-local-interface.0.data}'}}]

    - command: show arp no-resolve | display json
      kinds: [arp]
      none: '^$'
      json:
        - {each: arp-table-information, required: true}
        - {each: arp-table-information.0.arp-table-entry, at: 'arp[]', set: {address: '{.ip-address.0.data}', mac: '{.mac-address.0.data}', interface: '{.interface-name.0.data|first_word}'}}
    - command: show ipv6 neighbors | display json
      kinds: [arp]
      none: '^$'
      json:
        - {each: ipv6-nd-information, required: true}
        - each: ipv6-nd-information.0.ipv6-nd-entry
          when: '{.ipv6-nd-neighbor-l2-address.0.data|mac}'
          at: 'arp[]'
          set: {address: '{.ipv6-nd-neighbor-address.0.data}', mac: '{.ipv6-nd-neighbor-l2-address.0.data}', interface: '{.ipv6-nd-interface-name.0.data|first_word}'}

    - command: show ospf neighbor | display json
      kinds: [neighbors]
      needs: '^set protocols ospf '
      none: &not_running '(instance|BGP) is not running'
      json:
        - &table {each: 'ospf*-neighbor-information*', required: true}
        - each: '@dig:ospf-neighbor|@flatten'
          let: {protocol: ospf}
          at: 'neighbors[]'
          set: &adjacency {protocol: '{protocol}', id: '{.neighbor-id.0.data}', address: '{.neighbor-address.0.data}', interface: '{.interface-name.0.data}', state: '{.ospf-neighbor-state.0.data}', up: '{.ospf-neighbor-state.0.data~Full|2Way}'}
    - {command: show ospf3 neighbor | display json, kinds: [neighbors], needs: '^set protocols ospf3 ', none: *not_running, json: [*table, {each: '@dig:ospf3-neighbor|@flatten', let: {protocol: ospf6}, at: 'neighbors[]', set: *adjacency}]}
    - command: show ospf interface detail | display json
      kinds: [settings]
      needs: '^set protocols ospf '
      none: *not_running
      json:
        - {each: ospf-interface-information, required: true}
        - each: ospf-interface-information.0.ospf-interface
          at: 'interfaces[{.interface-name.0.data}].ospf'
          set: &ospf_interface
            area: '{.ospf-area.0.data}'
            network: '{.interface-type.0.data|network}'
            cost: '{.interface-cost.0.data}'
            hello: '{.hello-interval.0.data}'
            dead: '{.dead-interval.0.data}'
            passive: '{.passive.#~[1-9]}'
            authentication.type: '{.authentication-type.0.data|lower|authentication}'
    - command: show ospf3 interface detail | display json
      kinds: [settings]
      needs: '^set protocols ospf3 '
      none: *not_running
      json:
        - {each: ospf3-interface-information, required: true}
        - {each: ospf3-interface-information.0.ospf3-interface, at: 'interfaces[{.interface-name.0.data}].ospf6', set: *ospf_interface}
    - {command: show ospf overview | display json, kinds: [settings], needs: '^set protocols ospf ', none: *not_running, json: [{each: '@dig:ospf-router-id|@flatten', set: {ospf.router_id: '{.data}'}}]}
    - command: show isis adjacency | display json
      kinds: [neighbors]
      needs: '^set protocols isis '
      none: *not_running
      json:
        - {each: isis-adjacency-information, required: true}
        - each: isis-adjacency-information.0.isis-adjacency
          at: 'neighbors[isis {.system-name.0.data} {.interface-name.0.data}]'
          set: {protocol: isis, id: '{.system-name.0.data}', interface: '{.interface-name.0.data}', state: '{.adjacency-state.0.data}', up: '{.adjacency-state.0.data~^Up}'}
    - command: show bgp summary | display json
      kinds: [neighbors]
      needs: '^set protocols bgp '
      none: *not_running
      json:
        - {each: bgp-information, required: true}
        - each: bgp-information.0.bgp-peer
          at: 'neighbors[]'
          set: {protocol: bgp, address: '{.peer-address.0.data|before_port}', as: '{.peer-as.0.data}', state: '{.peer-state.0.data}', up: '{.peer-state.0.data~^Establ}'}
          then: [{each: bgp-rib, set: {prefixes: '+0{.accepted-prefix-count.0.data}', vrf: '{.name.0.data|instance}'}}]
    - command: show lldp neighbors | display json
      kinds: [neighbors]
      needs: '^set protocols lldp '
      lacks: *no_command
      json:
        - {each: lldp-neighbors-information, required: true}
        - each: lldp-neighbors-information.0.lldp-neighbor-information
          at: 'neighbors[]'
          set: {protocol: lldp, up: true, id: '{.lldp-remote-chassis-id.0.data}', interface: '{.lldp-local-port-id.0.data}', remote_port: '{.lldp-remote-port-description.0.data}'}
          then:
            - set: {id: '{.lldp-remote-system-name.0.data}', interface: '{.lldp-local-interface.0.data}'}
            - {when: '{.lldp-remote-port-id-subtype.0.data~name}', set: {remote_port: '{.lldp-remote-port-id.0.data}'}}
            - {when: '{.lldp-remote-port-description.0.data~^$}', set: {remote_port: '{.lldp-remote-port-id.0.data}'}}

  words:
    first_word: [{match: '\S+', write: $0}]
    number: [{match: '^\d+$', write: $0}, &nothing {match: '.*', write: ''}]
    mac: [{match: '^(\w\w:){5}\w\w$', write: $0}, *nothing]
    port: [{match: '^vtep|^esi|^None', write: ''}, {match: '^[^.*]+', write: $0}]
    carrier: [{match: '^(lo0|irb|vlan|gr-|ip-|lt-|st0|vtep)', write: ''}]
    routed_unit: [{match: '\.(1638[3-9]|3276\d|327[7-9]\d) |aenet|eth-switch|bridge', write: ''}]
    unit: [{match: '^[^.]+$', write: $0.0}]
    tag: [{match: '0x8100\.(\d+)', write: $1}, *nothing]
    after_address: [{match: '/\d+$', write: $0}, *nothing]
    before_port: [{match: '^[^+]+', write: $0}]
    port_mode: [{match: '(?i)trunk', write: trunk}, {match: '.*', write: access}]
    instance: [{match: '^([^_].*)\.inet6?\.0$', write: $1}, *nothing]
    protocol: [{match: '^direct$', write: connected}, {match: '^ospf3$', write: ospf6}, {match: '^is-is$', write: isis}, {match: '^ripng$', write: rip}]
    network: [{match: '^LAN$', write: broadcast}, {match: '^P2P$', write: point-to-point}, {match: '^P2MP', write: point-to-multipoint}, {match: '^NBMA$', write: non-broadcast}]
    authentication: [{match: '^password$', write: simple}]
    other_level: [{match: '1', write: '2'}, {match: '2', write: '1'}]
    transport: [{match: ':', write: ipv6}, {match: '.*', write: ipv4}]
    family: [{match: '^inet$', write: ipv4}, {match: '^inet6$', write: ipv6}]
    unless_neighbor: [{match: '^set protocols bgp group \S+ neighbor ', write: ''}]
    unless_stale: [{match: '^yes', write: ''}]
    hops: [{match: '^$', write: '64'}]
    unless_external: [{match: external, write: ''}]
    unless_denies: [{match: '^(reject|discard)', write: ''}]
    inet: [{match: '^ipv6$', write: inet6}, {match: '.*', write: inet}]
    rib: [{match: '^ipv6$', write: rib inet6.0}, *nothing]
    delete: [{match: '^set (.*)', write: delete $1}]
    interface_type: [{match: '^point-to-point$', write: p2p}, {match: '^point-to-multipoint$', write: p2mp}, {match: '^non-broadcast$', write: nbma}, *nothing]
    set_unless_broadcast: [{match: '^broadcast$', write: delete}, {match: '.*', write: set}]

  secrets: '(password|secret|-key| key) '

  # A policy's terms are not judged, so nothing that needs a policy has a fix.
  fixes:
    no_shutdown: 'delete interfaces {interface} disable'
    mtu: 'set interfaces {interface} family inet mtu {mtu}'
    address: 'set interfaces {interface} family {family|inet} address {address}'
    remove_address: 'delete interfaces {interface} family {family|inet} address {address}'
    advertise: 'set protocols router-advertisement interface {interface} prefix {prefix}'
    static: 'set routing-options {family|rib} static route {prefix} next-hop {gateway}'
    static_discard: 'set routing-options {family|rib} static route {prefix} discard'
    remove_static: '{line|delete}'
    access_vlan: "delete interfaces {interface}.0 family ethernet-switching vlan\nset interfaces {interface}.0 family ethernet-switching vlan members {vlan}"
    trunk_vlan: 'set interfaces {interface}.0 family ethernet-switching vlan members {vlan}'
    subinterface_vlan: 'set interfaces {interface} vlan-id {vlan}'

    ospf_area: 'set protocols ospf area {area} interface {interface}'
    ospf_area.ipv6: 'set protocols ospf3 area {area} interface {interface}'
    ospf_no_area: 'delete protocols ospf area {area} interface {interface}'
    ospf_no_area.ipv6: 'delete protocols ospf3 area {area} interface {interface}'
    ospf_remove: '{line|delete}'
    ospf_timers: 'set protocols ospf area {area} interface {interface} hello-interval {hello} dead-interval {dead}'
    ospf_timers.ipv6: 'set protocols ospf3 area {area} interface {interface} hello-interval {hello} dead-interval {dead}'
    ospf_network_type: '{type|set_unless_broadcast} protocols ospf area {area} interface {interface} interface-type {type|interface_type}'
    ospf_network_type.ipv6: '{type|set_unless_broadcast} protocols ospf3 area {area} interface {interface} interface-type {type|interface_type}'
    ospf_active: 'delete protocols ospf area {area} interface {interface} passive'
    ospf_active.ipv6: 'delete protocols ospf3 area {area} interface {interface} passive'
    ospf_priority: 'delete protocols ospf area {area} interface {interface} priority'
    ospf_area_type: 'set protocols ospf area {area} {type}'
    ospf_area_type.ipv6: 'set protocols ospf3 area {area} {type}'
    ospf_no_area_type: 'delete protocols ospf area {area} {type}'
    ospf_no_area_type.ipv6: 'delete protocols ospf3 area {area} {type}'
    ospf_router_id: 'set routing-options router-id {id}'
    ospf_no_authentication: 'delete protocols ospf area {area} interface {interface} authentication'
    ospf_authentication_md5: "delete protocols ospf area {area} interface {interface} authentication\nset protocols ospf area {area} interface {interface} authentication md5 1 key {key}"

    isis_enable: "set interfaces {interface} family iso\nset protocols isis interface {interface}"
    isis_active: 'delete protocols isis interface {interface} passive'
    isis_network_type: '{type|set_unless_broadcast} protocols isis interface {interface} point-to-point'

    bgp_remote_as: 'set protocols bgp group {group} neighbor {peer} peer-as {remote_as}'
    bgp_remove_peer: 'delete protocols bgp group {group} neighbor {peer}'
    bgp_no_shutdown: 'delete protocols bgp group {group} neighbor {peer} shutdown'
    bgp_not_passive: 'delete protocols bgp group {group} neighbor {peer} passive'
    bgp_source: 'set protocols bgp group {group} neighbor {peer} local-address {address}'
    bgp_multihop: 'set protocols bgp group {group} neighbor {peer} multihop ttl {hops}'
    bgp_password: 'set protocols bgp group {group} neighbor {peer} authentication-key {key}'
    bgp_router_id: 'set routing-options router-id {id}'
