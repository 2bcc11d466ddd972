# Over cisco_ios. In NX-OS's JSON a table of one row is not a list, and before release 9 a table can be a list of
# tables; "@dig" finds the rows either way.
state:
  reads:
    - command: show version | json
      kinds: [facts]
      json:
        - {each: host_name, required: true}
        - set: {facts.os: NX-OS, facts.hostname: '{.host_name}', facts.version: '{.kickstart_ver_str}', facts.model: '{.chassis_id|chassis}', facts.serial: '{.proc_board_id}'}
        - set: {facts.version: '{.nxos_ver_str}'}
        - {when: '{.kern_uptm_days}', set: {facts.uptime: '{.kern_uptm_days} days, {.kern_uptm_hrs} hours, {.kern_uptm_mins} minutes'}}

    - command: show interface | json
      kinds: [interfaces, settings]
      json:
        - each: TABLE_interface.ROW_interface
          required: true
          let: {status: '{.state}{.svi_line_proto}', admin: '{.admin_state}{.svi_admin_state} {.state_rsn_desc}'}
          at: 'interfaces[{.interface}]'
          set:
            shutdown: '{admin~^down|Administratively down}'
            down: '{status~down}'
            loopback: '{.interface~^loopback}'
            description: '{.desc}{.svi_desc}'
            mac: '{.eth_hw_addr}{.svi_mac}'
            mtu: '{.eth_mtu}{.svi_mtu}'
            vlan: '{.interface|svi}'
            parent: '{.interface|parent}'
            master: '{.eth_bundle|interface}'
          then:
            - {when: '{.eth_ip_addr}', set: {addresses: '{.eth_ip_addr}/{.eth_ip_mask}'}}
            - {when: '{.svi_ip_addr}', set: {addresses: '{.svi_ip_addr}/{.svi_ip_mask}'}}
    - command: show ip interface vrf all | json
      kinds: [interfaces, settings]
      none: &nothing ['^$', '^\{\s*\}$', 'process currently not running']
      json:
        - {each: TABLE_intf, required: true}
        - each: '@dig:ROW_intf|@flatten'
          at: 'interfaces[{.intf-name}]'
          set: {unnumbered: '{.unnum-intf~.}', vrf: '{.vrf-name-out|vrf}'}
          then:
            - {when: '{.prefix}', set: {addresses: '{.prefix}/{.masklen}'}}
            # Each secondary address has keys of its own: prefix1, prefix2.
            - {each: '@dig:ROW_secondary_address|@flatten', set: {addresses: '{.prefix*}/{.masklen*}'}}
    - command: show ipv6 interface vrf all | json
      kinds: [interfaces, settings]
      needs: '^ +ipv6 (address|link-local|forward)'
      none: *nothing
      json:
        - {each: TABLE_intf, required: true}
        - each: '@dig:ROW_intf|@flatten'
          at: 'interfaces[{.intf-name}]'
          set: {link_local: '{.linklocal-addr}', vrf: '{.vrf-name-out|vrf}'}
          then:
            - {each: '@dig:addr|@flatten', when: '{.~/}', set: {addresses: '{.}'}}
            - {when: '{.addr~^[^/]+$}', set: {addresses: '{.addr}{.prefix|after_address}'}}
            - {each: '@dig:sec-prefix|@flatten', set: {addresses: '{.}'}}
    - command: show interface switchport | json
      kinds: [interfaces, vlans, settings]
      none: *nothing
      json:
        - each: TABLE_interface.ROW_interface
          required: true
          when: '{.switchport~Enabled}'
          at: 'interfaces[{.interface}]'
          then:
            - {each: oper_mode, required: true}
            - {when: '{.oper_mode~access|dot1q}', set: {mode: access, vlan: '{.access_vlan}'}}
            - {when: '{.oper_mode~trunk}', set: {mode: trunk, vlan: '{.native_vlan}', trunk: '{.trunk_vlans|vlans}'}}
    - command: show vlan brief | json
      kinds: [vlans]
      json:
        - {each: TABLE_vlanbriefxbrief.ROW_vlanbriefxbrief, required: true, at: 'vlans[]', set: {id: '{.vlanshowbr-vlanid}', name: '{.vlanshowbr-vlanname}'}, then: [{set: {id: '{.vlanshowbr-vlanid-utf}'}}]}

    - command: show running-config
      kinds: [settings]
      configuration: true
      expect: '^version \d'
      lines:
        - match: '^interface (?P<port>\S+)'
          at: 'interfaces[{port}]'
          let: {filtered: '', hello6: '10', dead6: '', network6: '{port|ospf_network}'}
          set: {line: '{line}'}
          then:
            - {match: '^  ip address (?P<address>\S+/\d+)', set: {addresses: '{address}'}}
            - {match: '^  ipv6 address ', set: {advertises: true}}
            - {match: '^  ipv6 nd suppress-ra$', set: {advertises: false}}
            - {match: '^  vrf member (?P<vrf>\S+)', set: {vrf: '{vrf}'}}
            - {match: '^  encapsulation dot1q (?P<vlan>\d+)', set: {vlan: '{vlan}'}}
            - {match: '^  channel-group (?P<group>\d+)', set: {master: 'port-channel{group}'}}
            - {match: '^    ip (?P<address>[\d.]+|\S+:\S*)( secondary)?$', set: {virtual: '{address}'}}
            - {match: '^  fabric forwarding mode', set: {/unjudged: VXLAN}}
            - {match: '^  vpc ', set: {/unjudged: vPC}}
            - {match: '^  ip router ospf \S+ area (?P<area>\S+)', set: {ospf.area: '{area}'}}
            - match: ['^  ospfv3 hello-interval (?P<hello6>\d+)', '^  ospfv3 dead-interval (?P<dead6>\d+)', '^  ospfv3 network (?P<network6>\S+)', '^  ipv6 router ospfv3 ']
              let: {timers: '{hello6} {dead6}'}
              set: {ospf6.hello: '{hello6}', ospf6.dead: '{timers|dead}', ospf6.network: '{network6}'}
              continue: true
            - {match: '^  ipv6 router ospfv3 \S+ area (?P<area>\S+)', set: {ospf6.area: '{area}'}}
            - {match: '^  ip ospf passive-interface', set: {ospf.passive: true}}
            - {match: '^  ospfv3 passive-interface', set: {ospf6.passive: true}}
            - {match: '^  isis passive-interface', set: {isis.passive: true}}
            - {match: '^  isis authentication-type (?P<type>\S+)', set: {isis.authentication.type: '{type|authentication}'}}
            - use: interface
        - {match: '^router ospf ', when: '{ospf}', fail: a second OSPF process cannot be judged}
        - match: '^router ospf (?P<process>\S+)'
          at: ospf
          let: {ospf: seen, family: ipv4, own: ospf}
          set: {id: '{process}'}
          then: &ospf
            - &vrf {match: '^  vrf ', then: &inside [{match: '^    '}]}
            - {match: '^  network (?P<prefix>\S+/\d+) area (?P<area>\S+)', at: 'networks[]', set: {prefix: '{prefix}', area: '{area}', line: '{line}'}}
            - {match: '^ +area (?P<area>\S+) filter-list route-map (?P<map>\S+) in', at: 'areas[{area}]', set: {id: '{area}', import: 'route-map {map}'}}
            - {match: '^ +area (?P<area>\S+) filter-list route-map (?P<map>\S+) out', at: 'areas[{area}]', set: {id: '{area}', export: 'route-map {map}'}}
            - use: ospf
        - {match: '^router ospfv3 ', when: '{ospf6}', fail: a second OSPFv3 process cannot be judged}
        - {match: '^router ospfv3 (?P<process>\S+)', at: ospf6, let: {ospf6: seen, family: ipv6, own: ospf6}, set: {id: '{process}'}, then: *ospf}
        - match: '^router isis (?P<process>\S+)'
          when: '{isis~^$}'
          at: isis
          let: {isis: seen, family: ipv4, own: isis}
          set: {id: '{process}', level: 1-2, metric_style: wide}
          then: [*vrf, {use: isis}]
        - match: '^router bgp (?P<as>[\d.]+)$'
          at: bgp
          set: {as: '{as}', line: '{line}'}
          then:
            - *vrf
            - {match: '^  router-id (?P<id>\S+)', set: {router_id: '{id}'}}
            - {match: '^  confederation identifier (?P<as>\S+)', set: {confederation: '{as}'}}
            - {match: '^  shutdown', set: {shutdown: true}}
            - match: '^  address-family (?P<family>ipv[46]) unicast'
              then:
                - {match: '^    network (?P<prefix>\S+)', set: {networks: '{prefix}'}}
                - {match: '^    redistribute (?P<from>\S+).* route-map (?P<map>\S+)', at: 'redistribute[]', let: {from: '{from} {family}'}, set: {from: '{from|source}', family: '{family}', policy: '{map|route_map}'}}
            - {match: '^  template peer-', fail: BGP session and policy templates cannot be judged}
            - {match: '^  template peer (?P<peer>\S+)', at: 'groups[{peer}]', continue: true}
            - {match: '^  neighbor (?P<peer>\S+/\d+)( |$)', when: '{peer~^\d|:}', set: {listen: '{peer}'}, then: *inside}
            - match: '^  (?:template peer|neighbor) (?P<peer>\S+)(?: remote-as (?P<as>[\d.]+))?'
              at: 'peers[{peer}]'
              set: {as: '{as}'}
              then:
                - {match: '^    inherit peer (?P<group>\S+)', set: {group: '{group}'}}
                - {match: '^    remote-as (?:(?P<as>[\d.]+)|(?P<relation>internal|external))', set: {as: '{as}', relation: '{relation}'}}
                - {match: '^    local-as (?P<as>[\d.]+)', set: {local_as: '{as}'}}
                - {match: '^    update-source (?P<source>\S+)', set: {source: '{source}'}}
                - {match: '^    (?:ebgp-multihop|ttl-security hops) (?P<hops>\d+)', set: {multihop: '{hops}'}}
                - {match: '^    disable-connected-check', set: {multihop: 1}}
                - {match: '^    shutdown', set: {shutdown: true}}
                - {match: '^    transport connection-mode passive', set: {passive: true}}
                - {match: '^    password ', set: {authentication.type: md5}}
                - match: '^    address-family (?:(?P<family>ipv[46]) unicast|(?P<family>.*))'
                  at: 'per_family[{family}]'
                  set: {family: '{family}', active: true}
                  then:
                    - {match: '^      next-hop-self', set: {next_hop_self: true}}
                    - {match: '^      route-reflector-client', set: {client: true}}
                    - {match: '^      allowas-in', set: {allow_own_as: true}}
                    - {match: '^      as-override', set: {override_as: true}}
                    - {match: '^      default-originate', set: {originate_default: true}}
                    - {match: '^      maximum-prefix (?P<limit>\d+)( \d+)?( restart \d+)?$', set: {max_prefixes: '{limit}'}}
                    - {match: '^      (?P<setting>route-map|\w+-list) (?P<value>\S+) (in|out)$', let: {policy: '{setting}{family|six} {value}'}, continue: true}
                    - {match: '^      (route-map|\w+-list) \S+ in$', set: {in: '{policy|neighbor_policy}'}}
                    - {match: '^      (route-map|\w+-list) \S+ out$', set: {out: '{policy|neighbor_policy}'}}
            - match: '^  \S'
        - match: '^ip as-path access-list (?P<name>\S+) (?:seq (?P<seq>\d+) )?(?P<action>permit|deny) (?:"\.\*"$|(?P<opaque>.*))'
          at: 'policies[as-path-list {name}]'
          set: {type: as-path-list, name: '{name}', 'rules[{line}].permit': '{action~permit}', 'rules[{line}].opaque': '{opaque~.}', 'rules[{line}].line': '{line}'}
        - match: '^ip access-list (?P<name>\S+)$'
          at: 'policies[access-list {name}]'
          set: {type: access-list, name: '{name}', default_permit: true}
          then: [{use: entries}]
        - use: configuration

    - command: show ip route vrf all | json
      kinds: [routes]
      none: *nothing
      json: &routes
        - {each: TABLE_vrf, required: true}
        - each: '@dig:ROW_vrf|@flatten'
          let: {vrf: '{.vrf-name-out|vrf}'}
          then:
            - each: '@dig:ROW_prefix|@flatten'
              let: {prefix: '{.ipprefix}'}
              then:
                - {each: ipprefix, required: true}
                - {each: TABLE_path, required: true}
                - each: '@dig:ROW_path|@flatten'
                  when: '{.ubest~(?i)true}'
                  at: 'routes[]'
                  set: {prefix: '{prefix}', vrf: '{vrf}', protocol: '{.clientname|client}', distance: '{.pref}', metric: '{.metric}', discard: '{.ifname~^Null}', 'next_hops[1].interface': '{.ifname|interface}'}
                  then:
                    # A connected route names the device's own address.
                    - {when: '{.clientname|unless_own}', set: {'next_hops[1].address': '{.ipnexthop|unless_null}'}, then: [{set: {'next_hops[1].address': '{.ipv6nexthop}'}}]}
    - {command: show ipv6 route vrf all | json, kinds: [routes], needs: '^ *ipv6 (address|route) ', none: *nothing, json: *routes}

    - command: show ip arp vrf all | json
      kinds: [arp]
      none: *nothing
      json: &arp
        - {each: TABLE_vrf, required: true}
        - {each: '@dig:ROW_adj|@flatten', when: '{.mac~\.}', at: 'arp[]', set: {address: '{.ip-addr-out}{.ipv6-addr}', mac: '{.mac}', interface: '{.intf-out}'}}
    - {command: show ipv6 neighbor vrf all | json, kinds: [arp], none: *nothing, json: *arp}

    # Without its feature, a protocol has no commands.
    - command: show ip ospf neighbors vrf all | json
      kinds: [neighbors]
      needs: '^router ospf '
      lacks: &no_command '^% ?Invalid command|^Syntax error while parsing'
      none: *nothing
      json:
        - let: {protocol: ospf}
        - &contexts {each: TABLE_ctx, required: true}
        - &adjacencies
          each: '@dig:ROW_ctx|@flatten'
          let: {vrf: '{.cname|vrf}'}
          then:
            - each: '@dig:ROW_nbr|@flatten'
              at: 'neighbors[]'
              set: {protocol: '{protocol}', id: '{.rid}', address: '{.addr}', interface: '{.intf|interface}', vrf: '{vrf}', state: '{.state}', up: '{.state~FULL|TWOWAY}'}
    - {command: show ospfv3 neighbors vrf all | json, kinds: [neighbors], needs: '^router ospfv3 ', lacks: *no_command, none: *nothing, json: [{let: {protocol: ospf6}}, *contexts, *adjacencies]}
    - command: show ip ospf interface | json
      kinds: [settings]
      needs: '^router ospf '
      none: *nothing
      json:
        - *contexts
        - each: '@dig:ROW_intf|@flatten'
          at: 'interfaces[{.ifname}].ospf'
          set: {area: '{.area}', network: '{.type_str|network}', cost: '{.cost}', hello: '{.hello_interval}', dead: '{.dead_interval}', passive: '{.passive|lower}'}
    - {command: show ip ospf | json, kinds: [settings], needs: '^router ospf ', none: *nothing, json: [{each: '@dig:ROW_ctx|@flatten', set: {ospf.router_id: '{.rid}'}}]}
    - command: show isis adjacency | json
      kinds: [neighbors]
      needs: '^router isis '
      lacks: *no_command
      none: *nothing
      json:
        - {each: TABLE_process_tag, required: true}
        - each: '@dig:ROW_process_adj|@flatten'
          at: 'neighbors[isis {.adj-sys-name-out} {.adj-intf-name-out}]'
          set: {protocol: isis, id: '{.adj-sys-name-out}', interface: '{.adj-intf-name-out|interface}', state: '{.adj-state-out}', up: '{.adj-state-out~UP}'}
    - command: show bgp all summary vrf all | json
      kinds: [neighbors]
      needs: '^router bgp '
      lacks: *no_command
      none: *nothing
      json:
        - {each: TABLE_vrf, required: true}
        - each: '@dig:ROW_vrf|@flatten'
          let: {vrf: '{.vrf-name-out|vrf}'}
          then:
            - {when: '{vrf~^$}', set: {bgp.router_id: '{.vrf-router-id}'}}
            - each: '@dig:ROW_neighbor|@flatten'
              at: 'neighbors[bgp {vrf} {.neighborid}]'
              set: {protocol: bgp, address: '{.neighborid|before_zone}', vrf: '{vrf}', as: '{.neighboras}', state: '{.state}', over_limit: '{.state~PfxCt}', prefixes: '+0{.prefixreceived}'}
              then: [{when: '{.state~Established}', set: {up: true}}]
    - command: show lldp neighbors | json
      kinds: [neighbors]
      needs: '^feature lldp'
      lacks: *no_command
      none: ['^$', 'No neighbou?r information', '"neigh_count": "?0']
      json:
        - each: TABLE_nbor.ROW_nbor
          required: true
          at: 'neighbors[]'
          set: {protocol: lldp, up: true, id: '{.chassis_id}', interface: '{.l_port_id|interface}', remote_port: '{.port_id}'}

  words:
    interface:
      - {match: '^Eth(\d.*)', write: Ethernet$1}
      - {match: '^(?:Po)?(\d[\d.]*)$', write: port-channel$1}
      - {match: '^Lo(\d.*)', write: loopback$1}
    chassis: [{match: '(?i)^(.*?) +chassis', write: $1}]
    after_address: [{match: '/\d+$', write: $0}]
    before_zone: [{match: '^[^%]+', write: $0}]
    unless_own: [{match: '^(direct|local)$', write: ''}]
    client: [{match: '^direct$', write: connected}, {match: '^ospfv3', write: ospf6}, {match: '^[^-]+', write: $0}]
    ospf_network: [{match: '^loopback', write: loopback}, {match: '.*', write: broadcast}]
    # Unless it is given, the dead time is four hellos.
    dead: [{match: ' (\d+)$', write: $1}, {match: '^10 $', write: '40'}, {match: '.*', write: ''}]
    is_type: [{match: '.+', write: 'level-$0'}]
    entry_of: [{match: '^(\d+) ', write: $1}]

  # Redistribution needs a route map here, which is the user's to choose, so it has no fix.
  fixes:
    mtu: "interface {interface}\n mtu {mtu}\nexit"
    address.ipv4: "interface {interface}\n ip address {address}\nexit"
    remove_address.ipv4: "interface {interface}\n no ip address {address}\nexit"
    advertise: "interface {interface}\n no ipv6 nd suppress-ra\nexit"
    static.ipv4: 'ip route {prefix} {gateway}'
    static_discard.ipv4: 'ip route {prefix} Null0'
    trunk: "{vlan|default_vlans}\ninterface {interface}\n switchport mode trunk\nexit"

    ospf_process: "feature ospf\nrouter ospf {process|process}\nexit"
    ospf_process.ipv6: "feature ospfv3\nrouter ospfv3 {process|process}\n router-id {id}\nexit"
    ospf_area: "interface {interface}\n ip router ospf {process|process} area {area}\nexit"
    ospf_area.ipv6: "interface {interface}\n ipv6 router ospfv3 {process|process} area {area}\nexit"
    ospf_no_area: "interface {interface}\n no ip router ospf {process} area {area}\nexit"
    ospf_no_area.ipv6: "interface {interface}\n no ipv6 router ospfv3 {process} area {area}\nexit"
    ospf_network: "router ospf {process|process}\n network {prefix} area {area}\nexit"
    ospf_remove.ipv6: ''
    ospf_timers.ipv6: "interface {interface}\n ospfv3 hello-interval {hello}\n ospfv3 dead-interval {dead}\nexit"
    ospf_network_type.ipv6: "interface {interface}\n ospfv3 network {type}\nexit"
    ospf_active: "interface {interface}\n no ip ospf passive-interface\nexit"
    ospf_active.ipv6: "interface {interface}\n no ospfv3 passive-interface\nexit"
    ospf_priority.ipv6: "interface {interface}\n ospfv3 priority 1\nexit"
    ospf_area_type.ipv6: "router ospfv3 {process}\n area {area} {type}\nexit"
    ospf_no_area_type.ipv6: "router ospfv3 {process}\n no area {area} {type}\nexit"
    ospf_router_id.ipv6: "router ospfv3 {process}\n router-id {id}\nexit"
    ospf_no_authentication.ipv6: ''
    ospf_redistribute: ''
    ospf_redistribute.ipv6: ''
    ospf_originate_default.ipv6: ''

    isis_active: "interface {interface}\n no isis passive-interface level-1-2\nexit"
    isis_metric_style: ''
    isis_authentication: ''
    isis_no_authentication: "interface {interface}\n no isis authentication-type\nexit"
    isis_redistribute.ipv4: ''
    isis_redistribute.ipv6: ''
    isis_originate_default.ipv6: ''

    bgp_peer: "router bgp {as}\n neighbor {peer}\n remote-as {remote_as}\n address-family {family} unicast\n exit\n exit\nexit"
    bgp_remote_as: "router bgp {as}\n neighbor {peer}\n remote-as {remote_as}\n exit\nexit"
    bgp_peer_group: "router bgp {as}\n neighbor {peer}\n inherit peer {group}\n exit\nexit"
    bgp_start: "router bgp {as}\n no shutdown\nexit"
    bgp_no_shutdown: "router bgp {as}\n neighbor {peer}\n no shutdown\n exit\nexit"
    bgp_not_passive: "router bgp {as}\n neighbor {peer}\n no transport connection-mode passive\n exit\nexit"
    bgp_source: "router bgp {as}\n neighbor {peer}\n update-source {source}\n exit\nexit"
    bgp_multihop: "router bgp {as}\n neighbor {peer}\n ebgp-multihop {hops}\n exit\nexit"
    bgp_password: "router bgp {as}\n neighbor {peer}\n password {key}\n exit\nexit"
    bgp_no_password: "router bgp {as}\n neighbor {peer}\n no password\n exit\nexit"
    bgp_router_id: "router bgp {as}\n router-id {id}\nexit"
    bgp_activate: "router bgp {as}\n neighbor {peer}\n address-family {family} unicast\n exit\n exit\nexit"
    bgp_next_hop_self: "router bgp {as}\n neighbor {peer}\n address-family {family} unicast\n next-hop-self\n exit\n exit\nexit"
    bgp_client: "router bgp {as}\n neighbor {peer}\n address-family {family} unicast\n route-reflector-client\n exit\n exit\nexit"
    bgp_allow_own_as: "router bgp {as}\n neighbor {peer}\n address-family {family} unicast\n allowas-in\n exit\n exit\nexit"
    bgp_no_prefix_limit: "router bgp {as}\n neighbor {peer}\n address-family {family} unicast\n no maximum-prefix {limit}\n exit\n exit\nexit"
    bgp_network.ipv4: &network "router bgp {as}\n address-family {family} unicast\n network {prefix}\n exit\nexit"
    bgp_network.ipv6: *network
    bgp_no_network.ipv4: &no_network "router bgp {as}\n address-family {family} unicast\n no network {prefix}\n exit\nexit"
    bgp_no_network.ipv6: *no_network
    bgp_redistribute: ''
    bgp_reset: 'clear bgp all {peer}'

    remove_rule_access-list: "ip access-list {name}\n no {line|entry_of}\nexit"
    permit_access-list: "ip access-list {name}\n permit ip {source|host_or_any} {destination|host_or_any}\nexit"
    define_access-list: "ip access-list {name}\n permit ip any any\nexit"
    define_as-path-list: 'ip as-path access-list {name} permit ".*"'
