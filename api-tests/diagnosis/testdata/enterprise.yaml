# Written out: network statements, a stub area with a range, keys, a default from a provider, an aggregate and policies.
# The range comes before the networks: added later, FRR 8.4 withdraws the summary of the same number for good.
name: diagnosis-enterprise
topology:
  defaults: {template: FRR-docker, platform: frr}
  nodes:
    access:
      config: |
        interface eth0
         ip address 10.1.0.1/30
         ip ospf hello-interval 1
         ip ospf dead-interval 4
         ip ospf network point-to-point
        interface eth1
         ip address 10.1.10.1/24
         ip ospf passive
        router ospf
         ospf router-id 1.1.1.1
         network 10.1.0.0/30 area 1
         network 10.1.10.0/24 area 1
         area 1 stub
    core:
      config: |
        interface eth0
         ip address 10.1.0.2/30
         ip ospf hello-interval 1
         ip ospf dead-interval 4
         ip ospf network point-to-point
        interface eth1
         ip address 10.0.0.1/30
         ip ospf hello-interval 1
         ip ospf dead-interval 4
         ip ospf authentication message-digest
         ip ospf message-digest-key 1 md5 hush-ospf
        interface eth2
         ip address 10.0.20.1/24
        router ospf
         ospf router-id 2.2.2.2
         area 1 stub
         area 1 range 10.1.0.0/16
         network 10.1.0.0/30 area 1
         network 10.0.0.0/30 area 0
         network 10.0.20.0/24 area 0
    edge:
      config: |
        interface eth0
         ip address 10.0.0.2/30
         ip ospf hello-interval 1
         ip ospf dead-interval 4
         ip ospf authentication message-digest
         ip ospf message-digest-key 1 md5 hush-ospf
        interface eth1
         ip address 198.51.100.2/30
        interface lo
         ip address 192.168.255.3/32
        exit
        ip route 10.0.0.0/8 blackhole
        ip prefix-list OURS seq 5 permit 10.0.0.0/8
        ip prefix-list DEFAULT seq 5 permit 0.0.0.0/0
        route-map OUT permit 10
         match ip address prefix-list OURS
        router ospf
         ospf router-id 3.3.3.3
         network 0.0.0.0/0 area 0
         default-information originate
        router bgp 65010
         neighbor 198.51.100.1 remote-as 64500
         neighbor 198.51.100.1 timers connect 2
         address-family ipv4 unicast
          network 10.0.0.0/8
          network 192.168.255.3/32
          neighbor 198.51.100.1 route-map OUT out
          neighbor 198.51.100.1 prefix-list DEFAULT in
    isp:
      config: |
        interface eth0
         ip address 198.51.100.1/30
        interface eth1
         ip address 203.0.113.1/24
        exit
        route-map ANY permit 10
        router bgp 64500
         neighbor CUSTOMERS peer-group
         neighbor 198.51.100.2 remote-as 65010
         neighbor 198.51.100.2 peer-group CUSTOMERS
         neighbor CUSTOMERS timers connect 2
         address-family ipv4 unicast
          neighbor CUSTOMERS default-originate
          neighbor CUSTOMERS route-map ANY in
          neighbor CUSTOMERS route-map ANY out
    h1: {template: Linux, ip: 10.1.10.10/24, gateway: 10.1.10.1}
    h2: {template: Linux, ip: 10.0.20.10/24, gateway: 10.0.20.1}
    h3: {template: Linux, ip: 203.0.113.10/24, gateway: 203.0.113.1}
  links:
    - ["access:eth0", "core:eth0"]
    - ["core:eth1", "edge:eth0"]
    - ["edge:eth1", "isp:eth0"]
    - ["access:eth1", h1]
    - ["core:eth2", h2]
    - ["isp:eth1", h3]
