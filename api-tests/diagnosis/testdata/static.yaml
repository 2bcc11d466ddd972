# Written out: static routes with defaults, a summary and its discard route, a spare cable and a spare node.
name: diagnosis-static
topology:
  defaults: {template: FRR-docker, platform: frr}
  nodes:
    branch:
      config: |
        interface eth0
         ip address 172.16.0.1/30
        interface eth1
         ip address 192.168.10.1/24
        exit
        ip route 0.0.0.0/0 172.16.0.2
    wan:
      config: |
        interface eth0
         ip address 172.16.0.2/30
        interface eth1
         ip address 172.16.0.5/30
        interface eth5
         shutdown
        exit
        ip route 192.168.10.0/24 172.16.0.1
        ip route 10.20.0.0/16 172.16.0.6
    hq:
      config: |
        interface lo
         ip address 1.1.1.1/32
        interface eth0
         ip address 172.16.0.6/30
        interface eth1
         ip address 10.20.1.254/24
        interface eth2
         ip address 10.20.2.254/24
        interface eth6
         ip address 10.20.99.254/24
        exit
        ip route 0.0.0.0/0 172.16.0.5
        ip route 10.20.0.0/16 blackhole
    spare: {template: Linux}
    h1: {template: Linux, ip: 192.168.10.20/24, gateway: 192.168.10.1}
    h2: {template: Linux, ip: 10.20.1.7/24, gateway: 10.20.1.254}
    h3: {template: Linux-iproute2, ip: 10.20.2.7/24, gateway: 10.20.2.254}
  links:
    - ["branch:eth0", "wan:eth0"]
    - ["wan:eth1", "hq:eth0"]
    - ["wan:eth5", "hq:eth5"]
    - ["branch:eth1", h1]
    - ["hq:eth1", h2]
    - ["hq:eth2", h3]
